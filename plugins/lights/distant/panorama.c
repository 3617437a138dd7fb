#include "panorama.h"

#include <sheaf/maths/sampling.h>
#include <stdlib.h>

/* Lossy compression leaves some texels below zero. Those are black. */
SHEAF_INLINE sheaf_vec3 texel_at(const Panorama *panorama, size_t x, size_t y) {
    const float *rgb = panorama->image.pixels + 3 * (y * panorama->image.width + x);
    return vec3_mul(vec3_of(sheaf_max(rgb[0], 0), sheaf_max(rgb[1], 0), sheaf_max(rgb[2], 0)),
                    panorama->tint);
}

/* The radiance at a place in a cell, and the cell's brightness. */
typedef struct {
    sheaf_vec3 radiance;
    float brightness;
} Sight;

SHEAF_INLINE Sight cell_at(const Panorama *panorama, uint32_t column, uint32_t row, sheaf_pair within) {
    if (panorama->equal_area)
        return (Sight){texel_at(panorama, column, row), vec3_sum(texel_at(panorama, column, row))};
    uint32_t left = (column ? column : panorama->image.width) - 1;
    uint32_t top = row ? row - 1 : 0;
    uint32_t bottom = row < panorama->image.height ? row : top;
    sheaf_vec3 corners[] = {texel_at(panorama, left, top), texel_at(panorama, column, top),
                            texel_at(panorama, left, bottom), texel_at(panorama, column, bottom)};
    sheaf_vec3 above = vec3_blend(corners[0], 1 - within.x, corners[1], within.x);
    sheaf_vec3 below = vec3_blend(corners[2], 1 - within.x, corners[3], within.x);
    sheaf_vec3 sum = vec3_add(vec3_add(corners[0], corners[1]), vec3_add(corners[2], corners[3]));
    return (Sight){vec3_blend(above, 1 - within.y, below, within.y), vec3_sum(sum) / 4};
}

/* The angle from the zenith to the top of a row of cells. */
static double latitude_of(const Panorama *panorama, uint32_t row) {
    return fmin(fmax((row - 0.5) / panorama->image.height, 0), 1) * SHEAF_PI;
}

/* The solid angle of each cell in a row, and the height within it at which its radiance is the mean. */
static sheaf_dpair measure_row(const Panorama *panorama, uint32_t row) {
    if (panorama->equal_area)
        return (sheaf_dpair){4 * SHEAF_PI / panorama->image.width / panorama->image.height, 0};
    double top = latitude_of(panorama, row);
    double bottom = latitude_of(panorama, row + 1);
    double band = cos(top) - cos(bottom);
    return (sheaf_dpair){2 * SHEAF_PI * band / panorama->image.width,
                         ((sin(bottom) - sin(top)) / (bottom - top) - cos(bottom)) / band};
}

/* Turns weights into cumulative chances, and returns their total. */
static double accumulate(float *weights, uint32_t count) {
    double total = 0;
    for (uint32_t k = 0; k < count; k++)
        total += weights[k];
    double sum = 0;
    for (uint32_t k = 0; k < count; k++) {
        sum += weights[k];
        weights[k] = (float)(total > 0 ? sum / total : (k + 1.0) / count);
    }
    return total;
}

bool panorama_prepare(Panorama *panorama) {
    const uint32_t width = panorama->image.width;
    const uint32_t rows = panorama->rows = panorama->image.height + !panorama->equal_area;
    panorama->by_row = calloc(rows, sizeof(float));
    panorama->by_column = calloc((size_t)rows * width, sizeof(float));
    panorama->heights = calloc(rows + 1, sizeof(double));
    panorama->bytes = (size_t)rows * width * sizeof(float);
    if (!panorama->by_row || !panorama->by_column || !panorama->heights)
        return false;
    sheaf_dvec3 power = {0};
    for (uint32_t row = 0; row < rows; row++) {
        sheaf_dpair cell = measure_row(panorama, row);
        float *weights = panorama->by_column + (size_t)row * width;
        for (uint32_t column = 0; column < width; column++) {
            Sight mean = cell_at(panorama, column, row, (sheaf_pair){0.5F, (float)cell.y});
            power = dvec3_step(power, vec3_widen(mean.radiance), cell.x);
            weights[column] = mean.brightness;
        }
        panorama->by_row[row] = (float)(cell.x * accumulate(weights, width));
    }
    for (uint32_t row = 0; row <= rows; row++)
        panorama->heights[row] = cos(latitude_of(panorama, row));
    panorama->power = dvec3_narrow(power);
    panorama->density = sheaf_ratio(1, (float)accumulate(panorama->by_row, rows));
    return true;
}

void panorama_free(Panorama *panorama) {
    free(panorama->by_row);
    free(panorama->by_column);
    free(panorama->heights);
}

/* Picks an entry of a table, and leaves `u` uniform. */
SHEAF_INLINE uint32_t pick(const float *cumulative, uint32_t count, float *u) {
    uint32_t k = sheaf_search(cumulative, count, *u);
    float before = k ? cumulative[k - 1] : 0;
    *u = sheaf_min((*u - before) / (cumulative[k] - before), SHEAF_BELOW_ONE);
    return k;
}

/* Clarberg's map from the square [-1, 1]^2: the upper hemisphere is the diamond in its middle. */
SHEAF_INLINE sheaf_vec3 from_square(float x, float y) {
    float within = 1 - fabsf(x) - fabsf(y);
    float radius = 1 - fabsf(within);
    sheaf_pair turn = sheaf_circle((sheaf_ratio(fabsf(y) - fabsf(x), radius) + 1) * (SHEAF_PI_F / 4));
    float sine = radius * sqrtf(2 - radius * radius);
    return vec3_of(copysignf(turn.x * sine, x), copysignf(turn.y * sine, y),
                   copysignf(1 - radius * radius, within));
}

SHEAF_INLINE sheaf_pair to_square(sheaf_vec3 toward) {
    float radius = sqrtf((toward.x * toward.x + toward.y * toward.y) / (1 + fabsf(toward.z)));
    float y = radius * sheaf_angle(fabsf(toward.y), fabsf(toward.x)) * (2 / SHEAF_PI_F);
    float x = radius - y;
    return (sheaf_pair){copysignf(toward.z < 0 ? 1 - y : x, toward.x),
                        copysignf(toward.z < 0 ? 1 - x : y, toward.y)};
}

void panorama_draw(const Panorama *panorama, const sheaf_emission *batch, sheaf_vec3s *toward) {
    const uint32_t width = panorama->image.width;
    const float across = 2 / (float)width;
    sheaf_vec3s place = {0}; /* x from -1 to 1; then y likewise, or a lat-long image's sine and cosine */
    for (size_t i = 0; i < batch->count; i++) {
        sheaf_pair u = sheaf_emission_u(batch, i);
        uint32_t row = pick(panorama->by_row, panorama->rows, &u.y);
        uint32_t column = pick(panorama->by_column + (size_t)row * width, width, &u.x);
        double z = panorama->heights[row] + u.y * (panorama->heights[row + 1] - panorama->heights[row]);
        place.x[i] = ((float)column + u.x) * across - 1;
        place.y[i] = panorama->equal_area ? ((float)row + u.y) * across - 1 : (float)sheaf_droot(1 - z * z);
        place.z[i] = (float)z;
    }
    SHEAF_LANES(i, panorama->equal_area ? batch->count : 0)
        vec3_put(toward, i, from_square(place.x[i], place.y[i]));
    SHEAF_LANES(i, panorama->equal_area ? 0 : batch->count) {
        sheaf_pair turn = sheaf_circle(SHEAF_PI_F * (place.x[i] - across / 2));
        vec3_put(toward, i, vec3_of(turn.y * place.y[i], turn.x * place.y[i], place.z[i]));
    }
}

void panorama_look(const Panorama *panorama, const sheaf_vec3s *toward, sheaf_emission *batch) {
    const Panorama local = *panorama;
    const float width = (float)local.image.width;
    const float height = (float)local.image.height;
    SHEAF_ALIGNED float x[SHEAF_BATCH] = {0}; /* in cells */
    SHEAF_ALIGNED float y[SHEAF_BATCH] = {0};
    SHEAF_LANES(i, local.equal_area ? batch->count : 0) {
        sheaf_pair place = to_square(vec3_at(toward, i));
        x[i] = sheaf_clamp((place.x + 1) * width / 2, 0, width - 1);
        y[i] = sheaf_clamp((place.y + 1) * height / 2, 0, height - 1);
    }
    SHEAF_LANES(i, local.equal_area ? 0 : batch->count) {
        sheaf_vec3 way = vec3_at(toward, i);
        float turns = copysignf(sheaf_angle(fabsf(way.x), way.y), way.x) / (2 * SHEAF_PI_F);
        float down = sheaf_angle(sqrtf(way.x * way.x + way.y * way.y), way.z) / SHEAF_PI_F;
        x[i] = sheaf_clamp(turns + 0.5F, 0, 1) * width + 0.5F;
        y[i] = sheaf_clamp(down, 0, 1) * height + 0.5F;
    }
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t column = (uint32_t)x[i];
        uint32_t row = (uint32_t)y[i];
        Sight sight = cell_at(&local, column < local.image.width ? column : 0, row,
                              (sheaf_pair){x[i] - (float)column, y[i] - (float)row});
        sheaf_emitted_put(batch, i,
                          (sheaf_emitted){{0}, sight.radiance, 1, sight.brightness * local.density});
    }
}
