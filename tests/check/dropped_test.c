/* In a render, a result that is not finite is dropped, counted and named, whoever gave it. */
#include <math.h>

#include "check/fixture.h"
#include "formats/image/image.h"

static const char *const SCENE =
    "{\"version\": 1, \"film\": {\"width\": 24, \"height\": 24}, \"render\": {\"spp\": 2, \"max_depth\": 3},"
    " \"camera\": {\"from\": [0, 0, 0], \"to\": [0, 0, -1]},"
    " \"medium\": \"fog\", \"media\": {\"fog\": {\"type\": \"homogeneous\"}},"
    " \"lights\": [{\"type\": \"point\", \"position\": [0, 1, -2]}],"
    " \"shapes\": [{\"type\": \"quad\", \"corner\": [-4, -0.5, 0], \"u\": [8, 0, 0], \"v\": [0, 0, -8],"
    "               \"material\": {\"type\": \"diffuse\"}}]}";

static void assert_lit_and_finite(const Image *image) {
    double sum = 0;
    for (size_t k = 0; k < (size_t)3 * image->width * image->height; k++)
        sum += image->pixels[k];
    assert_true(sum > 0 && isfinite(sum));
}

static double marked_pixels(const Image *image) {
    double sum = 0;
    for (size_t k = 0; k < (size_t)image->width * image->height; k++)
        sum += image_channel(image, "invalid.Y")[k];
    return sum;
}

static void every_kind_of_plugin_is_named(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"--strategy %s", "strategy", "nan-walker"},
        {"--strategy path+%s", "strategy", "nan-weight"},
        {"--strategy %s", "strategy", "nan-deposit"},
        {"--strategy %s", "strategy", "nan-place"},
        {"--strategy %s", "strategy", "nan-record"},
        {"--strategy %s", "strategy", "nan-pixel"},
        {"--strategy sound-member+%s", "strategy", "nan-density"},
        {"--strategy sound-member+%s", "strategy", "endless-density"},
        {"--strategy sound-member+%s", "strategy", "nan-distance"},
        {"--strategy sound-member+%s", "strategy", "nan-crossing"},
        {"--set shapes.0.material.type=%s", "material", "nan-matte"},
        {"--set media.fog.type=%s", "medium", "nan-fog"},
        {"--set media.fog.type=%s", "medium", "nan-phase"},
        {"--set 'lights.0={\"type\": \"%s\"}'", "light", "nan-lamp"},
        {"--set 'lights.0={\"type\": \"%s\"}'", "light", "nan-position"},
        {"--strategy splat --set 'lights.0={\"type\": \"%s\"}'", "light", "nan-lamp"},
        {"--strategy sound-member --set media.fog.type=%s", "medium", "nan-phase"},
    };
    bring_faulty_plugins();
    put_file("a.json", SCENE);
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autofree char *options = g_strdup_printf(cases[k][0], cases[k][2]);
        g_autofree char *named =
            g_strdup_printf("results of %s \"%s\" that were not finite", cases[k][1], cases[k][2]);
        g_autoptr(Process) run =
            sheaf("render a.json -o a.exr --aov invalid -q --plugins faulty %s", options);
        assert_status(run, 0);
        assert_contains(run->err->str, named);
        g_autoptr(Image) image = image_read_layers("a.exr", NULL);
        const char *dropped = image_attribute(image, "sheaf:dropped");
        assert_contains(dropped, named);
        assert_null(strchr(dropped, '\n')); /* nobody else is blamed */
        assert_true(g_ascii_strtoull(dropped + strlen("dropped "), NULL, 10) > 0);
        assert_lit_and_finite(image);
        if (g_str_equal(cases[k][2], "nan-walker") || g_str_equal(cases[k][2], "nan-matte"))
            assert_true(marked_pixels(image) > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(every_kind_of_plugin_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
