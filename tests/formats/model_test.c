/* OBJ and glTF files, instances and displacement, as the shapes of a built scene. */
#include "scene/builder.h"
#include "scene/fixture.h"
#include "support/command.h"

#define OBJ(keys) "'shapes': [{'type': 'obj', 'file': 'm.obj'" keys "}]"
#define GLTF "'shapes': [{'type': 'gltf', 'file': 'm.gltf'}]"
#define CORNERS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static const sheaf_map *map_of(const sheaf_scene *scene, size_t shape, const char *name) {
    const sheaf_object *material = &scene->materials[scene->shapes[shape]->material];
    const sheaf_param *param = material->plugin->params;
    while (!g_str_equal(param->name, name))
        param++;
    return (const sheaf_map *)((const char *)material->self + param->offset);
}

static void an_obj_file_is_split_by_material(G_GNUC_UNUSED void **state) {
    put_file("my lib.MTL",
             "newmtl red paint\r\n\tKd 1 0 0\r\nnewmtl glass\rillum 7\rNi 1.33\rnewmtl lamp\nKe 2\n");
    put_file("m.obj", "\xef\xbb\xbf# c:\\\n" CORNERS
                      "vt .5 +1\nvn 0 0 -1\nusemtl red paint\nf 1/1/1 2/1/1 \\\r\n3/1/1 4/1/1\n"
                      "usemtl glass\nf -4 -3 -2 # one\nusemtl lamp\nf 1//1 2//1 3//1\nusemtl red paint\nf "
                      "1/1/1 3/1/1 2/1/1\nmtllib my lib.MTL");
    const sheaf_scene *scene = build(OBJ(", 'transform': [{'scale': 2}]"));
    assert_int_equal(scene->shape_count, 3);
    assert_int_equal(scene->shapes[0]->triangle_count, 3);
    assert_int_equal(scene->shapes[0]->vertex_count, 4);
    assert_vec3(scene->shapes[0]->high, 2, 2, 0);
    assert_vec3(area_of(scene->shapes[0], 0), 0, 0, -4);
    assert_near(scene->shapes[0]->uvs[1], 1, 0);
    assert_vec3(map_of(scene, 0, "base_color")->constant, 1, 0, 0);
    assert_non_null(
        sheaf_trait(&scene->materials[scene->shapes[1]->material], SHEAF_TRAIT_SMOOTH_DIELECTRIC));
    assert_int_equal(scene->lights[0].shape, 2);
    assert_int_equal(build(OBJ(", 'material': {'type': 'diffuse'}"))->shapes[0]->triangle_count, 5);
    put_file("m.obj", "v 0 0 0\nv 0 1 0\nv 1 0 -1\nv -1 0 -1\ns 1\nf 1 3 2\nf 1 2 4\n");
    assert_vec3(build(OBJ())->shapes[0]->normals[0], 0, 0, 1);
}

static void mistakes_in_an_obj_file_are_named(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {CORNERS "f 1 2 5", "m.obj:5: there is no vertex 5 among the 4"},
        {CORNERS "f 1 2 0", "m.obj:5: there is no vertex 0"},
        {CORNERS "f 1/1 2/1 3/1", "m.obj:5: there is no texture coordinate 1"},
        {CORNERS "f 1 2", "m.obj:5: a face needs three corners"},
        {CORNERS "f 1 2 x", "m.obj:5: a corner of a face is written like"},
        {"v 0,5,0", "m.obj:1: expected a finite number, found 0,5,0"},
        {"vt 0.5 o.5", "m.obj:1: expected a finite number, found o.5"},
        {"vn 0 1", "m.obj:1: expected a finite number, found the end of the line"},
        {"v 0 0 1e999", "found 1e999"},
        {"mtllib gone.mtl", "m.obj:1: cannot find the file"},
        {CORNERS, "m.obj: the file has no faces"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("m.obj", cases[i][0]);
        assert_contains(refusal(OBJ()), cases[i][1]);
    }
}

/* A strip of two triangles over the unit square, with 16-bit coordinates; one `part` becomes another. */
static char *gltf_text(const char *part, const char *other, const char *uri) {
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}],\n"
                    "'nodes': [{'translation': [5, 0, 0], 'children': [1, 2]}, {'mesh': 0, 'scale': [2, 2, "
                    "2], 'rotation': [0, 0, 0.70710678, 0.70710678]}, {'mesh': 0}],\n"
                    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'mode': 5, "
                    "'material': 0}]}],\n"
                    "'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 0.25]}, "
                    "'alphaMode': 'BLEND'}],\n"
                    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
                    "{'bufferView': 0, 'byteOffset': 12, 'componentType': 5123, 'normalized': true, 'count': "
                    "4, 'type': 'VEC2'}],\n"
                    "'bufferViews': [{'buffer': 0, 'byteLength': 64, 'byteStride': 16}], 'buffers': [{%s}]}",
                    uri);
    g_string_replace(text, part, other, 1);
    return g_strdelimit(g_string_free(text, false), "'", '"');
}

static const struct {
    float position[3];
    guint16 uv[2];
} strip[] = {
    {{0, 0, 0}, {0, 65535}}, {{1, 0, 0}, {65535, 65535}}, {{0, 1, 0}, {0, 0}}, {{1, 1, 0}, {65535, 0}}};

static void put_gltf(const char *part, const char *other) {
    g_autofree char *digits = g_base64_encode((const guchar *)strip, sizeof strip);
    g_autofree char *uri = g_strdup_printf("'uri': 'data:application/octet-stream;base64,%s'", digits);
    g_autofree char *text = gltf_text(part, other, uri);
    put_file("m.gltf", text);
}

static void assert_is_the_strip(const sheaf_scene *scene) {
    assert_int_equal(scene->shape_count, 2);
    assert_int_equal(scene->shapes[0]->triangle_count, 2);
    assert_vec3(scene->shapes[0]->low, 3, 0, 0);
    assert_vec3(scene->shapes[0]->high, 5, 2, 0);
    assert_vec3(scene->shapes[1]->high, 6, 1, 0);
    assert_near(scene->shapes[1]->uvs[5], 1, 0);
    assert_vec3(map_of(scene, 1, "base_color")->constant, 1, 0.5, 0);
    assert_near(scene->shapes[1]->coverage->opacity.constant.x, 0.25, 0);
}

static void gltf_is_read_in_each_container(G_GNUC_UNUSED void **state) {
    put_gltf("'", "'");
    assert_is_the_strip(build(GLTF));
    g_autofree char *apart = gltf_text("'", "'", "'uri': 'a%20b.bin'");
    put_file("m.gltf", apart);
    assert_true(g_file_set_contents("a b.bin", (const char *)strip, sizeof strip, NULL));
    assert_is_the_strip(build(GLTF));
    g_autofree char *json = gltf_text("'", "'", "");
    g_autoptr(GString) file = g_string_new_len("glTF\2\0\0\0\0\0\0\0", 12);
    g_string_append_len(file, (const char *)(guint32[]){(guint32)strlen(json), 0x4e4f534a}, 8);
    g_string_append_len(g_string_append(file, json), (const char *)(guint32[]){sizeof strip, 0x4e4942}, 8);
    g_string_append_len(file, (const char *)strip, sizeof strip);
    assert_true(g_file_set_contents("m.gltf", file->str, (gssize)file->len, NULL));
    assert_is_the_strip(build(GLTF));
    assert_true(g_file_set_contents("m.gltf", file->str, (gssize)file->len - 1, NULL));
    assert_contains(refusal(GLTF), "m.gltf: the file is cut short");
}

static void mistakes_in_a_gltf_file_are_named(G_GNUC_UNUSED void **state) {
    const char *const cases[][3] = {
        {"'count': 4", "'count': 100000000",
         "m.gltf:5: its 100000000 elements do not fit in a view of 64 bytes"},
        {"[1, 2]", "[1, 0]", "m.gltf:2: node 0 has two parents, or lies below itself"},
        {"'material': 0", "'material': 1", "m.gltf:3: there is no entry 1 among the 1 in 'materials'"},
        {"'byteLength': 64", "'byteLength': 68", "m.gltf:7: this view ends at byte 68 of a buffer of 64"},
        {"data:application/octet-stream;base64,", "https:", "must name a file"},
        {"'2.0'", "'1.0'", "not a file of glTF 2"},
        {"'scenes'", "'extensionsRequired': ['KHR_draco_mesh_compression'], 'scenes'",
         "KHR_draco_mesh_compression is not supported"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_gltf(cases[i][0], cases[i][1]);
        assert_contains(refusal(GLTF), cases[i][2]);
    }
}

#define TRIANGLE "'type': 'mesh', 'positions': [0,0,0, 1,0,0, 0,1,0], 'indices': [0, 1, 2]"
#define USE(keys) "{'type': 'instance', 'object': 'a'" keys "}"

static void instances_are_placed_and_meshes_displaced(G_GNUC_UNUSED void **state) {
    const sheaf_scene *scene =
        build("'objects': {'a': [{" TRIANGLE ", 'transform': [{'scale': 2}]}]}, 'shapes': [" USE() "," USE(
            ", 'transform': [{'translate': [3, 0, 0]}]") "]");
    assert_vec3(scene->shapes[0]->high, 2, 2, 0);
    assert_vec3(scene->shapes[1]->high, 5, 2, 0);
    assert_contains(refusal("'objects': {'a': [" USE() "]}, 'shapes': [" USE() "]"),
                    "an object cannot hold an instance");
    assert_contains(refusal("'objects': {'b': []}, 'shapes': [" USE() "]"), "unknown object name 'a'");
    const sheaf_shape *ramp =
        build("'shapes': [{" TRIANGLE
              ", 'edge_length': 0.9, 'displacement': {'pattern': 'u', 'mapping': 'planar'}}]")
            ->shapes[0];
    assert_int_equal(ramp->triangle_count, 4);
    assert_vec3(ramp->high, 1, 1, 1);
    assert_vec3(dvec3_unit(area_of(ramp, 0)), -M_SQRT1_2, 0, M_SQRT1_2);
    assert_contains(refusal("'shapes': [{" TRIANGLE ", 'edge_length': 1e-5, 'displacement': 1}]"),
                    "would make more than");
    assert_contains(
        refusal("'shapes': [{'type': 'mesh', 'positions': [0,0,0], 'indices': 'uint32:AAAAAAAAAAABAAAA'}]"),
        "but holds 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_obj_file_is_split_by_material), scratch_test(mistakes_in_an_obj_file_are_named),
        scratch_test(gltf_is_read_in_each_container), scratch_test(mistakes_in_a_gltf_file_are_named),
        scratch_test(instances_are_placed_and_meshes_displaced)};
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
