#include <cjson/cJSON.h>
#include <math.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/fixture.h"
#include "formats/image/image.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE, PAIRS = 12 };

static void save(const Image *image, const char *name) {
    g_autoptr(GBytes) content = image_encode(image, name, NULL);
    assert_true(output_write(name, content, NULL));
}

/* Thin lines across the whole image, which average to a slope of light. */
static Image *beams(guint32 seed, int count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    float *pixels = g_new0(float, (size_t)3 * PIXELS);
    for (int k = 0; k < count; k++) {
        double start = g_rand_double_range(random, 0, SIDE), slope = g_rand_double_range(random, -0.2, 0.2);
        float power = -logf(1 - (float)g_rand_double(random)) * SIDE / (float)count;
        for (size_t i = 0; i < (size_t)3 * SIDE; i++) {
            size_t x = i / 3, y = (size_t)(start + SIDE + slope * (double)x) % SIDE;
            pixels[3 * (y * SIDE + x) + i % 3] += power * (0.2F + 0.4F * (float)x / SIDE);
        }
    }
    return image_new(SIDE, SIDE, pixels);
}

/* Scales the channels from `first` to `end` in a square at the top left. */
static void save_scaled(Image *image, const char *name, size_t side, size_t first, size_t end, float factor) {
    for (size_t i = 0; i < side * side; i++)
        for (size_t c = first; c < end; c++)
            image->pixels[3 * (i / side * SIDE + i % side) + c] *= factor;
    save(image, name);
    image_free(image);
}

static void save_beams(const char *name, guint32 seed, int count, float factor) {
    save_scaled(beams(seed, count), name, SIDE, 0, 3, factor);
}

static double figure(const Process *run, const char *key, const char *inner) {
    cJSON *root = cJSON_Parse(run->out);
    const cJSON *item = cJSON_GetObjectItem(root, key);
    double value = cJSON_GetNumberValue(inner ? cJSON_GetObjectItem(item, inner) : item);
    cJSON_Delete(root);
    return value;
}

static void assert_diff(const char *files, int status, const char *text) {
    g_autoptr(Process) run = sheaf("diff %s", files);
    assert_int_equal(run->status, status);
    assert_contains(run->out, text);
}

/* Errors that took the pixels for independent would be eight times too small here. */
static void the_error_allows_for_beams(void **state) {
    (void)state;
    double squares = 0;
    for (guint32 k = 0; k < PAIRS; k++) {
        save_beams("a.pfm", 2 * k, 2000, 1);
        save_beams("b.pfm", 2 * k + 1, 2000, 1);
        g_autoptr(Process) run = sheaf("diff a.pfm b.pfm --json");
        assert_int_equal(run->status, 0);
        squares += pow((figure(run, "ratio", NULL) - 1) / figure(run, "ratio_error", NULL), 2) / PAIRS;
    }
    assert_near(sqrt(squares), 1.2, 0.8);
}

static void changes_beyond_the_noise_are_found(void **state) {
    (void)state;
    enum { MANY = 300000 };
    save_beams("a.pfm", 1, MANY, 1);
    save_beams("bright.pfm", 2, MANY, 1.02F);
    assert_diff("bright.pfm a.pfm", 1, "The images differ.");
    save_scaled(beams(3, MANY / 10), "red.pfm", SIDE / 4, 0, 1, 1.5F);
    assert_diff("red.pfm a.pfm", 1, "in the red of 16x16 pixels at (0, 0)");
    save_beams("black.pfm", 1, 1, 0);
    assert_diff("a.pfm black.pfm", 1, "the second image is black");
}

static void a_lone_speck_or_beam_is_noise(void **state) {
    (void)state;
    save_beams("black.pfm", 1, 1, 0);
    save_beams("beam.pfm", 1, 1, 1);
    assert_diff("beam.pfm black.pfm", 0, "agree");
    save_beams("a.pfm", 1, 2000, 1);
    save_scaled(beams(2, 2000), "speck.pfm", 1, 0, 3, 1e6F);
    assert_diff("speck.pfm a.pfm", 0, "agree");
}

static void the_figures_follow_their_definitions(void **state) {
    (void)state;
    g_autoptr(Image) image = beams(0, 0);
    for (size_t i = 0; i < (size_t)3 * PIXELS; i++)
        image->pixels[i] = 2;
    save(image, "b.exr");
    for (size_t c = 0; c < 3; c++)
        image->pixels[(size_t)3 * (5 * SIDE + 7) + c] = 1;
    save(image, "a.exr");
    g_autoptr(Process) run = sheaf("diff a.exr b.exr --json -o d.exr");
    assert_near(figure(run, "ratio", NULL), 1 - 0.5 / PIXELS, 1e-8);
    assert_near(figure(run, "relative_mse", NULL), 1 / 4.04 / PIXELS, 1e-9);
    assert_near(figure(run, "worst_pixel", "error"), -1 / sqrt(4.04), 1e-6);
    assert_near(figure(run, "worst_pixel", "x"), 7, 0);
    assert_near(figure(run, "worst_pixel", "y"), 5, 0);
    g_autoptr(Image) difference = image_read("d.exr", NULL);
    assert_near(difference->pixels[(size_t)3 * (5 * SIDE + 7)], -1, 0);
    assert_succeeds("diff a.exr b.exr -o d.png");
    g_autoptr(Image) map = image_read("d.png", NULL);
    const float *darker = &map->pixels[(size_t)3 * (5 * SIDE + 7)];
    assert_true(darker[2] > 5 * darker[0] && map->pixels[0] > 0.9);
}

static void every_format_is_read(void **state) {
    (void)state;
    for (const char *const *name = (const char *[]){"a.exr", "a.pfm", "a.png", NULL}; *name; name++)
        save_beams(*name, 1, 2000, 2);
    copy_file("a.exr", "no extension");
    assert_diff("'no extension' a.pfm", 0, "The images are identical.");
    assert_diff("a.png a.png --json", 0, "\"identical\"");
    assert_diff("a.exr a.png", 0, "agree");
    put_file("big-endian.pfm", "Pf\r\n1 1\r\n1.0\r\n\x3f\x81\x02\x03");
    put_file("little.pfm", "PF 1 1 -1\n\x03\x02\x81\x3f\x03\x02\x81\x3f\x03\x02\x81\x3f");
    assert_diff("big-endian.pfm little.pfm", 0, "identical");
}

static void bad_input_is_refused(void **state) {
    (void)state;
    save_beams("a.exr", 1, 2000, 1);
    for (const char *const *name = (const char *[]){"cut.exr", "cut.pfm", "cut.png", NULL}; *name; name++) {
        save_beams(*name, 1, 2000, 1);
        assert_int_equal(truncate(*name, 900), 0);
        g_autofree char *arguments = g_strconcat("diff a.exr ", *name, NULL);
        assert_refuses(arguments, *name);
    }
    save_beams("nan.pfm", 1, 2000, NAN);
    put_file("text.exr", "hello");
    put_file("empty.exr", "");
    put_file("large.pfm", "PF\n20000 20000\n-1\nabcd");
    put_file("huge.pfm", "PF\n30000 30000\n-1\nabcd");
    put_file("one.pfm", "Pf 1 1 1\nabcd");
    put_file("other.pfm", "Pf 1 1 1\nbcde");
    assert_refuses("diff nan.pfm a.exr", "pixel (0, 0) is not finite");
    assert_refuses("diff text.exr a.exr", "not an EXR, PFM or PNG");
    assert_refuses("diff empty.exr a.exr", "is empty");
    assert_refuses("diff large.pfm a.exr", "cut short");
    assert_refuses("diff huge.pfm a.exr", "the limits are");
    assert_refuses("diff absent.exr a.exr", "absent.exr");
    assert_refuses("diff one.pfm a.exr", "one.pfm is 1x1, and a.exr is 64x64");
    assert_refuses("diff one.pfm other.pfm", "too small");
    assert_refuses("diff one.pfm a.exr -o ./a.exr", "it is an input");
    assert_refuses("diff a.exr", "needs B");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_error_allows_for_beams),    scratch_test(changes_beyond_the_noise_are_found),
        scratch_test(a_lone_speck_or_beam_is_noise), scratch_test(the_figures_follow_their_definitions),
        scratch_test(every_format_is_read),          scratch_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
