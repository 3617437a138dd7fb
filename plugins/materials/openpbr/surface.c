/* Finds which layers an instance has, and what it may say of itself. */
#include <sheaf/maths/spectrum.h>

#include "facets.h"

static const float EAR_REACH = 8; /* in the longest mean free path */

static void find_ranges(Surface *surface, float (*bound)(const sheaf_map *map), float *knobs) {
    knobs[STRENGTH] = sqrtf(sqrtf(bound(&surface->specular_weight)));
    knobs[COAT_WEIGHT] = bound(&surface->coat_weight);
    knobs[FILM_WEIGHT] = bound(&surface->thin_film_weight);
    knobs[COAT_ROUGHNESS] = bound(&surface->coat_roughness);
    knobs[FUZZ_ROUGHNESS] = bound(&surface->fuzz_roughness);
    knobs[ROUGHNESS] =
        roughened(bound(&surface->specular_roughness), knobs[COAT_ROUGHNESS], knobs[COAT_WEIGHT]);
}

static bool is_smooth(float roughness, float anisotropy) {
    return roughness * roughness * elongation(anisotropy) < SHEAF_SMOOTH_ALPHA;
}

static void find_parts(Surface *surface) {
    const bool thin = surface->geometry_thin_walled, dielectric = least_of(&surface->base_metalness) < 1;
    const bool clear = dielectric && most_of(&surface->transmission_weight) > 0;
    const bool dense = dielectric && least_of(&surface->transmission_weight) < 1;
    const bool subsurface = dense && most_of(&surface->subsurface_weight) > 0;
    const bool matte = dense && least_of(&surface->subsurface_weight) < 1;
    const float bend = fabsf(modulated(surface->specular_ior, surface->most[STRENGTH]) - 1);
    surface->fuzz = most_of(&surface->fuzz_weight) > 0;
    surface->coat = surface->most[COAT_WEIGHT] > 0;
    surface->film = surface->most[FILM_WEIGHT] > 0;
    surface->metal = most_of(&surface->base_metalness) > 0;
    surface->paper = subsurface && !walks_inside(surface);
    surface->ear = surface->paper && !thin;
    surface->reach = EAR_REACH * surface->subsurface_radius * vec3_largest(surface->subsurface_radius_scale);
    surface->sheet = thin && clear;
    surface->solid = !thin && (clear || (subsurface && !surface->ear));
    surface->diffuse =
        surface->paper || (matte && most_of(&surface->base_weight) * most_of(&surface->base_color) > 0);
    const bool reflects = surface->most[STRENGTH] > 0 && (surface->specular_ior != 1 || surface->coat);
    surface->specular = (matte || surface->paper) && (reflects || surface->film);
    surface->smooth_coat = is_smooth(surface->most[COAT_ROUGHNESS], surface->coat_roughness_anisotropy);
    surface->smooth_base = is_smooth(surface->most[ROUGHNESS], surface->specular_roughness_anisotropy);
    surface->smooth_solid = surface->smooth_base || bend < LEAST_BEND;
    surface->anisotropic = base_is_anisotropic(surface) || (surface->coat && coat_is_anisotropic(surface));
}

static uint32_t lobe_of(bool smooth) {
    return smooth ? SHEAF_LOBE_SPECULAR : SHEAF_LOBE_ROUGH;
}

static bool stack_layers(Surface *surface) {
    const uint32_t base = lobe_of(surface->smooth_base), within = surface->solid ? SHEAF_LOBE_SPECULAR : 0;
    const struct {
        const Layer *layer;
        bool present;
        uint32_t lobes;
    } stack[MOST_LAYERS] = {
        {&fuzz_layer, surface->fuzz, SHEAF_LOBE_ROUGH | within},
        {&coat_layer, surface->coat, lobe_of(surface->smooth_coat) | within},
        {&loss_layer, surface->metal || surface->sheet, 0},
        {&metal_layer, surface->metal, base},
        {&specular_layer, surface->specular, base},
        {&diffuse_layer, surface->diffuse, SHEAF_LOBE_ROUGH},
        {&sheet_layer, surface->sheet, base},
        {&solid_layer, surface->solid, lobe_of(surface->smooth_solid)},
        {&haze_layer, true, 0},
    };
    for (size_t k = 0; k < MOST_LAYERS; k++) {
        const Layer *layer = stack[k].layer;
        if (!stack[k].present)
            continue;
        if (layer->tabulate && !layer->tabulate(surface))
            return false;
        surface->layers[surface->layer_count++] = layer;
        surface->ways |= layer->ways;
        surface->lobes |= stack[k].lobes;
    }
    return true;
}

static bool is_plain_glass(const Surface *surface) {
    bool white = least_of(&surface->specular_color) == 1 &&
                 (surface->transmission_depth > 0 || least_of(&surface->transmission_color) == 1);
    return surface->solid && surface->smooth_solid && white && !surface->specular_weight.texture &&
           !(surface->fuzz || surface->coat || surface->film || surface->metal) &&
           (least_of(&surface->transmission_weight) == 1 || least_of(&surface->subsurface_weight) == 1);
}

/* Cauchy's coefficient follows from the Abbe number, which compares the Fraunhofer lines F and C. */
static bool find_glass(Surface *surface, const sheaf_setup *setup) {
    const float index = modulated(surface->specular_ior, surface->most[STRENGTH]);
    const float lines = 1 / (0.4861F * 0.4861F) - 1 / (0.6563F * 0.6563F);
    const float cauchy = (index * setup->outer_eta - 1) * surface->transmission_dispersion_scale /
                         (surface->transmission_dispersion_abbe_number * lines);
    const bool disperses = surface->solid && most_of(&surface->transmission_weight) > 0 && cauchy != 0;
    surface->refraction.eta = index;
    if (!is_plain_glass(surface))
        return !disperses ||
               setup->refuse(
                   setup, "only plain, smooth glass disperses: set \"transmission_dispersion_scale\" to 0, "
                          "or remove the roughness, the other layers and any tint at the surface");
    surface->glass =
        sheaf_immersed((sheaf_smooth_dielectric){index * setup->outer_eta, disperses ? cauchy : 0},
                       setup->outer_eta, setup->outer_cauchy);
    surface->refraction = surface->glass;
    return sheaf_min(sheaf_index_at(surface->glass, SHEAF_LONGEST),
                     sheaf_index_at(surface->glass, SHEAF_SHORTEST)) > index / 2 ||
           setup->refuse(setup, "\"transmission_dispersion_abbe_number\" is too small for this index");
}

bool surface_init(void *self, const sheaf_setup *setup) {
    Surface *surface = self;
    surface->specular_ior /= setup->outer_eta;
    surface->coat_ior = sheaf_max(surface->coat_ior / setup->outer_eta, 1);
    surface->thin_film_ior = sheaf_max(surface->thin_film_ior / setup->outer_eta, 1);
    find_ranges(surface, least_of, surface->least);
    find_ranges(surface, most_of, surface->most);
    find_parts(surface);
    surface->paint = vec3_scale(surface->base_color.constant, surface->base_weight.constant.x);
    if (surface->ear && surface->solid)
        return setup->refuse(setup, "an ear is opaque: set either its weight or the transmission's to 0");
    return find_glass(surface, setup) && define_interior(surface, setup) && define_glow(surface, setup) &&
           (stack_layers(surface) ||
            setup->refuse(setup,
                          "its albedo tables would be too large: drop the anisotropy, or the texture of "
                          "\"specular_weight\""));
}

void surface_destroy(void *self) {
    Surface *surface = self;
    table_free(&surface->fuzz_albedo);
    table_free(&surface->coat_albedo);
    table_free(&surface->specular_albedo);
    table_free(&surface->facet_loss);
    table_free(&surface->solid_losses[0]);
    table_free(&surface->solid_losses[1]);
}

static bool is_plain_matte(const Surface *surface) {
    return surface->layer_count == 2 && surface->diffuse && !surface->paper && !surface->base_color.texture &&
           !surface->base_weight.texture && most_of(&surface->base_diffuse_roughness) == 0;
}

const void *surface_trait(const void *self, const char *id) {
    const Surface *surface = self;
    const bool mirror =
        surface->lobes == SHEAF_LOBE_SPECULAR && least_of(&surface->base_metalness) == 1 && !surface->coat;
    const struct {
        const char *id;
        bool holds;
        const void *value;
    } traits[] = {
        {SHEAF_TRAIT_MIRROR, mirror, self},
        {SHEAF_TRAIT_LAMBERT, is_plain_matte(surface), &surface->paint},
        {SHEAF_TRAIT_SMOOTH_DIELECTRIC, surface->glass.eta > 0, &surface->glass},
        {SHEAF_TRAIT_REFRACTIVE, surface->solid, &surface->refraction},
        {SHEAF_TRAIT_TANGENT, surface->anisotropic, self},
        {SHEAF_TRAIT_THICKNESS, surface->ear, &surface->reach},
        {SHEAF_TRAIT_INTERIOR, surface->solid || surface->ear, surface->interior},
        {SHEAF_TRAIT_GLOW, surface->glow[0] != 0, surface->glow},
    };
    for (size_t k = 0; k < sizeof traits / sizeof *traits; k++)
        if (traits[k].holds && strcmp(id, traits[k].id) == 0)
            return traits[k].value;
    return NULL;
}
