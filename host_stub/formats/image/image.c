#include "formats/image/image.h"

#include <OpenEXRConfig.h>
#include <png.h>

#include "base/path.h"
#include "formats/image/encoders.h"

static void attribute_clear(void *data) {
    Attribute *attribute = data;
    g_free(attribute->name);
    g_free(attribute->text);
}

static void channel_clear(void *data) {
    Channel *channel = data;
    g_free(channel->name);
    g_free(channel->values);
}

Image *image_new(guint32 width, guint32 height, float *pixels) {
    Image *image = g_new0(Image, 1);
    image->width = width;
    image->height = height;
    image->pixels = pixels;
    image->attributes = g_array_new(false, false, sizeof(Attribute));
    g_array_set_clear_func(image->attributes, attribute_clear);
    image->channels = g_array_new(false, false, sizeof(Channel));
    g_array_set_clear_func(image->channels, channel_clear);
    return image;
}

void image_free(Image *image) {
    g_array_unref(image->attributes);
    g_free(image->pixels);
    g_array_unref(image->channels);
    g_free(image->viewpoint);
    g_free(image->look.cover);
    g_free(image);
}

float *image_add_channel(Image *image, const char *name, float *values) {
    Channel channel = {g_strdup(name), values};
    g_array_append_val(image->channels, channel);
    return values;
}

float *image_channel(const Image *image, const char *name) {
    for (guint i = 0; i < image->channels->len; i++) {
        const Channel *channel = &g_array_index(image->channels, Channel, i);
        if (g_str_equal(channel->name, name))
            return channel->values;
    }
    return NULL;
}

static void put_attribute(Image *image, Attribute attribute) {
    guint i = 0;
    int order = -1;
    while (i < image->attributes->len &&
           (order = g_strcmp0(g_array_index(image->attributes, Attribute, i).name, attribute.name)) < 0)
        i++;
    if (order == 0)
        g_array_remove_index(image->attributes, i);
    g_array_insert_val(image->attributes, i, attribute);
}

void image_add_text(Image *image, const char *name, const char *text) {
    put_attribute(image, (Attribute){g_strdup(name), g_utf8_make_valid(text, -1), false});
}

void image_add_integer(Image *image, const char *name, int value) {
    put_attribute(image, (Attribute){g_strdup(name), g_strdup_printf("%d", value), true});
}

void image_add_noise(Image *image, double noise) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (noise >= 0)
        image_add_text(image, "sheaf:noise", g_ascii_formatd(text, sizeof text, "%.4g", noise));
}

void image_forget(Image *image, const char *prefix) {
    for (guint i = image->attributes->len; i--;)
        if (g_str_has_prefix(g_array_index(image->attributes, Attribute, i).name, prefix))
            g_array_remove_index(image->attributes, i);
    for (guint i = image->channels->len; i--;)
        if (g_str_has_prefix(g_array_index(image->channels, Channel, i).name, prefix))
            g_array_remove_index(image->channels, i);
}

const char *image_attribute(const Image *image, const char *name) {
    for (guint i = 0; i < image->attributes->len; i++) {
        const Attribute *attribute = &g_array_index(image->attributes, Attribute, i);
        if (g_str_equal(attribute->name, name))
            return attribute->text;
    }
    return NULL;
}

static ImageEncoder *encoder_for(const char *path, GError **error) {
    if (has_extension(path, ".exr"))
        return encode_exr;
    if (has_extension(path, ".png"))
        return encode_png;
    if (has_extension(path, ".pfm"))
        return encode_pfm;
    refuse(error, "cannot write %s: the name must end in .exr, .png or .pfm", path);
    return NULL;
}

bool image_knows_format(const char *path, GError **error) {
    return encoder_for(path, error) != NULL;
}

bool image_is_preview(const Image *image) {
    return g_strcmp0(image_attribute(image, "sheaf:bias"), "preview") == 0;
}

bool image_can_label(const char *path, GError **error) {
    if (has_extension(path, ".pfm"))
        return refuse(error, "cannot write %s: PFM cannot say that it holds a preview; use .exr or .png",
                      path);
    return image_knows_format(path, error);
}

GBytes *image_encode(const Image *image, const char *path, GError **error) {
    ImageEncoder *encode = encoder_for(path, error);
    if (!encode || (image_is_preview(image) && !image_can_label(path, error)))
        return NULL;
    g_autoptr(GString) file = g_string_new(NULL);
    if (encode(image, file, error))
        return g_string_free_to_bytes(g_steal_pointer(&file));
    g_prefix_error(error, "cannot write %s: ", path);
    return NULL;
}

const char *image_libraries(void) {
    return "OpenEXR " OPENEXR_VERSION_STRING ", libpng " PNG_LIBPNG_VER_STRING;
}
