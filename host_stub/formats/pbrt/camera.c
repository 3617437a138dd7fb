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

static void forbid_crop(Statement *statement, const char *name, double width, double height) {
    const Parameter *crop = pbrt_find(statement, name, VALUE_NUMBER, 4);
    if (!crop)
        return;
    const double *edges = parameter_numbers(crop);
    pbrt_lacks(statement, edges[0] > 0 || edges[1] < width || edges[2] > 0 || edges[3] < height, name,
               "rendering part of the image");
}

static void rgb_film(Reader *reader, Statement *statement, cJSON *node) {
    double width = pbrt_copy(statement, node, "width", "xresolution", 1280);
    double height = pbrt_copy(statement, node, "height", "yresolution", 720);
    const char *file = pbrt_string(statement, "filename", "");
    if (*file)
        pbrt_put(statement, node, "file", cJSON_CreateString(file), "filename");
    reader->iso = pbrt_nonnegative(statement, "iso", 100);
    forbid_crop(statement, "cropwindow", 1, 1);
    forbid_crop(statement, "pixelbounds", width, height);
    pbrt_lacks(statement, !g_str_equal(pbrt_string(statement, "sensor", "cie1931"), "cie1931"), "sensor",
               "a sensor other than cie1931");
    pbrt_lacks(statement, pbrt_number(statement, "whitebalance", 0) != 0, "whitebalance", "white balance");
    pbrt_forbid(statement, "maxcomponentvalue", "clamping samples, which darkens caustics,");
    pbrt_ignore(statement, "diagonal", "savefp16");
}

static void gbuffer_film(Reader *reader, Statement *statement, cJSON *node) {
    pbrt_warn(reader, statement->file, statement->line,
              "only the R, G and B of a \"gbuffer\" film are written");
    pbrt_ignore(statement, "coordinatesystem");
    rgb_film(reader, statement, node);
}

void pbrt_film(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"rgb", rgb_film}, {"gbuffer", gbuffer_film}, {"spectral"}, {0}};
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
