#include "check/screen.h"

#include <stdio.h>
#include <string.h>

#include "base/path.h"
#include "check/child.h"

#define ANSWER "\nanswer: "

static const double SLOW_SECONDS = 0.1;

typedef struct {
    const Screening *screening;
    GPtrArray *loads;
    const char *path;
} Screen;

static char *load_alone(const char *path) {
    g_autoptr(GError) error = NULL;
    registry_try(path, &error);
    return g_strconcat(ANSWER, error ? error->message : "", NULL);
}

static int load_in_child(void *data, unsigned job) {
    (void)job;
    g_autofree char *answer = load_alone(((const Screen *)data)->path);
    return fputs(answer, stdout) < 0;
}

static void judge_load(void *data, unsigned job, const Ending *ending) {
    (void)job;
    const Screen *screen = data;
    g_autofree char *name = g_path_get_basename(screen->path);
    Test *test = tests_add(screen->loads, name, LOAD_TEST);
    test->seconds = ending->seconds;
    test->file = g_strdup(screen->path);
    const char *answer = g_strrstr(ending->output, ANSWER);
    g_autofree char *end = ending_describe(ending);
    if (ending->fate || !answer)
        test_conclude(test, OUTCOME_CRASH, "%s", end);
    else if (answer[strlen(ANSWER)])
        test_conclude(test, SHEAF_FAIL, "%s", answer + strlen(ANSWER));
    else if (ending->seconds > SLOW_SECONDS)
        test_conclude(test, SHEAF_WARN, "takes %.2f s, which every command pays", ending->seconds);
    else
        test_conclude(test, SHEAF_PASS, "its symbols resolve and its descriptors are whole");
}

static bool admit(const char *path, void *data) {
    Screen *screen = data;
    for (const char *const *left_out = screen->screening->without; *left_out; left_out++)
        if (same_file(path, *left_out))
            return false;
    if (!has_extension(path, ".so"))
        return true;
    screen->path = path;
    g_autofree char *answer = screen->screening->limit == 0 ? load_alone(path) : NULL;
    if (answer)
        judge_load(screen, 0, &(Ending){answer});
    else
        children_run(&(Chores){load_in_child, judge_load, screen, screen->screening->limit}, 1, 1);
    return ((const Test *)screen->loads->pdata[screen->loads->len - 1])->outcome != OUTCOME_CRASH;
}

Registry *screen_load(const Screening *screening, GPtrArray *loads, GError **error) {
    Screen screen = {screening, loads};
    return registry_open(&(Sources){screening->file, screening->folders, admit, &screen}, error);
}
