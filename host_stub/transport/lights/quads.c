/* Among many lights each lane has its own, and a call for one lane costs more than a shadow ray. A light with
 * SHEAF_TRAIT_PARALLELOGRAM has said all that `approach` needs, so the host answers for it. */
#include "transport/worker.h"

enum { FEW_LIGHTS = 4 };

static const double QUAD_WORK = 8; /* nanoseconds a lane */

struct Quad {
    sheaf_parallelogram span;
    sheaf_vec3 normal;
    sheaf_vec3 radiance[2]; /* of its front and back */
    float density;          /* 0 if the light is no quad */
};

static Quad quad_of(const sheaf_object *light) {
    const sheaf_parallelogram *span = sheaf_trait(light, SHEAF_TRAIT_PARALLELOGRAM);
    if (!span)
        return (Quad){0};
    const sheaf_dvec3 area = dvec3_cross(vec3_widen(span->edge_u), vec3_widen(span->edge_v));
    Quad quad = {*span, dvec3_narrow(dvec3_unit(area)), .density = (float)(1 / dvec3_length(area))};
    sheaf_emission sides = {.count = 2};
    for (size_t side = 0; side < 2; side++) {
        vec3_put(&sides.position, side,
                 vec3_add(span->corner, vec3_blend(span->edge_u, 0.5F, span->edge_v, 0.5F)));
        vec3_put(&sides.normal, side, quad.normal);
        vec3_put(&sides.direction, side, side ? vec3_neg(quad.normal) : quad.normal);
    }
    ((const sheaf_light *)light->plugin->table)->evaluate(light->self, &sides);
    quad.radiance[0] = vec3_at(&sides.value, 0);
    quad.radiance[1] = vec3_at(&sides.value, 1);
    return vec3_is_finite(vec3_add(quad.radiance[0], quad.radiance[1])) ? quad : (Quad){0};
}

Quad *quads_new(const sheaf_scene *scene) {
    Quad *quads = g_new(Quad, scene->light_count > FEW_LIGHTS ? scene->light_count : 0);
    for (uint32_t k = 0; quads && k < scene->light_count; k++)
        quads[k] = quad_of(&scene->lights[k].object);
    return quads;
}

SHEAF_INLINE void approach_quad(const Quad *quad, size_t i, sheaf_emission *batch) {
    const sheaf_vec3 position = vec3_add(
        quad->span.corner, vec3_blend(quad->span.edge_u, batch->u[0][i], quad->span.edge_v, batch->u[1][i]));
    const sheaf_vec3 span = vec3_sub(vec3_at(&batch->target, i), position);
    const sheaf_vec3 direction = vec3_dot(span, span) > 0 ? vec3_unit(span) : vec3_of(0, 0, 1);
    const float cosine = vec3_dot(direction, quad->normal);
    sheaf_site_put(batch, i, (sheaf_site){position, quad->normal, quad->density});
    vec3_put(&batch->direction, i, direction);
    vec3_put(&batch->value, i, vec3_scale(quad->radiance[cosine < 0], fabsf(cosine)));
}

void approach(sheaf_job *job, const int32_t *light, sheaf_emission *batch) {
    const Quad *quads = worker_of(job)->stage->quads;
    if (!quads) {
        approach_by_call(job, light, batch);
        return;
    }
    SHEAF_ALIGNED int32_t others[SHEAF_BATCH] = {0};
    for (size_t i = 0; i < batch->count; i++)
        others[i] = light[i] == SHEAF_NONE || quads[light[i]].density > 0 ? SHEAF_NONE : light[i];
    approach_by_call(job, others, batch);
    for (size_t i = 0; i < batch->count; i++) {
        if (others[i] == light[i])
            continue;
        approach_quad(&quads[light[i]], i, batch);
        job->work += QUAD_WORK;
    }
}
