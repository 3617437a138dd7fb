/* A PNG's samples as they are stored. Its gamma and profile are left aside, since data maps have them too. */
#include <png.h>
#include <string.h>

#include "formats/image/bitmap.h"

typedef struct {
    const char *at, *end;
} Rest;

static void take(png_structp png, png_bytep bytes, size_t size) {
    Rest *rest = png_get_io_ptr(png);
    if (size > (size_t)(rest->end - rest->at))
        png_error(png, "it ends early");
    memcpy(bytes, rest->at, size);
    rest->at += size;
}

static void fail(png_structp png, const char *cause) {
    refuse(png_get_error_ptr(png), "the PNG is damaged or cut short (%s)", cause);
    png_longjmp(png, 1);
}

static void pass_over(png_structp png G_GNUC_UNUSED, const char *warning G_GNUC_UNUSED) {}

static bool read_guarded(png_structp png, png_infop info, size_t size, Bitmap *bitmap, GError **error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    png_set_expand(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *bitmap = (Bitmap){png_get_image_width(png, info), png_get_image_height(png, info),
                       png_get_channels(png, info), png_get_bit_depth(png, info) / 8U};
    if (!bitmap_allocate(bitmap, size * 8 * BEST_DEFLATE_RATIO, error))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < bitmap->height; y++)
            png_read_row(png, (png_bytep)bitmap->samples + y * png_get_rowbytes(png, info), NULL);
    png_read_end(png, NULL);
    return true;
}

bool bitmap_from_png(const GString *file, Bitmap *bitmap, GError **error) {
    Rest rest = {file->str, file->str + file->len};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail, pass_over);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, take);
    bool read =
        info ? read_guarded(png, info, file->len, bitmap, error) : refuse(error, "libpng does not start");
    png_destroy_read_struct(&png, &info, NULL);
    return read;
}
