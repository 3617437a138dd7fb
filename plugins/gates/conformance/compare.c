/* A short pilot sets the number of passes. A first look then decides most comparisons. One that looks
 * suspicious fails only if a longer run, with fresh seeds, rejects as well. */
#include "compare.h"

enum { PILOT, FIRST_LOOK, SECOND_LOOK };
enum { FEW_SIBLINGS = 5 };
enum { FEW_PASSES = 4, MOST_PASSES = 32 }; /* in a batch */

static const double WANTED_ERROR = 0.003; /* of the whole, relative */
static const double ROUNDING = 0.002;     /* relative: offsets of rays, and tables */
static const double DIM = 0.003;          /* of the mean: a region may be off by this, however dark it is */
static const double WEAK = 0.05;          /* an error bar that proves little */
static const double HOPELESS = 0.1;       /* a pilot's error bar, which more passes would not mend */
static const double RARE = 0.15, CALM = 0.01; /* error bars of one side, relative to its own mean */
static const double SUSPICIOUS = 0.04;        /* a p-value */

static bool read_picture(sheaf_trial *trial, const Side *side, double *cells) {
    const sheaf_picture *picture = trial->render(trial, &side->order);
    if (!picture)
        return false;
    double share = 1 / ((double)picture->width * picture->height);
    for (size_t y = 0; y < picture->height; y++) {
        for (size_t x = 0; x < picture->width; x++) {
            sheaf_vec3 colour = picture->pixels[y * picture->width + x];
            cells[y * SIDE / picture->height * SIDE + x * SIDE / picture->width] +=
                REGIONS * share * vec3_mean(colour);
            cells[WHOLE] += share * vec3_mean(colour);
            cells[RED] += share * colour.x;
            cells[GREEN] += share * colour.y;
            cells[BLUE] += share * colour.z;
        }
    }
    return true;
}

static bool take_look(sheaf_trial *trial, const Comparison *comparison, uint32_t stage, Look *look) {
    *look = (Look){.passes = {look->passes[0], look->passes[1]},
                   .batches = stage == SECOND_LOOK ? 2 * BATCHES : BATCHES};
    double cells[2 * BATCHES][2][CELLS] = {0};
    for (size_t k = 0; k < 2; k++) {
        Side side = k ? comparison->reference : comparison->subject;
        side.order.passes = look->passes[k];
        for (uint32_t batch = 0; batch < look->batches; batch++, side.order.again = true) {
            side.order.seed = sheaf_branch(sheaf_hash(trial->seed), stage * BATCHES + batch);
            if (!(side.read ? side.read : read_picture)(trial, &side, cells[batch][k]))
                return false;
        }
    }
    for (uint32_t batch = 0; batch < look->batches; batch++) {
        for (size_t cell = 0; cell < CELLS; cell++) {
            tally_add(&look->side[0][cell], cells[batch][0][cell]);
            tally_add(&look->side[1][cell], cells[batch][1][cell]);
            tally_add(&look->difference[cell], cells[batch][0][cell] - cells[batch][1][cell]);
        }
    }
    return true;
}

static double level(const Look *look, size_t cell) {
    return fmax(fabs(look->side[0][cell].mean), fabs(look->side[1][cell].mean));
}

static double relative_error(const Look *look) {
    return tally_error(&look->difference[WHOLE]) / level(look, WHOLE);
}

/* Says whether it added any. */
static bool add_passes(const sheaf_trial *trial, const Comparison *comparison, Look *look) {
    double plenty = MOST_PASSES * fmin(1, FEW_SIBLINGS / fmax(comparison->siblings, 1));
    double most =
        trial->effort *
        (comparison->brief || trial->on_scene || relative_error(look) > HOPELESS ? FEW_PASSES : plenty);
    double bar = WANTED_ERROR / sqrt(trial->effort);
    if (!(relative_error(look) > bar) || most < 2)
        return false;
    for (size_t k = 0; k < 2; k++) {
        double excess = tally_error(&look->side[k][WHOLE]) / level(look, WHOLE) / bar;
        double wanted =
            look->side[k][WHOLE].mean != 0 ? ceil(2 * excess * excess * look->passes[k]) : INFINITY;
        look->passes[k] = (uint32_t)fmax(fmin(wanted, most), 1);
    }
    return true;
}

/* A side that has missed its rare bright samples has too low a mean and too low an error bar, so the bar
 * grows to what it would be at the other side's mean. */
static double cell_p(const Look *look, size_t cell, double allowance) {
    const Tally *dimmer = &look->side[look->side[1][cell].mean < look->side[0][cell].mean][cell];
    double missed = dimmer->mean > 0 ? tally_error(dimmer) * sqrt(level(look, cell) / dimmer->mean - 1) : 0;
    double slack =
        (ROUNDING + allowance) * level(look, cell) + (cell < REGIONS ? DIM * level(look, WHOLE) : 0);
    return student_p(look->difference[cell].mean, hypot(tally_error(&look->difference[cell]), missed),
                     look->batches, slack);
}

/* A mean that rests on a few rare hits is far from normal. A black cell is evidence only if the rest of
 * that picture is calm, or the subject's is black all over. */
static bool is_sparse(const Look *look, size_t cell) {
    bool sparse = look->side[1][WHOLE].mean == 0;
    for (size_t k = 0; k < 2; k++) {
        bool black = look->side[k][cell].mean == 0;
        const Tally *tally = &look->side[k][black ? WHOLE : cell];
        sparse |= tally_error(tally) > (black ? CALM : RARE) * fabs(tally->mean);
    }
    return sparse;
}

/* Half of the significance goes to the whole, and half to the other cells. */
static double look_p(const Look *look, double allowance, size_t *worst) {
    double least = 1;
    for (size_t k = 0; k < CELLS; k++) {
        size_t cell = (WHOLE + k) % CELLS;
        double p =
            is_sparse(look, cell) ? 1 : least_of(cell_p(look, cell, allowance), k ? 2 * (CELLS - 1) : 2);
        *worst = p < least ? cell : *worst;
        least = fmin(least, p);
    }
    return least;
}

static double bias_of(const Look *look) {
    double sum = 0;
    for (const Tally *region = look->difference; region < look->difference + REGIONS; region++)
        sum += region->mean * region->mean - tally_error(region) * tally_error(region);
    return sqrt(fmax(sum / REGIONS, 0)) / level(look, WHOLE);
}

static Text cell_name(size_t cell) {
    static const char *const names[] = {"the whole", "red", "green", "blue"};
    Text name = {0};
    if (cell < REGIONS)
        append(&name, "row %zu column %zu", cell / SIDE + 1, cell % SIDE + 1);
    else
        append(&name, "%s", names[cell - WHOLE]);
    return name;
}

static Text ratio_of(const Look *look, size_t cell) {
    Text ratio = {0};
    double reference = look->side[1][cell].mean;
    append(&ratio, "%.4f ± %.4f", look->side[0][cell].mean / reference,
           tally_error(&look->difference[cell]) / reference);
    return ratio;
}

static sheaf_verdict objection(sheaf_trial *trial, const Look *look, size_t worst) {
    Text table = {"cell,subject,reference,error of the difference\n"};
    for (size_t cell = 0; cell < CELLS; cell++)
        append(&table, "%s,%g,%g,%g\n", cell_name(cell).at, look->side[0][cell].mean,
               look->side[1][cell].mean, tally_error(&look->difference[cell]));
    sheaf_verdict verdict = FAILED("the ratio is %s", ratio_of(look, WHOLE).at);
    if (worst != WHOLE)
        verdict = FAILED("%s, and %s in %s", verdict.cause, ratio_of(look, worst).at, cell_name(worst).at);
    attach(trial, &verdict, table.at);
    return verdict;
}

static bool take_pilot(sheaf_trial *trial, Comparison *comparison) {
    Look look = {.passes = {1, 1}};
    if (!comparison->pilot.batches && take_look(trial, comparison, PILOT, &look))
        comparison->pilot = look;
    return comparison->pilot.batches;
}

static bool found_nothing(const Comparison *comparison, const Look *look) {
    return level(look, WHOLE) == 0 || (comparison->may_find_nothing && look->side[0][WHOLE].mean == 0);
}

/* A side that has missed its rare samples only seems calm, so each is also taken relative to itself. */
double pilot_error(sheaf_trial *trial, Comparison *comparison) {
    const Look *look = &comparison->pilot;
    if (!take_pilot(trial, comparison) || found_nothing(comparison, look) || look->side[1][WHOLE].mean == 0)
        return INFINITY;
    double error = relative_error(look);
    for (size_t k = 0; k < 2; k++)
        error = fmax(error, tally_error(&look->side[k][WHOLE]) / fabs(look->side[k][WHOLE].mean));
    return error;
}

sheaf_verdict compare(sheaf_trial *trial, Comparison *comparison) {
    size_t worst = WHOLE;
    comparison->differs = false;
    if (!take_pilot(trial, comparison))
        return SKIPPED("%s", trial->error);
    Look look = comparison->pilot;
    if (add_passes(trial, comparison, &look) && !take_look(trial, comparison, FIRST_LOOK, &look))
        return SKIPPED("%s", trial->error);
    if (found_nothing(comparison, &look))
        return SKIPPED("no such light was found");
    double p = look_p(&look, comparison->allowance, &worst);
    if (rejects(trial, p, comparison->parts) || p < SUSPICIOUS) {
        for (size_t k = 0; k < 2; k++)
            look.passes[k] *= 2;
        if (!take_look(trial, comparison, SECOND_LOOK, &look))
            return SKIPPED("%s", trial->error);
        p = look_p(&look, comparison->allowance, &worst);
        comparison->differs = least_of(p, comparison->parts) < trial->significance;
    }
    comparison->bias = bias_of(&look);
    if (comparison->differs)
        return objection(trial, &look, worst);
    if (is_sparse(&look, WHOLE) || relative_error(&look) > WEAK)
        return SKIPPED("too noisy to tell");
    return PASSED("%s", ratio_of(&look, WHOLE).at);
}
