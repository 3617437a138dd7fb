/* Hits, completed from the scene's own geometry, and transmittance along shadow rays. */
#include "transport/worker.h"

enum { MOST_INTERFACES = 1024 }; /* on one shadow ray */

typedef struct {
    sheaf_vec3 position, normal, shading; /* the normals have any length */
    sheaf_vec3 extent;                    /* by axis, the largest coordinate that went into the position */
} Surface;

SHEAF_INLINE Surface on_triangle(const sheaf_shape *mesh, uint32_t triangle, float u, float v) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    sheaf_vec3 base = mesh->positions[corners[0]];
    sheaf_vec3 edge_u = vec3_sub(mesh->positions[corners[1]], base);
    sheaf_vec3 edge_v = vec3_sub(mesh->positions[corners[2]], base);
    Surface surface = {
        .position = vec3_add(base, vec3_blend(edge_u, u, edge_v, v)),
        .normal = vec3_cross(edge_u, edge_v),
        .extent = vec3_add(vec3_abs(base), vec3_add(vec3_abs(edge_u), vec3_abs(edge_v))),
    };
    if (mesh->normals) {
        surface.shading = vec3_blend(mesh->normals[corners[1]], u, mesh->normals[corners[2]], v);
        surface.shading = vec3_step(surface.shading, mesh->normals[corners[0]], 1 - u - v);
    }
    return surface;
}

SHEAF_INLINE Surface on_sphere(const sheaf_shape *sphere, sheaf_vec3 near) {
    sheaf_vec3 unit = vec3_unit(mat3_apply(&sphere->to_unit, vec3_sub(near, sphere->centre)));
    return (Surface){
        .position = vec3_add(sphere->centre, mat3_apply(&sphere->from_unit, unit)),
        .normal = vec3_scale(mat3_apply_transposed(&sphere->to_unit, unit), sphere->inverted ? -1 : 1),
        .extent = vec3_add(vec3_abs(sphere->centre), vec3_all(sphere->radius)),
    };
}

/* Squares of very large and very small vectors would leave the range of floats. */
SHEAF_INLINE sheaf_vec3 unit_of_any_size(sheaf_vec3 v) {
    return vec3_unit(vec3_scale(v, 1 / vec3_sum(vec3_abs(v))));
}

static void finish_surfaces(uint32_t count, const sheaf_vec3s *extents, sheaf_vertices *hits) {
    SHEAF_LANES(i, count) {
        bool hit = hits->shape[i] != SHEAF_NONE;
        sheaf_vec3 normal = vec3_if(hit, unit_of_any_size(vec3_at(&hits->normal, i)));
        sheaf_vec3 shading = vec3_at(&hits->shading, i);
        float length = vec3_length(shading);
        shading = vec3_scale(shading, copysignf(1 / length, vec3_dot(shading, normal)));
        vec3_put(&hits->normal, i, normal);
        vec3_put(&hits->shading, i, vec3_choose(length > 1e-3F, shading, normal));
        /* Rounding counts along the normal only, so a vast level floor needs no vast offset. */
        float magnitude = vec3_dot(vec3_abs(normal), vec3_at(extents, i));
        hits->offset[i] =
            SHEAF_ROUNDING * (magnitude + 0.5F * vec3_largest(vec3_abs(vec3_at(&hits->position, i))));
    }
}

void intersect(sheaf_job *job, const sheaf_rays *rays, sheaf_vertices *hits) {
    const Stage *stage = worker_of(job)->stage;
    Facets facets;
    sheaf_vec3s extents;
    find_nearest(stage->accelerator, rays, hits, &facets);
    unsigned traced = 0;
    for (size_t i = 0; i < rays->count; i++) {
        Surface surface = {
            vec3_step(vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), hits->distance[i])};
        hits->scatterer[i] = SHEAF_NONE;
        hits->lobes[i] = 0;
        hits->inside[i] = hits->outside[i] = rays->medium[i];
        if (hits->shape[i] != SHEAF_NONE) {
            const sheaf_shape *shape = job->scene->shapes[hits->shape[i]];
            surface = shape->kind == SHEAF_SPHERE
                          ? on_sphere(shape, surface.position)
                          : on_triangle(shape, facets.triangle[i], facets.u[i], facets.v[i]);
            hits->scatterer[i] = shape->material;
            hits->lobes[i] = stage->lobes[shape->material];
            if (shape->inside != shape->outside) {
                hits->inside[i] = shape->inside;
                hits->outside[i] = shape->outside;
            }
        }
        vec3_put(&hits->position, i, surface.position);
        vec3_put(&hits->normal, i, surface.normal);
        vec3_put(&hits->shading, i, surface.shading);
        vec3_put(&extents, i, surface.extent);
        traced += rays->length[i] > 0;
    }
    finish_surfaces(rays->count, &extents, hits);
    job->work += traced * stage->ray_work + rays->count * 10.0;
}

void begin_flight(const sheaf_rays *rays, const float *length, sheaf_flight *flight) {
    flight->count = rays->count;
    SHEAF_LANES(i, rays->count) {
        sheaf_moment_copy(&flight->moment, i, &rays->moment, i);
        vec3_put(&flight->origin, i, vec3_at(&rays->origin, i));
        vec3_put(&flight->direction, i, vec3_at(&rays->direction, i));
        flight->length[i] = length[i];
    }
}

static void absorb(sheaf_job *job, const sheaf_rays *rays, const float *length, sheaf_vec3s *value) {
    if (!job->scene->medium_count)
        return;
    sheaf_flight flight;
    begin_flight(rays, length, &flight);
    transmit(job, rays->medium, &flight);
    SHEAF_LANES(i, rays->count)
        vec3_put(value, i, vec3_mul(vec3_at(value, i), vec3_at(&flight.transmittance, i)));
}

/* Takes each ray to its next surface, and returns whether any has further to go. */
static bool pass_interface(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value) {
    sheaf_vertices hits;
    intersect(job, rays, &hits);
    absorb(job, rays, hits.distance, value);
    bool unfinished = false;
    for (size_t i = 0; i < rays->count; i++) {
        bool hit = hits.shape[i] != SHEAF_NONE;
        if (hits.lobes[i] == SHEAF_LOBE_PASS) {
            sheaf_vec3 end =
                vec3_step(vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), rays->length[i]);
            sheaf_ray_leave(rays, i, &hits, vec3_at(&rays->direction, i));
            sheaf_ray_aim(rays, i, end);
            unfinished = true;
            continue;
        }
        vec3_put(value, i, vec3_if(!hit, vec3_at(value, i)));
        rays->length[i] = 0;
    }
    return unfinished;
}

void attenuate(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value) {
    const Stage *stage = worker_of(job)->stage;
    SHEAF_LANES(i, rays->count) {
        bool wanted = !vec3_is_zero(vec3_at(value, i));
        rays->length[i] = wanted ? sheaf_max(rays->length[i], 0) : 0;
    }
    if (stage->has_interfaces) {
        for (unsigned crossed = 0; crossed < MOST_INTERFACES && pass_interface(job, rays, value);)
            crossed++;
        return;
    }
    bool blocked[SHEAF_BATCH];
    find_blocked(stage->accelerator, rays, blocked);
    unsigned traced = 0;
    for (size_t i = 0; i < rays->count; i++) {
        traced += rays->length[i] > 0;
        if (blocked[i])
            vec3_put(value, i, vec3_all(0));
    }
    absorb(job, rays, rays->length, value);
    job->work += traced * stage->ray_work * 0.7;
}
