/* What the base's facets lose in one bounce, for the metal and the sheet to put back. */
#include "facets.h"

static void perfect_fresnel(const Spot *spot, const float *cosine, sheaf_vec3s *reflectance) {
    (void)cosine;
    SHEAF_LANES(i, spot->count)
        vec3_put(reflectance, i, vec3_all(1));
}

static Entry measure(const Spot *spot, sheaf_vec3 back) {
    return measure_reflection(spot, &spot->base, spot->surface->smooth_base, perfect_fresnel, back);
}

static bool tabulate(Surface *surface) {
    return table_build(&surface->facet_loss, surface, 1U << ROUGHNESS, base_is_anisotropic(surface), measure,
                       NULL);
}

static void weigh(const Spot *spot, View *view) {
    table_look_up(&spot->surface->facet_loss, spot, view->base, &view->facet_loss);
}

const Layer loss_layer = {.tabulate = tabulate, .weigh = weigh};
