#include "render/limits.h"

#include "base/headroom.h"
#include "render/turn.h"

enum { CONSULT_MICROSECONDS = 2000 };

static const double WORK_UNIT = 100; /* counted nanoseconds: about one ray, and the shading where it ends */
static const double MEBIBYTE = 1 << 20;

static double bytes_held(const Limits *limits) {
    return limits->fixed_bytes + limits->stored[STORE_SHELVES] + limits->stored[STORE_MAP] +
           limits->stored[STORE_LEARNT];
}

static bool check_memory(const Limits *limits, GError **error) {
    return bytes_held(limits) <= limits->most_bytes ||
           refuse(error,
                  "the render needs at least %.0f MiB, and its limit is %g MiB; raise render.max_memory "
                  "(--max-memory), or lower the resolution",
                  ceil(bytes_held(limits) / MEBIBYTE), limits->most_bytes / MEBIBYTE);
}

/* The scene's limit or, if it gives none, the widest of the strategies' own. */
static double limit_of(double given, const Plan *plan, size_t slot) {
    double widest = given;
    for (unsigned k = 0; given < 0 && k < plan->layers->len; k++) {
        const Layer *layer = plan->layers->pdata[k];
        for (unsigned part = 0; part < layer->parts->len; part++) {
            double own = *(const double *)((const char *)layer_part(layer, part)->plugin->table + slot);
            widest = MAX(widest, own > 0 ? own : INFINITY);
        }
    }
    return widest > 0 ? widest : INFINITY;
}

static void consult(Leash *leash) {
    limits_consult(leash);
}

bool limits_start(Limits *limits, const Scene *scene, const Plan *plan, GError **error) {
    const Settings *settings = &scene->settings;
    double work = WORK_UNIT * limit_of(settings->max_work, plan, offsetof(sheaf_strategy, max_work));
    *limits = (Limits){
        .leash = {.most_work = (uint64_t)MIN(work, 0x1p63), .consult = consult},
        .most_bytes = MEBIBYTE * limit_of(settings->max_memory, plan, offsetof(sheaf_strategy, max_memory)),
        .fixed_bytes = fixed_bytes(scene, plan),
    };
    return check_memory(limits, error);
}

bool limits_fit_machine(const Limits *limits, const Scene *scene, const Plan *plan, GError **error) {
    const size_t held = scene_bytes(scene) + plan->transport->stage_bytes(plan->stage);
    return headroom_holds(limits->fixed_bytes - (double)held, "at this resolution the render", error);
}

bool limits_are_fatal(const Limits *limits) {
    return limits->cancelled || leash_overworked(&limits->leash) || !check_memory(limits, NULL);
}

void limits_begin_pass(Limits *limits, RenderContinue *proceed, void *data) {
    limits->leash.halted = limits_are_fatal(limits);
    limits->proceed = proceed;
    limits->data = data;
    limits->done = 0;
    limits->firm = false;
}

bool limits_allow(Limits *limits, unsigned thread, double done) {
    if (!thread && limits->proceed && !limits->leash.halted) {
        limits->done = done;
        limits->asked = g_get_monotonic_time();
        if (!limits->proceed(done, limits->data) && !limits->firm)
            limits->leash.halted = true;
    }
    return !limits->leash.halted;
}

void limits_consult(void *limits) {
    const Limits *own = limits;
    if (own->proceed && g_get_monotonic_time() - own->asked > CONSULT_MICROSECONDS)
        limits_allow(limits, 0, own->done);
}

bool limits_store(Limits *limits, Store store, size_t bytes) {
    limits->stored[store] = MAX(limits->stored[store], (double)bytes);
    return check_memory(limits, NULL);
}

void render_cancel(Render *render) {
    render->limits.cancelled = true;
    render->limits.leash.halted = true;
}

Usage render_usage(const Render *render) {
    return (Usage){(double)render->limits.leash.work / WORK_UNIT, bytes_held(&render->limits) / MEBIBYTE};
}

bool render_within_limits(const Render *render, GError **error) {
    const Limits *limits = &render->limits;
    if (!leash_overworked(&limits->leash))
        return check_memory(limits, error);
    return refuse(error,
                  "the render used up its budget of %g units of work in pass %u; raise render.max_work "
                  "(--max-work), or ask for fewer samples",
                  (double)limits->leash.most_work / WORK_UNIT, render->passes + 1);
}
