#include "cli/outputs.h"

#include <stdlib.h>

#include "base/output.h"
#include "base/path.h"
#include "cli/interrupt.h"

static char *destination(const char *name, bool follow_links) {
    char *target = follow_links && g_file_test(name, G_FILE_TEST_IS_SYMLINK) ? realpath(name, NULL) : NULL;
    return target ? target : g_strdup(name);
}

bool outputs_check(const char *name, bool follow_links, const char *input, const char *role, GError **error) {
    g_autofree char *path = destination(name, follow_links);
    if (input && same_file(path, input))
        return refuse(error, "cannot write %s: it is %s", name, role);
    return output_check(path, error);
}

bool outputs_write(const char *name, bool follow_links, GBytes *content, GError **error) {
    g_autofree char *path = destination(name, follow_links);
    interrupt_catch();
    interrupt_hold();
    bool written = output_write(path, content, error);
    interrupt_release();
    return written;
}
