/* rectangle: a flat lamp that shines along `direction`, with the same radiance all over its front.
 *     {"type": "rectangle", "position": [0, 3, 0], "direction": [0, -1, 0], "width": 2, "height": 1}
 *
 * Its four barn doors are black flaps of `door_length`, at `door_angle` from `direction`. They shade only its
 * own light.
 *
 * disc: the same within a `radius`, without doors.
 *
 * A `spread` below 180 degrees is a grid before either: radiance falls linearly with the tangent of the angle
 * from `direction`, to nothing at half the spread. */
#include <sheaf/rays.h>
#include <sheaf/traits.h>

#include "studio.h"

enum { POWER_STEPS = 64 }; /* along each half side */

struct pane {
    sheaf_vec3 position, direction, up, radiance;
    float width, height, radius, aspect, spread, door_angle, door_length;
    bool visible;

    sheaf_vec3 normal, right, upward;
    sheaf_pair half;
    float area;
    bool round;
    float reach, flare; /* of the doors' rim: its height over the lamp, and how far it lies beyond its edge */
    float narrowing, cone; /* the cotangent and the squared sine of half the spread */
    sheaf_parallelogram quad;
    sheaf_point beam;
};

static bool stand(struct pane *pane, sheaf_pair size, const sheaf_setup *setup) {
    sheaf_dvec3 normal = dvec3_unit(vec3_widen(pane->direction));
    if (!stands_alone(setup))
        return false;
    if (vec3_is_zero(pane->direction))
        return setup->refuse(setup, "its direction is zero");
    if (pane->spread < 180 && pane->door_length > 0)
        return setup->refuse(setup, "it may have doors or a spread, but not both");
    pane->narrowing = (float)tan((180 - pane->spread) * (SHEAF_PI / 360));
    pane->cone = 1 / (1 + pane->narrowing * pane->narrowing);
    sheaf_dvec3 right = dvec3_cross(dvec3_unit(vec3_widen(pane->up)), normal);
    if (!(dvec3_length(right) > 1e-6)) /* a lamp that points straight down keeps its width along x */
        right = dvec3_across(fabs(normal.x) < 0.9 ? dvec3_of(1, 0, 0) : dvec3_of(0, 0, 1), normal);
    right = dvec3_unit(right);
    pane->normal = dvec3_narrow(normal);
    pane->right = dvec3_narrow(right);
    pane->upward = dvec3_narrow(dvec3_cross(normal, right));
    /* A transform scales the lamp as it does `up`. */
    const float scale = vec3_length(pane->up);
    pane->half = (sheaf_pair){scale * size.x / 2, scale * size.y / 2};
    pane->area = pane->half.x * pane->half.y * (pane->round ? SHEAF_PI_F : 4);
    pane->reach = scale * pane->door_length * (float)sin((90 - pane->door_angle) * (SHEAF_PI / 180));
    pane->flare = scale * pane->door_length * (float)sin(pane->door_angle * (SHEAF_PI / 180));
    /* It stands a hair forward, so that it may be set right on a wall. */
    const sheaf_shape bounds = {.centre = pane->position, .radius = pane->half.x + pane->half.y};
    pane->position = vec3_step(pane->position, pane->normal, 3 * sheaf_clearance(&bounds));
    const float behind = hypotf(pane->half.x, pane->half.y) * pane->narrowing;
    pane->beam = (sheaf_point){vec3_step(pane->position, pane->normal, -behind), pane->normal,
                               sheaf_root(1 - pane->cone)};
    pane->quad = (sheaf_parallelogram){
        vec3_sub(pane->position, vec3_blend(pane->right, pane->half.x, pane->upward, pane->half.y)),
        vec3_scale(pane->right, 2 * pane->half.x), vec3_scale(pane->upward, 2 * pane->half.y)};
    pane->radiance = vec3_if(pane->area > 0, pane->radiance);
    return pane->area == 0 || (pane->area > 1e-18F && pane->area < 1e18F) ||
           setup->refuse(setup, "its area must be 0, or lie between 1e-18 and 1e18");
}

static bool rectangle_init(void *self, const sheaf_setup *setup) {
    struct pane *pane = self;
    return stand(pane, (sheaf_pair){pane->width, pane->height}, setup);
}

static bool disc_init(void *self, const sheaf_setup *setup) {
    struct pane *pane = self;
    pane->round = true;
    return stand(pane, (sheaf_pair){2 * pane->radius, 2 * pane->radius * pane->aspect}, setup);
}

static const void *trait(const void *self, const char *id) {
    const struct pane *pane = self;
    if (!strcmp(id, SHEAF_TRAIT_BEAM))
        return pane->beam.cone_cosine > 0 ? &pane->beam : NULL;
    if (!strcmp(id, SHEAF_TRAIT_UNSEEN))
        return pane->visible ? NULL : self;
    bool plain = !pane->round && pane->reach == 0 && pane->narrowing == 0;
    return !strcmp(id, SHEAF_TRAIT_PANE) || (plain && !strcmp(id, SHEAF_TRAIT_PARALLELOGRAM)) ? &pane->quad
                                                                                              : NULL;
}

/* The share of a point's light that goes through a parallel rectangle at unit height, with a corner above it.
 */
static double through_corner(double x, double y) {
    return (x / hypot(x, 1) * atan(y / hypot(x, 1)) + y / hypot(y, 1) * atan(x / hypot(y, 1))) /
           (2 * SHEAF_PI);
}

/* By symmetry, each of the opening's four parts lets through as much of the whole lamp's light. */
static double past_doors(const struct pane *pane) {
    double sum = 0;
    for (int row = 0; row < POWER_STEPS; row++)
        for (int column = 0; column < POWER_STEPS; column++)
            sum +=
                through_corner((pane->flare + 2 * pane->half.x * (column + 0.5) / POWER_STEPS) / pane->reach,
                               (pane->flare + 2 * pane->half.y * (row + 0.5) / POWER_STEPS) / pane->reach);
    return 4 * sum / POWER_STEPS / POWER_STEPS;
}

static sheaf_vec3 power(const void *self) {
    const struct pane *pane = self;
    const double past_grid = 1 - pane->narrowing * atan2(1, pane->narrowing);
    return vec3_scale(pane->radiance,
                      SHEAF_PI_F * pane->area *
                          (float)(pane->reach > 0 && pane->area > 0 ? past_doors(pane) : past_grid));
}

SHEAF_INLINE sheaf_site place_one(const struct pane *pane, sheaf_pair u) {
    sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * u.y);
    float x = pane->round ? sqrtf(u.x) * turn.x : 2 * u.x - 1,
          y = pane->round ? sqrtf(u.x) * turn.y : 2 * u.y - 1;
    return (sheaf_site){
        vec3_add(pane->position, vec3_blend(pane->right, x * pane->half.x, pane->upward, y * pane->half.y)),
        pane->normal, sheaf_ratio(1, pane->area)};
}

SHEAF_INLINE sheaf_emitted evaluate_one(const struct pane *pane, sheaf_site site, sheaf_vec3 direction) {
    sheaf_vec3 spoke = vec3_sub(site.position, pane->position);
    float x = vec3_dot(spoke, pane->right), y = vec3_dot(spoke, pane->upward);
    float cosine = sheaf_max(vec3_dot(direction, pane->normal), 0);
    float at_rim_x = fabsf(x * cosine + pane->reach * vec3_dot(direction, pane->right));
    float at_rim_y = fabsf(y * cosine + pane->reach * vec3_dot(direction, pane->upward));
    bool shaded = (pane->reach > 0) & ((at_rim_x > (pane->half.x + pane->flare) * cosine) |
                                       (at_rim_y > (pane->half.y + pane->flare) * cosine));
    bool outside = pane->round & (x * x * pane->aspect * pane->aspect + y * y > pane->half.y * pane->half.y);
    float share = sheaf_max(cosine - pane->narrowing * vec3_length(vec3_cross(direction, pane->normal)), 0);
    return (sheaf_emitted){direction, vec3_scale(pane->radiance, shaded | outside ? 0 : share),
                           sheaf_ratio(1, pane->area), (share > 0 ? cosine : 0) / (SHEAF_PI_F * pane->cone)};
}

SHEAF_INLINE sheaf_emitted emit_one(const struct pane *pane, sheaf_site site, sheaf_pair u) {
    return evaluate_one(pane, site, sheaf_cosine_weighted(pane->normal, u.x * pane->cone, u.y));
}

SHEAF_PLACE(place, struct pane, place_one)
SHEAF_EMIT(emit, struct pane, emit_one)
SHEAF_SHINE(evaluate, struct pane, evaluate_one)

static const sheaf_light table = {sizeof(sheaf_light), power, place, emit, evaluate};

#define PANE_PARAMS                                                                                          \
    SHEAF_PARAM(struct pane, position, POINT, -INFINITY, INFINITY, "its centre", 0, 0, 0),                   \
        SHEAF_PARAM(struct pane, direction, VECTOR, -INFINITY, INFINITY, "the way that it faces", 0, -1, 0), \
        SHEAF_PARAM(struct pane, up, VECTOR, -INFINITY, INFINITY,                                            \
                    "along its height; its length is the unit of its sizes", 0, 1, 0),                       \
        SHEAF_PARAM(struct pane, radiance, COLOR, 0, INFINITY, "the pixel value when it is seen directly",   \
                    1, 1, 1),                                                                                \
        SHEAF_PARAM(struct pane, spread, FLOAT, 1, 180, "degrees across the cone that it shines into", 180), \
        SHEAF_PARAM(struct pane, visible, BOOL, 0, 1, "whether the camera sees it directly", 1)

static const sheaf_param rectangle_params[] = {
    PANE_PARAMS,
    SHEAF_PARAM(struct pane, width, FLOAT, 0, 1e12, "across `up`", 1),
    SHEAF_PARAM(struct pane, height, FLOAT, 0, 1e12, "along `up`", 1),
    SHEAF_PARAM(struct pane, door_angle, FLOAT, 0, 90, "degrees from `direction` to each barn door", 45),
    SHEAF_PARAM(struct pane, door_length, FLOAT, 0, 1e12, "of the barn doors; 0 for none", 0),
    {0},
};

static const sheaf_param disc_params[] = {
    PANE_PARAMS,
    SHEAF_PARAM(struct pane, radius, FLOAT, 0, 1e12, "from its centre to its rim", 0.5),
    SHEAF_PARAM(struct pane, aspect, FLOAT, 1e-3, 1e3, "a factor on it along `up`", 1),
    {0},
};

static const sheaf_plugin rectangle = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "rectangle",
    .help = "a flat lamp with barn doors, which stops no ray",
    .params = rectangle_params,
    .instance_size = sizeof(struct pane),
    .init = rectangle_init,
    .trait = trait,
    .table = &table,
};

static const sheaf_plugin disc = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "disc",
    .help = "a round, flat lamp, which stops no ray",
    .params = disc_params,
    .instance_size = sizeof(struct pane),
    .init = disc_init,
    .trait = trait,
    .table = &table,
};

SHEAF_PLUGINS(&rectangle, &disc, &tube);
