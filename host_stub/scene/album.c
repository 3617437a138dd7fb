/* The image files of a scene. Each is read once, however many maps name it. */
#include "base/headroom.h"
#include "scene/fields.h"

typedef struct {
    Bitmap *bitmap;
    Texels *texels[2]; /* linear and sRGB; NULL until asked for */
    float *floats;     /* likewise, and only if the bitmap is of another kind */
} Entry;

static void entry_free(void *data) {
    Entry *entry = data;
    g_clear_pointer(&entry->texels[0], texels_free);
    g_clear_pointer(&entry->texels[1], texels_free);
    bitmap_free(entry->bitmap);
    g_free(entry->floats);
    g_free(entry);
}

static Ware ware_of(Bitmap *bitmap) {
    return (Ware){g_memdup2(&(Entry){bitmap}, sizeof(Entry)), entry_free,
                  (size_t)bitmap->width * bitmap->height * bitmap->channels * bitmap->depth};
}

typedef struct {
    const char *file;
    GError **error;
} Request;

static Ware load(void *context) {
    const Request *request = context;
    Bitmap *bitmap = bitmap_read(request->file, request->error);
    return bitmap ? ware_of(bitmap) : (Ware){0};
}

static Ware *read_ware(Builder *builder, const cJSON *object, const char *key) {
    const char *name = read_string(builder, object, key, NULL);
    if (!name || builder->error)
        return NULL;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autofree char *canonical = g_canonicalize_filename(file, NULL);
    g_autoptr(GError) error = NULL;
    Ware *ware = stock_obtain(&builder->scene->stock, WARE_IMAGE, canonical, load, &(Request){file, &error});
    if (!ware)
        fault(builder, field(object, key), "%s", error->message);
    return ware;
}

void album_take(Builder *builder, GHashTable *bitmaps) {
    Stock *stock = &builder->scene->stock;
    GHashTableIter each;
    void *name = NULL, *bitmap = NULL;
    for (g_hash_table_iter_init(&each, bitmaps); g_hash_table_iter_next(&each, &name, &bitmap);) {
        if (g_hash_table_contains(stock->wares, name))
            continue;
        g_hash_table_iter_steal(&each);
        stock_add(stock, WARE_IMAGE, name, ware_of(bitmap));
        g_free(name);
    }
}

static const Texels *texels_of(Entry *entry, bool srgb) {
    Texels **texels = &entry->texels[srgb && entry->bitmap->depth != sizeof(float)];
    if (!*texels)
        *texels = texels_new(entry->bitmap, srgb);
    return *texels;
}

const Texels *read_texels(Builder *builder, const cJSON *object, const char *key, bool srgb) {
    const Ware *ware = read_ware(builder, object, key);
    return ware ? texels_of(ware->data, srgb) : NULL;
}

static Ware draw_checker(void *squares) {
    Bitmap bitmap = {2, 2, 3, sizeof(float), g_memdup2(squares, 4 * sizeof(sheaf_vec3))};
    return ware_of(g_memdup2(&bitmap, sizeof bitmap));
}

const Texels *checker_texels(Builder *builder, sheaf_vec3 even, sheaf_vec3 odd) {
    sheaf_vec3 squares[] = {odd, even, even, odd};
    g_autofree char *key = stock_key("checker", squares, sizeof squares);
    return texels_of(stock_obtain(&builder->scene->stock, WARE_OTHER, key, draw_checker, squares)->data,
                     false);
}

sheaf_image read_image(Builder *builder, const cJSON *object, const char *key) {
    Ware *ware = read_ware(builder, object, key);
    if (!ware)
        return (sheaf_image){0};
    Entry *entry = ware->data;
    const Bitmap *bitmap = entry->bitmap;
    if (bitmap->depth == sizeof(float) && bitmap->channels == 3)
        return (sheaf_image){bitmap->width, bitmap->height, bitmap->samples};
    const size_t bytes = sizeof(float[3]) * bitmap->width * bitmap->height;
    g_autoptr(GError) error = NULL;
    if (!entry->floats && !headroom_holds((double)bytes, "the image", &error)) {
        fault(builder, field(object, key), "%s", error->message);
        return (sheaf_image){0};
    }
    if (!entry->floats) {
        entry->floats = texels_to_floats(texels_of(entry, true));
        ware->bytes += bytes;
    }
    return (sheaf_image){bitmap->width, bitmap->height, entry->floats};
}
