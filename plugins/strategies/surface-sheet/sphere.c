/* Crossings on a sphere. A camera sheet cuts it in an ellipse, each half of which is a rational Bezier curve.
 * Along that, the hourglass's equation is a quartic, whose Bernstein coefficients tell where its roots are.
 */
#include "sheet.h"

enum {
    MOST_ARCS = SHEAF_BATCH / 4, /* so that their roots fit in a batch */
    MOST_HALVINGS = 40,
};

static const double ARC_WORK = 30, ROOT_WORK = 140; /* nanoseconds */

/* A receiver, as the unit sphere that `stretch` and `centre` put in the frame of the ball's centre. */
typedef struct {
    sheaf_revolution line;
    sheaf_mat3 stretch;
    sheaf_dvec3 centre;
} Frame;

/* On the unit sphere: middle + (along (1 - 2 t) + across w) / (1 - w), with w = 2 t (1 - t), from t = 0 to 1.
 */
typedef struct SHEAF_ALIGNED {
    sheaf_dvec3s middle, along, across;
    double quartic[5][SHEAF_BATCH]; /* NaN if the sheet misses the sphere */
} Arcs;

/* Bernstein coefficients, for t from `low` to `high`. */
typedef struct {
    double at[5];
    double low, high;
} Quartic;

/* Intervals with one root each. */
typedef struct SHEAF_ALIGNED {
    uint32_t count;
    size_t arc[SHEAF_BATCH];
    double quartic[5][SHEAF_BATCH]; /* of the whole arc */
    double low[SHEAF_BATCH], width[SHEAF_BATCH];
    double sign[SHEAF_BATCH]; /* of the quartic, before the root */
} Roots;

SHEAF_INLINE sheaf_dvec3 apply(const sheaf_mat3 *m, sheaf_dvec3 v) {
    return dvec3_of(dvec3_dot(vec3_widen(m->row[0]), v), dvec3_dot(vec3_widen(m->row[1]), v),
                    dvec3_dot(vec3_widen(m->row[2]), v));
}

SHEAF_INLINE sheaf_dvec3 apply_transposed(const sheaf_mat3 *m, sheaf_dvec3 v) {
    return dvec3_step(dvec3_blend(vec3_widen(m->row[0]), v.x, vec3_widen(m->row[1]), v.y),
                      vec3_widen(m->row[2]), v.z);
}

/* A point is on the hourglass if these two parts of it are equally long. */
typedef struct {
    sheaf_dvec3 aside;
    double reach;
} Parts;

/* The weight is 1 for a point, and 0 for a direction. */
SHEAF_INLINE Parts parts_of(const Frame *frame, sheaf_dvec3 unit, double weight) {
    const sheaf_revolution *line = &frame->line;
    sheaf_dvec3 v = dvec3_step(apply(&frame->stretch, unit), frame->centre, weight);
    return (Parts){dvec3_scale(dvec3_across(v, line->axis), line->heading.x),
                   weight * line->miss + dvec3_dot(v, line->axis) * line->heading.y};
}

SHEAF_INLINE double product(Parts a, Parts b) {
    return dvec3_dot(a.aside, b.aside) - a.reach * b.reach;
}

/* Takes the half of each ellipse that lies toward `facing`, a direction in the unit sphere's space. */
static void draw_arcs(const Sweep *sweep, Frame frame, Sheets sheets, sheaf_dvec3 facing, Arcs *arcs) {
    const Pencil pencil = pencil_of(sweep, sheets);
    const sheaf_dvec3 centre = dvec3_add(frame.centre, vec3_widen(sweep->hourglass.ball->centre));
    SHEAF_LANES(i, sheets.count) {
        sheaf_dvec3 plane = pencil_at(pencil, i);
        sheaf_dvec3 normal = apply_transposed(&frame.stretch, plane);
        double scale = 1 / dvec3_length(normal);
        double height = -dvec3_dot(plane, centre) * scale;
        normal = dvec3_scale(normal, scale);
        sheaf_dvec3 middle = dvec3_scale(normal, height);
        sheaf_dvec3 along = dvec3_scale(dvec3_unit(dvec3_cross(facing, normal)), sqrt(1 - height * height));
        sheaf_dvec3 across = dvec3_cross(normal, along);
        dvec3_put(&arcs->middle, i, middle);
        dvec3_put(&arcs->along, i, along);
        dvec3_put(&arcs->across, i, across);

        Parts start = parts_of(&frame, dvec3_add(middle, along), 1);
        Parts bulge = parts_of(&frame, across, 0);
        Parts end = parts_of(&frame, dvec3_sub(middle, along), 1);
        arcs->quartic[0][i] = product(start, start);
        arcs->quartic[1][i] = product(start, bulge);
        arcs->quartic[2][i] = (product(start, end) + 2 * product(bulge, bulge)) * (1 / 3.0);
        arcs->quartic[3][i] = product(bulge, end);
        arcs->quartic[4][i] = product(end, end);
    }
}

/* De Casteljau's algorithm: returns the first half, and leaves the second. */
static Quartic halve(Quartic *rest) {
    Quartic first = {.low = rest->low};
    for (int round = 0; round < 5; round++) {
        first.at[round] = rest->at[0];
        for (int k = 0; k < 4 - round; k++)
            rest->at[k] = (rest->at[k] + rest->at[k + 1]) / 2;
    }
    first.high = rest->low = (rest->low + rest->high) / 2;
    return first;
}

SHEAF_INLINE int sign_changes(const Quartic *quartic) {
    int changes = 0;
    for (int k = 0; k < 4; k++)
        changes += (quartic->at[k] < 0) != (quartic->at[k + 1] < 0);
    return changes;
}

/* There are no more roots than changes of sign, the difference is even, and halving adds no change. */
static void isolate(const Arcs *arcs, size_t arc, Quartic quartic, int halvings, Roots *roots) {
    int changes = sign_changes(&quartic);
    if (changes == 1) {
        size_t root = roots->count++;
        roots->arc[root] = arc;
        roots->low[root] = quartic.low;
        roots->width[root] = quartic.high - quartic.low;
        roots->sign[root] = quartic.at[0] < 0 ? -1 : 1;
        for (int k = 0; k < 5; k++)
            roots->quartic[k][root] = arcs->quartic[k][arc];
    } else if (changes && halvings < MOST_HALVINGS) {
        isolate(arcs, arc, halve(&quartic), halvings + 1, roots);
        isolate(arcs, arc, quartic, halvings + 1, roots);
    }
}

static void bisect(Roots *roots) {
    for (int round = 0; round < MOST_HALVINGS; round++) {
        SHEAF_LANES(i, roots->count) {
            double low = roots->low[i];
            double t = low + (roots->width[i] /= 2);
            double s = 1 - t;
            double value = s * s * (s * (s * roots->quartic[0][i] + 4 * t * roots->quartic[1][i])) +
                           t * t *
                               (6 * s * s * roots->quartic[2][i] +
                                t * (4 * s * roots->quartic[3][i] + t * roots->quartic[4][i]));
            roots->low[i] = value * roots->sign[i] > 0 ? t : low;
        }
    }
}

static void add_roots(Sweep *sweep, const Frame *frame, int32_t shape, Sheets sheets, const Arcs *arcs,
                      const Roots *roots) {
    const sheaf_revolution *line = &frame->line;
    const sheaf_mat3 *to_unit = &sweep->job->scene->shapes[shape]->to_unit;
    for (size_t i = 0; i < roots->count; i++) {
        size_t arc = roots->arc[i];
        double t = roots->low[i];
        double w = 2 * t * (1 - t);
        sheaf_dvec3 outward =
            dvec3_blend(dvec3_at(&arcs->along, arc), 1 - 2 * t, dvec3_at(&arcs->across, arc), w);
        sheaf_dvec3 unit = dvec3_step(dvec3_at(&arcs->middle, arc), outward, 1 / (1 - w));
        sheaf_dvec3 point = dvec3_add(frame->centre, apply(&frame->stretch, unit));
        Parts parts = parts_of(frame, unit, 1);
        sheaf_dvec3 side = dvec3_unit(dvec3_scale(parts.aside, parts.reach));
        sheaf_dvec3 heading = dvec3_blend(line->axis, line->heading.x, side, line->heading.y);
        Crossing crossing = {dvec3_narrow(side),
                             dvec3_narrow(dvec3_add(point, vec3_widen(sweep->hourglass.ball->centre))),
                             dvec3_narrow(dvec3_unit(apply_transposed(to_unit, unit))), shape};
        if (dvec3_dot(point, heading) > sweep->hourglass.beyond)
            add_crossing(sweep, sheets.axis, sheets.first + (int32_t)arc, &crossing);
    }
}

static void cut_half(Sweep *sweep, int32_t shape, Sheets all, sheaf_dvec3 facing) {
    const sheaf_shape *sphere = sweep->job->scene->shapes[shape];
    const Frame frame = {sweep->hourglass.leaving, sphere->from_unit,
                         dvec3_sub(vec3_widen(sphere->centre), vec3_widen(sweep->hourglass.ball->centre))};
    Arcs arcs;
    Roots roots;
    for (uint32_t done = 0; done < all.count; done += MOST_ARCS) {
        uint32_t left = all.count - done;
        Sheets sheets = {all.axis, all.first + (int32_t)done, left < MOST_ARCS ? left : MOST_ARCS};
        draw_arcs(sweep, frame, sheets, facing, &arcs);
        roots.count = 0;
        for (size_t arc = 0; arc < sheets.count; arc++) {
            Quartic quartic = {.high = 1};
            for (int k = 0; k < 5; k++)
                quartic.at[k] = arcs.quartic[k][arc];
            if (sign_changes(&quartic)) /* most have none, and the call is dear */
                isolate(&arcs, arc, quartic, 0, &roots);
        }
        bisect(&roots);
        add_roots(sweep, &frame, shape, sheets, &arcs, &roots);
        sweep->job->work += ARC_WORK * sheets.count + ROOT_WORK * roots.count;
    }
}

void cut_sphere(Sweep *sweep, const Patch *patch, Sheets sheets) {
    const sheaf_shape *sphere = sweep->job->scene->shapes[patch->shape];
    sheaf_dvec3 eye = dvec3_neg(apply(&sphere->to_unit, vec3_widen(sphere->centre)));
    if (dvec3_dot(eye, eye) > 1) {
        cut_half(sweep, patch->shape, sheets, eye);
        return;
    }
    /* From inside, both halves show. The depth's gradient is at right angles to no sheet. */
    sheaf_dvec3 deeper =
        apply_transposed(&sphere->from_unit, vec3_widen(sweep->job->scene->camera->to_image.row[2]));
    cut_half(sweep, patch->shape, sheets, deeper);
    cut_half(sweep, patch->shape, sheets, dvec3_neg(deeper));
}
