#include "scene/fields.h"

#include <string.h>

#include "formats/packed.h"

void fault(Builder *builder, const cJSON *node, const char *format, ...) {
    if (builder->error)
        return;
    g_autofree char *cause = FORMATTED(format);
    tree_refuse(builder->scene->tree, node, &builder->error, "%s", cause);
}

static char *describe(const cJSON *node) {
    if (cJSON_IsNumber(node))
        return g_strdup_printf("%.15g", node->valuedouble);
    if (cJSON_IsString(node))
        return g_strdup_printf("the string \"%.60s\"", node->valuestring);
    if (cJSON_IsArray(node))
        return g_strdup_printf("a list of %d", cJSON_GetArraySize(node));
    if (cJSON_IsBool(node))
        return g_strdup(cJSON_IsTrue(node) ? "true" : "false");
    return g_strdup(cJSON_IsObject(node) ? "an object" : "null");
}

void mismatch(Builder *builder, const cJSON *node, const char *key, const char *wanted) {
    g_autofree char *found = describe(node);
    fault(builder, node, "\"%s\" must be %s, not %s", key, wanted, found);
}

void unknown(Builder *builder, const cJSON *node, const char *what, const char *name,
             const char *const *known) {
    g_autofree char *hint = suggestion(name, known);
    fault(builder, node, "unknown %s \"%s\"%s", what, name, hint);
}

const cJSON *field(const cJSON *object, const char *key) {
    return tree_member(object, key);
}

bool expect_object(Builder *builder, const cJSON *node, const char *what) {
    if (cJSON_IsObject(node))
        return true;
    g_autofree char *found = describe(node);
    fault(builder, node, "a %s must be an object, not %s", what, found);
    return false;
}

void allow_keys(Builder *builder, const cJSON *object, const char *what, const char *const *keys) {
    for (const cJSON *child = object ? object->child : NULL; child && !builder->error; child = child->next) {
        const char *const *key = keys;
        while (*key && !same_name(*key, child->string))
            key++;
        if (*key)
            continue;
        g_autofree char *noun = g_strconcat(what, " key", NULL);
        unknown(builder, child, noun, child->string, keys);
    }
}

void require_keys(Builder *builder, const cJSON *object, const char *what, const char *const *keys) {
    for (; *keys; keys++)
        if (!field(object, *keys))
            fault(builder, object, "a %s needs \"%s\"", what, *keys);
}

static const cJSON *read_typed(Builder *builder, const cJSON *object, const char *key,
                               cJSON_bool (*fits)(const cJSON *), const char *wanted) {
    const cJSON *node = field(object, key);
    if (!node || fits(node))
        return node;
    mismatch(builder, node, key, wanted);
    return NULL;
}

const cJSON *read_object(Builder *builder, const cJSON *object, const char *key) {
    return read_typed(builder, object, key, cJSON_IsObject, "an object");
}

const cJSON *read_items(Builder *builder, const cJSON *object, const char *key) {
    const cJSON *list = read_typed(builder, object, key, cJSON_IsArray, "a list");
    return list ? list->child : NULL;
}

const char *read_string(Builder *builder, const cJSON *object, const char *key, const char *fallback) {
    const cJSON *node = read_typed(builder, object, key, cJSON_IsString, "a string");
    return node ? node->valuestring : fallback;
}

bool read_bool(Builder *builder, const cJSON *object, const char *key, bool fallback) {
    const cJSON *node = read_typed(builder, object, key, cJSON_IsBool, "true or false");
    return node ? cJSON_IsTrue(node) : fallback;
}

size_t read_choice(Builder *builder, const cJSON *object, const char *key, const char *what,
                   const char *const *names, size_t fallback) {
    const char *name = read_string(builder, object, key, names[fallback]);
    for (size_t i = 0; names[i]; i++)
        if (same_name(names[i], name))
            return i;
    unknown(builder, field(object, key), what, name, names);
    return fallback;
}

size_t read_type(Builder *builder, const cJSON *object, const char *what, const char *const *names) {
    return read_choice(builder, object, "type", what, names, 0);
}

/* `lead` is such as "a" or "a list of", and `ending` makes the noun plural. */
static char *describe_range(Range range, const char *lead, const char *ending) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %snumber%s", lead, range.whole ? "whole " : "", ending);
    if (isfinite(range.low))
        g_string_append_printf(text, isfinite(range.high) ? " from %.10g" : " of at least %.10g", range.low);
    if (isfinite(range.high))
        g_string_append_printf(text, isfinite(range.low) ? " to %.10g" : " of at most %.10g", range.high);
    return g_string_free(text, false);
}

static bool within(double value, Range range) {
    return isfinite(value) && value >= range.low && value <= range.high &&
           (!range.whole || value == floor(value));
}

static bool in_range(const cJSON *node, Range range) {
    return cJSON_IsNumber(node) && within(node->valuedouble, range);
}

double read_number(Builder *builder, const cJSON *object, const char *key, Range range, double fallback) {
    const cJSON *node = field(object, key);
    if (!node)
        return fallback;
    if (in_range(node, range))
        return node->valuedouble;
    g_autofree char *wanted = describe_range(range, "a", "");
    mismatch(builder, node, key, wanted);
    return fallback;
}

static void refuse_item(Builder *builder, const cJSON *place, const cJSON *item, const char *key,
                        Range range) {
    g_autofree char *wanted = describe_range(range, "a flat list of", "s");
    g_autofree char *found = describe(item);
    fault(builder, place, "\"%s\" must be %s, but holds %s", key, wanted, found);
}

static void copy_numbers(Builder *builder, const cJSON *item, const char *key, Range range, double *values) {
    for (; item && in_range(item, range); item = item->next)
        *values++ = item->valuedouble;
    if (item)
        refuse_item(builder, item, item, key, range);
}

static void read_counted(Builder *builder, const cJSON *list, const char *other_form, Range range, int count,
                         double *values) {
    if (cJSON_IsArray(list) && cJSON_GetArraySize(list) == count) {
        copy_numbers(builder, list->child, list->string, range, values);
    } else if (list) {
        g_autofree char *wanted = g_strdup_printf("%sa list of %d numbers", other_form, count);
        mismatch(builder, list, list->string, wanted);
    }
}

void read_numbers(Builder *builder, const cJSON *object, const char *key, Range range, int count,
                  double *values) {
    read_counted(builder, field(object, key), "", range, count, values);
}

void read_spread(Builder *builder, const cJSON *object, const char *key, Range range, int count,
                 double *values) {
    if (!cJSON_IsNumber(field(object, key))) {
        read_counted(builder, field(object, key), "a number or ", range, count, values);
        return;
    }
    for (int i = 0; i < count; i++)
        values[i] = read_number(builder, object, key, range, values[i]);
}

sheaf_dvec3 read_vector(Builder *builder, const cJSON *object, const char *key, sheaf_dvec3 fallback) {
    double values[3] = {fallback.x, fallback.y, fallback.z};
    read_numbers(builder, object, key, ANY_NUMBER, 3, values);
    return dvec3_of(values[0], values[1], values[2]);
}

static double *read_list(Builder *builder, const cJSON *object, const char *key, Range range,
                         size_t *length) {
    const cJSON *list = field(object, key);
    double *values = cJSON_IsString(list) ? packed_numbers(list->valuestring, length) : NULL;
    for (size_t i = 0; values && i < *length; i++) {
        if (within(values[i], range))
            continue;
        refuse_item(builder, list, &(cJSON){.type = cJSON_Number, .valuedouble = values[i]}, key, range);
        *length = 0;
    }
    if (values)
        return values;
    const cJSON *first = read_items(builder, object, key);
    *length = first ? (size_t)cJSON_GetArraySize(list) : 0;
    values = g_new0(double, *length + 1);
    copy_numbers(builder, first, key, range, values);
    return values;
}

double *read_tuples(Builder *builder, const cJSON *object, const char *key, Range range, size_t size,
                    size_t *count) {
    size_t length = 0;
    double *values = read_list(builder, object, key, range, &length);
    if (length % size)
        fault(builder, field(object, key), "\"%s\" holds %zu numbers, which is not a multiple of %zu", key,
              length, size);
    *count = length / size;
    return values;
}
