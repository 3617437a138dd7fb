/* A pbrt scene from start to finish. */
#include "formats/pbrt/reader.h"

#include "formats/read.h"

/* What a file means by leaving these out. */
static const char defaults[] = "Camera \"perspective\" Film \"rgb\" PixelFilter \"gaussian\" "
                               "Sampler \"zsobol\" Integrator \"volpath\"";

static Reader reader_start(Tree *tree) {
    cJSON *root = tree->root = cJSON_CreateObject();
    Reader reader = {.tree = tree,
                     .now.transform = AFFINE_IDENTITY,
                     .balance = AFFINE_IDENTITY,
                     .object_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .saved = g_array_new(false, false, sizeof(Attributes)),
                     .emitters = g_array_new(false, false, sizeof(Emitter)),
                     .spare = cJSON_CreateArray(),
                     .coordinate_systems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .open_files = g_ptr_array_new()};
    pbrt_definitions_start(&reader);
    cJSON_AddNumberToObject(root, "version", 1);
    reader.render = cJSON_AddObjectToObject(root, "render");
    cJSON_AddTrueToObject(reader.render, "plain_normals");
    cJSON_AddTrueToObject(reader.render, "default_uvs");
    reader.film = cJSON_AddObjectToObject(root, "film");
    cJSON_AddObjectToObject(root, reader.media.key);
    cJSON_AddObjectToObject(root, reader.materials.key);
    reader.lights = cJSON_AddArrayToObject(root, "lights");
    reader.shapes = cJSON_AddArrayToObject(root, "shapes");
    return reader;
}

static void reader_clear(Reader *reader) {
    pbrt_end_curves(reader);
    pbrt_definitions_clear(reader);
    g_hash_table_unref(reader->object_names);
    cJSON_Delete(reader->spare);
    g_array_unref(reader->saved);
    g_array_unref(reader->emitters);
    g_hash_table_unref(reader->coordinate_systems);
    g_hash_table_unref(reader->warnings);
    g_ptr_array_unref(reader->open_files);
    g_free(reader->ignores_media);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool finish(Reader *reader, GError **error) {
    if (!reader->in_world)
        return refuse(error, "%s: the file has no WorldBegin, so it is not a whole pbrt scene",
                      reader->tree->file);
    cJSON_AddNumberToObject(reader->film, "exposure", reader->shutter * reader->iso / 100);
    pbrt_crop(reader);
    pbrt_refer(reader, reader->camera, "medium", &reader->media, reader->camera_medium);
    if (!pbrt_check_closed(reader, error) || !pbrt_resolve(reader, error))
        return false;
    pbrt_drop_interface_lights(reader);
    if (reader->ignores_media &&
        cJSON_GetObjectItemCaseSensitive(reader->tree->root, reader->media.key)->child)
        say("%s", reader->ignores_media);
    return true;
}

static bool read_into(Tree *tree, const char *text, size_t size, GError **error) {
    g_auto(Reader) reader = reader_start(tree);
    if (!pbrt_read_text(&reader, defaults, sizeof defaults - 1, tree->file, error))
        return false;
    g_array_set_size(tree->places, 0); /* the defaults are on no line */
    return pbrt_read_text(&reader, text, size, tree->file, error) && finish(&reader, error);
}

Tree *tree_from_pbrt(const char *text, size_t size, const char *file, GError **error) {
    g_autoptr(Tree) tree = tree_new(file);
    return read_into(tree, text, size, error) ? g_steal_pointer(&tree) : NULL;
}
