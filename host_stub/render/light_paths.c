/* The light paths of a share's turn: onto the canvas through shelves, or into a map through crates. */
#include <sheaf/maths/random.h>

#include "base/pages.h"
#include "render/mapping.h"
#include "render/turn.h"

enum {
    SHELF_PATHS = 2 * SHEAF_BATCH,
    FIRST_SHELVES = 4,
    LEAST_SHELVES = 2,
    MOST_SHELVES = 512,
    ROUND_BYTES = 6 << 20, /* on the shelves at a time */
};

static size_t notes_per_tile(const Turn *turn) {
    size_t stride = (size_t)turn->render->film->stride;
    const sheaf_object *strategy = turn->task.share->walker;
    return walker_of(strategy)->note_planes(strategy->self) * stride * stride;
}

static sheaf_tile noted_tile(const Turn *turn, size_t index) {
    sheaf_tile tile = film_tile(turn->render->film, index);
    float *notes = g_hash_table_lookup(turn->render->notes, turn->task.share->walker);
    if (notes)
        tile.notes = notes + index * notes_per_tile(turn) + (size_t)tile.apron * (size_t)(tile.stride + 1);
    return tile;
}

static bool survey_tile(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    sheaf_tile tile = noted_tile(turn, job);
    Task task = turn->task; /* but the same in whichever pass it is needed first */
    task.pass = 0;
    task.stream = frame_stream(turn->render);
    turn->render->transport->survey(turn->render->workers->pdata[thread], &task, &tile);
    return may_proceed(turn, thread, 0);
}

static bool fill_shelf(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    const Render *render = turn->render;
    uint64_t skipped = job * SHELF_PATHS;
    turn->work[job] =
        render->transport->shoot(render->workers->pdata[thread], &turn->task, turn->first + skipped,
                                 MIN(SHELF_PATHS, turn->paths - skipped), render->shelves->pdata[job]);
    return may_proceed(turn, thread, turn->done);
}

static bool draw_tile(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    const Render *render = turn->render;
    sheaf_tile tile = noted_tile(turn, job);
    turn->work[MOST_SHELVES + job] =
        render->transport->draw(render->workers->pdata[thread], &turn->task, &tile,
                                (Shelf *const *)render->shelves->pdata, divide_up(turn->paths, SHELF_PATHS));
    return may_proceed(turn, thread, turn->done);
}

/* Light paths go in rounds, so that the shelves stay in the cache however many there are. */
bool shoot_rounds(Turn *turn, uint64_t total) {
    Render *render = turn->render;
    unsigned tiles = render->film->tiles;
    const Share *share = turn->task.share;
    if (walker_of(share->walker)->survey && !g_hash_table_contains(render->notes, share->walker)) {
        g_hash_table_insert(render->notes, (void *)share->walker,
                            large_new0(float, tiles *notes_per_tile(turn)));
        if (!run_jobs(render, tiles, survey_tile, turn)) {
            g_hash_table_remove(render->notes, share->walker);
            return false;
        }
    }
    size_t shelves = FIRST_SHELVES;
    turn->task.paths = total;
    for (uint64_t done = 0; done < total; done += turn->paths) {
        g_autofree double *work = turn->work = g_new0(double, MOST_SHELVES + tiles);
        turn->first = turn->task.earlier * total + done;
        turn->paths = MIN(shelves * SHELF_PATHS, total - done);
        turn->done = (double)done / (double)total;
        shelves = divide_up(turn->paths, SHELF_PATHS);
        while (render->shelves->len < shelves)
            g_ptr_array_add(render->shelves, render->transport->shelf_new(render->stage));
        if (!run_jobs(render, shelves, fill_shelf, turn) || !run_jobs(render, tiles, draw_tile, turn))
            return false;
        for (size_t job = 0; job < MOST_SHELVES + tiles; job++)
            turn->account->work[0] += (float)work[job];
        size_t bytes = 1;
        for (size_t k = 0; k < shelves; k++)
            bytes += render->transport->shelf_bytes(render->shelves->pdata[k]);
        if (!limits_store(&render->limits, STORE_SHELVES, bytes))
            return false;
        shelves = CLAMP(shelves * ROUND_BYTES / bytes, LEAST_SHELVES, MOST_SHELVES);
    }
    return true;
}

static bool fill_crate(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    const Render *render = turn->render;
    Crate *crate = map_crate(render->map, job);
    crate->work = render->transport->prepare(render->workers->pdata[thread], &turn->task, crate);
    crate_seal(crate);
    return may_proceed(turn, thread, 0);
}

static bool sort_part(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    map_sort_part(turn->render->map, job);
    return may_proceed(turn, thread, 0);
}

static bool pile_crate(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    map_pile_crate(turn->render->map, job);
    return may_proceed(turn, thread, 0);
}

static bool arrange_pile(void *data, size_t job, unsigned thread) {
    (void)job;
    const Turn *turn = data;
    turn->render->transport->arrange(turn->render->workers->pdata[thread], &turn->task);
    return may_proceed(turn, thread, 0);
}

bool prepare_map(Turn *turn) {
    Render *render = turn->render;
    uint32_t paths = (uint32_t)MIN(turn->account->map_paths, 1U << 31U);
    uint64_t first = (uint64_t)turn->task.earlier * paths;
    turn->task.stream = sheaf_branch(turn->task.stream, (uint32_t)(first >> 32U)); /* when indices run out */
    turn->task.map = render->map;
    turn->task.paths = paths;
    map_begin(render->map, (uint32_t)first, paths);
    for (unsigned crates = 0; (crates = map_next_round(render->map));)
        if (!run_jobs(render, crates, fill_crate, turn) ||
            !limits_store(&render->limits, STORE_MAP, map_bytes(render->map)))
            return false;
    turn->account->path_work = map_work(render->map) / render->map->paths;
    const sheaf_walker *walker = walker_of(turn->task.share->walker);
    if (!walker->arrange)
        return run_jobs(render, MAP_PARTS, sort_part, turn);
    map_begin_pile(render->map, walker->index_size);
    return run_jobs(render, render->map->used, pile_crate, turn) && run_jobs(render, 1, arrange_pile, turn);
}
