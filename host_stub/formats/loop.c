/* Loop's subdivision surfaces. An edge that does not have exactly two triangles is a border. */
#include "formats/draft.h"

typedef struct {
    guint32 ends[2], triangles;
    sheaf_dvec3 wings; /* the sum of the corners opposite */
} Edge;

/* A vertex's neighbours: all, and those along borders. */
typedef struct {
    guint32 count, border_count;
    sheaf_dvec3 sum, border_sum;
} Ring;

static sheaf_dvec3 *points_of(const Mesh *mesh) {
    return (sheaf_dvec3 *)mesh->positions;
}

/* `sides` gets the edge that follows each corner. */
static GArray *find_edges(const Mesh *mesh, guint32 *sides) {
    g_autoptr(GHashTable) numbers = edges_new();
    GArray *edges = g_array_new(false, false, sizeof(Edge));
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const guint32 *triangle = mesh->indices + corner / 3 * 3;
        const Edge fresh = {{triangle[corner % 3], triangle[(corner + 1) % 3]}};
        sides[corner] = edge_number(numbers, fresh.ends[0], fresh.ends[1], edges->len);
        if (sides[corner] == edges->len)
            g_array_append_val(edges, fresh);
        Edge *edge = &g_array_index(edges, Edge, sides[corner]);
        edge->triangles++;
        edge->wings = dvec3_add(edge->wings, points_of(mesh)[triangle[(corner + 2) % 3]]);
    }
    return edges;
}

static sheaf_dvec3 relaxed(sheaf_dvec3 point, Ring ring, bool to_limit) {
    if (ring.border_count) {
        const double share = (to_limit ? 0.4 : 0.25) / ring.border_count;
        return dvec3_blend(point, 1 - share * ring.border_count, ring.border_sum, share);
    }
    if (!ring.count)
        return point;
    const double step = ring.count == 3 ? 3.0 / 16 : 3.0 / (8 * ring.count);
    const double share = to_limit ? 1 / (ring.count + 3 / (8 * step)) : step;
    return dvec3_blend(point, 1 - share * ring.count, ring.sum, share);
}

static void relax(const Mesh *mesh, const GArray *edges, bool to_limit, sheaf_dvec3 *moved) {
    g_autofree Ring *rings = g_new0(Ring, mesh->vertex_count);
    for (size_t k = 0; k < (size_t)2 * edges->len; k++) {
        const Edge *edge = &g_array_index(edges, Edge, k / 2);
        const sheaf_dvec3 other = points_of(mesh)[edge->ends[1 - k % 2]];
        Ring *ring = &rings[edge->ends[k % 2]];
        ring->count++;
        ring->sum = dvec3_add(ring->sum, other);
        ring->border_count += edge->triangles != 2;
        ring->border_sum = dvec3_step(ring->border_sum, other, edge->triangles != 2);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        moved[i] = relaxed(points_of(mesh)[i], rings[i], to_limit);
}

static void split(Mesh *mesh, const GArray *edges, const guint32 *sides) {
    const guint32 old = (guint32)mesh->vertex_count;
    sheaf_dvec3 *points = g_new(sheaf_dvec3, old + edges->len);
    guint32 *indices = g_new(guint32, 12 * mesh->triangle_count);
    relax(mesh, edges, false, points);
    for (guint k = 0; k < edges->len; k++) {
        const Edge *edge = &g_array_index(edges, Edge, k);
        const double wing = edge->triangles == 2 ? 0.125 : 0;
        const sheaf_dvec3 ends = dvec3_add(points_of(mesh)[edge->ends[0]], points_of(mesh)[edge->ends[1]]);
        points[old + k] = dvec3_blend(ends, 0.5 - wing, edge->wings, wing);
    }
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        guint32 *four = indices + corner / 3 * 12, *own = four + corner % 3 * 3;
        own[0] = mesh->indices[corner];
        own[1] = four[9 + corner % 3] = old + sides[corner];
        own[2] = old + sides[corner / 3 * 3 + (corner + 2) % 3];
    }
    g_free(mesh->positions);
    g_free(mesh->indices);
    *mesh = (Mesh){old + edges->len, 4 * mesh->triangle_count, (double *)points, .indices = indices};
}

void mesh_subdivide(Mesh *mesh, unsigned levels) {
    for (unsigned level = 0; level <= levels; level++) {
        g_autofree guint32 *sides = g_new0(guint32, 3 * mesh->triangle_count);
        g_autoptr(GArray) edges = find_edges(mesh, sides);
        if (level < levels)
            split(mesh, edges, sides);
        else
            relax(mesh, edges, true, points_of(mesh));
    }
    mesh->normals = mesh_mean_normals(mesh);
}
