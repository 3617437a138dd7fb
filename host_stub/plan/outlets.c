#include "plan/outlets.h"

#include <sheaf/material.h>

static void study_materials(Sorter *sorter, const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->material_count; k++) {
        const sheaf_material *material = scene->materials[k].plugin->table;
        bool rough = material->lobes(scene->materials[k].self) & SHEAF_LOBE_ROUGH;
        sorter->has_diffuse |= rough && material->diffuse;
        sorter->has_glossy |= rough && material->diffuse != material->evaluate;
    }
}

static bool add_pattern(Sorter *sorter, const char *text, GError **error) {
    Pattern pattern;
    if (!pattern_compile(text, &pattern, error))
        return false;
    g_array_append_val(sorter->patterns, pattern);
    return true;
}

Sorter *sorter_new(const Scene *scene, GError **error) {
    g_autoptr(Sorter) sorter = g_new(Sorter, 1);
    *sorter = (Sorter){&scene->settings, g_array_new(false, false, sizeof(Pattern))};
    study_materials(sorter, &scene->view);
    for (unsigned k = 0; k < scene->settings.aov_count; k++) {
        const Aov *aov = &scene->settings.aovs[k];
        g_autoptr(GError) cause = NULL;
        if (aov->kind == AOV_LIGHT && !add_pattern(sorter, aov->pattern, &cause)) {
            tree_refuse(scene->tree, aov->node, error, "the AOV \"%s\": %s", aov->name, cause->message);
            return NULL;
        }
    }
    if (sorter->patterns->len)
        add_pattern(sorter, "L .* D E", NULL);
    return g_steal_pointer(&sorter);
}

void sorter_free(Sorter *sorter) {
    g_array_unref(sorter->patterns);
    g_free(sorter);
}

Outlets outlets_of(const Sorter *sorter, const char *path) {
    Outlets outlets = {0};
    const Aov *aovs = sorter->settings->aovs;
    for (unsigned k = 0, next = 0; k < sorter->settings->aov_count; k++)
        if (aovs[k].kind == AOV_LIGHT &&
            pattern_matches(&g_array_index(sorter->patterns, Pattern, next++), path))
            outlets.of[aovs[k].part] |= (uint64_t)1 << k;
    bool diffuse = sorter->has_diffuse && g_str_has_suffix(path, "DE");
    if (diffuse && sorter->has_glossy)
        return outlets;
    return (Outlets){{outlets.of[LIGHT_WHOLE] | outlets.of[diffuse ? LIGHT_DIFFUSE : LIGHT_SPECULAR]}};
}
