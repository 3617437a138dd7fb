/* surface-photon-map: a progressive photon map for rough surfaces.
 *
 * In each pass, light paths store a photon at every rough surface. A camera ray follows glass and mirrors to
 * its first rough surface, and scatters the photons within the radius toward the eye. */
#include "halves.h"
#include "splat.h"

/* A photon counts if its surface goes on from the camera's: not round a corner, nor a sheet above it. */
static const float LEAST_ALIGNMENT = 0.7F, MOST_HEIGHT = 0.3F; /* a cosine; a share of the radius */
static const double PHOTON_WORK = 6;                           /* nanoseconds */

typedef struct {
    sheaf_vec3 flux;   /* per unit of area across the shading normal */
    sheaf_vec3 source; /* the direction that it came from */
    sheaf_vec3 normal;
    uint32_t hero;
    uint64_t tag;
} Photon;

static sheaf_vec3 arriving(const sheaf_walk *walk, size_t i) {
    return vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i));
}

/* Even in a hole, since a camera walk counts the surface's coverage already. */
static bool meets_rough(const sheaf_scene *scene, const sheaf_vertices *hits, size_t i) {
    uint32_t lobes = hits->lobes[i];
    return (lobes == SHEAF_LOBE_PASS ? sheaf_shape_lobes(scene, scene->shapes[hits->shape[i]]) : lobes) &
           SHEAF_LOBE_ROUGH;
}

static void store_photon(const Volley *volley, const sheaf_walk *walk, size_t i) {
    sheaf_job *job = volley->job;
    if (!meets_rough(job->scene, &walk->vertex, i))
        return;
    Photon *photon =
        job->host->store(job, walk, i, SHEAF_ROUGH, vec3_at(&walk->vertex.position, i), sizeof(Photon));
    if (!photon)
        return;
    sheaf_vec3 source = vec3_neg(vec3_at(&walk->ray.direction, i));
    sheaf_vec3 normal = vec3_at(&walk->vertex.normal, i);
    float shading = sheaf_ratio(fabsf(vec3_dot(source, vec3_at(&walk->vertex.shading, i))),
                                fabsf(vec3_dot(source, normal)));
    *photon = (Photon){vec3_scale(arriving(walk, i), volley->flux[walk->lane[i]] * shading), source, normal,
                       hero_taken(walk, i), volley->lots.tag[walk->lane[i]]};
}

static void prepare(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    walk_from_lights(self, job, first, count, store_photon);
}

/* The photons round one point of a camera walk. */
typedef struct {
    sheaf_scatter scatter;
    sheaf_vec3s flux, normal;
} Gathered;

static void unpack(const sheaf_nearby *nearby, const sheaf_walk *walk, size_t i, Gathered *gathered) {
    sheaf_vec3 factor[HEROES + 1];
    match_heroes(walk, i, factor);
    for (size_t k = 0; k < nearby->count; k++) {
        const Photon *photon = nearby->record[k];
        vec3_put(&gathered->flux, k, vec3_mul(photon->flux, factor[photon->hero]));
        vec3_put(&gathered->scatter.onward, k, photon->source);
        vec3_put(&gathered->normal, k, photon->normal);
    }
}

static void scatter_to_eye(sheaf_scatter_call *lobe, const sheaf_job *job, const sheaf_walk *walk, size_t i,
                           sheaf_scatter *scatter) {
    const sheaf_object *material = &job->scene->materials[walk->vertex.scatterer[i]];
    const sheaf_vec3 shading = vec3_at(&walk->vertex.shading, i);
    const sheaf_vec3 back = vec3_neg(vec3_at(&walk->ray.direction, i));
    scatter->from_light = false;
    SHEAF_LANES(k, scatter->count) {
        sheaf_moment_copy(&scatter->moment, k, &walk->ray.moment, i);
        vec3_put(&scatter->position, k, vec3_at(&walk->vertex.position, i));
        vec3_put(&scatter->normal, k, shading);
        vec3_put(&scatter->back, k, back);
    }
    SHEAF_LANES(k, job->scene->shapes[walk->vertex.shape[i]]->charted ? scatter->count : 0)
        sheaf_chart_copy(scatter, k, &walk->vertex, i);
    lobe(material->self, scatter);
}

/* By Epanechnikov's kernel. A ball cuts the same area out of a sphere as out of a plane. */
static sheaf_vec3 radiance_by(sheaf_scatter_call *lobe, sheaf_job *job, const sheaf_walk *walk, size_t i,
                              const sheaf_nearby *nearby) {
    Gathered gathered;
    gathered.scatter.count = nearby->count;
    unpack(nearby, walk, i, &gathered);
    scatter_to_eye(lobe, job, walk, i, &gathered.scatter);

    const sheaf_vec3 normal = vec3_at(&walk->vertex.normal, i);
    const sheaf_vec3 shading = vec3_at(&walk->vertex.shading, i);
    const float fineness = 1 / job->radius;
    SHEAF_LANES(k, nearby->count) {
        sheaf_vec3 offset = vec3_scale(vec3_at(&nearby->offset, k), fineness);
        bool flush = (fabsf(vec3_dot(normal, vec3_at(&gathered.normal, k))) > LEAST_ALIGNMENT) &
                     (fabsf(vec3_dot(normal, offset)) < MOST_HEIGHT);
        float weight = sheaf_ratio(nearby->weight[k] * (1 - vec3_dot(offset, offset)),
                                   fabsf(vec3_dot(shading, vec3_at(&gathered.scatter.onward, k))));
        sheaf_vec3 scattered = vec3_mul(vec3_at(&gathered.flux, k), vec3_at(&gathered.scatter.value, k));
        vec3_put(&gathered.flux, k, vec3_if(flush, vec3_scale(scattered, weight)));
    }
    sheaf_vec3 sum = vec3_all(0);
    for (size_t k = 0; k < nearby->count; k++)
        sum = vec3_add(sum, vec3_at(&gathered.flux, k));
    const size_t some = sheaf_branch(walk->stream[i], walk->index[i]) % nearby->count;
    credit_light(job, ((const Photon *)nearby->record[some])->tag, (sheaf_pair){0},
                 vec3_scale(vec3_mul(arriving(walk, i), vec3_at(&gathered.flux, some)), fineness * fineness),
                 (float)nearby->count);
    job->work += PHOTON_WORK * nearby->count;
    return vec3_scale(sum, 2 / SHEAF_PI_F * fineness * fineness);
}

typedef struct {
    sheaf_job *job;
    sheaf_vec3s *radiance;
} Collector;

static void add_photons(void *collector, const sheaf_walk *walk, size_t i) {
    sheaf_job *job = ((Collector *)collector)->job;
    sheaf_vec3s *radiance = ((Collector *)collector)->radiance;
    if (!(walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH))
        return;
    sheaf_nearby nearby;
    job->host->recall(job, walk, i, vec3_at(&walk->vertex.position, i), sheaf_walk_random(walk, i, 0),
                      &nearby);
    if (!nearby.count)
        return;
    const sheaf_material *material = job->scene->materials[walk->vertex.scatterer[i]].plugin->table;
    const uint32_t lane = walk->lane[i];
    sheaf_vec3 whole = radiance_by(material->evaluate, job, walk, i, &nearby);
    vec3_put(radiance, lane, vec3_add(vec3_at(radiance, lane), vec3_mul(arriving(walk, i), whole)));
    if (!job->splits || walk->depth[i])
        return;
    sheaf_vec3 diffuse =
        material->diffuse ? radiance_by(material->diffuse, job, walk, i, &nearby) : vec3_all(0);
    job->host->book_diffuse(job, lane, vec3_mul(arriving(walk, i), diffuse));
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self;
    walk_from_eye(job, samples, SHEAF_ROUGH, add_photons, &(Collector){job, &samples->radiance});
}

static const sheaf_claim claims[] = {
    {"L S+ D S* E", 40, "caustics on surfaces, however they are seen"},
    {"L D S* E", 15, "direct light on surfaces"},
    {"L .* D S* E", 15, "other light on surfaces", .smooth = true},
    {0},
};

const sheaf_plugin surface_photon_map = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "surface-photon-map",
    .help = "a progressive photon map for rough surfaces, also behind glass and in mirrors",
    .instance_size = sizeof(Targets),
    .init = targets_init,
    .destroy = targets_destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_CONSISTENT,
            .automatic = true,
            .claims = claims,
            .walker =
                &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather, .prepare = prepare},
            .kernel = true,
            .distant = true,
            .sweeps = "draws whole light paths; blurs each landing into a disk",
            .singular = "nowhere; it darkens edges and corners within the radius",
            .use = "caustics on surfaces that are seen through glass or in a mirror",
        },
};
