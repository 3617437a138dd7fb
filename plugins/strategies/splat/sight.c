/* A depth buffer of the fog in view, from rays through the corners of the pixels. It is only a guess at what
 * lies between them, which draw.c corrects. */
#include "splat.h"

enum { MOST_INTERFACES = 64 };

static const float SLACK = 1e-3F;       /* surfaces bulge a little between corners */
static const float UNEVEN_DEPTH = 0.1F; /* optical depth by which the fog's front may vary in a pixel */

/* Along a row of corners: where the first medium begins and ends, and where the last one ends. */
typedef struct {
    float enter[SHEAF_BATCH], leave[SHEAF_BATCH], last[SHEAF_BATCH];
} Corners;

static void look(const Splat *splat, sheaf_job *job, int32_t left, int32_t y, uint32_t count,
                 Corners *corners) {
    sheaf_rays rays;
    sheaf_vertices hits;
    float travelled[SHEAF_BATCH] = {0};
    *corners = (Corners){0};
    rays.count = count;
    for (size_t i = 0; i < count; i++)
        sheaf_eye_ray(&rays, i, job->scene->camera, (float)(left + (int32_t)i), (float)y);
    bool unfinished = true;
    for (int crossed = 0; unfinished && crossed < MOST_INTERFACES; crossed++) {
        job->host->intersect(job, &rays, &hits);
        unfinished = false;
        for (size_t i = 0; i < count; i++) {
            if (rays.length[i] == 0)
                continue;
            bool holed = hits.shape[i] != SHEAF_NONE && job->scene->shapes[hits.shape[i]]->coverage;
            float end = travelled[i] + hits.distance[i];
            if (rays.medium[i] != SHEAF_NONE && !vec3_is_zero(splat->fogs[rays.medium[i]].sigma_t)) {
                if (corners->last[i] == 0) {
                    corners->enter[i] = travelled[i];
                    corners->leave[i] = end;
                }
                corners->last[i] = end;
            }
            if (holed && corners->last[i] == 0) /* no fog beyond it is in clear view */
                corners->last[i] = end;
            travelled[i] = end;
            sheaf_ray_leave(&rays, i, &hits, vec3_at(&rays.direction, i));
            rays.length[i] = holed || hits.lobes[i] == SHEAF_LOBE_PASS ? SHEAF_FAR : 0;
            unfinished |= rays.length[i] > 0;
        }
    }
}

static float least(const float *above, const float *below) {
    return sheaf_min(sheaf_min(above[0], above[1]), sheaf_min(below[0], below[1]));
}

static float most(const float *above, const float *below) {
    return sheaf_max(sheaf_max(above[0], above[1]), sheaf_max(below[0], below[1]));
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
    Corners above;
    Corners below;
    look(splat, job, left, tile->top - tile->apron, count, &below);
    for (int32_t y = tile->top - tile->apron; y < tile->bottom + tile->apron; y++) {
        above = below;
        look(splat, job, left, y + 1, count, &below);
        float *notes = tile->notes + sheaf_tile_cell(tile, left, y);
        for (size_t i = 0; i + 1 < count; i++) {
            sheaf_pair enter = {least(&above.enter[i], &below.enter[i]),
                                most(&above.enter[i], &below.enter[i])};
            bool even = (enter.y - enter.x) * thickest < UNEVEN_DEPTH;
            notes[NOTE_CLEAR * plane + i] = even ? least(&above.leave[i], &below.leave[i]) * (1 - SLACK) : 0;
            notes[NOTE_HIDDEN * plane + i] = most(&above.last[i], &below.last[i]) * (1 + SLACK);
            notes[NOTE_ENTER * plane + i] = (enter.x + enter.y) / 2;
        }
    }
}
