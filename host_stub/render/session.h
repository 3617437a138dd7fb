/* A render from its first pass to an image: when to stop, how far it is, and what the file should say. */
#ifndef RENDER_SESSION_H
#define RENDER_SESSION_H

#include "render/render.h"

enum { MOST_THREADS = 1024 };

typedef struct {
    uint32_t passes; /* finished */
    double done;     /* from 0 to 1, by whichever limit will come first */
    double left;     /* seconds; negative while unknown */
    double work;     /* so far, in the units of the budget */
    double noise;    /* as last estimated; 0 before that, and without a limit on it */
    bool resting;    /* between two passes, when the render may be looked at */
} Progress;

typedef enum {
    SESSION_CANCELLED, /* there is no image */
    SESSION_GOOD,      /* from a watcher: go on. From the session: it reached one of its limits. */
    SESSION_STOPPED, /* early, with the finished passes as the image. Before there is one, it is cancelled. */
    SESSION_REFUSED, /* over the work budget or the memory limit; there is no image */
} SessionState;

/* Called often, on the thread that runs the session. */
typedef SessionState SessionWatch(const Progress *progress, void *data);

/* Adds passes up to the limits in `settings`, whose seconds count from `began`, a g_get_monotonic_time().
 * They never cut the first pass short. `watch` may be NULL. */
SessionState session_run(Render *render, const Settings *settings, gint64 began, SessionWatch *watch,
                         void *data, GError **error);

/* The finished passes, with the attributes that explain and replay them. */
Image *session_image(const Render *render, const Scene *scene, const Plan *plan);
Image *session_raw_image(const Render *render, const Scene *scene,
                         const Plan *plan); /* without the exposure */

/* The libraries of this build, with their versions. The caller frees it. */
char *session_libraries(void);

#endif
