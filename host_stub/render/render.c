#include "render/render.h"

#include "base/cores.h"
#include "render/mapping.h"
#include "render/team.h"
#include "render/turn.h"

static void hire_workers(Render *render, unsigned threads) {
    while (render->workers->len < threads)
        g_ptr_array_add(render->workers, render->transport->worker_new(render->stage, &render->limits.leash,
                                                                       !render->workers->len));
}

Render *render_new(const Scene *scene, const Plan *plan, unsigned threads, GError **error) {
    threads = threads ? threads : usable_cores();
    const Transport *transport = plan->transport;
    Stage *stage = plan->stage;
    Limits limits;
    if (!limits_start(&limits, scene, plan, error) || !limits_fit_machine(&limits, scene, plan, error))
        return NULL;
    Render *render = g_new0(Render, 1);
    Pool *pool = pool_new(threads, limits_consult, &render->limits, error);
    if (!pool) {
        g_free(render);
        return NULL;
    }
    *render = (Render){
        .scene = scene,
        .plan = plan,
        .transport = transport,
        .stage = stage,
        .pool = pool,
        .limits = limits,
        .workers = g_ptr_array_new_with_free_func((GDestroyNotify)transport->worker_free),
        .shelves = g_ptr_array_new_with_free_func((GDestroyNotify)transport->shelf_free),
        .notes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .map = map_new(),
        .film = film_new(scene),
        .guides = guides_new(scene),
        .faults = faults_new(scene, plan),
        .part = {0, 1},
    };
    render->separations = separations_new(render->film, plan->shares);
    if (scene->settings.aov_kinds & AOV_BIT(AOV_INVALID))
        render->invalid = g_new0(bool, film_pixels(render->film));
    render->budget = budget_new(render->film, plan->shares, plan->adaptive);
    hire_workers(render, threads);
    g_autoptr(Recollection) recollection = recollection_new();
    if (!render_remember(render, recollection, error))
        g_clear_pointer(&render, render_free);
    return render;
}

bool render_resume(Render *render, unsigned threads, GError **error) {
    threads = threads ? threads : usable_cores();
    Pool *pool = limits_start(&render->limits, render->scene, render->plan, error)
                     ? pool_new(threads, limits_consult, &render->limits, error)
                     : NULL;
    if (!pool)
        return false;
    pool_free(render->pool);
    render->pool = pool;
    hire_workers(render, threads);
    return true;
}

void render_free(Render *render) {
    g_clear_pointer(&render->team, team_dismiss);
    pool_free(render->pool);
    g_ptr_array_unref(render->workers);
    g_ptr_array_unref(render->shelves);
    g_hash_table_unref(render->notes);
    map_free(render->map);
    learning_free(render->learning);
    budget_free(render->budget);
    film_free(render->film);
    separations_free(render->separations);
    g_free(render->invalid);
    guides_free(render->guides);
    faults_clear(&render->faults);
    g_free(render);
}

void render_take_part(Render *render, Part part) {
    render->part = part;
}

double render_weight(const Render *render) {
    return 1 / film_scale(render->film);
}

uint32_t render_passes(const Render *render) {
    return render->passes;
}

bool render_is_single(const Render *render) {
    return render->plan->grid;
}
