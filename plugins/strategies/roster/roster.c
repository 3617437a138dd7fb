/* The roster: members that sweep a photon into a surface or a curve, and the named mixtures of them. */
#include "roster.h"

const sheaf_claim direct_light[] = {{"L V .* E", 20, "direct light in fog, however it is seen"}, {0}};
const sheaf_claim direct_lamplight[] = {{"A V .* E", 20, "a lamp's direct light in fog, however it is seen"},
                                        {0}};

static const sheaf_claim caustics[] = {{"L S+ V .* E", 15, "caustics in fog, however they are seen"}, {0}};

#define PRESET(name_, mixture, help_, ...)                                                  \
    &(const sheaf_plugin) {                                                                 \
        .size = sizeof(sheaf_plugin), .kind = SHEAF_STRATEGY, .name = name_, .help = help_, \
        .table = &(const sheaf_strategy) {                                                  \
            .size = sizeof(sheaf_strategy), .preset = mixture, __VA_ARGS__                  \
        }                                                                                   \
    }

/* clang-format off */
SHEAF_PLUGINS(
    &nee_free_flight, &sphere, &cone, &disk, &glossy_ring,
    &plane_uv, &plane_ut, &plane_vt, &plane_random, &plane_continuous,
    &volume_slice_uv, &volume_slice_vw, &volume_slice_wu, &volume_blade_u, &volume_blade_v, &volume_blade_w, &volume_solid,
    &vertex_hourglass, &exit_cone, &reflection_cone,
    &collinear_chain,
    &tracer_beam, &tracer_point,
    &ring, &arc,
    &walk,
    PRESET("plane-pair", "plane-ut+plane-vt", "the two planes along a lamp's edges", EXACT(SHEAF_NEEDS_QUADS),
           .singular = "lies in both planes", .use = "To remove the grazing band of either"),
    PRESET("plane-trio", "plane-uv+plane-ut+plane-vt", "three planes, at most two of which a camera ray can graze",
           EXACT(SHEAF_NEEDS_QUADS), .singular = "lies in the lamp's own plane", .use = "For very large lamps"),
    PRESET("direction-trio", "sphere+cone+disk", "three surfaces about a point of the light, at right angles everywhere",
           EXACT(0), .use = "For small lamps and points"),
    PRESET("six-way", "plane-trio+direction-trio", "both trios, for a lamp of any size", EXACT(SHEAF_NEEDS_QUADS),
           .use = "When the lamp's size is unknown"),
    PRESET("volume-slice", "volume-slice-uv+volume-slice-vw+volume-slice-wu", "a glowing box's layers along all three axes",
           EXACT(SHEAF_NEEDS_BOX), .use = "For a box that fills the view"),
    PRESET("volume-blade", "volume-blade-u+volume-blade-v+volume-blade-w", "a glowing box's lines along all three edges",
           EXACT(SHEAF_NEEDS_BOX), .singular = "runs along the photon", .use = "For a long or small box, which slices seldom bring to the ray"),
    PRESET("volume-mix", "volume-slice+volume-blade", "slices and blades of a glowing box, six in all",
           EXACT(SHEAF_NEEDS_BOX), .use = "When the box's form is unknown"),
    PRESET("curve-trio", "tracer-beam+ring+arc", "three blurred curves from a point of the light, at right angles everywhere",
           BLURRED(0), .claims = direct_light, .use = "For study: `direction-trio` needs no kernel"),
    PRESET("hourglass-pair", "hourglass+tracer-beam", "the hourglass, with a blurred beam for its folds and for other glass",
           BLURRED(SHEAF_NEEDS_BALL), .claims = caustics, .use = "For study: `ball-caustic` needs no kernel"));
/* clang-format on */
