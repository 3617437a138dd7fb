/* The schedule of a pass: each share in turn fills the canvas, in jobs that no two threads have in common. */
#include "render/render.h"

#include <sheaf/maths/random.h>
#include <stdatomic.h>

#include "render/budget.h"
#include "render/mapping.h"
#include "render/pool.h"

enum {
    STRIPS = TILE_SIZE / BLOCK_SIZE, /* in a tile */
    SHELF_PATHS = 2 * SHEAF_BATCH,
    FIRST_SHELVES = 4,
    LEAST_SHELVES = 2,
    MOST_SHELVES = 512,
    ROUND_BYTES = 6 << 20, /* on the shelves at a time */
};

struct Render {
    const Scene *scene;
    const Plan *plan;
    const Transport *transport;
    Stage *stage;
    Pool *pool;
    GPtrArray *workers, *shelves;
    GHashTable *notes; /* by walker: what it surveyed */
    Map *map;          /* of the share in hand */
    Film *film;
    Budget *budget;
    uint32_t passes;
    atomic_size_t *dropped; /* by share: pixels that were not finite */
};

/* What the jobs of one share in one pass have in common. */
typedef struct {
    Render *render;
    unsigned share;
    Task task;
    Account *account;
    RenderContinue *proceed;
    void *data;
    double done;           /* of the share */
    uint64_t first, paths; /* of a light walker's round */
    double *work;          /* by job of the round */
} Turn;

static bool may_proceed(const Turn *turn, unsigned thread, double done) {
    return thread || !turn->proceed ||
           turn->proceed((turn->share + done) / turn->render->plan->shares->len, turn->data);
}

static size_t notes_per_tile(const Turn *turn) {
    size_t stride = (size_t)turn->render->film->stride;
    return walker_of(turn->task.share->walker)->note_planes * stride * stride;
}

static sheaf_tile noted_tile(const Turn *turn, size_t index) {
    sheaf_tile tile = film_tile(turn->render->film, index);
    float *notes = g_hash_table_lookup(turn->render->notes, turn->task.share->walker);
    if (notes)
        tile.notes = notes + index * notes_per_tile(turn) + (size_t)tile.apron * (size_t)(tile.stride + 1);
    return tile;
}

static bool gather_strip(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    const Render *render = turn->render;
    sheaf_tile strip = film_tile(render->film, job / STRIPS);
    int32_t skipped = (int32_t)(job % STRIPS) * BLOCK_SIZE;
    strip.top += skipped;
    strip.bottom = MIN(strip.bottom, strip.top + BLOCK_SIZE);
    strip.pixels += (ptrdiff_t)skipped * strip.stride;
    if (strip.top < strip.bottom) {
        size_t block = film_block(render->film, strip.left, strip.top);
        render->transport->gather(render->workers->pdata[thread], &turn->task, &strip,
                                  &turn->account->rates[block], &turn->account->work[block]);
    }
    return may_proceed(turn, thread, (double)job / (STRIPS * render->film->tiles));
}

static bool survey_tile(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    sheaf_tile tile = noted_tile(turn, job);
    turn->render->transport->survey(turn->render->workers->pdata[thread], &turn->task, &tile);
    return true;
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
    turn->work[MOST_SHELVES + job] = render->transport->draw(render->workers->pdata[thread], &turn->task,
                                                             &tile, (Shelf *const *)render->shelves->pdata,
                                                             cells_across(turn->paths, SHELF_PATHS));
    return may_proceed(turn, thread, turn->done);
}

static bool fold_tile(void *data, size_t job, unsigned thread) {
    (void)thread;
    const Turn *turn = data;
    Render *render = turn->render;
    float scale = turn->account->from_light ? (float)(1 / render->budget->samples[turn->share]) : 1;
    const Footprint *footprint = &turn->account->footprint;
    float half = turn->task.earlier < budget_epoch(render->budget, render->passes).length / 2 ? 1 : -1;
    /* A pass that was abandoned comes again with the very same values. */
    render->dropped[turn->share] +=
        film_fold(render->film, job, scale, footprint, footprint->passes > render->passes ? 0 : half);
    return true;
}

static bool commit_tile(void *data, size_t job, unsigned thread) {
    (void)thread;
    Render *render = data;
    film_commit(render->film, job, budget_epoch(render->budget, render->passes).weight);
    return true;
}

/* Light paths go in rounds, so that the shelves stay in the cache however many there are. */
static bool shoot_rounds(Turn *turn, uint64_t total) {
    Render *render = turn->render;
    unsigned tiles = render->film->tiles;
    const Share *share = turn->task.share;
    if (walker_of(share->walker)->survey && !g_hash_table_contains(render->notes, share->walker)) {
        g_hash_table_insert(render->notes, (void *)share->walker, g_new0(float, tiles *notes_per_tile(turn)));
        pool_run(render->pool, tiles, survey_tile, turn);
    }
    size_t shelves = FIRST_SHELVES;
    for (uint64_t done = 0; done < total; done += turn->paths) {
        g_autofree double *work = turn->work = g_new0(double, MOST_SHELVES + tiles);
        turn->first = turn->task.earlier * total + done;
        turn->paths = MIN(shelves * SHELF_PATHS, total - done);
        turn->done = (double)done / (double)total;
        shelves = cells_across(turn->paths, SHELF_PATHS);
        while (render->shelves->len < shelves)
            g_ptr_array_add(render->shelves, render->transport->shelf_new(render->stage));
        if (!pool_run(render->pool, shelves, fill_shelf, turn) ||
            !pool_run(render->pool, tiles, draw_tile, turn))
            return false;
        for (size_t job = 0; job < MOST_SHELVES + tiles; job++)
            turn->account->work[0] += (float)work[job];
        size_t bytes = 1;
        for (size_t k = 0; k < shelves; k++)
            bytes += render->transport->shelf_bytes(render->shelves->pdata[k]);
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

static bool prepare_map(Turn *turn) {
    Render *render = turn->render;
    uint32_t paths = (uint32_t)MIN(turn->account->map_paths, UINT32_MAX);
    uint64_t first = (uint64_t)turn->task.earlier * paths;
    turn->task.stream = sheaf_branch(turn->task.stream, (uint32_t)(first >> 32U)); /* when indices run out */
    turn->task.map = render->map;
    map_begin(render->map, (uint32_t)first, paths);
    for (unsigned crates = 0; (crates = map_next_round(render->map));)
        if (!pool_run(render->pool, crates, fill_crate, turn))
            return false;
    turn->account->path_work = map_work(render->map) / render->map->paths;
    return pool_run(render->pool, MAP_PARTS, map_sort_part, render->map);
}

static bool fill_canvas(Turn *turn) {
    Render *render = turn->render;
    if (turn->account->from_light)
        return shoot_rounds(turn, (uint64_t)render->budget->samples[turn->share]);
    return (!turn->task.share->join || prepare_map(turn)) &&
           pool_run(render->pool, STRIPS * (size_t)render->film->tiles, gather_strip, turn);
}

static Task task_for(const Render *render, unsigned index) {
    const Share *shares = &g_array_index(render->plan->shares, Share, 0);
    uint64_t seed = render->scene->settings.seed;
    Epoch epoch = budget_epoch(render->budget, render->passes);
    uint32_t stream = sheaf_branch(sheaf_hash((uint32_t)seed), (uint32_t)(seed >> 32U));
    unsigned first = index;
    unsigned end = index + 1;
    while (!shares[index].claim && first > 0 && shares[first - 1].layer == shares[index].layer)
        first--;
    while (!shares[index].claim && end < render->plan->shares->len &&
           shares[end].layer == shares[index].layer)
        end++;
    return (Task){
        .share = &shares[index],
        .pass = render->passes,
        .stream = sheaf_branch(sheaf_branch(stream, index), epoch.number),
        .earlier = render->passes - epoch.first_pass,
        .radius = render->plan->radius * powf((float)render->passes + 1, -render->scene->settings.shrink),
        .frozen = render->scene->settings.frozen,
        .frozen_stream = stream,
        .mates = end - first,
        .mixture = &shares[first],
        .samples = &render->budget->samples[first],
    };
}

/* One batch of each light walker, thrown away, so that the first passes cost what they should. */
static void try_light_walkers(Render *render) {
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        Turn turn = {render, k, task_for(render, k), &render->budget->accounts[k]};
        if (!turn.account->from_light)
            continue;
        turn.task.stream = ~turn.task.stream;
        shoot_rounds(&turn, SHEAF_BATCH);
        budget_afford(render->budget, k, turn.account->work[0] / SHEAF_BATCH);
    }
    film_abandon(render->film);
}

bool render_pass(Render *render, RenderContinue *proceed, void *data) {
    Film *film = render->film;
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        Turn turn = {render, k, task_for(render, k), &render->budget->accounts[k], proceed, data};
        memset(turn.account->work, 0, film->blocks * sizeof *turn.account->work);
        if (!fill_canvas(&turn)) {
            film_abandon(film);
            return false;
        }
        pool_run(render->pool, film->tiles, fold_tile, &turn);
        turn.account->footprint.passes = render->passes + 1;
    }
    pool_run(render->pool, film->tiles, commit_tile, render);
    film->weight += budget_epoch(render->budget, render->passes).weight;
    budget_learn(render->budget, render->passes++);
    return true;
}

Render *render_new(const Scene *scene, const Plan *plan, unsigned threads, GError **error) {
    threads = threads ? threads : g_get_num_processors();
    const Transport *transport = plan->transport;
    Stage *stage = plan->stage;
    Pool *pool = pool_new(threads, error);
    if (!pool)
        return NULL;
    Render *render = g_new(Render, 1);
    *render = (Render){
        .scene = scene,
        .plan = plan,
        .transport = transport,
        .stage = stage,
        .pool = pool,
        .workers = g_ptr_array_new_with_free_func((GDestroyNotify)transport->worker_free),
        .shelves = g_ptr_array_new_with_free_func((GDestroyNotify)transport->shelf_free),
        .notes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .map = map_new(),
        .film = film_new(&scene->view),
        .dropped = g_new0(atomic_size_t, plan->shares->len),
    };
    render->budget = budget_new(render->film, plan->shares, scene->settings.adaptive);
    while (render->workers->len < threads)
        g_ptr_array_add(render->workers, transport->worker_new(stage));
    if (scene->settings.adaptive)
        try_light_walkers(render);
    return render;
}

void render_free(Render *render) {
    pool_free(render->pool);
    g_ptr_array_unref(render->workers);
    g_ptr_array_unref(render->shelves);
    g_hash_table_unref(render->notes);
    map_free(render->map);
    budget_free(render->budget);
    film_free(render->film);
    g_free(render->dropped);
    g_free(render);
}

uint32_t render_passes(const Render *render) {
    return render->passes;
}

float *render_image(const Render *render) {
    return film_image(render->film, render->scene->settings.exposure);
}

GPtrArray *render_faults(const Render *render) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (unsigned k = 0; k < render->scene->objects->len; k++) {
        const sheaf_plugin *plugin = g_array_index(render->scene->objects, sheaf_object, k).plugin;
        size_t count = 0;
        for (unsigned thread = 0; thread < render->workers->len; thread++)
            count += GPOINTER_TO_SIZE(
                g_hash_table_lookup(render->transport->faults(render->workers->pdata[thread]), plugin));
        for (unsigned share = 0; share < render->plan->shares->len; share++) {
            const sheaf_object *walker = g_array_index(render->plan->shares, Share, share).walker;
            count += walker && walker->plugin == plugin ? render->dropped[share] : 0;
        }
        if (count && g_hash_table_add(named, (void *)plugin))
            g_ptr_array_add(lines, g_strdup_printf("dropped %zu results of %s \"%s\" that were not finite",
                                                   count, kind_name(plugin->kind), plugin->name));
    }
    return lines;
}
