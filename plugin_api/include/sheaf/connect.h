/* Light sampling for a camera walk. */
#ifndef SHEAF_CONNECT_H
#define SHEAF_CONNECT_H

#include <sheaf/walk.h>

/* Picks a light for each lane, and a point on it, with the walk's draws `draw` and `draw` + 1. */
SHEAF_INLINE void sheaf_place_lights(sheaf_job *job, const sheaf_walk *walk, uint32_t draw, int32_t *light,
                                     sheaf_emission *lamp) {
    SHEAF_ALIGNED float choice[SHEAF_BATCH];
    lamp->count = walk->ray.count;
    lamp->moment = walk->ray.moment;
    SHEAF_LANES(i, lamp->count) {
        sheaf_pair u = sheaf_walk_random(walk, i, draw);
        lamp->u[0][i] = u.x;
        lamp->u[1][i] = u.y;
        choice[i] = sheaf_walk_random(walk, i, draw + 1).x;
    }
    job->host->pick(job, lamp->count, choice, light);
    job->host->place(job, light, lamp);
}

/* Aims a link from each of the walk's vertices at such a point, ready for `bend`. Its value is the light that
 * would arrive through empty space, over the density of the point. */
SHEAF_INLINE void sheaf_link_to_lights(sheaf_job *job, const sheaf_walk *walk, uint32_t draw, int32_t *light,
                                       sheaf_link *link) {
    sheaf_emission lamp;
    sheaf_place_lights(job, walk, draw, light, &lamp);
    for (size_t i = 0; i < lamp.count; i++) {
        sheaf_vec3 vertex = vec3_at(&walk->vertex.position, i);
        sheaf_vec3 point = vec3_at(&lamp.position, i);
        vec3_put(&link->ray.origin, i, vertex);
        sheaf_ray_aim(&link->ray, i,
                      sheaf_off_light(job->scene, &job->scene->lights[light[i]], point,
                                      vec3_at(&lamp.normal, i), vec3_sub(vertex, point)));
        vec3_put(&lamp.direction, i, vec3_neg(vec3_at(&link->ray.direction, i)));
    }
    job->host->shine(job, light, &lamp);
    SHEAF_LANES(i, lamp.count) {
        float density = lamp.position_density[i] * link->ray.length[i] * link->ray.length[i];
        vec3_put(&link->value, i, vec3_scale(vec3_at(&lamp.value, i), sheaf_ratio(1, density)));
    }
}

#endif
