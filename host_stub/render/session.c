#include "render/session.h"

#include <math.h>

#include "registry/module.h"
#include "render/noise.h"

/* Shares of the time limit: a pass begins only if it should end within the first beyond the limit, and
 * is abandoned at the second. */
#define PLANNED_OVERSHOOT 0.03
#define LARGEST_OVERSHOOT 0.15

typedef struct {
    Render *render;
    const Settings *settings;
    gint64 began, first_pass_began;
    SessionWatch *watch;
    void *data;
    uint32_t earlier;   /* passes, from before the session */
    SessionState state; /* as the watcher wishes */
    double noise;       /* at the last look, */
    double needed;      /* and the passes that would bring it down to the limit */
} Session;

static double seconds_since(gint64 moment) {
    return (double)(g_get_monotonic_time() - moment) / G_USEC_PER_SEC;
}

static double time_left(const Session *session) {
    return session->settings->seconds > 0 ? session->settings->seconds - seconds_since(session->began)
                                          : INFINITY;
}

static Progress progress_at(const Session *session, double of_pass) {
    uint32_t passes = render_passes(session->render);
    double spent = seconds_since(session->first_pass_began);
    double work = passes + of_pass;
    double left = time_left(session);
    double last = fmin(session->settings->passes ? (double)session->settings->passes : INFINITY,
                       session->noise > 0 ? fmax(session->needed, noise_next_look(passes + 1)) : INFINITY);
    if (last < INFINITY && work > session->earlier)
        left = fmin(left, spent * (last - work) / (work - session->earlier));
    double units = render_usage(session->render).work;
    if (isinf(left))
        return (Progress){passes, 0, -1, units, session->noise};
    return (Progress){passes, left > 0 ? spent / (spent + left) : 1, fmax(left, 0), units, session->noise};
}

static bool is_late(const Session *session) {
    return time_left(session) < -LARGEST_OVERSHOOT * session->settings->seconds;
}

static bool ask(Session *session, double of_pass, bool resting) {
    Progress progress = progress_at(session, of_pass);
    progress.resting = resting;
    SessionState wish = session->watch ? session->watch(&progress, session->data) : SESSION_GOOD;
    if (wish != SESSION_GOOD && session->state != SESSION_CANCELLED)
        session->state = progress.passes ? wish : SESSION_CANCELLED;
    if (session->state == SESSION_CANCELLED)
        render_cancel(session->render);

    return session->state == SESSION_GOOD && !(is_late(session) && progress.passes > session->earlier);
}

static bool may_proceed(double of_pass, void *session) {
    return ask(session, of_pass, false);
}

static bool wants_another(const Session *session, double last_pass_seconds) {
    double overshoot = fmin(last_pass_seconds / 2, PLANNED_OVERSHOOT * session->settings->seconds);
    return last_pass_seconds < time_left(session) + overshoot;
}

static bool is_clean_enough(Session *session) {
    const uint32_t passes = render_passes(session->render);
    const double limit = session->settings->noise;
    if (limit == 0 || noise_next_look(passes) != passes)
        return false;
    render_gather(session->render);
    session->noise = render_noise(session->render);
    session->needed = passes * pow(session->noise / limit, 2);
    return session->noise <= limit;
}

/* The next count of passes at which the session may end. */
static uint32_t next_stop(const Session *session) {
    const Settings *settings = session->settings;
    return MIN(settings->passes ? settings->passes : UINT32_MAX,
               settings->noise > 0 ? noise_next_look(render_passes(session->render) + 1) : UINT32_MAX);
}

/* Returns whether there is time for another. */
static bool take_round(Session *session) {
    const gint64 began = g_get_monotonic_time();
    if (render_round(session->render, next_stop(session), may_proceed, session))
        return wants_another(session, seconds_since(began));
    if (session->state == SESSION_GOOD && !is_late(session)) /* by another rank */
        session->state = SESSION_STOPPED;
    return false;
}

SessionState session_run(Render *render, const Settings *settings, gint64 began, SessionWatch *watch,
                         void *data, GError **error) {
    const Settings single = {.passes = 1};
    settings = render_is_single(render) ? &single : settings;
    Session session = {
        render, settings, began, g_get_monotonic_time(), watch, data, render_passes(render), SESSION_GOOD};
    while ((!settings->passes || render_passes(render) < settings->passes) && !is_clean_enough(&session) &&
           ask(&session, 0, render_passes(render) > 0) && take_round(&session))
        continue;
    render_gather(render);
    return render_within_limits(render, error) ? session.state : SESSION_REFUSED;
}

char *session_libraries(void) {
    return g_strdup_printf("Embree %s, %s, cJSON %d.%d.%d, GLib %u.%u.%u", EMBREE_RELEASE, image_libraries(),
                           CJSON_VERSION_MAJOR, CJSON_VERSION_MINOR, CJSON_VERSION_PATCH, glib_major_version,
                           glib_minor_version, glib_micro_version);
}

static void add_lines(Image *image, const char *name, const GPtrArray *lines) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *line = printable(lines->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? "\n" : "", line);
    }
    image_add_text(image, name, text->str);
}

static void add_text(Image *image, const char *name, const char *text) {
    g_autofree char *shown = printable_lines(text);
    image_add_text(image, name, shown);
}

static Image *labelled(Image *image, const Render *render, const Scene *scene, const Plan *plan) {
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, scene->settings.seed);
    g_autofree char *libraries = session_libraries();
    g_autoptr(GPtrArray) faults = render_faults(render);
    g_autoptr(GPtrArray) memories = render_memories(render);
    add_text(image, "sheaf:plan", plan->summary);
    add_text(image, "sheaf:classes", plan->table);
    add_lines(image, "sheaf:missing", plan->gaps);
    if (faults->len)
        add_lines(image, "sheaf:dropped", faults);
    if (memories->len)
        add_lines(image, "sheaf:memory", memories);
    if (scene->unsupported)
        add_text(image, "sheaf:unsupported", scene->unsupported);
    if (scene->settings.paths)
        add_text(image, "sheaf:paths", scene->settings.paths);
    image_add_integer(image, "sheaf:minDepth", (int)scene->view.min_depth);
    image_add_integer(image, "sheaf:maxDepth", (int)scene->view.max_depth);
    image_add_text(image, "sheaf:seed", seed);
    if (scene->settings.frame > 1 || cJSON_HasObjectItem(scene->tree->root, "frames"))
        image_add_integer(image, "sheaf:frame", (int)scene->settings.frame);
    image_add_integer(image, "sheaf:samples", (int)render_passes(render));
    image_add_noise(image, render_noise(render));
    image_add_text(image, "sheaf:bias", bias_name(plan->bias));
    if (plan->bias != SHEAF_UNBIASED)
        image_add_text(image, "sheaf:biasCause", plan->label);
    image_add_text(image, "sheaf:version", SHEAF_VERSION);
    image_add_text(image, "sheaf:abi", ABI_VERSION);
    image_add_text(image, "sheaf:isa", module_isa(NULL));
    image_add_text(image, "sheaf:libraries", libraries);
    return image;
}

Image *session_image(const Render *render, const Scene *scene, const Plan *plan) {
    return labelled(render_develop(render), render, scene, plan);
}

Image *session_raw_image(const Render *render, const Scene *scene, const Plan *plan) {
    return labelled(render_develop_raw(render), render, scene, plan);
}
