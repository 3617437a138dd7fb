/* The test is the viewer. */
#include <arpa/inet.h>
#include <cjson/cJSON.h>
#include <signal.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/fixture.h"
#include "formats/image/image.h"

enum { WIDTH = 400, HEIGHT = 300, CREATE = 4, UPDATE = 6 };

static int bound(const void *address, socklen_t length) {
    const int server = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(server, address, length), 0);
    return server;
}

static int bound_to_a_free_port(unsigned *port) {
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    const int server = bound(&address, sizeof address);
    assert_int_equal(getsockname(server, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    *port = ntohs(address.sin_port);
    return server;
}

static int bound_to_a_file(void) {
    return bound(&(struct sockaddr_un){AF_UNIX, "viewer"}, sizeof(struct sockaddr_un));
}

static void expect(const char **at, const void *bytes, size_t length) {
    assert_memory_equal(*at, bytes, length);
    *at += length;
}

#define EXPECT(at, type, ...) expect(at, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))
#define EXPECT_TEXT(at, text) expect(at, text, sizeof(text))

/* Returns how many images it has completed, or -1 at the end. */
static int receive(int viewer, bool first, float *pixels) {
    uint32_t length = 0;
    if (recv(viewer, &length, sizeof length, MSG_WAITALL) == 0)
        return -1;
    length -= sizeof length;
    g_autofree char *packet = g_malloc(length);
    assert_int_equal(recv(viewer, packet, length, MSG_WAITALL), length);
    const char *at = packet;
    EXPECT(&at, char, first ? CREATE : UPDATE, first);
    EXPECT_TEXT(&at, "scene.json (sheaf)");
    if (first)
        EXPECT(&at, int32_t, WIDTH, HEIGHT);
    EXPECT(&at, int32_t, 3);
    EXPECT_TEXT(&at, "R\0G\0B");
    int32_t box[4] = {0};
    if (!first) {
        memcpy(box, at, sizeof box);
        EXPECT(&at, int32_t, 0, box[1], WIDTH, box[3]);
        EXPECT(&at, int64_t, 0, 1, 2, 3, 3, 3);
        assert_in_range(box[1] + box[3], 1, HEIGHT);
    }
    assert_int_equal(packet + length - at, 3 * sizeof(float) * WIDTH * box[3]);
    memcpy(pixels + (ptrdiff_t)3 * WIDTH * box[1], at, (size_t)(packet + length - at));
    return box[1] + box[3] == HEIGHT;
}

static void assert_converges_in(int server, const char *address) {
    assert_int_equal(listen(server, 1), 0);
    g_autofree char *line = g_strdup_printf(
        "exec \"$SHEAF\" " RENDER "-o a.exr --time 1000 --max-depth 1 --resolution 400x300 --display %s",
        address);
    g_autoptr(Process) run = process_start(line, false);
    const int viewer = accept(server, NULL, NULL);
    g_autofree float *pixels = g_new0(float, (size_t)3 * WIDTH * HEIGHT);
    receive(viewer, true, pixels);
    while (receive(viewer, false, pixels) == 0)
        continue;
    kill(run->pid, SIGINT);
    int later = 0;
    for (int images = 0; (images = receive(viewer, false, pixels)) >= 0;)
        later += images;
    assert_true(later > 0);
    assert_int_equal(process_finish(run)->status, 0);
    g_autoptr(Image) image = image_read_exr("a.exr", NULL);
    assert_memory_equal(image->pixels, pixels, 3 * sizeof(float) * WIDTH * HEIGHT);
    close(viewer);
    close(server);
}

static void the_viewer_ends_with_the_finished_image(void **state) {
    (void)state;
    unsigned port = 0;
    const int server = bound_to_a_free_port(&port);
    g_autofree char *address = g_strdup_printf("127.0.0.1:%u", port);
    assert_converges_in(server, address);
    assert_converges_in(bound_to_a_file(), "./viewer");
}

static void an_absent_or_stuck_viewer_changes_nothing(void **state) {
    (void)state;
#define LARGE RENDER "--max-depth 1 --resolution 400x300 "
    assert_succeeds(LARGE "-o alone.exr");
    const int server = bound_to_a_file();
    g_autoptr(Process) run = sheaf(LARGE "-o absent.exr --display ./viewer");
    assert_int_equal(run->status, 0);
    assert_contains(run->err->str, "no viewer answers at ./viewer");
    assert_int_equal(listen(server, 1), 0);
    assert_succeeds(LARGE "-o stuck.exr --display ./viewer");
    close(server);
    assert_true(same_bytes("alone.exr", "absent.exr") && same_bytes("alone.exr", "stuck.exr"));
    assert_refuses(RENDER "--display localhost", "is not an address such as");
    assert_refuses(RENDER "--display localhost:70000", "is not an address such as");
}

static void progress_comes_as_json(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(RENDER "-o a.exr --progress");
    cJSON *line = cJSON_Parse(run->out);
    assert_true(cJSON_IsNumber(cJSON_GetObjectItem(line, "passes")) && cJSON_HasObjectItem(line, "done"));
    cJSON_Delete(line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_viewer_ends_with_the_finished_image),
        scene_test(an_absent_or_stuck_viewer_changes_nothing),
        scene_test(progress_comes_as_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
