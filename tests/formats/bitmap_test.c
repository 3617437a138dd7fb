#include "support/command.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/image/bitmap.h"
/* clang-format off */
#include <jpeglib.h>
/* clang-format on */

#define BYTES(text) text, sizeof(text) - 1
/* 2 x 2 pixels. */
#define TGA(palette, type, bits, descriptor) "\0" palette type "\0\0\0\0\2\0\2\0" bits descriptor
#define HDR "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

static Bitmap *read_bytes(const char *name, const void *bytes, size_t size, GError **error) {
    unlink(name); /* replacing a file would wait for the disk */
    assert_true(g_file_set_contents(name, bytes, (gssize)size, NULL));
    return bitmap_read(name, error);
}

static void expect_refusal(const char *name, const void *bytes, size_t size, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_null(read_bytes(name, bytes, size, &error));
    assert_true(g_str_has_prefix(error->message, name));
    assert_contains(error->message, cause);
}

/* The file gives these samples, and any shorter part of it is refused. */
static void expect_samples(const char *name, const void *bytes, size_t size, unsigned channels,
                           unsigned depth, const void *samples) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Bitmap) bitmap = read_bytes(name, bytes, size, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_int_equal(bitmap->channels, channels);
    assert_int_equal(bitmap->depth, depth);
    assert_memory_equal(bitmap->samples, samples, (size_t)bitmap->width * bitmap->height * channels * depth);
    for (size_t cut = 0; cut < size; cut++)
        expect_refusal(name, bytes, cut, ": ");
}

static void expect_png(unsigned format, const void *written, unsigned channels, unsigned depth,
                       const void *samples) {
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = format, .colormap_entries = 2};
    char file[512];
    png_alloc_size_t size = sizeof file;
    assert_true(png_image_write_to_memory(&png, file, &size, 0, written, 0, "\1\2\3\4\5\6\7\377"));
    expect_samples("a.png", file, size, channels, depth, samples);
}

static void png_keeps_its_samples(G_GNUC_UNUSED void **state) {
    const guint16 deep[] = {1, 258, 65535, 4, 5, 6};
    expect_png(PNG_FORMAT_GRAY, "\1\200", 1, 1, "\1\200");
    expect_png(PNG_FORMAT_GA, "\1\2\3\0", 2, 1, "\1\2\3\0");
    expect_png(PNG_FORMAT_RGBA, "\1\2\3\0\5\6\7\10", 4, 1, "\1\2\3\0\5\6\7\10");
    expect_png(PNG_FORMAT_LINEAR_RGB, deep, 3, 2, deep);
    expect_png(PNG_FORMAT_RGBA_COLORMAP, "\1\0", 4, 1, "\5\6\7\377\1\2\3\4");
}

static void jpeg_is_read_whole_or_not_at_all(G_GNUC_UNUSED void **state) {
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    unsigned char *file = NULL;
    unsigned long size = 0;
    JSAMPLE row[] = {200, 100, 50};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file, &size);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, JCS_RGB);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    expect_samples("a.jpg", file, size, 3, 1, row);
    free(file);
}

static void tga_has_many_layouts(G_GNUC_UNUSED void **state) {
    expect_samples("a.tga", BYTES(TGA("\0", "\2\0\0\0\0\0", "\30", "\0") "abcdefghijkl"), 3, 1,
                   "ihglkjcbafed");
    expect_samples("a.TGA", BYTES(TGA("\0", "\12\0\0\0\0\0", "\40", "\50") "\202abcd\0efgh"), 4, 1,
                   "cbadcbadcbadgfeh");
    expect_samples("a.tga", BYTES(TGA("\0", "\3\0\0\0\0\0", "\10", "\60") "abcd"), 1, 1, "badc");
    expect_samples("a.tga", BYTES(TGA("\1", "\1\5\0\2\0\30", "\10", "\40") "abcdef\5\6\6\5"), 3, 1,
                   "cbafedfedcba");
    expect_refusal("a.tga", BYTES(TGA("\1", "\1\5\0\2\0\30", "\10", "\40") "abcdef\5\6\4\5"), "no colour 4");
    expect_refusal("a.tga", BYTES(TGA("\0", "\13\0\0\0\0\0", "\10", "\0") "\204a"), "past its last pixel");
    expect_refusal("a.tga", BYTES(TGA("\0", "\2\0\0\0\0\0", "\20", "\0") "abcdefgh"), "16 bits");
}

static void hdr_is_flat_or_in_runs(G_GNUC_UNUSED void **state) {
    expect_samples("a.hdr", BYTES(HDR "+Y 2 +X 1\n\200\100\0\201\200\200\200\0"), 3, 4,
                   (float[]){0, 0, 0, 1, 0.5F, 0});
    expect_samples("a.hdr", BYTES(HDR "-Y 1 +X 8\n\2\2\0\10\206\1\2\2\3\210\4\210\5\210\210"), 3, 4,
                   (float[]){1, 4, 5, 1, 4, 5, 1, 4, 5, 1, 4, 5, 1, 4, 5, 1, 4, 5, 2, 4, 5, 3, 4, 5});
    expect_refusal("a.hdr", BYTES(HDR "-Y 1 +X 8\n\2\2\0\10\211\1"), "damaged or cut short in row 0");
    expect_refusal("a.hdr", BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd"), "format");
}

static void a_header_s_claims_allocate_nothing(G_GNUC_UNUSED void **state) {
    expect_refusal("a.hdr", BYTES(HDR "-Y 65536 +X 65536\nabcd"), "65536 x 65536 pixels; the limits");
    expect_refusal("a.hdr", BYTES(HDR "-Y 16384 +X 16384\nabcd"), "the file is cut short");
    expect_refusal("a.gif", BYTES("GIF89a"), "not a PNG, JPEG, EXR, HDR, PFM or TGA image");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(png_keeps_its_samples),
        scratch_test(jpeg_is_read_whole_or_not_at_all),
        scratch_test(tga_has_many_layouts),
        scratch_test(hdr_is_flat_or_in_runs),
        scratch_test(a_header_s_claims_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
