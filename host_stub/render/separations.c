#include "render/separations.h"

#include "base/pages.h"

Separations *separations_new(const Film *film, const GArray *shares) {
    Separations *separations = g_new0(Separations, 1);
    separations->film = film;
    uint64_t fed = 0;
    for (unsigned k = 0; k < shares->len; k++)
        for (size_t part = 0; part < LIGHT_PARTS; part++)
            fed |= g_array_index(shares, Share, k).outlets.of[part];
    for (; fed; fed &= fed - 1)
        separations->by_aov[__builtin_ctzll(fed)] = (Separation){large_new0(sheaf_pixel, film_pixels(film)),
                                                                 large_new0(sheaf_dvec3, film_pixels(film))};
    return separations;
}

void separations_free(Separations *separations) {
    for (size_t k = 0; k < MOST_AOVS; k++) {
        g_free(separations->by_aov[k].pass);
        g_free(separations->by_aov[k].sum);
    }
    g_free(separations);
}

static void add_row(Separations *separations, uint64_t aovs, size_t first, size_t count,
                    const sheaf_pixel *row) {
    for (; aovs; aovs &= aovs - 1) {
        sheaf_pixel *pass = &separations->by_aov[__builtin_ctzll(aovs)].pass[first];
        for (size_t x = 0; x < count; x++)
            pass[x] += row[x];
    }
}

void separations_take(Separations *separations, size_t index, Outlets outlets, float scale) {
    const Film *film = separations->film;
    const sheaf_tile tile = film_tile(film, index);
    const size_t count = (size_t)(tile.right - tile.left);
    const bool split = outlets_split(outlets);
    for (int32_t y = tile.top; y < tile.bottom && (split || outlets.of[LIGHT_WHOLE]); y++) {
        sheaf_pixel *drawn = &tile.pixels[sheaf_tile_cell(&tile, tile.left, y)];
        sheaf_pixel rows[LIGHT_PARTS][TILE_SIZE];
        for (size_t x = 0; x < count; x++) {
            sheaf_pixel whole = drawn[x] * scale;
            bool kept = isfinite(pixel_luminance(whole));
            rows[LIGHT_WHOLE][x] = kept ? whole : (sheaf_pixel){0};
            rows[LIGHT_DIFFUSE][x] = kept && split ? drawn[film->plane + x] * scale : (sheaf_pixel){0};
            rows[LIGHT_SPECULAR][x] = rows[LIGHT_WHOLE][x] - rows[LIGHT_DIFFUSE][x];
        }
        if (split)
            memset(drawn + film->plane, 0, count * sizeof *drawn);
        for (size_t part = 0; part < LIGHT_PARTS; part++)
            add_row(separations, outlets.of[part], (size_t)y * film->width + (size_t)tile.left, count,
                    rows[part]);
    }
}

void separations_fold(Separations *separations, size_t index, double weight) {
    const sheaf_tile tile = film_tile(separations->film, index);
    const size_t count = (size_t)(tile.right - tile.left);
    for (const Separation *layer = separations->by_aov; layer < separations->by_aov + MOST_AOVS; layer++) {
        for (int32_t y = tile.top; layer->pass && y < tile.bottom; y++) {
            size_t first = (size_t)y * separations->film->width + (size_t)tile.left;
            pixels_add(&layer->sum[first], &layer->pass[first], weight > 0 ? count : 0, weight);
            memset(&layer->pass[first], 0, count * sizeof *layer->pass);
        }
    }
}

sheaf_dvec3 separations_mean(const Separations *separations, size_t aov, size_t pixel) {
    const sheaf_dvec3 *sum = separations->by_aov[aov].sum;
    return sum ? dvec3_scale(sum[pixel], film_scale(separations->film)) : dvec3_all(0);
}
