#include <png.h>

#include "formats/image/encoders.h"

enum { QUICK_COMPRESSION = 2 };

static void append(png_structp png, png_bytep bytes, size_t size) {
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)size);
}

static void fail(png_structp png, const char *cause) {
    refuse(png_get_error_ptr(png), "%s", cause);
    png_longjmp(png, 1);
}

static void write_header(png_structp png, png_infop info, const Image *image) {
    png_set_IHDR(png, info, image->width, image->height, 8,
                 image->look.transparent ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_RELATIVE);
    for (guint i = 0; i < image->attributes->len; i++) {
        const Attribute *attribute = &g_array_index(image->attributes, Attribute, i);
        png_text text = {.compression = PNG_ITXT_COMPRESSION_NONE, attribute->name, attribute->text};
        png_set_text(png, info, &text, 1);
    }
    png_write_info(png, info);
}

static void write_rows(png_structp png, const Image *image, png_bytep row) {
    for (size_t y = 0; y < image->height; y++) {
        look_row(&image->look, image->pixels, image->width, y, row);
        png_write_row(png, row);
    }
}

static bool write_guarded(png_structp png, png_infop info, const Image *image, png_bytep row) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_compression_level(png, QUICK_COMPRESSION); /* noise hardly shrinks with more effort */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_AVG);
    write_header(png, info, image);
    write_rows(png, image, row);
    png_write_end(png, NULL);
    return true;
}

bool encode_png(const Image *image, GString *file, GError **error) {
    g_autofree png_bytep row = g_malloc_n(image->width, 4);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, fail, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, append, NULL);
    bool written = info ? write_guarded(png, info, image, row) : refuse(error, "libpng does not start");
    png_destroy_write_struct(&png, &info);
    return written;
}
