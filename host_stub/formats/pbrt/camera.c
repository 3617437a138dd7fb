/* Camera, Film and PixelFilter. */
#include "formats/pbrt/reader.h"

static void put_window(Statement *statement, cJSON *node) {
    const Parameter *window = pbrt_find(statement, "screenwindow", VALUE_NUMBER, 4);
    double aspect = pbrt_number(statement, "frameaspectratio", NAN);
    if (aspect <= 0)
        statement_fail(statement, pbrt_line(statement, "frameaspectratio"),
                       "\"frameaspectratio\" must be above 0");
    double x = fmax(aspect, 1);
    double y = fmax(1 / aspect, 1);
    if (window)
        pbrt_put(statement, node, "window", parameter_json(window), "screenwindow");
    else if (aspect > 0)
        pbrt_put(statement, node, "window", cJSON_CreateDoubleArray((double[]){-x, x, -y, y}, 4),
                 "frameaspectratio");
}

static void perspective(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    pbrt_copy(statement, node, "fov", "fov", 90);
    if (pbrt_nonnegative(statement, "lensradius", 0) == 0)
        return;
    cJSON *lens = cJSON_CreateObject();
    pbrt_put(statement, node, "lens", lens, "lensradius");
    pbrt_copy(statement, lens, "radius", "lensradius", 0);
    pbrt_copy(statement, lens, "focus", "focaldistance", 1e6);
}

static void orthographic(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node G_GNUC_UNUSED) {
    pbrt_lacks(statement, pbrt_nonnegative(statement, "lensradius", 0) > 0, "lensradius",
               "a lens on an orthographic camera");
}

void pbrt_camera(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"perspective", perspective},
                                     {"orthographic", orthographic, "orthographic"},
                                     {"realistic"},
                                     {"spherical"},
                                     {0}};
    cJSON *camera = reader->camera = cJSON_CreateObject();
    pbrt_put(statement, reader->tree->root, "camera", camera, NULL);
    pbrt_convert(reader, statement, "camera", statement->names[0], types, camera);
    put_window(statement, camera);
    pbrt_ignore(statement, "focaldistance");
    reader->shutter =
        fabs(pbrt_number(statement, "shutterclose", 1) - pbrt_number(statement, "shutteropen", 0));
    Affine to_world = pbrt_inverse(statement, reader->now.transform);
    pbrt_put_transform(statement, camera, to_world);
    pbrt_name_system(reader, "camera", to_world);
    reader->camera_medium = reader->now.outside;
}

static void read_crop(Reader *reader, Statement *statement, const double size[2]) {
    const Parameter *pixels = pbrt_find(statement, "pixelbounds", VALUE_NUMBER, 4);
    const Parameter *shares = pbrt_find(statement, "cropwindow", VALUE_NUMBER, 4);
    for (size_t k = 0; k < 4; k++) {
        const double whole = size[k / 2], *given = shares || pixels
                                                       ? parameter_numbers(shares ? shares : pixels)
                                                       : (double[]){0, whole, 0, whole};
        const double edge = (k % 2 ? fmax : fmin)(given[k], given[k ^ 1]);
        reader->crop[k] = CLAMP(ceil(shares ? (float)edge * (float)whole : edge), 0, whole);
    }
    if ((shares || pixels) && (reader->crop[0] == reader->crop[1] || reader->crop[2] == reader->crop[3]))
        statement_fail(statement, pbrt_line(statement, shares ? "cropwindow" : "pixelbounds"),
                       "this leaves no pixel");
}

void pbrt_crop(Reader *reader) {
    cJSON *sides[] = {cJSON_GetObjectItem(reader->film, "width"),
                      cJSON_GetObjectItem(reader->film, "height")};
    const double width = sides[0]->valuedouble, height = sides[1]->valuedouble, shorter = fmin(width, height),
                 *crop = reader->crop;
    if (!(shorter > 0) || (crop[1] - crop[0] == width && crop[3] - crop[2] == height))
        return;
    double window[] = {-width / shorter, width / shorter, -height / shorter, height / shorter};
    cJSON *given = cJSON_DetachItemFromObject(reader->camera, "window");
    for (int k = 0; given && k < 4; k++)
        window[k] = cJSON_GetArrayItem(given, k)->valuedouble;
    cJSON_AddItemToArray(reader->spare, given);
    const double across = (window[1] - window[0]) / width, down = (window[3] - window[2]) / height;
    const double part[] = {window[0] + across * crop[0], window[0] + across * crop[1],
                           window[3] - down * crop[3], window[3] - down * crop[2]};
    cJSON_AddItemToObject(reader->camera, "window", cJSON_CreateDoubleArray(part, 4));
    cJSON_SetNumberHelper(sides[0], crop[1] - crop[0]);
    cJSON_SetNumberHelper(sides[1], crop[3] - crop[2]);
}

/* Bradford's, which scales the responses of three sharpened cones. */
static Affine adaptation_from(sheaf_dvec3 white) {
    const Affine cones = {
        {{0.42273, 0.49135, 0.02736}, {0.05570, 0.96153, 0.02318}, {0.02138, 0.08764, 0.98051}}};
    const sheaf_dvec3 from = affine_vector(&cones, white), to = affine_vector(&cones, dvec3_all(1));
    const Affine gains = affine_scaling(dvec3_of(to.x / from.x, to.y / from.y, to.z / from.z));
    return affine_then(affine_then(cones, gains), affine_inverse(cones));
}

/* The white balance acts on the lights, which for grey surfaces is the same as on the film. */
static void read_sensor(Reader *reader, Statement *statement) {
    const char *sensor = pbrt_string(statement, "sensor", "cie1931");
    const double kelvin = pbrt_nonnegative(statement, "whitebalance", 0);
    pbrt_lacks(statement, kelvin > 0 && kelvin < 1000, "whitebalance", "a white below 1000 K");
    reader->balance = kelvin > 0 ? adaptation_from(rgb_of_daylight(kelvin)) : AFFINE_IDENTITY;
    if (!g_str_equal(sensor, "cie1931"))
        pbrt_warn(reader, statement->file, pbrt_line(statement, "sensor"),
                  "the sensor \"%s\" is taken for cie1931, which pbrt fits its colours to", sensor);
    if (pbrt_find(statement, "maxcomponentvalue", VALUE_NUMBER, 1))
        pbrt_warn(reader, statement->file, pbrt_line(statement, "maxcomponentvalue"),
                  "sheaf clamps no sample, so it keeps the light that \"maxcomponentvalue\" would take");
}

static void rgb_film(Reader *reader, Statement *statement, cJSON *node) {
    double width = pbrt_copy(statement, node, "width", "xresolution", 1280);
    double height = pbrt_copy(statement, node, "height", "yresolution", 720);
    const char *file = pbrt_string(statement, "filename", "");
    if (*file)
        pbrt_put(statement, node, "file", cJSON_CreateString(file), "filename");
    reader->iso = pbrt_nonnegative(statement, "iso", 100);
    read_crop(reader, statement, (double[]){width, height});
    read_sensor(reader, statement);
    pbrt_ignore(statement, "diagonal", "savefp16");
}

static void layered_film(Reader *reader, Statement *statement, cJSON *node) {
    pbrt_warn(reader, statement->file, statement->line, "only the R, G and B of a \"%s\" film are written",
              statement->names[0]);
    pbrt_ignore(statement, "coordinatesystem", "nbuckets", "lambdamin", "lambdamax");
    rgb_film(reader, statement, node);
}

void pbrt_film(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {
        {"rgb", rgb_film}, {"gbuffer", layered_film}, {"spectral", layered_film}, {0}};
    if (g_str_equal(statement->names[0], "image"))
        pbrt_version_3(reader, statement);
    pbrt_remove(statement, reader->film, "file");
    tree_place(reader->tree, reader->film, statement->file, statement->line);
    pbrt_convert(reader, statement, "film", statement->names[0], types, reader->film);
}

static void put_radius(Statement *statement, cJSON *node, double fallback) {
    double radius[] = {pbrt_number(statement, "xradius", fallback),
                       pbrt_number(statement, "yradius", fallback)};
    pbrt_put(statement, node, "radius", cJSON_CreateDoubleArray(radius, 2), "xradius");
}

static void box(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_radius(statement, node, 0.5);
}

static void triangle(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_radius(statement, node, 2);
}

static void gaussian(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_radius(statement, node, 1.5);
    pbrt_copy(statement, node, "sigma", "sigma", 0.5);
}

static void mitchell(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_radius(statement, node, 2);
    pbrt_copy(statement, node, "b", "B", 1.0 / 3);
    pbrt_copy(statement, node, "c", "C", 1.0 / 3);
}

static void sinc(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_radius(statement, node, 4);
    pbrt_copy(statement, node, "tau", "tau", 3);
}

void pbrt_pixel_filter(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"box", box, "box"},
                                     {"triangle", triangle, "triangle"},
                                     {"gaussian", gaussian, "gaussian"},
                                     {"mitchell", mitchell, "mitchell"},
                                     {"sinc", sinc, "sinc"},
                                     {0}};
    cJSON *filter = cJSON_CreateObject();
    pbrt_put(statement, reader->film, "filter", filter, NULL);
    pbrt_convert(reader, statement, "filter", statement->names[0], types, filter);
}
