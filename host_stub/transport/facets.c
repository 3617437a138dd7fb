#include "transport/facets.h"

static const double FACET_WORK = 0.5, GATHER_WORK = 8; /* nanoseconds a ray */

static Linear linear_from(sheaf_dvec3 slope, sheaf_dvec3 zero_at) {
    sheaf_vec3 rounded = dvec3_narrow(slope);
    return (Linear){rounded, (float)-dvec3_dot(vec3_widen(rounded), zero_at)};
}

float precedence_of(const sheaf_scene *scene, const sheaf_shape *shape) {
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

void list_facets(Facets *list, const sheaf_scene *scene, int32_t shape) {
    const sheaf_shape *mesh = scene->shapes[shape];
    list->low = list->count ? vec3_min(list->low, mesh->low) : mesh->low;
    list->high = list->count ? vec3_max(list->high, mesh->high) : mesh->high;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const size_t first = lone_corner(mesh, triangle, triangle + 1);
        const sheaf_vec3 *beyond =
            first < 3 ? &mesh->positions[mesh->indices[3 * (size_t)(triangle + 1) +
                                                       lone_corner(mesh, triangle + 1, triangle)]]
                      : NULL;
        const Facet facet = facet_of(scene, shape, triangle, first % 3, beyond);
        list->at[list->count++] = facet;
        triangle += facet.paired;
    }
}

/* The nearest so far of a vector's worth of rays. */
typedef struct {
    Wide3 origin, direction;
    Wide distance;
    Whole shape, triangle;
} Search;

SHEAF_INLINE void meet_facet(const Facet *facet, bool paired, bool any, Search *search) {
    const Wide3 origin = search->origin, direction = search->direction;
    const Wide descent = -wide_dot(facet->height.slope, direction);
    const Wide distance =
        (linear_at(facet->height, origin) + wide_copysign(wide_all(facet->setback), descent)) / descent;
    const Wide3 point = {origin.x + direction.x * distance, origin.y + direction.y * distance,
                         origin.z + direction.z * distance};
    const Wide u = linear_at(facet->u, point), v = linear_at(facet->v, point);
    const Wide outer = paired ? (Wide)wide_max(u, v) : u + v;
    const Wide inside = wide_min(wide_min(u, v), facet->most - outer);
    const Wide found = wide_choose((distance > 0) & (inside >= 0), distance, wide_all(INFINITY));
    const Whether hit = found < search->distance;
    search->distance = wide_min(found, search->distance);
    if (any)
        return;
    const Whole triangle = (int32_t)facet->triangle - (-(int32_t)paired & (u + v > 1));
    search->shape = whole_choose(hit, facet->shape, search->shape);
    search->triangle = (hit & triangle) | (~hit & search->triangle);
}

SHEAF_INLINE void meet_facets(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest) {

    for (size_t first = 0; first < rays->count; first += SHEAF_WIDTH) {
        Search search = {wide3_at(&rays->origin, first), wide3_at(&rays->direction, first),
                         *(Wide *)&nearest->distance[first], *(Whole *)&nearest->shape[first],
                         *(Whole *)&nearest->triangle[first]};
        for (const Facet *facet = list->at; facet < list->at + list->count; facet++) {
            if (any && facet->ghost)
                continue;
            if (facet->paired)
                meet_facet(facet, true, any, &search);
            else
                meet_facet(facet, false, any, &search);
        }
        Wide *distance = (Wide *)&nearest->distance[first];
        *distance =
            any ? wide_choose(search.distance < *distance, wide_all(-INFINITY), *distance) : search.distance;
        *(Whole *)&nearest->shape[first] = search.shape;
        *(Whole *)&nearest->triangle[first] = search.triangle;
    }
}

double facets_query(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest) {
    if (any)
        meet_facets(list, rays, true, nearest);
    else
        meet_facets(list, rays, false, nearest);
    return FACET_WORK * list->count * rays->count;
}

double facets_query_within(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest) {
    const sheaf_vec3 slack =
        vec3_all(4 * SHEAF_ROUNDING * vec3_largest(vec3_max(vec3_abs(list->low), vec3_abs(list->high))));
    const Lanes lanes = rays_within(vec3_sub(list->low, slack), vec3_add(list->high, slack), rays, nearest);
    if (!lanes)
        return 2.0 * rays->count;
    sheaf_rays few;
    Nearest found;
    few.count = lanes_count(lanes);
    rows_pack(&few, rays, ROWS(sheaf_rays, origin, direction), lanes);
    rows_pack(&found, nearest, ROWS(Nearest, distance, triangle), lanes);
    const double work = (list->is_stone ? stone_query : facets_query)(list, &few, any, &found);
    rows_unpack(nearest, &found, ROWS(Nearest, distance, triangle), lanes);
    return 2.0 * rays->count + GATHER_WORK * few.count + work;
}
