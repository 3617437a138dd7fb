/* The light that a slab returns after any number of scatterings, by van de Hulst's doubling: the reflection
 * and transmission of two equal layers follow from those of one. */
#include "slab.h"

enum { DOUBLINGS = 18 }; /* the first layer is thin even for the flattest stream */

static void multiply(const Streams *a, const Streams *b, Streams *product) {
    for (size_t row = 0; row < STEPS; row++) {
        double sums[STEPS] = {0};
        for (size_t k = 0; k < STEPS; k++)
            for (size_t column = 0; column < STEPS; column++)
                sums[column] += a->share[row][k] * b->share[k][column];
        memcpy(product->share[row], sums, sizeof sums);
    }
}

/* Turns `light` into (1 - trip)^-1 light, which is what any number of round trips give. Spoils `trip`. */
static void sum_trips(Streams *restrict trip, Streams *restrict light) {
    for (size_t k = 0; k < STEPS; k++) {
        double gain = 1 / (1 - trip->share[k][k]);
        trip->share[k][k] = 0;
        for (size_t column = 0; column < STEPS; column++) {
            trip->share[k][column] *= gain;
            light->share[k][column] *= gain;
        }
        for (size_t row = 0; row < STEPS; row++) {
            double share = trip->share[row][k];
            trip->share[row][k] = 0;
            SHEAF_INDEPENDENT for (size_t column = 0; column < STEPS; column++) {
                trip->share[row][column] += share * trip->share[k][column];
                light->share[row][column] += share * light->share[k][column];
            }
        }
    }
}

void slab_albedos(const float *depth, Streams *back, Streams *on, float *albedo) {
    for (size_t row = 0; row < STEPS; row++) {
        double scatters = -expm1(-ldexp(depth[row], -DOUBLINGS)), total = 0;
        for (size_t column = 0; column < STEPS; column++)
            total += back->share[row][column] + on->share[row][column];
        for (size_t column = 0; column < STEPS; column++) {
            back->share[row][column] *= scatters / total;
            on->share[row][column] *= scatters / total;
        }
        on->share[row][row] += 1 - scatters;
    }
    for (int doubling = 0; doubling < DOUBLINGS; doubling++) {
        Streams trip, leaving = *on;
        multiply(back, back, &trip);
        sum_trips(&trip, &leaving);
        multiply(on, back, &trip);
        multiply(&trip, &leaving, &trip);
        multiply(on, &leaving, on);
        for (size_t row = 0; row < STEPS; row++)
            for (size_t column = 0; column < STEPS; column++)
                back->share[row][column] += trip.share[row][column];
    }
    for (size_t row = 0; row < STEPS; row++) {
        albedo[row] = 0;
        for (size_t column = 0; column < STEPS; column++)
            albedo[row] += (float)back->share[row][column];
    }
}
