/* The data of a PLY file. Arrays grow as values arrive, so a header's claims allocate nothing. */
#include <math.h>
#include <string.h>

#include "base/headroom.h"
#include "formats/contents.h"
#include "formats/mesh.h"
#include "formats/number.h"
#include "formats/ply/header.h"
#include "formats/polygon.h"

enum { POSITION = 0, NORMAL = 3, UV = 6, CORNERS = 8, UNUSED = 9 }; /* what a property is to us */

typedef struct {
    GArray *positions, *normals, *uvs;
    GArray *corners, *face_sizes; /* of guint32 */
    size_t vertex_count;          /* as declared */
} Collected;

static void collected_clear(Collected *collected) {
    g_array_unref(collected->positions);
    g_array_unref(collected->normals);
    g_array_unref(collected->uvs);
    g_array_unref(collected->corners);
    g_array_unref(collected->face_sizes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collected, collected_clear)

static bool read_binary(Ply *ply, const PlyType *type, double *value, GError **error) {
    if ((size_t)(ply->end - ply->at) < type->size)
        return refuse(error, "the file is cut short");
    const unsigned unused = 64 - 8 * type->size;
    guint64 bits = 0;
    if (ply->end - ply->at >= (ptrdiff_t)sizeof bits) /* a fixed size makes it one load */
        memcpy(&bits, ply->at, sizeof bits);
    else
        memcpy(&bits, ply->at, type->size);
    bits =
        (ply->format == PLY_BIG_ENDIAN ? GUINT64_FROM_BE(bits) : GUINT64_FROM_LE(bits) << unused) >> unused;
    const bool negative = type->kind == PLY_SIGNED && bits >> (8 * type->size - 1);
    bits |= negative ? ~(G_MAXUINT64 >> unused) : 0;
    ply->at += type->size;
    union {
        guint32 bits;
        float value;
    } narrow = {(guint32)bits};
    union {
        guint64 bits;
        double value;
    } wide = {bits};
    if (type->kind == PLY_REAL)
        *value = type->size == 4 ? narrow.value : wide.value;
    else
        *value = negative ? (double)(gint64)bits : (double)bits;
    return true;
}

static void skip_blanks(Ply *ply) {
    while (*ply->at == ' ' || *ply->at == '\t')
        ply->at++;
}

static bool at_line_end(Ply *ply) {
    skip_blanks(ply);
    return ply->at == ply->end || *ply->at == '\r' || *ply->at == '\n';
}

static bool read_ascii(Ply *ply, double *value, GError **error) {
    if (at_line_end(ply))
        return refuse(error, ply->at == ply->end ? "the file is cut short" : "the line has too few values");
    const char *end = number_scan_exported(ply->at, ply->end, value);
    if (end == ply->at || (end < ply->end && !g_ascii_isspace(*end)))
        return refuse(error, "\"%.*s\" is not a number", (int)MIN(strcspn(ply->at, " \t\r\n"), 60), ply->at);
    ply->at = end;
    return true;
}

static bool read_value(Ply *ply, const PlyType *type, double *value, GError **error) {
    return ply->format == PLY_ASCII ? read_ascii(ply, value, error) : read_binary(ply, type, value, error);
}

static bool is_index(double value, size_t count) {
    return value >= 0 && value < (double)count && value == floor(value);
}

/* `face` is NULL for a list that is only passed over. */
static bool read_list(Ply *ply, const PlyProperty *property, Collected *face, GError **error) {
    double value = 0;
    if (!read_value(ply, property->length, &value, error))
        return false;
    if (!is_index(value, G_MAXUINT32))
        return refuse(error, "a list cannot have %.10g values", value);
    guint32 length = (guint32)value;
    if (face)
        g_array_append_val(face->face_sizes, length);
    for (guint32 i = 0; i < length; i++) {
        if (!read_value(ply, property->type, &value, error))
            return false;
        if (face && !is_index(value, face->vertex_count))
            return refuse(error, "there is no vertex %.10g among the %zu, which count from 0", value,
                          face->vertex_count);
        if (face)
            g_array_append_vals(face->corners, &(guint32){(guint32)value}, 1);
    }
    return true;
}

static bool keep_vertex(Collected *collected, const double *values, unsigned present, GError **error) {
    float normal[3];
    for (int i = 0; i < 3; i++) {
        if (!isfinite(values[POSITION + i]))
            return refuse(error, "the position is not finite");
        normal[i] = (float)values[NORMAL + i];
    }
    /* Exporters write NaN as the normal of a vertex that has only degenerate faces. */
    if (!isfinite(normal[0] + normal[1] + normal[2]))
        normal[0] = normal[1] = normal[2] = 0;
    g_array_append_vals(collected->positions, values + POSITION, 3);
    if ((present >> NORMAL & 7) == 7)
        g_array_append_vals(collected->normals, normal, 3);
    float uv[] = {(float)values[UV], (float)values[UV + 1]};
    if (!isfinite(uv[0] + uv[1]))
        uv[0] = uv[1] = 0;
    if ((present >> UV & 3) == 3)
        g_array_append_vals(collected->uvs, uv, 2);
    return true;
}

static bool read_row(Ply *ply, const PlyElement *element, const guint8 *roles, Collected *collected,
                     GError **error) {
    double values[UNUSED + 1] = {0};
    unsigned present = 0;
    while (ply->format == PLY_ASCII && at_line_end(ply) && ply_pass_line_end(ply)) {
    }
    for (unsigned i = 0; i < element->properties->len; i++) {
        const PlyProperty *property = &g_array_index(element->properties, PlyProperty, i);
        present |= 1U << roles[i];
        if (property->length ? !read_list(ply, property, roles[i] == CORNERS ? collected : NULL, error)
                             : !read_value(ply, property->type, &values[roles[i]], error))
            return false;
    }
    if (ply->format == PLY_ASCII && !at_line_end(ply))
        return refuse(error, "the line has more values than the header declares");
    return !(present >> POSITION & 1) || keep_vertex(collected, values, present, error);
}

static guint8 role_of(const PlyElement *element, const PlyProperty *property) {
    static const char *const coordinates[] = {"x",         "y",         "z",         "nx",       "ny",
                                              "nz",        "u",         "v",         "s",        "t",
                                              "texture_u", "texture_v", "texture_s", "texture_t"};
    static const char *const corners[] = {"vertex_indices", "vertex_index", NULL};
    if (property->length)
        return g_str_equal(element->name, "face") && g_strv_contains(corners, property->name) ? CORNERS
                                                                                              : UNUSED;
    for (size_t i = 0; i < G_N_ELEMENTS(coordinates); i++)
        if (g_str_equal(element->name, "vertex") && g_str_equal(property->name, coordinates[i]))
            return (guint8)(i < UV ? i : UV + i % 2);
    return UNUSED;
}

/* The file's name and, if it is text, the line. The caller frees it. */
static char *place_in(const Ply *ply) {
    return ply->format == PLY_ASCII ? g_strdup_printf("%s:%zu", ply->file, ply->line) : g_strdup(ply->file);
}

static bool read_element(Ply *ply, const PlyElement *element, Collected *collected, GError **error) {
    g_autofree guint8 *roles = g_new(guint8, element->properties->len);
    for (unsigned i = 0; i < element->properties->len; i++)
        roles[i] = role_of(element, &g_array_index(element->properties, PlyProperty, i));
    for (size_t row = 0; row < element->count && element->properties->len; row++) {
        if (read_row(ply, element, roles, collected, error))
            continue;
        g_autofree char *place = place_in(ply);
        g_prefix_error(error, "%s: %s %zu of %zu: ", place, element->name, row + 1, element->count);
        return false;
    }
    return true;
}

static bool check_declarations(const Ply *ply, size_t *vertex_count, GError **error) {
    unsigned declared[UNUSED + 1] = {0};
    unsigned elements = 0;
    for (unsigned i = 0; i < ply->elements->len; i++) {
        const PlyElement *element = &g_array_index(ply->elements, PlyElement, i);
        if (g_str_equal(element->name, "tristrips") && element->count)
            return refuse(error, "%s: triangle strips are not supported; export faces", ply->file);
        if (g_str_equal(element->name, "vertex")) {
            *vertex_count = element->count;
            elements++;
        }
        for (unsigned j = 0; j < element->properties->len; j++)
            declared[role_of(element, &g_array_index(element->properties, PlyProperty, j))]++;
    }
    if (elements != 1 || declared[POSITION] != 1 || declared[POSITION + 1] != 1 ||
        declared[POSITION + 2] != 1)
        return refuse(error, "%s: the header needs exactly one element \"vertex\" with x, y and z once each",
                      ply->file);
    return declared[CORNERS] == 1 ||
           refuse(error, "%s: the header needs one element \"face\" with a list \"vertex_indices\"",
                  ply->file);
}

/* No more vertices are counted than the file has bytes for. */
static bool check_headroom(const Ply *ply, size_t vertex_count, GError **error) {
    const size_t most = (size_t)(ply->end - ply->at) / 3;
    const bool fits = headroom_holds((double)MIN(vertex_count, most) * TRIANGLE_BYTES, "its mesh", error);
    g_prefix_error(error, "%s: ", ply->file);
    return fits;
}

/* Data after the last element means wrong counts or types, and so a mesh with parts missing. */
static bool check_end(Ply *ply, GError **error) {
    const char dos_end_of_file = 0x1a;
    while (ply->at < ply->end && (!*ply->at || g_ascii_isspace(*ply->at) || *ply->at == dos_end_of_file))
        if (!ply_pass_line_end(ply))
            ply->at++;
    g_autofree char *place = place_in(ply);
    return ply->at == ply->end || refuse(error, "%s: %zu bytes are left after all that the header declares",
                                         place, (size_t)(ply->end - ply->at));
}

static Mesh *triangulate(const char *file, Collected *collected, GError **error) {
    g_autoptr(Mesh) mesh = g_new0(Mesh, 1);
    g_autoptr(GArray) triangles = g_array_sized_new(false, false, sizeof(guint32), collected->corners->len);
    mesh->vertex_count = collected->vertex_count;
    mesh->positions = g_array_steal(collected->positions, NULL);
    mesh->uvs = collected->uvs->len ? g_array_steal(collected->uvs, NULL) : NULL;
    for (unsigned i = 0; i < collected->normals->len && !mesh->normals; i++)
        if (g_array_index(collected->normals, float, i) != 0)
            mesh->normals = g_array_steal(collected->normals, NULL);
    for (unsigned face = 0, first = 0; face < collected->face_sizes->len; face++) {
        guint32 size = g_array_index(collected->face_sizes, guint32, face);
        if (size >= 3 &&
            !polygon_triangulate(mesh->positions, &g_array_index(collected->corners, guint32, first), size,
                                 triangles, error)) {
            g_prefix_error(error, "%s: face %u of %u: ", file, face + 1, collected->face_sizes->len);
            return NULL;
        }
        first += size;
    }
    mesh->triangle_count = triangles->len / 3;
    mesh->indices = g_array_steal(triangles, NULL);
    return g_steal_pointer(&mesh);
}

Mesh *mesh_read_ply(const char *file, GError **error) {
    g_autoptr(GString) contents = contents_read_text(file, error);
    if (!contents)
        return NULL;
    g_auto(Ply) ply = {.file = file, .at = contents->str, .end = contents->str + contents->len};
    g_auto(Collected) collected = {.positions = g_array_new(false, false, sizeof(double)),
                                   .normals = g_array_new(false, false, sizeof(float)),
                                   .uvs = g_array_new(false, false, sizeof(float)),
                                   .corners = g_array_new(false, false, sizeof(guint32)),
                                   .face_sizes = g_array_new(false, false, sizeof(guint32))};
    if (!ply_read_header(&ply, error) || !check_declarations(&ply, &collected.vertex_count, error) ||
        !check_headroom(&ply, collected.vertex_count, error))
        return NULL;
    for (unsigned i = 0; i < ply.elements->len; i++)
        if (!read_element(&ply, &g_array_index(ply.elements, PlyElement, i), &collected, error))
            return NULL;
    if (collected.vertex_count && !collected.face_sizes->len) {
        refuse(error, "%s: the file has %zu vertices but no faces", file, collected.vertex_count);
        return NULL;
    }
    return check_end(&ply, error) ? triangulate(file, &collected, error) : NULL;
}
