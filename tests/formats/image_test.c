#include <math.h>
#include <png.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/output.h"
#include "formats/image/image.h"
#include "support/command.h"

enum { SIDE = 32, VALUES = SIDE * SIDE * 3 };

static Image *flat_image(float value) {
    Image *image = image_new(SIDE, SIDE, g_new(float, VALUES));
    for (size_t i = 0; i < VALUES; i++)
        image->pixels[i] = value;
    return image;
}

static void save(const Image *image, const char *path) {
    g_autoptr(GBytes) content = image_encode(image, path, NULL);
    assert_true(content && output_write(path, content, NULL));
}

static void exr_keeps_every_bit_and_attribute(void **state) {
    (void)state;
    const float pixels[18] = {1e30F, -0.25F, 1e-40F, 0.1F, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    g_autoptr(Image) image = image_new(3, 2, g_memdup2(pixels, sizeof pixels));
    image_add_text(image, "sheaf:plan", "brouillard \xc3\xa9pais\nsecond line");
    image_add_integer(image, "sheaf:samples", 123456789);
    save(image, "\xc3\xa9 a.EXR");
    g_autoptr(Image) read = image_read_exr("\xc3\xa9 a.EXR", NULL);
    assert_int_equal(read->width, 3);
    assert_int_equal(read->height, 2);
    assert_memory_equal(read->pixels, pixels, sizeof pixels);
    assert_string_equal(image_attribute(read, "sheaf:plan"), image_attribute(image, "sheaf:plan"));
    assert_string_equal(image_attribute(read, "sheaf:samples"), "123456789");
    assert_null(image_attribute(read, "sheaf:absent"));
}

static void assert_unreadable(const char *path) {
    g_autoptr(GError) error = NULL;
    assert_null(image_read_exr(path, &error));
    assert_contains(error->message, path);
}

static void a_damaged_exr_is_an_error(void **state) {
    (void)state;
    g_autoptr(Image) image = flat_image(0.5F);
    save(image, "cut.exr");
    g_autoptr(GBytes) whole = file_bytes("cut.exr");
    assert_int_equal(truncate("cut.exr", (off_t)g_bytes_get_size(whole) - 9), 0);
    assert_unreadable("cut.exr");
    put_file("text.exr", "not an image");
    assert_unreadable("text.exr");
    assert_unreadable("absent.exr");
}

static long peak_mebibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
}

static void a_later_part_of_an_exr_cannot_claim_memory(void **state) {
    (void)state;
    enum { FLAGS_BYTE = 5, MULTIPART = 0x10 };
    static const char LAST_TYPE[] = "screenWindowWidth\0float", SECOND[] = "name\0string\0\0\0\0\x20";
    g_autoptr(Image) image = flat_image(0.5F);
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(image_encode(image, "a.exr", NULL));
    guint8 *last = memmem(file->data, file->len, LAST_TYPE, sizeof LAST_TYPE);
    memcpy(last + sizeof LAST_TYPE + sizeof(int) + sizeof(float) + 1, SECOND, sizeof SECOND);
    file->data[FLAGS_BYTE] |= MULTIPART;
    assert_true(g_file_set_contents("a.exr", (const char *)file->data, file->len, NULL));
    const long before = peak_mebibytes();
    assert_unreadable("a.exr");
    assert_in_range(peak_mebibytes() - before, 0, 100); /* it claims 512 */
}

static void pfm_has_the_bottom_row_first(void **state) {
    (void)state;
    const float pixels[6] = {1, 2, 3, 4, 5, 6};
    const float flipped[6] = {4, 5, 6, 1, 2, 3};
    const char header[] = "PF\n1 2\n-1.0\n";
    g_autoptr(Image) image = image_new(1, 2, g_memdup2(pixels, sizeof pixels));
    g_autoptr(GBytes) content = image_encode(image, "a.pfm", NULL);
    const char *bytes = g_bytes_get_data(content, NULL);
    assert_int_equal(g_bytes_get_size(content), strlen(header) + sizeof pixels);
    assert_memory_equal(bytes, header, strlen(header));
    assert_memory_equal(bytes + strlen(header), flipped, sizeof flipped);
}

static void through_png(const Image *image, png_byte *levels) {
    save(image, "a.png");
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, "a.png"));
    assert_int_equal(png.format, PNG_FORMAT_RGB);
    assert_int_equal(PNG_IMAGE_SIZE(png), VALUES);
    assert_true(png_image_finish_read(&png, NULL, levels, 0, NULL));
}

static double mean_level(float linear) {
    g_autoptr(Image) image = flat_image(linear);
    png_byte levels[VALUES];
    through_png(image, levels);
    double sum = 0;
    for (size_t i = 0; i < VALUES; i++)
        sum += levels[i];
    return sum / VALUES;
}

static void png_is_clipped_srgb_that_keeps_shades_between_levels(void **state) {
    (void)state;
    assert_near(mean_level(0), 0, 0);
    assert_near(mean_level(-3), 0, 0);
    assert_near(mean_level(NAN), 0, 0);
    assert_near(mean_level(1), 255, 0);
    assert_near(mean_level(1e30F), 255, 0);
    assert_near(mean_level(nextafterf(1, 0)), 255, 0.01);
    assert_near(mean_level(0.5F), 187.516, 0.02);
    assert_near(mean_level(0.001F), 3.295, 0.02);
    assert_near(mean_level(0.0001F), 0.329, 0.02);
}

static void png_keeps_the_layout_and_the_attributes(void **state) {
    (void)state;
    g_autoptr(Image) image = flat_image(0);
    const size_t red_of_second_pixel = 3;
    image->pixels[red_of_second_pixel] = 1;
    image_add_text(image, "sheaf:plan", "path+splat");
    png_byte levels[VALUES];
    through_png(image, levels);
    for (size_t i = 0; i < VALUES; i++)
        assert_int_equal(levels[i], i == red_of_second_pixel ? 255 : 0);
    g_autoptr(GBytes) file = file_bytes("a.png");
    const char chunk[] = "iTXtsheaf:plan\0\0\0\0\0path+splat";
    assert_non_null(memmem(g_bytes_get_data(file, NULL), g_bytes_get_size(file), chunk, sizeof chunk - 1));
}

static void an_encoder_that_fails_names_the_file(void **state) {
    (void)state;
    g_autoptr(Image) empty = image_new(0, 0, NULL);
    for (const char *const *name = (const char *[]){"a.png", "a.exr", "a.jpg", "exr", NULL}; *name; name++) {
        g_autoptr(GError) error = NULL;
        assert_null(image_encode(empty, *name, &error));
        assert_contains(error->message, *name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(exr_keeps_every_bit_and_attribute),
        scratch_test(a_damaged_exr_is_an_error),
        scratch_test(a_later_part_of_an_exr_cannot_claim_memory),
        scratch_test(pfm_has_the_bottom_row_first),
        scratch_test(png_is_clipped_srgb_that_keeps_shades_between_levels),
        scratch_test(png_keeps_the_layout_and_the_attributes),
        scratch_test(an_encoder_that_fails_names_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
