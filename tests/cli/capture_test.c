#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/fixture.h"
#include "formats/image/image.h"
#include "formats/read.h"
#include "support/shell.h"

#define CAPTURE "capture scene.json --strategy path "
#define SKY "--set 'lights.0={\"type\": \"environment\", \"file\": \"maps/sky.pfm\"}' --set medium=null "

static const cJSON *at(const Tree *sidecar, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ":", -1);
    const cJSON *node = sidecar->root;
    for (char **step = steps; *step; step++)
        node = cJSON_GetObjectItemCaseSensitive(node, *step);
    assert_non_null(node);
    return node;
}

static void assert_hashes(const Tree *sidecar, const char *path, const char *file) {
    assert_string_equal(at(sidecar, path)->valuestring,
                        must("sha256sum %s | cut -c1-64 | tr -d '\\n'", file));
}

static void make_sky(const char *seed) {
    g_autofree char *line = g_strconcat(RENDER "--resolution 8x4 -o maps/sky.pfm --seed ", seed, NULL);
    g_mkdir_with_parents("maps", 0700);
    assert_succeeds(line);
}

static void the_sidecar_makes_the_image_again(void **state) {
    (void)state;
    make_sky("1");
    assert_succeeds(CAPTURE SKY "--spp 5 --seed 9 --set film.exposure=4 --case 'a \"b\"' -o a.exr");
    g_autoptr(Tree) sidecar = tree_read("a.exr.json", NULL);
    assert_hashes(sidecar, "image:sha256", "a.exr");
    assert_hashes(sidecar, "scene:files:scene.json", "scene.json");
    assert_hashes(sidecar, "scene:files:maps/sky.pfm", "maps/sky.pfm");
    assert_hashes(sidecar, "build:host", BUILD_DIR "/libsheaf.so");
    assert_string_equal(at(sidecar, "case")->valuestring, "a \"b\"");
    assert_string_equal(at(sidecar, "build:plugins:dielectric:kind")->valuestring, "material");
    assert_true(cJSON_IsTrue(at(sidecar, "reference")) && cJSON_IsFalse(at(sidecar, "settings:adaptive")));

    g_autoptr(GString) line = g_string_new(RENDER "-o b.exr");
    for (const cJSON *change = at(sidecar, "scene:changes")->child; change; change = change->next)
        g_string_append_printf(line, " --set '%s'", change->valuestring);
    assert_succeeds(line->str);
    g_autoptr(Image) raw = image_read_exr("a.exr", NULL);
    g_autoptr(Image) exposed = image_read_exr("b.exr", NULL);
    assert_string_equal(image_attribute(raw, "sheaf:samples"), "5");
    double red = 0;
    for (size_t i = 0; i < (size_t)3 * 12 * 8; i++) {
        assert_true(4 * raw->pixels[i] == exposed->pixels[i]);
        red += i % 3 ? 0 : raw->pixels[i] / (12.0 * 8);
    }
    assert_true(red > 0);
    assert_near(at(sidecar, "image:mean")->child->valuedouble, red, 1e-6 * red);
}

static void what_is_no_reference_says_why(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(CAPTURE "-q -o a.exr --min-depth 1 --set render.mark_unsupported=true "
                                           "--set shapes.0.material.type=hair --strategy tracer-point,path");
    assert_contains(run->err->str, "a.exr is not a reference: biased, some_paths, unsupported");
    g_autoptr(Tree) sidecar = tree_read("a.exr.json", NULL);
    assert_true(cJSON_IsFalse(at(sidecar, "reference")));
    assert_int_equal(at(sidecar, "scene:counts:unsupported_shapes")->valueint, 1);
}

static void nothing_is_overwritten(void **state) {
    (void)state;
    put_file("a.exr", "old");
    put_file("b.exr.json", "old");
    assert_int_equal(symlink("absent", "c.exr"), 0);
    assert_refuses(CAPTURE "-o a.exr", "a.exr: it exists");
    assert_refuses(CAPTURE "-o b.exr", "b.exr.json: it exists");
    assert_refuses(CAPTURE "-o c.exr", "c.exr: it exists");
    /* As when a rival takes the second name during the render. */
    g_autoptr(GBytes) content = g_bytes_new_static("new", 3);
    assert_false(output_create((const NewFile[]){{"b.exr", content}, {"b.exr.json", content}}, 2, NULL));
    assert_true(same_bytes("a.exr", "b.exr.json"));
    assert_folder_holds(".", "a.exr b.exr.json c.exr extra scene.json");
}

static void only_the_exact_count_is_written(void **state) {
    (void)state;
    assert_refuses(CAPTURE "-o a.png", "must end in .exr");
    assert_refuses(CAPTURE "-o a.exr --time 1", "use --spp");
    assert_refuses(CAPTURE "-o a.exr --set 'render={\"time\": 1}'", "needs a number of passes");
    g_autoptr(Process) run =
        process_start("exec $SHEAF " CAPTURE "--spp 1000000000 --threads 1 -o a.exr", false);
    process_await(run, "plan:");
    kill(run->pid, SIGINT);
    assert_int_equal(process_finish(run)->status, 2);
    assert_contains(run->err->str, "of its 1000000000 passes");
    assert_folder_holds(".", "extra scene.json");
    assert_succeeds(CAPTURE "-o a.exr --set render.spp=50 --set render.time=0.001");
    g_autoptr(Image) image = image_read_exr("a.exr", NULL);
    assert_string_equal(image_attribute(image, "sheaf:samples"), "50");
}

static void assert_void(const char *options, const char *cause) {
    g_autoptr(Process) run = sheaf(CAPTURE SKY "--verify a.exr %s", options);
    assert_int_equal(run->status, 1);
    assert_contains(run->err->str, cause);
}

static void any_change_voids_a_capture(void **state) {
    (void)state;
    make_sky("1");
    assert_succeeds(CAPTURE SKY "-o a.exr");
    assert_succeeds(CAPTURE SKY "--verify a.exr --set film.exposure=2");
    assert_void("--spp 3", "the setting \"spp\" differs");
    make_sky("2");
    assert_void("", "the file \"maps/sky.pfm\" differs");
    must("echo >> a.exr; sed -i 's/\"sha256\":\\t\"/&0/' a.exr.json");
    assert_void("", "the plugin \"path\" differs");
    must("sed -i 's/\"sha256\":\\t\"0/\"sha256\":\\t\"/' a.exr.json");
    assert_void("", "the image is not the one");
    must("sed -i 's/\"version\":\\t1,/\"version\": 2,/' a.exr.json");
    assert_refuses(CAPTURE SKY "--verify a.exr", "version 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_sidecar_makes_the_image_again),
        scene_test(what_is_no_reference_says_why),
        scene_test(nothing_is_overwritten),
        scene_test(only_the_exact_count_is_written),
        scene_test(any_change_voids_a_capture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
