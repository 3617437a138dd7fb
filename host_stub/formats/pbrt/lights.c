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

static void put_axes(Reader *reader, Statement *statement, cJSON *node, sheaf_dvec3 forward, sheaf_dvec3 up) {
    if (!pbrt_keeps_angles(reader->now.transform))
        statement_fail(statement, statement->line,
                       "an image on a light under an uneven scale is not supported");
    pbrt_put(statement, node, "forward", triple_json(forward, 1), NULL);
    pbrt_put(statement, node, "up", triple_json(up, 1), NULL);
}

/* For a light whose colours come from an image alone. */
static void put_tint(Reader *reader, Statement *statement, cJSON *node, const char *key, double factor) {
    pbrt_put(statement, node, key,
             triple_json(rgb_in_gamut(affine_vector(&reader->balance, dvec3_all(1)), COLOUR_LIGHT),
                         factor * pbrt_nonnegative(statement, "scale", 1)),
             "scale");
}

static double evenly(sheaf_vec3 colour, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED,
                     double unused G_GNUC_UNUSED) {
    return G_PI * vec3_mean(colour);
}

static void goniometric(Reader *reader, Statement *statement, cJSON *node) {
    if (!pbrt_has(statement, "filename")) {
        pbrt_put(statement, node, "type", cJSON_CreateString("point"), NULL);
        point(reader, statement, node);
        return;
    }
    const char *file = pbrt_put_file(statement, node, "file", "filename");
    const double power = pbrt_number(statement, "power", 0);
    put_emission(statement, node, "intensity", "I",
                 power > 0 ? power / pbrt_weigh_image(statement, file, evenly, 0) : 1);
    put_axes(reader, statement, node, dvec3_of(0, 0, 1), dvec3_of(0, 1, 0));
}

static double on_screen(sheaf_vec3 colour, double x, double y, double half) {
    return vec3_luminance(colour) * half * half / pow(1 + half * half * (x * x + y * y), 1.5);
}

static void projection(Reader *reader, Statement *statement, cJSON *node) {
    const char *file = pbrt_put_file(statement, node, "file", "filename");
    const double half = tan(pbrt_copy(statement, node, "fov", "fov", 90) * G_PI / 360),
                 power = pbrt_number(statement, "power", 0);
    put_tint(reader, statement, node, "intensity",
             power > 0 ? power / pbrt_weigh_image(statement, file, on_screen, half) : 1);
    put_axes(reader, statement, node, dvec3_of(0, 0, 1), dvec3_of(0, 1, 0));
}

/* On a plane that faces +z, but with half the true solid angle, as pbrt has it. */
static double from_above(sheaf_vec3 colour, double x, double y, double unused G_GNUC_UNUSED) {
    const double radius = fabs(x) + fabs(y);
    return G_PI / 2 * vec3_luminance(colour) * fmax(1 - radius * radius, 0);
}

static void infinite(Reader *reader, Statement *statement, cJSON *node) {
    const double illuminance = pbrt_number(statement, "illuminance", 0);
    if (pbrt_find(statement, "portal", VALUE_NUMBER, 0))
        pbrt_warn(reader, statement->file, pbrt_line(statement, "portal"),
                  "the sky shines through every opening, not only its \"portal\"");
    if (!*pbrt_string(statement, "filename", "")) {
        put_emission(statement, node, "radiance", "L", illuminance > 0 ? illuminance / G_PI : 1);
        return;
    }
    if (reader->now.projective)
        pbrt_warn(reader, statement->file, statement->line,
                  "the sky's matrix is projective; sheaf only turns the sky by it, and lights the scene as "
                  "that is seen");
    pbrt_forbid(statement, "L", "a colour together with an image");
    const char *file = pbrt_put_file(statement, node, "file", "filename");
    put_tint(reader, statement, node, "radiance",
             illuminance > 0 ? illuminance / pbrt_weigh_image(statement, file, from_above, 0) : 1);
    pbrt_put(statement, node, "equal_area", cJSON_CreateTrue(), NULL);
    put_axes(reader, statement, node, dvec3_of(0, 1, 0), dvec3_of(0, 0, 1));
}

void pbrt_light_source(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"point", point, "point"},
                                     {"spot", spot, "spot"},
                                     {"distant", distant, "directional"},
                                     {"infinite", infinite, "environment"},
                                     {"goniometric", goniometric, "goniometric"},
                                     {"projection", projection, "projector"},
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
    if (reader->now.light.node && reader->in_object)
        pbrt_warn(reader, statement->file, statement->line, "a shape in an object emits no light");
    if (!reader->now.light.node || reader->in_object)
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
                       "an area light's \"power\" is supported only on a shape whose triangles or patches "
                       "have one area, since pbrt gives all of it to each triangle; use \"scale\"");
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
