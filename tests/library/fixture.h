/* For tests that use libsheaf as another program would. */
#ifndef TESTS_LIBRARY_FIXTURE_H
#define TESTS_LIBRARY_FIXTURE_H

#include <libsheaf.h>

#include "cli/fixture.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sheaf_renderer, sheaf_renderer_free)

#define assert_ok(call) assert_int_equal(call, SHEAF_OK)
#define assert_refused(renderer, call, text) \
    (assert_int_equal(call, SHEAF_REFUSED), assert_contains(sheaf_renderer_error(renderer), text))

static inline void collect(const char *line, void *lines) {
    if (lines)
        g_string_append_printf(lines, "%s\n", line);
}

static inline sheaf_renderer *loaded(const char *passes) {
    sheaf_renderer *renderer = sheaf_renderer_new();
    sheaf_renderer_on_warning(renderer, collect, NULL);
    assert_ok(sheaf_renderer_load(renderer, "scene.json"));
    assert_ok(sheaf_renderer_set(renderer, "render.spp", passes));
    return renderer;
}

#endif
