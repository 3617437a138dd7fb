/* A depth buffer of the fog in view, from rays through the corners of the pixels, and from many points of
 * a lens. For `mirror-splat` they go by way of a mirror. It is only a guess at what lies between them, which
 * audit.c corrects. */
#include <sheaf/maths/optics.h>

#include "smoke.h"

enum { MOST_INTERFACES = 64, LENS_RAYS = 16 /* through each corner */ };

static const float SLACK = 1e-3F; /* surfaces bulge a little between corners */
static const float GOLDEN_TURN = 0.381966F;
static const float UNEVEN_DEPTH = 0.1F; /* optical depth by which the fog's front may vary in a pixel */

/* Along a row of rays: where the first medium begins and ends, and where the last one ends. */
typedef struct {
    float enter[SHEAF_BATCH], leave[SHEAF_BATCH], last[SHEAF_BATCH];
    int32_t mirror[SHEAF_BATCH]; /* that it has been reflected in, or SHEAF_NONE */
    sheaf_vec3s tint;
} Depths;

/* The same over several rays: the least and the most `enter`, the least `leave` and the most `last`. */
typedef struct {
    float soonest, latest, leave, last;
    int32_t mirror;  /* SHEAF_NONE unless all agree */
    sheaf_vec3 tint; /* the sum */
} Bounds;

static Bounds joined(Bounds a, Bounds b) {
    return (Bounds){sheaf_min(a.soonest, b.soonest),
                    sheaf_max(a.latest, b.latest),
                    sheaf_min(a.leave, b.leave),
                    sheaf_max(a.last, b.last),
                    a.mirror == b.mirror ? a.mirror : SHEAF_NONE,
                    vec3_add(a.tint, b.tint)};
}

/* The four corners of a pixel share out one spiral over the lens. Its last quarter lies on the rim, which an
 * edge hides first. */
static sheaf_pair spiral_point(const sheaf_camera *camera, int32_t ray, int32_t x, int32_t y) {
    float number = (float)(4 * ray + 2 * (y & 1) + (x & 1));
    float radius = sqrtf(sheaf_min(number / (3 * LENS_RAYS), 1));
    sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * fmodf(number * GOLDEN_TURN, 1));
    return (sheaf_pair){camera->aperture.x * radius * turn.x, camera->aperture.y * radius * turn.y};
}

/* Turns the rays that have met their first mirror, and says which those are. */
static void meet_mirrors(sheaf_job *job, const sheaf_vertices *hits, sheaf_rays *rays, Depths *depths,
                         int32_t *met) {
    for (size_t i = 0; i < rays->count; i++) {
        bool open = rays->length[i] > 0 && hits->shape[i] != SHEAF_NONE && depths->mirror[i] == SHEAF_NONE;
        met[i] = open ? job->scene->shapes[hits->shape[i]]->mirror : SHEAF_NONE;
    }
    reflect_at_mirrors(job, met, rays, hits, &depths->tint);
    for (size_t i = 0; i < rays->count; i++) {
        if (met[i] == SHEAF_NONE)
            continue;
        depths->mirror[i] = met[i];
        vec3_put(&rays->direction, i,
                 sheaf_reflect(vec3_neg(vec3_at(&rays->direction, i)), vec3_at(&hits->normal, i)));
    }
}

/* The first medium goes on beyond a mirror that stands in it. */
static void add_fog(Depths *depths, size_t i, float from, float to, bool reflected) {
    if (depths->last[i] == 0)
        depths->enter[i] = from;
    if (depths->last[i] == 0 || (reflected && depths->leave[i] == from))
        depths->leave[i] = to;
    depths->last[i] = to;
}

static void follow(const Splat *splat, sheaf_job *job, sheaf_rays *rays, Depths *depths) {
    const uint32_t count = rays->count;
    sheaf_vertices hits;
    float travelled[SHEAF_BATCH] = {0};
    bool reflected[SHEAF_BATCH] = {0}; /* at the ray's origin */
    SHEAF_ALIGNED int32_t met[SHEAF_BATCH];
    *depths = (Depths){0};
    SHEAF_LANES(i, count) {
        depths->mirror[i] = met[i] = SHEAF_NONE;
        vec3_put(&depths->tint, i, vec3_all(1));
    }
    bool unfinished = true;
    for (int crossed = 0; unfinished && crossed < MOST_INTERFACES; crossed++) {
        job->host->intersect(job, rays, &hits);
        if (splat->outlooks)
            meet_mirrors(job, &hits, rays, depths, met);
        unfinished = false;
        for (size_t i = 0; i < count; i++) {
            if (rays->length[i] == 0)
                continue;
            bool holed = hits.shape[i] != SHEAF_NONE && job->scene->shapes[hits.shape[i]]->coverage;
            float end = travelled[i] + hits.distance[i];
            if (rays->medium[i] != SHEAF_NONE && !vec3_is_zero(splat->fogs[rays->medium[i]].sigma_t))
                add_fog(depths, i, travelled[i], end, reflected[i]);
            if (holed && depths->last[i] == 0) /* no fog beyond it is in clear view */
                depths->last[i] = end;
            travelled[i] = end;
            sheaf_ray_leave(rays, i, &hits, vec3_at(&rays->direction, i));
            reflected[i] = met[i] != SHEAF_NONE;
            rays->length[i] = holed || reflected[i] || hits.lobes[i] == SHEAF_LOBE_PASS ? SHEAF_FAR : 0;
            unfinished |= rays->length[i] > 0;
        }
    }
}

static int32_t rays_per_corner(const sheaf_camera *camera) {
    return sheaf_has_lens(camera) ? LENS_RAYS : 1;
}

/* Through a row of corners. */
static void look(const Splat *splat, sheaf_job *job, int32_t left, int32_t y, uint32_t count,
                 Bounds *corners) {
    const sheaf_camera *camera = job->scene->camera;
    for (int32_t ray = 0; ray < rays_per_corner(camera); ray++) {
        const sheaf_pair lens[2] = {spiral_point(camera, ray, left, y),
                                    spiral_point(camera, ray, left + 1, y)};
        sheaf_rays rays;
        Depths depths;
        rays.count = count;
        for (size_t i = 0; i < count; i++)
            sheaf_lens_ray(&rays, i, camera, lens[i % 2], (float)(left + (int32_t)i), (float)y);
        job->host->locate(job, &rays);
        follow(splat, job, &rays, &depths);
        for (size_t i = 0; i < count; i++) {
            Bounds found = {depths.enter[i], depths.enter[i],  depths.leave[i],
                            depths.last[i],  depths.mirror[i], vec3_at(&depths.tint, i)};
            if (splat->outlooks && found.mirror == SHEAF_NONE)
                found.leave = found.last = 0;
            corners[i] = ray ? joined(corners[i], found) : found;
        }
    }
}

static void note_mirror(const sheaf_camera *camera, Bounds pixel, float *notes, size_t plane) {
    const sheaf_vec3 tint = vec3_scale(pixel.tint, 0.25F / (float)rays_per_corner(camera));
    if (pixel.mirror == SHEAF_NONE)
        notes[NOTE_CLEAR * plane] = 0;
    notes[NOTE_MIRROR * plane] = (float)pixel.mirror;
    notes[NOTE_TINT * plane] = tint.x;
    notes[(NOTE_TINT + 1) * plane] = tint.y;
    notes[(NOTE_TINT + 2) * plane] = tint.z;
}

void survey(const void *self, sheaf_job *job, const sheaf_tile *tile) {
    const Splat *splat = self;
    float thickest = 0;
    for (uint32_t k = 0; k < job->scene->medium_count; k++)
        thickest = sheaf_max(thickest, vec3_largest(splat->fogs[k].sigma_t));
    if (thickest == 0)
        return;
    size_t plane = (size_t)tile->stride * (size_t)tile->stride;
    int32_t left = tile->left - tile->apron;
    uint32_t count = (uint32_t)(tile->right + tile->apron + 1 - left);
    Bounds above[SHEAF_BATCH];
    Bounds below[SHEAF_BATCH];
    look(splat, job, left, tile->top - tile->apron, count, below);
    for (int32_t y = tile->top - tile->apron; y < tile->bottom + tile->apron; y++) {
        memcpy(above, below, count * sizeof *above);
        look(splat, job, left, y + 1, count, below);
        float *notes = tile->notes + sheaf_tile_cell(tile, left, y);
        for (size_t i = 0; i + 1 < count; i++) {
            Bounds pixel = joined(joined(above[i], above[i + 1]), joined(below[i], below[i + 1]));
            bool even = (pixel.latest - pixel.soonest) * thickest < UNEVEN_DEPTH;
            notes[NOTE_CLEAR * plane + i] = even ? pixel.leave * (1 - SLACK) : 0;
            notes[NOTE_HIDDEN * plane + i] = pixel.last * (1 + SLACK);
            notes[NOTE_ENTER * plane + i] = (pixel.soonest + pixel.latest) / 2;
            if (splat->outlooks)
                note_mirror(job->scene->camera, pixel, &notes[i], plane);
        }
    }
    if (splat->smoky)
        survey_smoke(splat, job, tile);
}
