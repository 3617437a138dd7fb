/* Renders as the command does, and reads back the PNG file. */
#ifndef TESTS_RENDER_SHOWN_H
#define TESTS_RENDER_SHOWN_H

#include <math.h>
#include <png.h>

#include "render/developed.h"
#include "render/session.h"

/* Pixel (x, y) sees the square from (x - 2, 1 - y) to (x - 1, 2 - y). */
#define SQUARES                                                                       \
    "camera={'type': 'orthographic', 'from': [0, 0, 5], 'to': [0, 0, 0], 'size': 4};" \
    "film={'width': 4, 'height': 4, 'background': '#3366cc', 'filter': {'type': 'box'}};"
/* A lamp that faces the eye, from x = left on. */
#define SHEET(left, width, radiance)                                                                  \
    "shapes=[{'type': 'quad', 'corner': [" #left ", -3, 0], 'u': [" #width ", 0, 0], 'v': [0, 6, 0]," \
    "'material': " BLACK ", 'light': {'type': 'area', 'radiance': " #radiance "}}];"

static const png_byte BACKGROUND[] = {0x33, 0x66, 0xcc};

typedef struct {
    Image *image;
    GBytes *file;
    png_byte (*levels)[4];
    Usage usage;
} Shown;

static inline void shown_free(Shown *shown) {
    image_free(shown->image);
    g_bytes_unref(shown->file);
    g_free(shown->levels);
    g_free(shown);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shown, shown_free)

static inline Render *start_shown(const Setup *setup, unsigned threads) {
    setup->scene->settings.shown = true;
    return setup_start(setup, 1, threads);
}

static inline Shown *finish_shown(const Setup *setup, Render *render) {
    assert_int_equal(session_run(render, &setup->scene->settings, 0, NULL, NULL, NULL), SESSION_GOOD);
    Shown *shown = g_new(Shown, 1);
    shown->usage = render_usage(render);
    shown->image = session_image(render, setup->scene, setup->plan);
    shown->file = image_encode(shown->image, "a.png", NULL);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, g_bytes_get_data(shown->file, NULL),
                                                 g_bytes_get_size(shown->file)));
    assert_int_equal(png.format, setup->scene->settings.transparent ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB);
    png.format = PNG_FORMAT_RGBA;
    shown->levels = g_malloc_n((size_t)png.width * png.height, 4);
    assert_true(png_image_finish_read(&png, NULL, shown->levels, 0, NULL));
    return shown;
}

/* Takes over the setup. */
static inline Shown *show_setup(Setup *given) {
    g_autoptr(Setup) setup = given;
    g_autoptr(Render) render = start_shown(setup, 1);
    return finish_shown(setup, render);
}

#define show(...) show_setup(setup_new(__VA_ARGS__))

static inline double level_of(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

/* To within the dither: a grey, already weighed by its coverage, over what is left of BACKGROUND. */
static inline void assert_over_background(const Shown *shown, size_t pixel, double grey, double coverage) {
    for (size_t c = 0; c < 3; c++)
        assert_near(shown->levels[pixel][c],
                    level_of(grey + (1 - coverage) * srgb_decode((float)BACKGROUND[c] / 255)), 1);
}

#endif
