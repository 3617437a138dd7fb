#include "transport/accelerator.h"

enum { MOST_LISTED = 48, MOST_IN_SHAPE = 12 }; /* triangles; a sphere counts as two */
enum { LEAST_STILL = 32768 }; /* triangles; fewer stay in the cache, where Embree is as quick */

static const float SMALLEST_LISTED = 0.125F;             /* of the largest radius, when not all shapes fit */
static const double FACET_WORK = 0.5, SPHERE_WORK = 1.2; /* nanoseconds a ray */

/* A linear function of position. */
typedef struct {
    sheaf_vec3 slope;
    float offset;
} Linear;

/* A triangle or, with the next one, a parallelogram. */
typedef struct {
    Linear height; /* 0 in its plane */
    Linear u, v;   /* along its edges, widened by their rounding so that no ray slips between triangles */
    float most;    /* of u + v in the triangle, and of either in the parallelogram */
    bool paired;
    /* How far beyond its plane rays meet it. In one plane with other shapes, a lamp comes first and an
     * interface last. */
    float setback;
    int32_t shape;
    uint32_t triangle;
    bool ghost;
} Facet;

struct Accelerator {
    const sheaf_shape *const *shapes;
    uint32_t facet_count, sphere_count;
    Facet facets[MOST_LISTED];
    int32_t spheres[MOST_LISTED];
    const sheaf_ground *ground;
    int32_t ground_shape;
    /* Of the shapes that are not listed. Each is NULL if it would be empty. */
    Bvh *meshes;
    GPtrArray *still; /* by shape: those in `meshes`, else NULL */
    Index *solids, *ghosts;
};

static Linear linear_from(sheaf_dvec3 slope, sheaf_dvec3 zero_at) {
    sheaf_vec3 rounded = dvec3_narrow(slope);
    return (Linear){rounded, (float)-dvec3_dot(vec3_widen(rounded), zero_at)};
}

static float precedence_of(const sheaf_scene *scene, const sheaf_shape *shape) {
    return shape->light != SHEAF_NONE ? 1.0F
                                      : (sheaf_shape_lobes(scene, shape) == SHEAF_LOBE_PASS ? -1.0F : 0.0F);
}

/* Its edges begin at the corner `first`. It is paired if `beyond`, which may be NULL, completes the
 * parallelogram. */
static Facet facet_of(const sheaf_scene *scene, int32_t shape, uint32_t triangle, size_t first,
                      const sheaf_vec3 *beyond) {
    const sheaf_shape *mesh = scene->shapes[shape];
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    sheaf_dvec3 base = vec3_widen(mesh->positions[corners[first]]);
    sheaf_dvec3 edge_u = dvec3_sub(vec3_widen(mesh->positions[corners[(first + 1) % 3]]), base);
    sheaf_dvec3 edge_v = dvec3_sub(vec3_widen(mesh->positions[corners[(first + 2) % 3]]), base);
    sheaf_dvec3 area = dvec3_cross(edge_u, edge_v);
    sheaf_dvec3 dual = dvec3_scale(area, 1 / dvec3_dot(area, area));
    Facet facet = {linear_from(dvec3_unit(area), base),
                   linear_from(dvec3_cross(edge_v, dual), base),
                   linear_from(dvec3_cross(dual, edge_u), base),
                   1,
                   false,
                   0,
                   shape,
                   triangle,
                   is_ghost(scene, mesh)};
    /* Less than any offset with which a ray leaves it. */
    float magnitude =
        vec3_dot(vec3_abs(facet.height.slope),
                 vec3_add(vec3_abs(dvec3_narrow(base)),
                          vec3_add(vec3_abs(dvec3_narrow(edge_u)), vec3_abs(dvec3_narrow(edge_v)))));
    facet.setback = -precedence_of(scene, mesh) * SHEAF_ROUNDING / 2 *
                    (magnitude + sheaf_max(vec3_length(mesh->centre) - mesh->radius, 0) / 4);
    sheaf_vec3 rounding =
        vec3_scale(vec3_add(vec3_abs(mesh->centre), vec3_all(mesh->radius)), SHEAF_ROUNDING / 8);
    sheaf_pair slack = {vec3_dot(vec3_abs(facet.u.slope), rounding),
                        vec3_dot(vec3_abs(facet.v.slope), rounding)};
    if (beyond) {
        const sheaf_vec3 gap =
            dvec3_narrow(dvec3_sub(vec3_widen(*beyond), dvec3_add(base, dvec3_add(edge_u, edge_v))));
        const sheaf_pair skew = {fabsf(vec3_dot(gap, facet.u.slope)), fabsf(vec3_dot(gap, facet.v.slope))};
        facet.paired = fabsf(vec3_dot(gap, facet.height.slope)) <= magnitude * SHEAF_ROUNDING / 8 &&
                       skew.x <= 2 * slack.x && skew.y <= 2 * slack.y;
        facet.most += facet.paired ? skew.x + skew.y : 0;
    }
    facet.u.offset += slack.x;
    facet.v.offset += slack.y;
    facet.most += 2 * (slack.x + slack.y);
    return facet;
}

static bool has_corner(const sheaf_shape *mesh, uint32_t triangle, sheaf_vec3 point) {
    bool found = false;
    for (size_t k = 0; k < 3; k++)
        found |= vec3_is_zero(vec3_sub(mesh->positions[mesh->indices[3 * (size_t)triangle + k]], point));
    return found;
}

/* The corner of a triangle that lies across from the edge that it shares with another; 3 if there is none. */
static size_t lone_corner(const sheaf_shape *mesh, uint32_t triangle, uint32_t other) {
    size_t lone = 3, shared = 0;
    for (size_t k = 0; other < mesh->triangle_count && k < 3; k++) {
        bool has = has_corner(mesh, other, mesh->positions[mesh->indices[3 * (size_t)triangle + k]]);
        shared += has;
        lone = has ? lone : k;
    }
    return shared == 2 ? lone : 3;
}

static void list_facets(Accelerator *accelerator, const sheaf_scene *scene, int32_t shape) {
    const sheaf_shape *mesh = scene->shapes[shape];
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const size_t first = lone_corner(mesh, triangle, triangle + 1);
        const sheaf_vec3 *beyond =
            first < 3 ? &mesh->positions[mesh->indices[3 * (size_t)(triangle + 1) +
                                                       lone_corner(mesh, triangle + 1, triangle)]]
                      : NULL;
        const Facet facet = facet_of(scene, shape, triangle, first % 3, beyond);
        accelerator->facets[accelerator->facet_count++] = facet;
        triangle += facet.paired;
    }
}

static uint32_t size_of(const sheaf_shape *shape) {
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
        list_facets(accelerator, scene, (int32_t)k);
    }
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
    accelerator->meshes = kept ? g_steal_pointer(&before->meshes) : bvh_new(scene, chosen, error);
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
    if (index_still(accelerator, scene, before, listed, handover, error) &&
        index_rest(scene, listed, false, &accelerator->solids, handover, error) &&
        index_rest(scene, listed, true, &accelerator->ghosts, handover, error))
        return accelerator;
    accelerator_free(accelerator);
    return NULL;
}

size_t accelerator_bytes(const Accelerator *accelerator) {
    return (accelerator->meshes ? bvh_bytes(accelerator->meshes) : 0) +
           (accelerator->solids ? index_bytes(accelerator->solids) : 0) +
           (accelerator->ghosts ? index_bytes(accelerator->ghosts) : 0);
}

void accelerator_free(Accelerator *accelerator) {
    g_clear_pointer(&accelerator->meshes, bvh_free);
    g_ptr_array_unref(accelerator->still);
    g_clear_pointer(&accelerator->solids, index_free);
    g_clear_pointer(&accelerator->ghosts, index_free);
    g_free(accelerator);
}

SHEAF_INLINE float linear_at(Linear linear, sheaf_vec3 point) {
    return linear.offset + linear.slope.x * point.x + linear.slope.y * point.y + linear.slope.z * point.z;
}

SHEAF_INLINE void note_hit(Nearest *nearest, size_t i, bool hit, bool any, float distance, int32_t shape,
                           uint32_t triangle) {
    float before = nearest->distance[i];
    nearest->distance[i] = hit ? (any ? -INFINITY : distance) : before;
    if (!any) {
        nearest->shape[i] ^= (nearest->shape[i] ^ shape) & -(int32_t)hit;
        nearest->triangle[i] ^= (nearest->triangle[i] ^ triangle) & -(uint32_t)hit;
    }
}

SHEAF_INLINE void meet_facet(Facet facet, bool paired, const sheaf_rays *rays, bool any, Nearest *nearest) {
    SHEAF_LANES(i, rays->count) {
        sheaf_vec3 origin = vec3_at(&rays->origin, i), direction = vec3_at(&rays->direction, i);
        float descent = -vec3_dot(facet.height.slope, direction);
        float distance = (linear_at(facet.height, origin) + facet.setback * copysignf(1, descent)) / descent;
        sheaf_vec3 point = vec3_step(origin, direction, distance);
        float u = linear_at(facet.u, point), v = linear_at(facet.v, point);
        bool hit = (distance > 0) & (distance < nearest->distance[i]) & (sheaf_min(u, v) >= 0) &
                   ((paired ? sheaf_max(u, v) : u + v) <= facet.most);
        note_hit(nearest, i, hit, any, distance, facet.shape, facet.triangle + (paired & (u + v > 1)));
    }
}

SHEAF_INLINE double query_list(const Accelerator *accelerator, const sheaf_rays *rays, bool any,
                               Nearest *nearest) {
    for (const Facet *facet = accelerator->facets; facet < accelerator->facets + accelerator->facet_count;
         facet++) {
        if (any && facet->ghost)
            continue;
        if (facet->paired)
            meet_facet(*facet, true, rays, any, nearest);
        else
            meet_facet(*facet, false, rays, any, nearest);
    }
    for (uint32_t k = 0; k < accelerator->sphere_count; k++) {
        int32_t shape = accelerator->spheres[k];
        const sheaf_shape sphere = *accelerator->shapes[shape];
        SHEAF_LANES(i, rays->count) {
            float to_sphere =
                sphere_distance(&sphere, vec3_at(&rays->origin, i), vec3_at(&rays->direction, i));
            note_hit(nearest, i, to_sphere < nearest->distance[i], any, to_sphere, shape, 0);
        }
    }
    return (FACET_WORK * accelerator->facet_count + SPHERE_WORK * accelerator->sphere_count) * rays->count;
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
    double work =
        any ? query_list(accelerator, rays, true, nearest) : query_list(accelerator, rays, false, nearest);
    work += accelerator->meshes ? bvh_query(accelerator->meshes, rays, any, nearest) : 0;
    work += accelerator->solids ? index_query(accelerator->solids, rays, any, nearest) : 0;
    work += accelerator->ghosts && !any ? index_query(accelerator->ghosts, rays, false, nearest) : 0;
    return work + (accelerator->ground ? query_ground(accelerator, rays, any, nearest) : 0);
}
