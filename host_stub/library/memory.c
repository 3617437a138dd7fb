#include "base/output.h"
#include "library/renderer.h"

static void replace_memory(sheaf_renderer *renderer, Recollection *recollection) {
    accumulation_restart(&renderer->work);
    recollection_unref(renderer->work.recollection);
    renderer->work.recollection = recollection;
}

sheaf_status sheaf_renderer_load_memory(sheaf_renderer *renderer, const char *file) {
    Call call = call_begin(renderer);
    Recollection *recollection = recollection_read(file, &call.error);
    if (recollection)
        replace_memory(renderer, recollection);
    return call_end(&call);
}

sheaf_status sheaf_renderer_save_memory(sheaf_renderer *renderer, const char *file) {
    Call call = call_begin(renderer);
    if (output_check(file, &call.error)) {
        g_autoptr(GBytes) bytes = recollection_encode(renderer->work.recollection);
        output_write(file, bytes, &call.error);
    }
    return call_end(&call);
}

void sheaf_renderer_forget(sheaf_renderer *renderer) {
    errand_await(&renderer->errand);
    replace_memory(renderer, recollection_new());
}
