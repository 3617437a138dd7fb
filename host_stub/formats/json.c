#include "formats/json.h"

#include <string.h>

#include "base/headroom.h"
#include "formats/json_tokens.h"
#include "formats/read.h"

enum { FEW_KEYS = 16 };
/* A value may take fifty times the bytes of its text, so the memory is asked for as they come. */
enum { VALUES_A_TIME = 1 << 18, VALUE_BYTES = 128 };

typedef struct {
    Scan scan;
    Tree *tree;
    bool numbered;
    GString *string;
    size_t values;
} Parser;

static cJSON *parse_value(Parser *parser, bool path, unsigned depth);

/* The table is made only once the object has many keys. */
static bool is_new(const cJSON *object, size_t count, GHashTable **keys, const char *key) {
    if (count < FEW_KEYS)
        return !cJSON_GetObjectItemCaseSensitive(object, key);
    if (!*keys) {
        *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (const cJSON *member = object->child; member; member = member->next)
            g_hash_table_add(*keys, g_strdup(member->string));
    }
    return g_hash_table_add(*keys, g_strdup(key));
}

static bool parse_member(Parser *parser, cJSON *object, size_t count, GHashTable **keys, unsigned depth) {
    Scan *scan = &parser->scan;
    if (!scan_take(scan, '"'))
        return scan_unexpected(scan, g_ascii_isdigit(scan_peek(scan))
                                         ? "a key (decimals take a point, as in 0.5)"
                                         : "a key in double quotes");
    if (!scan_string(scan, false, parser->string))
        return false;
    g_autofree char *key = g_strdup(parser->string->str);
    if (!is_new(object, count, keys, key))
        return refuse(scan->error, "%s:%u: the key \"%s\" appears twice", scan->file, scan->line, key);
    scan_space(scan);
    if (!scan_take(scan, ':'))
        return scan_unexpected(scan, "':' after the key");
    const bool path = g_str_equal(key, "file") || g_str_equal(key, "image") || g_str_equal(key, "uri");
    return cJSON_AddItemToObject(object, key, parse_value(parser, path, depth));
}

/* From after the opening bracket. */
static bool parse_members(Parser *parser, cJSON *parent, unsigned depth) {
    Scan *scan = &parser->scan;
    const bool keyed = cJSON_IsObject(parent);
    const char closer = keyed ? '}' : ']';
    g_autoptr(GHashTable) keys = NULL;
    if (depth > JSON_DEEPEST)
        return scan_stop(scan, "lists and objects are nested more than 64 deep");
    scan_space(scan);
    if (scan_take(scan, closer))
        return true;
    for (size_t count = 0; keyed ? parse_member(parser, parent, count, &keys, depth)
                                 : cJSON_AddItemToArray(parent, parse_value(parser, false, depth));
         count++) {
        if (scan_take(scan, closer))
            return true;
        if (!scan_take(scan, ','))
            return scan_unexpected(scan, keyed ? "',' or '}'" : "',' or ']'");
        const Scan comma = *scan;
        scan_space(scan);
        if (scan_take(scan, closer))
            return scan_stop(&comma, "trailing comma: JSON allows none before a closing bracket");
    }
    return false;
}

/* The tree's list of places doubles as it grows. */
static bool has_room(Parser *parser) {
    g_autoptr(GError) cause = NULL;
    return ++parser->values % VALUES_A_TIME ||
           headroom_holds((double)VALUES_A_TIME * VALUE_BYTES + (double)parser->values * VALUE_BYTES / 4,
                          "reading on", &cause) ||
           scan_stop(&parser->scan, cause->message);
}

static cJSON *start_value(Parser *parser, bool path) {
    Scan *scan = &parser->scan;
    if (scan_take(scan, '{'))
        return cJSON_CreateObject();
    if (scan_take(scan, '['))
        return cJSON_CreateArray();
    if (!scan_take(scan, '"'))
        return scan_word(scan);
    return scan_string(scan, path, parser->string) ? cJSON_CreateString(parser->string->str) : NULL;
}

/* A value and the space around it. */
static cJSON *parse_value(Parser *parser, bool path, unsigned depth) {
    Scan *scan = &parser->scan;
    scan_space(scan);
    cJSON *node = has_room(parser) ? start_value(parser, path) : NULL;
    if (node && parser->tree)
        tree_place(parser->tree, node, scan->file, parser->numbered ? scan->line : 0);
    if ((cJSON_IsObject(node) || cJSON_IsArray(node)) && !parse_members(parser, node, depth + 1))
        g_clear_pointer(&node, cJSON_Delete);
    scan_space(scan);
    return node;
}

static bool parse_start(Scan *scan) {
    if (scan_take_text(scan, "\xff\xfe") || scan_take_text(scan, "\xfe\xff") ||
        memchr(scan->at, 0, (size_t)MIN(scan->end - scan->at, 2)))
        return scan_stop(scan, "the file is UTF-16 or not text; save it as UTF-8");
    scan_take_text(scan, "\xef\xbb\xbf");
    scan_space(scan);
    return scan->at < scan->end || scan_stop(scan, "the file is empty");
}

cJSON *json_parse(Tree *tree, const char *text, size_t size, const char *file, bool numbered,
                  GError **error) {
    g_autoptr(GString) string = g_string_new(NULL);
    Parser parser = {{text, text + size, file, 1, error}, tree, numbered, string};
    Scan *scan = &parser.scan;
    cJSON *value = parse_start(scan) ? parse_value(&parser, false, 0) : NULL;
    if (value && scan->at < scan->end && !scan_unexpected(scan, "nothing after the end of the JSON"))
        g_clear_pointer(&value, cJSON_Delete);
    if (!value && error && !*error)
        scan_stop(scan, "out of memory");
    return value;
}

cJSON *json_from(const char *text) {
    return json_parse(NULL, text, strlen(text), "", false, NULL);
}

Tree *tree_from_json(const char *text, size_t size, const char *file, GError **error) {
    if (size > (size_t)JSON_MOST_MEBIBYTES << 20) {
        refuse(error, "%s: larger than the limit of %d MiB; put large meshes in PLY files", file,
               JSON_MOST_MEBIBYTES);
        return NULL;
    }
    g_autoptr(Tree) tree = tree_new(file);
    tree->root = json_parse(tree, text, size, file, true, error);
    return tree->root ? g_steal_pointer(&tree) : NULL;
}
