/* pbrt scenes from end to end: their pixels, and those of the native scenes that they convert to. */
#include <math.h>
#include <string.h>

#include "formats/image/image.h"
#include "support/command.h"

#define VIEW                                                                             \
    "LookAt 0 0 5 0 0 0 0 1 0 Camera 'orthographic' PixelFilter 'box' Sampler 'halton' " \
    "Film 'rgb' 'integer xresolution' 32 'integer yresolution' 32 WorldBegin "
#define LAMP VIEW "Material 'diffuse' 'rgb reflectance' [0 0 0] AreaLightSource 'diffuse' "
#define SQUARE "Shape 'bilinearmesh' 'point3 P' [-2 -2 0 2 -2 0 -2 2 0 2 2 0] "
#define SUN(from) \
    VIEW "LightSource 'distant' 'float scale' 3.14159265 'point3 to' [0 0 0] 'point3 from' [" from "] "

static void put_scene(const char *path, const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    put_file(path, quoted);
}

static double mean_of(const char *text) {
    put_scene("a.pbrt", text);
    assert_succeeds("render a.pbrt -q --threads 1 -o a.pfm");
    g_autoptr(Image) image = image_read("a.pfm", NULL);
    double sum = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        sum += image->pixels[3 * i + 1];
    return sum / image->width / image->height;
}

/* The view has an area of 4. */
static void shapes_cover_their_areas(G_GNUC_UNUSED void **state) {
    assert_near(mean_of(LAMP "Shape 'disk' 'float innerradius' 0.5 'float phimax' 270"),
                0.75 * 0.75 * G_PI / 4, 0.003);
    assert_near(mean_of(LAMP "Rotate 90 1 0 0 Shape 'cylinder' 'float radius' 0.5 'float zmin' 0"), 0.25,
                0.003);
    assert_near(mean_of(LAMP "Shape 'sphere' 'float zmin' 0.6"), 0.64 * G_PI / 4, 0.003);
    assert_near(mean_of(LAMP "Shape 'curve' 'point3 P' [-0.9 0 0 -0.3 0 0 0.3 0 0 0.9 0 0] 'string type' "
                             "'ribbon' 'float width0' 0 'normal N' [0 0 1 0 0 1]"),
                0.225, 0.003);
    /* A regular tetrahedron shrinks to a fifth of its size at its corners. */
    assert_near(mean_of(LAMP
                        "Shape 'loopsubdiv' 'integer levels' 0 'point3 P' [4 4 4 4 -4 -4 -4 4 -4 -4 -4 4] "
                        "'integer indices' [0 2 1 0 1 3 0 3 2 1 2 3]"),
                0.64, 0.003);
}

static void surfaces_are_shaded_as_in_pbrt(G_GNUC_UNUSED void **state) {
    /* The half of a ball at -y has a mean u of 3/4. */
    assert_near(
        mean_of(SUN("0 0 1") "Texture 'q' 'spectrum' 'bilerp' 'float v01' 0 'float v10' 1 "
                             "Material 'diffuse' 'texture reflectance' 'q' Translate 0 1 0 Shape 'sphere'"),
        0.75 * G_PI / 12, 0.002);
    /* A height that rises by 3 over a width of 4 leans the normal toward -x. */
    assert_near(
        mean_of(SUN("-0.6 0 0.8") "Texture 'h' 'float' 'bilerp' 'float v01' 0 'float v10' 3 'float v11' 3 "
                                  "Material 'diffuse' 'texture displacement' 'h' " SQUARE),
        0.5, 0.002);
    assert_near(
        mean_of(SUN("0 0 1") "MakeNamedMaterial 'a' 'string type' 'diffuse' MakeNamedMaterial 'b' 'string "
                             "type' 'dielectric' "
                             "Material 'mix' 'string materials' ['a' 'b'] 'float amount' 0.2 " SQUARE),
        0.4, 0.002);
    /* A hidden ball between the eye and the floor. The view subtends 4 asin(1 / 21.25) from it. */
    assert_near(mean_of(VIEW SQUARE "Translate 0 0 4.5 AreaLightSource 'diffuse' 'float scale' 2025 Shape "
                                    "'sphere' 'float radius' 0.1 'float alpha' 0"),
                0.5 * 20.25 * asin(1 / 21.25), 0.005);
}

static void a_converted_scene_renders_the_same_bytes(G_GNUC_UNUSED void **state) {
    copy_file(SOURCE_DIR "/docs/roster/walk.png", "in/a b.png");
    put_file("in/glass.spd", "# nm\n300 1.6\n900 1.45\n");
    put_scene(
        "in/a.pbrt", VIEW
        "Texture 'i' 'spectrum' 'imagemap' 'string filename' 'a b.png' Texture 'n' 'float' 'wrinkled' "
        "MakeNamedMedium 'fog' 'string type' 'homogeneous' 'float scale' 0.1 "
        "AttributeBegin Translate 0 0 3 Rotate 170 1 0 0 LightSource 'projection' 'string filename' 'a "
        "b.png' AttributeEnd "
        "LightSource 'infinite' 'blackbody L' 4000 "
        "Material 'coateddiffuse' 'texture reflectance' 'i' 'texture roughness' 'n' " SQUARE
        "ObjectBegin 'o' Material 'dielectric' 'spectrum eta' 'glass.spd' Shape 'cylinder' 'float radius' "
        "0.3 ObjectEnd "
        "Rotate 33.3 1 2 3 ObjectInstance 'o' Material 'interface' MediumInterface 'fog' '' Shape 'sphere'");
    put_file("out/keep", "");
    assert_succeeds("convert in/a.pbrt -o out/a.json --spp 2");
    assert_succeeds("render in/a.pbrt -q --spp 2 -o a.pfm");
    assert_succeeds("render out/a.json -q -o b.pfm");
    g_autoptr(GBytes) first = file_bytes("a.pfm");
    g_autoptr(GBytes) second = file_bytes("b.pfm");
    assert_true(g_bytes_equal(first, second));
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("out/a.json", &text, NULL, NULL));
    assert_contains(text, "\"../in/a b.png\"");
    assert_null(strstr(text, "thickness"));
    assert_refuses("convert out/a.json -o out/a.json", "this would overwrite the scene");
    assert_refuses("convert in/a.pbrt", "convert needs --output");
}

/* The image of a lamp is labelled as Rec. 2020, whose green is (-0.5876, 1.1329, -0.1006) in Rec. 709. */
static void an_exr_sky_keeps_its_primaries(G_GNUC_UNUSED void **state) {
    const char label[] = "chromaticities\0chromaticities\0\40\0\0";
    const float primaries[] = {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F};
    put_scene("a.pbrt", LAMP "'rgb L' [0 1 0] " SQUARE);
    assert_succeeds("render a.pbrt -q --spp 1 -o sky.exr");
    size_t size = 0;
    g_autofree char *file = g_bytes_unref_to_data(file_bytes("sky.exr"), &size);
    char *place = memmem(file, size, label, sizeof label);
    assert_non_null(place);
    memcpy(place + sizeof label, primaries, sizeof primaries);
    assert_true(g_file_set_contents("sky.exr", file, (gssize)size, NULL));
    assert_near(mean_of(VIEW "LightSource 'infinite' 'string filename' 'sky.exr'"), 1.1329, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(shapes_cover_their_areas), scratch_test(surfaces_are_shaded_as_in_pbrt),
        scratch_test(an_exr_sky_keeps_its_primaries), scratch_test(a_converted_scene_renders_the_same_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
