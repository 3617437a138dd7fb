/* The medium within a solid and the light that a surface gives, as definitions for the host. */
#include <stdio.h>

#include "layers.h"

static const double DENSEST = 1e12, SHARPEST = 0.9999; /* the medium's limits */

typedef struct {
    double scattering[3], absorption[3];
} Medium;

static Medium translucent(const Surface *surface) {
    const sheaf_vec3 colour = surface->transmission_color.constant, scatter = surface->transmission_scatter;
    const double colours[] = {colour.x, colour.y, colour.z}, scatters[] = {scatter.x, scatter.y, scatter.z};
    Medium medium = {0};
    double least = 0;
    for (size_t k = 0; k < 3 && surface->transmission_depth > 0; k++) {
        medium.scattering[k] = scatters[k] / surface->transmission_depth;
        medium.absorption[k] =
            fmin(-log(colours[k]) / surface->transmission_depth, DENSEST) - medium.scattering[k];
        least = fmin(least, medium.absorption[k]);
    }
    for (size_t k = 0; k < 3; k++)
        medium.absorption[k] -= least;
    return medium;
}

/* What a deep medium returns of the light that enters head-on, when the surface turns a share of it back in.
 * `s` is van de Hulst's similarity, and `again` his albedo; `first` is a fit to Chandrasekhar's 1 - s H(1).
 */
static double seen_colour(double s, double turned) {
    double first = (1 - s) / (1 + (1.908 + 0.4 * s) * s), again = (1 - s) * (1 - 0.139 * s) / (1 + 1.17 * s);
    return first * (1 - turned) / (1 - turned * again);
}

static double similarity(double colour, double turned) {
    double s = 0;
    for (int bit = 1; bit < 30; bit++)
        s += seen_colour(s + ldexp(1, -bit), turned) >= colour ? ldexp(1, -bit) : 0;
    return s;
}

static Medium dense(const Surface *surface) {
    const sheaf_vec3 colour = surface->subsurface_color.constant;
    const sheaf_vec3 path = vec3_scale(surface->subsurface_radius_scale, surface->subsurface_radius);
    const double colours[] = {colour.x, colour.y, colour.z}, paths[] = {path.x, path.y, path.z};
    const double turned =
        diffuse_return(sheaf_max(modulated(surface->specular_ior, surface->most[STRENGTH]), 1));
    const double g = fmin(surface->subsurface_scatter_anisotropy, SHARPEST);
    Medium medium;
    for (size_t k = 0; k < 3; k++) {
        double s = similarity(colours[k], turned);
        double albedo = fmax((1 - s * s) / (1 - g * s * s), 0), extinction = fmin(1 / paths[k], DENSEST);
        medium.scattering[k] = albedo * extinction;
        medium.absorption[k] = fmax(1 - albedo, 0) * extinction;
    }
    return medium;
}

static const char *varying_in_medium(const Surface *surface, double clear, double cloudy) {
    if (clear > 0 && surface->transmission_depth > 0 && surface->transmission_color.texture)
        return "transmission_color";
    if (cloudy > 0 && surface->subsurface_color.texture)
        return "subsurface_color";
    if (clear > 0 && cloudy > 0 && surface->transmission_weight.texture)
        return "transmission_weight";
    return clear > 0 && cloudy > 0 && surface->subsurface_weight.texture ? "subsurface_weight" : NULL;
}

/* Where there are both media, their coefficients mix by their weights. */
bool define_interior(Surface *surface, const sheaf_setup *setup) {
    if (!surface->solid)
        return true;
    const double clear = most_of(&surface->transmission_weight);
    const double cloudy =
        (1 - least_of(&surface->transmission_weight)) * most_of(&surface->subsurface_weight);
    const char *varying = varying_in_medium(surface, clear, cloudy);
    if (varying)
        return setup->refuse(
            setup, "\"%s\" cannot be a texture here: it sets the medium inside, which is even", varying);
    const Medium first = translucent(surface), second = dense(surface);
    const double share = cloudy / (clear + cloudy);
    Medium both;
    double total = 0, scattered = 0, forward = 0;
    for (size_t k = 0; k < 3; k++) {
        double a = (1 - share) * first.scattering[k], b = share * second.scattering[k];
        both.scattering[k] = fmin(a + b, DENSEST);
        both.absorption[k] = fmin((1 - share) * first.absorption[k] + share * second.absorption[k], DENSEST);
        forward += a * surface->transmission_scatter_anisotropy + b * surface->subsurface_scatter_anisotropy;
        scattered += a + b;
        total += a + b + both.absorption[k];
    }
    if (total > 0)
        (void)snprintf(
            surface->interior, DEFINITION_SIZE,
            "{\"type\": \"homogeneous\", \"sigma_s\": [%.9g, %.9g, %.9g], \"sigma_a\": [%.9g, %.9g, "
            "%.9g], \"g\": %.9g}",
            both.scattering[0], both.scattering[1], both.scattering[2], both.absorption[0],
            both.absorption[1], both.absorption[2],
            scattered > 0 ? fmax(fmin(forward / scattered, SHARPEST), -SHARPEST) : 0);
    return true;
}

bool define_glow(Surface *surface, const sheaf_setup *setup) {
    sheaf_vec3 radiance = vec3_scale(surface->emission_color, surface->emission_luminance);
    if (vec3_is_zero(radiance))
        return true;
    if (surface->coat && least_of(&surface->coat_color) < 1 &&
        (surface->coat_color.texture || surface->coat_weight.texture))
        return setup->refuse(
            setup,
            "emission is even, so a tinted coat over it cannot have a texture for its colour or weight");
    radiance = vec3_mul(
        radiance, vec3_mix(vec3_all(1), sheaf_map_mean(&surface->coat_color), surface->most[COAT_WEIGHT]));
    (void)snprintf(surface->glow, DEFINITION_SIZE,
                   "{\"type\": \"area\", \"radiance\": [%.9g, %.9g, %.9g], \"two_sided\": %s}", radiance.x,
                   radiance.y, radiance.z, surface->geometry_thin_walled ? "true" : "false");
    return true;
}
