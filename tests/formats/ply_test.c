#include "support/command.h"

#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/mesh.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\nend_header\n"
#define ASCII "ply\nformat ascii 1.0\n"
#define HEADER ASCII "element vertex 3\n" XYZ FACES(1)
#define VERTICES "0 0 0\n1 0 0\n0 -2 0.5\n"
#define TRIANGLE HEADER VERTICES "3 0 1 2\n"

static Mesh *read_bytes(const char *bytes, gssize size, GError **error) {
    unlink("a.ply"); /* replacing a file would wait for the disk */
    assert_true(g_file_set_contents("a.ply", bytes, size, NULL));
    return mesh_read_ply("a.ply", error);
}

static void assert_triangle(const Mesh *mesh) {
    assert_non_null(mesh);
    assert_int_equal(mesh->vertex_count, 3);
    assert_int_equal(mesh->triangle_count, 1);
    assert_memory_equal(mesh->positions, ((double[]){0, 0, 0, 1, 0, 0, 0, -2, 0.5}), 9 * sizeof(double));
    assert_memory_equal(mesh->indices, ((guint32[]){0, 1, 2}), 3 * sizeof(guint32));
}

static void ascii_may_be_saved_in_any_way(void **state G_GNUC_UNUSED) {
    const char *const line_ends[] = {"\n", "\r\n", "\r", " \t\n\n"};
    g_auto(GStrv) lines = g_strsplit(HEADER VERTICES "3\t0 1  2", "\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(line_ends); i++) {
        g_autofree char *joined = g_strjoinv(line_ends[i], lines);
        g_autofree char *text = g_strconcat(i % 2 ? "\xef\xbb\xbf" : "", joined, NULL);
        g_autoptr(Mesh) mesh = read_bytes(text, -1, NULL);
        assert_triangle(mesh);
        assert_null(mesh->normals);
    }
}

static void texture_coordinates_have_several_names(void **state G_GNUC_UNUSED) {
    const char *const names[][2] = {{"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text =
            g_strdup_printf(ASCII "element vertex 3\n" XYZ "property float %s\nproperty float %s\n" FACES(
                                1) "0 0 0 1 2\n1 0 0 3 4\n0 -2 0.5 nan 6\n3 0 1 2\n",
                            names[i][1], names[i][0]);
        g_autoptr(Mesh) mesh = read_bytes(text, -1, NULL);
        assert_triangle(mesh);
        assert_memory_equal(mesh->uvs, ((float[]){2, 1, 4, 3, 0, 0}), 6 * sizeof(float));
    }
}

static void extras_are_passed_over(void **state G_GNUC_UNUSED) {
    g_autoptr(Mesh) mesh =
        read_bytes(ASCII "comment end_header\nobj_info caf\xe9\nelement nothing 2000000000\n"
                         "element face 2\nproperty list uchar float texcoord\n"
                         "property list uint uint vertex_index\nproperty uchar red\n"
                         "element vertex 3\nproperty float nx\nproperty float ny\nproperty float nz\n" XYZ
                         "element edge 1\nproperty int x\nend_header\n"
                         "2 0.5 0.5 3 0 1 2 255\n0 2 0 1 255\n"
                         "0 0 1 0 0 0\n0 1 0 1 0 0\nnan nan nan 0 -2 0.5\n7\n",
                   -1, NULL);
    assert_triangle(mesh);
    assert_memory_equal(mesh->normals, ((float[]){0, 0, 1, 0, 1, 0, 0, 0, 0}), 9 * sizeof(float));
}

static void append(GString *bytes, guint64 bits, int size, bool big) {
    for (int i = 0; i < size; i++)
        g_string_append_c(bytes, (char)(bits >> 8 * (big ? size - 1 - i : i)));
}

static GString *binary_triangle(bool big) {
    GString *bytes = g_string_new(NULL);
    g_string_printf(bytes,
                    "ply\r\nformat binary_%s_endian 1.0\r\nelement vertex 3\r\nproperty uint8 pad\r\n"
                    "property float32 x\r\nproperty short y\r\nproperty double z\r\nelement face 1\r\n"
                    "property list int ushort vertex_indices\r\nend_header\r\n",
                    big ? "big" : "little");
    for (int i = 0; i < 3; i++) {
        append(bytes, '\n', 1, big);
        append(bytes, i == 1 ? 0x3f800000 : 0, 4, big);
        append(bytes, i == 2 ? 0xfffe : 0, 2, big);
        append(bytes, i == 2 ? 0x3fe0000000000000 : 0, 8, big);
    }
    append(bytes, 3, 4, big);
    for (int i = 0; i < 3; i++)
        append(bytes, (guint64)i, 2, big);
    return bytes;
}

static void binary_has_either_byte_order_and_no_cut_passes(void **state G_GNUC_UNUSED) {
    for (int big = 0; big < 2; big++) {
        g_autoptr(GString) bytes = binary_triangle(big);
        g_autoptr(Mesh) mesh = read_bytes(bytes->str, (gssize)bytes->len, NULL);
        assert_triangle(mesh);
        for (gssize size = 0; size < (gssize)bytes->len; size++) {
            g_autoptr(GError) error = NULL;
            assert_null(read_bytes(bytes->str, size, &error));
            assert_contains(error->message, "a.ply");
        }
    }
}

static void gzip_is_unpacked_and_checked(void **state G_GNUC_UNUSED) {
    const char *file = "a.ply.gz";
    gzFile stream = gzopen(file, "wb");
    gzputs(stream, TRIANGLE);
    gzflush(stream, Z_FINISH);
    off_t size = gzoffset(stream);
    gzclose(stream);
    g_autoptr(Mesh) mesh = mesh_read_ply(file, NULL);
    assert_triangle(mesh);
    assert_int_equal(truncate(file, size - 3), 0);
    g_autoptr(GError) error = NULL;
    assert_null(mesh_read_ply(file, &error));
    assert_contains(error->message, "a.ply.gz: the gzip data is cut short");
}

/* Whichever corner comes first, every triangle must face as the polygon does, and together fill it. */
static void assert_filled(const double (*corners)[2], int count, double area) {
    for (int start = 0; start < 2 * count; start++) {
        int direction = start < count ? 1 : -1;
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, ASCII "element vertex %d\n" XYZ FACES(1), count);
        for (int i = 0; i < count; i++)
            g_string_append_printf(text, "7 %g %g\n", corners[i][0], corners[i][1]);
        g_string_append_printf(text, "%d", count);
        for (int i = 0; i < count; i++)
            g_string_append_printf(text, " %d", (start + direction * i) % count);
        g_autoptr(Mesh) mesh = read_bytes(text->str, -1, NULL);
        assert_int_equal(mesh->triangle_count, count - 2);
        double sum = 0;
        for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
            const double *a = corners[mesh->indices[i]];
            const double *b = corners[mesh->indices[i + 1]];
            const double *c = corners[mesh->indices[i + 2]];
            double own = direction * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
            assert_true(own >= 0);
            sum += own;
        }
        assert_near(sum, area, 1e-12);
    }
}

static void polygons_may_be_concave(void **state G_GNUC_UNUSED) {
    const double square[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    const double dart[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    const double cup[][2] = {{0, 0}, {1, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    const double keyhole[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                 {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    assert_filled(square, 4, 1);
    assert_filled(dart, 4, 4);
    assert_filled(cup, 9, 7);
    assert_filled(keyhole, 10, 8);
}

static void faults_are_named(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"solid cube\n", "a.ply: not a PLY file"},
        {"ply\nformat binary 1.0\n", "a.ply:2: unknown format \"binary\""},
        {"ply\n" FACES(0), "the header has no format"},
        {ASCII "element vertex -1\n", "a.ply:3: expected \"element NAME COUNT\""},
        {ASCII "element vertex 1\nproperty real x\n", "a.ply:4: unknown property type \"real\""},
        {ASCII XYZ, "a.ply:3: a property comes before any element"},
        {ASCII "element vertex 1\n", "the header stops without end_header"},
        {ASCII FACES(0), "needs exactly one element \"vertex\" with x, y and z"},
        {ASCII "element vertex 0\n" XYZ "end_header\n", "needs one element \"face\""},
        {ASCII "element vertex 3\n" XYZ FACES(0) VERTICES, "a.ply: the file has 3 vertices but no faces"},
        {ASCII "element vertex 1000000000\n" XYZ FACES(1) VERTICES,
         "vertex 4 of 1000000000: the file is cut"},
        {HEADER "0 0\n", "a.ply:10: vertex 1 of 3: the line has too few values"},
        {HEADER "0 0 0 1\n", "a.ply:10: vertex 1 of 3: the line has more values"},
        {HEADER "0,5,0\n", "a.ply:10: vertex 1 of 3: \"0,5,0\" is not a number"},
        {HEADER "0 inf 0\n", "a.ply:10: vertex 1 of 3: the position is not finite"},
        {HEADER VERTICES "3 1 2 3\n", "a.ply:13: face 1 of 1: there is no vertex 3 among the 3"},
        {HEADER VERTICES "3 0 1 -1\n", "there is no vertex -1"},
        {HEADER VERTICES "-3 0 1 2\n", "a list cannot have -3 values"},
        {TRIANGLE "3 2 1 0\n", "a.ply:14: 8 bytes are left"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_bytes(cases[i][0], -1, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(ascii_may_be_saved_in_any_way),
        scratch_test(texture_coordinates_have_several_names),
        scratch_test(extras_are_passed_over),
        scratch_test(binary_has_either_byte_order_and_no_cut_passes),
        scratch_test(gzip_is_unpacked_and_checked),
        scratch_test(polygons_may_be_concave),
        scratch_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
