/* volume: a parallelepiped that glows evenly throughout, and alike in all directions.
 *     {"type": "volume", "corner": [-1, 2, 0], "u": [2, 0, 0], "v": [0, 0.5, 0], "w": [0, 0, 1], "radiance":
 * 4}
 *
 * It has no surface, stops no ray, and is full of whatever medium is there. It publishes SHEAF_TRAIT_BOX. */
#include <sheaf/light.h>
#include <sheaf/maths/box.h>
#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>

/* Of the largest coordinate. Floats resolve a box that thin into 16 layers or more. */
static const double THINNEST = 2e-6;

struct glow {
    sheaf_vec3 corner, u, v, w, radiance;

    sheaf_box box;
    float density; /* 1 / volume */
};

static bool init(void *self, const sheaf_setup *setup) {
    struct glow *glow = self;
    if (setup->shape)
        return setup->refuse(setup, "it has no surface, so it cannot be a shape's light: use \"area\"");
    glow->box = (sheaf_box){glow->corner, {glow->u, glow->v, glow->w}};
    double volume = fabs(sheaf_box_volume(&glow->box));
    sheaf_vec3 reach = vec3_abs(glow->corner);
    double widest = 0;
    for (size_t k = 0; k < 3; k++) {
        reach = vec3_add(reach, vec3_abs(glow->box.edges[k]));
        widest = fmax(widest, dvec3_length(sheaf_box_face(&glow->box, k)));
    }
    if (!(volume > THINNEST * vec3_largest(reach) * widest))
        return setup->refuse(
            setup,
            "its box is flat: u, v and w must span a thickness above %g of its distance from "
            "the eye. For a flat lamp, give a quad an \"area\" light",
            THINNEST);
    if (!(volume > 1e-27 && volume < 1e27))
        return setup->refuse(setup, "its volume must lie between 1e-27 and 1e27");
    glow->density = (float)(1 / volume);
    return true;
}

static const void *trait(const void *self, const char *id) {
    const struct glow *glow = self;
    return strcmp(id, SHEAF_TRAIT_BOX) == 0 ? &glow->box : NULL;
}

static sheaf_vec3 power(const void *self) {
    const struct glow *glow = self;
    return vec3_scale(glow->radiance, 4 * SHEAF_PI_F / glow->density);
}

/* A number whose bits come in turn from the top bit of each of the 7 octal digits of `first` and `second`,
 * and then from `rest`. */
SHEAF_INLINE float woven(uint32_t first, uint32_t second, uint32_t rest) {
    uint32_t bits = ((first & 04444444U) >> 1U) | ((second & 04444444U) >> 2U);
    bits = (bits & 03030303U) | ((bits & 00303030U) >> 1U);
    bits = (bits & 00170017U) | ((bits & 03001700U) >> 2U);
    bits = (bits & 00000377U) | ((bits & 00770000U) >> 4U);
    return sheaf_uniform(bits << 18U | (rest & 0x3ffU) << 8U);
}

/* The pair's bits are dealt out to three numbers like cards. Each octree cell of the cube is then a dyadic
 * rectangle of the square, so a stratified pair gives a stratified point. */
SHEAF_INLINE sheaf_vec3 in_cube(sheaf_pair u) {
    uint32_t x = (uint32_t)(int32_t)(u.x * 0x1p21F);
    uint32_t y = (uint32_t)(int32_t)(u.y * 0x1p21F);
    uint32_t rest = sheaf_branch(sheaf_bits_of(u.x), sheaf_bits_of(u.y));
    return vec3_of(woven(x, y << 1U, rest), woven(y, x << 2U, rest >> 10U),
                   woven(x << 1U, y << 2U, rest >> 20U));
}

SHEAF_INLINE sheaf_site place_one(const struct glow *glow, sheaf_pair u) {
    return (sheaf_site){.position = sheaf_box_point(&glow->box, in_cube(u)), .density = glow->density};
}

SHEAF_INLINE sheaf_emitted evaluate_one(const struct glow *glow, sheaf_site site, sheaf_vec3 direction) {
    (void)site;
    return (sheaf_emitted){direction, glow->radiance, glow->density, 1 / (4 * SHEAF_PI_F)};
}

SHEAF_INLINE sheaf_emitted emit_one(const struct glow *glow, sheaf_site site, sheaf_pair u) {
    return evaluate_one(glow, site, sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
}

SHEAF_PLACE(place, struct glow, place_one)
SHEAF_EMIT(emit, struct glow, emit_one)
SHEAF_SHINE(evaluate, struct glow, evaluate_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct glow, corner, POINT, -INFINITY, INFINITY, "where its three edges start", 0, 0, 0),
    SHEAF_PARAM(struct glow, u, VECTOR, -INFINITY, INFINITY, "the first edge", 1, 0, 0),
    SHEAF_PARAM(struct glow, v, VECTOR, -INFINITY, INFINITY, "the second edge", 0, 1, 0),
    SHEAF_PARAM(struct glow, w, VECTOR, -INFINITY, INFINITY, "the third edge", 0, 0, 1),
    SHEAF_PARAM(struct glow, radiance, COLOR, 0, INFINITY, "what a ray gains in a unit length of it", 1, 1,
                1),
    {0},
};

static const sheaf_plugin volume = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "volume",
    .help = "a box that glows throughout, and stops no ray",
    .params = params,
    .instance_size = sizeof(struct glow),
    .init = init,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, emit, evaluate},
};

SHEAF_PLUGINS(&volume);
