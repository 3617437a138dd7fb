/* Gates: the tests of `sheaf check`.
 *
 * A gate says from a plugin's declarations whether it applies, and then puts that plugin, the subject, on
 * trial. A process runs one trial at a time, on one thread. All text is JSON as in a native scene. */
#ifndef SHEAF_GATE_H
#define SHEAF_GATE_H

#include <sheaf/plugin.h>
#include <stdarg.h>
#include <stdio.h>

enum sheaf_outcome { SHEAF_PASS = 1, SHEAF_FAIL = 2, SHEAF_SKIP = 3, SHEAF_WARN = 4 };

typedef struct sheaf_verdict {
    uint32_t outcome;
    char cause[252]; /* one line: what was measured, or why it failed or was skipped */
} sheaf_verdict;

/* sheaf_verdict_of(SHEAF_FAIL, "returns %g of the light", albedo) */
__attribute__((format(printf, 2, 3), unused)) static inline sheaf_verdict
sheaf_verdict_of(uint32_t outcome, const char *format, ...) {
    sheaf_verdict verdict = {outcome, {0}};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(verdict.cause, sizeof verdict.cause, format, arguments);
    va_end(arguments);
    return verdict;
}

/* A render that a gate asks for. Whatever is zero or NULL stays as the scene has it. */
typedef struct sheaf_order {
    uint32_t size;
    uint32_t seed; /* always used */
    uint32_t passes;
    uint32_t threads;       /* 0 is one */
    const char *scene;      /* its text; NULL for the user's, if the trial is `on_scene` */
    const char *plan;       /* "a+b,c" */
    const char *paths;      /* a pattern for the only paths to render */
    const char *parameters; /* an object, for every use of the subject in the scene: {"radius": 0.1} */
    /* Each of these lists ends with NULL. */
    const char *const *changes;         /* "KEY=VALUE", as for --set */
    const sheaf_plugin *const *plugins; /* the gate's own, for this render; they hide any of the same name */
    /* The last order once more, with this one's seed and threads. Its scene and plan are kept, which saves
     * much of the time of a small render. */
    bool again;
} sheaf_order;

typedef struct sheaf_picture {
    uint32_t size;
    uint32_t width, height;
    const sheaf_vec3 *pixels; /* top row first */
    const char *dropped;      /* names a plugin whose results were not finite; else NULL */
} sheaf_picture;

/* What the host lends to one run of one gate. Everything in it or from it expires when `run` returns. */
typedef struct sheaf_trial sheaf_trial;
struct sheaf_trial {
    uint32_t size;
    uint32_t index;      /* of the case to run */
    uint32_t seed;       /* of all the gate's random numbers */
    bool on_scene;       /* the subject is a preset that stands for the plan of a user's scene */
    bool tuned;          /* the user gave the subject parameters, which the gate should not vary */
    bool store;          /* the user asks to store new references */
    double significance; /* the chance with which this run may fail a correct subject */
    double p;            /* out, from a statistical gate: the p-value of its first look */
    const char *error;   /* why the last service failed */

    /* A loaded plugin, or NULL. */
    const sheaf_plugin *(*find)(sheaf_trial *trial, const char *name);
    /* An instance of the subject, if that is a light, a material or a medium; NULL if it is refused.
     * `parameters` (may be NULL) go over the user's. `shape` (may be NULL) carries a light, as in
     * {"type": "sphere"}. Render space is the world here. */
    const sheaf_object *(*make)(sheaf_trial *trial, const char *parameters, const char *shape);
    /* NULL if the scene or the plan is refused. The picture expires with the next render. */
    const sheaf_picture *(*render)(sheaf_trial *trial, const sheaf_order *order);
    /* Whether a path such as "PTTOE" is in a class: 1, 0, or -1 if the pattern is wrong. */
    int32_t (*matches)(sheaf_trial *trial, const char *pattern, const char *path);
    /* Files for evidence and references, in the user's folder for them. The host puts the subject and
     * the gate before `name`. `save` returns the file's path. Both return NULL if they fail. */
    const char *(*save)(sheaf_trial *trial, const char *name, const void *bytes, size_t size);
    const void *(*load)(sheaf_trial *trial, const char *name, size_t *size);
    double effort; /* the user's factor on the usual number of samples */
    /* If `on_scene`: the file as the user named it; with the options' changes, its native JSON and its
     * signature, as in a capture. */
    const char *scene_file, *scene_text, *signature;
    const char *folder; /* that of `save` and `load` */
    /* An image file, in place of the last render. NULL if it is damaged or not finite. */
    const sheaf_picture *(*open)(sheaf_trial *trial, const char *path);
};

/* A row of `sheaf ledger`: one quantity, as the subject and an oracle measure it. */
typedef struct sheaf_row {
    char scene[24], setting[24]; /* where */
    char form[48];               /* how the subject is run */
    char oracle[24];
    bool shared; /* the oracle's side is that of all rows with this scene, setting and oracle */
    double
        radius; /* of a kernel. Such rows come in order, and those of one scene and setting are a ladder. */
} sheaf_row;

typedef struct sheaf_gate {
    uint32_t size;
    bool (*applies)(const void *self, const sheaf_plugin *subject);
    sheaf_verdict (*run)(const void *self, const sheaf_plugin *subject, sheaf_trial *trial);
    /* Splits the gate into tests that run apart, such as one for each claim. NULL is one. */
    uint32_t (*cases)(const void *self, const sheaf_plugin *subject);
    bool takes_scenes; /* it heeds `on_scene`, so a scene may list it */
    /* For rows of the ledger, both or neither. The first describes row number trial->index, renders nothing,
     * and returns false if there is none. The second makes one estimate of either side of that row from
     * trial->seed, with work in proportion to `passes`. It returns NaN if a service failed. */
    bool (*row)(const void *self, const sheaf_plugin *subject, sheaf_trial *trial, sheaf_row *row);
    double (*measure)(const void *self, const sheaf_plugin *subject, sheaf_trial *trial, bool oracle,
                      uint32_t passes);
    bool only_scenes; /* it takes scenes, and has no test for a plugin */
} sheaf_gate;

#endif
