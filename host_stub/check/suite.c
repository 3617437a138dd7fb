#include "check/suite.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "check/child.h"
#include "check/report.h"

#define ANSWER "\ncases:"

static const double SLOW_SECONDS = 10;

bool suite_wants(const Suite *suite, const char *name) {
    g_autofree char *gate = g_strndup(name, strcspn(name, ":"));
    return !*suite->wanted || g_strv_contains(suite->wanted, gate) || g_strv_contains(suite->wanted, name);
}

typedef struct {
    const Suite *suite;
    uint32_t *cases; /* by gate and subject */
    char **faults;   /* by gate */
} Picking;

static uint32_t *cases_of(const Picking *picking, unsigned gate) {
    return &picking->cases[(size_t)gate * picking->suite->subjects->len];
}

static void count_cases(const Picking *picking, unsigned gate) {
    const Suite *suite = picking->suite;
    for (guint k = 0; k < suite->subjects->len; k++)
        cases_of(picking, gate)[k] =
            trial_cases(&suite->terms, suite->gates->pdata[gate], suite->subjects->pdata[k]);
}

static int tell_cases(void *data, unsigned gate) {
    const Picking *picking = data;
    count_cases(picking, gate);
    printf(ANSWER);
    for (guint k = 0; k < picking->suite->subjects->len; k++)
        printf(" %u", cases_of(picking, gate)[k]);
    return 0;
}

static void hear_cases(void *data, unsigned gate, const Ending *ending) {
    const Picking *picking = data;
    char *answer = g_strrstr(ending->output, ANSWER);
    if (ending->fate || !answer) {
        picking->faults[gate] = ending_describe(ending);
        return;
    }
    answer += strlen(ANSWER);
    for (guint k = 0; k < picking->suite->subjects->len; k++)
        cases_of(picking, gate)[k] = (uint32_t)strtoul(answer, &answer, 10);
}

static void add_tests(Suite *suite, const sheaf_plugin *gate, const sheaf_plugin *subject, uint32_t cases,
                      const char *fault) {
    for (uint32_t index = 0; index < (fault ? 1 : cases); index++) {
        g_autofree char *name = g_strdup_printf(cases > 1 ? "%s:%u" : "%s", gate->name, index + 1);
        if (!suite_wants(suite, name))
            continue;
        Test *test = tests_add(suite->tests, subject->name, name);
        test->gate = gate;
        test->subject = subject;
        test->index = index;
        if (fault)
            test_conclude(test, OUTCOME_CRASH, "asked whether it applies, the gate %s", fault);
    }
}

/* Even the question whether a gate applies runs its code, so a child asks it. */
void suite_pick(Suite *suite) {
    guint gates = suite->gates->len;
    g_autofree uint32_t *cases = g_new0(uint32_t, (size_t)gates * suite->subjects->len);
    g_autofree char **faults = g_new0(char *, gates);
    Picking picking = {suite, cases, faults};
    if (suite->limit > 0)
        children_run(&(Chores){tell_cases, hear_cases, &picking, suite->limit}, gates, suite->jobs);
    for (guint gate = 0; suite->limit == 0 && gate < gates; gate++)
        count_cases(&picking, gate);
    for (guint k = 0; k < suite->subjects->len; k++)
        for (guint gate = 0; gate < gates; gate++)
            add_tests(suite, suite->gates->pdata[gate], suite->subjects->pdata[k],
                      cases_of(&picking, gate)[k], faults[gate]);
    for (guint gate = 0; gate < gates; gate++)
        g_free(faults[gate]);
}

char *suite_command(const char *const *words) {
    GString *line = g_string_new(NULL);
    const char *const head[] = {program_invocation_name, "check"};
    for (size_t k = 0; k < 2 || words[k - 2]; k++) {
        const char *word = k < 2 ? head[k] : words[k - 2];
        bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=_")];
        g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(line, "%s%s", k ? " " : "", quoted);
    }
    return g_string_free(line, false);
}

/* The words after "check" that run this test alone, and then NULL. */
static GPtrArray *words_for(const Suite *suite, const Test *test) {
    GPtrArray *words = g_ptr_array_new();
    const char *operand = suite->operand ? suite->operand : test->subject->name;
    bool shared = suite->operand && !suite->terms.scene; /* a file may hold several plugins */
    const char *own[] = {"--gate", test->name, "--in-process", "--only", test->subject->name};
    if (*operand != '-')
        g_ptr_array_add(words, (void *)operand);
    for (size_t k = 0; k < (shared ? 5 : 3); k++)
        g_ptr_array_add(words, (void *)own[k]);
    g_ptr_array_extend(words, suite->options, NULL, NULL);
    if (*operand == '-') {
        g_ptr_array_add(words, "--");
        g_ptr_array_add(words, (void *)operand);
    }
    g_ptr_array_add(words, NULL);
    return words;
}

typedef struct {
    Suite *suite;
    GPtrArray *waiting; /* of Test: a job each */
    guint shown;
} Running;

static void show_finished(Running *running) {
    const Suite *suite = running->suite;
    for (; suite->stream && running->shown < suite->tests->len; running->shown++) {
        const Test *test = suite->tests->pdata[running->shown];
        if (!test->outcome)
            return;
        report_test(suite->stream, test);
    }
}

/* The child is the replay command itself, so that the two cannot differ. */
static int replay(void *data, unsigned job) {
    const Running *running = data;
    g_autoptr(GPtrArray) words = words_for(running->suite, running->waiting->pdata[job]);
    g_ptr_array_insert(words, 0, "--json");
    g_ptr_array_insert(words, 0, "check");
    g_ptr_array_insert(words, 0, program_invocation_name);
    execv("/proc/self/exe", (char *const *)words->pdata);
    perror("cannot run the command again");
    return EXIT_FAILURE;
}

static void finish(Running *running, Test *test, double seconds) {
    test->seconds = seconds;
    if (test->outcome == SHEAF_PASS && seconds > SLOW_SECONDS * MAX(running->suite->terms.effort, 1) &&
        !running->suite->terms.scene)
        test_conclude(test, SHEAF_WARN, "slow, at %.0f s; %s", seconds, test->cause);
    show_finished(running);
}

static void hear_verdict(void *data, unsigned job, const Ending *ending) {
    Running *running = data;
    Test *test = running->waiting->pdata[job];
    g_autofree char *end = ending_describe(ending);
    if (ending->fate || !report_read_json(ending->output, test) || ending->status != test_failed(test))
        test_conclude(test, OUTCOME_CRASH, "%s", end);
    finish(running, test, ending->seconds);
}

void suite_run(Suite *suite) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < suite->tests->len; i++) {
        Test *test = suite->tests->pdata[i];
        if (test->gate) {
            g_autoptr(GPtrArray) words = words_for(suite, test);
            test->replay = suite_command((const char *const *)words->pdata);
        }
        if (!test->outcome)
            g_ptr_array_add(waiting, test);
    }
    Running running = {suite, waiting};
    show_finished(&running);
    if (suite->limit > 0)
        children_run(&(Chores){replay, hear_verdict, &running, suite->limit}, waiting->len, suite->jobs);
    for (guint job = 0; suite->limit == 0 && job < waiting->len; job++) {
        clock_t began = clock();
        trial_run(&suite->terms, waiting->pdata[job]);
        finish(&running, waiting->pdata[job], (double)(clock() - began) / CLOCKS_PER_SEC);
    }
}
