#include "probes.h"

#define HEAD                                                                                              \
    "{'version': 1, 'film': {'width': 32, 'height': 32}, 'render': {'adaptive': false, 'max_depth': %d}," \
    "'camera': {'from': [0, 0, 0], 'to': [0, 0, -1], 'fov': 50, 'medium': %s},"
#define GLASS "'material': {'type': 'dielectric'}, 'inside': 'clear', 'outside': "
#define MEDIA \
    "'media': {'clear': {'type': 'homogeneous', 'sigma_s': 0}, 'fog': {'type': 'homogeneous', 'g': 0.3, "
#define FOG_BALL "'material': {'type': 'interface'}, 'inside': 'fog', 'outside': null"
#define BLACK "'material': {'type': 'diffuse', 'reflectance': 0}"

#define FLOOR \
    "'type': 'quad', 'corner': [-2, -0.55, 0.5], 'u': [4, 0, 0], 'v': [0, 0, -4], 'material': 'floor'"
#define METAL "'material': {'type': 'conductor'}"
#define MIRROR "'type': 'quad', 'corner': [-0.7, -0.55, -1.2], 'u': [0.7, 0, -1.1], 'v': [0, 1.1, 0], " METAL
#define GLOWING BLACK ", 'light': {'type': 'area', 'radiance': [1, 0.8, 0.6]}"

/* The first shape is the ball, the second bounds the fog, and a lamp comes third. */
static const struct {
    const char *name, *eye, *light;
    int depth;
    const char *shapes[6];
} probes[] = {
    {"panel",
     "'fog'",
     NULL,
     5,
     {"'type': 'sphere', 'center': [0.3, 0.35, -1.2], 'radius': 0.55, " GLASS "'fog'",
      "'type': 'sphere', 'center': [0, 0, -1.1], 'radius': 1.2, " FOG_BALL,
      "'type': 'quad', 'corner': [-2.5, 1.6, -4.5], 'u': [5, 0, 0], 'v': [0, 0, 5.5], " GLOWING, FLOOR,
      MIRROR}},
    {"bulb",
     "'fog'",
     "'type': 'point', 'position': [1.3, 2.2, -1.1], 'medium': null",
     4,
     {"'type': 'sphere', 'center': [0.55, 0.55, -1.2], 'radius': 0.4, " GLASS "'fog'",
      "'type': 'sphere', 'center': [1.3, 2.2, -1.1], 'radius': 1.35, 'flip': true, " FOG_BALL, FLOOR,
      MIRROR}},
    {"spot",
     "null",
     "'type': 'spot', 'position': [1, 5, -1.9], 'direction': [-1, -5, 0.2], 'angle': 13",
     4,
     {"'type': 'sphere', 'center': [0.3, 1.5, -1.76], 'radius': 0.4, " GLASS "null",
      "'type': 'sphere', 'center': [0, 0, -1.7], 'radius': 1, " FOG_BALL, FLOOR, MIRROR}},
    {"sky",
     "'fog'",
     NULL,
     4,
     {"'type': 'sphere', 'center': [0, 10, -1], 'radius': 8, " GLASS "null",
      "'type': 'sphere', 'center': [0, 0, -0.8], 'radius': 1.8, " FOG_BALL,
      "'type': 'quad', 'corner': [-15, 18.5, -16], 'u': [30, 0, 0], 'v': [0, 0, 30], " GLOWING,
      "'type': 'quad', 'corner': [-12, -2, 1], 'u': [24, 0, 0], 'v': [0, 3, -3], " METAL}},
    /* Its box lies in the fog and slants every face to the eye, or too few of its slices would be met. */
    {"glow",
     "'fog'",
     "'type': 'volume', 'corner': [-0.2, 0.3, 0.9], 'u': [1.9, 0, -1.2], 'v': [-0.7, 1.5, -1.4],"
     "'w': [-0.9, -1.4, -1.1]",
     4,
     {"'type': 'sphere', 'center': [0.3, 0.35, -1.2], 'radius': 0.55, " GLASS "'fog'",
      "'type': 'sphere', 'center': [0, 0, -1.1], 'radius': 1.2, " FOG_BALL, FLOOR, MIRROR}},
};

Probe probe_for(const sheaf_plugin *subject, Probe probe) {
    const sheaf_strategy *strategy = strategy_of(subject);
    return probe == PANEL && strategy && strategy->needs & SHEAF_NEEDS_BOX ? GLOW : probe;
}

const char *probe_name(Probe probe) {
    return probes[probe].name;
}

Text probe_scene(Probe probe, double scale) {
    Text scene = {0};
    append(&scene, HEAD, probes[probe].depth, probes[probe].eye);
    append(&scene, MEDIA "'sigma_s': [%g, %g, %g], 'sigma_a': %g}},", 0.5 / scale, 0.55 / scale, 0.6 / scale,
           0.05 / scale);
    append(&scene,
           "'materials': {'floor': {'type': 'diffuse', 'reflectance': [0.7, 0.5, 0.4]}}, 'lights': [");
    if (probes[probe].light)
        append(&scene, "{%s, '%s': %g, 'transform': [{'scale': %g}]}", probes[probe].light,
               probe == GLOW ? "radiance" : "intensity", probe == GLOW ? 1 / scale : 5 * scale * scale,
               scale);
    append(&scene, "], 'shapes': [");
    for (size_t k = 0; probes[probe].shapes[k]; k++)
        append(&scene, "%s{%s, 'transform': [{'scale': %g}]}", k ? "," : "", probes[probe].shapes[k], scale);
    append(&scene, "]}");
    return scene;
}

Text furnace_scene(void) {
    Text scene = {0};
    append(&scene,
           HEAD MEDIA "'sigma_s': 0.4}}, 'shapes': ["
                      "{'type': 'sphere', 'center': [0.4, 0.2, -1.3], 'radius': 0.5, " GLASS "'fog'},"
                      "{'type': 'sphere', 'center': [-0.5, -0.3, -1.3], 'radius': 0.4,"
                      " 'material': {'type': 'diffuse', 'reflectance': 1}},"
                      "{'type': 'sphere', 'center': [0, 0, -1], 'radius': 1.2, " FOG_BALL "},"
                      "{'type': 'sphere', 'center': [0, 0, -1], 'radius': 2, 'flip': true, " BLACK
                      ", 'light': {'type': 'area'}}]}",
           64, "'fog'");
    return scene;
}

void show(Showing *showing, sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    *showing = (Showing){{sizeof(sheaf_order), trial->seed}};
    if (trial->on_scene)
        return;
    showing->scene = probe_scene(probe_for(subject, probe), 1);
    showing->order.scene = showing->scene.at;
    if (subject->kind == SHEAF_STRATEGY) {
        showing->order.plan = subject->name;
        return;
    }
    const char *place = subject->kind == SHEAF_MEDIUM ? "media.fog" : "materials.floor";
    if (subject->kind == SHEAF_LIGHT)
        place = probe == PANEL ? "shapes.2.light" : "lights.0";
    append(&showing->change, "%s={'type': '%s'}", place, subject->name);
    showing->changes[0] = showing->change.at;
    showing->order.changes = showing->changes;
}

sheaf_verdict on_probes(sheaf_trial *trial, const sheaf_plugin *subject, Examine *examine) {
    sheaf_verdict whole = {0};
    for (Probe probe = 0; probe < PROBES && whole.outcome != SHEAF_FAIL; probe++) {
        Showing showing;
        show(&showing, trial, subject, probe);
        sheaf_verdict verdict = examine(trial, subject, &showing.order, probe);
        if (trial->on_scene)
            return verdict;
        fold(&whole, probe_name(probe_for(subject, probe)), verdict);
    }
    return whole;
}
