/* The instances of an object share its plain meshes, the originals, which lie in a space of their own. Other
 * parts are copied into render space, and so is all of an object that adds up to little. */
#include "scene/object.h"

#include <sheaf/rays.h>

#include "scene/fields.h"

enum { COPY_WEIGHT = 16, SHARE_WEIGHT = 4, LEAST_SAVED = 1 << 16 }; /* in triangles */

static const double SMALLEST_SCALE = 1e-15; /* below which rays in its own space leave single precision */

typedef struct {
    const sheaf_shape *shape;
    const Definition *material;
} Original;

struct Object {
    GArray *parts;     /* those that are copied, once `originals` is there */
    GArray *originals; /* NULL until it is first placed */
    unsigned uses;
    sheaf_dvec3 anchor; /* where the originals' space begins: on one of them, so that floats are precise */
    sheaf_vec3 reach;   /* from there, along each axis */
};

/* One instance's block. */
typedef struct {
    sheaf_placement placement;
    sheaf_shape shapes[];
} Placed;

Object *object_new(void) {
    const Object object = {g_array_new(false, false, sizeof(Part)), .anchor = dvec3_all(NAN)};
    return g_memdup2(&object, sizeof object);
}

void object_free(Object *object) {
    g_array_unref(object->parts);
    g_clear_pointer(&object->originals, g_array_unref);
    g_free(object);
}

void object_add(Object *object, Part part) {
    g_array_append_val(object->parts, part);
}

void object_expect_use(Object *object) {
    object->uses++;
}

/* What a model brought is not in the tree, so a fault in it has no line yet. */
static void blame_model(Builder *builder, const Part *part) {
    if (!builder->error || !part->model)
        return;
    g_autofree char *lead = g_strconcat(builder->scene->tree->file, ": ", NULL);
    if (!g_str_has_prefix(builder->error->message, lead))
        return;
    const cJSON *name = field(part->model, "file");
    g_autofree char *file = tree_path(builder->scene->tree, name->valuestring);
    g_autoptr(GError) error = g_steal_pointer(&builder->error);
    fault(builder, name, "%s: %s", file, error->message + strlen(lead));
}

static void choose_originals(Builder *builder, Object *object) {
    g_autoptr(GArray) rest = g_array_new(false, false, sizeof(Part));
    double triangles = 0;
    object->originals = g_array_new(false, false, sizeof(Original));
    builder->anchor = &object->anchor;
    for (guint k = 0; object->uses > 1 && k < object->parts->len && !builder->error; k++) {
        const Part *part = &g_array_index(object->parts, Part, k);
        const sheaf_shape *shape = read_original(builder, part->node, part->transform, part->mesh);
        blame_model(builder, part);
        if (!shape) {
            g_array_append_val(rest, *part);
            continue;
        }
        g_array_append_vals(object->originals, &(Original){shape, read_material(builder, part->node)}, 1);
        object->reach = vec3_max(object->reach, vec3_max(vec3_abs(shape->low), vec3_abs(shape->high)));
        triangles += shape->triangle_count + COPY_WEIGHT;
    }
    builder->anchor = NULL;
    if (triangles * (object->uses - 1) < LEAST_SAVED) {
        g_array_set_size(object->originals, 0);
        return;
    }
    g_array_unref(object->parts);
    object->parts = g_steal_pointer(&rest);
}

static sheaf_placement placement_of(Affine from_own, sheaf_vec3 reach) {
    sheaf_placement place = {affine_narrow(from_own), affine_narrow(affine_inverse(from_own)),
                             dvec3_narrow(from_own.shift), .mirrors = affine_determinant(from_own) < 0};
    place.magnitude = vec3_largest(
        mat3_reach(&place.from_own, mat3_reach(&place.to_own, mat3_reach(&place.from_own, reach))));
    return place;
}

/* `stretch` is the most by which the placement lengthens anything. */
static void move_bounds(sheaf_shape *shape, float stretch) {
    const sheaf_placement *place = shape->placement;
    const float slack = SHEAF_ROUNDING * (place->magnitude + vec3_largest(vec3_abs(place->origin)));
    const sheaf_vec3 half =
        vec3_add(mat3_reach(&place->from_own, vec3_sub(shape->high, shape->centre)), vec3_all(slack));
    shape->centre = vec3_add(place->origin, mat3_apply(&place->from_own, shape->centre));
    shape->radius = sheaf_min(stretch * shape->radius + slack, vec3_length(half));
    shape->low = vec3_sub(shape->centre, half);
    shape->high = vec3_add(shape->centre, half);
}

static void place_originals(Builder *builder, const Object *object, Affine to_world, const cJSON *entry) {
    Affine from_own = to_render_space(builder, to_world);
    from_own.shift = affine_point(&from_own, object->anchor);
    double longest = 0, shortest = 0;
    affine_bound_axes(from_own, &longest, &shortest);
    check_reach(builder, entry, dvec3_length(from_own.shift) + longest * vec3_length(object->reach));
    if (builder->error || fabs(affine_determinant(from_own)) < SMALLEST_SCALE * longest * longest)
        return;
    Placed *placed = keep(builder, g_malloc(sizeof *placed + object->originals->len * sizeof(sheaf_shape)));
    placed->placement = placement_of(from_own, object->reach);
    for (guint k = 0; k < object->originals->len; k++) {
        const Original original = g_array_index(object->originals, Original, k);
        sheaf_shape *shape = &placed->shapes[k];
        *shape = *original.shape;
        shape->placement = &placed->placement;
        move_bounds(shape, (float)longest);
        count_unsupported(original.material);
        g_ptr_array_add(builder->shapes, shape);
    }
}

double object_place(Builder *builder, Object *object, Affine to_world, const cJSON *entry) {
    const bool first = !object->originals;
    if (first)
        choose_originals(builder, object);
    if (object->originals->len)
        place_originals(builder, object, to_world, entry);
    const guint before = builder->shapes->len;
    builder->keeps_meshes = object->uses > 1;
    for (guint k = 0; k < object->parts->len && !builder->error; k++) {
        const Part *part = &g_array_index(object->parts, Part, k);
        read_shape(builder, part->node, affine_then(part->transform, to_world), part->mesh);
        blame_model(builder, part);
    }
    builder->keeps_meshes = false;
    if (!first || object->uses == 1)
        return 0;
    double weight = SHARE_WEIGHT * (double)object->originals->len;
    for (guint k = before; k < builder->shapes->len; k++)
        weight += ((const sheaf_shape *)builder->shapes->pdata[k])->triangle_count + (double)COPY_WEIGHT;
    return weight * object->uses;
}
