/* The ledger's scenes, as data from which both a scene's text and a tracer of its own can work. The eye is at
 * the origin, and looks along -z into a slab of grey fog. */
#ifndef GATES_WORLD_H
#define GATES_WORLD_H

#include "common.h"

#define FOG_DEPTH 4.0 /* of the slab's middle */
#define SIGMA_S 0.25
#define SIGMA_A 0.05
#define ANISOTROPY 0.3

#define INDEX 1.5 /* of all glass */
#define METAL_ETA 0.4
#define METAL_K 2.5
#define ROUGHNESS 0.25
#define REFLECTANCE 0.6

/* Depths of the pane's faces. The fold stands where the front one would. */
#define PANE_FRONT 0.4
#define PANE_BACK 1.4

/* A ball and an occluder are spheres, and the rest quads. */
typedef enum { NOTHING, BALL, OCCLUDER, PANE, FOLD, MIRROR, GLOSSY, MATTE, LAMP, VEIL } Stuff;

typedef struct {
    Stuff stuff;
    sheaf_dvec3 at; /* a centre, or a corner */
    double radius;
    sheaf_dvec3 u, v;
} Thing;

/* Its radiance or intensity is 1. */
typedef struct {
    char event;     /* P, F, A or G */
    sheaf_dvec3 at; /* a point, or a corner */
    sheaf_dvec3 edges[3];
    double angle; /* of a spot, in degrees. It fades all the way from its axis, which is its first edge. */
} Light;

enum { MOST_THINGS = 8 };

/* A scene with one class of light in it. */
typedef struct {
    const char *name;
    unsigned family;
    const char *events;  /* between the light and the eye, the pane or the fold */
    const char *partner; /* whose weights are bounded in this class; NULL for the ruler */
    Light light;
    Thing aim; /* a sphere toward which most of that light leaves */
    Thing things[MOST_THINGS];
    double fov;
    double fog;    /* half the slab's thickness. It holds every ball. */
    double widest; /* in a set for ladders: the first radius */
} Set;

extern const Set sets[]; /* ends with a NULL name */

typedef enum {
    OCCLUDED, /* the eye sees the set directly */
    GLAZED,   /* through a thick pane, and without the occluders */
    FOLDED,   /* in a flat mirror, the fold, so that it is the eye's image which lies at the origin */
} Setting;

typedef struct {
    const Set *set;
    Setting setting;
} World;

/* Ends with NOTHING. */
void world_things(World world, Thing things[MOST_THINGS + 4]);

/* The sheaf_need bits that it meets. */
uint32_t world_meets(World world);

/* The one path of its class, as in "ATTOE". */
Text world_path(World world);

/* `radius` is that of kernels, or 0. */
Text world_scene(World world, double radius);

/* An unbiased estimate of the mean of its picture, which uses no code of the host or of any plugin. */
double world_trace(World world, uint32_t seed, uint32_t passes);

#endif
