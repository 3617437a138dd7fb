#include <glib/gstdio.h>

#include "fixture.h"

#define TRIANGLE "'type': 'mesh', 'positions': [0,0,0, 1,0,0, 0,1,0], 'indices': [0,1,2]"
#define DOWN ", 'normals': [0,0,-2, 0,0,-2, 0,0,-2]"
#define MIRROR ", 'transform': [{'scale': [-1, 1, 1]}]"

static const sheaf_shape *shape_of(const char *members) {
    g_autofree char *scene = g_strdup_printf("'shapes': [{%s}]", members);
    const sheaf_scene *view = build(scene);
    return view->shape_count ? view->shapes[0] : NULL;
}

static sheaf_vec3 facing(const sheaf_shape *shape, size_t triangle) {
    const uint32_t *corner = shape->indices + 3 * triangle;
    const sheaf_vec3 *p = shape->positions;
    return vec3_unit(vec3_cross(vec3_sub(p[corner[1]], p[corner[0]]), vec3_sub(p[corner[2]], p[corner[0]])));
}

static void steps_apply_in_order(G_GNUC_UNUSED void **state) {
    const sheaf_shape *shape = shape_of("'type': 'sphere', 'center': [1, 0, 0], 'transform': [{'scale': 2}, "
                                        "{'rotate': [90, 0, 0, 3]}, {'translate': [5, 0, 0]}]");
    assert_vec3(shape->centre, 5, 2, 0);
    assert_near(shape->radius, 2, 1e-6);
    assert_true(shape->round);
    shape =
        shape_of("'type': 'sphere', 'center': [1, 0, 0], 'transform': [0,-2,0,5, 2,0,0,0, 0,0,2,0, 0,0,0,1]");
    assert_vec3(shape->centre, 5, 2, 0);
}

static void a_far_scene_keeps_its_precision(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'camera': {'from': [1e9, 0, 0]}, 'shapes': [{" TRIANGLE
                                     ", 'transform': [{'translate': [1000000000.001, 0, 0]}]}]");
    assert_vec3(scene->shapes[0]->positions[1], 1.001, 0, 0);
}

static void an_ellipsoid_is_bounded_and_invertible(G_GNUC_UNUSED void **state) {
    const sheaf_shape *shape = shape_of(
        "'type': 'sphere', 'flip': true, 'transform': [{'scale': [3, 1, 2]}, {'rotate': [90, 0, 0, 1]}]");
    assert_false(shape->round);
    assert_true(shape->inverted);
    assert_near(shape->radius, 3, 1e-6);
    assert_vec3(mat3_apply(&shape->from_unit, vec3_of(1, 0, 0)), 0, 3, 0);
    assert_vec3(mat3_apply(&shape->to_unit, vec3_of(0, 3, 1)), 1, 0, 0.5);
}

static void triangles_face_outside(G_GNUC_UNUSED void **state) {
    const struct {
        const char *members;
        double z;
    } cases[] = {
        {TRIANGLE, 1},
        {TRIANGLE MIRROR, 1},
        {TRIANGLE ", 'transform': [{'scale': [1, 1, -1]}]", -1},
        {TRIANGLE ", 'flip': true", -1},
        {TRIANGLE MIRROR ", 'flip': true", -1},
        {TRIANGLE DOWN, -1},
        {TRIANGLE DOWN MIRROR, -1},
        {TRIANGLE DOWN ", 'flip': true", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const sheaf_shape *shape = shape_of(cases[i].members);
        assert_vec3(facing(shape, 0), 0, 0, cases[i].z);
        if (shape->normals)
            assert_vec3(shape->normals[1], 0, 0, cases[i].z);
    }
}

static void normals_stay_normal_under_a_stretch(G_GNUC_UNUSED void **state) {
    const sheaf_shape *shape =
        shape_of(TRIANGLE ", 'normals': [6,0,4, 0,0,0, 0,0,1], 'transform': [{'scale': [2, 1, 1]}]");
    assert_vec3(shape->normals[0], 0.6, 0, 0.8);
    assert_vec3(shape->normals[1], 0, 0, 0);
}

static void a_quad_is_two_bounded_triangles(G_GNUC_UNUSED void **state) {
    const sheaf_shape *shape =
        shape_of("'type': 'quad', 'corner': [1, 1, 1], 'u': [0, 0, 6], 'v': [8, 0, 0]");
    assert_int_equal(shape->triangle_count, 2);
    assert_vec3(facing(shape, 0), 0, 1, 0);
    assert_vec3(facing(shape, 1), 0, 1, 0);
    assert_vec3(shape->centre, 5, 1, 4);
    assert_near(shape->radius, 5, 1e-5);
}

static void what_has_no_area_is_dropped(G_GNUC_UNUSED void **state) {
    const sheaf_shape *shape = shape_of(
        "'type': 'mesh', 'positions': [0,0,0, 1,0,0, 0,1,0, 3,0,0], 'indices': [0,0,1, 0,1,3, 1,2,0], "
        "'transform': [{'rotate': [33, 1, 2, 3]}, {'translate': [900, 0, 0]}]");
    assert_int_equal(shape->triangle_count, 1);
    assert_int_equal(shape->indices[0], 1);
    assert_null(shape_of("'type': 'sphere', 'radius': 0, 'light': {'type': 'area'}"));
    assert_int_equal(fixture.scene->view.light_count, 0);
    assert_null(shape_of("'type': 'quad', 'corner': [0, 0, 0], 'u': [1, 0, 0], 'v': [2, 0, 0]"));
    assert_null(shape_of("'type': 'mesh', 'positions': [], 'indices': []"));
    assert_non_null(shape_of(TRIANGLE ", 'transform': [{'scale': 1e-8}]"));
    assert_non_null(shape_of("'type': 'sphere', 'radius': 1e-8"));
}

static void files_start_from_the_scenes_folder(G_GNUC_UNUSED void **state) {
    g_autofree char *folder = g_dir_make_tmp("sheaf-XXXXXX", NULL);
    g_autofree char *mesh = g_build_filename(folder, "caf\u00e9 1.ply", NULL);
    g_autofree char *scene = g_build_filename(folder, "a.json", NULL);
    assert_true(
        g_file_set_contents(mesh,
                            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                            "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
                            "end_header\n0 0 0\n1 0 0\n0 7 0\n3 0 1 2\n",
                            -1, NULL));
    fixture.file = scene;
    const sheaf_shape *shape = shape_of("'type': 'ply', 'file': '.\\\\caf\u00e9 1.ply'");
    fixture.file = "a.json";
    assert_vec3(shape->positions[2], 0, 7, 0);
    assert_int_equal(g_remove(mesh) | g_rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_apply_in_order),
        cmocka_unit_test(a_far_scene_keeps_its_precision),
        cmocka_unit_test(an_ellipsoid_is_bounded_and_invertible),
        cmocka_unit_test(triangles_face_outside),
        cmocka_unit_test(normals_stay_normal_under_a_stretch),
        cmocka_unit_test(a_quad_is_two_bounded_triangles),
        cmocka_unit_test(what_has_no_area_is_dropped),
        cmocka_unit_test(files_start_from_the_scenes_folder),
    };
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
