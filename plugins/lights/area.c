/* area: makes a shape glow, with the same radiance everywhere and in every direction of its outside.
 *     {"type": "sphere", "radius": 0.1, "light": {"type": "area", "radiance": [40, 36, 30]}}
 *
 * With "two_sided" the inside glows too. The shape keeps its material. A mesh of two triangles that form
 * a parallelogram is sampled as one, and publishes SHEAF_TRAIT_PARALLELOGRAM. A round sphere is sampled in
 * the cone that its target sees.
 *
 * floodlight: a round sphere that glows only into the directions of a cone (cone.h): a spot with a size. */
#include <sheaf/scene.h>
#include <sheaf/traits.h>
#include <stdlib.h>

#include "cone.h"

static const float WIDEST_CONE =
    0.95F; /* an opening. Rounding must not make a point of the sphere a target outside it. */
static const float NARROWEST_CONE = 1e-30F; /* from where a ray leaves the scene, it would underflow */

struct area {
    sheaf_vec3 radiance;
    bool two_sided, visible;
    Cone cone; /* of a floodlight */
    sheaf_point beam;

    float area;
    float inner_share; /* of the power: a half or nothing */
    /* The density of a position is the length of this matrix times the normal there. Only on an ellipsoid,
     * which is sampled as a stretched sphere, does it vary. */
    sheaf_mat3 to_density;
    sheaf_emission_call *place;

    sheaf_shape shape;
    float *cumulative; /* a mesh's area up to and including each triangle, over the whole */
    sheaf_parallelogram quad;
    sheaf_vec3 quad_normal;
};

SHEAF_INLINE float position_density(const struct area *light, sheaf_vec3 normal) {
    return vec3_length(mat3_apply_transposed(&light->to_density, normal));
}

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

static void place(const void *self, sheaf_emission *batch) {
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

static bool is_globe(const struct area *light) {
    return light->shape.round && !light->shape.inverted && !light->two_sided;
}

static void place_for(const void *self, sheaf_emission *batch) {
    if (!is_globe(self)) {
        place(self, batch);
        return;
    }
    const struct area light = *(const struct area *)self;
    SHEAF_LANES(i, batch->count)
        sheaf_site_put(batch, i, in_view_of(&light, vec3_at(&batch->target, i), sheaf_emission_u(batch, i)));
}

static void density_for(const void *self, sheaf_emission *batch) {
    const struct area light = *(const struct area *)self;
    SHEAF_LANES(i, is_globe(&light) ? batch->count : 0)
        batch->position_density[i] =
            cone_density(&light, vec3_at(&batch->target, i), sheaf_site_at(batch, i));
}

/* `cosine` is 0 on a side that is dark. */
SHEAF_INLINE sheaf_emitted emitted(const struct area *light, sheaf_site site, sheaf_vec3 direction,
                                   float cosine) {
    return (sheaf_emitted){direction, vec3_scale(light->radiance, cosine),
                           position_density(light, site.normal),
                           cosine * ((1 - light->inner_share) / SHEAF_PI_F)};
}

SHEAF_INLINE sheaf_emitted evaluate_one(const struct area *light, sheaf_site site, sheaf_vec3 direction) {
    float cosine = vec3_dot(direction, site.normal);
    return emitted(light, site, direction, sheaf_max(cosine, -2 * light->inner_share * cosine));
}

/* `height` is the squared cosine, negative on the inside. It is kept from 0, where the density vanishes. */
SHEAF_INLINE sheaf_emitted emit_one(const struct area *light, sheaf_site site, sheaf_pair u) {
    float height = (1 - u.x - light->inner_share) * (1 + 2 * light->inner_share);
    float cosine = sqrtf(sheaf_max(fabsf(height), 1e-8F));
    float sine = sheaf_root(1 - fabsf(height));
    return emitted(light, site, sheaf_around(site.normal, copysignf(cosine, height), sine, u.y), cosine);
}

SHEAF_EMIT(emit, struct area, emit_one)
SHEAF_SHINE(evaluate, struct area, evaluate_one)

static sheaf_vec3 power(const void *self) {
    const struct area *light = self;
    return vec3_scale(light->radiance, SHEAF_PI_F * light->area / (1 - light->inner_share));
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

static bool prepare_mesh(struct area *light) {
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

static void prepare_sphere(struct area *light) {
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

static bool init(void *self, const sheaf_setup *setup) {
    struct area *light = self;
    if (!setup->shape)
        return setup->refuse(setup, "it needs a shape: make it the \"light\" of one");
    light->shape = *setup->shape;
    light->inner_share = light->two_sided ? 0.5F : 0;
    if (light->shape.kind == SHEAF_SPHERE)
        prepare_sphere(light);
    else if (light->shape.kind != SHEAF_MESH)
        return setup->refuse(setup, "its shape is neither a mesh nor a sphere");
    else if (!prepare_mesh(light))
        return setup->refuse(setup, "there is no memory for its %u triangles", light->shape.triangle_count);
    if (!(light->area > 1e-18F && light->area < 1e18F))
        return setup->refuse(setup, "its shape's area must lie between 1e-18 and 1e18");
    return true;
}

static void destroy(void *self) {
    struct area *light = self;
    free(light->cumulative);
}

static const void *trait(const void *self, const char *id) {
    const struct area *light = self;
    if (strcmp(id, SHEAF_TRAIT_BEAM) == 0)
        return light->beam.cone_cosine > 0 ? &light->beam : NULL;
    if (strcmp(id, SHEAF_TRAIT_UNSEEN) == 0)
        return light->visible ? NULL : self;
    return light->place == place_on_quad && strcmp(id, SHEAF_TRAIT_PARALLELOGRAM) == 0 ? &light->quad : NULL;
}

SHEAF_INLINE sheaf_emitted from_globe(const struct area *light, sheaf_site site, sheaf_emitted out) {
    out.value = vec3_scale(out.value, sheaf_max(vec3_dot(out.direction, site.normal), 0));
    out.position_density = 1 / light->area;
    return out;
}

SHEAF_INLINE sheaf_emitted flood_evaluate_one(const struct area *light, sheaf_site site,
                                              sheaf_vec3 direction) {
    return from_globe(light, site, cone_evaluate(&light->cone, light->radiance, direction));
}

SHEAF_INLINE sheaf_emitted flood_emit_one(const struct area *light, sheaf_site site, sheaf_pair u) {
    return from_globe(light, site, cone_emit(&light->cone, light->radiance, u));
}

SHEAF_EMIT(flood_emit, struct area, flood_emit_one)
SHEAF_SHINE(flood_evaluate, struct area, flood_evaluate_one)

static sheaf_vec3 flood_power(const void *self) {
    const struct area *light = self;
    return vec3_scale(light->radiance, light->area / 4 * light->cone.solid_angle);
}

static bool flood_init(void *self, const sheaf_setup *setup) {
    if (!setup->shape || !setup->shape->round || setup->shape->inverted)
        return setup->refuse(setup, "it must be the \"light\" of a round sphere");
    struct area *light = self;
    if (!init(self, setup) || !cone_prepare(&light->cone, setup))
        return false;
    const float opening = sheaf_min(light->cone.outer, 1), sine = sqrtf(opening * (2 - opening));
    light->beam = (sheaf_point){vec3_step(light->shape.centre, light->cone.axis, -light->shape.radius / sine),
                                light->cone.axis, nextafterf(1 - opening, -1)};
    return true;
}

#define GLOW_PARAMS                                                                                          \
    SHEAF_PARAM(struct area, radiance, COLOR, 0, INFINITY, "the pixel value when it is seen directly", 1, 1, \
                1),                                                                                          \
        SHEAF_PARAM(struct area, visible, BOOL, 0, 1, "whether the camera sees it glow directly", 1)

static const sheaf_param params[] = {
    GLOW_PARAMS,
    SHEAF_PARAM(struct area, two_sided, BOOL, 0, 1, "whether the inside glows too", 0),
    {0},
};

static const sheaf_param flood_params[] = {GLOW_PARAMS, CONE_PARAMS(struct area), {0}};

static const sheaf_plugin area = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "area",
    .help = "a shape that glows evenly",
    .params = params,
    .instance_size = sizeof(struct area),
    .init = init,
    .destroy = destroy,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, emit, evaluate, place_for, density_for},
};

static const sheaf_plugin floodlight = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "floodlight",
    .help = "a sphere that glows into a cone with a soft rim",
    .params = flood_params,
    .instance_size = sizeof(struct area),
    .init = flood_init,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), flood_power, place, flood_emit, flood_evaluate,
                                  place_for, density_for},
};

SHEAF_PLUGINS(&area, &floodlight);
