/* Transmittance and collisions in media, against closed forms. */
#include <sheaf/medium.h>
#include <sheaf/traits.h>

#include "conformance/common.h"
#include "support/check.h"
#include "support/gates.h"
#include "support/subject.h"

typedef struct {
    double sigma_s[3], sigma_a[3];
} Fog;

static const Fog fogs[] = {
    {{0.1, 0.1, 0.1}, {0.025, 0.025, 0.025}},
    {{0.25, 0.5, 1}, {0.75, 0.5, 0}},
    {{0.1, 0.5, 2}, {0.3, 0, 0.1}},
    {{0, 1, 0}, {0, 0, 0}},
    {{1, 0, 0.5}, {0, 2, 0}},
    {{0, 0, 0}, {0.1, 0.2, 0.3}},
    {{0, 0, 0}, {0, 0, 0}},
    {{1e12, 5e11, 1e12}, {1e12, 0, 0}},
    {{1e-9, 2e-9, 3e-9}, {0, 0, 0}},
};

static const float lengths[] = {0, 1e-6F, 0.3F, 7, 1e4F, SHEAF_FAR};

static char *keys_of(const Fog *fog) {
    const double *s = fog->sigma_s, *a = fog->sigma_a;
    return g_strdup_printf("'type': 'homogeneous', 'sigma_s': [%g, %g, %g], 'sigma_a': [%g, %g, %g]", s[0],
                           s[1], s[2], a[0], a[1], a[2]);
}

static double colour(const sheaf_vec3s *row, size_t i, size_t c) {
    return (const float[]){row->x[i], row->y[i], row->z[i]}[c];
}

static void check_transmittance(const Fog *fog, const sheaf_flight *batch) {
    for (size_t c = 0; c < 3; c++) {
        double expected = exp(-(fog->sigma_s[c] + fog->sigma_a[c]) * batch->length[0]);
        assert_near(colour(&batch->transmittance, 0, c), expected, 1e-5 * expected + 1e-37);
    }
    assert_true(isfinite(batch->extinction[0]) && batch->extinction[0] >= 0);
}

static void transmit_follows_beer(void **state) {
    (void)state;
    for (const Fog *fog = fogs; fog < fogs + G_N_ELEMENTS(fogs); fog++) {
        g_autofree char *keys = keys_of(fog);
        g_autoptr(Subject) subject = subject_try(SUBJECT_MEDIUM, keys);
        const sheaf_object *object = subject_object(subject);
        const sheaf_medium *medium = object->plugin->table;
        assert_int_equal(medium->scatters(object->self),
                         fog->sigma_s[0] + fog->sigma_s[1] + fog->sigma_s[2] > 0);
        for (size_t k = 0; k < G_N_ELEMENTS(lengths); k++) {
            sheaf_flight batch = {.count = 1, .length = {lengths[k]}};
            medium->transmit(object->self, &batch);
            check_transmittance(fog, &batch);
            for (size_t c = 0; c < 3; c++)
                assert_near(colour(&batch.scattering, 0, c), (float)fog->sigma_s[c], 0);
        }
    }
}

static void collide_finds_the_light_that_scatters(void **state) {
    (void)state;
    for (const Fog *fog = fogs; fog < fogs + G_N_ELEMENTS(fogs); fog++) {
        g_autofree char *keys = keys_of(fog);
        assert_passes_gates(keys, "flight finite");
    }
}

static void the_trait_gives_the_coefficients(void **state) {
    (void)state;
    g_autoptr(Subject) subject =
        subject_try(SUBJECT_MEDIUM, "'type': 'homogeneous', 'sigma_a': [1, 2, 3], 'g': 0.5");
    const sheaf_homogeneous *fog = sheaf_trait(subject_object(subject), SHEAF_TRAIT_HOMOGENEOUS);
    assert_near(colour_gap(fog->sigma_s, vec3_all(0.1F)), 0, 0);
    assert_near(colour_gap(fog->sigma_t, vec3_of(1.1F, 2.1F, 3.1F)), 0, 1e-6);
    assert_near(fog->g, 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transmit_follows_beer),
        cmocka_unit_test(collide_finds_the_light_that_scatters),
        cmocka_unit_test(the_trait_gives_the_coefficients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
