/* Looks up a statement's parameters, and writes what they mean into the tree. A parameter of the wrong type
 * or length fails the statement and counts as absent. */
#ifndef FORMATS_PBRT_PARAMETERS_H
#define FORMATS_PBRT_PARAMETERS_H

#include "formats/packed.h"
#include "formats/pbrt/spectrum.h"
#include "formats/pbrt/statement.h"

/* The last parameter of that name, if it is of one of the `kinds` and, unless `count` is 0, that long. */
const Parameter *pbrt_find(Statement *statement, const char *name, ValueKind kinds, unsigned count);

/* The last parameter of that name, if it is a texture. */
const Parameter *pbrt_find_texture(Statement *statement, const char *name);

bool pbrt_has(const Statement *statement, const char *name);

/* The parameter's line, or else the statement's. */
unsigned pbrt_line(const Statement *statement, const char *name);

double pbrt_number(Statement *statement, const char *name, double fallback);
double pbrt_nonnegative(Statement *statement, const char *name, double fallback);
bool pbrt_bool(Statement *statement, const char *name, bool fallback);
const char *pbrt_string(Statement *statement, const char *name, const char *fallback);
sheaf_dvec3 pbrt_point(Statement *statement, const char *name, sheaf_dvec3 fallback);

/* colours.c. The second fills in the bands and returns true if the parameter is a spectrum. */
sheaf_dvec3 pbrt_colour(Statement *statement, const char *name, ColourUse use, sheaf_dvec3 fallback);
bool pbrt_spectrum(Statement *statement, const char *name, double bands[BANDS]);

/* Accepts parameters that cannot change the picture. */
#define pbrt_ignore(statement, ...) pbrt_ignore_all(statement, (const char *const[]){__VA_ARGS__, NULL})
void pbrt_ignore_all(Statement *statement, const char *const *names);

/* Fails if the parameter is `used`, naming the `feature` that it asks for. */
void pbrt_lacks(Statement *statement, bool used, const char *name, const char *feature);

/* The same if it is there at all. */
void pbrt_forbid(Statement *statement, const char *name, const char *feature);

/* Sets a member of `node`, placed at the parameter `source`, or at the statement if that is NULL. The key is
 * not copied. */
void pbrt_put(const Statement *statement, cJSON *node, const char *key, cJSON *value, const char *source);

/* The same under a parameter's own name. */
void pbrt_put_own(const Statement *statement, cJSON *node, const Parameter *parameter, cJSON *value);

/* Sets a member to the number in the parameter `name`, and returns that. */
double pbrt_copy(Statement *statement, cJSON *node, const char *key, const char *name, double fallback);

/* Copies every parameter not yet looked up, under its own name. */
void pbrt_copy_rest(Statement *statement, cJSON *node, ColourUse use);

void pbrt_remove(const Statement *statement, cJSON *node, const char *key);

static inline sheaf_dvec3 triple_at(const double *numbers) {
    return dvec3_of(numbers[0], numbers[1], numbers[2]);
}

static inline const double *parameter_numbers(const Parameter *parameter) {
    return (const double *)(const void *)parameter->numbers->data;
}

static inline cJSON *parameter_json(const Parameter *parameter) {
    return packed_json(parameter_numbers(parameter), parameter->numbers->len);
}

static inline cJSON *triple_json(sheaf_dvec3 triple, double scale) {
    return cJSON_CreateDoubleArray((double[]){triple.x * scale, triple.y * scale, triple.z * scale}, 3);
}

#endif
