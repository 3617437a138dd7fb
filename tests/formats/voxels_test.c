/* Voxels from lists, NanoVDB files and pbrt's media, as the medium then measures them. */
#include <sheaf/uneven.h>
#include <stdio.h>
#include <zlib.h>

#include "formats/read.h"
#include "formats/voxels/bricks.h"
#include "support/command.h"
#include "support/subject.h"

/* Where the parts of a grid with one node on each level lie, and those of its file. */
enum { ROOT = 736, UPPER = ROOT + 96, LOWER = UPPER + 270400, LEAF = LOWER + 33856, END = LEAF + 2144 };
enum { FILE_VERSION = 8, CODEC = 14, SIZE = 16, STORED = 24, NAME_SIZE = 152, NAME = 192, GRID = NAME + 8 };
enum { FLOATS = 1, BYTES = 14 };

#define PUT(bytes, offset, type, ...) \
    memcpy((bytes) + (offset), (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* Voxels are 0.5 wide, from x = 10 on. The leaf at (-8, 0, 0) holds 1 + x + 2 y + 4 z, counted from its
 * corner, and the tile after it along z holds 7. */
static void put_grid(uint8_t *grid, uint32_t type) {
    PUT(grid, 16, uint32_t, 32U << 21U);
    PUT(grid, 384, double, 0.5, 0, 0, 0, 0.5, 0, 0, 0, 0.5);
    PUT(grid, 528, double, 10, 0, 0);
    PUT(grid, 632, uint32_t, 2, type);
    PUT(grid, 696, uint64_t, ROOT - 672);
    PUT(grid, ROOT, int32_t, -8, 0, 0, -1, 7, 15, 1);
    PUT(grid, ROOT + 64, uint64_t, 0xfffffULL << 42U, UPPER - ROOT);
    grid[UPPER + 32 + 4096 + 31 * 1024 / 8] = 1;
    PUT(grid, UPPER + 8256 + 31 * 1024 * 8, uint64_t, LOWER - UPPER);
    grid[LOWER + 32 + 512 + 15 * 256 / 8] = 1;
    PUT(grid, LOWER + 1088 + 15 * 256 * 8, uint64_t, LEAF - LOWER);
    PUT(grid, LOWER + 1088 + 15 * 256 * 8 + 8, float, 7);
    PUT(grid, LEAF + 80, float, 1, 0.5F);
    for (size_t slot = 0; slot < 512; slot++) {
        size_t rise = slot / 64 + slot / 8 % 8 * 2 + slot % 8 * 4;
        if (type == FLOATS)
            PUT(grid, LEAF + 96 + 4 * slot, float, (float)(1 + rise));
        else
            grid[LEAF + 96 + slot] = (uint8_t)(2 * rise);
    }
}

static GByteArray *nanovdb_file(uint32_t type, bool zipped) {
    GByteArray *file = g_byte_array_new_take(g_malloc0(GRID + END), GRID + END);
    g_autofree uint8_t *grid = g_malloc0(END);
    uLongf size = END - 8;
    put_grid(zipped ? grid : file->data + GRID, type);
    if (zipped) {
        assert_int_equal(compress(file->data + GRID + 8, &size, grid, END), Z_OK);
        PUT(file->data, GRID, uint64_t, size);
    }
    memcpy(file->data, "NanoVDB0", 8);
    PUT(file->data, FILE_VERSION, uint32_t, 32U << 21U);
    PUT(file->data, CODEC - 2, uint16_t, 1, zipped);
    PUT(file->data, SIZE, uint64_t, END, size + 8);
    PUT(file->data, NAME_SIZE, uint32_t, 8);
    memcpy(file->data + NAME, "density", 8);
    return g_byte_array_set_size(file, GRID + size + 8);
}

static void save(const GByteArray *file, size_t size) {
    (void)remove("a.nvdb"); /* or it would be synced */
    assert_true(g_file_set_contents("a.nvdb", (char *)file->data, (gssize)size, NULL));
}

static sheaf_vec3 sigma_s_at(const sheaf_object *medium, float x, float y, float z) {
    const sheaf_uneven *fog = sheaf_trait(medium, SHEAF_TRAIT_UNEVEN);
    sheaf_coefficients at = {1, {{x}, {y}, {z}}};
    fog->measure(fog, &at);
    return vec3_at(&at.sigma_s, 0);
}

#define VOXELS(keys) SUBJECT_MEDIUM, "'type': 'voxels', 'sigma_s': 1, " keys

static void nanovdb_files_give_their_values(G_GNUC_UNUSED void **state) {
    for (unsigned kind = 0; kind < 3; kind++) {
        g_autoptr(GByteArray) file = nanovdb_file(kind == 2 ? BYTES : FLOATS, kind == 1);
        save(file, file->len);
        g_autoptr(Subject) subject =
            subject_try(VOXELS("'density': {'file': 'a.nvdb'}, 'transform': [{'translate': [0, 1, 0]}]"));
        const sheaf_object *medium = subject_object(subject);
        assert_near(sigma_s_at(medium, 6.25F, 2, 1.6F).x, 1 + 0.5 + 2 * 2 + 4 * 3.2, 1e-4);
        assert_near(sigma_s_at(medium, 7, 2, 6).x, 7, 1e-4);
        assert_near(sigma_s_at(medium, 7, 2, 7.75F).x, 3.5, 1e-4);
        assert_near(sigma_s_at(medium, 7, 2, 8.1F).x, 0, 0);
    }
}

static void assert_unreadable(const char *grid, const char *cause) {
    g_auto(Bricks) bricks = {0};
    g_autoptr(GError) error = NULL;
    assert_false(nanovdb_read("a.nvdb", grid, false, &bricks, &error));
    assert_contains(error->message, "a.nvdb: ");
    assert_contains(error->message, cause);
}

static void bad_nanovdb_files_are_refused_by_name(G_GNUC_UNUSED void **state) {
    static const struct {
        size_t offset;
        uint32_t value;
        const char *cause;
    } faults[] = {
        {0, 0x56444220, "OpenVDB"},
        {0, 0, "not a NanoVDB file"},
        {FILE_VERSION, 33U << 21U | 1U << 10U, "version 33.1.0 is unknown"},
        {CODEC - 2, 1 | 2U << 16U, "Blosc"},
        {CODEC - 2, 1 | 1U << 16U, "truncated"},
        {STORED + 4, UINT32_MAX, "truncated"},
        {GRID + 16, 29U << 21U, "version 29.0.0 is unknown"},
        {GRID + 632, 1, "level set"},
        {GRID + 636, 6, "type 6"},
        {GRID + ROOT + 12, INT32_MAX, "the limit is 32768"},
        {GRID + ROOT + 24, UINT32_MAX, "damaged"},
        {GRID + ROOT + 76, UINT32_MAX, "damaged"},
        {GRID + LEAF + 96, 0x7fc00000, "not finite"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(faults); k++) {
        g_autoptr(GByteArray) file = nanovdb_file(FLOATS, false);
        PUT(file->data, faults[k].offset, uint32_t, faults[k].value);
        if (faults[k].value == (1 | 1U << 16U))
            PUT(file->data, GRID, uint64_t, END);
        save(file, file->len);
        assert_unreadable("density", faults[k].cause);
    }
    g_autoptr(GByteArray) file = nanovdb_file(FLOATS, true);
    for (size_t size = 0; size < file->len; size += 1 + size / 4) {
        save(file, size);
        assert_unreadable("density", "truncated");
    }
    save(file, file->len);
    assert_unreadable("smoke", "no grid \"smoke\", only \"density\"");
    file->data[file->len - 1] ^= 1U;
    save(file, file->len);
    assert_unreadable("density", "ZIP data is damaged");
}

static void lists_hold_or_fade_at_their_walls(G_GNUC_UNUSED void **state) {
    g_autoptr(Subject) held =
        subject_try(VOXELS("'density': {'size': [2, 1, 1], 'values': [1, 2, 3, 5, 6, 7]}"));
    assert_near(sigma_s_at(subject_object(held), 0.5F, 0.1F, 0.9F).y, 4, 1e-5);
    assert_near(sigma_s_at(subject_object(held), 0.99F, 0.1F, 0.9F).z, 7, 1e-5);
    assert_near(sigma_s_at(subject_object(held), 1.01F, 0.1F, 0.9F).z, 0, 0);
    g_autoptr(Subject) faded = subject_try(VOXELS("'density': {'size': 1, 'values': [8], 'fade': true}"));
    assert_near(sigma_s_at(subject_object(faded), 0.75F, 0.5F, 0.5F).x, 6, 1e-5);
    g_autoptr(Subject) wrong = subject_try(VOXELS("'density': {'size': [2, 1, 2], 'values': [1, 2]}"));
    assert_contains(wrong->error->message, "2 x 1 x 2 voxels need 4 values, or 12 for colours, not 2");
}

/* It is twice as large as it says, and the eye is at the origin. */
static Subject *from_pbrt(const char *medium) {
    g_autofree char *text = g_strdup_printf("MediumInterface 'm' Camera 'perspective' WorldBegin Scale 2 2 2 "
                                            "MakeNamedMedium 'm' 'string type' %s",
                                            medium);
    put_file("a.pbrt", g_strdelimit(text, "'", '"'));
    Subject *subject = g_new0(Subject, 1);
    subject->registry = registry_load(NULL, NULL);
    subject->tree = tree_read("a.pbrt", &subject->error);
    subject->scene = subject->tree ? scene_build(subject->tree, subject->registry, &subject->error) : NULL;
    return subject;
}

static const sheaf_object *medium_of(const Subject *subject) {
    return subject->scene ? &subject->scene->view.media[0] : subject_object(subject); /* which fails */
}

static void pbrt_media_keep_their_meaning(G_GNUC_UNUSED void **state) {
    g_autoptr(Subject) grid =
        from_pbrt("'uniformgrid' 'integer nz' 2 'float density' [1 3] 'float scale' 2 'point3 p0' [2 1 1] "
                  "'point3 p1' [0 0 0] 'rgb Le' [1 1 1]");
    assert_near(sigma_s_at(medium_of(grid), 3, 1, 1).x, 0.75 * 2 * 2, 1e-5);
    assert_true(grid->scene && grid->scene->view.light_count == 1);
    g_autoptr(Subject) colours = from_pbrt("'rgbgrid' 'rgb sigma_s' [1 2 3] 'float scale' 2");
    assert_near(sigma_s_at(medium_of(colours), 1, 1, 1).z, 6, 1e-5);
    g_autoptr(Subject) cloud = from_pbrt("'cloud' 'float density' 0");
    assert_near(sigma_s_at(medium_of(cloud), 1, 0.25F, 1).x, 0.75, 1e-5);
    g_autoptr(GByteArray) file = nanovdb_file(FLOATS, true);
    save(file, file->len);
    g_autoptr(Subject) cold = from_pbrt("'nanovdb' 'string filename' 'a.nvdb'");
    assert_near(sigma_s_at(medium_of(cold), 14, 2, 12).x, 7, 1e-4);
    assert_true(cold->scene && !cold->scene->view.light_count);
    g_autoptr(Subject) wrong = from_pbrt("'uniformgrid' 'integer nx' 3 'float density' [1 3]");
    assert_contains(wrong->error->message,
                    "a.pbrt:1: \"density\" needs 3 values for 3 x 1 x 1 voxels, not 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(nanovdb_files_give_their_values), scratch_test(bad_nanovdb_files_are_refused_by_name),
        cmocka_unit_test(lists_hold_or_fade_at_their_walls), scratch_test(pbrt_media_keep_their_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
