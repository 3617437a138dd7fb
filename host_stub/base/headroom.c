#include "base/headroom.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

static const double KIBIBYTE = 1 << 10, MEBIBYTE = 1 << 20;
static const double TRIFLE = 16 << 20; /* less is not worth the asking */

static char *text_of(const char *file) {
    char *text = NULL;
    return g_file_get_contents(file, &text, NULL, NULL) ? text : g_strdup("");
}

static double number_after(const char *text, const char *label, double fallback) {
    const char *at = strstr(text, label);
    char *end = NULL;
    const double number = at ? g_ascii_strtod(at += strlen(label), &end) : 0;
    return end == at ? fallback : number;
}

static double own_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur
                                                                               : INFINITY;
}

/* The least limit of a control group and those above it. Takes the group's path apart. */
static double group_limit(const char *mount, char *group, const char *name) {
    double least = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *file = g_build_filename(mount, group, name, NULL);
        g_autofree char *text = text_of(file);
        least = fmin(least, number_after(text, "", INFINITY));
    }
    return least;
}

/* A container's or a batch job's, under either version of control groups. */
static double job_limit(void) {
    g_autofree char *text = text_of("/proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        char *group = strchr(*line, '/');
        if (group && g_str_has_prefix(*line, "0::"))
            least = fmin(least, group_limit("/sys/fs/cgroup", group, "memory.max"));
        else if (group && strstr(*line, ":memory:"))
            least = fmin(least, group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
    return least;
}

static double headroom(void) {
    g_autofree char *own = text_of("/proc/self/status"), *machine = text_of("/proc/meminfo");
    const double swap = KIBIBYTE * number_after(machine, "SwapFree:", 0);
    const double spaces[] = {own_limit(RLIMIT_AS) - KIBIBYTE * number_after(own, "VmSize:", 0),
                             own_limit(RLIMIT_DATA) - KIBIBYTE * number_after(own, "VmData:", 0),
                             job_limit() + swap - KIBIBYTE * number_after(own, "RssAnon:", 0),
                             KIBIBYTE * number_after(machine, "MemAvailable:", INFINITY) + swap};
    return fmax(fmin(fmin(spaces[0], spaces[1]), fmin(spaces[2], spaces[3])), 0);
}

bool headroom_holds(double bytes, const char *what, GError **error) {
    const double left = bytes < TRIFLE ? INFINITY : headroom();
    return bytes <= left || refuse(error, "%s would take %.0f MiB more memory, and only %.0f MiB are at hand",
                                   what, ceil(bytes / MEBIBYTE), floor(left / MEBIBYTE));
}
