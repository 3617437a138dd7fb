#include <complex.h>
#include <sheaf/maths/optics.h>

#include "support/check.h"

/* Fresnel's equations in complex arithmetic, which cover glass, total reflection and metal alike. */
static double reflectance(double cosine, double complex index) {
    double complex refracted = csqrt(1 - (1 - cosine * cosine) / (index * index));
    double parallel = cabs((index * cosine - refracted) / (index * cosine + refracted));
    double perpendicular = cabs((cosine - index * refracted) / (cosine + index * refracted));
    return (parallel * parallel + perpendicular * perpendicular) / 2;
}

static void reflectances_match_complex_arithmetic(void **state) {
    (void)state;
    static const float etas[] = {0.2F, 0.75F, 1.001F, 1.5F, 40};
    static const float ks[] = {0.01F, 1, 3.9F, 200};
    for (size_t e = 0; e < sizeof etas / sizeof etas[0]; e++)
        for (int step = 0; step <= 64; step++) {
            float cosine = (float)step / 64;
            assert_near(sheaf_fresnel(cosine, etas[e]), reflectance(cosine, etas[e]), 1e-5);
            for (size_t k = 0; k < sizeof ks / sizeof ks[0]; k++)
                assert_near(sheaf_fresnel_conductor(cosine, etas[e], ks[k]),
                            reflectance(cosine, etas[e] + I * ks[k]), 1e-4);
        }
    assert_near(sheaf_fresnel(0.3F, 1), 0, 1e-12);
}

static void henyey_greenstein_matches_its_definition(void **state) {
    (void)state;
    for (int tenths = -9; tenths <= 9; tenths++)
        for (int step = -16; step <= 16; step++) {
            double g = (float)tenths / 10, cosine = step / 16.0;
            double expected = (1 - g * g) / (4 * SHEAF_PI * pow(1 + g * g - 2 * g * cosine, 1.5));
            assert_near(sheaf_henyey_greenstein((float)cosine, (float)g) / expected, 1, 1e-6);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reflectances_match_complex_arithmetic),
        cmocka_unit_test(henyey_greenstein_matches_its_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
