#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs it first */

#include "formats/image/bitmap.h"
/* clang-format off */
#include <jpeglib.h>
/* clang-format on */

enum { BEST_RATIO = 1024 }; /* pixels to a byte: Huffman's code spends a bit at least on each block of 64 */

static void fail(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

/* libjpeg makes up what is missing from a file, and only warns. */
static void fail_on_warning(j_common_ptr jpeg, int level) {
    if (level < 0)
        fail(jpeg);
}

static bool read_rows(j_decompress_ptr jpeg, const GString *file, Bitmap *bitmap, GError **error) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const unsigned char *)file->str, file->len);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space != JCS_RGB && jpeg->out_color_space != JCS_GRAYSCALE)
        return refuse(error, "the JPEG is neither RGB nor grey; convert it from CMYK");
    *bitmap = (Bitmap){jpeg->image_width, jpeg->image_height, (unsigned)jpeg->num_components, 1};
    if (!bitmap_allocate(bitmap, jpeg->arith_code ? G_MAXUINT64 : file->len * BEST_RATIO, error))
        return false;
    jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < bitmap->height; y++)
        jpeg_read_scanlines(jpeg,
                            &(JSAMPROW){(JSAMPROW)bitmap->samples + y * bitmap->width * bitmap->channels}, 1);
    return jpeg_finish_decompress(jpeg);
}

static bool read_guarded(j_decompress_ptr jpeg, const GString *file, Bitmap *bitmap, GError **error) {
    if (!setjmp(*(jmp_buf *)jpeg->client_data))
        return read_rows(jpeg, file, bitmap, error);
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message((j_common_ptr)jpeg, cause);
    return refuse(error, "the JPEG is damaged or cut short (%s)", cause);
}

bool bitmap_from_jpeg(const GString *file, Bitmap *bitmap, GError **error) {
    jmp_buf escape;
    struct jpeg_error_mgr handlers;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&handlers), .client_data = &escape};
    handlers.error_exit = fail;
    handlers.emit_message = fail_on_warning;
    bool read = read_guarded(&jpeg, file, bitmap, error);
    jpeg_destroy_decompress(&jpeg);
    return read;
}
