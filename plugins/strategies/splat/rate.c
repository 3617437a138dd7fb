/* Where `splat` is a poor choice, for `auto` to know. */
#include <sheaf/maths/sampling.h>

#include "splat.h"

static const float LEAST_IN_VIEW = 0.005F, NARROW_COSINE = 0.94F;
static const float WIDE = 0.1F; /* a radius over its distance from the eye */

/* Beams pay only where enough light paths show fog to the eye: not under a far lamp, or where it is thick. */
static bool beams_are_seen(const sheaf_scene *scene) {
    return scene->light_in_view >= LEAST_IN_VIEW;
}

/* Camera rays may miss a lamp that is smaller than a pixel, but points drawn on a large one are noisy. */
bool has_large_lamp(const sheaf_scene *scene) {
    float pixels = (float)scene->camera->width * (float)scene->camera->height;
    for (uint32_t k = 0; k < scene->light_count; k++) {
        if (scene->lights[k].shape == SHEAF_NONE)
            continue;
        const sheaf_shape *lamp = scene->shapes[scene->lights[k].shape];
        const float sine = sheaf_apparent_radius(lamp, vec3_all(0));
        const float size = scene->camera->orthographic
                               ? lamp->radius
                               : 1 / sheaf_max(1 / sine - 1, 0); /* from its near side */
        if (SHEAF_PI_F * size * size * scene->camera->pixels_per_steradian >
            0.05F * pixels * scene->lights[k].probability)
            return true;
    }
    return false;
}

/* Few camera rays meet a beam that is thinner than a degree or two. */
bool has_laser(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->light_count; k++) {
        const sheaf_point *point = sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_POINT);
        if (point && point->cone_cosine > 0.9998F)
            return true;
    }
    return false;
}

/* Their light paths start all over the scene, and the rare one that scatters into view from afar is a streak.
 * A camera walk has no such trouble. */
uint32_t count_distant(const sheaf_scene *scene) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < scene->light_count; k++)
        count += sheaf_is_distant(scene->lights[k].event);
    return count;
}

/* Out of doors a camera walk is hard to beat. */
bool surfaces_need_both_ways(const sheaf_scene *scene) {
    return count_distant(scene) < scene->light_count || !scene->outdoors;
}

/* Beams alone are best, since each has a sample in every column. But a narrow lobe is found from one side
 * only. */
bool fog_needs_both_ways(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->medium_count; k++) {
        const sheaf_medium *medium = scene->media[k].plugin->table;
        if (medium->scatters(scene->media[k].self) && sheaf_is_peaked(&scene->media[k], medium->sample))
            return true;
    }
    return count_distant(scene) ? surfaces_need_both_ways(scene) : !beams_are_seen(scene);
}

/* A few beams fill a narrow cone, where a camera walk has to look from every pixel. */
bool has_only_narrow_spots(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->light_count; k++) {
        const sheaf_point *spot = sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_POINT);
        if (scene->lights[k].event == SHEAF_FOCUSED_LIGHT && spot->cone_cosine < NARROW_COSINE)
            return false;
    }
    return beams_are_seen(scene);
}

/* A camera walk's point on a wide lamp, or one with a beam, is most of its noise, and that costs beams
 * nothing. */
bool has_only_wide_lamps(const sheaf_scene *scene) {
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        float across = vec3_length(vec3_sub(light->high, light->low));
        if (across <= WIDE * vec3_length(vec3_add(light->low, light->high)) &&
            !sheaf_trait(&light->object, SHEAF_TRAIT_BEAM))
            return false;
    }
    return beams_are_seen(scene);
}
