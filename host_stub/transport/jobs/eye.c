/* Camera rays for the pixels of a strip, and their estimates back onto it. */
#include "transport/worker.h"

enum { DIMENSION_PHASE = 0x7fffffff, DIMENSION_LENS = 0x7ffffffe, BLOCK_PIXELS = BLOCK_SIZE * BLOCK_SIZE };

static const float FAINT_RATE = 1.0F / 32;
static const double SAMPLE_WORK = 12; /* nanoseconds */

/* The pixels of a block that take a sample in this pass, each with the index of its first. */
typedef struct SHEAF_ALIGNED {
    uint32_t stream[BLOCK_PIXELS], index[BLOCK_PIXELS];
    int32_t x[BLOCK_PIXELS], y[BLOCK_PIXELS];
    uint32_t count;
} Block;

typedef struct {
    sheaf_samples samples;
    int32_t x[SHEAF_BATCH], y[SHEAF_BATCH];
    float weight[SHEAF_BATCH];
    uint32_t by_block[TILE_SIZE / BLOCK_SIZE]; /* lanes */
    sheaf_job *job;
    const sheaf_tile *strip;
    float *work;
} Batch;

/* Turns uniform numbers into offsets from the pixels' centres. Only a filter with negative parts has weights.
 */
static void draw_offsets(const sheaf_filter *filter, uint32_t count, float *offset, float *weight) {
    SHEAF_ALIGNED int32_t step[SHEAF_BATCH];
    SHEAF_ALIGNED sheaf_pair bounds[SHEAF_BATCH];
    for (size_t i = 0; i < count; i++) {
        size_t found = sheaf_filter_step(filter, offset[i]);
        memcpy(&bounds[i], &filter->cumulative[found], sizeof bounds[i]);
        step[i] = (int32_t)found;
    }
    const uint32_t span = filter->span;
    SHEAF_LANES(i, count)
        offset[i] = sheaf_filter_offset(span, step[i], bounds[i], offset[i]);
    for (size_t i = 0; filter->size != 1 && i < count; i++)
        weight[i] *= copysignf(filter->size, filter->weight[step[i]]);
}

/* The centres of a pixel's cells, row by row. */
static void take_cells(uint32_t side, const sheaf_samples *samples, float *x, float *y) {
    for (size_t i = 0; i < samples->rays.count; i++) {
        uint32_t row = samples->index[i] / side;
        x[i] = ((float)(samples->index[i] - row * side) + 0.5F) / (float)side - 0.5F;
        y[i] = ((float)(row % side) + 0.5F) / (float)side - 0.5F;
    }
}

/* On a grid they depend on the pixel alone, so that light and coverage have the very same rays. */
static void draw_lens_points(sheaf_camera camera, const Batch *batch, bool gridded, float *x, float *y) {
    const sheaf_samples *samples = &batch->samples;
    SHEAF_ALIGNED uint32_t pixel[SHEAF_BATCH];
    SHEAF_LANES(i, samples->rays.count)
        pixel[i] = ((uint32_t)batch->y[i] << 16U) + (uint32_t)batch->x[i];
    sheaf_random_rows(samples->rays.count, gridded ? pixel : samples->stream, samples->index, DIMENSION_LENS,
                      x, y);
    SHEAF_LANES(i, samples->rays.count) {
        sheaf_pair lens = sheaf_lens_point(&camera, (sheaf_pair){x[i], y[i]});
        x[i] = lens.x;
        y[i] = lens.y;
    }
}

static void aim(Batch *batch) {
    const sheaf_scene *scene = batch->job->scene;
    const sheaf_camera camera = *scene->camera;
    sheaf_samples *samples = &batch->samples;
    sheaf_rays *rays = &samples->rays;
    SHEAF_ALIGNED float offset[2][SHEAF_BATCH];
    const bool centred = worker_of(batch->job)->task->guides & CENTRED_GUIDES;
    const uint32_t grid = worker_of(batch->job)->task->grid;
    sheaf_random_rows(rays->count, samples->stream, samples->index, 0, offset[0], offset[1]);
    for (int axis = 0; !centred && !grid && axis < 2; axis++)
        draw_offsets(scene->filter[axis], rays->count, offset[axis], batch->weight);
    if (grid)
        take_cells(grid, samples, offset[0], offset[1]);
    if (centred)
        memset(offset, 0, sizeof offset);
    SHEAF_ALIGNED float lens[2][SHEAF_BATCH] = {0};
    if (sheaf_has_lens(&camera) && !centred)
        draw_lens_points(camera, batch, grid, lens[0], lens[1]);
    SHEAF_LANES(i, rays->count) {
        sheaf_lens_ray(rays, i, &camera, (sheaf_pair){lens[0][i], lens[1][i]},
                       (float)batch->x[i] + 0.5F + offset[0][i], (float)batch->y[i] + 0.5F + offset[1][i]);
        vec3_put(&samples->radiance, i, vec3_all(0));
    }
    locate(batch->job, rays);
}

/* Returns the number of values that it left out for not being finite. */
static uint32_t add_to_strip(const Batch *batch, const sheaf_vec3s *values, size_t plane) {
    sheaf_tile strip = *batch->strip;
    strip.pixels += plane * worker_of(batch->job)->task->plane;
    const uint32_t count = batch->samples.rays.count;
    SHEAF_ALIGNED int32_t cell[SHEAF_BATCH];
    SHEAF_ALIGNED float colours[SHEAF_BATCH][4];
    uint32_t faults = 0;
    const bool guide = worker_of(batch->job)->task->guides;
    SHEAF_LANES(i, count) {
        sheaf_vec3 radiance = vec3_scale(vec3_at(values, i), batch->weight[i]);
        bool finite = vec3_is_finite(radiance);
        faults += (uint32_t)!finite & ((uint32_t)i < count);
        radiance = vec3_if(finite, radiance);
        colours[i][0] = radiance.x;
        colours[i][1] = radiance.y;
        colours[i][2] = radiance.z;
        colours[i][3] = guide ? batch->weight[i] : 0;
        cell[i] = (int32_t)((uint32_t)batch->y[i] * (uint32_t)strip.stride + (uint32_t)batch->x[i]);
    }
    for (size_t i = 0; i < count; i++) {
        sheaf_pixel colour;
        memcpy(&colour, colours[i], sizeof colour);
        strip.pixels[cell[i] + sheaf_tile_cell(&strip, 0, 0)] += colour;
    }
    return faults;
}

/* Guides are divided by the sum of their weights, so that a filter with negative parts leaves flat ones flat.
 * With one odd weight, that sum is never 0. */
static void add_guides(Batch *batch, uint32_t wanted) {
    for (size_t i = 0; i < batch->samples.rays.count; i++)
        batch->weight[i] *= !batch->samples.index[i] && batch->weight[i] != 1 ? 1.5F : 1;
    sheaf_vec3s values[GUIDE_COUNT];
    find_guides(batch->job, &batch->samples, wanted, values);
    for (size_t plane = 0; plane < (size_t)__builtin_popcount(wanted); plane++)
        add_to_strip(batch, &values[plane], plane);
}

static void add_light(Batch *batch, const Share *share) {
    const sheaf_object *strategy = share->walker ? share->walker : layer_part(share->layer, 0);
    if (batch->job->splits)
        split_begin(batch->job, &batch->samples);
    if (share->walker)
        walker_of(strategy)->gather(strategy->self, batch->job, &batch->samples);
    else
        gather_members(batch->job, &batch->samples);
    for (uint32_t faults = add_to_strip(batch, &batch->samples.radiance, 0); faults; faults--)
        count_fault(batch->job, strategy->plugin);
    if (batch->job->splits)
        add_to_strip(batch, split_end(batch->job), 1);
}

static void estimate(Batch *batch) {
    sheaf_job *job = batch->job;
    const Task *task = worker_of(job)->task;
    uint32_t count = batch->samples.rays.count;
    if (!count)
        return;
    job->work = SAMPLE_WORK * count;
    const size_t faults = worker_of(job)->fault_count;
    aim(batch);
    if (task->guides)
        add_guides(batch, task->guides);
    else
        add_light(batch, task->share);
    for (size_t i = 0; task->invalid && worker_of(job)->fault_count > faults && i < count; i++)
        task->invalid[(size_t)batch->y[i] * job->scene->camera->width + (size_t)batch->x[i]] = true;
    book_work(job);
    for (size_t block = 0; block < G_N_ELEMENTS(batch->by_block); block++)
        if (batch->by_block[block])
            batch->work[block] += (float)job->work / (float)count * (float)batch->by_block[block];
    memset(batch->by_block, 0, sizeof batch->by_block);
    batch->samples.rays.count = 0;
}

/* Where the phases of a strip's pixels begin, and how far they spread. */
typedef struct {
    double start, width;
} Phases;

/* Those of a faint strip lie close together, so that it has a full batch now and then, and costs nothing in
 * between. */
static Phases find_phases(const float *rates, size_t blocks, uint32_t stream) {
    for (size_t k = 0; k < blocks; k++)
        if (rates[k] > FAINT_RATE)
            return (Phases){0, 1};
    return (Phases){sheaf_uniform(stream), FAINT_RATE * TILE_SIZE * BLOCK_SIZE / SHEAF_BATCH};
}

static bool is_due(Phases phases, double before, float rate) {
    const double first = before - floor(before) + phases.start;
    return floor(first + phases.width + rate) > floor(first);
}

/* Pass after pass a pixel takes the next indices of its stream. At a rate below 1 it takes one now and
 * then, starting at a random phase. */
static void find_pixels(const Task *task, const sheaf_tile *strip, int32_t left, float rate, Phases phases,
                        Block *block) {
    const sheaf_tile bounds = *strip;
    const uint32_t stream = task->stream;
    const double before = (double)rate * task->earlier;
    const uint32_t whole = (uint32_t)(uint64_t)before;
    SHEAF_ALIGNED uint32_t takes[BLOCK_PIXELS];
    for (int32_t i = 0; i < BLOCK_PIXELS; i++) {
        int32_t x = block->x[i] = left + i % BLOCK_SIZE;
        int32_t y = block->y[i] = bounds.top + i / BLOCK_SIZE;
        block->stream[i] = sheaf_hash(stream ^ sheaf_hash(((uint32_t)y << 16U) + (uint32_t)x));
        block->index[i] = whole;
        takes[i] = (x < bounds.right) & (y < bounds.bottom);
    }
    block->count = BLOCK_PIXELS;
    if (rate >= 1 && takes[BLOCK_PIXELS - 1])
        return;
    for (size_t i = 0; rate < 1 && i < BLOCK_PIXELS; i++) {
        double phase = before - floor(before) + phases.start +
                       phases.width * sheaf_uniform(sheaf_branch(block->stream[i], DIMENSION_PHASE));
        block->index[i] += (uint32_t)(int32_t)phase;
        takes[i] &= (uint32_t)((int32_t)(phase + rate) - (int32_t)phase);
    }
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_PIXELS; i++) {
        block->stream[count] = block->stream[i];
        block->index[count] = block->index[i];
        block->x[count] = block->x[i];
        block->y[count] = block->y[i];
        count += takes[i];
    }
    block->count = (uint32_t)count;
}

static void sample_block(Batch *batch, const Block *block, size_t number, uint32_t round, float weight) {
    sheaf_samples *samples = &batch->samples;
    for (size_t done = 0, count = 0; done < block->count; done += count) {
        const size_t first = samples->rays.count;
        count = MIN(block->count - done, SHEAF_BATCH - first);
        SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++) {
            samples->stream[first + k] = block->stream[done + k];
            samples->index[first + k] = block->index[done + k] + round;
            batch->x[first + k] = block->x[done + k];
            batch->y[first + k] = block->y[done + k];
            batch->weight[first + k] = weight;
        }
        batch->by_block[number] += (uint32_t)count;
        samples->rays.count += (uint32_t)count;
        if (samples->rays.count == SHEAF_BATCH)
            estimate(batch);
    }
}

void gather(Worker *worker, const Task *task, const sheaf_tile *strip, const float *rates, float *work) {
    Batch batch;
    batch.samples.rays.count = 0;
    memset(batch.by_block, 0, sizeof batch.by_block);
    batch.job = begin_job(worker, task);
    batch.strip = strip;
    batch.work = work;
    const size_t first_block =
        (size_t)(strip->top / BLOCK_SIZE) * divide_up(batch.job->scene->camera->width, BLOCK_SIZE) +
        (size_t)(strip->left / BLOCK_SIZE);
    const size_t blocks = divide_up((unsigned)(strip->right - strip->left), BLOCK_SIZE);
    const Phases phases = find_phases(rates, blocks, sheaf_branch(~task->stream, (uint32_t)first_block));
    for (size_t number = 0; number < blocks; number++) {
        if (!is_due(phases, (double)rates[number] * task->earlier, rates[number]))
            continue;
        Block block;
        find_pixels(task, strip, strip->left + (int32_t)number * BLOCK_SIZE, rates[number], phases, &block);
        worker->emphasis = task->emphasis ? task->emphasis[first_block + number] / rates[number] : 0;
        for (uint32_t round = 0; (float)round < rates[number] && !halted(batch.job); round++)
            sample_block(&batch, &block, number, round, 1 / rates[number]);
    }
    estimate(&batch);
}
