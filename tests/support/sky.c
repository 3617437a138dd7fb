#include "support/sky.h"

#include <glib/gstdio.h>

#include "formats/image/image.h"
#include "support/check.h"

SkyFile *sky_file_new(unsigned width, unsigned height, float level, unsigned x, unsigned y, float bright) {
    const size_t count = (size_t)3 * width * height;
    g_autoptr(Image) image = image_new(width, height, g_new(float, count));
    for (size_t k = 0; k < count; k++)
        image->pixels[k] = k / 3 == (size_t)y * width + x ? bright : level;
    char *path = NULL;
    assert_true(g_close(g_file_open_tmp("sky-XXXXXX.pfm", &path, NULL), NULL));
    g_autoptr(GBytes) bytes = image_encode(image, path, NULL);
    assert_true(g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

void sky_file_free(SkyFile *file) {
    g_remove(file);
    g_free(file);
}
