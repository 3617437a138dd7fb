/* Path classes, and who owns them.
 *
 * A path is a string of events from its light to the eye, and a class is a pattern over them, such
 * as "L S+ V E". docs/strategies.md has the syntax. The planner turns the plan into an automaton;
 * a walk steps through it to learn which of the paths ahead are its own to count. */
#ifndef SHEAF_PATHS_H
#define SHEAF_PATHS_H

#include <sheaf/scene.h>

enum sheaf_event {
    SHEAF_POINT_LIGHT,    /* P: a light that no ray can hit */
    SHEAF_FOCUSED_LIGHT,  /* F: the same, shining into a narrow cone */
    SHEAF_AREA_LIGHT,     /* A: a light on a shape */
    SHEAF_VOLUME_LIGHT,   /* G: a light that glows throughout a box, and stops no ray */
    SHEAF_BALL_REFLECT,   /* R: off the outside of a ball */
    SHEAF_BALL_TRANSMIT,  /* T: into or out of a ball */
    SHEAF_BALL_INTERNAL,  /* I: off the inside of a ball */
    SHEAF_FLAT_MIRROR,    /* W: off a flat mirror */
    SHEAF_SPECULAR,       /* M: any other smooth glass or mirror */
    SHEAF_ROUGH,          /* D: a diffuse or glossy surface */
    SHEAF_NEAR_FOG,       /* N: fog seen directly, within the scene's near_distance of the eye */
    SHEAF_FOG,            /* O: any other fog */
    SHEAF_EYE,            /* E */
    SHEAF_PARALLEL_LIGHT, /* U: a light at infinity with one direction, which no ray can hit */
    SHEAF_SKY_LIGHT,      /* H: any other light at infinity, which a ray finds when it leaves the scene */
    SHEAF_BACKDROP,       /* K: what the eye sees at infinity. The only such path is K E, and H E is none. */
    SHEAF_EVENT_COUNT
};

/* Sets of events. */
#define SHEAF_BIT(event) (1U << (event))
#define SHEAF_ANY_LIGHT 0xe00fU   /* L */
#define SHEAF_ANY_DISTANT 0xe000U /* [UHK] */
#define SHEAF_ANY_BALL 0x070U     /* [RTI] */
#define SHEAF_ANY_SPECULAR 0x1f0U /* S */
#define SHEAF_ANY_FOG 0xc00U      /* V */
#define SHEAF_ANY_SCATTERING 0xff0U

SHEAF_INLINE bool sheaf_is_fog(uint32_t event) {
    return (event == SHEAF_NEAR_FOG) | (event == SHEAF_FOG);
}

SHEAF_INLINE bool sheaf_is_distant(uint32_t event) {
    return event >= SHEAF_PARALLEL_LIGHT;
}

/* The event of a specular bounce at a shape. */
SHEAF_INLINE uint32_t sheaf_specular_event(const sheaf_shape *shape, bool from_outside, bool reflected) {
    if (shape->ball == SHEAF_NONE)
        return shape->mirror == SHEAF_NONE ? SHEAF_SPECULAR : SHEAF_FLAT_MIRROR;
    if (!reflected)
        return SHEAF_BALL_TRANSMIT;
    return from_outside ? SHEAF_BALL_REFLECT : SHEAF_BALL_INTERNAL;
}

/* The automaton in the direction of a job's walks: from the eye, or from the light. */
typedef struct sheaf_ownership {
    const uint16_t (*next)[16]; /* by state and event */
    const uint16_t *ahead;      /* by state: the next events that lead to, or end, a path of this job */
    const uint16_t *later;      /* by state: every event that remains on any such path */
} sheaf_ownership;

/* The state at the eye for a camera walk, and before the light's event for a light walk. */
#define SHEAF_START 1U

SHEAF_INLINE uint32_t sheaf_after(const sheaf_ownership *own, uint32_t state, uint32_t event) {
    return own->next[state][event];
}

/* Whether the path that goes on from `state` with `event` can be, or is, this job's. */
SHEAF_INLINE bool sheaf_owns(const sheaf_ownership *own, uint32_t state, uint32_t event) {
    return (own->ahead[state] >> event) & 1U;
}

/* The same for two events, as when a vertex is connected to a light or to the eye. */
SHEAF_INLINE bool sheaf_owns_via(const sheaf_ownership *own, uint32_t state, uint32_t vertex, uint32_t end) {
    return sheaf_owns(own, sheaf_after(own, state, vertex), end);
}

SHEAF_INLINE bool sheaf_counts_depth(const sheaf_scene *scene, uint32_t depth) {
    return depth >= scene->min_depth && depth <= scene->max_depth;
}

/* The light that a walk from the eye finds on a shape after so many events, or SHEAF_NONE. */
SHEAF_INLINE int32_t sheaf_light_met(const sheaf_scene *scene, const sheaf_shape *shape, uint32_t depth) {
    const bool hidden = depth == 0 && shape->light != SHEAF_NONE && scene->lights[shape->light].unseen;
    return hidden ? SHEAF_NONE : shape->light;
}

#endif
