/* Typed values out of the tree. A missing object reads as an empty one, and a missing key as its default. */
#ifndef SCENE_FIELDS_H
#define SCENE_FIELDS_H

#include "scene/builder.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Inclusive. */
typedef struct {
    double low, high;
    bool whole;
} Range;

#define BETWEEN(low, high) ((Range){low, high, false})
#define WHOLE(low, high) ((Range){low, high, true})
#define ANY_NUMBER BETWEEN(-INFINITY, INFINITY)

void fault(Builder *builder, const cJSON *node, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Faults with `"key" must be WANTED, not VALUE`. */
void mismatch(Builder *builder, const cJSON *node, const char *key, const char *wanted);

/* Faults with `unknown WHAT "name"` and the nearest known name. */
void unknown(Builder *builder, const cJSON *node, const char *what, const char *name,
             const char *const *known);

const cJSON *field(const cJSON *object, const char *key);

/* In these three, `what` is a noun for the object, such as "camera". */
bool expect_object(Builder *builder, const cJSON *node, const char *what);
void allow_keys(Builder *builder, const cJSON *object, const char *what, const char *const *keys);
void require_keys(Builder *builder, const cJSON *object, const char *what, const char *const *keys);

const cJSON *read_object(Builder *builder, const cJSON *object, const char *key);
const cJSON *read_items(Builder *builder, const cJSON *object, const char *key); /* a list's first item */
const char *read_string(Builder *builder, const cJSON *object, const char *key, const char *fallback);
bool read_bool(Builder *builder, const cJSON *object, const char *key, bool fallback);
double read_number(Builder *builder, const cJSON *object, const char *key, Range range, double fallback);
sheaf_dvec3 read_vector(Builder *builder, const cJSON *object, const char *key, sheaf_dvec3 fallback);

/* The index of a string among the names. */
size_t read_choice(Builder *builder, const cJSON *object, const char *key, const char *what,
                   const char *const *names, size_t fallback);

/* The index of the object's "type" among the names; 0 by default. */
size_t read_type(Builder *builder, const cJSON *object, const char *what, const char *const *names);

/* A list of exactly `count` numbers, over the defaults in `values`. With read_spread one number fills all. */
void read_numbers(Builder *builder, const cJSON *object, const char *key, Range range, int count,
                  double *values);
void read_spread(Builder *builder, const cJSON *object, const char *key, Range range, int count,
                 double *values);

/* A flat or packed list of any number of tuples of `size` numbers; the caller frees it. */
double *read_tuples(Builder *builder, const cJSON *object, const char *key, Range range, size_t size,
                    size_t *count);

#endif
