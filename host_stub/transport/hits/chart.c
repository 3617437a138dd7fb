/* Where on its shape a hit lies, and what the shape's normals, maps and thickness are there. */
#include "transport/hits/chart.h"

static const float STEEPEST = 0.1F;  /* the least cosine between a mapped normal and the geometric one */
static const double CHART_WORK = 12; /* nanoseconds */

/* A hit on a triangle: its edges from the first corner, and the weights of the other two corners. */
typedef struct {
    size_t corner[3];
    sheaf_vec3 first, second;
    sheaf_pair weight;
} Place;

SHEAF_INLINE Place place_on(const sheaf_shape *mesh, uint32_t triangle, size_t i,
                            const sheaf_vertices *hits) {
    const uint32_t *own = &mesh->indices[3 * (size_t)triangle];
    const sheaf_placement *place = mesh->placement;
    const bool mirrored = place && place->mirrors;
    const uint32_t corners[] = {own[0], own[1 + mirrored], own[2 - mirrored]};
    const sheaf_vec3 normal = vec3_at(&hits->normal, i);
    sheaf_vec3 base = mesh->positions[corners[0]];
    sheaf_vec3 first = vec3_sub(mesh->positions[corners[1]], base);
    sheaf_vec3 second = vec3_sub(mesh->positions[corners[2]], base);
    if (place) {
        base = vec3_add(place->origin, mat3_apply(&place->from_own, base));
        first = mat3_apply(&place->from_own, first);
        second = mat3_apply(&place->from_own, second);
    }
    sheaf_vec3 across = vec3_cross(normal, vec3_sub(vec3_at(&hits->position, i), base));
    float per_area = sheaf_ratio(1, vec3_dot(normal, vec3_cross(first, second)));
    return (Place){{corners[0], corners[1], corners[2]},
                   first,
                   second,
                   {vec3_dot(across, second) * per_area, -vec3_dot(across, first) * per_area}};
}

SHEAF_INLINE void blend_uvs(const float *uvs, Place at, size_t i, sheaf_vertices *hits, Growth *growth) {
    const float *uv[] = {&uvs[2 * at.corner[0]], &uvs[2 * at.corner[1]], &uvs[2 * at.corner[2]]};
    const sheaf_pair u = {uv[1][0] - uv[0][0], uv[2][0] - uv[0][0]};
    const sheaf_pair v = {uv[1][1] - uv[0][1], uv[2][1] - uv[0][1]};
    hits->uv.u[i] = uv[0][0] + at.weight.x * u.x + at.weight.y * u.y;
    hits->uv.v[i] = uv[0][1] + at.weight.x * v.x + at.weight.y * v.y;
    float area = u.x * v.y - u.y * v.x, winding = fabsf(area) > 1e-20F ? 1 / area : 1;
    vec3_put(&growth->along_u, i, vec3_blend(at.first, winding * v.y, at.second, -winding * v.x));
    vec3_put(&growth->along_v, i, vec3_blend(at.second, winding * u.x, at.first, -winding * u.y));
}

SHEAF_INLINE sheaf_vec3 normal_at(const sheaf_shape *mesh, size_t vertex) {
    if (!mesh->placement)
        return mesh->normals[vertex];
    const sheaf_vec3 turned = mat3_apply_transposed(&mesh->placement->to_own, mesh->normals[vertex]);
    return vec3_scale(turned, sheaf_ratio(1, vec3_length(turned)));
}

/* Leaves the sum in `smooth`, of any length. */
SHEAF_INLINE void blend_normals(const sheaf_shape *mesh, Place at, size_t i, sheaf_vertices *hits) {
    const sheaf_vec3 weight = {1 - at.weight.x - at.weight.y, at.weight.x, at.weight.y};
    sheaf_vec3 sum =
        vec3_blend(normal_at(mesh, at.corner[0]), weight.x, normal_at(mesh, at.corner[1]), weight.y);
    vec3_put(&hits->smooth, i, vec3_step(sum, normal_at(mesh, at.corner[2]), weight.z));
    const float *sways = mesh->sways;
    if (sways)
        hits->sway[i] =
            vec3_dot(weight, vec3_of(sways[at.corner[0]], sways[at.corner[1]], sways[at.corner[2]]));
}

static void settle_normals(uint32_t count, sheaf_vertices *hits) {
    SHEAF_LANES(i, count) {
        sheaf_vec3 sum = vec3_at(&hits->smooth, i), plane = vec3_at(&hits->normal, i);
        float length = vec3_length(sum);
        sheaf_vec3 smooth = vec3_choose((length > 1e-3F) & (length < INFINITY),
                                        vec3_scale(sum, copysignf(1 / length, vec3_dot(sum, plane))), plane);
        vec3_put(&hits->smooth, i, smooth);
        vec3_put(&hits->shading, i, smooth);
    }
}

static void chart_sphere(const sheaf_shape *sphere, size_t i, sheaf_vertices *hits, Growth *growth) {
    sheaf_vec3 p = mat3_apply(&sphere->to_globe, vec3_sub(vec3_at(&hits->position, i), sphere->centre));
    float ring = p.x * p.x + p.y * p.y;
    float turns = sheaf_angle(fabsf(p.y), p.x) * (0.5F / SHEAF_PI_F);
    hits->uv.u[i] = p.y < 0 ? 1 - turns : turns;
    hits->uv.v[i] = sheaf_angle(sqrtf(ring), -p.z) * (1 / SHEAF_PI_F);
    vec3_put(&growth->along_u, i,
             mat3_apply(&sphere->from_globe, vec3_scale(vec3_of(-p.y, p.x, 0), 2 * SHEAF_PI_F)));
    vec3_put(&growth->along_v, i,
             mat3_apply(&sphere->from_globe, vec3_scale(vec3_of(-p.x * p.z, -p.y * p.z, ring),
                                                        sheaf_ratio(SHEAF_PI_F, sqrtf(ring)))));
}

/* The unit vector across a normal that is nearest to a direction, or else any. */
SHEAF_INLINE sheaf_vec3 tangent_along(sheaf_vec3 direction, sheaf_vec3 normal) {
    sheaf_vec3 across = vec3_across(vec3_scale(direction, 1 / vec3_sum(vec3_abs(direction))), normal);
    return vec3_choose(vec3_dot(across, across) > 1e-4F, vec3_unit(across), sheaf_frame_about(normal).u);
}

void look_up_lanes(const sheaf_texture *const *textures, Lanes rest, const sheaf_uvs *uv,
                   sheaf_vec3s *values) {
    while (rest) {
        const sheaf_texture *chosen = textures[lanes_first(rest)];
        Lanes group = 0;
        EACH_LANE(i, rest)
            lanes_add_if(&group, i, textures[i] == chosen);
        rest &= ~group;
        sheaf_uvs packed;
        sheaf_vec3s found;
        rows_pack(&packed, uv, ROWS(sheaf_uvs, u, normal), group);
        chosen->look_up(chosen, lanes_count(group), &packed, &found);
        rows_unpack(values, &found, ROWS(sheaf_vec3s, x, z), group);
    }
}

static sheaf_uvs places_of(uint32_t count, const sheaf_vertices *hits) {
    sheaf_uvs places;
    SHEAF_LANES(i, count)
        sheaf_place_copy(&places, i, hits, i);
    return places;
}

static const sheaf_shape *shape_hit(const sheaf_scene *scene, const sheaf_vertices *hits, size_t i) {
    static const sheaf_shape nothing;
    return hits->shape[i] == SHEAF_NONE ? &nothing : scene->shapes[hits->shape[i]];
}

static void tilt_normals(const sheaf_scene *scene, uint32_t count, const Growth *growth,
                         sheaf_vertices *hits) {
    const sheaf_texture *textures[SHEAF_BATCH];
    SHEAF_ALIGNED float is_mapped[SHEAF_BATCH] = {0};
    Lanes mapped = 0, bumpy = 0;
    for (size_t i = 0; i < count; i++) {
        textures[i] = shape_hit(scene, hits, i)->normal_map;
        is_mapped[i] = textures[i] ? 1 : 0;
        lanes_add_if(textures[i] && textures[i]->heights ? &bumpy : &mapped, i, textures[i]);
    }
    if (!mapped && !bumpy)
        return;
    sheaf_vec3s tilts;
    const sheaf_uvs places = places_of(count, hits);
    look_up_lanes(textures, mapped, &places, &tilts);
    if (bumpy)
        find_bumps(scene, textures, bumpy, growth, hits, &places, &tilts);
    SHEAF_LANES(i, count) {
        sheaf_vec3 plane = vec3_at(&hits->normal, i);
        sheaf_vec3 smooth = vec3_at(&hits->shading, i);
        sheaf_vec3 tangent = vec3_at(&hits->tangent, i);
        sheaf_vec3 third = vec3_cross(smooth, tangent);
        float hand = vec3_dot(third, vec3_at(&growth->along_v, i)) < 0 ? -1.0F : 1.0F;
        sheaf_vec3 tilted =
            vec3_step(vec3_blend(tangent, tilts.x[i], third, hand * tilts.y[i]), smooth, tilts.z[i]);
        sheaf_vec3 flat = vec3_across(tilted, plane);
        float height = sheaf_max(vec3_dot(tilted, plane), STEEPEST * vec3_length(flat));
        tilted = vec3_unit(vec3_step(flat, plane, height > 0 ? height : 1));
        vec3_put(&hits->shading, i, vec3_choose(is_mapped[i] > 0, tilted, smooth));
        vec3_put(&hits->tangent, i, vec3_choose(is_mapped[i] > 0, tangent_along(tangent, tilted), tangent));
    }
}

static void find_thickness(sheaf_job *job, uint32_t count, sheaf_vertices *hits) {
    sheaf_rays inward = {count};
    sheaf_vertices beyond;
    for (size_t i = 0; i < count; i++) {
        sheaf_ray_leave(&inward, i, hits, vec3_neg(vec3_at(&hits->normal, i)));
        inward.length[i] = shape_hit(job->scene, hits, i)->reach;
    }
    meet_surfaces(job, &inward, false, &beyond);
    SHEAF_LANES(i, count) {
        bool within = (beyond.shape[i] == hits->shape[i]) &
                      (vec3_dot(vec3_at(&beyond.normal, i), vec3_at(&inward.direction, i)) > 0);
        float distance = beyond.distance[i] + hits->offset[i];
        hits->thickness[i] = within ? distance : SHEAF_FAR;
    }
}

void chart_hits(sheaf_job *job, uint32_t count, const uint32_t *triangle, bool shaded, sheaf_vertices *hits) {
    Growth growth;
    bool sounded = false;
    uint32_t found = 0;
    SHEAF_LANES(i, count) {
        hits->uv.u[i] = hits->uv.v[i] = hits->thickness[i] = hits->sway[i] = 0;
        vec3_put(&hits->smooth, i, vec3_all(0));
        vec3_put(&growth.along_u, i, vec3_all(0));
        vec3_put(&growth.along_v, i, vec3_all(0));
    }
    for (size_t i = 0; i < count; i++) {
        const sheaf_shape *shape = shape_hit(job->scene, hits, i);
        const bool charted = shaded ? shape->charted : shape->coverage != NULL,
                   smooth = shaded && shape->normals;
        sounded |= shape->reach > 0;
        found += charted;
        if (charted && shape->kind == SHEAF_SPHERE) {
            chart_sphere(shape, i, hits, &growth);
        } else if (smooth || (charted && shape->uvs)) {
            const Place at = place_on(shape, triangle[i], i, hits);
            if (charted && shape->uvs)
                blend_uvs(shape->uvs, at, i, hits, &growth);
            if (smooth)
                blend_normals(shape, at, i, hits);
        }
    }
    job->work += CHART_WORK * found;
    if (!shaded)
        return;
    settle_normals(count, hits);
    SHEAF_LANES(i, found ? count : 0)
        vec3_put(&hits->tangent, i, tangent_along(vec3_at(&growth.along_u, i), vec3_at(&hits->shading, i)));
    tilt_normals(job->scene, found ? count : 0, &growth, hits);
    if (sounded)
        find_thickness(job, count, hits);
}

void find_coverage(const sheaf_scene *scene, uint32_t count, const sheaf_vertices *hits, float *covered) {
    const sheaf_texture *textures[SHEAF_BATCH];
    Lanes mapped = 0;
    sheaf_vec3s values;
    for (size_t i = 0; i < count; i++) {
        const sheaf_coverage *coverage = shape_hit(scene, hits, i)->coverage;
        textures[i] = coverage ? coverage->opacity.texture : NULL;
        values.x[i] = 1;
        lanes_add_if(&mapped, i, textures[i]);
    }
    if (mapped) {
        const sheaf_uvs places = places_of(count, hits);
        look_up_lanes(textures, mapped, &places, &values);
    }
    for (size_t i = 0; i < count; i++) {
        const sheaf_coverage *coverage = shape_hit(scene, hits, i)->coverage;
        float opacity = coverage ? coverage->opacity.constant.x * values.x[i] : 1;
        covered[i] = coverage && coverage->cutoff > 0 ? (float)(opacity >= coverage->cutoff) : opacity;
    }
}
