/* An instance: the specification's parameters, and what follows from them for the whole surface. */
#ifndef OPENPBR_SURFACE_H
#define OPENPBR_SURFACE_H

#include <sheaf/material.h>
#include <sheaf/traits.h>

#include "table.h"

typedef struct Layer Layer;

enum { MOST_LAYERS = 9, DEFINITION_SIZE = 256 };

struct Surface {
    sheaf_map base_weight, base_color, base_metalness, base_diffuse_roughness;
    sheaf_map specular_weight, specular_color, specular_roughness;
    float specular_roughness_anisotropy, specular_ior;
    sheaf_map transmission_weight, transmission_color;
    float transmission_depth;
    sheaf_vec3 transmission_scatter;
    float transmission_scatter_anisotropy, transmission_dispersion_scale, transmission_dispersion_abbe_number;
    sheaf_map subsurface_weight, subsurface_color;
    float subsurface_radius;
    sheaf_vec3 subsurface_radius_scale;
    float subsurface_scatter_anisotropy, subsurface_ear_weight;
    sheaf_map coat_weight, coat_color, coat_roughness, coat_darkening;
    float coat_roughness_anisotropy, coat_ior;
    sheaf_map fuzz_weight, fuzz_color, fuzz_roughness;
    float emission_luminance;
    sheaf_vec3 emission_color;
    sheaf_map thin_film_weight;
    float thin_film_thickness, thin_film_ior;
    bool geometry_thin_walled;

    /* What is present anywhere. `solid` and `sheet` are the two ways to be clear. */
    bool fuzz, coat, film, metal, specular, diffuse, paper, ear, sheet, solid;
    bool smooth_coat, smooth_base, smooth_solid, anisotropic;
    float reach; /* of an ear */
    float least[KNOBS], most[KNOBS];
    const Layer *layers[MOST_LAYERS]; /* from the top down */
    size_t layer_count;
    uint32_t ways;  /* a bit for each of the LOBES that the layers have */
    uint32_t lobes; /* as the host knows them */
    Table fuzz_albedo, coat_albedo, specular_albedo;
    Table facet_loss;      /* in `extra`: what facets that reflect everything do not return in one bounce */
    Table solid_losses[2]; /* the same for glass, from outside and from inside */

    sheaf_vec3 paint;                   /* its colour, if it is nothing but Lambert's lobe */
    sheaf_smooth_dielectric glass;      /* `eta` is 0 unless the surface is nothing but smooth, clear glass */
    sheaf_smooth_dielectric refraction; /* of any solid */
    char interior[DEFINITION_SIZE], glow[DEFINITION_SIZE]; /* for the traits; empty if there is none */
};

/* surface.c: the life of an instance. An adapter's instance begins with a Surface. */
bool surface_init(void *self, const sheaf_setup *setup);
void surface_destroy(void *self);
const void *surface_trait(const void *self, const char *id);

/* stack.c */
extern const sheaf_material surface_material;

#define SURFACE_PLUGIN(its_name, its_help, its_params, instance, its_init)                            \
    {                                                                                                 \
        .size = sizeof(sheaf_plugin), .kind = SHEAF_MATERIAL, .name = (its_name), .help = (its_help), \
        .params = (its_params), .instance_size = sizeof(instance), .init = (its_init),                \
        .destroy = surface_destroy, .trait = surface_trait, .table = &surface_material                \
    }

/* openpbr.c and adapters.c */
Surface *surface_defaults(Surface *surface);
extern const sheaf_plugin standard_plugin, gltf_plugin, unlit_plugin;

/* interior.c */
bool define_interior(Surface *surface, const sheaf_setup *setup);
bool define_glow(Surface *surface, const sheaf_setup *setup);

SHEAF_INLINE bool base_is_anisotropic(const Surface *surface) {
    return !surface->smooth_base && surface->specular_roughness_anisotropy > 0;
}

SHEAF_INLINE bool coat_is_anisotropic(const Surface *surface) {
    return !surface->smooth_coat && surface->coat_roughness_anisotropy > 0;
}

/* Whether subsurface is a walk in a medium, rather than a diffuse lobe. */
SHEAF_INLINE bool walks_inside(const Surface *surface) {
    return !surface->geometry_thin_walled && surface->subsurface_ear_weight == 0;
}

SHEAF_INLINE float most_of(const sheaf_map *map) {
    return vec3_largest(sheaf_map_most(map));
}

SHEAF_INLINE float least_of(const sheaf_map *map) {
    return -vec3_largest(vec3_neg(sheaf_map_least(map)));
}

#endif
