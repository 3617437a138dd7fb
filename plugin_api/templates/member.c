/* @NAME@: a member for light that comes straight from a lamp and scatters in fog.
 *     "strategies": "@NAME@+nee-equiangular", "parameters": {"@NAME@": {"reach": 2}}
 *
 * It draws how far the light travels, and sweeps that over all directions into a sphere round the lamp. The
 * fog is lit where a camera segment crosses the sphere. The density vanishes where a segment only touches it,
 * so alone its variance is infinite; in a mixture, the other members cover those points.
 *
 * A member gives geometry and density only: the host does the light, the shadows and the weights. This is the
 * scalar form of sheaf/direct.h. sheaf/member.h has the full one. */
#include <sheaf/direct.h>

struct sphere {
    float reach;
};

/* Draws one primitive, and says where it crosses the line. Half of the radii are below `reach`. */
SHEAF_INLINE sheaf_roots cross_one(const struct sphere *sphere, sheaf_sightline line, sheaf_pair u) {
    double radius = sphere->reach * (double)u.x / (1 - u.x);
    double half_chord = sheaf_droot((radius - line.miss) * (radius + line.miss));
    bool crosses = radius > line.miss;
    return (sheaf_roots){crosses ? line.foot - half_chord : SHEAF_NO_ROOT,
                         crosses ? line.foot + half_chord : SHEAF_NO_ROOT};
}

/* Crossings per unit length of the line, at a point that any member may have found: the density of the radius
 * there, times how fast the radius changes along the line. */
SHEAF_INLINE double density_one(const struct sphere *sphere, sheaf_sightline line, double distance) {
    double radius = dvec3_length(dvec3_step(line.origin, line.direction, distance));
    double radius_density = sphere->reach / ((sphere->reach + radius) * (sphere->reach + radius));
    double jacobian = fabs(distance - line.foot) / radius;
    return radius_density * jacobian;
}

SHEAF_DIRECT_CROSS(cross, struct sphere, cross_one)
SHEAF_DIRECT_DENSITY(density, struct sphere, density_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct sphere, reach, FLOAT, 1e-6, 1e9, "the median radius, in the scene's units", 2),
    {0},
};

/* The planner believes what is declared here, and `sheaf check` tests it. */
static const sheaf_strategy strategy = {
    .size = sizeof(sheaf_strategy),
    .bias = SHEAF_UNBIASED,
    .needs = SHEAF_NEEDS_FOG,
    .infinite_variance = true,
    .claims = (const sheaf_claim[]){{"L V .* E", 20, "direct light in fog, however it is seen"}, {0}},
    .member = &(const sheaf_member){sizeof(sheaf_member), SHEAF_MEASURE_SEGMENT_LIGHT, SHEAF_STRAIGHT, cross,
                                    density},
};

static const sheaf_plugin plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "@NAME@",
    .help = "a distance from the light, swept into a sphere",
    .params = params,
    .instance_size = sizeof(struct sphere),
    .table = &strategy,
};

SHEAF_PLUGINS(&plugin);
