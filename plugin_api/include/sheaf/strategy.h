/* Strategies: what each declares about itself. member.h and walker.h hold the two shapes. */
#ifndef SHEAF_STRATEGY_H
#define SHEAF_STRATEGY_H

#include <sheaf/plugin.h>

enum sheaf_bias { SHEAF_UNBIASED = 1, SHEAF_CONSISTENT = 2, SHEAF_BIASED = 3 };

/* What a strategy needs of a scene. The planner refuses by name if one is not met. */
enum sheaf_need {
    SHEAF_NEEDS_FOG = 1,         /* a medium that scatters */
    SHEAF_NEEDS_HOMOGENEOUS = 2, /* every medium has SHEAF_TRAIT_HOMOGENEOUS */
    SHEAF_NEEDS_BALL = 4,        /* a sheaf_ball */
    SHEAF_NEEDS_QUADS = 8,       /* a light on a shape, and all such have SHEAF_TRAIT_PARALLELOGRAM */
    SHEAF_NEEDS_BOX = 16,        /* a light with SHEAF_TRAIT_BOX */
    SHEAF_NEEDS_MIRROR = 32,     /* a sheaf_mirror */
    SHEAF_NEEDS_CHAIN = 64,      /* two balls or more, on one line with every light, and those are points */
    SHEAF_NEEDS_LAMP = 128,      /* a light on a shape of any form */
    SHEAF_NEEDS_PINHOLE = 256,   /* a perspective camera without a lens */
};

#define SHEAF_BY_CHANCE 10 /* a quality at which the plan warns that the class is found only by luck */

/* A class of paths that a strategy covers. Each gets its own share of the work. */
typedef struct sheaf_claim {
    const char *pattern; /* paths.h */
    uint32_t quality;    /* 1 to 100: `auto` gives a path to the highest claim */
    const char *help;    /* the class in a few words */
    bool smooth;         /* its light varies slowly, so a kernel may be wider where it gets few light paths */
} sheaf_claim;

typedef struct sheaf_member sheaf_member;
typedef struct sheaf_walker sheaf_walker;

/* Exactly one of `member`, `walker` and `preset` is set. */
typedef struct sheaf_strategy {
    uint32_t size;
    uint32_t bias;
    uint32_t needs;
    bool infinite_variance;    /* when it is not mixed */
    bool automatic;            /* `auto` may choose it, if it is part of the installation */
    const sheaf_claim *claims; /* ends with a NULL pattern; a path goes to the first that fits */
    const sheaf_member *member;
    const sheaf_walker *walker;
    const char *preset; /* a mixture that the name stands for: "a+b" */
    /* A claim's quality in this scene, where that depends on more than its events; 0 withdraws it. May be
     * NULL. */
    uint32_t (*rate)(const sheaf_scene *scene, const sheaf_claim *claim);
    bool kernel; /* it blurs by job->radius, and so is consistent at best */
    /* For the roster, a few words each. Any may be NULL. */
    const char *sweeps;   /* what it draws, and what it sweeps */
    const char *singular; /* where its density vanishes */
    const char *use;      /* when to choose it */
    bool distant; /* it handles lights at infinity and SHEAF_TRAIT_LIT; else its claims leave them out */
    /* Defaults for the scene's keys of these names, in units of work and MiB; 0 for no limit. */
    double max_work, max_memory;
    const char *omits; /* light within its claims that it leaves out, for the plan to name; or NULL */
} sheaf_strategy;

#endif
