/* Connections from the surface that ends each ray. */
#include "connect.h"

static void light_surfaces(Tracer *tracer, Choice *choice) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_link link;
    if (!choice->any_near && !choice->any_afar)
        return;
    SHEAF_LANES(i, walk->ray.count) {
        vec3_put(&tracer->lamp.target, i, vec3_at(&walk->vertex.position, i));
        vec3_put(&link.value, i,
                 vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i)));
    }
    if (choice->any_near)
        tracer->job->host->approach(tracer->job, choice->near, &tracer->lamp);
    connect_to_lamps(tracer, choice, &walk->vertex, &link);
}

static void find_receivers(Tracer *tracer, const uint32_t *owned, bool each, sheaf_receivers *receivers) {
    const sheaf_walk *walk = &tracer->walk;
    receivers->count = walk->ray.count;
    receivers->global_share = tracer->path->global_share;
    for (size_t i = 0; i < walk->ray.count; i++) {
        const size_t lane = walk->lane[i];
        if (owned[i])
            tracer->each[lane] = each;
        if (each || !owned[i])
            continue;
        sheaf_vec3 normal = vec3_at(&walk->vertex.normal, i);
        normal = vec3_scale(normal, tracer->path->translucent[walk->vertex.scatterer[i]]
                                        ? 0
                                        : -copysignf(1, vec3_dot(normal, vec3_at(&walk->ray.direction, i))));
        vec3_put(&receivers->position, i, vec3_at(&walk->vertex.position, i));
        vec3_put(&receivers->normal, i, normal);
        vec3_put(&tracer->last.position, lane, vec3_at(&walk->vertex.position, i));
        vec3_put(&tracer->last.normal, lane, normal);
    }
}

void connect_surfaces(Tracer *tracer) {
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED uint32_t owned[SHEAF_BATCH] = {0};
    uint32_t any = 0;
    for (size_t i = 0; i < walk->ray.count; i++)
        any |= owned[i] = lights_after(tracer, i, SHEAF_ROUGH) & -(walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH);
    if (!any)
        return;
    const bool each = connects_each(tracer);
    sheaf_receivers receivers;
    if (tracer->job->scene->light_count > 1)
        find_receivers(tracer, owned, each, &receivers);
    connect_lights(tracer, owned, each ? NULL : &receivers, light_surfaces);
}
