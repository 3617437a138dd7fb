#include "capture/capture.h"

#include "base/output.h"
#include "base/path.h"
#include "capture/sidecar.h"
#include "formats/contents.h"
#include "formats/read.h"
#include "render/session.h"

/* Not in place of .exr, where it would often be the scene's own name. */
static char *sidecar_for(const char *file) {
    return g_strconcat(file, ".json", NULL);
}

bool capture_check(const char *file, GError **error) {
    g_autofree char *sidecar = sidecar_for(file);
    if (!has_extension(file, ".exr"))
        return refuse(error, "cannot write %s: a capture's name must end in .exr", file);
    return output_check_new(file, error) && output_check_new(sidecar, error);
}

Capture *capture_new(const char *file, const char *name, const Scene *scene, const Plan *plan,
                     const Registry *registry, GError **error) {
    if (!capture_passes(scene, plan)) {
        refuse(error, "%s: a capture needs a number of passes (--spp, or render.spp), not a time",
               scene->tree->file);
        return NULL;
    }
    cJSON *sidecar = sidecar_new(name, scene, plan, registry, error);
    return sidecar ? g_memdup2(&(Capture){g_strdup(file), sidecar_for(file), scene, plan, sidecar},
                               sizeof(Capture))
                   : NULL;
}

void capture_free(Capture *capture) {
    g_free(capture->file);
    g_free(capture->sidecar_file);
    cJSON_Delete(capture->sidecar);
    g_free(capture);
}

bool capture_write(Capture *capture, const Render *render, GError **error) {
    const uint32_t passes = capture_passes(capture->scene, capture->plan);
    if (render_passes(render) != passes)
        return refuse(error, "cannot write %s: the render has %u of its %u passes", capture->file,
                      render_passes(render), passes);
    g_autoptr(Image) image = session_raw_image(render, capture->scene, capture->plan);
    image_add_text(image, "sheaf:signature", cJSON_GetObjectItem(capture->sidecar, "signature")->valuestring);
    g_autoptr(GBytes) pixels = image_encode(image, capture->file, error);
    if (!pixels)
        return false;
    sidecar_finish(capture->sidecar, image, capture->file, pixels);
    char *text = cJSON_Print(capture->sidecar);
    g_autofree char *valid = g_utf8_make_valid(text, -1); /* a pbrt file's names need not be */
    GString *line = g_string_append_c(g_string_new(valid), '\n');
    cJSON_free(text);
    g_autoptr(GBytes) words = g_string_free_to_bytes(line);
    return output_create((const NewFile[]){{capture->file, pixels}, {capture->sidecar_file, words}}, 2,
                         error);
}

static const cJSON *member(const cJSON *object, const char *section, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(
        section ? cJSON_GetObjectItemCaseSensitive(object, section) : object, key);
}

/* Each key that the new section has, unless the old has the same. */
static void list_differences(GPtrArray *lines, const cJSON *old, const cJSON *new, const char *noun) {
    for (const cJSON *item = new->child; item; item = item->next)
        if (!cJSON_IsObject(item) || cJSON_GetObjectItem(item, "sha256"))
            if (!cJSON_Compare(item, member(old, NULL, item->string), true))
                g_ptr_array_add(lines, g_strdup_printf("%s \"%s\" differs", noun, item->string));
}

GPtrArray *capture_verify(const Capture *capture, GError **error) {
    g_autofree char *sha256 = file_sha256(capture->file, error);
    g_autoptr(GString) text = sha256 ? contents_read_text(capture->sidecar_file, error) : NULL;
    g_autoptr(Tree) tree = text ? tree_from_json(text->str, text->len, capture->sidecar_file, error) : NULL;
    if (!tree)
        return NULL;
    const cJSON *old = tree->root;
    const cJSON *new = capture->sidecar;
    if (!cJSON_Compare(member(old, NULL, "format"), member(new, NULL, "format"), true) ||
        !cJSON_Compare(member(old, NULL, "version"), member(new, NULL, "version"), true)) {
        refuse(error, "%s: not the sidecar of a capture, version %d", capture->sidecar_file, SIDECAR_VERSION);
        return NULL;
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    if (g_strcmp0(sha256, cJSON_GetStringValue(member(old, "image", "sha256"))) != 0)
        g_ptr_array_add(lines, g_strdup("the image is not the one that its sidecar describes"));
    list_differences(lines, member(old, NULL, "settings"), member(new, NULL, "settings"), "the setting");
    list_differences(lines, member(old, NULL, "build"), member(new, NULL, "build"), "the build's");
    list_differences(lines, member(old, "build", "plugins"), member(new, "build", "plugins"), "the plugin");
    if (!cJSON_Compare(member(old, NULL, "signature"), member(new, NULL, "signature"), true)) {
        list_differences(lines, member(old, "scene", "files"), member(new, "scene", "files"), "the file");
        g_ptr_array_add(lines, g_strdup("the signature differs"));
    }
    return lines;
}
