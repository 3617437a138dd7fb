#include "formats/sha256.h"
#include "support/check.h"

static void it_agrees_with_glib_however_the_bytes_are_cut(void **state) {
    (void)state;
    guint8 bytes[4 * SHA256_BLOCK];
    for (size_t k = 0; k < sizeof bytes; k++)
        bytes[k] = (guint8)(k * 167);
    for (size_t size = 0; size <= sizeof bytes; size++) {
        g_autofree char *expected = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
        for (size_t cut = 0; cut <= size; cut++) {
            Sha256 sum = cut % 7 == 3 ? (Sha256){g_checksum_new(G_CHECKSUM_SHA256)} : sha256_start();
            sha256_add(&sum, bytes, cut);
            sha256_add(&sum, bytes + cut, size - cut);
            g_autofree char *found = sha256_finish(&sum);
            assert_string_equal(found, expected);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_agrees_with_glib_however_the_bytes_are_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
