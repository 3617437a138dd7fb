/* The diffuse base: energy-preserving Oren-Nayar (Portsmouth, Kutz and Hill, 2024), lit by what the specular
 * layer passes. In a thin wall or an ear, subsurface is a white lobe of the same shape on each side. */
#include "facets.h"

/* Fujii's A is 1 / (1 + FLAT roughness), and the mean albedo of his lobe is A (1 + MEAN roughness). */
static const float FLAT = 0.5F - 2 / (3 * SHEAF_PI_F), MEAN = 2 / 3.0F - 28 / (15 * SHEAF_PI_F);

/* Light crosses an ear's surface twice, so each crossing passes the root of what the whole thickness does.
 * The colour comes in as `returned`, which gives up what passes. */
static void split_ear(const Spot *spot, float free_path, const float *thickness, float *returned,
                      float *passed) {
    const float weight = spot->surface->subsurface_ear_weight, rate = 1 / free_path;
    SHEAF_LANES(i, spot->count) {
        float colour = returned[i];
        float through = weight * sheaf_exp(-sheaf_min(thickness[i] * rate, SHEAF_FAR));
        passed[i] = sqrtf(colour * through);
        returned[i] = sheaf_min(colour * (1 - through), 1 - passed[i]);
    }
}

static void split_subsurface(const Spot *spot, const sheaf_scatter *batch, sheaf_vec3s *returned,
                             sheaf_vec3s *passed) {
    const Surface *surface = spot->surface;
    const float forward = (1 + surface->subsurface_scatter_anisotropy) / 2;
    const sheaf_vec3 path = vec3_scale(surface->subsurface_radius_scale, surface->subsurface_radius);
    sheaf_map_colors(&surface->subsurface_color, spot->count, &batch->uv, returned);
    if (surface->ear) {
        split_ear(spot, path.x, batch->thickness, returned->x, passed->x);
        split_ear(spot, path.y, batch->thickness, returned->y, passed->y);
        split_ear(spot, path.z, batch->thickness, returned->z, passed->z);
        return;
    }
    SHEAF_LANES(i, spot->count) {
        vec3_put(passed, i, vec3_scale(vec3_at(returned, i), forward));
        vec3_put(returned, i, vec3_scale(vec3_at(returned, i), 1 - forward));
    }
}

static void add_paper(Spot *spot, const sheaf_scatter *batch) {
    sheaf_vec3s near, far;
    split_subsurface(spot, batch, &near, &far);
    SHEAF_LANES(i, spot->count) {
        float share = spot->subsurface[i];
        sheaf_vec3 returned = vec3_scale(vec3_at(&near, i), spot->opaque[i]);
        vec3_put(&spot->diffuse_first, i, vec3_mix(vec3_at(&spot->diffuse_first, i), returned, share));
        vec3_put(&spot->diffuse_later, i, vec3_mix(vec3_at(&spot->diffuse_later, i), returned, share));
        vec3_put(&spot->diffuse_across, i, vec3_scale(vec3_at(&far, i), spot->opaque[i] * share));
    }
}

static void prepare(Spot *spot, const sheaf_scatter *batch) {
    const Surface *surface = spot->surface;
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 colour = vec3_scale(vec3_at(&spot->base_color, i), spot->opaque[i] * spot->base_weight[i]);
        vec3_put(&spot->diffuse_first, i, colour);
        vec3_put(&spot->diffuse_later, i, colour);
        vec3_put(&spot->diffuse_across, i, vec3_all(0));
    }
    if (most_of(&surface->base_diffuse_roughness) > 0) {
        sheaf_map_floats(&surface->base_diffuse_roughness, spot->count, &batch->uv, spot->diffuse_roughness);
        SHEAF_LANES(i, spot->count) {
            float roughness = spot->diffuse_roughness[i],
                  loss = (FLAT - MEAN) * roughness / (1 + FLAT * roughness);
            sheaf_vec3 later = vec3_later_bounces(vec3_at(&spot->base_color, i), loss);
            vec3_put(&spot->diffuse_later, i, vec3_scale(later, spot->opaque[i] * spot->base_weight[i]));
        }
    }
    if (surface->paper)
        add_paper(spot, batch);
    SHEAF_LANES(i, surface->coat ? spot->count : 0) {
        float amplitude = (spot->index[i] - 1) / (spot->index[i] + 1);
        sheaf_vec3 colour = vec3_add(vec3_at(&spot->diffuse_first, i), vec3_at(&spot->diffuse_across, i));
        vec3_gain(&spot->albedo, i, vec3_scale(colour, 1 - amplitude * amplitude));
    }
    if (!surface->specular)
        memset(&spot->specular_mean, 0, sizeof spot->specular_mean);
}

/* The lowest z of a direction that is reflected: an ear is dark within. */
SHEAF_INLINE float floor_of(const Spot *spot) {
    return spot->surface->ear ? 0.0F : -2.0F;
}

static void weigh(const Spot *spot, View *view) {
    if (!spot->surface->specular)
        memset(&view->specular_albedo, 0, sizeof view->specular_albedo);
    const float lowest = floor_of(spot), *height = view->base->z;
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 same = vec3_if(height[i] > lowest, vec3_at(&spot->diffuse_first, i));
        sheaf_vec3 lit = vec3_scale(vec3_rest(vec3_at(&view->specular_albedo.colour, i)), view->reach[i]);
        view->chance[HAZE][i] += vec3_mean(vec3_mul(lit, same));
        view->chance[HAZE_ACROSS][i] += vec3_mean(vec3_mul(lit, vec3_at(&spot->diffuse_across, i)));
    }
}

/* What Fujii's lobe does not return from a direction, over his B. */
SHEAF_INLINE float shortfall(sheaf_vec3 direction) {
    float cosine = fabsf(direction.z), sine = sqrtf(direction.x * direction.x + direction.y * direction.y);
    float gain = sine * (sheaf_angle(sine, cosine) - sine * cosine) +
                 2 / 3.0F * sine * (cosine * (1 + sine + sine * sine) / (1 + sine) - 1);
    return FLAT - gain * (1 / SHEAF_PI_F);
}

static void pass_specular(const Spot *spot, const View *view, Veiled *veiled) {
    if (spot->surface->specular) {
        veil_descend(&spot->surface->specular_albedo, spot, NULL, true, view->base, veiled);
        return;
    }
    veiled->below = *view->base;
    fill(spot->count, veiled->through, 1);
}

/* The difference from Lambert's lobe, which for white carries no energy in sum. */
static void add_roughness(const Spot *spot, const View *back, const View *onward, sheaf_vec3s *value) {
    Veiled from, to;
    pass_specular(spot, back, &from);
    pass_specular(spot, onward, &to);
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 in = vec3_at(&from.below, i), out = vec3_at(&to.below, i);
        float roughness = spot->diffuse_roughness[i], flat = 1 / (1 + FLAT * roughness);
        float along = in.x * out.x + in.y * out.y, highest = sheaf_max(fabsf(in.z), fabsf(out.z));
        float first = flat * (1 + roughness * (along > 0 ? sheaf_ratio(along, highest) : along)) - 1;
        float later = flat * roughness * shortfall(in) * shortfall(out) * (1 / (FLAT - MEAN));
        float passed =
            sheaf_ratio(from.through[i] * to.through[i],
                        SHEAF_PI_F * vec3_largest(vec3_rest(vec3_at(&spot->specular_mean.colour, i))));
        sheaf_vec3 same =
            vec3_blend(vec3_at(&spot->diffuse_first, i), first, vec3_at(&spot->diffuse_later, i), later);
        sheaf_vec3 across = vec3_scale(vec3_at(&spot->diffuse_across, i), first + later);
        sheaf_vec3 whole = vec3_step(vec3_at(value, i),
                                     vec3_choose(same_side(&from.below, &to.below, i), same, across), passed);
        vec3_put(value, i, vec3_of(sheaf_max(whole.x, 0), sheaf_max(whole.y, 0), sheaf_max(whole.z, 0)));
    }
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    const sheaf_vec3s *from = back->base, *to = onward->base;
    sheaf_vec3s value;
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 passed = vec3_mul(vec3_rest(vec3_at(&back->specular_albedo.colour, i)),
                                     vec3_rest(vec3_at(&onward->specular_albedo.colour, i)));
        sheaf_vec3 mean = vec3_scale(vec3_rest(vec3_at(&spot->specular_mean.colour, i)), SHEAF_PI_F);
        sheaf_vec3 colour = vec3_choose(same_side(from, to, i), vec3_at(&spot->diffuse_first, i),
                                        vec3_at(&spot->diffuse_across, i));
        vec3_put(&value, i, vec3_mul(colour, vec3_ratio(passed, mean)));
    }
    if (most_of(&spot->surface->base_diffuse_roughness) > 0)
        add_roughness(spot, back, onward, &value);
    const float lowest = floor_of(spot);
    SHEAF_LANES(i, spot->count)
        vec3_gain(&sum->value, i, vec3_if(sheaf_max(from->z[i], to->z[i]) > lowest, vec3_at(&value, i)));
}

const Layer diffuse_layer = {.prepare = prepare, .weigh = weigh, .add = add};
