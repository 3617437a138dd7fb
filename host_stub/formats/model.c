#include "formats/model.h"

#include "formats/image/bitmap.h"

Model *model_new(void) {
    const Model model = {g_array_new(false, false, sizeof(ModelPart)),
                         g_ptr_array_new_with_free_func((GDestroyNotify)mesh_free), cJSON_CreateArray(),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)bitmap_free)};
    return g_memdup2(&model, sizeof model);
}

void model_free(Model *model) {
    g_array_unref(model->parts);
    g_ptr_array_unref(model->meshes);
    cJSON_Delete(model->materials);
    g_hash_table_unref(model->images);
    g_free(model);
}

char *model_path(const char *beside, const char *name) {
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *whole = g_canonicalize_filename(beside, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    return g_canonicalize_filename(slashed, folder);
}
