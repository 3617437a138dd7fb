#include "cli/audience.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const double LINE_SECONDS = 0.1, PICTURE_SECONDS = 0.2;

bool audience_open(Audience *audience, const Arguments *arguments, GError **error) {
    audience->shows_bar = !argument(arguments, "--quiet") && isatty(STDERR_FILENO);
    audience->prints_lines = argument(arguments, "--progress") != NULL;
    if (audience->prints_lines)
        (void)signal(SIGPIPE, SIG_IGN); /* a reader that has gone must not cost the image */
    const char *address = argument(arguments, "--display");
    g_autofree char *scene = g_path_get_basename(arguments->operands->pdata[0]);
    g_autofree char *title = g_strconcat(scene, " (sheaf)", NULL);
    return !address || (audience->display = display_open(address, title, error));
}

void audience_close(Audience *audience) {
    g_clear_pointer(&audience->display, display_close);
}

static void print_line(const Progress *progress) {
    printf("{\"passes\": %u, \"done\": %.4f, \"left\": %.1f, \"noise\": %.4g}\n", progress->passes,
           progress->done, progress->left, progress->noise);
    (void)fflush(stdout);
}

void audience_tell(Audience *audience, Render *render, const Progress *progress) {
    if (audience->shows_bar)
        bar_draw(&audience->bar, progress);
    if (audience->prints_lines && chore_begin(&audience->line)) {
        print_line(progress);
        chore_end(&audience->line, LINE_SECONDS);
    }
    if (progress->resting && audience->display && display_is_waiting(audience->display) &&
        chore_begin(&audience->picture)) {
        display_show(audience->display, render_glimpse(render));
        chore_end(&audience->picture, PICTURE_SECONDS);
    }
}

void audience_show(Audience *audience, const Image *image) {
    const size_t bytes = 3 * sizeof(float) * image->width * image->height;
    if (audience->display)
        display_show(audience->display,
                     image_new(image->width, image->height, g_memdup2(image->pixels, bytes)));
}
