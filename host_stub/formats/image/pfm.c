#include "formats/image/encoders.h"

/* The sign of the scale gives the byte order, and the bottom row comes first. */
bool encode_pfm(const Image *image, GString *file, GError **error) {
    (void)error;
    g_string_append_printf(file, "PF\n%u %u\n%s\n", image->width, image->height,
                           G_BYTE_ORDER == G_LITTLE_ENDIAN ? "-1.0" : "1.0");
    size_t row = (size_t)image->width * 3;
    for (size_t y = image->height; y-- > 0;)
        g_string_append_len(file, (const char *)(image->pixels + y * row), (gssize)(row * sizeof(float)));
    return true;
}
