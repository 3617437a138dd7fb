#include "cli/exhaustion.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"

static void give_up(void) {
    static const char MESSAGE[] =
        "sheaf: out of memory; lower the resolution or --threads, or make the scene smaller\n";
    (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    _exit(STATUS_REFUSED);
}

static void hear_glib(const char *domain, GLogLevelFlags level, const char *message, void *data) {
    if (strstr(message, "failed to allocate"))
        give_up();
    g_log_default_handler(domain, level, message, data);
}

/* GLib without the memory for its own message, and C++ libraries, just abort. */
static void hear_abort(G_GNUC_UNUSED int number) {
    if (errno == ENOMEM)
        give_up();
}

void exhaustion_catch(void) {
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free}); /* or it would leave nodes out */
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, hear_glib, NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = hear_abort, .sa_flags = (int)SA_RESETHAND}, NULL);
}
