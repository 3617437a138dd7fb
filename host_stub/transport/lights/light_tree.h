/* The choice of a light for a point. Lights are clustered by place into a tree whose nodes have a vector's
 * worth of children, and each step down picks a child by the light that it would send to the point, were
 * nothing in the way. So the cost grows with the logarithm of their number. Distant lights keep their usual
 * chances. */
#ifndef TRANSPORT_LIGHTS_LIGHT_TREE_H
#define TRANSPORT_LIGHTS_LIGHT_TREE_H

#include "transport/worker.h"

enum { WAYS = 8 };

typedef struct SHEAF_ALIGNED {
    float x[WAYS], y[WAYS], z[WAYS], radius[WAYS];
    float axis_x[WAYS], axis_y[WAYS], axis_z[WAYS], sharpness[WAYS];
    float intensity[WAYS]; /* on the axis; 0 for no child */
    int32_t link[WAYS];
} Node;

struct LightTree {
    Node *nodes; /* the root is first */
    uint32_t node_count;
    uint64_t *trails; /* by light: the child taken at each level, in base WAYS from the lowest digit */
    Choice kinds;     /* among the distant lights and, last, all others */
    int32_t *distant; /* those lights, then SHEAF_NONE */
    uint32_t near;    /* lights in the tree */
    double work;      /* of one descent */
};

#endif
