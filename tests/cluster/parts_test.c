/* --part and sheaf merge. */
#include "cluster/fixture.h"

#define PLAIN BALL "--set render.adaptive=false --aov variance,sample_count,caustics,id "

static void render_parts(const char *arguments, unsigned count) {
    must("for i in $(seq %u); do \"$SHEAF\" %s --part $i/%u; done", count, arguments, count);
}

static double sum_of(const char *file, const char *channel) {
    g_autoptr(Image) image = image_read_layers(file, NULL);
    const float *values = channel ? image_channel(image, channel) : image->pixels;
    double sum = 0;
    for (size_t k = 0; k < (size_t)image->width * image->height * (channel ? 1 : 3); k++)
        sum += values[k];
    return sum;
}

static void merged_parts_agree_with_one_render(void **state) {
    (void)state;
#define LARGE BALL "--resolution 64x48 --spp 13 "
    render_parts(SANITIZED ? BALL "--spp 3" : LARGE, 3);
    assert_succeeds("merge ball.part-*-of-3.exr -o merged.exr");
    assert_false(sum_of("ball.part-2-of-3.exr", NULL) == sum_of("ball.part-3-of-3.exr", NULL));
    if (SANITIZED)
        return;
    assert_int_equal(passes_in("merged.exr"), 13);
    assert_succeeds(LARGE "--seed 9 -o whole.exr");
    assert_succeeds("diff merged.exr whole.exr");
    assert_near(sum_of("merged.exr", NULL) / sum_of("whole.exr", NULL), 1, 0.02);
}

static void layers_are_weighed_by_their_kind(void **state) {
    (void)state;
    render_parts(PLAIN "--spp 9", 2);
    const char *const first = "ball.part-1-of-2.exr", *const second = "ball.part-2-of-2.exr";
    assert_succeeds("merge ball.part-2-of-2.exr ball.part-1-of-2.exr -o a.exr");
    static const struct {
        const char *channel;
        double first, second;
    } shares[] = {{NULL, 5. / 9, 4. / 9},
                  {"caustics.R", 5. / 9, 4. / 9},
                  {"variance.G", 25. / 81, 16. / 81},
                  {"sample_count.Y", 1, 1},
                  {"id.shape", 1, 0}};
    for (size_t k = 0; k < G_N_ELEMENTS(shares); k++) {
        const char *channel = shares[k].channel;
        assert_near(sum_of("a.exr", channel) / (shares[k].first * sum_of(first, channel) +
                                                shares[k].second * sum_of(second, channel)),
                    1, 1e-6);
    }
}

static void one_part_of_one_is_the_whole_image_with_its_look(void **state) {
    (void)state;
#define SHOWN BALL "--spp 3 --tone aces --exposure 3 --transparent --background '#3366cc' "
    assert_succeeds(SHOWN "-o a.exr -o a.png");
    assert_succeeds(SHOWN "--part 1/1 -o part.exr");
    assert_succeeds("merge part.exr -o b.exr -o b.png");
    assert_true(same_bytes("a.exr", "b.exr") && same_bytes("a.png", "b.png"));
}

static void a_late_part_joins_what_was_merged(void **state) {
    (void)state;
    render_parts(RENDER "--spp 7", 3);
    g_autoptr(Process) run = sheaf("merge scene.part-[13]-of-3.exr -o most.exr");
    assert_int_equal(run->status, 0);
    assert_contains(run->err->str, "missing parts: 2.");
    assert_refuses("merge most.exr scene.part-3-of-3.exr -o a.exr", "both hold part 3 of 3");
    assert_succeeds("merge most.exr scene.part-2-of-3.exr -o a.exr");
    assert_succeeds("merge scene.part-*-of-3.exr -o b.exr");
    assert_near(sum_of("a.exr", NULL) / sum_of("b.exr", NULL), 1, 1e-6);
    assert_int_equal(passes_in("a.exr"), 7);
}

static void strangers_and_overlaps_are_refused(void **state) {
    (void)state;
    assert_succeeds(RENDER "--part 1/2 -o first.exr");
    static const char *const others[][2] = {
        {"--part 1/2", "first.exr and other.exr overlap"},
        {"--part 2/3 --spp 3", "may overlap"},
        {"--part 2/2 --set media.fog.g=0.5", "belongs to another scene"},
        {"--part 2/2 --exposure 2", "belongs to another scene"},
        {"", "other.exr: not a part"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(others); k++) {
        must("\"$SHEAF\" " RENDER "%s -o other.exr", others[k][0]);
        assert_refuses("merge first.exr other.exr -o a.exr", others[k][1]);
    }
    assert_refuses("merge first.exr -o first.exr", "one of the parts");
    assert_refuses("merge first.exr", "needs -o");
    assert_refuses(RENDER "--part 0/2", "is not I/N");
    assert_refuses(RENDER "--part 1/3", "has 2 passes, and each of its 3 parts needs one");
    assert_refuses(RENDER "--part 1/2 -o a.png", "only an .exr file can be merged");
    assert_folder_holds(".", "extra first.exr other.exr scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(merged_parts_agree_with_one_render),
        scene_test(layers_are_weighed_by_their_kind),
        scene_test(one_part_of_one_is_the_whole_image_with_its_look),
        scene_test(a_late_part_joins_what_was_merged),
        scene_test(strangers_and_overlaps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
