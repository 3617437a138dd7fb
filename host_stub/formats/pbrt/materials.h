/* The parts of pbrt's materials. */
#ifndef FORMATS_PBRT_MATERIALS_H
#define FORMATS_PBRT_MATERIALS_H

#include "formats/pbrt/reader.h"

/* Of pbrt's three parameters, and of the two keys that they become. */
typedef struct {
    const char *both, *u, *v, *key, *ratio_key;
} RoughnessNames;

#define ROUGHNESS_NAMES(prefix, key) \
    (&(const RoughnessNames){prefix "roughness", prefix "uroughness", prefix "vroughness", key, key "_ratio"})

/* Returns the larger alpha: 0 if it is smooth, and infinity for a texture. */
double pbrt_put_alpha(Statement *statement, cJSON *node, const RoughnessNames *names);

/* As in sheaf_smooth_dielectric. */
typedef struct {
    double eta, cauchy;
} Index;
Index pbrt_index(Statement *statement, const char *name, double fallback);

/* From the two parameters, or from "reflectance". If that is a texture, the metal is white. */
typedef struct {
    sheaf_dvec3 eta, k;
} Metal;
Metal pbrt_metal(Statement *statement, const char *eta_name, const char *k_name);

/* Sets `key` to a colour or map that is cut off at 1. */
void pbrt_put_share(Statement *statement, cJSON *node, const char *key, const char *name, double fallback,
                    double factor);

/* subsurface.c */
void pbrt_subsurface(Reader *reader, Statement *statement, cJSON *node);

#endif
