#include "world.h"

enum { STRAIGHT, BY_BALL, RELAYED, CHAINED, OFF_GLOSS, ON_SURFACE, IMAGED };

/* clang-format off */
#define WIDE_LAMP {'A', {-1.5, 2.3, -5.1}, {{3, 0.3, 0}, {0, 0, 2.2}}}
#define AT_VIEW {.at = {0, 0, -4}, 2.2}
#define IN_VIEW {{OCCLUDER, {0.3, 0.55, -3.8}, 0.35}}
#define LENS {BALL, {0, 1.3, -4}, 0.9}
#define ROUND_LENS LENS, {OCCLUDER, {0.8, 2.2, -4.1}, 0.2}, {OCCLUDER, {-0.3, -0.1, -3.8}, 0.2}
#define BULB {'P', {0.3, 3.6, -4}}
#define FLOOR {MATTE, {-2, -1.4, -2.8}, .u = {4, 0, 0}, .v = {0, 1.5, -2.4}}
#define FAR_LAMP {'A', {-0.1, -0.15, -8}, {{0.25, 0, 0}, {0, 0.25, 0}}}
#define EYEPIECE {{BALL, {0, 0, -4}, 0.9}, {OCCLUDER, {0.1, 0.05, -7.5}, 0.04}}

/* The view is full of the light, and no camera ray comes near a light or a glossy surface, or a chain's
 * axis, where the integrand itself has a tail. A lamp has one medium, so none crosses the fog's faces. */
const Set sets[] = {
    {"lamp", STRAIGHT, "O", "nee-equiangular", {'A', {-3.5, 2.3, -5.7}, {{7, 0.4, 0}, {0, 0, 3.4}}}, AT_VIEW, IN_VIEW, 20, 1.8},
    {"box", STRAIGHT, "O", "nee-equiangular", {'G', {-4.5, -3, -6.3}, {{6, 0, 0}, {0, 6, 0}, {4, 2.5, -4}}},
     AT_VIEW, IN_VIEW, 26, 1.2},
    {"point", STRAIGHT, "O", "nee-equiangular", BULB, AT_VIEW, IN_VIEW, 26, 1.2},
    {"ball", BY_BALL, "TTO", "ball-caustic", WIDE_LAMP, LENS, {ROUND_LENS}, 18, 1.15},
    {"off-ball", BY_BALL, "RO", "ball-caustic", {'A', {-2, -0.9, -5.4}, {{0, 0, 2.8}, {4, -0.3, 0}}}, LENS,
     {LENS, {OCCLUDER, {-0.3, -0.1, -3.8}, 0.2}}, 18, 1.45},
    {"point-ball", BY_BALL, "TTO", "ball-caustic", BULB, LENS, {ROUND_LENS}, 18, 0.95},
    {"mirrors", RELAYED, "WTTWO", "mirror-relay", {'A', {-1.7, 3.4, -4.3}, {{0, 0.6, 0}, {0, 0, 0.6}}},
     {.at = {1.8, 3.7, -4}, 0.7},
     {{BALL, {-0.8, 1.1, -4}, 0.7}, {MIRROR, {-1.3, 4.2, -4.7}, .u = {1, -1, 0}, .v = {0, 0, 1.4}},
      {MIRROR, {-1.4, 0.4, -4.6}, .u = {1.2, -1.1, 0}, .v = {-0.1, -0.1, 1.2}},
      {OCCLUDER, {-1.3, 3.8, -3.9}, 0.08}, {OCCLUDER, {0.2, 0.1, -3.8}, 0.2}}, 18, 0.75},
    {"chain", CHAINED, "TTTTO", NULL, {'P', {-0.34, 2.9, -4}}, {.at = {-0.42, 2.1, -4}, 0.5},
     {{BALL, {-0.42, 2.1, -4}, 0.5}, {BALL, {-0.53, 1, -4}, 0.5}, {OCCLUDER, {-0.5, 2.7, -3.9}, 0.04},
      {OCCLUDER, {-0.2, -0.1, -3.8}, 0.12}}, 14, 0.55},
    {"glossy", OFF_GLOSS, "DO", NULL, {'F', {-1.5, 0.6, -4}, {{1, -3, 0}}, 15}, {.at = {-0.5, -2.4, -4}, 0.85},
     {{GLOSSY, {-2, -2.4, -2.5}, .u = {3, 0, 0}, .v = {0, 0, -3}}, {OCCLUDER, {0.2, -0.6, -3.7}, 0.3},
      {OCCLUDER, {-1.1, -1.2, -4.1}, 0.15}}, 26, 1.2},
    {"floor", ON_SURFACE, "TTD", NULL, {'A', {0.1, 3.6, -4.2}, {{0.4, 0, 0}, {0, 0, 0.4}}}, LENS,
     {ROUND_LENS, FLOOR}, 30, 0.95},
    {"lit-floor", ON_SURFACE, "D", NULL, WIDE_LAMP, AT_VIEW, {{OCCLUDER, {0.3, 0.2, -3.8}, 0.35}, FLOOR}, 30, 1.2},
    {"image", IMAGED, "TT", NULL, FAR_LAMP, .things = EYEPIECE, 10, 1.2},

    /* Close views of a narrow light, from which a kernel loses more than it gains. */
    {"shaft", STRAIGHT, "O", NULL, {'F', {0.2, 2, -6}, {{-0.1, -1, 1}}, 17}, {.at = {0, 0, -4}, 0.85},
     {{OCCLUDER, {0.55, 1, -5}, 0.15}}, 10, 1.9, 0.8},
    {"waist", BY_BALL, "TTO", NULL, BULB, LENS, {LENS, {OCCLUDER, {0.6, 2.6, -4}, 0.15}}, 10, 2, 0.8},
    {"focus", ON_SURFACE, "TTD", NULL, BULB, {.at = {0.1, 1.7, -4}, 0.45},
     {{BALL, {0.1, 1.7, -4}, 0.45}, {OCCLUDER, {0.4, 2.5, -4}, 0.1},
      {MATTE, {-2, -0.75, -2.8}, .u = {4, 0, 0}, .v = {0, 1.5, -2.4}}}, 10, 0.95, 0.8},
    {"glint", IMAGED, "TT", NULL, FAR_LAMP, .things = EYEPIECE, 10, 1.2, 0.8},
    {NULL},
};
/* clang-format on */

void world_things(World world, Thing things[MOST_THINGS + 4]) {
    const Light *light = &world.set->light;
    size_t count = 0;
    for (const Thing *thing = world.set->things; thing->stuff; thing++)
        if (thing->stuff != OCCLUDER || world.setting != GLAZED)
            things[count++] = *thing;
    if (light->event == 'A')
        things[count++] = (Thing){LAMP, light->at, 0, light->edges[0], light->edges[1]};
    if (world.setting == GLAZED) {
        things[count++] = (Thing){PANE, {-0.8, -0.8, -PANE_FRONT}, 0, {1.6, 0, 0}, {0, 1.6, 0}};
        things[count++] = (Thing){PANE, {-0.8, -0.8, -PANE_BACK}, 0, {0, 1.6, 0}, {1.6, 0, 0}};
    }
    if (world.setting == FOLDED)
        things[count++] = (Thing){FOLD, {-0.8, -0.8, -PANE_FRONT}, 0, {0, 1.6, 0}, {1.6, 0, 0}};
    things[count] = (Thing){NOTHING};
}

uint32_t world_meets(World world) {
    const Set *set = world.set;
    uint32_t met = SHEAF_NEEDS_FOG | SHEAF_NEEDS_HOMOGENEOUS | SHEAF_NEEDS_PINHOLE;
    met |= (set->light.event == 'A' ? SHEAF_NEEDS_LAMP | SHEAF_NEEDS_QUADS : 0) |
           (set->light.event == 'G' ? SHEAF_NEEDS_BOX : 0);
    for (const Thing *thing = set->things; thing->stuff; thing++)
        met |=
            (thing->stuff == BALL ? SHEAF_NEEDS_BALL : 0) | (thing->stuff == MIRROR ? SHEAF_NEEDS_MIRROR : 0);
    return met | (set->family == CHAINED ? SHEAF_NEEDS_CHAIN : 0) |
           (world.setting == FOLDED ? SHEAF_NEEDS_MIRROR : 0);
}

Text world_path(World world) {
    static const char *const last[] = {[OCCLUDED] = "", [GLAZED] = "MM", [FOLDED] = "W"};
    Text path = {0};
    append(&path, "%c%s%sE", world.set->light.event, world.set->events, last[world.setting]);
    return path;
}

static void append_vector(Text *text, const char *key, sheaf_dvec3 v) {
    append(text, ", '%s': [%g, %g, %g]", key, v.x, v.y, v.z);
}

static void append_light(Text *scene, const Light *light) {
    static const char *const edges[] = {"u", "v", "w"};
    bool box = light->event == 'G';
    bool spot = light->event == 'F';
    append(scene, "{'type': '%s'", box ? "volume" : (spot ? "spot" : "point"));
    append_vector(scene, box ? "corner" : "position", light->at);
    for (size_t k = 0; box && k < COUNT(edges); k++)
        append_vector(scene, edges[k], light->edges[k]);
    if (spot) {
        append_vector(scene, "direction", light->edges[0]);
        append(scene, ", 'angle': %g, 'blend': %g", light->angle, light->angle);
    }
    append(scene, "}");
}

static void append_thing(Text *scene, const Thing *thing) {
    static const char *const finishes[] = {
        [BALL] = "'glass', 'inside': null, 'outside': 'fog'",
        [OCCLUDER] = "'black'",
        [PANE] = "'glass'",
        [FOLD] = "'mirror'",
        [MIRROR] = "'mirror'",
        [GLOSSY] = "'glossy'",
        [MATTE] = "'matte'",
        [LAMP] = "'black', 'light': {'type': 'area'}",
        [VEIL] = "{'type': 'interface'}, 'inside': 'fog'",
    };
    append(scene, "{'type': '%s', 'material': %s", thing->radius > 0 ? "sphere" : "quad",
           finishes[thing->stuff]);
    append_vector(scene, thing->radius > 0 ? "center" : "corner", thing->at);
    if (thing->radius > 0) {
        append(scene, ", 'radius': %g", thing->radius);
    } else {
        append_vector(scene, "u", thing->u);
        append_vector(scene, "v", thing->v);
    }
    append(scene, "}");
}

Text world_scene(World world, double radius) {
    Text scene = {0};
    append(&scene,
           "{'version': 1, 'film': {'width': 16, 'height': 16, 'filter': {'type': 'box'}},"
           "'camera': {'fov': %g",
           world.set->fov);
    if (world.setting == FOLDED)
        append(&scene, ", 'from': [0, 0, %g], 'to': [0, 0, 0]", -2 * PANE_FRONT);
    append(&scene, "}, 'render': {'adaptive': false, 'shrink': 0");
    if (radius > 0)
        append(&scene, ", 'radius': %g", radius);
    append(&scene,
           "}, 'media': {'fog': {'type': 'homogeneous', 'sigma_s': %g, 'sigma_a': %g, 'g': %g}},"
           "'materials': {'glass': {'type': 'dielectric', 'eta': %g},"
           "'black': {'type': 'diffuse', 'reflectance': 0}, 'matte': {'type': 'diffuse', 'reflectance': %g},"
           "'mirror': {'type': 'conductor', 'eta': %g, 'k': %g},"
           "'glossy': {'type': 'conductor', 'eta': %g, 'k': %g, 'alpha': %g}}, 'lights': [",
           SIGMA_S, SIGMA_A, ANISOTROPY, INDEX, REFLECTANCE, METAL_ETA, METAL_K, METAL_ETA, METAL_K,
           ROUGHNESS);
    if (world.set->light.event != 'A')
        append_light(&scene, &world.set->light);
    append(&scene, "], 'shapes': [");
    const double far = 20;
    double near = world.set->fog - FOG_DEPTH;
    append_thing(&scene, &(Thing){VEIL, {-far, -far, near}, 0, {2 * far, 0, 0}, {0, 2 * far, 0}});
    append(&scene, ",");
    append_thing(
        &scene, &(Thing){VEIL, {-far, -far, near - 2 * world.set->fog}, 0, {0, 2 * far, 0}, {2 * far, 0, 0}});
    Thing things[MOST_THINGS + 4];
    world_things(world, things);
    for (const Thing *thing = things; thing->stuff; thing++) {
        append(&scene, ",");
        append_thing(&scene, thing);
    }
    append(&scene, "]}");
    return scene;
}
