/* environment: light from every direction, the same all round or from an image.
 *     {"type": "environment", "file": "sky.exr", "intensity": 2, "transform": [{"rotate": [90, 0, 1, 0]}]}
 *
 * The middle of a lat-long image lies `forward`, and its top `up`. */
#include "distant.h"
#include "panorama.h"

static const float MOST_SKEW = 1e-4F; /* the cosine between two axes */

struct sky {
    Cap cap;
    sheaf_image file;
    sheaf_vec3 radiance, right, forward, up;
    float intensity;
    bool equal_area, visible, lighting, importance;

    sheaf_mat3 to_panorama; /* from the direction in which light travels */
    Panorama panorama;
};

static bool orient(struct sky *sky) {
    const sheaf_vec3 axes[] = {sky->right, sky->forward, sky->up};
    sheaf_vec3 *rows = sky->to_panorama.row;
    for (size_t k = 0; k < 3; k++)
        rows[k] = vec3_neg(dvec3_narrow(dvec3_unit(vec3_widen(axes[k]))));
    bool square = true;
    for (size_t k = 0; k < 3; k++)
        square &= fabsf(vec3_dot(rows[k], rows[(k + 1) % 3])) < MOST_SKEW;
    return square;
}

static bool init(void *self, const sheaf_setup *setup) {
    struct sky *sky = self;
    if (setup->shape)
        return refuse_shape(setup);
    sky->cap = (Cap){{false, sky->visible, sky->lighting},
                     {0, 0, 1},
                     2,
                     vec3_scale(sky->radiance, sky->intensity),
                     1 / (4 * SHEAF_PI_F)};
    if (!sky->file.pixels)
        return true;
    if (!orient(sky))
        return setup->refuse(setup,
                             "right, forward and up must be at right angles, also after its transform");
    if (sky->equal_area && sky->file.width != sky->file.height)
        return setup->refuse(setup, "an equal-area image must be square, and this one is %u x %u",
                             sky->file.width, sky->file.height);
    sky->panorama = (Panorama){sky->file, sky->cap.value, sky->equal_area};
    return panorama_prepare(&sky->panorama) || setup->refuse(setup, "out of memory");
}

static void destroy(void *self) {
    panorama_free(&((struct sky *)self)->panorama);
}

static sheaf_vec3 power(const void *self) {
    const struct sky *sky = self;
    return sky->file.pixels ? sky->panorama.power : cap_power(self);
}

static void evaluate(const void *self, sheaf_emission *batch) {
    const struct sky *sky = self;
    if (!sky->file.pixels) {
        cap_evaluate(self, batch);
        return;
    }
    const sheaf_mat3 to_panorama = sky->to_panorama;
    sheaf_vec3s toward;
    SHEAF_LANES(i, batch->count)
        vec3_put(&toward, i, mat3_apply(&to_panorama, vec3_at(&batch->direction, i)));
    panorama_look(&sky->panorama, &toward, batch);
    SHEAF_LANES(i, sky->importance ? 0 : batch->count)
        batch->direction_density[i] = 1 / (4 * SHEAF_PI_F);
}

static void emit(const void *self, sheaf_emission *batch) {
    const struct sky *sky = self;
    if (!sky->file.pixels || !sky->importance) {
        cap_emit(self, batch);
        if (sky->file.pixels)
            evaluate(self, batch);
        return;
    }
    const sheaf_mat3 to_panorama = sky->to_panorama;
    sheaf_vec3s toward;
    panorama_draw(&sky->panorama, batch, &toward);
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->direction, i, vec3_unit(mat3_apply_transposed(&to_panorama, vec3_at(&toward, i))));
    evaluate(self, batch);
}

static const void *trait(const void *self, const char *id) {
    const struct sky *sky = self;
    return strcmp(id, SHEAF_TRAIT_BYTES) == 0 ? &sky->panorama.bytes : cap_trait(self, id);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct sky, file, IMAGE, 0, 0, "an image of all directions; without one they are alike", 0),
    SHEAF_PARAM(struct sky, radiance, COLOR, 0, INFINITY, "its radiance, or a tint on the image", 1, 1, 1),
    SHEAF_PARAM(struct sky, intensity, FLOAT, 0, INFINITY, "a factor on that", 1),
    SHEAF_PARAM(struct sky, visible, BOOL, 0, 1, "whether the camera sees it directly", 1),
    SHEAF_PARAM(struct sky, lighting, BOOL, 0, 1,
                "whether it lights the scene, and shows in mirrors and glass", 1),
    SHEAF_PARAM(struct sky, importance, BOOL, 0, 1, "whether directions are drawn by their light, or evenly",
                1),
    SHEAF_PARAM(struct sky, equal_area, BOOL, 0, 1, "the image is pbrt's equal-area square, not lat-long", 0),
    SHEAF_PARAM(struct sky, right, VECTOR, -INFINITY, INFINITY, "a quarter turn to the right of forward", 1,
                0, 0),
    SHEAF_PARAM(struct sky, forward, VECTOR, -INFINITY, INFINITY, "the middle of a lat-long image", 0, 0, -1),
    SHEAF_PARAM(struct sky, up, VECTOR, -INFINITY, INFINITY, "the zenith", 0, 1, 0),
    {0},
};

const sheaf_plugin environment = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "environment",
    .help = "a sky: light from every direction, constant or from an image",
    .params = params,
    .instance_size = sizeof(struct sky),
    .init = init,
    .destroy = destroy,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place_nowhere, emit, evaluate},
};
