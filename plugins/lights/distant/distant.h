/* What the lights at infinity share. Both publish SHEAF_TRAIT_DISTANT. */
#ifndef DISTANT_DISTANT_H
#define DISTANT_DISTANT_H

#include <sheaf/light.h>
#include <sheaf/traits.h>

/* The same radiance from every direction in a cone. An instance of either light begins with this. */
typedef struct {
    sheaf_distant trait;
    sheaf_vec3 axis;
    float opening; /* 1 - cos of the half angle */
    sheaf_vec3 value;
    float density;
} Cap;

/* directional.c */
bool refuse_shape(const sheaf_setup *setup);
const void *cap_trait(const void *self, const char *id);
sheaf_vec3 cap_power(const void *self);
sheaf_emission_call place_nowhere, cap_emit, cap_evaluate;

/* environment.c */
extern const sheaf_plugin environment;

#endif
