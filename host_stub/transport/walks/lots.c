/* Deals out the places where light paths start, and counts what they were worth: see render/steering.h. */
#include "transport/worker.h"

enum { DIMENSION_SHIFT = 0x7ffffffd };

/* A tag has the bin of the place, the number of steered turns, and a byte with the two bins of each. */
enum { TAG_TURNS = 16, TAG_BINS = 24 };

static const float HEAVY = 2.5F;   /* a path of such weight is steered no further, lest it end as a streak */
static const double TURN_WORK = 4; /* nanoseconds */
static const float CREDIT_UNIT = 0x1p28F, MOST_CREDIT = 0x1p46F;

/* A map may be full before all its paths have gone, so any first few of its batches are spread evenly. */
static uint64_t scattered(const sheaf_job *job, uint64_t path, uint64_t paths) {
    const uint64_t batches = paths / SHEAF_BATCH;
    const uint64_t stride = sheaf_scattering_stride(batches);
    const uint64_t shift = sheaf_branch(sheaf_branch(job->stream, DIMENSION_SHIFT), job->pass);
    return (path / SHEAF_BATCH * stride + shift) % batches * SHEAF_BATCH;
}

void deal(sheaf_job *job, uint32_t first, uint32_t count, sheaf_lots *lots) {
    const Task *task = worker_of(job)->task;
    const uint32_t path = first - (uint32_t)(task->earlier * task->paths);
    const uint32_t stratum = task->map ? (uint32_t)scattered(job, path, task->paths) : path;
    const uint32_t stream = sheaf_branch(job->stream, DIMENSION_SHIFT), earlier = task->earlier;
    const double scale = PLACE_BINS / (double)task->paths;
    SHEAF_ALIGNED float within[SHEAF_BATCH];
    SHEAF_LANES(i, count)
        within[i] = sheaf_random(sheaf_branch(stream, stratum + (uint32_t)i), earlier, 0).x;
    for (size_t i = 0; i < count; i++) {
        const double place = ((double)(stratum + i) + within[i]) * scale;
        const int32_t bin = MIN((int32_t)place, PLACE_BINS - 1);
        const double width = task->course->places[bin + 1] - task->course->places[bin];
        lots->place[i] = task->course->places[bin] + (place - bin) * width;
        lots->weight[i] = (float)(width * PLACE_BINS);
        lots->tag[i] = (uint64_t)bin;
    }
}

void steer_turns(sheaf_job *job, const sheaf_walk *walk, sheaf_scatter *scatter, float *weight) {
    const Course *course = worker_of(job)->task->course;
    for (size_t i = 0; i < walk->ray.count; i++) {
        uint64_t *tag = &walk->lots->tag[walk->lane[i]];
        const uint32_t turn = walk->depth[i];
        float *so_far = &walk->lots->weight[walk->lane[i]];
        weight[i] = 1;
        if (turn >= STEERED_TURNS || walk->vertex.lobes[i] == SHEAF_LOBE_PASS || *so_far > HEAVY)
            continue;
        for (uint32_t axis = 0; axis < 2; axis++) {
            const float scaled = scatter->u[axis][i] * TURN_BINS;
            const int32_t bin = (int32_t)scaled;
            const double *edges = &course->turns[*tag % PLACE_BINS * REGIONS / PLACE_BINS][turn][axis][bin];
            scatter->u[axis][i] =
                sheaf_min((float)(edges[0] + (scaled - (float)bin) * (edges[1] - edges[0])), SHEAF_BELOW_ONE);
            weight[i] *= (float)(edges[1] - edges[0]) * TURN_BINS;
            *tag |= (uint64_t)bin << (TAG_BINS + 8 * turn + 4 * axis);
        }
        *tag += 1U << TAG_TURNS;
        *so_far *= weight[i];
    }
    job->work += TURN_WORK * walk->ray.count;
}

void credit(sheaf_job *job, uint64_t tag, sheaf_pair pixel, float square) {
    Worker *worker = worker_of(job);
    const float *emphasis = worker->task->emphasis;
    if (!emphasis || !(square > 0))
        return;
    const sheaf_camera *camera = job->scene->camera;
    const float pixels = (float)camera->width * (float)camera->height;
    const uint32_t x = (uint32_t)sheaf_clamp(pixel.x, 0, (float)camera->width - 1) / BLOCK_SIZE;
    const uint32_t y = (uint32_t)sheaf_clamp(pixel.y, 0, (float)camera->height - 1) / BLOCK_SIZE;
    square *= worker->task->map ? worker->emphasis
                                : emphasis[y * divide_up(camera->width, BLOCK_SIZE) + x] / pixels / pixels;
    square = 1 + sheaf_min(square * CREDIT_UNIT, MOST_CREDIT);
    Credits *credits = &worker->credits;
    const size_t bin = tag % PLACE_BINS, region = bin * REGIONS / PLACE_BINS;
    const uint64_t root = (uint64_t)(int64_t)sqrtf(square);
    credits->squares[bin] += (uint64_t)(int64_t)square;
    credits->hits[bin]++;
    credits->all_hits++;
    for (uint32_t turn = 0; turn < MIN(tag >> TAG_TURNS & 0xffU, STEERED_TURNS); turn++) {
        credits->turn_hits[region][turn]++;
        for (uint32_t axis = 0; axis < 2; axis++)
            credits->roots[region][turn][axis][(tag >> (TAG_BINS + 8 * turn + 4 * axis)) % TURN_BINS] += root;
    }
}
