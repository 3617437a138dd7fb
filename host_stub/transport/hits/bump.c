/* The slopes of height maps. As in pbrt they are taken over a small part of what a pixel would cover there,
 * which depends on the position alone, so every walk finds the same normal. */
#include "transport/hits/chart.h"

static const float PIXEL_SHARE = 1 / 16.0F;
static const float LEAST_STEP = 2e-5F; /* of a coordinate, lest rounding swamp the slope */

static float reach_at(const sheaf_camera *camera, sheaf_vec3 position) {
    const float share = PIXEL_SHARE / sqrtf(camera->pixels_per_steradian), distance = vec3_length(position);
    return sheaf_max(camera->orthographic ? share : share * distance, LEAST_STEP * distance);
}

/* Moves a place along one of its coordinates, and returns by how much. */
static float step_along(sheaf_uvs *place, float *coordinate, size_t i, sheaf_vec3 growth, float reach) {
    const float before = coordinate[i];
    coordinate[i] += sheaf_max(sheaf_ratio(reach, vec3_length(growth)), LEAST_STEP * (fabsf(before) + 0.1F));
    vec3_put(&place->position, i, vec3_step(vec3_at(&place->position, i), growth, coordinate[i] - before));
    return coordinate[i] - before;
}

void find_bumps(const sheaf_scene *scene, const sheaf_texture *const *textures, Lanes bumpy,
                const Growth *growth, const sheaf_vertices *hits, const sheaf_uvs *places,
                sheaf_vec3s *tilts) {
    sheaf_uvs right = *places, above = *places;
    sheaf_vec3s here, heights[2];
    sheaf_vec3 moves[SHEAF_BATCH]; /* the first step along the tangent; the second along it, and across it */
    EACH_LANE(i, bumpy) {
        const sheaf_shape *shape = scene->shapes[hits->shape[i]];
        const sheaf_vec3 tangent = vec3_at(&hits->tangent, i),
                         third = vec3_cross(vec3_at(&hits->shading, i), tangent);
        const float width = vec3_dot(vec3_at(&growth->along_u, i), tangent);
        const float hand = copysignf(1, vec3_dot(vec3_at(&growth->along_v, i), third));
        const sheaf_vec3 along_v = shape->squared ? vec3_scale(third, width) : vec3_at(&growth->along_v, i);
        const float reach = reach_at(scene->camera, vec3_at(&hits->position, i));
        const float first = step_along(&right, right.u, i, vec3_scale(tangent, width), reach);
        const float second = step_along(&above, above.v, i, along_v, reach);
        moves[i] = vec3_of(first * width, second * vec3_dot(along_v, tangent),
                           second * hand * vec3_dot(along_v, third));
    }
    look_up_lanes(textures, bumpy, places, &here);
    look_up_lanes(textures, bumpy, &right, &heights[0]);
    look_up_lanes(textures, bumpy, &above, &heights[1]);
    EACH_LANE(i, bumpy) {
        const float slope = (heights[0].x[i] - here.x[i]) / moves[i].x;
        const sheaf_vec3 tilt = {-slope, (slope * moves[i].y - (heights[1].x[i] - here.x[i])) / moves[i].z,
                                 1};
        vec3_put(tilts, i, vec3_choose(vec3_sum(vec3_abs(tilt)) < 1e9F, tilt, vec3_of(0, 0, 1)));
    }
}
