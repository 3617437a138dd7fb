/* The scenes that gates render. Each has fog, a glass ball and a mirror, and keeps its light clear
 * of the fog, so that the oracle has little variance. */
#ifndef GATES_PROBES_H
#define GATES_PROBES_H

#include "common.h"

typedef enum {
    PANEL, /* a wide rectangular lamp, with the eye in the fog */
    BULB,  /* a point light in endless fog */
    SPOT,  /* a spot light, with the eye outside the fog */
    PROBES,
    SKY = PROBES, /* a spare, for caustics near the eye or in a mirror: a vast ball under a vast lamp */
    /* These stand in for one of those, for a strategy that calls for them. */
    GLOW,   /* a glowing box */
    GLEAM,  /* a wide lamp, over a ball that reflects most of it */
    CHAIN,  /* a point light, two balls on one line with it, and a mirror */
    RELAY,  /* a spot that reaches the fog only by a mirror and a ball, and then meets another mirror */
    HALL,   /* a vast ball and lamp behind the eye, and a mirror before it */
    PENCIL, /* a narrow caustic just before the eye, where a walk from the sky would seldom come */
    GLOSS,  /* a spot on a glossy floor */
    SHAFT,  /* a close view of an even beam and its mirror image, where a wide kernel has little bias */
    LENS,   /* that beam, through a weak ball */
} Probe;

/* The probe or its stand-in, by the subject's declarations. */
Probe probe_for(sheaf_trial *trial, const sheaf_plugin *subject, Probe probe);

/* Whether a strategy has a kernel in fog, of which a ray meets too little at the default radius. */
bool blurs_fog(const sheaf_plugin *subject);

const char *probe_name(Probe probe);

/* The picture is the same for every `scale`. */
Text probe_scene(Probe probe, double scale);

/* Every pixel is 1: white fog, glass and a white ball inside a lamp of radiance 1. */
Text furnace_scene(void);

/* A render that shows the subject at work, whatever its kind: a probe, or the user's scene. */
typedef struct {
    sheaf_order order;
    Text scene, change;
    const char *changes[4];
} Showing;

void show(Showing *showing, sheaf_trial *trial, const sheaf_plugin *subject, Probe probe);

/* Folds the verdicts on every probe, or gives that on the user's scene. */
typedef sheaf_verdict Examine(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                              Probe probe);
sheaf_verdict on_probes(sheaf_trial *trial, const sheaf_plugin *subject, Examine *examine);

#endif
