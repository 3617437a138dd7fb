#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/fixture.h"
#include "formats/image/image.h"

static void every_output_is_written_and_named(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(RENDER "-o a.exr -o 'b c.PNG' --output=d.pfm");
    assert_int_equal(run->status, 0);
    assert_string_equal(run->out, "");
    assert_contains(run->err->str, "plan: naive");
    assert_contains(run->err->str, "wrote b c.PNG");
    assert_null(strchr(run->err->str, '\r'));
    assert_folder_holds(".", "a.exr b c.PNG d.pfm extra scene.json");
}

static void a_bad_output_fails_before_rendering(void **state) {
    (void)state;
    put_file("folder.exr/file", "");
    assert_int_equal(symlink("scene.json", "scene.exr"), 0);
    assert_int_equal(mkfifo("pipe.exr", 0600), 0);
    assert_refuses(RENDER "-o good.exr -o a.jpg", "a.jpg: the name must end in .exr, .png or .pfm");
    assert_refuses(RENDER "-o absent/a.exr", "its folder does not exist");
    assert_refuses(RENDER "-o scene.json/a.exr", "Not a directory");
    assert_refuses(RENDER "-o folder.exr", "it is a folder");
    assert_refuses(RENDER "-o pipe.exr", "not a regular file");
    assert_refuses(RENDER "-o scene.exr", "it is the scene itself");
    assert_refuses(RENDER "-o \"$(printf %0300d 0).exr\"", "too long");
    assert_folder_holds(".", "extra folder.exr pipe.exr scene.exr scene.json");
}

static void the_default_output_stays_in_the_working_folder(void **state) {
    (void)state;
    copy_file("scene.json", "extra/my.room.JSON");
    put_file("extra/precious.exr", "old");
    copy_file("extra/precious.exr", "old");
    assert_int_equal(symlink("extra/precious.exr", "precious.exr"), 0);
    assert_succeeds("render extra/my.room.JSON");
    assert_succeeds(RENDER "--set film.file=extra/precious.exr");
    assert_succeeds(RENDER "--set 'film.file=C:\\out\\windows.pfm'");
    assert_succeeds(RENDER "--set film.file=.profile");
    assert_folder_holds(".", "extra my.room.png old precious.exr scene.json scene.png windows.pfm");
    assert_true(same_bytes("extra/precious.exr", "old"));
}

static void a_named_link_is_written_through(void **state) {
    (void)state;
    put_file("extra/target", "old");
    assert_int_equal(symlink("extra/target", "link.exr"), 0);
    assert_succeeds(RENDER "-o link.exr -o plain.exr");
    assert_true(same_bytes("extra/target", "plain.exr"));
}

static void a_full_disk_keeps_the_old_file_and_the_other_outputs(void **state) {
    (void)state;
    put_file("a.pfm", "old");
    put_file("old", "old");
    g_autoptr(Process) run = process_finish(process_start(
        "ulimit -f 16; exec \"$SHEAF\" " DAWDLE "--set parameters.dawdle.seconds=0 --resolution 64x64 "
        "-o a.pfm -o b.pfm -o small.png",
        false));
    assert_int_equal(run->status, 2);
    assert_contains(run->err->str, "cannot write a.pfm");
    assert_true(same_bytes("a.pfm", "old"));
    assert_folder_holds(".", "a.pfm extra old scene.json small.png");
}

static void the_image_says_how_it_was_made(void **state) {
    (void)state;
    g_autoptr(Process) run =
        sheaf(RENDER "-q -o a.exr --spp 03 --seed 18446744073709551615 --resolution 5X4 --min-depth 1 "
                     "--max-depth 7 --paths 'L .* V E'");
    g_autoptr(Image) image = image_read_exr("a.exr", NULL);
    const char *const expected[][2] = {
        {"sheaf:plan", "naive"},     {"sheaf:seed", "18446744073709551615"},
        {"sheaf:samples", "3"},      {"sheaf:bias", "unbiased"},
        {"sheaf:minDepth", "1"},     {"sheaf:maxDepth", "7"},
        {"sheaf:paths", "L .* V E"}, {"sheaf:version", SHEAF_VERSION},
    };
    assert_int_equal(image->width, 5);
    assert_int_equal(image->height, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(image_attribute(image, expected[i][0]), expected[i][1]);
    assert_contains(image_attribute(image, "sheaf:classes"), "naive");
    assert_contains(image_attribute(image, "sheaf:libraries"), "Embree ");

    /* A camera walk cannot find a point light through glass, and --quiet does not hide that. */
    const char *missing = image_attribute(image, "sheaf:missing");
    assert_true(*missing);
    assert_int_equal(count_lines(run->err->str), count_lines(missing) + 1);
}

static void dropped_samples_are_reported(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(DAWDLE "-q -o a.exr --set parameters.dawdle.radiance=-1");
    g_autoptr(Image) image = image_read_exr("a.exr", NULL);
    assert_contains(run->err->str, "dawdle");
    assert_contains(image_attribute(image, "sheaf:dropped"), "dawdle");
    assert_near(image->pixels[0], 0, 0);
}

static void exposure_scales_the_pixels_once(void **state) {
    (void)state;
    assert_succeeds(DAWDLE "-o a.exr --set film.exposure=3 --set film.filter.type=box");
    g_autoptr(Image) image = image_read_exr("a.exr", NULL);
    assert_near(image->pixels[0], 1.5, 1e-5);
}

static void files_depend_on_the_seed_and_not_the_threads(void **state) {
    (void)state;
    assert_succeeds(RENDER "--resolution 80x70 --threads 1 -o a.exr -o a.png");
    assert_succeeds(RENDER "--resolution 80x70 --threads 3 -o b.exr -o b.png -o b.pfm");
    assert_succeeds(RENDER "--resolution 80x70 --seed 1 -o c.pfm");
    assert_true(same_bytes("a.exr", "b.exr"));
    assert_true(same_bytes("a.png", "b.png"));
    assert_false(same_bytes("b.pfm", "c.pfm"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(every_output_is_written_and_named),
        scene_test(a_bad_output_fails_before_rendering),
        scene_test(the_default_output_stays_in_the_working_folder),
        scene_test(a_named_link_is_written_through),
        scene_test(a_full_disk_keeps_the_old_file_and_the_other_outputs),
        scene_test(the_image_says_how_it_was_made),
        scene_test(dropped_samples_are_reported),
        scene_test(exposure_scales_the_pixels_once),
        scene_test(files_depend_on_the_seed_and_not_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
