/* Which of the image's layers get the light of a path. All paths of a share have the same ones, so no
 * strategy needs to know of them. */
#ifndef PLAN_OUTLETS_H
#define PLAN_OUTLETS_H

#include "plan/pattern.h"
#include "scene/scene.h"

/* By part of the light: a bit for each of the scene's AOVs that takes it. */
typedef struct {
    uint64_t of[LIGHT_PARTS];
} Outlets;

typedef struct {
    const Settings *settings;
    GArray *patterns;             /* of Pattern: those that tell outlets apart */
    bool has_diffuse, has_glossy; /* among the rough lobes of the scene's materials */
} Sorter;

Sorter *sorter_new(const Scene *scene, GError **error);
void sorter_free(Sorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sorter, sorter_free)

/* `path` is a string of EVENT_LETTERS. */
Outlets outlets_of(const Sorter *sorter, const char *path);

static inline bool outlets_equal(Outlets a, Outlets b) {
    return memcmp(a.of, b.of, sizeof a.of) == 0;
}

/* Whether the diffuse part must be told from the rest while rendering. */
static inline bool outlets_split(Outlets outlets) {
    return outlets.of[LIGHT_DIFFUSE] | outlets.of[LIGHT_SPECULAR];
}

#endif
