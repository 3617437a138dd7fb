/* Checkpoints, in this process. */
#include <string.h>

#include "formats/read.h"
#include "render/checkpoint.h"
#include "render/session.h"
#include "render/take.h"
#include "support/check.h"

#define SIGNATURE "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const char *const SCENES[] = {"rigs/lamp-1.25",
                                     "rigs/floor-caustic",
                                     "rigs/volume-light",
                                     "rigs/chain",
                                     "rigs/mirror",
                                     "rigs/glossy-floor",
                                     "noon",
                                     NULL};

static bool try_scene(Take *take, const Registry *registry, const char *scene, const char *strategy) {
    g_autofree char *file = g_strdup_printf(SOURCE_DIR "/scenes/%s.json", scene);
    g_autofree char *plan = g_strconcat("strategies=", strategy, NULL);
    *take = (Take){tree_read(file, NULL)};
    for (const char *const *change =
             (const char *[]){plan, "film.width=10", "film.height=7", "render.max_depth=5", NULL};
         *change; change++)
        assert_true(tree_set(take->tree, *change, "test", NULL));
    return take_build(take, registry, NULL);
}

static void strike(Take *take) {
    take_strike(take);
    g_clear_pointer(&take->tree, tree_free);
}

static bool stop_at_the_end(double done, void *data) {
    (void)data;
    return done < 0.9;
}

static GBytes *finish(Render *render, const Take *take, uint32_t passes) {
    assert_int_equal(session_run(render, &(Settings){.passes = passes}, 0, NULL, NULL, NULL), SESSION_GOOD);
    g_autoptr(Image) image = session_image(render, take->scene, take->plan);
    return image_encode(image, "a.exr", NULL);
}

static Render *restored(const Take *take, GBytes *bytes, GError **error) {
    g_autoptr(Render) render = render_new(take->scene, take->plan, 2, NULL);
    Checkpoint checkpoint;
    return checkpoint_open(&checkpoint, bytes, "saved", error) &&
                   checkpoint_restore(&checkpoint, render, SIGNATURE, error)
               ? g_steal_pointer(&render)
               : NULL;
}

/* The break comes within a pass, and within an epoch whose lesson the last pass depends on. */
static void assert_resumes(const Take *take, uint32_t before, uint32_t passes) {
    g_autoptr(Render) whole = render_new(take->scene, take->plan, 1, NULL);
    g_autoptr(GBytes) expected = finish(whole, take, passes);
    g_autoptr(Render) first = render_new(take->scene, take->plan, 1, NULL);
    g_bytes_unref(finish(first, take, before));
    if (!render_is_single(first))
        render_pass(first, stop_at_the_end, NULL);
    g_autoptr(GBytes) saved = checkpoint_encode(first, SIGNATURE);
    g_autoptr(Render) second = restored(take, saved, NULL);
    assert_non_null(second);
    g_autoptr(GBytes) found = finish(second, take, passes);
    if (!g_bytes_equal(found, expected))
        fail_msg("%s resumes to other bytes", take->plan->summary);
}

static void every_strategy_resumes_to_the_same_bytes(void **state) {
    const Registry *registry = *state;
    for (guint k = 0; k < registry->plugins->len; k++) {
        const sheaf_plugin *plugin = ((const Registered *)registry->plugins->pdata[k])->plugin;
        if (plugin->kind != SHEAF_STRATEGY || (SANITIZED && !strategy_of(plugin)->walker))
            continue;
        Take take = {0};
        for (const char *const *scene = SCENES; !try_scene(&take, registry, *scene, plugin->name);
             strike(&take))
            if (!*++scene)
                fail_msg("no scene suits %s", plugin->name);
        const bool is_long = strategy_of(plugin)->walker && !SANITIZED;
        assert_resumes(&take, is_long ? 4 : 1, is_long ? 11 : 3);
        strike(&take);
    }
}

static void so_do_plans_of_many_shares(void **state) {
    for (const char *const *plan = (const char *[]){"auto", "path+splat", "residual,auto", NULL}; *plan;
         plan++) {
        Take take;
        assert_true(try_scene(&take, *state, "rigs/floor-caustic", *plan));
        assert_resumes(&take, 5, 11);
        strike(&take);
    }
}

/* With a checksum that is right again, so that the later checks are reached. */
static void assert_refuses_change(const Take *take, GBytes *saved, const char *entry, size_t offset,
                                  const char *cause) {
    const char *bytes = g_bytes_get_data(saved, NULL);
    GString *changed = g_string_new_len(bytes, (gssize)(g_bytes_get_size(saved) - sizeof(uint32_t)));
    char *found = memmem(changed->str, changed->len, entry, strlen(entry));
    assert_non_null(found);
    memset(found + offset, 0xff, sizeof(uint64_t));
    g_autoptr(GBytes) sealed = seal_end(changed);
    g_autoptr(GError) error = NULL;
    assert_null(restored(take, sealed, &error));
    assert_contains(error->message, cause);
}

static void values_that_would_do_harm_are_refused(void **state) {
    enum { LENGTH = 64, VALUES = 72, STANDING = 16 };
    Take take;
    assert_true(try_scene(&take, *state, "rigs/floor-caustic", "residual,auto"));
    Render *render = render_new(take.scene, take.plan, 1, NULL);
    g_bytes_unref(finish(render, &take, 2));
    g_autoptr(GBytes) saved = checkpoint_encode(render, SIGNATURE);
    render_free(render);
    assert_refuses_change(&take, saved, "sheafckp", 8, "has version");
    assert_refuses_change(&take, saved, SIGNATURE, 0, "of another scene");
    assert_refuses_change(&take, saved, "plan", VALUES, "was begun with the plan");
    assert_refuses_change(&take, saved, "film", LENGTH, "does not fit");
    assert_refuses_change(&take, saved, "rates 0", VALUES, "does not fit");
    assert_refuses_change(&take, saved, "course", VALUES, "does not fit");
    assert_refuses_change(&take, saved, "sheaf.visibility", VALUES + STANDING + 12, "does not fit");
    strike(&take);
}

static int load(void **state) {
    *state = registry_load((const char *[]){NULL}, NULL);
    return !*state;
}

static int unload(void **state) {
    registry_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_resumes_to_the_same_bytes),
        cmocka_unit_test(so_do_plans_of_many_shares),
        cmocka_unit_test(values_that_would_do_harm_are_refused),
    };
    return cmocka_run_group_tests(tests, load, unload);
}
