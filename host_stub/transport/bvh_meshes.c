/* A tree whose leaves hold triangles. */
#include "transport/bvh.h"

typedef struct {
    const Bvh *bvh;
    const sheaf_shape *const *shapes;
} Meshes;

SHEAF_INLINE void find_corners(const Meshes *meshes, uint32_t number, sheaf_vec3 *corners) {
    const int32_t shape = meshes->bvh->shapes[number];
    const sheaf_shape *mesh = meshes->shapes[shape];
    const size_t triangle = number - meshes->bvh->firsts[shape];
    for (size_t k = 0; k < 3; k++)
        corners[k] = mesh->positions[mesh->indices[3 * triangle + k]];
}

static void bound_triangle(const void *meshes, uint32_t number, sheaf_vec3 *low, sheaf_vec3 *high) {
    sheaf_vec3 corners[3];
    find_corners(meshes, number, corners);
    *low = vec3_min(corners[0], vec3_min(corners[1], corners[2]));
    *high = vec3_max(corners[0], vec3_max(corners[1], corners[2]));
}

/* The corner across from the longest edge. The two shorter ones give the most precise normal. */
static size_t widest_corner(const sheaf_vec3 *corners) {
    float lengths[3];
    for (size_t k = 0; k < 3; k++)
        lengths[k] = vec3_sum(vec3_abs(vec3_sub(corners[(k + 1) % 3], corners[(k + 2) % 3])));
    return lengths[0] >= sheaf_max(lengths[1], lengths[2]) ? 0 : 1 + (lengths[2] > lengths[1]);
}

static void fill_leaf(const void *meshes, const uint32_t *numbers, uint32_t count, void *lines) {
    Leaf *leaf = lines;
    *leaf = (Leaf){0};
    for (size_t k = 0; k < count; k++) {
        sheaf_vec3 corners[3];
        find_corners(meshes, numbers[k], corners);
        leaf->numbers[k] = (int32_t)numbers[k];
        for (size_t c = 0, first = widest_corner(corners); c < 3; c++) {
            leaf->corners[c][0][k] = corners[(first + c) % 3].x;
            leaf->corners[c][1][k] = corners[(first + c) % 3].y;
            leaf->corners[c][2][k] = corners[(first + c) % 3].z;
        }
    }
}

/* Returns how many there are. If their numbers would not fit, it gives them none. */
static size_t number_triangles(Bvh *bvh, const sheaf_shape *const *shapes, uint32_t count,
                               const bool *chosen) {
    size_t total = 0;
    bvh->firsts = g_new(uint32_t, count + 1);
    for (uint32_t k = 0; k < count; k++) {
        bvh->firsts[k] = (uint32_t)total;
        total += !chosen || chosen[k] ? shapes[k]->triangle_count : 0;
    }
    if (total > INT32_MAX)
        return total;
    bvh->firsts[count] = (uint32_t)total;
    bvh->shapes = g_new(int32_t, total);
    for (uint32_t k = 0; k < count; k++)
        while (bvh->triangle_count < bvh->firsts[k + 1])
            bvh->shapes[bvh->triangle_count++] = (int32_t)k;
    return total;
}

Bvh *bvh_of_meshes(RTCDevice device, const sheaf_shape *const *shapes, uint32_t count, const bool *chosen,
                   GError **error) {
    Bvh *bvh = g_rc_box_new0(Bvh);
    const Foliage foliage = {number_triangles(bvh, shapes, count, chosen),
                             false,
                             sizeof(Leaf),
                             bound_triangle,
                             fill_leaf,
                             &(Meshes){bvh, shapes}};
    if (!bvh_grow(bvh, device, &foliage, error))
        g_clear_pointer(&bvh, bvh_free);
    return bvh;
}

Bvh *bvh_new(const sheaf_scene *scene, const bool *chosen, unsigned threads, GError **error) {
    RTCDevice device = embree_start(threads, error);
    if (!device)
        return NULL;
    Bvh *bvh = bvh_of_meshes(device, scene->shapes, scene->shape_count, chosen, error);
    rtcReleaseDevice(device);
    return bvh;
}
