/* Images from files, which are told apart by their first bytes. */
#include <math.h>
#include <png.h>
#include <string.h>

#include "base/headroom.h"
#include "formats/contents.h"
#include "formats/image/image.h"
#include "formats/number.h"

enum { MOST_SIDE = 1 << 16, MOST_PIXELS = 1 << 29 };

float srgb_decode(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

bool image_admit(guint64 width, guint64 height, guint64 room, size_t bytes, GError **error) {
    if (!width || !height || MAX(width, height) > MOST_SIDE || width * height > MOST_PIXELS)
        return refuse(error,
                      "it has %" G_GUINT64_FORMAT " x %" G_GUINT64_FORMAT
                      " pixels; the limits are 1 to %d a side, and 2^29 in all",
                      width, height, MOST_SIDE);
    if (width * height > room)
        return refuse(error, "the file is cut short");
    return headroom_holds((double)(width * height * bytes), "its pixels", error);
}

static Image *blank(guint64 width, guint64 height, guint64 room, GError **error) {
    return image_admit(width, height, room, sizeof(float[4]), error)
               ? image_new(width, height, g_new(float, 3 * width * height))
               : NULL;
}

static float float_at(const char *bytes, bool little_endian) {
    guint32 bits = 0;
    float value = 0;
    memcpy(&bits, bytes, sizeof bits);
    bits = little_endian ? GUINT32_FROM_LE(bits) : GUINT32_FROM_BE(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Past the end of the header's last line. Pixels may look like blanks, so `size` bytes are left for them. */
static const char *find_pixels(const char *at, const char *end, size_t size) {
    while ((size_t)(end - at) > size + 1 && (*at == ' ' || *at == '\t'))
        at++;
    at += (size_t)(end - at) > size + 1 && g_str_has_prefix(at, "\r\n");
    return g_ascii_isspace(*at) ? at + 1 : NULL;
}

static Image *decode_pfm(const GString *file, GError **error) {
    const size_t channels = file->str[1] == 'F' ? 3 : 1;
    const char *end = file->str + file->len;
    char *rest = file->str + 2;
    const guint64 width = g_ascii_strtoull(rest, &rest, 10), height = g_ascii_strtoull(rest, &rest, 10);
    const size_t size = sizeof(float) * channels * width * height;
    double order = 0;
    const char *at =
        find_pixels(number_scan_exported(rest + strspn(rest, " \t\r\n"), end, &order), end, size);
    if (!isnormal(order) || !at) {
        refuse(error, "the PFM header is damaged or cut short");
        return NULL;
    }
    g_autoptr(Image) image = blank(width, height, (size_t)(end - at) / (sizeof(float) * channels), error);
    if (image && at + size + strspn(at + size, " \t\r\n") < end) {
        refuse(error, "%zu bytes are left after all that the header declares", (size_t)(end - at) - size);
        return NULL;
    }
    for (size_t y = height; image && y-- > 0; at += 4 * channels * width)
        for (size_t i = 0; i < 3 * width; i++)
            image->pixels[3 * width * y + i] = float_at(at + 4 * (i * channels / 3), order < 0);
    return g_steal_pointer(&image);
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

static Image *decode(const char *path, const GString *file, bool texture, GError **error) {
    Image *image = NULL;
    if (is_exr(file))
        image = image_from_exr(file, texture ? EXR_TEXTURE : EXR_PICTURE, error);
    else if (g_str_has_prefix(file->str, "\x89PNG"))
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
    return file ? image_decode(path, file, false, error) : NULL;
}

static Image *read_exr(const char *path, ExrUse use, GError **error) {
    g_autoptr(GString) file = contents_read(path, error);
    if (!file)
        return NULL;
    Image *image = image_from_exr(file, use, error);
    g_prefix_error(error, "%s: ", path);
    return image;
}

Image *image_read_exr(const char *path, GError **error) {
    return read_exr(path, EXR_PICTURE, error);
}

Image *image_read_layers(const char *path, GError **error) {
    return read_exr(path, EXR_LAYERS, error);
}

Image *image_decode(const char *path, const GString *file, bool texture, GError **error) {
    g_autoptr(Image) image = decode(path, file, texture, error);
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
