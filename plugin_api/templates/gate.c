/* @NAME@: a gate that fails a strategy whose image does not change with the seed. Such a strategy draws its
 * random numbers from something other than the streams that it is given, so separate renders never average
 * out. sheaf check path --gate @NAME@      or, in a scene: "gates": ["@NAME@"]
 *
 * A gate says which plugins it applies to, and puts each on trial. sheaf/gate.h lists what the host lends it.
 * It runs in a process of its own, under a time limit. */
#include <sheaf/gate.h>
#include <sheaf/maths/vec3.h>

/* A lamp over a glass ball and a floor, in fog: most strategies find some light in it. */
static const char *const SCENE =
    "{\"version\": 1, \"film\": {\"width\": 16, \"height\": 16},"
    " \"camera\": {\"from\": [0, 0, 6], \"to\": [0, 0, 0]},"
    " \"medium\": \"air\", \"media\": {\"air\": {\"type\": \"homogeneous\", \"sigma_a\": 0.1}},"
    " \"lights\": [{\"type\": \"point\", \"position\": [0, 2, 0]}],"
    " \"shapes\": [{\"type\": \"sphere\", \"material\": {\"type\": \"dielectric\"}},"
    "   {\"type\": \"quad\", \"corner\": [-4, -2, 4], \"u\": [8, 0, 0], \"v\": [0, 0, -8]}]}";

static bool applies(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_STRATEGY;
}

static double energy_of(const sheaf_picture *picture) {
    double energy = 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        energy += vec3_sum(picture->pixels[i]);
    return energy;
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    double energy[2];
    for (uint32_t k = 0; k < 2; k++) {
        sheaf_order order = {.size = sizeof order, .seed = trial->seed + k, .passes = 1};
        if (!trial->on_scene) { /* else the user's scene and plan stay */
            order.scene = SCENE;
            order.plan = subject->name;
        }
        const sheaf_picture *picture = trial->render(trial, &order);
        if (!picture)
            return sheaf_verdict_of(SHEAF_SKIP, "%s", trial->error);
        energy[k] = energy_of(picture);
    }
    if (energy[0] == 0 && energy[1] == 0)
        return sheaf_verdict_of(SHEAF_SKIP, "it finds no light in the scene");
    return sheaf_verdict_of(energy[0] == energy[1] ? SHEAF_FAIL : SHEAF_PASS,
                            "two seeds give the energies %.9g and %.9g", energy[0], energy[1]);
}

static const sheaf_plugin plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_GATE,
    .name = "@NAME@",
    .help = "another seed gives another image",
    .table =
        &(const sheaf_gate){.size = sizeof(sheaf_gate), .applies = applies, .run = run, .takes_scenes = true},
};

SHEAF_PLUGINS(&plugin);
