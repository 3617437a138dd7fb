/* Albedos by direction, which an instance integrates for itself when it starts. A table has an axis for each
 * knob that a texture turns, and one for the azimuth if its lobe is anisotropic. */
#ifndef OPENPBR_TABLE_H
#define OPENPBR_TABLE_H

#include <sheaf/maths/vec3.h>

typedef float Row[SHEAF_BATCH] SHEAF_ALIGNED;
typedef struct Spot Spot;
typedef struct Surface Surface;

/* What the shape of an albedo depends on, of all that may vary over a surface. */
enum {
    ROUGHNESS, /* of the base, as the coat has roughened it */
    STRENGTH,  /* the fourth root of specular_weight */
    COAT_WEIGHT,
    FILM_WEIGHT,
    COAT_ROUGHNESS,
    FUZZ_ROUGHNESS,
    KNOBS,
};
enum { DIELECTRIC_KNOBS = 1U << ROUGHNESS | 1U << STRENGTH | 1U << COAT_WEIGHT | 1U << FILM_WEIGHT };

/* Node k lies at a cosine of (k / STEPS)^2. Between nodes, all is linear in the square of the cosine. */
enum { STEPS = 64, NODES = STEPS + 1, MOST_AXES = 4, MOST_CORNERS = 2U << MOST_AXES };

/* A colour, and one more number. */
typedef float Entry __attribute__((vector_size(16)));

typedef struct {
    sheaf_vec3s colour;
    Row extra;
} Entries;

/* The greatest albedo of any colour and azimuth at a node, and its integral up to there. */
typedef struct {
    double albedo, integral;
} Level;

typedef struct {
    int32_t knob, count, stride;
    float least, step;
} Axis;

typedef struct {
    Axis axes[MOST_AXES];
    int32_t axis_count, cells, azimuths;
    Entry *entries; /* by azimuth, cell and node */
    Entry *means;   /* by cell: over the hemisphere, weighted by the cosine */
    Level *levels;  /* by cell and node */
} Table;

/* The cells that each lane blends. */
typedef struct {
    size_t count;
    SHEAF_ALIGNED int32_t cell[MOST_CORNERS][SHEAF_BATCH];
    Row weight[MOST_CORNERS];
} Corners;

/* Integrates over the directions that light leaves in. All of the spot's lanes are alike. */
typedef Entry Measure(const Spot *spot, sheaf_vec3 back);

/* Adds to a cell what its measure left out: the light that scatters more than once, which `extra` then holds.
 */
typedef void Completion(Table *table, int32_t cell, const Spot *spot);

/* tabulate.c. `complete` may be NULL. False if the table would be too large. */
bool table_build(Table *table, const Surface *surface, uint32_t knobs, bool anisotropic, Measure *measure,
                 Completion *complete);
Completion compensate; /* for measure_reflection */
void table_free(Table *table);

/* table.c */
void table_corners(const Table *table, const Spot *spot, Corners *corners);
void table_means(const Table *table, const Spot *spot, Entries *means);
void table_look_up(const Table *table, const Spot *spot, const sheaf_vec3s *direction, Entries *found);

SHEAF_INLINE Entry *entries_of(const Table *table, int32_t cell, int32_t azimuth) {
    return &table->entries[(ptrdiff_t)(azimuth * table->cells + cell) * NODES];
}

SHEAF_INLINE Entry with_later(Entry entry, float later) {
    return (Entry){entry[0] + later, entry[1] + later, entry[2] + later, later};
}

SHEAF_INLINE double node_square(int32_t node) {
    double root = node * (1.0 / STEPS);
    return root * root * root * root;
}

#endif
