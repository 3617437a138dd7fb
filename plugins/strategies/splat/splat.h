/* What the files of `splat` share. */
#ifndef SPLAT_SPLAT_H
#define SPLAT_SPLAT_H

#include <sheaf/uneven.h>

#include "aim.h"
#include "mirror.h"

typedef struct {
    Targets targets; /* first, for targets_init */
    /* By medium. Smoke has a sigma_s of 1 and its typical sigma_t here. Any other medium has no sigma_s, and
     * its beams become points. */
    sheaf_homogeneous *fogs;
    const sheaf_uneven **smokes;
    bool smoky, pointwise; /* there is a medium of that kind */
    Outlook *outlooks;     /* the mirrors in view; NULL unless it is `mirror-splat` */
    uint32_t outlook_count;
} Splat;

/* A stretch of a light path in fog, as one point of the lens sees it. From that eye it is x(t) = closest +
 * t direction, and it is sampled once in each pixel along the image axis on which it runs furthest. */
typedef struct {
    sheaf_vec3 closest, direction;
    float miss2;      /* |closest|^2 */
    float start;      /* t at the ray's origin */
    float near, far;  /* bounds of t */
    float nearest;    /* to the eye: closer fog is another job's */
    sheaf_vec3 power; /* flux times sigma_s, and all factors that are the same along the beam */
    int32_t medium;
    int32_t mirror; /* or SHEAF_NONE. All else describes the beam's image in it. */
    float control;  /* in smoke, the sigma_t that dims it */
    sheaf_pair lens;

    int32_t axis;              /* the major one: 0 for x */
    sheaf_pair place, heading; /* (major, z) of sheaf_image_of closest, and of direction */
    float minor_at_0, slope;   /* the line in the image */
    int32_t first, end;        /* pixels along the major axis; pixel j is sampled at j + shift */
    float shift;
    uint64_t tag;   /* of its light path */
    uint32_t audit; /* picks the samples whose visibility is checked by a ray */
} Beam;

/* Follows a Beam in a mixed job. */
typedef struct {
    int32_t light;
    sheaf_vec3 position, normal, emitted;
    uint32_t event; /* at the first vertex; SHEAF_EYE if that is on the beam itself */
    float distance, density, extinction;
    float beam_extinction, wavelength, time;
    float travelled, turned; /* before the beam's start, and the density of its direction: 0 from the light */
    sheaf_pair
        rivalry; /* the other walkers' density over that of its first ray: x + y span. x is -1 if unknown. */
} Provenance;

/* The samples of one beam in one tile. */
typedef struct SHEAF_ALIGNED {
    const Beam *beam;
    const sheaf_homogeneous *fog;
    const sheaf_filter *filter; /* of the minor axis */
    int32_t first, count;
    int32_t major_stride, minor_stride;
    SHEAF_ALIGNED float t[SHEAF_BATCH];
    float distance[SHEAF_BATCH]; /* from the eye */
    float geometry[SHEAF_BATCH]; /* all but the beam's power and the transmittance */
    sheaf_vec3s value; /* with the transmittance, if the sample is in plain view; x alone in grey fog */
    int32_t cell[SHEAF_BATCH];                     /* that the sample is in */
    int32_t pixel[SHEAF_BATCH], step[SHEAF_BATCH]; /* its footprint on the minor axis */
} Run;

/* Other strategies, which live here to share aim.c. */
extern const sheaf_plugin surface_photon_map, photon_beams, virtual_lights, mirror_splat;

/* splat.c */
/* Unless smoke is `veiled`, beams in it become points. */
bool splat_init(Splat *splat, const sheaf_setup *setup, bool veiled);
void splat_destroy(void *self);

/* rate.c */
bool has_large_lamp(const sheaf_scene *scene);
bool has_laser(const sheaf_scene *scene);
uint32_t count_distant(const sheaf_scene *scene);
bool surfaces_need_both_ways(const sheaf_scene *scene);
bool fog_needs_both_ways(const sheaf_scene *scene);
bool has_only_wide_lamps(const sheaf_scene *scene);
bool has_only_narrow_spots(const sheaf_scene *scene);

/* connect.c */
void connect_lamps(const Volley *volley);
void connect_surfaces(const Volley *volley, const Outlook *outlook, const sheaf_walk *walk);
/* One point of the fog on each ray that is `chosen`. */
void connect_fog(const Volley *volley, const Outlook *outlook, const sheaf_walk *walk, const bool *chosen);

/* weigh.c */
void splat_density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result);
Provenance provenance_of(const Volley *volley, const sheaf_walk *walk, size_t i);
/* The last three describe the vertex on the provenance's ray, and count if that is its path's first. */
void describe_light_end(sheaf_ends *ends, size_t k, const Provenance *from, uint32_t event, float distance,
                        float density);
/* Fills in the provenance of each lane whose `near` is less than its `far`. */
void find_rivalries(const Volley *volley, const sheaf_walk *walk, const float *near, const float *far,
                    Provenance *from);
void weigh_run(sheaf_job *job, Run *run);

/* beam.c */

void keep_beams(const Splat *splat, const Volley *volley, const Outlook *outlook, const sheaf_walk *walk);

/* sight.c. Planes of notes: distances from the eye in each pixel. */
enum {
    NOTE_CLEAR,  /* nearer fog is most likely in plain view */
    NOTE_HIDDEN, /* farther fog is most likely hidden */
    NOTE_ENTER,  /* where the fog begins */
    NOTE_PLANES,
    /* For `mirror-splat` the distances are by way of a mirror, and these follow. */
    NOTE_MIRROR = NOTE_PLANES, /* its index; SHEAF_NONE if the pixel has none, or several */
    NOTE_TINT,                 /* three planes: what it reflects */
    MIRROR_NOTE_PLANES = NOTE_TINT + 3
};
void survey(const void *self, sheaf_job *job, const sheaf_tile *tile);

/* draw.c */
void draw(const void *self, sheaf_job *job, const sheaf_tile *tile, const void *const *records,
          uint32_t count);

#endif
