/* Curves, as strips and tubes of triangles. Hair comes as many thousands in a row, which share one mesh. */
#include <sheaf/maths/sampling.h>

#include "formats/pbrt/shapes.h"

enum { MOST_STEPS = 16, FLAT_SIDES = 4, ROUND_SIDES = 8, MOST_TRIANGLES = 1 << 25 };

typedef struct {
    sheaf_dvec3 points[4]; /* of a cubic Bezier curve */
    double widths[2];
    sheaf_dvec3 normals[2]; /* of a ribbon */
    guint32 sides;          /* 1 for a ribbon */
} Segment;

static void find_points(const double *numbers, size_t degree, bool spline, sheaf_dvec3 *points) {
    /* In sixths, by degree and basis. */
    static const double weights[2][2][4][4] = {
        {{{6}, {2, 4}, {0, 4, 2}, {0, 0, 6}}, {{3, 3}, {1, 5}, {0, 5, 1}, {0, 3, 3}}},
        {{{6}, {0, 6}, {0, 0, 6}, {0, 0, 0, 6}}, {{1, 4, 1}, {0, 4, 2}, {0, 2, 4}, {0, 1, 4, 1}}}};
    for (size_t i = 0; i < 4; i++) {
        points[i] = dvec3_all(0);
        for (size_t j = 0; j <= MIN(degree, 3); j++)
            points[i] =
                dvec3_step(points[i], triple_at(numbers + 3 * j), weights[degree == 3][spline][i][j] / 6);
    }
}

/* So many that no chord is further from the curve than a quarter of its width, and a ribbon turns smoothly.
 */
static guint32 count_steps(const Segment *segment) {
    const sheaf_dvec3 *p = segment->points;
    const double bend = fmax(dvec3_length(dvec3_step(dvec3_add(p[0], p[2]), p[1], -2)),
                             dvec3_length(dvec3_step(dvec3_add(p[1], p[3]), p[2], -2)));
    const double turn = dvec3_length(dvec3_sub(segment->normals[0], segment->normals[1]));
    const double steps = fmax(sqrt(12 * bend / fmax(segment->widths[0], segment->widths[1])) / 2, 8 * turn);
    return steps > 1 ? (guint32)fmin(ceil(steps), MOST_STEPS) : 1;
}

/* A polygon's mean width is its perimeter over pi. */
static void add_ring(Draft *draft, const Segment *segment, sheaf_dvec3 centre, sheaf_dvec3 heading,
                     sheaf_dvec3 across, double t) {
    const double width = (1 - t) * segment->widths[0] + t * segment->widths[1],
                 half_turn = G_PI / segment->sides;
    const sheaf_dvec3 third = dvec3_cross(across, heading);
    for (guint32 k = 0; k <= segment->sides; k++) {
        const double v = (double)k / segment->sides, angle = 2 * half_turn * (k % segment->sides);
        const sheaf_dvec3 spoke = dvec3_blend(across, cos(angle), third, -sin(angle));
        draft_vertex(draft, segment->sides == 1
                                ? (Vertex){dvec3_step(centre, third, (0.5 - v) * width), across, t, v}
                                : (Vertex){dvec3_step(centre, spoke, width / 2 * half_turn / sin(half_turn)),
                                           spoke, t, v});
    }
}

static void add_segment(Draft *draft, const Segment *segment, sheaf_dvec3 *across) {
    const sheaf_dvec3 *p = segment->points;
    const guint32 steps = count_steps(segment);
    if (!isnormal(dvec3_length(dvec3_sub(p[3], p[0])) + dvec3_length(dvec3_sub(p[2], p[1]))))
        return;
    for (guint32 step = 0; step <= steps; step++) {
        const double t = (double)step / steps, s = 1 - t;
        const sheaf_dvec3 before = dvec3_step(dvec3_blend(p[0], s * s, p[1], 2 * s * t), p[2], t * t);
        const sheaf_dvec3 after = dvec3_step(dvec3_blend(p[1], s * s, p[2], 2 * s * t), p[3], t * t);
        sheaf_dvec3 heading = dvec3_unit(dvec3_step(dvec3_sub(after, before), dvec3_sub(p[3], p[0]), 1e-6));
        heading = isnormal(dvec3_length(heading)) ? heading : dvec3_of(0, 0, 1);
        *across = dvec3_across(
            segment->sides == 1 ? dvec3_blend(segment->normals[0], s, segment->normals[1], t) : *across,
            heading);
        *across = dvec3_length(*across) > 1e-6 ? dvec3_unit(*across)
                                               : vec3_widen(sheaf_frame_about(dvec3_narrow(heading)).u);
        add_ring(draft, segment, dvec3_blend(before, s, after, t), heading, *across, t);
    }
    draft_grid(draft, segment->sides, steps);
}

static guint32 read_sides(Statement *statement) {
    const char *type = pbrt_string(statement, "type", "flat");
    if (g_str_equal(type, "ribbon"))
        return 1;
    if (!g_str_equal(type, "flat") && !g_str_equal(type, "cylinder"))
        statement_fail(statement, pbrt_line(statement, "type"),
                       "a curve is \"flat\", \"cylinder\" or \"ribbon\", not \"%s\"", type);
    return *type == 'f' ? FLAT_SIDES : ROUND_SIDES;
}

/* 0 after a failure. */
static size_t count_segments(Statement *statement, const Parameter *points, double degree,
                             const char *basis) {
    const bool spline = g_str_equal(basis, "bspline");
    const size_t count = points && points->numbers->len % 3 == 0 ? points->numbers->len / 3 : 0;
    if ((degree != 2 && degree != 3) || !(spline || g_str_equal(basis, "bezier")))
        statement_fail(statement, statement->line,
                       "a curve has the degree 2 or 3, and the basis \"bezier\" or \"bspline\"");
    else if (count <= (size_t)degree || (!spline && (count - 1) % (size_t)degree))
        statement_fail(statement, pbrt_line(statement, "P"),
                       "%zu points do not make whole segments of this curve", count);
    if (statement->error)
        return 0;
    return spline ? count - (size_t)degree : (count - 1) / (size_t)degree;
}

static void add_curve(Draft *draft, Statement *statement) {
    const Parameter *points = pbrt_find(statement, "P", VALUE_NUMBER, 0);
    const char *basis = pbrt_string(statement, "basis", "bezier");
    const double degree = pbrt_number(statement, "degree", 3),
                 width = pbrt_nonnegative(statement, "width", 1);
    const double first = pbrt_nonnegative(statement, "width0", width),
                 last = pbrt_nonnegative(statement, "width1", width);
    const size_t count = count_segments(statement, points, degree, basis);
    Segment segment = {.sides = read_sides(statement)};
    const Parameter *normals =
        pbrt_find(statement, "N", VALUE_NUMBER, segment.sides == 1 ? 3 * ((unsigned)count + 1) : 0);
    if (segment.sides == 1 && !normals)
        statement_fail(statement, statement->line, "a ribbon needs \"normal N\" at the ends of its segments");
    pbrt_ignore(statement, "splitdepth");
    sheaf_dvec3 across = dvec3_all(0);
    for (size_t k = 0; k < count && !statement->error; k++) {
        const bool spline = g_str_equal(basis, "bspline");
        find_points(parameter_numbers(points) + 3 * k * (spline ? 1 : (size_t)degree), (size_t)degree, spline,
                    segment.points);
        for (size_t end = 0; end < 2; end++) {
            segment.widths[end] = first + (last - first) * (double)(k + end) / (double)count;
            if (segment.sides == 1 && normals)
                segment.normals[end] = dvec3_unit(triple_at(parameter_numbers(normals) + 3 * (k + end)));
        }
        add_segment(draft, &segment, &across);
        if (draft->indices->len > 3 * MOST_TRIANGLES)
            statement_fail(statement, statement->line, "the curves up to here make more than %d triangles",
                           MOST_TRIANGLES);
    }
}

void pbrt_end_curves(Reader *reader) {
    if (reader->curves.node)
        pbrt_put_mesh(g_steal_pointer(&reader->curves.node), draft_finish(&reader->curves.draft, true, true));
}

void pbrt_curve(Reader *reader, Statement *statement, cJSON *node) {
    reader->curves.node = node;
    reader->curves.draft = draft_new();
    add_curve(&reader->curves.draft, statement);
    pbrt_attach_light(reader, statement, node, NAN);
    if (pbrt_has(statement, "alpha"))
        pbrt_end_curves(reader);
}

bool pbrt_join_curve(Reader *reader, Statement *statement) {
    const bool joins =
        reader->curves.node && g_str_equal(statement->names[0], "curve") && !pbrt_has(statement, "alpha");
    if (joins)
        add_curve(&reader->curves.draft, statement);
    else
        pbrt_end_curves(reader);
    return joins;
}
