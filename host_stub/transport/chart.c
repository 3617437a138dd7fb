/* Where on its shape a hit lies, and what the shape's normal map and opacity make of that. */
#include "transport/rows.h"
#include "transport/worker.h"

static const float STEEPEST = 0.1F;  /* the least cosine between a mapped normal and the geometric one */
static const double CHART_WORK = 12; /* nanoseconds */

/* The directions in which u and v grow, of any length; zero if that is not known. */
typedef struct {
    sheaf_vec3s along_u, along_v;
} Growth;

static void chart_triangle(const sheaf_shape *mesh, uint32_t triangle, size_t i, sheaf_vertices *hits,
                           Growth *growth) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    const sheaf_vec3 base = mesh->positions[corners[0]];
    const sheaf_vec3 first = vec3_sub(mesh->positions[corners[1]], base);
    const sheaf_vec3 second = vec3_sub(mesh->positions[corners[2]], base);
    const float *uv[] = {&mesh->uvs[2 * (size_t)corners[0]], &mesh->uvs[2 * (size_t)corners[1]],
                         &mesh->uvs[2 * (size_t)corners[2]]};
    const sheaf_pair u = {uv[1][0] - uv[0][0], uv[2][0] - uv[0][0]};
    const sheaf_pair v = {uv[1][1] - uv[0][1], uv[2][1] - uv[0][1]};
    sheaf_vec3 normal = vec3_at(&hits->normal, i);
    sheaf_vec3 across = vec3_cross(normal, vec3_sub(vec3_at(&hits->position, i), base));
    float per_area = sheaf_ratio(1, vec3_dot(normal, vec3_cross(first, second)));
    sheaf_pair weight = {vec3_dot(across, second) * per_area, -vec3_dot(across, first) * per_area};
    hits->uv.u[i] = uv[0][0] + weight.x * u.x + weight.y * u.y;
    hits->uv.v[i] = uv[0][1] + weight.x * v.x + weight.y * v.y;
    float winding = copysignf(1, u.x * v.y - u.y * v.x);
    vec3_put(&growth->along_u, i, vec3_blend(first, winding * v.y, second, -winding * v.x));
    vec3_put(&growth->along_v, i, vec3_blend(second, winding * u.x, first, -winding * u.y));
}

static void chart_sphere(const sheaf_shape *sphere, size_t i, sheaf_vertices *hits, Growth *growth) {
    sheaf_vec3 p = mat3_apply(&sphere->to_globe, vec3_sub(vec3_at(&hits->position, i), sphere->centre));
    float ring = p.x * p.x + p.y * p.y;
    float turns = sheaf_angle(p.y, p.x) * (0.5F / SHEAF_PI_F);
    hits->uv.u[i] = turns < 0 ? turns + 1 : turns;
    hits->uv.v[i] = sheaf_angle(sqrtf(ring), -p.z) * (1 / SHEAF_PI_F);
    vec3_put(&growth->along_u, i, mat3_apply(&sphere->from_globe, vec3_of(-p.y, p.x, 0)));
    vec3_put(&growth->along_v, i, mat3_apply(&sphere->from_globe, vec3_of(-p.x * p.z, -p.y * p.z, ring)));
}

/* The unit vector across a normal that is nearest to a direction, or else any. */
SHEAF_INLINE sheaf_vec3 tangent_along(sheaf_vec3 direction, sheaf_vec3 normal) {
    sheaf_vec3 across = vec3_across(vec3_scale(direction, 1 / vec3_sum(vec3_abs(direction))), normal);
    return vec3_choose(vec3_dot(across, across) > 1e-4F, vec3_unit(across), sheaf_frame_about(normal).u);
}

/* Looks up each lane's texture, where it has one. */
static void look_up(const sheaf_texture *const *textures, Lanes rest, const sheaf_uvs *uv,
                    sheaf_vec3s *values) {
    while (rest.count) {
        const sheaf_texture *chosen = textures[rest.lane[0]];
        Lanes group = lanes_take_alike(&rest, textures, sizeof(void *));
        sheaf_uvs packed;
        sheaf_vec3s found;
        rows_pack(&packed, uv, ROWS(sheaf_uvs, u, v), &group);
        chosen->look_up(chosen, group.count, &packed, &found);
        rows_unpack(values, &found, ROWS(sheaf_vec3s, x, z), &group);
    }
}

static const sheaf_shape *shape_hit(const sheaf_scene *scene, const sheaf_vertices *hits, size_t i) {
    static const sheaf_shape nothing;
    return hits->shape[i] == SHEAF_NONE ? &nothing : scene->shapes[hits->shape[i]];
}

static void tilt_normals(const sheaf_scene *scene, uint32_t count, const Growth *growth,
                         sheaf_vertices *hits) {
    const sheaf_texture *textures[SHEAF_BATCH];
    Lanes mapped = {0};
    for (size_t i = 0; i < count; i++) {
        textures[i] = shape_hit(scene, hits, i)->normal_map;
        lanes_add_if(&mapped, i, textures[i]);
    }
    if (!mapped.count)
        return;
    sheaf_vec3s tilts;
    SHEAF_ALIGNED float is_mapped[SHEAF_BATCH] = {0};
    for (size_t k = 0; k < mapped.count; k++)
        is_mapped[mapped.lane[k]] = 1;
    look_up(textures, mapped, &hits->uv, &tilts);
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

void chart_hits(sheaf_job *job, uint32_t count, const uint32_t *triangle, bool shaded, sheaf_vertices *hits) {
    Growth growth = {0};
    hits->uv = (sheaf_uvs){0};
    for (size_t i = 0; i < count; i++) {
        const sheaf_shape *shape = shape_hit(job->scene, hits, i);
        if (shaded ? !shape->charted : !shape->coverage)
            continue;
        if (shape->kind == SHEAF_SPHERE)
            chart_sphere(shape, i, hits, &growth);
        else if (shape->uvs)
            chart_triangle(shape, triangle[i], i, hits, &growth);
        job->work += CHART_WORK;
    }
    if (!shaded)
        return;
    SHEAF_LANES(i, count)
        vec3_put(&hits->tangent, i, tangent_along(vec3_at(&growth.along_u, i), vec3_at(&hits->shading, i)));
    tilt_normals(job->scene, count, &growth, hits);
}

void find_coverage(const sheaf_scene *scene, uint32_t count, const sheaf_vertices *hits, float *covered) {
    const sheaf_texture *textures[SHEAF_BATCH];
    Lanes mapped = {0};
    sheaf_vec3s values;
    for (size_t i = 0; i < count; i++) {
        const sheaf_coverage *coverage = shape_hit(scene, hits, i)->coverage;
        textures[i] = coverage ? coverage->opacity.texture : NULL;
        values.x[i] = 1;
        lanes_add_if(&mapped, i, textures[i]);
    }
    if (mapped.count)
        look_up(textures, mapped, &hits->uv, &values);
    for (size_t i = 0; i < count; i++) {
        const sheaf_coverage *coverage = shape_hit(scene, hits, i)->coverage;
        float opacity = coverage ? coverage->opacity.constant.x * values.x[i] : 1;
        covered[i] = coverage && coverage->cutoff > 0 ? (float)(opacity >= coverage->cutoff) : opacity;
    }
}
