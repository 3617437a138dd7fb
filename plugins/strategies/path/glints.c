/* glints: the images of tiny lamps in any glass or mirror, with a kernel.
 *
 * A camera ray that hits such a lamp is a firefly. So a ray takes light from a point of the lamp that lies
 * within the radius of it, as if the lamp were that much wider and dimmer. Bumps such as waves
 * spread a pixel's rays far apart, so beyond them the radius grows as much, and blurs the image no more. */
#include <sheaf/connect.h>
#include <stdlib.h>

#include "path.h"

enum { MOST_SURVEYED = 4096 };           /* triangles of a mesh */
static const float WIDEST_SPREAD = 0.3F; /* radians */

typedef struct {
    float *bumpiness; /* by shape */
} Bumps;

/* The kernel of each lane's ray: its radius at the origin, and how fast that grows. */
typedef struct {
    float radius[SHEAF_BATCH], spread[SHEAF_BATCH];
} Cones;

typedef struct {
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_ALIGNED float weight[SHEAF_BATCH];
    sheaf_emission lamp;
    sheaf_flight flight;
} Glints;

/* Along the edge that bends least, since a cylinder spreads rays one way only. */
static float least_curvature(const sheaf_shape *mesh, const uint32_t *corners) {
    float least = INFINITY;
    for (size_t k = 0; k < 3; k++) {
        const uint32_t a = corners[k], b = corners[(k + 1) % 3];
        least = sheaf_min(least, sheaf_ratio(vec3_length(vec3_sub(mesh->normals[a], mesh->normals[b])),
                                             vec3_length(vec3_sub(mesh->positions[a], mesh->positions[b]))));
    }
    return least;
}

/* The usual curvature, less that of a lens or reflector of its size, which may gather rays instead. */
static float bumpiness_of(const sheaf_shape *mesh) {
    double roots = 0, areas = 0;
    for (size_t k = 0; k < mesh->triangle_count; k += 1 + mesh->triangle_count / MOST_SURVEYED) {
        const uint32_t *corners = mesh->indices + 3 * k;
        const sheaf_vec3 first = mesh->positions[corners[0]];
        const double area = vec3_length(vec3_cross(vec3_sub(mesh->positions[corners[1]], first),
                                                   vec3_sub(mesh->positions[corners[2]], first)));
        roots += area * sqrtf(least_curvature(mesh, corners));
        areas += area;
    }
    return areas > 0 ? sheaf_max((float)(roots * roots / (areas * areas)) - 2 / mesh->radius, 0) : 0;
}

static bool init(void *self, const sheaf_setup *setup) {
    const sheaf_scene *scene = setup->scene;
    float *bumpiness = ((Bumps *)self)->bumpiness = calloc(scene->shape_count + 1, sizeof *bumpiness);
    for (uint32_t k = 0; bumpiness && k < scene->shape_count; k++)
        if (scene->shapes[k]->normals && sheaf_shape_lobes(scene, scene->shapes[k]) & SHEAF_LOBE_SPECULAR)
            bumpiness[k] = bumpiness_of(scene->shapes[k]);
    return bumpiness || setup->refuse(setup, "out of memory");
}

static void destroy(void *self) {
    free(((Bumps *)self)->bumpiness);
}

static float radius_at(const Cones *cones, const sheaf_walk *walk, size_t i, float distance) {
    return cones->radius[walk->lane[i]] + cones->spread[walk->lane[i]] * distance;
}

static void widen(const Bumps *bumps, const sheaf_walk *walk, Cones *cones) {
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (walk->vertex.shape[i] == SHEAF_NONE)
            continue;
        const uint32_t lane = walk->lane[i];
        cones->radius[lane] = radius_at(cones, walk, i, walk->vertex.distance[i]);
        cones->spread[lane] =
            sheaf_min(cones->spread[lane] + bumps->bumpiness[walk->vertex.shape[i]] * cones->radius[lane],
                      WIDEST_SPREAD);
    }
}

/* More rays hit such a lamp than pass near any one of its points. */
static bool is_wide(const sheaf_job *job, const sheaf_walk *walk, const Cones *cones, size_t i,
                    int32_t shape) {
    const sheaf_shape *lamp = job->scene->shapes[shape];
    const float distance = vec3_length(vec3_sub(lamp->centre, vec3_at(&walk->ray.origin, i)));
    return lamp->radius > 2 * radius_at(cones, walk, i, distance);
}

static void find_near_misses(sheaf_job *job, const sheaf_walk *walk, const Cones *cones, Glints *glints) {
    sheaf_place_lights(job, walk, 0, glints->light, &glints->lamp);
    for (size_t i = 0; i < walk->ray.count; i++) {
        const sheaf_source *source = &job->scene->lights[glints->light[i]];
        const sheaf_vec3 direction = vec3_at(&walk->ray.direction, i);
        const sheaf_vec3 span = vec3_sub(vec3_at(&glints->lamp.position, i), vec3_at(&walk->ray.origin, i));
        const float along = vec3_dot(span, direction), radius = radius_at(cones, walk, i, vec3_length(span)),
                    miss = vec3_length(vec3_across(span, direction)) / radius;
        const bool stops = walk->vertex.lobes[i] != SHEAF_LOBE_PASS;
        const bool reached = along < walk->vertex.distance[i] + (stops ? radius : 0) ||
                             (stops && walk->vertex.shape[i] == source->shape);
        const bool counts = source->event == SHEAF_AREA_LIGHT && along > 0 && miss < 1 && reached &&
                            !is_wide(job, walk, cones, i, source->shape) &&
                            ends_path(job, walk, i, SHEAF_AREA_LIGHT);
        const float kernel = (1 - miss * miss) * 2 / (SHEAF_PI_F * radius * radius);
        glints->weight[i] = sheaf_ratio(kernel, glints->lamp.position_density[i]);
        glints->light[i] = counts ? glints->light[i] : SHEAF_NONE;
        glints->flight.length[i] = sheaf_clamp(along, 0, walk->vertex.distance[i]);
    }
}

/* A kernel that bumps have widened would reach round shades and through walls. */
static void drop_hidden(sheaf_job *job, const sheaf_walk *walk, const Cones *cones, Glints *glints) {
    bool tested[SHEAF_BATCH] = {0}, any = false;
    for (size_t i = 0; i < walk->ray.count; i++)
        any |= tested[i] = glints->light[i] != SHEAF_NONE && cones->spread[walk->lane[i]] > 0;
    if (!any)
        return;
    sheaf_rays rays = walk->ray;
    sheaf_vec3s clear = {0};
    for (size_t i = 0; i < rays.count; i++) {
        if (!tested[i])
            continue;
        const sheaf_shape *lamp = job->scene->shapes[job->scene->lights[glints->light[i]].shape];
        const sheaf_vec3 span = vec3_sub(vec3_at(&glints->lamp.position, i), vec3_at(&rays.origin, i));
        vec3_put(&rays.direction, i, vec3_unit(span));
        rays.length[i] = sheaf_max(vec3_length(span) - 4 * sheaf_clearance(lamp), 0);
        vec3_put(&clear, i, vec3_all(1));
    }
    job->host->attenuate(job, &rays, &clear);
    for (size_t i = 0; i < rays.count; i++)
        glints->light[i] = tested[i] && vec3_is_zero(vec3_at(&clear, i)) ? SHEAF_NONE : glints->light[i];
}

/* Returns false at once if no ray has hit a lamp, as is usual. */
static bool find_hits(const sheaf_job *job, const sheaf_walk *walk, const Cones *cones, Glints *glints) {
    if (!find_hit_lamps(job, walk, glints->light, &glints->lamp, glints->weight))
        return false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (glints->light[i] != SHEAF_NONE && !is_wide(job, walk, cones, i, walk->vertex.shape[i]))
            glints->light[i] = SHEAF_NONE;
        glints->flight.length[i] = walk->vertex.distance[i];
    }
    return true;
}

static void add_glints(sheaf_job *job, const sheaf_walk *walk, Glints *glints, sheaf_vec3s *radiance) {
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        vec3_put(&glints->lamp.direction, i, vec3_neg(vec3_at(&walk->ray.direction, i)));
        any |= glints->light[i] != SHEAF_NONE;
    }
    if (!any)
        return;
    job->host->shine(job, glints->light, &glints->lamp);
    job->host->transmit(job, walk->ray.medium, &glints->flight);
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (glints->light[i] == SHEAF_NONE)
            continue;
        const sheaf_vec3 carried =
            vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&glints->flight.transmittance, i));
        vec3_put(radiance, walk->lane[i],
                 vec3_step(vec3_at(radiance, walk->lane[i]),
                           vec3_mul(carried, vec3_at(&glints->lamp.value, i)), glints->weight[i]));
    }
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    Cones cones = {0};
    for (size_t lane = 0; lane < SHEAF_BATCH; lane++)
        cones.radius[lane] = job->radius;
    sheaf_walk walk;
    for (sheaf_walk_from_eye(&walk, samples, SHEAF_BIT(SHEAF_AREA_LIGHT)); walk.ray.count;
         job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        if (walk.step) {
            Glints glints;
            glints.flight = walk.flight;
            find_near_misses(job, &walk, &cones, &glints);
            drop_hidden(job, &walk, &cones, &glints);
            add_glints(job, &walk, &glints, &samples->radiance);
            if (find_hits(job, &walk, &cones, &glints))
                add_glints(job, &walk, &glints, &samples->radiance);
        }
        widen(self, &walk, &cones);
        job->host->land(job, &walk);
    }
}

const sheaf_plugin glints_plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "glints",
    .help = "the images of tiny lamps in any glass or mirror, blurred by a kernel",
    .instance_size = sizeof(Bumps),
    .init = init,
    .destroy = destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_CONSISTENT,
            .needs = SHEAF_NEEDS_LAMP,
            .automatic = true,
            .kernel = true,
            .claims =
                (const sheaf_claim[]){{"A S+ E", 40, "tiny lamps, seen through glass or in a mirror"}, {0}},
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
        },
};
