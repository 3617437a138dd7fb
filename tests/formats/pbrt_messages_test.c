/* Refusals and warnings, and scenes of several files. Scenes here have single quotes for double ones. */
#include "support/command.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "formats/read.h"

#define WORLD "WorldBegin\n"
#define BALL "\nShape 'sphere'\n"

static char *double_quoted(const char *text) {
    return g_strdelimit(g_strdup(text), "'", '"');
}

static Tree *parse(const char *text, const char *file, GError **error) {
    g_autofree char *quoted = double_quoted(text);
    return tree_from_pbrt(quoted, strlen(quoted), file, error);
}

static void expect_refusal(const char *text, const char *file, const char *message) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Tree) tree = parse(text, file, &error);
    g_autofree char *quoted = double_quoted(message);
    assert_contains(tree ? "accepted" : error->message, quoted);
}

static void expect_refusals(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++)
        expect_refusal(cases[i][0], "a.pbrt", cases[i][1]);
}

static void mistakes_are_named(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"", "a.pbrt: the file has no WorldBegin"},
        {WORLD "Shap 'sphere'", "a.pbrt:2: unknown directive 'Shap'; did you mean 'Shape'?"},
        {WORLD "Shape 'spere'", ":2: unknown shape 'spere'; did you mean 'sphere'?"},
        {WORLD "Shape sphere", ":2: expected a name in straight double quotes for 'Shape', found sphere"},
        {WORLD "Shape 'sphere\n", "found a string without its closing quote"},
        {WORLD BALL "'flaot radius' 1", ":4: unknown parameter type 'flaot'; did you mean 'float'?"},
        {WORLD BALL "'radius' 1", ":4: expected a parameter"},
        {WORLD BALL "'float radius' 0,5", ":4: expected a number for 'radius', found 0,5"},
        {WORLD BALL "'float radius' 1e999", "found 1e999"},
        {WORLD BALL "'float radius' [1\n\n", ":4: the [ after 'radius' is never closed"},
        {WORLD BALL "'float radius' [1 2]", ":4: 'radius' needs 1 value, not 2"},
        {WORLD BALL "'string radius' '1'", ":4: 'radius' cannot be of type string"},
        {"Translate 1 2\nWorldBegin", "expected number 3 of 3 for 'Translate', found WorldBegin"},
        {"Translate 1 2 3 4", ":1: expected a directive, found 4"},
        {WORLD "Transform [1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1]" BALL, "pbrt lists a matrix by columns"},
        {"LookAt 0 0 0 0 1 0 0 1 0", ":1: LookAt needs"},
        {"Rotate 30 0 0 0", ":1: Rotate has no axis"},
        {"Scale 1 0 1\nCamera 'perspective'", ":2: the current transform cannot be inverted"},
        {WORLD "CoordSysTransform 'wrld'", ":2: no coordinate system is named 'wrld'; did you mean 'world'?"},
        {BALL, ":2: Shape cannot come before WorldBegin"},
        {WORLD "Film 'rgb'", ":2: Film cannot come after WorldBegin"},
        {WORLD "AttributeBegin\nAttributeBegin AttributeEnd", ":2: this block has no AttributeEnd"},
        {WORLD "Shape 'trianglemesh' 'point3 P' [0 0 0]", ":2: a trianglemesh needs 'integer indices'"},
        {WORLD "Shape 'plymesh' 'string filename' 'gone.ply'", ":2: cannot find the file"},
        {WORLD "NamedMaterial 'glas'" BALL "MakeNamedMaterial 'glass' 'string type' 'dielectric'",
         ":2: no material is named 'glas'; did you mean 'glass'?"},
        {WORLD "MediumInterface 'fog'" BALL, ":2: no medium is named 'fog'"},
        {WORLD "MakeNamedMaterial 'a' NamedMaterial 'a'" BALL,
         ":2: MakeNamedMaterial 'a' needs a 'string type'"},
        {"MakeNamedMedium 'a' 'string type' 'cloud'\nMakeNamedMedium 'a' 'string type' 'cloud'",
         ":2: the medium 'a' is already defined, at a.pbrt:1"},
        {WORLD "Material 'diffuse' 'rgb reflectance' [0 255 0]" BALL, ":2: 'reflectance' cannot be above 1"},
        {WORLD "Material 'conductor' 'rgb reflectance' [1 1 1] 'float k' 1" BALL, "not both"},
        {WORLD "LightSource 'point' 'rgb I' 1 1 1", ":2: 'I' needs 3 values in [ ], not 1"},
        {WORLD "LightSource 'point' 'rgb I' [1 -1 1]", ":2: 'I' cannot be negative"},
        {WORLD "LightSource 'point' 'spectrum I' [500 1 600]", "needs two or more pairs"},
        {WORLD "LightSource 'point' 'spectrum I' [600 1 500 1]", "needs rising wavelengths"},
        {WORLD "LightSource 'point' 'spectrum I' [0.4 1 0.7 1]", "the unit is the nanometre"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
    g_autoptr(GError) error = NULL;
    assert_null(tree_from_pbrt("\xff\xfeW\0", 4, "a.pbrt", &error));
    assert_contains(error->message, "UTF-16");
}

static void what_would_change_the_picture_is_refused(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"Camera 'realistic'",
         ":1: the camera 'realistic' is not supported; these are: perspective, orthographic"},
        {"Camera 'orthographic'\n'float lensradius' 0.1",
         ":2: 'lensradius': a lens on an orthographic camera"},
        {"Camera 'perspective'\n'float lensradius' -1", ":2: 'lensradius'"},
        {"Film 'rgb' 'float cropwindow' [0.5 0.5 0 1]", ":1: this leaves no pixel"},
        {"ColorSpace 'rec202'", "did you mean 'rec2020'?"},
        {WORLD "ObjectBegin 'a' ObjectBegin 'b'", ":2: objects do not nest"},
        {WORLD "Texture 't' 'float' 'ptex'" BALL "'texture alpha' 't'",
         ":2: the texture 'ptex' is not supported"},
        {WORLD "Texture 't' 'float' 'fbm' Material 'coateddiffuse'\n'texture g' 't'" BALL,
         ":3: 'g': a texture that is not constant"},
        {WORLD "Material 'conductor' 'spectrum k' 'metal-Pt-k'" BALL, ":2: cannot find the file"},
        {WORLD "Material 'mix' 'string materials' ['a' 'b']" BALL, ":2: no material is named 'a' before"},
        {WORLD "Shape 'loopsubdiv' 'point3 P' [0 0 0 1 0 0 0 1 0] 'integer levels' 13",
         "13 levels would make more than"},
        {WORLD "Shape 'bilinearmesh' 'point3 P' [0 0 0] 'integer indices' [0 0 0 1]",
         ":2: there is no vertex 1"},
        {WORLD "Shape 'curve' 'point3 P' [0 0 0 1 1 1]", ":2: 2 points do not make whole segments"},
        {"Film 'image'", ":1: Film 'image' marks a pbrt-v3 file"},
        {WORLD "Material 'matte'" BALL "WorldEnd", ":4: WorldEnd marks a pbrt-v3 file"},
        {"Integrator 'ambientocclusion'", ":1: the integrator 'ambientocclusion' is not supported"},
        {"Option 'bool forcediffuse' true", ":1: 'forcediffuse'"},
        {"ActiveTransform EndTime", "motion blur is not supported"},
        {WORLD BALL "'texture alpha' 't'", ":4: no float texture is named 't'"},
        {WORLD "Material 'diffuse' 'string normalmap' 'n.png'" BALL, ":2: cannot find the file"},
        {WORLD "LightSource 'distant' 'point3 to' [0 0 0]", "'from' and 'to' must differ"},
        {WORLD "Scale 1 2 1 LightSource 'spot'", ":2: a spot light under an uneven scale"},
        {WORLD "AreaLightSource 'diffuse' 'float power' 1\nShape 'trianglemesh' "
               "'point3 P' [0 0 0 1 0 0 1 1 0 0 5 0] 'integer indices' [0 1 2 0 2 3]",
         "pbrt gives all of it to each triangle"},
        {WORLD "MakeNamedMedium 'a' 'string type' 'homogeneous' 'rgb Le' [1 0 0] MediumInterface 'a'" BALL,
         ":2: 'Le': a homogeneous medium that glows"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

static void doubts_are_warnings(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {WORLD BALL "'float radus' 2" BALL "'float radus' 2",
         "4: warning: Shape ignores the unknown parameter 'radus'; did you mean 'radius'?"},
        {WORLD BALL "'float radius' 2\n'float radius' 3",
         "4: warning: 'radius' is given again, and the last counts"},
        {"Film 'rgb' 'float maxcomponentvalue' 10 " WORLD,
         "1: warning: sheaf clamps no sample, so it keeps the light that 'maxcomponentvalue' would take"},
        {WORLD "AttributeEnd", "2: warning: AttributeEnd closes no block"},
        {WORLD "AreaLightSource 'difuse'",
         "2: warning: pbrt has no area light 'difuse', so it must be a plugin; did you mean 'diffuse'?"},
        {WORLD "AreaLightSource 'diffuse' NamedMaterial 'a'" BALL
               "MakeNamedMaterial 'a' 'string type' 'interface'",
         "3: warning: a shape of the material 'interface' emits no light"},
        {"Integrator 'path' " WORLD
         "MakeNamedMedium 'a' 'string type' 'homogeneous' MediumInterface 'a'" BALL,
         "1: warning: the integrator 'path' ignores media in pbrt, but sheaf renders them"},
        {"Integrator 'sppm' 'float radius' 1 " WORLD "Material 'hair' 'float eta' 1 Material 'velvet'" BALL,
         NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int terminal = dup(STDERR_FILENO);
        int log = creat("said", 0666);
        dup2(log, STDERR_FILENO);
        g_autoptr(Tree) tree = parse(cases[i][0], "a.pbrt", NULL);
        dup2(terminal, STDERR_FILENO);
        close(terminal);
        close(log);
        g_autofree char *said = NULL;
        assert_true(g_file_get_contents("said", &said, NULL, NULL));
        g_autofree char *line = g_strconcat("sheaf: a.pbrt:", cases[i][1], "\n", NULL);
        assert_string_equal(said, cases[i][1] ? g_strdelimit(line, "'", '"') : "");
        assert_non_null(tree);
        assert_false(cJSON_HasObjectItem(cJSON_GetObjectItem(tree->root, "shapes")->child, "light"));
    }
}

static void write_part(const char *name, const char *text) {
    g_autofree char *quoted = double_quoted(text);
    g_autofree char *path = g_build_filename("scene", name, NULL);
    put_file(path, quoted);
}

static void include_shares_state_and_import_does_not(void **state G_GNUC_UNUSED) {
    write_part("parts/outer.pbrt", "Include 'parts\\turn it.pbrt'");
    put_file("in the working folder.pbrt", "Identity");
    write_part("parts/turn it.pbrt", "Include 'in the working folder.pbrt' "
                                     "ReverseOrientation" BALL);
    const char *file = "scene/a.pbrt";
    g_autoptr(Tree) tree =
        parse(WORLD "Import 'parts/outer.pbrt'" BALL "Include 'parts/outer.pbrt'" BALL, file, NULL);
    assert_non_null(tree);
    const cJSON *shapes = cJSON_GetObjectItem(tree->root, "shapes");
    assert_int_equal(cJSON_GetArraySize(shapes), 4);
    for (int i = 0; i < 4; i++)
        assert_int_equal(cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetArrayItem(shapes, i), "flip")), i != 1);
}

static void included_files_are_named_in_messages(void **state G_GNUC_UNUSED) {
    const char *file = "scene/a.pbrt";
    write_part("bad.pbrt", "\n\nShape 'cone'");
    write_part("open.pbrt", "AttributeBegin");
    write_part("b.pbrt", "Include 'c.pbrt'");
    write_part("c.pbrt", "Include './b.pbrt'");
    expect_refusal(WORLD "Include 'bad.pbrt'", file, "/bad.pbrt:3: unknown shape");
    expect_refusal(WORLD "Import 'open.pbrt' AttributeEnd", file, "/open.pbrt:1: this block has no");
    expect_refusal("Include 'b.pbrt'", file, "/c.pbrt:1: a file includes itself: ");
    expect_refusal("Include 'b.pbrt'", file, "/b.pbrt -> ");
    expect_refusal("Include '.'", file, "not a regular file");
}

static void limits_are_stated(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) blocks = g_string_new(NULL);
    g_autoptr(GString) parameters = g_string_new("Film 'rgb'");
    for (int i = 0; i <= 10000; i++) {
        g_string_append(blocks, "AttributeBegin ");
        g_string_append(parameters, " 'float iso' 1");
    }
    expect_refusal(blocks->str, "a.pbrt", "blocks nest more than 10000 deep");
    expect_refusal(parameters->str, "a.pbrt", "more than 256 parameters");
    for (int i = 0; i <= 32; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        g_autofree char *text = g_strdup_printf("Include '%d'", i - 1);
        write_part(name, text);
    }
    const char *file = "scene/a.pbrt";
    expect_refusal("Include '32'", file, "includes nest more than 32 deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(mistakes_are_named),
        scratch_test(what_would_change_the_picture_is_refused),
        scratch_test(doubts_are_warnings),
        scratch_test(include_shares_state_and_import_does_not),
        scratch_test(included_files_are_named_in_messages),
        scratch_test(limits_are_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
