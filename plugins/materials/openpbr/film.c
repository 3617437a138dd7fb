/* Thin-film interference: Airy's sum, integrated over the spectrum in Fourier space (Belcour and Barla,
 * 2017). */
#include "layers.h"

enum { BANDS = 4, ORDERS = 6 };

/* The CIE 1931 observer in Rec. 709, balanced for an even spectrum, as Gaussians in waves per micrometre.
 * A least-squares fit to its Fourier transform, which it follows to 0.04 for paths of up to 6 micrometres. */
static const struct {
    float centre, width;
    sheaf_vec3 colour;
} BAND[BANDS] = {
    {1.64376F, 0.07434F, {1.22012F, -0.30185F, 0.01369F}},
    {1.76660F, 0.10622F, {0.86812F, 0.28559F, -0.11806F}},
    {1.84153F, 0.12626F, {-1.16361F, 1.13565F, -0.04668F}},
    {2.21685F, 0.11137F, {0.07537F, -0.11939F, 1.15105F}},
};

typedef sheaf_pair Complex;

SHEAF_INLINE Complex times(Complex a, Complex b) {
    return (Complex){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

SHEAF_INLINE float norm(Complex a) {
    return a.x * a.x + a.y * a.y;
}

/* (a - b) / (a + b): an amplitude of reflection. */
SHEAF_INLINE Complex contrast(Complex a, Complex b) {
    Complex conjugate = {a.x + b.x, -a.y - b.y}, product = times((Complex){a.x - b.x, a.y - b.y}, conjugate);
    float scale = sheaf_ratio(1, norm(conjugate));
    return (Complex){product.x * scale, product.y * scale};
}

/* For an imaginary part that is not negative. */
SHEAF_INLINE Complex root_of(Complex a) {
    float large = sqrtf((sqrtf(norm(a)) + fabsf(a.x)) / 2), small = sheaf_ratio(a.y, 2 * large);
    return (Complex){a.x > 0 ? large : small, a.x > 0 ? small : large};
}

/* By colour and order, the mean of the phase factor that so many round trips in the film give. */
typedef struct {
    Row real[3][ORDERS], imaginary[3][ORDERS];
} Fringes;

static void find_fringes(uint32_t count, const float *path, Fringes *fringes) {
    memset(fringes, 0, sizeof *fringes);
    for (size_t band = 0; band < BANDS; band++) {
        const float centre = BAND[band].centre, width = SHEAF_PI_F * BAND[band].width;
        const float colour[] = {BAND[band].colour.x, BAND[band].colour.y, BAND[band].colour.z};
        SHEAF_LANES(i, count) {
            float waves = centre * path[i], fade = sheaf_exp(-2 * width * width * path[i] * path[i]);
            Complex turn = sheaf_circle(2 * SHEAF_PI_F * (waves - (float)(int32_t)waves)), phase = {1, 0};
            float step = fade; /* order m fades by its m^2-th power */
#pragma GCC unroll 8
            for (size_t order = 0; order < ORDERS; order++) {
                phase = times(phase, (Complex){turn.x * step, turn.y * step});
                step *= fade * fade;
#pragma GCC unroll 3
                for (size_t k = 0; k < 3; k++) {
                    fringes->real[k][order][i] += colour[k] * phase.x;
                    fringes->imaginary[k][order][i] += colour[k] * phase.y;
                }
            }
        }
    }
}

/* The share of one polarisation that is not reflected, from the amplitudes at the film's top and bottom. */
SHEAF_INLINE float entering(const Fringes *fringes, size_t colour, size_t i, float top, Complex bottom) {
    Complex trip = {-top * bottom.x, -top * bottom.y}, trips = {1, 0};
    float series = 1;
#pragma GCC unroll 8
    for (size_t order = 0; order < ORDERS; order++) {
        trips = times(trips, trip);
        series +=
            2 * (trips.x * fringes->real[colour][order][i] - trips.y * fringes->imaginary[colour][order][i]);
    }
    return series * sheaf_ratio((1 - top * top) * (1 - norm(bottom)), 1 - norm(trip));
}

/* The index times the cosine in a medium, for light that has this cosine outside. */
SHEAF_INLINE float descent(float index, float cosine) {
    return sheaf_root((index - 1) * (index + 1) + cosine * cosine);
}

static void add_film(const Spot *spot, const Fringes *fringes, const float *cosine, float above,
                     const Indices *below, const float *share, sheaf_vec3s *reflectance) {
    const float film = spot->surface->thin_film_ior;
    const float *reals[] = {below->real.x, below->real.y, below->real.z};
    const float *imaginaries[] = {below->imaginary.x, below->imaginary.y, below->imaginary.z};
    float *rows[] = {reflectance->x, reflectance->y, reflectance->z};
    for (size_t colour = 0; colour < 3; colour++) {
        const float *real = reals[colour], *imaginary = imaginaries[colour];
        float *row = rows[colour];
        SHEAF_LANES(i, spot->count) {
            Complex index = {real[i], imaginary[i]}, square = times(index, index);
            Complex upper = {descent(above, cosine[i]), 0}, middle = {descent(film, cosine[i]), 0};
            Complex lower = root_of((Complex){square.x - 1 + cosine[i] * cosine[i], square.y});
            float across = entering(fringes, colour, i, contrast(upper, middle).x, contrast(middle, lower));
            float top =
                contrast((Complex){upper.x * film * film, 0}, (Complex){middle.x * above * above, 0}).x;
            Complex bottom = contrast(times(middle, square), times(lower, (Complex){film * film, 0}));
            row[i] +=
                share[i] * sheaf_clamp(1 - (across + entering(fringes, colour, i, top, bottom)) / 2, 0, 1);
        }
    }
}

/* Blends the film's reflectance into that without it. The base's indices are over that of the outside. */
void film_over(const Spot *spot, const float *cosine, const Indices *bare, const Indices *coated,
               sheaf_vec3s *reflectance) {
    const Surface *surface = spot->surface;
    const float film = surface->thin_film_ior, thickness = surface->thin_film_thickness;
    Row path, bare_share, coated_share;
    SHEAF_LANES(i, spot->count) {
        float weight = spot->knob[FILM_WEIGHT][i];
        path[i] = 2 * thickness * descent(film, cosine[i]);
        coated_share[i] = weight * spot->knob[COAT_WEIGHT][i];
        bare_share[i] = weight - coated_share[i];
        vec3_put(reflectance, i, vec3_scale(vec3_at(reflectance, i), 1 - weight));
    }
    Fringes fringes;
    find_fringes(spot->count, path, &fringes);
    if (surface->least[COAT_WEIGHT] < 1)
        add_film(spot, &fringes, cosine, 1, bare, bare_share, reflectance);
    if (surface->coat)
        add_film(spot, &fringes, cosine, surface->coat_ior, coated, coated_share, reflectance);
}
