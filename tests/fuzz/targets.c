/* What each target does with an input. */
#include <stdio.h>

#include "base/output.h"
#include "capture/capture.h"
#include "cli/frames.h"
#include "cli/input.h"
#include "cluster/parts.h"
#include "formats/image/bitmap.h"
#include "formats/json.h"
#include "formats/read.h"
#include "fuzz/fuzz.h"
#include "plan/automaton.h"
#include "render/checkpoint.h"
#include "render/session.h"

#define READER(name)                                                                             \
    static bool name(G_GNUC_UNUSED const Target *target, G_GNUC_UNUSED const Registry *registry, \
                     G_GNUC_UNUSED GString *input, GError **error)

enum { MOST_FRAMES = 4 };

static Tree *tree_with(const char *file, const char *const *assignments, GError **error) {
    g_autoptr(Tree) tree = tree_read(file, error);
    for (; tree && *assignments; assignments++)
        if (!tree_set(tree, *assignments, "--set", error))
            return NULL;
    return g_steal_pointer(&tree);
}

static bool build_frames(Tree *tree, const Registry *registry, GError **error) {
    g_autoptr(Scene) before = NULL;
    const unsigned frames = CLAMP(tree_frames(tree), 1, MOST_FRAMES);
    for (unsigned frame = 1; frame <= frames; frame++) {
        Scene *scene = NULL;
        if (tree_seek(tree, frame, error))
            scene = frames > 1 ? scene_rebuild(tree, registry, before, error)
                               : scene_build(tree, registry, error);
        g_clear_pointer(&before, scene_free);
        before = scene;
        if (!scene)
            return false;
        tree_sweep(tree);
    }
    return true;
}

/* What is read comes back the same from its print. */
READER(json) {
    g_autoptr(Tree) tree = tree_read(target->file, error);
    if (!tree)
        return false;
    g_autoptr(GString) text = json_print(tree->root);
    g_autoptr(Tree) again = tree_from_json(text->str, text->len, "printed", NULL);
    g_assert_nonnull(again);
    g_assert_cmpstr(tree_digest(tree, tree->root), ==, tree_digest(again, again->root));
    return true;
}

READER(scene) {
    g_autoptr(Tree) tree = tree_read(target->scene ? target->scene : target->file, error);
    return tree && build_frames(tree, registry, error);
}

/* A displacement is looked up as the scene is built. */
READER(formula) {
    g_autofree char *height = g_strconcat("shapes.0.displacement=", input->str, NULL);
    g_autofree char *colour = g_strconcat("shapes.0.material.reflectance=", input->str, NULL);
    g_autoptr(Tree) raised = tree_with(target->scene, (const char *[]){height, NULL}, NULL);
    g_autoptr(Tree) painted = tree_with(target->scene, (const char *[]){colour, NULL}, error);
    if (raised)
        build_frames(raised, registry, NULL);
    return painted && build_frames(painted, registry, error);
}

static bool decode(BitmapDecoder *decoder, const GString *input, GError **error) {
    g_autoptr(Bitmap) bitmap = g_new0(Bitmap, 1);
    return decoder(input, bitmap, error);
}

READER(hdr) {
    return decode(bitmap_from_hdr, input, error);
}

READER(tga) {
    return decode(bitmap_from_tga, input, error);
}

/* Without its first letter, so that no input is of a format that a library reads. */
READER(pfm) {
    g_autoptr(Image) image = image_decode("input.pfm", g_string_prepend_c(input, 'P'), true, error);
    return image;
}

READER(pattern) {
    Universe universe = {.events = SHEAF_BIT(SHEAF_EVENT_COUNT) - 1, .max_depth = 8, .fog_is_lit = true};
    if (!pattern_compile(input->str, &universe.filter, error))
        return false;
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(Pattern));
    Automaton *automaton = automaton_new(&universe, none, input->len % 2, error);
    if (automaton)
        automaton_free(automaton);
    return automaton;
}

/* A word of the command line on each line. */
READER(options) {
    g_auto(GStrv) words =
        g_strsplit(g_string_prepend(g_string_prepend(input, "\n"), target->scene)->str, "\n", -1);
    g_autoptr(Arguments) arguments = arguments_parse(words, (const Option *[]){scene_options, NULL}, error);
    g_autoptr(Input) read = arguments ? input_read(arguments, error) : NULL;
    FrameRange range;
    return read && frames_choose(arguments, read->tree, &range, error) &&
           build_frames(read->tree, registry, error);
}

static Input *planned(const char *file, const char *const *assignments, const Registry *registry,
                      GError **error) {
    g_autoptr(Input) take = g_new0(Input, 1);
    take->tree = tree_with(file, assignments, error);
    return take->tree && take_build(take, registry, error) ? g_steal_pointer(&take) : NULL;
}

READER(plan) {
    g_autofree char *strategies = g_strconcat("strategies=", input->str, NULL);
    g_autoptr(Input) take = planned(target->scene, (const char *[]){strategies, NULL}, registry, error);
    return take;
}

/* One more pass, whose pixels are finite unless the film came from a file. */
static bool add_pass(const Input *take, Render *render, GError **error) {
    const uint32_t before = render_passes(render);
    if (session_run(render, &(Settings){.passes = before + 1}, 0, NULL, NULL, error) != SESSION_GOOD)
        return false;
    g_autoptr(Image) image = session_image(render, take->scene, take->plan);
    for (size_t k = 0; !before && k < (size_t)3 * image->width * image->height; k++)
        g_assert_true(isfinite(image->pixels[k]));
    return true;
}

READER(render) {
    static const char *const SMALL[] = {"film.width=8", "film.height=6", "render.max_work=1e5",
                                        "render.max_depth=8", NULL};
    g_autoptr(Input) take = planned(target->file, SMALL, registry, error);
    g_autoptr(Render) started = take ? render_new(take->scene, take->plan, 1, error) : NULL;
    return started && add_pass(take, started, error);
}

/* The target's scene, which lasts. */
static const Input *stage(const Target *target, const Registry *registry) {
    static Input *take;
    take = take ? take : planned(target->scene, (const char *[]){NULL}, registry, NULL);
    return take;
}

READER(memory) {
    g_autoptr(Recollection) recollection = recollection_read(target->file, error);
    const Input *take = stage(target, registry);
    g_autoptr(Render) started = recollection ? render_new(take->scene, take->plan, 1, error) : NULL;
    return started && render_remember(started, recollection, error) && add_pass(take, started, error);
}

/* Whatever its signature. */
READER(checkpoint) {
    const Input *take = stage(target, registry);
    g_autoptr(GBytes) bytes = g_bytes_new(input->str, input->len);
    Checkpoint found;
    g_autoptr(Render) started = checkpoint_open(&found, bytes, target->file, error)
                                    ? render_new(take->scene, take->plan, 1, error)
                                    : NULL;
    return started && checkpoint_restore(&found, started, found.head.signature, error) &&
           add_pass(take, started, error);
}

/* OpenEXR reads the container, so a line gives an attribute as NAME=TEXT, or else the name of a channel. */
static bool save_part(const char *text, const char *file, GError **error) {
    g_autoptr(Image) image = image_new(1, 1, g_new0(float, 3));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) sides = g_strsplit(*line, "=", 2);
        if (sides[0] && sides[1])
            image_add_text(image, sides[0], sides[1]);
        else if (sides[0])
            image_add_channel(image, sides[0], g_memdup2(&(float){0.5F}, sizeof(float)));
    }
    g_autoptr(GBytes) bytes = image_encode(image, file, error);
    (void)remove(file); /* or it would be synced */
    return bytes && output_write(file, bytes, error);
}

/* Two parts, with a semicolon between them. */
READER(parts) {
    const char *files[] = {"first.exr", strchr(input->str, ';') ? "second.exr" : NULL, NULL};
    g_auto(GStrv) texts = g_strsplit(g_string_prepend_c(input, '\n')->str, ";", 2);
    for (size_t k = 0; files[k]; k++)
        if (!save_part(texts[k], files[k], error))
            return false;
    g_autofree char *missing = NULL;
    g_autoptr(Image) merged = parts_merge(files, &missing, error);
    g_autoptr(GBytes) shown = merged ? image_encode(merged, "merged.png", error) : NULL;
    return shown;
}

READER(sidecar) {
    static Capture *capture;
    const Input *take = stage(target, registry);
    const char *home = fence_in(NULL); /* a capture hashes the plugins */
    capture = capture ? capture : capture_new("a.exr", NULL, take->scene, take->plan, registry, NULL);
    fence_in(home);
    g_autoptr(GPtrArray) differences = capture_verify(capture, error);
    return differences;
}

const Target TARGETS[] = {
    {"json", "input.json", json},
    {"scene", "input.json", scene},
    {"pbrt", "input.pbrt", scene},
    {"spectrum", "input.spd", scene, "spectrum.pbrt"},
    {"ply", "input.ply", scene, "ply.json"},
    {"obj", "input.obj", scene, "obj.json"},
    {"mtl", "input.mtl", scene, "mtl.json"},
    {"gltf", "input.gltf", scene, "gltf.json"},
    {"nanovdb", "input.nvdb", scene, "nanovdb.json"},
    {"hdr", NULL, hdr},
    {"tga", NULL, tga},
    {"pfm", NULL, pfm},
    {"formula", NULL, formula, "mesh.json"},
    {"pattern", NULL, pattern},
    {"options", NULL, options, "ball.json"},
    {"plan", NULL, plan, "ball.json"},
    {"render", "input.json", render},
    {"memory", "input.memory", memory, "lamps.json", true},
    {"checkpoint", "input.checkpoint", checkpoint, "mixed.json", true},
    {"parts", NULL, parts},
    {"sidecar", "a.exr.json", sidecar, "ball.json"},
    {"reference", "input.reference", read_reference},
    {NULL},
};
