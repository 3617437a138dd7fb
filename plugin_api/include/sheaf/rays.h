/* Helpers that start and end rays clear of surfaces. */
#ifndef SHEAF_RAYS_H
#define SHEAF_RAYS_H

#include <sheaf/camera.h>
#include <sheaf/maths/box.h>

/* How much of its size rounding may move a coordinate, with room to spare. */
#define SHEAF_ROUNDING (1.0F / 1048576)

/* A distance from any point of a shape that is safely off its surface. */
SHEAF_INLINE float sheaf_clearance(const sheaf_shape *shape) {
    return 2 * SHEAF_ROUNDING * (vec3_largest(vec3_abs(shape->centre)) + shape->radius);
}

/* A shape's radius over its distance from a point: roughly the sine of half the angle that it fills there. */
SHEAF_INLINE float sheaf_apparent_radius(const sheaf_shape *shape, sheaf_vec3 from) {
    return shape->radius / vec3_length(vec3_sub(shape->centre, from));
}

/* The lobes of a shape's material. */
SHEAF_INLINE uint32_t sheaf_shape_lobes(const sheaf_scene *scene, const sheaf_shape *shape) {
    const sheaf_object *material = &scene->materials[shape->material];
    return ((const sheaf_material *)material->plugin->table)->lobes(material->self);
}

/* Roughly where a light is: its point, or the centre of its box or shape. The origin if it has none. */
SHEAF_INLINE sheaf_vec3 sheaf_light_centre(const sheaf_scene *scene, const sheaf_source *light) {
    const sheaf_point *point = (const sheaf_point *)sheaf_trait(&light->object, SHEAF_TRAIT_POINT);
    if (point)
        return point->position;
    const sheaf_box *box = (const sheaf_box *)sheaf_trait(&light->object, SHEAF_TRAIT_BOX);
    if (box)
        return sheaf_box_point(box, vec3_all(0.5F));
    return light->shape == SHEAF_NONE ? vec3_all(0) : scene->shapes[light->shape]->centre;
}

/* How far rays keep from a light without a shape, since it may have been set right on a wall. */
SHEAF_INLINE float sheaf_point_clearance(sheaf_vec3 position) {
    return 4 * SHEAF_ROUNDING * vec3_largest(vec3_abs(position));
}

/* Goes back along a ray to where it is outside the scene. To go no further keeps floats precise. */
SHEAF_INLINE sheaf_vec3 sheaf_before_scene(const sheaf_extent *extent, sheaf_vec3 point,
                                           sheaf_vec3 direction) {
    sheaf_vec3 low = vec3_sub(point, extent->low);
    sheaf_vec3 high = vec3_sub(extent->high, point);
    float back = sheaf_min((direction.x > 0 ? low.x : high.x) / fabsf(direction.x), SHEAF_FAR);
    back = sheaf_min((direction.y > 0 ? low.y : high.y) / fabsf(direction.y), back);
    back = sheaf_min((direction.z > 0 ? low.z : high.z) / fabsf(direction.z), back);
    return vec3_step(point, direction, -sheaf_max(back, 0));
}

/* The two cases of sheaf_off_light for a light nearby, without its branches. */
SHEAF_INLINE sheaf_vec3 sheaf_off_point(sheaf_vec3 position, sheaf_vec3 direction) {
    return vec3_step(position, direction,
                     sheaf_ratio(sheaf_point_clearance(position), vec3_length(direction)));
}
SHEAF_INLINE sheaf_vec3 sheaf_off_surface(sheaf_vec3 position, sheaf_vec3 normal, sheaf_vec3 direction,
                                          float clearance) {
    return vec3_step(position, normal, copysignf(clearance, vec3_dot(normal, direction)));
}

/* A point of a light, moved clear of its shape to the side where light leaves in `direction`. For a distant
 * light, it is any point on the ray's line. */
SHEAF_INLINE sheaf_vec3 sheaf_off_light(const sheaf_scene *scene, const sheaf_source *light,
                                        sheaf_vec3 position, sheaf_vec3 normal, sheaf_vec3 direction) {
    if (sheaf_is_distant(light->event))
        return sheaf_before_scene(&scene->extent, position, direction);
    if (light->shape == SHEAF_NONE)
        return sheaf_off_point(position, direction);
    return sheaf_off_surface(position, normal, direction, sheaf_clearance(scene->shapes[light->shape]));
}

SHEAF_INLINE void sheaf_moment_copy(sheaf_moments *to, size_t k, const sheaf_moments *from, size_t i) {
    to->wavelength[k] = from->wavelength[i];
    to->time[k] = from->time[i];
}

/* Makes lane i an endless ray from its vertex, in the medium on that side. */
SHEAF_INLINE void sheaf_ray_leave(sheaf_rays *rays, size_t i, const sheaf_vertices *from,
                                  sheaf_vec3 direction) {
    sheaf_vec3 normal = vec3_at(&from->normal, i);
    float side = vec3_dot(direction, normal);
    int32_t inside = from->inside[i];
    int32_t outside = from->outside[i];
    vec3_put(&rays->origin, i,
             vec3_step(vec3_at(&from->position, i), normal, copysignf(from->offset[i], side)));
    vec3_put(&rays->direction, i, direction);
    rays->length[i] = SHEAF_FAR;
    rays->medium[i] = side < 0 ? inside : outside;
}

/* Moves each ray that has met an interface on past it, and returns whether any has. */
SHEAF_INLINE bool sheaf_pass_interfaces(sheaf_rays *rays, const sheaf_vertices *hits) {
    bool any = false;
    for (size_t i = 0; i < rays->count; i++) {
        if (hits->lobes[i] == SHEAF_LOBE_PASS)
            sheaf_ray_leave(rays, i, hits, vec3_at(&rays->direction, i));
        any |= hits->lobes[i] == SHEAF_LOBE_PASS;
    }
    return any;
}

/* Makes lane i run from its origin to `end`. */
SHEAF_INLINE void sheaf_ray_aim(sheaf_rays *rays, size_t i, sheaf_vec3 end) {
    sheaf_vec3 span = vec3_sub(end, vec3_at(&rays->origin, i));
    float length = vec3_length(span);
    vec3_put(&rays->direction, i, vec3_scale(span, sheaf_ratio(1, length)));
    rays->length[i] = length;
}

/* If `chosen`, replaces lane i of `vertices` by the point of the fog at a distance along its ray. */
SHEAF_INLINE void sheaf_fog_vertex_if(bool chosen, uint32_t material_count, const sheaf_rays *rays, size_t i,
                                      float distance, sheaf_vertices *vertices) {
    int32_t medium = rays->medium[i];
    int32_t keep = chosen ? 0 : -1;
    sheaf_vec3 position = vec3_step(vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), distance);
    float before = vertices->distance[i];
    vec3_put(&vertices->position, i, vec3_choose(chosen, position, vec3_at(&vertices->position, i)));
    vec3_put(&vertices->normal, i, vec3_if(!chosen, vec3_at(&vertices->normal, i)));
    vec3_put(&vertices->shading, i, vec3_if(!chosen, vec3_at(&vertices->shading, i)));
    vertices->distance[i] = chosen ? distance : before;
    vertices->shape[i] |= ~keep;
    vertices->lobes[i] = (vertices->lobes[i] & (uint32_t)keep) | (SHEAF_LOBE_ROUGH & ~(uint32_t)keep);
    vertices->scatterer[i] = (vertices->scatterer[i] & keep) | (((int32_t)material_count + medium) & ~keep);
    vertices->inside[i] = (vertices->inside[i] & keep) | (medium & ~keep);
    vertices->outside[i] = (vertices->outside[i] & keep) | (medium & ~keep);
}

#endif
