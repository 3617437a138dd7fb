/* nee-equiangular: a member for light that comes straight from a lamp and scatters in fog.
 *
 * It draws a point of each camera segment by a uniform angle at the light. The density then falls with the
 * square of the distance from the light, as the light does. */
#include <sheaf/direct.h>

/* A line through the light itself would fill no angle. */
SHEAF_INLINE double miss_of(sheaf_sightline line) {
    return sheaf_dmax(line.miss, 1e-9 * fabs(line.foot));
}

/* The angle that the segment fills, seen from the light. */
SHEAF_INLINE double sweep_of(sheaf_sightline line) {
    double miss = miss_of(line);
    return sheaf_dangle(miss * line.length, miss * miss + line.foot * (line.foot - line.length));
}

SHEAF_INLINE sheaf_roots cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    double miss = miss_of(line);
    sheaf_dpair turn = sheaf_dcircle(u.x * sweep_of(line));
    double distance = (miss * miss + line.foot * line.foot) * turn.y / (miss * turn.x + line.foot * turn.y);
    return (sheaf_roots){distance > 0 ? distance : SHEAF_NO_ROOT, SHEAF_NO_ROOT};
}

SHEAF_INLINE double density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    double miss = miss_of(line);
    double past = distance - line.foot;
    double density = miss / (sweep_of(line) * (miss * miss + past * past));
    return miss > 0 ? density : 0;
}

SHEAF_DIRECT_CROSS(equiangular_cross, void, cross_one)
SHEAF_DIRECT_DENSITY(equiangular_density, void, density_one)

static const sheaf_claim claims[] = {{"L V .* E", 30, "direct light in fog, however it is seen"}, {0}};

SHEAF_MEMBER(equiangular, "nee-equiangular", "a point of the fog, drawn by its angle at the light",
             SHEAF_STRAIGHT, .bias = SHEAF_UNBIASED, .needs = SHEAF_NEEDS_FOG, .claims = claims,
             .sweeps = "Draws a point of the camera ray by its angle at the light, and sweeps nothing",
             .use = "As the baseline to beat in direct light, and a bounded partner for any member");

SHEAF_PLUGINS(&equiangular);
