/* What textures and lights make of image files, and where a flat texture lies. */
#include <string.h>

#include "formats/image/texels.h"
#include "formats/pbrt/reader.h"

/* Its own x and y are the dot products with the two vectors. */
static Affine planar_space(Statement *statement) {
    const sheaf_dvec3 s = pbrt_point(statement, "v1", dvec3_of(1, 0, 0)),
                      t = pbrt_point(statement, "v2", dvec3_of(0, 1, 0));
    const Affine to_own = {{s, t, dvec3_unit(dvec3_cross(s, t))}};
    pbrt_lacks(statement, !isnormal(affine_determinant(to_own)), "v1",
               "a planar mapping whose vectors are parallel");
    return affine_inverse(to_own);
}

cJSON *pbrt_mapped(const Reader *reader, Statement *statement, cJSON *map, double tiles) {
    const char *mapping = pbrt_string(statement, "mapping", "uv");
    const bool by_uv = g_str_equal(mapping, "uv"), planar = g_str_equal(mapping, "planar");
    const double repeat[] = {tiles * (by_uv ? pbrt_number(statement, "uscale", 1) : 1),
                             tiles * (by_uv ? pbrt_number(statement, "vscale", 1) : 1)};
    const double shift[] = {by_uv || planar ? tiles * pbrt_number(statement, "udelta", 0) : 0,
                            by_uv || planar ? tiles * pbrt_number(statement, "vdelta", 0) : 0};
    if (repeat[0] != 1 || repeat[1] != 1)
        cJSON_AddItemToObject(map, "repeat", cJSON_CreateDoubleArray(repeat, 2));
    if (shift[0] != 0 || shift[1] != 0)
        cJSON_AddItemToObject(map, "shift", cJSON_CreateDoubleArray(shift, 2));
    if (by_uv)
        return map;
    pbrt_put(statement, map, "mapping", cJSON_CreateString(mapping), "mapping");
    pbrt_put_transform(
        statement, map,
        affine_then(planar ? planar_space(statement) : AFFINE_IDENTITY, reader->now.transform));
    return map;
}

const char *pbrt_put_file(Statement *statement, cJSON *node, const char *key, const char *name) {
    const char *given = pbrt_string(statement, name, "");
    if (!*given)
        statement_fail(statement, statement->line, "this %s needs \"string %s\"", statement->directive, name);
    g_autofree char *file = pbrt_locate(statement->reader, statement, given, pbrt_line(statement, name));
    pbrt_put(statement, node, key, cJSON_CreateString(file), name);
    return cJSON_GetObjectItemCaseSensitive(node, key)->valuestring;
}

/* Returns the exponent of a "gamma", else 1. */
static double put_encoding(Statement *statement, cJSON *map) {
    const char *encoding = pbrt_string(statement, "encoding", "sRGB");
    const bool srgb = g_str_equal(encoding, "sRGB");
    const double gamma =
        g_str_has_prefix(encoding, "gamma ") ? g_ascii_strtod(encoding + strlen("gamma "), NULL) : 0;
    if (!srgb && !g_str_equal(encoding, "linear") && !(gamma > 0 && isfinite(gamma)))
        statement_fail(statement, pbrt_line(statement, "encoding"),
                       "\"encoding\" is \"sRGB\", \"linear\", or such as \"gamma 2.2\"");
    cJSON_AddStringToObject(map, "encoding", srgb ? "srgb" : "linear");
    return gamma > 0 ? gamma : 1;
}

cJSON *pbrt_image_map(const Reader *reader, Statement *statement, cJSON *map, bool colour) {
    pbrt_put_file(statement, map, "image", "filename");
    const char *wrap = pbrt_string(statement, "wrap", "repeat");
    if (!g_str_equal(wrap, "repeat"))
        pbrt_put(statement, map, "wrap",
                 cJSON_CreateString(g_str_equal(wrap, "octahedralsphere") ? "clamp" : wrap), "wrap");
    if (g_str_equal(pbrt_string(statement, "filter", ""), "point"))
        cJSON_AddStringToObject(map, "filter", "nearest");
    if (!colour)
        cJSON_AddStringToObject(map, "channel", "mask");
    pbrt_ignore(statement, "maxanisotropy");
    pbrt_mapped(reader, statement, map, 1);
    const double gamma = put_encoding(statement, map);
    if (gamma != 1) {
        cJSON_AddNumberToObject(map, "power", gamma);
        map = pbrt_mixed(cJSON_CreateNumber(0), map, cJSON_CreateNumber(1));
    }
    const bool inverted = pbrt_bool(statement, "invert", false);
    pbrt_scaled(map, (inverted ? -1 : 1) * pbrt_number(statement, "scale", 1));
    if (inverted)
        cJSON_AddNumberToObject(map, "offset", 1);
    return map;
}

double pbrt_weigh_image(Statement *statement, const char *name, Weight *weight, double parameter) {
    g_autofree char *file = tree_path(statement->tree, name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Bitmap) bitmap = statement->error ? NULL : bitmap_read(file, &error);
    if (error)
        statement_fail(statement, pbrt_line(statement, "filename"), "%s", error->message);
    if (!bitmap)
        return 1;
    Texels *texels = texels_new(bitmap, true);
    g_autofree sheaf_vec3 *pixels = (sheaf_vec3 *)texels_to_floats(texels);
    texels_free(texels);
    const double shorter = MIN(bitmap->width, bitmap->height);
    double sum = 0;
    for (size_t y = 0; y < bitmap->height; y++)
        for (size_t x = 0; x < bitmap->width; x++)
            sum += weight(pixels[y * bitmap->width + x], ((double)(2 * x + 1) - bitmap->width) / shorter,
                          ((double)(2 * y + 1) - bitmap->height) / shorter, parameter);
    if (!(sum > 0))
        statement_fail(statement, pbrt_line(statement, "filename"),
                       "the image is black, so it cannot be scaled to that");
    return sum * 4 / (shorter * shorter);
}
