/* Radiance HDR: three bytes and a shared exponent to a pixel, in rows that are flat or in runs. */
#include <math.h>
#include <string.h>

#include "formats/image/bitmap.h"

enum { RUN = 128, SHORTEST_PACKED = 8, LONGEST_PACKED = 32767, BEST_RATIO = 16, EXPONENT_BIAS = 136 };

typedef struct {
    const guint8 *at, *end;
    bool pairs; /* its lines end in CR and LF */
} Rest;

static char *next_line(Rest *rest) {
    const guint8 *start = rest->at;
    const guint8 *end = start + strcspn((const char *)start, "\r\n");
    rest->at = MIN(end + 1 + (rest->pairs && end[0] == '\r' && end[1] == '\n'), rest->end);
    return g_strstrip(g_strndup((const char *)start, (size_t)(rest->at - start)));
}

static bool read_header(Rest *rest, Bitmap *bitmap, bool *upward, GError **error) {
    for (bool blank = false; !blank;) {
        g_autofree char *line = next_line(rest);
        if (g_str_has_prefix(line, "FORMAT=") && !g_str_has_suffix(line, "32-bit_rle_rgbe"))
            return refuse(error, "the HDR's format is not 32-bit_rle_rgbe");
        blank = !*line;
    }
    g_autofree char *line = next_line(rest);
    g_auto(GStrv) words =
        g_regex_split_simple("^([-+])Y\\s+(\\d{1,9})\\s+\\+X\\s+(\\d{1,9})$", line, G_REGEX_RAW, 0);
    if (g_strv_length(words) < 4)
        return refuse(error, "the HDR header does not end in \"-Y HEIGHT +X WIDTH\"");
    *upward = *words[1] == '+';
    *bitmap = (Bitmap){g_ascii_strtoull(words[3], NULL, 10), g_ascii_strtoull(words[2], NULL, 10), 3,
                       sizeof(float)};
    return bitmap_allocate(bitmap, (guint64)(rest->end - rest->at) * BEST_RATIO, error);
}

/* Fills every fourth byte. */
static bool unpack_channel(Rest *rest, size_t width, guint8 *row) {
    for (size_t x = 0; x < width;) {
        size_t code = rest->at < rest->end ? *rest->at++ : 0;
        size_t count = code > RUN ? code - RUN : code;
        size_t size = code > RUN ? 1 : count;
        if (!count || count > width - x || size > (size_t)(rest->end - rest->at))
            return false;
        for (size_t k = 0; k < count; k++)
            row[4 * x++] = rest->at[code > RUN ? 0 : k];
        rest->at += size;
    }
    return true;
}

static bool read_row(Rest *rest, size_t width, guint8 *row) {
    const guint8 *head = rest->at;
    const size_t left = (size_t)(rest->end - head);
    if (left >= 4 && width >= SHORTEST_PACKED && width <= LONGEST_PACKED && head[0] == 2 && head[1] == 2 &&
        head[2] < RUN) {
        rest->at += 4;
        bool sound = head[2] * 256U + head[3] == width;
        for (size_t channel = 0; sound && channel < 4; channel++)
            sound = unpack_channel(rest, width, row + channel);
        return sound;
    }
    if (left < 4 * width)
        return false;
    memcpy(row, head, 4 * width);
    rest->at += 4 * width;
    return true;
}

bool bitmap_from_hdr(const GString *file, Bitmap *bitmap, GError **error) {
    Rest rest = {(const guint8 *)file->str, (const guint8 *)file->str + file->len,
                 g_str_has_prefix(file->str + strcspn(file->str, "\r\n"), "\r\n")};
    bool upward = false;
    if (!read_header(&rest, bitmap, &upward, error))
        return false;
    const size_t width = bitmap->width;
    g_autofree guint8 *row = g_malloc0_n(width, 4);
    for (size_t y = 0; y < bitmap->height; y++) {
        if (!read_row(&rest, width, row))
            return refuse(error, "the HDR is damaged or cut short in row %zu", y);
        float *pixels = (float *)bitmap->samples + 3 * width * (upward ? bitmap->height - 1 - y : y);
        for (size_t x = 0; x < width; x++) {
            float unit = row[4 * x + 3] ? ldexpf(1, row[4 * x + 3] - EXPONENT_BIAS) : 0;
            for (size_t k = 0; k < 3; k++)
                pixels[3 * x + k] = unit * (float)row[4 * x + k];
        }
    }
    return true;
}
