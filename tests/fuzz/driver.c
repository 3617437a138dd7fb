/* fuzz TARGET SECONDS [LIBFUZZER'S ARGUMENTS], or alone to list the targets. The seconds are the CPU's. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/contents.h"
#include "fuzz/fuzz.h"

static const Target *target;
static const Registry *registry;
static const char *home;
static double seconds;
static size_t tried, accepted;

static void ignore(G_GNUC_UNUSED const char *line, G_GNUC_UNUSED void *data) {}

/* GLib's errors trap, which libFuzzer does not catch. */
static void crash(G_GNUC_UNUSED int number) {
    abort();
}

/* A target that refuses even its seeds tests little. */
static void conclude(void) {
    printf("%s: %zu inputs in %.0f s of CPU time, of which %zu were accepted\n", target->name, tried,
           (double)clock() / CLOCKS_PER_SEC, accepted);
    (void)fflush(stdout);
    if (!accepted)
        _exit(EXIT_FAILURE);
    seconds = INFINITY;
    (void)raise(SIGUSR1); /* libFuzzer then ends in good order */
}

int LLVMFuzzerInitialize(int *count, char ***words) {
    const char *name = *count > 2 ? (*words)[1] : NULL;
    for (target = TARGETS; target->name && g_strcmp0(target->name, name) != 0; target++)
        continue;
    if (!target->name) {
        for (target = TARGETS; target->name; target++)
            puts(target->name);
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    seconds = g_ascii_strtod((*words)[2], NULL);
    (*words)[2] = (*words)[0];
    *words += 2;
    *count -= 2;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING); /* GLib was misused */
    (void)signal(SIGTRAP, crash);
    registry = registry_load(NULL, NULL);
    say_to((Listener){ignore});
    g_autofree char *folder = g_get_current_dir();
    home = g_strconcat(folder, "/", NULL);
    fence_in(home);
    g_assert_null(contents_read(BUILD_DIR "/fuzz", NULL));
    fence_in(NULL);
    return 0;
}

static void save(GString *input) {
    const uint32_t sum = (uint32_t)crc32_z(0, (const Bytef *)input->str, input->len);
    g_string_append_len(input, (const char *)&sum, target->sealed ? sizeof sum : 0);
    const int file = open(target->file, O_WRONLY | O_CREAT, 0666);
    if (write(file, input->str, input->len) != (ssize_t)input->len || ftruncate(file, (off_t)input->len) != 0)
        g_error("cannot write %s", target->file);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    tried++;
    g_autoptr(GString) input = g_string_new_len(size ? (const char *)bytes : "", (gssize)size);
    g_autoptr(GError) error = NULL;
    if (target->file)
        save(input);
    fence_in(home);
    const bool read = target->read(target, registry, input, &error);
    fence_in(NULL);
    if (read == (error != NULL))
        g_error("%s", read ? error->message : "a refusal has no cause");
    if (seconds == 0)
        puts(read ? "accepted" : error->message);
    accepted += read;
    if (seconds > 0 && (double)clock() / CLOCKS_PER_SEC > seconds)
        conclude();
    return 0;
}
