#include "formats/image/look.h"

#include <sheaf/maths/vec3.h>

const char *const TONE_NAMES[] = {"clip", "reinhard", "aces", "neutral", NULL};

static const float BRIGHTEST = 1e12F; /* every curve has ended by then, and its square is finite */

/* Straight colour, over a background. */
typedef struct {
    sheaf_vec3 colour;
    float alpha;
    sheaf_vec3 behind; /* the share of the background that shows */
    bool hazy;
} Shade;

static float within(float value, float most) {
    return value > 0 ? MIN(value, most) : 0;
}

static sheaf_vec3 all_within(sheaf_vec3 colour, float most) {
    return vec3_of(within(colour.x, most), within(colour.y, most), within(colour.z, most));
}

static float reinhard(float x) {
    return x / (1 + x);
}

/* Narkowicz's fit, at the exposure of the curve that it fits. */
static float aces(float light) {
    float x = 0.6F * light;
    return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
}

/* Khronos PBR Neutral. */
static sheaf_vec3 neutral(sheaf_vec3 light) {
    const float gloss = 0.04F, knee = 0.8F - gloss, room = 1 - knee, fading = 0.15F;
    float least = -vec3_largest(vec3_neg(light));
    light = vec3_sub(light, vec3_all(least < 2 * gloss ? least - least * least / (4 * gloss) : gloss));
    float peak = vec3_largest(light);
    if (peak < knee)
        return light;
    float shown = 1 - room * room / (peak + room - knee);
    float kept = 1 / (fading * (peak - shown) + 1);
    return vec3_blend(light, kept * shown / peak, vec3_all(shown), 1 - kept);
}

static sheaf_vec3 tone_map(Tone tone, sheaf_vec3 light) {
    switch (tone) {
    case TONE_REINHARD:
        return vec3_of(reinhard(light.x), reinhard(light.y), reinhard(light.z));
    case TONE_ACES:
        return vec3_of(aces(light.x), aces(light.y), aces(light.z));
    case TONE_NEUTRAL:
        return neutral(light);
    default:
        return light;
    }
}

/* A pixel can show no more than its coverage, so light in thin fog claims as much as it needs. */
static Shade shade_of(const Look *look, sheaf_vec3 pixel, Cover cover) {
    sheaf_vec3 light = all_within(vec3_sub(pixel, vec3_mul(look->added, cover.clear)), BRIGHTEST);
    sheaf_vec3 clear = all_within(cover.clear, 1);
    float open = vec3_sum(clear) / 3;
    float alpha = MAX(1 - open, MIN(vec3_largest(light), within(cover.reach, 1)));
    light = all_within(vec3_of(light.x / alpha, light.y / alpha, light.z / alpha), BRIGHTEST);
    return (Shade){all_within(tone_map(look->tone, light), 1), alpha,
                   vec3_scale(clear, sheaf_ratio(1 - alpha, open)), cover.reach > 1 - open + 1e-3F};
}

/* A threshold between 0 and 1 from the R2 sequence, which is even over any small patch of pixels. Its
 * margin keeps a colour that is exactly one of the 256 levels on that level. */
static float dither(size_t x, size_t y) {
    guint32 phase = (guint32)x * 3242174889U + (guint32)y * 2447445414U;
    return ((float)(phase >> 24) + 0.5F) / 256;
}

static guint8 srgb_byte(float linear, float threshold) {
    if (!(linear > 0))
        return 0;
    if (linear >= 1)
        return 255;
    float encoded = linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    return (guint8)(encoded * 255 + threshold);
}

/* In fog, rounding the alpha would gain or lose much of the light, so the colour makes up for it. */
static guint8 alpha_byte(Shade *shade) {
    float exact = 255 * shade->alpha;
    float level = roundf(exact);
    if (shade->hazy) {
        level = MAX(level, ceilf(exact * vec3_largest(shade->colour)));
        shade->colour = vec3_scale(shade->colour, sheaf_ratio(exact, level));
    }
    return (guint8)level;
}

void look_row(const Look *look, const float *pixels, size_t width, size_t y, guint8 *row) {
    for (size_t x = 0, k = y * width; x < width; x++, k++, row += 3 + look->transparent) {
        sheaf_vec3 pixel = {pixels[3 * k], pixels[3 * k + 1], pixels[3 * k + 2]};
        Shade shade = shade_of(look, pixel, look->cover ? look->cover[k] : (Cover){0});
        if (look->transparent)
            row[3] = alpha_byte(&shade);
        else
            shade.colour = vec3_step(vec3_mul(shade.behind, look->background), shade.colour, shade.alpha);
        const bool empty = shade.alpha == 0;
        const sheaf_vec3 colour = empty ? look->background : shade.colour;
        const float threshold = empty ? 0.5F : dither(x, y);
        row[0] = srgb_byte(colour.x, threshold);
        row[1] = srgb_byte(colour.y, threshold);
        row[2] = srgb_byte(colour.z, threshold);
    }
}
