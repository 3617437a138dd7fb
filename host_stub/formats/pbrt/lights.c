/* LightSource and AreaLightSource. */
#include "formats/pbrt/reader.h"

static void put_emission(Statement *statement, cJSON *node, const char *key, const char *name,
                         double factor) {
    sheaf_dvec3 colour = pbrt_colour(statement, name, COLOUR_LIGHT, dvec3_all(1));
    pbrt_put(statement, node, key, triple_json(colour, factor * pbrt_nonnegative(statement, "scale", 1)),
             name);
}

/* Returns the position. */
static sheaf_dvec3 put_lamp(Statement *statement, cJSON *node, double solid_angle) {
    double power = pbrt_number(statement, "power", 0);
    put_emission(statement, node, "intensity", "I", power > 0 ? power / solid_angle : 1);
    sheaf_dvec3 from = pbrt_point(statement, "from", dvec3_all(0));
    pbrt_put(statement, node, "position", triple_json(from, 1), "from");
    return from;
}

static void point(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_lamp(statement, node, 4 * G_PI);
}

static void spot(Reader *reader, Statement *statement, cJSON *node) {
    double outer = pbrt_copy(statement, node, "angle", "coneangle", 30) * G_PI / 180;
    double inner = outer - pbrt_copy(statement, node, "blend", "conedeltaangle", 5) * G_PI / 180;
    sheaf_dvec3 from = put_lamp(statement, node, G_PI * (2 - cos(inner) - cos(outer)));
    sheaf_dvec3 direction = dvec3_sub(pbrt_point(statement, "to", dvec3_of(0, 0, 1)), from);
    if (dvec3_length(direction) == 0)
        statement_fail(statement, statement->line, "a spot light's \"from\" and \"to\" must differ");
    if (!pbrt_keeps_angles(reader->now.transform))
        statement_fail(statement, statement->line, "a spot light under an uneven scale is not supported");
    pbrt_put(statement, node, "direction", triple_json(dvec3_unit(direction), 1), "to");
}

static void distant(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    double illuminance = pbrt_number(statement, "illuminance", 0);
    put_emission(statement, node, "irradiance", "L", illuminance > 0 ? illuminance : 1);
    sheaf_dvec3 from = pbrt_point(statement, "from", dvec3_all(0));
    sheaf_dvec3 direction = dvec3_sub(pbrt_point(statement, "to", dvec3_of(0, 0, 1)), from);
    if (dvec3_length(direction) == 0)
        statement_fail(statement, statement->line, "a distant light's \"from\" and \"to\" must differ");
    pbrt_put(statement, node, "direction", triple_json(dvec3_unit(direction), 1), "to");
    pbrt_put(statement, node, "angle", cJSON_CreateNumber(0), NULL);
}

static void infinite(Reader *reader, Statement *statement, cJSON *node) {
    const char *name = pbrt_string(statement, "filename", "");
    double illuminance = pbrt_number(statement, "illuminance", 0);
    put_emission(statement, node, "radiance", "L", illuminance > 0 ? illuminance / G_PI : 1);
    pbrt_forbid(statement, "portal", "a portal");
    if (!*name)
        return;
    pbrt_forbid(statement, "L", "a colour together with an image");
    pbrt_lacks(statement, illuminance > 0, "illuminance", "the illuminance of an image");
    g_autofree char *file = pbrt_locate(reader, statement, name, pbrt_line(statement, "filename"));
    pbrt_put(statement, node, "file", cJSON_CreateString(file), "filename");
    pbrt_put(statement, node, "equal_area", cJSON_CreateTrue(), NULL);
    pbrt_put(statement, node, "forward", triple_json(dvec3_of(0, 1, 0), 1), NULL);
    pbrt_put(statement, node, "up", triple_json(dvec3_of(0, 0, 1), 1), NULL);
}

void pbrt_light_source(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"point", point, "point"},
                                     {"spot", spot, "spot"},
                                     {"distant", distant, "directional"},
                                     {"infinite", infinite, "environment"},
                                     {"goniometric"},
                                     {"projection"},
                                     {0}};
    cJSON *node = tree_place(reader->tree, cJSON_CreateObject(), statement->file, statement->line);
    cJSON_AddItemToArray(reader->lights, node);
    pbrt_convert_plugin(reader, statement, "light", statement->names[0], types, COLOUR_LIGHT, node);
    pbrt_put_transform(statement, node, reader->now.transform);
    pbrt_refer(reader, node, "medium", &reader->media, reader->now.outside);
}

static void diffuse(Reader *reader, Statement *statement, cJSON *node) {
    bool two_sided = pbrt_bool(statement, "twosided", false);
    double power = pbrt_number(statement, "power", 0);
    reader->now.light.per_area = power > 0;
    put_emission(statement, node, "radiance", "L", power > 0 ? power / (two_sided ? 2 * G_PI : G_PI) : 1);
    pbrt_put(statement, node, "two_sided", cJSON_CreateBool(two_sided), "twosided");
    pbrt_lacks(statement, *pbrt_string(statement, "filename", ""), "filename", "an image on a light");
}

void pbrt_area_light_source(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"diffuse", diffuse, "area"}, {0}};
    cJSON *node = cJSON_CreateObject();
    cJSON_AddItemToArray(reader->spare, node);
    reader->now.light = (AreaLight){.node = node, .file = statement->file, .line = statement->line};
    pbrt_convert_plugin(reader, statement, "area light", statement->names[0], types, COLOUR_LIGHT, node);
}

void pbrt_attach_light(Reader *reader, Statement *statement, cJSON *shape, double area) {
    if (!reader->now.light.node)
        return;
    cJSON *light = cJSON_Duplicate(reader->now.light.node, true);
    cJSON_AddItemToObject(shape, "light", light);
    tree_place(reader->tree, light, reader->now.light.file, reader->now.light.line);
    Emitter emitter = {shape, reader->now.material, statement->file, statement->line};
    if (emitter.material)
        g_array_append_val(reader->emitters, emitter);
    pbrt_refer(reader, light, "medium", &reader->media, reader->now.outside);
    if (!reader->now.light.per_area)
        return;
    if (!(area > 0))
        statement_fail(statement, statement->line,
                       "an area light's \"power\" is supported only on a sphere, or a trianglemesh whose "
                       "triangles have one area, since pbrt gives all of it to each triangle; use \"scale\"");
    cJSON *channel = NULL;
    cJSON_ArrayForEach(channel, cJSON_GetObjectItemCaseSensitive(light, "radiance"))
        cJSON_SetNumberHelper(channel, channel->valuedouble / area);
}

void pbrt_drop_interface_lights(Reader *reader) {
    for (unsigned i = 0; i < reader->emitters->len; i++) {
        Emitter emitter = g_array_index(reader->emitters, Emitter, i);
        const cJSON *type = cJSON_GetObjectItemCaseSensitive(emitter.material->node, "type");
        if (!g_str_equal(type->valuestring, "interface"))
            continue;
        cJSON_AddItemToArray(reader->spare, cJSON_DetachItemFromObjectCaseSensitive(emitter.shape, "light"));
        pbrt_warn(reader, emitter.file, emitter.line, "a shape of the material \"interface\" emits no light");
    }
}
