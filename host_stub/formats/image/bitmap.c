#include "formats/image/bitmap.h"

#include <string.h>

#include "base/path.h"
#include "formats/contents.h"

bool bitmap_allocate(Bitmap *bitmap, guint64 room, GError **error) {
    const size_t bytes = (size_t)bitmap->channels * bitmap->depth;
    if (!image_admit(bitmap->width, bitmap->height, room, bytes, error))
        return false;
    bitmap->samples = g_malloc_n((size_t)bitmap->width * bitmap->height, bytes);
    return true;
}

void bitmap_free(Bitmap *bitmap) {
    g_free(bitmap->samples);
    g_free(bitmap);
}

static bool take_floats(Image *image, Bitmap *bitmap, GError **error) {
    const float *alpha = image_channel(image, "A");
    *bitmap = (Bitmap){image->width, image->height, alpha ? 4 : 3, sizeof(float)};
    if (!alpha) {
        bitmap->samples = g_steal_pointer(&image->pixels);
        return true;
    }
    if (!bitmap_allocate(bitmap, G_MAXUINT64, error))
        return false;
    float *samples = bitmap->samples;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        memcpy(&samples[4 * i], &image->pixels[3 * i], 3 * sizeof(float));
        samples[4 * i + 3] = alpha[i];
    }
    return true;
}

static bool from_nothing(const GString *file, Bitmap *bitmap G_GNUC_UNUSED, GError **error) {
    return refuse(error, file->len ? "not a PNG, JPEG, EXR, HDR, PFM or TGA image" : "the file is empty");
}

static BitmapDecoder *decoder_for(const char *path, const GString *file) {
    if (g_str_has_prefix(file->str, "\x89PNG"))
        return bitmap_from_png;
    if (g_str_has_prefix(file->str, "\xff\xd8\xff"))
        return bitmap_from_jpeg;
    if (g_str_has_prefix(file->str, "#?"))
        return bitmap_from_hdr;
    return has_extension(path, ".tga") ? bitmap_from_tga : from_nothing;
}

Bitmap *bitmap_decode(const char *path, const GString *file, GError **error) {
    g_autoptr(Bitmap) bitmap = g_new0(Bitmap, 1);
    return decoder_for(path, file)(file, bitmap, error) ? g_steal_pointer(&bitmap) : NULL;
}

Bitmap *bitmap_read(const char *path, GError **error) {
    g_autoptr(GString) file = contents_read(path, error);
    if (!file)
        return NULL;
    g_autoptr(Image) image = NULL;
    if (image_holds_floats(file) && !(image = image_decode(path, file, true, error)))
        return NULL;
    g_autoptr(Bitmap) bitmap = image ? g_new0(Bitmap, 1) : bitmap_decode(path, file, error);
    if (bitmap && (!image || take_floats(image, bitmap, error)))
        return g_steal_pointer(&bitmap);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}
