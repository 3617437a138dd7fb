#include <math.h>

#include "formats/gltf/gltf.h"

void gltf_fail(Gltf *gltf, const cJSON *node, const char *format, ...) {
    if (gltf->error)
        return;
    g_autofree char *cause = FORMATTED(format);
    tree_refuse(gltf->tree, node, &gltf->error, "%s", cause);
}

void gltf_warn(Gltf *gltf, const char *warning) {
    if (g_hash_table_add(gltf->warned, g_strdup(warning)))
        say("%s: warning: %s", gltf->tree->file, warning);
}

static const cJSON *typed(Gltf *gltf, const cJSON *object, const char *key, cJSON_bool (*fits)(const cJSON *),
                          const char *noun) {
    const cJSON *node = member(object, key);
    if (node && !fits(node))
        gltf_fail(gltf, node, "\"%s\" must be a %s", key, noun);
    return fits(node) ? node : NULL;
}

const cJSON *gltf_list(Gltf *gltf, const cJSON *object, const char *key) {
    const cJSON *list = typed(gltf, object, key, cJSON_IsArray, "list");
    return list ? list->child : NULL;
}

const char *gltf_string(Gltf *gltf, const cJSON *object, const char *key) {
    const cJSON *node = typed(gltf, object, key, cJSON_IsString, "string");
    return node ? node->valuestring : "";
}

double gltf_number(Gltf *gltf, const cJSON *object, const char *key, double fallback) {
    const cJSON *node = typed(gltf, object, key, cJSON_IsNumber, "number");
    return node ? node->valuedouble : fallback;
}

static bool is_below(double number, double count) {
    return number >= 0 && number < count && number == floor(number);
}

size_t gltf_count(Gltf *gltf, const cJSON *object, const char *key, size_t fallback) {
    const double number = gltf_number(gltf, object, key, (double)fallback);
    if (is_below(number, 0x1p32))
        return (size_t)number;
    gltf_fail(gltf, member(object, key), "\"%s\" must be a whole number from 0 and below 2^32", key);
    return fallback;
}

void gltf_numbers(Gltf *gltf, const cJSON *object, const char *key, int count, double *values) {
    const cJSON *item = gltf_list(gltf, object, key);
    int found = 0;
    for (; found < count && cJSON_IsNumber(item); item = item->next)
        values[found++] = item->valuedouble;
    if (member(object, key) && (found < count || item))
        gltf_fail(gltf, member(object, key), "\"%s\" must be a list of %d numbers", key, count);
}

const cJSON *gltf_entry(Gltf *gltf, const char *section, const cJSON *index) {
    GPtrArray *entries = g_hash_table_lookup(gltf->sections, section);
    if (!entries) {
        entries = g_ptr_array_new();
        g_hash_table_insert(gltf->sections, (char *)section, entries);
        for (const cJSON *entry = gltf_list(gltf, gltf->tree->root, section); entry; entry = entry->next)
            g_ptr_array_add(entries, (void *)entry);
    }
    if (index && !cJSON_IsNumber(index))
        gltf_fail(gltf, index, "an index into \"%s\" must be a number", section);
    if (index && !is_below(cJSON_GetNumberValue(index), entries->len))
        gltf_fail(gltf, index, "there is no entry %g among the %u in \"%s\"", cJSON_GetNumberValue(index),
                  entries->len, section);
    const cJSON *entry = index && !gltf->error ? entries->pdata[(size_t)index->valuedouble] : NULL;
    if (entry && !cJSON_IsObject(entry))
        gltf_fail(gltf, entry, "an entry of \"%s\" must be an object", section);
    return gltf->error ? NULL : entry;
}
