/* Embree's builder makes a draft of the tree, which is then laid out depth first. */
#include <string.h>

#include "base/pages.h"
#include "transport/bvh.h"

enum { MOST_LINES = 1 << 30 };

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

/* Embree would take three times as long to part these last few itself. */
static void *draft_twig(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *primitives,
                        size_t count, void *data) {
    if (count == 1)
        return draft_leaf(allocator, primitives, 1, data);
    Draft *twig = draft_node(allocator, (unsigned)count, data);
    for (size_t k = 0; twig && k < count; k++) {
        twig->children[k] = draft_leaf(allocator, &primitives[k], 1, data);
        memcpy(&twig->bounds[k], &primitives[k], sizeof *twig->bounds);
    }
    return twig;
}

static const Draft *draft_tree(Bvh *bvh, const Foliage *foliage, RTCBVH arena) {
    struct RTCBuildPrimitive *boxes = g_aligned_alloc(foliage->count, sizeof *boxes, sizeof *boxes);
    on_huge_pages(boxes, foliage->count * sizeof *boxes);
    for (uint32_t number = 0; number < foliage->count; number++) {
        sheaf_vec3 low, high;
        foliage->bound(foliage->context, number, &low, &high);
        bvh->low = number ? vec3_min(bvh->low, low) : low;
        bvh->high = number ? vec3_max(bvh->high, high) : high;
        boxes[number] = (struct RTCBuildPrimitive){low.x, low.y, low.z, 0, high.x, high.y, high.z, number};
    }
    struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxBranchingFactor = arguments.sahBlockSize = arguments.maxLeafSize = BRANCHES;
    arguments.minLeafSize = BRANCHES;
    arguments.maxDepth = BVH_DEPTH - foliage->singly;
    arguments.bvh = arena;
    arguments.primitives = boxes;
    arguments.primitiveCount = arguments.primitiveArrayCapacity = foliage->count;
    arguments.createNode = draft_node;
    arguments.setNodeChildren = draft_children;
    arguments.setNodeBounds = draft_bounds;
    arguments.createLeaf = foliage->singly ? draft_twig : draft_leaf;
    const Draft *root = rtcBuildBVH(&arguments);
    g_aligned_free(boxes);
    return root;
}

static size_t own_lines(const Foliage *foliage, const Draft *draft) {
    return (draft->leaf ? foliage->leaf_bytes : sizeof(Branch)) / sizeof(Line);
}

/* A node is NULL if memory ran out. Embree tells that only to the thread on which it happened. */
static size_t count_lines(const Foliage *foliage, const Draft *draft) {
    if (!draft)
        return MOST_LINES;
    size_t count = own_lines(foliage, draft);
    for (size_t k = 0; !draft->leaf && k < draft->count; k++)
        count += count_lines(foliage, draft->children[k]);
    return count;
}

/* Returns its link. */
static int32_t lay_out(Bvh *bvh, const Foliage *foliage, const Draft *draft) {
    static const struct RTCBounds NOWHERE = {INFINITY,  INFINITY,  INFINITY, 0,
                                             -INFINITY, -INFINITY, -INFINITY};
    const size_t first = bvh->line_count;
    bvh->line_count += own_lines(foliage, draft);
    if (draft->leaf)
        foliage->fill(foliage->context, draft->numbers, draft->count, &bvh->lines[first]);
    for (size_t k = 0; !draft->leaf && k < BRANCHES; k++) {
        Branch *branch = (Branch *)&bvh->lines[first];
        const struct RTCBounds *box = k < draft->count ? &draft->bounds[k] : &NOWHERE;
        const float sides[] = {box->lower_x, box->upper_x, box->lower_y,
                               box->upper_y, box->lower_z, box->upper_z};
        for (size_t side = 0; side < 6; side++)
            branch->sides[side / 2][side % 2][k] = sides[side];
        branch->links[k] = k < draft->count ? lay_out(bvh, foliage, draft->children[k]) : 0;
    }
    return (int32_t)(2 * first + draft->leaf);
}

static Line *allocate(size_t count) {
    const size_t bytes = count * sizeof(Line);
    return on_huge_pages(g_aligned_alloc(count, sizeof(Line), bytes < HUGE_PAGE ? sizeof(Line) : HUGE_PAGE),
                         bytes);
}

bool bvh_grow(Bvh *bvh, RTCDevice device, const Foliage *foliage, GError **error) {
    RTCBVH arena = rtcNewBVH(device);
    const Draft *root = arena && foliage->count < MOST_LINES ? draft_tree(bvh, foliage, arena) : NULL;
    const enum RTCError status = rtcGetDeviceError(device);
    const size_t lines = status == RTC_ERROR_NONE ? count_lines(foliage, root) : MOST_LINES;
    if (lines < MOST_LINES) {
        bvh->lines = allocate(lines);
        bvh->root = lay_out(bvh, foliage, root);
    } else {
        g_set_error(error, G_FILE_ERROR, 0, "Embree cannot index so many triangles (error %d)", status);
    }
    rtcReleaseBVH(arena);
    return bvh->lines;
}

static void bvh_clear(void *data) {
    Bvh *bvh = data;
    g_aligned_free(bvh->lines);
    g_free(bvh->firsts);
    g_free(bvh->shapes);
    g_clear_pointer(&bvh->trees, g_hash_table_unref);
}

void bvh_free(Bvh *bvh) {
    g_rc_box_release_full(bvh, bvh_clear);
}

static void add_bytes(void *key, void *tree, void *sum) {
    (void)key;
    *(size_t *)sum += bvh_bytes(tree);
}

size_t bvh_bytes(const Bvh *bvh) {
    size_t bytes = bvh->line_count * sizeof(Line) + bvh->triangle_count * sizeof *bvh->shapes;
    if (bvh->trees)
        g_hash_table_foreach(bvh->trees, add_bytes, &bytes);
    return bytes;
}
