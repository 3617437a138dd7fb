/* The options of `sheaf render` that make previews. */
#ifndef CLI_PREVIEWER_H
#define CLI_PREVIEWER_H

#include "cli/arguments.h"
#include "preview/preview.h"

typedef struct {
    bool denoises;
    unsigned history;
    Sequence *sequence; /* with --temporal */
} Previewer;

/* Fails if the options clash, or the denoiser does not run. */
bool previewer_open(Previewer *previewer, const Arguments *arguments, GError **error);
void previewer_clear(Previewer *previewer);

static inline bool previewer_is_on(const Previewer *previewer) {
    return previewer->denoises || previewer->sequence;
}

/* Adds the layers that it needs to the film's. */
bool previewer_ask_for_layers(const Previewer *previewer, Tree *tree, GError **error);

/* After a refusal the image is as it was. */
bool previewer_filter(Previewer *previewer, Image *image, const Scene *scene, const Registry *registry,
                      unsigned threads, GError **error);

#endif
