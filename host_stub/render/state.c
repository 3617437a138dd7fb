#include "render/state.h"

#include "render/turn.h"

enum { NO_INDEX = -1 };

static const double MOST_RAYS = 1 << 16, MOST_PATHS = 0x1p40;

static void add(GArray *state, const char *name, int index, Array array) {
    g_snprintf(array.name, sizeof array.name, index == NO_INDEX ? "%s" : "%s %d", name, index);
    if (array.values && array.count)
        g_array_append_val(state, array);
}

static Array sum(Cells cells, void *values, size_t bytes) {
    return (Array){"", cells, values, bytes / cell_bytes(cells), true, 0, cells == FLAGS};
}

static Array setting(Cells cells, void *values, size_t bytes, double least, double most) {
    return (Array){"", cells, values, bytes / cell_bytes(cells), false, least, most};
}

static void add_account(GArray *state, const Budget *budget, int share) {
    Account *account = &budget->accounts[share];
    const size_t blocks = budget->film->blocks;
    add(state, "balance", share, sum(FLOATS, account->footprint.balance, blocks * sizeof(Balance)));
    add(state, "tallies", share, sum(DOUBLES, account->tallies, blocks * sizeof(Tally)));
    add(state, "samples", share,
        setting(DOUBLES, &budget->samples[share], sizeof(double), 0x1p-10, MOST_PATHS));
    if (!account->from_light)
        add(state, "rates", share, setting(FLOATS, account->rates, blocks * sizeof(float), 0, MOST_RAYS));
    if (account->map_paths > 0) {
        add(state, "map paths", share, setting(DOUBLES, &account->map_paths, sizeof(double), 1, MOST_PATHS));
        add(state, "map work", share, sum(DOUBLES, &account->epoch_path_work, sizeof(double)));
    }
    if (account->steering) {
        add(state, "course", share, setting(DOUBLES, &account->steering->course, sizeof(Course), 0, 1));
        add(state, "credits", share, sum(COUNTS, &account->steering->epoch, sizeof(Credits)));
    }
}

GArray *state_of(Render *render) {
    GArray *state = g_array_new(false, false, sizeof(Array));
    Film *film = render->film;
    const Budget *budget = render->budget;
    const size_t pixels = film_pixels(film), guides = (size_t)__builtin_popcount(render->guides->wanted);
    add(state, "film", NO_INDEX, sum(DOUBLES, film->sum, film->replicas * pixels * sizeof *film->sum));
    add(state, "weights", NO_INDEX, sum(DOUBLES, film->weights, film->replicas * sizeof(double)));
    for (int k = 0; k < MOST_AOVS; k++)
        add(state, "layer", k, sum(DOUBLES, render->separations->by_aov[k].sum, pixels * sizeof *film->sum));
    add(state, "guides", NO_INDEX,
        sum(FLOATS, render->guides->planes, guides * pixels * sizeof(sheaf_pixel)));
    add(state, "invalid", NO_INDEX, sum(FLAGS, render->invalid, pixels));
    add(state, "unsplit", NO_INDEX, sum(FLAGS, render->faults.unsplit, budget->count));
    add(state, "faults", NO_INDEX,
        sum(COUNTS, render->faults.counts, render->faults.culprits * sizeof(uint64_t)));
    add(state, "emphasis", NO_INDEX, setting(FLOATS, budget->emphasis, film->blocks * sizeof(float), 0, 0));
    for (int k = 0; budget->adaptive && k < (int)budget->count; k++)
        add_account(state, budget, k);
    return state;
}

void cells_add(Cells cells, void *restrict sums, const void *restrict more, size_t count) {
    for (size_t k = 0; cells == FLAGS && k < count; k++)
        ((uint8_t *)sums)[k] |= ((const uint8_t *)more)[k];
    for (size_t k = 0; cells == FLOATS && k < count; k++)
        ((float *)sums)[k] += ((const float *)more)[k];
    for (size_t k = 0; cells == DOUBLES && k < count; k++)
        ((double *)sums)[k] += ((const double *)more)[k];
    for (size_t k = 0; cells == COUNTS && k < count; k++)
        ((uint64_t *)sums)[k] = capped_sum(((uint64_t *)sums)[k], ((const uint64_t *)more)[k]);
}

static double value_at(const Array *array, size_t k) {
    if (array->cells == FLAGS)
        return ((const uint8_t *)array->values)[k];
    return array->cells == FLOATS ? ((const float *)array->values)[k] : ((const double *)array->values)[k];
}

bool array_is_in_range(const Array *array) {
    for (size_t k = 0; array->least < array->most && k < array->count; k++)
        if (!(value_at(array, k) >= array->least && value_at(array, k) <= array->most))
            return false;
    return true;
}
