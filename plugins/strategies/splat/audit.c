/* True rays that correct the depth buffer, which is the control of a residual estimate.
 *
 * One checks each sample that is in doubt, and one in AUDIT_PERIOD of all others. So the image is unbiased
 * even for a wire that no corner of a pixel met. */
#include <sheaf/maths/residual.h>

#include "easel.h"

#define AUDIT_PERIOD 128U

static const double CHECK_WORK = 25; /* nanoseconds */
static const float AUDIT_CARE = 32;  /* in smoke, since an audit weighs its noise as it does its news */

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
        vec3_put(&assumed, i,
                 vec3_mul(vec3_mul(value, vec3_at(&checks->shown, i)),
                          vec3_exp(vec3_neg(vec3_at(&checks->assumed, i)))));
    }
    easel->job->care = checks->care;
    easel->job->host->locate(easel->job, rays);
    if (easel->mirror)
        attenuate_by_mirrors(easel->job, checks->mirror, rays, &checks->value);
    else
        easel->job->host->attenuate(easel->job, rays, &checks->value);
    for (size_t i = 0; i < count; i++) {
        const sheaf_filter *filter = easel->job->scene->filter[!checks->axis[i]];
        /* Where a scene's media contradict each other, there is fog only if the eye finds it too. */
        sheaf_vec3 seen = vec3_if(rays->medium[i] == checks->medium[i], vec3_at(&checks->value, i));
        add_across(&easel->tile->pixels[checks->pixel[i]], checks->axis[i] ? 1 : easel->tile->stride, filter,
                   (int32_t)filter->span, checks->step[i],
                   sheaf_pixel_of(sheaf_correction3(seen, vec3_at(&assumed, i), checks->rate[i])));
    }
    easel->job->work += CHECK_WORK * count;
    rays->count = 0;
}

void check(Easel *easel, const Run *run, int32_t k, float rate) {
    const Beam *beam = run->beam;
    Checks *checks = easel->smoke && rate < 1 ? &easel->careful : &easel->checks;
    const int32_t cell = run->cell[k];
    sheaf_vec3 value = vec3_scale(beam->power, run->geometry[k]);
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
    vec3_put(&checks->assumed, i, assumed);
    vec3_put(
        &checks->shown, i,
        vec3_if(run->distance[k] < easel->clear[cell], easel->mirror ? tint_at(easel, cell) : vec3_all(1)));
    checks->rate[i] = rate;
    checks->mirror[i] = beam->mirror;
    checks->lens[i] = beam->lens;
    checks->pixel[i] = run->pixel[k];
    checks->step[i] = run->step[k];
    checks->axis[i] = beam->axis;
    checks->medium[i] = beam->medium;
    if (checks->rays.count == SHEAF_BATCH)
        settle(easel, checks);
}

void audit_run(Easel *easel, const Run *run) {
    for (int32_t k = (int32_t)sheaf_comb_gap(run->beam->audit, (uint32_t)run->first, AUDIT_PERIOD);
         k < run->count; k += AUDIT_PERIOD)
        if (run->distance[k] < easel->clear[run->cell[k]] ||
            !(run->distance[k] < easel->hidden[run->cell[k]]))
            check(easel, run, k, 1.0F / AUDIT_PERIOD);
}

void begin_checks(Easel *easel) {
    easel->checks.rays.count = easel->careful.rays.count = 0;
    easel->checks.care = 1;
    easel->careful.care = AUDIT_CARE;
}

void finish_checks(Easel *easel) {
    settle(easel, &easel->checks);
    if (easel->veils)
        settle(easel, &easel->careful);
}
