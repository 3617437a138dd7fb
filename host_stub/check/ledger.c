#include "check/ledger.h"

#include <math.h>
#include <sheaf/maths/random.h>
#include <string.h>

#include "check/child.h"

#define ANSWER "\nmeasured:"

enum { MOST_ROWS = 1000, PILOT_BATCHES = 32, PILOT_GROWTH = 4, FEWEST_PASSES = 8, MOST_PASSES = 65536 };

/* Relative errors. A shared oracle is worth more work, since it enters many rows. */
static const double WANTED = 0.002, WANTED_IF_SHARED = 0.0007;
static const double STEADY = 5;  /* times the wanted error: a pilot with less has seen enough to be trusted */
static const double LIMIT = 600; /* seconds for a measurement */

static void measurement_free(void *data) {
    Measurement *measurement = data;
    g_free(measurement->key);
    g_free(measurement->fault);
    g_free(measurement);
}

Ledger *ledger_new(const Terms *terms) {
    Ledger ledger = {*terms, g_ptr_array_new_with_free_func(measurement_free),
                     g_array_new(false, false, sizeof(Row))};
    return g_memdup2(&ledger, sizeof ledger);
}

void ledger_free(Ledger *ledger) {
    g_ptr_array_unref(ledger->measurements);
    g_array_unref(ledger->rows);
    g_free(ledger);
}

static const Measurement *side_of(Ledger *ledger, const Test *test, const sheaf_row *row, bool oracle) {
    bool shared = oracle && row->shared;
    g_autofree char *own = g_strdup_printf("%s/%s/%g", test->subject->name, row->form, row->radius);
    g_autofree char *key = g_strjoin("/", test->gate->name, row->scene, row->setting,
                                     oracle ? row->oracle : "", shared ? "" : own, NULL);
    for (guint i = 0; i < ledger->measurements->len; i++)
        if (g_str_equal(key, ((const Measurement *)ledger->measurements->pdata[i])->key))
            return ledger->measurements->pdata[i];
    Measurement side = {*test,
                        oracle,
                        g_steal_pointer(&key),
                        (shared ? WANTED_IF_SHARED : WANTED) / sqrt(ledger->terms.effort),
                        NAN,
                        NAN};
    g_ptr_array_add(ledger->measurements, g_memdup2(&side, sizeof side));
    return ledger->measurements->pdata[ledger->measurements->len - 1];
}

typedef struct {
    Ledger *ledger;
    Test test;
} Entering;

#define END(text) ((text)[sizeof(text) - 1] = 0)

static void hear_rows(const void *self, sheaf_trial *lent, void *data) {
    Entering *entering = data;
    Test *test = &entering->test;
    for (; test->index < MOST_ROWS; lent->index = ++test->index) {
        Row row = {.subject = test->subject};
        if (!((const sheaf_gate *)test->gate->table)->row(self, test->subject, lent, &row.about))
            return;
        END(row.about.scene), END(row.about.setting), END(row.about.form), END(row.about.oracle);
        for (size_t side = 0; side < 2; side++)
            row.sides[side] = side_of(entering->ledger, test, &row.about, side);
        g_array_append_val(entering->ledger->rows, row);
    }
}

bool ledger_enter(Ledger *ledger, const sheaf_plugin *subject, GError **error) {
    const GPtrArray *plugins = ledger->terms.registry->plugins;
    for (guint i = 0; i < plugins->len; i++) {
        const sheaf_plugin *gate = ((const Registered *)plugins->pdata[i])->plugin;
        Entering entering = {ledger, {gate, subject, .name = "ledger"}};
        if (gate->kind == SHEAF_GATE && ((const sheaf_gate *)gate->table)->row &&
            !trial_hold(&ledger->terms, &entering.test, hear_rows, &entering, error))
            return false;
    }
    return true;
}

/* Each batch takes the next seed of the stream. Gives the relative error. */
static double take_batches(const void *self, sheaf_trial *lent, Measurement *side, uint32_t stream,
                           uint32_t batches, uint32_t passes) {
    const sheaf_gate *table = side->test.gate->table;
    double sum = 0;
    double squares = 0;
    for (uint32_t batch = 0; batch < batches && !isnan(sum); batch++) {
        lent->seed = sheaf_branch(stream, batch);
        double estimate = table->measure(self, side->test.subject, lent, side->oracle, passes);
        sum += estimate;
        squares += estimate * estimate;
    }
    side->mean = sum / batches;
    side->error = sqrt(MAX(squares - sum * side->mean, 0) / (batches - 1) / batches);
    return sum == 0 ? INFINITY : side->error / fabs(side->mean);
}

/* Pilots choose the passes and are thrown away, so where the work stops has no bearing on the mean. */
static void hear_measurement(const void *self, sheaf_trial *lent, void *data) {
    Measurement *side = data;
    uint32_t stream = sheaf_branch(sheaf_hash(lent->seed), g_str_hash(side->key));
    double most = ceil(MOST_PASSES * lent->effort);
    uint32_t passes = FEWEST_PASSES;
    double error = 0;
    for (;; passes *= PILOT_GROWTH) {
        error = take_batches(self, lent, side, sheaf_branch(stream, passes), PILOT_BATCHES, passes);
        if (!(error > STEADY * side->wanted) || passes * PILOT_GROWTH > most)
            break;
    }
    double wanted = ceil(passes * pow(error / side->wanted, 2) * PILOT_BATCHES / LEDGER_BATCHES);
    if (!isnan(error))
        take_batches(self, lent, side, sheaf_branch(stream, 0), LEDGER_BATCHES,
                     isinf(error) ? passes : (uint32_t)CLAMP(wanted, passes, most));
    if (isfinite(side->mean))
        printf(ANSWER " %a %a", side->mean, side->error);
    else
        printf("\n%s", *lent->error ? lent->error : "an estimate is not finite");
}

static int measure(void *data, unsigned job) {
    const Ledger *ledger = data;
    Measurement *side = ledger->measurements->pdata[job];
    return !trial_hold(&ledger->terms, &side->test, hear_measurement, side, NULL);
}

static void take_answer(void *data, unsigned job, const Ending *ending) {
    Ledger *ledger = data;
    Measurement *side = ledger->measurements->pdata[job];
    char *answer = g_strrstr(ending->output, ANSWER);
    ledger->seconds += side->test.seconds = ending->seconds;
    if (ending->fate || !answer) {
        side->fault = ending_describe(ending);
        return;
    }
    side->mean = g_ascii_strtod(answer + strlen(ANSWER), &answer);
    side->error = g_ascii_strtod(answer, NULL);
}

void ledger_measure(Ledger *ledger, unsigned jobs) {
    children_run(&(Chores){measure, take_answer, ledger, LIMIT * MAX(ledger->terms.effort, 1)},
                 ledger->measurements->len, jobs);
}
