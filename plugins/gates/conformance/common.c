#include "common.h"

void append(Text *text, const char *format, ...) {
    size_t used = strlen(text->at);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->at + used, sizeof text->at - used, format, arguments);
    va_end(arguments);
    for (char *quote = text->at + used; (quote = strchr(quote, '\''));)
        *quote = '"';
}

void fold(sheaf_verdict *whole, const char *part, sheaf_verdict verdict) {
    bool first = !whole->outcome || whole->outcome == SHEAF_SKIP;
    if (whole->outcome == SHEAF_FAIL || (whole->outcome && verdict.outcome == SHEAF_SKIP))
        return;
    if (first || verdict.outcome == SHEAF_FAIL)
        *whole = sheaf_verdict_of(verdict.outcome, "%s: %s", part, verdict.cause);
    else
        *whole = sheaf_verdict_of(whole->outcome == SHEAF_WARN ? SHEAF_WARN : verdict.outcome, "%s; %s: %s",
                                  whole->cause, part, verdict.cause);
}

void attach(sheaf_trial *trial, sheaf_verdict *verdict, const char *table) {
    const char *path = trial->save(trial, "csv", table, strlen(table));
    if (path)
        *verdict = sheaf_verdict_of(verdict->outcome, "%s; see %s", verdict->cause, path);
}

bool is_strategy(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_STRATEGY;
}

bool is_scatterer(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_MATERIAL || subject->kind == SHEAF_MEDIUM;
}

bool is_no_gate(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind != SHEAF_GATE;
}

sheaf_vec3 roll_direction(Dice *dice) {
    float u = roll(dice);
    return sheaf_in_cone(vec3_of(0, 0, 1), 2, u, roll(dice));
}

static float gap(float a, float b) {
    return a == b ? 0 : fabsf(a - b) / fmaxf(fabsf(a), fabsf(b));
}

double colour_gap(sheaf_vec3 a, sheaf_vec3 b) {
    if (!vec3_is_finite(a) || !vec3_is_finite(b))
        return NAN;
    return vec3_largest(vec3_of(gap(a.x, b.x), gap(a.y, b.y), gap(a.z, b.z)));
}
