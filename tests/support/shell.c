#include "support/shell.h"

#include <stdio.h>

G_GNUC_PRINTF(1, 0) static Process *run(const char *format, va_list arguments) {
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    g_autofree char *line = g_strconcat("set -e\n", script, NULL);
    g_setenv("SOURCE", SOURCE_DIR, true);
    g_setenv("BUILD", BUILD_DIR, true);
    return process_finish(process_start(line, false));
}

Process *shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Process *process = run(format, arguments);
    va_end(arguments);
    return process;
}

const char *must(const char *format, ...) {
    static Process *last;
    va_list arguments;
    va_start(arguments, format);
    Process *process = run(format, arguments);
    va_end(arguments);
    g_clear_pointer(&last, process_free);
    last = process;
    if (last->status != 0) {
        (void)fprintf(stderr, "%s%s", last->out, last->err->str); /* cmocka would cut it short */
        fail_msg("status %d from: %s", last->status, format);
    }
    return last->out;
}
