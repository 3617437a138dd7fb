#include "scene/formula.h"

#include <float.h>

/* From -1/2 to 1/2. */
SHEAF_INLINE float turns_of(sheaf_vec3 p) {
    return copysignf(sheaf_angle(fabsf(p.y), p.x), p.y) * (0.5F / SHEAF_PI_F);
}

static void project(const Formula *formula, uint32_t count, const sheaf_uvs *at, sheaf_uvs *own) {
    const Mapping mapping = formula->mapping;
    const sheaf_mat3 to_own = formula->to_own;
    const sheaf_vec3 origin = formula->origin;
    const sheaf_pair repeat = formula->repeat, shift = formula->shift;
    SHEAF_LANES(i, count) {
        const sheaf_vec3 p = mat3_apply(&to_own, vec3_sub(vec3_at(&at->position, i), origin));
        vec3_put(&own->position, i, p);
        vec3_put(&own->normal, i, vec3_at(&at->normal, i));
        own->u[i] = mapping == MAPPING_UV ? at->u[i] : p.x;
        own->v[i] = mapping == MAPPING_UV ? at->v[i] : p.y;
    }
    SHEAF_LANES(i, mapping == MAPPING_SPHERICAL ? count : 0) {
        const sheaf_vec3 p = vec3_at(&own->position, i);
        const float turns = turns_of(p);
        own->u[i] = sheaf_angle(sqrtf(p.x * p.x + p.y * p.y), p.z) * (1 / SHEAF_PI_F);
        own->v[i] = turns < 0 ? turns + 1 : turns;
    }
    SHEAF_LANES(i, mapping == MAPPING_CYLINDRICAL ? count : 0) {
        own->u[i] = 0.5F + turns_of(vec3_at(&own->position, i));
        own->v[i] = own->position.z[i];
    }
    SHEAF_LANES(i, count) {
        own->u[i] = own->u[i] * repeat.x + shift.x;
        own->v[i] = own->v[i] * repeat.y + shift.y;
    }
}

static void read_part(const sheaf_map *part, unsigned rows, uint32_t count, const sheaf_uvs *at,
                      sheaf_vec3s *values) {
    if (rows == 3) {
        sheaf_map_colors(part, count, at, values);
        return;
    }
    sheaf_map_floats(part, count, at, values->x);
    SHEAF_LANES(i, count)
        values->y[i] = values->z[i] = values->x[i];
}

static void mix_parts(const Formula *formula, uint32_t count, const sheaf_uvs *at, sheaf_vec3s *values) {
    SHEAF_ALIGNED float amount[SHEAF_BATCH];
    sheaf_vec3s second;
    sheaf_map_floats(&formula->amount, count, at, amount);
    read_part(&formula->parts[0], formula->rows, count, at, values);
    read_part(&formula->parts[1], formula->rows, count, at, &second);
    SHEAF_LANES(i, count)
        vec3_put(values, i, vec3_blend(vec3_at(values, i), 1 - amount[i], vec3_at(&second, i), amount[i]));
}

static sheaf_vec3 raised(sheaf_vec3 value, float power) {
    return power == 1 ? value
                      : vec3_of(powf(sheaf_max(value.x, 0), power), powf(sheaf_max(value.y, 0), power),
                                powf(sheaf_max(value.z, 0), power));
}

static void look_up(const sheaf_texture *face, uint32_t count, const sheaf_uvs *at, sheaf_vec3s *values) {
    const Formula *formula = (const Formula *)face;
    const sheaf_vec3 scale = formula->scale, offset = formula->offset, least = face->least, most = face->most;
    const bool open = !formula->bordered;
    sheaf_uvs own;
    project(formula, count, at, &own);
    for (size_t i = 0; formula->pattern && i < count; i++)
        vec3_put(values, i,
                 formula->pattern->at(formula, (sheaf_pair){own.u[i], own.v[i]}, vec3_at(&own.position, i),
                                      vec3_at(&own.normal, i)));
    if (!formula->pattern) {
        own.position = at->position;
        mix_parts(formula, count, &own, values);
    }
    SHEAF_LANES(i, count) {
        const bool within = sheaf_max(fabsf(own.u[i] - 0.5F), fabsf(own.v[i] - 0.5F)) <= 0.5F;
        vec3_put(values, i, vec3_add(vec3_mul(vec3_if(open | within, vec3_at(values, i)), scale), offset));
    }
    for (size_t i = 0; formula->power != 1 && i < count; i++)
        vec3_put(values, i, raised(vec3_at(values, i), formula->power));
    SHEAF_LANES(i, count) {
        const sheaf_vec3 value = vec3_at(values, i);
        vec3_put(values, i, vec3_min(vec3_max(vec3_if(vec3_is_finite(value), value), least), most));
    }
}

static void bound_pattern(const Formula *formula, sheaf_texture *face) {
    const Pattern *pattern = formula->pattern;
    float octaves = 0;
    for (int32_t k = 0; k < (pattern->by_octaves ? formula->octaves : 1); k++)
        octaves = octaves * formula->roughness + 1;
    face->mean = vec3_all(pattern->mean * octaves);
    face->least = vec3_all(pattern->least * octaves);
    face->most = vec3_all(pattern->most * octaves);
}

/* A mixture is linear in each of its three maps, so it is extreme where they all are. */
static void bound_mixture(const Formula *formula, sheaf_texture *face) {
    sheaf_vec3 (*const ends[])(const sheaf_map *) = {sheaf_map_least, sheaf_map_most};
    const float mean = sheaf_map_mean(&formula->amount).x;
    face->mean =
        vec3_blend(sheaf_map_mean(&formula->parts[0]), 1 - mean, sheaf_map_mean(&formula->parts[1]), mean);
    face->least = face->most = formula->bordered ? vec3_all(0) : face->mean;
    for (unsigned corner = 0; corner < 8; corner++) {
        const float amount = ends[corner & 1](&formula->amount).x;
        const sheaf_vec3 value = vec3_blend(ends[corner >> 1 & 1](&formula->parts[0]), 1 - amount,
                                            ends[corner >> 2](&formula->parts[1]), amount);
        face->least = vec3_min(face->least, value);
        face->most = vec3_max(face->most, value);
    }
}

static sheaf_vec3 adjusted(const Formula *formula, sheaf_vec3 value) {
    value = raised(vec3_add(vec3_mul(value, formula->scale), formula->offset), formula->power);
    return vec3_min(vec3_max(vec3_if(!isnan(vec3_sum(value)), value), vec3_all(-FLT_MAX)), vec3_all(FLT_MAX));
}

void formula_complete(Formula *formula) {
    sheaf_texture plain;
    (formula->pattern ? bound_pattern : bound_mixture)(formula, &plain);
    const sheaf_vec3 ends[] = {adjusted(formula, plain.least), adjusted(formula, plain.most)};
    formula->face = (sheaf_texture){sizeof(sheaf_texture), adjusted(formula, plain.mean),
                                    vec3_min(ends[0], ends[1]), vec3_max(ends[0], ends[1]), look_up};
}
