/* Parameters that vary over a surface, and images. The host owns them, and they outlive the instance. */
#ifndef SHEAF_TEXTURE_H
#define SHEAF_TEXTURE_H

#include <sheaf/maths/vec3.h>

/* Places on surfaces. In an image, u runs from left to right and v from bottom to top. */
typedef struct SHEAF_ALIGNED sheaf_uvs {
    float u[SHEAF_BATCH], v[SHEAF_BATCH];
    sheaf_vec3s position, normal; /* in render space; the normal is the geometric one */
} sheaf_uvs;

typedef struct sheaf_texture {
    uint32_t size;
    sheaf_vec3 mean, least, most; /* over the whole texture */
    /* Linear values at any coordinates. The texture of a FLOAT_MAP fills only `x`. */
    void (*look_up)(const struct sheaf_texture *texture, uint32_t count, const sheaf_uvs *uv,
                    sheaf_vec3s *values);
    bool heights; /* as a shape's normal_map, it is a bump map */
} sheaf_texture;

/* A COLOR_MAP or a FLOAT_MAP, which is grey: the constant, times the texture if there is one. The product
 * keeps to the parameter's range. */
typedef struct sheaf_map {
    sheaf_vec3 constant;
    const sheaf_texture *texture;
} sheaf_map;

/* An IMAGE, as its file has it: finite, but perhaps negative. */
typedef struct sheaf_image {
    uint32_t width, height;
    const float *pixels; /* linear Rec. 709, three to a pixel, top row first; NULL if the scene names none */
} sheaf_image;

SHEAF_INLINE sheaf_vec3 sheaf_map_mean(const sheaf_map *map) {
    return map->texture ? vec3_mul(map->constant, map->texture->mean) : map->constant;
}

SHEAF_INLINE sheaf_vec3 sheaf_map_least(const sheaf_map *map) {
    return map->texture ? vec3_mul(map->constant, map->texture->least) : map->constant;
}

SHEAF_INLINE sheaf_vec3 sheaf_map_most(const sheaf_map *map) {
    return map->texture ? vec3_mul(map->constant, map->texture->most) : map->constant;
}

/* A COLOR_MAP for a batch. Without a texture, `uv` is not read. */
SHEAF_INLINE void sheaf_map_colors(const sheaf_map *map, uint32_t count, const sheaf_uvs *uv,
                                   sheaf_vec3s *colors) {
    const sheaf_vec3 constant = map->constant;
    if (!map->texture) {
        SHEAF_LANES(i, count)
            vec3_put(colors, i, constant);
        return;
    }
    map->texture->look_up(map->texture, count, uv, colors);
    SHEAF_LANES(i, count)
        vec3_put(colors, i, vec3_mul(vec3_at(colors, i), constant));
}

/* Likewise a FLOAT_MAP, into a row of SHEAF_BATCH. */
SHEAF_INLINE void sheaf_map_floats(const sheaf_map *map, uint32_t count, const sheaf_uvs *uv, float *row) {
    const float constant = map->constant.x;
    if (!map->texture) {
        SHEAF_LANES(i, count)
            row[i] = constant;
        return;
    }
    sheaf_vec3s values;
    map->texture->look_up(map->texture, count, uv, &values);
    SHEAF_LANES(i, count)
        row[i] = values.x[i] * constant;
}

#endif
