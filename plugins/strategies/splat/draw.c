/* The splat loop: integrates beams across a tile, one sample in each pixel along their major axis.
 *
 * The depth buffer decides what the eye sees, as a control variate. A true ray replaces it where it is in
 * doubt, and checks one sample in AUDIT_PERIOD of all others, adding the difference at that weight. So the
 * image is unbiased even for a wire that no corner of a pixel met. */
#include <sheaf/maths/optics.h>

#include "smoke.h"

#define AUDIT_PERIOD 128U

static const double SAMPLE_WORK = 1.6, ROW_WORK = 0.8, RUN_WORK = 30, CHECK_WORK = 25; /* nanoseconds */

static const float AUDIT_CARE = 32; /* in smoke, since an audit weighs its noise as it does its news */

/* Samples that wait for a true ray. */
typedef struct SHEAF_ALIGNED {
    sheaf_rays rays;
    sheaf_vec3s value;
    sheaf_pair lens[SHEAF_BATCH];
    sheaf_vec3s lit;     /* optical depth of the beam up to the sample */
    sheaf_vec3s assumed; /* that of the way to the eye; SHEAF_FAR if it counted as hidden */
    float care;
    int32_t pixel[SHEAF_BATCH], step[SHEAF_BATCH], axis[SHEAF_BATCH], medium[SHEAF_BATCH];
} Checks;

typedef struct {
    sheaf_job *job;
    const sheaf_tile *tile;
    const float *clear, *hidden, *enter;
    bool walled; /* the fog begins at `enter`: the camera stands outside it, or is orthographic */
    const Veil *veils;
    const sheaf_uneven *smoke; /* that the run is in, or NULL */
    Shade shade;
    Checks checks, careful;
} Easel;

SHEAF_INLINE void add_across(sheaf_pixel *first, int32_t stride, const sheaf_filter *filter, int32_t span,
                             int32_t step, sheaf_pixel value) {
    for (int32_t k = 0; k < span; k++)
        first[(ptrdiff_t)k * stride] += value * filter->weight[(span - 1 - k) * SHEAF_FILTER_STEPS + step];
}

static void settle(Easel *easel, Checks *checks) {
    sheaf_rays *rays = &checks->rays;
    uint32_t count = rays->count;
    const sheaf_camera camera = *easel->job->scene->camera;
    sheaf_vec3s assumed;
    SHEAF_LANES(i, count) {
        sheaf_vec3 eye = sheaf_eye_at(&camera, checks->lens[i]);
        sheaf_vec3 point = vec3_at(&rays->direction, i);
        vec3_put(&rays->origin, i, vec3_add(eye, vec3_sub(point, sheaf_line_of_sight(&camera, point))));
        sheaf_ray_aim(rays, i, vec3_add(eye, point));
        rays->medium[i] = camera.medium;
        rays->moment.wavelength[i] = rays->moment.time[i] = 0;
        sheaf_vec3 value = vec3_mul(vec3_at(&checks->value, i), vec3_exp(vec3_neg(vec3_at(&checks->lit, i))));
        vec3_put(&checks->value, i, value);
        vec3_put(&assumed, i, vec3_mul(value, vec3_exp(vec3_neg(vec3_at(&checks->assumed, i)))));
    }
    easel->job->care = checks->care;
    easel->job->host->locate(easel->job, rays);
    easel->job->host->attenuate(easel->job, rays, &checks->value);
    for (size_t i = 0; i < count; i++) {
        const sheaf_filter *filter = easel->job->scene->filter[!checks->axis[i]];
        /* Where a scene's media contradict each other, there is fog only if the eye finds it too. */
        sheaf_vec3 seen = vec3_if(rays->medium[i] == checks->medium[i], vec3_at(&checks->value, i));
        add_across(&easel->tile->pixels[checks->pixel[i]], checks->axis[i] ? 1 : easel->tile->stride, filter,
                   (int32_t)filter->span, checks->step[i],
                   sheaf_pixel_of(vec3_sub(seen, vec3_at(&assumed, i))));
    }
    easel->job->work += CHECK_WORK * count;
    rays->count = 0;
}

static void check(Easel *easel, const Run *run, int32_t k, float weight) {
    const Beam *beam = run->beam;
    Checks *checks = easel->smoke && weight > 1 ? &easel->careful : &easel->checks;
    const int32_t cell = run->cell[k];
    sheaf_vec3 value = vec3_scale(beam->power, run->geometry[k] * weight);
    sheaf_vec3 lit = vec3_scale(run->fog->sigma_t, run->t[k] - beam->start);
    sheaf_vec3 assumed = vec3_scale(
        run->fog->sigma_t, sheaf_max(run->distance[k] - (easel->walled ? easel->enter[cell] : 0), 0));
    if (easel->smoke) {
        value = vec3_mul(value, vec3_at(&easel->shade.at.sigma_s, (size_t)k));
        lit = vec3_all(beam->control * (run->t[k] - beam->start));
        assumed = vec3_scale(easel->veils[cell].hue, easel->shade.veiled[k]);
    }
    if (vec3_is_zero(value))
        return;
    size_t i = checks->rays.count++;
    vec3_put(&checks->rays.direction, i, vec3_step(beam->closest, beam->direction, run->t[k]));
    vec3_put(&checks->value, i, value);
    vec3_put(&checks->lit, i, lit);
    vec3_put(&checks->assumed, i, run->distance[k] < easel->clear[cell] ? assumed : vec3_all(SHEAF_FAR));
    checks->lens[i] = beam->lens;
    checks->pixel[i] = run->pixel[k];
    checks->step[i] = run->step[k];
    checks->axis[i] = beam->axis;
    checks->medium[i] = beam->medium;
    if (checks->rays.count == SHEAF_BATCH)
        settle(easel, checks);
}

/* The pixels along the major axis whose samples reach the tile. */
static void find_run(const Easel *easel, Run *run, sheaf_pair *band) {
    const Beam *beam = run->beam;
    const sheaf_tile *tile = easel->tile;
    float margin = sheaf_filter_margin(run->filter) + 0.25F;
    *band = (sheaf_pair){(float)(beam->axis ? tile->left : tile->top) - margin,
                         (float)(beam->axis ? tile->right : tile->bottom) + margin};
    float run_per_rise = 1 / (beam->slope == 0 ? 1e-20F : beam->slope);
    float a = (band->x - beam->minor_at_0) * run_per_rise - beam->shift;
    float b = (band->y - beam->minor_at_0) * run_per_rise - beam->shift;
    float low = sheaf_max((float)beam->first, (float)(beam->axis ? tile->top : tile->left));
    float high = sheaf_min((float)beam->end, (float)(beam->axis ? tile->bottom : tile->right));
    run->first = (int32_t)ceilf(sheaf_clamp(sheaf_min(a, b), low, high));
    run->count = (int32_t)ceilf(sheaf_clamp(sheaf_max(a, b), low, high)) - run->first;
    run->major_stride = beam->axis ? tile->stride : 1;
    run->minor_stride = beam->axis ? 1 : tile->stride;
}

/* `band` bounds the minor coordinate, so that even the scratch lanes index nothing outside the apron. */
SHEAF_INLINE void sample_run(const Easel *easel, Run *run, sheaf_pair band, bool tinted, bool walled,
                             bool wide, bool orthographic) {
    const Beam beam = *run->beam;
    const sheaf_homogeneous fog = *run->fog;
    const float *enter = easel->enter;
    const float margin = sheaf_filter_margin(run->filter);
    const int32_t major_stride = run->major_stride;
    const int32_t minor_stride = run->minor_stride;
    const int32_t corner = sheaf_tile_cell(easel->tile, 0, 0);
    const int32_t cell_shift = (int32_t)floorf(beam.shift) * major_stride;
    const int32_t first = run->first;
    const int32_t last = first + run->count - 1;
    const float depth = sheaf_depth(easel->job->scene->camera, beam.closest);
    const float descent = sheaf_depth(easel->job->scene->camera, beam.direction);
    const int32_t lanes = (int32_t)SHEAF_PADDED((uint32_t)run->count);
    SHEAF_INDEPENDENT for (int32_t k = 0; k < lanes; k++) {
        int32_t column = walled && first + k > last ? last : first + k;
        float major = (float)column + beam.shift;
        float minor = sheaf_clamp(beam.minor_at_0 + beam.slope * major, band.x, band.y);
        int32_t along = corner + column * major_stride;
        int32_t cell = along + cell_shift + sheaf_footprint_of(minor, 0).first * minor_stride;
        run->cell[k] = cell;
        run->pixel[k] =
            wide ? along + sheaf_footprint_of(minor, margin).first * minor_stride : cell - cell_shift;
        run->step[k] = sheaf_footprint_of(minor, wide ? margin : 0).step;

        float parallax = major * beam.heading.y - beam.heading.x; /* 0 at the vanishing point */
        float t = sheaf_clamp((beam.place.x - major * beam.place.y) / parallax, beam.near, beam.far);
        float distance = orthographic ? depth + t * descent : sqrtf(beam.miss2 + t * t);
        float phase = sheaf_henyey_greenstein(orthographic ? -descent : -t / distance, fog.g);
        float geometry = phase * (orthographic ? 1 : distance) * fabsf(parallax);
        geometry = distance >= beam.nearest ? geometry : 0;
        float length = t - beam.start + (walled ? sheaf_max(distance - enter[cell], 0) : distance);
        run->t[k] = t;
        run->distance[k] = distance;
        run->geometry[k] = geometry;
        if (tinted)
            vec3_put(&run->value, (size_t)k,
                     vec3_scale(vec3_exp(vec3_scale(fog.sigma_t, -length)), geometry));
        else
            run->value.x[k] = geometry * sheaf_exp(-fog.sigma_t.x * length);
    }
}

SHEAF_INLINE void add_run(Easel *easel, const Run *run, bool tinted, int32_t span) {
    const sheaf_pixel power = sheaf_pixel_of(run->beam->power);
    const sheaf_filter *filter = run->filter;
    const float *clear = easel->clear;
    sheaf_pixel *pixels = easel->tile->pixels;
    for (int32_t k = 0, count = run->count, stride = run->minor_stride; k < count; k++) {
        if (run->distance[k] < clear[run->cell[k]]) {
            sheaf_pixel value =
                tinted ? power * sheaf_pixel_of(vec3_at(&run->value, (size_t)k)) : power * run->value.x[k];
            add_across(&pixels[run->pixel[k]], stride, filter, span, run->step[k], value);
        } else if (run->distance[k] < easel->hidden[run->cell[k]]) {
            check(easel, run, k, 1);
        }
    }
}

static void audit_run(Easel *easel, const Run *run) {
    for (int32_t k = (int32_t)((run->beam->audit - (uint32_t)run->first) % AUDIT_PERIOD); k < run->count;
         k += AUDIT_PERIOD)
        if (run->distance[k] < easel->clear[run->cell[k]] ||
            !(run->distance[k] < easel->hidden[run->cell[k]]))
            check(easel, run, k, AUDIT_PERIOD);
}

/* One sample stands for the run. */
static void credit_run(const Easel *easel, const Run *run, bool tinted) {
    const Beam *beam = run->beam;
    const int32_t k = (int32_t)(beam->audit % (uint32_t)run->count);
    const float major = (float)(run->first + k), minor = beam->minor_at_0 + beam->slope * major;
    if (run->distance[k] < easel->hidden[run->cell[k]])
        credit_light(
            easel->job, beam->tag, beam->axis ? (sheaf_pair){minor, major} : (sheaf_pair){major, minor},
            vec3_mul(beam->power, tinted ? vec3_at(&run->value, (size_t)k) : vec3_all(run->value.x[k])),
            (float)run->count);
}

/* The flags are constants at each call, so each case gets loops of its own. */
SHEAF_INLINE void draw_run(Easel *easel, Run *run, sheaf_pair band, bool tinted) {
    int32_t span = (int32_t)run->filter->span;
    if (easel->walled && easel->job->scene->camera->orthographic)
        sample_run(easel, run, band, tinted, true, true, true);
    else if (easel->walled)
        sample_run(easel, run, band, tinted, true, true, false);
    else if (span > 1)
        sample_run(easel, run, band, tinted, false, true, false);
    else
        sample_run(easel, run, band, tinted, false, false, false);
    if (easel->smoke) {
        shade_run(easel->smoke, easel->veils, easel->job->scene->camera, run, &easel->shade);
        easel->job->work += run->count * (SAMPLE_WORK + easel->smoke->work);
    }
    if (easel->job->mixed)
        weigh_run(easel->job, run);
    switch (span) {
    case 1:
        add_run(easel, run, tinted, 1);
        break;
    case 2:
        add_run(easel, run, tinted, 2);
        break;
    case 3:
        add_run(easel, run, tinted, 3);
        break;
    default:
        add_run(easel, run, tinted, span);
    }
    audit_run(easel, run);
    credit_run(easel, run, tinted);
    easel->job->work += RUN_WORK + run->count * (SAMPLE_WORK * (tinted ? 1.5 : 1) + ROW_WORK * span);
}

void draw(const void *self, sheaf_job *job, const sheaf_tile *tile, const void *const *records,
          uint32_t count) {
    const Splat *splat = self;
    size_t plane = (size_t)tile->stride * (size_t)tile->stride;
    int32_t medium = job->scene->camera->medium;
    Easel easel;
    easel.job = job;
    easel.tile = tile;
    easel.clear = tile->notes + NOTE_CLEAR * plane;
    easel.hidden = tile->notes + NOTE_HIDDEN * plane;
    easel.enter = tile->notes + NOTE_ENTER * plane;
    easel.walled =
        job->scene->camera->orthographic || medium == SHEAF_NONE || vec3_is_zero(splat->fogs[medium].sigma_t);
    easel.veils = splat->smoky ? veils_of(tile) : NULL;
    easel.checks.rays.count = easel.careful.rays.count = 0;
    easel.checks.care = 1;
    easel.careful.care = AUDIT_CARE;
    Run run = {0};
    for (size_t k = 0; k < count; k++) {
        __builtin_prefetch(records[k + 4 < count ? k + 4 : k]);
        sheaf_pair band;
        run.beam = records[k];
        run.fog = &splat->fogs[run.beam->medium];
        run.filter = job->scene->filter[!run.beam->axis];
        find_run(&easel, &run, &band);
        if (run.count <= 0)
            continue;
        sheaf_vec3 sigma_t = run.fog->sigma_t;
        easel.smoke = splat->smokes[run.beam->medium];
        if (easel.smoke ? easel.smoke->grey : sigma_t.x == sigma_t.y && sigma_t.y == sigma_t.z)
            draw_run(&easel, &run, band, false);
        else
            draw_run(&easel, &run, band, true);
    }
    settle(&easel, &easel.checks);
    if (splat->smoky)
        settle(&easel, &easel.careful);
}
