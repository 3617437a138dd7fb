#include "transport/worker.h"

static const void *extension(const char *id) {
    (void)id;
    return NULL;
}

static void *note(sheaf_job *job, size_t size) {
    GByteArray *notes = worker_of(job)->task->notes;
    if (!notes)
        return NULL;
    g_byte_array_set_size(notes, notes->len + (guint)size);
    return notes->data + notes->len - size;
}

enum { FEW_LAMPS = 16 }; /* whose bounds are quicker to test than the scene */

static const sheaf_host HOST = {
    .size = sizeof HOST,
    .extension = extension,
    .intersect = intersect,
    .attenuate = attenuate,
    .pick = pick,
    .place = place,
    .emit = emit,
    .shine = shine,
    .transmit = transmit,
    .scatter = scatter_sample,
    .launch = launch,
    .trace = trace,
    .land = land,
    .turn = turn,
    .bend = bend,
    .weigh = weigh,
    .deposit = deposit,
    .keep = keep,
    .cross = cross,
    .store = store,
    .recall = recall,
    .locate = locate,
    .book_diffuse = book_diffuse,
    .note = note,
    .book_flight = book_flight,
    .halted = halted,
    .pick_for = pick_for,
    .chance_for = chance_for,
    .approach = approach,
    .shine_at = shine_at,
    .deal = deal,
    .credit = credit,
    .pile = pile,
    .joins = joins,
    .rivals = rivals,
};

static uint32_t events_beyond_lamps(const sheaf_scene *scene) {
    if (scene->light_count > FEW_LAMPS)
        return UINT32_MAX;
    uint32_t events = SHEAF_ANY_SCATTERING | (scene->backdrop_count ? SHEAF_BIT(SHEAF_BACKDROP) : 0);
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++)
        events |= light->shape == SHEAF_NONE ? SHEAF_BIT(light->event) : 0;
    return events;
}

static void study_lights(Stage *stage) {
    const sheaf_scene *scene = stage->scene;
    g_autofree double *probabilities = g_new(double, scene->light_count + 1);
    for (uint32_t k = 0; k < scene->light_count; k++)
        probabilities[k] = scene->lights[k].probability;
    stage->lights = choice_of(probabilities, scene->light_count, 0);

    g_autoptr(GHashTable) faults = g_hash_table_new(NULL, NULL);
    Worker worker = {.job.scene = scene, .stage = stage, .faults = faults};
    stage->light_media = g_new(int32_t, scene->light_count);
    stage->lobes_of_lights = g_new(sheaf_cone, scene->light_count);
    for (uint32_t k = 0; k < scene->light_count; k++) {
        stage->light_media[k] = medium_around(&worker.job, (int32_t)k);
        stage->lobes_of_lights[k] = lobe_of(&scene->lights[k]);
    }
    stage->beyond_lamps = events_beyond_lamps(scene);
    stage->quads = quads_new(scene);
    stage->light_tree = light_tree_new(scene);
    find_focus(&worker.job, &stage->focused_lights, &stage->balls);
}

static float *find_extinctions(const sheaf_scene *scene) {
    g_autofree float *extinctions = g_new(float, scene->medium_count);
    for (uint32_t k = 0; k < scene->medium_count; k++) {
        const sheaf_homogeneous *fog = sheaf_trait(&scene->media[k], SHEAF_TRAIT_HOMOGENEOUS);
        if (!fog)
            return NULL;
        extinctions[k] = vec3_mean(fog->sigma_t);
    }
    return g_steal_pointer(&extinctions);
}

static Stage *stage_new(const sheaf_scene *scene, Handover *handover, GError **error) {
    Accelerator *accelerator =
        accelerator_new(scene, handover->before ? handover->before->accelerator : NULL, handover, error);
    if (!accelerator)
        return NULL;
    Stage *stage = g_new(Stage, 1);
    *stage = (Stage){scene, accelerator, g_new(uint32_t, scene->material_count + scene->medium_count)};
    for (uint32_t k = 0; k < scene->material_count; k++) {
        const sheaf_material *material = scene->materials[k].plugin->table;
        stage->lobes[k] = material->lobes(scene->materials[k].self);
    }
    for (uint32_t k = 0; k < scene->medium_count; k++) {
        const sheaf_medium *medium = scene->media[k].plugin->table;
        stage->lobes[scene->material_count + k] =
            medium->scatters(scene->media[k].self) ? SHEAF_LOBE_ROUGH : 0;
    }
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        stage->lets_through |=
            stage->lobes[scene->shapes[k]->material] == SHEAF_LOBE_PASS && !is_ghost(scene, scene->shapes[k]);
        stage->disperses |= scene->shapes[k]->disperses;
        stage->has_large_meshes |= scene->shapes[k]->triangle_count >= LARGE_MESH;
        stage->charted |= scene->shapes[k]->charted;
        stage->has_holes |= scene->shapes[k]->coverage || scene->shapes[k]->overlap;
    }
    stage->lets_through |= stage->has_holes;
    stage->paints = find_paints(scene);
    stage->extinctions = find_extinctions(scene);
    stage->straddles_media = may_straddle_media(scene);
    study_lights(stage);
    return stage;
}

static void stage_free(Stage *stage) {
    accelerator_free(stage->accelerator);
    g_free(stage->lobes);
    g_free(stage->extinctions);
    g_free(stage->paints);
    choice_free(&stage->lights);
    light_tree_free(stage->light_tree);
    choice_free(&stage->focused_lights);
    choice_free(&stage->balls);
    g_free(stage->light_media);
    g_free(stage->quads);
    g_free(stage->lobes_of_lights);
    g_free(stage);
}

/* Each gets cache lines of its own, since its count of work changes all the time. */
static Worker *worker_new(const Stage *stage, Leash *leash, bool leads) {
    Worker *worker = g_aligned_alloc(1, 128 * (size_t)divide_up(sizeof(Worker), 128), 128);
    *worker = (Worker){.stage = stage,
                       .records = g_ptr_array_new(),
                       .faults = g_hash_table_new(NULL, NULL),
                       .leash = leash,
                       .leads = leads};
    return worker;
}

static void worker_free(Worker *worker) {
    g_ptr_array_unref(worker->records);
    g_hash_table_unref(worker->faults);
    g_aligned_free(worker);
}

sheaf_job *begin_job(Worker *worker, const Task *task) {
    worker->task = task;
    worker->flights = 0;
    worker->job = (sheaf_job){
        .size = sizeof worker->job,
        .host = &HOST,
        .scene = worker->stage->scene,
        .own = &task->share->own,
        .pass = task->pass,
        .stream = task->stream,
        .radius = task->radius,
        .mixed = task->mates > 1,
        .pile = task->map ? &task->map->pile : NULL,
        .splits = outlets_split(task->share->outlets),
        .memory = task->memory,
        .learns = task->notes,
    };
    return &worker->job;
}

static void tally(sheaf_job *job, const void *key, size_t count) {
    GHashTable *faults = worker_of(job)->faults;
    size_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(faults, key));
    g_hash_table_insert(faults, (void *)key, GSIZE_TO_POINTER(before + count));
    worker_of(job)->fault_count += count;
}

void count_fault(sheaf_job *job, const sheaf_plugin *culprit) {
    tally(job, culprit, 1);
}

void book_flight(sheaf_job *job, int32_t medium, const sheaf_flight *flight) {
    job->work += flight->work;
    if (flight->overflows)
        tally(job, job->scene->media[medium].self, flight->overflows);
}

static GHashTable *faults(const Worker *worker) {
    return worker->faults;
}

static void survey(Worker *worker, const Task *task, const sheaf_tile *tile) {
    const sheaf_object *strategy = task->share->walker;
    walker_of(strategy)->survey(strategy->self, begin_job(worker, task), tile);
    book_work(&worker->job);
}

static Credits *credits(Worker *worker) {
    return &worker->credits;
}

static size_t stage_bytes(const Stage *stage) {
    return accelerator_bytes(stage->accelerator);
}

SHEAF_EXPORT const Transport sheaf_transport = {
    {stage_new, probe, stage_free},
    worker_new,
    worker_free,
    shelf_new,
    shelf_free,
    shelf_bytes,
    gather,
    shoot,
    draw,
    survey,
    prepare,
    faults,
    stage_bytes,
    credits,
    arrange,
};
