/* `residual` against `path`, whatever its memory holds; and what that memory keeps through a change. */
#include "../../plugins/strategies/residual/store.h"
#include "base/output.h"
#include "support/command.h"
#include "support/estimate.h"
#include <sheaf/walker.h>

#define PANEL(x, z, colour)                                                                          \
    "{'type': 'rectangle', 'position': [" #x ", 3, " #z "], 'direction': [0, -1, 0], 'width': 0.4, " \
    "'height': 0.4, 'radiance': " colour "}, "

/* Shape 1 shades the floor. */
#define ROOM                                                                                              \
    "film={'width': 24, 'height': 16}; camera={'from': [0, 2.5, 5], 'to': [0, 0, 0], 'fov': 40};"         \
    "render.paths=L D S* E; strategies=residual; parameters.residual.receiver_size=3;"                    \
    "lights=[" PANEL(-2, 0, "[30, 2, 2]") PANEL(0, -2, "[2, 30, 2]") PANEL(2, 0, "[2, 2, 30]") PANEL(     \
        0, 1,                                                                                             \
        "[9, 9, 0]") "{'type': 'point', 'position': [1, 2, 2], 'intensity': [0, 1, 1]},"                  \
                     "{'type': 'spot', 'position': [-1, 3, 1], 'direction': [0, -1, 0], 'angle': 30, "    \
                     "'intensity': 3},"                                                                   \
                     "{'type': 'disc', 'position': [-3, 1, -1], 'direction': [1, 0, 0], 'radius': 0.3, "  \
                     "'radiance': 9}];"                                                                   \
                     "shapes=[{'type': 'quad', 'corner': [-5, 0, -5], 'u': [0, 0, 10], 'v': [10, 0, 0]}," \
                     "{'type': 'quad', 'corner': [-1.5, 1, -0.5], 'u': [0, 0, 1.5], 'v': [2, 0, 0]},"     \
                     "{'type': 'sphere', 'center': [1.5, 0.5, 0.5], 'radius': 0.5},"                      \
                     "{'type': 'sphere', 'center': [3, 2, -2], 'radius': 0.3, 'light': {'type': 'area', " \
                     "'radiance': 9}}];"
#define MOVED "shapes.1.transform=[{'translate': [0.7, 0, 0]}];"
#define UNSHADED "shapes.1.opacity=0;" /* which no bounds show */

static Store *open_store(const Setup *setup, Recollection *recollection) {
    const sheaf_object *walker = g_array_index(setup->plan->shares, Share, 0).walker;
    return recollection_open(recollection, walker_of(walker)->keeper, walker->self, NULL)->bytes;
}

/* Returns the picture. */
static GBytes *teach(Recollection *recollection, const char *changes, unsigned passes, unsigned threads) {
    g_autoptr(Setup) setup = setup_new(ROOM "render.adaptive=false; %s", changes);
    g_autoptr(Render) render = setup_start(setup, 0, threads);
    assert_true(render_remember(render, recollection, NULL));
    return picture_after(setup, render, passes);
}

static Recollection *taught(const char *changes) {
    Recollection *recollection = recollection_new();
    g_bytes_unref(teach(recollection, changes, 16, 1));
    return recollection;
}

static void save(const Recollection *recollection, const char *file) {
    g_autoptr(GBytes) bytes = recollection_encode(recollection);
    assert_true(output_write(file, bytes, NULL));
}

/* As the next render of the changed room would find it. */
static Store *reopen(Recollection *recollection, const char *changes) {
    g_autoptr(Setup) setup = setup_new(ROOM "%s", changes);
    return open_store(setup, recollection);
}

static Rows rows_in(const Store *store, size_t receiver) {
    return rows_of(receiver_in(store, receiver), store->emitters);
}

static void invert(Store *store) {
    for (size_t k = 0; k < (size_t)store->count * store->emitters; k++)
        rows_in(store, k / store->emitters).visibility[k % store->emitters] ^= FULLY_VISIBLE;
}

static void it_agrees_with_path_whatever_it_remembers(void **state) {
    g_autoptr(Recollection) right = taught("");
    g_autoptr(Recollection) moved = taught(MOVED);
    g_autoptr(Recollection) stale = taught(UNSHADED);
    save(right, "right");
    save(moved, "revoked");
    save(stale, "stale");
    invert(reopen(right, ""));
    save(right, "inverted");
    Estimate path = estimate(48, ROOM "strategies=path");
    expect_same(estimate(8, ROOM), path, 0.002, "no memory");
    static const char *const files[] = {"right", "revoked", "stale", "inverted"};
    for (size_t k = 0; k < G_N_ELEMENTS(files); k++)
        expect_same(estimate_remembering(files[k], 8, ROOM), path, 0.004, "%s memory", files[k]);
    g_autoptr(Setup) preview = setup_new(ROOM "strategies=residual-preview");
    assert_string_equal(preview->plan->label, "biased");
    for (size_t k = 0; k < 2; k++) {
        Estimate seen = estimate_remembering(k ? "inverted" : "right", 1, ROOM "strategies=residual-preview");
        assert_of_estimates((fabs(estimate_mean(seen) / estimate_mean(path) - 1) > 0.1) == k);
    }
    assert_int_equal(count_misses(state), 0);
}

static void it_agrees_on_gloss_in_fog_and_in_a_mirror(void **state) {
    (void)state;
    static const char hard[] =
        "shapes.0.material={'type': 'conductor', 'alpha': 0.3}; shapes.1.opacity=0.7;"
        "shapes.2.material={'type': 'conductor'}; shapes.3.center=[-1, 0.4, 1.5]; shapes.3.light.radiance=1;"
        "media.fog={'type': 'homogeneous', 'sigma_s': 0.1}; medium=fog;";
    expect_same(estimate(16, ROOM "%s", hard), estimate(48, ROOM "%s strategies=path", hard), 0.01, "hard");
}

static void threads_change_neither_the_image_nor_the_memory(void **state) {
    (void)state;
    GBytes *pictures[2], *memories[2];
    for (unsigned k = 0; k < 2; k++) {
        g_autoptr(Recollection) recollection = recollection_new();
        pictures[k] = teach(recollection, "film.width=130; film.height=24", 3, 1 + 2 * k);
        memories[k] = recollection_encode(recollection);
    }
    assert_true(g_bytes_equal(pictures[0], pictures[1]) && g_bytes_equal(memories[0], memories[1]));
    for (unsigned k = 0; k < 2; k++) {
        g_bytes_unref(pictures[k]);
        g_bytes_unref(memories[k]);
    }
}

typedef struct {
    double receivers, trusted, visibility;
} Census;

static Census census(const Store *store) {
    Census sums = {store->count};
    for (size_t k = 0; k < (size_t)store->count * store->emitters; k++) {
        const Rows rows = rows_in(store, k / store->emitters);
        sums.trusted += rows.trust[k % store->emitters] > 0;
        sums.visibility += rows.visibility[k % store->emitters];
    }
    return sums;
}

static void only_a_move_revokes_trust_and_only_near_itself(void **state) {
    (void)state;
    g_autoptr(Recollection) recollection = taught("parameters.residual.receiver_size=1");
    const Census first = census(reopen(recollection, ""));
    static const char *const harmless[] = {"lights.1.radiance=[5, 0, 70]", "lights.0.radiance=0", "",
                                           "shapes.0.material={'type': 'diffuse', 'reflectance': 0.1}",
                                           "camera.from=[30.3, 7, 5]"};
    for (size_t k = 0; k < G_N_ELEMENTS(harmless); k++)
        assert_near(census(reopen(recollection, harmless[k])).trusted, first.trusted, 0);

    const Census shaded = census(reopen(recollection, "shapes.2.center.0=1.6"));
    assert_true(shaded.trusted < first.trusted && shaded.trusted > 0.7 * first.trusted);
    const Census relit = census(reopen(recollection, "shapes.2.center.0=1.6; lights.1.position.0=0.1"));
    assert_near(relit.trusted / shaded.trusted, 7 / 8.0, 0.06);
    assert_near(relit.visibility, first.visibility, 0);

    const Store *remeshed = reopen(recollection, "shapes.1={'type': 'sphere'}");
    assert_true(first.receivers > 20 && remeshed->count == 0);
}

/* The pairs that a move spares are as right as they were. */
static void what_stays_trusted_is_still_true(void **state) {
    (void)state;
    g_autoptr(Recollection) old = taught("");
    g_autoptr(Recollection) fresh = taught(MOVED);
    const Store *spared = reopen(old, MOVED), *truth = reopen(fresh, MOVED);
    unsigned flipped[2] = {0};
    for (size_t k = 0; k < (size_t)spared->count * truth->count; k++) {
        const size_t a = k / truth->count, b = k % truth->count;
        const bool same = keys_equal(&receiver_in(spared, a)->key, &receiver_in(truth, b)->key);
        for (size_t id = 0; same && id < truth->emitters; id++)
            flipped[rows_in(spared, a).trust[id] > 0] +=
                abs(rows_in(spared, a).visibility[id] - rows_in(truth, b).visibility[id]) >
                0.9 * FULLY_VISIBLE;
    }
    assert_true(flipped[false] > 5);
    assert_int_equal(flipped[true], 0);
}

static void a_conflict_is_revised_after_the_pass_that_met_it(void **state) {
    (void)state;
    g_autoptr(Recollection) recollection = taught("");
    Store *store = reopen(recollection, "");
    const Census right = census(store);
    invert(store);
    const Census wrong = census(store);
    g_autoptr(GBytes) surprised = teach(recollection, "", 1, 1);
    const float *pixels = g_bytes_get_data(surprised, NULL);
    float least = 0;
    for (size_t k = 0; k < g_bytes_get_size(surprised) / sizeof *pixels; k++)
        least = fminf(least, pixels[k]);
    assert_true(least < 0);
    const Census revised = census(reopen(recollection, ""));
    assert_true(fabs(revised.visibility - right.visibility) <
                0.5 * fabs(wrong.visibility - right.visibility));
}

static void it_keeps_to_its_budget_and_forgets_what_is_out_of_sight(void **state) {
    (void)state;
    static const char tight[] = "parameters.residual.budget=0.004;";
    g_autoptr(Recollection) recollection = taught(tight);
    g_autoptr(GBytes) file = recollection_encode(recollection);
    assert_in_range(g_bytes_get_size(file), 3000, 4194);
    static const char turned[] =
        "parameters.residual.budget=0.004; camera.from=[4, 1, 4]; camera.to=[4, 0, 3]";
    for (int frame = 0; frame < 5; frame++)
        g_bytes_unref(teach(recollection, turned, 1, 1));
    const Store *store = reopen(recollection, turned);
    assert_true(store->count > 10);
    for (size_t k = 0; k < store->count; k++)
        assert_int_equal(receiver_in(store, k)->epoch, 6);
    expect_same(estimate(4, ROOM "parameters.residual.budget=0"), estimate(4, ROOM "%s", tight), 0.004,
                "budget");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_agrees_with_path_whatever_it_remembers),
        statistical_test(it_agrees_on_gloss_in_fog_and_in_a_mirror),
        cmocka_unit_test(threads_change_neither_the_image_nor_the_memory),
        cmocka_unit_test(only_a_move_revokes_trust_and_only_near_itself),
        cmocka_unit_test(what_stays_trusted_is_still_true),
        cmocka_unit_test(a_conflict_is_revised_after_the_pass_that_met_it),
        statistical_test(it_keeps_to_its_budget_and_forgets_what_is_out_of_sight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
