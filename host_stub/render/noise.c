#include "render/noise.h"

#include "render/budget.h"

enum {
    FIRST_LOOK = 8, /* fewer passes may have missed all of some light, and then they agree */
    LOOKS = 16,     /* while the passes grow by a factor of e */
};

static const double BRIGHTEST = 1.1; /* a block, over the same in its dimmest replica */

/* In double, since a variance may be beyond a float. */
static double luminance_of(sheaf_dvec3 colour) {
    const sheaf_dvec3 shares = {vec3_luminance(vec3_of(1, 0, 0)), vec3_luminance(vec3_of(0, 1, 0)),
                                vec3_luminance(vec3_of(0, 0, 1))};
    return dvec3_dot(colour, shares);
}

/* By block. A firefly must not excuse itself by making its block bright, so the block counts as
 * hardly brighter than in its dimmest replica. */
static double *find_luminances(const Film *film) {
    double *means = g_new0(double, film->blocks);
    g_autofree double *dimmest = g_new(double, film->blocks);
    for (unsigned k = 0; k < film->replicas; k++) {
        g_autofree double *sums = g_new0(double, film->blocks);
        const sheaf_dvec3 *pixel = &film->sum[k * film_pixels(film)];
        for (int32_t y = 0; y < (int32_t)film->height; y++)
            for (int32_t x = 0; x < (int32_t)film->width; x++)
                sums[film_block(film, x, y)] += luminance_of(*pixel++);
        for (size_t block = 0; block < film->blocks; block++) {
            double mean = sums[block] / (film->weights[k] * film_block_pixels(film, block));
            dimmest[block] = k ? MIN(dimmest[block], mean) : mean;
            means[block] += mean * film->weights[k] * film_scale(film);
        }
    }
    for (size_t block = 0; block < film->blocks; block++)
        means[block] = MIN(means[block], BRIGHTEST * MAX(dimmest[block], 0));
    return means;
}

double film_noise(const Film *film) {
    if (film->replicas < 2 || film->weights[film->replicas - 1] == 0)
        return -1;
    g_autofree double *weights = find_luminances(film);
    g_autofree double *variances = g_new0(double, film->blocks);
    size_t pixel = 0;
    for (int32_t y = 0; y < (int32_t)film->height; y++)
        for (int32_t x = 0; x < (int32_t)film->width; x++)
            variances[film_block(film, x, y)] += luminance_of(film_variance(film, pixel++));
    budget_weigh_errors(film, weights);
    double error = 0;
    for (size_t block = 0; block < film->blocks; block++)
        error += weights[block] * variances[block] / film_block_pixels(film, block);
    return sqrt(error / (double)film_pixels(film));
}

uint32_t noise_next_look(uint32_t passes) {
    uint32_t look = FIRST_LOOK;
    while (look < passes)
        look += REPLICAS * MAX(look / (LOOKS * REPLICAS), 1);
    return look;
}
