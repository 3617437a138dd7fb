/* MTL files, as OpenPBR. They were made for Phong's model and exporters differ, so this is a convention. */
#include <math.h>
#include <string.h>

#include "formats/image/bitmap.h"
#include "formats/obj/lines.h"

static const float BUMP_TEXELS = 4; /* by which white lies above black */

enum { KD, KS, KE, TF, NS, NI, D, TR, ILLUM, PR, PM, PC, VALUES };
static const char *const keywords[VALUES] = {"Kd", "Ks", "Ke",    "Tf", "Ns", "Ni",
                                             "d",  "Tr", "illum", "Pr", "Pm", "Pc"};

static const struct {
    const char *keyword, *key;
} maps[] = {{"map_Kd", "base_color"},
            {"map_d", "opacity"},
            {"map_Pr", "specular_roughness"},
            {"map_Pm", "base_metalness"},
            {"norm", "normal"},
            {"map_Bump", "normal"},
            {"bump", "normal"}};

/* Usual in exported files, and not used. */
static const char *const harmless[] = {"Ka",     "Km",        "Kt",      "Ps",       "Pcr",      "aniso",
                                       "anisor", "sharpness", "map_Ka",  "map_Ks",   "map_Ke",   "map_Ns",
                                       "map_Ps", "map_Tr",    "map_aat", "map_refl", "map_disp", "refl",
                                       "disp",   "decal",     NULL};

typedef struct {
    cJSON *node; /* has the maps so far */
    double values[VALUES][3];
    bool given[VALUES];
} Material;

static double value_or(const Material *material, size_t which, double fallback) {
    return material->given[which] ? material->values[which][0] : fallback;
}

static double largest(const double colour[3]) {
    return fmax(colour[0], fmax(colour[1], colour[2]));
}

/* A map comes first. */
static void put_share(cJSON *node, const char *key, double value) {
    if (!cJSON_HasObjectItem(node, key))
        cJSON_AddNumberToObject(node, key, CLAMP(value, 0, 1));
}

static void put_colour(cJSON *node, const char *key, const double colour[3], double most) {
    const double kept[] = {CLAMP(colour[0], 0, most), CLAMP(colour[1], 0, most), CLAMP(colour[2], 0, most)};
    if (!cJSON_HasObjectItem(node, key))
        cJSON_AddItemToObject(node, key, cJSON_CreateDoubleArray(kept, 3));
}

static void finish(const Material *material) {
    cJSON *node = material->node;
    const double illum = value_or(material, ILLUM, 2), index = value_or(material, NI, 1.5);
    const double opacity = value_or(material, D, 1 - value_or(material, TR, 0)),
                 shine = largest(material->values[KS]);
    const bool glass =
        illum == 6 || illum == 7 ||
        ((illum == 4 || illum == 9) && opacity < 1 && index > 1 && !cJSON_HasObjectItem(node, "opacity"));
    const bool mirror = illum == 3 || illum == 5, physical = material->given[PR] || material->given[PM];
    const double exponent = fmax(value_or(material, NS, glass || mirror ? 1000 : 10), 0);
    const bool by_shine = mirror && !physical && shine > largest(material->values[KD]);
    cJSON_AddStringToObject(node, "type", "openpbr");
    put_colour(node, "base_color", material->values[by_shine ? KS : KD], 1);
    put_share(node, "base_metalness", value_or(material, PM, mirror && !physical));
    put_share(node, "specular_weight", glass || mirror || physical ? 1 : 2 * shine * (illum >= 2));
    put_share(node, "specular_roughness",
              value_or(material, PR, exponent >= 1000 ? 0 : pow(2 / (exponent + 2), 0.25)));
    put_share(node, "coat_weight", value_or(material, PC, 0));
    put_share(node, "transmission_weight", glass);
    if (index > 1)
        cJSON_AddNumberToObject(node, "specular_ior", fmin(index, 10));
    if (glass && material->given[TF])
        put_colour(node, "transmission_color", material->values[TF], 1);
    if (!glass && opacity < 1)
        put_share(node, "opacity", opacity);
    put_share(node, "emission_luminance", 1);
    put_colour(node, "emission_color", material->values[KE], 1e12);
}

static float level_at(const Bitmap *bitmap, size_t x, size_t y, unsigned channel) {
    const size_t index =
        (y % bitmap->height * bitmap->width + x % bitmap->width) * bitmap->channels + channel;
    if (bitmap->depth == sizeof(float))
        return ((const float *)bitmap->samples)[index];
    return bitmap->depth == 1 ? (float)((const guint8 *)bitmap->samples)[index] / G_MAXUINT8
                              : (float)((const guint16 *)bitmap->samples)[index] / G_MAXUINT16;
}

/* Exporters give normal maps under the name of bump maps, and those are blue. */
static bool holds_normals(const Bitmap *bitmap) {
    double excess = 0;
    for (size_t y = 0; bitmap->channels >= 3 && y < bitmap->height; y++)
        for (size_t x = 0; x < bitmap->width; x++)
            excess += level_at(bitmap, x, y, 2) - level_at(bitmap, x, y, 0);
    return excess > 0.2 * bitmap->width * bitmap->height;
}

static Bitmap *normals_of(const Bitmap *heights) {
    const size_t width = heights->width, height = heights->height;
    float *samples = g_new(float, 3 * width * height);
    for (size_t k = 0; k < width * height; k++) {
        const size_t x = k % width + width, y = k / width + height;
        samples[3 * k] =
            0.5F + BUMP_TEXELS / 4 * (level_at(heights, x - 1, y, 0) - level_at(heights, x + 1, y, 0));
        samples[3 * k + 1] =
            0.5F + BUMP_TEXELS / 4 * (level_at(heights, x, y + 1, 0) - level_at(heights, x, y - 1, 0));
        samples[3 * k + 2] = 1;
    }
    return g_memdup2(&(Bitmap){heights->width, heights->height, 3, sizeof(float), samples}, sizeof(Bitmap));
}

static void read_options(Lines *lines, cJSON *map, bool normal) {
    while (lines_has_more(lines) && *lines->at == '-') {
        g_autofree char *option = lines_word(lines);
        const bool repeats = g_str_equal(option, "-s");
        double numbers[3] = {repeats, repeats};
        if (g_str_equal(option, "-clamp") && lines_take(lines, "on"))
            cJSON_AddStringToObject(map, "wrap", "clamp");
        else if (!lines_numbers(lines, 0, 3, numbers))
            g_free(lines_word(lines));
        else if (repeats || g_str_equal(option, "-o"))
            cJSON_AddItemToObject(map, repeats ? "repeat" : "shift", cJSON_CreateDoubleArray(numbers, 2));
        else if (normal && g_str_equal(option, "-bm"))
            cJSON_AddNumberToObject(map, "scale", numbers[0]);
    }
}

/* Files often hold the path on their author's machine, so the image is also sought beside the library. */
static char *find_image(Lines *lines) {
    g_autofree char *name = lines_rest(lines);
    g_autofree char *path = model_path(lines->file, name);
    g_autofree char *last = g_path_get_basename(path);
    g_autofree char *near = model_path(lines->file, last);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    if (!g_file_test(near, G_FILE_TEST_IS_REGULAR))
        lines_fail(lines, "cannot find the image \"%s\"", path);
    return g_steal_pointer(&near);
}

static void read_map(Lines *lines, Model *model, cJSON *node, const char *key) {
    const bool normal = g_str_equal(key, "normal");
    cJSON_DeleteItemFromObject(node, key);
    cJSON *map = cJSON_AddObjectToObject(node, key);
    read_options(lines, map, normal);
    g_autofree char *file = find_image(lines);
    g_autofree char *name = g_strconcat(file, normal ? "#normals" : "", NULL);
    cJSON_AddStringToObject(map, "image", name);
    if (!normal)
        cJSON_AddTrueToObject(map, "clip");
    if (!normal || lines->error || g_hash_table_contains(model->images, name))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Bitmap) bitmap = bitmap_read(file, &error);
    if (bitmap)
        g_hash_table_insert(model->images, g_steal_pointer(&name),
                            holds_normals(bitmap) ? g_steal_pointer(&bitmap) : normals_of(bitmap));
    else
        lines_fail(lines, "%s", error->message);
}

static void read_line(Lines *lines, Model *model, Material *material) {
    for (size_t i = 0; i < VALUES; i++) {
        if (!lines_take(lines, keywords[i]))
            continue;
        double *values = material->values[i];
        lines_take(lines, "-halo");
        lines_numbers(lines, 1, 1, values);
        values[1] = values[2] = values[0];
        if (i <= TF && lines_has_more(lines))
            lines_numbers(lines, 2, 2, values + 1);
        if (lines_has_more(lines))
            lines_warn(lines, "the text after the value of \"%s\" is passed over", keywords[i]);
        if (material->given[i])
            lines_warn(lines, "\"%s\" is given again, and the last counts", keywords[i]);
        material->given[i] = true;
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        if (lines_take(lines, maps[i].keyword) && lines_has_more(lines)) {
            read_map(lines, model, material->node, maps[i].key);
            return;
        }
    }
    lines_pass_over(lines, harmless);
}

bool mtl_read(const char *file, Model *model, GHashTable *named, GError **error) {
    g_auto(Lines) lines = lines_open(file);
    Material material = {0};
    while (lines_next(&lines)) {
        if (lines_take(&lines, "newmtl")) {
            if (material.node)
                finish(&material);
            material = (Material){cJSON_CreateObject(), {[KD] = {0.8, 0.8, 0.8}}};
            cJSON_AddItemToArray(model->materials, material.node);
            if (!g_hash_table_insert(named, lines_name(&lines), material.node))
                lines_warn(&lines, "a material of this name is defined again, and the last counts");
        } else if (material.node) {
            read_line(&lines, model, &material);
        } else if (lines_has_more(&lines)) {
            lines_warn(&lines, "a statement before the first \"newmtl\" is passed over");
        }
    }
    if (material.node)
        finish(&material);
    return !lines.error || refuse(error, "%s", lines.error->message);
}
