/* The scalar form of a member for light that comes straight from the segment's point on a light. Write two
 * functions for one lane, and SHEAF_DIRECT_CROSS and SHEAF_DIRECT_DENSITY define the batch calls. Mark them
 * SHEAF_INLINE and choose with ?: so that the loops vectorise. */
#ifndef SHEAF_DIRECT_H
#define SHEAF_DIRECT_H

#include <sheaf/maths/lobe.h>
#include <sheaf/maths/random.h>

/* A camera segment, as its point on the light sees it. */
typedef struct sheaf_sightline {
    sheaf_dvec3 origin; /* from the light */
    sheaf_dvec3 direction;
    double length;
    double foot; /* the distance along the line at which it is nearest to the light; may be off the segment */
    double miss; /* how near it is there */
    double extinction;     /* a typical sigma_t of the fog */
    sheaf_beam beam;       /* how the light shines */
    double light_distance; /* from the eye: a length in the scene's units */
} sheaf_sightline;

/* The distances along a segment at which a primitive crosses it. The host drops those off the segment. */
typedef struct sheaf_roots {
    double first, second;
} sheaf_roots;

#define SHEAF_NO_ROOT (-1.0)

SHEAF_INLINE sheaf_sightline sheaf_sightline_from(const sheaf_segments *segments, size_t i,
                                                  sheaf_dvec3 light) {
    sheaf_dvec3 origin = dvec3_sub(sheaf_origin_at(segments, i), light);
    sheaf_dvec3 direction = sheaf_direction_at(segments, i);
    sheaf_sightline line = {origin,
                            direction,
                            segments->length[i],
                            -dvec3_dot(origin, direction),
                            dvec3_length(dvec3_cross(origin, direction)),
                            segments->extinction[i],
                            sheaf_beam_at(segments, i),
                            vec3_length(dvec3_narrow(light))};
    return line;
}

SHEAF_INLINE sheaf_sightline sheaf_sightline_at(const sheaf_segments *segments, size_t i) {
    return sheaf_sightline_from(segments, i, sheaf_light_at(segments, i));
}

SHEAF_INLINE sheaf_sightline sheaf_sightline_of(const sheaf_records *records, size_t k) {
    return sheaf_sightline_from(&records->segment, k, dvec3_at(&records->crossing.light_position, k));
}

/* sheaf_roots scalar(const type *self, sheaf_sightline line, sheaf_pair u), with u uniform in (0, 1) */
#define SHEAF_DIRECT_CROSS(name, type, scalar)                                                     \
    static void name(const void *self, sheaf_job *job, const sheaf_segments *segments) {           \
        sheaf_crossings first;                                                                     \
        sheaf_crossings second;                                                                    \
        SHEAF_ALIGNED float u[2][SHEAF_BATCH];                                                     \
        int64_t twice = 0;                                                                         \
        first.count = second.count = segments->count;                                              \
        first.gives = second.gives = 0;                                                            \
        sheaf_random_rows(segments->count, segments->stream, segments->index, 0, u[0], u[1]);      \
        SHEAF_LANES(i, segments->count) {                                                          \
            sheaf_pair pair = {u[0][i], u[1][i]};                                                  \
            sheaf_roots roots = scalar((const type *)self, sheaf_sightline_at(segments, i), pair); \
            first.segment[i] = second.segment[i] = (int32_t)i;                                     \
            first.distance[i] = roots.first;                                                       \
            second.distance[i] = roots.second;                                                     \
            twice |= !(roots.second < 0);                                                          \
        }                                                                                          \
        job->host->cross(job, &first);                                                             \
        if (twice)                                                                                 \
            job->host->cross(job, &second);                                                        \
    }

/* double scalar(const type *self, sheaf_sightline line, double distance): the expected number of roots per
 * unit length there. The macro adds the density of the light's point. */
#define SHEAF_DIRECT_DENSITY(name, type, scalar)                                                           \
    static void name(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {     \
        (void)job;                                                                                         \
        SHEAF_LANES(k, records->crossing.count) {                                                          \
            result[k] =                                                                                    \
                records->segment.light_density[k] *                                                        \
                scalar((const type *)self, sheaf_sightline_of(records, k), records->crossing.distance[k]); \
        }                                                                                                  \
    }

#endif
