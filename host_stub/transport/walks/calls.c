/* The calls of lights, media and materials, and the rows that each reads and writes. */
#include "transport/walks/dispatch.h"

#define SLOT(type, object, offset) (*(type *const *)((const char *)(object)->plugin->table + (offset)))

static const sheaf_plugin *run_light(const Call *call, sheaf_job *job, int32_t id, void *batch) {
    const sheaf_source *source = &job->scene->lights[id];
    sheaf_emission *emission = batch;
    SLOT(sheaf_emission_call, &source->object, call->slot)(source->object.self, emission);
    float probability = source->probability;
    SHEAF_LANES(i, probability < 1 ? emission->count : 0)
        emission->position_density[i] *= probability;
    confine(job, id, emission);
    return source->object.plugin;
}

static const sheaf_plugin *run_medium(const Call *call, sheaf_job *job, int32_t id, void *batch) {
    const sheaf_object *medium = &job->scene->media[id];
    sheaf_flight *flight = batch;
    flight->care = job->care;
    flight->overflows = 0;
    flight->work = 0;
    SLOT(sheaf_flight_call, medium, call->slot)(medium->self, flight);
    book_flight(job, id, flight);
    return medium->plugin;
}

static const sheaf_plugin *run_approach(const Call *call, sheaf_job *job, int32_t id, void *any) {
    (void)call;
    const sheaf_object *object = &job->scene->lights[id].object;
    const sheaf_light *light = object->plugin->table;
    sheaf_emission *batch = any;
    const uint32_t count = batch->count;
    SHEAF_ALIGNED float density[SHEAF_BATCH];
    (light->place_for ? light->place_for : light->place)(object->self, batch);
    SHEAF_LANES(i, count) {
        sheaf_vec3 span = vec3_sub(vec3_at(&batch->target, i), vec3_at(&batch->position, i));
        vec3_put(&batch->direction, i,
                 vec3_choose(vec3_dot(span, span) > 0, vec3_unit(span), vec3_of(0, 0, 1)));
        density[i] = batch->position_density[i];
    }
    light->evaluate(object->self, batch);
    if (light->place_for)
        SHEAF_LANES(i, count)
            batch->position_density[i] = density[i];
    confine(job, id, batch);
    return object->plugin;
}

static const sheaf_plugin *run_shine_at(const Call *call, sheaf_job *job, int32_t id, void *batch) {
    (void)call;
    const sheaf_object *object = &job->scene->lights[id].object;
    const sheaf_light *light = object->plugin->table;
    light->evaluate(object->self, batch);
    if (light->density_for)
        light->density_for(object->self, batch);
    confine(job, id, batch);
    return object->plugin;
}

static const sheaf_plugin *run_scatterer(const Call *call, sheaf_job *job, int32_t id, void *batch) {
    const sheaf_scene *scene = job->scene;
    bool fog = (uint32_t)id >= scene->material_count;
    const sheaf_object *object = fog ? &scene->media[id - scene->material_count] : &scene->materials[id];
    SLOT(sheaf_scatter_call, object, fog ? call->medium_slot : call->slot)(object->self, batch);
    return object->plugin;
}

static const sheaf_plugin *run_diffuse(const Call *call, sheaf_job *job, int32_t id, void *batch) {
    const sheaf_scene *scene = job->scene;
    if ((uint32_t)id < scene->material_count && SLOT(sheaf_scatter_call, &scene->materials[id], call->slot))
        return run_scatterer(call, job, id, batch);
    sheaf_evaluate_nothing(NULL, batch);
    return NULL;
}

void pick(sheaf_job *job, uint32_t count, const float *u, int32_t *light) {
    const Choice lights = worker_of(job)->stage->lights;
    for (size_t i = 0; i < count; i++)
        light[i] = choose(&lights, u[i]);
}

void place(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    /* The rows between the normal and the density are not its results. */
    SHEAF_LANES(i, batch->count) {
        vec3_put(&batch->direction, i, vec3_all(0));
        vec3_put(&batch->value, i, vec3_all(0));
    }
    Rows out = ROWS(sheaf_emission, position, position_density);
    Call call = {ROWS(sheaf_emission, moment, value), out, out, run_light, offsetof(sheaf_light, place)};
    dispatch(job, &call, light, batch);
}

void emit(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    Rows out = ROWS(sheaf_emission, direction, direction_density);
    Call call = {ROWS(sheaf_emission, moment, normal), out, out, run_light, offsetof(sheaf_light, emit)};
    dispatch(job, &call, light, batch);
}

void shine(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    Rows out = ROWS(sheaf_emission, value, direction_density);
    Call call = {ROWS(sheaf_emission, moment, direction), out, out, run_light,
                 offsetof(sheaf_light, evaluate)};
    dispatch(job, &call, light, batch);
}

/* Calls are numbered within their job, which is the same for any number of threads. The rays tell jobs apart.
 */
static void sow(sheaf_job *job, sheaf_flight *batch) {
    const uint32_t call = sheaf_branch(sheaf_branch(job->stream, job->pass), worker_of(job)->flights++);
    SHEAF_LANES(i, batch->count) {
        uint32_t ray = sheaf_hash(sheaf_bits_of(batch->origin.x[i]) + sheaf_bits_of(batch->direction.x[i])) +
                       sheaf_bits_of(batch->origin.y[i]) + sheaf_bits_of(batch->direction.y[i]);
        batch->seed[i] = sheaf_branch(call + (uint32_t)i, ray);
    }
}

void approach_by_call(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    Rows out = ROWS(sheaf_emission, position, position_density);
    dispatch(job, &(Call){ROWS(sheaf_emission, target, u), out, out, run_approach}, light, batch);
}

void shine_at(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    Rows out = ROWS(sheaf_emission, value, direction_density);
    dispatch(job, &(Call){ROWS(sheaf_emission, target, direction), out, out, run_shine_at}, light, batch);
}

static void fly(sheaf_job *job, Call *call, const int32_t *medium, sheaf_flight *batch) {
    if (!worker_of(job)->stage->extinctions && job->scene->medium_count)
        sow(job, batch);
    call->is_cheap = worker_of(job)->stage->extinctions;
    bool all_alike = dispatch(job, call, medium, batch);
    SHEAF_LANES(i, all_alike ? 0 : batch->count) {
        sheaf_vec3 transmittance = vec3_at(&batch->transmittance, i);
        vec3_put(&batch->transmittance, i, vec3_choose(medium[i] == SHEAF_NONE, vec3_all(1), transmittance));
    }
}

void transmit(sheaf_job *job, const int32_t *medium, sheaf_flight *batch) {
    Call call = {ROWS(sheaf_flight, moment, seed), ROWS(sheaf_flight, transmittance, extinction),
                 ROWS(sheaf_flight, transmittance, scattering), run_medium, offsetof(sheaf_medium, transmit)};
    fly(job, &call, medium, batch);
}

void collide(sheaf_job *job, const int32_t *medium, sheaf_flight *batch) {
    Rows out = ROWS(sheaf_flight, transmittance, extinction);
    Call call = {ROWS(sheaf_flight, moment, carried), out, out, run_medium, offsetof(sheaf_medium, collide)};
    fly(job, &call, medium, batch);
}

/* Only a scene that needs a place on the surface pays for moving its rows. */
static Rows with_chart(sheaf_job *job, Rows in) {
    Rows chart = ROWS(sheaf_scatter, uv, plane);
    return worker_of(job)->stage->charted ? (Rows){chart.offset, chart.count + in.count} : in;
}

static void shade(sheaf_job *job, const Call *call, void (*paint)(const Paints *paints, sheaf_scatter *batch),
                  const int32_t *scatterer, sheaf_scatter *batch) {
    const uint32_t count = batch->count;
    const bool alike = count && row_is_alike(scatterer, count) && scatterer[0] != SHEAF_NONE;
    if (alike || !worker_of(job)->stage->paints) {
        dispatch(job, call, scatterer, batch);
        return;
    }
    Paints paints;
    sort_paints(job, scatterer, count, &paints);
    if (paints.any_other)
        dispatch(job, call, paints.other, batch);
    paint(&paints, batch);
}

void scatter_evaluate(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch) {
    Rows out = ROWS(sheaf_scatter, value, reverse);
    Call call = {with_chart(job, ROWS(sheaf_scatter, moment, onward)),
                 out,
                 out,
                 run_scatterer,
                 offsetof(sheaf_material, evaluate),
                 offsetof(sheaf_medium, evaluate)};
    shade(job, &call, evaluate_paints, scatterer, batch);
}

void scatter_diffuse(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch) {
    Rows out = ROWS(sheaf_scatter, value, value);
    Call call = {with_chart(job, ROWS(sheaf_scatter, moment, onward)), out, out, run_diffuse,
                 offsetof(sheaf_material, diffuse)};
    dispatch(job, &call, scatterer, batch);
}

void scatter_sample(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch) {
    Rows out = ROWS(sheaf_scatter, onward, lobe);
    Call call = {with_chart(job, ROWS(sheaf_scatter, moment, u)),
                 out,
                 out,
                 run_scatterer,
                 offsetof(sheaf_material, sample),
                 offsetof(sheaf_medium, sample)};
    shade(job, &call, sample_paints, scatterer, batch);
}
