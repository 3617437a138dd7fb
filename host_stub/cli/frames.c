#include "cli/frames.h"

#include <string.h>

#include "formats/read.h"

enum { DIGITS = 4 };

/* An end that is left out keeps its value. */
static bool read_end(const char *text, unsigned count, unsigned *end) {
    guint64 number = *end;
    bool read = !*text || g_ascii_string_to_unsigned(text, 10, 1, count, &number, NULL);
    *end = (unsigned)number;
    return read;
}

bool frames_choose(const Arguments *arguments, const Tree *tree, FrameRange *range, GError **error) {
    const char *text = argument(arguments, "--frames");
    const unsigned count = tree_frames(tree);
    *range = (FrameRange){1, MAX(count, 1), count > 0};
    if (!tree_check_frames(tree, error))
        return false;
    if (!text || g_str_equal(text, "all"))
        return true;
    if (!count)
        return refuse(error, "--frames: %s has no \"frames\"", tree->file);
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    range->single = *text && !ends[1];
    return (*text && read_end(g_strstrip(ends[0]), count, &range->first) &&
            read_end(g_strstrip(ends[!range->single]), count, &range->last) && range->first <= range->last) ||
           refuse(error, "--frames: \"%s\" is not all, N, N-M or N-, with frames from 1 to %u", text, count);
}

char *frames_name(const FrameRange *range, const char *pattern, unsigned frame) {
    const char *name = strrchr(pattern, '/') ? strrchr(pattern, '/') : pattern;
    const char *marks = range->listed ? strchr(name, '#') : NULL;
    const char *extension = strrchr(name, '.');
    if (marks) {
        int digits = (int)strspn(marks, "#");
        return g_strdup_printf("%.*s%0*u%s", (int)(marks - pattern), pattern, digits, frame, marks + digits);
    }
    if (!range->listed || range->single || !extension)
        return g_strdup(pattern);
    return g_strdup_printf("%.*s.%0*u%s", (int)(extension - pattern), pattern, DIGITS, frame, extension);
}
