/* grid: anti-aliased stills in one pass, from camera rays on a fixed grid.
 *
 * A ray that first meets a reflective surface makes `reflection_attempts` walks, each as `path` would, up to
 * the first matte surface. Any other ray has only direct light, which is the same in every attempt. So it is
 * found once and reused. */
#include <stdlib.h>

#include "path.h"

enum { MOST_INTERFACES = 1024 };

static const double REUSE_WORK = 1; /* nanoseconds a lane */
static const float GLOBAL_SHARE = 0.1F;

typedef struct {
    int32_t primary_samples, reflection_attempts, light_samples;
    bool reuse;

    Path path;
    bool *reflective; /* by material */
    bool any_reflective;
    uint32_t direct_walks; /* for a ray that is not reflected */
} Grid;

static bool is_reflective(const Grid *grid, const sheaf_vertices *at, size_t i) {
    return at->shape[i] != SHEAF_NONE && at->scatterer[i] != SHEAF_NONE && grid->reflective[at->scatterer[i]];
}

/* What the camera rays of a batch meet first. */
typedef struct {
    bool reflected[SHEAF_BATCH];
    uint32_t reflections;
    bool empty; /* nothing at all, not even fog */
} Sight;

/* A ray that has arrived stays as it is, and so finds the same surface again. */
static Sight look(const Grid *grid, sheaf_job *job, const sheaf_samples *samples) {
    sheaf_rays rays = samples->rays;
    sheaf_vertices hits;
    Sight sight = {.empty = !grid->path.glow_count};
    bool passing = true;
    for (unsigned crossed = 0; passing && crossed < MOST_INTERFACES; crossed++) {
        job->host->intersect(job, &rays, &hits);
        passing = sheaf_pass_interfaces(&rays, &hits);
        sight.empty &= !passing;
    }
    for (size_t i = 0; i < rays.count; i++) {
        sight.reflections += sight.reflected[i] = is_reflective(grid, &hits, i);
        sight.empty &= hits.shape[i] == SHEAF_NONE && rays.medium[i] == SHEAF_NONE;
    }
    return sight;
}

/* A ray that leaves a matte surface may still hit a light. It has no depth left for anything else. */
static void turn_or_end(const Grid *grid, sheaf_job *job, sheaf_walk *walk) {
    bool spent[SHEAF_BATCH];
    for (size_t i = 0; i < walk->ray.count; i++)
        spent[walk->lane[i]] = walk->vertex.shape[i] != SHEAF_NONE &&
                               walk->vertex.lobes[i] != SHEAF_LOBE_PASS &&
                               !is_reflective(grid, &walk->vertex, i);
    job->host->turn(job, walk);
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (!spent[walk->lane[i]])
            continue;
        vec3_put(&walk->throughput, i,
                 vec3_if(walk->depth[i] >= job->scene->min_depth, vec3_at(&walk->throughput, i)));
        walk->depth[i] = job->scene->max_depth;
    }
}

/* Adds the mean of so many walks to the samples that are `reflected`, or to those that are not. */
static void add_walks(const Grid *grid, sheaf_job *job, sheaf_samples *samples, const bool *reflected,
                      bool kind, uint32_t walks) {
    Tracer tracer;
    sheaf_walk *walk = &tracer.walk;
    for (uint32_t number = 0; number < walks && !job->host->halted(job); number++) {
        begin_tracer(&tracer, &grid->path, job, samples);
        tracer.weight = 1 / (float)walks;
        walk->wanted &= kind ? ~0U : SHEAF_ANY_LIGHT;
        for (size_t i = 0; i < walk->ray.count; i++) {
            walk->index[i] = walk->index[i] * walks + number;
            const float taken = reflected[i] == kind ? 1.0F : 0.0F;
            walk->ray.length[i] *= taken;
            vec3_put(&walk->throughput, i, vec3_all(taken));
        }
        while (walk->ray.count) {
            trace_and_count(&tracer);
            job->host->land(job, walk);
            turn_or_end(grid, job, walk);
        }
    }
}

/* Every attempt adds its light in turn, whether that is reused or found again. */
static void add_direct(const Grid *grid, sheaf_job *job, sheaf_samples *samples, const Sight *sight) {
    const uint32_t count = samples->rays.count;
    sheaf_dvec3s sum = {0};
    for (int32_t attempt = 0; attempt < grid->reflection_attempts; attempt++) {
        if (!attempt || !grid->reuse) {
            samples->radiance = (sheaf_vec3s){0};
            add_walks(grid, job, samples, sight->reflected, false, sight->empty ? 1 : grid->direct_walks);
        }
        SHEAF_LANES(i, count)
            dvec3_put(&sum, i, dvec3_add(dvec3_at(&sum, i), vec3_widen(vec3_at(&samples->radiance, i))));
        job->work += REUSE_WORK * count;
    }
    const double share = 1.0 / grid->reflection_attempts;
    SHEAF_LANES(i, count)
        vec3_put(&samples->radiance, i, dvec3_narrow(dvec3_scale(dvec3_at(&sum, i), share)));
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    const Grid *grid = self;
    const Sight sight =
        grid->any_reflective || grid->direct_walks > 1 ? look(grid, job, samples) : (Sight){0};
    if (sight.reflections < samples->rays.count)
        add_direct(grid, job, samples, &sight);
    if (sight.reflections)
        add_walks(grid, job, samples, sight.reflected, true, (uint32_t)grid->reflection_attempts);
}

static uint32_t side(const void *self) {
    return (uint32_t)sqrt(((const Grid *)self)->primary_samples);
}

/* Whether one walk finds direct light without noise. */
static bool is_sharp(const sheaf_scene *scene) {
    bool sharp = !scene->medium_count && scene->light_count <= FEW_LIGHTS;
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++)
        sharp &= light->event <= SHEAF_FOCUSED_LIGHT || light->event == SHEAF_PARALLEL_LIGHT;
    return sharp;
}

static bool init(void *self, const sheaf_setup *setup) {
    Grid *grid = self;
    const sheaf_scene *scene = setup->scene;
    if (grid->primary_samples != 1 && grid->primary_samples != 4 && grid->primary_samples != 16)
        return setup->refuse(setup, "\"primary_samples\" must be 1, 4 or 16, not %d", grid->primary_samples);
    grid->reflective = calloc(scene->material_count + 1, sizeof *grid->reflective);
    if (!grid->reflective)
        return setup->refuse(setup, "out of memory");
    for (uint32_t k = 0; k < scene->material_count; k++) {
        const sheaf_object *material = &scene->materials[k];
        uint32_t lobes = ((const sheaf_material *)material->plugin->table)->lobes(material->self);
        grid->reflective[k] = lobes & ~SHEAF_LOBE_PASS && !sheaf_trait(material, SHEAF_TRAIT_MATTE);
        grid->any_reflective |= grid->reflective[k];
    }
    grid->direct_walks = is_sharp(scene) ? 1 : (uint32_t)grid->light_samples;
    grid->path.global_share = GLOBAL_SHARE;
    return path_init(&grid->path, setup);
}

static void destroy(void *self) {
    Grid *grid = self;
    path_destroy(&grid->path);
    free(grid->reflective);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(Grid, primary_samples, INT, 1, 16, "camera rays in a pixel: 1, 4 or 16", 1),
    SHEAF_PARAM(Grid, reflection_attempts, INT, 1, 64, "walks from each reflective surface that they meet",
                4),
    SHEAF_PARAM(Grid, light_samples, INT, 1, 256, "samples of soft shadows, sky and fog for each other ray",
                4),
    SHEAF_PARAM(Grid, reuse, BOOL, 0, 1, "shade those once for all attempts; the image is the same", 1),
    {0},
};

const sheaf_plugin grid_plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "grid",
    .help = "a still in one pass: direct light and reflections, from camera rays on a fixed grid",
    .params = params,
    .instance_size = sizeof(Grid),
    .init = init,
    .destroy = destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_BIASED,
            .distant = true,
            .claims =
                (const sheaf_claim[]){
                    {"[AGHK] [DS]* E | L [DV] [DS]* E", 20, "direct light and its reflections"}, {0}},
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather, .grid = side},
            .max_work = 1e9,
            .max_memory = 384,
            .omits = "the light that matte surfaces get from other surfaces",
        },
};
