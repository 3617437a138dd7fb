/* What the files of `virtual-lights` share. A lantern is a vertex of a light path, kept to light others. */
#ifndef SPLAT_LANTERNS_H
#define SPLAT_LANTERNS_H

#include "splat.h"

#define VERTEX_ROW(member) (offsetof(sheaf_vertices, member) / sizeof(float[SHEAF_BATCH]))

enum {
    VERTEX_ROWS = sizeof(sheaf_vertices) / sizeof(float[SHEAF_BATCH]),
    CANDIDATES = 32,    /* among which a point chooses */
    MOST_COLUMNS = 256, /* of the rack */
};

typedef uint32_t __attribute__((may_alias)) VertexRow[SHEAF_BATCH];

/* Roughly how a scatterer sends light on. */
typedef struct {
    float albedo;
    float facing, all_round; /* the weights of the cosine, and of a constant */
} Lobe;

typedef struct {
    Targets targets; /* first, for targets_init */
    Lobe *lobes;     /* by scatterer */
    size_t rows;     /* of a vertex that the scene needs */
} Lanterns;

typedef struct {
    sheaf_vec3 flux, arrival;
    float brightness; /* by which it is picked */
    uint32_t events;  /* those that may come between it and the eye */
    uint64_t tag;
    Provenance from;
    uint32_t vertex[VERTEX_ROWS];
} Lantern;

/* Lanterns, drawn by their brightness. Each shelf holds one stratum of them, shuffled, and its first columns
 * come again at the end. So the lanes of a batch read different lanterns from one vector. */
typedef struct SHEAF_ALIGNED {
    float position[3][MOST_COLUMNS + SHEAF_BATCH], facing[3][MOST_COLUMNS + SHEAF_BATCH];
    float all_round[MOST_COLUMNS + SHEAF_BATCH];
    const Lantern *lanterns[MOST_COLUMNS + SHEAF_BATCH];
} Shelf;

typedef struct SHEAF_ALIGNED {
    Shelf shelves[CANDIDATES];
    uint32_t columns; /* a power of two; 0 without lanterns */
    float brightness; /* of all, for each light path */
    float near2;      /* the squared distance within which other walkers have most of the weight */
} Rack;

/* lanterns.c */
bool lanterns_init(void *self, const sheaf_setup *setup);
void lanterns_destroy(void *self);
void hang_lanterns(const void *self, sheaf_job *job, uint32_t first, uint32_t count);
void fill_rack(const void *self, sheaf_job *job, const sheaf_pile *pile);

#endif
