/* A piece of the film, as a light walker draws on it. */
#ifndef SHEAF_TILE_H
#define SHEAF_TILE_H

#include <sheaf/camera.h>

/* Red, green, blue and a spare, so that one instruction adds a colour. */
typedef float sheaf_pixel __attribute__((vector_size(16)));

/* One job has a tile at a time. Around it lies an apron of `apron` pixels, more than the filter's span,
 * where writes are allowed and ignored. */
typedef struct sheaf_tile {
    int32_t left, top, right, bottom; /* right and bottom are just outside */
    int32_t apron, stride;
    sheaf_pixel *pixels; /* by sheaf_tile_cell: the sum over light paths. The host divides by their number. */
    /* The walker's own, from its `survey`: plane k of a cell is at notes[k * stride * stride + cell]. */
    float *notes;
} sheaf_tile;

SHEAF_INLINE int32_t sheaf_tile_cell(const sheaf_tile *tile, int32_t x, int32_t y) {
    return (y - tile->top) * tile->stride + x - tile->left;
}

SHEAF_INLINE sheaf_pixel sheaf_pixel_of(sheaf_vec3 colour) {
    sheaf_pixel pixel = {colour.x, colour.y, colour.z, 0};
    return pixel;
}

/* How far outside the image, or a tile, a position can lie and still reach one of its pixels. */
SHEAF_INLINE float sheaf_filter_margin(const sheaf_filter *filter) {
    return 0.5F * (float)(filter->span - 1);
}

/* A rectangle of image positions. */
typedef struct sheaf_window {
    sheaf_pair low, high;
} sheaf_window;

/* The positions that reach any pixel. */
SHEAF_INLINE sheaf_window sheaf_view(const sheaf_scene *scene) {
    sheaf_pair margin = {sheaf_filter_margin(scene->filter[0]), sheaf_filter_margin(scene->filter[1])};
    sheaf_window view = {{-margin.x, -margin.y},
                         {(float)scene->camera->width + margin.x, (float)scene->camera->height + margin.y}};
    return view;
}

SHEAF_INLINE bool sheaf_window_holds(sheaf_window window, float x, float y) {
    return (x >= window.low.x) & (x < window.high.x) & (y >= window.low.y) & (y < window.high.y);
}

/* Where a point of the lens sees a point of the scene. */
typedef struct sheaf_sight {
    float x, y;
    float nearness;   /* 1 / depth */
    float importance; /* the pixel's value for a unit of light per steradian to the eye; 0 out of view */
    sheaf_vec3 line;  /* to the point, from the start of the camera's ray */
} sheaf_sight;

SHEAF_INLINE sheaf_sight sheaf_project(const sheaf_camera *camera, sheaf_window view, sheaf_pair lens,
                                       sheaf_vec3 point) {
    sheaf_vec3 from_eye = vec3_sub(point, sheaf_eye_at(camera, lens));
    sheaf_vec3 image = sheaf_image_of(camera, lens, from_eye, 1);
    sheaf_vec3 line = sheaf_line_of_sight(camera, from_eye);
    float depth = sheaf_depth(camera, from_eye);
    float nearness = 1 / depth;
    float scale = 1 / image.z;
    float importance = camera->pixels_per_steradian * (vec3_length(line) * nearness) * scale * scale;
    sheaf_sight sight = {image.x * scale, image.y * scale, nearness, 0, line};
    bool seen = (depth > 0) & sheaf_window_holds(view, sight.x, sight.y);
    sight.importance = seen ? importance : 0;
    return sight;
}

/* The step in which a uniform number falls. */
SHEAF_INLINE size_t sheaf_filter_step(const sheaf_filter *filter, float u) {
    size_t step = filter->guide[(int32_t)(u * SHEAF_FILTER_GUIDES)];
    step += filter->cumulative[step + 1] <= u; /* a branch would be hard to foresee */
    while (__builtin_expect(filter->cumulative[step + 1] <= u, 0))
        step++;
    return step;
}

/* Its offset from a pixel's centre, given `cumulative` on both sides of the step. */
SHEAF_INLINE float sheaf_filter_offset(uint32_t span, int32_t step, sheaf_pair bounds, float u) {
    return ((float)step + (u - bounds.x) / (bounds.y - bounds.x)) / SHEAF_FILTER_STEPS - 0.5F * (float)span;
}

/* Draws an offset from a pixel's centre, as x, and gives the filter over the offset's density, as y. */
SHEAF_INLINE sheaf_pair sheaf_filter_draw(const sheaf_filter *filter, float u) {
    size_t step = sheaf_filter_step(filter, u);
    sheaf_pair bounds = {filter->cumulative[step], filter->cumulative[step + 1]};
    sheaf_pair drawn = {sheaf_filter_offset(filter->span, (int32_t)step, bounds, u),
                        copysignf(filter->size, filter->weight[step])};
    return drawn;
}

/* Along one axis, a position reaches `span` pixels from `first` on. */
typedef struct sheaf_footprint {
    int32_t first, step;
} sheaf_footprint;

SHEAF_INLINE sheaf_footprint sheaf_footprint_of(float position, float margin) {
    float scaled = (position - margin) * SHEAF_FILTER_STEPS;
    int32_t steps = (int32_t)scaled;
    steps -= scaled < (float)steps;
    sheaf_footprint footprint = {steps >> 6, steps & (SHEAF_FILTER_STEPS - 1)};
    return footprint;
}

/* The weight of pixel first + k. */
SHEAF_INLINE float sheaf_filter_weight(const sheaf_filter *filter, int32_t step, int32_t k) {
    return filter->weight[((int32_t)filter->span - 1 - k) * SHEAF_FILTER_STEPS + step];
}

/* Adds light at a position in the image, within the filter's reach of the tile, to every pixel under the
 * filter. */
SHEAF_INLINE void sheaf_tile_spread(const sheaf_scene *scene, const sheaf_tile *tile, sheaf_pair at,
                                    sheaf_vec3 colour) {
    sheaf_footprint x = sheaf_footprint_of(at.x, sheaf_filter_margin(scene->filter[0]));
    sheaf_footprint y = sheaf_footprint_of(at.y, sheaf_filter_margin(scene->filter[1]));
    for (int32_t row = 0; row < (int32_t)scene->filter[1]->span; row++) {
        sheaf_pixel *pixels = &tile->pixels[sheaf_tile_cell(tile, x.first, y.first + row)];
        sheaf_pixel value = sheaf_pixel_of(colour) * sheaf_filter_weight(scene->filter[1], y.step, row);
        for (int32_t column = 0; column < (int32_t)scene->filter[0]->span; column++)
            pixels[column] += value * sheaf_filter_weight(scene->filter[0], x.step, column);
    }
}

#endif
