/* A tree whose leaves are instances. Those that place the same meshes lead into one tree of their triangles.
 */
#include "transport/bvh.h"

/* The shapes with one placement. */
typedef struct {
    const sheaf_shape *const *shapes;
    uint32_t count;
} Instance;

typedef struct {
    const sheaf_scene *scene;
    Gate *gates;
} Forest;

typedef struct {
    RTCDevice device;
    GHashTable *trees;
    const Bvh *before;
    Handover *handover;
} Nursery;

/* Empty if that shape has no placement. */
static Instance instance_at(const sheaf_scene *scene, uint32_t first) {
    const sheaf_placement *place = scene->shapes[first]->placement;
    uint32_t end = first;
    while (place && end < scene->shape_count && scene->shapes[end]->placement == place)
        end++;
    return (Instance){&scene->shapes[first], end - first};
}

/* A mesh keeps its array of positions from frame to frame for as long as it is the same. */
static GBytes *name_of(const Instance *instance) {
    const void **arrays = g_new(const void *, instance->count);
    for (uint32_t k = 0; k < instance->count; k++)
        arrays[k] = instance->shapes[k]->positions;
    return g_bytes_new_take(arrays, instance->count * sizeof *arrays);
}

static const Bvh *tree_of(const Nursery *nursery, const Instance *instance, GError **error) {
    g_autoptr(GBytes) name = name_of(instance);
    Bvh *tree = g_hash_table_lookup(nursery->trees, name);
    if (tree)
        return tree;
    Bvh *kept = nursery->before ? g_hash_table_lookup(nursery->before->trees, name) : NULL;
    tree = kept ? g_rc_box_acquire(kept)
                : bvh_of_meshes(nursery->device, instance->shapes, instance->count, NULL, error);
    if (!tree)
        return NULL;
    nursery->handover->indexed += kept ? 0 : tree->triangle_count;
    g_hash_table_insert(nursery->trees, g_steal_pointer(&name), tree);
    return tree;
}

/* Of a turned instance, the boxes under its root fit more tightly than the one around them. */
static void bound_children(const Branch *root, const sheaf_placement *place, sheaf_vec3 *low,
                           sheaf_vec3 *high) {
    const sheaf_vec3 slack =
        vec3_all(SHEAF_ROUNDING * (place->magnitude + vec3_largest(vec3_abs(place->origin))));
    float ends[2][3];
    for (size_t axis = 0; axis < 3; axis++) {
        const sheaf_vec3 row = place->from_own.row[axis];
        for (size_t end = 0; end < 2; end++) {
            const Floats reached = root->sides[0][end ^ (row.x < 0)] * row.x +
                                   root->sides[1][end ^ (row.y < 0)] * row.y +
                                   root->sides[2][end ^ (row.z < 0)] * row.z;
            float farthest = reached[0];
            for (size_t k = 1; k < BRANCHES && root->links[k]; k++)
                farthest = end ? sheaf_max(farthest, reached[k]) : sheaf_min(farthest, reached[k]);
            ends[end][axis] = farthest;
        }
    }
    *low = vec3_sub(vec3_add(place->origin, vec3_of(ends[0][0], ends[0][1], ends[0][2])), slack);
    *high = vec3_add(vec3_add(place->origin, vec3_of(ends[1][0], ends[1][1], ends[1][2])), slack);
}

static void bound_instance(const void *context, uint32_t number, sheaf_vec3 *low, sheaf_vec3 *high) {
    const Forest *forest = context;
    const Gate *gate = &forest->gates[number];
    const Instance instance = instance_at(forest->scene, (uint32_t)gate->first_shape);
    if (!(gate->tree->root & 1)) {
        bound_children((const Branch *)gate->tree->lines, instance.shapes[0]->placement, low, high);
        return;
    }
    *low = vec3_all(INFINITY);
    *high = vec3_all(-INFINITY);
    for (uint32_t k = 0; k < instance.count; k++) {
        *low = vec3_min(*low, instance.shapes[k]->low);
        *high = vec3_max(*high, instance.shapes[k]->high);
    }
}

static void fill_gate(const void *forest, const uint32_t *numbers, uint32_t count, void *gates) {
    for (uint32_t k = 0; k < count; k++)
        ((Gate *)gates)[k] = ((const Forest *)forest)->gates[numbers[k]];
}

/* Returns how many there are, or 0 after a refusal. */
static size_t list_gates(const Nursery *nursery, const Forest *forest, GError **error) {
    size_t count = 0;
    for (uint32_t k = 0; k < forest->scene->shape_count;) {
        const Instance instance = instance_at(forest->scene, k);
        const sheaf_placement *place = instance.shapes[0]->placement;
        const Bvh *tree = place ? tree_of(nursery, &instance, error) : NULL;
        if (place && !tree)
            return 0;
        if (place)
            forest->gates[count++] = (Gate){place->to_own, place->origin, tree, (int32_t)k};
        k += MAX(instance.count, 1);
    }
    return count;
}

Bvh *bvh_of_instances(const sheaf_scene *scene, const Bvh *before, Handover *handover, GError **error) {
    RTCDevice device = embree_start(handover->threads, error);
    if (!device)
        return NULL;
    Bvh *bvh = g_rc_box_new0(Bvh);
    bvh->trees = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                       (GDestroyNotify)bvh_free);
    const Forest forest = {scene, g_aligned_alloc(scene->shape_count, sizeof(Gate), sizeof(Gate))};
    const size_t count = list_gates(&(Nursery){device, bvh->trees, before, handover}, &forest, error);
    if (!count || !bvh_grow(bvh, device,
                            &(Foliage){count, true, sizeof(Gate), bound_instance, fill_gate, &forest}, error))
        g_clear_pointer(&bvh, bvh_free);
    g_aligned_free(forest.gates);
    rtcReleaseDevice(device);
    return bvh;
}
