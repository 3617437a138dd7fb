/* Scenes from text in which ' stands for ". Each lasts until the next is built. */
#ifndef TESTS_SCENE_FIXTURE_H
#define TESTS_SCENE_FIXTURE_H

#include <sheaf/maths/vec3.h>
#include <string.h>

#include "formats/read.h"
#include "scene/scene.h"
#include "support/check.h"

#define assert_vec3(vector, ex, ey, ez)    \
    do {                                   \
        assert_near((vector).x, ex, 1e-5); \
        assert_near((vector).y, ey, 1e-5); \
        assert_near((vector).z, ez, 1e-5); \
    } while (0)

static struct {
    const char *file;
    Registry *registry;
    Tree *tree;
    Scene *scene;
    GError *error;
} fixture = {"a.json"};

static inline void forget_scene(void) {
    g_clear_pointer(&fixture.scene, scene_free);
    g_clear_pointer(&fixture.tree, tree_free);
    g_clear_error(&fixture.error);
}

static inline int load_plugins(G_GNUC_UNUSED void **state) {
    fixture.registry = registry_load(NULL, NULL);
    return !fixture.registry;
}

static inline int unload_plugins(G_GNUC_UNUSED void **state) {
    forget_scene();
    registry_free(fixture.registry);
    return 0;
}

static inline Scene *try_text(const char *text) {
    forget_scene();
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    fixture.tree = tree_from_json(json, strlen(json), fixture.file, &fixture.error);
    if (fixture.tree)
        fixture.scene = scene_build(fixture.tree, fixture.registry, &fixture.error);
    return fixture.scene;
}

/* `members` are those of the root, apart from the version. */
static inline Scene *try_members(const char *members) {
    g_autofree char *text = g_strdup_printf("{'version': 1%s%s}", *members ? ", " : "", members);
    return try_text(text);
}

static inline const sheaf_scene *build(const char *members) {
    if (!try_members(members))
        fail_msg("%s", fixture.error->message);
    return &fixture.scene->view;
}

/* The message, with ' for ". */
static inline const char *last_refusal(void) {
    return fixture.error ? g_strdelimit(fixture.error->message, "\"", '\'') : "(accepted)";
}

static inline const char *refusal(const char *members) {
    try_members(members);
    return last_refusal();
}

#endif
