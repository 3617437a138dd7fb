#include "cli/memory_file.h"

#include "cli/outputs.h"

Recollection *memory_file_read(const Arguments *arguments, GError **error) {
    const char *file = argument(arguments, "--memory");
    if (!outputs_check_store(arguments, "--memory", error))
        return NULL;
    return file && g_file_test(file, G_FILE_TEST_EXISTS) ? recollection_read(file, error)
                                                         : recollection_new();
}

bool memory_file_lend(const Arguments *arguments, Recollection *recollection, Render *render,
                      GError **error) {
    if (!render_remember(render, recollection, error))
        return false;
    return !argument(arguments, "--memory") || render_could_remember(render) ||
           refuse(error, "--memory: no strategy of the plan keeps one; try --strategy residual,auto");
}

bool memory_file_write(const Arguments *arguments, const Recollection *recollection, GError **error) {
    const char *file = argument(arguments, "--memory");
    g_autoptr(GBytes) bytes = file ? recollection_encode(recollection) : NULL;
    return !file || outputs_write(file, true, bytes, error);
}
