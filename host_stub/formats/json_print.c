/* JSON for people to read. cJSON's own printer loses the last bits of numbers. */
#include "formats/json.h"

static void print_string(GString *text, const char *string) {
    cJSON *node = cJSON_CreateStringReference(string);
    char *quoted = cJSON_PrintUnformatted(node);
    g_string_append(text, quoted);
    cJSON_free(quoted);
    cJSON_Delete(node);
}

static void print_number(GString *text, double number) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.15g", number), NULL) != number)
        g_ascii_dtostr(digits, sizeof digits, number);
    g_string_append(text, digits);
}

static bool holds_objects(const cJSON *node) {
    const cJSON *child = node->child;
    while (child && !cJSON_IsObject(child) && !holds_objects(child))
        child = child->next;
    return child;
}

static void print_node(GString *text, const cJSON *node, int depth);

/* What holds no object goes on one line. */
static void print_members(GString *text, const cJSON *node, int depth) {
    const bool keyed = cJSON_IsObject(node), tall = holds_objects(node);
    g_string_append_c(text, keyed ? '{' : '[');
    for (const cJSON *child = node->child; child; child = child->next) {
        if (tall)
            g_string_append_printf(text, "\n%*s", 2 * depth + 2, "");
        if (keyed) {
            print_string(text, child->string);
            g_string_append(text, ": ");
        }
        print_node(text, child, depth + 1);
        if (child->next)
            g_string_append(text, tall ? "," : ", ");
    }
    if (tall)
        g_string_append_printf(text, "\n%*s", 2 * depth, "");
    g_string_append_c(text, keyed ? '}' : ']');
}

static void print_node(GString *text, const cJSON *node, int depth) {
    if (cJSON_IsNumber(node))
        print_number(text, node->valuedouble);
    else if (cJSON_IsString(node))
        print_string(text, node->valuestring);
    else if (cJSON_IsBool(node))
        g_string_append(text, cJSON_IsTrue(node) ? "true" : "false");
    else if (cJSON_IsNull(node))
        g_string_append(text, "null");
    else
        print_members(text, node, depth);
}

GString *json_print(const cJSON *node) {
    GString *text = g_string_new(NULL);
    print_node(text, node, 0);
    return g_string_append_c(text, '\n');
}

bool json_equal(const cJSON *a, const cJSON *b) {
    if (!a || !b || cJSON_GetArraySize(a) != cJSON_GetArraySize(b))
        return false;
    g_autoptr(GString) first = json_print(a), second = json_print(b);
    return g_string_equal(first, second);
}
