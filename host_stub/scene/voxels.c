/* Parameters of type VOXELS: a list of values in a box, or a grid of a NanoVDB file. */
#include <malloc.h>

#include "formats/voxels/bricks.h"
#include "scene/fields.h"

static void read_file(Builder *builder, const cJSON *object, Bricks *bricks) {
    allow_keys(builder, object, "NanoVDB grid", NAMES("file", "grid", "optional"));
    const char *name = read_string(builder, object, "file", NULL);
    const char *grid = read_string(builder, object, "grid", object->string);
    bool optional = read_bool(builder, object, "optional", false);
    if (builder->error)
        return;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autoptr(GError) error = NULL;
    if (!nanovdb_read(file, grid, optional, bricks, &error))
        fault(builder, field(object, "file"), "%s", error->message);
}

/* Values lie at the centres of voxels. Round them goes one more layer: zeros to fade, else their neighbours.
 */
static void put_values(Bricks *bricks, const double *values, bool fade) {
    const int32_t *cells = bricks->view.cells;
    const unsigned channels = bricks->view.channels;
    int32_t at[3];
    for (at[2] = fade; at[2] <= cells[2] - fade; at[2]++)
        for (at[1] = fade; at[1] <= cells[1] - fade; at[1]++)
            for (at[0] = fade; at[0] <= cells[0] - fade; at[0]++) {
                size_t voxel = 0;
                for (size_t axis = 3; axis-- > 0;)
                    voxel =
                        voxel * (size_t)(cells[axis] - 1) + (size_t)CLAMP(at[axis] - 1, 0, cells[axis] - 2);
                for (unsigned channel = 0; channel < channels; channel++)
                    bricks_put(bricks, at, channel, (float)values[voxel * channels + channel]);
            }
}

static void read_list(Builder *builder, const cJSON *object, Bricks *bricks) {
    allow_keys(builder, object, "voxels", NAMES("size", "values", "low", "high", "fade", "file"));
    require_keys(builder, object, "list of voxels", NAMES("size", "values"));
    double size[3] = {1, 1, 1};
    size_t count = 0;
    read_spread(builder, object, "size", WHOLE(1, INT16_MAX), 3, size);
    g_autofree double *values = read_tuples(builder, object, "values", BETWEEN(0, 1e18), 1, &count);
    bool fade = read_bool(builder, object, "fade", false);
    sheaf_dvec3 low = read_vector(builder, object, "low", dvec3_all(0));
    sheaf_dvec3 span = dvec3_sub(read_vector(builder, object, "high", dvec3_all(1)), low);
    if (!(span.x > 0 && span.y > 0 && span.z > 0))
        fault(builder, object, "\"high\" must lie above \"low\" along every axis");
    size_t voxels = (size_t)(size[0] * size[1] * size[2]);
    if (count != voxels && count != 3 * voxels)
        fault(builder, field(object, "values"),
              "%g x %g x %g voxels need %zu values, or %zu for colours, not %zu", size[0], size[1], size[2],
              voxels, 3 * voxels, count);
    g_autoptr(GError) error = NULL;
    const int64_t cells[] = {(int64_t)size[0] + 1, (int64_t)size[1] + 1, (int64_t)size[2] + 1};
    if (!builder->error && bricks_open(bricks, cells, count == voxels ? 1 : 3, &error))
        put_values(bricks, values, fade);
    if (error || !bricks_check(bricks, &error))
        fault(builder, object, "\"%s\": %s", object->string, error->message);
    sheaf_dvec3 voxel = dvec3_of(span.x / size[0], span.y / size[1], span.z / size[2]);
    bricks->to_space = affine_then(affine_scaling(voxel), affine_translation(dvec3_step(low, voxel, -0.5)));
    bricks->view.margin = 0.5F;
}

typedef struct {
    Builder *builder;
    const cJSON *object;
} Request;

static void bricks_free(void *bricks) {
    bricks_clear(bricks);
    g_free(bricks);
}

static Ware make_bricks(void *context) {
    const Request *request = context;
    Bricks *bricks = g_new0(Bricks, 1);
    (field(request->object, "file") ? read_file : read_list)(request->builder, request->object, bricks);
    if (request->builder->error || !bricks->view.channels) {
        bricks_free(bricks);
        return (Ware){0};
    }
    return (Ware){bricks, bricks_free,
                  malloc_usable_size(bricks->starts) + bricks->values->len * sizeof(float)};
}

static const Ware *obtain_bricks(Builder *builder, const cJSON *object) {
    const Tree *tree = builder->scene->tree;
    Stock *stock = &builder->scene->stock;
    g_autofree char *folder = tree_path(tree, ".");
    g_autofree char *key =
        stock->lasting ? g_strdup_printf("voxels %s %s %s", object->string, tree_digest(tree, object), folder)
                       : g_strdup_printf("voxels %p", (const void *)object);
    return stock_obtain(stock, WARE_VOXELS, key, make_bricks, &(Request){builder, object});
}

sheaf_voxels read_voxels(Builder *builder, const cJSON *owner, const char *key, const Affine *to_render) {
    const cJSON *object = read_object(builder, owner, key);
    const Ware *ware = object && !builder->error ? obtain_bricks(builder, object) : NULL;
    if (!ware)
        return (sheaf_voxels){0};
    Bricks bricks = *(const Bricks *)ware->data;
    const int32_t *cells = bricks.view.cells;
    Affine lattice = affine_then(affine_scaling(dvec3_of(cells[0], cells[1], cells[2])),
                                 affine_then(bricks.to_space, *to_render));
    check_reach(builder, object,
                dvec3_length(lattice.shift) + dvec3_length(affine_vector(&lattice, dvec3_all(1))));
    if (!(fabs(affine_determinant(lattice)) > 1e-27))
        fault(builder, object, "the voxels of \"%s\" fill no volume", key);
    bricks.view.lattice = affine_box(lattice);
    bricks.view.starts = bricks.starts;
    bricks.view.values = &g_array_index(bricks.values, float, 0);
    return bricks.view;
}
