/* A tree, checked and turned into what plugins read. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include <sheaf/scene.h>

#include "formats/image/look.h"
#include "formats/tree.h"
#include "registry/registry.h"
#include "scene/aovs.h"
#include "scene/stock.h"

#define DEEPEST_PATH 1024U /* the limit on max_depth, and its default */

/* Strings belong to the tree. */
typedef struct {
    const char *strategies;   /* the plan; "auto" by default */
    const char *paths;        /* a pattern for the only paths to render, or NULL */
    const char *output;       /* the film's "file": a default name for the image, or NULL */
    const char *const *gates; /* to run with the render, then NULL; NULL if there are none */
    uint64_t seed;
    uint32_t frame;              /* from 1; each has its own random numbers */
    uint32_t passes;             /* stop after so many, */
    double seconds;              /* or after so long, */
    double noise;                /* or at this relative error. At least one is set; 0 is no limit. */
    double max_work, max_memory; /* fail beyond these units and MiB; 0 is no limit, -1 the strategies' own */
    bool adaptive; /* share each pass's work by variance; else one sample a pixel for every class */
    uint32_t
        frozen;   /* members draw only this many primitives, the same for every pixel; 0 for no such limit */
    float radius; /* of kernels in the first pass; 0 to take it from the scene */
    float shrink; /* in pass i, from 1, it is that times i^-shrink */
    float exposure;        /* the factor on every pixel */
    sheaf_vec3 background; /* the clear colour, premultiplied */
    float background_alpha;
    Tone tone;
    bool transparent;
    bool shown; /* as a PNG, perhaps. Whoever wants only floats clears it, and saves the rays that find
                   coverage. */
    const Aov *aovs;
    unsigned aov_count;
    uint32_t aov_kinds; /* by AOV_BIT */
} Settings;

typedef struct Solids Solids;

typedef struct {
    sheaf_scene view;
    Settings settings;
    sheaf_dvec3 eye; /* in the scene's world: the origin of render space */
    const Tree *tree;
    GPtrArray *owned;        /* what `view` points to */
    Stock stock;             /* its images, meshes and skies */
    GHashTable *stocked;     /* the instances that belong to that */
    GArray *objects;         /* of sheaf_object: every instance */
    cJSON *implied;          /* the definitions that materials gave, into which instances may point */
    const char *unsupported; /* the materials that are marked in magenta, with their counts; or NULL */
    unsigned unsupported_types, unsupported_shapes;
    GArray *skins;   /* the shapes that may bound solids, */
    Solids *solids;  /* and those */
    Manifest *files; /* those that the tree names */
} Scene;

/* The tree and the registry must outlive the scene. */
Scene *scene_build(const Tree *tree, const Registry *registry, GError **error);

/* The same for a sequence. It shares what has not changed with `before`, which may be NULL, and may be freed
 * afterwards. */
Scene *scene_rebuild(const Tree *tree, const Registry *registry, const Scene *before, GError **error);

void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* The memory of its tree, shapes, images and instances. */
size_t scene_bytes(const Scene *scene);

/* Takes the limits and the display from a tree that is otherwise the same, and refers to that from now on.
 * The first tree must still outlive the scene. False if they are wrong; scene_build says why. */
bool scene_restate(Scene *scene, const Tree *tree, const Registry *registry);

/* An instance of a strategy, with the parameters that the scene gives under its name. The scene owns it. */
bool scene_instantiate(Scene *scene, const sheaf_plugin *strategy, sheaf_object *object, GError **error);

/* Whether the tree's root holds only parameters of the plugin, within their ranges. Calls none of its code.
 */
bool scene_check_parameters(const Tree *tree, const sheaf_plugin *plugin, GError **error);

#endif
