/* Other sets of parameters, mapped onto OpenPBR's.
 *     {"type": "standard", "base_color": [0.8, 0.1, 0.1], "smoothness": 0.7}
 *     {"type": "gltf", "base_color": [1, 0.8, 0.4], "roughness": 0.3}
 *     {"type": "unlit", "color": [0, 1, 0]} */
#include "surface.h"

/* The texture 1 - `map`. */
typedef struct {
    sheaf_texture texture;
    sheaf_map map;
} Complement;

static void look_up_complement(const sheaf_texture *texture, uint32_t count, const sheaf_uvs *uv,
                               sheaf_vec3s *values) {
    sheaf_map_floats(&((const Complement *)texture)->map, count, uv, values->x);
    SHEAF_LANES(i, count)
        values->x[i] = 1 - values->x[i];
}

static sheaf_map complement_of(sheaf_map map, Complement *room) {
    const sheaf_vec3 one = vec3_all(1), mean = vec3_sub(one, sheaf_map_mean(&map));
    *room = (Complement){{sizeof(sheaf_texture), mean, vec3_sub(one, sheaf_map_most(&map)),
                          vec3_sub(one, sheaf_map_least(&map)), look_up_complement},
                         map};
    return map.texture ? (sheaf_map){one, &room->texture} : (sheaf_map){mean};
}

struct standard {
    Surface surface;
    sheaf_map base_color, metalness, smoothness, coat_mask, coat_smoothness, transmission, transmission_color;
    sheaf_map subsurface, subsurface_color;
    sheaf_vec3 emission, subsurface_radius_scale;
    float ior, transmission_depth, subsurface_radius, ear_transmission;
    bool as_roughness, thin_walled;

    Complement roughness, coat_roughness;
};

static bool standard_init(void *self, const sheaf_setup *setup) {
    struct standard *standard = self;
    Surface *surface = surface_defaults(&standard->surface);
    surface->base_color = standard->base_color;
    surface->base_metalness = standard->metalness;
    surface->specular_roughness = standard->as_roughness
                                      ? standard->smoothness
                                      : complement_of(standard->smoothness, &standard->roughness);
    surface->specular_ior = standard->ior;
    surface->coat_weight = standard->coat_mask;
    surface->coat_roughness = complement_of(standard->coat_smoothness, &standard->coat_roughness);
    surface->transmission_weight = standard->transmission;
    surface->transmission_color = standard->transmission_color;
    surface->transmission_depth = standard->transmission_depth;
    surface->subsurface_weight = standard->subsurface;
    surface->subsurface_color = standard->subsurface_color;
    surface->subsurface_radius = standard->subsurface_radius;
    surface->subsurface_radius_scale = standard->subsurface_radius_scale;
    surface->subsurface_ear_weight = standard->ear_transmission;
    surface->emission_luminance = 1;
    surface->emission_color = standard->emission;
    surface->geometry_thin_walled = standard->thin_walled;
    return surface_init(surface, setup);
}

static const sheaf_param standard_params[] = {
    SHEAF_PARAM(struct standard, base_color, COLOR_MAP, 0, 1, "the diffuse or the metal's colour", 1, 1, 1),
    SHEAF_PARAM(struct standard, metalness, FLOAT_MAP, 0, 1, "the share that is metal", 0),
    SHEAF_PARAM(struct standard, smoothness, FLOAT_MAP, 0, 1, "1 - the roughness", 0.5),
    SHEAF_PARAM(struct standard, as_roughness, BOOL, 0, 1, "whether smoothness holds the roughness instead",
                0),
    SHEAF_PARAM(struct standard, ior, FLOAT, 0.1, 10, "the index of refraction", 1.5),
    SHEAF_PARAM(struct standard, coat_mask, FLOAT_MAP, 0, 1, "the share that is coated", 0),
    SHEAF_PARAM(struct standard, coat_smoothness, FLOAT_MAP, 0, 1, "1 - the coat's roughness", 1),
    SHEAF_PARAM(struct standard, transmission, FLOAT_MAP, 0, 1, "the share that is clear", 0),
    SHEAF_PARAM(struct standard, transmission_color, COLOR_MAP, 0, 1, "as in openpbr", 1, 1, 1),
    SHEAF_PARAM(struct standard, transmission_depth, FLOAT, 0, 1e12, "as in openpbr", 0),
    SHEAF_PARAM(struct standard, thin_walled, BOOL, 0, 1, "whether it is a sheet without an inside", 0),
    SHEAF_PARAM(struct standard, subsurface, FLOAT_MAP, 0, 1, "the share that scatters inside", 0),
    SHEAF_PARAM(struct standard, subsurface_color, COLOR_MAP, 0, 1, "as in openpbr", 0.8, 0.8, 0.8),
    SHEAF_PARAM(struct standard, subsurface_radius, FLOAT, 0, 1e12, "as in openpbr", 1),
    SHEAF_PARAM(struct standard, subsurface_radius_scale, COLOR, 0, 1, "as in openpbr", 1, 0.5, 0.25),
    SHEAF_PARAM(struct standard, ear_transmission, FLOAT, 0, 1, "openpbr's subsurface_ear_weight", 0),
    SHEAF_PARAM(struct standard, emission, COLOR, 0, 1e12, "radiance", 0, 0, 0),
    {0},
};

const sheaf_plugin standard_plugin = SURFACE_PLUGIN("standard", "a game engine's lit material, as OpenPBR",
                                                    standard_params, struct standard, standard_init);

struct gltf {
    Surface surface;
    sheaf_map base_color, metallic, roughness, transmission, clearcoat, clearcoat_roughness;
    sheaf_vec3 emissive;
    float emissive_strength, ior;
};

static bool gltf_init(void *self, const sheaf_setup *setup) {
    struct gltf *gltf = self;
    Surface *surface = surface_defaults(&gltf->surface);
    surface->base_color = surface->transmission_color = gltf->base_color;
    surface->base_metalness = gltf->metallic;
    surface->specular_roughness = gltf->roughness;
    surface->specular_ior = gltf->ior;
    surface->transmission_weight = gltf->transmission;
    surface->geometry_thin_walled = most_of(&gltf->transmission) > 0;
    surface->coat_weight = gltf->clearcoat;
    surface->coat_roughness = gltf->clearcoat_roughness;
    surface->coat_ior = 1.5F;
    surface->coat_darkening.constant = vec3_all(0);
    surface->emission_luminance = gltf->emissive_strength;
    surface->emission_color = gltf->emissive;
    return surface_init(surface, setup);
}

static const sheaf_param gltf_params[] = {
    SHEAF_PARAM(struct gltf, base_color, COLOR_MAP, 0, 1, "baseColorFactor and its texture", 1, 1, 1),
    SHEAF_PARAM(struct gltf, metallic, FLOAT_MAP, 0, 1, "metallicFactor, and its texture's blue", 1),
    SHEAF_PARAM(struct gltf, roughness, FLOAT_MAP, 0, 1, "roughnessFactor, and its texture's green", 1),
    SHEAF_PARAM(struct gltf, emissive, COLOR, 0, 1, "emissiveFactor", 0, 0, 0),
    SHEAF_PARAM(struct gltf, emissive_strength, FLOAT, 0, 1e12, "a factor on it", 1),
    SHEAF_PARAM(struct gltf, ior, FLOAT, 1, 10, "the index of refraction", 1.5),
    SHEAF_PARAM(struct gltf, transmission, FLOAT_MAP, 0, 1, "transmissionFactor, of a thin wall", 0),
    SHEAF_PARAM(struct gltf, clearcoat, FLOAT_MAP, 0, 1, "clearcoatFactor", 0),
    SHEAF_PARAM(struct gltf, clearcoat_roughness, FLOAT_MAP, 0, 1, "clearcoatRoughnessFactor", 0),
    {0},
};

const sheaf_plugin gltf_plugin = SURFACE_PLUGIN("gltf", "glTF's metallic-roughness material, as OpenPBR",
                                                gltf_params, struct gltf, gltf_init);

struct unlit {
    Surface surface;
    sheaf_vec3 color;
};

static bool unlit_init(void *self, const sheaf_setup *setup) {
    struct unlit *unlit = self;
    Surface *surface = surface_defaults(&unlit->surface);
    surface->base_weight.constant = surface->specular_weight.constant = vec3_all(0);
    surface->geometry_thin_walled = true;
    surface->emission_luminance = 1;
    surface->emission_color = unlit->color;
    return surface_init(surface, setup);
}

static const sheaf_param unlit_params[] = {
    SHEAF_PARAM(struct unlit, color, COLOR, 0, 1e12, "the pixel value, on both sides", 1, 1, 1),
    {0},
};

const sheaf_plugin unlit_plugin = SURFACE_PLUGIN("unlit", "a surface that glows and reflects nothing",
                                                 unlit_params, struct unlit, unlit_init);
