/* A batch of rays walks the tree in rounds. In each, every ray takes one step and asks for the memory of its
 * next, so the cache misses of all of them overlap. At an instance a ray waits, while the one SHEAF_BATCH
 * places after it walks that instance's tree in its own space. */
#include "transport/bvh_packet.h"

G_STATIC_ASSERT(2 * SHEAF_BATCH <= UINT8_MAX + 1);

static const double STEP_WORK = 6; /* nanoseconds */

/* The rays that go to a branch next, and those that go to a leaf. */
typedef struct {
    uint8_t *at_branch, *at_leaf;
} Round;

SHEAF_INLINE const void *node_of(const Ray *ray) {
    return &ray->lines[ray->link >> 1];
}

SHEAF_INLINE void aim_ray(sheaf_vec3 origin, sheaf_vec3 direction, float reach, Ray *ray) {
    memcpy(ray->origin, &origin, sizeof origin);
    memcpy(ray->direction, &direction, sizeof direction);
    ray->reach = reach;
    ray->number = SHEAF_NONE;
}

/* With a height of 2 it is about to visit the root, and with 1 it has nothing to do. */
SHEAF_INLINE uint32_t begin_ray(const Bvh *bvh, sheaf_vec3 origin, sheaf_vec3 direction, float reach,
                                Ray *ray) {
    aim_ray(origin, direction, reach, ray);
    for (size_t k = 0; k < 3; k++) {
        ray->pace[k] = 1 / copysignf(sheaf_max(fabsf(ray->direction[k]), LEAST), ray->direction[k]);
        ray->backward[k] = ray->pace[k] < 0;
    }
    ray->lines = bvh->lines;
    ray->links[0] = 0;
    ray->links[1] = bvh->root;
    ray->entries[0] = ray->entries[1] = -INFINITY;
    return 1 + ((reach > 0) & (vec3_sum(vec3_abs(origin)) + vec3_sum(vec3_abs(direction)) < SHEAF_FAR));
}

SHEAF_INLINE void pop(Ray *ray, uint32_t height, size_t lane, Round *next) {
    while (ray->entries[--height] > ray->reach) {
    }
    const int32_t link = ray->link = ray->links[height];
    ray->height = height;
    for (size_t k = 0; k < sizeof(Leaf) / sizeof(Line); k++)
        __builtin_prefetch(&ray->lines[link >> 1] + k);
    *next->at_branch = *next->at_leaf = (uint8_t)lane;
    next->at_branch += (height > 0) & ~link;
    next->at_leaf += link & 1;
}

/* A ray that is through with an instance hands what it found to the one that waits. */
SHEAF_INLINE void move_on(Ray *walkers, size_t lane, uint32_t height, bool nested, Round *next) {
    Ray *ray = &walkers[lane];
    pop(ray, height, lane, next);
    if (!nested || ray->height || lane < SHEAF_BATCH)
        return;
    Ray *outer = ray - SHEAF_BATCH;
    outer->reach = ray->reach;
    if (ray->number != SHEAF_NONE) {
        outer->number = ray->number;
        outer->gate = node_of(outer);
    }
    pop(outer, outer->height, lane - SHEAF_BATCH, next);
}

SHEAF_INLINE void enter_instance(Ray *walkers, size_t lane, Round *next) {
    const Ray *outer = &walkers[lane];
    const Gate *gate = node_of(outer);
    const sheaf_vec3 origin = {outer->origin[0], outer->origin[1], outer->origin[2]};
    const sheaf_vec3 direction = {outer->direction[0], outer->direction[1], outer->direction[2]};
    const uint32_t height =
        begin_ray(gate->tree, mat3_apply(&gate->to_own, vec3_sub(origin, gate->origin)),
                  mat3_apply(&gate->to_own, direction), outer->reach, &walkers[lane + SHEAF_BATCH]);
    move_on(walkers, lane + SHEAF_BATCH, height, true, next);
}

/* Returns the number of steps. */
SHEAF_INLINE size_t walk(const Bvh *bvh, const sheaf_rays *rays, Lanes lanes, const float *reach,
                         Ray *walkers, bool any, bool nested) {
    uint8_t branches[SHEAF_BATCH + 1], leaves[2][SHEAF_BATCH + 1];
    Round next = {branches, leaves[0]};
    EACH_LANE(i, lanes) {
        pop(&walkers[i],
            begin_ray(bvh, vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), reach[i], &walkers[i]), i,
            &next);
    }
    for (size_t turn = 0, steps = 0;; turn ^= 1U) {
        const size_t at_branch = (size_t)(next.at_branch - branches),
                     at_leaf = (size_t)(next.at_leaf - leaves[turn]);
        if (!(at_branch + at_leaf))
            return steps;
        steps += at_branch + at_leaf;
        next = (Round){branches, leaves[turn ^ 1U]};
        for (size_t k = 0; k < at_branch; k++) {
            const size_t lane = branches[k];
            move_on(walkers, lane, visit_branch(node_of(&walkers[lane]), &walkers[lane], any), nested, &next);
        }
        for (size_t k = 0; k < at_leaf; k++) {
            const size_t lane = leaves[turn][k];
            if (nested && lane < SHEAF_BATCH) {
                enter_instance(walkers, lane, &next);
                continue;
            }
            Ray *ray = &walkers[lane];
            const bool blocked = visit_leaf(node_of(ray), ray, any);
            ray->reach = blocked ? -INFINITY : ray->reach;
            move_on(walkers, lane, blocked ? 1 : ray->height, nested, &next);
        }
    }
}

/* Walks the packets among the lanes, and leaves the other lanes. Returns the number of steps. */
SHEAF_INLINE size_t walk_packets(const Bvh *bvh, const sheaf_rays *rays, Lanes *lanes, const float *reach,
                                 Ray *walkers, bool any) {
    size_t steps = 0;
    for (size_t first = 0; first < rays->count; first += SHEAF_WIDTH) {
        const unsigned group = lanes_from(*lanes, first);
        if (!run_together(bvh, rays, first, group))
            continue;
        EACH_LANE(i, (Lanes)group << first)
            aim_ray(vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), reach[i], &walkers[i]);
        steps += walk_together(bvh, rays, first, group, walkers + first, any);
        *lanes ^= (Lanes)group << first;
    }
    return steps;
}

SHEAF_INLINE double query(const Bvh *bvh, const sheaf_rays *rays, bool any, bool nested, Ray *walkers,
                          Nearest *nearest) {
    const Lanes within = rays_within(bvh->low, bvh->high, rays, nearest);
    Lanes alone = within;
    size_t steps = nested || bvh->triangle_count > MOST_FOR_PACKETS
                       ? 0
                       : walk_packets(bvh, rays, &alone, nearest->distance, walkers, any);
    steps += walk(bvh, rays, alone, nearest->distance, walkers, any, nested);
    EACH_LANE(i, within) {
        const Ray *ray = &walkers[i];
        nearest->distance[i] = ray->reach;
        if (ray->number == SHEAF_NONE)
            continue;
        const Bvh *tree = nested ? ray->gate->tree : bvh;
        const int32_t shape = tree->shapes[ray->number];
        nearest->shape[i] = shape + (nested ? ray->gate->first_shape : 0);
        nearest->triangle[i] = (uint32_t)ray->number - tree->firsts[shape];
    }
    return STEP_WORK * (double)(steps + lanes_count(within)) + 2.0 * rays->count;
}

double bvh_query(const Bvh *bvh, const sheaf_rays *rays, bool any, Nearest *nearest) {
    Ray walkers[SHEAF_BATCH];
    return any ? query(bvh, rays, true, false, walkers, nearest)
               : query(bvh, rays, false, false, walkers, nearest);
}

double bvh_query_instances(const Bvh *bvh, const sheaf_rays *rays, bool any, Nearest *nearest) {
    Ray walkers[2 * SHEAF_BATCH];
    return any ? query(bvh, rays, true, true, walkers, nearest)
               : query(bvh, rays, false, true, walkers, nearest);
}
