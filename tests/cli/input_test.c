/* Input as people save it, input that asks for too much, and input that oversteps: through the command. */
#include <zlib.h>

#include "cli/fixture.h"
#include "formats/image/bitmap.h"
#include "support/shell.h"

#define BYTES(text) text, sizeof(text) - 1

static void put_bytes(const char *file, const void *bytes, size_t size) {
    assert_true(g_file_set_contents_full(file, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

/* With ' for ". */
static void put_text(const char *file, const char *encoding, const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    size_t size = 0;
    g_autofree char *bytes = g_convert(quoted, -1, encoding, "UTF-8", NULL, &size, NULL);
    put_file(file, "");
    put_bytes(file, bytes, size);
}

#define PLY_HEAD(end)                                                                                     \
    "ply" end "format ascii 1.0" end "element vertex 4" end "property float x" end "property float y" end \
    "property float z" end "element face 2" end "property list uchar int vertex_indices" end              \
    "end_header" end
#define START "{'version': 1, 'strategies': 'path', 'film': {'width': 8, 'height': 8}, 'render': {'spp': 1},"

static void untidy_files_give_the_same_bytes(G_GNUC_UNUSED void **state) {
    put_text("clean.json", "UTF-8",
             START
             "'materials': {'grey': {'type': 'diffuse', 'reflectance': 0.25}},"
             "'lights': [{'type': 'environment', 'file': 'a.pfm'}, {'type': 'point', 'intensity': 1000}],"
             "'shapes': [{'type': 'ply', 'file': 'a.ply', 'material': 'grey'}, {'type': 'obj', 'file': "
             "'a.obj'}]}");
    put_file("a.ply", PLY_HEAD("\n") "0 0 -2\n0.5 0 -2\n0 1 -2\n0.5 1 -2\n3 0 1 2\n3 2 1 3\n");
    put_file("a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 -2\nv -0.5 0 -2\nv 0 -1 -2\nf 1 2 3\n");
    put_file("a.mtl", "newmtl red\nKd 0.5 0.25 0\n");
    put_bytes("a.pfm", BYTES("PF\n1 1\n-1.0\n \n ?def?ghi?"));
    assert_succeeds("render clean.json -o clean.pfm");

    put_text(
        "my files/Sc\u00e8ne.JSON", "UTF-16",
        START
        "\r\n\t'materials': {'gr\u00e9': {'type': 'diffuse', 'reflectance': .25}},\r\n"
        "'lights': [{'type': 'environment', 'file': 'b c\\a.PFM'}, {'type': 'point', 'intensity': +1e3}],"
        "'shapes': [{'type': 'ply', 'file': 'b c\\t\u00e9.PLY', 'material': 'gre\u0301'},"
        "{'type': 'obj', 'file': 'b c\\\\a.OBJ'}]}");
    put_text("my files/b c/t\u00e9.PLY", "UTF-8",
             "\ufeff" PLY_HEAD(" \r\n") "0 0 -2\r\n0,5\t0 -2,0\r\n0 +1 -2\r\n.5 1 -2\r\n3 0 1 2\r\n3 2 1 3");
    put_text(
        "my files/b c/a.OBJ", "UTF-8",
        "mtllib .\\a b.MTL\rusemtl\u00a0r\u00e9d\rv 0 0 -2\rv -0,5 0 -2\rv\u00a00 -1 -2\rvn -nan(ind) 0 0\r"
        "vt 1.#QNAN 0\rf 1 2 3");
    put_text("my files/b c/a b.MTL", "UTF-16", "newmtl re\u0301d \r\n\tKd 0,5 2,5e-1 0\r\n");
    put_bytes("my files/b c/a.PFM", BYTES("PF \r\n1\t1 \r\n-1,0 \r\n \n ?def?ghi?\r\n"));
    assert_succeeds("render 'my files/Sc\u00e8ne.JSON' -o untidy.pfm");
    assert_true(same_bytes("clean.pfm", "untidy.pfm"));
}

static void slips_in_obj_and_mtl_are_named(G_GNUC_UNUSED void **state) {
    put_text("a.json", "UTF-8",
             START "'lights': [{'type': 'environment'}], 'shapes': [{'type': 'obj', 'file': 'a.obj'}]}");
    put_file("a.obj",
             "mtllib a.mtl\no one\ng side\nusemlt red\nv 0 0 -2\nv 1 0 -2\nv 0 1 -2\nf 1 2 3\nl 1 2\n");
    put_file("a.mtl", "newmtl red\nKa 1 1 1\nKdd 1 0 0\nNs 5 x\nNs 6 # fine\nmap_Kd\nnewmtl red\n");
    assert_string_equal(
        must("\"$SHEAF\" render a.json -q -o a.pfm 2>&1 | cut -d ' ' -f 2,4-6 | sed 's|.*/||'"),
        "a.mtl:3: the statement \"Kdd\"\na.mtl:4: the text after\na.mtl:5: \"Ns\" is given\n"
        "a.mtl:7: a material of\na.obj:4: the statement \"usemlt\"\n");
}

static void what_has_no_area_changes_nothing(G_GNUC_UNUSED void **state) {
#define TRIANGLE "--set 'shapes.1={\"type\": \"mesh\", \"positions\": [0, 0, 2, 1, 0, 2, 0, 1, 2, 2, 0, 2], "
    assert_succeeds(RENDER "--strategy auto -o clean.pfm " TRIANGLE "\"indices\": [0, 1, 2]}'");
    assert_succeeds(RENDER
                    "--strategy auto -o more.pfm " TRIANGLE "\"indices\": [0, 0, 1, 0, 1, 2, 0, 1, 3]}' "
                    "--set 'shapes.2={\"type\": \"sphere\", \"radius\": 0, \"light\": {\"type\": \"area\"}}' "
                    "--set 'shapes.3={\"type\": \"quad\", \"corner\": [0, 0, 1], \"u\": [1, 0, 0], "
                    "\"v\": [2, 0, 0], \"light\": {\"type\": \"area\"}}' "
                    "--set 'lights.1={\"type\": \"disc\", \"radius\": 0}' "
                    "--set 'lights.2={\"type\": \"rectangle\", \"up\": [0, 0, 1], \"width\": 0}' "
                    "--set 'shapes.1.normals=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]'");
    assert_true(same_bytes("clean.pfm", "more.pfm"));
}

/* Of a grey pixel of 0.5 at (0, 0), unless the windows claim more. */
static void put_exr(const char *file, const gint32 data[4], const gint32 display[4]) {
    g_autoptr(GString) bytes = g_string_new_len(
        BYTES("\x76\x2f\x31\1\2\0\0\0channels\0chlist\0\23\0\0\0Y\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\0"
              "compression\0compression\0\1\0\0\0\0dataWindow\0box2i\0\20\0\0\0"));
    g_string_append_len(bytes, (const char *)data, sizeof(gint32[4]));
    g_string_append_len(bytes, BYTES("displayWindow\0box2i\0\20\0\0\0"));
    g_string_append_len(g_string_append_len(bytes, (const char *)display, sizeof(gint32[4])), "", 1);
    g_string_append_len(bytes, (const char *)&(guint64){bytes->len + sizeof(guint64)}, sizeof(guint64));
    g_string_append_len(bytes, BYTES("\0\0\0\0\4\0\0\0\0\0\0?"));
    gzFile stream = gzopen(file, "wb");
    gzwrite(stream, bytes->str, (unsigned)bytes->len);
    gzclose(stream);
}

static void an_exr_texture_is_its_display_window(G_GNUC_UNUSED void **state) {
    put_exr("a.exr.gz", (gint32[]){0, 0, 0, 0}, (gint32[]){-1, 0, 0, 1});
    g_autoptr(Bitmap) bitmap = bitmap_read("a.exr.gz", NULL);
    assert_true(bitmap && bitmap->width == 2 && bitmap->height == 2);
    assert_memory_equal(bitmap->samples, ((float[12]){0, 0, 0, 0.5F, 0.5F, 0.5F}), sizeof(float[12]));
}

#define SKY(file) "--set 'lights.0={\"type\": \"environment\", \"file\": \"" file "\"}'"
#define PLY(file) "--set 'shapes.0={\"type\": \"ply\", \"file\": \"" file "\"}'"

static void too_much_is_refused_under_a_memory_cap(G_GNUC_UNUSED void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it takes terabytes of address space */
#endif
    static const char *const CASES[][2] = {
        {PLY("a.ply"), "a.ply:10: vertex 2 of 1000000000: the file is cut short"},
        {PLY("sparse.ply"), "sparse.ply: reading it would take 2048 MiB more memory"},
        {PLY("vast.ply"), "vast.ply: larger than the limit of 4 GiB"},
        {PLY("empty.ply.gz"), "empty.ply.gz: it unpacks to over 256 MiB and 200 times its size"},
        {SKY("a.pfm"), "a.pfm: the file is cut short"},
        {SKY("a.exr"), "a.exr: the file is cut short"},
        {SKY("b.exr"), "b.exr: it has 1 x 1000000000 pixels; the limits"},
        {"--resolution 16384x16384", "at this resolution the render would take"},
        {"--resolution 16385x1", "\"width\" must be a whole number from 1 to 16384"},
        {"--set 'shapes.0={\"type\": \"mesh\", \"positions\": [0, 0, 0, 1, 0, 0, 0, 1, 0], \"indices\": [0, "
         "1, 2], "
         "\"displacement\": 1, \"edge_length\": 0.0004}'",
         "the displaced mesh would take"},
        {PLY("b.ply"), "b.ply: its mesh would take"},
    };
    put_file("a.ply",
             "ply\nformat ascii 1.0\nelement vertex 1000000000\nproperty float x\nproperty float y\n"
             "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0");
    put_file("a.pfm", "PF\n20000 20000\n-1\nabcd");
    put_exr("a.exr", (gint32[]){0, 0, 19999, 19999}, (gint32[]){0, 0, 0, 0});
    put_exr("b.exr", (gint32[]){0, 0, 0, 999999999}, (gint32[]){0, 0, 0, 0});
    must("sed 's/ascii/binary_big_endian/; s/float/char/' a.ply > b.ply; truncate -s 50M b.ply\n"
         "truncate -s 2G sparse.ply; truncate -s 5G vast.ply; head -c 1048576 /dev/zero | gzip > part\n"
         "cat $(yes part | head -n 300) > empty.ply.gz");
    for (size_t k = 0; k < G_N_ELEMENTS(CASES); k++) {
        g_autoptr(Process) run =
            shell("ulimit -v 1000000; exec $SHEAF " RENDER "--threads 1 %s", CASES[k][0]);
        assert_contains(run->err->str, CASES[k][1]);
        assert_int_equal(run->status, 2);
    }
    g_autoptr(Process) unforeseen =
        shell("echo 'WorldBegin Shape \"disk\" \"float x\" [' > a.pbrt\n"
              "yes 0 | head -n 17000000 >> a.pbrt; ulimit -v 250000; exec $SHEAF plan a.pbrt");
    assert_contains(unforeseen->err->str, "sheaf: out of memory");
    assert_int_equal(unforeseen->status, 2);
}

static void a_scene_does_not_choose_what_is_overwritten(G_GNUC_UNUSED void **state) {
    put_bytes("sky.pfm", BYTES("PF\n1 1\n-1\nabc?def?ghi?"));
    assert_refuses(RENDER "--set medium=null --set film.file=sky.pfm " SKY("sky.pfm"), "the scene reads it");
    put_file("kept.pfm", "kept");
    put_text("a.pbrt", "UTF-8",
             "Film 'rgb' 'integer xresolution' 2 'integer yresolution' 2 'string filename' '../kept.pfm' "
             "WorldBegin");
    assert_string_equal(
        must("mkdir here; cd here; ln -s ../kept.pfm .; $SHEAF render ../a.pbrt; cat ../kept.pfm"), "kept");
}

static void names_stay_text(G_GNUC_UNUSED void **state) {
    put_text("<b>\033.json", "UTF-8",
             START "'medium': '<b>\\u001b\\n\\u202e', 'lights': [{'type': 'sun'}],"
                   "'media': {'<b>\\u001b\\n\\u202e': {'type': 'atmosphere', 'mode': 'preview'}}}");
    const char *shown =
        must("exec 2>&1; $SHEAF render ?b*.json; $SHEAF compare ?b*.json --strategy path --spp 2 -o a.html\n"
             "$SHEAF check ?b*.json --gate reference || true");
    assert_contains(shown, "<b>\\x1b\\x0a\\u202e");
    assert_null(strpbrk(shown, "\033\x80"));
    shown = must("cat a.html");
    assert_contains(shown, "&lt;b&gt;");
    assert_true(!strstr(shown, "<b>&#x1b") && !strchr(shown, '\033') && !g_utf8_strchr(shown, -1, 0x202e));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(untidy_files_give_the_same_bytes),
        scratch_test(slips_in_obj_and_mtl_are_named),
        scene_test(what_has_no_area_changes_nothing),
        scratch_test(an_exr_texture_is_its_display_window),
        scene_test(too_much_is_refused_under_a_memory_cap),
        scene_test(a_scene_does_not_choose_what_is_overwritten),
        scratch_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
