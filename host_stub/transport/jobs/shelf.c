/* Light paths reach the film in two steps. `shoot` shelves what they leave, by tile; `draw` then gives each
 * tile to one thread, which adds the shelves in order. So no thread needs a film of its own, and the sums
 * do not depend on who does what. */
#include "transport/worker.h"

enum { ALIGNMENT = 16, RECORDS_AT_ONCE = 2048 /* between which a job may be halted */ };

static const double DEPOSIT_WORK = 20; /* nanoseconds */

/* A tile's entries form a list, newest first. */
typedef struct {
    uint32_t previous; /* 0 ends the list */
    uint32_t offset;   /* of the record in `bytes` */
} Entry;

typedef struct {
    float x, y;
    sheaf_vec3 value, diffuse;
} Point;

struct Shelf {
    GByteArray *bytes;
    GArray *entries;
    uint32_t *points, *records; /* by tile: its newest entry of each kind */
    unsigned columns, rows;
};

Shelf *shelf_new(const Stage *stage) {
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){g_byte_array_new(), g_array_new(false, false, sizeof(Entry)),
                     .columns = divide_up(stage->scene->camera->width, TILE_SIZE),
                     .rows = divide_up(stage->scene->camera->height, TILE_SIZE)};
    shelf->points = g_new(uint32_t, 2 * (size_t)shelf->columns * shelf->rows);
    shelf->records = shelf->points + (size_t)shelf->columns * shelf->rows;
    return shelf;
}

void shelf_free(Shelf *shelf) {
    g_byte_array_unref(shelf->bytes);
    g_array_unref(shelf->entries);
    g_free(shelf->points);
    g_free(shelf);
}

size_t shelf_bytes(const Shelf *shelf) {
    return shelf->bytes->len + shelf->entries->len * sizeof(Entry);
}

static int32_t tile_at(float pixel, unsigned tiles) {
    return (int32_t)sheaf_clamp(pixel / TILE_SIZE, 0, (float)tiles - 1);
}

static void *shelve(sheaf_job *job, uint32_t *newest, size_t size, sheaf_pair a, sheaf_pair b) {
    Shelf *shelf = worker_of(job)->shelf;
    uint32_t offset = shelf->bytes->len;
    g_byte_array_set_size(shelf->bytes, offset + ALIGNMENT * divide_up(size, ALIGNMENT));
    /* A sample this far outside a tile reaches none of its pixels. */
    sheaf_pair reach = {0.5F * (float)job->scene->filter[0]->span, 0.5F * (float)job->scene->filter[1]->span};
    sheaf_pair top = a.y < b.y ? a : b;
    sheaf_pair bottom = a.y < b.y ? b : a;
    float rise = bottom.y - top.y;
    for (int32_t row = tile_at(top.y - reach.y, shelf->rows); row <= tile_at(bottom.y + reach.y, shelf->rows);
         row++) {
        float above = (float)(row * TILE_SIZE) - reach.y - top.y;
        float enter = rise > 0 ? sheaf_clamp(above / rise, 0, 1) : 0;
        float leave = rise > 0 ? sheaf_clamp((above + TILE_SIZE + 2 * reach.y) / rise, 0, 1) : 1;
        sheaf_pair x = {top.x + enter * (bottom.x - top.x), top.x + leave * (bottom.x - top.x)};
        int32_t last = tile_at(sheaf_max(x.x, x.y) + reach.x, shelf->columns);
        for (int32_t column = tile_at(sheaf_min(x.x, x.y) - reach.x, shelf->columns); column <= last;
             column++) {
            uint32_t *list = &newest[(size_t)row * shelf->columns + (size_t)column];
            Entry entry = {*list, offset};
            g_array_append_val(shelf->entries, entry);
            *list = shelf->entries->len;
        }
    }
    job->work += DEPOSIT_WORK;
    return shelf->bytes->data + offset;
}

void *keep(sheaf_job *job, size_t size, float x0, float y0, float x1, float y1) {
    if (isnan(x0 + y0 + x1 + y1))
        count_fault(job, worker_of(job)->task->share->walker->plugin);
    return shelve(job, worker_of(job)->shelf->records, size, (sheaf_pair){x0, y0}, (sheaf_pair){x1, y1});
}

void deposit(sheaf_job *job, const sheaf_deposits *deposits) {
    for (size_t i = 0; i < deposits->count; i++) {
        Point point = {deposits->x[i], deposits->y[i], vec3_at(&deposits->value, i)};
        sheaf_pair at = {point.x, point.y};
        if (job->splits)
            point.diffuse = split_light(job, i, point.value);
        if (!vec3_is_finite(point.value) || (!vec3_is_zero(point.value) && isnan(at.x + at.y)))
            count_fault(job, worker_of(job)->task->share->walker->plugin);
        else if (!vec3_is_zero(point.value) && sheaf_window_holds(sheaf_view(job->scene), at.x, at.y))
            memcpy(shelve(job, worker_of(job)->shelf->points, sizeof point, at, at), &point, sizeof point);
    }
}

double shoot(Worker *worker, const Task *task, uint64_t first, uint32_t count, Shelf *shelf) {
    sheaf_job *job = begin_job(worker, task);
    const sheaf_object *strategy = task->share->walker;
    worker->shelf = shelf;
    g_byte_array_set_size(shelf->bytes, 0);
    g_array_set_size(shelf->entries, 0);
    memset(shelf->points, 0, 2 * sizeof(uint32_t) * shelf->columns * shelf->rows);
    for (uint64_t path = first; path < first + count; path += SHEAF_BATCH) {
        job->stream = sheaf_branch(task->stream, (uint32_t)(path >> 32U)); /* when the indices run out */
        if (job->splits)
            split_begin(job, NULL);
        walker_of(strategy)->shoot(strategy->self, job, (uint32_t)path,
                                   MIN(SHEAF_BATCH, first + count - path));
    }
    worker->shelf = NULL;
    return book_work(job);
}

static void list_entries(const Shelf *shelf, uint32_t newest, GPtrArray *found) {
    for (uint32_t next = newest; next;) {
        Entry entry = g_array_index(shelf->entries, Entry, next - 1);
        g_ptr_array_add(found, shelf->bytes->data + entry.offset);
        next = entry.previous;
    }
}

double draw(Worker *worker, const Task *task, const sheaf_tile *tile, Shelf *const *shelves, size_t count) {
    sheaf_job *job = begin_job(worker, task);
    const sheaf_object *strategy = task->share->walker;
    size_t list = (size_t)(tile->top / TILE_SIZE) * shelves[0]->columns + (size_t)(tile->left / TILE_SIZE);
    GPtrArray *found = worker->records;

    g_ptr_array_set_size(found, 0);
    for (size_t k = 0; k < count; k++)
        list_entries(shelves[k], shelves[k]->points[list], found);
    for (size_t k = 0; k < found->len; k++) {
        const Point *point = found->pdata[k];
        sheaf_tile_spread(job->scene, tile, (sheaf_pair){point->x, point->y}, point->value);
    }
    sheaf_tile diffuse = *tile;
    diffuse.pixels += job->splits ? task->plane : 0;
    for (size_t k = 0; job->splits && k < found->len; k++) {
        const Point *point = found->pdata[k];
        sheaf_tile_spread(job->scene, &diffuse, (sheaf_pair){point->x, point->y}, point->diffuse);
    }

    g_ptr_array_set_size(found, 0);
    for (size_t k = 0; k < count; k++)
        list_entries(shelves[k], shelves[k]->records[list], found);
    if (found->len && job->splits)
        *task->unsplit = true;
    for (uint32_t k = 0; walker_of(strategy)->draw && k < found->len && !halted(job); k += RECORDS_AT_ONCE)
        walker_of(strategy)->draw(strategy->self, job, tile, (const void *const *)found->pdata + k,
                                  MIN(RECORDS_AT_ONCE, found->len - k));
    return book_work(job);
}
