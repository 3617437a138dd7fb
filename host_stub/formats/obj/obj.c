/* Wavefront OBJ. The faces of each material become one mesh. */
#include <math.h>

#include "formats/draft.h"
#include "formats/obj/lines.h"
#include "formats/polygon.h"

enum { POSITION, UV, NORMAL, KINDS };
enum { LONGEST_SEARCH = 16 }; /* for a vertex to share, among those of one position */

typedef struct {
    char *material; /* "" for none */
    unsigned line;
    Draft draft;
    GArray *smoothed; /* the vertices whose normals are to be found */
    bool has_normals, has_uvs;
} Part;

/* Indices count from 1, and 0 is none. A corner without a normal has minus its smoothing group there. */
typedef struct {
    gint64 indices[KINDS];
    const Part *part;
    guint32 vertex, before; /* in the part; and 1 + the place of the corner before it with that position */
} Corner;

typedef struct {
    Lines lines;
    Model *model;
    bool dressed;
    GArray *lists[KINDS]; /* of sheaf_dvec3 */
    GArray *corners, *latest, *face;
    GPtrArray *parts;
    GHashTable *by_material, *materials;
    Part *part;
    gint64 smoothing;
} Obj;

static void use_material(Obj *obj, const char *name) {
    obj->part = g_hash_table_lookup(obj->by_material, name);
    if (obj->part)
        return;
    const Part part = {g_strdup(name), obj->lines.line, draft_new(),
                       g_array_new(false, false, sizeof(guint32))};
    obj->part = g_memdup2(&part, sizeof part);
    g_ptr_array_add(obj->parts, obj->part);
    g_hash_table_insert(obj->by_material, part.material, obj->part);
}

/* Exporters write that for a vertex that has only degenerate faces, in the words of their C library. */
static bool at_nan(Lines *lines) {
    g_autofree char *rest = lines_rest(lines);
    return g_regex_match_simple("^[-+]?(nan|inf|1\\.#)", rest, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void read_entry(Obj *obj, size_t kind) {
    double numbers[3] = {0};
    const unsigned least = kind == UV ? 1 : 3;
    const unsigned count = lines_numbers(&obj->lines, 0, 3, numbers);
    if (count < 3 && kind != POSITION && lines_has_more(&obj->lines) && at_nan(&obj->lines))
        numbers[0] = numbers[1] = 0;
    else if (count < least || (count < 3 && lines_has_more(&obj->lines)))
        lines_numbers(&obj->lines, 1, 1, numbers); /* which says what is there */
    g_array_append_vals(obj->lists[kind], numbers, 1);
    g_array_set_size(obj->latest, obj->lists[POSITION]->len);
}

/* 0 if there is none. */
static gint64 read_index(Obj *obj, size_t kind) {
    static const char *const nouns[] = {"vertex", "texture coordinate", "normal"};
    Lines *lines = &obj->lines;
    const bool backward = lines->at < lines->end && *lines->at == '-';
    const char *first = lines->at += backward || (lines->at < lines->end && *lines->at == '+');
    const gint64 count = obj->lists[kind]->len;
    gint64 number = 0;
    for (; lines->at < lines->end && g_ascii_isdigit(*lines->at) && number < G_MAXUINT32; lines->at++)
        number = 10 * number + (*lines->at - '0');
    if (lines->at > first && (number < 1 || number > count))
        lines_fail(lines,
                   "there is no %s %s%" G_GINT64_FORMAT " among the %" G_GINT64_FORMAT
                   " so far, which count from 1",
                   nouns[kind], backward ? "-" : "", number, count);
    return backward && number ? count + 1 - number : number;
}

static sheaf_dvec3 entry_of(const Obj *obj, const Corner *corner, size_t kind) {
    return corner->indices[kind] > 0 ? g_array_index(obj->lists[kind], sheaf_dvec3, corner->indices[kind] - 1)
                                     : dvec3_all(0);
}

static guint32 vertex_of(Obj *obj, Corner corner) {
    guint32 *latest = &g_array_index(obj->latest, guint32, corner.indices[POSITION] - 1);
    Part *part = obj->part;
    for (guint32 place = *latest, tries = 0; place && tries < LONGEST_SEARCH; tries++) {
        const Corner *known = &g_array_index(obj->corners, Corner, place - 1);
        if (known->part == part && known->indices[UV] == corner.indices[UV] &&
            known->indices[NORMAL] == corner.indices[NORMAL])
            return known->vertex;
        place = known->before;
    }
    const sheaf_dvec3 uv = entry_of(obj, &corner, UV);
    corner.vertex = draft_vertex(
        &part->draft, (Vertex){entry_of(obj, &corner, POSITION), entry_of(obj, &corner, NORMAL), uv.x, uv.y});
    corner.before = *latest;
    *latest = g_array_append_val(obj->corners, corner)->len;
    if (corner.indices[NORMAL] < 0)
        g_array_append_val(part->smoothed, corner.vertex);
    part->has_normals |= corner.indices[NORMAL] != 0;
    part->has_uvs |= corner.indices[UV] != 0;
    return corner.vertex;
}

static void read_face(Obj *obj) {
    Lines *lines = &obj->lines;
    g_array_set_size(obj->face, 0);
    while (lines_has_more(lines)) {
        Corner corner = {{read_index(obj, POSITION)}, obj->part};
        for (size_t kind = UV; kind < KINDS && lines->at < lines->end && *lines->at == '/'; kind++) {
            lines->at++;
            corner.indices[kind] = read_index(obj, kind);
        }
        if (!corner.indices[POSITION] ||
            (lines->at < lines->end && !g_ascii_isspace(*lines->at) && *lines->at != '#'))
            lines_fail(lines, "a corner of a face is written like 7, 7/2, 7//3 or 7/2/3");
        if (lines->error)
            return;
        corner.indices[NORMAL] = corner.indices[NORMAL] ? corner.indices[NORMAL] : -obj->smoothing;
        g_array_append_vals(obj->face, &(guint32){vertex_of(obj, corner)}, 1);
    }
    g_autoptr(GError) error = NULL;
    Draft *draft = &obj->part->draft;
    if (obj->face->len < 3)
        lines_fail(lines, "a face needs three corners; is the file cut short?");
    else if (!polygon_triangulate((void *)draft->positions->data, (void *)obj->face->data, obj->face->len,
                                  draft->indices, &error))
        lines_fail(lines, "%s", error->message);
}

/* One name that may hold spaces, or else several. */
static void read_libraries(Obj *obj) {
    g_autofree char *rest = lines_rest(&obj->lines);
    g_autofree char *whole = model_path(obj->lines.file, rest);
    g_auto(GStrv) names = g_strsplit_set(rest, " \t", g_file_test(whole, G_FILE_TEST_EXISTS) ? 1 : -1);
    for (char **name = names; *name && !obj->lines.error; name++) {
        g_autofree char *file = model_path(obj->lines.file, *name);
        if (!g_file_test(file, G_FILE_TEST_EXISTS))
            lines_fail(&obj->lines,
                       "cannot find the file \"%s\"; to do without it, give the shape a \"material\"", whole);
        else if (**name)
            mtl_read(file, obj->model, obj->materials, &obj->lines.error);
    }
}

static void read_line(Obj *obj) {
    static const char *const harmless[] = {
        "o",      "g",      "p",     "l",        "vp",       "mg",    "usemtl",     "mtllib",
        "usemap", "maplib", "bevel", "c_interp", "d_interp", "lod",   "shadow_obj", "trace_obj",
        "cstype", "deg",    "bmat",  "step",     "curv",     "curv2", "parm",       "trim",
        "hole",   "scrv",   "sp",    "end",      "con",      "ctech", "stech",      NULL};
    Lines *lines = &obj->lines;
    if (lines_take(lines, "v")) {
        read_entry(obj, POSITION);
    } else if (lines_take(lines, "f") || lines_take(lines, "fo")) {
        read_face(obj);
    } else if (lines_take(lines, "vt")) {
        read_entry(obj, UV);
    } else if (lines_take(lines, "vn")) {
        read_entry(obj, NORMAL);
    } else if (lines_take(lines, "s")) {
        double group = lines_take(lines, "on");
        lines_numbers(lines, 0, 1, &group);
        obj->smoothing = (gint64)CLAMP(group, 0, 1e15);
    } else if (obj->dressed && lines_take(lines, "usemtl")) {
        g_autofree char *name = lines_name(lines);
        use_material(obj, name);
    } else if (obj->dressed && lines_take(lines, "mtllib")) {
        read_libraries(obj);
    } else if (lines_take(lines, "surf")) {
        lines_fail(lines, "free-form surfaces are not supported; export polygons");
    } else {
        lines_pass_over(lines, harmless);
    }
}

static void finish_part(Obj *obj, Part *part) {
    cJSON *material = g_hash_table_lookup(obj->materials, part->material);
    Mesh *mesh = draft_finish(&part->draft, part->has_normals, part->has_uvs || material);
    g_ptr_array_add(obj->model->meshes, mesh);
    g_autofree sheaf_vec3 *means = part->smoothed->len ? (sheaf_vec3 *)mesh_mean_normals(mesh) : NULL;
    for (guint i = 0; i < part->smoothed->len; i++) {
        const guint32 vertex = g_array_index(part->smoothed, guint32, i);
        ((sheaf_vec3 *)mesh->normals)[vertex] = means[vertex];
    }
    if (mesh->triangle_count)
        g_array_append_vals(obj->model->parts, &(ModelPart){mesh, material, AFFINE_IDENTITY}, 1);
    if (mesh->triangle_count && *part->material && !material && !obj->lines.error)
        say("%s:%u: warning: no material is named \"%s\", so its faces are grey", obj->lines.file, part->line,
            part->material);
    g_array_unref(part->smoothed);
    g_free(part->material);
}

Model *model_read_obj(const char *file, bool dressed, GError **error) {
    g_autoptr(Model) model = model_new();
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(sheaf_dvec3));
    g_autoptr(GArray) uvs = g_array_new(false, false, sizeof(sheaf_dvec3));
    g_autoptr(GArray) normals = g_array_new(false, false, sizeof(sheaf_dvec3));
    g_autoptr(GArray) corners = g_array_new(false, false, sizeof(Corner));
    g_autoptr(GArray) latest = g_array_new(false, true, sizeof(guint32));
    g_autoptr(GArray) face = g_array_new(false, false, sizeof(guint32));
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_material = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) materials = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Obj obj = {lines_open(file), model,    dressed, {positions, uvs, normals}, corners, latest, face, parts,
               by_material,      materials};
    use_material(&obj, "");
    while (lines_next(&obj.lines))
        read_line(&obj);
    for (guint i = 0; i < parts->len; i++)
        finish_part(&obj, parts->pdata[i]);
    if (!obj.lines.error && !model->parts->len)
        refuse(&obj.lines.error, "%s: the file has no faces", file);
    const bool read = !obj.lines.error || refuse(error, "%s", obj.lines.error->message);
    lines_clear(&obj.lines);
    return read ? g_steal_pointer(&model) : NULL;
}
