/* projector: a point that throws an image, as a slide projector does.
 *     {"type": "projector", "file": "slide.png", "fov": 30, "position": [0, 2, 5], "intensity": 100}
 *
 * goniometric: a point whose intensity in each direction is the mean colour of an equal-area square, as in
 * pbrt.
 *     {"type": "goniometric", "file": "lamp.exr", "position": [0, 4, 0]}
 *
 * An image is constant in each texel. Both publish SHEAF_TRAIT_POINT. */
#include <sheaf/light.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/maths/square.h>
#include <sheaf/texture.h>
#include <sheaf/traits.h>

enum { SIDE = 64, CELLS = SIDE * SIDE }; /* directions are drawn by cells of the image */

static const float MOST_SKEW = 4e-3F; /* the cosine between two axes */

struct slide {
    sheaf_image file;
    sheaf_vec3 position, intensity, right, forward, up;
    float fov;

    bool flat;
    sheaf_pair half; /* of a flat image's width and height, at a distance of 1 */
    sheaf_mat3 to_own;
    sheaf_point point;
    sheaf_vec3 power;
    float cumulative[CELLS + 1];
};

/* A place in the image runs from 0 to 1, to the right and down. */
static sheaf_vec3 direction_of(const struct slide *slide, sheaf_pair place) {
    const sheaf_pair centred = {2 * place.x - 1, 2 * place.y - 1};
    return slide->flat ? vec3_unit(vec3_of(centred.x * slide->half.x, 1, -centred.y * slide->half.y))
                       : sheaf_from_square(centred.x, centred.y);
}

static sheaf_pair place_of(const struct slide *slide, sheaf_vec3 own) {
    const sheaf_pair centred =
        slide->flat ? (sheaf_pair){own.x / (own.y * slide->half.x), -own.z / (own.y * slide->half.y)}
                    : sheaf_to_square(own);
    return (sheaf_pair){(centred.x + 1) / 2, (centred.y + 1) / 2};
}

/* That the whole image would cover, if it were everywhere as it is there. */
static float solid_angle(const struct slide *slide, sheaf_vec3 own) {
    return slide->flat ? 4 * slide->half.x * slide->half.y * own.y * own.y * own.y : 4 * SHEAF_PI_F;
}

static sheaf_vec3 texel_at(const struct slide *slide, size_t x, size_t y) {
    const sheaf_vec3 texel =
        vec3_max(((const sheaf_vec3 *)slide->file.pixels)[y * slide->file.width + x], vec3_all(0));
    return vec3_mul(slide->flat ? texel : vec3_all(vec3_mean(texel)), slide->intensity);
}

static sheaf_dvec3 power_of_cell(const struct slide *slide, size_t cell) {
    const size_t width = slide->file.width, height = slide->file.height, column = cell % SIDE,
                 row = cell / SIDE;
    sheaf_dvec3 sum = {0};
    for (size_t y = row * height / SIDE; y * SIDE < (row + 1) * height; y++) {
        const double top = fmax((double)y / (double)height, (double)row / SIDE);
        const double bottom = fmin((double)(y + 1) / (double)height, (double)(row + 1) / SIDE);
        for (size_t x = column * width / SIDE; x * SIDE < (column + 1) * width; x++) {
            const double left = fmax((double)x / (double)width, (double)column / SIDE);
            const double right = fmin((double)(x + 1) / (double)width, (double)(column + 1) / SIDE);
            const sheaf_pair middle = {(float)(left + right) / 2, (float)(top + bottom) / 2};
            sum =
                dvec3_step(sum, vec3_widen(texel_at(slide, x, y)),
                           (right - left) * (bottom - top) * solid_angle(slide, direction_of(slide, middle)));
        }
    }
    return sum;
}

/* Every cell that is not black keeps a chance that single precision can hold. */
static void weigh_cells(struct slide *slide) {
    float *weights = slide->cumulative + 1;
    sheaf_dvec3 power = {0};
    for (size_t cell = 0; cell < CELLS; cell++) {
        const sheaf_dvec3 own = power_of_cell(slide, cell);
        power = dvec3_add(power, own);
        weights[cell] = (float)(own.x + own.y + own.z);
    }
    slide->power = dvec3_narrow(power);
    double sum = 0;
    for (size_t cell = 0; cell < CELLS; cell++) {
        sum += weights[cell] > 0 ? weights[cell] / (power.x + power.y + power.z) + 0.05 / CELLS : 0;
        weights[cell] = (float)sum;
    }
    for (size_t cell = 0; cell < CELLS; cell++)
        weights[cell] = sum > 0 ? weights[cell] / (float)sum : 1;
}

static bool orient(struct slide *slide) {
    const sheaf_vec3 right = vec3_unit(slide->right), forward = vec3_unit(slide->forward),
                     up = vec3_unit(slide->up);
    const sheaf_vec3 across = vec3_unit(vec3_across(right, forward));
    slide->to_own = (sheaf_mat3){{across, forward, vec3_unit(vec3_across(vec3_across(up, forward), across))}};
    return vec3_sum(vec3_abs(vec3_of(vec3_dot(right, forward), vec3_dot(forward, up), vec3_dot(up, right)))) <
           MOST_SKEW;
}

static bool init(void *self, const sheaf_setup *setup) {
    static const float white[] = {1, 1, 1};
    struct slide *slide = self;
    if (setup->shape)
        return setup->refuse(setup, "it is a point, so it cannot be a shape's light: use \"area\"");
    if (!orient(slide))
        return setup->refuse(setup,
                             "right, forward and up must be at right angles, also after its transform");
    if (!slide->file.pixels)
        slide->file = (sheaf_image){1, 1, white};
    const float width = (float)slide->file.width, height = (float)slide->file.height;
    const float reach = tanf(slide->fov * SHEAF_PI_F / 360) / sheaf_min(width, height);
    slide->flat = slide->fov > 0;
    if (!slide->flat && width != height)
        return setup->refuse(setup, "an equal-area image must be square, and this one is %g x %g", width,
                             height);
    slide->half = (sheaf_pair){reach * width, reach * height};
    slide->point = (sheaf_point){slide->position, slide->to_own.row[1],
                                 slide->flat ? direction_of(slide, (sheaf_pair){0, 0}).y - 1e-6F : -1};
    weigh_cells(slide);
    return true;
}

static const void *trait(const void *self, const char *id) {
    return strcmp(id, SHEAF_TRAIT_POINT) == 0 ? &((const struct slide *)self)->point : NULL;
}

static sheaf_vec3 power(const void *self) {
    return ((const struct slide *)self)->power;
}

static void place(const void *self, sheaf_emission *batch) {
    const sheaf_site site = {.position = ((const struct slide *)self)->position, .density = 1};
    SHEAF_LANES(i, batch->count)
        sheaf_site_put(batch, i, site);
}

static size_t index_of(float place, size_t count) {
    return (size_t)sheaf_clamp(place * (float)count, 0, (float)count - 1);
}

static void evaluate(const void *self, sheaf_emission *batch) {
    const struct slide *slide = self;
    for (size_t i = 0; i < batch->count; i++) {
        const sheaf_vec3 own = mat3_apply(&slide->to_own, vec3_at(&batch->direction, i));
        const sheaf_pair at = place_of(slide, own);
        sheaf_emitted out = {.position_density = 1};
        const float reach = slide->flat ? 0.5F : 1;
        if (fabsf(at.x - 0.5F) <= reach && fabsf(at.y - 0.5F) <= reach && solid_angle(slide, own) > 0) {
            const float *chances = &slide->cumulative[index_of(at.y, SIDE) * SIDE + index_of(at.x, SIDE)];
            out.value =
                texel_at(slide, index_of(at.x, slide->file.width), index_of(at.y, slide->file.height));
            out.direction_density = (chances[1] - chances[0]) * CELLS / solid_angle(slide, own);
        }
        sheaf_emitted_put(batch, i, out);
    }
}

static void emit(const void *self, sheaf_emission *batch) {
    const struct slide *slide = self;
    for (size_t i = 0; i < batch->count; i++) {
        const sheaf_pair u = sheaf_emission_u(batch, i);
        const uint32_t cell = sheaf_search(slide->cumulative + 1, CELLS, u.x), row = cell / SIDE;
        const float *chances = &slide->cumulative[cell];
        const sheaf_pair within = {
            sheaf_clamp((u.x - chances[0]) / (chances[1] - chances[0]), 1e-4F, 0.9999F),
            sheaf_clamp(u.y, 1e-4F, 0.9999F)};
        const sheaf_pair at = {((float)(cell % SIDE) + within.x) / SIDE, ((float)row + within.y) / SIDE};
        vec3_put(&batch->direction, i,
                 vec3_unit(mat3_apply_transposed(&slide->to_own, direction_of(slide, at))));
    }
    evaluate(self, batch);
}

/* A goniometric light begins with the second, and so has an `fov` of 0. */
static const sheaf_param params[] = {
    SHEAF_PARAM(struct slide, fov, FLOAT, 0.1, 175, "degrees across the image's shorter side", 45),
    SHEAF_PARAM(struct slide, file, IMAGE, 0, 0, "the image; without one it is white", 0),
    SHEAF_PARAM(struct slide, position, POINT, -INFINITY, INFINITY, "where it is", 0, 0, 0),
    SHEAF_PARAM(struct slide, intensity, COLOR, 0, INFINITY, "power per steradian where the image is 1", 1, 1,
                1),
    SHEAF_PARAM(struct slide, right, VECTOR, -INFINITY, INFINITY, "toward the image's right edge", 1, 0, 0),
    SHEAF_PARAM(struct slide, forward, VECTOR, -INFINITY, INFINITY,
                "to the middle of a flat image, or the bottom edge of a square", 0, 0, -1),
    SHEAF_PARAM(struct slide, up, VECTOR, -INFINITY, INFINITY,
                "to the top of a flat image, or the middle of a square", 0, 1, 0),
    {0},
};

static const sheaf_light table = {sizeof(sheaf_light), power, place, emit, evaluate};

static const sheaf_plugin projector = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "projector",
    .help = "a point that throws an image",
    .params = params,
    .instance_size = sizeof(struct slide),
    .init = init,
    .trait = trait,
    .table = &table,
};

static const sheaf_plugin goniometric = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "goniometric",
    .help = "a point whose intensity in each direction comes from an image",
    .params = params + 1,
    .instance_size = sizeof(struct slide),
    .init = init,
    .trait = trait,
    .table = &table,
};

SHEAF_PLUGINS(&projector, &goniometric);
