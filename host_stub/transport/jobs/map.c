/* The host's side of a walker's map: `store` pins records to cells, and `recall` finds them again. */
#include "transport/worker.h"

enum {
    ALIGNMENT = 8,
    WINDOW = 256, /* pins of a bucket that one search looks at */
    MOST_FOUND = 64,
};

static const double FARTHEST_CELL = 1e18;
static const double PILE_WORK = 40, STORE_WORK = 50, SEARCH_WORK = 60, PIN_WORK = 1.2,
                    FOUND_WORK = 3; /* nanoseconds */

typedef struct {
    uint64_t x, y, z;
} Cell;

static uint64_t cell_along(float position, float radius, double shift) {
    double cells = floor(position * (0.5 / radius) + shift);
    return (uint64_t)(int64_t)sheaf_dmin(sheaf_dmax(cells, -FARTHEST_CELL), FARTHEST_CELL);
}

static Cell cell_at(sheaf_vec3 point, float radius, double shift) {
    return (Cell){cell_along(point.x, radius, shift), cell_along(point.y, radius, shift),
                  cell_along(point.z, radius, shift)};
}

/* Cubes of eight cells are hashed, so that neighbours share cache lines. The low bits tell a kernel's eight
 * cells apart, so that no bucket is searched twice. */
static uint32_t key_of(Cell cell) {
    uint32_t mixed = sheaf_hash(
        (uint32_t)(cell.x / 2 * 0x9e3779b1U + cell.y / 2 * 0x85ebca77U + cell.z / 2 * 0xc2b2ae3dU));
    return (mixed & ~7U) | (cell.x & 1U) | (cell.y & 1U) << 1U | (cell.z & 1U) << 2U;
}

double prepare(Worker *worker, const Task *task, Crate *crate) {
    sheaf_job *job = begin_job(worker, task);
    const sheaf_object *strategy = task->share->walker;
    job->own = &task->share->join->from_light;
    worker->crate = crate;
    for (uint32_t done = 0; done < crate->count; done += SHEAF_BATCH)
        walker_of(strategy)->prepare(strategy->self, job, crate->first + done,
                                     MIN(SHEAF_BATCH, crate->count - done));
    worker->crate = NULL;
    return book_work(job);
}

double arrange(Worker *worker, const Task *task) {
    const sheaf_object *strategy = task->share->walker;
    walker_of(strategy)->arrange(strategy->self, begin_job(worker, task), &task->map->pile);
    return book_work(&worker->job);
}

void *pile(sheaf_job *job, size_t size) {
    GByteArray *bytes = worker_of(job)->crate->bytes;
    job->work += PILE_WORK;
    g_byte_array_set_size(bytes, bytes->len + size);
    return bytes->data + bytes->len - size;
}

bool joins(sheaf_job *job, uint32_t camera_state, uint32_t light_state) {
    const Join *join = worker_of(job)->task->share->join;
    return join_holds(join, camera_state == SHEAF_ANY_STATE ? JOIN_ANY_ROW : join->row_of[camera_state],
                      light_state);
}

void *store(sheaf_job *job, const sheaf_walk *walk, size_t i, uint32_t event, sheaf_vec3 position,
            size_t size) {
    const Share *share = worker_of(job)->task->share;
    Crate *crate = worker_of(job)->crate;
    uint32_t state = sheaf_after(job->own, walk->state[i], event);
    if (!joins(job, SHEAF_ANY_STATE, state) || walk->depth[i] >= job->scene->max_depth)
        return NULL;
    if (!vec3_is_finite(position)) {
        count_fault(job, share->walker->plugin);
        return NULL;
    }
    Pin pin = {position, (uint16_t)state, (uint16_t)(walk->depth[i] + 1),
               key_of(cell_at(position, job->radius, 0)), crate->bytes->len};
    g_array_append_val(crate->pins, pin);
    g_byte_array_set_size(crate->bytes, pin.offset + ALIGNMENT * divide_up(size, ALIGNMENT));
    job->work += STORE_WORK;
    return crate->bytes->data + pin.offset;
}

typedef struct {
    sheaf_vec3 point;
    float radius2;
    uint32_t count;
    const Pin *pins[CELLS_AROUND * WINDOW + 1];
    float weight[CELLS_AROUND * WINDOW + 1];
} Search;

static void scan(Search *search, const Pin *pin, const Pin *end, float weight) {
    const sheaf_vec3 point = search->point;
    const float radius2 = search->radius2;
    uint32_t count = search->count;
    for (; pin < end; pin++) {
        sheaf_vec3 offset = vec3_sub(pin->position, point);
        search->pins[count] = pin;
        search->weight[count] = weight;
        count += vec3_dot(offset, offset) < radius2;
    }
    search->count = count;
}

/* A crowded bucket shows a window, which wraps round. Its pins are in the order of their paths, so those of
 * a window are stratified. Returns how many it looked at. */
static uint32_t search_cell(Search *search, const Map *map, Cell cell, float u) {
    uint32_t key = key_of(cell);
    const MapPart *part = &map->parts[key >> MAP_PART_SHIFT];
    const uint32_t *starts = &g_array_index(part->starts, uint32_t, key & (part->buckets - 1));
    uint32_t count = starts[1] - starts[0];
    if (!count)
        return 0;
    const Pin *pins = &g_array_index(part->pins, Pin, starts[0]);
    uint32_t window = MIN(count, WINDOW);
    uint32_t first = count > WINDOW ? (uint32_t)((double)u * count) : 0;
    uint32_t end = MIN(first + window, count);
    float weight = (float)count / (float)window;
    scan(search, pins + first, pins + end, weight);
    scan(search, pins, pins + (first + window - end), weight);
    return window;
}

void recall(sheaf_job *job, const sheaf_walk *walk, size_t i, sheaf_vec3 point, sheaf_pair u,
            sheaf_nearby *nearby) {
    const Task *task = worker_of(job)->task;
    const Join *join = task->share->join;
    Search search;
    search.point = point;
    search.radius2 = job->radius * job->radius;
    search.count = 0;
    Cell low = cell_at(point, job->radius, -0.5);
    uint32_t scanned = 0;
    for (uint32_t k = 0; k < CELLS_AROUND; k++)
        scanned += search_cell(&search, task->map,
                               (Cell){low.x + (k & 1U), low.y + (k >> 1U & 1U), low.z + (k >> 2U)}, u.x);

    uint32_t stride = divide_up(search.count, MOST_FOUND);
    float weight = (float)stride / (float)task->map->paths;
    size_t row = join->row_of[walk->state[i]];
    uint32_t count = 0;
    for (uint32_t k = (uint32_t)(u.y * (float)stride); k < search.count; k += stride) {
        const Pin *pin = search.pins[k];
        __builtin_prefetch(nearby->record[count] = pin->record);
        nearby->weight[count] = weight * search.weight[k];
        vec3_put(&nearby->offset, count, vec3_sub(pin->position, point));
        count +=
            join_holds(join, row, pin->state) & sheaf_counts_depth(job->scene, walk->depth[i] + pin->depth);
    }
    nearby->count = count;
    job->work += SEARCH_WORK + PIN_WORK * scanned + FOUND_WORK * count;
}
