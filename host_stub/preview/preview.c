#include "preview/preview.h"

#include <sheaf/camera.h>
#include <string.h>

#include "base/cores.h"
#include "capture/signature.h"
#include "preview/denoise.h"
#include "preview/temporal.h"

struct Sequence {
    Temporal *temporal; /* or NULL */
    Slate last;
    bool told_of_seed, told_of_lens;
};

static size_t values_in(const Image *image) {
    return (size_t)3 * image->width * image->height;
}

/* Adds a layer to `sum`, which has three floats to a pixel. */
static bool add_layer(const Image *image, const char *layer, const char *letters, float *sum,
                      GError **error) {
    for (size_t c = 0; c < 3; c++) {
        g_autofree char *name = g_strdup_printf("%s.%c", layer, letters[c]);
        const float *values = image_channel(image, name);
        if (!values)
            return refuse(error, "it lacks the channel %s; render it with the AOVs \"all\"", name);
        for (size_t i = c; i < values_in(image); i += 3)
            sum[i] += values[i / 3];
    }
    return true;
}

/* The sum of one or two layers. `owned` keeps it. NULL if there is an error, also from before. */
static float *gather(const Image *image, const char *layer, const char *second, GPtrArray *owned,
                     GError **error) {
    const char *letters = g_str_equal(layer, "normal") ? "XYZ" : "RGB";
    float *sum = g_new0(float, values_in(image));
    g_ptr_array_add(owned, sum);
    bool found = !*error && add_layer(image, layer, letters, sum, error) &&
                 (!second || add_layer(image, second, letters, sum, error));
    return found ? sum : NULL;
}

static float *scaled(float *colours, const Image *image, float factor) {
    for (size_t i = 0; colours && i < values_in(image); i++)
        colours[i] *= factor;
    return colours;
}

static bool is_raw(const Image *image, GError **error) {
    return !image_is_preview(image) || refuse(error, "it is a preview already");
}

/* Takes over the pixels. */
static bool replace(Image *image, float *pixels, const char *filter, GError **error) {
    g_autofree float *spare = pixels;
    for (size_t i = 0; i < values_in(image); i++)
        if (!isfinite(pixels[i]))
            return refuse(error, "%s gave pixels that are not finite", filter);
    spare = image->pixels;
    image->pixels = pixels;
    const char *before = image_attribute(image, "sheaf:biasCause");
    g_autofree char *cause = g_strconcat("preview by ", filter, before ? "; " : NULL, before, NULL);
    image_add_text(image, "sheaf:bias", "preview");
    image_add_text(image, "sheaf:biasCause", cause);
    return true;
}

bool preview_denoise(Image *image, unsigned threads, GError **error) {
    if (!is_raw(image, error))
        return false;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    const float *albedo = gather(image, "albedo", NULL, owned, error);
    const float *normal = gather(image, "normal", NULL, owned, error);
    float *pixels =
        normal ? denoise(image->width, image->height, image->pixels, albedo, normal, threads, error) : NULL;
    return pixels && replace(image, pixels, "Open Image Denoise", error);
}

bool slate_of(const Scene *scene, const Registry *registry, Slate *slate, GError **error) {
    static const char *const FREE[] = {"camera", "frame", "render.seed", "film.aovs", NULL};
    const Settings *settings = &scene->settings;
    g_autofree char *world = signature_of(scene, registry, FREE, error);
    *slate =
        (Slate){"", settings->seed, settings->frame, settings->exposure, sheaf_has_lens(scene->view.camera)};
    return world && g_strlcpy(slate->world, world, sizeof slate->world);
}

Sequence *sequence_new(void) {
    return g_new0(Sequence, 1);
}

void sequence_free(Sequence *sequence) {
    g_clear_pointer(&sequence->temporal, temporal_free);
    g_free(sequence);
}

static bool read_view(const Image *image, View *view, GError **error) {
    if (!image->viewpoint || !image_channel(image, "Z"))
        return refuse(error,
                      "it lacks the camera's matrices or the channel Z; render it with the AOVs \"all\"");
    float(*ndc)[4] = image->viewpoint->world_to_ndc, (*camera)[4] = image->viewpoint->world_to_camera;
    sheaf_dvec3 columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] =
            dvec3_of((double)ndc[i][0] * image->width, (double)ndc[i][1] * image->height, camera[i][2]);
    *view = (View){affine_transposed((Affine){{columns[0], columns[1], columns[2]}}),
                   .parallel = ndc[0][3] == 0 && ndc[1][3] == 0 && ndc[2][3] == 0};
    view->to_image.shift = columns[3];
    return (isnormal(affine_determinant(view->to_image)) && isfinite(dvec3_length(columns[3]))) ||
           refuse(error, "its camera's matrices have no inverse");
}

static bool read_frame(const Image *image, float exposure, Frame *frame, GPtrArray *owned, GError **error) {
    static const char *const layers[SIGNALS][2] = {
        [SIGNAL_EMISSION] = {"emission", "background"},
        [SIGNAL_DIFFUSE] = {"diffuse_direct", "diffuse_indirect"},
        [SIGNAL_SPECULAR] = {"specular_direct", "specular_indirect"},
        [SIGNAL_VOLUME] = {"volume"},
        [SIGNAL_CAUSTICS] = {"caustics"}};
    if (!read_view(image, &frame->view, error))
        return false;
    frame->depth = image_channel(image, "Z");
    for (int i = 0; i < SIGNALS; i++)
        frame->light[i] =
            scaled(gather(image, layers[i][0], layers[i][1], owned, error), image, 1 / exposure);
    frame->albedo = gather(image, "diffuse_albedo", NULL, owned, error);
    frame->normal = gather(image, "normal", NULL, owned, error);
    return frame->normal != NULL;
}

static void follow(Sequence *sequence, const Image *image, const Slate *slate) {
    const Slate *last = &sequence->last;
    if (!g_str_equal(slate->world, last->world))
        g_clear_pointer(&sequence->temporal, temporal_free);
    if (sequence->temporal && slate->seed == last->seed && slate->frame == last->frame &&
        !sequence->told_of_seed) {
        say("two films in a row have the same random numbers, so their noise does not cancel; advance the "
            "frame");
        sequence->told_of_seed = true;
    }
    if (!sequence->temporal)
        sequence->temporal = temporal_new(image->width, image->height);
    sequence->last = *slate;
}

bool sequence_filter(Sequence *sequence, Image *image, const Slate *slate, unsigned history, unsigned threads,
                     GError **error) {
    if (!is_raw(image, error))
        return false;
    if (slate->lens) {
        if (!sequence->told_of_lens)
            say("frames with depth of field stay unfiltered, since a pixel has no one depth; denoise them "
                "instead");
        sequence->told_of_lens = true;
        g_clear_pointer(&sequence->temporal, temporal_free);
        return true;
    }
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    Frame frame;
    Pool *pool = read_frame(image, slate->exposure, &frame, owned, error)
                     ? pool_new(threads ? threads : usable_cores(), NULL, NULL, error)
                     : NULL;
    if (!pool)
        return false;
    follow(sequence, image, slate);
    float *pixels = scaled(temporal_add(sequence->temporal, &frame, history, pool), image, slate->exposure);
    bool done = replace(image, pixels, "the temporal filter", error);
    pool_free(pool);
    if (!done)
        g_clear_pointer(&sequence->temporal, temporal_free);
    return done;
}
