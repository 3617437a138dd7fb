/* Materials, as the native "gltf"; or as "openpbr" if they have a volume. */
#include <math.h>

#include "formats/gltf/gltf.h"
#include "formats/image/bitmap.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

/* Where a native parameter comes from. */
typedef struct {
    const char *key, *solid_key;
    const char *owner; /* an extension; NULL for pbrMetallicRoughness */
    const char *factor, *texture, *channel;
    double fallback;
} Share;

static const Share shares[] = {
    {"metallic", "base_metalness", NULL, "metallicFactor", "metallicRoughnessTexture", "b", 1},
    {"roughness", "specular_roughness", NULL, "roughnessFactor", "metallicRoughnessTexture", "g", 1},
    {"transmission", "transmission_weight", "KHR_materials_transmission", "transmissionFactor",
     "transmissionTexture", "r"},
    {"clearcoat", "coat_weight", "KHR_materials_clearcoat", "clearcoatFactor", "clearcoatTexture", "r"},
    {"clearcoat_roughness", "coat_roughness", "KHR_materials_clearcoat", "clearcoatRoughnessFactor",
     "clearcoatRoughnessTexture", "g"},
};

static const cJSON *owner_of(const cJSON *material, const char *name) {
    return name ? extension(material, name) : member(material, "pbrMetallicRoughness");
}

static const cJSON *glossy_form(const cJSON *material) {
    return extension(material, "KHR_materials_pbrSpecularGlossiness");
}

static const cJSON *colour_texture(const cJSON *material) {
    return glossy_form(material) ? member(glossy_form(material), "diffuseTexture")
                                 : member(owner_of(material, NULL), "baseColorTexture");
}

static int set_of(Gltf *gltf, const cJSON *info) {
    const size_t set = gltf_count(gltf, extension(info, "KHR_texture_transform"), "texCoord",
                                  gltf_count(gltf, info, "texCoord", 0));
    return (int)MIN(set, G_MAXINT);
}

int gltf_coordinate_set(Gltf *gltf, const cJSON *material) {
    const cJSON *info =
        colour_texture(material) ? colour_texture(material) : member(material, "normalTexture");
    for (size_t i = 0; !info && i < G_N_ELEMENTS(shares); i++)
        info = member(owner_of(material, shares[i].owner), shares[i].texture);
    return info ? set_of(gltf, info) : -1;
}

static const Bitmap *put_image(Gltf *gltf, const cJSON *texture, cJSON *map) {
    const cJSON *image = gltf_entry(gltf, "images", member(texture, "source"));
    if (!image) {
        gltf_fail(gltf, texture, "a texture needs a PNG or JPEG image as its \"source\"");
        return NULL;
    }
    g_autofree char *file = g_canonicalize_filename(gltf->tree->file, NULL);
    g_autofree char *name = g_strdup_printf("%s#%d", file, member(texture, "source")->valueint);
    cJSON_AddStringToObject(map, "image", name);
    Bitmap *bitmap = g_hash_table_lookup(gltf->model->images, name);
    g_autoptr(GBytes) bytes = bitmap ? NULL : gltf_bytes(gltf, image);
    if (!bytes)
        return bitmap;
    g_autoptr(GString) contents =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_autoptr(GError) error = NULL;
    bitmap = bitmap_decode("", contents, &error);
    if (bitmap)
        g_hash_table_insert(gltf->model->images, g_steal_pointer(&name), bitmap);
    else
        gltf_fail(gltf, image, "image %d: %s", member(texture, "source")->valueint, error->message);
    return bitmap;
}

/* glTF's v runs down an image. */
static void put_placement(Gltf *gltf, const cJSON *info, const cJSON *sampler, cJSON *map) {
    const cJSON *transform = extension(info, "KHR_texture_transform");
    double repeat[] = {1, 1}, offset[] = {0, 0};
    gltf_numbers(gltf, transform, "scale", 2, repeat);
    gltf_numbers(gltf, transform, "offset", 2, offset);
    if (gltf_number(gltf, transform, "rotation", 0) != 0)
        gltf_warn(gltf, "the rotation of a texture is left out");
    cJSON_AddItemToObject(map, "repeat", cJSON_CreateDoubleArray(repeat, 2));
    cJSON_AddItemToObject(map, "shift",
                          cJSON_CreateDoubleArray((double[]){offset[0], 1 - repeat[1] - offset[1]}, 2));
    const size_t wraps[] = {gltf_count(gltf, sampler, "wrapS", 0), gltf_count(gltf, sampler, "wrapT", 0)};
    if (wraps[0] == MIRRORED_REPEAT || wraps[1] == MIRRORED_REPEAT)
        cJSON_AddStringToObject(map, "wrap", "mirror");
    else if (wraps[0] == CLAMP_TO_EDGE && wraps[1] == CLAMP_TO_EDGE)
        cJSON_AddStringToObject(map, "wrap", "clamp");
    if (gltf_count(gltf, sampler, "magFilter", 0) == NEAREST)
        cJSON_AddStringToObject(map, "filter", "nearest");
}

/* Sets `key` to the factor, times the texture if there is one. Returns its image, or NULL. */
static const Bitmap *put_map(Gltf *gltf, const cJSON *material, cJSON *node, const char *key, cJSON *factor,
                             const cJSON *info) {
    const cJSON *texture = gltf_entry(gltf, "textures", member(info, "index"));
    if (!texture) {
        cJSON_AddItemToObject(node, key, factor);
        return NULL;
    }
    if (set_of(gltf, info) != gltf_coordinate_set(gltf, material))
        gltf_warn(gltf, "all textures of a material take the coordinates of its first");
    cJSON *map = cJSON_AddObjectToObject(node, key);
    cJSON_AddItemToObject(map, "scale", factor);
    put_placement(gltf, info, gltf_entry(gltf, "samplers", member(texture, "sampler")), map);
    return put_image(gltf, texture, map);
}

static cJSON *share_json(double value) {
    return cJSON_CreateNumber(CLAMP(value, 0, 1));
}

static cJSON *read_colour(Gltf *gltf, const cJSON *owner, const char *key, int count, double *values) {
    gltf_numbers(gltf, owner, key, count, values);
    cJSON *colour = cJSON_CreateArray();
    for (size_t k = 0; k < 3; k++)
        cJSON_AddItemToArray(colour, share_json(values[k]));
    return colour;
}

static void put_colour(Gltf *gltf, const cJSON *material, cJSON *node, const char *key) {
    const cJSON *glossy = glossy_form(material), *info = colour_texture(material);
    const char *mode = gltf_string(gltf, material, "alphaMode");
    double factor[] = {1, 1, 1, 1};
    cJSON *colour = read_colour(gltf, glossy ? glossy : owner_of(material, NULL),
                                glossy ? "diffuseFactor" : "baseColorFactor", 4, factor);
    const Bitmap *image = put_map(gltf, material, node, key, colour, info);
    if (!g_str_equal(mode, "MASK") && !g_str_equal(mode, "BLEND"))
        return;
    if (put_map(gltf, material, node, "opacity", share_json(factor[3]),
                image && image->channels % 2 == 0 ? info : NULL))
        cJSON_AddStringToObject(cJSON_GetObjectItem(node, "opacity"), "channel", "a");
    if (g_str_equal(mode, "MASK"))
        cJSON_AddItemToObject(node, "cutoff", share_json(gltf_number(gltf, material, "alphaCutoff", 0.5)));
}

static void put_shares(Gltf *gltf, const cJSON *material, cJSON *node, bool solid) {
    const cJSON *glossy = glossy_form(material);
    const double from_gloss[] = {0, 1 - gltf_number(gltf, glossy, "glossinessFactor", 1)};
    if (glossy)
        gltf_warn(
            gltf,
            "of a specular-glossiness material, only the diffuse colour and the glossiness factor are kept");
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
        const Share *share = &shares[i];
        const bool replaced = glossy && i < G_N_ELEMENTS(from_gloss);
        const cJSON *owner = replaced ? NULL : owner_of(material, share->owner);
        const char *key = solid ? share->solid_key : share->key;
        cJSON *factor =
            share_json(gltf_number(gltf, owner, share->factor, replaced ? from_gloss[i] : share->fallback));
        if (put_map(gltf, material, node, key, factor, member(owner, share->texture)))
            cJSON_AddStringToObject(cJSON_GetObjectItem(node, key), "channel", share->channel);
    }
}

static void put_emission(Gltf *gltf, const cJSON *material, cJSON *node, bool solid) {
    const double strength =
        gltf_number(gltf, extension(material, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    if (member(material, "emissiveTexture")) {
        gltf_warn(gltf, "emission with a texture is left out");
        return;
    }
    cJSON_AddItemToObject(node, solid ? "emission_color" : "emissive",
                          read_colour(gltf, material, "emissiveFactor", 3, (double[3]){0}));
    cJSON_AddNumberToObject(node, solid ? "emission_luminance" : "emissive_strength", strength);
}

static void put_volume(Gltf *gltf, const cJSON *volume, cJSON *node) {
    const double distance = gltf_number(gltf, volume, "attenuationDistance", 0);
    cJSON_AddNumberToObject(node, "transmission_depth", CLAMP(distance, 0, 1e12));
    cJSON_AddItemToObject(node, "transmission_color",
                          distance > 0 ? read_colour(gltf, volume, "attenuationColor", 3, (double[]){1, 1, 1})
                                       : cJSON_Duplicate(cJSON_GetObjectItem(node, "base_color"), true));
}

cJSON *gltf_material(Gltf *gltf, const cJSON *material) {
    cJSON *node = g_hash_table_lookup(gltf->made, material);
    if (node)
        return node;
    node = cJSON_CreateObject();
    cJSON_AddItemToArray(gltf->model->materials, node);
    g_hash_table_insert(gltf->made, (void *)material, node);
    if (extension(material, "KHR_materials_unlit") && !colour_texture(material)) {
        cJSON_AddStringToObject(node, "type", "unlit");
        put_colour(gltf, material, node, "color");
        return node;
    }
    const cJSON *volume = extension(material, "KHR_materials_volume"),
                *normal = member(material, "normalTexture");
    const bool solid = gltf_number(gltf, volume, "thicknessFactor", 0) > 0;
    const double index = gltf_number(gltf, extension(material, "KHR_materials_ior"), "ior", 1.5);
    cJSON_AddStringToObject(node, "type", solid ? "openpbr" : "gltf");
    cJSON_AddNumberToObject(node, solid ? "specular_ior" : "ior", index == 0 ? 10 : CLAMP(index, 1, 10));
    put_colour(gltf, material, node, "base_color");
    put_shares(gltf, material, node, solid);
    put_emission(gltf, material, node, solid);
    if (solid)
        put_volume(gltf, volume, node);
    if (member(normal, "index"))
        put_map(gltf, material, node, "normal", cJSON_CreateNumber(gltf_number(gltf, normal, "scale", 1)),
                normal);
    return node;
}
