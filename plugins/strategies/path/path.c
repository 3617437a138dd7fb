/* path: the volumetric camera walk.
 *
 * Each ray connects to a light twice: from a point of the fog along it, and from the surface that ends it.
 * Rays that hit a lamp, cross a glowing box or leave for the sky count too, weighed against those connections
 * by the power heuristic. It cannot find a light behind glass unless a ray happens to hit it, so it never
 * finds a point light's caustics. */
#include "path.h"

#include <sheaf/connect.h>
#include <stdlib.h>

void add_radiance(const Tracer *tracer, const sheaf_vec3s *value) {
    sheaf_vec3s *radiance = &tracer->samples->radiance;
    for (size_t i = 0; i < tracer->walk.ray.count; i++) {
        size_t lane = tracer->walk.lane[i];
        vec3_put(radiance, lane, vec3_step(vec3_at(radiance, lane), vec3_at(value, i), tracer->weight));
    }
}

/* Some rays in fog go close past a point of a light, if more fog may follow. */
static void set_lures(Tracer *tracer) {
    sheaf_job *job = tracer->job;
    sheaf_walk *walk = &tracer->walk;
    uint32_t next = 0;
    for (size_t i = 0; i < walk->ray.count; i++)
        for (uint32_t event = SHEAF_ROUGH; event <= SHEAF_FOG; event++)
            next |= job->own->ahead[sheaf_after(job->own, walk->state[i], event)];
    walk->lured = next & SHEAF_ANY_FOG;
    if (!walk->lured)
        return;
    sheaf_place_lights(job, walk, DRAW_LURE, tracer->light, &tracer->lamp);
    walk->lure = tracer->lamp.position;
}

void begin_tracer(Tracer *tracer, const Path *path, sheaf_job *job, sheaf_samples *samples) {
    tracer->path = path;
    tracer->job = job;
    tracer->samples = samples;
    tracer->weight = 1;
    sheaf_walk_from_eye(&tracer->walk, samples,
                        SHEAF_ANY_SCATTERING | SHEAF_BIT(SHEAF_AREA_LIGHT) | SHEAF_BIT(SHEAF_VOLUME_LIGHT) |
                            SHEAF_BIT(SHEAF_SKY_LIGHT) | SHEAF_BIT(SHEAF_BACKDROP));
}

void trace_and_count(Tracer *tracer) {
    const Path *path = tracer->path;
    sheaf_job *job = tracer->job;
    const sheaf_scene *scene = job->scene;
    sheaf_walk *walk = &tracer->walk;
    job->host->trace(job, walk);
    tracer->lamp.count = walk->ray.count;
    tracer->lamp.moment = walk->ray.moment;
    count_hits(tracer);
    for (uint32_t k = 0; k < path->glow_count; k++)
        count_glow(tracer, &path->glows[k]);
    for (uint32_t k = 0; k < path->distant_count; k++)
        count_sky(tracer, path->distant[k]);
    if (scene->backdrop_count)
        count_backdrops(tracer);
    for (uint32_t k = 0; path->distant_count && k < scene->medium_count; k++)
        count_lit(tracer, (int32_t)k);
    if (scene->light_count && scene->medium_count)
        connect_fog(tracer);
    if (scene->light_count)
        connect_surfaces(tracer);
    if (scene->medium_count && path->distant_count < scene->light_count)
        set_lures(tracer);
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    Tracer tracer;
    begin_tracer(&tracer, self, job, samples);
    while (tracer.walk.ray.count) {
        trace_and_count(&tracer);
        job->host->land(job, &tracer.walk);
        job->host->turn(job, &tracer.walk);
    }
}

static void study_light(Path *path, const sheaf_scene *scene, int32_t index) {
    const sheaf_source *source = &scene->lights[index];
    Lamp *lamp = &path->lamps[index];
    *lamp = (Lamp){source->event, source->probability,
                   source->shape == SHEAF_NONE ? 0 : sheaf_clearance(scene->shapes[source->shape])};
    path->any_parallel |= source->event == SHEAF_PARALLEL_LIGHT;
    if (sheaf_is_distant(source->event))
        path->distant[path->distant_count++] = index;
    lamp->cone = sheaf_trait(&source->object,
                             source->event == SHEAF_FOCUSED_LIGHT ? SHEAF_TRAIT_POINT : SHEAF_TRAIT_BEAM);
    if (source->event != SHEAF_VOLUME_LIGHT)
        return;
    Glow *glow = &path->glows[path->glow_count++];
    const sheaf_box *box = sheaf_trait(&source->object, SHEAF_TRAIT_BOX);
    *glow = (Glow){sheaf_box_slabs(box), index, (float)(source->probability / fabs(sheaf_box_volume(box)))};
    const sheaf_dvec3 *across = glow->slabs.across; /* 4 volume / surface, by Cauchy's formula */
    lamp->chord = (float)(2 / (dvec3_length(across[0]) + dvec3_length(across[1]) + dvec3_length(across[2])));
}

static bool choose_estimator(Path *path, const sheaf_setup *setup) {
    static const struct {
        const char *name;
        float trust;
    } estimators[] = {{"mis", 1}, {"light", INFINITY}, {"bsdf", 0}};
    for (size_t k = 0; k < sizeof estimators / sizeof *estimators; k++) {
        path->trust = estimators[k].trust;
        if (!path->estimator || !strcmp(path->estimator, estimators[k].name))
            return true;
    }
    return setup->refuse(setup, "\"estimator\" must be \"mis\", \"light\" or \"bsdf\"");
}

bool path_init(void *self, const sheaf_setup *setup) {
    Path *path = self;
    const sheaf_scene *scene = setup->scene;
    path->lamps = calloc(scene->light_count + 1, sizeof *path->lamps);
    path->distant = calloc(scene->light_count + 1, sizeof *path->distant);
    path->translucent = calloc(scene->material_count + 1, sizeof *path->translucent);
    path->lit = calloc(scene->medium_count + 1, sizeof(const sheaf_lit *));
    if (!path->lamps || !path->distant || !path->translucent || !path->lit || !find_uneven(path, scene))
        return setup->refuse(setup, "out of memory");
    for (uint32_t k = 0; k < scene->medium_count; k++)
        path->lit[k] = sheaf_trait(&scene->media[k], SHEAF_TRAIT_LIT);
    for (uint32_t k = 0; k < scene->light_count; k++)
        study_light(path, scene, (int32_t)k);
    for (uint32_t k = 0; scene->light_count > 1 && k < scene->material_count; k++)
        path->translucent[k] = sheaf_is_translucent(&scene->materials[k]);
    return choose_estimator(path, setup);
}

void path_destroy(void *self) {
    Path *path = self;
    free(path->lamps);
    free(path->distant);
    free(path->translucent);
    free(path->uneven);
    free(path->lit);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(Path, estimator, STRING, 0, 0,
                "\"mis\", or only \"light\" or \"bsdf\" samples where both can find a light", 0),
    SHEAF_PARAM(Path, global_share, FLOAT, 0, 1,
                "of the choices of a light, those that go by power and ignore the place", 0.1),
    {0},
};

static const char DAYLIGHT[] = "[HK] S* E | [UH] D+ E", STUDIO[] = "[AHK] S* E | [AH] D+ E",
                  DIRECT[] = "[AGHK] S* E | L [DV] E", CAUSTICS[] = "[AGH] S+ .* E";

static const sheaf_claim claims[] = {
    /* One class each, since a ray that looks for the light is also the next bounce. */
    {STUDIO, 92, "wide lamps on matte surfaces, in the open"},
    {DAYLIGHT, 91, "daylight on surfaces"},
    {DIRECT, 90, "lamps and direct light"},
    {"[GHK] S* E | A E | L [DV] E", 89, "direct light, and lamps that are seen directly"},
    {"L [DV] S+ E", 80, "direct light, seen through glass or in a mirror"},
    {"L [DV] .* S E", 70, "indirect light, seen through glass or in a mirror"},
    {"L [DV] .* D E", 60, "indirect light on surfaces"},
    {"L [DV] .* E", 40, "indirect light in fog"},
    {CAUSTICS, SHEAF_BY_CHANCE, "caustics of lamps that a ray can hit"},
    {0},
};

static uint32_t rate(const sheaf_scene *scene, const sheaf_claim *claim) {
    static const uint32_t of_caustics[] = {
        [SMALL_LIGHTS] = SHEAF_BY_CHANCE, [BROAD_LIGHTS] = SHEAF_BY_CHANCE + 2, [EVEN_SKIES] = 91};
    if (claim->pattern == STUDIO && !(has_lights(scene, SHEAF_BIT(SHEAF_AREA_LIGHT)) && is_studio(scene)))
        return 0;
    if (claim->pattern == DAYLIGHT && !(scene->outdoors && has_lights(scene, SHEAF_ANY_DISTANT)))
        return 30;
    if (claim->pattern == DIRECT && has_only_tiny_lamps(scene))
        return SHEAF_BY_CHANCE;
    return claim->pattern == CAUSTICS ? of_caustics[breadth_of_lights(scene)] : claim->quality;
}

static const sheaf_plugin path = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "path",
    .help = "the camera walk, with light sampling in fog and on surfaces",
    .params = params,
    .instance_size = sizeof(Path),
    .init = path_init,
    .destroy = path_destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .automatic = true,
            .distant = true,
            .claims = claims,
            .rate = rate,
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker),
                                            .gather = gather,
                                            .density = mixture_density},
        },
};

SHEAF_PLUGINS(&path, &grid_plugin, &glints_plugin);
