/* Hits, completed from the scene's own geometry. */
#include "scene/overlap.h"
#include "transport/rows.h"
#include "transport/worker.h"

static const double HIT_WORK = 10, OVERLAP_WORK = 200; /* nanoseconds */

/* The tangent plane of each hit, as the look-up of its shape leaves it. */
typedef struct {
    sheaf_vec3s base;
    sheaf_vec3s normal; /* of any length */
    sheaf_vec3s size;   /* by axis: how far the shape's own numbers reach from the base */
} Planes;

SHEAF_INLINE void look_up_triangle(const sheaf_shape *mesh, uint32_t triangle, size_t i, Planes *planes) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    vec3_put(&planes->base, i, mesh->positions[corners[0]]);
    vec3_put(&planes->normal, i, mesh->positions[corners[1]]);
    vec3_put(&planes->size, i, mesh->positions[corners[2]]);
}

/* Until then, the three rows hold a triangle's corners. */
static void span_triangles(uint32_t count, Planes *planes) {
    SHEAF_LANES(i, count) {
        sheaf_vec3 edge_u = vec3_sub(vec3_at(&planes->normal, i), vec3_at(&planes->base, i));
        sheaf_vec3 edge_v = vec3_sub(vec3_at(&planes->size, i), vec3_at(&planes->base, i));
        vec3_put(&planes->normal, i, dvec3_narrow(dvec3_cross(vec3_widen(edge_u), vec3_widen(edge_v))));
        vec3_put(&planes->size, i, vec3_add(vec3_abs(edge_u), vec3_abs(edge_v)));
    }
}

SHEAF_INLINE void look_up_sphere(const sheaf_shape *sphere, sheaf_vec3 near, size_t i, Planes *planes) {
    sheaf_vec3 unit = vec3_unit(mat3_apply(&sphere->to_unit, vec3_sub(near, sphere->centre)));
    vec3_put(&planes->base, i, vec3_add(sphere->centre, mat3_apply(&sphere->from_unit, unit)));
    vec3_put(&planes->normal, i,
             vec3_scale(mat3_apply_transposed(&sphere->to_unit, unit), sphere->inverted ? -1 : 1));
    vec3_put(&planes->size, i, vec3_all(sphere->radius));
}

SHEAF_INLINE void look_up_ground(const sheaf_ground *ground, sheaf_vec3 near, size_t i, Planes *planes) {
    sheaf_dvec3 up = dvec3_unit(dvec3_sub(vec3_widen(near), ground->centre));
    vec3_put(&planes->base, i, dvec3_narrow(dvec3_step(ground->centre, up, ground->radius)));
    vec3_put(&planes->normal, i, dvec3_narrow(up));
}

/* Takes a triangle's plane from its mesh's own space into render space. */
static void place_plane(const sheaf_placement *place, size_t i, Planes *planes) {
    const sheaf_vec3 normal = vec3_at(&planes->normal, i);
    vec3_put(&planes->base, i,
             vec3_add(place->origin, mat3_apply(&place->from_own, vec3_at(&planes->base, i))));
    vec3_put(&planes->normal, i,
             mat3_apply_transposed(&place->to_own, vec3_scale(normal, 1 / vec3_sum(vec3_abs(normal)))));
    vec3_put(&planes->size, i, vec3_all(place->magnitude));
}

/* In a large mesh, each of these is a cache miss; asked for together, they overlap. It is inline since gcc
 * drops the call of a function that only prefetches. */
SHEAF_INLINE void fetch_corners(const sheaf_scene *scene, uint32_t count, const Nearest *nearest) {
    const sheaf_shape *meshes[SHEAF_BATCH];
    const uint32_t *corners[SHEAF_BATCH];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (nearest->shape[i] == SHEAF_NONE || scene->shapes[nearest->shape[i]]->triangle_count < LARGE_MESH)
            continue;
        meshes[found] = scene->shapes[nearest->shape[i]];
        corners[found] = &meshes[found]->indices[3 * (size_t)nearest->triangle[i]];
        __builtin_prefetch(corners[found++]);
    }
    for (size_t k = 0; k < 3 * found; k++) {
        const sheaf_shape *mesh = meshes[k / 3];
        const size_t corner = corners[k / 3][k % 3];
        __builtin_prefetch(&mesh->positions[corner]);
        if (mesh->normals)
            __builtin_prefetch(&mesh->normals[corner]);
        if (mesh->sways)
            __builtin_prefetch(&mesh->sways[corner]);
        if (mesh->uvs)
            __builtin_prefetch(&mesh->uvs[2 * corner]);
    }
}

/* Returns whether any of the shapes has normals of its own. */
static bool look_up(const Stage *stage, const sheaf_rays *rays, const Nearest *nearest, sheaf_vertices *hits,
                    Planes *planes) {
    bool smooth = false;
    Lanes special = 0;
    for (size_t i = 0; i < rays->count; i++) {
        if (nearest->shape[i] == SHEAF_NONE)
            continue;
        const sheaf_shape *shape = stage->scene->shapes[nearest->shape[i]];
        if (shape->kind == SHEAF_MESH)
            look_up_triangle(shape, nearest->triangle[i], i, planes);
        if (shape->kind != SHEAF_MESH || shape->placement)
            lanes_add_if(&special, i, true);
        hits->scatterer[i] = shape->material;
        hits->lobes[i] = stage->lobes[shape->material];
        if (shape->inside != shape->outside) {
            hits->inside[i] = shape->inside;
            hits->outside[i] = shape->outside;
        }
        smooth |= shape->normals != NULL;
    }
    span_triangles(rays->count, planes);
    EACH_LANE(i, special) {
        const sheaf_shape *shape = stage->scene->shapes[nearest->shape[i]];
        if (shape->placement)
            place_plane(shape->placement, i, planes);
        else if (shape->kind == SHEAF_SPHERE)
            look_up_sphere(shape, vec3_at(&hits->position, i), i, planes);
        else
            look_up_ground(stage->scene->ground, vec3_at(&hits->position, i), i, planes);
    }
    return smooth;
}

static void settle_on_planes(uint32_t count, const Planes *planes, sheaf_vertices *hits) {
    SHEAF_LANES(i, count) {
        bool hit = hits->shape[i] != SHEAF_NONE;
        sheaf_vec3 base = vec3_at(&planes->base, i);
        sheaf_vec3 normal = vec3_at(&planes->normal, i);
        normal = vec3_if(hit, vec3_unit(vec3_scale(
                                  normal, 1 / vec3_sum(vec3_abs(normal))))); /* keeps its square in range */
        sheaf_vec3 position = vec3_at(&hits->position, i);
        position = vec3_step(position, normal, hit ? vec3_dot(vec3_sub(base, position), normal) : 0);
        vec3_put(&hits->position, i, position);
        vec3_put(&hits->normal, i, normal);
        vec3_put(&hits->shading, i, normal);
        /* Rounding counts along the normal only, so a vast level floor needs no vast offset. */
        float magnitude = vec3_dot(vec3_abs(normal), vec3_add(vec3_abs(base), vec3_at(&planes->size, i)));
        hits->offset[i] = hit ? SHEAF_ROUNDING * (magnitude + 0.5F * vec3_largest(vec3_abs(position))) : 0;
    }
}

static void settle_overlaps(sheaf_job *job, uint32_t count, sheaf_vertices *hits) {
    for (size_t i = 0; i < count; i++) {
        const struct sheaf_overlap *overlap =
            hits->shape[i] == SHEAF_NONE ? NULL : job->scene->shapes[hits->shape[i]]->overlap;
        if (!overlap)
            continue;
        const sheaf_vec3 position = vec3_at(&hits->position, i), normal = vec3_at(&hits->normal, i);
        const Sides sides = overlap->sides(overlap, vec3_step(position, normal, -hits->offset[i]),
                                           vec3_step(position, normal, hits->offset[i]));
        hits->scatterer[i] = sides.material;
        hits->lobes[i] =
            sides.material == SHEAF_NONE ? SHEAF_LOBE_PASS : worker_of(job)->stage->lobes[sides.material];
        hits->inside[i] = sides.inside;
        hits->outside[i] = sides.outside;
        job->work += OVERLAP_WORK;
    }
}

void meet_surfaces(sheaf_job *job, const sheaf_rays *rays, bool shaded, sheaf_vertices *hits) {
    const Stage *stage = worker_of(job)->stage;
    Nearest nearest;
    Planes planes;
    job->work += accelerator_query(stage->accelerator, rays, false, &nearest) + HIT_WORK * rays->count;
    SHEAF_LANES(i, rays->count) {
        vec3_put(&hits->position, i,
                 vec3_step(vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), nearest.distance[i]));
        hits->distance[i] = nearest.distance[i];
        hits->shape[i] = nearest.shape[i];
        hits->scatterer[i] = SHEAF_NONE;
        hits->lobes[i] = 0;
        hits->inside[i] = hits->outside[i] = rays->medium[i];
        vec3_put(&planes.base, i, vec3_all(0));
        vec3_put(&planes.normal, i, vec3_all(0));
        vec3_put(&planes.size, i, vec3_all(0));
    }
    fetch_corners(job->scene, stage->has_large_meshes ? rays->count : 0, &nearest);
    bool smooth = look_up(stage, rays, &nearest, hits, &planes);
    settle_on_planes(rays->count, &planes, hits);
    if (stage->has_holes)
        settle_overlaps(job, rays->count, hits);
    if (shaded ? smooth || stage->charted : stage->has_holes)
        chart_hits(job, rays->count, nearest.triangle, shaded, hits);
}

SHEAF_INLINE uint32_t branch_by(uint32_t stream, sheaf_vec3 v) {
    return sheaf_branch(sheaf_branch(sheaf_branch(stream, sheaf_bits_of(v.x)), sheaf_bits_of(v.y)),
                        sheaf_bits_of(v.z));
}

/* The ray itself is the seed, so any strategy gets the same chances, anew at each layer. */
static void open_holes(const sheaf_job *job, const sheaf_rays *rays, sheaf_vertices *hits) {
    SHEAF_ALIGNED float covered[SHEAF_BATCH];
    find_coverage(job->scene, rays->count, hits, covered);
    const uint32_t stream = sheaf_branch(job->stream, job->pass);
    SHEAF_LANES(i, rays->count) {
        uint32_t bits = branch_by(branch_by(stream, vec3_at(&rays->origin, i)), vec3_at(&rays->direction, i));
        uint32_t hole = -(uint32_t)(sheaf_uniform(bits) >= covered[i]);
        hits->scatterer[i] |= (int32_t)hole;
        hits->lobes[i] ^= (hits->lobes[i] ^ SHEAF_LOBE_PASS) & hole;
    }
}

void intersect(sheaf_job *job, const sheaf_rays *rays, sheaf_vertices *hits) {
    meet_surfaces(job, rays, true, hits);
    if (worker_of(job)->stage->has_holes)
        open_holes(job, rays, hits);
}
