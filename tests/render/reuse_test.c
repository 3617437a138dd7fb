/* Each frame is built from the one before and from nothing. The two must give the same image, and the first
 * must make only what changed. */
#include <math.h>

#include "formats/read.h"
#include "render/render.h"
#include "render/take.h"
#include "support/command.h"

enum { SIDE = 8, HILL = 2 * SIDE * SIDE }; /* triangles */

static void put_hill(double height) {
    g_autoptr(GString) ply = g_string_new(NULL);
    g_string_printf(ply, "ply\nformat ascii 1.0\nelement vertex %d\n", (SIDE + 1) * (SIDE + 1));
    for (const char *const *name = (const char *[]){"x", "y", "z", "nx", "ny", "nz", "u", "v", NULL}; *name;
         name++)
        g_string_append_printf(ply, "property float %s\n", *name);
    g_string_append_printf(ply, "element face %d\nproperty list uchar int vertex_indices\nend_header\n",
                           HILL / 2);
    for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++) {
        int column = i % (SIDE + 1), row = i / (SIDE + 1);
        double u = (double)column / SIDE, v = (double)row / SIDE;
        g_string_append_printf(ply, "%g %g %g 0 0 1 %g %g\n", u, v, height * sin(3 * u) * sin(3 * v), u, v);
    }
    for (int i = 0; i < HILL / 2; i++) {
        int corner = i + i / SIDE;
        g_string_append_printf(ply, "4 %d %d %d %d\n", corner, corner + 1, corner + SIDE + 2,
                               corner + SIDE + 1);
    }
    put_file("hill.ply", ply->str);
}

static void put_scene(bool listed) {
    g_autoptr(GString) text = g_string_new(
        "{'version': 1, 'strategies': 'path', 'film': {'width': 16, 'height': 12}, 'camera': {'from': [0, "
        "0.4, 3]},"
        " 'materials': {'skin': {'type': 'diffuse', 'reflectance': {'image': 'skin.pfm'}}},"
        " 'lights': [{'type': 'environment', 'file': 'sky.pfm'}, {'type': 'point', 'position': [1, 1, 2]}],"
        " 'shapes': [{'type': 'ply', 'file': 'hill.ply', 'material': 'skin'},"
        "            {'type': 'ply', 'file': 'hill.ply', 'transform': [{'translate': [-1.2, 0, 0]}]}");
    for (int i = 0; i < 30; i++) /* too many for the list, so Embree has them */
        g_string_append_printf(text, ", {'type': 'sphere', 'center': [%g, -0.3, 0], 'radius': 0.05}",
                               0.1 * i - 1.5);
    g_string_append(text, listed ? "], 'frames': [{}, {}]}" : "]}");
    put_file("scene.json", g_strdelimit(text->str, "'", '"'));
    put_file("sky.pfm", "Pf\n2 1\n-1\n????@@@?");
    put_file("skin.pfm", "Pf\n2 1\n-1\n>>>>????");
    put_hill(0.2);
}

static float *rendered(const Take *take) {
    g_autoptr(Render) render = render_new(take->scene, take->plan, 1, NULL);
    render_pass(render, NULL, NULL);
    return render_image(render);
}

typedef struct {
    const char *changes;
    unsigned images, meshes, placings, skies;
    size_t indexed, refitted;
    unsigned voxels;
} Step;

static void take_step(Take *take, const Registry *registry, Step step) {
    g_autofree char *changes = g_strdelimit(g_strdup(step.changes), "'", '"');
    g_autoptr(GError) error = NULL;
    if (!tree_change(take->tree, changes, "test", &error) || !take_build(take, registry, &error))
        fail_msg("%s: %s", changes, error->message);
    const unsigned *made = take->scene->stock.made;
    const size_t counts[] = {made[WARE_IMAGE], made[WARE_MESH],        made[WARE_PLACING],
                             made[WARE_SKY],   take->handover.indexed, take->handover.refitted,
                             made[WARE_VOXELS]};
    const size_t expected[] = {step.images,  step.meshes,   step.placings, step.skies,
                               step.indexed, step.refitted, step.voxels};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (counts[i] != expected[i])
            fail_msg("%s: count %zu is %zu, not %zu", changes, i, counts[i], expected[i]);
    Take fresh = {take->tree, scene_build(take->tree, registry, NULL)};
    fresh.plan = plan_make(fresh.scene, registry, NULL);
    g_autofree float *reused = rendered(take);
    g_autofree float *afresh = rendered(&fresh);
    assert_memory_equal(reused, afresh, sizeof(float[12][16][3]));
    take_strike(&fresh);
}

static void only_what_changed_is_made_again(void **state) {
    (void)state;
    static const Step steps[] = {
        {"{}", .images = 2, .meshes = 1, .placings = 2, .skies = 1, .indexed = (size_t)2 * HILL},
        {"{'lights.1.intensity': 3, 'shapes.1.material': 'skin'}"},
        {"{'materials.skin.reflectance.scale': 0.5, 'camera.fov': 50}"},
        {"{'lights.0.intensity': 2}", .skies = 1},
        {"{'shapes.2.center.1': 0.5}"},
        {"{'shapes.1.transform.0.translate.1': 0.2}", .placings = 1, .refitted = HILL},
        {"{'shapes.1.transform.1': {'rotate': [20, 0, 0, 1]}}", .placings = 1, .indexed = HILL},
        {"{'camera.from.0': 0.3}", .placings = 2, .refitted = (size_t)2 * HILL},
        {"{'shapes.32': {'type': 'ply', 'file': 'hill.ply', 'flip': true, 'transform': [{'translate': [0, "
         "-1.5, 0]}]}}",
         .placings = 1, .indexed = HILL},
        {"{'medium': 'smoke', 'media.smoke': {'type': 'voxels', 'density': {'size': [2, 1, 1], 'values': [1, "
         "3]}}}",
         .voxels = 1},
        {"{'media.smoke.sigma_s': 2, 'media.smoke.transform': [{'translate': [-0.5, 0, 1]}]}"},
        {"{'media.smoke.density.values.0': 2}", .voxels = 1},
        {"{'shapes.0': {'type': 'sphere', 'radius': 0.05}}"},
    };
    put_scene(true);
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    g_autoptr(Tree) tree = tree_read("scene.json", NULL);
    Take take = {tree, .lasting = true};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        take_step(&take, registry, steps[i]);
    put_file("sky.pfm", "Pf\n2 1\n-1\n@@@?????");
    take_step(&take, registry, (Step){"{}", .images = 1, .skies = 1});
    put_hill(0.3);
    take_step(&take, registry, (Step){"{}", .meshes = 1, .placings = 2, .indexed = (size_t)2 * HILL});
    assert_true(tree_set(tree, "camera.fov=-1", "test", NULL));
    assert_false(take_build(&take, registry, NULL));
    take_step(&take, registry, (Step){"{'camera.fov': 40}"});
    take_strike(&take);
}

static void an_index_that_was_not_meant_to_move_is_made_once_more(void **state) {
    (void)state;
    put_scene(false);
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    g_autoptr(Tree) tree = tree_read("scene.json", NULL);
    Take take = {tree, .lasting = true};
    assert_true(take_build(&take, registry, NULL));
    take_step(&take, registry, (Step){"{'lights.1.intensity': 3}"});
    take_step(&take, registry, (Step){"{'camera.from.0': 0.1}", .placings = 2, .indexed = (size_t)2 * HILL});
    take_step(&take, registry, (Step){"{'camera.from.0': 0.2}", .placings = 2, .refitted = (size_t)2 * HILL});
    take_strike(&take);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_what_changed_is_made_again),
        scratch_test(an_index_that_was_not_meant_to_move_is_made_once_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
