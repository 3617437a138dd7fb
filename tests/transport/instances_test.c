/* Instances that share their meshes, beside the same ones as copies. */
#include <math.h>

#include "formats/read.h"
#include "render/take.h"
#include "support/estimate.h"

/* So many of one object are shared, and half as many are copied. */
enum { SIDE = 10, RINGS = 20, PIXELS = 48 * 32 };

/* A closed ball, far from the origin of its object. */
static void add_globe(GString *text) {
    GString *lists[] = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    for (int k = 0; k < (RINGS + 1) * (RINGS + 1); k++) {
        const int ring = k / (RINGS + 1), sector = k % (RINGS + 1), below = k + RINGS + 1;
        const double down = G_PI * ring / RINGS, turn = 2 * G_PI * (sector % RINGS) / RINGS;
        const double radius = ring % RINGS ? sin(down) : 0;
        g_string_append_printf(lists[0], ",%.5f,%.5f,%.5f", radius * cos(turn), cos(down),
                               radius * sin(turn));
        g_string_append_printf(lists[1], ",%g,%g", (double)sector / RINGS, (double)ring / RINGS);
        if (ring < RINGS && sector < RINGS)
            g_string_append_printf(lists[2], ",%d,%d,%d,%d,%d,%d", k, k + 1, below, k + 1, below + 1, below);
    }
    g_string_append_printf(
        text,
        "{'type': 'mesh', 'material': 'skin', 'positions': [%s], 'normals': [%s], 'uvs': [%s], "
        "'indices': [%s], 'transform': [{'translate': [1e6, 0, 0]}]}",
        lists[0]->str + 1, lists[0]->str + 1, lists[1]->str + 1, lists[2]->str + 1);
    for (size_t k = 0; k < G_N_ELEMENTS(lists); k++)
        g_string_free(lists[k], true);
}

/* Every other one is mirrored, and all are turned and sheared. The first lies around the origin. */
static Setup *crowd(int objects, const char *more) {
    g_autoptr(GString) text = g_string_new("objects={};");
    for (int k = 0; k < objects; k++) {
        g_string_append_printf(text, "objects.o%d=[", k);
        add_globe(text);
        g_string_append(text,
                        ", {'type': 'sphere', 'center': [1e6, 1.3, 0], 'radius': 0.3}, {'type': 'quad', "
                        "'corner': [1e6, 0, 1.1], 'u': [1, 0, 0], 'v': [0, 1, 0], 'material': 'leaf'}];");
    }
    g_string_append(text, "shapes=[");
    for (int k = 0; k < SIDE * SIDE; k++)
        g_string_append_printf(
            text,
            "%s{'type': 'instance', 'object': 'o%d', 'transform': [{'translate': [-1e6, 0, 0]}, "
            "{'rotate': [%d, 1, 2, 3]}, {'scale': [%g, 0.6, 1.3]}, {'translate': [%d, 0, %d]}]}",
            k ? "," : "", k * objects / (SIDE * SIDE), 37 * k, k % 2 ? -0.9 : 0.9, 3 * (k % SIDE),
            -3 * (k / SIDE));
    return setup_new(
        "%s]; film={'width': 48, 'height': 32}; strategies=path; render={'adaptive': false, 'plain_normals': "
        "true};"
        "camera={'from': [3, 4, 4], 'to': [4, 0, -3]};"
        "lights=[{'type': 'environment', 'radiance': 0.2}, {'type': 'point', 'position': [2, 6, 3], "
        "'intensity': 90}];"
        "materials={'skin': {'type': 'diffuse', 'reflectance': {'checker': {'even': 0.9, 'odd': 0.3}, "
        "'repeat': 3},"
        " 'normal': {'checker': {'even': [0.8, 0.6, 0.9], 'odd': [0.4, 0.2, 0.9]}, 'repeat': 2}},"
        " 'leaf': {'type': 'conductor', 'alpha': 0.3, 'alpha_ratio': 2, 'opacity': {'checker': {}},"
        " 'normal': {'height': {'pattern': 'u', 'scale': 0.3}}}}; %s",
        text->str, more);
}

static unsigned count_shared(const Setup *setup) {
    unsigned count = 0;
    for (uint32_t k = 0; k < setup->scene->view.shape_count; k++)
        count += setup->scene->view.shapes[k]->placement != NULL;
    return count;
}

/* Both draw the same random numbers, so only rounding parts their paths. */
static void shared_meshes_look_like_copies(void **state) {
    (void)state;
    g_autoptr(Setup) shared = crowd(1, ""), copied = crowd(2, "");
    assert_int_equal(count_shared(shared), 2 * SIDE * SIDE);
    assert_int_equal(count_shared(copied), 0);
    g_autoptr(GBytes) first = setup_picture(shared, 1, 1, 4), second = setup_picture(copied, 1, 1, 4);
    const float *a = g_bytes_get_data(first, NULL), *b = g_bytes_get_data(second, NULL);
    double difference = 0, sum = 0;
    for (size_t i = 0; i < (size_t)3 * PIXELS; i++) {
        difference += fabsf(a[i] - b[i]);
        sum += b[i];
    }
    assert_near(difference / sum, 0, 0.002);
    assert_true(scene_bytes(shared->scene) < scene_bytes(copied->scene) / 3);
}

static void no_light_leaks_into_an_instance(void **state) {
    (void)state;
    g_autoptr(Setup) setup = crowd(1, "camera={'from': [0, 0, 0], 'to': [0, 0, -1], 'fov': 120}");
    assert_near(setup_mean(setup, 1, 4), 0, 0);
}

static void the_next_frame_keeps_the_shared_tree(void **state) {
    (void)state;
    g_autoptr(Setup) setup = crowd(1, "");
    Take take = {setup->tree, .lasting = true};
    assert_true(take_build(&take, setup->registry, NULL));
    assert_int_equal(take.handover.indexed, 2 * RINGS * (RINGS - 1) + 2);
    assert_true(tree_change(take.tree, "{\"camera.from.0\": 2, \"shapes.1.transform.3.translate.1\": 1}",
                            "test", NULL));
    assert_true(take_build(&take, setup->registry, NULL));
    assert_int_equal(take.handover.indexed, 0);
    g_autoptr(Setup) fresh = crowd(1, "camera.from.0=2; shapes.1.transform.3.translate.1=1");
    g_autoptr(GBytes) expected = setup_picture(fresh, 1, 1, 1);
    g_autoptr(GBytes) found = setup_picture(&(Setup){.scene = take.scene, .plan = take.plan}, 1, 1, 1);
    assert_true(g_bytes_equal(found, expected));
    take_strike(&take);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shared_meshes_look_like_copies),
                                       cmocka_unit_test(no_light_leaks_into_an_instance),
                                       cmocka_unit_test(the_next_frame_keeps_the_shared_tree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
