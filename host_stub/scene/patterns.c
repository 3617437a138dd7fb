/* Procedural patterns, which agree with pbrt's where it does not filter them. */
#include <glib.h>
#include <sheaf/maths/noise.h>

#include "scene/formula.h"

#define AT(name)                                                                              \
    static sheaf_vec3 name(const Formula *formula G_GNUC_UNUSED, sheaf_pair uv G_GNUC_UNUSED, \
                           sheaf_vec3 p G_GNUC_UNUSED, sheaf_vec3 normal G_GNUC_UNUSED)

static float sum_octaves(sheaf_vec3 p, int32_t octaves, float roughness, bool folded) {
    float sum = 0, share = 1;
    for (int32_t k = 0; k < octaves; k++) {
        const float noise = sheaf_noise(p);
        sum += share * (folded ? fabsf(noise) : noise);
        share *= roughness;
        p = vec3_scale(p, 1.99F);
    }
    return sum;
}

AT(fbm) {
    return vec3_all(sum_octaves(p, formula->octaves, formula->roughness, false));
}

AT(turbulence) {
    return vec3_all(sum_octaves(p, formula->octaves, formula->roughness, true));
}

AT(windy) {
    return vec3_all(fabsf(sum_octaves(vec3_scale(p, 0.1F), 3, 0.5F, false)) * sum_octaves(p, 6, 0.5F, false));
}

/* Layers across y, whose colours follow a Bezier curve over each four neighbours in the list. */
AT(marble) {
    static const sheaf_vec3 stone[] = {{0.87F, 0.87F, 0.9F},  {0.87F, 0.87F, 0.9F},  {0.87F, 0.87F, 0.9F},
                                       {0.75F, 0.75F, 0.75F}, {0.9F, 0.885F, 0.87F}, {0.87F, 0.87F, 0.9F},
                                       {0.87F, 0.87F, 0.9F},  {0.3F, 0.3F, 0.495F},  {0.87F, 0.87F, 0.9F}};
    const float layer =
        p.y + formula->variation * sum_octaves(p, formula->octaves, formula->roughness, false);
    const float place = isfinite(layer) ? 2.9999F * (1 + sinf(layer)) : 0, t = place - floorf(place),
                s = 1 - t;
    const sheaf_vec3 *near = &stone[(size_t)place];
    return vec3_add(vec3_blend(near[0], s * s * s, near[1], 3 * s * s * t),
                    vec3_blend(near[2], 3 * s * t * t, near[3], t * t * t));
}

static float parity(float whole) {
    return whole - 2 * floorf(whole / 2);
}

AT(cubes) {
    return vec3_all(parity(floorf(p.x) + floorf(p.y) + floorf(p.z)));
}

/* About every other cell has a dot, which is shifted within it. */
AT(dots) {
    const float radius = 0.35F;
    const sheaf_vec3 cell = {floorf(uv.x + 0.5F), floorf(uv.y + 0.5F), 0.5F};
    const float x = uv.x - cell.x - (0.5F - radius) * sheaf_noise(vec3_add(cell, vec3_of(1.5F, 2.8F, 0)));
    const float y = uv.y - cell.y - (0.5F - radius) * sheaf_noise(vec3_add(cell, vec3_of(4.5F, 9.8F, 0)));
    const bool dotted = sheaf_noise(vec3_add(cell, vec3_of(0.5F, 0.5F, 0))) > 0;
    return vec3_if(dotted && x * x + y * y < radius * radius, vec3_all(1));
}

AT(facing) {
    return vec3_all(fabsf(vec3_dot(normal, formula->direction)));
}

AT(along_u) {
    return vec3_all(uv.x);
}

AT(along_v) {
    return vec3_all(uv.y);
}

const char *const pattern_names[] = {"fbm",  "turbulence", "windy", "marble", "cubes",
                                     "dots", "facing",     "u",     "v",      NULL};

const Pattern patterns[] = {
    {fbm, true, true, 0, -SHEAF_MOST_NOISE, SHEAF_MOST_NOISE},
    {turbulence, true, true, 0.2F, 0, SHEAF_MOST_NOISE},
    {windy, true, false, 0, -4, 4},
    {marble, true, false, 0.8F, 0.3F, 0.9F},
    {cubes, true, false, 0.5F, 0, 1},
    {dots, false, false, 0.2F, 0, 1},
    {facing, true, false, 0.5F, 0, 1},
    {along_u, false, false, 0.5F, -1e3F, 1e3F},
    {along_v, false, false, 0.5F, -1e3F, 1e3F},
};
