#include "preview/denoise.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "registry/module.h"

#define LIBRARY "libOpenImageDenoise.so.2"

static char *library_under(const char *prefix) {
    return g_build_filename(prefix, "lib", LIBRARY, NULL);
}

/* Its own command only shows where it lies: conda's build of that needs packages that do not come with it. */
static char *prefix_on_path(void) {
    g_autofree char *link = g_find_program_in_path("oidnDenoise");
    g_autofree char *program = link ? realpath(link, NULL) : NULL;
    return program ? g_canonicalize_filename("../..", program) : NULL;
}

static char *find_library(void) {
    const char *named = g_getenv("SHEAF_OIDN");
    if (named && *named)
        return g_file_test(named, G_FILE_TEST_IS_DIR) ? library_under(named)
                                                      : g_canonicalize_filename(named, NULL);
    g_autofree char *on_path = prefix_on_path();
    const char *const prefixes[] = {on_path, g_getenv("CONDA_PREFIX")};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        g_autofree char *path = prefixes[i] && *prefixes[i] ? library_under(prefixes[i]) : NULL;
        if (path && g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_strdup(LIBRARY); /* for the system's loader to find */
}

static void take_as_input(void *descriptor) {
    dup2(GPOINTER_TO_INT(descriptor), STDIN_FILENO);
}

static bool run_child(int images, guint32 width, guint32 height, unsigned threads, GError **error) {
    g_autofree char *program = g_build_filename(module_home(), "host", "sheaf-denoise", NULL);
    g_autofree char *library = find_library();
    g_autofree char *numbers = g_strdup_printf("%u %u %u", width, height, threads);
    g_auto(GStrv) each = g_strsplit(numbers, " ", -1);
    char *words[] = {program, library, each[0], each[1], each[2], NULL};
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, take_as_input, GINT_TO_POINTER(images),
                      NULL, &complaint, &status, error))
        return false;
    return *complaint && status ? refuse(error, "%s", g_strstrip(complaint))
                                : g_spawn_check_wait_status(status, error);
}

static bool exchange(FILE *file, float *colour, const float *albedo, const float *normal, guint32 width,
                     guint32 height, unsigned threads, GError **error) {
    size_t count = (size_t)3 * width * height;
    const float *const images[] = {colour, albedo, normal};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
        if (fwrite(images[i], sizeof(float), count, file) != count || fflush(file) != 0)
            return refuse(error, "%s", g_strerror(errno));
    if (!run_child(fileno(file), width, height, threads, error))
        return false;
    rewind(file);
    return fread(colour, sizeof(float), count, file) == count || refuse(error, "its image is cut short");
}

float *denoise(guint32 width, guint32 height, const float *colour, const float *albedo, const float *normal,
               unsigned threads, GError **error) {
    size_t count = (size_t)3 * width * height;
    g_autofree float *pixels = g_new(float, count);
    for (size_t i = 0; i < count; i++) /* it takes no negative light, which some pixel filters leave */
        pixels[i] = fmaxf(colour[i], 0);
    FILE *file = fdopen(memfd_create("sheaf-denoise", MFD_CLOEXEC), "w+");
    bool done = file ? exchange(file, pixels, albedo, normal, width, height, threads, error)
                     : refuse(error, "%s", g_strerror(errno));
    if (file)
        (void)fclose(file);
    g_prefix_error(error, "cannot run Open Image Denoise: ");
    return done ? g_steal_pointer(&pixels) : NULL;
}

bool denoise_check(GError **error) {
    const float black[3] = {0};
    g_autoptr(GError) cause = NULL;
    g_autofree float *pixel = denoise(1, 1, black, black, black, 1, &cause);
    return pixel ||
           refuse(error,
                  "%s; install version 2 (conda-forge's openimagedenoise, or Intel's archive), and put "
                  "its bin folder on PATH or set SHEAF_OIDN to its prefix",
                  cause->message);
}
