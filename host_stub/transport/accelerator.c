#include "transport/accelerator.h"

#include "transport/facets.h"

enum { MOST_LISTED = 48, MOST_IN_SHAPE = 12 }; /* triangles; a sphere counts as two */
enum { LEAST_STILL = 32768 }; /* triangles; fewer stay in the cache, where Embree is as quick */

static const float SMALLEST_LISTED = 0.125F; /* of the largest radius, when not all shapes fit */
static const double SPHERE_WORK = 1.2;       /* nanoseconds a ray */

struct Accelerator {
    const sheaf_shape *const *shapes;
    Facets facets, pocket; /* the second is for a few small meshes, which few rays come near */
    uint32_t sphere_count;
    int32_t spheres[MOST_LISTED];
    const sheaf_ground *ground;
    int32_t ground_shape;
    /* Of the shapes that are not listed. Each is NULL if it would be empty. */
    Bvh *meshes, *instances;
    GPtrArray *still; /* by shape: those in `meshes`, else NULL */
    Index *solids, *ghosts;
};

/* A shape with a placement fits in no list. */
static uint32_t size_of(const sheaf_shape *shape) {
    if (shape->placement)
        return MOST_IN_SHAPE + 1;
    return shape->kind == SHEAF_SPHERE ? 2 : shape->triangle_count;
}

static void list_shapes(Accelerator *accelerator, const sheaf_scene *scene, bool *listed) {
    size_t simple = 0;
    float largest = 0;
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        simple += size_of(scene->shapes[k]) <= MOST_IN_SHAPE ? size_of(scene->shapes[k]) : 0;
        largest = sheaf_max(largest, scene->shapes[k]->kind == SHEAF_GROUND ? 0 : scene->shapes[k]->radius);
    }
    for (uint32_t k = 0, room = MOST_LISTED; k < scene->shape_count; k++) {
        const sheaf_shape *shape = scene->shapes[k];
        listed[k] = size_of(shape) <= MIN(MOST_IN_SHAPE, room) &&
                    (simple <= MOST_LISTED || shape->radius >= SMALLEST_LISTED * largest ||
                     precedence_of(scene, shape) != 0);
        if (!listed[k])
            continue;
        room -= size_of(shape);
        if (shape->kind == SHEAF_SPHERE)
            accelerator->spheres[accelerator->sphere_count++] = (int32_t)k;
        list_facets(&accelerator->facets, scene, (int32_t)k);
    }
}

/* Marks the shapes that it takes as listed. */
static bool index_instances(Accelerator *accelerator, const sheaf_scene *scene, const Accelerator *before,
                            bool *listed, Handover *handover, GError **error) {
    bool any = false;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        if (scene->shapes[k]->placement)
            any = listed[k] = true;
    if (any)
        accelerator->instances = bvh_of_instances(scene, before ? before->instances : NULL, handover, error);
    return !any || accelerator->instances;
}

/* If all that is left is a cut stone or two, wide vectors beat a tree. */
static void fill_pocket(Accelerator *accelerator, const sheaf_scene *scene, bool *listed) {
    size_t triangles = 0;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        triangles += listed[k] ? 0
                               : (scene->shapes[k]->kind == SHEAF_MESH ? scene->shapes[k]->triangle_count
                                                                       : MOST_FACETS + 1);
    for (uint32_t k = 0; triangles <= MOST_FACETS * SHEAF_WIDTH / 16 && k < scene->shape_count; k++) {
        if (!listed[k])
            list_facets(&accelerator->pocket, scene, (int32_t)k);
        listed[k] = true;
    }
    accelerator->pocket.is_stone = accelerator->pocket.count && is_stone(&accelerator->pocket, scene);
}

static bool index_rest(const sheaf_scene *scene, const bool *listed, bool ghosts, Index **index,
                       Handover *handover, GError **error) {
    g_autofree bool *chosen = g_new(bool, scene->shape_count);
    bool any = false;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        any |= chosen[k] = !listed[k] && is_ghost(scene, scene->shapes[k]) == ghosts;
    if (!any)
        g_clear_pointer(index, index_free);
    return !any || index_make(index, scene, chosen, handover, error);
}

/* That tree cannot be refitted, so it is made for a first frame that expects no other, and lasts until a mesh
 * changes. Marks the shapes that it takes as listed. */
static bool index_still(Accelerator *accelerator, const sheaf_scene *scene, Accelerator *before, bool *listed,
                        Handover *handover, GError **error) {
    g_autofree bool *chosen = g_new(bool, scene->shape_count);
    bool kept = before && before->meshes && before->still->len == scene->shape_count;
    size_t triangles = 0;
    accelerator->still = g_ptr_array_new();
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        const sheaf_shape *shape = scene->shapes[k];
        chosen[k] = !listed[k] && shape->kind == SHEAF_MESH && !is_ghost(scene, shape);
        triangles += chosen[k] ? shape->triangle_count : 0;
        g_ptr_array_add(accelerator->still, chosen[k] ? (void *)shape : NULL);
        kept = kept && is_unmoved(before->still->pdata[k], accelerator->still->pdata[k]);
    }
    handover->moves |= before && before->meshes && !kept;
    if (!kept && (before || handover->moves || triangles < LEAST_STILL))
        return true;
    accelerator->meshes =
        kept ? g_steal_pointer(&before->meshes) : bvh_new(scene, chosen, handover->threads, error);
    handover->indexed += kept ? 0 : triangles;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        listed[k] |= chosen[k];
    return accelerator->meshes;
}

Accelerator *accelerator_new(const sheaf_scene *scene, Accelerator *before, Handover *handover,
                             GError **error) {
    Accelerator *accelerator = g_new0(Accelerator, 1);
    g_autofree bool *listed = g_new(bool, scene->shape_count);
    accelerator->shapes = scene->shapes;
    accelerator->ground = scene->ground;
    accelerator->ground_shape = (int32_t)scene->shape_count - 1;
    if (before) {
        accelerator->solids = g_steal_pointer(&before->solids);
        accelerator->ghosts = g_steal_pointer(&before->ghosts);
    }
    list_shapes(accelerator, scene, listed);
    const bool placed = index_instances(accelerator, scene, before, listed, handover, error);
    fill_pocket(accelerator, scene, listed);
    if (placed && index_still(accelerator, scene, before, listed, handover, error) &&
        index_rest(scene, listed, false, &accelerator->solids, handover, error) &&
        index_rest(scene, listed, true, &accelerator->ghosts, handover, error))
        return accelerator;
    accelerator_free(accelerator);
    return NULL;
}

size_t accelerator_bytes(const Accelerator *accelerator) {
    return (accelerator->meshes ? bvh_bytes(accelerator->meshes) : 0) +
           (accelerator->instances ? bvh_bytes(accelerator->instances) : 0) +
           (accelerator->solids ? index_bytes(accelerator->solids) : 0) +
           (accelerator->ghosts ? index_bytes(accelerator->ghosts) : 0);
}

void accelerator_free(Accelerator *accelerator) {
    g_clear_pointer(&accelerator->meshes, bvh_free);
    g_clear_pointer(&accelerator->instances, bvh_free);
    g_clear_pointer(&accelerator->still, g_ptr_array_unref);
    g_clear_pointer(&accelerator->solids, index_free);
    g_clear_pointer(&accelerator->ghosts, index_free);
    g_free(accelerator);
}

SHEAF_INLINE double query_spheres(const Accelerator *accelerator, const sheaf_rays *rays, bool any,
                                  Nearest *nearest) {
    for (uint32_t k = 0; k < accelerator->sphere_count; k++) {
        int32_t shape = accelerator->spheres[k];
        const sheaf_shape sphere = *accelerator->shapes[shape];
        SHEAF_LANES(i, rays->count) {
            float to_sphere =
                sphere_distance(&sphere, vec3_at(&rays->origin, i), vec3_at(&rays->direction, i));
            note_hit(nearest, i, to_sphere < nearest->distance[i], any, to_sphere, shape, 0);
        }
    }
    return SPHERE_WORK * accelerator->sphere_count * rays->count;
}

/* A floor that touches the ground comes first. */
static double query_ground(const Accelerator *accelerator, const sheaf_rays *rays, bool any,
                           Nearest *nearest) {
    const sheaf_ground ground = *accelerator->ground;
    const int32_t shape = accelerator->ground_shape;
    const float least = ground.yields ? SHEAF_FAR / 2 : 0;
    SHEAF_ALIGNED float distance[SHEAF_BATCH];
    SHEAF_LANES(i, rays->count) {
        float found = ground_distance(&ground, vec3_at(&rays->origin, i), vec3_at(&rays->direction, i));
        distance[i] =
            sheaf_max(found * (1 + 16 * SHEAF_ROUNDING), least) < nearest->distance[i] ? found : INFINITY;
    }
    SHEAF_LANES(i, rays->count)
        note_hit(nearest, i, distance[i] < INFINITY, any, distance[i], shape, 0);
    return 2 * SPHERE_WORK * rays->count;
}

double accelerator_query(const Accelerator *accelerator, const sheaf_rays *rays, bool any, Nearest *nearest) {
    uint32_t count = rays->count;
    SHEAF_LANES(i, count) {
        float length = rays->length[i];
        nearest->distance[i] = (uint32_t)i < count ? length : 0;
        nearest->shape[i] = SHEAF_NONE;
        nearest->triangle[i] = 0;
    }
    double work = facets_query(&accelerator->facets, rays, any, nearest);
    work += any ? query_spheres(accelerator, rays, true, nearest)
                : query_spheres(accelerator, rays, false, nearest);
    work += accelerator->pocket.count ? facets_query_within(&accelerator->pocket, rays, any, nearest) : 0;
    work += accelerator->meshes ? bvh_query(accelerator->meshes, rays, any, nearest) : 0;
    work += accelerator->instances ? bvh_query_instances(accelerator->instances, rays, any, nearest) : 0;
    work += accelerator->solids ? index_query(accelerator->solids, rays, any, nearest) : 0;
    work += accelerator->ghosts && !any ? index_query(accelerator->ghosts, rays, false, nearest) : 0;
    return work + (accelerator->ground ? query_ground(accelerator, rays, any, nearest) : 0);
}
