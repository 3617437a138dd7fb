/* Camera rays for the pixels of a strip, and their estimates back onto it. */
#include "transport/worker.h"

enum { DIMENSION_PHASE = 0x7fffffff };

static const double SAMPLE_WORK = 20; /* nanoseconds */

typedef struct {
    sheaf_samples samples;
    float x[SHEAF_BATCH], y[SHEAF_BATCH], weight[SHEAF_BATCH];
    sheaf_job *job;
    const sheaf_tile *strip;
    float *work;
} Batch;

static void aim(Batch *batch) {
    const sheaf_scene *scene = batch->job->scene;
    const sheaf_camera camera = *scene->camera;
    sheaf_samples *samples = &batch->samples;
    sheaf_rays *rays = &samples->rays;
    SHEAF_ALIGNED float offset[2][SHEAF_BATCH];
    SHEAF_LANES(i, rays->count) {
        sheaf_pair u = sheaf_random(samples->stream[i], samples->index[i], 0);
        offset[0][i] = u.x;
        offset[1][i] = u.y;
    }
    for (int axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < rays->count; i++) {
            sheaf_pair drawn = sheaf_filter_draw(scene->filter[axis], offset[axis][i]);
            offset[axis][i] = drawn.x;
            batch->weight[i] *= drawn.y;
        }
    }
    SHEAF_LANES(i, rays->count) {
        sheaf_eye_ray(rays, i, &camera, batch->x[i] + 0.5F + offset[0][i], batch->y[i] + 0.5F + offset[1][i]);
        vec3_put(&samples->radiance, i, vec3_all(0));
    }
}

static void estimate(Batch *batch) {
    sheaf_job *job = batch->job;
    const Share *share = worker_of(job)->task->share;
    const sheaf_object *strategy = share->walker ? share->walker : layer_part(share->layer, 0);
    uint32_t count = batch->samples.rays.count;
    if (!count)
        return;
    job->work = SAMPLE_WORK * count;
    aim(batch);
    if (share->walker)
        walker_of(strategy)->gather(strategy->self, job, &batch->samples);
    else
        gather_members(job, &batch->samples);

    float work = (float)job->work / (float)count;
    for (size_t i = 0; i < count; i++) {
        sheaf_vec3 radiance = vec3_scale(vec3_at(&batch->samples.radiance, i), batch->weight[i]);
        int32_t x = (int32_t)batch->x[i];
        if (vec3_is_finite(radiance))
            sheaf_pixel_add(batch->strip->pixels, sheaf_tile_cell(batch->strip, x, (int32_t)batch->y[i]),
                            radiance);
        else
            count_fault(job, strategy->plugin);
        batch->work[(x - batch->strip->left) / BLOCK_SIZE] += work;
    }
    batch->samples.rays.count = 0;
}

/* Pass after pass a pixel takes the next indices of its stream. At a rate below 1 it takes one now and
 * then, starting at a random phase. */
static void sample_pixel(Batch *batch, const Task *task, int32_t x, int32_t y, float rate) {
    uint32_t stream = sheaf_hash(task->stream ^ sheaf_hash(((uint32_t)y << 16U) + (uint32_t)x));
    double before = (double)rate * task->earlier + sheaf_uniform(sheaf_branch(stream, DIMENSION_PHASE));
    sheaf_samples *samples = &batch->samples;
    for (uint32_t index = (uint32_t)before, end = (uint32_t)(before + rate); index != end; index++) {
        size_t i = samples->rays.count++;
        samples->stream[i] = stream;
        samples->index[i] = index;
        batch->x[i] = (float)x;
        batch->y[i] = (float)y;
        batch->weight[i] = 1 / rate;
        if (samples->rays.count == SHEAF_BATCH)
            estimate(batch);
    }
}

void gather(Worker *worker, const Task *task, const sheaf_tile *strip, const float *rates, float *work) {
    Batch batch;
    batch.samples.rays.count = 0;
    batch.job = begin_job(worker, task);
    batch.strip = strip;
    batch.work = work;
    for (int32_t left = strip->left; left < strip->right; left += BLOCK_SIZE, rates++)
        for (int32_t y = strip->top; y < strip->bottom; y++)
            for (int32_t x = left; x < MIN(left + BLOCK_SIZE, strip->right); x++)
                sample_pixel(&batch, task, x, y, *rates);
    estimate(&batch);
}
