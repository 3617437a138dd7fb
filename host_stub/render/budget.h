/* Shares the work of a pass among a plan's shares, and among the pixels of those that start at the eye,
 * so that the image's relative error is least.
 *
 * Passes form epochs whose bounds depend on the pass's index alone. Rates are frozen within an epoch and
 * come from the variance and counted work of earlier ones, whose random numbers are independent of it. So
 * the image stays unbiased, and the same on any machine load. */
#ifndef RENDER_BUDGET_H
#define RENDER_BUDGET_H

#include "render/film.h"
#include "render/steering.h"

/* Sums over the passes so far. */
typedef struct {
    double samples;  /* camera rays a pixel, or light paths */
    double light;    /* mean luminance times samples */
    double variance; /* of one sample, times samples; added as each epoch ends */
    double work;
} Tally;

/* One share's rates, and what it has shown so far. Arrays are by block. */
typedef struct {
    bool from_light;
    bool by_chance; /* its light comes in rare flashes, which the first epochs may well miss */
    float *rates;   /* camera rays a pixel in each pass: a whole number, or a fraction below 1 */
    Footprint footprint;
    float *work; /* of the current pass; a light walker's is all in block 0 */
    Tally *tallies;
    /* A share with a map is rated like any that starts at the eye, and its light paths get work in
     * proportion. So both of its noises fall together. */
    double map_paths;       /* in each pass; 0 without a map */
    bool piles;             /* then they get much less, and only so many */
    double path_work;       /* of one of them, in the last pass, */
    double epoch_path_work; /* and the sum of that over this epoch */
    Steering *steering;     /* NULL without light paths */
} Account;

typedef struct {
    const Film *film;
    bool adaptive;
    unsigned count;
    Account *accounts;
    double *samples; /* by share, in each pass: light paths, or the mean of `rates` */
    float *emphasis; /* as in Task */
    double pilot_weight;
} Budget;

typedef struct {
    uint32_t number, first_pass;
    uint64_t length; /* in passes; even */
    double weight;   /* of its passes in the image */
} Epoch;

Budget *budget_new(const Film *film, const GArray *shares, bool adaptive);
void budget_free(Budget *budget);

/* Lowers the first rate of a light walker whose paths turn out to be dear. */
void budget_afford(Budget *budget, unsigned share, double path_work);

/* Turns each block's mean luminance into what a squared error in all of its pixels adds to the image's. */
void budget_weigh_errors(const Film *film, double *weights);

Epoch budget_epoch(const Budget *budget, uint32_t pass);

/* Takes in the footprints and work of a finished pass, by rows of blocks in any order, and then the rest. */
void budget_tally_row(Budget *budget, size_t row);
void budget_tally_paths(Budget *budget);

/* The first count of passes, above this one, at which it learns. The passes up to there do not depend on each
 * other. */
uint64_t budget_next_lesson(const Budget *budget, uint32_t passes);

/* At such a count: measures the noise of each row of blocks, and then sets the rates of the passes to come.
 */
void budget_measure_row(Budget *budget, uint32_t passes, size_t row);
void budget_learn(Budget *budget, uint32_t passes);

#endif
