#include "formats/read.h"

#include "base/path.h"
#include "formats/contents.h"

static bool is_native(const char *file) {
    return has_extension(file, ".json") || has_extension(file, ".json.gz");
}

static bool check_name(const char *file, GError **error) {
    return is_native(file) || has_extension(file, ".pbrt") || has_extension(file, ".pbrt.gz") ||
           refuse(error, "%s: a scene's name must end in .json or .pbrt", file);
}

Tree *tree_from_text(const char *text, size_t size, const char *file, GError **error) {
    if (!check_name(file, error))
        return NULL;
    return (is_native(file) ? tree_from_json : tree_from_pbrt)(text, size, file, error);
}

Tree *tree_read(const char *file, GError **error) {
    g_autoptr(GTree) files = manifest_new();
    Manifest *outer = manifest_follow(files);
    g_autoptr(GString) text = check_name(file, error) ? contents_read_text(file, error) : NULL;
    Tree *tree = text ? tree_from_text(text->str, text->len, file, error) : NULL;
    manifest_follow(outer);
    if (tree) {
        g_tree_unref(tree->files);
        tree->files = g_steal_pointer(&files);
    }
    return tree;
}
