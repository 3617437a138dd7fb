#include "formats/ply/header.h"

#include <string.h>

enum { MOST_WORDS = 6 };

static const PlyType types[] = {
    {"char", "int8", 1, PLY_SIGNED},   {"uchar", "uint8", 1, PLY_UNSIGNED},
    {"short", "int16", 2, PLY_SIGNED}, {"ushort", "uint16", 2, PLY_UNSIGNED},
    {"int", "int32", 4, PLY_SIGNED},   {"uint", "uint32", 4, PLY_UNSIGNED},
    {"int64", "int64", 8, PLY_SIGNED}, {"uint64", "uint64", 8, PLY_UNSIGNED},
    {"float", "float32", 4, PLY_REAL}, {"double", "float64", 8, PLY_REAL},
};

void ply_clear(Ply *ply) {
    g_clear_pointer(&ply->elements, g_array_unref);
}

static void element_clear(void *element) {
    g_free(((PlyElement *)element)->name);
    g_array_unref(((PlyElement *)element)->properties);
}

static void property_clear(void *property) {
    g_free(((PlyProperty *)property)->name);
}

bool ply_pass_line_end(Ply *ply) {
    const char *start = ply->at;
    ply->at += *ply->at == '\r';
    ply->at += *ply->at == '\n';
    ply->line += ply->at > start;
    return ply->at > start;
}

static bool is(const char *word, const char *keyword) {
    return g_ascii_strcasecmp(word, keyword) == 0;
}

static const PlyType *find_type(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (is(name, types[i].name) || is(name, types[i].alias))
            return &types[i];
    refuse(error, "unknown property type \"%.60s\"", name);
    return NULL;
}

static bool read_format(Ply *ply, const char *name, GError **error) {
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian", NULL};
    for (unsigned i = 0; formats[i]; i++) {
        if (is(name, formats[i])) {
            ply->format = PLY_ASCII + i;
            return true;
        }
    }
    g_autofree char *hint = suggestion(name, formats);
    return refuse(error, "unknown format \"%.60s\"%s", name, hint);
}

static bool read_element(Ply *ply, const char *const *words, GError **error) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(words[2], 10, 0, G_MAXINT32, &count, NULL))
        return refuse(error, "expected \"element NAME COUNT\", with a count from 0 to %d", G_MAXINT32);
    PlyElement element = {g_ascii_strdown(words[1], -1), count,
                          g_array_new(false, false, sizeof(PlyProperty))};
    g_array_set_clear_func(element.properties, property_clear);
    g_array_append_val(ply->elements, element);
    return true;
}

static bool read_property(Ply *ply, const char *const *words, GError **error) {
    bool list = is(words[1], "list");
    const char *const *rest = words + (list ? 3 : 1);
    if (!ply->elements->len)
        return refuse(error, "a property comes before any element");
    if (!*rest[1])
        return refuse(error, "expected \"property TYPE NAME\" or \"property list TYPE TYPE NAME\"");
    PlyProperty property = {.type = find_type(rest[0], error)};
    if (property.type && list)
        property.length = find_type(words[2], error);
    if (!property.type || (list && !property.length))
        return false;
    property.name = g_ascii_strdown(rest[1], -1);
    g_array_append_val(g_array_index(ply->elements, PlyElement, ply->elements->len - 1).properties, property);
    return true;
}

static bool read_declaration(Ply *ply, const char *const *words, GError **error) {
    if (is(words[0], "format"))
        return read_format(ply, words[1], error);
    if (is(words[0], "element"))
        return read_element(ply, words, error);
    if (is(words[0], "property"))
        return read_property(ply, words, error);
    if (!*words[0] || g_ascii_strncasecmp(words[0], "comment", strlen("comment")) == 0 ||
        is(words[0], "obj_info"))
        return true;
    return refuse(error, "expected format, element, property, comment or end_header, found \"%.60s\"",
                  words[0]);
}

/* Splits the next line into words, padded with empty ones, that last until `line` is used again. */
static void next_line(Ply *ply, GString *line, const char *words[MOST_WORDS]) {
    g_string_truncate(line, 0);
    while (ply->at < ply->end && *ply->at != '\r' && *ply->at != '\n')
        g_string_append_c(line, *ply->at++);
    char *rest = line->str;
    for (int i = 0; i < MOST_WORDS; i++) {
        const char *word = strtok_r(rest, " \t", &rest);
        words[i] = word ? word : "";
    }
}

bool ply_read_header(Ply *ply, GError **error) {
    ply->line = 1;
    ply->elements = g_array_new(false, false, sizeof(PlyElement));
    g_array_set_clear_func(ply->elements, element_clear);
    ply->at += g_str_has_prefix(ply->at, "\xef\xbb\xbf") ? 3 : 0;
    while (ply_pass_line_end(ply)) {
    }
    const char *words[MOST_WORDS];
    g_autoptr(GString) line = g_string_new(NULL);
    next_line(ply, line, words);
    if (!is(words[0], "ply"))
        return refuse(error, "%s: not a PLY file, which starts with the line \"ply\" in ASCII", ply->file);
    while (ply_pass_line_end(ply)) {
        next_line(ply, line, words);
        if (is(words[0], "end_header")) {
            ply_pass_line_end(ply);
            return ply->format != PLY_UNDECLARED || refuse(error, "%s: the header has no format", ply->file);
        }
        if (ply->at < ply->end && !read_declaration(ply, words, error)) {
            g_prefix_error(error, "%s:%zu: ", ply->file, ply->line);
            return false;
        }
    }
    return refuse(error, "%s:%zu: the header stops without end_header", ply->file, ply->line);
}
