/* Random scenes, as setup_new takes them. A mild one has light that is easy to estimate. A wild one takes
 * parameters from anywhere in the ranges that plugins declare, and has shapes and lights without area. */
#ifndef TESTS_PROPERTY_RANDOM_SCENE_H
#define TESTS_PROPERTY_RANDOM_SCENE_H

#include "support/estimate.h"

typedef struct {
    GRand *random;
    const Registry *registry;
    bool wild;
    GString *text;
} Dice;

#define SAY(...) g_string_append_printf(dice->text, __VA_ARGS__)
#define ONE_OF(...) \
    ((const char *[]){__VA_ARGS__})[roll(dice, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static unsigned roll(Dice *dice, size_t sides) {
    return (unsigned)g_rand_int_range(dice->random, 0, (int)sides);
}

static double between(Dice *dice, double low, double high) {
    return g_rand_double_range(dice->random, low, high);
}

/* A wild one often lies on a coarse grid, so that things touch, coincide and vanish. */
static void say_triple(Dice *dice, const char *key, double low, double high) {
    const bool coarse = dice->wild && roll(dice, 2);
    SAY(", '%s': [", key);
    for (size_t k = 0; k < 3; k++) {
        const double value = between(dice, low, high);
        SAY("%.3g%s", coarse ? round(value) : value, k < 2 ? ", " : "]");
    }
}

static const sheaf_plugin *any_plugin(Dice *dice, uint32_t kind) {
    const GPtrArray *plugins = dice->registry->plugins;
    for (;;) {
        const sheaf_plugin *plugin = ((const Registered *)plugins->pdata[roll(dice, plugins->len)])->plugin;
        if (plugin->kind == kind)
            return plugin;
    }
}

static void say_parameter(Dice *dice, const sheaf_param *param) {
    const double low = fmax(param->minimum, -100),
                 high = fmin(param->maximum, fmax(100, 10 * param->fallback[0]));
    const double ends[] = {low, high, between(dice, low, high), between(dice, low, fmin(high, low + 2))};
    const bool mapped = param->type == SHEAF_PARAM_COLOR_MAP || param->type == SHEAF_PARAM_FLOAT_MAP;
    const double value = ends[roll(dice, G_N_ELEMENTS(ends))];
    if (param->type == SHEAF_PARAM_BOOL)
        SAY(", '%s': %s", param->name, ONE_OF("true", "false"));
    else if (param->type == SHEAF_PARAM_POINT || param->type == SHEAF_PARAM_VECTOR)
        say_triple(dice, param->name, -2, 2);
    else if (param->type == SHEAF_PARAM_VOXELS)
        SAY(", '%s': {'size': [2, 1, 2], 'values': [0, 1, 5, 0], 'low': [-1, -1, -1]}", param->name);
    else if (mapped && !roll(dice, 4))
        SAY(", '%s': {'pattern': '%s', 'clip': true}", param->name, ONE_OF("fbm", "cubes", "facing"));
    else if (sheaf_param_numbers(param))
        SAY(", '%s': %.17g", param->name, param->type == SHEAF_PARAM_INT ? round(value) : value);
}

static void say_plugin(Dice *dice, uint32_t kind) {
    const sheaf_plugin *plugin = any_plugin(dice, kind);
    SAY("{'type': '%s'", plugin->name);
    for (const sheaf_param *param = plugin->params; param && param->name; param++)
        if (!roll(dice, 3))
            say_parameter(dice, param);
    SAY("}");
}

static void say_medium(Dice *dice) {
    if (dice->wild && roll(dice, 2)) {
        say_plugin(dice, SHEAF_MEDIUM);
        return;
    }
    SAY("{'type': '%s', 'g': %.2f", roll(dice, 5) ? "homogeneous" : "haze", between(dice, -0.4, 0.6));
    say_triple(dice, "sigma_s", 0.02, 0.2);
    say_triple(dice, "sigma_a", 0.05, 0.2);
    SAY("}");
}

static void say_material(Dice *dice) {
    SAY(", 'material': ");
    if (dice->wild && roll(dice, 3))
        say_plugin(dice, SHEAF_MATERIAL);
    else
        SAY("{'type': %s}",
            ONE_OF("'diffuse'", "'dielectric'", "'dielectric', 'eta': 1.2", "'dielectric', 'alpha': 0.4",
                   "'conductor'", "'conductor', 'alpha': 0.3", "'translucent'",
                   "'coated-diffuse', 'alpha': 0.3",
                   "'openpbr', 'specular_roughness': 0.6, 'fuzz_weight': 0.5", "'diffuse', 'opacity': 0.5"));
}

/* A closed tetrahedron. A wild one also has a triangle without area, and normals that are zero or astray. */
static void say_mesh(Dice *dice) {
    SAY("{'type': 'mesh', 'positions': [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1], "
        "'indices': [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2%s]",
        dice->wild ? ", 0, 0, 1" : "");
    for (size_t k = 0, count = dice->wild && roll(dice, 3) ? 12 : 0; k < count; k++)
        SAY("%s%s%s", k ? ", " : ", 'normals': [", ONE_OF("0", "0", "0", "1", "-1"),
            k + 1 < count ? "" : "]");
    SAY(", 'transform': [{'scale': %.2f}, {'rotate': [%u, 1, 2, 3]", between(dice, 0.3, 0.8),
        roll(dice, 360));
    SAY("}, {'translate': [%.2f, 0, 0]}]", between(dice, -1, 1));
}

static void say_shape(Dice *dice) {
    const unsigned kind = roll(dice, 4);
    if (kind == 0) {
        say_mesh(dice);
    } else if (kind == 1) {
        SAY("{'type': 'quad'%s",
            dice->wild ? "" : ", 'inside': null, 'outside': null"); /* or glass would end the fog */
        for (const char *const *key = (const char *[]){"corner", "u", "v", NULL}; *key; key++)
            say_triple(dice, *key, -1.4, 1.4);
    } else {
        SAY("{'type': 'sphere', 'radius': %.2f", dice->wild ? roll(dice, 5) / 2.0 : between(dice, 0.4, 0.9));
        say_triple(dice, "center", -1, 1);
    }
    say_material(dice);
    if (kind != 1 && !roll(dice, 4))
        SAY(", 'inside': 'ink'");
    if (dice->wild && !roll(dice, 4))
        SAY(", 'light': {'type': 'area'}");
    SAY("}, ");
}

/* A mild one keeps clear of the shapes. */
static void say_light(Dice *dice, bool foggy) {
    if (dice->wild && roll(dice, 4)) {
        say_plugin(dice, SHEAF_LIGHT);
        return;
    }
    const double x = between(dice, -2, 1), z = between(dice, -1, 1);
    if (!foggy && !roll(dice, 3))
        SAY("{'type': %s}",
            ONE_OF("'environment'", "'directional', 'angle': 40", "'directional', 'angle': 0"));
    else
        SAY("{'type': %s: [%.2f, 3.5, %.2f]}",
            ONE_OF("'point', 'position'", "'spot', 'direction': [0, -1, 0], 'angle': 50, 'position'",
                   "'rectangle', 'up': [0, 0, 2], 'position'", "'disc', 'up': [0, 0, 2], 'position'",
                   "'volume', 'corner'", "'tube', 'to': [2, 3, 0], 'from'"),
            x, z);
}

static void say_scene(Dice *dice) {
    const bool foggy = roll(dice, 3);
    SAY("film={'width': 12, 'height': 9}; render={'max_depth': %u}; camera={'from': [%.2f, 1, 5], 'to': [0, "
        "0, 0]%s};",
        2 + roll(dice, dice->wild ? 12 : 4), between(dice, -2, 2),
        ONE_OF("", "", "", ", 'lens': {'radius': 0.2}", ", 'type': 'orthographic', 'size': 4"));
    for (const char *const *name = (const char *[]){"fog", "ink", NULL}; *name; name++) {
        SAY(" media.%s=", *name);
        say_medium(dice);
        SAY(";");
    }
    SAY(" medium=%s; shapes=[", foggy ? "fog" : "null");
    for (unsigned count = roll(dice, 4); count > 0; count--)
        say_shape(dice);
    SAY("{'type': 'quad', 'corner': [-4, -2, 4], 'u': [8, 0, 0], 'v': [0, 0, -8]}]; lights=[");
    for (unsigned count = 1 + roll(dice, 2); count > 0; count--) {
        say_light(dice, foggy);
        SAY(count > 1 ? ", " : "];");
    }
}

#endif
