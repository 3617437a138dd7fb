/* What can be done with the film of a render. */
#include "base/output.h"
#include "capture/capture.h"
#include "library/renderer.h"

const float *sheaf_renderer_film(const sheaf_renderer *renderer, uint32_t *width, uint32_t *height) {
    Image image = renderer->image ? *renderer->image : (Image){0};
    *width = image.width;
    *height = image.height;
    return image.pixels;
}

const float *sheaf_renderer_channel(const sheaf_renderer *renderer, const char *name) {
    return renderer->image ? image_channel(renderer->image, name) : NULL;
}

const char *sheaf_renderer_channel_name(const sheaf_renderer *renderer, uint32_t index) {
    const GArray *channels = renderer->image ? renderer->image->channels : NULL;
    return channels && index < channels->len ? g_array_index(channels, Channel, index).name : NULL;
}

const char *sheaf_renderer_attribute(const sheaf_renderer *renderer, const char *name) {
    return renderer->image ? image_attribute(renderer->image, name) : NULL;
}

static bool write_film(const sheaf_renderer *renderer, const char *file, GError **error) {
    if (!renderer->image)
        return refuse(error, "cannot write %s: nothing has been rendered", file);
    g_autoptr(GBytes) content = output_check(file, error) ? image_encode(renderer->image, file, error) : NULL;
    return content && output_write(file, content, error);
}

sheaf_status sheaf_renderer_write(sheaf_renderer *renderer, const char *file) {
    Call call = call_begin(renderer);
    write_film(renderer, file, &call.error);
    return call_end(&call);
}

const char *sheaf_renderer_signature(const sheaf_renderer *renderer) {
    return renderer->image ? renderer->signature : NULL;
}

static bool has_film(const sheaf_renderer *renderer, GError **error) {
    return renderer->image || refuse(error, "nothing has been rendered");
}

static bool capture_film(sheaf_renderer *renderer, const char *file, const char *name, GError **error) {
    Accumulation *work = &renderer->work;
    if (!renderer->image || !renderer->loaded || !work->render ||
        !accumulation_is_current(work, renderer->registry))
        return refuse(error, "cannot write %s: the scene has not been rendered as it is now", file);
    if (!capture_check(file, error))
        return false;
    g_autoptr(Capture) capture =
        capture_new(file, name, work->take.scene, work->take.plan, renderer->registry, error);
    return capture && capture_write(capture, work->render, error);
}

sheaf_status sheaf_renderer_capture(sheaf_renderer *renderer, const char *file, const char *name) {
    Call call = call_begin(renderer);
    capture_film(renderer, file, name, &call.error);
    return call_end(&call);
}

sheaf_status sheaf_renderer_denoise(sheaf_renderer *renderer) {
    Call call = call_begin(renderer);
    if (has_film(renderer, &call.error))
        preview_denoise(renderer->image, renderer->threads, &call.error);
    g_prefix_error(&call.error, "cannot denoise the film: ");
    return call_end(&call);
}

sheaf_status sheaf_renderer_filter(sheaf_renderer *renderer, uint32_t history) {
    Call call = call_begin(renderer);
    if (!renderer->sequence)
        renderer->sequence = sequence_new();
    if (history < 1 || history > LONGEST_HISTORY)
        refuse(&call.error, "a history of %u frames is not from 1 to %d", history, LONGEST_HISTORY);
    else if (has_film(renderer, &call.error))
        sequence_filter(renderer->sequence, renderer->image, &renderer->slate, history, renderer->threads,
                        &call.error);
    g_prefix_error(&call.error, "cannot filter the film: ");
    return call_end(&call);
}
