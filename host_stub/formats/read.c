#include "formats/read.h"

#include "base/path.h"
#include "formats/contents.h"

Tree *tree_read(const char *file, GError **error) {
    bool native = has_extension(file, ".json") || has_extension(file, ".json.gz");
    if (!native && !has_extension(file, ".pbrt") && !has_extension(file, ".pbrt.gz")) {
        refuse(error, "%s: a scene's name must end in .json or .pbrt", file);
        return NULL;
    }
    g_autoptr(GString) text = contents_read(file, error);
    return text ? (native ? tree_from_json : tree_from_pbrt)(text->str, text->len, file, error) : NULL;
}
