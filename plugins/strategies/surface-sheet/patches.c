/* The rough surfaces in view, cut into patches that few camera sheets cross, and a tree over those. */
#include "sheet.h"

enum { MOST_CORNERS = 16 }; /* each of four cuts adds one to a triangle, or by rounding a few */

static const double MARGIN = 0.01; /* pixels: a window must hold what rounding puts just outside a triangle */

typedef struct {
    const sheaf_scene *scene;
    Patch *patches;
    size_t count, capacity;
    bool failed;
} Builder;

typedef struct {
    size_t count;
    sheaf_dvec3 corners[MOST_CORNERS];
} Polygon;

static Polygon clipped(const Polygon *polygon, sheaf_dvec3 inward) {
    Polygon kept = {0};
    for (size_t k = 0; k < polygon->count && kept.count + 2 <= MOST_CORNERS; k++) {
        sheaf_dvec3 from = polygon->corners[k];
        sheaf_dvec3 to = polygon->corners[(k + 1) % polygon->count];
        sheaf_dpair height = {dvec3_dot(from, inward), dvec3_dot(to, inward)};
        if (height.x >= 0)
            kept.corners[kept.count++] = from;
        if ((height.x >= 0) != (height.y >= 0))
            kept.corners[kept.count++] =
                dvec3_step(from, dvec3_sub(to, from), height.x / (height.x - height.y));
    }
    return kept;
}

static void enclose(Bounds *bounds, const Polygon *polygon) {
    sheaf_dvec3 sum = {0};
    for (size_t k = 0; k < polygon->count; k++)
        sum = dvec3_add(sum, polygon->corners[k]);
    bounds->centre = dvec3_narrow(dvec3_scale(sum, 1 / (double)polygon->count));
    double radius = 0;
    for (size_t k = 0; k < polygon->count; k++)
        radius = sheaf_dmax(radius, dvec3_length(dvec3_sub(polygon->corners[k], vec3_widen(bounds->centre))));
    bounds->radius = (float)radius;
}

/* Shrinks a window to the image of some points. One that is not in front of the eye may be anywhere. */
static void tighten(Bounds *bounds, const sheaf_mat3 *to_image, const Polygon *points) {
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t k = 0; k < points->count; k++) {
            double depth = dvec3_dot(vec3_widen(to_image->row[2]), points->corners[k]);
            double coordinate = dvec3_dot(vec3_widen(to_image->row[axis]), points->corners[k]) / depth;
            low = depth > 0 ? sheaf_dmin(low, coordinate) : -INFINITY;
            high = depth > 0 ? sheaf_dmax(high, coordinate) : INFINITY;
        }
        bounds->low[axis] = (float)sheaf_dmax(bounds->low[axis], low - MARGIN);
        bounds->high[axis] = (float)sheaf_dmin(bounds->high[axis], high + MARGIN);
    }
}

static void add_patch(Builder *builder, Patch patch) {
    const Bounds *bounds = &patch.bounds;
    if (builder->failed || bounds->low[0] >= bounds->high[0] || bounds->low[1] >= bounds->high[1])
        return;
    builder->patches = grown(builder->patches, sizeof patch, builder->count, &builder->capacity);
    builder->failed = !builder->patches;
    if (builder->patches)
        builder->patches[builder->count++] = patch;
}

static void add_triangle(Builder *builder, Patch patch) {
    const sheaf_mat3 *to_image = &builder->scene->camera->to_image;
    Bounds *bounds = &patch.bounds;
    Polygon polygon = {3};
    for (size_t k = 0; k < 3; k++)
        polygon.corners[k] = sheaf_corner(builder->scene->shapes[patch.shape], patch.triangle, k);
    const sheaf_dvec3 *corners = polygon.corners;
    bounds->normal = dvec3_narrow(
        dvec3_unit(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]))));
    for (int axis = 0; axis < 2; axis++) {
        polygon = clipped(&polygon, sheet_normal(to_image, axis, bounds->low[axis]));
        polygon = clipped(&polygon, dvec3_neg(sheet_normal(to_image, axis, bounds->high[axis])));
    }
    if (!polygon.count)
        return;
    tighten(bounds, to_image, &polygon);
    int longer = bounds->high[1] - bounds->low[1] > bounds->high[0] - bounds->low[0];
    if (bounds->high[longer] - bounds->low[longer] <= PATCH_SIZE) {
        enclose(bounds, &polygon);
        add_patch(builder, patch);
        return;
    }
    Patch other = patch;
    bounds->high[longer] = other.bounds.low[longer] = (bounds->low[longer] + bounds->high[longer]) / 2;
    add_triangle(builder, patch);
    add_triangle(builder, other);
}

static void add_sphere(Builder *builder, Patch patch) {
    const sheaf_shape *sphere = builder->scene->shapes[patch.shape];
    Polygon box = {8};
    for (unsigned k = 0; k < 8; k++) {
        sheaf_vec3 corner = {k & 1U ? 1 : -1, k & 2U ? 1 : -1, k & 4U ? 1 : -1};
        box.corners[k] =
            dvec3_add(vec3_widen(sphere->centre), vec3_widen(mat3_apply(&sphere->from_unit, corner)));
    }
    tighten(&patch.bounds, &builder->scene->camera->to_image, &box);
    patch.bounds.centre = sphere->centre;
    patch.bounds.radius = sphere->radius;
    add_patch(builder, patch);
}

static void add_shape(Builder *builder, int32_t index) {
    const sheaf_shape *shape = builder->scene->shapes[index];
    sheaf_window view = sheaf_view(builder->scene);
    Patch patch = {{.low = {view.low.x, view.low.y}, .high = {view.high.x, view.high.y}}, index};
    if (shape->kind == SHEAF_SPHERE)
        add_sphere(builder, patch);
    else
        for (; patch.triangle < shape->triangle_count; patch.triangle++)
            add_triangle(builder, patch);
}

/* Also gives the direction in which the patches lie furthest apart. */
static Bounds bounds_of(const Patch *patches, size_t count, sheaf_vec3 *longest) {
    Bounds all = patches[0].bounds;
    sheaf_vec3 low = all.centre;
    sheaf_vec3 high = all.centre;
    for (size_t k = 1; k < count; k++) {
        const Bounds *one = &patches[k].bounds;
        sheaf_vec3 at = one->centre;
        low = vec3_of(sheaf_min(low.x, at.x), sheaf_min(low.y, at.y), sheaf_min(low.z, at.z));
        high = vec3_of(sheaf_max(high.x, at.x), sheaf_max(high.y, at.y), sheaf_max(high.z, at.z));
        for (int axis = 0; axis < 2; axis++) {
            all.low[axis] = sheaf_min(all.low[axis], one->low[axis]);
            all.high[axis] = sheaf_max(all.high[axis], one->high[axis]);
        }
    }
    all.normal = vec3_all(0);
    all.centre = vec3_blend(low, 0.5F, high, 0.5F);
    for (size_t k = 0; k < count; k++) {
        const Bounds *one = &patches[k].bounds;
        all.radius = sheaf_max(all.radius, vec3_length(vec3_sub(one->centre, all.centre)) + one->radius);
    }
    sheaf_vec3 size = vec3_sub(high, low);
    float most = vec3_largest(size);
    *longest = size.x == most ? vec3_of(1, 0, 0) : (size.y == most ? vec3_of(0, 1, 0) : vec3_of(0, 0, 1));
    return all;
}

/* Moves the patches behind a plane to the front, and returns their number; or half, if that parts none. */
static size_t part(Patch *patches, size_t count, sheaf_vec3 point, sheaf_vec3 normal) {
    size_t behind = 0;
    for (size_t k = 0; k < count; k++) {
        Patch patch = patches[k];
        if (vec3_dot(vec3_sub(patch.bounds.centre, point), normal) < 0) {
            patches[k] = patches[behind];
            patches[behind++] = patch;
        }
    }
    return behind % count ? behind : count / 2;
}

static void branch(Estimator *estimator, Patch *patches, size_t count) {
    Node *node = &estimator->nodes[estimator->node_count++];
    node->patch = patches[0];
    if (count > 1) {
        sheaf_vec3 longest;
        node->patch = (Patch){bounds_of(patches, count, &longest), SHEAF_NONE};
        size_t behind = part(patches, count, node->patch.bounds.centre, longest);
        branch(estimator, patches, behind);
        branch(estimator, patches + behind, count - behind);
    }
    node->after = estimator->node_count;
}

bool plant_tree(Estimator *estimator, const sheaf_scene *scene) {
    Builder builder = {scene};
    for (uint32_t k = 0; k < scene->shape_count; k++)
        if (sheaf_shape_lobes(scene, scene->shapes[k]) & SHEAF_LOBE_ROUGH)
            add_shape(&builder, (int32_t)k);
    estimator->nodes = builder.failed ? NULL : calloc(2 * builder.count + 1, sizeof(Node));
    if (estimator->nodes && builder.count)
        branch(estimator, builder.patches, builder.count);
    free(builder.patches);
    return estimator->nodes;
}
