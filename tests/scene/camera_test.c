#include "fixture.h"

/* A point in render space as x and y in pixels, and depth. */
static sheaf_vec3 project(const sheaf_scene *scene, float x, float y, float z) {
    sheaf_vec3 h = mat3_apply(&scene->camera->to_image, vec3_of(x, y, z));
    assert_vec3(mat3_apply(&scene->camera->from_image, h), x, y, z);
    return vec3_of(h.x / h.z, h.y / h.z, h.z);
}

static void the_field_of_view_spans_the_shorter_side(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'film': {'width': 8, 'height': 4}, 'camera': {'fov': 90}");
    assert_vec3(project(scene, 0, 0, -3), 4, 2, 3);
    assert_vec3(project(scene, 3, 3, -3), 6, 0, 3);
    assert_near(scene->camera->pixels_per_steradian, 4, 1e-6);
    assert_vec3(project(build("'film': {'width': 4, 'height': 8}, 'camera': {'fov': 90}"), 3, 3, -3), 4, 2,
                3);
}

static void a_look_at_camera_is_right_handed(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'film': {'width': 4, 'height': 4}, 'camera': {'from': [1, 2, 3], "
                                     "'to': [9, 2, 3], 'up': [1, 0, 5], 'fov': 90}");
    assert_vec3(project(scene, 2, -2, 1), 4, 1, 2);
    assert_vec3(fixture.scene->eye, 1, 2, 3);
}

static void a_scaled_mirror_keeps_true_depths(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'film': {'width': 4, 'height': 4}, 'camera': {'fov': 90, "
                                     "'transform': [{'scale': [-7, 7, 7]}, {'translate': [0, 0, 5]}]}");
    assert_vec3(project(scene, 2, 1, 2), 0, 1, 2);
    assert_near(scene->camera->pixels_per_steradian, 4, 1e-6);
    assert_vec3(fixture.scene->eye, 0, 0, 5);
}

static void a_window_crops_the_screen(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene =
        build("'film': {'width': 4, 'height': 4}, 'camera': {'fov': 90, 'window': [0, 1, -0.5, 0]}");
    assert_vec3(project(scene, 0, 0, -2), 0, 0, 2);
    assert_vec3(project(scene, 2, -1, -2), 4, 4, 2);
}

static const sheaf_filter *const *filters(const char *object) {
    g_autofree char *members = g_strdup_printf("'film': {'filter': %s}", object);
    return build(members)->filter;
}

/* At the middle of the step that starts at the offset. */
static double weight_after(const sheaf_filter *filter, double offset) {
    return filter->weight[(int)((offset + filter->span / 2.0) * SHEAF_FILTER_STEPS)];
}

static void filters_are_symmetric_and_sum_to_one(G_GNUC_UNUSED void **state) {
    const struct {
        const char *object;
        uint32_t span;
    } cases[] = {{"{}", 3},
                 {"{'type': 'box'}", 1},
                 {"{'type': 'triangle'}", 4},
                 {"{'type': 'mitchell'}", 4},
                 {"{'type': 'sinc'}", 8},
                 {"{'radius': 0.01}", 1},
                 {"{'radius': 8, 'sigma': 0.01}", 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const sheaf_filter *filter = filters(cases[i].object)[0];
        assert_int_equal(filter->span, cases[i].span);
        uint32_t steps = filter->span * SHEAF_FILTER_STEPS;
        double sum = 0;
        for (uint32_t k = 0; k < steps; k++) {
            assert_near(filter->weight[k], filter->weight[steps - 1 - k], 0);
            sum += filter->weight[k];
        }
        assert_near(sum / SHEAF_FILTER_STEPS, 1, 1e-7);
    }
}

static void filters_have_their_shapes(G_GNUC_UNUSED void **state) {
    const sheaf_filter *const *box = filters("{'type': 'box', 'radius': [0.5, 0.7]}");
    for (int k = 0; k < SHEAF_FILTER_STEPS; k++)
        assert_near(box[0]->weight[k], 1, 0);
    assert_int_equal(box[1]->span, 2);
    assert_near(weight_after(box[1], 44 / 64.0), 0.8 / 1.4, 1e-6);
    assert_near(weight_after(box[1], 45 / 64.0), 0, 0);

    double x = 0.5 + 0.5 / SHEAF_FILTER_STEPS;
    assert_near(weight_after(filters("{'type': 'triangle'}")[0], 0.5), (2 - x) / 4, 1e-6);
    double area = sqrt(SHEAF_PI / 2) * erf(1.5 * sqrt(2)) - 3 * exp(-4.5);
    assert_near(weight_after(filters("{}")[0], 0.5), (exp(-2 * x * x) - exp(-4.5)) / area, 1e-4);
    const sheaf_filter *mitchell = filters("{'type': 'mitchell'}")[0];
    assert_near(weight_after(mitchell, 0.5), (7 * pow(x, 3) - 12 * x * x + 16 / 3.0) / 6, 1e-4);
    double y = x + 1;
    assert_near(weight_after(mitchell, 1.5), (-7 / 3.0 * pow(y, 3) + 12 * y * y - 20 * y + 32 / 3.0) / 6,
                1e-4);
    const sheaf_filter *sinc = filters("{'type': 'sinc'}")[0];
    assert_near(weight_after(sinc, 1.5) / weight_after(sinc, 0),
                3 * sin(SHEAF_PI * y) * sin(SHEAF_PI * y / 3) / pow(SHEAF_PI * y, 2), 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_of_view_spans_the_shorter_side),
        cmocka_unit_test(a_look_at_camera_is_right_handed),
        cmocka_unit_test(a_scaled_mirror_keeps_true_depths),
        cmocka_unit_test(a_window_crops_the_screen),
        cmocka_unit_test(filters_are_symmetric_and_sum_to_one),
        cmocka_unit_test(filters_have_their_shapes),
    };
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
