/* Neighbouring rays that run side by side walk the tree as one packet, so that each box is tested once for
 * all of them. */
#ifndef TRANSPORT_BVH_PACKET_H
#define TRANSPORT_BVH_PACKET_H

#include "transport/bvh_visit.h"
#include "transport/wide.h"

enum { FEWEST_IN_PACKET = SHEAF_WIDTH / 4 + 1 };
/* Triangles. In a larger tree neighbours meet different leaves, and a packet waits for each cache miss. */
enum { MOST_FOR_PACKETS = 1 << 18 };

static const float PACKET_ANGLE = 0.3F, PACKET_GIRTH = 0.1F; /* in radians, and of the tree's size */

typedef struct {
    Wide3 origin, pace;
    Wide reach;
} Packet;

/* A subtree that waits, and where each ray enters it: infinity if it does not. */
typedef struct {
    Wide entry;
    float order;
    int32_t link;
} Waiting;

SHEAF_INLINE Wide distances_from(Wide3 points, size_t lane) {
    return wide_abs(points.x - points.x[lane]) + wide_abs(points.y - points.y[lane]) +
           wide_abs(points.z - points.z[lane]);
}

/* `lanes` has a bit for each ray from `first` on that meets the tree's box. */
SHEAF_INLINE bool run_together(const Bvh *bvh, const sheaf_rays *rays, size_t first, unsigned lanes) {
    if (__builtin_popcount(lanes) < FEWEST_IN_PACKET)
        return false;
    const size_t lead = (size_t)__builtin_ctz(lanes);
    const float girth = PACKET_GIRTH * vec3_sum(vec3_sub(bvh->high, bvh->low));
    const unsigned near =
        wide_at_most(distances_from(wide3_at(&rays->direction, first), lead), wide_all(PACKET_ANGLE)) &
        wide_at_most(distances_from(wide3_at(&rays->origin, first), lead), wide_all(girth));
    return 4 * __builtin_popcount(lanes & near) >= 3 * __builtin_popcount(lanes);
}

SHEAF_INLINE Wide pace_of(Wide direction) {
    return 1 / wide_copysign(wide_max(wide_abs(direction), wide_all(LEAST)), direction);
}

SHEAF_INLINE void narrow(const Floats sides[2], size_t child, Wide origin, Wide pace, Wide *enter,
                         Wide *leave) {
    const Wide low = (sides[0][child] - origin) * pace, high = (sides[1][child] - origin) * pace;
    *enter = wide_max(*enter, wide_min(low, high));
    *leave = wide_min(*leave, wide_max(low, high));
}

/* Stacks the children that any ray meets, with the nearest on top. Returns the new top. */
SHEAF_INLINE Waiting *open_branch(const Branch *branch, const Packet *packet, Waiting *base) {
    Waiting *top = base;
    for (size_t child = 0; child < BRANCHES && branch->links[child]; child++) {
        Wide enter = {0}, leave = packet->reach;
        narrow(branch->sides[0], child, packet->origin.x, packet->pace.x, &enter, &leave);
        narrow(branch->sides[1], child, packet->origin.y, packet->pace.y, &enter, &leave);
        narrow(branch->sides[2], child, packet->origin.z, packet->pace.z, &enter, &leave);
        leave *= WIDENING;
        const unsigned met = wide_at_most(enter, leave);
        top->entry = wide_choose(enter <= leave, enter * (1 / (WIDENING * WIDENING)), wide_all(INFINITY));
        top->order = top->entry[__builtin_ctz(met | 1U << (SHEAF_WIDTH - 1))];
        top->link = branch->links[child];
        top += met != 0;
    }
    Waiting *nearest = base;
    for (Waiting *each = base + 1; each < top; each++)
        nearest = each->order < nearest->order ? each : nearest;
    if (top > base + 1) {
        const Waiting last = top[-1];
        top[-1] = *nearest;
        *nearest = last;
    }
    return top;
}

/* The walkers of those lanes have been aimed, and get what they hit. Returns the number of steps. */
SHEAF_INLINE size_t walk_together(const Bvh *bvh, const sheaf_rays *rays, size_t first, unsigned lanes,
                                  Ray *walkers, bool any) {
    const Wide3 direction = wide3_at(&rays->direction, first);
    Packet packet = {wide3_at(&rays->origin, first),
                     {pace_of(direction.x), pace_of(direction.y), pace_of(direction.z)},
                     wide_all(-INFINITY)};
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        packet.reach[__builtin_ctz(rest)] = walkers[__builtin_ctz(rest)].reach;
    Waiting stack[STACK];
    stack[0] = (Waiting){.link = bvh->root};
    size_t steps = 0;
    for (Waiting *top = stack + 1; top > stack;) {
        top--;
        const unsigned going = lanes & wide_at_most(top->entry, packet.reach);
        const void *node = &bvh->lines[top->link >> 1];
        if (!going)
            continue;
        if (!(top->link & 1)) {
            top = open_branch(node, &packet, top);
            steps += 2;
            continue;
        }
        for (unsigned rest = going; rest; rest &= rest - 1, steps++) {
            Ray *ray = &walkers[__builtin_ctz(rest)];
            ray->reach = visit_leaf(node, ray, any) ? -INFINITY : ray->reach;
            packet.reach[__builtin_ctz(rest)] = ray->reach;
        }
    }
    return steps;
}

#endif
