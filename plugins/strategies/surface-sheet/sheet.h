/* What the files of `surface-sheet` share. */
#ifndef SURFACE_SHEET_SHEET_H
#define SURFACE_SHEET_SHEET_H

#include <sheaf/maths/revolve.h>
#include <sheaf/walk.h>
#include <stdlib.h>

#define PATCH_SIZE 32 /* pixels across, at most */

/* Where a piece of the scene lies, in space and in the image. */
typedef struct {
    sheaf_vec3 centre;
    float radius;
    sheaf_vec3 normal;     /* if it is flat, else zero */
    float low[2], high[2]; /* by image axis; `high` is just outside */
} Bounds;

/* The part of a rough triangle or sphere that is seen in a window of the image. */
typedef struct {
    Bounds bounds;
    int32_t shape;
    uint32_t triangle;
} Patch;

/* A tree over the patches, in depth-first order. */
typedef struct {
    Patch patch;  /* only a leaf has a shape */
    size_t after; /* the first node that is not below this one */
} Node;

typedef struct {
    bool columns, rows;
    Node *nodes;
    size_t node_count;
} Estimator;

/* A ray from a light through a ball, swept round the axis. Pairs are parts along the axis and across it. */
typedef struct {
    int32_t light, chords;
    sheaf_site site;
    float wavelength;
    sheaf_vec3 flux; /* per radian of azimuth and unit intensity, after the glass, over its density */
    const sheaf_shape *ball;
    sheaf_dpair emitted;
    sheaf_dpair entry; /* on the unit sphere */
    sheaf_dpair chord; /* turns one end of a chord into the other */
    sheaf_revolution leaving;
    double beyond;          /* along that line, from its closest approach to the exit */
    uint32_t state, stream; /* of a walk that has left the ball */
    float shift;            /* the camera sheets lie so far past whole pixels */
} Hourglass;

/* Camera sheets in a run: those on which one image coordinate is first, first + 1, ... */
typedef struct {
    int axis;
    int32_t first;
    uint32_t count;
} Sheets;

/* A point that lies on the hourglass, on a camera sheet and on a surface. */
typedef struct {
    sheaf_vec3 side; /* unit, across the axis: the azimuth of the ray that leads there */
    sheaf_vec3 point, normal;
    int32_t shape;   /* SHEAF_NONE for the photon, which takes whatever it hits; its normal is zero */
    size_t previous; /* the number of another on the same sheet */
} Crossing;

/* What is known of a camera sheet. */
typedef struct {
    size_t newest;    /* the number of a crossing */
    size_t cut_for;   /* the hourglass, by its `first`, for which it last cut */
    const Patch *cut; /* this patch's triangle */
} Ledger;

typedef struct {
    sheaf_job *job;
    const Estimator *estimator;
    Hourglass hourglass;
    Crossing *crossings;
    size_t count, capacity;
    size_t first;    /* the number of crossings[0]: numbers run on from one hourglass to the next */
    Ledger *ledgers; /* by sheet */
    bool failed;     /* for want of memory */
} Sweep;

/* Makes room for item number `count`. Returns NULL if there is no memory, and then frees the items. */
SHEAF_INLINE void *grown(void *items, size_t size, size_t count, size_t *capacity) {
    if (count < *capacity)
        return items;
    *capacity = 2 * count + SHEAF_BATCH;
    void *more = realloc(items, *capacity * size);
    if (!more)
        free(items);
    return more;
}

/* The normal of the plane through the eye on which an image coordinate has this value. */
SHEAF_INLINE sheaf_dvec3 sheet_normal(const sheaf_mat3 *to_image, int axis, double coordinate) {
    return dvec3_step(vec3_widen(to_image->row[axis]), vec3_widen(to_image->row[2]), -coordinate);
}

/* The normals of a run of sheets. */
typedef struct {
    sheaf_dvec3 first, step;
} Pencil;

SHEAF_INLINE Pencil pencil_of(const Sweep *sweep, Sheets sheets) {
    const sheaf_mat3 *to_image = &sweep->job->scene->camera->to_image;
    return (Pencil){sheet_normal(to_image, sheets.axis, sheets.first + (double)sweep->hourglass.shift),
                    dvec3_neg(vec3_widen(to_image->row[2]))};
}

SHEAF_INLINE sheaf_dvec3 pencil_at(Pencil pencil, size_t i) {
    return dvec3_step(pencil.first, pencil.step, (int32_t)i);
}

/* patches.c. Returns false if there is no memory. */
bool plant_tree(Estimator *estimator, const sheaf_scene *scene);

/* crossings.c */
size_t sheet_count(const sheaf_camera *camera);
void find_crossings(Sweep *sweep);
void append_crossing(Sweep *sweep, const Crossing *crossing);
/* Appends it if it is in view, and new. */
void add_crossing(Sweep *sweep, int axis, int32_t sheet, const Crossing *crossing);

/* sphere.c */
void cut_sphere(Sweep *sweep, const Patch *patch, Sheets sheets);

/* light.c. Takes a batch of crossings. */
void light_crossings(const Sweep *sweep, size_t first);

#endif
