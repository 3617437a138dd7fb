#include "cluster/parts.h"

#include <math.h>
#include <string.h>

#define FORMAT "1"
#define LABEL "sheaf:part"
#define COVER "sheaf:cover."

enum { COVER_VALUES = sizeof(Cover) / sizeof(float), LOOK_VALUES = 8 };

static const char *const COVER_CHANNELS[COVER_VALUES] = {COVER "R", COVER "G", COVER "B", COVER "A"};

/* The images so far. */
typedef struct {
    Image *first;
    const char *first_file;
    GPtrArray *sums;      /* of doubles: the colours, then each channel */
    const char **holders; /* by part: the file that had it */
    unsigned count;       /* of parts */
    double weight, passes, noise;
} Heap;

static void heap_clear(Heap *heap) {
    g_clear_pointer(&heap->first, image_free);
    g_ptr_array_unref(heap->sums);
    g_free(heap->holders);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Heap, heap_clear)

static bool read_number(const char *text, unsigned most, unsigned *value) {
    guint64 number = 0;
    const bool read = g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL);
    *value = (unsigned)number;
    return read;
}

bool part_parse(const char *text, Part *part) {
    g_auto(GStrv) sides = g_strsplit(text, "/", 2);
    return g_strv_length(sides) == 2 && read_number(g_strstrip(sides[1]), MOST_PARTS, &part->count) &&
           read_number(g_strstrip(sides[0]), part->count, &part->index) && part->index--;
}

static size_t pixels_of(const Image *image) {
    return (size_t)image->width * image->height;
}

static void add_numbers(Image *image, const char *name, const double *values, size_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t k = 0; k < count; k++)
        g_string_append_printf(text, k ? " %s" : "%s", g_ascii_dtostr(number, sizeof number, values[k]));
    image_add_text(image, name, text->str);
}

/* Each is finite and not negative. */
static bool read_numbers(const Image *image, const char *name, double *values, size_t count) {
    const char *text = image_attribute(image, name);
    for (size_t k = 0; text && k < count; k++) {
        char *end = NULL;
        values[k] = g_ascii_strtod(text, &end);
        text = end > text && values[k] >= 0 && values[k] <= FLT_MAX ? end : NULL;
    }
    return text && !*text;
}

void part_label(Image *image, Part part, double weight, const char *signature) {
    g_autofree char *label = g_strdup_printf("%u/%u", part.index + 1, part.count);
    const Look *look = &image->look;
    const sheaf_vec3 shown = look->background, added = look->added;
    image_add_text(image, LABEL, label);
    image_add_text(image, LABEL "Format", FORMAT);
    image_add_text(image, LABEL "Signature", signature);
    add_numbers(image, LABEL "Weight", &weight, 1);
    add_numbers(
        image, LABEL "Look",
        (double[]){look->tone, look->transparent, shown.x, shown.y, shown.z, added.x, added.y, added.z},
        LOOK_VALUES);
    for (size_t c = 0; look->cover && c < COVER_VALUES; c++) {
        float *values = image_add_channel(image, COVER_CHANNELS[c], g_new(float, pixels_of(image)));
        for (size_t k = 0; k < pixels_of(image); k++)
            values[k] = ((const float *)&look->cover[k])[c];
    }
}

static bool read_look(Image *image) {
    double v[LOOK_VALUES];
    if (!read_numbers(image, LABEL "Look", v, LOOK_VALUES) || v[0] > TONE_NEUTRAL)
        return false;
    Look *look = &image->look;
    *look = (Look){(Tone)v[0],
                   v[1] > 0,
                   {(float)v[2], (float)v[3], (float)v[4]},
                   {(float)v[5], (float)v[6], (float)v[7]}};
    for (size_t c = 0; c < COVER_VALUES; c++) {
        const float *values = image_channel(image, COVER_CHANNELS[c]);
        if (values && !look->cover)
            look->cover = g_new0(Cover, pixels_of(image));
        for (size_t k = 0; values && k < pixels_of(image); k++)
            ((float *)&look->cover[k])[c] = values[k];
    }
    return true;
}

static bool damaged(const char *file, GError **error) {
    return refuse(error, "%s: the part is damaged: its attributes are not as sheaf wrote them", file);
}

static Channel *channel_at(const Image *image, size_t k) {
    return &g_array_index(image->channels, Channel, k);
}

static bool are_alike(const Image *a, const Image *b) {
    bool alike =
        g_strcmp0(image_attribute(a, LABEL "Signature"), image_attribute(b, LABEL "Signature")) == 0 &&
        a->width == b->width && a->height == b->height && a->channels->len == b->channels->len;
    for (guint k = 0; alike && k < a->channels->len; k++)
        alike = g_str_equal(channel_at(a, k)->name, channel_at(b, k)->name);
    return alike;
}

/* The label is as "2/8" or, after a merge, "1,2,5/8". */
static bool enlist(Heap *heap, const char *label, const char *file, GError **error) {
    g_auto(GStrv) sides = g_strsplit(label, "/", 2);
    unsigned count = 0, number = 0;
    if (g_strv_length(sides) != 2 || !*sides[0] || !read_number(sides[1], MOST_PARTS, &count))
        return damaged(file, error);
    if (!heap->holders) {
        heap->holders = g_new0(const char *, count);
        heap->count = count;
    }
    if (count != heap->count)
        return refuse(error, "%s is of a render in %u parts and %s of one in %u, so they may overlap", file,
                      count, heap->first_file, heap->count);
    g_auto(GStrv) numbers = g_strsplit(sides[0], ",", -1);
    for (GStrv each = numbers; *each; each++) {
        if (!read_number(*each, count, &number))
            return damaged(file, error);
        if (heap->holders[number - 1])
            return refuse(error, "%s and %s overlap: both hold part %u of %u", heap->holders[number - 1],
                          file, number, count);
        heap->holders[number - 1] = file;
    }
    return true;
}

/* A value enters its sum times the weight to this power, and the sum is divided by the same power of all
 * weights. */
static int power_of(const char *channel) {
    if (g_str_has_prefix(channel, "variance."))
        return 2;
    return !g_str_equal(channel, "sample_count.Y") && !g_str_equal(channel, "invalid.Y");
}

static void add_values(Heap *heap, size_t index, const float *values, size_t count, double weight) {
    if (index == heap->sums->len)
        g_ptr_array_add(heap->sums, g_new0(double, count));
    double *sums = heap->sums->pdata[index];
    for (size_t k = 0; k < count; k++)
        sums[k] += weight * values[k];
}

static bool add_part(Heap *heap, const Image *image, const char *file, GError **error) {
    const char *label = image_attribute(image, LABEL), *format = image_attribute(image, LABEL "Format");
    double weight = 0, passes = 0, noise = 0;
    if (!label || !format)
        return refuse(error, "%s: not a part; those come from sheaf render --part I/N", file);
    if (!g_str_equal(format, FORMAT))
        return refuse(error, "%s: the part has version %s, and this sheaf reads only " FORMAT, file, format);
    if (!read_numbers(image, LABEL "Weight", &weight, 1) || weight < FLT_MIN ||
        !read_numbers(image, "sheaf:samples", &passes, 1))
        return damaged(file, error);
    if (heap->first && !are_alike(heap->first, image))
        return refuse(error,
                      "%s belongs to another scene than %s, or to another frame, seed or other options", file,
                      heap->first_file);
    if (!enlist(heap, label, file, error))
        return false;
    heap->weight += weight;
    heap->passes += passes;
    heap->noise =
        hypot(heap->noise, read_numbers(image, "sheaf:noise", &noise, 1) ? weight * noise : INFINITY);
    add_values(heap, 0, image->pixels, 3 * pixels_of(image), weight);
    for (guint k = 0; k < image->channels->len; k++)
        add_values(heap, k + 1, channel_at(image, k)->values, pixels_of(image),
                   pow(weight, power_of(channel_at(image, k)->name)));
    return true;
}

static void divide(float *values, const double *sums, size_t count, double weight, double most) {
    for (size_t k = 0; k < count; k++)
        values[k] = (float)MIN(sums[k] / weight, most);
}

static void develop(const Heap *heap) {
    Image *image = heap->first;
    divide(image->pixels, heap->sums->pdata[0], 3 * pixels_of(image), heap->weight, FLT_MAX);
    for (guint k = 0; k < image->channels->len; k++) {
        const Channel *channel = channel_at(image, k);
        divide(channel->values, heap->sums->pdata[k + 1], pixels_of(image),
               pow(heap->weight, power_of(channel->name)),
               g_str_equal(channel->name, "invalid.Y") ? 1 : FLT_MAX);
    }
    image_add_integer(image, "sheaf:samples", (int)MIN(heap->passes, G_MAXINT32));
    add_numbers(image, LABEL "Weight", &heap->weight, 1);
    image_forget(image, "sheaf:noise");
    image_add_noise(image, isfinite(heap->noise) ? heap->noise / heap->weight : -1);
}

/* NULL if there are none. */
static char *list_parts(const Heap *heap, bool held) {
    GString *list = g_string_new(NULL);
    for (unsigned k = 0; k < heap->count; k++)
        if ((heap->holders[k] != NULL) == held)
            g_string_append_printf(list, list->len ? ",%u" : "%u", k + 1);
    return g_string_free(list, !list->len);
}

Image *parts_merge(const char *const *files, char **missing, GError **error) {
    g_auto(Heap) heap = {NULL, *files, g_ptr_array_new_with_free_func(g_free)};
    do {
        g_autoptr(Image) image = image_read_layers(*files, error);
        if (!image || !add_part(&heap, image, *files, error))
            return NULL;
        heap.first = heap.first ? heap.first : g_steal_pointer(&image);
    } while (*++files);
    develop(&heap);
    if (!read_look(heap.first)) {
        damaged(heap.first_file, error);
        return NULL;
    }
    g_autofree char *held = list_parts(&heap, true);
    g_autofree char *label = g_strdup_printf("%s/%u", held, heap.count);
    image_add_text(heap.first, LABEL, label);
    *missing = list_parts(&heap, false);
    if (!*missing) {
        image_forget(heap.first, LABEL);
        image_forget(heap.first, COVER);
    }
    return g_steal_pointer(&heap.first);
}
