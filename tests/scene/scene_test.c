#include <sheaf/paths.h>
#include <sheaf/traits.h>

#include "fixture.h"

#define DEFINITIONS                                                                             \
    "'media': {'fog': {'type': 'homogeneous'}, 'ink': {'type': 'homogeneous', 'sigma_s': 0}}, " \
    "'materials': {'glass': {'type': 'dielectric'}}, "
#define IN_FOG "'medium': 'fog', "
#define GLASS ", 'material': 'glass'"

static const sheaf_scene *with_sphere(const char *root, const char *members) {
    g_autofree char *text = g_strdup_printf(DEFINITIONS "%s'shapes': [{'type': 'sphere'%s}]", root, members);
    return build(text);
}

static const char *medium_name(int32_t medium) {
    return medium == SHEAF_NONE ? "-" : fixture.scene->view.media[medium].name;
}

static void an_empty_scene_has_the_defaults(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'$schema': 'scene.schema.json'");
    const Settings *settings = &fixture.scene->settings;
    assert_int_equal(scene->shape_count + scene->light_count + scene->medium_count + scene->min_depth, 0);
    assert_int_equal(scene->max_depth, 1024);
    assert_int_equal(scene->camera->width, 1280);
    assert_int_equal(scene->camera->height, 720);
    assert_int_equal(scene->camera->medium, SHEAF_NONE);
    assert_string_equal(settings->strategies, "auto");
    assert_int_equal(settings->passes, 64);
    assert_true(settings->adaptive && settings->exposure == 1 && settings->seconds == 0 &&
                settings->seed == 0);
    assert_true(!settings->paths && !settings->output);
}

static void settings_are_read(G_GNUC_UNUSED void **state) {
    build("'render': {'spp': null, 'time': 2.5, 'seed': '18446744073709551615', 'paths': 'L V E', "
          "'adaptive': false}, 'film': {'file': 'a.exr', 'exposure': 4}");
    const Settings *settings = &fixture.scene->settings;
    assert_true(settings->passes == 0 && settings->seconds == 2.5 && settings->seed == UINT64_MAX);
    assert_true(!settings->adaptive && settings->exposure == 4);
    assert_string_equal(settings->paths, "L V E");
    assert_string_equal(settings->output, "a.exr");
    build("'render': {'spp': 3, 'time': null, 'seed': 9007199254740991}");
    settings = &fixture.scene->settings;
    assert_true(settings->passes == 3 && settings->seconds == 0 && settings->seed == 9007199254740991);
}

static void sides_get_their_media(G_GNUC_UNUSED void **state) {
    /* The inside, the outside, and what the eye finds at the centre. */
    const char *const cases[][4] = {
        {"", "-", "-", "fog"},
        {GLASS, "-", "fog", "-"},
        {", 'inside': 'ink'", "ink", "fog", "ink"},
        {", 'inside': null", "-", "fog", "-"},
        {", 'outside': 'ink'", "-", "ink", "-"},
        {", 'inside': 'fog', 'outside': null", "fog", "-", "fog"},
        {", 'inside': 'ink', 'outside': 'ink'", "-", "-", "fog"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const sheaf_scene *scene = with_sphere(IN_FOG, cases[i][0]);
        assert_string_equal(medium_name(scene->camera->medium), cases[i][3]);
        assert_string_equal(medium_name(scene->shapes[0]->inside), cases[i][1]);
        assert_string_equal(medium_name(scene->shapes[0]->outside), cases[i][2]);
    }
}

static void only_what_is_used_reaches_the_view(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene =
        with_sphere(IN_FOG "'camera': {'medium': null}, 'lights': [{'type': 'point', 'intensity': 0}], ", "");
    assert_int_equal(scene->medium_count, 0);
    assert_int_equal(scene->material_count, 1);
    assert_string_equal(scene->materials[0].name, "diffuse");
}

static void only_clear_round_glass_is_a_ball(G_GNUC_UNUSED void **state) {
    const struct {
        const char *root, *members;
        bool ball;
    } cases[] = {
        {"", GLASS, true},
        {IN_FOG, GLASS, true},
        {IN_FOG, GLASS ", 'inside': 'ink'", true},
        {"'medium': 'ink', ", GLASS ", 'inside': 'ink'", true},
        {IN_FOG, GLASS ", 'transform': [0.707107,-0.707107,0,0, 0.707107,0.707107,0,0, 0,0,-1,0, 0,0,0,1]",
         true},
        {IN_FOG "'camera': {'from': [0, 0, 3]}, ", GLASS ", 'inside': null, 'outside': null", false},
        {"", GLASS ", 'inside': 'fog'", false},
        {"", GLASS ", 'flip': true", false},
        {"", GLASS ", 'light': {'type': 'area'}", false},
        {"", GLASS ", 'transform': [{'scale': [1, 1, 1.01]}]", false},
        {"", ", 'material': {'type': 'dielectric', 'eta': 0.8}", false},
        {"", ", 'material': {'type': 'dielectric', 'alpha': 0.1}", false},
        {"", "", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const sheaf_scene *scene = with_sphere(cases[i].root, cases[i].members);
        assert_int_equal(scene->ball_count, cases[i].ball);
        assert_int_equal(scene->shapes[0]->ball, cases[i].ball ? 0 : SHEAF_NONE);
    }
    const sheaf_ball *ball =
        build(DEFINITIONS "'shapes': [{'type': 'sphere', 'radius': 0}, {'type': 'sphere'}, "
                          "{'type': 'sphere', 'radius': 2, 'center': [1, 2, 3]" GLASS "}]")
            ->balls;
    assert_vec3(ball->centre, 1, 2, 3);
    assert_true(ball->radius == 2 && ball->glass.eta == 1.5F && ball->shape == 1);
}

static void lights_are_picked_mostly_by_power(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'lights': [{'type': 'point', 'intensity': [9, 0, 0]}, "
                                     "{'type': 'point', 'intensity': 0}, {'type': 'point'}]");
    assert_int_equal(scene->light_count, 2);
    assert_near(scene->lights[0].probability, 0.75 * 0.75 + 0.125, 1e-6);
    assert_near(scene->lights[1].probability, 0.75 * 0.25 + 0.125, 1e-6);
    assert_int_equal(with_sphere("", ", 'light': {'type': 'area', 'radiance': 0}")->shapes[0]->light,
                     SHEAF_NONE);
}

static void lights_get_their_events_and_media(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build(
        DEFINITIONS IN_FOG "'lights': [{'type': 'spot', 'medium': null}, {'type': 'spot', 'angle': 70}], "
                           "'shapes': [{'type': 'sphere', 'light': {'type': 'area', 'medium': 'ink'}}, "
                           "{'type': 'sphere', 'outside': 'ink', 'light': {'type': 'area'}}, "
                           "{'type': 'sphere', 'light': {'type': 'area'}}]");
    const uint32_t events[] = {SHEAF_FOCUSED_LIGHT, SHEAF_POINT_LIGHT, SHEAF_AREA_LIGHT};
    const char *const media[] = {"-", "fog", "ink", "ink", "fog"};
    for (int i = 0; i < 5; i++) {
        assert_int_equal(scene->lights[i].event, events[MIN(i, 2)]);
        assert_int_equal(scene->lights[i].shape, i < 2 ? SHEAF_NONE : i - 2);
        assert_string_equal(medium_name(scene->lights[i].medium), media[i]);
    }
    assert_int_equal(scene->shapes[1]->light, 3);
}

static void a_lights_defaults_follow_its_transform(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene = build("'camera': {'from': [1, 1, 1]}, 'lights': [{'type': 'spot', "
                                     "'transform': [{'rotate': [90, 1, 0, 0]}, {'translate': [0, 5, 0]}]}]");
    const sheaf_point *point = sheaf_trait(&scene->lights[0].object, SHEAF_TRAIT_POINT);
    assert_vec3(point->position, -1, 4, -1);
    assert_vec3(point->axis, 0, -1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_has_the_defaults),
        cmocka_unit_test(settings_are_read),
        cmocka_unit_test(sides_get_their_media),
        cmocka_unit_test(only_what_is_used_reaches_the_view),
        cmocka_unit_test(only_clear_round_glass_is_a_ball),
        cmocka_unit_test(lights_are_picked_mostly_by_power),
        cmocka_unit_test(lights_get_their_events_and_media),
        cmocka_unit_test(a_lights_defaults_follow_its_transform),
    };
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
