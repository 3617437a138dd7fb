/* For single solves: a light at (0, 4, 0) over a unit ball of index 1.5, and what the host makes of
 * crossings. No table lets a caller choose the random numbers, so these tests include the sources. */
#ifndef TESTS_TRANSPORT_SOLVES_H
#define TESTS_TRANSPORT_SOLVES_H

#include <sheaf/member.h>

#include "support/check.h"

#include "transport/members/ball.c" // NOLINT(bugprone-suspicious-include)

/* A solve follows no light, so the linker may leave these undefined. */
#pragma weak attenuate
#pragma weak follow_legs
#pragma weak rays_from_points
#pragma weak reach_lights

static const sheaf_scene scene = {
    .ball_count = 1,
    .balls = &(const sheaf_ball){.radius = 1, .glass.eta = 1.5F},
    .shapes = (const sheaf_shape *const[]){&(const sheaf_shape){.radius = 1}},
};

/* One try straight through the ball. */
static void make_try(sheaf_dvec3 origin, sheaf_dvec3 direction, double u, sheaf_ball_tries *tries) {
    *tries = (sheaf_ball_tries){.crossings = {.count = 1, .chords = {1}},
                                .axis.y = {-1},
                                .length = {10},
                                .separation = {4},
                                .radius = {1},
                                .eta = {1.5},
                                .u = {u}};
    dvec3_put(&tries->origin, 0, origin);
    dvec3_put(&tries->direction, 0, dvec3_unit(direction));
}

static void complete(const sheaf_ball_tries *tries, const sheaf_crossings *crossings, sheaf_records *records,
                     Passages *passages) {
    *records = (sheaf_records){.crossing = *crossings};
    for (size_t k = 0; k < crossings->count; k++) {
        dvec3_put(&records->crossing.light_position, k, dvec3_of(0, 4, 0));
        vec3_put(&records->segment.direction, k, dvec3_narrow(dvec3_at(&tries->direction, 0)));
        dvec3_put(
            &records->point, k,
            dvec3_step(dvec3_at(&tries->origin, 0), dvec3_at(&tries->direction, 0), crossings->distance[k]));
        records->segment.light_density[k] = records->segment.ball_chance[k] = 1;
        records->segment.eta[k] = 1.5F;
    }
    complete_balls(&scene, records, passages);
}

#endif
