/* A depth buffer of the fog in view, from rays through the corners of the pixels, and from many points of
 * a lens. It is only a guess at what lies between them, which draw.c corrects. */
#include "smoke.h"

enum { MOST_INTERFACES = 64, LENS_RAYS = 16 /* through each corner */ };

static const float SLACK = 1e-3F; /* surfaces bulge a little between corners */
static const float GOLDEN_TURN = 0.381966F;
static const float UNEVEN_DEPTH = 0.1F; /* optical depth by which the fog's front may vary in a pixel */

/* Along a row of rays: where the first medium begins and ends, and where the last one ends. */
typedef struct {
    float enter[SHEAF_BATCH], leave[SHEAF_BATCH], last[SHEAF_BATCH];
} Depths;

/* The same over several rays: the least and the most `enter`, the least `leave` and the most `last`. */
typedef struct {
    float soonest, latest, leave, last;
} Bounds;

static Bounds joined(Bounds a, Bounds b) {
    return (Bounds){sheaf_min(a.soonest, b.soonest), sheaf_max(a.latest, b.latest),
                    sheaf_min(a.leave, b.leave), sheaf_max(a.last, b.last)};
}

/* The four corners of a pixel share out one spiral over the lens. Its last quarter lies on the rim, which an
 * edge hides first. */
static sheaf_pair spiral_point(const sheaf_camera *camera, int32_t ray, int32_t x, int32_t y) {
    float number = (float)(4 * ray + 2 * (y & 1) + (x & 1));
    float radius = sqrtf(sheaf_min(number / (3 * LENS_RAYS), 1));
    sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * fmodf(number * GOLDEN_TURN, 1));
    return (sheaf_pair){camera->aperture.x * radius * turn.x, camera->aperture.y * radius * turn.y};
}

static void follow(const Splat *splat, sheaf_job *job, sheaf_rays *rays, Depths *depths) {
    const uint32_t count = rays->count;
    sheaf_vertices hits;
    float travelled[SHEAF_BATCH] = {0};
    *depths = (Depths){0};
    bool unfinished = true;
    for (int crossed = 0; unfinished && crossed < MOST_INTERFACES; crossed++) {
        job->host->intersect(job, rays, &hits);
        unfinished = false;
        for (size_t i = 0; i < count; i++) {
            if (rays->length[i] == 0)
                continue;
            bool holed = hits.shape[i] != SHEAF_NONE && job->scene->shapes[hits.shape[i]]->coverage;
            float end = travelled[i] + hits.distance[i];
            if (rays->medium[i] != SHEAF_NONE && !vec3_is_zero(splat->fogs[rays->medium[i]].sigma_t)) {
                if (depths->last[i] == 0) {
                    depths->enter[i] = travelled[i];
                    depths->leave[i] = end;
                }
                depths->last[i] = end;
            }
            if (holed && depths->last[i] == 0) /* no fog beyond it is in clear view */
                depths->last[i] = end;
            travelled[i] = end;
            sheaf_ray_leave(rays, i, &hits, vec3_at(&rays->direction, i));
            rays->length[i] = holed || hits.lobes[i] == SHEAF_LOBE_PASS ? SHEAF_FAR : 0;
            unfinished |= rays->length[i] > 0;
        }
    }
}

/* Through a row of corners. */
static void look(const Splat *splat, sheaf_job *job, int32_t left, int32_t y, uint32_t count,
                 Bounds *corners) {
    const sheaf_camera *camera = job->scene->camera;
    for (int32_t ray = 0; ray < (sheaf_has_lens(camera) ? LENS_RAYS : 1); ray++) {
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
            Bounds found = {depths.enter[i], depths.enter[i], depths.leave[i], depths.last[i]};
            corners[i] = ray ? joined(corners[i], found) : found;
        }
    }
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
        }
    }
    if (splat->smoky)
        survey_smoke(splat, job, tile);
}
