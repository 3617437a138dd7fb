/* Picks the conversion for a statement's type. */
#include "formats/pbrt/reader.h"

static const PbrtType *find_type(const PbrtType *types, const char *name) {
    while (types->name && !same_name(types->name, name))
        types++;
    return types->name ? types : NULL;
}

static GStrv type_names(const PbrtType *types, bool supported_only) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (; types->name; types++)
        if (types->convert || !supported_only)
            g_strv_builder_add(names, types->name);
    return g_strv_builder_end(names);
}

static char *type_suggestion(const PbrtType *types, const char *name) {
    g_auto(GStrv) names = type_names(types, false);
    return suggestion(name, (const char *const *)names);
}

void pbrt_convert(Reader *reader, Statement *statement, const char *noun, const char *name,
                  const PbrtType *types, cJSON *node) {
    const PbrtType *type = find_type(types, name);
    if (!type) {
        g_autofree char *hint = type_suggestion(types, name);
        statement_fail(statement, statement->line, "unknown %s \"%s\"%s", noun, name, hint);
    } else if (!type->convert) {
        g_auto(GStrv) names = type_names(types, true);
        g_autofree char *list = g_strjoinv(", ", names);
        statement_fail(statement, statement->line, "the %s \"%s\" is not supported; these are: %s", noun,
                       name, list);
    } else {
        if (type->native)
            pbrt_put(statement, node, "type", cJSON_CreateStringReference(type->native), NULL);
        type->convert(reader, statement, node);
    }
}

void pbrt_convert_plugin(Reader *reader, Statement *statement, const char *noun, const char *name,
                         const PbrtType *types, ColourUse use, cJSON *node) {
    if (find_type(types, name)) {
        pbrt_convert(reader, statement, noun, name, types, node);
        return;
    }
    /* The scene builder suggests only among plugins, and pbrt's names are not all theirs. */
    g_autofree char *hint = type_suggestion(types, name);
    if (g_str_has_suffix(hint, "?"))
        pbrt_warn(reader, statement->file, statement->line, "pbrt has no %s \"%s\", so it must be a plugin%s",
                  noun, name, hint);
    pbrt_put_textures(reader, statement, node);
    pbrt_copy_rest(statement, node, use);
    pbrt_put(statement, node, "type", cJSON_CreateString(name), "type");
}

const char *pbrt_named_type(Statement *statement) {
    const char *type = pbrt_string(statement, "type", NULL);
    if (!type)
        statement_fail(statement, statement->line, "%s \"%s\" needs a \"string type\"", statement->directive,
                       statement->names[0]);
    return type ? type : "";
}
