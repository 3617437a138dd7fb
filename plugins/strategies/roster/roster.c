/* The roster: members that sweep a photon into a surface, and the named mixtures of them. */
#include "roster.h"

const sheaf_claim direct_light[] = {{"L V .* E", 20, "direct light in fog, however it is seen"}, {0}};
const sheaf_claim direct_lamplight[] = {{"A V .* E", 20, "a lamp's direct light in fog, however it is seen"},
                                        {0}};

#define PRESET(name_, help_, needs_, mixture)                                                            \
    &(const sheaf_plugin) {                                                                              \
        .size = sizeof(sheaf_plugin), .kind = SHEAF_STRATEGY, .name = name_, .help = help_,              \
        .table = &(const sheaf_strategy) {                                                               \
            .size = sizeof(sheaf_strategy), .bias = SHEAF_UNBIASED, .needs = SHEAF_NEEDS_FOG | (needs_), \
            .preset = mixture                                                                            \
        }                                                                                                \
    }

SHEAF_PLUGINS(
    &nee_free_flight, &sphere, &cone, &disk, &plane_uv, &plane_ut, &plane_vt, &plane_random,
    &plane_continuous, &vertex_hourglass, &exit_cone, &reflection_cone,
    PRESET("plane-pair", "the two planes along a lamp's edges", SHEAF_NEEDS_QUADS, "plane-ut+plane-vt"),
    PRESET("plane-trio", "three planes, at most two of which a camera ray can graze", SHEAF_NEEDS_QUADS,
           "plane-uv+plane-ut+plane-vt"),
    PRESET("direction-trio", "three surfaces about a point of the light, at right angles everywhere", 0,
           "sphere+cone+disk"),
    PRESET("six-way", "both trios, for a lamp of any size", SHEAF_NEEDS_QUADS, "plane-trio+direction-trio"));
