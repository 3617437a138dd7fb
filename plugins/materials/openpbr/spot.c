/* The parameters that several layers read, at each lane's place. */
#include <sheaf/maths/spectrum.h>

#include "facets.h"

static void find_widths(uint32_t count, const float *roughness, float anisotropy, Widths *widths) {
    const float along = elongation(anisotropy), across = (1 - anisotropy) * along;
    SHEAF_LANES(i, count) {
        widths->along[i] = sheaf_max(roughness[i] * roughness[i] * along, SHEAF_SMOOTH_ALPHA);
        widths->across[i] = sheaf_max(roughness[i] * roughness[i] * across, SHEAF_SMOOTH_ALPHA);
    }
}

void spot_follow_knobs(Spot *spot) {
    const Surface *surface = spot->surface;
    const float bare = surface->specular_ior, coated = bare / surface->coat_ior;
    const float least_bend = surface->solid && !surface->smooth_solid ? LEAST_BEND : 0;
    find_widths(spot->count, spot->knob[ROUGHNESS], surface->specular_roughness_anisotropy, &spot->base);
    SHEAF_LANES(i, spot->count) {
        float index = modulated(bare, spot->knob[STRENGTH][i]);
        spot->index[i] = fabsf(index - 1) < least_bend ? 1 + least_bend : index;
    }
    if (!surface->coat)
        return;
    find_widths(spot->count, spot->knob[COAT_ROUGHNESS], surface->coat_roughness_anisotropy, &spot->coat);
    SHEAF_LANES(i, spot->count)
        spot->coated_index[i] = modulated(coated, spot->knob[STRENGTH][i]);
}

static void read_knobs(Spot *spot, const sheaf_uvs *uv) {
    const Surface *surface = spot->surface;
    const uint32_t count = spot->count;
    Row *knob = spot->knob;
    sheaf_map_floats(&surface->specular_roughness, count, uv, knob[ROUGHNESS]);
    sheaf_map_floats(&surface->specular_weight, count, uv, spot->specular_weight);
    sheaf_map_floats(&surface->coat_weight, count, uv, knob[COAT_WEIGHT]);
    if (surface->specular_weight.texture) {
        SHEAF_LANES(i, count)
            knob[STRENGTH][i] = sqrtf(sqrtf(spot->specular_weight[i]));
    } else {
        fill(count, knob[STRENGTH], surface->least[STRENGTH]);
    }
    if (surface->film)
        sheaf_map_floats(&surface->thin_film_weight, count, uv, knob[FILM_WEIGHT]);
    if (surface->fuzz)
        sheaf_map_floats(&surface->fuzz_roughness, count, uv, knob[FUZZ_ROUGHNESS]);
    if (!surface->coat)
        return;
    sheaf_map_floats(&surface->coat_roughness, count, uv, knob[COAT_ROUGHNESS]);
    SHEAF_LANES(i, count)
        knob[ROUGHNESS][i] = roughened(knob[ROUGHNESS][i], knob[COAT_ROUGHNESS][i], knob[COAT_WEIGHT][i]);
}

/* Subsurface is clear at the surface if there is a walk inside, and else diffuse. */
static void read_shares(Spot *spot, const sheaf_uvs *uv) {
    const Surface *surface = spot->surface;
    const float bulk = walks_inside(surface) ? 1 : 0;
    Row transmission, subsurface;
    sheaf_map_floats(&surface->base_metalness, spot->count, uv, spot->metal);
    sheaf_map_floats(&surface->transmission_weight, spot->count, uv, transmission);
    sheaf_map_floats(&surface->subsurface_weight, spot->count, uv, subsurface);
    SHEAF_LANES(i, spot->count) {
        float dense = bulk * (1 - transmission[i]) * subsurface[i], clear = transmission[i] + dense;
        spot->clear[i] = (1 - spot->metal[i]) * clear;
        spot->opaque[i] = (1 - spot->metal[i]) * sheaf_max(1 - clear, 0);
        spot->subsurface[i] = sheaf_ratio(dense, clear) + (1 - bulk) * subsurface[i];
    }
}

void spot_read(Spot *spot, const sheaf_scatter *batch) {
    const Surface *surface = spot->surface;
    const sheaf_smooth_dielectric glass = surface->glass;
    read_knobs(spot, &batch->uv);
    spot_follow_knobs(spot);
    SHEAF_LANES(i, glass.cauchy != 0 ? spot->count : 0)
        spot->index[i] = sheaf_index_at(glass, batch->moment.wavelength[i]);
    read_shares(spot, &batch->uv);
    if (surface->metal || surface->sheet)
        table_means(&surface->facet_loss, spot, &spot->facet_mean);
    sheaf_map_floats(&surface->base_weight, spot->count, &batch->uv, spot->base_weight);
    sheaf_map_colors(&surface->base_color, spot->count, &batch->uv, &spot->base_color);
    sheaf_map_colors(&surface->specular_color, spot->count, &batch->uv, &spot->specular_color);
    SHEAF_LANES(i, spot->count)
        vec3_put(&spot->albedo, i, vec3_all(spot->clear[i]));
}
