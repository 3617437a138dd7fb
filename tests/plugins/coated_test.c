/* The settings of pbrt's materials and lights that their defaults, which shipped_test checks, do not reach.
 */
#include "support/check.h"
#include "support/gates.h"

#define ROUGHNESS "{'checker': {'even': 0.4, 'odd': 0.1}}"
#define IMAGE "'" SOURCE_DIR "/docs/roster/walk.png'"

static void materials_pass_their_gates(void **state) {
    (void)state;
    const char *const cases[] = {
        "'type': 'coated-conductor', 'alpha': 0.2, 'metal_alpha': 0.2, 'metal_alpha_ratio': 2, 'metal_k': 20",
        "'type': 'coated-conductor', 'metal_alpha': " ROUGHNESS,
        "'type': 'coated-diffuse', 'reflectance': 1, 'alpha': " ROUGHNESS ", 'bounces': 64, 'thickness': 0",
        "'type': 'coated-diffuse', 'reflectance': 1, 'albedo': 1, 'thickness': 0.5, 'g': 0.4, 'bounces': 64",
        "'type': 'coated-diffuse', 'alpha': 0.2, 'thickness': " ROUGHNESS,
        "'type': 'conductor', 'alpha': 0.1, 'alpha_ratio': 4, 'reflectance': 0.5",
        "'type': 'dielectric', 'alpha': 0.5, 'alpha_ratio': 0.4",
        "'type': 'dielectric', 'alpha': 0.3, 'flat_fresnel': true",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_passes_gates(cases[i], "histogram energy reciprocity");
}

static void a_projector_passes_its_gates(void **state) {
    (void)state;
    assert_passes_gates("'type': 'projector', 'fov': 100, 'file': " IMAGE, "power");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(materials_pass_their_gates),
                                       cmocka_unit_test(a_projector_passes_its_gates)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
