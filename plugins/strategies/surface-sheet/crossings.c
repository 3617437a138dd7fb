/* Finds the crossings of one hourglass: down the tree to the patches that it touches, then sheet by sheet. */
#include "sheet.h"

static const double NODE_WORK = 8, SHEET_WORK = 10; /* nanoseconds */
/* In radians of azimuth, of tilt and as seen from the eye: what rounding may leave between copies. */
static const float SAME = 1e-4F;

/* The filter lets sheets lie outside the image. */
static size_t slot_of(int axis, int32_t sheet) {
    return 2 * (size_t)(sheet + SHEAF_FILTER_SPAN) + (size_t)axis;
}

size_t sheet_count(const sheaf_camera *camera) {
    uint32_t longer = camera->width > camera->height ? camera->width : camera->height;
    return slot_of(0, (int32_t)longer + SHEAF_FILTER_SPAN);
}

SHEAF_INLINE bool is_short(sheaf_vec3 v, float unit2) {
    return vec3_dot(v, v) < SAME * SAME * unit2;
}

/* A ray lands once, though a triangle be cut for two of its patches, or overlap another of its mesh. */
static bool is_copy(const Crossing *a, const Crossing *b) {
    return is_short(vec3_sub(a->side, b->side), 1) && a->shape == b->shape &&
           is_short(vec3_cross(a->normal, b->normal), 1) &&
           is_short(vec3_sub(a->point, b->point), vec3_dot(a->point, a->point));
}

void append_crossing(Sweep *sweep, const Crossing *crossing) {
    sweep->crossings = grown(sweep->crossings, sizeof *crossing, sweep->count, &sweep->capacity);
    sweep->failed = !sweep->crossings;
    if (sweep->crossings)
        sweep->crossings[sweep->count++] = *crossing;
}

void add_crossing(Sweep *sweep, int axis, int32_t sheet, const Crossing *crossing) {
    const Bounds *all = &sweep->estimator->nodes->patch.bounds;
    const sheaf_mat3 *to_image = &sweep->job->scene->camera->to_image;
    float depth = vec3_dot(to_image->row[2], crossing->point);
    float along = vec3_dot(to_image->row[!axis], crossing->point);
    if (sweep->failed || !(along > all->low[!axis] * depth && along < all->high[!axis] * depth))
        return;
    Ledger *ledger = &sweep->ledgers[slot_of(axis, sheet)];
    for (size_t k = ledger->newest; k >= sweep->first; k = sweep->crossings[k - sweep->first].previous)
        if (is_copy(crossing, &sweep->crossings[k - sweep->first]))
            return;
    append_crossing(sweep, crossing);
    if (sweep->failed)
        return;
    sweep->crossings[sweep->count - 1].previous = ledger->newest;
    ledger->newest = sweep->first + sweep->count - 1;
}

/* Where a sheet meets the line through two corners, given their heights above it. */
SHEAF_INLINE sheaf_dvec3 on_edge(sheaf_dvec3 from, double from_height, sheaf_dvec3 to, double to_height) {
    return dvec3_step(from, dvec3_sub(to, from), from_height / (from_height - to_height));
}

/* Each sheet cuts a triangle in a segment, which the hourglass meets at most twice. */
typedef struct SHEAF_ALIGNED {
    double share[2][SHEAF_BATCH]; /* of the way along the segment; outside 0 to 1 on a miss */
    sheaf_dvec3s start, span, side[2];
} Cuts;

static void cut_corners(const Sweep *sweep, const sheaf_dvec3 *corners, Sheets sheets, Cuts *cuts) {
    const Pencil pencil = pencil_of(sweep, sheets);
    const sheaf_dvec3 a = corners[0], b = corners[1], c = corners[2];
    SHEAF_LANES(i, sheets.count) {
        sheaf_dvec3 normal = pencil_at(pencil, i);
        sheaf_dvec3 height = {dvec3_dot(normal, a), dvec3_dot(normal, b), dvec3_dot(normal, c)};
        sheaf_dvec3 on_bc = on_edge(b, height.y, c, height.z);
        /* If the sheet passes the triangle by, the segment has no length. */
        sheaf_dvec3 start = dvec3_choose(height.x * height.y < 0, on_edge(a, height.x, b, height.y), on_bc);
        sheaf_dvec3 end = dvec3_choose(height.x * height.z < 0, on_edge(a, height.x, c, height.z), on_bc);
        dvec3_put(&cuts->start, i, start);
        dvec3_put(&cuts->span, i, dvec3_sub(end, start));
    }
}

static void meet_cuts(const Hourglass *hourglass, uint32_t count, Cuts *cuts) {
    const sheaf_revolution leaving = hourglass->leaving;
    const sheaf_dvec3 centre = vec3_widen(hourglass->ball->centre);
    const double beyond = hourglass->beyond;
    SHEAF_LANES(i, count) {
        sheaf_dvec3 start = dvec3_sub(dvec3_at(&cuts->start, i), centre);
        sheaf_dvec3 span = dvec3_at(&cuts->span, i);
#pragma GCC unroll 2
        for (int root = 0; root < 2; root++) {
            sheaf_meeting meeting = sheaf_revolve(leaving, start, span, root ? -1 : 1, beyond);
            cuts->share[root][i] = meeting.distance;
            dvec3_put(&cuts->side[root], i, meeting.side);
        }
    }
}

/* A cut spans the whole triangle, so the sheets that another of its patches has just used are left out. */
static Sheets fresh_sheets(Sweep *sweep, const Patch *patch, Sheets sheets) {
    Sheets fresh = {sheets.axis};
    for (int32_t sheet = sheets.first; sheet < sheets.first + (int32_t)sheets.count; sheet++) {
        Ledger *ledger = &sweep->ledgers[slot_of(sheets.axis, sheet)];
        if (ledger->cut_for == sweep->first && ledger->cut->shape == patch->shape &&
            ledger->cut->triangle == patch->triangle)
            continue;
        ledger->cut_for = sweep->first;
        ledger->cut = patch;
        fresh.first = fresh.count ? fresh.first : sheet;
        fresh.count = (uint32_t)(sheet - fresh.first) + 1;
    }
    return fresh;
}

static void cut_triangle(Sweep *sweep, const Patch *patch, Sheets sheets) {
    sheets = fresh_sheets(sweep, patch, sheets);
    if (!sheets.count)
        return;
    sheaf_dvec3 corners[3];
    for (size_t k = 0; k < 3; k++)
        corners[k] = sheaf_corner(sweep->job->scene->shapes[patch->shape], patch->triangle, k);
    Cuts cuts;
    cut_corners(sweep, corners, sheets, &cuts);
    meet_cuts(&sweep->hourglass, sheets.count, &cuts);
    for (int root = 0; root < 2; root++) {
        for (size_t i = 0; i < sheets.count; i++) {
            double share = cuts.share[root][i];
            if (!(share >= 0 && share < 1))
                continue;
            sheaf_dvec3 point = dvec3_step(dvec3_at(&cuts.start, i), dvec3_at(&cuts.span, i), share);
            Crossing crossing = {dvec3_narrow(dvec3_at(&cuts.side[root], i)), dvec3_narrow(point),
                                 patch->bounds.normal, patch->shape};
            add_crossing(sweep, sheets.axis, sheets.first + (int32_t)i, &crossing);
        }
    }
    sweep->job->work += SHEET_WORK * SHEAF_PADDED(sheets.count);
}

static Sheets sheets_in(const Sweep *sweep, const Bounds *bounds, int axis) {
    double shift = sweep->hourglass.shift;
    Sheets sheets = {axis, (int32_t)ceil(bounds->low[axis] - shift)};
    if (axis ? sweep->estimator->rows : sweep->estimator->columns)
        sheets.count = (uint32_t)((int32_t)ceil(bounds->high[axis] - shift) - sheets.first);
    return sheets;
}

/* In a plane through the axis, the hourglass is a half-line and its mirror image. A flat patch that they
 * graze reaches toward them by much less than its radius. */
static bool touches(const Hourglass *hourglass, const Bounds *bounds) {
    sheaf_revolution line = hourglass->leaving;
    sheaf_dvec3 centre = dvec3_sub(vec3_widen(bounds->centre), vec3_widen(hourglass->ball->centre));
    sheaf_dvec3 across = dvec3_across(centre, line.axis);
    sheaf_dvec3 normal = vec3_widen(bounds->normal);
    double aside = dvec3_length(across);
    double radius = bounds->radius;
    double bending = fabs(line.heading.x) * radius / (2 * aside);
    for (int sign = -1; sign <= 1; sign += 2) {
        sheaf_dpair back = {line.heading.x, -line.heading.y};
        sheaf_dpair at = sheaf_dturn((sheaf_dpair){dvec3_dot(centre, line.axis), sign * aside}, back);
        double gap = fabs(at.y - line.miss);
        if (gap > radius || at.x + radius < hourglass->beyond)
            continue;
        sheaf_dpair facing = {dvec3_dot(normal, line.axis), sign * dvec3_dot(normal, across) / aside};
        double flush = sheaf_dturn(facing, back).y;
        if (!(gap > radius * (sqrt(1 + SHEAF_ROUNDING - flush * flush) + bending)))
            return true;
    }
    return false;
}

void find_crossings(Sweep *sweep) {
    const Estimator *estimator = sweep->estimator;
    for (size_t k = 0; k < estimator->node_count;) {
        sweep->job->work += NODE_WORK;
        const Patch *patch = &estimator->nodes[k].patch;
        Sheets sheets[2] = {sheets_in(sweep, &patch->bounds, 0), sheets_in(sweep, &patch->bounds, 1)};
        bool met = sheets[0].count + sheets[1].count && touches(&sweep->hourglass, &patch->bounds);
        k = met ? k + 1 : estimator->nodes[k].after;
        if (!met || patch->shape == SHEAF_NONE)
            continue;
        bool sphere = sweep->job->scene->shapes[patch->shape]->kind == SHEAF_SPHERE;
        for (int axis = 0; axis < 2; axis++)
            if (sheets[axis].count)
                (sphere ? cut_sphere : cut_triangle)(sweep, patch, sheets[axis]);
    }
}
