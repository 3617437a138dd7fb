/* Camera segments that share a ball, and a test for those that a sheet cannot meet. It knows them only as
 * lines, so it holds for any filter, and behind glass too; a block of pixels merely makes its bound tight. */
#ifndef HOURGLASS_LINES_H
#define HOURGLASS_LINES_H

#include "sheet.h"

typedef struct SHEAF_ALIGNED {
    uint32_t count;
    SHEAF_ALIGNED int32_t segment[SHEAF_BATCH];
    sheaf_dvec3s origin; /* from the centre */
    sheaf_dvec3s direction;
} Lines;

/* A line as its direction, and its moment about the centre. */
typedef struct {
    sheaf_vec3 direction, moment;
} Line;

/* How far other lines may be from one: in direction, in moment, and in their point nearest to the centre. */
typedef struct {
    float turn, moment, nearest;
} Slack;

typedef struct SHEAF_ALIGNED {
    Lines lines;
    sheaf_vec3s direction, moment;
    Line middle;
    Slack spread;   /* of all lines about the middle one */
    Slack rounding; /* of any one */
} Bundle;

#define ROUNDING_SLACK 1e-5F /* many times the share of a length that single precision loses */

/* False only if no line within the slack meets the sheet. */
SHEAF_INLINE bool may_meet(sheaf_vec3 axis, sheaf_pair heading, float miss, Line line, Slack slack) {
    /* sheaf_revolve has roots if |v| > |k|, and both are linear in the line. */
    sheaf_vec3 round = vec3_cross(axis, line.moment);
    sheaf_vec3 v = vec3_blend(vec3_across(line.direction, axis), miss, round, -heading.y);
    float k = sheaf_max(fabsf(heading.x * vec3_dot(axis, line.moment)) - slack.moment - miss * slack.turn, 0);
    /* A line that is flatter than the cone, and passes wide of the centre, has both roots on one side of the
     * ball. Its nearest point tells which, and there is no light on the side that the ray has not reached. */
    float ahead = copysignf(1, heading.x) * (miss * heading.y - vec3_dot(round, line.direction));
    bool behind = (fabsf(vec3_dot(axis, line.direction)) + slack.turn < fabsf(heading.x)) &
                  (vec3_dot(line.moment, line.moment) > (miss + slack.moment) * (miss + slack.moment)) &
                  (ahead < -slack.nearest);
    return (vec3_dot(v, v) >= k * k) & !behind;
}

SHEAF_INLINE Line line_at(const Bundle *bundle, size_t i) {
    return (Line){vec3_at(&bundle->direction, i), vec3_at(&bundle->moment, i)};
}

/* Compares the bits of the squares, which are in their order, since a maximum of floats does not vectorise.
 */
SHEAF_INLINE float farthest_from(sheaf_vec3 middle, const sheaf_vec3s *rows, uint32_t count) {
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        sheaf_vec3 gap = vec3_sub(vec3_at(rows, i), middle);
        uint32_t bits = sheaf_bits_of(vec3_dot(gap, gap));
        most = bits > most ? bits : most;
    }
    return sqrtf(sheaf_from_bits(most));
}

/* Completes a bundle from its `lines`. In a block of pixels, the first and the last are opposite corners. */
static inline void bound_lines(Bundle *bundle, float radius) {
    const Lines *lines = &bundle->lines;
    SHEAF_LANES(i, lines->count) {
        sheaf_dvec3 direction = dvec3_at(&lines->direction, i);
        vec3_put(&bundle->direction, i, dvec3_narrow(direction));
        vec3_put(&bundle->moment, i, dvec3_narrow(dvec3_cross(dvec3_at(&lines->origin, i), direction)));
    }
    Line first = line_at(bundle, 0);
    Line last = line_at(bundle, lines->count - 1);
    Line middle = {vec3_blend(first.direction, 0.5F, last.direction, 0.5F),
                   vec3_blend(first.moment, 0.5F, last.moment, 0.5F)};
    float turn = farthest_from(middle.direction, &bundle->direction, lines->count);
    float moment = farthest_from(middle.moment, &bundle->moment, lines->count);
    float lost = ROUNDING_SLACK * (vec3_length(middle.moment) + moment + radius);
    bundle->middle = middle;
    bundle->rounding = (Slack){ROUNDING_SLACK, lost, lost};
    bundle->spread =
        (Slack){turn + ROUNDING_SLACK, moment + lost, moment + turn * vec3_length(middle.moment) + lost};
}

/* Returns, in their order, all lines that meet the sheet and few others: the bundle's own, or `kept`. */
static inline const Lines *cull_lines(const Bundle *bundle, const Sheet *sheet, Lines *kept) {
    const Lines *lines = &bundle->lines;
    const sheaf_vec3 axis = dvec3_narrow(sheet->leaving.axis);
    const sheaf_pair heading = {(float)sheet->leaving.heading.x, (float)sheet->leaving.heading.y};
    const float miss = (float)sheet->leaving.miss;
    const Slack rounding = bundle->rounding;
    kept->count = 0;
    if (!may_meet(axis, heading, miss, bundle->middle, bundle->spread))
        return kept;
    SHEAF_ALIGNED uint32_t meets[SHEAF_BATCH];
    SHEAF_LANES(i, lines->count)
        meets[i] = may_meet(axis, heading, miss, line_at(bundle, i), rounding);
    uint32_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        count += meets[i];
    if (count == lines->count)
        return lines;
    SHEAF_ALIGNED uint32_t lane[SHEAF_BATCH];
    uint32_t taken = 0;
    for (uint32_t i = 0; taken < count && i < lines->count; i++) {
        lane[taken] = i;
        taken += meets[i] ? 1 : 0;
    }
    for (size_t k = 0; k < taken; k++) {
        kept->segment[k] = lines->segment[lane[k]];
        dvec3_put(&kept->origin, k, dvec3_at(&lines->origin, lane[k]));
        dvec3_put(&kept->direction, k, dvec3_at(&lines->direction, lane[k]));
    }
    kept->count = taken;
    return kept;
}

#endif
