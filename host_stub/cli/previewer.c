#include "cli/previewer.h"

#include "formats/read.h"
#include "preview/denoise.h"

bool previewer_open(Previewer *previewer, const Arguments *arguments, GError **error) {
    const bool temporal = argument(arguments, "--temporal") != NULL;
    *previewer = (Previewer){argument(arguments, "--denoise") != NULL, DEFAULT_HISTORY,
                             temporal ? sequence_new() : NULL};
    if (previewer->denoises && temporal)
        return refuse(error,
                      "--denoise and --temporal do not go together, since the denoiser expects raw noise");
    if (argument(arguments, "--history") && !temporal)
        return refuse(error, "--history has no use without --temporal");
    if (argument(arguments, "--raw") && !previewer_is_on(previewer))
        return refuse(error, "--raw has no use without --denoise or --temporal");
    return argument_whole(arguments, "--history", 1, LONGEST_HISTORY, &previewer->history, error) &&
           (!previewer->denoises || denoise_check(error));
}

void previewer_clear(Previewer *previewer) {
    g_clear_pointer(&previewer->sequence, sequence_free);
}

bool previewer_ask_for_layers(const Previewer *previewer, Tree *tree, GError **error) {
    const cJSON *aovs =
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(tree->root, "film"), "aovs");
    if (!previewer_is_on(previewer) || (aovs && !cJSON_IsString(aovs) && !cJSON_IsArray(aovs)))
        return true; /* the scene's checks refuse the latter */
    const char *layers = previewer->denoises ? DENOISER_LAYERS : TEMPORAL_LAYERS;
    g_autofree char *assignment =
        cJSON_IsArray(aovs)
            ? g_strdup_printf("film.aovs.%d=%s", cJSON_GetArraySize(aovs), layers)
            : g_strconcat("film.aovs=", layers, aovs ? "," : NULL, cJSON_GetStringValue(aovs), NULL);
    return tree_set(tree, assignment, previewer->denoises ? "--denoise" : "--temporal", error);
}

bool previewer_filter(Previewer *previewer, Image *image, const Scene *scene, const Registry *registry,
                      unsigned threads, GError **error) {
    if (previewer->denoises)
        return preview_denoise(image, threads, error);
    Slate slate;
    return slate_of(scene, registry, &slate, error) &&
           sequence_filter(previewer->sequence, image, &slate, previewer->history, threads, error);
}
