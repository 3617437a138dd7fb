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

bool outputs_check_store(const Arguments *arguments, const char *option, GError **error) {
    const char *file = argument(arguments, option);
    if (file && (image_knows_format(file, NULL) || !*file)) /* an output might have the same name */
        return refuse(error, "%s: \"%s\" is %s; try room.%s", option, file,
                      *file ? "the name of an image" : "no name", option + 2);
    return !file || outputs_check(file, true, arguments->operands->pdata[0], "the scene itself", error);
}

bool outputs_write(const char *name, bool follow_links, GBytes *content, GError **error) {
    g_autofree char *path = destination(name, follow_links);
    interrupt_catch();
    interrupt_hold();
    bool written = output_write(path, content, error);
    interrupt_release();
    return written;
}

bool outputs_write_image(const char *const *names, bool follow_links, const Image *image, bool quiet) {
    bool written = true;
    for (; *names; names++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) content = image_encode(image, *names, &error);
        if (!content || !outputs_write(*names, follow_links, content, &error)) {
            say("%s", error->message);
            written = false;
        } else if (!quiet) {
            say("wrote %s%s", *names, image_is_preview(image) ? ": a preview, not a reference" : "");
        }
    }
    return written;
}
