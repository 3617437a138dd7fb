/* What the uneven media share. */
#ifndef UNEVEN_SMOKE_H
#define UNEVEN_SMOKE_H

#include <sheaf/phase.h>
#include <sheaf/tracking.h>
#include <sheaf/voxels.h>

/* Coordinates that run from 0 to a given size along the edges of a box. */
typedef struct {
    sheaf_vec3 corner;
    sheaf_mat3 linear;
} Chart;

SHEAF_INLINE sheaf_vec3 charted(const Chart *chart, sheaf_vec3 position) {
    return mat3_apply(&chart->linear, vec3_sub(position, chart->corner));
}

/* NaN gives `low`. */
SHEAF_INLINE sheaf_vec3 kept_between(sheaf_vec3 v, sheaf_vec3 low, sheaf_vec3 high) {
    return vec3_min(vec3_max(v, low), high);
}

SHEAF_INLINE bool lies_between(sheaf_vec3 v, sheaf_vec3 low, sheaf_vec3 high) {
    return (v.x >= low.x) & (v.y >= low.y) & (v.z >= low.z) & (v.x <= high.x) & (v.y <= high.y) &
           (v.z <= high.z);
}

/* Within the range of an int32_t. Unlike floorf, it vectorises on every x86-64. */
SHEAF_INLINE float whole_below(float x) {
    float whole = (float)(int32_t)x;
    return whole - (whole > x ? 1.0F : 0.0F);
}

SHEAF_INLINE sheaf_vec3 cell_of(sheaf_vec3 v) {
    return vec3_of(whole_below(v.x), whole_below(v.y), whole_below(v.z));
}

SHEAF_INLINE float mix(float a, float b, float share) {
    return a + share * (b - a);
}

/* The first member of each medium's instance. */
typedef struct {
    sheaf_uneven fog;
    sheaf_vec3 sigma_s, sigma_a;
    float g;
} Smoke;

#define SMOKE_PARAMS                                                                                       \
    SHEAF_PARAM(Smoke, sigma_s, COLOR, 0, 1e12, "scattering per unit length, at a density of 1", 0.1, 0.1, \
                0.1),                                                                                      \
        SHEAF_PARAM(Smoke, sigma_a, COLOR, 0, 1e12, "absorption per unit length, at a density of 1", 0, 0, \
                    0),                                                                                    \
        SHEAF_PARAM_G(Smoke)

/* smoke.c */
extern const sheaf_medium smoke_table;
Chart chart_of(const sheaf_box *box, sheaf_vec3 size);
sheaf_box part_of(const sheaf_box *box, sheaf_vec3 low, sheaf_vec3 high); /* between shares of its edges */
bool check_box(const sheaf_setup *setup, const sheaf_box *box);
/* All of `fog` but the calls and the box, for a density that is typically and at most so high. */
void smoke_begin(Smoke *smoke, float typical, float most, float work);
void smoke_scale(const Smoke *smoke, const float *density, sheaf_coefficients *batch);
const void *smoke_trait(const void *self, const char *id);

/* regions.c: the majorant grid. A box is cut into coarse cells, and those are joined into regions. */
enum { MOST_CELLS = 64 }; /* along an axis */

typedef struct {
    uint8_t first[4], end[4]; /* coarse cells; the fourth is spare */
    float low, high;          /* of sigma_t */
} Region;

typedef struct {
    Chart chart; /* in coarse cells */
    int32_t size[3];
    sheaf_vec3 from, to; /* outside these there is no fog */
    uint32_t *region_of; /* by cell, with x fastest */
    Region *regions;
} Regions;

/* The first three fields are set. `ranges` has the least and greatest sigma_t of each cell. */
bool regions_join(Regions *regions, const sheaf_pair *ranges);
void regions_bound(const Regions *regions, sheaf_bounds *batch);
void regions_free(Regions *regions);

/* field.c */
typedef struct {
    const sheaf_voxels *voxels; /* NULL for a field that is 1 everywhere */
    Chart chart;                /* in cells */
} Field;

typedef struct {
    sheaf_vec3 low, high;
} Range;

Field field_of(const sheaf_voxels *lattice);
sheaf_box box_of(const sheaf_voxels *lattice); /* without its margin */
void sample_channel(const Field *field, uint32_t count, const sheaf_vec3s *position, float *value);
void multiply_by(const Field *field, uint32_t count, const sheaf_vec3s *position, sheaf_vec3s *colour);
Range range_in(const Field *field, const sheaf_box *box);

/* flame.c */
typedef struct Flame Flame;

/* voxels.c */
typedef struct {
    Smoke smoke;
    sheaf_voxels density, scattering, absorption, glow, temperature;
    sheaf_vec3 radiance;
    float temperature_offset, temperature_scale;

    Field densities, scatterings, absorptions;
    Regions regions;
    Flame *flame; /* or NULL */
    sheaf_object light;
    float ones[1 + SHEAF_BRICK_VALUES]; /* for the density, if the scene gives none */
} Grid;

bool light_flame(Grid *grid);

extern const sheaf_plugin voxels, cloud, haze;

#endif
