/* What all the shipped gates share. */
#ifndef GATES_COMMON_H
#define GATES_COMMON_H

#include <sheaf/gate.h>
#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/strategy.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define PASSED(...) sheaf_verdict_of(SHEAF_PASS, __VA_ARGS__)
#define FAILED(...) sheaf_verdict_of(SHEAF_FAIL, __VA_ARGS__)
#define SKIPPED(...) sheaf_verdict_of(SHEAF_SKIP, __VA_ARGS__)
#define NO_OBJECTION ((sheaf_verdict){SHEAF_PASS, ""})

/* Defines NAME_gate. The rest is its sheaf_gate from `applies` on. */
#define GATE(name, help, ...)                                                        \
    const sheaf_plugin name##_gate = {sizeof(sheaf_plugin), SHEAF_GATE, #name, help, \
                                      .table = &(const sheaf_gate){sizeof(sheaf_gate), __VA_ARGS__}}

/* Text that is cut short, never overrun. */
typedef struct {
    char at[4096];
} Text;

/* Appends, with " for each ', so that JSON is legible in C. */
void append(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Folds one part's verdict into the whole's: a failure stands, a skip gives way, and passes are listed. */
void fold(sheaf_verdict *whole, const char *part, sheaf_verdict verdict);

/* Saves a table, and names its file in the verdict. */
void attach(sheaf_trial *trial, sheaf_verdict *verdict, const char *table);

static inline const sheaf_strategy *strategy_of(const sheaf_plugin *plugin) {
    return plugin->kind == SHEAF_STRATEGY ? plugin->table : NULL;
}

/* For `applies`. */
bool is_strategy(const void *self, const sheaf_plugin *subject);
bool is_scatterer(const void *self, const sheaf_plugin *subject);
bool is_no_gate(const void *self, const sheaf_plugin *subject);

/* Independent uniform numbers. */
typedef struct {
    uint32_t stream, drawn;
} Dice;

static inline float roll(Dice *dice) {
    return sheaf_uniform(sheaf_branch(dice->stream, dice->drawn++));
}

sheaf_vec3 roll_direction(Dice *dice);

/* |a - b| over the larger, by the worst component; NaN if either is not finite. */
double colour_gap(sheaf_vec3 a, sheaf_vec3 b);

#endif
