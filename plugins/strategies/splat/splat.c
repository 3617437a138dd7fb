/* splat: exact beam splatting.
 *
 * It follows light paths of any length. Each stretch in fog is projected into the image and integrated along
 * its line, pixel by pixel, with no kernel; each rough surface on the way is connected to the eye. It cannot
 * find anything that is seen through glass or in a mirror. */
#include <stdlib.h>

#include "smoke.h"

bool splat_init(Splat *splat, const sheaf_setup *setup, bool veiled) {
    const sheaf_scene *scene = setup->scene;
    splat->fogs = calloc(scene->medium_count + 1, sizeof *splat->fogs);
    splat->smokes = calloc(scene->medium_count + 1, sizeof(const sheaf_uneven *));
    if (!splat->fogs || !splat->smokes)
        return setup->refuse(setup, "out of memory");
    for (uint32_t k = 0; k < scene->medium_count; k++) {
        const sheaf_homogeneous *fog = sheaf_trait(&scene->media[k], SHEAF_TRAIT_HOMOGENEOUS);
        const sheaf_uneven *smoke = sheaf_trait(&scene->media[k], SHEAF_TRAIT_UNEVEN);
        splat->smokes[k] = veiled ? smoke : NULL;
        splat->fogs[k] = fog ? *fog : (sheaf_homogeneous){.sigma_t = vec3_all(1e-30F)};
        if (smoke)
            splat->fogs[k] =
                (sheaf_homogeneous){vec3_all(veiled ? 1 : 0), vec3_all(smoke->extinction), smoke->g};
        splat->smoky |= splat->smokes[k] != NULL;
        splat->pointwise |= !fog && !splat->smokes[k];
    }
    return targets_init(splat, setup);
}

static bool init(void *self, const sheaf_setup *setup) {
    return splat_init(self, setup, true);
}

void splat_destroy(void *self) {
    Splat *splat = self;
    free(splat->fogs);
    free(splat->smokes);
    free(splat->outlooks);
    targets_destroy(self);
}

static uint32_t note_planes(const void *self) {
    return NOTE_PLANES + (((const Splat *)self)->smoky ? sizeof(Veil) / sizeof(float) : 0);
}

static void lure_to_eyes(const Volley *volley, sheaf_walk *walk) {
    const sheaf_camera *camera = volley->job->scene->camera;
    walk->lured = !camera->orthographic;
    memset(&walk->lure, 0, sizeof walk->lure);
    for (size_t i = 0; sheaf_has_lens(camera) && i < walk->ray.count; i++)
        vec3_put(&walk->lure, i, sheaf_eye_at(camera, volley->lens[walk->lane[i]]));
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    const Splat *splat = self;
    const Outlook outlook = plain_outlook(job->scene);
    Volley volley;
    sheaf_walk walk;
    start_volley(&volley, &splat->targets, job, &walk, first, count);
    connect_lamps(&volley);
    while (walk.ray.count) {
        job->host->trace(job, &walk);
        keep_beams(splat, &volley, &outlook, &walk);
        connect_surfaces(&volley, &outlook, &walk);
        lure_to_eyes(&volley, &walk);
        job->host->land(job, &walk);
        job->host->turn(job, &walk);
    }
}

static const char LAMPS[] = "A E", SPOTS[] = "F O E", WIDE_LAMPS[] = "[AP] V E",
                  LASERS[] = "F ([DV] .*)? [DV] E", INDIRECT_FOG[] = "L [DV] .* V E";

static uint32_t rate(const sheaf_scene *scene, const sheaf_claim *claim) {
    if (claim->pattern == SPOTS && !has_only_narrow_spots(scene))
        return 45;
    if (claim->pattern == WIDE_LAMPS && !has_only_wide_lamps(scene))
        return 0;
    if (claim->pattern == INDIRECT_FOG && count_distant(scene))
        return 35;
    if (claim->pattern == LASERS && !has_laser(scene))
        return 0;
    return claim->pattern == LAMPS && has_large_lamp(scene) ? 20 : claim->quality;
}

static const sheaf_claim claims[] = {
    {LAMPS, 95, "lamps, best if small"},
    {SPOTS, 92, "the beams of narrow spots"},
    {"L S+ D E", 90, "caustics on surfaces"},
    /* One class, since the way through the glass is most of the cost of each part. */
    {"L S+ (O | [DV] .* [DV]) E", 74, "caustics in fog, and what caustics light"},
    {"L S+ N E", 50, "caustics in near fog"},
    {"L V E", 50, "direct light in fog"},
    {INDIRECT_FOG, 50, "indirect light in fog"},
    {"L .* D E", 30, "other light on surfaces"},
    {WIDE_LAMPS, 92, "the glow of wide lamps in fog"},
    {LASERS, 95, "the light of a thin spot"},
    {0},
};

static const sheaf_plugin splat = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "splat",
    .help = "light paths, with each beam integrated exactly across the image",
    .instance_size = sizeof(Splat),
    .init = init,
    .destroy = splat_destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .automatic = true,
            .distant = true,
            .claims = claims,
            .rate = rate,
            .walker =
                &(const sheaf_walker){
                    .size = sizeof(sheaf_walker),
                    .shoot = shoot,
                    .draw = draw,
                    .density = splat_density,
                    .survey = survey,
                    .note_planes = note_planes,
                },
        },
};

static const char BOUNCED_INTO_FOG[] = "L (.* [DV] | [DV] .*) V E", SUN_CAUSTICS[] = "[UH] S+ .* [DV] [DV] E";

static uint32_t rate_both_ways(const sheaf_scene *scene, const sheaf_claim *claim) {
    if (claim->pattern == SUN_CAUSTICS)
        return claim->quality;
    return (claim->pattern == BOUNCED_INTO_FOG ? fog_needs_both_ways : surfaces_need_both_ways)(scene)
               ? claim->quality
               : 15;
}

static const sheaf_plugin both_ways = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "both-ways",
    .help = "camera walks, light paths and connections between them, weighed against each other",
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .automatic = true,
            .claims = (const sheaf_claim[]){{"L (.* [DV] | [DV] .*) D E", 75, "indirect light on surfaces"},
                                            {BOUNCED_INTO_FOG, 75,
                                             "indirect light in fog, where beams alone are poor"},
                                            {SUN_CAUSTICS, 75, "what the caustics of a sun or sky light"},
                                            {0}},
            .distant = true,
            .preset = "path+splat+virtual-lights",
            .rate = rate_both_ways,
        },
};

SHEAF_PLUGINS(&splat, &mirror_splat, &both_ways, &virtual_lights, &surface_photon_map, &photon_beams);
