/* Lights. A light that is attached to a shape (sheaf_setup.shape) is found by rays that hit the
 * shape; any other light is only ever sampled. */
#ifndef SHEAF_LIGHT_H
#define SHEAF_LIGHT_H

#include <sheaf/plugin.h>

typedef struct SHEAF_ALIGNED sheaf_emission {
    uint32_t count;
    sheaf_moments moment;
    float u[2][SHEAF_BATCH]; /* place, emit: a stratified pair, uniform in [0, 1) */
    sheaf_vec3s position;    /* place: out; else in */
    sheaf_vec3s normal;      /* likewise: the outer geometric normal, or zero for a point */
    sheaf_vec3s direction;   /* in which light leaves. emit: out; evaluate: in */
    /* Out, from emit and evaluate: radiance times |cosine|, or a point's intensity. Not divided by anything.
     */
    sheaf_vec3s value;
    float position_density[SHEAF_BATCH];  /* out, from all three: of `place`, per area; 1 for a point */
    float direction_density[SHEAF_BATCH]; /* out, from emit and evaluate: of `emit`, per steradian */
} sheaf_emission;

typedef void sheaf_emission_call(const void *self, sheaf_emission *batch);

typedef struct sheaf_light {
    uint32_t size;
    sheaf_vec3 (*power)(const void *self); /* `value` integrated over positions and directions */
    sheaf_emission_call *place;            /* draws a position */
    sheaf_emission_call *emit;             /* draws a direction at a position */
    sheaf_emission_call *evaluate;
} sheaf_light;

#endif
