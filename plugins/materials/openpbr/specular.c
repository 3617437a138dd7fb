/* The dielectric's reflection, where the base is opaque. */
#include "facets.h"

/* Under the coat, a facet is met at the refracted angle, so there is no false total reflection. */
void dielectric_fresnel(const Spot *spot, const float *cosine, sheaf_vec3s *reflectance) {
    const Surface *surface = spot->surface;
    const float coat = surface->coat_ior;
    SHEAF_LANES(i, spot->count)
        vec3_put(reflectance, i, vec3_all(sheaf_fresnel(cosine[i], spot->index[i])));
    SHEAF_LANES(i, surface->coat ? spot->count : 0) {
        float coated = sheaf_fresnel(sheaf_refracted_cosine(cosine[i], coat), spot->coated_index[i]);
        vec3_put(reflectance, i, vec3_all(mix(reflectance->x[i], coated, spot->knob[COAT_WEIGHT][i])));
    }
    if (surface->film) {
        Indices bare = {0}, coated = {0};
        SHEAF_LANES(i, spot->count)
            vec3_put(&bare.real, i, vec3_all(spot->index[i]));
        SHEAF_LANES(i, surface->coat ? spot->count : 0)
            vec3_put(&coated.real, i, vec3_all(coat * spot->coated_index[i]));
        film_over(spot, cosine, &bare, &coated, reflectance);
    }
    SHEAF_LANES(i, surface->coat || surface->film ? spot->count : 0) {
        bool enters = sheaf_refracted_cosine(cosine[i], spot->index[i]) > 0;
        vec3_put(reflectance, i, vec3_choose(enters, vec3_at(reflectance, i), vec3_all(1)));
    }
}

/* Gauss's rule of four points gives the mean reflectance from outside. */
float diffuse_return(float index) {
    Entry nodes = {0.06943184F, 0.33000948F, 0.66999052F, 0.93056816F};
    Entry weights = {0.17392742F, 0.32607258F, 0.32607258F, 0.17392742F};
    float mean = 0;
    for (int k = 0; k < 4; k++)
        mean += weights[k] * 2 * nodes[k] * sheaf_fresnel(nodes[k], index);
    return 1 - (1 - mean) / (index * index);
}

static Entry measure(const Spot *spot, sheaf_vec3 back) {
    return measure_reflection(spot, &spot->base, spot->surface->smooth_base, dielectric_fresnel, back);
}

static bool tabulate(Surface *surface) {
    return table_build(&surface->specular_albedo, surface, DIELECTRIC_KNOBS, base_is_anisotropic(surface),
                       measure, compensate);
}

static void prepare(Spot *spot, const sheaf_scatter *batch) {
    (void)batch;
    table_means(&spot->surface->specular_albedo, spot, &spot->specular_mean);
    SHEAF_LANES(i, spot->surface->coat ? spot->count : 0) {
        float amplitude = (spot->index[i] - 1) / (spot->index[i] + 1);
        vec3_gain(&spot->albedo, i,
                  vec3_scale(vec3_at(&spot->specular_color, i), spot->opaque[i] * amplitude * amplitude));
    }
}

static void weigh(const Spot *spot, View *view) {
    Entries *albedo = &view->specular_albedo;
    table_look_up(&spot->surface->specular_albedo, spot, view->base, albedo);
    SHEAF_LANES(i, spot->count) {
        float reach = view->reach[i] * spot->opaque[i] * vec3_mean(vec3_at(&spot->specular_color, i));
        view->chance[SPECULAR][i] = reach * favoured(vec3_mean(vec3_at(&albedo->colour, i)));
        view->chance[HAZE][i] += reach * albedo->extra[i];
    }
}

static void draw_specular(const Spot *spot, const View *back, Draw *draw) {
    if (!spot->surface->smooth_base) {
        facets_reflect(spot, &spot->base, SPECULAR, back->base, draw);
        return;
    }
    sheaf_vec3s returned;
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 colour = vec3_scale(vec3_at(&spot->specular_color, i), spot->opaque[i]);
        vec3_put(&returned, i, vec3_mul(colour, vec3_at(&back->specular_albedo.colour, i)));
    }
    mirror_reflect(spot, SPECULAR, back->base, &returned, draw);
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    if (spot->surface->smooth_base)
        return;
    const sheaf_vec3s *from = back->base, *to = onward->base;
    Glints glints;
    sheaf_vec3s reflectance;
    glints_between(spot->count, &spot->base, from, to, &glints);
    dielectric_fresnel(spot, glints.cosine, &reflectance);
    SHEAF_LANES(i, spot->count) {
        float same = same_side(from, to, i) ? 1 : 0;
        sheaf_vec3 colour = vec3_scale(vec3_at(&spot->specular_color, i), same * spot->opaque[i]);
        float later = haze(back->specular_albedo.extra[i], onward->specular_albedo.extra[i],
                           spot->specular_mean.extra[i]);
        glints_add(sum, i, &glints, vec3_mul(colour, vec3_at(&reflectance, i)), same,
                   back->chance[SPECULAR][i], onward->chance[SPECULAR][i]);
        vec3_gain(&sum->value, i, vec3_scale(colour, later));
    }
}

const Layer specular_layer = {1U << SPECULAR, tabulate, prepare, weigh, draw_specular, add, .glossy = true};
