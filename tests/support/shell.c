#include "support/shell.h"

#include <stdio.h>

#include "base/message.h"

Process *shell(const char *format, ...) {
    g_autofree char *script = FORMATTED(format);
    g_autofree char *line = g_strconcat("set -e\n", script, NULL);
    g_setenv("SOURCE", SOURCE_DIR, true);
    g_setenv("BUILD", BUILD_DIR, true);
    return process_finish(process_start(line, false));
}

const char *must(const char *format, ...) {
    static Process *last;
    g_autofree char *script = FORMATTED(format);
    g_clear_pointer(&last, process_free);
    last = shell("%s", script);
    if (last->status != 0) {
        (void)fprintf(stderr, "%s%s", last->out, last->err->str); /* cmocka would cut it short */
        fail_msg("status %d from: %s", last->status, script);
    }
    return last->out;
}
