/* Which lights and balls make the caustics. Members draw both in proportion to the power that goes from one
 * to the other, estimated once, with a share left for whatever that missed. */
#include <sheaf/maths/sampling.h>

#include "transport/worker.h"

enum { BATCHES = 32 };

static const double UNINFORMED = 0.15;

static void measure(sheaf_job *job, uint32_t batch, double *by_light, double *by_ball) {
    const sheaf_scene *scene = job->scene;
    sheaf_emission lamp = {.count = SHEAF_BATCH};
    int32_t light[SHEAF_BATCH];
    size_t ball[SHEAF_BATCH];
    float opening[SHEAF_BATCH];
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair pair = sheaf_random(0, batch * SHEAF_BATCH + i, 0);
        sheaf_pair u = sheaf_random(0, batch * SHEAF_BATCH + i, 1);
        pick(job, 1, &pair.x, &light[i]);
        ball[i] = (size_t)((double)pair.y * scene->ball_count);
        lamp.u[0][i] = u.x;
        lamp.u[1][i] = u.y;
    }
    place(job, light, &lamp);
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(0, batch * SHEAF_BATCH + i, 2);
        sheaf_cone cone = sheaf_cone_to(scene->balls[ball[i]].centre, scene->balls[ball[i]].radius,
                                        vec3_at(&lamp.position, i));
        opening[i] = cone.opening;
        vec3_put(&lamp.direction, i, sheaf_in_cone(cone.axis, cone.opening, u.x, u.y));
    }
    shine(job, light, &lamp);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        double power = sheaf_ratio(vec3_mean(vec3_at(&lamp.value, i)) * opening[i], lamp.position_density[i]);
        power = sheaf_is_distant(scene->lights[light[i]].event) ? 0 : power;
        by_light[light[i]] += power;
        by_ball[ball[i]] += power;
    }
}

Choice choice_of(const double *weights, uint32_t count, double uninformed) {
    Choice choice = {count, g_new(float, count), g_new(float, count)};
    double total = 0;
    for (uint32_t k = 0; k < count; k++)
        total += weights[k];
    double sum = 0;
    for (uint32_t k = 0; k < count; k++) {
        double chance = total > 0 ? (1 - uninformed) * weights[k] / total + uninformed / count : 1.0 / count;
        sum += chance;
        choice.chance[k] = (float)chance;
        choice.cumulative[k] = (float)sum;
    }
    return choice;
}

void choice_free(Choice *choice) {
    g_free(choice->chance);
    g_free(choice->cumulative);
}

void find_focus(sheaf_job *job, Choice *lights, Choice *balls) {
    const sheaf_scene *scene = job->scene;
    g_autofree double *by_light = g_new0(double, scene->light_count + 1);
    g_autofree double *by_ball = g_new0(double, scene->ball_count + 1);
    for (uint32_t batch = 0; scene->light_count && scene->ball_count && batch < BATCHES; batch++)
        measure(job, batch, by_light, by_ball);
    *lights = choice_of(by_light, scene->light_count, UNINFORMED);
    *balls = choice_of(by_ball, scene->ball_count, UNINFORMED);
}

sheaf_cone lobe_of(const sheaf_source *light) {
    const sheaf_point *point = sheaf_trait(&light->object, SHEAF_TRAIT_POINT);
    if (point && point->cone_cosine > -1)
        return (sheaf_cone){point->axis, sheaf_max(1 - point->cone_cosine, SHEAF_ROUNDING / 16) / 2};
    return (sheaf_cone){{0, 1, 0}, light->shape == SHEAF_NONE ? SHEAF_ALL_ROUND : SHEAF_LAMBERTIAN};
}
