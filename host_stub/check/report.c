#include "check/report.h"

#include <math.h>
#include <string.h>

#include "base/output.h"

void report_test(FILE *stream, const Test *test) {
    const char *name = outcome_name(test->outcome);
    g_autofree char *outcome = test_failed(test) ? g_ascii_strup(name, -1) : g_strdup(name);
    (void)fprintf(stream, "%-7s %-14s %-12s %s\n", outcome, test->subject_name, test->name, test->cause);
    if (test_failed(test)) {
        g_autofree char *replay = printable(test->replay);
        (void)fprintf(stream, "        replay: %s\n", replay);
    }
    (void)fflush(stream);
}

void report_totals(FILE *stream, const GPtrArray *tests) {
    (void)fprintf(stream, "%u passed, %u failed, %u crashed, %u skipped, %u with a warning\n",
                  tests_count(tests, SHEAF_PASS), tests_count(tests, SHEAF_FAIL),
                  tests_count(tests, OUTCOME_CRASH), tests_count(tests, SHEAF_SKIP),
                  tests_count(tests, SHEAF_WARN));
}

static cJSON *json_of(const Test *test) {
    cJSON *object = cJSON_CreateObject();
    g_autofree char *replay = g_utf8_make_valid(test->replay, -1);
    cJSON_AddStringToObject(object, "subject", test->subject_name);
    cJSON_AddStringToObject(object, "test", test->name);
    cJSON_AddStringToObject(object, "outcome", outcome_name(test->outcome));
    cJSON_AddStringToObject(object, "cause", test->cause);
    cJSON_AddNumberToObject(object, "p", test->p); /* NaN becomes null */
    cJSON_AddNumberToObject(object, "seconds", round(test->seconds * 1000) / 1000);
    cJSON_AddStringToObject(object, "replay", replay);
    return object;
}

void report_json(const GPtrArray *tests, const Terms *terms) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "seed", terms->seed);
    cJSON_AddNumberToObject(root, "significance", terms->significance);
    cJSON *counts = cJSON_AddObjectToObject(root, "counts");
    for (uint32_t outcome = SHEAF_PASS; outcome < OUTCOME_END; outcome++)
        cJSON_AddNumberToObject(counts, outcome_name(outcome), tests_count(tests, outcome));
    cJSON *list = cJSON_AddArrayToObject(root, "tests");
    for (guint i = 0; i < tests->len; i++)
        cJSON_AddItemToArray(list, json_of(tests->pdata[i]));
    char *text = cJSON_PrintUnformatted(root);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(root);
}

bool report_read_json(const char *output, Test *test) {
    const char *line = g_strrstr(output, "{\"seed\":");
    cJSON *root = line ? cJSON_Parse(line) : NULL;
    const cJSON *result = cJSON_GetArrayItem(cJSON_GetObjectItem(root, "tests"), 0);
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(result, "outcome"));
    const char *cause = cJSON_GetStringValue(cJSON_GetObjectItem(result, "cause"));
    for (uint32_t outcome = SHEAF_PASS; cause && outcome < OUTCOME_END; outcome++)
        if (g_strcmp0(name, outcome_name(outcome)) == 0)
            test_conclude(test, outcome, "%s", cause);
    test->p = cJSON_GetNumberValue(cJSON_GetObjectItem(result, "p"));
    cJSON_Delete(root);
    return test->outcome != 0;
}

static void append_case(GString *xml, const Test *test) {
    static const char *const elements[OUTCOME_END] = {
        [SHEAF_FAIL] = "failure", [SHEAF_SKIP] = "skipped", [OUTCOME_CRASH] = "error"};
    const char *element = elements[test->outcome];
    g_autofree char *replay = printable(test->replay);
    g_autofree char *head =
        g_markup_printf_escaped("    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">",
                                test->subject_name, test->name, test->seconds);
    g_autofree char *body =
        element ? g_markup_printf_escaped("<%s message=\"%s\">%s</%s>", element, test->cause, replay, element)
                : g_markup_printf_escaped("<system-out>%s: %s</system-out>", outcome_name(test->outcome),
                                          test->cause);
    g_string_append_printf(xml, "%s%s</testcase>\n", head, body);
}

bool report_junit(const GPtrArray *tests, const char *path, GError **error) {
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(
        xml, "  <testsuite name=\"sheaf check\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
        tests->len, tests_count(tests, SHEAF_FAIL), tests_count(tests, OUTCOME_CRASH),
        tests_count(tests, SHEAF_SKIP));
    for (guint i = 0; i < tests->len; i++)
        append_case(xml, tests->pdata[i]);
    g_autoptr(GBytes) content =
        g_string_free_to_bytes(g_string_append(xml, "  </testsuite>\n</testsuites>\n"));
    return output_write(path, content, error);
}
