/* Fuzz: a slab of unit optical depth, of mirror flakes that stand like fibres (SGGX; Heitz and others, 2015).
 * Its first scattering is exact. The later ones have the albedo that slab.c finds. */
#include "facets.h"
#include "slab.h"

/* The flakes' area as the normal sees it. From the side it is 1. */
SHEAF_INLINE float area_of(const Spot *spot, size_t i) {
    return sheaf_max(spot->knob[FUZZ_ROUGHNESS][i] * spot->knob[FUZZ_ROUGHNESS][i], SHEAF_SMOOTH_ALPHA);
}

/* The optical depth of the slab along a direction. */
SHEAF_INLINE float depth_along(float area, float cosine) {
    return sheaf_root(1 - (1 - area * area) * cosine * cosine) / (fabsf(cosine) + 1e-12F);
}

/* Scatters a batch of the quadrature's points once. */
static void scatter_once(float area, sheaf_vec3 back, int32_t round, Row height, Row weight) {
    const sheaf_vec3 axis = vec3_unit(times_z(back, area));
    const sheaf_frame frame = sheaf_frame_about(axis);
    SHEAF_LANES(i, SHEAF_BATCH) {
        sheaf_vec3 point = lattice_point(round * SHEAF_BATCH + (int32_t)i);
        sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * point.y);
        sheaf_vec3 normal = vec3_blend(vec3_blend(frame.u, turn.x, frame.v, turn.y), sqrtf(point.x), axis,
                                       sheaf_root(1 - point.x));
        height[i] = sheaf_reflect(back, vec3_unit(times_z(normal, area))).z;
        weight[i] = point.z;
    }
}

/* What the first scattering returns. */
static Entry measure(const Spot *spot, sheaf_vec3 back) {
    const float area = area_of(spot, 0), arriving = depth_along(area, back.z);
    Entries sums = {0};
    for (int32_t round = 0; round < ROUNDS; round++) {
        Row height, weight;
        scatter_once(area, back, round, height, weight);
        SHEAF_LANES(i, SHEAF_BATCH) {
            float both = arriving + depth_along(area, height[i]);
            float returned = weight[i] * arriving / both * sheaf_opacity(both);
            vec3_gain(&sums.colour, i, vec3_all(height[i] > 0 ? returned : 0));
        }
    }
    return entries_sum(&sums);
}

static void share_among_streams(float height, float weight, double *streams) {
    float place = sheaf_clamp(STEPS * sqrtf(fabsf(height)) - 1, 0, STEPS - 1);
    int32_t stream = (int32_t)sheaf_min(place, STEPS - 2);
    streams[stream] += weight * ((float)stream + 1 - place);
    streams[stream + 1] += weight * (place - (float)stream);
}

static void add_later(Table *table, int32_t cell, const Spot *spot) {
    const float area = area_of(spot, 0);
    Streams back = {0}, on = {0};
    float depth[STEPS], albedo[STEPS];
    for (int32_t stream = 0; stream < STEPS; stream++) {
        float cosine = sqrtf((float)node_square(stream + 1));
        depth[stream] = depth_along(area, cosine);
        for (int32_t round = 0; round < ROUNDS; round++) {
            Row height, weight;
            scatter_once(area, vec3_of(sheaf_root(1 - cosine * cosine), 0, cosine), round, height, weight);
            for (size_t i = 0; i < SHEAF_BATCH; i++)
                share_among_streams(height[i], weight[i], (height[i] > 0 ? &back : &on)->share[stream]);
        }
    }
    slab_albedos(depth, &back, &on, albedo);
    Entry *entries = entries_of(table, cell, 0);
    for (size_t node = 0; node < NODES; node++)
        entries[node] =
            with_later(entries[node], sheaf_max(albedo[node ? node - 1 : 0] - entries[node][0], 0));
}

static bool tabulate(Surface *surface) {
    return table_build(&surface->fuzz_albedo, surface, 1U << FUZZ_ROUGHNESS, false, measure, add_later);
}

static void prepare(Spot *spot, const sheaf_scatter *batch) {
    const Surface *surface = spot->surface;
    sheaf_map_floats(&surface->fuzz_weight, spot->count, &batch->uv, spot->fuzz_weight);
    sheaf_map_colors(&surface->fuzz_color, spot->count, &batch->uv, &spot->fuzz_color);
    table_means(&surface->fuzz_albedo, spot, &spot->fuzz_mean);
}

static void weigh(const Spot *spot, View *view) {
    const Table *table = &spot->surface->fuzz_albedo;
    table_look_up(table, spot, view->base, &view->fuzz_albedo);
    cover_weigh(table, spot, spot->fuzz_weight, FUZZ_MIRROR, &view->fuzz, view);
}

/* Cosines are drawn in proportion to 1 / (cosine + spread)^2, and azimuths evenly. */
SHEAF_INLINE float spread_of(float area, float cosine) {
    return 2 * (area + fabsf(cosine));
}

SHEAF_INLINE float density_of(float area, float from, float to) {
    float spread = spread_of(area, from), sum = fabsf(to) + spread;
    return spread * (1 + spread) / (2 * SHEAF_PI_F * sum * sum * fabsf(to));
}

static void draw_fuzz(const Spot *spot, const View *back, Draw *draw) {
    const float *from = back->fuzz.above->z, *u = draw->u, *v = draw->v;
    cover_draw(&spot->surface->fuzz_albedo, spot, spot->fuzz_weight, FUZZ_MIRROR, &back->fuzz, draw);
    SHEAF_LANES(i, spot->count) {
        float spread = spread_of(area_of(spot, i), from[i]), cosine = spread * u[i] / (1 + spread - u[i]);
        float sine = sheaf_root(1 - cosine * cosine);
        sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * v[i]);
        draw_put(draw, i, FUZZ, vec3_of(sine * turn.x, sine * turn.y, copysignf(cosine, from[i])));
    }
}

SHEAF_INLINE float first_scattering(float area, sheaf_vec3 back, sheaf_vec3 onward) {
    sheaf_vec3 between = vec3_add(back, onward), slope = times_z(between, 1 / area);
    float root = sheaf_ratio(vec3_dot(between, between), vec3_dot(slope, slope));
    float both = vec3_length(times_z(back, area)) / fabsf(back.z) +
                 vec3_length(times_z(onward, area)) / fabsf(onward.z);
    return root * root * sheaf_opacity(both) / (4 * SHEAF_PI_F * area * both * fabsf(back.z * onward.z));
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    const sheaf_vec3s *from = back->fuzz.above, *to = onward->fuzz.above;
    const float horizon = horizon_of(spot);
    sheaf_vec3s white;
    SHEAF_LANES(i, spot->count)
        vec3_put(&white, i, vec3_all(1));
    cover_lift(spot, FUZZ_MIRROR, &back->fuzz, &onward->fuzz, &white, sum);
    SHEAF_LANES(i, spot->count) {
        float area = area_of(spot, i), seen = same_side(from, to, i) & (from->z[i] > horizon) ? 1 : 0;
        float value =
            first_scattering(area, vec3_at(from, i), vec3_at(to, i)) +
            haze(back->fuzz_albedo.extra[i], onward->fuzz_albedo.extra[i], spot->fuzz_mean.extra[i]);
        vec3_gain(&sum->value, i,
                  vec3_scale(vec3_at(&spot->fuzz_color, i), seen * spot->fuzz_weight[i] * value));
        sum->forward[i] += seen * back->chance[FUZZ][i] * density_of(area, from->z[i], to->z[i]);
        sum->reverse[i] += seen * onward->chance[FUZZ][i] * density_of(area, to->z[i], from->z[i]);
    }
}

const Layer fuzz_layer = {1U << FUZZ_MIRROR | 1U << FUZZ, tabulate, prepare, weigh, draw_fuzz, add};
