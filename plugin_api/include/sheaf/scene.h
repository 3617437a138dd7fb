/* The scene as plugins read it. It is constant during a render.
 *
 * Everything is in render space: the scene's world, moved so that the eye is at the origin. Floats
 * are then most precise where the camera looks, however far from its origin the scene was built. */
#ifndef SHEAF_SCENE_H
#define SHEAF_SCENE_H

#include <sheaf/plugin.h>
#include <sheaf/texture.h>
#include <sheaf/traits.h>

enum sheaf_shape_kind { SHEAF_MESH = 1, SHEAF_SPHERE = 2, SHEAF_GROUND = 3 };

/* The share of a surface that is there. With a cutoff above 0, it is 1 where the opacity reaches that, else
 * 0. */
typedef struct sheaf_coverage {
    sheaf_map opacity;
    float cutoff;
} sheaf_coverage;

/* Where an instance puts meshes that it shares with others: their point p is at origin + from_own p. */
typedef struct sheaf_placement {
    sheaf_mat3 from_own, to_own;
    sheaf_vec3 origin;
    float magnitude; /* of the numbers whose rounding moves a point on its way there and back */
    bool mirrors;
} sheaf_placement;

struct sheaf_shape {
    uint32_t size;
    uint32_t kind;
    int32_t material;
    int32_t light;           /* or SHEAF_NONE */
    int32_t inside, outside; /* media. If they are equal, a ray keeps the medium that it came with. */
    int32_t ball;            /* its index among the scene's balls, or SHEAF_NONE */
    int32_t mirror;          /* likewise, among its flat mirrors */
    bool disperses;          /* its material is glass whose index depends on the wavelength */
    bool charted;            /* by a texture, a trait of its material or its normals: see sheaf_scatter */
    bool squared;      /* for a bump map, v grows at right angles to u and as fast, as on pbrt's meshes with
                          normals */
    float reach;       /* of its material's SHEAF_TRAIT_THICKNESS, or 0 */
    sheaf_vec3 centre; /* of a sphere that bounds the shape; a round sphere's own */
    float radius;
    sheaf_vec3 low, high; /* the box around it */

    /* Each may be NULL. `intersect` applies them. */
    const sheaf_coverage *coverage;
    const sheaf_texture *normal_map;
    /* The host's own. Where the shape overlaps other solids, each hit has its own material and media. */
    const struct sheaf_overlap *overlap;

    /* A mesh. No triangle is degenerate, and (p1 - p0) x (p2 - p0) points outside. */
    uint32_t vertex_count, triangle_count;
    const sheaf_vec3 *positions; /* followed by 4 readable bytes */
    const sheaf_vec3 *normals;   /* unit, or zero where there is none; NULL if flat. Use on the outer side. */
    const float *sways;      /* by vertex, as in sheaf_scatter; NULL if it is flat or its normals are plain */
    const uint32_t *indices; /* three to a triangle */
    const float *uvs;        /* two to a vertex, or NULL */
    /* NULL, or what takes those positions and normals into render space; see sheaf_corner. The shapes with
     * one placement follow each other. None has a light, bounds a solid or is among the mirrors. */
    const sheaf_placement *placement;

    /* A sphere: the points centre + from_unit p, with |p| = 1. */
    sheaf_mat3 from_unit, to_unit;
    sheaf_mat3 from_globe, to_globe; /* the same, turned so that u begins at +x and v ends at +z */
    bool round;                      /* not an ellipsoid */
    bool inverted;                   /* its outside is the hollow */
};

/* Corner 0, 1 or 2 of any mesh's triangle, in render space and in the order that faces outside. */
SHEAF_INLINE sheaf_dvec3 sheaf_corner(const sheaf_shape *mesh, uint32_t triangle, size_t corner) {
    const sheaf_placement *place = mesh->placement;
    const size_t own = place && place->mirrors ? (3 - corner) % 3 : corner;
    const sheaf_dvec3 p = vec3_widen(mesh->positions[mesh->indices[3 * (size_t)triangle + own]]);
    if (!place)
        return p;
    const sheaf_vec3 *rows = place->from_own.row;
    return dvec3_add(vec3_widen(place->origin),
                     dvec3_of(dvec3_dot(vec3_widen(rows[0]), p), dvec3_dot(vec3_widen(rows[1]), p),
                              dvec3_dot(vec3_widen(rows[2]), p)));
}

/* A round sphere of smooth glass with an index above 1, in which nothing scatters. */
typedef struct sheaf_ball {
    sheaf_vec3 centre;
    float radius;
    sheaf_smooth_dielectric glass;
    int32_t shape;
} sheaf_ball;

/* A mesh that lies in one plane and has SHEAF_TRAIT_MIRROR. */
typedef struct sheaf_mirror {
    sheaf_vec3 point, normal;
    int32_t shape;
} sheaf_mirror;

typedef struct sheaf_source {
    sheaf_object object;
    int32_t shape;        /* or SHEAF_NONE */
    int32_t medium;       /* as declared. `launch` finds the true one from the geometry. */
    uint32_t event;       /* one of SHEAF_ANY_LIGHT (paths.h) */
    float probability;    /* with which the host picks it; above 0 */
    sheaf_vec3 low, high; /* a box around it, or around 128 of its points; zero if it is distant */
    bool straddles;       /* it may reach into several media */
    bool flame;           /* it is the SHEAF_TRAIT_FLAME of its medium, and shines only within that */
    bool unseen;          /* by SHEAF_TRAIT_UNSEEN, so it has no path of depth 0 */
    uint32_t id; /* its place among the lights that the scene declares, so it lasts while others go dark */
} sheaf_source;

/* With h = to_image p, the point p has the depth h.z. A pinhole at the origin sees it at (h.x, h.y) / h.z, in
 * pixels from the top left corner of the image; an orthographic camera at (h.x, h.y) + centre. All rays start
 * at depth 0. camera.h has the functions that hold for every camera. */
typedef struct sheaf_camera {
    uint32_t width, height;
    int32_t medium; /* at the origin; see the host's `locate` */
    sheaf_mat3 to_image, from_image;
    /* |det to_image|. Along a unit direction, divide it by h.z^3. If orthographic, it is per area instead. */
    float pixels_per_steradian;
    sheaf_pair aperture; /* half the lens's width and height, in h.x and h.y; zero without a lens */
    float convergence;   /* 1 / the depth in focus; zero without a lens */
    sheaf_pair centre;   /* zero unless orthographic */
    bool orthographic;
} sheaf_camera;

#define SHEAF_FILTER_GUIDES 1024
#define SHEAF_FILTER_STEPS 64 /* to a pixel */
#define SHEAF_FILTER_SPAN 16  /* the widest filter, in pixels */

/* The pixel filter is the product of two step functions, each with an integral of 1. */
typedef struct sheaf_filter {
    uint32_t span; /* whole pixels that it covers */
    /* Step k covers the offsets from k / SHEAF_FILTER_STEPS - span / 2.0 on. It is symmetric. */
    float weight[SHEAF_FILTER_SPAN * SHEAF_FILTER_STEPS];
    float cumulative[SHEAF_FILTER_SPAN * SHEAF_FILTER_STEPS + 1]; /* of |weight| before each step, up to 1 */
    float size;                                                   /* the integral of |weight| */
    uint16_t guide[SHEAF_FILTER_GUIDES]; /* the step in which `cumulative` passes k / SHEAF_FILTER_GUIDES */
} sheaf_filter;

/* Where the light from infinity matters. */
typedef struct sheaf_extent {
    sheaf_vec3 low, high; /* a box that has every shape well within it */
    sheaf_vec3 view_centre;
    float view_radius; /* of a sphere that holds about half of the surfaces in view */
} sheaf_extent;

struct sheaf_scene {
    uint32_t size;
    uint32_t shape_count, light_count, material_count, medium_count, ball_count, mirror_count;
    const sheaf_shape *const *shapes;
    const sheaf_source *lights; /* those that emit anything */
    const sheaf_object *materials, *media;
    const sheaf_ball *balls;
    const sheaf_mirror *mirrors;
    const sheaf_camera *camera;
    const sheaf_filter *filter[2]; /* along x and y */
    uint32_t min_depth, max_depth; /* scattering events on a path that counts */
    uint32_t roulette_depth;       /* no walk is ended by chance before so many */
    float near_distance;           /* fog seen directly and closer than this is SHEAF_NEAR_FOG */
    float light_in_view; /* roughly, the share of the rays of plain light paths that the eye sees in fog */
    bool outdoors;       /* the surfaces in view see a fifth of the sky or more */
    /* The distant lights that the eye sees. One that also lights the scene is among `lights` too. */
    uint32_t backdrop_count;
    const sheaf_object *backdrops;
    sheaf_extent extent; /* zero unless one of `lights` is distant */
    /* NULL, or the last of the shapes. It and its medium reach beyond the extent, where light paths start. So
     * the plan gives those only such paths of distant lights as begin with a specular event. */
    const sheaf_ground *ground;
    uint32_t light_ids; /* above the id of every light */
    sheaf_dvec3 eye;    /* in the scene's world */
};

#endif
