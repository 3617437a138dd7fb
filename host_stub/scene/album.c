/* The image files of a scene. Each is read once, however many maps name it. */
#include "scene/fields.h"

typedef struct {
    Bitmap *bitmap;
    Texels *texels[2]; /* linear and sRGB; NULL until asked for */
    const float *floats;
} Entry;

static void entry_free(void *data) {
    Entry *entry = data;
    g_clear_pointer(&entry->texels[0], texels_free);
    g_clear_pointer(&entry->texels[1], texels_free);
    bitmap_free(entry->bitmap);
    g_free(entry);
}

GHashTable *album_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
}

size_t album_bytes(GHashTable *album) {
    g_autoptr(GList) entries = g_hash_table_get_values(album);
    size_t bytes = 0;
    for (const GList *link = entries; link; link = link->next) {
        const Bitmap *bitmap = ((const Entry *)link->data)->bitmap;
        bytes += (size_t)bitmap->width * bitmap->height * bitmap->channels * bitmap->depth;
    }
    return bytes;
}

static Entry *add_entry(Builder *builder, char *key, Bitmap *bitmap) {
    Entry *entry = g_new0(Entry, 1);
    entry->bitmap = bitmap;
    g_hash_table_insert(builder->scene->album, key, entry);
    return entry;
}

static Entry *read_entry(Builder *builder, const cJSON *object, const char *key) {
    const char *name = read_string(builder, object, key, NULL);
    if (!name || builder->error)
        return NULL;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autofree char *canonical = g_canonicalize_filename(file, NULL);
    Entry *entry = g_hash_table_lookup(builder->scene->album, canonical);
    if (entry)
        return entry;
    g_autoptr(GError) error = NULL;
    Bitmap *bitmap = bitmap_read(file, &error);
    if (bitmap)
        return add_entry(builder, g_steal_pointer(&canonical), bitmap);
    fault(builder, field(object, key), "%s", error->message);
    return NULL;
}

static const Texels *texels_of(Entry *entry, bool srgb) {
    Texels **texels = &entry->texels[srgb && entry->bitmap->depth != sizeof(float)];
    if (!*texels)
        *texels = texels_new(entry->bitmap, srgb);
    return *texels;
}

const Texels *read_texels(Builder *builder, const cJSON *object, const char *key, bool srgb) {
    Entry *entry = read_entry(builder, object, key);
    return entry ? texels_of(entry, srgb) : NULL;
}

const Texels *checker_texels(Builder *builder, sheaf_vec3 even, sheaf_vec3 odd) {
    const sheaf_vec3 squares[] = {odd, even, even, odd};
    Bitmap bitmap = {2, 2, 3, sizeof(float), g_memdup2(squares, sizeof squares)};
    char *key = g_strdup_printf("checker %u", g_hash_table_size(builder->scene->album));
    return texels_of(add_entry(builder, key, g_memdup2(&bitmap, sizeof bitmap)), false);
}

sheaf_image read_image(Builder *builder, const cJSON *object, const char *key) {
    Entry *entry = read_entry(builder, object, key);
    if (!entry)
        return (sheaf_image){0};
    const Bitmap *bitmap = entry->bitmap;
    if (!entry->floats)
        entry->floats = bitmap->depth == sizeof(float) && bitmap->channels == 3
                            ? bitmap->samples
                            : keep(builder, texels_to_floats(texels_of(entry, true)));
    return (sheaf_image){bitmap->width, bitmap->height, entry->floats};
}
