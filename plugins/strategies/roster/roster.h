/* The swept photon primitives that share this object. Each gives geometry and a density, and nothing else. */
#ifndef ROSTER_ROSTER_H
#define ROSTER_ROSTER_H

#include <sheaf/maths/vec3.h>
#include <sheaf/member.h>

/* Defines the descriptor `symbol` of an unbiased member, whose calls are symbol_cross and symbol_density. */
#define MEMBER(symbol, name_, help_, needs_, heavy_tailed, claims_)                                \
    const sheaf_plugin symbol = {                                                                  \
        .size = sizeof(sheaf_plugin),                                                              \
        .kind = SHEAF_STRATEGY,                                                                    \
        .name = name_,                                                                             \
        .help = help_,                                                                             \
        .table =                                                                                   \
            &(const sheaf_strategy){                                                               \
                .size = sizeof(sheaf_strategy),                                                    \
                .bias = SHEAF_UNBIASED,                                                            \
                .needs = SHEAF_NEEDS_FOG | (needs_),                                               \
                .infinite_variance = heavy_tailed,                                                 \
                .claims = claims_,                                                                 \
                .member = &(const sheaf_member){sizeof(sheaf_member), SHEAF_MEASURE_SEGMENT_LIGHT, \
                                                symbol##_cross, symbol##_density},                 \
            },                                                                                     \
    }

extern const sheaf_claim direct_light[], direct_lamplight[];

extern const sheaf_plugin nee_free_flight, sphere, cone, disk;                          /* directions.c */
extern const sheaf_plugin plane_uv, plane_ut, plane_vt, plane_random, plane_continuous; /* planes.c */
extern const sheaf_plugin vertex_hourglass, exit_cone, reflection_cone;                 /* vertices.c */

/* The cosine of a photon's direction to its lamp's normal. It follows a Lambertian front, with a little for
 * the back, which may shine too. */
#define BACK_CHANCE 0.0625

SHEAF_INLINE double draw_lamp_cosine(double u) {
    return u < BACK_CHANCE ? -sqrt(u / BACK_CHANCE)
                           : sqrt(sheaf_dmax(u - BACK_CHANCE, 0) / (1 - BACK_CHANCE));
}

SHEAF_INLINE double lamp_cosine_density(double cosine) {
    return 2 * cosine * (cosine < 0 ? -BACK_CHANCE : 1 - BACK_CHANCE);
}

/* How far a photon goes: less than `median` half of the time, and with a tail that outlasts any fog. */
SHEAF_INLINE double draw_travel(double median, double u) {
    return median * u / (1 - u);
}

SHEAF_INLINE double travel_density(double median, double travel) {
    return median / ((median + travel) * (median + travel));
}

#endif
