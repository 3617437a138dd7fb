/* Instances of the real plugins, made as a user makes them: from a scene's text. */
#ifndef TESTS_SUBJECT_H
#define TESTS_SUBJECT_H

#include "scene/scene.h"

typedef struct {
    Registry *registry;
    Tree *tree;
    Scene *scene;  /* NULL if it was refused, */
    GError *error; /* for this cause */
} Subject;

/* The format gives keys of a scene, with ' for ". The eye is at the origin, and sees a hair's breadth about
 * -z. */
Subject *subject_try(const char *format, ...) G_GNUC_PRINTF(1, 2);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* The scene's one light, else its one medium, else its one material. Fails the test if it was refused. */
const sheaf_object *subject_object(const Subject *subject);

#define SUBJECT_MATERIAL "'shapes': [{'type': 'sphere', 'material': {%s}}]"
#define SUBJECT_MEDIUM "'medium': 'fog', 'media': {'fog': {%s}}"

#endif
