/* The corpora at a small size, and what their gates reject. */
#include <math.h>

#include "base/output.h"
#include "check/fixture.h"
#include "formats/image/image.h"

#define CORPORA "'" SOURCE_DIR "/scenes/corpora'"
#define FURNACE "corpora/hdri/hdri-constant-furnace.json"
#define CAPTURE "hdri-constant-furnace.exr"

static const char *const SCENES[] = {"hdri/hdri-alpha-foliage",
                                     "hdri/hdri-bright-emitter",
                                     "hdri/hdri-constant-furnace",
                                     "hdri/hdri-doorway",
                                     "hdri/hdri-hidden",
                                     "hdri/hdri-rotation-matrix",
                                     "hdri/hdri-sphere-grid",
                                     "validation/cornell-box",
                                     "validation/emissive-stress",
                                     "validation/foliage-cards",
                                     "validation/grazing-normal-map",
                                     "validation/interior",
                                     "validation/light-matrix",
                                     "validation/material-grid",
                                     "validation/turned-sky",
                                     "validation/white-furnace"};

static void expect(Process *started, const char *outcome, const char *cause) {
    g_autoptr(Process) run = started;
    assert_status(run, g_str_equal(outcome, "FAIL"));
    assert_contains(run->out, cause);
    if (!g_str_has_prefix(run->out, outcome))
        fail_msg("not %s: %s", outcome, run->out);
}

static Process *compare(const char *scene, const char *options) {
    return sheaf("check " CORPORA "/%s.json --gate reference --in-process --resolution 32x32 --spp 128 %s",
                 scene, options);
}

/* With fewer samples the gate mistakes rare light for missing light, so the sanitizers only see a render. */
static void every_scene_matches_its_reference(void **state) {
    (void)state;
    assert_string_equal(must("ls " CORPORA "/[hv]*/*.json | wc -l"), "16\n");
    for (size_t k = 0; k < G_N_ELEMENTS(SCENES); k++)
        if (SANITIZED)
            must("\"$SHEAF\" render " CORPORA "/%s.json --resolution 32x32 --spp 4 -o a.pfm", SCENES[k]);
        else
            expect(compare(SCENES[k], ""), "pass", "of the reference");
}

static void a_wrong_picture_fails(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    expect(compare("hdri/hdri-constant-furnace", "--set film.exposure=1.01"), "FAIL", "of the image");
    expect(compare("hdri/hdri-constant-furnace", "--set shapes.6.material.base_color=0.57"), "FAIL",
           "region");
    expect(compare("validation/cornell-box", "--max-depth 3"), "FAIL", "of the image");
    expect(compare("hdri/hdri-hidden", "--resolution 12x12"), "FAIL", "multiples of 8");
}

static Process *freeze(const char *options) {
    return sheaf("check " FURNACE " --gate freeze --in-process --folder . --effort 0.03 %s", options);
}

/* One pass stands in for the profile's 2048, since the furnace is nearly free of noise. */
static void forge_capture(void) {
    must("cp -r " CORPORA " .");
    expect(freeze(""), "skip", "not run");
    assert_succeeds("capture " FURNACE " --spp 1 -o " CAPTURE);
    expect(freeze(""), "FAIL", "exactly 2048");
    must("sed -i -E 's/(\"spp\":\\s*)1,/\\12048,/' " CAPTURE ".json; cp " CAPTURE ".json sidecar");
}

/* Multiplies the first values of the capture, and gives its sidecar the new checksum. */
static void expect_of_pixels(const Image *sound, size_t count, float factor, const char *cause) {
    const size_t size = sizeof(float) * 3 * sound->width * sound->height;
    g_autoptr(Image) image = image_new(sound->width, sound->height, g_memdup2(sound->pixels, size));
    for (size_t i = 0; i < count; i++)
        image->pixels[i] *= factor;
    g_autoptr(GBytes) bytes = image_encode(image, "quicker.pfm", NULL);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    assert_true(output_write(CAPTURE, bytes, NULL));
    must("sed -E 's/(\"sha256\":\\s*\")\\w+/\\1%s/' sidecar >" CAPTURE ".json", checksum);
    expect(freeze(""), "FAIL", cause);
}

static void the_freeze_gate_holds_to_its_contract(void **state) {
    (void)state;
    static const char *const BREACHES[][2] = {
        {"--spp 2047", "\"render\""},
        {"--seed 1", "\"render\""},
        {"--set film.exposure=2", "\"film\""},
        {"--strategy naive", "\"strategies\""},
        {"--set parameters.path.estimator=light", "\"parameters\""},
        {"--set camera.lens.radius=0.1", "\"lens\""},
        {"--set lights.0.type=point", "environment"},
        {"--set 'shapes.0.material={\"type\": \"diffuse\"}'", "standard"},
        {"--set shapes.0.material.emission=1", "gives light"},
        {"--set lights.0.visible=false", "change \"lights\""},
    };
    forge_capture();
    expect(freeze(""), "pass", "mean error 0.");
    for (size_t k = 0; k < G_N_ELEMENTS(BREACHES); k++)
        expect(freeze(BREACHES[k][0]), "FAIL", BREACHES[k][1]);
    must("sed -E 's/(\"signature\":\\s*\")/\\10/' sidecar >" CAPTURE ".json");
    expect(freeze(""), "FAIL", "signature");
    must("sed -E 's/(\"biased\":\\s*)false/\\1true/' sidecar >" CAPTURE ".json");
    expect(freeze(""), "FAIL", "biased");
    g_autoptr(Image) sound = image_read(CAPTURE, NULL);
    expect_of_pixels(sound, 1, NAN, "not finite");
    expect_of_pixels(sound, 1, -1e-6F, "negative");
    expect_of_pixels(sound, (size_t)3 * 512 * 64, 1.03F, "region");
    must("echo >>" CAPTURE);
    expect(freeze(""), "FAIL", "SHA-256");
    must("rm " CAPTURE ".json");
    expect(freeze(""), "FAIL", "not the sidecar");
    must("echo >>" FURNACE);
    expect(freeze(""), "FAIL", "not the file that the reference was made from");
    must("echo '{\"version\": 1}' >corpora/hdri/hdri-constant-furnace.reference");
    expect(freeze(""), "FAIL", "not a table");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(every_scene_matches_its_reference),
                                       scratch_test(a_wrong_picture_fails),
                                       scratch_test(the_freeze_gate_holds_to_its_contract)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
