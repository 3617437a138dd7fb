/* --memory, and its counterpart in libsheaf. */
#include <string.h>
#include <zlib.h>

#include "library/fixture.h"

#define ROOM "render room.json --spp 2 "

static void put_room(void) {
    put_file(
        "room.json",
        "{\"version\": 1, \"strategies\": \"residual,path\", \"render\": {\"spp\": 2},\n"
        " \"film\": {\"width\": 12, \"height\": 8}, \"camera\": {\"from\": [0, 3, 4], \"to\": [0, 0, 0]},\n"
        " \"lights\": [{\"type\": \"point\", \"position\": [0, 3, 0]},\n"
        "            {\"type\": \"point\", \"position\": [3, 2, 0]}],\n"
        " \"shapes\": [{\"type\": \"sphere\"},\n"
        "            {\"type\": \"quad\", \"corner\": [-5, -1, -5], \"u\": [0, 0, 9], \"v\": [9, 0, 0]}],\n"
        " \"frames\": [{}, {\"lights.0.intensity\": [3, 0, 1]}]}\n");
}

static void a_file_carries_on_where_a_sequence_would(void **state) {
    (void)state;
    put_room();
    assert_succeeds(ROOM "-o whole.pfm --memory whole.memory");
    assert_succeeds(ROOM "-o parts.pfm --memory parts.memory --frames 1");
    g_autoptr(Process) second = sheaf(ROOM "-o parts.pfm --memory parts.memory --frames 2 --threads 3");
    assert_contains(second->err->str, "memory of residual: epoch 2");
    assert_succeeds(ROOM "-o cold.pfm --frames 2");
    assert_true(same_bytes("whole.0002.pfm", "parts.pfm") && same_bytes("whole.memory", "parts.memory"));
    assert_false(same_bytes("whole.0002.pfm", "cold.pfm"));
}

static void the_library_has_the_same_memory(void **state) {
    (void)state;
    put_room();
    assert_succeeds(ROOM "-o command.pfm --memory command.memory");
    g_autoptr(sheaf_renderer) r = sheaf_renderer_new();
    assert_ok(sheaf_renderer_load(r, "room.json"));
    assert_ok(sheaf_renderer_render(r, NULL, NULL));
    assert_ok(sheaf_renderer_save_memory(r, "first.memory"));
    sheaf_renderer_forget(r);
    assert_ok(sheaf_renderer_advance(r, NULL));
    assert_ok(sheaf_renderer_render(r, NULL, NULL));
    assert_contains(sheaf_renderer_attribute(r, "sheaf:memory"), "epoch 1");
    assert_ok(sheaf_renderer_load_memory(r, "first.memory"));
    assert_refused(r, sheaf_renderer_load_memory(r, "room.json"), "room.json: not a memory");
    assert_ok(sheaf_renderer_render(r, NULL, NULL));
    assert_ok(sheaf_renderer_save_memory(r, "library.memory"));
    assert_true(same_bytes("library.memory", "command.memory"));

    assert_ok(sheaf_renderer_set(r, "shapes.1", "{\"type\": \"sphere\", \"center\": [2, 0, 0]}"));
    assert_ok(sheaf_renderer_render(r, NULL, NULL));
    assert_contains(sheaf_renderer_attribute(r, "sheaf:memory"), "epoch 1");
    assert_ok(sheaf_renderer_load_memory(r, "first.memory"));
    assert_refused(r, sheaf_renderer_render(r, NULL, NULL), "first.memory: the memory is of another scene");
}

static void assert_left_alone(const char *bytes, size_t length, const char *options, const char *cause) {
    assert_true(g_file_set_contents_full("bad.memory", bytes, (gssize)length, 0, 0666, NULL));
    g_autofree char *arguments = g_strconcat(ROOM "-o bad.pfm --memory bad.memory ", options, NULL);
    assert_refuses(arguments, cause);
    g_autoptr(GBytes) after = file_bytes("bad.memory");
    g_autoptr(GBytes) before = g_bytes_new_static(bytes, length);
    assert_true(g_bytes_equal(before, after) && !g_file_test("bad.0001.pfm", G_FILE_TEST_EXISTS));
}

static void a_damaged_or_foreign_file_is_refused_and_left_alone(void **state) {
    (void)state;
    put_room();
    assert_succeeds(ROOM "-o good.pfm --memory good.memory");
    size_t length = 0;
    g_autofree char *good = g_bytes_unref_to_data(file_bytes("good.memory"), &length);
    assert_left_alone(good, 0, "", "bad.memory: not a memory file");
    assert_left_alone(good, 12, "", "bad.memory: the memory is damaged");
    assert_left_alone(good, length - 1, "", "bad.memory: the memory is damaged");
    assert_left_alone(good, length, "--set 'shapes.1={\"type\": \"sphere\"}'",
                      "bad.memory: the memory is of another");
    assert_left_alone(good, length, "--strategy path", "no strategy of the plan keeps one");
    static const struct {
        size_t at;
        bool resummed;
        const char *cause;
    } edits[] = {{300, false, "checksum"},     {8, true, "version 17"},
                 {12, true, "do not add up"},  {16, true, "another strategy's"},
                 {103, true, "do not add up"}, {115, true, "tables are damaged"}};
    for (size_t k = 0; k < G_N_ELEMENTS(edits); k++) {
        g_autofree char *bad = g_memdup2(good, length);
        bad[edits[k].at] ^= 16;
        const uint32_t sum = (uint32_t)crc32_z(0, (const unsigned char *)bad, length - sizeof sum);
        memcpy(bad + length - sizeof sum, &sum, edits[k].resummed ? sizeof sum : 0);
        assert_left_alone(bad, length, "", edits[k].cause);
    }
    assert_refuses(ROOM "--memory room.json", "the scene itself");
    assert_refuses(ROOM "--memory absent/a.memory", "its folder does not exist");
    assert_refuses(ROOM "-o a.exr --memory a.exr", "the name of an image");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_carries_on_where_a_sequence_would),
        scratch_test(the_library_has_the_same_memory),
        scratch_test(a_damaged_or_foreign_file_is_refused_and_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
