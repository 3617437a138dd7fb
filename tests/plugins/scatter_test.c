/* Materials and phase functions. */
#include <sheaf/maths/optics.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/medium.h>
#include <sheaf/traits.h>

#include "conformance/common.h"
#include "support/check.h"
#include "support/gates.h"
#include "support/subject.h"

#define NORMAL vec3_of(2 / 7.0F, -3 / 7.0F, 6 / 7.0F)
#define WHITE_METAL "'type': 'conductor', 'eta': 0, 'k': 1000"

typedef struct {
    const char *text;
    float cosine;       /* of `back` with the normal */
    double least, most; /* of the power that it returns, in any colour */

} Case;

static const Case rough[] = {
    {"'type': 'diffuse', 'reflectance': 1", 0.6F, 1, 1},
    {"'type': 'diffuse', 'reflectance': [0.2, 0.5, 0.7]", -0.1F, 0.2, 0.7},
    {"'type': 'conductor', 'alpha': 0.3", 0.8F, 0.4, 0.9},
    {WHITE_METAL ", 'alpha': 0.2", -0.05F, 0.85, 1},
    {WHITE_METAL ", 'alpha': 1", 1, 0.3068, 0.3069}, /* 1 - ln 2 */
    {WHITE_METAL ", 'alpha': 2", 0.3F, 0.05, 0.6},
    {WHITE_METAL ", 'alpha': 0.001", 0.7F, 0.98, 1},
    {"'type': 'dielectric', 'alpha': 0.3", 0.7F, 0.9, 1},
    {"'type': 'dielectric', 'alpha': 0.3", -0.7F, 0.7, 1},
    {"'type': 'dielectric', 'alpha': 0.5, 'eta': 0.75", 0.9F, 0.7, 1},
    {"'type': 'dielectric', 'alpha': 0.4, 'eta': 2.4", 0.05F, 0.7, 1},
    {"'type': 'homogeneous'", 1, 1, 1},
    {"'type': 'homogeneous', 'g': 1e-5", 0.3F, 1, 1},
    {"'type': 'homogeneous', 'g': 0.9", 1, 1, 1},
    {"'type': 'homogeneous', 'g': -0.6", 0.3F, 1, 1},
    {"'type': 'homogeneous', 'g': -0.999", 1, 1, 1},
};

/* Too sharp or too dark to integrate, but they must stay finite. */
static const char *const extreme[] = {
    "'type': 'diffuse', 'reflectance': 0",
    "'type': 'interface'",
    "'type': 'conductor'",
    "'type': 'conductor', 'eta': [0, 1, 1e6], 'k': [0, 0, 1e6]",
    "'type': 'conductor', 'eta': [0, 1, 1e6], 'k': [0, 0, 1e6], 'alpha': 10",
    "'type': 'dielectric'",
    "'type': 'dielectric', 'eta': 1",
    "'type': 'dielectric', 'eta': 1, 'alpha': 0.5",
    "'type': 'dielectric', 'eta': 1.0002, 'alpha': 0.001",
    "'type': 'dielectric', 'eta': 0.01, 'alpha': 10",
    "'type': 'dielectric', 'eta': 100, 'alpha': 0.001",
    "'type': 'homogeneous', 'g': 0.9999",
};

static Subject *make(const char *text) {
    return strstr(text, "homogeneous") ? subject_try(SUBJECT_MEDIUM, text)
                                       : subject_try(SUBJECT_MATERIAL, text);
}

static sheaf_vec3 at_cosine(float cosine) {
    return sheaf_around(NORMAL, cosine, sqrtf(1 - cosine * cosine), 0.1F);
}

static sheaf_scatter batch_from(sheaf_vec3 back, bool from_light) {
    sheaf_scatter batch = {.count = SHEAF_BATCH, .from_light = from_light};
    Dice dice = {2};
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        for (size_t k = 0; k < 3; k++)
            batch.u[k][i] = roll(&dice);
        vec3_put(&batch.normal, i, NORMAL);
        vec3_put(&batch.back, i, back);
    }
    return batch;
}

static void scatter(const Subject *subject, sheaf_scatter *batch, bool draw) {
    const sheaf_object *object = subject_object(subject);
    const sheaf_medium *medium = object->plugin->table;
    const sheaf_material *material = object->plugin->table;
    if (object->plugin->kind == SHEAF_MEDIUM)
        (draw ? medium->sample : medium->evaluate)(object->self, batch);
    else
        (draw ? material->sample : material->evaluate)(object->self, batch);
}

static uint32_t lobes_of(const Subject *subject) {
    const sheaf_object *object = subject_object(subject);
    const sheaf_material *material = object->plugin->table;
    return object->plugin->kind == SHEAF_MEDIUM ? SHEAF_LOBE_ROUGH : material->lobes(object->self);
}

static void samplers_follow_their_densities_both_ways(void **state) {
    (void)state;
    for (const Case *c = rough; c < rough + G_N_ELEMENTS(rough); c++)
        assert_passes_gates(c->text, "histogram energy reciprocity finite");
}

static void extreme_numbers_stay_finite(void **state) {
    (void)state;
    for (size_t k = 0; k < G_N_ELEMENTS(extreme); k++)
        assert_passes_gates(extreme[k], "finite");
}

static void each_returns_its_share_of_the_power(void **state) {
    (void)state;
    enum { POINTS = 256 * SHEAF_BATCH };
    for (const Case *c = rough; c < rough + G_N_ELEMENTS(rough); c++) {
        g_autoptr(Subject) subject = make(c->text);
        sheaf_scatter batch = batch_from(at_cosine(c->cosine), true);
        sheaf_dvec3 sum = dvec3_all(0);
        for (uint32_t first = 0; first < POINTS; first += SHEAF_BATCH) {
            for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
                batch.u[0][i] = sheaf_random(1, first + i, 0).x;
                batch.u[1][i] = sheaf_random(1, first + i, 0).y;
                batch.u[2][i] = sheaf_random(1, first + i, 1).x;
            }
            scatter(subject, &batch, true);
            for (size_t i = 0; i < SHEAF_BATCH; i++)
                sum = dvec3_step(sum, vec3_widen(vec3_at(&batch.value, i)), 1.0 / POINTS);
        }
        sheaf_vec3 power = dvec3_narrow(sum);
        if (!(-vec3_largest(vec3_neg(power)) > c->least - 0.002 && vec3_largest(power) < c->most + 0.002))
            fail_msg("%s returns %g %g %g", c->text, power.x, power.y, power.z);
    }
}

static double smith_lambda(double alpha, double cosine) {
    return (sqrt(1 + pow(alpha * tan(acos(cosine)), 2)) - 1) / 2;
}

/* The microfacet model as it is usually written (Walter and others, 2007), for radiance from outside. */
static double textbook_glass(double alpha, float eta, sheaf_vec3 back, sheaf_vec3 onward) {
    double in = vec3_dot(back, NORMAL), out = vec3_dot(onward, NORMAL);
    sheaf_vec3 half = vec3_unit(out > 0 ? vec3_add(back, onward) : vec3_neg(vec3_step(back, onward, eta)));
    double tilt = acos(fmin(vec3_dot(half, NORMAL), 1));
    double d = 1 / (SHEAF_PI * alpha * alpha * pow(cos(tilt), 4) * pow(1 + pow(tan(tilt) / alpha, 2), 2));
    double g = 1 / (1 + smith_lambda(alpha, in) + smith_lambda(alpha, out));
    double a = vec3_dot(back, half), b = vec3_dot(onward, half), f = sheaf_fresnel((float)a, eta);
    return d * g / in * (out > 0 ? f / 4 : (1 - f) * a * -b / pow(a + eta * b, 2));
}

static void rough_glass_is_the_textbook_model(void **state) {
    (void)state;
    g_autoptr(Subject) subject = make("'type': 'dielectric', 'alpha': 0.4, 'eta': 1.7");
    sheaf_scatter batch = batch_from(at_cosine(0.3F), false);
    scatter(subject, &batch, true);
    scatter(subject, &batch, false);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        if (batch.lobe[i])
            assert_near(batch.value.x[i] /
                            textbook_glass(0.4, 1.7F, at_cosine(0.3F), vec3_at(&batch.onward, i)),
                        1, 1e-3);
}

static void smooth_glass_obeys_snell_and_fresnel(void **state) {
    (void)state;
    static const struct {
        float eta, cosine;
    } cases[] = {{1.5F, 1},     {1.5F, 0.2F},   {1.5F, -0.9F}, {1.5F, -0.5F},
                 {0.75F, 0.8F}, {0.75F, -0.1F}, {1, 0.01F}};
    for (size_t k = 0; k < 2 * G_N_ELEMENTS(cases); k++) {
        float cosine = cases[k / 2].cosine;
        float eta = cosine > 0 ? cases[k / 2].eta : 1 / cases[k / 2].eta;
        g_autofree char *text = g_strdup_printf("'type': 'dielectric', 'eta': %g", cases[k / 2].eta);
        g_autoptr(Subject) subject = make(text);
        sheaf_scatter batch = batch_from(at_cosine(cosine), k % 2);
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            batch.u[0][i] = ((float)i + 0.5F) / SHEAF_BATCH;
        scatter(subject, &batch, true);
        double shares[2] = {0}; /* of the power: refracted, reflected */
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            sheaf_vec3 onward = vec3_at(&batch.onward, i);
            bool reflects = vec3_dot(onward, NORMAL) * cosine > 0;
            sheaf_vec3 slip = vec3_across(vec3_step(at_cosine(cosine), onward, reflects ? 1 : eta), NORMAL);
            assert_near(vec3_length(slip), 0, 1e-6);
            assert_near(vec3_length(onward), 1, 1e-6);
            shares[reflects] +=
                batch.value.y[i] * (reflects || batch.from_light ? 1 : eta * eta) / SHEAF_BATCH;
        }
        assert_near(shares[true], sheaf_fresnel(fabsf(cosine), eta), 0.5 / SHEAF_BATCH);
        assert_near(shares[false], 1 - sheaf_fresnel(fabsf(cosine), eta), 0.7 / SHEAF_BATCH);
    }
}

static void a_mirror_reflects_and_an_interface_passes(void **state) {
    (void)state;
    sheaf_scatter batch = batch_from(at_cosine(-0.4F), false);
    g_autoptr(Subject) mirror = make("'type': 'conductor', 'eta': 0.2, 'k': 3, 'alpha': 0.0009");
    scatter(mirror, &batch, true);
    assert_near(vec3_length(vec3_step(vec3_add(vec3_at(&batch.onward, 0), at_cosine(-0.4F)), NORMAL, 0.8F)),
                0, 1e-6);
    assert_near(batch.value.z[0], sheaf_fresnel_conductor(0.4F, 0.2F, 3), 1e-6);
    scatter(mirror, &batch, false);
    assert_true(vec3_is_zero(vec3_at(&batch.value, 0)) && batch.density[0] == 0);

    g_autoptr(Subject) interface = make("'type': 'interface'");
    scatter(interface, &batch, true);
    assert_true(vec3_is_zero(vec3_add(vec3_at(&batch.onward, 0), vec3_at(&batch.back, 0))));
    assert_near(colour_gap(vec3_at(&batch.value, 0), vec3_all(1)), 0, 0);
}

static void materials_declare_their_lobes_and_traits(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint32_t lobes;
        float eta; /* of the trait, or 0 without it */
    } cases[] = {
        {"'type': 'diffuse'", SHEAF_LOBE_ROUGH},
        {"'type': 'diffuse', 'reflectance': 0", 0},
        {"'type': 'interface'", SHEAF_LOBE_PASS},
        {"'type': 'conductor'", SHEAF_LOBE_SPECULAR},
        {"'type': 'conductor', 'alpha': 0.001", SHEAF_LOBE_ROUGH},
        {"'type': 'dielectric'", SHEAF_LOBE_SPECULAR, 1.5F},
        {"'type': 'dielectric', 'alpha': 0.1", SHEAF_LOBE_ROUGH},
        {"'type': 'dielectric', 'alpha': 0.1, 'eta': 1", SHEAF_LOBE_SPECULAR, 1},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Subject) subject = make(cases[k].text);
        const sheaf_smooth_dielectric *glass =
            sheaf_trait(subject_object(subject), SHEAF_TRAIT_SMOOTH_DIELECTRIC);
        assert_int_equal(lobes_of(subject), cases[k].lobes);
        assert_near(glass ? glass->eta : 0, cases[k].eta, 0);
        assert_null(sheaf_trait(subject_object(subject), SHEAF_TRAIT_POINT));
    }
}

static void the_mean_cosine_of_a_deflection_is_g(void **state) {
    (void)state;
    static const float gs[] = {-0.95F, -0.3F, 0, 1e-4F, 0.3F, 0.8F};
    for (size_t k = 0; k < G_N_ELEMENTS(gs); k++) {
        g_autofree char *text = g_strdup_printf("'type': 'homogeneous', 'g': %g", gs[k]);
        g_autoptr(Subject) subject = make(text);
        sheaf_scatter batch = batch_from(vec3_neg(NORMAL), false);
        double mean = 0;
        for (size_t first = 0; first < 4096; first += SHEAF_BATCH) {
            for (size_t i = 0; i < SHEAF_BATCH; i++)
                batch.u[0][i] = ((float)(first + i) + 0.5F) / 4096;
            scatter(subject, &batch, true);
            for (size_t i = 0; i < SHEAF_BATCH; i++) {
                float cosine = vec3_dot(vec3_at(&batch.onward, i), NORMAL);
                assert_near(batch.density[i] / sheaf_henyey_greenstein(cosine, gs[k]), 1, 1e-3);
                mean += cosine / 4096.0;
            }
        }
        assert_near(mean, gs[k], 2e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samplers_follow_their_densities_both_ways),
        cmocka_unit_test(extreme_numbers_stay_finite),
        cmocka_unit_test(each_returns_its_share_of_the_power),
        cmocka_unit_test(rough_glass_is_the_textbook_model),
        cmocka_unit_test(smooth_glass_obeys_snell_and_fresnel),
        cmocka_unit_test(a_mirror_reflects_and_an_interface_passes),
        cmocka_unit_test(materials_declare_their_lobes_and_traits),
        cmocka_unit_test(the_mean_cosine_of_a_deflection_is_g),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
