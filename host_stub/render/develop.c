/* From the sums of a render to the floats of its image and its AOVs. */
#include <float.h>

#include "base/pages.h"
#include "render/noise.h"
#include "render/turn.h"

static float narrow(double value) {
    return (float)CLAMP(value, -FLT_MAX, FLT_MAX);
}

static sheaf_dvec3 finish(const Render *render, size_t pixel, sheaf_dvec3 light, bool cleared) {
    const Settings *settings = &render->scene->settings;
    if (cleared && !vec3_is_zero(settings->background))
        light = dvec3_add(
            light, vec3_widen(vec3_mul(settings->background, guides_mean(render, GUIDE_CLEAR, pixel))));
    return dvec3_scale(light, settings->exposure);
}

float *render_image(const Render *render) {
    float *image = large_new(float, 3 * film_pixels(render->film));
    for (size_t k = 0; k < film_pixels(render->film); k++) {
        sheaf_dvec3 colour = finish(render, k, film_mean(render->film, k), render->plan->clears);
        image[3 * k] = narrow(colour.x);
        image[3 * k + 1] = narrow(colour.y);
        image[3 * k + 2] = narrow(colour.z);
    }
    return image;
}

Image *render_glimpse(Render *render) {
    render_gather(render);
    return image_new(render->film->width, render->film->height, render_image(render));
}

double render_noise(const Render *render) {
    return film_noise(render->film);
}

/* In the class that took the most. */
static double camera_rays(const Render *render, size_t pixel) {
    const Budget *budget = render->budget;
    const unsigned width = render->film->width;
    size_t block = film_block(render->film, (int32_t)(pixel % width), (int32_t)(pixel / width));
    double most = 0;
    for (const Account *account = budget->accounts; account < budget->accounts + budget->count; account++)
        if (!account->from_light)
            most = MAX(most, budget->adaptive ? account->tallies[block].samples
                                              : (double)account->rates[block] * render->passes);
    return most;
}

static sheaf_dvec3 aov_at(const Render *render, const Aov *aov, size_t pixel) {
    const Settings *settings = &render->scene->settings;
    switch (aov->kind) {
    case GUIDE_CLEAR: {
        sheaf_dvec3 clear = vec3_widen(guides_mean(render, GUIDE_CLEAR, pixel));
        return dvec3_all(1 - (1 - settings->background_alpha) * (clear.x + clear.y + clear.z) / 3);
    }
    case AOV_LIGHT: {
        size_t index = (size_t)(aov - settings->aovs);
        return finish(render, pixel, separations_mean(render->separations, index, pixel),
                      render->plan->cleared >> index & 1U);
    }
    case AOV_INVALID:
        return dvec3_all(render->invalid[pixel]);
    case AOV_SAMPLE_COUNT:
        return dvec3_all(camera_rays(render, pixel));
    case AOV_VARIANCE:
        return dvec3_scale(film_variance(render->film, pixel),
                           (double)settings->exposure * settings->exposure);
    default:
        return vec3_widen(guides_mean(render, aov->kind, pixel));
    }
}

static void add_aov(const Render *render, const Aov *aov, Image *image) {
    float *channels[3];
    size_t count = 0;
    for (; count < 3 && aov->channels[count]; count++) {
        const char *channel = aov->channels[count];
        g_autofree char *name = g_strconcat(*channel == '.' ? aov->name : "", channel, NULL);
        channels[count] = image_add_channel(image, name, large_new(float, film_pixels(render->film)));
    }
    for (size_t k = 0; k < film_pixels(render->film); k++) {
        sheaf_dvec3 value = aov_at(render, aov, k);
        const double parts[] = {value.x, value.y, value.z};
        for (size_t c = 0; c < count; c++)
            channels[c][k] = narrow(parts[c]);
    }
}

/* Makes a column of the matrix measure along `axis` from the eye. */
static void put_column(float matrix[4][4], size_t column, sheaf_dvec3 axis, sheaf_dvec3 eye) {
    const double entries[] = {axis.x, axis.y, axis.z, -dvec3_dot(axis, eye)};
    for (size_t row = 0; row < 4; row++)
        matrix[row][column] = narrow(entries[row]);
}

static Viewpoint *viewpoint_of(const Scene *scene) {
    const sheaf_camera *camera = scene->view.camera;
    const sheaf_vec3 *rows = camera->to_image.row;
    Viewpoint view = {.world_to_camera[3][3] = 1};
    put_column(view.world_to_camera, 0, dvec3_unit(vec3_widen(vec3_across(rows[0], rows[2]))), scene->eye);
    put_column(view.world_to_camera, 1, dvec3_unit(vec3_widen(vec3_across(vec3_neg(rows[1]), rows[2]))),
               scene->eye);
    put_column(view.world_to_camera, 2, vec3_widen(rows[2]), scene->eye);
    put_column(view.world_to_ndc, 0, dvec3_scale(vec3_widen(rows[0]), 1.0 / camera->width), scene->eye);
    put_column(view.world_to_ndc, 1, dvec3_scale(vec3_widen(rows[1]), 1.0 / camera->height), scene->eye);
    /* There are no clipping planes. So z is the depth or, in perspective, 1 over it. */
    put_column(view.world_to_ndc, camera->orthographic ? 2 : 3, vec3_widen(rows[2]), scene->eye);
    view.world_to_ndc[3][camera->orthographic ? 3 : 2] = 1;
    view.world_to_ndc[3][0] += camera->centre.x / (float)camera->width;
    view.world_to_ndc[3][1] += camera->centre.y / (float)camera->height;
    return g_memdup2(&view, sizeof view);
}

/* Through a lens, a highlight is spread thin, and the whole pixel may show it. */
static float reach_at(const Render *render, size_t pixel) {
    if (sheaf_has_lens(render->scene->view.camera))
        return 1;
    return render->guides->wanted & AOV_BIT(GUIDE_REACH) ? guides_mean(render, GUIDE_REACH, pixel).x : 0;
}

static Look look_of(const Render *render) {
    const Settings *settings = &render->scene->settings;
    const sheaf_vec3 background = vec3_if(render->plan->clears, settings->background);
    Look look = {settings->tone, settings->transparent, background,
                 vec3_scale(background, settings->exposure)};
    if (settings->shown && render->guides->wanted & AOV_BIT(GUIDE_CLEAR))
        look.cover = large_new(Cover, film_pixels(render->film));
    for (size_t k = 0; look.cover && k < film_pixels(render->film); k++)
        look.cover[k] = (Cover){guides_mean(render, GUIDE_CLEAR, k), reach_at(render, k)};
    return look;
}

Image *render_develop(const Render *render) {
    const Settings *settings = &render->scene->settings;
    Image *image = image_new(render->film->width, render->film->height, render_image(render));
    image->look = look_of(render);
    image->viewpoint = viewpoint_of(render->scene);
    for (unsigned k = 0; k < settings->aov_count; k++)
        add_aov(render, &settings->aovs[k], image);
    return image;
}

Image *render_develop_raw(const Render *render) {
    Scene scene = *render->scene;
    scene.settings.exposure = 1;
    Render unexposed = *render;
    unexposed.scene = &scene;
    return render_develop(&unexposed);
}
