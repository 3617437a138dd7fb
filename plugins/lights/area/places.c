/* Points on a lamp's shape. */
#include <stdlib.h>

#include "area.h"

static const float WIDEST_CONE =
    0.95F; /* an opening. Rounding must not make a point of the sphere a target outside it. */
static const float NARROWEST_CONE = 1e-30F; /* from where a ray leaves the scene, it would underflow */

/* A triangle, as half of the parallelogram at one of its three corners. */
static sheaf_parallelogram triangle_from(const sheaf_shape *mesh, size_t triangle, size_t corner) {
    const uint32_t *index = mesh->indices + 3 * triangle;
    sheaf_vec3 origin = mesh->positions[index[corner]];
    return (sheaf_parallelogram){origin, vec3_sub(mesh->positions[index[(corner + 1) % 3]], origin),
                                 vec3_sub(mesh->positions[index[(corner + 2) % 3]], origin)};
}

/* Along the normal, and as long as the area. In double, so that no size of scene overflows. */
static sheaf_dvec3 area_vector(sheaf_parallelogram quad) {
    return dvec3_cross(vec3_widen(quad.edge_u), vec3_widen(quad.edge_v));
}

static sheaf_vec3 normal_of(sheaf_parallelogram quad) {
    return dvec3_narrow(dvec3_unit(area_vector(quad)));
}

SHEAF_INLINE sheaf_vec3 point_on(sheaf_parallelogram quad, float u, float v) {
    return vec3_add(quad.corner, vec3_blend(quad.edge_u, u, quad.edge_v, v));
}

SHEAF_INLINE sheaf_site on_quad(const struct area *light, sheaf_pair u) {
    return (sheaf_site){point_on(light->quad, u.x, u.y), light->quad_normal, 1 / light->area};
}

SHEAF_INLINE sheaf_site on_sphere(const struct area *light, sheaf_pair u) {
    sheaf_vec3 unit = sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y);
    sheaf_vec3 outward = vec3_unit(mat3_apply_transposed(&light->shape.to_unit, unit));
    return (sheaf_site){vec3_add(light->shape.centre, mat3_apply(&light->shape.from_unit, unit)),
                        vec3_scale(outward, light->shape.inverted ? -1.0F : 1.0F),
                        position_density(light, outward)};
}

/* What is left of u.x after it has picked a triangle is used again, and the square is squeezed onto the
 * triangle without a cut (Heitz, 2019), so stratified numbers give stratified points. */
static sheaf_site on_mesh(const struct area *light, sheaf_pair u) {
    uint32_t picked = sheaf_search(light->cumulative, light->shape.triangle_count, u.x);
    float before = picked ? light->cumulative[picked - 1] : 0;
    float rest = (u.x - before) / (light->cumulative[picked] - before);
    float squeeze = sheaf_min(rest, u.y) / 2;
    sheaf_parallelogram triangle = triangle_from(&light->shape, picked, 0);
    return (sheaf_site){point_on(triangle, rest - squeeze, u.y - squeeze), normal_of(triangle),
                        1 / light->area};
}

SHEAF_PLACE(place_on_quad, struct area, on_quad)
SHEAF_PLACE(place_on_sphere, struct area, on_sphere)

/* A plain loop, since scratch lanes must not index the mesh. */
static void place_on_mesh(const void *self, sheaf_emission *batch) {
    for (size_t i = 0; i < batch->count; i++)
        sheaf_site_put(batch, i, on_mesh(self, sheaf_emission_u(batch, i)));
}

void place(const void *self, sheaf_emission *batch) {
    const struct area *light = self;
    light->place(self, batch);
}

/* The directions from a target to a round sphere that shines on it; an opening of 2 if that gains nothing. */
SHEAF_INLINE sheaf_cone cone_from(const struct area *light, sheaf_vec3 target) {
    sheaf_cone cone = sheaf_cone_to(light->shape.centre, light->shape.radius, target);
    cone.opening = (cone.opening < WIDEST_CONE) & (cone.opening > NARROWEST_CONE) ? cone.opening : 2;
    return cone;
}

SHEAF_INLINE float cone_density(const struct area *light, sheaf_vec3 target, sheaf_site site) {
    float opening = cone_from(light, target).opening;
    sheaf_vec3 span = vec3_sub(target, site.position);
    float square = vec3_dot(span, span);
    float in_cone =
        sheaf_max(vec3_dot(vec3_unit(span), site.normal), 0) / (2 * SHEAF_PI_F * opening * square);
    return opening < 2 ? in_cone : 1 / light->area;
}

/* By the law of sines, the angle at the sphere's centre is that of incidence less that at the target. */
SHEAF_INLINE sheaf_site in_view_of(const struct area *light, sheaf_vec3 target, sheaf_pair u) {
    sheaf_cone cone = cone_from(light, target);
    float drop = u.x * cone.opening;
    float sine = sheaf_root(drop * (2 - drop));
    float incidence = sheaf_min(u.x * (2 - drop) / (2 - cone.opening), 1); /* its squared sine */
    sheaf_pair turned = {sheaf_root(1 - incidence), sqrtf(incidence)};
    sheaf_pair polar = {turned.x * (1 - drop) + turned.y * sine, turned.y * (1 - drop) - turned.x * sine};
    bool narrow = cone.opening < 2;
    sheaf_vec3 normal =
        sheaf_around(vec3_neg(cone.axis), narrow ? polar.x : 1 - drop, narrow ? polar.y : sine, u.y);
    sheaf_site site = {vec3_step(light->shape.centre, normal, light->shape.radius), normal, 0};
    site.density = cone_density(light, target, site);
    return site;
}

bool is_quad(const struct area *light) {
    return light->place == place_on_quad;
}

static bool is_globe(const struct area *light) {
    return light->shape.round && !light->shape.inverted && !light->two_sided;
}

void place_for(const void *self, sheaf_emission *batch) {
    if (!is_globe(self)) {
        place(self, batch);
        return;
    }
    const struct area light = *(const struct area *)self;
    SHEAF_LANES(i, batch->count)
        sheaf_site_put(batch, i, in_view_of(&light, vec3_at(&batch->target, i), sheaf_emission_u(batch, i)));
}

void density_for(const void *self, sheaf_emission *batch) {
    const struct area light = *(const struct area *)self;
    SHEAF_LANES(i, is_globe(&light) ? batch->count : 0)
        batch->position_density[i] =
            cone_density(&light, vec3_at(&batch->target, i), sheaf_site_at(batch, i));
}

/* Whether two triangles, each seen from one corner, are the halves of one parallelogram up to rounding. */
static bool complete_each_other(sheaf_parallelogram a, sheaf_parallelogram b) {
    float gap = vec3_length(vec3_sub(point_on(a, 1, 1), b.corner)) +
                vec3_length(vec3_add(a.edge_u, b.edge_u)) + vec3_length(vec3_add(a.edge_v, b.edge_v));
    float rounding = 2e-6F * (vec3_length(a.corner) + vec3_length(a.edge_u) + vec3_length(a.edge_v));
    return gap <= sheaf_min(rounding, 1e-3F * sheaf_min(vec3_length(a.edge_u), vec3_length(a.edge_v)));
}

static bool find_parallelogram(const sheaf_shape *mesh, sheaf_parallelogram *quad) {
    for (size_t corners = 0; mesh->triangle_count == 2 && corners < 9; corners++) {
        *quad = triangle_from(mesh, 0, corners / 3);
        if (complete_each_other(*quad, triangle_from(mesh, 1, corners % 3)))
            return true;
    }
    return false;
}

static double triangle_area(const sheaf_shape *mesh, size_t triangle) {
    return dvec3_length(area_vector(triangle_from(mesh, triangle, 0))) / 2;
}

bool prepare_mesh(struct area *light) {
    const sheaf_shape *mesh = &light->shape;
    light->cumulative = malloc(mesh->triangle_count * sizeof *light->cumulative);
    if (!light->cumulative)
        return false;
    double total = 0;
    for (size_t k = 0; k < mesh->triangle_count; k++)
        total += triangle_area(mesh, k);
    double so_far = 0;
    for (size_t k = 0; k < mesh->triangle_count; k++) {
        so_far += triangle_area(mesh, k);
        light->cumulative[k] = (float)(so_far / total);
    }
    light->area = (float)total;
    float density = 1 / light->area;
    light->to_density = (sheaf_mat3){{{density, 0, 0}, {0, density, 0}, {0, 0, density}}};
    light->place = place_on_mesh;
    if (find_parallelogram(mesh, &light->quad)) {
        light->quad_normal = normal_of(light->quad);
        light->place = place_on_quad;
    }
    return true;
}

void prepare_sphere(struct area *light) {
    const sheaf_vec3 *row = light->shape.from_unit.row;
    double volume = dvec3_dot(vec3_widen(row[0]), dvec3_cross(vec3_widen(row[1]), vec3_widen(row[2])));
    for (size_t k = 0; k < 3; k++)
        light->to_density.row[k] = dvec3_narrow(dvec3_scale(vec3_widen(row[k]), 1 / (4 * SHEAF_PI * volume)));
    light->place = place_on_sphere;

    /* An ellipsoid's area has no elementary form, so it is summed over a Fibonacci lattice. */
    const int points = light->shape.round ? 1 : 4181;
    double sum = 0;
    for (int k = 0; k < points; k++) {
        sheaf_pair u = {((float)k + 0.5F) / (float)points, (float)(k * 2584 % points) / (float)points};
        sum += 1 / on_sphere(light, u).density;
    }
    light->area = (float)(sum / points);
}
