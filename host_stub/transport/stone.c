/* A convex mesh is what lies behind all of its planes, so a ray needs no test of any edge. */
#include "transport/facets.h"

static const double PLANE_WORK = 0.25; /* nanoseconds a ray */

static bool is_corner(const sheaf_shape *mesh, size_t corner, sheaf_vec3 point) {
    return vec3_is_zero(vec3_sub(mesh->positions[mesh->indices[corner]], point));
}

static size_t next_corner(size_t corner) {
    return corner - corner % 3 + (corner + 1) % 3;
}

static bool has_no_border(const sheaf_shape *mesh) {
    const size_t corners = 3 * (size_t)mesh->triangle_count;
    for (size_t k = 0; k < corners; k++) {
        const sheaf_vec3 from = mesh->positions[mesh->indices[k]],
                         to = mesh->positions[mesh->indices[next_corner(k)]];
        size_t other = 0;
        while (other < corners && !(is_corner(mesh, other, to) && is_corner(mesh, next_corner(other), from)))
            other++;
        if (other == corners)
            return false;
    }
    return true;
}

/* Which of a face's triangles is hit must not matter. */
bool is_stone(const Facets *list, const sheaf_scene *scene) {
    const int32_t shape = list->at[0].shape;
    const sheaf_shape *mesh = scene->shapes[shape];
    if (list->at[list->count - 1].shape != shape || mesh->normals || mesh->charted || mesh->coverage ||
        precedence_of(scene, mesh) != 0)
        return false;
    const float rounding = SHEAF_ROUNDING / 4 * (vec3_largest(vec3_abs(mesh->centre)) + mesh->radius);
    for (const Facet *facet = list->at; facet < list->at + list->count; facet++) {
        float depth = 0;
        for (size_t k = 0; k < 3 * (size_t)mesh->triangle_count; k++) {
            const float height =
                facet->height.offset + vec3_dot(facet->height.slope, mesh->positions[mesh->indices[k]]);
            if (!(height <= rounding))
                return false;
            depth = sheaf_max(depth, -height);
        }
        if (depth < 0.01F * mesh->radius)
            return false;
    }
    return has_no_border(mesh);
}

double stone_query(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest) {
    for (size_t first = 0; first < rays->count; first += SHEAF_WIDTH) {
        const Wide3 origin = wide3_at(&rays->origin, first), direction = wide3_at(&rays->direction, first);
        Wide enter = wide_all(-INFINITY), leave = wide_all(INFINITY);
        Whole entrance = {0}, exit = {0};
        for (const Facet *facet = list->at; facet < list->at + list->count; facet++) {
            const Wide rise = wide_dot(facet->height.slope, direction);
            const Wide distance = -linear_at(facet->height, origin) / rise;
            const Whether inward = (Whole)rise < 0;
            const Wide in = wide_choose(inward, distance, wide_all(-INFINITY)),
                       out = wide_choose(inward, wide_all(INFINITY), distance);
            entrance = whole_choose(in > enter, (int32_t)facet->triangle, entrance);
            exit = whole_choose(out < leave, (int32_t)facet->triangle, exit);
            enter = wide_max(in, enter);
            leave = wide_min(out, leave);
        }
        const Whether outside = enter > 0;
        const Wide found = wide_choose(outside, enter, leave);
        Wide *distance = (Wide *)&nearest->distance[first];
        Whole *shape = (Whole *)&nearest->shape[first], *triangle = (Whole *)&nearest->triangle[first];
        const Whether hit = (enter <= leave) & (found > 0) & (found < *distance);
        *distance = wide_choose(hit, any ? wide_all(-INFINITY) : found, *distance);
        *shape = whole_choose(hit, list->at[0].shape, *shape);
        *triangle = (hit & ((outside & entrance) | (~outside & exit))) | (~hit & *triangle);
    }
    return PLANE_WORK * list->count * rays->count;
}
