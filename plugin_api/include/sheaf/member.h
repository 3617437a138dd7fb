/* A member supplies geometry and density only. It samples a primitive, says where that crosses each
 * camera segment, and gives its density at any member's crossing. The host evaluates the light
 * once for each crossing and divides by the sum of all members' densities.
 *
 * Densities are the expected number of crossings per unit length of the segment and unit area of
 * the light (a point counts as unit area). They need not integrate to 1. */
#ifndef SHEAF_MEMBER_H
#define SHEAF_MEMBER_H

#include <sheaf/host.h>
#include <sheaf/strategy.h>

#define SHEAF_MEASURE_SEGMENT_LIGHT "sheaf.segment-light/1"

/* Stretches of camera walks in fog, each with a point on a light, and a ball, that all members share. */
typedef struct SHEAF_ALIGNED sheaf_segments {
    uint32_t count;
    sheaf_moments moment;
    sheaf_dvec3s origin, direction;
    double length[SHEAF_BATCH];
    sheaf_dvec3s light_position;
    double light_density[SHEAF_BATCH]; /* of that point, per area, with the choice of the light */
    sheaf_vec3s light_normal;
    int32_t light[SHEAF_BATCH];
    uint32_t stream[SHEAF_BATCH], index[SHEAF_BATCH]; /* for sheaf_random, in any dimension */
    int32_t ball[SHEAF_BATCH];                        /* SHEAF_NONE if the scene has none */
    float ball_chance[SHEAF_BATCH];                   /* with which it was picked */
    float extinction[SHEAF_BATCH];                    /* a typical sigma_t of the fog */
    float shared[SHEAF_BATCH]; /* uniform, and the same for all members: for a choice that `density` must know
                                */
} sheaf_segments;

/* Light paths from a point on the segment's light to a point on the segment. */
struct SHEAF_ALIGNED sheaf_crossings {
    uint32_t count;
    int32_t segment[SHEAF_BATCH]; /* SHEAF_NONE for a lane without a crossing */
    int32_t ball[SHEAF_BATCH];    /* the segment's if the light meets it, SHEAF_NONE if it comes straight */
    int32_t chords[SHEAF_BATCH]; /* in that ball: 0 reflects off it, 1 goes through, 2 reflects once inside */
    double distance[SHEAF_BATCH]; /* along the segment; the host drops those outside it */
    sheaf_dvec3s light_position;
    sheaf_dvec3s emitted; /* the unit direction in which light leaves for the ball; unused without one */
};

/* Crossings, as the host completes them. */
typedef struct SHEAF_ALIGNED sheaf_records {
    sheaf_crossings crossing;
    sheaf_segments segment; /* each crossing's own; light_position and light_density are the crossing's */
    sheaf_dvec3s point;     /* on the segment */
    sheaf_dvec3s arriving;  /* the direction of the light there */
    /* Solid angle at the light per area across `arriving`: 1 / distance^2 without a ball. It is huge near
     * a caustic, so a density must use this very value, which then cancels. */
    double spread[SHEAF_BATCH];
    /* With a ball: */
    sheaf_dvec3s centre;
    double radius[SHEAF_BATCH]; /* 0 without one */
    double eta[SHEAF_BATCH];
    sheaf_dvec3s sheet_normal; /* across `arriving`, in the plane of the path */
} sheaf_records;

struct sheaf_member {
    uint32_t size;
    const char *measure; /* members mix if this is the same: SHEAF_MEASURE_SEGMENT_LIGHT */
    /* Draws one primitive for each segment and hands every crossing to job->host->cross. */
    void (*cross)(const void *self, sheaf_job *job, const sheaf_segments *segments);
    /* Writes the density of each record: 0 where this member could not have found it. */
    void (*density)(const void *self, sheaf_job *job, const sheaf_records *records, double *density);
};

#endif
