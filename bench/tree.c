/* Prints a scene file as native JSON, so that the benchmarks need no reader of pbrt's format. */
#include <stdio.h>

#include "formats/packed.h"
#include "formats/read.h"

static void unpack(cJSON *parent) {
    for (cJSON *node = parent->child; node; node = node->next) {
        size_t count = 0;
        g_autofree double *numbers = cJSON_IsString(node) ? packed_numbers(node->valuestring, &count) : NULL;
        if (!numbers) {
            unpack(node);
            continue;
        }
        cJSON *list = cJSON_CreateDoubleArray(numbers, (int)count);
        cJSON_ReplaceItemInObjectCaseSensitive(parent, node->string, list);
        node = list;
    }
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Tree) tree = argc == 2 ? tree_read(argv[1], &error) : NULL;
    if (!tree) {
        g_printerr("%s\n", error ? error->message : "Usage: scene-tree SCENE");
        return 2;
    }
    unpack(tree->root);
    char *text = cJSON_PrintUnformatted(tree->root);
    int written = puts(text);
    cJSON_free(text);
    return written < 0;
}
