/* The ruler: a slow member whose density is known. It draws a point on the segment, and searches for every
 * way in which the light gets there: straight, off a surface, by a ball or by two on one axis, with or
 * without mirrors. Only a kernel can find a traced photon's light. */
#ifndef GATES_RULER_H
#define GATES_RULER_H

#include <sheaf/member.h>

/* `rate` is the share of segments on which it draws. */
void ruler_cross(sheaf_job *job, const sheaf_segments *segments, double rate);
void ruler_density(const sheaf_job *job, const sheaf_records *records, double rate, double *density);

/* The spread over the ruler's density, had the light of record k come straight: a scale for weights. */
double ruler_plain_weight(const sheaf_records *records, size_t k);

/* Where record k lies on its segment: from 0 to 1, and uniform for the ruler's own. */
double ruler_place(const sheaf_records *records, size_t k);

#endif
