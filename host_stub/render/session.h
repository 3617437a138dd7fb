/* A render from its first pass to an image: when to stop, how far it is, and what the file should say. */
#ifndef RENDER_SESSION_H
#define RENDER_SESSION_H

#include "render/render.h"

enum { MOST_THREADS = 1024 };

typedef struct {
    uint32_t passes; /* finished */
    double done;     /* from 0 to 1, by whichever limit will come first */
    double left;     /* seconds; negative while unknown */
} Progress;

/* Called often, on the thread that runs the session. False asks to stop. */
typedef bool SessionWatch(const Progress *progress, void *data);

/* Adds passes up to the limits in `settings`, whose seconds count from `began`, a g_get_monotonic_time().
 * Returns false if `watch` (may be NULL) stopped it sooner. The first pass is always finished. */
bool session_run(Render *render, const Settings *settings, gint64 began, SessionWatch *watch, void *data);

/* The finished passes, with the attributes that explain and replay them. */
Image *session_image(const Render *render, const Scene *scene, const Plan *plan);
Image *session_raw_image(const Render *render, const Scene *scene,
                         const Plan *plan); /* without the exposure */

/* The libraries of this build, with their versions. The caller frees it. */
char *session_libraries(void);

#endif
