/* Which light each lane connects to. */
#include "connect.h"

/* In direct light the choice among a few lights would be most of the noise, so each gets a connection. */
bool connects_each(const Tracer *tracer) {
    int32_t scattered = 0;
    SHEAF_LANES(i, tracer->walk.ray.count)
        scattered |= (tracer->walk.density[i] > 0) & ((uint32_t)i < tracer->walk.ray.count);
    return tracer->job->scene->light_count <= (scattered ? 1 : FEW_LIGHTS);
}

static void take_light(Tracer *tracer, const uint32_t *owned, int32_t light, Choice *choice) {
    const Lamp lamp = tracer->path->lamps[light];
    const bool distant = sheaf_is_distant(lamp.event);
    int32_t any = 0;
    SHEAF_LANES(i, tracer->lamp.count) {
        any |= (int32_t)(owned[i] >> lamp.event & 1U);
        tracer->light[i] = light;
        choice->near[i] = distant ? SHEAF_NONE : light;
        choice->afar[i] = distant ? light : SHEAF_NONE;
        choice->chance[i] = (float)(int32_t)(owned[i] >> lamp.event & 1U);
        choice->nominal[i] = 1;
        choice->clearance[i] = lamp.clearance;
        choice->chord[i] = lamp.chord;
    }
    choice->any_near = any && !distant;
    choice->any_afar = any && distant;
}

static void pick_lights(Tracer *tracer, const uint32_t *owned, const sheaf_receivers *receivers,
                        Choice *choice) {
    SHEAF_ALIGNED float u[2][SHEAF_BATCH];
    sheaf_walk_random_rows(&tracer->walk, DRAW_LIGHT, u[0], u[1]);
    SHEAF_LANES(i, receivers->count)
        tracer->light[i] = owned[i] ? 0 : SHEAF_NONE;
    tracer->job->host->pick_for(tracer->job, receivers, u[0], u[1], tracer->light, choice->nominal);
    choice->any_near = choice->any_afar = false;
    for (size_t i = 0; i < receivers->count; i++) {
        const int32_t light = tracer->light[i];
        const Lamp lamp = tracer->path->lamps[light == SHEAF_NONE ? 0 : light];
        const bool counts = owned[i] >> lamp.event & 1U, distant = sheaf_is_distant(lamp.event);
        choice->near[i] = light | -(int32_t)(!counts | distant);
        choice->afar[i] = light | -(int32_t) !(counts & distant);
        choice->any_near |= counts & !distant;
        choice->any_afar |= counts & distant;
        choice->chance[i] = (float)counts * choice->nominal[i];
        choice->clearance[i] = lamp.clearance;
        choice->chord[i] = lamp.chord;
    }
}

void connect_lights(Tracer *tracer, const uint32_t *owned, const sheaf_receivers *receivers,
                    void (*light)(Tracer *tracer, Choice *choice)) {
    Choice choice;
    sheaf_walk_random_rows(&tracer->walk, DRAW_PLACE, tracer->lamp.u[0], tracer->lamp.u[1]);
    if (receivers) {
        pick_lights(tracer, owned, receivers, &choice);
        light(tracer, &choice);
    }
    for (uint32_t k = 0; !receivers && k < tracer->job->scene->light_count; k++) {
        take_light(tracer, owned, (int32_t)k, &choice);
        light(tracer, &choice);
    }
}
