#include "scene/hull.h"

#include "scene/builder.h"

static const double LEAK = 1e-3; /* the share of a closed surface's area that holes may take */

typedef struct Facet {
    uint32_t shape, triangle;
} Facet;

typedef struct {
    sheaf_dvec3 area, facing; /* sums of area vectors, and of their sizes along each axis */
    double volume;            /* times 6 */
} Measure;

SHEAF_INLINE double along(sheaf_dvec3 v, unsigned axis) {
    return (double[]){v.x, v.y, v.z}[axis % 3];
}

static unsigned main_axis(sheaf_dvec3 v) {
    return fabs(v.y) >= fmax(fabs(v.x), fabs(v.z)) ? 1 : 2 * (fabs(v.z) > fabs(v.x));
}

static void measure(const sheaf_shape *mesh, sheaf_vec3 centre, Measure *sum) {
    for (size_t k = 0; k < mesh->triangle_count; k++) {
        const sheaf_dvec3 area = area_of(mesh, k);
        sum->area = dvec3_add(sum->area, area);
        sum->facing = dvec3_add(sum->facing, dvec3_of(fabs(area.x), fabs(area.y), fabs(area.z)));
        sum->volume += dvec3_dot(area, vec3_widen(vec3_sub(mesh->positions[mesh->indices[3 * k]], centre)));
    }
}

static bool leaks(Measure sum) {
    return dvec3_length(sum.area) > LEAK * dvec3_length(sum.facing);
}

bool is_closed(const sheaf_shape *shape) {
    Measure sum = {0};
    measure(shape, shape->centre, &sum);
    return !leaks(sum);
}

static Box stretched(Box box, unsigned axis, float way) {
    sheaf_vec3 *end = way > 0 ? &box.high : &box.low;
    *(float *[]){&end->x, &end->y, &end->z}[axis] = way * 2 * (float)FARTHEST;
    return box;
}

Hull hull_of(GPtrArray *shapes) {
    const sheaf_shape *first = shapes->pdata[0];
    Hull hull = {shapes, {{first->low, first->high}, first->centre, first->radius}};
    Measure sum = {0};
    for (guint k = 0; k < shapes->len; k++) {
        const sheaf_shape *shape = shapes->pdata[k];
        hull.surface.box = box_around(hull.surface.box, (Box){shape->low, shape->high});
        hull.facet_count += shape->triangle_count;
        measure(shape, first->centre, &sum);
    }
    if (shapes->len > 1) {
        hull.surface.centre = vec3_blend(hull.surface.box.low, 0.5F, hull.surface.box.high, 0.5F);
        hull.surface.radius = vec3_length(vec3_sub(hull.surface.box.high, hull.surface.centre));
    }
    hull.open = leaks(sum);
    hull.hollow = !hull.open && (first->inverted || sum.volume < 0);
    hull.axis = main_axis(hull.open ? sum.area : sum.facing);
    hull.way = hull.open && along(sum.area, hull.axis) < 0 ? -1 : 1;
    hull.reach = hull.open ? stretched(hull.surface.box, hull.axis, -hull.way) : hull.surface.box;
    return hull;
}

void hull_clear(Hull *hull) {
    g_ptr_array_unref(hull->shapes);
    g_clear_pointer(&hull->index, boxes_free);
    g_clear_pointer(&hull->columns, columns_free);
    g_free(hull->facets);
}

SHEAF_INLINE sheaf_vec3 corner_of(const Hull *hull, size_t facet, size_t corner) {
    const sheaf_shape *mesh = hull->shapes->pdata[hull->facets[facet].shape];
    return mesh->positions[mesh->indices[3 * (size_t)hull->facets[facet].triangle + corner]];
}

static Box facet_box(const void *hull, size_t facet) {
    const sheaf_vec3 a = corner_of(hull, facet, 0), b = corner_of(hull, facet, 1),
                     c = corner_of(hull, facet, 2);
    return (Box){vec3_min(a, vec3_min(b, c)), vec3_max(a, vec3_max(b, c))};
}

static void list_facets(Hull *hull) {
    if (hull->facets)
        return;
    Facet *facet = hull->facets = g_new(Facet, hull->facet_count);
    for (uint32_t k = 0; k < hull->shapes->len; k++)
        for (uint32_t triangle = 0; triangle < ((const sheaf_shape *)hull->shapes->pdata[k])->triangle_count;
             triangle++)
            *facet++ = (Facet){k, triangle};
}

static sheaf_pair shadow_of(const Hull *hull, sheaf_vec3 point) {
    return (sheaf_pair){(float)along(vec3_widen(point), hull->axis + 1),
                        (float)along(vec3_widen(point), hull->axis + 2)};
}

void hull_prepare(Hull *hull) {
    if (hull->columns || !hull->facet_count)
        return;
    list_facets(hull);
    g_autofree Shadow *shadows = g_new(Shadow, hull->facet_count);
    for (size_t k = 0; k < 3 * hull->facet_count; k++)
        shadows[k / 3].corners[k % 3] = shadow_of(hull, corner_of(hull, k / 3, k % 3));
    hull->columns = columns_new(shadows, hull->facet_count);
}

/* What a facet adds to the winding number of a ray from the point along the axis. An edge that passes right
 * through the ray counts for exactly one of its two triangles. */
SHEAF_INLINE int crossing(const Hull *hull, size_t facet, sheaf_vec3 point, unsigned axis) {
    sheaf_dvec3 corners[3];
    for (size_t k = 0; k < 3; k++)
        corners[k] = dvec3_sub(vec3_widen(corner_of(hull, facet, k)), vec3_widen(point));
    int turns = 0;
    double height = 0;
    for (size_t k = 0; k < 3; k++) {
        const sheaf_dvec3 a = corners[k], b = corners[(k + 1) % 3];
        const bool rises = along(a, axis + 2) <= 0, falls = along(b, axis + 2) <= 0;
        const double side = along(dvec3_cross(rises ? a : b, rises ? b : a), axis) * (rises ? 1 : -1);
        turns += (rises & !falls & (side > 0)) - (falls & !rises & (side < 0));
        height += side * along(corners[(k + 2) % 3], axis);
    }
    const int way = (int)hull->way;
    return height * turns * way > 0 ? turns * way : 0;
}

/* The axis is a constant at each call. */
SHEAF_INLINE int winding_at(const Hull *hull, sheaf_vec3 point, unsigned axis) {
    size_t count = 0;
    const uint32_t *facets = columns_at(hull->columns, shadow_of(hull, point), &count);
    int winding = 0;
    for (size_t k = 0; k < count; k++)
        winding += crossing(hull, facets[k], point, axis);
    return winding;
}

/* In units of a sphere's radii. */
static float from_centre(const sheaf_shape *sphere, sheaf_vec3 point) {
    return vec3_length(mat3_apply(&sphere->to_unit, vec3_sub(point, sphere->centre)));
}

bool hull_holds(Hull *hull, sheaf_vec3 point) {
    if (!boxes_meet(hull->reach, (Box){point, point}))
        return false;
    if (!hull->facet_count)
        return from_centre(hull->shapes->pdata[0], point) < 1;
    hull_prepare(hull);
    const int winding = hull->axis == 0
                            ? winding_at(hull, point, 0)
                            : (hull->axis == 1 ? winding_at(hull, point, 1) : winding_at(hull, point, 2));
    return hull->hollow ? winding < 0 : winding > 0;
}

typedef struct {
    const Hull *hull;
    Region region;
    float margin;
    Box widened;
} Touch;

static bool facet_touches(void *data, size_t facet) {
    const Touch *touch = data;
    const Facet at = touch->hull->facets[facet];
    const Box box = touch->region.box;
    const sheaf_vec3 normal =
        dvec3_narrow(dvec3_unit(area_of(touch->hull->shapes->pdata[at.shape], at.triangle)));
    const sheaf_vec3 corner = corner_of(touch->hull, facet, 0),
                     middle = vec3_blend(box.low, 0.5F, box.high, 0.5F);
    return boxes_meet(facet_box(touch->hull, facet), touch->widened) &&
           fabsf(vec3_dot(normal, vec3_sub(touch->region.centre, corner))) <
               touch->region.radius + touch->margin &&
           fabsf(vec3_dot(normal, vec3_sub(middle, corner))) <
               vec3_dot(vec3_abs(normal), vec3_sub(box.high, middle)) + touch->margin;
}

bool hull_touches(Hull *hull, Region region, float margin) {
    const sheaf_vec3 slack = vec3_all(fabsf(margin));
    Touch touch = {hull, region, margin, {vec3_sub(region.box.low, slack), vec3_add(region.box.high, slack)}};
    if (!boxes_meet(hull->surface.box, touch.widened))
        return false;
    if (hull->facet_count) {
        list_facets(hull);
        hull->index = hull->index ? hull->index : boxes_new(hull->facet_count, facet_box, hull);
        return boxes_any(hull->index, touch.widened, facet_touches, &touch);
    }
    const sheaf_shape *sphere = hull->shapes->pdata[0];
    const sheaf_vec3 *rows = sphere->to_unit.row;
    const float stretch =
        sphere->round
            ? 1 / sphere->radius
            : sqrtf(vec3_dot(rows[0], rows[0]) + vec3_dot(rows[1], rows[1]) + vec3_dot(rows[2], rows[2]));
    return fabsf(from_centre(sphere, region.centre) - 1) < (region.radius + margin) * stretch;
}
