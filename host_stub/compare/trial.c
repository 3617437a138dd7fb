#include "compare/trial.h"

#include <sheaf/maths/random.h>
#include <time.h>

static uint64_t seed_for(uint64_t base, unsigned trial, unsigned run) {
    uint32_t branch = sheaf_branch(sheaf_hash(trial + 1), run);
    return base ^ ((uint64_t)sheaf_hash(branch) << 32U | branch);
}

/* Each run has a scene of its own, since a strategy's instance may keep state. */
Trial *trial_new(const Bench *bench, const char *strategies, unsigned number, GError **error) {
    g_autoptr(Trial) trial = g_new0(Trial, 1);
    while (trial->count < bench->runs) {
        Run *run = &trial->runs[trial->count++];
        run->scene = scene_build(bench->tree, bench->registry, error);
        if (!run->scene)
            return NULL;
        run->scene->settings.strategies = strategies;
        run->scene->settings.seed = seed_for(run->scene->settings.seed, number, trial->count);
        run->scene->settings.shown = false;
        run->plan = plan_remake(run->scene, bench->registry, &(Handover){.threads = bench->threads}, error);
        run->render = run->plan ? render_new(run->scene, run->plan, bench->threads, error) : NULL;
        if (!run->render)
            return NULL;
    }
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial) {
    for (Run *run = trial->runs; run < trial->runs + trial->count; run++) {
        g_clear_pointer(&run->render, render_free);
        g_clear_pointer(&run->plan, plan_free);
        g_clear_pointer(&run->scene, scene_free);
    }
    g_free(trial);
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool trial_advance(Trial *trial, RenderContinue *proceed, void *data) {
    double began = seconds_on(CLOCK_MONOTONIC), cpu_began = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    for (unsigned k = 0; k < trial->count; k++)
        if (!render_pass(trial->runs[k].render, proceed, data))
            return false;
    trial->passes++;
    trial->seconds += seconds_on(CLOCK_MONOTONIC) - began;
    trial->cpu_seconds += seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_began;
    return true;
}

GPtrArray *trial_images(const Trial *trial) {
    GPtrArray *images = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    for (const Run *run = trial->runs; run < trial->runs + trial->count; run++)
        g_ptr_array_add(images, image_new(run->scene->view.camera->width, run->scene->view.camera->height,
                                          render_image(run->render)));
    return images;
}
