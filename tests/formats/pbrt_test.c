/* What pbrt text means. pbrt_messages_test.c has what is said about it. */
#include "support/check.h"

#include <locale.h>
#include <math.h>
#include <string.h>

#include "formats/read.h"
#include "scene/scene.h"

#define WORLD "WorldBegin "
#define BALL " Shape \"sphere\" "
#define FOG(name) " MakeNamedMedium \"" name "\" \"string type\" \"homogeneous\" "
#define SQUARE \
    " Shape \"trianglemesh\" \"point3 P\" [0 0 0 1 0 0 1 1 0 0 1 0] \"integer indices\" [0 1 2 0 2 3] "

static Tree *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    Tree *tree = tree_from_pbrt(text, strlen(text), "a.pbrt", &error);
    if (!tree)
        fail_msg("%s", error->message);
    return tree;
}

/* A step into a name, as in "shapes.0.material.eta", goes to the material of that name. */
static const cJSON *find(const Tree *tree, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    const cJSON *node = tree->root;
    for (char **step = steps; *step && node; step++) {
        if (cJSON_IsString(node))
            node = cJSON_GetObjectItemCaseSensitive(find(tree, "materials"), node->valuestring);
        node = cJSON_IsArray(node) ? cJSON_GetArrayItem(node, (int)g_ascii_strtoll(*step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(node, *step);
    }
    return node;
}

/* An expected object names only the members that matter, and what is false may be left out. */
static bool matches(const cJSON *node, const cJSON *expected, double tolerance) {
    if (!node && cJSON_IsFalse(expected))
        return true;
    if (!node || (guint8)node->type != (guint8)expected->type)
        return false;
    if (cJSON_IsNumber(node))
        return fabs(node->valuedouble - expected->valuedouble) <= tolerance;
    if (!expected->child)
        return cJSON_Compare(node, expected, true);
    int index = 0;
    for (const cJSON *part = expected->child; part; part = part->next, index++)
        if (!matches(part->string ? cJSON_GetObjectItemCaseSensitive(node, part->string)
                                  : cJSON_GetArrayItem(node, index),
                     part, tolerance))
            return false;
    return cJSON_IsObject(node) || cJSON_GetArraySize(node) == index;
}

/* `json` has single quotes for double ones. */
static void expect_within(const char *text, const char *path, const char *json, double tolerance) {
    g_autoptr(Tree) tree = parse(text);
    g_autofree char *quoted = g_strdelimit(g_strdup(json), "'", '"');
    cJSON *expected = cJSON_Parse(quoted);
    assert_non_null(expected);
    if (!matches(find(tree, path), expected, tolerance))
        fail_msg("%s\n%s is %s, not %s", text, path, cJSON_PrintUnformatted(find(tree, path)), json);
    cJSON_Delete(expected);
}

static void expect(const char *text, const char *path, const char *json) {
    expect_within(text, path, json, 1e-6);
}

static void defaults_are_those_of_pbrt(void **state G_GNUC_UNUSED) {
    expect(WORLD BALL, "",
           "{'version':1, 'strategies':'auto', 'render':{'spp':16, 'max_depth':5},"
           "'film':{'width':1280, 'height':720, 'exposure':1,"
           "        'filter':{'type':'gaussian', 'radius':[1.5,1.5], 'sigma':0.5}},"
           "'camera':{'fov':90, 'medium':null},"
           "'shapes':[{'type':'sphere', 'radius':1}]}");
}

static void options_carry_over(void **state G_GNUC_UNUSED) {
    expect("Film \"rgb\" \"integer xresolution\" 32 \"float iso\" 400 \"string filename\" \"a b.exr\" "
           "Camera \"perspective\" \"float shutterclose\" 0.5 " WORLD,
           "film", "{'width':32, 'height':720, 'exposure':2, 'file':'a b.exr'}");
    expect("Sampler \"independent\" " WORLD, "render.spp", "4");
    expect("Sampler \"stratified\" \"integer xsamples\" 3 " WORLD, "render.spp", "12");
    expect("Sampler \"halton\" \"integer pixelsamples\" [7] \"integer seed\" 3 " WORLD, "render",
           "{'spp':7, 'seed':3}");
    expect("Option \"seed\" 5 Option \"bool wavefront\" true " WORLD, "render.seed", "5");
    expect("Integrator \"sheaf\" \"string strategies\" \"path+splat\" \"integer maxdepth\" 9 " WORLD, "",
           "{'strategies':'path+splat', 'render':{'max_depth':9}}");
    expect("PixelFilter \"box\" " WORLD, "film.filter", "{'type':'box', 'radius':[0.5,0.5]}");
    expect("PixelFilter \"triangle\" \"float yradius\" 1 " WORLD, "film.filter.radius", "[2,1]");
    expect("PixelFilter \"mitchell\" \"float B\" 0 " WORLD, "film.filter", "{'b':0, 'c':0.3333333}");
    expect("PixelFilter \"sinc\" " WORLD, "film.filter", "{'radius':[4,4], 'tau':3}");
}

static void the_camera_is_left_handed_and_keeps_a_mirror(void **state G_GNUC_UNUSED) {
    expect("LookAt 1 2 3  2 2 3  0 1 0 Camera \"perspective\" " WORLD, "camera.transform",
           "[0,0,1,1, 0,1,0,2, -1,0,0,3, 0,0,0,1]");
    expect("Scale -1 1 1 LookAt 1 2 3  2 2 3  0 1 0 Camera \"perspective\" " WORLD, "camera.transform",
           "[0,0,1,1, 0,1,0,2, 1,0,0,3, 0,0,0,1]");
    expect("Camera \"perspective\" \"float frameaspectratio\" 0.5 " WORLD, "camera.window", "[-1,1,-2,2]");
    expect("Camera \"perspective\" \"float screenwindow\" [0 1 2 3] " WORLD, "camera.window", "[0,1,2,3]");
    expect("Camera \"perspective\" \"float lensradius\" 0.25 \"float focaldistance\" 3 " WORLD, "camera.lens",
           "{'radius':0.25, 'focus':3}");
    expect("Camera \"orthographic\" \"float screenwindow\" [0 1 2 3] " WORLD, "camera",
           "{'type':'orthographic', 'window':[0,1,2,3]}");
}

static void transforms_multiply_on_the_right(void **state G_GNUC_UNUSED) {
    const char *path = "shapes.0.transform";
    expect("Scale 9 9 9 " WORLD "Translate 1 0 0 Rotate 90 0 0 5 Scale 2 3 4" BALL, path,
           "[0,-3,0,1, 2,0,0,0, 0,0,4,0, 0,0,0,1]");
    expect(WORLD "Scale 9 9 9 Transform [1 0 0 0 2 1 0 0 0 0 1 0 4 5 6 1] "
                 "ConcatTransform [1 0 0 0 0 1 0 0 0 0 1 0 0 1 0 1]" BALL,
           path, "[1,2,0,6, 0,1,0,6, 0,0,1,6, 0,0,0,1]");
    expect(WORLD "Translate 0 7 0 CoordinateSystem \"up\" Identity CoordSysTransform \"up\"" BALL,
           "shapes.0.transform.0.translate.1", "7");
    expect("Translate 0 7 0 Camera \"perspective\" " WORLD "CoordSysTransform \"camera\"" BALL,
           "shapes.0.transform.0.translate.1", "-7");
}

static void blocks_restore_everything(void **state G_GNUC_UNUSED) {
    g_autoptr(Tree) tree = parse(WORLD FOG("a") BALL "AttributeBegin Translate 1 1 1 ReverseOrientation "
                                                     "Material \"dielectric\" MediumInterface \"a\" "
                                                     "AreaLightSource \"diffuse\"" BALL "AttributeEnd" BALL);
    assert_true(cJSON_Compare(find(tree, "shapes.0"), find(tree, "shapes.2"), true));
    assert_true(cJSON_IsTrue(find(tree, "shapes.1.flip")));
}

static void a_mirror_turns_only_spheres_inside_out(void **state G_GNUC_UNUSED) {
    expect(WORLD "Scale 1 1 -1" BALL SQUARE "ReverseOrientation" BALL SQUARE, "shapes",
           "[{'flip':true}, {'flip':false}, {'flip':false}, {'flip':true}]");
    expect(WORLD "Shape \"trianglemesh\" \"point3 P\" [0 0 0 1 0 0 0 1 0] \"normal N\" [0 0 1 0 0 1 0 0 -1]",
           "shapes.0", "{'type':'mesh', 'indices':[0,1,2], 'normals':[0,0,1,0,0,1,0,0,-1]}");
}

static void materials_map_onto_plugins(void **state G_GNUC_UNUSED) {
    const char *path = "shapes.0.material";
    const char *const cases[][3] = {
        {"\"diffuse\"", "reflectance", "[0.5,0.5,0.5]"},
        {"\"\"", "type", "'interface'"},
        {"\"dielectric\" \"float roughness\" 0.04", "alpha", "0.2"},
        {"\"dielectric\" \"float uroughness\" 0.04 \"float vroughness\" 0.04 \"bool remaproughness\" false",
         "alpha", "0.04"},
        {"\"dielectric\" \"spectrum eta\" [300 1.33 800 1.33]", "eta", "1.33"},
        {"\"conductor\"", "eta", "[0.2004,0.924,1.1022]"},
        {"\"conductor\" \"rgb reflectance\" [0 0.5 0.8]", "k", "[0,2,4]"},
        {"\"conductor\" \"rgb reflectance\" [0 0.5 0.8]", "eta", "[1,1,1]"},
        {"\"thindielectric\" \"float eta\" 2", "specular_ior", "2"},
        {"\"diffusetransmission\" \"float scale\" 2", "transmittance", "[0.5,0.5,0.5]"},
        {"\"conductor\" \"float uroughness\" 0.04 \"float vroughness\" 0.16", "alpha_ratio", "2"},
        {"\"coateddiffuse\" \"float roughness\" 0.25 \"integer maxdepth\" 7", "bounces", "4"},
        {"\"coatedconductor\" \"float conductor.roughness\" 0.25", "metal_alpha", "0.5"},
        {"\"subsurface\" \"string name\" \"Spectralon\"", "subsurface_color", "[1,1,1]"},
        {"\"hair\" \"float beta_m\" 1", "type", "'pbrt:hair'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(WORLD "Material ", cases[i][0], BALL, NULL);
        g_autofree char *member = g_strjoin(".", path, cases[i][1], NULL);
        expect(text, member, cases[i][2]);
    }
}

static void names_may_come_before_their_definitions(void **state G_GNUC_UNUSED) {
    expect("MediumInterface \"\" \"air\" Camera \"perspective\" " WORLD "LightSource \"point\" "
           "MediumInterface \"tea\" \"air\" NamedMaterial \"cup\" AreaLightSource \"diffuse\"" BALL
           "MakeNamedMaterial \"cup\" \"string type\" \"dielectric\"" FOG("air")
               FOG("tea") "\"float scale\" 2 \"rgb sigma_a\" [1 2 3] \"float g\" 0.5",
           "",
           "{'camera':{'medium':'air'}, 'lights':[{'medium':'air'}], 'materials':{'cup':{'eta':1.5}},"
           "'media':{'tea':{'sigma_a':[2,4,6], 'sigma_s':[2,2,2], 'g':0.5}},"
           "'shapes':[{'material':'cup', 'inside':'tea', 'outside':'air', 'light':{'medium':'air'}}]}");
    expect(WORLD "Material \"dielectric\"" BALL "NamedMaterial \"dielectric-1\"" BALL
                 "MakeNamedMaterial \"dielectric-1\" \"string type\" \"diffuse\"",
           "shapes.0.material.type", "'dielectric'");
}

static void a_repeated_material_is_one(void **state G_GNUC_UNUSED) {
#define RED(green) "Material \"diffuse\" \"rgb reflectance\" [0.6 " green " 0.3]" BALL
    expect(WORLD RED("0.3") RED("0.4") RED(".30") "ColorSpace \"rec2020\" " RED("0.3"), "shapes",
           "[{'material':'diffuse-1'}, {'material':'diffuse-2'}, {'material':'diffuse-1'}, "
           "{'material':'diffuse-3'}]");
}

static void a_long_file_is_packed_to_the_same_scene(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text = g_string_new(WORLD "Translate 0.1 2 3 Rotate 30 1 1 0 ");
    for (int i = 0; i < 1001; i++)
        g_string_append(text, SQUARE "\"point2 uv\" [0 0 2 0 2 2 0 2.1] ");
    g_autoptr(Tree) tree = parse(text->str);
    assert_true(cJSON_IsArray(find(tree, "shapes.0.transform")));
    assert_true(cJSON_IsString(find(tree, "shapes.1000.transform")));
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    g_autoptr(Scene) scene = scene_build(tree, registry, NULL);
    const sheaf_shape *plain = scene->view.shapes[0], *packed = scene->view.shapes[1000];
    assert_memory_equal(packed->positions, plain->positions, sizeof(sheaf_vec3[4]));
    assert_memory_equal(packed->indices, plain->indices, sizeof(uint32_t[6]));
    assert_memory_equal(packed->uvs, plain->uvs, sizeof(float[8]));
}

static void what_public_scenes_need_is_taken(void **state G_GNUC_UNUSED) {
    expect(WORLD "Transform [4 0 0 0 0 4 0 0 0 0 4 0 2 0 0 4]" BALL, "shapes.0.transform",
           "[{'translate':[0.5,0,0]}]");
    expect(WORLD "Transform [1 0 0 0 0 1 0 0 0 0 1 8 0 0 0 1] LightSource \"infinite\"", "lights",
           "[{'type':'environment'}]");
    expect(WORLD "Material \"diffuse\" \"spectrum reflectance\" [300 8 900 9]" BALL,
           "shapes.0.material.reflectance", "[1,1,1]");
    expect(WORLD
           "MakeNamedMaterial \"a\" \"string type\" \"diffuse\" MakeNamedMaterial \"b\" \"string type\" "
           "\"diffuse\" "
           "\"string normalmap\" \"" SOURCE_DIR
           "/docs/demo.png\" Material \"mix\" \"string materials\" [\"a\" \"b\"] \"float amount\" 0.2" BALL,
           "shapes.0.material.normal.mix",
           "{'second':{'image':'" SOURCE_DIR "/docs/demo.png'}, 'amount':0.2}");
}

static void what_is_never_used_stops_nothing(void **state G_GNUC_UNUSED) {
    expect(WORLD "Texture \"t\" \"spectrum\" \"imagemap\" \"string filename\" \"gone.png\" "
                 "MakeNamedMaterial \"m\" \"string type\" \"diffuse\" \"texture reflectance\" \"t\" "
                 "MakeNamedMedium \"c\" \"string type\" \"cloud\" Material \"hair\" NamedMaterial \"gone\"",
           "", "{'materials':{}, 'media':{}}");
}

static void textures_become_maps(void **state G_GNUC_UNUSED) {
    const char *text =
        WORLD "Texture \"half\" \"float\" \"constant\" \"float value\" 0.5 "
              "Texture \"i\" \"spectrum\" \"imagemap\" \"string filename\" \"" SOURCE_DIR "/docs/demo.png\" "
              "\"bool invert\" true \"float uscale\" 3 \"string filter\" \"point\" "
              "Texture \"s\" \"spectrum\" \"scale\" \"texture tex\" \"i\" \"texture scale\" \"half\" "
              "Texture \"c\" \"float\" \"checkerboard\" \"texture tex2\" \"half\" \"float vscale\" 8 "
              "Material \"diffuse\" \"texture reflectance\" \"s\" \"string normalmap\" \"" SOURCE_DIR
              "/docs/demo.png\"" SQUARE "\"point2 uv\" [0 0 2 0 2 2 0 2] \"texture alpha\" \"c\" "
              "Material \"velvet\" \"texture width\" \"half\"" BALL "\"float alpha\" 0.25";
    expect(text, "shapes.0.material.reflectance",
           "{'scale':-0.5, 'offset':0.5, 'repeat':[3,1], 'filter':'nearest', "
           "'encoding':'srgb'}");
    expect(text, "shapes.0.material.normal", "{'image':'" SOURCE_DIR "/docs/demo.png'}");
    expect(text, "shapes.0",
           "{'uvs':[0,0,2,0,2,2,0,2], 'opacity':{'checker':{'even':1, 'odd':0.5}, 'repeat':[0.5,4]}}");
    expect(text, "shapes.1", "{'opacity':0.25, 'pole':'z'}");
    expect(text, "shapes.1.material.width", "0.5");
}

static void lights_take_scale_and_power(void **state G_GNUC_UNUSED) {
    expect(WORLD "LightSource \"point\" \"rgb I\" [1 2 3] \"float scale\" 2 \"float power\" 12.566370614",
           "lights.0", "{'type':'point', 'intensity':[2,4,6], 'position':[0,0,0]}");
    expect(WORLD "LightSource \"spot\" \"point3 from\" [1 5 0] \"point3 to\" [1 0 0] \"float coneangle\" 90 "
                 "\"float conedeltaangle\" 30 \"float power\" 4.71238898",
           "lights.0", "{'direction':[0,-1,0], 'angle':90, 'blend':30, 'intensity':[1,1,1]}");
    expect(WORLD "LightSource \"distant\" \"point3 from\" [0 5 1] \"float scale\" 2 \"float illuminance\" 3",
           "lights.0", "{'type':'directional', 'direction':[0,-1,0], 'angle':0, 'irradiance':[6,6,6]}");
    expect(WORLD "LightSource \"infinite\" \"rgb L\" [1 2 3] \"float illuminance\" 6.283185307", "lights.0",
           "{'type':'environment', 'radiance':[2,4,6]}");
    expect(WORLD "AreaLightSource \"diffuse\" \"float power\" 157.913670417 \"bool twosided\" true" BALL,
           "shapes.0.light", "{'type':'area', 'radiance':[2,2,2], 'two_sided':true}");
    /* Each triangle has an area of 2, and gets all the power. */
    expect(WORLD "Scale 2 2 2 AreaLightSource \"diffuse\" \"float power\" 6.283185307" SQUARE,
           "shapes.0.light.radiance", "[1,1,1]");
}

static void spectra_become_rec_709(void **state G_GNUC_UNUSED) {
    expect_within(WORLD "Material \"conductor\" \"spectrum k\" [300 3.3 900 3.3]" BALL, "shapes.0.material.k",
                  "[3.3,3.3,3.3]", 0);
    expect_within(WORLD "Material \"diffuse\" \"spectrum reflectance\" [300 0.5 900 0.50001]" BALL,
                  "shapes.0.material.reflectance", "[0.5,0.5,0.5]", 1e-4);
    expect_within(WORLD "Material \"diffuse\" \"spectrum reflectance\" [590 1 830 1]" BALL,
                  "shapes.0.material.reflectance", "[1,0,0]", 0.03);
    /* The CIE's illuminants E, at (1/3, 1/3), and A, at (0.44757, 0.40745), with luminance 1. */
    expect_within(WORLD "LightSource \"point\" \"spectrum I\" [300 40 900 40]", "lights.0.intensity",
                  "[1.205,0.948,0.909]", 0.005);
    expect_within(WORLD "LightSource \"point\" \"blackbody I\" 2856", "lights.0.intensity",
                  "[1.845,0.826,0.233]", 0.02);
}

/* The figures are those of Schott, and of the ITU's BT.2087. */
static void names_and_spaces_have_their_colours(void **state G_GNUC_UNUSED) {
    expect_within(WORLD "Material \"dielectric\" \"spectrum eta\" \"glass-BK7\"" BALL, "materials",
                  "{'dielectric-1':{'eta':1.5168, 'cauchy':0.0042}}", 1e-4);
    expect_within(WORLD "LightSource \"point\" \"spectrum I\" \"stdillum-D65\"", "lights.0.intensity",
                  "[1,1,1]", 1e-3);
    expect_within(WORLD "ColorSpace \"rec2020\" LightSource \"point\" \"rgb I\" [0.6274 0.0691 0.0164]",
                  "lights.0.intensity", "[1,0,0]", 1e-3);
    expect_within("Film \"rgb\" \"float whitebalance\" 3000 " WORLD
                  "LightSource \"point\" \"blackbody I\" 3000",
                  "lights.0.intensity", "[1,1,1]", 1e-9);
    expect(WORLD FOG("m") "\"string preset\" \"Skin1\" \"float scale\" 2 MediumInterface \"m\"" BALL,
           "media.m.sigma_s", "[1.48,1.76,2.02]");
}

static void a_crop_becomes_a_window(void **state G_GNUC_UNUSED) {
    expect("Film \"rgb\" \"integer xresolution\" 40 \"integer yresolution\" 20 \"float cropwindow\" [0.5 1 0 "
           "0.25] " WORLD,
           "", "{'film':{'width':20, 'height':5}, 'camera':{'window':[0,2,0.5,1]}}");
}

static void objects_stay_objects(void **state G_GNUC_UNUSED) {
    expect(WORLD "ObjectBegin \"a\" Translate 0 2 0" BALL BALL
                 "ObjectEnd Translate 1 0 0 ObjectInstance \"a\"",
           "",
           "{'objects':{'a':[{'type':'sphere'}, {'transform':[{'translate':[0,2,0]}]}]},"
           "'shapes':[{'type':'instance', 'object':'a', 'transform':[{'translate':[1,0,0]}]}]}");
}

static void other_types_go_to_plugins(void **state G_GNUC_UNUSED) {
    expect(WORLD
           "LightSource \"laser\" \"point3 at\" [1 2 3] \"bool on\" true \"string mode\" \"tem\" "
           "MakeNamedMedium \"m\" \"string type\" \"aurora\" \"integer layers\" 3 MediumInterface \"m\" "
           "Material \"velvet\" \"spectrum sheen\" [300 2 900 2]" BALL,
           "",
           "{'lights':[{'type':'laser', 'at':[1,2,3], 'on':true, 'mode':'tem'}],"
           "'media':{'m':{'type':'aurora', 'layers':3}},"
           "'materials':{'velvet-1':{'type':'velvet', 'sheen':[2,2,2]}}}");
}

static void text_may_be_saved_in_any_way(void **state G_GNUC_UNUSED) {
    (void)setlocale(LC_ALL, "de_DE.UTF-8"); /* where it is installed */
    expect("\xef\xbb\xbf# caf\xe9 \"\r\nFilm\"rgb\"\"string filename\"[\"a#\\\"\\t.exr\"]\rWorldBegin#{\n"
           "\tShape\xc2\xa0\"sphere\" \" float\tradius \"[+25E-1]# the end",
           "", "{'film':{'file':'a#\\'\\\\t.exr'}, 'shapes':[{'radius':2.5}]}");
    (void)setlocale(LC_ALL, "C");
    expect(WORLD FOG("caf\xc3\xa9") "MediumInterface \"cafe\xcc\x81\"" BALL, "shapes.0.inside",
           "'caf\xc3\xa9'");
}

static void nodes_remember_their_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(Tree) tree = parse("Film \"rgb\"\r\n" WORLD "\rAreaLightSource \"diffuse\"\n" BALL "\n"
                                 "\"float radius\" 2");
    const char *const cases[][2] = {{"film.width", "a.pbrt:1: !"},
                                    {"shapes.0.light.radiance.1", "a.pbrt:3: !"},
                                    {"shapes.0.pole", "a.pbrt:4: !"},
                                    {"shapes.0.radius", "a.pbrt:5: !"},
                                    {"camera.fov", "a.pbrt: !"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        tree_refuse(tree, find(tree, cases[i][0]), &error, "!");
        assert_string_equal(error->message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_those_of_pbrt),
        cmocka_unit_test(options_carry_over),
        cmocka_unit_test(a_repeated_material_is_one),
        cmocka_unit_test(a_long_file_is_packed_to_the_same_scene),
        cmocka_unit_test(what_public_scenes_need_is_taken),
        cmocka_unit_test(the_camera_is_left_handed_and_keeps_a_mirror),
        cmocka_unit_test(transforms_multiply_on_the_right),
        cmocka_unit_test(blocks_restore_everything),
        cmocka_unit_test(a_mirror_turns_only_spheres_inside_out),
        cmocka_unit_test(materials_map_onto_plugins),
        cmocka_unit_test(names_may_come_before_their_definitions),
        cmocka_unit_test(what_is_never_used_stops_nothing),
        cmocka_unit_test(textures_become_maps),
        cmocka_unit_test(lights_take_scale_and_power),
        cmocka_unit_test(spectra_become_rec_709),
        cmocka_unit_test(names_and_spaces_have_their_colours),
        cmocka_unit_test(a_crop_becomes_a_window),
        cmocka_unit_test(objects_stay_objects),
        cmocka_unit_test(other_types_go_to_plugins),
        cmocka_unit_test(text_may_be_saved_in_any_way),
        cmocka_unit_test(nodes_remember_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
