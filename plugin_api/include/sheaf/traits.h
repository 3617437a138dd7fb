/* Traits: facts that a light, material or medium publishes by id, so that a strategy can exploit
 * them without knowing the plugin. An id carries its revision; third parties use a reverse domain. */
#ifndef SHEAF_TRAITS_H
#define SHEAF_TRAITS_H

#include <sheaf/batch.h>

/* A light that is a single point. It emits nothing outside the cone; -1 is the whole sphere. */
#define SHEAF_TRAIT_POINT "sheaf.point/1"
typedef struct sheaf_point {
    sheaf_vec3 position, axis;
    float cone_cosine;
} sheaf_point;

/* A light with a size, all of whose rays stay within a cone of under 90 degrees. The trait is a sheaf_point.
 */
#define SHEAF_TRAIT_BEAM "sheaf.beam/1"

/* A light that is uniform and Lambertian over a parallelogram; edge_u x edge_v points to its front. */
#define SHEAF_TRAIT_PARALLELOGRAM "sheaf.parallelogram/1"
typedef struct sheaf_parallelogram {
    sheaf_vec3 corner, edge_u, edge_v;
} sheaf_parallelogram;

/* A light without a shape that lies within a parallelogram, whose front has its normal. The host puts a shape
 * there that stops no ray. The trait is a sheaf_parallelogram. */
#define SHEAF_TRAIT_PANE "sheaf.pane/1"

/* A light on a shape, or a pane, whose glow the eye does not see directly. The trait holds nothing. */
#define SHEAF_TRAIT_UNSEEN "sheaf.unseen/1"

/* A light that glows alike in all directions, throughout a parallelepiped. Its `value` is
 * radiance per unit length, and its positions are drawn per unit volume. */
#define SHEAF_TRAIT_BOX "sheaf.box/1"
#define SHEAF_MOST_BOXES 64 /* in a scene, since every ray is tested against each */
typedef struct sheaf_box {
    sheaf_vec3 corner, edges[3];
} sheaf_box;

/* A light at infinity, which is the same at every point. `place` gives the origin with a density of 1, its
 * `value` is radiance, and so its power is per unit of area across the light. */
#define SHEAF_TRAIT_DISTANT "sheaf.distant/1"
typedef struct sheaf_distant {
    /* It has one direction. `value` is then irradiance and the direction's density 1, and `evaluate` takes
     * any direction for that one. */
    bool parallel;
    bool visible;  /* to rays straight from the eye, unless it is parallel */
    bool lighting; /* of everything else */
    bool disc; /* it is only where it shines, as a sun is; else it is the whole sky, black parts included */
} sheaf_distant;

/* Any plugin that allocates much. The trait is a size_t: those bytes, for the render's memory limit. */
#define SHEAF_TRAIT_BYTES "sheaf.bytes/1"

/* A material that is all diffuse, and so shows no reflection. The trait holds nothing. */
#define SHEAF_TRAIT_MATTE "sheaf.matte/1"

/* A material that is exactly Lambert's lobe on both sides, in one colour. The trait is that sheaf_vec3. The
 * host may then shade it by maths/lambert.h, without calling it. */
#define SHEAF_TRAIT_LAMBERT "sheaf.lambert/1"

/* A material that only reflects, in the one direction. The trait holds nothing. */
#define SHEAF_TRAIT_MIRROR "sheaf.mirror/1"

/* A material that reads `uv` or `tangent` even without a texture. The trait holds nothing. */
#define SHEAF_TRAIT_TANGENT "sheaf.tangent/1"

/* A material that reads `thickness`: the distance against the geometric normal, if the next surface there is
 * the same shape seen from inside. The trait is a float, the greatest that matters. */
#define SHEAF_TRAIT_THICKNESS "sheaf.thickness/1"

/* A material that is smooth, clear glass. `eta` is the index inside over the index outside, and `cauchy` its
 * rise with 1 / wavelength^2, in square micrometres (maths/spectrum.h). */
#define SHEAF_TRAIT_SMOOTH_DIELECTRIC "sheaf.smooth-dielectric/1"
typedef struct sheaf_smooth_dielectric {
    float eta, cauchy;
} sheaf_smooth_dielectric;

/* A material that refracts light into a solid, smooth or rough. The trait is a sheaf_smooth_dielectric. For
 * where that solid lies in another, the host makes a further instance, with sheaf_setup.outer_eta. */
#define SHEAF_TRAIT_REFRACTIVE "sheaf.refractive/1"

/* A material that bounds a solid. The trait is a string: the medium within as a scene would define it, or
 * empty for vacuum. A shape that names its `inside` overrides it. */
#define SHEAF_TRAIT_INTERIOR "sheaf.interior/1"

/* A material that glows. The trait is a string: the `light` of each shape that names none, as a scene would
 * define it. */
#define SHEAF_TRAIT_GLOW "sheaf.glow/1"

/* A medium that glows. The trait is a sheaf_object: a light with SHEAF_TRAIT_BOX, which the host adds to the
 * scene, and puts out wherever the medium is not. */
#define SHEAF_TRAIT_FLAME "sheaf.flame/1"

/* A medium that lies on a round ground, too vast for floats, and thins out above it. The host adds that
 * ground to the shapes. Rays meet it only on their way in, and at once if they start below it. */
#define SHEAF_TRAIT_GROUND "sheaf.ground/1"
typedef struct sheaf_ground {
    sheaf_dvec3 centre;
    double radius;
    const struct sheaf_plugin *material; /* its calls get the medium's instance */
    bool yields;                         /* it stops only endless rays that meet nothing else */
} sheaf_ground;

/* A medium that approximates. The trait is a string: how, in a few words. It makes every plan biased. */
#define SHEAF_TRAIT_BIASED "sheaf.biased/1"

/* A medium that is the same everywhere, with a Henyey-Greenstein phase function. Per unit length. */
#define SHEAF_TRAIT_HOMOGENEOUS "sheaf.homogeneous/1"
typedef struct sheaf_homogeneous {
    sheaf_vec3 sigma_s, sigma_t;
    float g;
} sheaf_homogeneous;

#endif
