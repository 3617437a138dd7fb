#include "formats/image/texels.h"

#include <sheaf/maths/colour.h>

static float *levels_of(unsigned depth, bool srgb) {
    size_t count = depth == sizeof(float) ? 0 : (size_t)1 << 8 * depth;
    float *levels = g_new(float, count);
    for (size_t k = 0; k < count; k++) {
        float encoded = (float)k / (float)(count - 1);
        levels[k] = srgb && encoded < 1 ? srgb_decode(encoded) : encoded;
    }
    return levels;
}

SHEAF_INLINE void summarise(Texels *texels, unsigned depth) {
    const Bitmap bitmap = *texels->bitmap;
    const size_t count = (size_t)bitmap.width * bitmap.height;
    double sum[SUMMARIES] = {0};
    float least[SUMMARIES], most[SUMMARIES];
    for (unsigned k = 0; k < SUMMARIES; k++)
        most[k] = -(least[k] = INFINITY);
    for (size_t texel = 0; texel < count; texel++) {
        float value[SUMMARIES];
        for (unsigned k = 0; k < GREY; k++)
            value[k] = texel_at(texels, depth, texel, k);
        value[GREY] = (value[0] + value[1] + value[2]) / 3;
        for (unsigned k = 0; k < SUMMARIES; k++) {
            sum[k] += value[k];
            least[k] = sheaf_min(least[k], value[k]);
            most[k] = sheaf_max(most[k], value[k]);
        }
    }
    for (unsigned k = 0; k < SUMMARIES; k++)
        texels->summary[k] = (Summary){(float)(sum[k] / (double)count), least[k], most[k]};
}

Texels *texels_new(const Bitmap *bitmap, bool srgb) {
    Texels *texels = g_new(Texels, 1);
    *texels = (Texels){bitmap, {levels_of(bitmap->depth, srgb), levels_of(bitmap->depth, false)}};
    if (bitmap->depth == 1)
        summarise(texels, 1);
    else
        summarise(texels, bitmap->depth);
    return texels;
}

void texels_free(Texels *texels) {
    g_free(texels->levels[0]);
    g_free(texels->levels[1]);
    g_free(texels);
}

float *texels_to_floats(const Texels *texels) {
    const size_t count = (size_t)3 * texels->bitmap->width * texels->bitmap->height;
    float *pixels = g_new(float, count);
    for (size_t k = 0; k < count; k++)
        pixels[k] = texel_at(texels, texels->bitmap->depth, k / 3, k % 3);
    return pixels;
}
