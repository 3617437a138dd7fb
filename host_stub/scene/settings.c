#include <sheaf/gate.h>

#include "scene/fields.h"

enum { DEFAULT_PASSES = 64, MOST_PASSES = 1000000000, MOST_FROZEN = 4096 };

/* From 1/2 on, the noise of a disc would grow as fast as the passes average it out. */
static const double DEFAULT_SHRINK = 0.2, MOST_SHRINK = 0.49;

/* From here on, a double may have rounded the number that was written. */
#define INEXACT 0x1p53

static uint64_t read_seed(Builder *builder, const cJSON *render) {
    const cJSON *node = field(render, "seed");
    guint64 seed = 0;
    if (!node || (cJSON_IsString(node) &&
                  g_ascii_string_to_unsigned(node->valuestring, 10, 0, G_MAXUINT64, &seed, NULL)))
        return seed;
    double value = cJSON_GetNumberValue(node);
    if (value >= 0 && value < INEXACT && value == floor(value))
        return (uint64_t)value;
    mismatch(builder, node, "seed", "a whole number from 0 and below 2^53, or a string of digits below 2^64");
    return 0;
}

/* A limit on the render, or 0 if it is missing or null. */
static double read_limit(Builder *builder, const cJSON *render, const char *key, Range range) {
    return cJSON_IsNull(field(render, key)) ? 0 : read_number(builder, render, key, range, 0);
}

/* A bare 1 is refused, since it is surely meant as 1%. */
static double read_noise(Builder *builder, const cJSON *render) {
    const cJSON *node = field(render, "noise");
    if (!node || cJSON_IsNull(node))
        return 0;
    double noise = cJSON_GetNumberValue(node);
    if (cJSON_IsString(node)) {
        char *rest = NULL;
        noise = g_ascii_strtod(node->valuestring, &rest);
        rest += strspn(rest, " ");
        noise = g_str_equal(rest, "%") ? noise / 100 : (*rest ? NAN : noise);
    }
    if (noise > 0 && noise < 1)
        return noise;
    mismatch(builder, node, "noise", "above 0 and below 1, as in 0.01 or \"1%\"");
    return 0;
}

static void read_depths(Builder *builder, const cJSON *render) {
    sheaf_scene *view = &builder->scene->view;
    view->min_depth = (uint32_t)read_number(builder, render, "min_depth", WHOLE(0, DEEPEST_PATH), 0);
    view->max_depth =
        (uint32_t)read_number(builder, render, "max_depth", WHOLE(0, DEEPEST_PATH), DEEPEST_PATH);
    view->roulette_depth = (uint32_t)read_number(builder, render, "roulette", WHOLE(1, DEEPEST_PATH), 1);
    if (view->min_depth > view->max_depth)
        fault(builder, field(render, "min_depth"), "\"min_depth\" is %u, above the \"max_depth\" of %u",
              view->min_depth, view->max_depth);
}

static const char *const *read_gates(Builder *builder, const cJSON *root) {
    const cJSON *item = read_items(builder, root, "gates");
    if (!item)
        return NULL;
    const char **names = keep(builder, g_new0(const char *, cJSON_GetArraySize(field(root, "gates")) + 1));
    for (const char **name = names; item; item = item->next) {
        if (!cJSON_IsString(item))
            mismatch(builder, item, "gates", "a list of names");
        const sheaf_plugin *gate = find_plugin(builder, item, SHEAF_GATE, *name++ = item->valuestring);
        if (gate && !((const sheaf_gate *)gate->table)->takes_scenes)
            fault(builder, item, "the gate \"%s\" tests a plugin, not a scene", gate->name);
    }
    return names;
}

void read_settings(Builder *builder, const cJSON *render, const cJSON *film) {
    Settings *settings = &builder->scene->settings;
    allow_keys(builder, render, "render",
               NAMES("spp", "time", "noise", "max_work", "max_memory", "seed", "min_depth", "max_depth",
                     "roulette", "paths", "adaptive", "frozen", "radius", "shrink", "plain_normals",
                     "default_uvs", "mark_unsupported"));
    settings->strategies = read_string(builder, builder->scene->tree->root, "strategies", "auto");
    settings->paths = read_string(builder, render, "paths", NULL);
    settings->gates = read_gates(builder, builder->scene->tree->root);
    settings->seed = read_seed(builder, render);
    settings->frame = MAX(builder->scene->tree->frame, 1);
    settings->passes = (uint32_t)read_limit(builder, render, "spp", WHOLE(1, MOST_PASSES));
    settings->seconds = read_limit(builder, render, "time", BETWEEN(1e-3, 1e9));
    settings->noise = read_noise(builder, render);
    if (settings->passes == 0 && settings->seconds == 0 && settings->noise == 0)
        settings->passes = DEFAULT_PASSES;
    settings->max_work = read_number(builder, render, "max_work", BETWEEN(0, 1e16), -1);
    settings->max_memory = read_number(builder, render, "max_memory", BETWEEN(0, 1e12), -1);
    settings->frozen = (uint32_t)read_limit(builder, render, "frozen", WHOLE(1, MOST_FROZEN));
    settings->adaptive = read_bool(builder, render, "adaptive", true);
    settings->radius = (float)read_limit(builder, render, "radius", BETWEEN(1e-15, 1e15));
    settings->shrink = (float)read_number(builder, render, "shrink", BETWEEN(0, MOST_SHRINK), DEFAULT_SHRINK);
    builder->plain_normals = read_bool(builder, render, "plain_normals", false);
    builder->default_uvs = read_bool(builder, render, "default_uvs", false);
    read_depths(builder, render);
    settings->output = read_string(builder, film, "file", NULL);
    read_display(builder, film);
    read_aovs(builder, film);
}
