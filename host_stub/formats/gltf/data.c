/* Buffers, their views, and accessors. Nothing is allocated for elements that a buffer does not hold. */
#include <math.h>
#include <string.h>

#include "formats/contents.h"
#include "formats/gltf/gltf.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };
enum { MOST_NUMBERS = 1 << 29, MOST_ZEROS = 1 << 20 };

static GBytes *read_uri(Gltf *gltf, const cJSON *object) {
    const char *uri = gltf_string(gltf, object, "uri"), *digits = strstr(uri, ";base64,");
    if (g_str_has_prefix(uri, "data:") && digits) {
        size_t size = 0;
        guchar *bytes = g_base64_decode(digits + strlen(";base64,"), &size);
        return g_bytes_new_take(bytes, size);
    }
    if (g_uri_peek_scheme(uri)) {
        gltf_fail(gltf, member(object, "uri"), "a \"uri\" must name a file, or hold data in base64");
        return NULL;
    }
    g_autofree char *plain = g_uri_unescape_string(uri, NULL);
    g_autofree char *file = model_path(gltf->tree->file, plain ? plain : uri);
    g_autoptr(GError) error = NULL;
    GString *contents = contents_read(file, &error);
    if (!contents)
        gltf_fail(gltf, member(object, "uri"), "%s", error->message);
    return contents ? g_string_free_to_bytes(contents) : NULL;
}

static GBytes *buffer_of(Gltf *gltf, const cJSON *view) {
    const cJSON *buffer = gltf_entry(gltf, "buffers", member(view, "buffer"));
    GBytes *bytes = member(buffer, "uri") ? g_hash_table_lookup(gltf->buffers, buffer) : gltf->chunk;
    if (!bytes && member(buffer, "uri") && (bytes = read_uri(gltf, buffer)))
        g_hash_table_insert(gltf->buffers, (void *)buffer, bytes);
    if (!bytes || !buffer)
        gltf_fail(gltf, view, "this view has no buffer with data");
    return gltf->error ? NULL : bytes;
}

static const cJSON *view_of(Gltf *gltf, const cJSON *object) {
    if (!member(object, "bufferView"))
        gltf_fail(gltf, object, "this needs a \"bufferView\"");
    return gltf_entry(gltf, "bufferViews", member(object, "bufferView"));
}

static GBytes *read_view(Gltf *gltf, const cJSON *view) {
    GBytes *buffer = buffer_of(gltf, view);
    const size_t offset = gltf_count(gltf, view, "byteOffset", 0),
                 length = gltf_count(gltf, view, "byteLength", 0);
    if (buffer && offset + length > g_bytes_get_size(buffer))
        gltf_fail(gltf, view, "this view ends at byte %zu of a buffer of %zu; is that cut short?",
                  offset + length, g_bytes_get_size(buffer));
    return gltf->error ? NULL : g_bytes_new_from_bytes(buffer, offset, length);
}

GBytes *gltf_bytes(Gltf *gltf, const cJSON *object) {
    return member(object, "uri") ? read_uri(gltf, object) : read_view(gltf, view_of(gltf, object));
}

static size_t size_of(size_t type) {
    static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= BYTE && type <= FLOAT ? sizes[type - BYTE] : 0;
}

static double value_at(const guint8 *bytes, size_t type, bool normalised) {
    union {
        guint32 bits;
        float real;
    } word = {0};
    for (size_t i = size_of(type); i-- > 0;)
        word.bits = word.bits << 8 | bytes[i];
    if (type == FLOAT)
        return word.real;
    const bool has_sign = type == BYTE || type == SHORT;
    const double range = (double)((guint64)1 << (8 * size_of(type) - has_sign));
    const double whole = word.bits >= range ? word.bits - 2 * range : word.bits;
    return normalised ? fmax(whole / (range - 1), -1) : whole;
}

/* `place` has the view and the offset, and `form` the type. */
static double *read_elements(Gltf *gltf, const cJSON *place, const cJSON *form, size_t width, size_t count) {
    const cJSON *view = view_of(gltf, place);
    g_autoptr(GBytes) bytes = read_view(gltf, view);
    const size_t type = gltf_count(gltf, form, "componentType", 0), size = size_of(type);
    const size_t offset = gltf_count(gltf, place, "byteOffset", 0),
                 stride = MAX(gltf_count(gltf, view, "byteStride", 0), width * size);
    if (!size)
        gltf_fail(gltf, form, "unknown \"componentType\" %zu", type);
    if (bytes && count && offset + (count - 1) * stride + width * size > g_bytes_get_size(bytes))
        gltf_fail(gltf, place, "its %zu elements do not fit in a view of %zu bytes", count,
                  g_bytes_get_size(bytes));
    if (gltf->error)
        return NULL;
    const guint8 *data = g_bytes_get_data(bytes, NULL);
    const bool normalised = cJSON_IsTrue(member(form, "normalized"));
    double *values = g_new(double, count *width + 1);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < width; k++)
            values[i * width + k] = value_at(data + offset + i * stride + k * size, type, normalised);
    return values;
}

static void apply_sparse(Gltf *gltf, const cJSON *accessor, size_t width, size_t count, double *values) {
    const cJSON *sparse = member(accessor, "sparse"), *where = member(sparse, "indices");
    const size_t changes = MIN(gltf_count(gltf, sparse, "count", 0), count);
    g_autofree double *indices = changes ? read_elements(gltf, where, where, 1, changes) : NULL;
    g_autofree double *given =
        changes ? read_elements(gltf, member(sparse, "values"), accessor, width, changes) : NULL;
    for (size_t i = 0; i < changes && !gltf->error; i++) {
        if (indices[i] >= 0 && indices[i] < (double)count)
            memcpy(values + (size_t)indices[i] * width, given + i * width, width * sizeof *values);
        else
            gltf_fail(gltf, sparse, "there is no element %g among the %zu", indices[i], count);
    }
}

double *gltf_values(Gltf *gltf, const cJSON *index, size_t width, size_t *count) {
    static const char *const types[] = {"", "SCALAR", "VEC2", "VEC3"};
    const cJSON *accessor = gltf_entry(gltf, "accessors", index);
    const size_t length = gltf_count(gltf, accessor, "count", 0);
    const bool zeros = !member(accessor, "bufferView");
    *count = 0;
    if (accessor && !g_str_equal(gltf_string(gltf, accessor, "type"), types[width]))
        gltf_fail(gltf, accessor, "the accessor for \"%s\" must be of type %s", index->string, types[width]);
    if (zeros && length > MOST_ZEROS)
        gltf_fail(gltf, accessor, "an accessor without a view has more than %d elements", MOST_ZEROS);
    if ((gltf->numbers += (double)(length * width)) > MOST_NUMBERS)
        gltf_fail(gltf, accessor, "the meshes have more than %d numbers", MOST_NUMBERS);
    if (!accessor || gltf->error)
        return NULL;
    g_autofree double *values =
        zeros ? g_new0(double, length *width + 1) : read_elements(gltf, accessor, accessor, width, length);
    if (values)
        apply_sparse(gltf, accessor, width, length, values);
    *count = gltf->error ? 0 : length;
    return gltf->error ? NULL : g_steal_pointer(&values);
}
