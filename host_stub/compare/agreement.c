/* A splatted beam puts one random number into a whole line of pixels, so a sum over pixels is far noisier
 * than its pixels suggest. Cut a region into m by m cells. A beam that adds b to each of the m cells on its
 * way adds (m b)^2 to the variance of the region's sum, and 2 m b^2 to the squared steps between neighbouring
 * cells. So m/2 times those squared steps is about the variance of beams, and more than that of anything
 * shorter. A true difference only raises the figure, hence the least over several m is used. */
#include "compare/agreement.h"

#include <math.h>
#include <stdlib.h>

#include "compare/error.h"

enum {
    FEWEST_CELLS = 4, /* across a region */
    MOST_CELLS = 32,
    LEAST_CELL = 4,   /* pixels across: wider than a beam after the film's filter */
    MOST_REGIONS = 8, /* across the image */
    CELLS_FOR_A_GAIN = 8,
};

static const double MOST_GAIN = 0.2;  /* more would explain away a beam that only one image has */
static const double ROUNDING = 1e-4;  /* relative, of half floats and of sums */
static const double BYTE_STEP = 1e-3; /* likewise of 8 bits */

typedef struct {
    const Image *first, *second;
    unsigned channel; /* of CHANNELS */
    double floor;     /* the least error of a pixel */
} Pair;

typedef struct {
    double difference, sum;
} Cell;

static const char *const CHANNELS[] = {"luminance", "red", "green", "blue"};

static Region part_of(Region whole, unsigned across, unsigned index) {
    unsigned column = index % across, row = index / across;
    unsigned left = whole.width * column / across, top = whole.height * row / across;
    return (Region){whole.x + left, whole.y + top, whole.width * (column + 1) / across - left,
                    whole.height * (row + 1) / across - top};
}

static double value_at(const Image *image, size_t pixel, unsigned channel) {
    return channel ? image->pixels[3 * pixel + channel - 1] : luminance_at(image, pixel);
}

static Cell cell_of(const Pair *pair, Region region) {
    Cell cell = {0};
    for (size_t y = region.y; y < region.y + region.height; y++) {
        for (size_t x = region.x; x < region.x + region.width; x++) {
            double first = value_at(pair->first, y * pair->first->width + x, pair->channel);
            double second = value_at(pair->second, y * pair->first->width + x, pair->channel);
            cell.difference += first - second;
            cell.sum += first + second;
        }
    }
    return cell;
}

/* A change of brightness is no noise. The median cannot be led by one bright cell. */
static double common_gain(const Cell *cells, unsigned count) {
    double gains[MOST_CELLS * MOST_CELLS];
    unsigned lit = 0;
    for (unsigned k = 0; k < count; k++)
        if (cells[k].sum > 0)
            gains[lit++] = cells[k].difference / cells[k].sum;
    double gain = lit < CELLS_FOR_A_GAIN ? 0 : quantile(gains, lit, 0.5);
    return CLAMP(gain, -MOST_GAIN, MOST_GAIN);
}

static double variance_bound(const Pair *pair, Region region, unsigned across) {
    Cell cells[MOST_CELLS * MOST_CELLS];
    unsigned count = across * across;
    for (unsigned k = 0; k < count; k++)
        cells[k] = cell_of(pair, part_of(region, across, k));
    double gain = common_gain(cells, count);
    double steps = 0;
    for (unsigned k = 0; k < count; k++) {
        cells[k].difference -= gain * cells[k].sum;
        steps += k % across ? square(cells[k].difference - cells[k - 1].difference) : 0;
        steps += k >= across ? square(cells[k].difference - cells[k - across].difference) : 0;
    }
    return steps * across / 2;
}

/* Of the region's summed difference. */
static double noise_of(const Pair *pair, Region region, Cell total) {
    double variance = variance_bound(pair, region, FEWEST_CELLS);
    unsigned most = MIN(MOST_CELLS, MIN(region.width, region.height) / LEAST_CELL);
    for (unsigned across = 2 * FEWEST_CELLS; across <= most; across *= 2)
        variance = fmin(variance, variance_bound(pair, region, across));
    double rounding = pair->first->clipped || pair->second->clipped ? BYTE_STEP : ROUNDING;
    return sqrt(variance + square(rounding * total.sum / 2) +
                square(pair->floor * region.width * region.height));
}

static double z_of(const Pair *pair, Region region) {
    Cell total = cell_of(pair, region);
    return total.difference == 0 ? 0 : total.difference / noise_of(pair, region, total);
}

static void find_worst(const Pair *pair, Region whole, Agreement *agreement) {
    unsigned most = CLAMP(MIN(whole.width, whole.height) / (FEWEST_CELLS * LEAST_CELL), 1, MOST_REGIONS);
    for (unsigned across = 1; across <= most; across *= 2) {
        for (unsigned k = 0; k < across * across; k++) {
            Region region = part_of(whole, across, k);
            double z = z_of(pair, region);
            if (fabs(z) > 1.0001 * fabs(agreement->z)) { /* in grey images, luminance keeps the lead */
                agreement->z = z;
                agreement->region = region;
                agreement->channel = CHANNELS[pair->channel];
            }
        }
    }
}

Agreement agreement_of(const Image *first, const Image *second) {
    Region whole = {0, 0, first->width, first->height};
    Pair pair = {first, second};
    Cell total = cell_of(&pair, whole);
    /* A PNG's first level is 3e-4, and its dither loses what is under a 500th of that. */
    pair.floor =
        ROUNDING * (first->clipped || second->clipped ? 0.1 : total.sum / 200 / (double)pixels_in(first));
    double energy = (total.sum - total.difference) / 2;
    Agreement agreement = {
        .ratio = 1 + total.difference / energy,
        .ratio_error = noise_of(&pair, whole, total) / fabs(energy),
        .energy_z = z_of(&pair, whole),
        .region = whole,
        .channel = CHANNELS[0],
    };
    for (; pair.channel < G_N_ELEMENTS(CHANNELS); pair.channel++)
        find_worst(&pair, whole, &agreement);
    agreement.agree = fabs(agreement.z) <= Z_LIMIT;
    return agreement;
}
