/* Henyey and Greenstein's phase function, as the `evaluate` and `sample` of a medium. */
#ifndef SHEAF_PHASE_H
#define SHEAF_PHASE_H

#include <sheaf/material.h>
#include <sheaf/maths/optics.h>
#include <sheaf/maths/sampling.h>

#define SHEAF_PARAM_G(instance)                                                                              \
    SHEAF_PARAM(instance, g, FLOAT, -0.9999, 0.9999, "the mean cosine of a deflection; positive is forward", \
                0)

/* The likeliest way to go on. Measuring angles from it keeps a sharp lobe precise. */
SHEAF_INLINE sheaf_vec3 sheaf_phase_peak(float g, sheaf_vertex vertex) {
    return vec3_scale(vertex.back, -copysignf(1, g));
}

SHEAF_INLINE sheaf_scattered sheaf_phase_evaluate(float g, sheaf_vertex vertex, sheaf_vec3 onward) {
    float phase = sheaf_henyey_greenstein_peak(sheaf_opening(onward, sheaf_phase_peak(g, vertex)), fabsf(g));
    sheaf_scattered out = {onward, vec3_all(phase), phase, phase, SHEAF_LOBE_ROUGH};
    return out;
}

/* Inverts the distribution of 1 - cos, in a form that does not divide by g. */
SHEAF_INLINE sheaf_scattered sheaf_phase_sample(float signed_g, sheaf_vertex vertex, sheaf_vec3 u) {
    float g = fabsf(signed_g);
    float slope = (1 - g) + 2 * g * (1 - u.x);
    float opening = (1 - g) * (1 - g) * u.x * (1 + g + slope) / (slope * slope);
    float phase = sheaf_henyey_greenstein_peak(opening, g);
    sheaf_scattered out = {sheaf_in_cone(sheaf_phase_peak(signed_g, vertex), opening, 1, u.y), vec3_all(1),
                           phase, phase, SHEAF_LOBE_ROUGH};
    return out;
}

#endif
