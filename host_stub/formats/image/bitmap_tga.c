/* Truevision TGA: grey, true colour or with a palette, plain or in runs. */
#include <string.h>

#include "formats/image/bitmap.h"

enum { HEADER_SIZE = 18, LONGEST_RUN = 128 };
enum { PALETTED = 1, COLOURED = 2, GREY = 3, IN_RUNS = 8 }; /* the image's type */
enum { FROM_RIGHT = 16, FROM_TOP = 32 };                    /* its descriptor */

typedef struct {
    const guint8 *at, *end;
    const guint8 *palette; /* or NULL */
    unsigned first_colour, colours;
    unsigned pixel_size, descriptor;
    bool in_runs;
} Tga;

static unsigned word_at(const guint8 *bytes) {
    return bytes[0] | (unsigned)bytes[1] << 8U;
}

static bool read_header(const GString *file, Tga *tga, Bitmap *bitmap, GError **error) {
    const guint8 *header = (const guint8 *)file->str;
    if (file->len < HEADER_SIZE)
        return refuse(error, "the file is cut short");
    unsigned type = header[2] & ~(unsigned)IN_RUNS;
    if (type < PALETTED || type > GREY || header[1] > 1 ||
        (type == PALETTED && (!header[1] || header[16] != 8)))
        return refuse(error, "the TGA header is damaged");
    unsigned bits = header[type == PALETTED ? 7 : 16];
    if (type == GREY ? bits != 8 && bits != 16 : bits != 24 && bits != 32)
        return refuse(error, "a TGA with %u bits to a colour is not supported; save it with 24 or 32", bits);
    size_t palette = HEADER_SIZE + (size_t)header[0];
    size_t data = palette + (size_t)header[1] * word_at(header + 5) * ((header[7] + 7U) / 8);
    if (data > file->len)
        return refuse(error, "the file is cut short");
    *tga = (Tga){header + data,       header + file->len,  type == PALETTED ? header + palette : NULL,
                 word_at(header + 3), word_at(header + 5), header[16] / 8U,
                 header[17],          header[2] & IN_RUNS};
    *bitmap = (Bitmap){word_at(header + 12), word_at(header + 14), bits / 8, 1};
    return bitmap_allocate(bitmap, (file->len - data) * (tga->in_runs ? LONGEST_RUN : 1), error);
}

/* Pixel number `index` of the file. */
static bool put_pixel(const Tga *tga, size_t index, Bitmap *bitmap, GError **error) {
    if ((size_t)(tga->end - tga->at) < tga->pixel_size)
        return refuse(error, "the file is cut short");
    if (tga->palette && *tga->at - tga->first_colour >= tga->colours)
        return refuse(error, "the TGA is damaged: its palette has no colour %u", *tga->at);
    const size_t channels = bitmap->channels;
    const guint8 *colour = tga->palette ? tga->palette + (*tga->at - tga->first_colour) * channels : tga->at;
    size_t x = index % bitmap->width;
    size_t y = index / bitmap->width;
    x = tga->descriptor & FROM_RIGHT ? bitmap->width - 1 - x : x;
    y = tga->descriptor & FROM_TOP ? y : bitmap->height - 1 - y;
    guint8 *pixel = (guint8 *)bitmap->samples + (y * bitmap->width + x) * channels;
    for (size_t k = 0; k < channels; k++)
        pixel[k] = colour[channels > 2 && k < 3 ? 2 - k : k]; /* blue comes first */
    return true;
}

bool bitmap_from_tga(const GString *file, Bitmap *bitmap, GError **error) {
    Tga tga = {(const guint8 *)file->str, (const guint8 *)file->str};
    if (!read_header(file, &tga, bitmap, error))
        return false;
    for (size_t index = 0, count = (size_t)bitmap->width * bitmap->height; index < count;) {
        unsigned packet = tga.in_runs && tga.at < tga.end ? *tga.at++ : 0;
        size_t end = index + packet % LONGEST_RUN + 1;
        if (end > count)
            return refuse(error, "the TGA is damaged: a run goes past its last pixel");
        while (index < end) {
            if (!put_pixel(&tga, index++, bitmap, error))
                return false;
            tga.at += packet < LONGEST_RUN || index == end ? tga.pixel_size : 0;
        }
    }
    return true;
}
