/* Lambert's lobe, on both sides of a surface, in the scalar form of material.h. */
#ifndef SHEAF_MATHS_LAMBERT_H
#define SHEAF_MATHS_LAMBERT_H

#include <sheaf/material.h>
#include <sheaf/maths/sampling.h>

/* Directions are drawn by their cosine, so the value over the density is the reflectance. */
SHEAF_INLINE sheaf_scattered sheaf_lambert_bounce(const sheaf_vec3 *reflectance, sheaf_vertex vertex,
                                                  sheaf_vec3 onward) {
    sheaf_vec3 normal = sheaf_facing(vertex);
    sheaf_scattered out = {onward, *reflectance, vec3_dot(normal, onward) * (1 / SHEAF_PI_F),
                           vec3_dot(normal, vertex.back) * (1 / SHEAF_PI_F), SHEAF_LOBE_ROUGH};
    return sheaf_scattered_if(sheaf_min(out.density, vec3_sum(out.value)) > 0, out);
}

SHEAF_INLINE sheaf_scattered sheaf_lambert_evaluate(const sheaf_vec3 *reflectance, sheaf_vertex vertex,
                                                    sheaf_vec3 onward) {
    sheaf_scattered out = sheaf_lambert_bounce(reflectance, vertex, onward);
    out.value = vec3_scale(out.value, out.density);
    return out;
}

SHEAF_INLINE sheaf_scattered sheaf_lambert_sample(const sheaf_vec3 *reflectance, sheaf_vertex vertex,
                                                  sheaf_vec3 u) {
    return sheaf_lambert_bounce(reflectance, vertex, sheaf_cosine_weighted(sheaf_facing(vertex), u.x, u.y));
}

#endif
