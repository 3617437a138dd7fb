/* mirror-splat: what `splat` finds, as the eye sees it in a flat mirror. */
#include <stdlib.h>

#include "splat.h"

enum {
    LOOKS = 4,        /* mirrors that one step of a batch of paths is seen in, at most */
    MANY_MIRRORS = 64 /* in view, beyond which each gets too few */
};

static bool init(void *self, const sheaf_setup *setup) {
    Splat *splat = self;
    if (!splat_init(splat, setup, false)) /* a veil knows only the straight way from the eye */
        return false;
    splat->outlooks = calloc(setup->scene->mirror_count, sizeof *splat->outlooks);
    if (!splat->outlooks)
        return setup->refuse(setup, "out of memory");
    splat->outlook_count = find_outlooks(setup->scene, splat->outlooks);
    return true;
}

static uint32_t note_planes(const void *self) {
    (void)self;
    return MIRROR_NOTE_PLANES;
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    const Splat *splat = self;
    const uint32_t mirrors = splat->outlook_count, looks = mirrors < LOOKS ? mirrors : LOOKS;
    if (!mirrors)
        return;
    Volley volley;
    sheaf_walk walk;
    start_volley(&volley, &splat->targets, job, &walk, first, count);
    while (walk.ray.count) {
        job->host->trace(job, &walk);
        const uint32_t start = sheaf_branch(sheaf_branch(~job->stream, first), walk.step) % mirrors;
        for (uint32_t k = 0; k < looks; k++) {
            Outlook outlook = splat->outlooks[(start + k) % mirrors];
            outlook.weight = (float)mirrors / (float)looks;
            keep_beams(splat, &volley, &outlook, &walk);
            connect_surfaces(&volley, &outlook, &walk);
        }
        job->host->land(job, &walk);
        job->host->turn(job, &walk);
    }
}

static const char LASERS[] = "F ([DV] .*)? [DV] W E";

static uint32_t rate(const sheaf_scene *scene, const sheaf_claim *claim) {
    const uint32_t mirrors = find_outlooks(scene, NULL);
    if (mirrors > MANY_MIRRORS)
        return SHEAF_BY_CHANCE;
    return claim->pattern == LASERS && !(mirrors && has_laser(scene)) ? 0 : claim->quality;
}

const sheaf_plugin mirror_splat = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "mirror-splat",
    .help = "light paths, with each beam integrated across its image in a flat mirror",
    .instance_size = sizeof(Splat),
    .init = init,
    .destroy = splat_destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_MIRROR,
            .automatic = true,
            .distant = true,
            .claims = (const sheaf_claim[]){{"L S+ [DV] W E", 85, "caustics, seen in a flat mirror"},
                                            {"L S+ [DV] .* [DV] W E", 60,
                                             "what caustics light, seen in a flat mirror"},
                                            {"L .* [DV] W E", 30, "other light, seen in a flat mirror"},
                                            {LASERS, 85, "the light of a thin spot, seen in a flat mirror"},
                                            {0}},
            .rate = rate,
            .walker =
                &(const sheaf_walker){
                    .size = sizeof(sheaf_walker),
                    .shoot = shoot,
                    .draw = draw,
                    .survey = survey,
                    .note_planes = note_planes,
                },
        },
};
