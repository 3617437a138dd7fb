/* Connections to lights at infinity. */
#include "path.h"

void draw_afar(Tracer *tracer) {
    sheaf_job *job = tracer->job;
    sheaf_emission *sky = &tracer->sky;
    const uint32_t count = tracer->lamp.count;
    uint32_t distant = 0;
    for (size_t i = 0; i < count; i++) {
        bool far = sheaf_is_distant(job->scene->lights[tracer->light[i]].event);
        tracer->afar[i] = far ? tracer->light[i] : SHEAF_NONE;
        distant += far;
    }
    tracer->any_distant = distant > 0;
    tracer->any_near = distant < count;
    if (!distant)
        return;
    *sky = tracer->lamp;
    job->host->emit(job, tracer->afar, sky);
}

void aim_afar(Tracer *tracer, const sheaf_vertices *at, sheaf_link *link, Arrival *arrival) {
    const sheaf_emission *sky = &tracer->sky;
    for (size_t i = 0; i < sky->count; i++) {
        if (tracer->afar[i] == SHEAF_NONE)
            continue;
        float density = sky->position_density[i] * sky->direction_density[i];
        bool parallel = tracer->job->scene->lights[tracer->afar[i]].event == SHEAF_PARALLEL_LIGHT;
        arrival->density[i] = parallel ? INFINITY : density;
        vec3_put(&arrival->value, i,
                 vec3_scale(vec3_at(&sky->value, i), sheaf_ratio(tracer->chance, density)));
        vec3_put(&tracer->lamp.position, i, vec3_at(&at->position, i));
        vec3_put(&tracer->lamp.direction, i, vec3_at(&sky->direction, i));
        vec3_put(&link->ray.direction, i, vec3_neg(vec3_at(&sky->direction, i)));
        link->ray.length[i] = SHEAF_FAR;
    }
}
