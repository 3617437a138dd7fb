#include "cli/bar.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_MICROSECONDS = 100000, WIDEST_BAR = 40, USUAL_COLUMNS = 80 };

/* The last column stays free, since a line that wraps cannot be drawn over. */
static int usable_columns(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1;
}

static void append_time_left(GString *text, double seconds) {
    long whole = lround(ceil(fmin(seconds, G_MAXINT32)));
    if (whole >= 3600)
        g_string_append_printf(text, "  %ld:%02ld:%02ld left", whole / 3600, whole / 60 % 60, whole % 60);
    else
        g_string_append_printf(text, "  %ld:%02ld left", whole / 60, whole % 60);
}

void bar_draw(Bar *bar, const Progress *progress) {
    gint64 now = g_get_monotonic_time();
    if (now - bar->drawn < REDRAW_MICROSECONDS)
        return;
    bar->drawn = now;
    g_autoptr(GString) figures = g_string_new(NULL);
    g_string_printf(figures, "%3d%%  pass %u", (int)(100 * progress->done), progress->passes + 1);
    if (progress->noise > 0)
        g_string_append_printf(figures, "  noise %.3g%%", 100 * progress->noise);
    if (progress->left >= 0)
        append_time_left(figures, progress->left);
    int columns = usable_columns();
    int width = CLAMP(columns - (int)figures->len - 3, 0, WIDEST_BAR);
    int filled = (int)(width * progress->done);
    g_autofree char *marks = g_strnfill(filled, '#');
    g_autofree char *line = g_strdup_printf("[%-*s] %s", width, marks, figures->str);
    (void)fprintf(stderr, "\r%-*.*s", columns, columns, line);
}

void bar_erase(Bar *bar) {
    if (bar->drawn)
        (void)fprintf(stderr, "\r%*s\r", usable_columns(), "");
    bar->drawn = 0;
}
