/* The splat loop: integrates beams across a tile, one sample in each pixel along their major axis.
 * The depth buffer decides what the eye sees, and audit.c corrects it. */
#include <sheaf/maths/optics.h>

#include "easel.h"

static const double SAMPLE_WORK = 1.6, ROW_WORK = 0.8, RUN_WORK = 30; /* nanoseconds */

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

/* A sample counts as hidden where its pixel shows another mirror. */
static void reflect_run(const Easel *easel, Run *run) {
    const float own = (float)run->beam->mirror;
    for (int32_t k = 0; k < run->count; k++) {
        const float mirror = easel->mirror[run->cell[k]];
        run->distance[k] = mirror == own || mirror == SHEAF_NONE ? run->distance[k] : SHEAF_FAR * 8;
        vec3_put(&run->value, (size_t)k,
                 vec3_mul(vec3_at(&run->value, (size_t)k), tint_at(easel, run->cell[k])));
    }
    easel->job->work += SAMPLE_WORK * run->count;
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
    if (tinted && easel->mirror)
        reflect_run(easel, run);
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
    easel.mirror = splat->outlooks ? tile->notes + NOTE_MIRROR * plane : NULL;
    for (size_t k = 0; k < 3; k++)
        easel.tint[k] = splat->outlooks ? tile->notes + (NOTE_TINT + k) * plane : NULL;
    begin_checks(&easel);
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
        if (!easel.mirror &&
            (easel.smoke ? easel.smoke->grey : sigma_t.x == sigma_t.y && sigma_t.y == sigma_t.z))
            draw_run(&easel, &run, band, false);
        else
            draw_run(&easel, &run, band, true);
    }
    finish_checks(&easel);
}
