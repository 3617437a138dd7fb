/* The OpenPBR material: white furnaces, the gates, independent tables and its traits.
 * With the argument `full`, the furnaces and the gates run over every combination of the grid. */
#include <sheaf/material.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/maths/spectrum.h>

#include "conformance/common.h"
#include "support/check.h"
#include "support/gates.h"
#include "support/subject.h"

#define NORMAL vec3_of(2 / 7.0F, -3 / 7.0F, 6 / 7.0F)
#define TYPE "'type': 'openpbr'"

static const char *const bases[] = {
    "",
    ", 'base_diffuse_roughness': 1, 'specular_ior': 2.5",
    ", 'base_diffuse_roughness': 0.6, 'specular_weight': 0",
    ", 'base_metalness': 1",
    ", 'transmission_weight': 1",
    ", 'transmission_weight': 1, 'geometry_thin_walled': true",
    ", 'subsurface_weight': 1, 'base_diffuse_roughness': 0.5, 'geometry_thin_walled': true",
    ", 'base_metalness': 0.3, 'transmission_weight': 0.4, 'subsurface_weight': 0.5, 'specular_ior': 1.33",
};
static const char *const finishes[] = {
    ", 'specular_roughness': 0",
    ", 'specular_roughness': 0.15",
    ", 'specular_roughness': 0.5",
    ", 'specular_roughness': 1",
    ", 'specular_roughness': 0.6, 'specular_roughness_anisotropy': 0.9",
};
static const char *const coats[] = {
    "",
    ", 'coat_weight': 1",
    ", 'coat_weight': 0.6, 'coat_roughness': 0.3, 'coat_ior': 2",
    ", 'coat_weight': 1, 'coat_roughness': 0.5, 'coat_roughness_anisotropy': 0.8",
};
static const char *const fuzzes[] = {"", ", 'fuzz_weight': 1, 'fuzz_roughness': 0.2",
                                     ", 'fuzz_weight': 0.7, 'fuzz_roughness': 0.9"};
static const char *const films[] = {
    "", ", 'thin_film_weight': 0.8, 'thin_film_ior': 1.9, 'thin_film_thickness': 0.3"};

enum { GRID = COUNT(bases) * COUNT(finishes) * COUNT(coats) * COUNT(fuzzes) * COUNT(films) };

static size_t furnace_step = SANITIZED ? 191 : 59, gate_step = SANITIZED ? 487 : 127;

static const double FURNACE_GAP = SANITIZED ? 1 : 0.005; /* the plain build judges the numbers */

static const char *take(const char *const *options, size_t count, size_t *code) {
    const char *option = options[*code % count];
    *code /= count;
    return option;
}

static char *grid_point(size_t code, const char *colours) {
    const char *base = take(bases, COUNT(bases), &code), *finish = take(finishes, COUNT(finishes), &code);
    const char *coat = take(coats, COUNT(coats), &code), *fuzz = take(fuzzes, COUNT(fuzzes), &code);
    return g_strconcat(TYPE, colours, base, finish, coat, fuzz, films[code], NULL);
}

static const sheaf_object *material_of(const Subject *subject) {
    if (subject->error)
        fail_msg("%s", subject->error->message);
    return subject->scene->view.materials;
}

static sheaf_vec3 direction_at(double cosine, double turns) {
    return sheaf_around(NORMAL, (float)cosine, (float)sqrt(1 - cosine * cosine), (float)turns);
}

static void arrive(sheaf_scatter *batch, sheaf_vec3 back, float place) {
    *batch = (sheaf_scatter){SHEAF_BATCH, true};
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&batch->normal, i, NORMAL);
        vec3_put(&batch->tangent, i, sheaf_frame_about(NORMAL).u);
        vec3_put(&batch->back, i, back);
        batch->uv.u[i] = batch->uv.v[i] = place;
    }
}

/* The power that it returns, by a Kronecker lattice whose error is about 0.0005. */
static sheaf_dvec3 albedo(const sheaf_object *object, sheaf_vec3 back, float place, bool reflected) {
    enum { DRAWS = SANITIZED ? 1 << 9 : 1 << 15 };
    const sheaf_material *material = object->plugin->table;
    sheaf_scatter batch;
    sheaf_dvec3 sum = {0};
    arrive(&batch, back, place);
    for (uint32_t first = 0; first < DRAWS; first += SHEAF_BATCH) {
        for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
            batch.u[0][i] = (float)((first + i) * 0xc13fa9a9U >> 8U) * 0x1p-24F;
            batch.u[1][i] = (float)((first + i) * 0x91e10da5U >> 8U) * 0x1p-24F;
            batch.u[2][i] = ((float)(first + i) + 0.5F) / DRAWS;
        }
        material->sample(object->self, &batch);
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            if (!reflected || vec3_dot(vec3_at(&batch.onward, i), NORMAL) * vec3_dot(back, NORMAL) > 0)
                sum = dvec3_step(sum, vec3_widen(vec3_at(&batch.value, i)), 1.0 / DRAWS);
    }
    return sum;
}

/* The worst gap from 1, over both sides and from the normal to a cosine of 0.03. */
static double furnace_gap(const char *keys, float place) {
    static const double cosines[] = {1, 0.71, 0.3, 0.11, 0.03, -0.9, -0.73, -0.2};
    g_autoptr(Subject) subject = subject_try(SUBJECT_MATERIAL, keys);
    double worst = 0;
    for (size_t k = 0; k < COUNT(cosines); k++) {
        sheaf_dvec3 found =
            albedo(material_of(subject), direction_at(cosines[k], 0.12 * (double)k), place, false);
        double gap = fmax(fabs(found.x - 1), fmax(fabs(found.y - 1), fabs(found.z - 1)));
        gap = isfinite(found.x + found.y + found.z) ? gap : INFINITY;
        if (gap > FURNACE_GAP)
            print_error("%.4f %.4f %.4f at a cosine of %g: %s\n", found.x, found.y, found.z, cosines[k],
                        keys);
        worst = fmax(worst, gap);
    }
    return worst;
}

static void white_surfaces_keep_all_energy(void **state) {
    (void)state;
    double worst = 0;
    for (size_t code = 0; code < GRID; code += furnace_step) {
        g_autofree char *keys = grid_point(code, ", 'base_color': 1, 'subsurface_color': 1");
        worst = fmax(worst, furnace_gap(keys, 0));
    }
    print_message("the worst furnace is off by %.4f\n", worst);
    assert_near(worst, 0, FURNACE_GAP);
}

#define CHECKER(even, odd) "{'checker': {'even': " #even ", 'odd': " #odd "}, 'filter': 'bilinear'}"

/* Each is tried between the nodes of its tables, and on an even square against the same constants. */
static void textures_reach_every_layer(void **state) {
    (void)state;
    static const struct {
        const char *keys, *name, *map, *even;
    } cases[] = {
        {"'base_diffuse_roughness': 0.5", "specular_roughness", CHECKER(0.4, 0), "0.4"},
        {"'base_metalness': 1", "specular_roughness", CHECKER(1, 0.7), "1"},
        {"'transmission_weight': 1", "specular_weight", CHECKER(1, 0), "1"},
        {"'transmission_weight': 0.5", "coat_weight", CHECKER(0.8, 0), "0.8"},
        {"'coat_weight': 1, 'specular_weight': 0", "coat_roughness", CHECKER(0.3, 0), "0.3"},
        {"'fuzz_weight': 1", "fuzz_roughness", CHECKER(0.3, 0.4), "0.3"},
        {"'thin_film_ior': 2", "thin_film_weight", CHECKER(0.9, 0), "0.9"},
        {"'coat_weight': 0", "base_metalness", CHECKER(0, 1), "0"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        g_autofree char *white = g_strdup_printf(TYPE ", 'base_color': 1, %s, '%s': %s", cases[k].keys,
                                                 cases[k].name, cases[k].map);
        assert_near(furnace_gap(white, 0.43F), 0, FURNACE_GAP);
        double found[2];
        for (size_t constant = 0; constant < 2; constant++) {
            g_autofree char *keys =
                g_strdup_printf(TYPE ", 'base_color': %s, %s, '%s': %s", constant ? "0.1" : CHECKER(0.1, 1),
                                cases[k].keys, cases[k].name, constant ? cases[k].even : cases[k].map);
            g_autoptr(Subject) subject = subject_try(SUBJECT_MATERIAL, keys);
            found[constant] = albedo(material_of(subject), direction_at(0.3, 0), 0.25F, true).x;
        }
        assert_of_estimates(fabs(found[0] - found[1]) <= 0.001);
    }
}

static void samplers_pass_the_gates(void **state) {
    (void)state;
    for (size_t code = 0; code < GRID; code += gate_step) {
        g_autofree char *keys =
            grid_point(code, ", 'base_color': [0.9, 0.5, 0.1], 'specular_color': [0.7, 0.9, 1], "
                             "'coat_color': [1, 0.6, 0.8], 'fuzz_color': [0.3, 1, 0.7], "
                             "'transmission_color': [0.5, 0.8, 0.9]");
        g_autoptr(Subject) subject = subject_try(SUBJECT_MATERIAL, keys);
        const sheaf_object *object = material_of(subject);
        bool rough = ((const sheaf_material *)object->plugin->table)->lobes(object->self) & SHEAF_LOBE_ROUGH;
        assert_passes_gates(keys, rough ? "histogram reciprocity energy" : "energy");
    }
    assert_passes_gates(TYPE ", 'subsurface_weight': 0.8, 'subsurface_ear_weight': 0.3, 'coat_weight': 0.5",
                        "histogram reciprocity energy");
}

static sheaf_vec3 read_triple(char *text) {
    float x = strtof(text, &text), y = strtof(text, &text);
    return vec3_of(x, y, strtof(text, NULL));
}

static sheaf_vec3 from_frame(sheaf_vec3 local) {
    sheaf_frame frame = sheaf_frame_about(NORMAL);
    return vec3_step(vec3_blend(frame.u, local.x, frame.v, local.y), NORMAL, local.z);
}

/* As a share of the brightest colour. */
static double gap_from_row(char **fields) {
    g_autofree char *keys = g_strconcat(TYPE ", ", fields[1], NULL);
    g_autoptr(Subject) subject = subject_try(SUBJECT_MATERIAL, keys);
    const sheaf_object *object = material_of(subject);
    sheaf_vec3 back = from_frame(read_triple(fields[2])), onward = from_frame(read_triple(fields[3]));
    sheaf_vec3 expected = read_triple(fields[4]), found;
    if (vec3_is_zero(onward)) {
        found = dvec3_narrow(albedo(object, back, 0, true));
    } else {
        sheaf_scatter batch;
        arrive(&batch, back, 0);
        vec3_put(&batch.onward, 0, onward);
        ((const sheaf_material *)object->plugin->table)->evaluate(object->self, &batch);
        found = vec3_at(&batch.value, 0);
    }
    assert_true(vec3_is_finite(found));
    return vec3_largest(vec3_abs(vec3_sub(found, expected))) / vec3_largest(expected);
}

static void lobes_match_independent_tables(void **state) {
    (void)state;
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(SOURCE_DIR "/tests/plugins/openpbr_tables.txt", &text, NULL, NULL));
    g_auto(GStrv) rows = g_strsplit(g_strstrip(text), "\n", -1);
    unsigned misses = 0;
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) fields = g_strsplit(*row, " | ", -1);
        double gap = gap_from_row(fields);
        bool missed = !SANITIZED && !(gap < strtod(fields[5], NULL));
        if (missed || furnace_step == 1)
            print_message("%s by %.4f: %s\n", missed ? "MISSED" : "off", gap, *row);
        misses += missed;
    }
    assert_true(g_strv_length(rows) > 40);
    assert_int_equal(misses, 0);
}

static const void *trait_of(const Subject *subject, const char *id) {
    return sheaf_trait(material_of(subject), id);
}

#define CLEAR TYPE ", 'transmission_weight': 1, 'specular_roughness': 0"

static void only_plain_surfaces_are_balls_and_mirrors(void **state) {
    (void)state;
    g_autoptr(Subject) flint = subject_try(SUBJECT_MATERIAL, CLEAR
                                           ", 'specular_ior': 1.7, 'transmission_depth': 1, "
                                           "'transmission_color': 0.5, 'transmission_dispersion_scale': 0.5");
    const sheaf_smooth_dielectric *glass = trait_of(flint, SHEAF_TRAIT_SMOOTH_DIELECTRIC);
    assert_int_equal(flint->scene->view.ball_count, 1);
    assert_near((glass->eta - 1) / (sheaf_index_at(*glass, 486.1F) - sheaf_index_at(*glass, 656.3F)), 40,
                0.01);
    g_autoptr(Subject) mirror = subject_try(SUBJECT_MATERIAL, CLEAR ", 'base_metalness': 1");
    assert_non_null(trait_of(mirror, SHEAF_TRAIT_MIRROR));
    static const char *const blemishes[] = {"'base_metalness': 0.5", "'transmission_color': 0.9",
                                            "'coat_weight': 1",      "'specular_color': 0.9",
                                            "'thin_film_weight': 1", "'geometry_thin_walled': true"};
    for (size_t k = 0; k < COUNT(blemishes); k++) {
        g_autofree char *keys = g_strconcat(CLEAR ", ", blemishes[k], NULL);
        g_autoptr(Subject) subject = subject_try(SUBJECT_MATERIAL, keys);
        assert_null(trait_of(subject, SHEAF_TRAIT_SMOOTH_DIELECTRIC));
        assert_null(trait_of(subject, SHEAF_TRAIT_MIRROR));
    }
}

static void the_interior_is_a_medium(void **state) {
    (void)state;
    g_autoptr(Subject) milky = subject_try(
        SUBJECT_MATERIAL, CLEAR ", 'transmission_depth': 2, 'transmission_color': [1, 0.5, 0.1], "
                                "'transmission_scatter': 0.2, 'transmission_scatter_anisotropy': 0.4");
    const sheaf_homogeneous *medium = sheaf_trait(subject_object(milky), SHEAF_TRAIT_HOMOGENEOUS);
    assert_near(medium->sigma_s.y, 0.1, 1e-6);
    assert_near(medium->sigma_t.x, 0.1, 1e-6); /* red's absorption would be negative, so all rise by 0.1 */
    assert_near(medium->sigma_t.z, 0.1 - log(0.1) / 2, 1e-6);
    assert_near(medium->g, 0.4, 1e-6);
    g_autoptr(Subject) hollow = subject_try("'shapes': [{'type': 'sphere', 'inside': null, 'material': {" TYPE
                                            ", 'subsurface_weight': 1}}]");
    assert_int_equal(hollow->scene->view.medium_count, 0);
}

static void adapters_map_their_parameters(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"'type': 'standard', 'base_color': 0.3, 'metalness': 0.25, 'smoothness': " CHECKER(
             0.75, 0.5) ", 'coat_mask': 0.5, "
                        "'coat_smoothness': 0.5",
         TYPE ", 'base_color': 0.3, 'base_metalness': 0.25, 'specular_roughness': 0.25, 'coat_weight': 0.5, "
              "'coat_roughness': 0.5"},
        {"'type': 'standard', 'smoothness': 0.2, 'as_roughness': true, 'transmission': 1, 'ior': 2, "
         "'transmission_color': 0.5",
         TYPE ", 'specular_roughness': 0.2, 'transmission_weight': 1, 'specular_ior': 2, "
              "'transmission_color': 0.5"},
        {"'type': 'gltf', 'base_color': 0.5, 'metallic': 0.5, 'transmission': 0.5, 'clearcoat': 1", TYPE
         ", 'base_color': 0.5, 'transmission_color': 0.5, 'base_metalness': 0.5, 'specular_roughness': 1, "
         "'transmission_weight': 0.5, 'geometry_thin_walled': true, 'coat_weight': 1, 'coat_ior': 1.5, "
         "'coat_darkening': 0"},
    };
    for (size_t k = 0; k < COUNT(pairs); k++) {
        g_autoptr(Subject) adapter = subject_try(SUBJECT_MATERIAL, pairs[k][0]);
        g_autoptr(Subject) plain = subject_try(SUBJECT_MATERIAL, pairs[k][1]);
        assert_near(albedo(material_of(adapter), direction_at(0.2, 0), 0.25F, false).x,
                    albedo(material_of(plain), direction_at(0.2, 0), 0, false).x, 1e-5);
    }
}

static void what_it_cannot_do_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {TYPE ", 'transmission_weight': 1, 'transmission_dispersion_scale': 1",
         "only plain, smooth glass disperses"},
        {TYPE ", 'subsurface_weight': 1, 'subsurface_color': " CHECKER(0, 1),
         "\"subsurface_color\" cannot be a texture"},
        {TYPE ", 'emission_luminance': 1, 'coat_weight': 1, 'coat_color': " CHECKER(0, 1),
         "emission is even"},
        {TYPE ", 'specular_roughness_anisotropy': 1, 'specular_weight': " CHECKER(
             0, 1) ", 'specular_roughness': " CHECKER(0, 1),
         "tables would be too large"},
        {TYPE ", 'subsurface_weight': 1, 'subsurface_ear_weight': 1, 'transmission_weight': 0.5",
         "an ear is opaque"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        g_autoptr(Subject) subject = subject_try(SUBJECT_MATERIAL, cases[k][0]);
        assert_non_null(subject->error);
        assert_contains(subject->error->message, cases[k][1]);
    }
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "full") == 0)
        furnace_step = gate_step = 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lobes_match_independent_tables),
        cmocka_unit_test(only_plain_surfaces_are_balls_and_mirrors),
        cmocka_unit_test(the_interior_is_a_medium),
        cmocka_unit_test(adapters_map_their_parameters),
        cmocka_unit_test(what_it_cannot_do_is_refused),
        cmocka_unit_test(white_surfaces_keep_all_energy),
        cmocka_unit_test(textures_reach_every_layer),
        cmocka_unit_test(samplers_pass_the_gates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
