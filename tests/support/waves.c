#include "support/waves.h"

#include <glib.h>
#include <math.h>

char *waves(int cells, double times) {
    g_autoptr(GString) positions = g_string_new(NULL);
    g_autoptr(GString) normals = g_string_new(NULL);
    g_autoptr(GString) indices = g_string_new(NULL);
    for (int k = 0; k < (cells + 1) * (cells + 1); k++) {
        int row = k / (cells + 1);
        int column = k % (cells + 1);
        double x = 6.0 * column / cells - 3;
        double z = 6.0 * row / cells - 3;
        g_string_append_printf(positions, ",%f,%f,%f", x, 0.2 * sin(4 * x) * cos(3 * z) - 2.5, z);
        g_string_append_printf(normals, ",%f,1,%f", 0.4 * sin(5 * times * z), 0.4 * cos(2 * times * x));
        if (row < cells && column < cells)
            g_string_append_printf(indices, ",%d,%d,%d,%d,%d,%d", k, k + cells + 1, k + 1, k + 1,
                                   k + cells + 1, k + cells + 2);
    }
    return g_strdup_printf("{'type': 'mesh', 'positions': [%s], 'normals': [%s], 'indices': [%s]}",
                           positions->str + 1, normals->str + 1, indices->str + 1);
}
