/* Changes that must leave the picture as it is. */
#include "registry/module.h"
#include "transport/scenes.h"

#define LIT_ROOM BALL_ROOM "render.max_depth=4; film={'width': 40, 'height': 40};"
#define ADAPTIVE "render.adaptive=true;"

/* The ball holds no fog, so what is left of it is a hollow. */
static void glass_of_index_one_is_not_there(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"auto", "hourglass+meridian,auto"};
    const char *scene = BALL_SCENE "render.paths=L S* V S* E; camera.to.1=-2.5; camera.fov=35;";
    Estimate hollow =
        estimate(8, "%s shapes.0.material=" INTERFACE "; shapes.0.inside=null; strategies=path", scene);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(8, "%s shapes.0.material.eta=1.0001; strategies=%s", scene, plans[k]), hollow,
                    0.003, "index 1.0001, %s", plans[k]);
}

/* Several tiles, and passes of three epochs. */
static void threads_change_no_byte(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"auto", "path+splat", "hourglass+meridian"};
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++) {
        g_autoptr(Setup) setup =
            setup_new(BALL_ROOM "film={'width': 70, 'height': 18}; strategies=%s", plans[k]);
        g_autoptr(GBytes) one = setup_picture(setup, 5, 1, 10);
        g_autoptr(GBytes) two = setup_picture(setup, 5, 2, 10);
        g_autoptr(GBytes) seven = setup_picture(setup, 5, 7, 10);
        g_autoptr(GBytes) reseeded = setup_picture(setup, 5 + (1ULL << 32U), 1, 10);
        assert_true(g_bytes_equal(one, two));
        assert_true(g_bytes_equal(one, seven));
        assert_false(g_bytes_equal(one, reseeded));
    }
}

static bool until(double done, void *limit) {
    return done < *(double *)limit;
}

static void an_abandoned_pass_leaves_no_trace(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(BALL_ROOM "render.adaptive=true");
    g_autoptr(Render) render = setup_start(setup, 0, 1);
    assert_true(render_pass(render, NULL, NULL));
    for (unsigned pass = 1; pass < 12; pass++) {
        double limit = 0.07 * pass;
        g_autoptr(GBytes) before = picture_of(setup, render);
        assert_false(render_pass(render, until, &limit));
        g_autoptr(GBytes) after = picture_of(setup, render);
        assert_int_equal(render_passes(render), pass);
        assert_true(g_bytes_equal(before, after));
        assert_true(render_pass(render, NULL, NULL));
    }
    g_autoptr(GBytes) interrupted = picture_of(setup, render);
    g_autoptr(GBytes) straight = setup_picture(setup, 0, 1, 12);
    assert_true(g_bytes_equal(interrupted, straight));
}

/* A ball over a floor, under a point light and a panel. */
static Estimate moved(double scale, double shift) {
    g_autofree char *place =
        g_strdup_printf("[{'scale': %g}, {'translate': [%g, %g, %g]}]", scale, shift, shift, shift);
    return estimate(
        1,
        BALL_ROOM
        "shapes.2=" PANEL "; shapes.2.corner.0=2;"
        "shapes.0.transform=%s; shapes.1.transform=%s; shapes.2.transform=%s; lights.0.transform=%s;"
        "lights.0.intensity=%g; media.fog.sigma_s=%g; media.fog.sigma_a=%g;"
        "camera.from=[%.9g, %.9g, %.9g]; camera.to=[%.9g, %.9g, %.9g];",
        place, place, place, place, 10 * scale * scale, 0.1 / scale, 0.1 / scale, shift, shift,
        shift - 6 * scale, shift, shift - scale, shift);
}

static void units_and_origin_do_not_matter(G_GNUC_UNUSED void **state) {
    Estimate plain = moved(1, 0);
    expect_same(moved(1000, 0), plain, 0.005, "scaled by 1000");
    expect_same(moved(0.001, 0), plain, 0.005, "scaled by 0.001");
    expect_same(moved(1, 5000), plain, 0.005, "moved by 5000");
}

/* A few simple shapes are tested one by one. Behind a crowd that no light reaches, they go into the tree. */
static Estimate behind_a_crowd(unsigned count) {
    g_autoptr(GString) crowd = g_string_new(NULL);
    while (count--)
        g_string_append(crowd, SPHERE("0, -500, 0", 10, BLACK) ",");
    return estimate(2,
                    BALL_ROOM "shapes=[%s" BALL
                              "," FLOOR(-2.5) "," PANEL "]; lights.0.position.1=3;"
                                              "lights.0.type=spot; lights.0.direction=[0, -1, 0];",
                    crowd->str);
}

static void listed_shapes_and_the_tree_agree(G_GNUC_UNUSED void **state) {
    expect_same(behind_a_crowd(40), behind_a_crowd(0), 0.005, "tree against list");
}

static void instruction_sets_agree(G_GNUC_UNUSED void **state) {
    static const char *const wider[] = {"avx2", "avx512"};
    g_autofree char *chosen = g_strdup(module_isa(NULL));
    g_setenv("SHEAF_ISA", "baseline", true);
    Estimate baseline = estimate(1, BALL_ROOM);
    for (size_t k = 0; k < G_N_ELEMENTS(wider); k++) {
        g_autofree char *built = g_build_filename(module_home(), "host", wider[k], NULL);
        g_setenv("SHEAF_ISA", wider[k], true);
        if (module_isa(NULL) && g_file_test(built, G_FILE_TEST_IS_DIR))
            expect_same(estimate(1, BALL_ROOM), baseline, 0.005, "%s against baseline", wider[k]);
    }
    g_setenv("SHEAF_ISA", chosen, true);
}

/* Each cut falls between paths of one class, and against `naive` it must fall in the right place. */
static void depths_partition_the_image(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"path+splat", "hourglass+meridian,path"};
    const char *scene = ROOM "materials.it=" GLASS ";";
    Estimate shallow = estimate(8, "%s render.max_depth=2; strategies=naive", scene);
    Estimate deep = estimate(24, "%s render.min_depth=3; strategies=naive", scene);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++) {
        Estimate first = estimate(3, "%s render.max_depth=2; strategies=%s", scene, plans[k]);
        Estimate rest = estimate(8, "%s render.min_depth=3; strategies=%s", scene, plans[k]);
        expect_same(first, shallow, 0.01, "depth up to 2, %s", plans[k]);
        expect_same(rest, deep, 0.03, "depth from 3, %s", plans[k]);
        expect_same(estimate_sum(first, rest), estimate(3, "%s strategies=%s", scene, plans[k]), 0.01,
                    "both depths, %s", plans[k]);
    }
}

/* Rates are learnt from earlier samples, which must not tilt the mean. With so many pixels, some rates
 * fall below 1. */
static void learning_changes_only_the_noise(G_GNUC_UNUSED void **state) {
    expect_same(estimate(10, LIT_ROOM ADAPTIVE), estimate(4, LIT_ROOM), 0.01, "adaptive, auto");
    expect_same(estimate(10, LIT_ROOM ADAPTIVE "strategies=path+splat"),
                estimate(2, LIT_ROOM "strategies=path+splat"), 0.01, "adaptive, path+splat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(glass_of_index_one_is_not_there),
        cmocka_unit_test(threads_change_no_byte),
        cmocka_unit_test(an_abandoned_pass_leaves_no_trace),
        statistical_test(units_and_origin_do_not_matter),
        statistical_test(listed_shapes_and_the_tree_agree),
        statistical_test(instruction_sets_agree),
        statistical_test(depths_partition_the_image),
        statistical_test(learning_changes_only_the_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
