/* The eye's leg in uneven fog. */
#include <sheaf/maths/box.h>

#include "smoke.h"

enum { SLICES = VEIL_KNOTS - 1, PROBES = 3 /* in each slice */, ATTEMPTS = 4 };

static const float DEEPEST = 12;      /* typical free paths that a profile spans */
static const float TOLERANCE = 0.05F; /* of optical depth: beyond it, the audits would be most of the noise */
static const double PROBE_WORK = 2;   /* nanoseconds */

Veil *veils_of(const sheaf_tile *tile) {
    ptrdiff_t corner = (ptrdiff_t)tile->apron * (tile->stride + 1);
    return (Veil *)(tile->notes - corner + (ptrdiff_t)NOTE_PLANES * tile->stride * tile->stride) + corner;
}

/* The optical depth of each probe's step. Returns their sum. */
static sheaf_vec3 probe(const sheaf_uneven *smoke, sheaf_vec3 origin, sheaf_vec3 direction, float step,
                        sheaf_vec3s *depths) {
    sheaf_coefficients at;
    at.count = SLICES * PROBES;
    SHEAF_LANES(k, at.count)
        vec3_put(&at.position, k, vec3_step(origin, direction, step * ((float)(int32_t)k + 0.5F)));
    smoke->measure(smoke, &at);
    sheaf_vec3 whole = {0};
    for (size_t k = 0; k < at.count; k++) {
        vec3_put(depths, k, vec3_scale(vec3_at(&at.sigma_t, k), step));
        whole = vec3_add(whole, vec3_at(depths, k));
    }
    return whole;
}

/* Returns for how many slices it is good. It errs between its knots, in its hue, and wherever the fog is too
 * fine for the probes, which their second differences show. */
static size_t fit(const sheaf_vec3s *depths, sheaf_vec3 whole, Veil *veil) {
    const float knots_per_depth = sheaf_min(sheaf_ratio(UINT16_MAX, vec3_sum(whole)), 1e30F);
    sheaf_vec3 depth = {0};
    float roughness = 0;
    veil->hue = vec3_scale(whole, 1.0F / UINT16_MAX);
    for (size_t slice = 0; slice < SLICES; slice++) {
        sheaf_vec3 first = vec3_at(depths, PROBES * slice);
        sheaf_vec3 middle = vec3_at(depths, PROBES * slice + 1);
        sheaf_vec3 last = vec3_at(depths, PROBES * slice + 2);
        depth = vec3_add(vec3_add(depth, first), vec3_add(middle, last));
        float knot = sheaf_min(vec3_sum(depth) * knots_per_depth, UINT16_MAX);
        float bend = vec3_mean(first) + vec3_mean(last) - 2 * vec3_mean(middle);
        float error = fabsf(vec3_mean(first) - vec3_mean(last)) / 3 +
                      vec3_largest(vec3_abs(vec3_step(depth, veil->hue, -knot)));
        roughness += bend * bend / 8;
        veil->knots[slice + 1] = (uint16_t)knot;
        if (!(error * error + roughness < TOLERANCE * TOLERANCE))
            return slice;
    }
    return SLICES;
}

/* Between two distances along lane i. Returns how far it can be trusted. A shorter profile is finer, so
 * `reach` passes the length that served from one pixel to the next. */
static float weave(const sheaf_uneven *smoke, const sheaf_rays *rays, size_t i, sheaf_pair range,
                   float *reach, Veil *veil) {
    const sheaf_vec3 origin = vec3_at(&rays->origin, i);
    const sheaf_vec3 direction = vec3_at(&rays->direction, i);
    sheaf_pair span = range;
    if (smoke->bounded) {
        sheaf_slabs slabs = sheaf_box_slabs(&smoke->box);
        sheaf_dpair within = sheaf_within_box(&slabs, vec3_widen(origin), vec3_widen(direction), range.y);
        span = (sheaf_pair){sheaf_max((float)within.x, range.x), (float)within.y};
    }
    if (!(span.x < span.y))
        return range.y;
    float length = sheaf_min(sheaf_min(span.y - span.x, DEEPEST / smoke->extinction), *reach);
    size_t good = 0;
    for (int attempt = 0; attempt < ATTEMPTS && good < SLICES / 2; attempt++) {
        sheaf_vec3s depths;
        length *= attempt ? 0.5F : 1;
        *veil = (Veil){span.x, SLICES / length};
        good = fit(&depths,
                   probe(smoke, vec3_step(origin, direction, span.x), direction, length / (SLICES * PROBES),
                         &depths),
                   veil);
    }
    *reach = length * (good == SLICES ? 1.5F : 1);
    return good == SLICES && length == span.y - span.x ? range.y : span.x + (float)good / veil->pace;
}

/* A ray a little way into each pixel's first medium tells which that is. */
static void survey_row(const Splat *splat, sheaf_job *job, const sheaf_tile *tile, int32_t y) {
    const size_t plane = (size_t)tile->stride * (size_t)tile->stride;
    const int32_t left = tile->left - tile->apron;
    const int32_t first = sheaf_tile_cell(tile, left, y);
    float *clear = tile->notes + NOTE_CLEAR * plane + first;
    const float *enter = tile->notes + NOTE_ENTER * plane + first;
    sheaf_rays rays = {.count = (uint32_t)(tile->right + tile->apron - left)};
    sheaf_vec3s passed;
    for (size_t i = 0; i < rays.count; i++) {
        sheaf_eye_ray(&rays, i, job->scene->camera, (float)(left + (int32_t)i) + 0.5F, (float)y + 0.5F);
        rays.length[i] = enter[i] + 0.5F * sheaf_min(clear[i] - enter[i], enter[i]);
        vec3_put(&passed, i, vec3_all(1));
    }
    job->host->locate(job, &rays);
    sheaf_rays spent = rays;
    float reach = INFINITY;
    job->host->attenuate(job, &spent, &passed);
    for (size_t i = 0; i < rays.count; i++) {
        const sheaf_uneven *smoke = spent.medium[i] == SHEAF_NONE ? NULL : splat->smokes[spent.medium[i]];
        if (smoke)
            clear[i] =
                weave(smoke, &rays, i, (sheaf_pair){enter[i], clear[i]}, &reach, veils_of(tile) + first + i);
        job->work += smoke ? SLICES * PROBES * (PROBE_WORK + smoke->work) : 0;
    }
}

void survey_smoke(const Splat *splat, sheaf_job *job, const sheaf_tile *tile) {
    for (int32_t y = tile->top - tile->apron; y < tile->bottom + tile->apron; y++)
        survey_row(splat, job, tile, y);
}

static void look_through(const Veil *veils, const Run *run, float *veiled) {
    for (int32_t k = 0; k < run->count; k++) {
        const Veil *veil = &veils[run->cell[k]];
        float place = sheaf_clamp((run->distance[k] - veil->start) * veil->pace, 0, SLICES - 1e-4F);
        int32_t slice = (int32_t)place;
        veiled[k] = (float)veil->knots[slice] +
                    (place - (float)slice) * (float)(veil->knots[slice + 1] - veil->knots[slice]);
    }
}

void shade_run(const sheaf_uneven *smoke, const Veil *veils, const sheaf_camera *camera, Run *run,
               Shade *shade) {
    const Beam beam = *run->beam;
    const sheaf_vec3 closest = vec3_add(sheaf_eye_at(camera, beam.lens), beam.closest);
    const uint32_t count = shade->at.count = (uint32_t)run->count;
    sheaf_vec3s *value = &run->value;
    SHEAF_LANES(k, count)
        vec3_put(&shade->at.position, k, vec3_step(closest, beam.direction, run->t[k]));
    smoke->measure(smoke, &shade->at);
    look_through(veils, run, shade->veiled);
    if (smoke->grey) {
        for (size_t k = 0; k < count; k++)
            value->x[k] = veils[run->cell[k]].hue.x;
        SHEAF_LANES(k, count)
            value->x[k] =
                run->geometry[k] * shade->at.sigma_s.x[k] *
                sheaf_exp(-beam.control * (run->t[k] - beam.start) - shade->veiled[k] * value->x[k]);
        return;
    }
    for (size_t k = 0; k < count; k++)
        vec3_put(value, k, veils[run->cell[k]].hue);
    SHEAF_LANES(k, count) {
        sheaf_vec3 depth =
            vec3_step(vec3_all(beam.control * (run->t[k] - beam.start)), vec3_at(value, k), shade->veiled[k]);
        vec3_put(value, k,
                 vec3_scale(vec3_mul(vec3_at(&shade->at.sigma_s, k), vec3_exp(vec3_neg(depth))),
                            run->geometry[k]));
    }
}
