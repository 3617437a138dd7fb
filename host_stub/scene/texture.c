#include "scene/texture.h"

/* Along one axis, the two texels that each lane blends, and the share of the second. */
typedef struct SHEAF_ALIGNED {
    int32_t first[SHEAF_BATCH], second[SHEAF_BATCH];
    float share[SHEAF_BATCH];
} Neighbours;

/* Unlike floorf, it vectorises on every instruction set. For |x| below 2^31. */
SHEAF_INLINE float whole_below(float x) {
    float whole = (float)(int32_t)x;
    return whole - (whole > x ? 1.0F : 0.0F);
}

static void find_neighbours(const Texture *texture, uint32_t count, const float *coordinate, float repeat,
                            float shift, int32_t size, Neighbours *neighbours) {
    const float vast = 1e9F;
    const float period = texture->wrap == WRAP_MIRROR ? 2 : 1;
    const float periods = texture->wrap == WRAP_CLAMP ? 0 : 1 / period;
    const int32_t before = texture->wrap == WRAP_REPEAT ? size - 1 : 0;
    const int32_t after = size - 1 - before;
    const float step = texture->nearest ? 1 : 0;
    SHEAF_LANES(i, count) {
        float at = coordinate[i] * repeat + shift;
        at = fabsf(at) < vast ? at : 0;
        at -= period * whole_below(at * periods);
        at = sheaf_clamp(sheaf_min(at, period > 1 ? 2 - at : 1), 0, 1) * (float)size - 0.5F;
        float whole = whole_below(at);
        int32_t first = (int32_t)whole;
        float share = at - whole;
        neighbours->first[i] = first < 0 ? before : first;
        neighbours->second[i] = first + 1 < size ? first + 1 : after;
        neighbours->share[i] = share + step * ((share < 0.5F ? 0.0F : 1.0F) - share);
    }
}

SHEAF_INLINE float between(float a, float b, float share) {
    return a + (b - a) * share;
}

/* Fills `rows` rows from the channel `first` on. */
SHEAF_INLINE void blend(const Texels *texels, unsigned depth, unsigned rows, unsigned first, uint32_t count,
                        const Neighbours *across, const Neighbours *up, sheaf_vec3s *values) {
    const Bitmap bitmap = *texels->bitmap;
    const float *levels = texels->levels[first == ALPHA];
    const size_t stride = (size_t)bitmap.width * bitmap.channels;
    const size_t places[] = {place_of(&bitmap, first), place_of(&bitmap, 1), place_of(&bitmap, 2)};
    float *out[] = {values->x, values->y, values->z};
    for (size_t i = 0; i < count; i++) {
        const char *column =
            (const char *)bitmap.samples + (size_t)across->first[i] * bitmap.channels * depth;
        __builtin_prefetch(column + (bitmap.height - 1 - (size_t)up->first[i]) * stride * depth);
        __builtin_prefetch(column + (bitmap.height - 1 - (size_t)up->second[i]) * stride * depth);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t left = (size_t)across->first[i] * bitmap.channels;
        const size_t right = (size_t)across->second[i] * bitmap.channels;
        const size_t below = (bitmap.height - 1 - (size_t)up->first[i]) * stride;
        const size_t above = (bitmap.height - 1 - (size_t)up->second[i]) * stride;
        const sheaf_pair share = {across->share[i], up->share[i]};
        _Pragma("GCC unroll 3") for (unsigned row = 0; row < rows; row++) {
            const void *samples = (const char *)bitmap.samples + places[row] * depth;
            out[row][i] = between(between(sample_at(samples, depth, levels, below + left),
                                          sample_at(samples, depth, levels, below + right), share.x),
                                  between(sample_at(samples, depth, levels, above + left),
                                          sample_at(samples, depth, levels, above + right), share.x),
                                  share.y);
        }
    }
}

SHEAF_INLINE void blend_at_depth(const Texture *texture, unsigned depth, uint32_t count,
                                 const Neighbours *across, const Neighbours *up, sheaf_vec3s *values) {
    if (texture->rows == 1 && texture->channel != GREY) {
        blend(texture->texels, depth, 1, texture->channel, count, across, up, values);
        return;
    }
    blend(texture->texels, depth, 3, 0, count, across, up, values);
    SHEAF_LANES(i, texture->rows == 1 ? count : 0)
        values->x[i] = vec3_mean(vec3_at(values, i));
}

static void adjust(float *row, uint32_t count, float scale, float offset, float least, float most) {
    SHEAF_LANES(i, count)
        row[i] = sheaf_clamp(row[i] * scale + offset, least, most);
}

static void look_up(const sheaf_texture *face, uint32_t count, const sheaf_uvs *uv, sheaf_vec3s *values) {
    const Texture *texture = (const Texture *)face;
    const Bitmap *bitmap = texture->texels->bitmap;
    Neighbours across;
    Neighbours up;
    find_neighbours(texture, count, uv->u, texture->repeat.x, texture->shift.x, (int32_t)bitmap->width,
                    &across);
    find_neighbours(texture, count, uv->v, texture->repeat.y, texture->shift.y, (int32_t)bitmap->height, &up);
    if (bitmap->depth == 1)
        blend_at_depth(texture, 1, count, &across, &up, values);
    else if (bitmap->depth == 2)
        blend_at_depth(texture, 2, count, &across, &up, values);
    else
        blend_at_depth(texture, sizeof(float), count, &across, &up, values);
    adjust(values->x, count, texture->scale.x, texture->offset.x, face->least.x, face->most.x);
    if (texture->rows == 1)
        return;
    adjust(values->y, count, texture->scale.y, texture->offset.y, face->least.y, face->most.y);
    adjust(values->z, count, texture->scale.z, texture->offset.z, face->least.z, face->most.z);
}

static Summary summary_of(const Texture *texture, unsigned row, float scale, float offset) {
    Summary own = texture->texels->summary[texture->rows == 1 ? texture->channel : row];
    sheaf_pair ends = {own.least * scale + offset, own.most * scale + offset};
    return (Summary){own.mean * scale + offset, sheaf_min(ends.x, ends.y), sheaf_max(ends.x, ends.y)};
}

void texture_complete(Texture *texture) {
    Summary x = summary_of(texture, 0, texture->scale.x, texture->offset.x);
    Summary y = summary_of(texture, 1, texture->scale.y, texture->offset.y);
    Summary z = summary_of(texture, 2, texture->scale.z, texture->offset.z);
    texture->face = (sheaf_texture){sizeof(sheaf_texture),
                                    {x.mean, y.mean, z.mean},
                                    {x.least, y.least, z.least},
                                    {x.most, y.most, z.most},
                                    look_up};
}
