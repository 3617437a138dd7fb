#include "panorama.h"

#include <sheaf/maths/sampling.h>
#include <sheaf/maths/square.h>
#include <stdlib.h>

/* A surface's own rays find the broad sky well enough, so light above GLARE times the mean is drawn in full,
 * and the rest only by this share. A sun then gets nearly all the draws. */
static const float GLARE = 4, BROAD_SHARE = 0.125F;

SHEAF_INLINE float weight_of(float brightness, float glare) {
    return BROAD_SHARE * brightness + sheaf_max(brightness - glare, 0);
}

/* Places in the image: each lane's cell, and where in it. */
typedef struct SHEAF_ALIGNED {
    uint32_t count;
    SHEAF_ALIGNED int32_t column[SHEAF_BATCH], row[SHEAF_BATCH];
    float across[SHEAF_BATCH], down[SHEAF_BATCH];
} Places;

/* The texels at the corners of each cell, by rows. */
static void fetch_corners(const Panorama *panorama, const Places *places, sheaf_vec3s corners[4]) {
    const int32_t width = (int32_t)panorama->image.width, height = (int32_t)panorama->image.height;
    const int32_t step = !panorama->equal_area;
    SHEAF_ALIGNED int32_t texel[4][SHEAF_BATCH];
    SHEAF_LANES(i, places->count) {
        int32_t left = places->column[i] - step, top = places->row[i] - step;
        int32_t right = places->column[i] < width ? places->column[i] : 0;
        int32_t bottom = places->row[i] < height ? places->row[i] : top;
        left = left < 0 ? width - 1 : left;
        top = top < 0 ? 0 : top;
        texel[0][i] = top * width + left;
        texel[1][i] = top * width + right;
        texel[2][i] = bottom * width + left;
        texel[3][i] = bottom * width + right;
    }
    const sheaf_vec3 *pixels = (const sheaf_vec3 *)panorama->image.pixels;
    for (size_t k = 0; k < 4; k++)
        for (size_t i = 0; i < SHEAF_PADDED(places->count); i++)
            vec3_put(&corners[k], i, pixels[texel[k][i]]);
}

/* Lossy compression leaves some texels below zero. Those are black. */
SHEAF_INLINE sheaf_vec3 lit(sheaf_vec3 texel, sheaf_vec3 tint) {
    return vec3_mul(vec3_of(sheaf_max(texel.x, 0), sheaf_max(texel.y, 0), sheaf_max(texel.z, 0)), tint);
}

/* The radiance at each place, and the brightness of its cell. */
static void read_places(const Panorama *panorama, const Places *places, sheaf_vec3s *radiance,
                        float *brightness) {
    const sheaf_vec3 tint = panorama->tint;
    sheaf_vec3s corners[4];
    fetch_corners(panorama, places, corners);
    SHEAF_LANES(i, places->count) {
        sheaf_vec3 a = lit(vec3_at(&corners[0], i), tint), b = lit(vec3_at(&corners[1], i), tint);
        sheaf_vec3 c = lit(vec3_at(&corners[2], i), tint), d = lit(vec3_at(&corners[3], i), tint);
        float x = places->across[i], y = places->down[i];
        vec3_put(radiance, i, vec3_blend(vec3_blend(a, 1 - x, b, x), 1 - y, vec3_blend(c, 1 - x, d, x), y));
        brightness[i] = vec3_sum(vec3_add(vec3_add(a, b), vec3_add(c, d))) / 4;
    }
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

/* Gives each cell its brightness, and returns the sum of their mean radiances, which lie so far down. */
static sheaf_dvec3 weigh_row(const Panorama *panorama, uint32_t row, float down, float *weights) {
    const uint32_t width = panorama->image.width;
    sheaf_dvec3 sum = {0};
    for (uint32_t first = 0; first < width; first += SHEAF_BATCH) {
        Places places = {width - first < SHEAF_BATCH ? width - first : SHEAF_BATCH};
        sheaf_vec3s radiance;
        SHEAF_ALIGNED float brightness[SHEAF_BATCH];
        for (size_t i = 0; i < places.count; i++) {
            places.column[i] = (int32_t)(first + i);
            places.row[i] = (int32_t)row;
            places.across[i] = 0.5F;
            places.down[i] = down;
        }
        read_places(panorama, &places, &radiance, brightness);
        for (size_t i = 0; i < places.count; i++)
            sum = dvec3_add(sum, vec3_widen(vec3_at(&radiance, i)));
        memcpy(&weights[first], brightness, places.count * sizeof *weights);
    }
    return sum;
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
        power = dvec3_step(power,
                           weigh_row(panorama, row, (float)cell.y, panorama->by_column + (size_t)row * width),
                           cell.x);
    }
    panorama->glare = (float)(GLARE * (power.x + power.y + power.z) / (4 * SHEAF_PI));
    for (uint32_t row = 0; row < rows; row++) {
        float *weights = panorama->by_column + (size_t)row * width;
        for (uint32_t column = 0; column < width; column++)
            weights[column] = weight_of(weights[column], panorama->glare);
        panorama->by_row[row] = (float)(measure_row(panorama, row).x * accumulate(weights, width));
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

/* Each lane picks an entry of the table of `size` that begins at its `entry`, and leaves its `u` uniform. The
 * lanes search in step, so that their cache misses overlap. */
static void pick(const float *cumulative, uint32_t size, uint32_t count, size_t *entry, float *u) {
    size_t first[SHEAF_BATCH];
    memcpy(first, entry, count * sizeof *first);
    for (; size > 1; size -= size / 2)
        for (size_t i = 0, half = size / 2; i < count; i++)
            entry[i] += half & -(size_t)(cumulative[entry[i] + half - 1] <= u[i]);
    for (size_t i = 0; i < count; i++) {
        float before = entry[i] > first[i] ? cumulative[entry[i] - 1] : 0;
        u[i] = sheaf_min((u[i] - before) / (cumulative[entry[i]] - before), SHEAF_BELOW_ONE);
    }
}

void panorama_draw(const Panorama *panorama, const sheaf_emission *batch, sheaf_vec3s *toward) {
    const uint32_t width = panorama->image.width;
    const float across = 2 / (float)width;
    sheaf_vec3s place = {0}; /* x from -1 to 1; then y likewise, or a lat-long image's sine and cosine */
    size_t rows[SHEAF_BATCH] = {0}, cells[SHEAF_BATCH];
    memcpy(place.x, batch->u[0], sizeof place.x);
    memcpy(place.y, batch->u[1], sizeof place.y);
    pick(panorama->by_row, panorama->rows, batch->count, rows, place.y);
    for (size_t i = 0; i < batch->count; i++)
        cells[i] = rows[i] * width;
    pick(panorama->by_column, width, batch->count, cells, place.x);
    for (size_t i = 0; i < batch->count; i++) {
        const sheaf_pair u = {place.x[i], place.y[i]};
        const uint32_t row = (uint32_t)rows[i], column = (uint32_t)(cells[i] - rows[i] * width);
        double z = panorama->heights[row] + u.y * (panorama->heights[row + 1] - panorama->heights[row]);
        place.x[i] = ((float)column + u.x) * across - 1;
        place.y[i] = panorama->equal_area ? ((float)row + u.y) * across - 1 : (float)sheaf_droot(1 - z * z);
        place.z[i] = (float)z;
    }
    SHEAF_LANES(i, panorama->equal_area ? batch->count : 0)
        vec3_put(toward, i, sheaf_from_square(place.x[i], place.y[i]));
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
        sheaf_pair place = sheaf_to_square(vec3_at(toward, i));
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
    Places places;
    places.count = batch->count;
    SHEAF_LANES(i, batch->count) {
        places.column[i] = (int32_t)x[i];
        places.row[i] = (int32_t)y[i];
        places.across[i] = x[i] - (float)places.column[i];
        places.down[i] = y[i] - (float)places.row[i];
    }
    read_places(panorama, &places, &batch->value, batch->direction_density);
    SHEAF_LANES(i, batch->count) {
        batch->position_density[i] = 1;
        batch->direction_density[i] = weight_of(batch->direction_density[i], local.glare) * local.density;
    }
}
