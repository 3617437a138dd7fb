#include "render/guides.h"

#include <sheaf/maths/random.h>

#include "base/pages.h"
#include "render/turn.h"

/* A denoiser needs clean guides from the first pass on. By the last, floats would begin to round the sums. */
enum { FIRST_SAMPLES = 4, MOST_SAMPLES = 4096 };

typedef struct {
    Render *render;
    Task task;
    sheaf_pixel *planes;
    float *rates, *work; /* by block */
} Sweep;

static size_t planes_among(uint32_t guides) {
    return (size_t)__builtin_popcount(guides);
}

static sheaf_pixel *plane_of(const Render *render, AovKind guide) {
    size_t before = planes_among(render->guides->wanted & (AOV_BIT(guide) - 1));
    return render->guides->planes + before * film_pixels(render->film);
}

static bool has_whole_sky(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->backdrop_count; k++)
        if (!((const sheaf_distant *)sheaf_trait(&scene->backdrops[k], SHEAF_TRAIT_DISTANT))->disc)
            return true;
    return false;
}

/* Whether light may come from where rays go through. */
static bool has_haze(const sheaf_scene *scene) {
    bool haze = scene->medium_count;
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++)
        haze |= light->event == SHEAF_VOLUME_LIGHT ||
                (light->shape != SHEAF_NONE &&
                 sheaf_shape_lobes(scene, scene->shapes[light->shape]) == SHEAF_LOBE_PASS);
    return haze;
}

uint32_t guides_wanted(const Scene *scene) {
    const Settings *settings = &scene->settings;
    const bool covers = settings->shown && !has_whole_sky(&scene->view);
    return (settings->aov_kinds & (AOV_BIT(GUIDE_COUNT) - 1)) |
           (covers || !vec3_is_zero(settings->background) ? AOV_BIT(GUIDE_CLEAR) : 0) |
           (covers && has_haze(&scene->view) ? AOV_BIT(GUIDE_REACH) : 0);
}

Guides *guides_new(const Scene *scene) {
    const sheaf_camera *camera = scene->view.camera;
    Guides *guides = g_new0(Guides, 1);
    guides->wanted = guides_wanted(scene);
    guides->planes = large_new0(sheaf_pixel, planes_among(guides->wanted) * camera->width * camera->height);
    return guides;
}

void guides_free(Guides *guides) {
    g_free(guides->planes);
    g_free(guides);
}

static bool sweep_strip(void *data, size_t job, unsigned thread) {
    const Sweep *sweep = data;
    Render *render = sweep->render;
    sheaf_tile strip = film_strip(render->film, job);
    if (strip.top >= strip.bottom)
        return true;
    strip.stride = (int32_t)render->film->width;
    strip.pixels = sweep->planes + (size_t)strip.top * render->film->width + strip.left;
    size_t block = film_block(render->film, strip.left, strip.top);
    render->transport->gather(render->workers->pdata[thread], &sweep->task, &strip, &sweep->rates[block],
                              &sweep->work[block]);
    return limits_allow(&render->limits, thread, 1);
}

/* Takes one sample of those guides in every pixel. */
static void sweep(Render *render, uint32_t guides, uint32_t sample) {
    static const Share NOBODY;
    const Film *film = render->film;
    if (!guides)
        return;
    g_autofree float *rates = g_new(float, film->blocks);
    g_autofree float *work = g_new0(float, film->blocks);
    for (size_t block = 0; block < film->blocks; block++)
        rates[block] = 1;
    Task task = {
        .share = &NOBODY,
        .pass = sample,
        .stream = sheaf_branch(seed_stream(render), UINT32_MAX),
        .earlier = sample,
        .grid = render->plan->grid,
        .guides = guides,
        .plane = film_pixels(film),
    };
    pool_run(render->pool, film_strips(film), sweep_strip,
             &(Sweep){render, task, plane_of(render, __builtin_ctz(guides)), rates, work});
}

static uint32_t samples_after(const Render *render, uint32_t passes) {
    const uint32_t grid = render->plan->grid;
    if (!passes)
        return 0;
    return grid ? grid * grid : CLAMP(passes, FIRST_SAMPLES, MOST_SAMPLES);
}

bool guides_pass(Render *render) {
    const uint32_t wanted = render->guides->wanted, pass = render->passes;
    if (!pass)
        sweep(render, wanted & CENTRED_GUIDES, 0);
    for (uint32_t sample = samples_after(render, pass); sample < samples_after(render, pass + 1); sample++)
        sweep(render, wanted & FILTERED_GUIDES, sample);
    return !render->limits.leash.halted;
}

sheaf_vec3 guides_mean(const Render *render, AovKind guide, size_t pixel) {
    sheaf_pixel sum = plane_of(render, guide)[pixel];
    sheaf_pixel mean = sum[3] != 0 ? sum / sum[3] : sum;
    return vec3_of(mean[0], mean[1], mean[2]);
}
