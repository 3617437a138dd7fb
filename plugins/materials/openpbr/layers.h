/* What the layers share. Each works on whole batches, and one that is absent is never called.
 *
 * Directions are in the frame of the tangent and the outward normal, which is z. */
#ifndef OPENPBR_LAYERS_H
#define OPENPBR_LAYERS_H

#include <sheaf/maths/optics.h>

#include "surface.h"

/* The ways to draw a direction, from the top down. */
enum { FUZZ_MIRROR, FUZZ, COAT_MIRROR, COAT, METAL, SPECULAR, CLEAR, HAZE, HAZE_ACROSS, LOBES };

typedef struct {
    Row along, across; /* GGX's alpha, along the tangent and across it */
} Widths;

/* The parameters at each lane's place. A row is filled only if a layer that reads it is present. */
struct Spot {
    const Surface *surface;
    uint32_t count;
    Row knob[KNOBS];
    Widths base, coat;
    Row index, coated_index; /* of the dielectric, over that of the outside and over the coat's */

    Row metal, opaque, clear; /* shares of the base, which sum to 1 */
    Row subsurface;           /* share of `clear` if it is a walk, else of `opaque` */
    Row base_weight, specular_weight, diffuse_roughness, fuzz_weight, coat_darkening;
    sheaf_vec3s base_color, specular_color, clear_color, coat_color, fuzz_color;
    sheaf_vec3s diffuse_first, diffuse_later, diffuse_across; /* colours, times `opaque` */
    sheaf_vec3s metal_later; /* what the metal keeps of what a bounce loses */
    sheaf_vec3s albedo;      /* roughly, of all beneath the coat */
    Entries fuzz_mean, coat_mean, specular_mean, facet_mean;
    sheaf_vec3s solid_mean; /* the loss of both sides, by their etendue, */
    Row solid_outward;      /* and the outside's share of it */
};

/* A direction as it passes a layer that takes some light away: see veil.c. */
typedef struct {
    const sheaf_vec3s *above;
    sheaf_vec3s below;
    Row through, mean; /* the share that passes: in this direction, and of diffuse light */
} Veiled;

/* All that depends on one direction alone. */
typedef struct {
    const sheaf_vec3s *base; /* the direction, beneath the covers that it has passed so far */
    Row reach;               /* roughly, the share of light that gets that far and back */
    Row chance[LOBES], total;
    Veiled fuzz, coat;
    Entries fuzz_albedo, coat_albedo, specular_albedo, facet_loss;
    sheaf_vec3s solid_loss;
} View;

typedef struct {
    SHEAF_ALIGNED int32_t lobe[SHEAF_BATCH];
    uint32_t taken;       /* a bit for each lobe that some lane has */
    const float *u, *v;   /* uniform */
    Row w;                /* uniform, given the lobe */
    sheaf_vec3s onward;   /* zero if the path ends */
    Row sharp;            /* 1 if the lobe is a single direction, */
    sheaf_vec3s returned; /* and then the power that takes it */
} Draw;

/* The BSDF for power, and the densities of drawing each direction from the other, per projected solid angle
 * and times the view's `total`. */
typedef struct {
    sheaf_vec3s value;
    Row forward, reverse;
    Draw *draw;   /* NULL if the direction was given */
    bool diffuse; /* whether glossy lobes are left out */
} Sum;

/* `weigh` is called from the top down, and the others from the bottom up. Any may be NULL. */
struct Layer {
    uint32_t ways; /* a bit for each lobe whose chance it sets */
    bool (*tabulate)(Surface *surface);
    void (*prepare)(Spot *spot, const sheaf_scatter *batch);
    void (*weigh)(const Spot *spot, View *view);
    void (*draw)(const Spot *spot, const View *back, Draw *draw);
    void (*add)(const Spot *spot, const View *back, const View *onward, Sum *sum);
    bool glossy; /* `add` gives nothing diffuse, and covers nothing */
};

extern const Layer fuzz_layer, coat_layer, loss_layer, metal_layer, specular_layer, diffuse_layer,
    sheet_layer, solid_layer, haze_layer;

/* spot.c */
void spot_read(Spot *spot, const sheaf_scatter *batch);
void spot_follow_knobs(Spot *spot);

/* specular.c and film.c: the reflectance of facets, by their cosine with a direction outside. */
typedef void Fresnel(const Spot *spot, const float *cosine, sheaf_vec3s *reflectance);
Fresnel dielectric_fresnel;
float diffuse_return(
    float index); /* the share of diffuse light within a dielectric that its surface reflects */
typedef struct {
    sheaf_vec3s real, imaginary;
} Indices;
void film_over(const Spot *spot, const float *cosine, const Indices *bare, const Indices *coated,
               sheaf_vec3s *reflectance);

/* veil.c. A cover is a veil over all that follows it, and `mirror` is the first of its two lobes. */
void veil_descend(const Table *table, const Spot *spot, const float *weight, bool two_sided,
                  const sheaf_vec3s *above, Veiled *veiled);
void cover_weigh(const Table *table, const Spot *spot, const float *weight, int32_t mirror, Veiled *veiled,
                 View *view);
void cover_draw(const Table *table, const Spot *spot, const float *weight, int32_t mirror, const Veiled *back,
                Draw *draw);
void cover_lift(const Spot *spot, int32_t mirror, const Veiled *back, const Veiled *onward,
                const sheaf_vec3s *tint, Sum *sum);

SHEAF_INLINE void fill(uint32_t count, float *row, float value) {
    SHEAF_LANES(i, count)
        row[i] = value;
}

SHEAF_INLINE float mix(float a, float b, float share) {
    return a + (b - a) * share;
}

SHEAF_INLINE sheaf_vec3 vec3_mix(sheaf_vec3 a, sheaf_vec3 b, float share) {
    return vec3_blend(a, 1 - share, b, share);
}

SHEAF_INLINE sheaf_vec3 vec3_rest(sheaf_vec3 share) {
    return vec3_of(sheaf_max(1 - share.x, 0), sheaf_max(1 - share.y, 0), sheaf_max(1 - share.z, 0));
}

/* Black stays black, unless the exponent is 0. */
SHEAF_INLINE float power(float share, float exponent) {
    return sheaf_exp(exponent * (share > 1e-37F ? sheaf_log(share) : -SHEAF_FAR));
}

SHEAF_INLINE sheaf_vec3 vec3_power(sheaf_vec3 colour, float exponent) {
    return vec3_of(power(colour.x, exponent), power(colour.y, exponent), power(colour.z, exponent));
}

SHEAF_INLINE void vec3_gain(sheaf_vec3s *rows, size_t i, sheaf_vec3 more) {
    vec3_put(rows, i, vec3_add(vec3_at(rows, i), more));
}

SHEAF_INLINE bool same_side(const sheaf_vec3s *a, const sheaf_vec3s *b, size_t i) {
    return a->z[i] * copysignf(1, b->z[i]) > 0;
}

/* The lowest z of a direction that meets the covers from above: only a solid has an inside. */
SHEAF_INLINE float horizon_of(const Spot *spot) {
    return spot->surface->solid ? 0.0F : -2.0F;
}

/* The one reciprocal lobe of rank one whose albedo is `back` in one direction and `onward` in the other. */
SHEAF_INLINE float haze(float back, float onward, float mean) {
    return sheaf_ratio(back * onward, SHEAF_PI_F * mean);
}

/* Of the light that a first bounce among facets loses, the share that later ones return (Kulla and Conty,
 * 2017), given the means of the facets' reflectance and of that loss. */
SHEAF_INLINE float later_bounces(float reflectance, float loss) {
    return reflectance * reflectance * (1 - loss) / (1 - reflectance * loss);
}

SHEAF_INLINE sheaf_vec3 vec3_later_bounces(sheaf_vec3 colour, float loss) {
    return vec3_of(later_bounces(colour.x, loss), later_bounces(colour.y, loss),
                   later_bounces(colour.z, loss));
}

/* The relative index whose reflectance at normal incidence is specular_weight times that of `index`. */
SHEAF_INLINE float modulated(float index, float strength) {
    float amplitude = sheaf_clamp((index - 1) / (index + 1) * strength * strength, -0.99F, 0.99F);
    return (1 + amplitude) / (1 - amplitude);
}

SHEAF_INLINE float roughened(float roughness, float coat_roughness, float coat_weight) {
    float base = roughness * roughness, coat = coat_roughness * coat_roughness;
    return mix(roughness, sqrtf(sqrtf(sheaf_min(base * base + 2 * coat * coat, 1))), coat_weight);
}

/* Alpha along the tangent, over the square of the roughness. */
SHEAF_INLINE float elongation(float anisotropy) {
    return sqrtf(2 / (1 + (1 - anisotropy) * (1 - anisotropy)));
}

#define LEAST_BEND 0.001F /* an index nearer to 1 than this leaves no width to a rough refraction */

#endif
