/* Every scene that ships loads, plans and renders. */
#include "formats/read.h"
#include "support/estimate.h"

static void assert_renders(const char *file) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Setup) setup = g_new0(Setup, 1);
    setup->registry = registry_load(NULL, NULL);
    setup->tree = tree_read(file, &error);
    if (!error && tree_set(setup->tree, "film.width=16", file, &error) &&
        tree_set(setup->tree, "film.height=12", file, &error) && tree_seek(setup->tree, 1, &error))
        setup->scene = scene_build(setup->tree, setup->registry, &error);
    if (!error)
        setup->plan = plan_make(setup->scene, setup->registry, &error);
    if (error)
        fail_msg("%s", error->message);

    g_autoptr(GBytes) picture = setup_picture(setup, 0, 1, 1);
    size_t size = 0;
    const float *values = g_bytes_get_data(picture, &size);
    double sum = 0;
    for (size_t k = 0; k < size / sizeof *values; k++)
        sum += values[k];
    if (!(sum > 0))
        fail_msg("%s is black", file);
}

static void every_scene_in_the_folder_gives_a_picture(void **state) {
    const char *folder = *state;
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    unsigned count = 0;
    for (const char *name = NULL; (name = g_dir_read_name(names));) {
        g_autofree char *file = g_build_filename(folder, name, NULL);
        if (!g_str_has_suffix(name, ".json"))
            continue;
        assert_renders(file);
        count++;
    }
    assert_true(count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_scene_in_the_folder_gives_a_picture, SOURCE_DIR "/scenes"),
        cmocka_unit_test_prestate(every_scene_in_the_folder_gives_a_picture, SOURCE_DIR "/scenes/rigs"),
        cmocka_unit_test_prestate(every_scene_in_the_folder_gives_a_picture, SOURCE_DIR "/scenes/gallery"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
