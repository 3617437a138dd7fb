/* From the place that the host deals to a light path, to its light and to a pair of numbers for its ray.
 * Paths with neighbouring places are neighbours in the scene, so the host can learn by place, and a batch
 * stays together. */
#include <stdlib.h>

#include "aim.h"

enum { LEVELS = 12 }; /* of Hilbert's curve; Sobol's sequence gives the finer digits */

double *find_borders(const sheaf_scene *scene) {
    double *borders = calloc(scene->light_count + 1, sizeof *borders);
    for (uint32_t k = 0; borders && k < scene->light_count; k++)
        borders[k + 1] = borders[k] + scene->lights[k].probability;
    return borders;
}

static int32_t light_at(const double *borders, uint32_t count, double place) {
    uint32_t light = 0;
    for (uint32_t half = 0; (half = count / 2) != 0; count -= half)
        light += borders[light + half] <= place ? half : 0;
    return (int32_t)light;
}

SHEAF_INLINE sheaf_pair along_curve(int32_t cell, sheaf_pair within) {
    int32_t x = 0, y = 0;
#pragma GCC unroll 12
    for (int32_t level = 0; level < LEVELS; level++) {
        const int32_t right = cell >> (2 * level + 1) & 1, up = (cell >> 2 * level ^ right) & 1;
        const int32_t turned = (x ^ y) & (up - 1), mirrored = ((1 << level) - 1) & (up - 1) & -right;
        x = (x ^ turned ^ mirrored) + (right << level);
        y = (y ^ turned ^ mirrored) + (up << level);
    }
    return (sheaf_pair){((float)x + within.x) / (1 << LEVELS), ((float)y + within.y) / (1 << LEVELS)};
}

/* Lights and windows take a squared radius and a share of a turn. Concentric squares keep the cells compact.
 */
SHEAF_INLINE sheaf_pair as_polar(sheaf_pair square) {
    const float x = 2 * square.x - 1, y = 2 * square.y - 1;
    const bool wide = fabsf(x) > fabsf(y);
    const float radius = wide ? x : y;
    const float eighths =
        (wide ? 1 + sheaf_ratio(y * x, x * x) : 3 - sheaf_ratio(x * y, y * y)) + (radius < 0 ? 4.0F : 0.0F);
    return (sheaf_pair){sheaf_min(radius * radius, SHEAF_BELOW_ONE),
                        sheaf_clamp(eighths / 8, 0, SHEAF_BELOW_ONE)};
}

void take_places(Volley *volley, uint32_t first, uint32_t count) {
    sheaf_job *job = volley->job;
    const double *borders = volley->targets->borders;
    const uint32_t lights = job->scene->light_count, stream = job->stream;
    SHEAF_ALIGNED int32_t cell[SHEAF_BATCH] = {0};
    job->host->deal(job, first, count, &volley->lots);
    for (size_t i = 0; i < count; i++) {
        const double place = volley->lots.place[i] * borders[lights];
        const int32_t light = volley->light[i] = light_at(borders, lights, place);
        const double share = (place - borders[light]) / (borders[light + 1] - borders[light]);
        cell[i] = (int32_t)sheaf_dmin(share * (1 << 2 * LEVELS), (1 << 2 * LEVELS) - 1);
    }
    SHEAF_LANES(i, count) {
        const sheaf_pair u =
            as_polar(along_curve(cell[i], sheaf_random(stream, first + (uint32_t)i, DRAW_WITHIN)));
        volley->steered[0][i] = u.x;
        volley->steered[1][i] = u.y;
    }
}
