/* For single solves: a light at (0, 4, 0) over a unit ball of index 1.5, and what the host makes of
 * crossings. No table lets a caller choose the random numbers, so these tests include the sources. */
#ifndef TESTS_TRANSPORT_SOLVES_H
#define TESTS_TRANSPORT_SOLVES_H

#include <sheaf/member.h>

#include "support/check.h"

/* The members use these two names too. */
#define cross host_cross
#define Chain Chords
#include "transport/integrand.c" // NOLINT(bugprone-suspicious-include)
#undef cross
#undef Chain

void shine(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    fail_msg("a solve needs no light: %p %p %p", (void *)job, (const void *)light, (void *)batch);
}

void attenuate(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value) {
    fail_msg("a solve needs no ray: %p %p %p", (void *)job, (void *)rays, (void *)value);
}

static const sheaf_scene scene = {
    .ball_count = 1,
    .balls = &(const sheaf_ball){.radius = 1, .glass.eta = 1.5F},
    .shapes = (const sheaf_shape *const[]){&(const sheaf_shape){.radius = 1}},
};

/* One try straight through the ball. */
static void make_try(sheaf_dvec3 origin, sheaf_dvec3 direction, double u, sheaf_ball_tries *tries) {
    *tries = (sheaf_ball_tries){.crossings = {.count = 1, .chords = {1}, .light_position.y = {4}},
                                .axis.y = {-1},
                                .length = {10},
                                .separation = {4},
                                .radius = {1},
                                .eta = {1.5},
                                .u = {u}};
    dvec3_put(&tries->origin, 0, origin);
    dvec3_put(&tries->direction, 0, dvec3_unit(direction));
}

static void complete(const sheaf_ball_tries *tries, const sheaf_crossings *crossings,
                     sheaf_records *records) {
    *records = (sheaf_records){.crossing = *crossings};
    for (size_t k = 0; k < crossings->count; k++) {
        dvec3_put(&records->segment.origin, k, dvec3_at(&tries->origin, 0));
        dvec3_put(&records->segment.direction, k, dvec3_at(&tries->direction, 0));
        records->segment.light_density[k] = records->segment.ball_chance[k] = 1;
    }
    complete_records(&(sheaf_job){.scene = &scene}, records);
}

#endif
