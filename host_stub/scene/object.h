/* Shapes that are placed together, perhaps many times. */
#ifndef SCENE_OBJECT_H
#define SCENE_OBJECT_H

#include "scene/builder.h"

/* A shape, as read_shape takes it. */
typedef struct {
    const cJSON *node;
    Affine transform;
    const Mesh *mesh;
    const cJSON *model; /* the entry whose file it came from, or NULL */
} Part;

typedef struct Object Object;

Object *object_new(void);
void object_free(Object *object);

/* Both come before it is first placed. */
void object_add(Object *object, Part part);
void object_expect_use(Object *object);

/* Adds one instance's shapes to the scene. Returns, the first time, what all its instances will weigh in
 * triangles; later 0. */
double object_place(Builder *builder, Object *object, Affine to_world, const cJSON *entry);

#endif
