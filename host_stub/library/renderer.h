/* What the files of the library share. */
#ifndef LIBRARY_RENDERER_H
#define LIBRARY_RENDERER_H

#include <libsheaf.h>
#include <stdatomic.h>

#include "library/accumulation.h"
#include "library/errand.h"
#include "preview/preview.h"

struct sheaf_renderer {
    GPtrArray *folders; /* of strings, then NULL */
    Registry *registry; /* NULL until it is needed */
    Accumulation work;
    bool loaded; /* its tree is the scene */
    Image *image;
    Slate slate;        /* of the image, */
    char *signature;    /* and its scene's */
    Sequence *sequence; /* NULL until it is needed */
    char *error;
    Listener listener;
    unsigned threads;
    atomic_bool cancelled, stopped;
    Errand *errand; /* that a cancelled call left; it may still use the registry and the work */
};

/* One call of the library: while it lasts, what the thread says goes to the renderer's listener. */
typedef struct {
    sheaf_renderer *renderer;
    Listener outer;
    GError *error;
} Call;

Call call_begin(sheaf_renderer *renderer);
sheaf_status call_end(Call *call);

bool has_scene(bool loaded, GError **error);
bool load_plugins(sheaf_renderer *renderer, GError **error);

#endif
