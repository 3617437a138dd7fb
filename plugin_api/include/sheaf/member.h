/* A member supplies geometry and density only. It samples a primitive, says where that crosses each
 * camera segment, and gives its density at any member's crossing. The host evaluates the light
 * once for each crossing and divides by the sum of all members' densities.
 *
 * Densities are the expected number of crossings per unit length of the segment and unit area of
 * the light (per unit volume of a glowing box; a point counts as unit area). They need not integrate to 1. */
#ifndef SHEAF_MEMBER_H
#define SHEAF_MEMBER_H

#include <sheaf/host.h>
#include <sheaf/strategy.h>

#define SHEAF_MEASURE_SEGMENT_LIGHT "sheaf.segment-light/1"
#define SHEAF_MEASURE_SEGMENT_SURFACE "sheaf.segment-surface/1" /* also per area of a lit surface */

/* How light comes to the first fog on its path. The host offers each way in batches of its own, wherever
 * the job owns such paths, and only to the members that serve it. */
enum sheaf_way {
    SHEAF_STRAIGHT = 1,
    SHEAF_BY_BALL = 2,  /* through or off the segment's ball */
    SHEAF_BY_CHAIN = 4, /* by that ball and then others (maths/chain.h) */
    /* In these two the host has traced a photon. Where that last turned stands for the light, with a
     * density of 1: on a rough surface, or anywhere if no member has a better way for that photon. */
    SHEAF_BY_SURFACE = 8,
    SHEAF_BY_PHOTON = 16, /* its direction is the axis */
    /* With a ball or a chain: a flat mirror may come before or after it. The light or the segment is then
     * its image in that mirror, so a member can serve this if it knows its light by the rows alone. */
    SHEAF_MIRRORED = 32,
};

#define SHEAF_LAMBERTIAN (-1.0F) /* the lobe of a lamp, whose normal is the axis */
#define SHEAF_ALL_ROUND 1e6F     /* the lobe of a light that shines alike everywhere */

/* Stretches of camera walks in fog, each with a point on a light, and a ball, that all members share. */
typedef struct SHEAF_ALIGNED sheaf_segments {
    uint32_t count;
    uint32_t way; /* one sheaf_way, without SHEAF_MIRRORED */
    sheaf_moments moment;
    sheaf_vec3s origin, direction;
    float length[SHEAF_BATCH];
    int32_t medium[SHEAF_BATCH];
    float extinction[SHEAF_BATCH]; /* a typical sigma_t of it */
    int32_t light[SHEAF_BATCH];
    float light_chance[SHEAF_BATCH];  /* with which it was picked */
    float light_density[SHEAF_BATCH]; /* of its point, per area, with that chance */
    sheaf_vec3s axis;                 /* about which the light shines, */
    float lobe[SHEAF_BATCH];   /* and how widely: about half of it lies within this 1 - cos (maths/lobe.h) */
    float shared[SHEAF_BATCH]; /* uniform, and the same for all members: for a choice that `density` must know
                                */
    /* Only by a ball or a chain: */
    int32_t ball[SHEAF_BATCH];
    float ball_chance[SHEAF_BATCH];
    float eta[SHEAF_BATCH]; /* at the segment's wavelength */
    /* Not in records: */
    sheaf_vec3s light_position;
    uint32_t stream[SHEAF_BATCH], index[SHEAF_BATCH]; /* for sheaf_random, in any dimension */
} sheaf_segments;

/* The rows that a member may fill, besides `segment` and `distance`. */
enum sheaf_gives {
    SHEAF_GIVES_POSITION = 1, /* of another point on the segment's light, which is flat and even */
    SHEAF_GIVES_LIGHT = 2,    /* with a position: any light, and its normal there */
    SHEAF_GIVES_OFFSET = 4,   /* for a kernel */
};

/* Light paths from a point on a light to a point on a segment. */
struct SHEAF_ALIGNED sheaf_crossings {
    uint32_t count;
    uint32_t gives;
    SHEAF_ALIGNED int32_t segment[SHEAF_BATCH]; /* SHEAF_NONE for a lane without a crossing */
    double distance[SHEAF_BATCH];               /* along the segment; the host drops those outside it */
    /* By a ball: 0 reflects off it, 1 goes through, 2 reflects once inside. By a chain: the balls met. */
    int32_t chords[SHEAF_BATCH];
    sheaf_dvec3s emitted; /* by either: the unit direction in which light leaves for the segment's ball */
    sheaf_dvec3s light_position;
    int32_t light[SHEAF_BATCH];
    sheaf_vec3s light_normal;
    sheaf_vec3s offset; /* from the segment to where the light really is */
};

/* Crossings, as the host completes them. */
typedef struct SHEAF_ALIGNED sheaf_records {
    sheaf_crossings crossing; /* `light_position` is always there; the other optional rows are not */
    sheaf_segments segment;   /* each crossing's own, with the crossing's light */
    sheaf_dvec3s point;       /* with any offset */
    sheaf_dvec3s arriving;    /* the direction of the light there */
    /* Solid angle at the light per area across `arriving`: 1 / distance^2 if it comes straight. It is huge
     * near a caustic, so a density must use this very value, which then cancels. By a chain or a photon
     * it is left out, as 1. A record with 0 is no light path, and its density is ignored. */
    double spread[SHEAF_BATCH];
    float deflection[SHEAF_BATCH]; /* the density with which a camera walk would turn toward the light */
    /* By a ball: */
    sheaf_dvec3s centre;
    double radius[SHEAF_BATCH];
    sheaf_dvec3s sheet_normal; /* across `arriving`, in the plane of the path */
} sheaf_records;

struct sheaf_member {
    uint32_t size;
    const char *measure; /* members mix if this is the same */
    uint32_t ways;       /* that it serves */
    /* Draws one primitive for each segment and hands every crossing to job->host->cross. */
    void (*cross)(const void *self, sheaf_job *job, const sheaf_segments *segments);
    /* Writes the density of each record: 0 where this member could not have found it. */
    void (*density)(const void *self, sheaf_job *job, const sheaf_records *records, double *density);
};

/* Defines the descriptor `symbol` of a member without parameters, whose calls are symbol_cross and
 * symbol_density. The rest are fields of its sheaf_strategy: .bias = SHEAF_UNBIASED, .claims = ... */
#define SHEAF_MEMBER(symbol, name_, help_, ways_, ...)                                                  \
    const sheaf_plugin symbol = {                                                                       \
        .size = sizeof(sheaf_plugin),                                                                   \
        .kind = SHEAF_STRATEGY,                                                                         \
        .name = name_,                                                                                  \
        .help = help_,                                                                                  \
        .table = &(const sheaf_strategy){                                                               \
            .size = sizeof(sheaf_strategy),                                                             \
            .member = &(const sheaf_member){sizeof(sheaf_member),                                       \
                                            (ways_) == SHEAF_BY_SURFACE ? SHEAF_MEASURE_SEGMENT_SURFACE \
                                                                        : SHEAF_MEASURE_SEGMENT_LIGHT,  \
                                            ways_, symbol##_cross, symbol##_density},                   \
            __VA_ARGS__}}

/* Segment i in double precision. */
SHEAF_INLINE sheaf_dvec3 sheaf_origin_at(const sheaf_segments *segments, size_t i) {
    return vec3_widen(vec3_at(&segments->origin, i));
}
SHEAF_INLINE sheaf_dvec3 sheaf_direction_at(const sheaf_segments *segments, size_t i) {
    return vec3_widen_unit(vec3_at(&segments->direction, i));
}
SHEAF_INLINE sheaf_dvec3 sheaf_light_at(const sheaf_segments *segments, size_t i) {
    return vec3_widen(vec3_at(&segments->light_position, i));
}

#endif
