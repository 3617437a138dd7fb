#include "probes.h"

#include <sheaf/member.h>
#include <sheaf/walker.h>

#include "oracle.h"

#define HEAD                                                                                   \
    "{'version': 1, 'film': {'width': 32, 'height': 32}, 'camera': {'fov': %g, 'medium': %s}," \
    "'render': {'adaptive': false, 'max_depth': %d"
#define GLASS_OF(index) \
    "'material': {'type': 'dielectric', 'eta': " #index "}, 'inside': 'clear', 'outside': "
#define GLASS GLASS_OF(1.5)
#define MEDIA \
    "'media': {'clear': {'type': 'homogeneous', 'sigma_s': 0}, 'fog': {'type': 'homogeneous', 'g': 0.3, "
#define FOG_BALL "'material': {'type': 'interface'}, 'inside': 'fog', 'outside': null"
#define BLACK "'material': {'type': 'diffuse', 'reflectance': 0}"

#define GROUND "'type': 'quad', 'corner': [-2, -0.55, 0.5], 'u': [4, 0, 0], 'v': [0, 0, -4], "
#define FLOOR GROUND "'material': 'floor'"
#define METAL "'material': {'type': 'conductor'}"
#define MIRROR "'type': 'quad', 'corner': [-0.7, -0.55, -1.2], 'u': [0.7, 0, -1.1], 'v': [0, 1.1, 0], " METAL
#define GLOWING BLACK ", 'light': {'type': 'area', 'radiance': [1, 0.8, 0.6]}"

#define PANEL_LAMP "'type': 'quad', 'corner': [-2.5, 1.6, -4.5], 'u': [5, 0, 0], 'v': [0, 0, 5.5], " GLOWING
#define PANEL_BALL "'type': 'sphere', 'center': [0.3, 0.35, -1.2], 'radius': 0.55, "
#define FOG_ROUND_EYE "'type': 'sphere', 'center': [0, 0, -1.1], 'radius': 1.2, " FOG_BALL
#define FOG_AHEAD "'type': 'sphere', 'center': [0, 0, -1.7], 'radius': 1, " FOG_BALL
#define SPOT_LIGHT "'type': 'spot', 'position': [1, 5, -1.9], 'direction': [-1, -5, 0.2], 'angle': 13"
#define SLANT_MIRROR \
    "'type': 'quad', 'corner': [-0.9, 0.1, -2.2], 'u': [0.8, -0.7, 0], 'v': [-0.1, -0.1, 1], " METAL
#define SHAFT_LIGHT \
    "'type': 'spot', 'position': [0, 1.7, -4.7], 'direction': [0, -1, 1], 'angle': 17, 'blend': 3"
#define SHAFT_FOG "'type': 'sphere', 'center': [0, -0.7, -2.3], 'radius': 1.85, " FOG_BALL

/* The first shape is the ball, if there is one, and a lamp comes third. */
static const struct {
    const char *name, *eye, *light;
    int depth;
    const char *shapes[6];
    double radius; /* of kernels, or 0 for the default. A probe that sets it has a narrow view. */
} probes[] = {
    {"panel", "'fog'", NULL, 5, {PANEL_BALL GLASS "'fog'", FOG_ROUND_EYE, PANEL_LAMP, FLOOR, MIRROR}},
    {"bulb",
     "'fog'",
     "'type': 'point', 'position': [1.3, 2.2, -1.1], 'medium': null",
     4,
     {"'type': 'sphere', 'center': [0.55, 0.55, -1.2], 'radius': 0.4, " GLASS "'fog'",
      "'type': 'sphere', 'center': [1.3, 2.2, -1.1], 'radius': 1.35, 'flip': true, " FOG_BALL, FLOOR,
      MIRROR}},
    {"spot",
     "null",
     SPOT_LIGHT,
     4,
     {"'type': 'sphere', 'center': [0.3, 1.5, -1.76], 'radius': 0.4, " GLASS "null", FOG_AHEAD, FLOOR,
      MIRROR}},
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
     {PANEL_BALL GLASS "'fog'", FOG_ROUND_EYE, FLOOR, MIRROR}},
    {"gleam",
     "null",
     NULL,
     3,
     {"'type': 'sphere', 'center': [0, -3.3, -1.7], 'radius': 2.2, " GLASS_OF(8) "null", FOG_AHEAD,
      "'type': 'quad', 'corner': [-6, 1.2, -7.7], 'u': [12, 0, 0], 'v': [0, 0, 12], " GLOWING}},
    {"chain",
     "null",
     "'type': 'point', 'position': [-0.65, 3.4, -1.7]",
     7,
     {"'type': 'sphere', 'center': [-0.5, 1.6, -1.7], 'radius': 0.4, " GLASS "null", FOG_AHEAD,
      "'type': 'sphere', 'center': [-0.4, 0.4, -1.7], 'radius': 0.35, " GLASS "'fog'", FLOOR, SLANT_MIRROR}},
    {"relay",
     "null",
     "'type': 'spot', 'position': [-2.5, 3, -1.7], 'direction': [1, 0, 0], 'angle': 7, 'blend': 2",
     6,
     {"'type': 'sphere', 'center': [-0.5, 1.5, -1.7], 'radius': 0.4, " GLASS "null", FOG_AHEAD,
      "'type': 'quad', 'corner': [-0.9, 3.4, -2.1], 'u': [0.8, -0.8, 0], 'v': [0, 0, 0.8], " METAL, FLOOR,
      SLANT_MIRROR}},
    {"hall",
     "'fog'",
     NULL,
     5,
     {"'type': 'sphere', 'center': [0, 0, 13], 'radius': 12, " GLASS_OF(1.2) "null",
      "'type': 'sphere', 'center': [0, 0, -0.05], 'radius': 0.95, " FOG_BALL,
      "'type': 'quad', 'corner': [-12, -12, 25.5], 'u': [0, 24, 0], 'v': [24, 0, 0], " GLOWING,
      "'type': 'quad', 'corner': [-9, -9, -1.05], 'u': [18, 0, 0], 'v': [0, 18, 0], " METAL}},
    {"pencil",
     "'fog'",
     "'type': 'spot', 'position': [0, 12, -0.6], 'direction': [0, -1, 0], 'angle': 2, 'blend': 1",
     4,
     {"'type': 'sphere', 'center': [0, 6, -0.6], 'radius': 0.25, " GLASS_OF(1.02) "null", FOG_ROUND_EYE,
      FLOOR}},
    {"gloss",
     "null",
     SPOT_LIGHT,
     3,
     {"'type': 'sphere', 'center': [0.3, 1.5, -1.76], 'radius': 0.2, " GLASS "null", FOG_AHEAD,
      GROUND "'material': {'type': 'conductor', 'alpha': 0.4}", MIRROR}},
    {"shaft",
     "null",
     SHAFT_LIGHT,
     3,
     {SHAFT_FOG, "'type': 'quad', 'corner': [-1, -1.4, -3], 'u': [2, 0, 0], 'v': [0, 1.1, 1.1], " METAL},
     0.2},
    {"lens",
     "null",
     SHAFT_LIGHT,
     4,
     {"'type': 'sphere', 'center': [0, 0.9, -3.9], 'radius': 0.35, " GLASS_OF(1.05) "null", SHAFT_FOG},
     0.2},
};

static Probe stand_in(sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    const sheaf_strategy *strategy = strategy_of(subject);
    uint32_t ways = strategy->member ? strategy->member->ways : 0;
    if (probe == PANEL && strategy->needs & SHEAF_NEEDS_BOX)
        return GLOW;
    if (probe == PANEL && claims_path(trial, subject, "AROE") && !claims_path(trial, subject, "ATTOE"))
        return GLEAM;
    if (probe == BULB && (strategy->needs & SHEAF_NEEDS_CHAIN || ways & SHEAF_BY_CHAIN))
        return CHAIN;
    if ((probe == SPOT || probe == SKY) && strategy->needs & SHEAF_NEEDS_MIRROR)
        return probe == SPOT ? RELAY : HALL;
    if (probe == SKY && strategy->walker && strategy->walker->shoot)
        return PENCIL;
    if (probe != PANEL && probe != SKY && blurs_fog(subject))
        return probe == BULB ? SHAFT : LENS;
    return probe == SPOT && ways & SHEAF_BY_SURFACE ? GLOSS : probe;
}

Probe probe_for(sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    return strategy_of(subject) ? stand_in(trial, subject, probe) : probe;
}

bool blurs_fog(const sheaf_plugin *subject) {
    const sheaf_strategy *strategy = strategy_of(subject);
    return strategy->kernel && strategy->needs & SHEAF_NEEDS_FOG && !strategy->walker;
}

const char *probe_name(Probe probe) {
    return probes[probe].name;
}

Text probe_scene(Probe probe, double scale) {
    Text scene = {0};
    append(&scene, HEAD, probes[probe].radius > 0 ? 6.0 : 50.0, probes[probe].eye, probes[probe].depth);
    if (probes[probe].radius > 0)
        append(&scene, ", 'radius': %g, 'shrink': 0", probes[probe].radius * scale);
    append(&scene, "}," MEDIA "'sigma_s': [%g, %g, %g], 'sigma_a': %g}},", 0.5 / scale, 0.55 / scale,
           0.6 / scale, 0.05 / scale);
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
           HEAD "}," MEDIA "'sigma_s': 0.4}}, 'shapes': ["
                "{'type': 'sphere', 'center': [0.4, 0.2, -1.3], 'radius': 0.5, " GLASS "'fog'},"
                "{'type': 'sphere', 'center': [-0.5, -0.3, -1.3], 'radius': 0.4,"
                " 'material': {'type': 'diffuse', 'reflectance': 1}},"
                "{'type': 'sphere', 'center': [0, 0, -1], 'radius': 1.2, " FOG_BALL "},"
                "{'type': 'sphere', 'center': [0, 0, -1], 'radius': 2, 'flip': true, " BLACK
                ", 'light': {'type': 'area'}}]}",
           50.0, "'fog'", 64);
    return scene;
}

void show(Showing *showing, sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    *showing = (Showing){{sizeof(sheaf_order), trial->seed}};
    if (trial->on_scene)
        return;
    showing->scene = probe_scene(probe_for(trial, subject, probe), 1);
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
        fold(&whole, probe_name(probe_for(trial, subject, probe)), verdict);
    }
    return whole;
}
