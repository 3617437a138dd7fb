#include <string.h>

#include "preview/history.h"

#define DARKEST_ALBEDO 0.01F
#define FILLED_FRAMES 32.0F /* a history of this length gets no spatial fill */
enum { WIDEST_STRIDE = 4 };

static size_t pixels_of(const Temporal *t) {
    return (size_t)t->width * (size_t)t->height;
}

Temporal *temporal_new(guint32 width, guint32 height) {
    Temporal *t = g_new(Temporal, 1);
    *t = (Temporal){(int)width, (int)height};
    t->surfaces = g_new0(Surface, pixels_of(t));
    t->old_surfaces = g_new0(Surface, pixels_of(t));
    t->levels = g_new(float, pixels_of(t));
    t->old_levels = g_new(float, pixels_of(t));
    for (int i = 0; i < 2; i++)
        t->scratch[i] = g_new(Mean, pixels_of(t));
    for (int i = 0; i < SIGNALS; i++)
        t->guesses[i] = g_new0(float, tiles_along(t->width) * tiles_along(t->height));
    return t;
}

void temporal_free(Temporal *t) {
    for (int i = 0; i < SIGNALS; i++) {
        g_free(t->history[i]);
        g_free(t->guesses[i]);
    }
    void *const rest[] = {t->surfaces,   t->old_surfaces, t->levels, t->old_levels,
                          t->scratch[0], t->scratch[1],   t};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        g_free(rest[i]);
}

typedef struct {
    Temporal *t;
    void (*step)(Temporal *t, int x, int y, size_t pixel);
} Sweep;

static bool sweep_row(void *data, size_t row, unsigned thread) {
    (void)thread;
    const Sweep *sweep = data;
    for (int x = 0; x < sweep->t->width; x++)
        sweep->step(sweep->t, x, (int)row, row * (size_t)sweep->t->width + (size_t)x);
    return true;
}

static void each_pixel(Temporal *t, void (*step)(Temporal *t, int x, int y, size_t pixel)) {
    pool_run(t->pool, (size_t)t->height, sweep_row, &(Sweep){t, step});
}

static sheaf_vec3 triple(const float *image, size_t pixel) {
    return vec3_of(image[3 * pixel], image[3 * pixel + 1], image[3 * pixel + 2]);
}

static void locate(Temporal *t, int x, int y, size_t pixel) {
    float depth = t->frame->depth[pixel], w = t->view.parallel ? 1 : depth;
    sheaf_vec3 normal = triple(t->frame->normal, pixel);
    t->surfaces[pixel] = (Surface){0};
    if (depth > 0 && depth < INFINITY && isnormal(vec3_length(normal)))
        t->surfaces[pixel] =
            (Surface){affine_point(&t->from_image, dvec3_of((x + 0.5) * w, (y + 0.5) * w, depth)),
                      vec3_unit(normal), depth, t->pixel_width * w};
}

/* The emission's history also keeps the albedo that is shown, since neither is ever resampled. */
static Mean fresh_at(const Temporal *t, size_t pixel) {
    sheaf_vec3 albedo = t->signal <= SIGNAL_DIFFUSE ? triple(t->frame->albedo, pixel) : vec3_all(1);
    return (Mean){triple(t->frame->light[t->signal], pixel),
                  {sheaf_max(albedo.x, DARKEST_ALBEDO), sheaf_max(albedo.y, DARKEST_ALBEDO),
                   sheaf_max(albedo.z, DARKEST_ALBEDO)},
                  .frames = 1};
}

static void measure(Temporal *t, int x, int y, size_t pixel) {
    (void)x, (void)y;
    Mean fresh = fresh_at(t, pixel);
    t->levels[pixel] = level_of(&fresh);
    t->old_levels[pixel] = level_of(&t->history[t->signal][pixel]);
}

/* Over 3x3 pixels: the variance of the frame, that of the history, and how far the history lags. */
typedef struct {
    float variance, old_variance, lag;
} Window;

/* An edge or a shaft of light is even in some direction, and noise is not. */
static float noise_of(const float levels[9]) {
    static const int lines[4][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
    float least = INFINITY;
    for (int k = 0; k < 4; k++) {
        float squares = 0, pairs = 0;
        for (int i = 0; i < 9; i++) {
            int x = i % 3 + lines[k][0], y = i / 3 + lines[k][1];
            if (x >= 0 && x < 3 && y < 3) {
                squares += (levels[i] - levels[3 * y + x]) * (levels[i] - levels[3 * y + x]);
                pairs++;
            }
        }
        least = sheaf_min(least, squares / pairs);
    }
    return least; /* twice the variance, but for being the least of four */
}

static Window window_at(const Temporal *t, int x, int y) {
    float levels[9], lag = 0, old_variance = 0;
    for (int i = 0; i < 9; i++) {
        size_t pixel = pixel_at(t, x + i % 3 - 1, y + i / 3 - 1);
        const Mean *old = &t->from[pixel];
        levels[i] = t->levels[pixel];
        lag += old->frames > 0 ? levels[i] - level_of(old) : 0;
        old_variance += old->variance;
    }
    return (Window){noise_of(levels), old_variance / 9, lag / 9};
}

/* A lag beyond the noise is an error of the history, which then counts for as few frames as would have it. */
static float frames_worth(const Temporal *t, float frames, Window window) {
    float noise = sheaf_max(window.variance, window.old_variance);
    float error = window.lag * window.lag - noise / 2;
    frames = sheaf_min(frames, t->longest - 1);
    return error > 0 ? frames * sheaf_ratio(noise, noise + frames * error) : frames;
}

static void accumulate(Temporal *t, int x, int y, size_t pixel) {
    Mean old = t->from[pixel], fresh = fresh_at(t, pixel);
    Window window = window_at(t, x, y);
    float frames = t->still ? old.frames : frames_worth(t, old.frames, window);
    float change = t->levels[pixel] - level_of(&old);
    fresh.variance = frames < 1 ? window.variance : change * change * frames / (frames + 1);
    Mean mean = mean_add(mean_add((Mean){0}, &old, frames / (frames + 1)), &fresh, 1 / (frames + 1));
    mean.frames = frames + 1;
    t->to[pixel] = mean;
}

/* A step of diffusion. Two pixels trade by one weight, so that light is spread and not lost. */
static void fill(Temporal *t, int x, int y, size_t pixel) {
    const Mean *own = &t->from[pixel];
    float level = level_of(own), kept = 1;
    Mean sum = {0};
    for (int i = 0; i < 9; i++) {
        int across = i % 3 - 1, down = i / 3 - 1;
        size_t near = pixel_at(t, x + across * t->stride, y + down * t->stride);
        const Mean *other = &t->from[near];
        float need = 1 - sheaf_min(own->frames, other->frames) * (float)t->stride / FILLED_FRAMES;
        float noise = own->variance / own->frames + other->variance / other->frames;
        if (near == pixel || need <= 0 || noise == 0 ||
            !same_surface(&t->surfaces[pixel], &t->surfaces[near]))
            continue;
        float gap = level - level_of(other);
        float weight = need * (across && down ? 0.0625F : 0.125F) *
                       sheaf_exp(-sheaf_min(gap * gap * (float)(t->stride * t->stride) / (8 * noise), 80));
        sum = mean_add(sum, other, weight);
        kept -= weight;
    }
    t->to[pixel] = mean_add(sum, own, kept);
    t->to[pixel].frames = own->frames;
}

static void show(Temporal *t, int x, int y, size_t pixel) {
    (void)x, (void)y;
    const Mean *mean = &t->from[pixel];
    sheaf_vec3 albedo =
        t->signal == SIGNAL_DIFFUSE ? t->history[SIGNAL_EMISSION][pixel].albedo : mean->albedo;
    float *colour = t->pixels + 3 * pixel;
    colour[0] += mean->light.x * (albedo.x / mean->albedo.x);
    colour[1] += mean->light.y * (albedo.y / mean->albedo.y);
    colour[2] += mean->light.z * (albedo.z / mean->albedo.z);
}

/* Most scenes lack some signal, and it costs nothing until it comes. Its past is then the emission's, in
 * black. */
static bool has_history(Temporal *t) {
    Mean **history = &t->history[t->signal];
    bool wanted = *history || t->signal == SIGNAL_EMISSION;
    for (size_t i = 0; !wanted && i < 3 * pixels_of(t); i++)
        wanted = t->frame->light[t->signal][i] != 0;
    if (wanted && !*history) {
        *history = g_new0(Mean, pixels_of(t));
        for (size_t i = 0; t->signal != SIGNAL_EMISSION && i < pixels_of(t); i++) {
            const Mean *shown = &t->history[SIGNAL_EMISSION][i];
            (*history)[i] = (Mean){.albedo = t->signal == SIGNAL_DIFFUSE ? shown->albedo : vec3_all(1),
                                   .frames = shown->frames - 1};
        }
    }
    return wanted;
}

static void filter_signal(Temporal *t) {
    bool bypasses = t->signal == SIGNAL_EMISSION;
    size_t bytes = pixels_of(t) * sizeof(Mean);
    each_pixel(t, measure);
    if (t->still)
        memcpy(t->scratch[0], t->history[t->signal], bytes);
    else if (bypasses || !t->begun)
        memset(t->scratch[0], 0, bytes);
    else
        pool_run(t->pool, tiles_along(t->height), reproject, t);
    t->from = t->scratch[0];
    t->to = t->history[t->signal];
    each_pixel(t, accumulate);
    t->from = t->to;
    for (t->stride = 1; !bypasses && t->stride <= WIDEST_STRIDE; t->stride *= 2) {
        t->to = t->scratch[t->from == t->scratch[0]];
        each_pixel(t, fill);
        t->from = t->to;
    }
    each_pixel(t, show);
}

static bool is_same(const Affine *a, const Affine *b) {
    double gap = dvec3_length(dvec3_sub(a->shift, b->shift));
    for (int i = 0; i < 3; i++)
        gap += dvec3_length(dvec3_sub(a->row[i], b->row[i]));
    return gap == 0;
}

static void move_camera(Temporal *t, const View *view) {
    t->begun &= view->parallel == t->view.parallel && t->longest > 1;
    t->still = t->begun && is_same(&view->to_image, &t->view.to_image);
    t->from_image =
        affine_then(affine_translation(dvec3_neg(view->to_image.shift)), affine_inverse(view->to_image));
    t->motion = motion_between(t->from_image, &t->view);
    t->view = *view;
    t->pixel_width = (float)dvec3_length(affine_vector(&t->from_image, dvec3_of(1, 0, 0)));
    Surface *spare = t->old_surfaces;
    t->old_surfaces = t->surfaces;
    t->surfaces = spare;
}

float *temporal_add(Temporal *t, const Frame *frame, unsigned longest, Pool *pool) {
    t->frame = frame;
    t->longest = (float)longest;
    t->pool = pool;
    t->pixels = g_new0(float, 3 * pixels_of(t));
    move_camera(t, &frame->view);
    each_pixel(t, locate);
    for (t->signal = 0; t->signal < SIGNALS; t->signal++)
        if (has_history(t))
            filter_signal(t);
    t->begun = true;
    return t->pixels;
}
