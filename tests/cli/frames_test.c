#include "cli/fixture.h"
#include "formats/image/image.h"

#define FILM "render film.json --threads 1 "

static void put_film(const char *frames) {
    g_autofree char *text = g_strconcat("{\"version\": 1, \"strategies\": \"path\", \"render\": {\"spp\": "
                                        "2}, \"film\": {\"width\": 12, \"height\": 8},\n"
                                        " \"camera\": {\"from\": [0, 0, 4], \"to\": [0, 0, 0], \"fov\": 30}, "
                                        "\"materials\": {\"a.b\": {\"type\": \"diffuse\"}},\n"
                                        " \"lights\": [{\"type\": \"point\", \"position\": [0, 2, 3]}], "
                                        "\"shapes\": [{\"type\": \"sphere\", \"material\": \"a.b\"}],\n"
                                        " \"frames\":\n",
                                        frames, "}", NULL);
    put_file("film.json", text);
}

static void frames_are_numbered(void **state) {
    (void)state;
    put_film("[{}, {}, {}]");
    assert_succeeds(FILM "-o a.exr -o 'b##.pfm'");
    assert_succeeds(FILM "--frames 2- -o c.png");
    assert_succeeds(FILM "--frames 2 -o d.exr");
    assert_succeeds(FILM "--frames 3");
    assert_succeeds(RENDER "-o 'e#.exr'");
    assert_folder_holds(
        ".", "a.0001.exr a.0002.exr a.0003.exr b01.pfm b02.pfm b03.pfm c.0002.png c.0003.png d.exr e#.exr "
             "extra film.0003.png film.json scene.json");
    assert_true(same_bytes("a.0002.exr", "d.exr"));
    assert_false(same_bytes("b02.pfm", "b03.pfm")); /* in their noise */
    g_autoptr(Image) image = image_read_exr("d.exr", NULL);
    assert_string_equal(image_attribute(image, "sheaf:frame"), "2");
}

static void changes_add_up_and_objects_merge(void **state) {
    (void)state;
    put_film(
        "[{\"camera\": {\"from\": [1, 0, 4]}, \"materials.a.b.reflectance\": 0.1},\n"
        " {\"lights\": {\"0\": {\"intensity\": 3}, \"1\": {\"type\": \"point\", \"position\": [3, 0, 3]}}},\n"
        " {\"shapes.0.transform\": [{\"scale\": 0.5}], \"materials\": {\"a.b\": {\"type\": \"diffuse\"}}}]");
    assert_succeeds(FILM "-o a.pfm");
    assert_succeeds(
        FILM
        "--set 'frames=[{},{},{}]' --frames 3 --set camera.from.0=1 --set lights.0.intensity=3 "
        "--set 'lights.1={\"type\": \"point\", \"position\": [3, 0, 3]}' --set shapes.0.radius=0.5 -o b.pfm");
    assert_true(same_bytes("a.0003.pfm", "b.pfm"));
    assert_succeeds("capture film.json --frames 3 --set render.adaptive=true -o c.exr");
    g_autoptr(Image) captured = image_read("c.exr", NULL);
    g_autoptr(Image) rendered = image_read("b.pfm", NULL);
    assert_memory_equal(captured->pixels, rendered->pixels, sizeof(float[12][8][3]));
}

static void bad_frames_are_refused_by_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"[]", "film.json:5: \"frames\" must be a list"},
        {"[{},\n3]", "film.json:6: a frame must be an object"},
        {"[{},\n{\"camra.fov\": 3}]",
         "film.json:6: a frame cannot change \"camra\"; did you mean \"camera\""},
        {"[{},\n{\"lights.7.intensity\": 3}]", "frame 2: film.json:6: cannot set \"lights.7.intensity\""},
        {"[{},\n{\"camera.fov\": 300}]", "frame 2: film.json:6: \"fov\""},
        {"[{},\n{\"materials.x.reflectance\": 1}]", "frame 2: film.json:6: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_film(cases[i][0]);
        assert_refuses(FILM "-q -o a.exr", cases[i][1]);
    }
    put_file("b.0002.exr/file", "");
    assert_refuses(FILM "-o b.exr", "b.0002.exr: it is a folder");
    assert_refuses(FILM "--frames 0-1", "from 1 to 2");
    assert_refuses(FILM "--frames 2-1", "from 1 to 2");
    assert_refuses(RENDER "--frames 1", "has no \"frames\"");
    assert_refuses("plan film.json --frames 1-2", "only render takes more");
    assert_folder_holds(".", "a.0001.exr b.0002.exr extra film.json scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(frames_are_numbered),
        scene_test(changes_add_up_and_objects_merge),
        scene_test(bad_frames_are_refused_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
