/* Texture. Each becomes a native map; one that is constant has nothing but its "scale". */
#include "formats/pbrt/reader.h"

static bool is_colour(const Statement *statement) {
    return g_str_equal(statement->names[1], "spectrum");
}

static cJSON *value_json(sheaf_dvec3 value, bool colour) {
    return colour ? triple_json(value, 1) : cJSON_CreateNumber(value.x);
}

static const cJSON *definition_of(Reader *reader, Statement *statement, const Parameter *parameter,
                                  bool colour) {
    const char *name = parameter->strings->len == 1 ? parameter->strings->pdata[0] : "";
    Definitions *among = &reader->textures[colour];
    const Definition *texture = pbrt_mention(among, statement, name);
    if (!texture->node)
        statement_fail(statement, parameter->line, "no %s is named \"%s\" before this line", among->noun,
                       name);
    else if (texture->refusal && !statement->error)
        statement->error = g_error_copy(texture->refusal);
    return statement->error ? NULL : texture->node;
}

static bool is_constant(const cJSON *texture) {
    return !cJSON_HasObjectItem(texture, "repeat");
}

static sheaf_dvec3 value_in(const cJSON *texture, const char *key) {
    const cJSON *node = cJSON_GetObjectItemCaseSensitive(texture, key);
    if (!cJSON_IsArray(node))
        return dvec3_all(node ? node->valuedouble : 0);
    return dvec3_of(node->child->valuedouble, node->child->next->valuedouble,
                    node->child->next->next->valuedouble);
}

/* A parameter that may name a texture, but only a constant one. */
static sheaf_dvec3 constant_in(Reader *reader, Statement *statement, const char *name, bool colour,
                               double fallback) {
    const Parameter *parameter = pbrt_find_texture(statement, name);
    if (!parameter)
        return colour ? pbrt_colour(statement, name, COLOUR_COEFFICIENT, dvec3_all(fallback))
                      : dvec3_all(pbrt_number(statement, name, fallback));
    const cJSON *texture = definition_of(reader, statement, parameter, colour);
    pbrt_lacks(statement, !is_constant(texture), name, "a texture that is not constant");
    return value_in(texture, "scale");
}

static void constant(Reader *reader, Statement *statement, cJSON *node) {
    bool colour = is_colour(statement);
    cJSON_AddItemToObject(node, "scale",
                          value_json(constant_in(reader, statement, "value", colour, 1), colour));
}

static void scale(Reader *reader, Statement *statement, cJSON *node) {
    bool colour = is_colour(statement);
    double factor = constant_in(reader, statement, "scale", false, 1).x;
    const Parameter *parameter = pbrt_find_texture(statement, "tex");
    if (!parameter) {
        sheaf_dvec3 value = constant_in(reader, statement, "tex", colour, 1);
        cJSON_AddItemToObject(node, "scale", value_json(dvec3_scale(value, factor), colour));
        return;
    }
    const cJSON *texture = definition_of(reader, statement, parameter, colour);
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, texture) {
        bool scaled = g_str_equal(member->string, "scale") || g_str_equal(member->string, "offset");
        cJSON_AddItemToObject(node, member->string,
                              scaled
                                  ? value_json(dvec3_scale(value_in(texture, member->string), factor), colour)
                                  : cJSON_Duplicate(member, true));
    }
}

/* `tiles` is how much of the native texture one of pbrt's units holds. */
static void put_mapping(Statement *statement, cJSON *node, double tiles) {
    pbrt_lacks(statement, !g_str_equal(pbrt_string(statement, "mapping", "uv"), "uv"), "mapping",
               "a mapping other than \"uv\"");
    const double repeat[] = {tiles * pbrt_number(statement, "uscale", 1),
                             tiles * pbrt_number(statement, "vscale", 1)};
    const double shift[] = {tiles * pbrt_number(statement, "udelta", 0),
                            tiles * pbrt_number(statement, "vdelta", 0)};
    cJSON_AddItemToObject(node, "repeat", cJSON_CreateDoubleArray(repeat, 2));
    cJSON_AddItemToObject(node, "shift", cJSON_CreateDoubleArray(shift, 2));
    cJSON_AddTrueToObject(node, "clip");
}

static void checkerboard(Reader *reader, Statement *statement, cJSON *node) {
    bool colour = is_colour(statement);
    cJSON *checker = cJSON_AddObjectToObject(node, "checker");
    pbrt_lacks(statement, pbrt_number(statement, "dimension", 2) != 2, "dimension", "a solid checkerboard");
    cJSON_AddItemToObject(checker, "even",
                          value_json(constant_in(reader, statement, "tex1", colour, 1), colour));
    cJSON_AddItemToObject(checker, "odd",
                          value_json(constant_in(reader, statement, "tex2", colour, 0), colour));
    cJSON_AddNumberToObject(node, "scale", 1);
    put_mapping(statement, node, 0.5);
}

static void put_image(const Reader *reader, Statement *statement, cJSON *node, const char *name) {
    g_autofree char *file =
        pbrt_locate(reader, statement, pbrt_string(statement, name, ""), pbrt_line(statement, name));
    cJSON_AddStringToObject(node, "image", file);
}

static void image_map(Reader *reader, Statement *statement, cJSON *node) {
    if (!*pbrt_string(statement, "filename", ""))
        statement_fail(statement, statement->line, "an imagemap needs \"string filename\"");
    put_image(reader, statement, node, "filename");
    const char *wrap = pbrt_string(statement, "wrap", "repeat");
    pbrt_lacks(statement, !g_str_equal(wrap, "repeat") && !g_str_equal(wrap, "clamp"), "wrap",
               "a wrap other than \"repeat\" and \"clamp\"");
    cJSON_AddStringToObject(node, "wrap", wrap);
    const char *encoding = pbrt_string(statement, "encoding", "sRGB");
    bool linear = g_str_equal(encoding, "linear");
    pbrt_lacks(statement, !linear && !g_str_equal(encoding, "sRGB"), "encoding",
               "an encoding other than \"sRGB\" and \"linear\"");
    cJSON_AddStringToObject(node, "encoding", linear ? "linear" : "srgb");
    if (g_str_equal(pbrt_string(statement, "filter", ""), "point"))
        cJSON_AddStringToObject(node, "filter", "nearest");
    if (!is_colour(statement))
        cJSON_AddStringToObject(node, "channel", "mask");
    bool inverted = pbrt_bool(statement, "invert", false);
    cJSON_AddNumberToObject(node, "scale", (inverted ? -1 : 1) * pbrt_number(statement, "scale", 1));
    cJSON_AddNumberToObject(node, "offset", inverted);
    pbrt_ignore(statement, "maxanisotropy");
    put_mapping(statement, node, 1);
}

void pbrt_texture(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"imagemap", image_map},
                                     {"constant", constant},
                                     {"scale", scale},
                                     {"checkerboard", checkerboard},
                                     {"bilerp"},
                                     {"directionmix"},
                                     {"dots"},
                                     {"fbm"},
                                     {"marble"},
                                     {"mix"},
                                     {"ptex"},
                                     {"windy"},
                                     {"wrinkled"},
                                     {0}};
    if (!is_colour(statement) && !g_str_equal(statement->names[1], "float")) {
        statement_fail(statement, statement->line, "a texture is \"float\" or \"spectrum\", not \"%s\"",
                       statement->names[1]);
        return;
    }
    cJSON *node = cJSON_CreateObject();
    pbrt_convert(reader, statement, "texture", statement->names[2], types, node);
    pbrt_define(&reader->textures[is_colour(statement)], statement, statement->names[0], node);
}

bool pbrt_put_texture(Reader *reader, Statement *statement, cJSON *node, const char *key, const char *name,
                      bool colour) {
    const Parameter *parameter = pbrt_find_texture(statement, name);
    const cJSON *texture = parameter ? definition_of(reader, statement, parameter, colour) : NULL;
    if (texture)
        pbrt_put(
            statement, node, key,
            cJSON_Duplicate(is_constant(texture) ? cJSON_GetObjectItem(texture, "scale") : texture, true),
            name);
    return parameter;
}

void pbrt_put_textures(Reader *reader, Statement *statement, cJSON *node) {
    for (unsigned i = 0; i < statement->parameters->len; i++) {
        const Parameter *parameter = statement->parameters->pdata[i];
        if (parameter->kind == VALUE_TEXTURE && parameter->strings->len)
            pbrt_put_texture(
                reader, statement, node, parameter->name, parameter->name,
                pbrt_mention(&reader->textures[true], statement, parameter->strings->pdata[0])->node);
    }
}

void pbrt_put_normal_map(const Reader *reader, Statement *statement, cJSON *node) {
    if (!*pbrt_string(statement, "normalmap", ""))
        return;
    cJSON *map = cJSON_CreateObject();
    put_image(reader, statement, map, "normalmap");
    pbrt_put(statement, node, "normal", map, "normalmap");
}
