/* The memory that a scene holds. */
#include <malloc.h>

#include "scene/builder.h"

static size_t nodes_in(const cJSON *node) {
    size_t count = 0;
    for (; node; node = node->next)
        count += 1 + nodes_in(node->child);
    return count;
}

size_t scene_bytes(const Scene *scene) {
    size_t bytes = nodes_in(scene->tree->root) * sizeof(cJSON) + stock_bytes(&scene->stock);
    for (guint k = 0; k < scene->owned->len; k++)
        bytes += malloc_usable_size(scene->owned->pdata[k]);
    for (guint k = 0; k < scene->objects->len; k++) {
        const sheaf_object *object = &g_array_index(scene->objects, sheaf_object, k);
        const size_t *allocated = sheaf_trait(object, SHEAF_TRAIT_BYTES);
        bytes += object->plugin->instance_size + (allocated ? *allocated : 0);
    }
    return bytes;
}
