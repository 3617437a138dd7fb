/* Lights. */
#include <sheaf/light.h>
#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/traits.h>

#include "conformance/common.h"
#include "support/check.h"
#include "support/gates.h"
#include "support/subject.h"

#define CONE "'type': 'spot', 'position': [1, 2, 3], 'intensity': [1, 2, 3], 'direction': [0, 3, -4], "
#define SPOT(keys) "'lights': [{" CONE keys "}]"
#define GLOWING(shape, keys) \
    "'shapes': [{" shape ", 'light': {'type': 'area', 'radiance': [1, 2, 3]" keys "}}]"
#define QUAD "'type': 'quad', 'corner': [1, 2, 3], 'u': [2, 0, 0], 'v': [1, 3, 0]"
#define MESH(positions, indices) "'type': 'mesh', 'positions': [" positions "], 'indices': [" indices "]"
#define SPHERE "'type': 'sphere', 'center': [1, 2, 3], 'radius': 2"
#define PI SHEAF_PI

enum { POINTS = 128 * SHEAF_BATCH };

static const sheaf_light *table_of(const Subject *subject) {
    return subject_object(subject)->plugin->table;
}

static void place(const Subject *subject, sheaf_emission *batch, uint32_t first) {
    batch->count = SHEAF_BATCH;
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(1, first + i, 0);
        batch->u[0][i] = u.x;
        batch->u[1][i] = u.y;
    }
    table_of(subject)->place(subject_object(subject)->self, batch);
}

static void emission_follows_its_density_and_sums_to_the_power(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double power; /* in red */
    } cases[] = {
        {"'type': 'point', 'intensity': [1, 2, 3]", 4 * PI},
        {CONE "'angle': 30", PI * (2 - cos(PI / 6) - cos(PI * 25 / 180))},
        {CONE "'angle': 60, 'blend': 0", PI},
        {CONE "'angle': 180, 'blend': 90", 3 * PI},
        {CONE "'angle': 90, 'blend': 90, 'cosine': true", 0.7 * PI},
        {"'type': 'disc', 'radiance': [1, 2, 3], 'aspect': 4, 'spread': 90", PI * PI * (1 - PI / 4)},
        {CONE "'angle': 2", PI * (1 - cos(PI / 90))},
        {CONE "'angle': 0.05, 'blend': 0.025", PI * (2 - cos(PI / 3600) - cos(PI / 7200))},
        {"'type': 'area', 'radiance': [1, 2, 3]", 6 * PI},
        {"'type': 'area', 'radiance': [1, 2, 3], 'two_sided': true", 12 * PI},
        {"'type': 'volume', 'radiance': [1, 2, 3], 'u': [-2, 0, 0], 'w': [1, 1, 3]", 24 * PI},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        const char *keys = cases[k].keys;
        g_autoptr(Subject) subject = strstr(keys, "area")
                                         ? subject_try("'shapes': [{" QUAD ", 'light': {%s}}]", keys)
                                         : subject_try("'lights': [{%s}]", keys);
        sheaf_vec3 power = table_of(subject)->power(subject_object(subject)->self);
        assert_near(colour_gap(power, vec3_scale(vec3_of(1, 2, 3), (float)cases[k].power)), 0, 1e-5);
        assert_passes_gates(keys, "histogram power finite");
    }
}

static void a_spot_fades_by_a_smoothstep_of_the_cosine(void **state) {
    (void)state;
    g_autoptr(Subject) subject = subject_try(SPOT("'angle': 90, 'blend': 30"));
    static const float cosines[] = {1, 0.5F, 0.375F, 0.125F, 0, -1};
    static const float shares[] = {1, 1, 0.84375F, 0.15625F, 0, 0};
    sheaf_emission batch = {0};
    place(subject, &batch, 0);
    assert_true(vec3_is_zero(vec3_sub(vec3_at(&batch.position, 0), vec3_of(1, 2, 3))));
    assert_true(vec3_is_zero(vec3_at(&batch.normal, 0)));
    for (size_t i = 0; i < G_N_ELEMENTS(cosines); i++)
        vec3_put(&batch.direction, i, sheaf_in_cone(vec3_of(0, 0.6F, -0.8F), 1 - cosines[i], 1, 0.3F));
    table_of(subject)->evaluate(subject_object(subject)->self, &batch);
    for (size_t i = 0; i < G_N_ELEMENTS(cosines); i++)
        assert_near(batch.value.x[i], shares[i], 1e-6);
}

/* The area, its centre and the volume under it test positions, densities and normals together. */
static void positions_cover_their_shapes(void **state) {
    (void)state;
    const struct {
        const char *text;
        bool parallelogram;
        double area, volume; /* of the cone from the origin, by the divergence theorem */
        sheaf_vec3 centre;
    } cases[] = {
        {GLOWING(QUAD, ""), true, 6, 6, {2.5F, 3.5F, 3}},
        {GLOWING(QUAD ", 'flip': true", ""), true, 6, -6, {2.5F, 3.5F, 3}},
        {GLOWING(MESH("0,0,3, 2,0,3, 2,1,3,  0,1,3, 0,0,3, 2,1,3", "0,1,2, 3,4,5"), ""),
         true,
         2,
         2,
         {1, 0.5F, 3}},
        {GLOWING(MESH("0,0,3, 2,0,3, 2,1,3, 0,1,3", "0,1,2, 0,3,2"), ""), false, 2, 0, {1, 0.5F, 3}},
        {GLOWING(MESH("0,0,3, 6,0,3, 3,3,3, 0,3,3", "0,1,2, 0,2,3"), ""),
         false,
         13.5,
         13.5,
         {7 / 3.0F, 4 / 3.0F, 3}},
        {GLOWING(MESH("0,0,3, 3,0,3, 0,6,3", "0,1,2"), ""), false, 9, 9, {1, 2, 3}},
        {GLOWING(SPHERE, ""), false, 16 * PI, 32 * PI / 3, {1, 2, 3}},
        {GLOWING(SPHERE ", 'flip': true", ""), false, 16 * PI, -32 * PI / 3, {1, 2, 3}},
        {GLOWING("'type': 'sphere', 'transform': [{'scale': [-1, 1, 2]}, {'rotate': [50, 1, 2, 3]}]", ""),
         false,
         2 * PI * (1 + 4 * PI / (3 * sqrt(3))),
         8 * PI / 3,
         {0, 0, 0}},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Subject) subject = subject_try("%s", cases[k].text);
        double area = 0, volume = 0;
        sheaf_dvec3 moment = dvec3_all(0);
        for (uint32_t first = 0; first < POINTS; first += SHEAF_BATCH) {
            sheaf_emission placed = {0};
            place(subject, &placed, first);
            sheaf_emission seen = {SHEAF_BATCH, .position = placed.position, .normal = placed.normal,
                                   .direction = placed.normal};
            table_of(subject)->evaluate(subject_object(subject)->self, &seen);
            for (size_t i = 0; i < SHEAF_BATCH; i++) {
                double patch = 1.0 / POINTS / placed.position_density[i];
                assert_near(seen.position_density[i] / placed.position_density[i], 1, 1e-5);
                assert_near(seen.value.z[i], 3, 1e-5);
                area += patch;
                volume += patch * vec3_dot(vec3_at(&placed.position, i), vec3_at(&placed.normal, i)) / 3;
                moment = dvec3_step(moment, vec3_widen(vec3_at(&placed.position, i)), patch);
            }
        }
        /* Independent points would miss these tolerances: they hold because the maps keep strata. */
        assert_near(area / cases[k].area, 1, 1e-4);
        assert_near(volume, cases[k].volume, 5e-3);
        assert_near(dvec3_length(dvec3_step(vec3_widen(cases[k].centre), moment, -1 / area)), 0, 5e-4);
        assert_near(table_of(subject)->power(subject_object(subject)->self).x / (PI * cases[k].area), 1,
                    1e-4);

        const sheaf_parallelogram *quad = sheaf_trait(subject_object(subject), SHEAF_TRAIT_PARALLELOGRAM);
        assert_int_equal(quad != NULL, cases[k].parallelogram);
        if (quad)
            assert_near(vec3_dot(quad->corner, vec3_cross(quad->edge_u, quad->edge_v)) / 3, cases[k].volume,
                        1e-5);
    }
}

static void a_volume_keeps_the_strata_of_its_pair(void **state) {
    (void)state;
    g_autoptr(Subject) subject = subject_try("'lights': [{'type': 'volume', 'transform': [{'scale': 16}]}]");
    unsigned counts[16][16][16] = {0};
    for (uint32_t first = 0; first < 4096; first += SHEAF_BATCH) {
        sheaf_emission batch = {0};
        place(subject, &batch, first);
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            assert_int_equal(
                ++counts[(int)batch.position.x[i]][(int)batch.position.y[i]][(int)batch.position.z[i]], 1);
    }
}

static void volumes_are_limited_in_number(void **state) {
    (void)state;
    g_autoptr(GString) lights = g_string_new("{'type': 'point'}");
    for (int count = 1; count <= SHEAF_MOST_BOXES + 1; count++) {
        g_string_append(lights, ", {'type': 'volume'}");
        if (count < SHEAF_MOST_BOXES)
            continue;
        g_autoptr(Subject) subject = subject_try("'lights': [%s]", lights->str);
        assert_int_equal(subject->error && strstr(subject->error->message, "at most 64"),
                         count > SHEAF_MOST_BOXES);
    }
}

static void misplaced_lights_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'lights': [{'type': 'area'}]", "needs a shape"},
        {"'shapes': [{" QUAD ", 'light': {'type': 'point'}}]", "use \"area\""},
        {"'shapes': [{" QUAD ", 'light': {'type': 'spot'}}]", "use \"area\""},
        {"'lights': [{'type': 'spot', 'direction': [0, 0, 0]}]", "direction is zero"},
        {"'shapes': [{" QUAD ", 'light': {'type': 'volume'}}]", "use \"area\""},
        {"'lights': [{'type': 'volume', 'w': [0, 0, 0]}]", "is flat"},
        {"'lights': [{'type': 'volume', 'u': [0.1, 0.2, 0.3], 'v': [0.4, 0.5, 0.6], 'w': [0.7, 0.8, 0.9]}]",
         "is flat"},
        {"'lights': [{'type': 'volume', 'transform': [{'scale': 1e10}]}]", "volume must lie"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Subject) subject = subject_try("%s", cases[k][0]);
        assert_contains(subject->error ? subject->error->message : NULL, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(emission_follows_its_density_and_sums_to_the_power),
        cmocka_unit_test(a_spot_fades_by_a_smoothstep_of_the_cosine),
        cmocka_unit_test(positions_cover_their_shapes),
        cmocka_unit_test(a_volume_keeps_the_strata_of_its_pair),
        cmocka_unit_test(volumes_are_limited_in_number),
        cmocka_unit_test(misplaced_lights_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
