#ifndef TESTS_RENDER_DEVELOPED_H
#define TESTS_RENDER_DEVELOPED_H

#include "support/command.h"
#include "transport/scenes.h"

static inline Image *developed(const Setup *setup, uint64_t seed, unsigned threads, unsigned passes) {
    g_autoptr(Render) render = setup_start(setup, seed, threads);
    while (render_passes(render) < passes)
        render_pass(render, NULL, NULL);
    g_bytes_unref(picture_of(setup, render)); /* which fails after any fault */
    return render_develop(render);
}

static inline Image *rendered(unsigned passes, const char *scene) {
    g_autoptr(Setup) setup = setup_new("%s", scene);
    return developed(setup, 1, 1, passes);
}

static inline float at(const Image *image, const char *channel, size_t pixel) {
    assert_non_null(image_channel(image, channel));
    return image_channel(image, channel)[pixel];
}

#endif
