/* Prints a scene file as native JSON, so that the benchmarks need no reader of pbrt's format. */
#include <stdio.h>

#include "formats/read.h"

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Tree) tree = argc == 2 ? tree_read(argv[1], &error) : NULL;
    if (!tree) {
        g_printerr("%s\n", error ? error->message : "Usage: scene-tree SCENE");
        return 2;
    }
    char *text = cJSON_PrintUnformatted(tree->root);
    int written = puts(text);
    cJSON_free(text);
    return written < 0;
}
