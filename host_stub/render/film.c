#include "render/film.h"

#include "base/pages.h"

enum { STRIPS = TILE_SIZE / BLOCK_SIZE }; /* in a tile */

static size_t tile_cells(const Film *film) {
    return (size_t)film->stride * (size_t)film->stride;
}

Film film_layout(const Scene *scene) {
    const sheaf_scene *view = &scene->view;
    Film film = {view->camera->width, view->camera->height};
    film.tile_columns = divide_up(film.width, TILE_SIZE);
    film.tiles = film.tile_columns * divide_up(film.height, TILE_SIZE);
    film.block_columns = divide_up(film.width, BLOCK_SIZE);
    film.blocks = film.block_columns * divide_up(film.height, BLOCK_SIZE);
    film.apron = (int32_t)MAX(view->filter[0]->span, view->filter[1]->span) + 1;
    film.stride = TILE_SIZE + 2 * film.apron + 1; /* odd, so that a column spreads over the cache */
    film.plane = film.tiles * tile_cells(&film);
    film.planes = scene->settings.aov_kinds & AOV_BIT(AOV_LIGHT) ? 2 : 1;
    film.replicas = scene->settings.aov_kinds & AOV_BIT(AOV_VARIANCE) ? REPLICAS : 1;
    if (scene->settings.noise > 0) /* a mean over all pixels needs no more */
        film.replicas = MAX(film.replicas, 2);
    return film;
}

Film *film_new(const Scene *scene) {
    Film film = film_layout(scene);
    film.canvas = large_new0(sheaf_pixel, film.planes * film.plane);
    film.pass = large_new0(sheaf_pixel, film_pixels(&film));
    film.sum = large_new0(sheaf_dvec3, film.replicas * film_pixels(&film));
    return g_memdup2(&film, sizeof film);
}

void film_free(Film *film) {
    g_free(film->canvas);
    g_free(film->pass);
    g_free(film->sum);
    g_free(film);
}

sheaf_tile film_tile(const Film *film, size_t index) {
    int32_t left = (int32_t)(index % film->tile_columns) * TILE_SIZE;
    int32_t top = (int32_t)(index / film->tile_columns) * TILE_SIZE;
    return (sheaf_tile){
        .left = left,
        .top = top,
        .right = MIN(left + TILE_SIZE, (int32_t)film->width),
        .bottom = MIN(top + TILE_SIZE, (int32_t)film->height),
        .apron = film->apron,
        .stride = film->stride,
        .pixels = film->canvas + index * tile_cells(film) + (size_t)film->apron * (size_t)(film->stride + 1),
    };
}

size_t film_strips(const Film *film) {
    return STRIPS * (size_t)film->tiles;
}

sheaf_tile film_strip(const Film *film, size_t index) {
    sheaf_tile strip = film_tile(film, index / STRIPS);
    int32_t skipped = (int32_t)(index % STRIPS) * BLOCK_SIZE;
    strip.top += skipped;
    strip.bottom = MIN(strip.bottom, strip.top + BLOCK_SIZE);
    strip.pixels += (ptrdiff_t)skipped * strip.stride;
    return strip;
}

unsigned film_block_pixels(const Film *film, size_t block) {
    unsigned left = (unsigned)(block % film->block_columns) * BLOCK_SIZE;
    unsigned top = (unsigned)(block / film->block_columns) * BLOCK_SIZE;
    return MIN(BLOCK_SIZE, film->width - left) * MIN(BLOCK_SIZE, film->height - top);
}

/* Scales a row, and blackens the pixels that are not finite. Returns their number. */
static size_t scale_row(sheaf_pixel *row, size_t count, float scale) {
    sheaf_pixel sum = {0};
    for (size_t x = 0; x < count; x++)
        sum += row[x] *= scale;
    size_t dropped = 0;
    for (size_t x = 0; !isfinite(pixel_luminance(sum)) && x < count; x++) {
        if (!isfinite(pixel_luminance(row[x]))) {
            row[x] = (sheaf_pixel){0};
            dropped++;
        }
    }
    return dropped;
}

/* It sums colours, which are vectors, and takes their luminance last. */
SHEAF_INLINE void measure_block(const Film *film, const sheaf_tile *tile, int32_t left, int32_t top,
                                size_t columns, const Fold *fold) {
    static const sheaf_pixel SIGNS[] = {{-1, -1, -1, -1}, {1, 1, 1, 1}};
    const size_t block = film_block(film, left, top);
    const int32_t rows = MIN(BLOCK_SIZE, tile->bottom - top);
    sheaf_pixel total = {0};
    for (int32_t first = 0; first < BALANCE_ROWS; first++) {
        sheaf_pixel own[BLOCK_SIZE] = {
            0}; /* a pass must be one term of the sum, as it is when another rank draws it */
        for (int32_t y = first; y < rows; y += BALANCE_ROWS) {
            const sheaf_pixel *drawn = &tile->pixels[sheaf_tile_cell(tile, left, top + y)];
            const uint32_t signs = sheaf_hash((uint32_t)(block * BLOCK_SIZE) + (uint32_t)y);
            sheaf_pixel sum = {0};
#pragma GCC unroll 8
            for (size_t x = 0; x < columns; x++) {
                own[x] += SIGNS[signs >> x & 1] * drawn[x];
                sum += drawn[x];
            }
            total += sum;
        }
        for (size_t x = 0; x < BLOCK_SIZE; x++)
            fold->footprint->balance[block].sums[first][x] += fold->half * pixel_luminance(own[x]);
    }
    fold->footprint->mean[block] = pixel_luminance(total) / (float)(rows * (int32_t)columns);
}

double film_take_mismatch(const Film *film, Balance *balance, size_t block) {
    double squares = 0;
    for (size_t y = 0; y < BALANCE_ROWS; y++)
        for (size_t x = 0; x < BLOCK_SIZE; x++)
            squares += (double)balance[block].sums[y][x] * balance[block].sums[y][x];
    balance[block] = (Balance){0};
    return squares / film_block_pixels(film, block);
}

static bool is_idle(const Film *film, const sheaf_tile *tile, int32_t top, const float *work) {
    bool idle = work;
    for (int32_t left = tile->left; idle && left < tile->right; left += BLOCK_SIZE)
        idle = work[film_block(film, left, top)] == 0;
    return idle;
}

static bool is_blank(const sheaf_tile *tile, int32_t top, int32_t bottom) {
    typedef int64_t Bits __attribute__((vector_size(sizeof(sheaf_pixel))));
    Bits bits = {0};
    for (int32_t y = top; y < bottom && !(bits[0] | bits[1]); y++)
        for (int32_t x = tile->left; x < tile->right; x++)
            bits |= (Bits)tile->pixels[sheaf_tile_cell(tile, x, y)];
    return !(bits[0] | bits[1]);
}

/* The first share finds nothing in `pass`, and the last leaves nothing there. */
static void move_row(Film *film, sheaf_pixel *row, size_t first, size_t count, const Fold *fold) {
    sheaf_pixel *pass = &film->pass[first];
    sheaf_pixel *whole = fold->last ? row : pass;
    if (!fold->first)
        for (size_t x = 0; x < count; x++)
            whole[x] = row[x] + pass[x];
    else if (!fold->last)
        memcpy(pass, row, count * sizeof *row);
    if (fold->last)
        pixels_add(&film->sum[fold->replica * film_pixels(film) + first], row, count, fold->weight);
    memset(row, 0, count * sizeof *row);
}

/* Nothing reads the apron, so it is never cleared. */
size_t film_fold(Film *film, size_t index, const Fold *fold) {
    const sheaf_tile tile = film_tile(film, index);
    const size_t columns = (size_t)(tile.right - tile.left);
    size_t dropped = 0;
    for (int32_t top = tile.top; top < tile.bottom; top += BLOCK_SIZE) {
        int32_t bottom = MIN(top + BLOCK_SIZE, tile.bottom);
        /* Most shares leave most of the image empty. */
        if (fold->footprint && !fold->first && !fold->last &&
            (is_idle(film, &tile, top, fold->work) || is_blank(&tile, top, bottom))) {
            memset(&fold->footprint->mean[film_block(film, tile.left, top)], 0,
                   divide_up(columns, BLOCK_SIZE) * sizeof(float));
            continue;
        }
        for (int32_t y = top; y < bottom; y++)
            dropped += scale_row(&tile.pixels[sheaf_tile_cell(&tile, tile.left, y)], columns, fold->scale);
        for (int32_t left = tile.left; fold->footprint && left < tile.right; left += BLOCK_SIZE) {
            if (left + BLOCK_SIZE <= tile.right)
                measure_block(film, &tile, left, top, BLOCK_SIZE, fold);
            else
                measure_block(film, &tile, left, top, (size_t)(tile.right - left), fold);
        }
        for (int32_t y = top; y < bottom; y++)
            move_row(film, &tile.pixels[sheaf_tile_cell(&tile, tile.left, y)],
                     (size_t)y * film->width + (size_t)tile.left, columns, fold);
    }
    return dropped;
}

void film_abandon(Film *film, size_t index) {
    for (size_t plane = 0; plane < film->planes; plane++)
        memset(&film->canvas[plane * film->plane + index * tile_cells(film)], 0,
               tile_cells(film) * sizeof *film->canvas);
}

double film_scale(const Film *film) {
    double total = 0;
    for (unsigned k = 0; k < film->replicas; k++)
        total += film->weights[k];
    return total > 0 ? 1 / total : 0;
}

sheaf_dvec3 film_mean(const Film *film, size_t pixel) {
    sheaf_dvec3 sum = film->sum[pixel];
    for (unsigned k = 1; k < film->replicas; k++)
        sum = dvec3_add(sum, film->sum[k * film_pixels(film) + pixel]);
    return dvec3_scale(sum, film_scale(film));
}

sheaf_dvec3 film_variance(const Film *film, size_t pixel) {
    const sheaf_dvec3 mean = film_mean(film, pixel);
    sheaf_dvec3 squares = dvec3_all(0);
    unsigned used = 0;
    for (; used < film->replicas && film->weights[used] > 0; used++) {
        sheaf_dvec3 miss =
            dvec3_step(film->sum[used * film_pixels(film) + pixel], mean, -film->weights[used]);
        squares = dvec3_step(squares, dvec3_mul(miss, miss), 1 / film->weights[used]);
    }
    return used > 1 ? dvec3_scale(squares, film_scale(film) / (used - 1)) : dvec3_mul(mean, mean);
}
