#include "fixture.h"
#include "scene/texture.h"
#include "support/command.h"

#define SHAPE(keys, material) "'shapes': [{" keys ", 'material': {" material "}}]"
#define BALL "'type': 'sphere'"
#define TRIANGLE "'type': 'mesh', 'positions': [0,0,0, 1,0,0, 0,1,0], 'indices': [0, 1, 2]"
#define MATTE(keys) SHAPE(BALL, "'type': 'diffuse', " keys)
#define PAINTED(keys) MATTE("'reflectance': {'image': 'a.tga'" keys "}")
#define HOLED(keys) MATTE("'opacity': {'image': 'a.tga'" keys "}")

/* Red and green below, blue and a mid grey above. Only the red is opaque. */
static void put_image(void) {
    const char file[] = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\40\10"
                        "\0\0\377\377\0\377\0\0\377\0\0\0\200\200\200\0";
    assert_true(g_file_set_contents("a.tga", file, sizeof file - 1, NULL));
}

static const sheaf_map *reflectance_of(const char *members) {
    const sheaf_object *material = &build(members)->materials[0];
    return (const sheaf_map *)((const char *)material->self + material->plugin->params[0].offset);
}

static sheaf_vec3 colour_at(const char *members, float u, float v) {
    sheaf_vec3s colours;
    sheaf_map_colors(reflectance_of(members), 1, &(sheaf_uvs){{u}, {v}}, &colours);
    return vec3_at(&colours, 0);
}

static float opacity_at(const char *members, float u, float v) {
    float row[SHEAF_BATCH];
    sheaf_map_floats(&build(members)->shapes[0]->coverage->opacity, 1, &(sheaf_uvs){{u}, {v}}, row);
    return row[0];
}

static void texels_are_placed_blended_and_wrapped(G_GNUC_UNUSED void **state) {
    put_image();
    assert_vec3(colour_at(PAINTED(), 0.25F, 0.25F), 1, 0, 0);
    assert_vec3(colour_at(PAINTED(), 0.25F, 0.75F), 0, 0, 1);
    assert_vec3(colour_at(PAINTED(), 0.375F, 0.25F), 0.75, 0.25, 0);
    assert_vec3(colour_at(PAINTED(", 'filter': 'nearest'"), 0.49F, 0.01F), 1, 0, 0);
    assert_vec3(colour_at(PAINTED(), -2.875F, 0.25F), 0.75, 0.25, 0);
    assert_vec3(colour_at(PAINTED(", 'wrap': 'clamp'"), 7.25F, -3), 0, 1, 0);
    assert_vec3(colour_at(PAINTED(", 'wrap': 'mirror'"), 1.625F, -0.125F), 0.75, 0.25, 0);
    assert_vec3(colour_at(PAINTED(", 'repeat': [4, 1], 'shift': [0.5, 0.25]"), 0.0625F, 0), 0, 1, 0);
    assert_true(vec3_is_finite(colour_at(PAINTED(), NAN, 1e30F)));
    assert_vec3(colour_at(MATTE("'reflectance': {'checker': {'even': [1, 0, 1]}}"), 0.6F, 0.9F), 1, 0, 1);
}

static void colours_are_srgb_and_data_is_linear(G_GNUC_UNUSED void **state) {
    put_image();
    assert_near(colour_at(PAINTED(), 0.75F, 0.75F).x, 0.2158605, 1e-6);
    assert_near(colour_at(PAINTED(", 'encoding': 'linear'"), 0.75F, 0.75F).x, 128 / 255.0, 1e-6);
    assert_near(opacity_at(HOLED(", 'channel': 'g'"), 0.75F, 0.75F), 128 / 255.0, 1e-6);
    assert_near(opacity_at(HOLED(", 'channel': 'mean'"), 0.25F, 0.25F), 1 / 3.0, 1e-6);
    assert_near(opacity_at(HOLED(), 0.375F, 0.25F), 0.75, 1e-6);
    assert_near(opacity_at(HOLED(", 'scale': -1, 'offset': 1"), 0.375F, 0.25F), 0.25, 1e-6);
}

static void a_map_keeps_to_its_range(G_GNUC_UNUSED void **state) {
    put_image();
    const sheaf_map *map = reflectance_of(PAINTED(", 'scale': [0.5, 0.25, 0], 'offset': 0.125"));
    assert_vec3(sheaf_map_least(map), 0.125, 0.125, 0.125);
    assert_vec3(sheaf_map_most(map), 0.625, 0.375, 0.125);
    assert_near(sheaf_map_mean(map).x, 0.125 + 1.2158605 / 8, 1e-6);
    assert_contains(refusal(PAINTED(", 'scale': 2")),
                    "'reflectance' must be from 0 to 1, but its map runs from 0 to 2");
    assert_vec3(colour_at(PAINTED(", 'scale': 2, 'clip': true"), 0.375F, 0.25F), 1, 0.5, 0);
}

static void a_file_is_read_once_and_keeps_its_depth(G_GNUC_UNUSED void **state) {
    put_image();
    const sheaf_shape *shape =
        build(MATTE("'normal': {'image': 'a.tga'}, 'opacity': {'image': './a.tga'}"))->shapes[0];
    const Bitmap *bitmap = ((const Texture *)shape->normal_map)->texels->bitmap;
    assert_ptr_equal(bitmap, ((const Texture *)shape->coverage->opacity.texture)->texels->bitmap);
    assert_int_equal(bitmap->depth, 1);
}

static void normal_maps_are_mixed(G_GNUC_UNUSED void **state) {
    const sheaf_texture *mixed =
        build(MATTE("'normal': {'mix': {'second': {'checker': {'even': [1, 0.5, 0.5]}}, 'amount': 0.25}}"))
            ->shapes[0]
            ->normal_map;
    sheaf_vec3s leans;
    mixed->look_up(mixed, 1, &(sheaf_uvs){{0.25F}, {0.25F}}, &leans);
    assert_vec3(vec3_at(&leans, 0), 0.25, 0, 0.75);
}

static void holes_and_bumps_spoil_balls_and_mirrors(G_GNUC_UNUSED void **state) {
    assert_int_equal(build(SHAPE(BALL, "'type': 'dielectric', 'opacity': 1"))->ball_count, 1);
    assert_int_equal(build(SHAPE(BALL ", 'opacity': 0.5", "'type': 'dielectric'"))->ball_count, 0);
    assert_int_equal(build(SHAPE(BALL, "'type': 'dielectric', 'normal': {'checker': {}}"))->ball_count, 0);
    assert_int_equal(build(SHAPE(TRIANGLE, "'type': 'conductor', 'alpha': 0"))->mirror_count, 1);
    assert_int_equal(build(SHAPE(TRIANGLE, "'type': 'conductor', 'alpha': 0, 'opacity': 0.5"))->mirror_count,
                     0);
}

static sheaf_vec3 colour_in_space(const char *members, sheaf_vec3 position) {
    sheaf_uvs place = {0};
    sheaf_vec3s colours;
    vec3_put(&place.position, 0, position);
    sheaf_map_colors(reflectance_of(members), 1, &place, &colours);
    return vec3_at(&colours, 0);
}

static void maps_are_mixed_projected_and_computed(G_GNUC_UNUSED void **state) {
    put_image();
    assert_vec3(colour_at(PAINTED(", 'wrap': 'black'"), 1.25F, 0.25F), 0, 0, 0);
    assert_vec3(colour_at(PAINTED(", 'scale': 0.25, 'power': 0.5, 'shift': [0.5, 0]"), 0.25F, 0.25F), 0, 0.5,
                0);
    assert_vec3(colour_at(MATTE("'reflectance': {'mix': {'first': {'image': 'a.tga'}, 'second': [0, 0, 1], "
                                "'amount': {'pattern': 'v'}}, 'clip': true}"),
                          0.25F, 0.25F),
                0.75, 0, 0.25);
    assert_vec3(
        colour_in_space(PAINTED(", 'mapping': 'planar', 'transform': [{'scale': 4}]"), vec3_of(1, 3, 9)), 0,
        0, 1);
    assert_vec3(
        colour_in_space("'camera': {'from': [1, 0, 0]}, " MATTE("'reflectance': {'pattern': 'cubes'}"),
                        vec3_all(0.5F)),
        1, 1, 1);
    /* Perlin's reference code gives this. */
    assert_near(colour_in_space(MATTE("'reflectance': {'pattern': 'fbm', 'octaves': 1, 'clip': true}"),
                                vec3_of(3.14F, 42, 7))
                    .x,
                0.136920, 1e-5);
    assert_contains(refusal(MATTE("'reflectance': {'pattern': 'fbm'}")), "its map runs from -2.07");
}

static void mistakes_are_named(G_GNUC_UNUSED void **state) {
    assert_contains(refusal(PAINTED()), "a.json:1: ./a.tga: No such file");
    put_image();
    assert_contains(refusal(PAINTED(", 'wrap': 'clam'")), "unknown wrap 'clam'; did you mean 'clamp'?");
    assert_contains(refusal(PAINTED(", 'channel': 'r'")), "unknown colour map key 'channel'");
    assert_contains(refusal(MATTE("'reflectance': {}")), "exactly one of 'image', 'checker'");
    assert_contains(refusal(MATTE("'opacity': {'checker': {}, 'channel': 'a'}")), "no alpha channel");
    assert_contains(refusal(MATTE("'cutoff': 0.5")), "'cutoff' needs an 'opacity'");
    assert_contains(refusal(SHAPE(TRIANGLE, "'type': 'diffuse', 'reflectance': {'checker': {}}")),
                    "no texture coordinates");
    assert_contains(refusal(SHAPE(TRIANGLE ", 'uvs': [0, 0]", "'type': 'diffuse'")), "3 positions has 1 uvs");
    assert_contains(refusal(SHAPE(BALL ", 'light': {'type': 'area'}", "'type': 'diffuse', 'opacity': 0.5")),
                    "a light on a shape with an opacity");
    assert_contains(refusal(SHAPE(BALL, "'type': 'interface', 'normal': {'checker': {}}")),
                    "takes no normal map");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(texels_are_placed_blended_and_wrapped),
        scratch_test(colours_are_srgb_and_data_is_linear),
        scratch_test(a_map_keeps_to_its_range),
        scratch_test(a_file_is_read_once_and_keeps_its_depth),
        cmocka_unit_test(normal_maps_are_mixed),
        cmocka_unit_test(holes_and_bumps_spoil_balls_and_mirrors),
        scratch_test(maps_are_mixed_projected_and_computed),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
