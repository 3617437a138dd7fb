#include "cli/input.h"

#include <math.h>
#include <string.h>

#include "cli/frames.h"
#include "formats/read.h"
#include "render/session.h"

const Option scene_options[] = {
    {"--strategy", "PLAN", "auto, or strategies: + mixes and , layers, as in hourglass+meridian,path"},
    {"--paths", "PATTERN", "render only these paths, as in \"L S+ V E\""},
    {"--spp", "N", "stop after N passes"},
    {"--time", "SECONDS", "stop this long after the start; with --spp, at whichever comes first"},
    {"--noise", "PERCENT", "stop when the estimated error is down to this, as in 1%"},
    {"--max-work", "N", "fail after N units of work, each about one ray; 0 is no limit"},
    {"--max-memory", "MIB", "fail if the render needs more memory; 0 is no limit"},
    {"--seed", "N", "choose the random numbers"},
    {"--resolution", "WxH", "the image's size in pixels"},
    {"--exposure", "FACTOR", "multiply the light by this"},
    {"--tone", "CURVE", "for a .png image: clip, reinhard, aces or neutral"},
    {"--background", "COLOR", "what shows where the eye sees nothing, as in \"#3366cc\""},
    {"--transparent", NULL, "give a .png image its coverage as alpha"},
    {"--min-depth", "N", "leave out paths that scatter fewer times"},
    {"--max-depth", "N", "leave out paths that scatter more times"},
    {"--radius", "R", "the radius of kernels, for strategies that have one"},
    {"--frozen", "N", "show N primitives of each member as a picture, in place of their mean"},
    {"--frames", "RANGE", "which of the scene's frames: 3, or for render also 2-5, 2- or all"},
    {"--set", "KEY=VALUE", "change the scene, as in media.fog.g=0.5; may be repeated"},
    {NULL},
};

/* Options only change the tree, so that the scene's checks serve for them too. */
typedef bool Setter(Tree *tree, const char *key, const char *value, const char *option, GError **error);

static bool set_json(Tree *tree, const char *key, const char *value, const char *option, GError **error) {
    g_autofree char *assignment = key ? g_strconcat(key, "=", value, NULL) : g_strdup(value);
    return tree_set(tree, assignment, option, error);
}

static bool set_string(Tree *tree, const char *key, const char *value, const char *option, GError **error) {
    cJSON *node = cJSON_CreateStringReference(value);
    char *quoted = cJSON_PrintUnformatted(node);
    bool done = set_json(tree, key, quoted, option, error);
    cJSON_free(quoted);
    cJSON_Delete(node);
    return done;
}

static bool set_true(Tree *tree, const char *key, const char *value, const char *option, GError **error) {
    (void)value;
    return set_json(tree, key, "true", option, error);
}

/* People also write .5 and 08, which JSON does not allow. */
static bool set_number(Tree *tree, const char *key, const char *value, const char *option, GError **error) {
    char *end = NULL;
    double number = g_ascii_strtod(value, &end);
    if (end == value || *end || !isfinite(number))
        return refuse(error, "%s: \"%s\" is not a number", option, value);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return set_json(tree, key, g_ascii_dtostr(text, sizeof text, number), option, error);
}

static bool set_size(Tree *tree, const char *key, const char *value, const char *option, GError **error) {
    (void)key;
    g_auto(GStrv) sides = g_strsplit_set(value, "xX", -1);
    if (g_strv_length(sides) != 2 || !*sides[0] || !*sides[1])
        return refuse(error, "%s: \"%s\" is not a size such as 1280x720", option, value);
    return set_number(tree, "film.width", sides[0], option, error) &&
           set_number(tree, "film.height", sides[1], option, error);
}

static const struct {
    const char *option, *key;
    Setter *set;
} effects[] = {
    {"--strategy", "strategies", set_string},
    {"--paths", "render.paths", set_string},
    {"--spp", "render.spp", set_number},
    {"--time", "render.time", set_number},
    {"--noise", "render.noise", set_string},
    {"--max-work", "render.max_work", set_number},
    {"--max-memory", "render.max_memory", set_number},
    {"--seed", "render.seed", set_string}, /* a number would lose bits past 2^53 */
    {"--resolution", NULL, set_size},
    {"--exposure", "film.exposure", set_number},
    {"--tone", "film.tone", set_string},
    {"--background", "film.background", set_json},
    {"--transparent", "film.transparent", set_true},
    {"--min-depth", "render.min_depth", set_number},
    {"--max-depth", "render.max_depth", set_number},
    {"--radius", "render.radius", set_number},
    {"--frozen", "render.frozen", set_number},
    {"--set", NULL, set_json},
};

/* An option that says when to stop replaces all that the scene says of that. */
static bool clear_limits(Tree *tree, const Arguments *arguments, GError **error) {
    static const char *const limits[][2] = {
        {"--spp", "render.spp"}, {"--time", "render.time"}, {"--noise", "render.noise"}};
    for (size_t given = 0; given < G_N_ELEMENTS(limits); given++)
        for (size_t k = 0; argument(arguments, limits[given][0]) && k < G_N_ELEMENTS(limits); k++)
            if (k != given && !set_json(tree, limits[k][1], "null", limits[given][0], error))
                return false;
    return true;
}

static bool apply_options(Tree *tree, const Arguments *arguments, GError **error) {
    if (!clear_limits(tree, arguments, error))
        return false;
    g_autofree const char **aovs = argument_list(arguments, "--aov");
    g_autofree char *joined = g_strjoinv(",", (char **)aovs);
    if (*aovs && !set_string(tree, "film.aovs", joined, "--aov", error))
        return false;
    for (guint i = 0; i < arguments->options->len; i++) {
        const Given *given = &g_array_index(arguments->options, Given, i);
        for (size_t k = 0; k < G_N_ELEMENTS(effects); k++)
            if (g_str_equal(given->name, effects[k].option) &&
                !effects[k].set(tree, effects[k].key, given->value, given->name, error))
                return false;
    }
    return true;
}

Input *input_read(const Arguments *arguments, GError **error) {
    g_autoptr(Input) input = g_new0(Input, 1);
    input->tree = tree_read(arguments->operands->pdata[0], error);
    return input->tree && apply_options(input->tree, arguments, error) ? g_steal_pointer(&input) : NULL;
}

bool input_ignore_noise(Input *input, const Arguments *arguments, GError **error) {
    if (argument(arguments, "--noise"))
        return refuse(error, "--noise: only render stops by the noise; use --spp");
    const cJSON *render = cJSON_GetObjectItemCaseSensitive(input->tree->root, "render");
    return !cJSON_HasObjectItem(render, "noise") ||
           tree_set(input->tree, "render.noise=null", "--spp", error);
}

bool input_build(Input *input, const Arguments *arguments, const Registry *registry, GError **error) {
    FrameRange range;
    if (!argument_whole(arguments, "--threads", 0, MOST_THREADS, &input->threads, error) ||
        !frames_choose(arguments, input->tree, &range, error))
        return false;
    if (argument(arguments, "--frames") && range.first != range.last)
        return refuse(error, "--frames: only render takes more than one frame");
    return tree_seek(input->tree, range.first, error) && take_build(input, registry, error);
}

Input *input_load(const Arguments *arguments, const Registry *registry, GError **error) {
    g_autoptr(Input) input = input_read(arguments, error);
    return input && input_build(input, arguments, registry, error) ? g_steal_pointer(&input) : NULL;
}

void input_free(Input *input) {
    take_strike(input);
    if (input->tree)
        tree_abandon(input->tree);
    g_clear_pointer(&input->tree, tree_free);
    g_free(input);
}
