/* Spheres; and disks, cylinders and parts of spheres, which become meshes of revolution about z. */
#include "formats/pbrt/shapes.h"

enum { SEGMENTS = 128 };

/* A ring at u = 0. */
typedef Vertex Ring;

/* In pbrt a mirror turns a quadric inside out, and exporters count on it. */
static void put_side(const Reader *reader, Statement *statement, cJSON *node) {
    pbrt_remove(statement, node, "flip");
    if (reader->now.reversed != (affine_determinant(reader->now.transform) < 0))
        cJSON_AddTrueToObject(node, "flip");
}

/* Returns the angle, in radians. The rings are widened so that their polygons have the area of circles. */
static double revolve(Statement *statement, cJSON *node, const Ring *rings, guint32 count) {
    const double angle = CLAMP(pbrt_number(statement, "phimax", 360), 0, 360) * G_PI / 180;
    const guint32 columns = (guint32)MAX(ceil(SEGMENTS * angle / (2 * G_PI)), 1);
    const double step = angle / columns, widening = step > 0 ? sqrt(step / sin(step)) : 1;
    Draft draft = draft_new();
    for (guint32 k = 0; k < count * (columns + 1); k++) {
        const Ring ring = rings[k / (columns + 1)];
        const double u = (double)(k % (columns + 1)) / columns, turn = fmod(u * angle, 2 * G_PI);
        const double c = cos(turn), s = sin(turn), radius = ring.position.x * widening;
        draft_vertex(&draft, (Vertex){{radius * c, radius * s, ring.position.z},
                                      {ring.normal.x * c, ring.normal.x * s, ring.normal.z},
                                      u,
                                      ring.v});
    }
    draft_grid(&draft, columns, count - 1);
    pbrt_put(statement, node, "type", cJSON_CreateString("mesh"), NULL);
    pbrt_put_mesh(node, draft_finish(&draft, rings[0].normal.x != 0 || count > 2, true));
    put_side(statement->reader, statement, node);
    return angle;
}

void pbrt_sphere(Reader *reader, Statement *statement, cJSON *node) {
    const double radius = pbrt_nonnegative(statement, "radius", 1);
    const double ends[] = {pbrt_number(statement, "zmin", -radius), pbrt_number(statement, "zmax", radius)};
    const double low = CLAMP(fmin(ends[0], ends[1]), -radius, radius),
                 high = CLAMP(fmax(ends[0], ends[1]), -radius, radius);
    double angle = 2 * G_PI;
    if (radius == 0 || (low == -radius && high == radius && pbrt_number(statement, "phimax", 360) >= 360)) {
        pbrt_copy(statement, node, "radius", "radius", 1);
        pbrt_put(statement, node, "pole", cJSON_CreateStringReference("z"), NULL);
        put_side(reader, statement, node);
    } else {
        Ring rings[SEGMENTS / 2 + 1];
        for (size_t k = 0; k < G_N_ELEMENTS(rings); k++) {
            const double v = 2.0 * (double)k / SEGMENTS,
                         polar = (1 - v) * acos(low / radius) + v * acos(high / radius);
            const sheaf_dvec3 normal = {sin(polar), 0, cos(polar)};
            rings[k] = (Ring){dvec3_scale(normal, radius), normal, 0, v};
        }
        angle = revolve(statement, node, rings, G_N_ELEMENTS(rings));
    }
    pbrt_attach_light(reader, statement, node, angle * radius * (high - low));
}

void pbrt_disk(Reader *reader, Statement *statement, cJSON *node) {
    const double height = pbrt_number(statement, "height", 0),
                 outer = pbrt_nonnegative(statement, "radius", 1);
    const double inner = fmin(pbrt_nonnegative(statement, "innerradius", 0), outer);
    const Ring rings[] = {{{outer, 0, height}, .v = 0}, {{inner, 0, height}, .v = 1}};
    pbrt_attach_light(reader, statement, node,
                      revolve(statement, node, rings, 2) * (outer * outer - inner * inner) / 2);
}

void pbrt_cylinder(Reader *reader, Statement *statement, cJSON *node) {
    const double radius = pbrt_nonnegative(statement, "radius", 1);
    const double ends[] = {pbrt_number(statement, "zmin", -1), pbrt_number(statement, "zmax", 1)};
    const Ring rings[] = {{{radius, 0, fmin(ends[0], ends[1])}, {1, 0, 0}, .v = 0},
                          {{radius, 0, fmax(ends[0], ends[1])}, {1, 0, 0}, .v = 1}};
    pbrt_attach_light(reader, statement, node,
                      revolve(statement, node, rings, 2) * radius * fabs(ends[1] - ends[0]));
}
