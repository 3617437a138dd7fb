#include "render/budget.h"

enum { PILOT_PASSES = 2, EPOCH_GROWTH = 4, MOST_RATE = 4096 };

/* The weight of a pass at rates that nothing has been learnt for. A light walker alone has few paths in it.
 */
static const double PILOT_WEIGHT = 0.5, ROUGH_PILOT_WEIGHT = 0.1;
static const double PASS_WORK = 1000;       /* nanoseconds a pixel, */
static const double LEAST_PASS_WORK = 1e6;  /* or so many in all for a tiny image */
static const double PILOT_LIGHT_WORK = 0.2; /* of such a pass, at most, for each light walker */
static const double DARK = 0.1; /* errors count relative to the pixel, or to this much of the mean */
static const double MAP_WORK = 2, PILE_WORK = 0.25; /* of their light paths, over that of the camera rays */
static const double MOST_PILE_PATHS = 8192;
/* Variance that was not seen may still be there, so nothing starves: */
static const double LEAST_RATE = 1.0 / 32;
static const double LEAST_MAP_RATE = 1.0 / 8; /* with few rays and so few paths, both noises multiply */
static const double LEAST_LIGHT_WORK = 0.008; /* of a pass, for a light walker */
static const double LEAST_DARK_WORK = 0.003;  /* for one that has found nothing yet */
static const double SHARED_VARIANCE = 0.003;  /* of its share's mean, for every block */

/* A block of a camera share, or a whole light share. Errors are sums of relative variances over pixels. */
typedef struct {
    double error;  /* with one sample in a pass */
    double signal; /* what leaving samples out would add to it */
    double cost;   /* of one sample in a pass */
    double least;  /* rate */
} Demand;

static double pixels_of(const Film *film) {
    return (double)film_pixels(film);
}

static double whole_batches(double paths) {
    return SHEAF_BATCH * ceil(paths / SHEAF_BATCH);
}

static double map_share(const Account *account) {
    if (account->map_paths == 0)
        return 0;
    return account->piles ? PILE_WORK : MAP_WORK;
}

static void set_map_paths(Account *account, double paths) {
    account->map_paths = whole_batches(account->piles ? MIN(paths, MOST_PILE_PATHS) : paths);
}

static double first_map_paths(const Budget *budget, const Account *account) {
    return pixels_of(budget->film) / (budget->adaptive ? (account->piles ? 32 : 8) : 1);
}

Budget *budget_new(const Film *film, const GArray *shares, bool adaptive) {
    Budget *budget = g_new(Budget, 1);
    *budget = (Budget){film, adaptive, shares->len, g_new(Account, shares->len), g_new(double, shares->len)};
    size_t blocks = film->blocks;
    budget->pilot_weight = PILOT_WEIGHT;
    budget->emphasis = adaptive ? g_new0(float, blocks) : NULL;
    for (unsigned k = 0; k < budget->count; k++) {
        const Share *share = &g_array_index(shares, Share, k);
        Account *account = &budget->accounts[k];
        *account = (Account){
            share->from_light,
            share->claim && share->claim->quality <= SHEAF_BY_CHANCE,
            g_new(float, blocks),
            {g_new0(Balance, blocks), g_new(float, blocks)},
            g_new0(float, blocks),
            g_new0(Tally, blocks),
            .piles = share->join && walker_of(share->walker)->arrange,
            .steering = share->from_light || share->join ? steering_new() : NULL,
        };
        if (share->from_light && share->claim)
            budget->pilot_weight = ROUGH_PILOT_WEIGHT;
        if (share->join)
            set_map_paths(account, first_map_paths(budget, account));
        for (size_t block = 0; block < blocks; block++)
            account->rates[block] = share->grid ? (float)(share->grid * share->grid) : 1;
        budget->samples[k] = account->from_light ? whole_batches(pixels_of(film) / (adaptive ? 16 : 1)) : 1;
    }
    return budget;
}

void budget_free(Budget *budget) {
    for (Account *account = budget->accounts; account < budget->accounts + budget->count; account++) {
        g_free(account->rates);
        g_free(account->footprint.balance);
        g_free(account->footprint.mean);
        g_free(account->work);
        g_free(account->tallies);
        g_free(account->steering);
    }
    g_free(budget->accounts);
    g_free(budget->samples);
    g_free(budget->emphasis);
    g_free(budget);
}

void budget_afford(Budget *budget, unsigned share, double path_work) {
    double affordable = PILOT_LIGHT_WORK * PASS_WORK * pixels_of(budget->film) / MAX(path_work, 1);
    budget->samples[share] = MIN(budget->samples[share], whole_batches(affordable));
}

/* Epochs are few and long, since each starts its stratified sequences afresh. */
Epoch budget_epoch(const Budget *budget, uint32_t pass) {
    if (!budget->adaptive)
        return (Epoch){0, 0, UINT64_MAX - 1, 1};
    Epoch epoch = {0, 0, PILOT_PASSES, budget->pilot_weight};
    while (epoch.first_pass + epoch.length <= pass)
        epoch = (Epoch){epoch.number + 1, epoch.first_pass + (uint32_t)epoch.length,
                        epoch.length * EPOCH_GROWTH, 1};
    return epoch;
}

static double samples_in(const Budget *budget, unsigned share, size_t block) {
    const Account *account = &budget->accounts[share];
    return account->from_light ? budget->samples[share] : account->rates[block];
}

void budget_tally_row(Budget *budget, size_t row) {
    const size_t columns = budget->film->block_columns;
    for (unsigned k = 0; k < budget->count; k++) {
        Account *account = &budget->accounts[k];
        for (size_t block = row * columns; block < (row + 1) * columns; block++) {
            Tally *sums = &account->tallies[block];
            const double samples = samples_in(budget, k, block);
            sums->samples += samples;
            sums->light += samples * account->footprint.mean[block];
            sums->work += account->work[block];
        }
    }
}

void budget_tally_paths(Budget *budget) {
    for (Account *account = budget->accounts; account < budget->accounts + budget->count; account++) {
        account->epoch_path_work += account->path_work;
        if (account->steering)
            credits_move(&account->steering->epoch, &account->steering->pass);
    }
}

uint64_t budget_next_lesson(const Budget *budget, uint32_t passes) {
    const Epoch epoch = budget_epoch(budget, passes);
    return budget->adaptive && !passes ? 1 : epoch.first_pass + epoch.length;
}

static bool ends_epoch(const Budget *budget, uint32_t passes) {
    return budget_epoch(budget, passes).first_pass == passes;
}

void budget_measure_row(Budget *budget, uint32_t passes, size_t row) {
    const size_t columns = ends_epoch(budget, passes) ? budget->film->block_columns : 0;
    for (unsigned k = 0; k < budget->count; k++) {
        Account *account = &budget->accounts[k];
        for (size_t block = row * columns; block < (row + 1) * columns; block++)
            account->tallies[block].variance +=
                pow(samples_in(budget, k, block), 2) *
                film_take_mismatch(budget->film, account->footprint.balance, block);
    }
}

/* The image's mean, but for the few blocks, such as a lamp's, that would otherwise be most of it. */
static double typical_luminance(const Film *film, const double *by_block) {
    double mean = INFINITY;
    for (int round = 0; round < 4; round++) {
        double ceiling = 16 * mean;
        mean = 0;
        for (size_t block = 0; block < film->blocks; block++)
            mean += MIN(by_block[block], ceiling) * film_block_pixels(film, block) / pixels_of(film);
    }
    return mean;
}

void budget_weigh_errors(const Film *film, double *weights) {
    double mean = typical_luminance(film, weights);
    for (size_t block = 0; block < film->blocks; block++) {
        /* A display's curve shows more of the noise in bright parts than their relative error says. */
        double emphasis = mean > 0 ? CLAMP(weights[block] / (2 * mean), 1, 8) : 1;
        double scale = weights[block] * weights[block] / emphasis + DARK * DARK * mean * mean;
        weights[block] = scale > 0 ? film_block_pixels(film, block) / scale : 0;
    }
}

static double *weigh_blocks(const Budget *budget) {
    const Film *film = budget->film;
    double *weights = g_new0(double, film->blocks);
    for (size_t block = 0; block < film->blocks; block++) {
        for (unsigned k = 0; k < budget->count; k++)
            weights[block] +=
                budget->accounts[k].tallies[block].light / budget->accounts[k].tallies[block].samples;
    }
    budget_weigh_errors(film, weights);
    return weights;
}

/* A rare bright path that one block met is as likely in its neighbours. */
static void smooth(const Film *film, Demand *demands) {
    g_autofree Demand *own = g_memdup2(demands, film->blocks * sizeof *demands);
    double mean = 0;
    for (size_t block = 0; block < film->blocks; block++)
        mean += own[block].error / film->blocks;
    int columns = (int)film->block_columns;
    int rows = (int)(film->blocks / film->block_columns);
    for (int block = 0; block < rows * columns; block++) {
        double around = 0;
        for (int k = 0; k < 9; k++)
            around += own[CLAMP(block / columns + k / 3 - 1, 0, rows - 1) * columns +
                          CLAMP(block % columns + k % 3 - 1, 0, columns - 1)]
                          .error /
                      9;
        demands[block].error = (own[block].error + around) / 2 + SHARED_VARIANCE * mean;
    }
}

static void find_demands(const Film *film, const Account *account, const double *weights, Demand *demands) {
    Demand whole = {0};
    double cheapest = INFINITY, usual = 0;
    for (size_t block = 0; block < film->blocks; block++) {
        const Tally *sums = &account->tallies[block];
        double mean = sums->light / sums->samples;
        demands[block] =
            (Demand){weights[block] * sums->variance / sums->samples, weights[block] * mean * mean,
                     MAX(sums->work / sums->samples, 1) * (1 + map_share(account)), LEAST_RATE};
        cheapest = MIN(cheapest, demands[block].cost);
        usual += demands[block].cost / film->blocks;
        whole.error += demands[block].error;
    }
    /* Flashes can only come from blocks where walks get anywhere. */
    const double hopeful = account->by_chance ? 1 : (account->map_paths > 0 ? LEAST_MAP_RATE : 0);
    const double idle = MAX(1.5 * cheapest, account->by_chance ? 0 : 1.25 * usual);
    for (size_t block = 0; hopeful > 0 && block < film->blocks; block++)
        demands[block].least = demands[block].cost > idle ? hopeful : demands[block].least;
    whole.cost = demands[0].cost;
    if (account->from_light)
        demands[0] = whole;
    else
        smooth(film, demands);
}

/* The best number of samples when a unit of error is worth `price` squared nanoseconds. */
static double samples_for(Demand demand, double price, bool from_light, double pass_work) {
    double samples = price * sqrt(demand.error / demand.cost);
    if (from_light)
        return whole_batches(
            MAX(samples, (demand.error > 0 ? LEAST_LIGHT_WORK : LEAST_DARK_WORK) * pass_work / demand.cost));
    if (samples >= 1)
        return MIN(round(samples), MOST_RATE);
    return CLAMP(price * sqrt((demand.error + demand.signal) / demand.cost), demand.least, 1);
}

/* Sets all rates for a price, and returns their work. */
static double spend(Budget *budget, const Demand *demands, double price, double pass_work) {
    const Film *film = budget->film;
    double work = 0;
    for (unsigned k = 0; k < budget->count; k++, demands += film->blocks) {
        Account *account = &budget->accounts[k];
        budget->samples[k] = 0;
        double before = work;
        for (size_t block = 0; block < (account->from_light ? 1 : film->blocks); block++) {
            double samples = samples_for(demands[block], price, account->from_light, pass_work);
            account->rates[block] = (float)samples;
            budget->samples[k] += account->from_light ? samples : samples / film->blocks;
            work += samples * demands[block].cost;
        }
        if (account->map_paths > 0)
            set_map_paths(account, (work - before) * map_share(account) / (1 + map_share(account)) /
                                       MAX(account->path_work, 1));
    }
    return work;
}

static void allot(Budget *budget, const double *weights) {
    const Film *film = budget->film;
    g_autofree Demand *demands = g_new0(Demand, (size_t)budget->count * film->blocks);
    double worth = 0;
    double dearest = 0; /* of the shares, with one camera ray a pixel */
    for (unsigned k = 0; k < budget->count; k++) {
        Demand *own = &demands[(size_t)k * film->blocks];
        find_demands(film, &budget->accounts[k], weights, own);
        double plain = 0;
        for (size_t block = 0; block < (budget->accounts[k].from_light ? 1 : film->blocks); block++) {
            worth += sqrt(own[block].error * own[block].cost);
            plain += own[block].cost;
        }
        dearest = MAX(dearest, plain);
    }
    const double pass_work = MAX(MAX(PASS_WORK * pixels_of(film), LEAST_PASS_WORK), 2 * dearest);
    /* While the image is black, light walkers search with all the work. */
    for (unsigned k = 0; worth == 0 && k < budget->count; k++)
        if (budget->accounts[k].from_light)
            budget->samples[k] =
                whole_batches(pass_work / budget->count / demands[(size_t)k * film->blocks].cost);
    if (!(worth > 0 && worth < INFINITY))
        return;
    /* The floors and the rounding cost extra, so the price that spends a pass is below this one. */
    double price = pass_work / worth;
    for (int round = 0; round < 4; round++)
        price *= MAX(pass_work / spend(budget, demands, price, pass_work), 0.7);
}

void budget_learn(Budget *budget, uint32_t passes) {
    g_autofree double *weights = weigh_blocks(budget);
    for (size_t block = 0; block < budget->film->blocks; block++)
        budget->emphasis[block] = (float)(weights[block] / film_block_pixels(budget->film, block));
    if (!ends_epoch(budget, passes))
        return;
    for (Account *account = budget->accounts; account < budget->accounts + budget->count; account++) {
        account->path_work = account->epoch_path_work / (double)budget_epoch(budget, passes - 1).length;
        account->epoch_path_work = 0;
        if (account->steering)
            steering_learn(account->steering);
    }
    allot(budget, weights);
}
