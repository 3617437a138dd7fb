/* The container, the nodes and the meshes. */
#include <math.h>
#include <string.h>

#include "formats/contents.h"
#include "formats/draft.h"
#include "formats/gltf/gltf.h"
#include "formats/read.h"

enum { TRIANGLES = 4, STRIP, FAN, DEEPEST_NODE = 256, MOST_PARTS = 1 << 22 };

static const char *const understood[] = {"KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
                                         "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
                                         "KHR_materials_transmission", "KHR_materials_unlit",
                                         "KHR_materials_volume",       "KHR_mesh_quantization",
                                         "KHR_texture_transform",      NULL};

static double *read_attribute(Gltf *gltf, const cJSON *primitive, const char *name, size_t width,
                              size_t vertices) {
    const cJSON *index = member(member(primitive, "attributes"), name);
    size_t count = 0;
    double *values = gltf_values(gltf, index, width, &count);
    if (values && count != vertices)
        gltf_fail(gltf, index, "a mesh of %zu positions has %zu of %s", vertices, count, name);
    return values;
}

static void add_triangles(Gltf *gltf, const cJSON *primitive, size_t mode, Draft *draft) {
    size_t count = 0;
    g_autofree double *indices = gltf_values(gltf, member(primitive, "indices"), 1, &count);
    count = indices ? count : draft_count(draft);
    if (mode == TRIANGLES && count % 3)
        gltf_fail(gltf, primitive, "%zu corners do not make whole triangles", count);
    for (size_t i = 0; i + 3 <= count && !gltf->error; i += mode == TRIANGLES ? 3 : 1) {
        const size_t odd = mode == STRIP && i % 2, places[] = {mode == FAN ? 0 : i, i + 1 + odd, i + 2 - odd};
        guint32 corners[3] = {0};
        for (size_t k = 0; k < 3; k++) {
            const double index = indices ? indices[places[k]] : (double)places[k];
            if (index >= 0 && index < draft_count(draft))
                corners[k] = (guint32)index;
            else
                gltf_fail(gltf, primitive, "there is no vertex %.10g among the %u, which count from 0", index,
                          draft_count(draft));
        }
        g_array_append_vals(draft->indices, corners, 3);
    }
}

static sheaf_dvec3 triple_of(const double *values, size_t i) {
    return values ? dvec3_of(values[3 * i], values[3 * i + 1], values[3 * i + 2]) : dvec3_all(0);
}

static Mesh *read_primitive(Gltf *gltf, const cJSON *primitive, int set) {
    const size_t mode = gltf_count(gltf, primitive, "mode", TRIANGLES);
    const cJSON *attributes = member(primitive, "attributes");
    const bool surface = mode >= TRIANGLES && mode <= FAN;
    size_t count = 0;
    g_autofree char *coordinates = g_strdup_printf("TEXCOORD_%d", MAX(set, 0));
    g_autofree double *positions = gltf_values(gltf, member(attributes, "POSITION"), 3, &count);
    g_autofree double *normals = read_attribute(gltf, primitive, "NORMAL", 3, count);
    g_autofree double *uvs = read_attribute(gltf, primitive, coordinates, 2, count);
    if (!surface)
        gltf_warn(gltf, "points and lines are left out");
    if (member(attributes, "COLOR_0"))
        gltf_warn(gltf, "the colours of vertices are left out");
    if (member(attributes, "JOINTS_0") || member(primitive, "targets"))
        gltf_warn(gltf, "meshes are shown at rest, without their skins and morph targets");
    Draft draft = draft_new();
    for (size_t i = 0; i < count && !gltf->error; i++) {
        if (!isfinite(dvec3_length(triple_of(positions, i))))
            gltf_fail(gltf, primitive, "the position of vertex %zu is not finite", i);
        draft_vertex(&draft, (Vertex){triple_of(positions, i), triple_of(normals, i), uvs ? uvs[2 * i] : 0,
                                      uvs ? 1 - uvs[2 * i + 1] : 0});
    }
    if (surface && positions)
        add_triangles(gltf, primitive, mode, &draft);
    return draft_finish(&draft, normals, uvs || set >= 0);
}

static void add_mesh(Gltf *gltf, const cJSON *mesh, Affine transform, bool dressed) {
    for (const cJSON *primitive = gltf_list(gltf, mesh, "primitives"); primitive && !gltf->error;
         primitive = primitive->next) {
        const cJSON *material = dressed ? gltf_entry(gltf, "materials", member(primitive, "material")) : NULL;
        ModelPart part = {g_hash_table_lookup(gltf->made, primitive),
                          dressed ? gltf_material(gltf, material) : NULL, transform};
        if (!part.mesh) {
            part.mesh = read_primitive(gltf, primitive, gltf_coordinate_set(gltf, material));
            g_ptr_array_add(gltf->model->meshes, (void *)part.mesh);
            g_hash_table_insert(gltf->made, (void *)primitive, (void *)part.mesh);
        }
        if (g_array_append_val(gltf->model->parts, part)->len > MOST_PARTS)
            gltf_fail(gltf, mesh, "the scene has more than %d primitives", MOST_PARTS);
    }
}

static Affine transform_of(Gltf *gltf, const cJSON *node) {
    double m[16] = {[0] = 1, [5] = 1, [10] = 1}, shift[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[] = {1, 1, 1};
    gltf_numbers(gltf, node, "matrix", 16, m);
    gltf_numbers(gltf, node, "translation", 3, shift);
    gltf_numbers(gltf, node, "rotation", 4, turn);
    gltf_numbers(gltf, node, "scale", 3, scale);
    if (member(node, "matrix"))
        return (Affine){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[12], m[13], m[14]}};
    const sheaf_dvec3 axis = triple_of(turn, 0);
    Affine map = affine_scaling(triple_of(scale, 0));
    if (isnormal(dvec3_length(axis)))
        map = affine_then(map,
                          affine_rotation(atan2(dvec3_length(axis), turn[3]) * 360 / G_PI, dvec3_unit(axis)));
    map.shift = triple_of(shift, 0);
    return map;
}

static void add_nodes(Gltf *gltf, const cJSON *first, Affine outer, bool dressed, unsigned depth) {
    for (const cJSON *index = first; index && !gltf->error; index = index->next) {
        const cJSON *node = gltf_entry(gltf, "nodes", index);
        if (node && !g_hash_table_add(gltf->made, (void *)node))
            gltf_fail(gltf, index, "node %d has two parents, or lies below itself", index->valueint);
        if (depth > DEEPEST_NODE)
            gltf_fail(gltf, index, "nodes nest more than %d deep", DEEPEST_NODE);
        const Affine transform = affine_then(transform_of(gltf, node), outer);
        if (affine_determinant(transform) != 0) /* a scale of 0 hides a node */
            add_mesh(gltf, gltf_entry(gltf, "meshes", member(node, "mesh")), transform, dressed);
        add_nodes(gltf, gltf_list(gltf, node, "children"), transform, dressed, depth + 1);
    }
}

static void read_root(Gltf *gltf, bool dressed) {
    const cJSON *root = gltf->tree->root;
    if (!g_str_has_prefix(gltf_string(gltf, member(root, "asset"), "version"), "2"))
        gltf_fail(gltf, root, "not a file of glTF 2, whose \"asset\" has the \"version\" \"2.0\"");
    for (const cJSON *name = gltf_list(gltf, root, "extensionsRequired"); cJSON_IsString(name);
         name = name->next)
        if (!g_strv_contains(understood, name->valuestring) &&
            !g_str_equal(name->valuestring, "KHR_lights_punctual"))
            gltf_fail(gltf, name, "the extension %s is not supported; export without it", name->valuestring);
    for (const cJSON *name = gltf_list(gltf, root, "extensionsUsed"); cJSON_IsString(name) && !gltf->error;
         name = name->next) {
        g_autofree char *warning = g_strdup_printf("the extension %s is left out", name->valuestring);
        if (!g_strv_contains(understood, name->valuestring))
            gltf_warn(gltf, warning);
    }
    const cJSON *scene = member(root, "scene") ? gltf_entry(gltf, "scenes", member(root, "scene"))
                                               : gltf_list(gltf, root, "scenes");
    add_nodes(gltf, gltf_list(gltf, scene, "nodes"), AFFINE_IDENTITY, dressed, 0);
    if (!gltf->model->parts->len)
        gltf_fail(gltf, root, "the file has no scene with a mesh");
}

/* The chunk of a .glb file that begins at an offset, which it moves on. NULL if it is not all there. */
static GBytes *next_chunk(GBytes *file, size_t *offset) {
    enum { HEADER = 8 };
    guint32 length = 0;
    const void *header = g_bytes_get_region(file, HEADER, *offset, 1);
    if (header)
        memcpy(&length, header, sizeof length);
    length = GUINT32_FROM_LE(length);
    *offset += HEADER + (size_t)length;
    return *offset <= g_bytes_get_size(file) ? g_bytes_new_from_bytes(file, *offset - length, length) : NULL;
}

static Tree *read_container(const char *file, GBytes **chunk, GError **error) {
    GString *contents = contents_read_text(file, error);
    if (!contents)
        return NULL;
    const bool binary = g_str_has_prefix(contents->str, "glTF");
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(contents);
    size_t offset = 12, size = 0;
    g_autoptr(GBytes) json = binary ? next_chunk(bytes, &offset) : g_bytes_ref(bytes);
    const bool more = binary && offset < g_bytes_get_size(bytes);
    *chunk = more ? next_chunk(bytes, &offset) : NULL;
    if (!json || (more && !*chunk)) {
        refuse(error, "%s: the file is cut short", file);
        return NULL;
    }
    const char *text = g_bytes_get_data(json, &size);
    while (size && !text[size - 1]) /* some exporters pad with these */
        size--;
    return tree_from_json(size ? text : "", size, file, error);
}

Model *model_read_gltf(const char *file, bool dressed, GError **error) {
    g_autoptr(GBytes) chunk = NULL;
    g_autoptr(Tree) tree = read_container(file, &chunk, error);
    if (!tree)
        return NULL;
    g_autoptr(Model) model = model_new();
    g_autoptr(GHashTable) sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) buffers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gltf gltf = {tree, model, chunk, sections, buffers, made, warned};
    read_root(&gltf, dressed);
    if (!gltf.error)
        return g_steal_pointer(&model);
    g_propagate_error(error, gltf.error);
    return NULL;
}
