/* Embree's builder makes a draft of the tree, which is then laid out depth first. */
#include <string.h>
#include <sys/mman.h>

#include "transport/bvh.h"
#include "transport/index.h"

enum { HUGE_PAGE = 2 << 20, MOST_LINES = 1 << 30 };

typedef struct Draft {
    uint32_t count;
    bool leaf;
    uint32_t numbers[BRANCHES]; /* a leaf ends here */
    const struct Draft *children[BRANCHES];
    struct RTCBounds bounds[BRANCHES];
} Draft;

static void *draft_node(RTCThreadLocalAllocator allocator, unsigned count, void *data) {
    (void)data;
    Draft *node = rtcThreadLocalAlloc(allocator, sizeof *node, _Alignof(Draft));
    if (node)
        *node = (Draft){count};
    return node;
}

static void draft_children(void *node, void **children, unsigned count, void *data) {
    (void)data;
    if (node)
        memcpy(((Draft *)node)->children, children, count * sizeof *children);
}

static void draft_bounds(void *node, const struct RTCBounds **bounds, unsigned count, void *data) {
    (void)data;
    for (size_t k = 0; node && k < count; k++)
        ((Draft *)node)->bounds[k] = *bounds[k];
}

static void *draft_leaf(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *primitives,
                        size_t count, void *data) {
    (void)data;
    Draft *leaf = rtcThreadLocalAlloc(allocator, offsetof(Draft, children), _Alignof(Draft));
    for (size_t k = 0; leaf && k < count; k++) {
        leaf->count = (uint32_t)count;
        leaf->leaf = true;
        leaf->numbers[k] = primitives[k].primID;
    }
    return leaf;
}

static void find_corners(const Bvh *bvh, const sheaf_scene *scene, uint32_t number, sheaf_vec3 *corners) {
    const sheaf_shape *mesh = scene->shapes[bvh->shapes[number]];
    const size_t triangle = number - bvh->firsts[bvh->shapes[number]];
    for (size_t k = 0; k < 3; k++)
        corners[k] = mesh->positions[mesh->indices[3 * triangle + k]];
}

static const Draft *draft_tree(const Bvh *bvh, const sheaf_scene *scene, RTCBVH arena) {
    struct RTCBuildPrimitive *boxes = g_aligned_alloc(bvh->triangle_count, sizeof *boxes, sizeof *boxes);
    for (uint32_t number = 0; number < bvh->triangle_count; number++) {
        sheaf_vec3 corners[3];
        find_corners(bvh, scene, number, corners);
        sheaf_vec3 low = vec3_min(corners[0], vec3_min(corners[1], corners[2]));
        sheaf_vec3 high = vec3_max(corners[0], vec3_max(corners[1], corners[2]));
        boxes[number] = (struct RTCBuildPrimitive){low.x, low.y, low.z, 0, high.x, high.y, high.z, number};
    }
    struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxBranchingFactor = arguments.sahBlockSize = arguments.maxLeafSize = BRANCHES;
    arguments.minLeafSize = BRANCHES / 2;
    arguments.maxDepth = BVH_DEPTH;
    arguments.bvh = arena;
    arguments.primitives = boxes;
    arguments.primitiveCount = arguments.primitiveArrayCapacity = bvh->triangle_count;
    arguments.createNode = draft_node;
    arguments.setNodeChildren = draft_children;
    arguments.setNodeBounds = draft_bounds;
    arguments.createLeaf = draft_leaf;
    const Draft *root = rtcBuildBVH(&arguments);
    g_aligned_free(boxes);
    return root;
}

static size_t count_lines(const Draft *draft) {
    size_t count = (draft->leaf ? sizeof(Leaf) : sizeof(Branch)) / sizeof(Line);
    for (size_t k = 0; !draft->leaf && k < draft->count; k++)
        count += count_lines(draft->children[k]);
    return count;
}

/* The corner across from the longest edge. The two shorter ones give the most precise normal. */
static size_t widest_corner(const sheaf_vec3 *corners) {
    float lengths[3];
    for (size_t k = 0; k < 3; k++)
        lengths[k] = vec3_sum(vec3_abs(vec3_sub(corners[(k + 1) % 3], corners[(k + 2) % 3])));
    return lengths[0] >= sheaf_max(lengths[1], lengths[2]) ? 0 : 1 + (lengths[2] > lengths[1]);
}

static void fill_leaf(const Bvh *bvh, const sheaf_scene *scene, const Draft *draft, Leaf *leaf) {
    *leaf = (Leaf){0};
    for (size_t k = 0; k < draft->count; k++) {
        sheaf_vec3 corners[3];
        find_corners(bvh, scene, draft->numbers[k], corners);
        leaf->numbers[k] = (int32_t)draft->numbers[k];
        for (size_t c = 0, first = widest_corner(corners); c < 3; c++) {
            leaf->corners[c][0][k] = corners[(first + c) % 3].x;
            leaf->corners[c][1][k] = corners[(first + c) % 3].y;
            leaf->corners[c][2][k] = corners[(first + c) % 3].z;
        }
    }
}

/* Returns its link. */
static int32_t lay_out(Bvh *bvh, const sheaf_scene *scene, const Draft *draft) {
    static const struct RTCBounds NOWHERE = {INFINITY,  INFINITY,  INFINITY, 0,
                                             -INFINITY, -INFINITY, -INFINITY};
    const size_t first = bvh->line_count;
    bvh->line_count += (draft->leaf ? sizeof(Leaf) : sizeof(Branch)) / sizeof(Line);
    if (draft->leaf)
        fill_leaf(bvh, scene, draft, (Leaf *)&bvh->lines[first]);
    for (size_t k = 0; !draft->leaf && k < BRANCHES; k++) {
        Branch *branch = (Branch *)&bvh->lines[first];
        const struct RTCBounds *box = k < draft->count ? &draft->bounds[k] : &NOWHERE;
        const float sides[] = {box->lower_x, box->upper_x, box->lower_y,
                               box->upper_y, box->lower_z, box->upper_z};
        for (size_t side = 0; side < 6; side++)
            branch->sides[side / 2][side % 2][k] = sides[side];
        branch->links[k] = k < draft->count ? lay_out(bvh, scene, draft->children[k]) : 0;
    }
    return (int32_t)(2 * first + draft->leaf);
}

static bool number_triangles(Bvh *bvh, const sheaf_scene *scene, const bool *chosen) {
    size_t count = 0;
    bvh->firsts = g_new(uint32_t, scene->shape_count);
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        bvh->firsts[k] = (uint32_t)count;
        count += chosen[k] ? scene->shapes[k]->triangle_count : 0;
    }
    if (count >= MOST_LINES)
        return false;
    bvh->shapes = g_new(int32_t, count);
    for (uint32_t k = 0; k < scene->shape_count; k++)
        for (size_t triangle = 0; chosen[k] && triangle < scene->shapes[k]->triangle_count; triangle++)
            bvh->shapes[bvh->triangle_count++] = (int32_t)k;
    return true;
}

/* Rays land all over a large tree, and would miss the TLB on small pages. */
static Line *allocate(size_t count) {
    const size_t bytes = count * sizeof(Line);
    Line *lines = g_aligned_alloc(count, sizeof(Line), bytes < HUGE_PAGE ? sizeof(Line) : HUGE_PAGE);
    if (bytes >= HUGE_PAGE)
        (void)madvise(lines, bytes, MADV_HUGEPAGE);
    return lines;
}

Bvh *bvh_new(const sheaf_scene *scene, const bool *chosen, GError **error) {
    RTCDevice device = embree_start(error);
    if (!device)
        return NULL;
    Bvh *bvh = g_new0(Bvh, 1);
    RTCBVH arena = rtcNewBVH(device);
    const Draft *root = number_triangles(bvh, scene, chosen) ? draft_tree(bvh, scene, arena) : NULL;
    const enum RTCError status = rtcGetDeviceError(device);
    const size_t lines = root && status == RTC_ERROR_NONE ? count_lines(root) : MOST_LINES;
    if (lines < MOST_LINES) {
        bvh->lines = allocate(lines);
        bvh->root = lay_out(bvh, scene, root);
    } else {
        g_set_error(error, G_FILE_ERROR, 0, "Embree cannot index so many triangles (error %d)", status);
        g_clear_pointer(&bvh, bvh_free);
    }
    rtcReleaseBVH(arena);
    rtcReleaseDevice(device);
    return bvh;
}

void bvh_free(Bvh *bvh) {
    g_aligned_free(bvh->lines);
    g_free(bvh->firsts);
    g_free(bvh->shapes);
    g_free(bvh);
}

size_t bvh_bytes(const Bvh *bvh) {
    return bvh->line_count * sizeof(Line) + bvh->triangle_count * sizeof *bvh->shapes;
}
