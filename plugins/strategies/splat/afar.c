/* Where the rays of a distant light go. The light draws the direction, and a mixture of discs the line. A
 * disc over the whole scene would be enough, but with a vast floor hardly a ray would then reach the picture.
 */
#include <sheaf/maths/sampling.h>

#include "aim.h"

static const float FIRST_RUNG = 1.5F; /* times the radius of the view */
static const float LEAST_STEP = 2.5F; /* from one rung's radius to the next */
static const float VAST = 4;          /* times the first rung: a target that is left to the ladder */

static void normalise(Window *windows, uint32_t count) {
    float total = 0;
    for (uint32_t k = 0; k < count; k++)
        total += windows[k].chance;
    for (uint32_t k = 0; k < count; k++)
        windows[k].chance /= total;
}

static uint32_t build_ladder(const sheaf_extent *extent, Window *rungs) {
    Target whole = {vec3_blend(extent->low, 0.5F, extent->high, 0.5F),
                    vec3_length(vec3_sub(extent->high, extent->low)) / 2};
    float radius = FIRST_RUNG * extent->view_radius;
    float step = sheaf_max(powf(whole.radius / radius, 1.0F / (MOST_RUNGS - 1)), LEAST_STEP);
    uint32_t count = 0;
    for (; count < MOST_RUNGS - 1 && FIRST_RUNG * radius < whole.radius; count++) {
        rungs[count] = (Window){{extent->view_centre, radius}, 1 / (float)(count + 1)};
        radius *= step;
    }
    rungs[count] = (Window){whole, 1 / (float)(count + 1)};
    normalise(rungs, count + 1);
    return count + 1;
}

Windows find_windows(const Targets *targets, const sheaf_scene *scene) {
    Windows windows = {0};
    if (scene->extent.view_radius == 0)
        return windows;
    for (uint32_t k = 0; k < targets->count; k++)
        if (targets->at[k].radius < VAST * FIRST_RUNG * scene->extent.view_radius)
            windows.at[windows.count++] = (Window){targets->at[k], targets->at[k].radius, true};
    normalise(windows.at, windows.count);
    windows.compact = sheaf_ratio((float)windows.count, (float)targets->count);
    windows.count += build_ladder(&scene->extent, windows.at + windows.count);
    return windows;
}

static float chance_of(const Windows *windows, uint32_t k, float at_glass) {
    float share = at_glass * windows->compact;
    return windows->at[k].chance * (windows->at[k].glass ? share : 1 - share);
}

void draw_lines(Volley *volley, const float *at_glass, int32_t *drawn) {
    const Windows *windows = &volley->targets->windows;
    sheaf_emission *lamp = &volley->lamp;
    for (size_t i = 0; i < lamp->count; i++) {
        if (!sheaf_is_distant(volley->job->scene->lights[volley->light[i]].event))
            continue;
        sheaf_pair u = {volley->steered[0][i], volley->steered[1][i]};
        uint32_t k = 0;
        for (; k + 1 < windows->count && u.x >= chance_of(windows, k, at_glass[i]); k++)
            u.x -= chance_of(windows, k, at_glass[i]);
        Target sphere = windows->at[k].sphere;
        vec3_put(&lamp->position, i,
                 sheaf_in_disc(sphere.centre, sphere.radius, vec3_at(&lamp->direction, i),
                               sheaf_min(u.x / chance_of(windows, k, at_glass[i]), 1), u.y));
        drawn[i] = (int32_t)k;
    }
}

void weigh_lines(const Windows *windows, const sheaf_scene *scene, const int32_t *light,
                 const sheaf_emission *lamp, const float *at_glass, const int32_t *drawn, float *density) {
    SHEAF_ALIGNED float across[SHEAF_BATCH] = {0};
    for (uint32_t k = 0; k < windows->count; k++) {
        const Target sphere = windows->at[k].sphere;
        const float square = sphere.radius * sphere.radius;
        SHEAF_LANES(i, lamp->count) {
            sheaf_vec3 miss = vec3_cross(vec3_sub(vec3_at(&lamp->position, i), sphere.centre),
                                         vec3_at(&lamp->direction, i));
            float inside = chance_of(windows, k, at_glass[i]) / (SHEAF_PI_F * square);
            across[i] += (vec3_dot(miss, miss) <= square) | (drawn[i] == (int32_t)k) ? inside : 0;
        }
    }
    for (size_t i = 0; i < lamp->count; i++)
        if (light[i] != SHEAF_NONE && sheaf_is_distant(scene->lights[light[i]].event))
            density[i] *= across[i];
}
