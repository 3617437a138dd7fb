/* Names the receivers. An id depends on the shape alone, so it lasts when that shape or the camera moves. */
#include <stdlib.h>

#include "residual.h"

/* Of a cube, so that neither a flat shape nor round coordinates lie on a border between two. */
static const float STAGGER = 0.381966F;

/* A later vertex must be clearly farther, or rounding would decide between equals. */
static sheaf_vec3 farthest(const sheaf_shape *mesh, sheaf_vec3 from, sheaf_vec3 axis) {
    sheaf_dvec3 best = dvec3_all(0);
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        sheaf_dvec3 span = dvec3_across(vec3_widen(vec3_sub(mesh->positions[k], from)), vec3_widen(axis));
        best = dvec3_dot(span, span) > 1.0371 * dvec3_dot(best, best) ? span : best;
    }
    return dvec3_narrow(dvec3_unit(best));
}

static Body placed_body(const sheaf_shape *shape) {
    const sheaf_mat3 *from_own = &shape->placement->from_own;
    const sheaf_vec3 first = vec3_unit(mat3_apply(from_own, vec3_of(1, 0, 0)));
    const sheaf_vec3 second = vec3_unit(vec3_across(mat3_apply(from_own, vec3_of(0, 1, 0)), first));
    return (Body){shape, shape->placement->origin, {{first, second, vec3_cross(first, second)}}};
}

static Body body_of(const sheaf_shape *shape) {
    if (shape->kind != SHEAF_MESH)
        return (Body){shape, shape->centre, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
    if (shape->placement)
        return placed_body(shape);
    sheaf_vec3 origin = shape->positions[0];
    sheaf_vec3 first = farthest(shape, origin, vec3_all(0)), second = farthest(shape, origin, first);
    return (Body){shape, origin, {{first, second, vec3_cross(first, second)}}};
}

/* A lamp's pane stops no ray, and is gone while the lamp is dark. */
static bool is_pane(const sheaf_scene *scene, const sheaf_shape *shape) {
    return shape->light != SHEAF_NONE && sheaf_trait(&scene->lights[shape->light].object, SHEAF_TRAIT_PANE);
}

bool study_bodies(Residual *residual) {
    const sheaf_scene *scene = residual->scene;
    residual->bodies = calloc(scene->shape_count + 1, sizeof *residual->bodies);
    residual->body_of = calloc(scene->shape_count + 1, sizeof *residual->body_of);
    if (!residual->bodies || !residual->body_of)
        return false;
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        if (is_pane(scene, scene->shapes[k]))
            continue;
        residual->body_of[k] = residual->body_count;
        residual->bodies[residual->body_count++] = body_of(scene->shapes[k]);
    }
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32U);
}

/* A mirroring transform reorders each triangle's corners, so only their sum counts. */
uint64_t name_space(const void *self) {
    const Residual *residual = self;
    uint64_t hash = mix(mix(1, residual->scene->light_ids), residual->body_count);
    for (const Body *body = residual->bodies; body < residual->bodies + residual->body_count; body++) {
        const sheaf_shape *shape = body->shape;
        hash = mix(mix(mix(hash, shape->kind), shape->vertex_count), shape->triangle_count);
        for (size_t k = 0; !shape->placement && k < 3 * (size_t)shape->triangle_count; k += 3)
            hash = mix(hash, (uint64_t)shape->indices[k] + shape->indices[k + 1] + shape->indices[k + 2]);
    }
    return hash;
}

/* The power of two whose square covers about receiver_size^2 pixels. */
static int16_t level_at(const Residual *residual, sheaf_vec3 position, sheaf_vec3 normal) {
    const sheaf_camera *camera = residual->scene->camera;
    const sheaf_vec3 sight = sheaf_by_camera(camera, position, vec3_unit(camera->to_image.row[2]));
    const float square = vec3_dot(sight, sight);
    const float slant = sheaf_max(fabsf(vec3_dot(sight, normal)) / sqrtf(square), 0.25F);
    const float area =
        residual->receiver_size * residual->receiver_size * square / (camera->pixels_per_steradian * slant);
    return (int16_t)((int32_t)(sheaf_bits_of(sheaf_clamp(area, 1e-30F, 1e30F)) >> 24U) - 63);
}

static int32_t cube_of(float coordinate) {
    return (int32_t)floorf(sheaf_clamp(coordinate + STAGGER, -1e9F, 1e9F));
}

Key receiver_at(const Residual *residual, int32_t shape, sheaf_vec3 position, sheaf_vec3 normal) {
    const uint32_t index = residual->body_of[shape];
    const Body *body = &residual->bodies[index];
    const int16_t level = level_at(residual, position, normal);
    const sheaf_vec3 at = vec3_scale(mat3_apply(&body->axes, vec3_sub(position, body->origin)),
                                     sheaf_from_bits((uint32_t)(127 - level) << 23U));
    /* The uneven weights keep the faces of a box, whose frame lies along a diagonal, clear of ties. */
    const sheaf_vec3 faces = vec3_mul(mat3_apply(&body->axes, normal), vec3_of(1, 1.013F, 1.029F));
    const float most = vec3_largest(vec3_abs(faces));
    const int32_t axis = fabsf(faces.x) == most ? 0 : 1 + (fabsf(faces.y) != most);
    const bool down = vec3_largest(faces) != most;
    return (Key){cube_of(at.x), cube_of(at.y), cube_of(at.z), index, level, (uint16_t)(2 * axis + down)};
}

sheaf_vec3 receiver_centre(const Residual *residual, Key key) {
    const Body *body = &residual->bodies[key.body];
    const sheaf_vec3 at =
        vec3_add(vec3_of((float)key.x, (float)key.y, (float)key.z), vec3_all(0.5F - STAGGER));
    return vec3_step(body->origin, mat3_apply_transposed(&body->axes, at), ldexpf(1, key.level));
}
