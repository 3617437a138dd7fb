/* A member that sweeps a distance from the light into a sphere. */
#include <sheaf/direct.h>

#include "faults.h"

enum {
    SOUND,
    BRIGHT,
    NO_JACOBIAN,
    OTHER_SAMPLER,
    LAZY,
    NAN_DENSITY,
    ENDLESS_DENSITY,
    NAN_DISTANCE,
    NAN_LIGHT
};

static const double REACH = 3;

SHEAF_INLINE sheaf_roots cross_one(const Faulty *self, sheaf_sightline line, sheaf_pair u) {
    double radius = (has(self, OTHER_SAMPLER) ? 2 : 1) * REACH * u.x / (1 - u.x);
    double half_chord =
        has(self, NAN_DISTANCE) && u.y < 0.01F ? NAN : sheaf_droot(radius * radius - line.miss * line.miss);
    return radius > line.miss ? (sheaf_roots){line.foot - half_chord, line.foot + half_chord}
                              : (sheaf_roots){SHEAF_NO_ROOT, SHEAF_NO_ROOT};
}

SHEAF_INLINE double density_one(const Faulty *self, sheaf_sightline line, double distance) {
    double radius = dvec3_length(dvec3_step(line.origin, line.direction, distance));
    double jacobian = has(self, NO_JACOBIAN) ? 1 : fabs(distance - line.foot) / radius;
    return REACH / ((REACH + radius) * (REACH + radius)) * jacobian / (has(self, BRIGHT) ? 1.02 : 1);
}

SHEAF_DIRECT_CROSS(cross_all, Faulty, cross_one)
SHEAF_DIRECT_DENSITY(density_all, Faulty, density_one)

static void cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    cross_all(self, job, segments);
    if (has(self, NAN_LIGHT))
        job->host->cross(job,
                         &(sheaf_crossings){1, SHEAF_GIVES_POSITION, .distance = {segments->length[0] / 2},
                                            .light_position = {{NAN}}});
}

static void density(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {
    double all[SHEAF_BATCH] = {0};
    density_all(self, job, records, all);
    for (size_t k = has(self, LAZY); k < records->crossing.count; k++)
        result[k] = all[k];
    if (has(self, NAN_DENSITY) || has(self, ENDLESS_DENSITY))
        result[0] = has(self, NAN_DENSITY) ? NAN : INFINITY;
}

static const sheaf_strategy strategy = {
    sizeof strategy,
    SHEAF_UNBIASED,
    SHEAF_NEEDS_FOG,
    .infinite_variance = true,
    .claims = (const sheaf_claim[]){{"L V E", 20, "direct light in fog"}, {0}},
    .member = &(const sheaf_member){sizeof(sheaf_member), SHEAF_MEASURE_SEGMENT_LIGHT, SHEAF_STRAIGHT, cross,
                                    density},
};

#define MEMBER(id, name) FAULTY(id, SHEAF_STRATEGY, name, .table = &strategy)

MEMBER(SOUND, "sound-member");
MEMBER(BRIGHT, "bright-member");
MEMBER(NO_JACOBIAN, "no-jacobian");
MEMBER(OTHER_SAMPLER, "other-sampler");
MEMBER(LAZY, "lazy-member");
MEMBER(NAN_DENSITY, "nan-density");
MEMBER(ENDLESS_DENSITY, "endless-density");
MEMBER(NAN_DISTANCE, "nan-distance");
MEMBER(NAN_LIGHT, "nan-crossing");

SHEAF_PLUGINS(&SOUND_plugin, &BRIGHT_plugin, &NO_JACOBIAN_plugin, &OTHER_SAMPLER_plugin, &LAZY_plugin,
              &NAN_DENSITY_plugin, &ENDLESS_DENSITY_plugin, &NAN_DISTANCE_plugin, &NAN_LIGHT_plugin);
