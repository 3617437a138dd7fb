/* A material under a normal map carries the same light from either end, and reports true densities. */
#include <sheaf/material.h>
#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>

#include "fixture.h"

enum { BATCHES = 4096 };

static const sheaf_vec3 PLANE = {0, 0, 1}, NORMAL = {0.6F, 0, 0.8F};

static const sheaf_object *tilted(const char *keys) {
    g_autofree char *members =
        g_strdup_printf("'shapes': [{'type': 'sphere', 'material': {%s, 'normal': {'checker': {}}}}]", keys);
    return &build(members)->materials[0];
}

/* Arrives evenly from all directions. */
static void draw(const sheaf_object *material, bool from_light, uint32_t number, sheaf_scatter *batch) {
    *batch = (sheaf_scatter){SHEAF_BATCH, from_light};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        uint32_t index = number * SHEAF_BATCH + i;
        sheaf_pair u = sheaf_random(from_light, index, 0);
        vec3_put(&batch->back, i, sheaf_in_cone(PLANE, 2, u.x, u.y));
        vec3_put(&batch->plane, i, PLANE);
        vec3_put(&batch->smooth, i, PLANE);
        batch->sway[i] = 0.1F;
        vec3_put(&batch->normal, i, NORMAL);
        for (uint32_t k = 0; k < 3; k++)
            batch->u[k][i] = sheaf_random(from_light, index, 1 + k).x;
    }
    ((const sheaf_material *)material->plugin->table)->sample(material->self, batch);
}

/* The mean and its standard error, of an uneven light seen by an eye that favours the lifted views. */
static sheaf_dpair carried(const sheaf_object *material, bool from_light) {
    sheaf_dpair sum = {0};
    for (uint32_t number = 0; number < BATCHES; number++) {
        sheaf_scatter batch;
        draw(material, from_light, number, &batch);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            if (!batch.lobe[i])
                continue;
            sheaf_vec3 light = vec3_at(from_light ? &batch.back : &batch.onward, i);
            sheaf_vec3 view = vec3_at(from_light ? &batch.onward : &batch.back, i);
            /* From the light, this includes the walk's own correction for shading normals. */
            double cosines = from_light ? vec3_dot(light, NORMAL) / vec3_dot(view, NORMAL) : 1;
            double value = batch.value.x[i] * fabs(cosines * view.z) * (1 + light.x) *
                           pow(1 - view.x * copysignf(1, view.z), 2);
            sum = (sheaf_dpair){sum.x + value, sum.y + value * value};
        }
    }
    const double count = BATCHES * SHEAF_BATCH;
    return (sheaf_dpair){sum.x / count, sqrt(sum.y - sum.x * sum.x / count) / count};
}

static void both_ends_carry_the_same_light(G_GNUC_UNUSED void **state) {
    const char *const materials[] = {"'type': 'diffuse'", "'type': 'conductor', 'alpha': 0",
                                     "'type': 'conductor', 'alpha': 0.2", "'type': 'dielectric'",
                                     "'type': 'dielectric', 'alpha': 0.2"};
    for (size_t k = 0; k < G_N_ELEMENTS(materials); k++) {
        const sheaf_object *material = tilted(materials[k]);
        sheaf_dpair eye = carried(material, false);
        sheaf_dpair light = carried(material, true);
        double error = hypot(eye.y, light.y) / eye.x;
        print_message("%-40s %.4f +- %.4f\n", materials[k], light.x / eye.x, error);
        assert_true(error < 0.015);
        assert_near(light.x / eye.x, 1, 4 * error);
    }
}

static void evaluate_agrees_with_sample(G_GNUC_UNUSED void **state) {
    const sheaf_object *material = tilted("'type': 'conductor', 'alpha': 0.5");
    const sheaf_material *table = material->plugin->table;
    unsigned compared = 0;
    for (unsigned from_light = 0; from_light < 2; from_light++) {
        sheaf_scatter drawn;
        draw(material, from_light, 0, &drawn);
        sheaf_scatter there = drawn;
        sheaf_scatter back = {SHEAF_BATCH,          !from_light,
                              .plane = drawn.plane, .normal = drawn.normal,
                              .back = drawn.onward, .onward = drawn.back};
        table->evaluate(material->self, &there);
        table->evaluate(material->self, &back);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            if (!drawn.lobe[i])
                continue;
            assert_near(there.value.x[i] / there.density[i] / drawn.value.x[i], 1, 1e-3);
            assert_near(there.density[i] / drawn.density[i], 1, 1e-3);
            assert_near(back.reverse[i] / drawn.density[i], 1, 1e-3);
            assert_true(drawn.back.z[i] * drawn.onward.z[i] > 0);
            compared++;
        }
    }
    assert_true(compared > SHEAF_BATCH / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_carry_the_same_light),
        cmocka_unit_test(evaluate_agrees_with_sample),
    };
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
