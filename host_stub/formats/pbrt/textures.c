/* Texture. Each becomes a native map; one that is constant has nothing but its "scale". */
#include "formats/pbrt/reader.h"

static bool is_colour(const Statement *statement) {
    return g_str_equal(statement->names[1], "spectrum");
}

static cJSON *value_json(sheaf_dvec3 value, bool colour) {
    return colour ? triple_json(value, 1) : cJSON_CreateNumber(value.x);
}

sheaf_dvec3 pbrt_value_of(const cJSON *node) {
    if (!cJSON_IsArray(node))
        return dvec3_all(node ? node->valuedouble : 0);
    return dvec3_of(node->child->valuedouble, node->child->next->valuedouble,
                    node->child->next->next->valuedouble);
}

static cJSON *copy_texture(Statement *statement, const Parameter *parameter, bool colour) {
    const char *name = parameter->strings->len == 1 ? parameter->strings->pdata[0] : "";
    Definitions *among = &statement->reader->textures[colour];
    const Definition *texture = pbrt_mention(among, statement, name);
    if (!texture->node)
        statement_fail(statement, parameter->line, "no %s is named \"%s\" before this line", among->noun,
                       name);
    else if (texture->refusal && !statement->error)
        statement->error = g_error_copy(texture->refusal);
    if (statement->error)
        return value_json(dvec3_all(0), colour);
    const cJSON *node = texture->node;
    return cJSON_Duplicate(cJSON_HasObjectItem(node, "clip") ? node : cJSON_GetObjectItem(node, "scale"),
                           true);
}

static cJSON *map_or(Statement *statement, const char *name, bool colour, sheaf_dvec3 fallback) {
    const Parameter *parameter = pbrt_find_texture(statement, name);
    if (parameter)
        return copy_texture(statement, parameter, colour);
    return colour ? triple_json(pbrt_colour(statement, name, COLOUR_COEFFICIENT, fallback), 1)
                  : cJSON_CreateNumber(pbrt_number(statement, name, fallback.x));
}

cJSON *pbrt_map(Statement *statement, const char *name, bool colour, double fallback) {
    return map_or(statement, name, colour, dvec3_all(fallback));
}

sheaf_dvec3 pbrt_constant(Statement *statement, const char *name, bool colour, sheaf_dvec3 fallback) {
    cJSON *map = map_or(statement, name, colour, fallback);
    pbrt_lacks(statement, cJSON_IsObject(map), name, "a texture that is not constant");
    const sheaf_dvec3 value = pbrt_value_of(map);
    cJSON_Delete(map);
    return value;
}

cJSON *pbrt_scaled(cJSON *map, double factor) {
    if (cJSON_IsNumber(map))
        cJSON_SetNumberHelper(map, map->valuedouble * factor);
    for (cJSON *part = map->child; part; part = part->next)
        if (!part->string || g_str_equal(part->string, "scale") || g_str_equal(part->string, "offset"))
            pbrt_scaled(part, factor);
    return map;
}

/* An empty map that is not constant. */
static cJSON *map_new(void) {
    cJSON *map = cJSON_CreateObject();
    cJSON_AddNumberToObject(map, "scale", 1);
    cJSON_AddTrueToObject(map, "clip");
    return map;
}

cJSON *pbrt_mixed(cJSON *first, cJSON *second, cJSON *amount) {
    cJSON *map = map_new(), *parts = cJSON_AddObjectToObject(map, "mix");
    cJSON_AddItemToObject(parts, "first", first);
    cJSON_AddItemToObject(parts, "second", second);
    cJSON_AddItemToObject(parts, "amount", amount);
    if (cJSON_IsObject(first) || cJSON_IsObject(second) || cJSON_IsObject(amount))
        return map;
    const double share = amount->valuedouble;
    cJSON *value = value_json(dvec3_blend(pbrt_value_of(first), 1 - share, pbrt_value_of(second), share),
                              cJSON_IsArray(second));
    cJSON_Delete(map);
    return value;
}

static cJSON *part(Statement *statement, const char *name, double fallback) {
    return pbrt_map(statement, name, is_colour(statement), fallback);
}

/* Moves a map into a definition. */
static void become(cJSON *node, cJSON *map) {
    if (!cJSON_IsObject(map)) {
        cJSON_AddItemToObject(node, "scale", map);
        return;
    }
    node->child = g_steal_pointer(&map->child);
    cJSON_Delete(map);
}

static void constant(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    become(node, part(statement, "value", 1));
}

static void scale(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    cJSON *factor = pbrt_map(statement, "scale", false, 1), *map = part(statement, "tex", 1);
    if (cJSON_IsObject(factor)) {
        become(node, pbrt_mixed(cJSON_CreateNumber(0), map, factor));
        return;
    }
    become(node, pbrt_scaled(map, factor->valuedouble));
    cJSON_Delete(factor);
}

static void mix(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    cJSON *first = part(statement, "tex1", 0), *second = part(statement, "tex2", 1);
    become(node, pbrt_mixed(first, second, pbrt_map(statement, "amount", false, 0.5)));
}

static cJSON *pattern_new(const char *name) {
    cJSON *map = map_new();
    cJSON_AddStringToObject(map, "pattern", name);
    return map;
}

static cJSON *solid(Reader *reader, Statement *statement, const char *name, double size) {
    cJSON *map = pattern_new(name);
    pbrt_put_transform(statement, map, affine_then(affine_scaling(dvec3_all(size)), reader->now.transform));
    return map;
}

static void checkerboard(Reader *reader, Statement *statement, cJSON *node) {
    const double dimension = pbrt_number(statement, "dimension", 2);
    pbrt_lacks(statement, dimension != 2 && dimension != 3, "dimension", "a number other than 2 and 3");
    cJSON *even = part(statement, "tex1", 1), *odd = part(statement, "tex2", 0);
    if (dimension == 3) {
        become(node, pbrt_mixed(even, odd, solid(reader, statement, "cubes", 1)));
        return;
    }
    const bool plain = !cJSON_IsObject(even) && !cJSON_IsObject(odd);
    cJSON *map = pbrt_mapped(reader, statement, map_new(), 0.5),
          *checker = cJSON_AddObjectToObject(map, "checker");
    cJSON_AddItemToObject(checker, "even", plain ? even : cJSON_CreateNumber(0));
    cJSON_AddItemToObject(checker, "odd", plain ? odd : cJSON_CreateNumber(1));
    become(node, plain ? map : pbrt_mixed(even, odd, map));
}

/* pbrt has the two the wrong way round. */
static void dots(Reader *reader, Statement *statement, cJSON *node) {
    cJSON *around = part(statement, "inside", 1), *within = part(statement, "outside", 0);
    become(node, pbrt_mixed(around, within, pbrt_mapped(reader, statement, pattern_new("dots"), 1)));
}

static void bilerp(Reader *reader, Statement *statement, cJSON *node) {
    static const char *const corners[2][2] = {{"v00", "v10"}, {"v01", "v11"}};
    cJSON *rows[2];
    for (int v = 0; v < 2; v++) {
        cJSON *left = part(statement, corners[v][0], v), *right = part(statement, corners[v][1], v);
        rows[v] = pbrt_mixed(left, right, pbrt_mapped(reader, statement, pattern_new("u"), 1));
    }
    become(node, pbrt_mixed(rows[0], rows[1], pbrt_mapped(reader, statement, pattern_new("v"), 1)));
}

static void direction_mix(Reader *reader, Statement *statement, cJSON *node) {
    cJSON *facing = pattern_new("facing"), *along = part(statement, "tex1", 0),
          *across = part(statement, "tex2", 1);
    const sheaf_dvec3 direction =
        affine_vector(&reader->now.transform, pbrt_point(statement, "dir", dvec3_of(0, 1, 0)));
    cJSON_AddItemToObject(facing, "direction", triple_json(direction, 1));
    become(node, pbrt_mixed(across, along, facing));
}

static cJSON *with_octaves(Statement *statement, cJSON *map) {
    pbrt_copy(statement, map, "octaves", "octaves", 8);
    pbrt_copy(statement, map, "roughness", "roughness", 0.5);
    return map;
}

static void fbm(Reader *reader, Statement *statement, cJSON *node) {
    become(node, with_octaves(statement, solid(reader, statement, "fbm", 1)));
}

static void wrinkled(Reader *reader, Statement *statement, cJSON *node) {
    become(node, with_octaves(statement, solid(reader, statement, "turbulence", 1)));
}

static void windy(Reader *reader, Statement *statement, cJSON *node) {
    become(node, solid(reader, statement, "windy", 1));
}

static void marble(Reader *reader, Statement *statement, cJSON *node) {
    const double frequency = pbrt_number(statement, "scale", 1);
    pbrt_lacks(statement, !isnormal(frequency), "scale", "a scale of 0");
    become(node, with_octaves(statement, solid(reader, statement, "marble", 1 / frequency)));
    pbrt_copy(statement, node, "variation", "variation", 0.2);
}

static void image_map(Reader *reader, Statement *statement, cJSON *node) {
    become(node, pbrt_image_map(reader, statement, map_new(), is_colour(statement)));
}

void pbrt_texture(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"imagemap", image_map},
                                     {"constant", constant},
                                     {"scale", scale},
                                     {"checkerboard", checkerboard},
                                     {"bilerp", bilerp},
                                     {"directionmix", direction_mix},
                                     {"dots", dots},
                                     {"fbm", fbm},
                                     {"marble", marble},
                                     {"mix", mix},
                                     {"windy", windy},
                                     {"wrinkled", wrinkled},
                                     {"ptex"},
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

void pbrt_put_textures(Reader *reader, Statement *statement, cJSON *node) {
    for (unsigned i = 0; i < statement->parameters->len; i++) {
        const Parameter *parameter = statement->parameters->pdata[i];
        if (parameter->kind != VALUE_TEXTURE || !parameter->strings->len || parameter->used)
            continue;
        const bool colour =
            pbrt_mention(&reader->textures[true], statement, parameter->strings->pdata[0])->node;
        pbrt_put_own(statement, node, parameter, pbrt_map(statement, parameter->name, colour, 0));
    }
}
