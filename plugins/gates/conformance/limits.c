/* limits: scenes in which the answer is known, or is that of a simpler scene. */
#include "oracle.h"
#include "probes.h"

static sheaf_order order_of(const sheaf_plugin *subject, const Text *scene) {
    return (sheaf_order){sizeof(sheaf_order), .scene = scene->at, .plan = subject->name};
}

static bool read_ones(sheaf_trial *trial, const Side *side, double *cells) {
    (void)trial, (void)side;
    for (size_t cell = 0; cell < CELLS; cell++)
        cells[cell] = 1;
    return true;
}

/* The oracle adds whatever the subject does not claim. */
static sheaf_verdict white_furnace(sheaf_trial *trial, const sheaf_plugin *subject) {
    if (blurs_fog(subject))
        return SKIPPED("too few of its photons would be seen");
    Text scene = furnace_scene();
    Text plan = {0};
    append(&plan, "%s,naive", subject->name);
    Comparison comparison = {{order_of(subject, &scene)}, .parts = 1, .brief = true};
    face_oracle(trial, subject, &comparison);
    comparison.subject.order.plan = plan.at;
    comparison.reference.read = read_ones;
    return compare(trial, &comparison);
}

/* All of a narrow spot goes through a ball that does not bend it. */
static sheaf_verdict vanishing_glass(sheaf_trial *trial, const sheaf_plugin *subject) {
    if (!claims_path(trial, subject, "FTTOE"))
        return SKIPPED("it claims no such caustic");
    bool narrow = blurs_fog(subject); /* the lens has such a spot already */
    Text scene = probe_scene(narrow ? LENS : SPOT, 1);
    Comparison comparison = {{order_of(subject, &scene)}, .parts = 1, .brief = true};
    face_oracle(trial, subject, &comparison);
    const char *with[] = {"shapes.0.material.eta=1.00002", narrow ? NULL : "lights.0.angle=6",
                          "lights.0.blend=2", NULL};
    const char *without[] = {"shapes.0.center=[0,9,9]", with[1], with[2], NULL};
    comparison.subject.order.paths = "L T T V E";
    comparison.subject.order.changes = with;
    comparison.reference.order.paths = "L V E";
    comparison.reference.order.changes = without;
    return compare(trial, &comparison);
}

/* A walk that waits for a collision finds nothing here, and the oracle is such a walk. */
static sheaf_verdict vanishing_fog(sheaf_trial *trial, const sheaf_plugin *subject) {
    bool direct = claims_path(trial, subject, "FOE");
    if (!direct && !claims_path(trial, subject, "FTTOE"))
        return SKIPPED("it claims no such light");
    Text scene = probe_scene(blurs_fog(subject) ? (direct ? SHAFT : LENS) : SPOT, 1);
    Comparison comparison = {
        {order_of(subject, &scene)}, .parts = 1, .brief = true, .may_find_nothing = true};
    comparison.subject.order.paths = direct ? "L V E" : "L T T V E";
    comparison.subject.order.changes =
        (const char *[]){"media.fog.sigma_s=1e-7", "media.fog.sigma_a=0", NULL};
    face_oracle(trial, subject, &comparison);
    comparison.reference.order.plan = ALL_PHOTONS;
    return compare(trial, &comparison);
}

/* Both sides draw the same random numbers, so the bars are tight even where the noise is great.
 * The radius of kernels scales with the scene, and so their bias is the same on both. */
static sheaf_verdict rescaled(sheaf_trial *trial, const sheaf_plugin *subject, double scale) {
    if (strategy_of(subject)->bias != SHEAF_UNBIASED && !strategy_of(subject)->kernel)
        return SKIPPED("its bias may have a length of its own");
    sheaf_verdict verdict = {SHEAF_SKIP};
    for (Probe probe = PROBES; probe-- > 0 && verdict.outcome == SHEAF_SKIP;) {
        Text scene = probe_scene(probe_for(trial, subject, probe), scale);
        Text usual = probe_scene(probe_for(trial, subject, probe), 1);
        Comparison comparison = {
            {order_of(subject, &scene)}, {order_of(subject, &usual)}, .parts = PROBES, .brief = true};
        verdict = compare(trial, &comparison);
    }
    if (verdict.outcome == SHEAF_FAIL && subject->params && subject->params->name)
        return sheaf_verdict_of(SHEAF_WARN, "unless a parameter is a length, it is wrong: %s", verdict.cause);
    return verdict;
}

static sheaf_verdict huge_scene(sheaf_trial *trial, const sheaf_plugin *subject) {
    return rescaled(trial, subject, 1000);
}

static sheaf_verdict tiny_scene(sheaf_trial *trial, const sheaf_plugin *subject) {
    return rescaled(trial, subject, 0.001);
}

static const struct {
    const char *name;
    sheaf_verdict (*run)(sheaf_trial *trial, const sheaf_plugin *subject);
} limits[] = {
    {"a white furnace", white_furnace},       {"glass of index 1", vanishing_glass},
    {"vanishing fog", vanishing_fog},         {"1000 times the size", huge_scene},
    {"a thousandth of the size", tiny_scene},
};

static bool applies(const void *self, const sheaf_plugin *subject) {
    return is_strategy(self, subject) && strategy_of(subject)->bias != SHEAF_BIASED;
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    sheaf_verdict verdict = {0};
    fold(&verdict, limits[trial->index].name, limits[trial->index].run(trial, subject));
    return verdict;
}

static uint32_t cases(const void *self, const sheaf_plugin *subject) {
    (void)self, (void)subject;
    return COUNT(limits);
}

GATE(limits, "a furnace, vanishing glass and fog, and huge and tiny scenes give the known answer", applies,
     run, cases);
