/* The hourglass's primitive: the double cone that a ray out of a ball sweeps round the ball's axis. */
#ifndef HOURGLASS_SHEET_H
#define HOURGLASS_SHEET_H

#include <sheaf/maths/ball.h>
#include <sheaf/maths/revolve.h>

typedef struct {
    sheaf_revolution leaving;
    sheaf_dpair emitted; /* (cos, sin) of the angle from the axis at the light */
    double exit;         /* how far along its line the ray leaves the glass */
} Sheet;

SHEAF_INLINE Sheet sheet_of(const sheaf_ball_tries *tries, size_t i) {
    sheaf_dpair emitted = sheaf_draw_at_ball(tries->radius[i], tries->separation[i], tries->u[i]);
    double miss = tries->separation[i] * emitted.y;
    double sine = miss / tries->radius[i];
    double cosine = sheaf_droot(1 - sine * sine);
    sheaf_dpair turn = sheaf_ball_deviation(sine, cosine, tries->eta[i], tries->crossings.chords[i]);
    return (Sheet){
        {dvec3_at(&tries->axis, i), sheaf_dturn(emitted, turn), miss}, emitted, tries->radius[i] * cosine};
}

/* Fills lane i of two batches. The segment's origin is measured from the ball's centre. */
SHEAF_INLINE void meet_sheet(Sheet sheet, int32_t chords, int32_t segment, sheaf_dvec3 origin,
                             sheaf_dvec3 direction, sheaf_crossings *roots, size_t i) {
#pragma GCC unroll 2
    for (int root = 0; root < 2; root++) {
        sheaf_meeting meeting = sheaf_revolve(sheet.leaving, origin, direction, root ? -1 : 1, sheet.exit);
        roots[root].segment[i] = segment;
        roots[root].chords[i] = chords;
        roots[root].distance[i] = meeting.distance;
        dvec3_put(&roots[root].emitted, i,
                  dvec3_blend(sheet.leaving.axis, sheet.emitted.x, meeting.side, sheet.emitted.y));
    }
}

void hourglass_density(const void *self, sheaf_job *job, const sheaf_records *records, double *result);

extern const sheaf_claim ball_caustics[];
extern const sheaf_plugin hourglass, raster_gather;

#endif
