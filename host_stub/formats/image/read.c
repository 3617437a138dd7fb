/* Images from files, which are told apart by their first bytes. */
#include <math.h>
#include <png.h>
#include <string.h>

#include "formats/contents.h"
#include "formats/image/image.h"

enum { MOST_SIDE = 1 << 20, MOST_PIXELS = 1 << 30 };

float srgb_decode(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

/* `room` is the most pixels that the file could hold. */
static Image *blank(guint64 width, guint64 height, guint64 room, GError **error) {
    if (!width || !height || width > MOST_SIDE || height > MOST_SIDE || width * height > MOST_PIXELS)
        refuse(error, "its sides must be from 1 to 2^20 pixels, with at most 2^30 in all");
    else if (width * height > room)
        refuse(error, "the file is cut short");
    else
        return image_new(width, height, g_new(float, 3 * width * height));
    return NULL;
}

static float float_at(const char *bytes, bool little_endian) {
    guint32 bits = 0;
    float value = 0;
    memcpy(&bits, bytes, sizeof bits);
    bits = little_endian ? GUINT32_FROM_LE(bits) : GUINT32_FROM_BE(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static Image *decode_pfm(const GString *file, GError **error) {
    size_t channels = file->str[1] == 'F' ? 3 : 1;
    char *at = file->str + 2;
    guint64 width = g_ascii_strtoull(at, &at, 10);
    guint64 height = g_ascii_strtoull(at, &at, 10);
    double order = g_ascii_strtod(at, &at);
    at += g_str_has_prefix(at, "\r\n");
    if (order == 0 || !g_ascii_isspace(*at++)) {
        refuse(error, "the PFM header is damaged or cut short");
        return NULL;
    }
    Image *image = blank(width, height, (size_t)(file->str + file->len - at) / (4 * channels), error);
    for (size_t y = height; image && y-- > 0; at += 4 * channels * width)
        for (size_t i = 0; i < 3 * width; i++)
            image->pixels[3 * width * y + i] = float_at(at + 4 * (i * channels / 3), order < 0);
    return image;
}

static Image *decode_png(const GString *file, GError **error) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, file->str, file->len)) {
        refuse(error, "the PNG is damaged or cut short (%s)", png.message);
        return NULL;
    }
    png.format = PNG_FORMAT_RGB;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    g_autoptr(Image) image = blank(png.width, png.height, file->len * 8 * BEST_DEFLATE_RATIO, error);
    size_t count = image ? (size_t)3 * png.width * png.height : 0;
    g_autofree png_bytep bytes = g_malloc0(count); /* transparent pixels are laid over this black */
    bool read = image && (png_image_finish_read(&png, NULL, bytes, 0, NULL) ||
                          refuse(error, "the PNG is damaged or cut short (%s)", png.message));
    png_image_free(&png);
    if (!read)
        return NULL;
    for (size_t i = 0; i < count; i++)
        image->pixels[i] = srgb_decode((float)bytes[i] / 255);
    image->clipped = true;
    static const char LABEL[] = "iTXtsheaf:bias\0\0\0\0\0preview"; /* libpng's simple reader skips all text */
    if (memmem(file->str, file->len, LABEL, sizeof LABEL - 1))
        image_add_text(image, "sheaf:bias", "preview");
    return g_steal_pointer(&image);
}

static bool is_exr(const GString *file) {
    return g_str_has_prefix(file->str, "\x76\x2f\x31\x01");
}

bool image_holds_floats(const GString *file) {
    return is_exr(file) || g_str_has_prefix(file->str, "PF") || g_str_has_prefix(file->str, "Pf");
}

static Image *decode(const char *path, const GString *file, GError **error) {
    if (is_exr(file))
        return image_read_exr(path, error);
    Image *image = NULL;
    if (g_str_has_prefix(file->str, "\x89PNG"))
        image = decode_png(file, error);
    else if (image_holds_floats(file))
        image = decode_pfm(file, error);
    else
        refuse(error, file->len ? "not an EXR, PFM or PNG image" : "the file is empty");
    g_prefix_error(error, "%s: ", path);
    return image;
}

Image *image_read(const char *path, GError **error) {
    g_autoptr(GString) file = contents_read(path, error);
    return file ? image_decode(path, file, error) : NULL;
}

Image *image_decode(const char *path, const GString *file, GError **error) {
    g_autoptr(Image) image = decode(path, file, error);
    const float *alpha = image ? image_channel(image, "A") : NULL;
    for (size_t i = 0; image && i < (size_t)3 * image->width * image->height; i++) {
        if (!isfinite(image->pixels[i]) || (alpha && !isfinite(alpha[i / 3]))) {
            refuse(error, "%s: pixel (%zu, %zu) is not finite", path, i / 3 % image->width,
                   i / 3 / image->width);
            return NULL;
        }
    }
    return g_steal_pointer(&image);
}
