/* Where `lamp-images` is a good choice, for `auto` to know. */
#include "images.h"

static const float SMALL = 0.2F; /* a lamp's radius, over its distance from a ball */

static bool reaches(const sheaf_ball *ball, sheaf_vec3 centre, float radius) {
    return vec3_length(vec3_sub(centre, ball->centre)) < ball->radius + radius;
}

static bool camera_may_be_in_a_ball(const sheaf_scene *scene) {
    const sheaf_camera *camera = scene->camera;
    const float lens = vec3_length(sheaf_eye_at(camera, camera->aperture));
    for (const sheaf_ball *ball = scene->balls; ball < scene->balls + scene->ball_count; ball++)
        if (camera->orthographic ? fabsf(sheaf_depth(camera, ball->centre)) < ball->radius
                                 : reaches(ball, vec3_all(0), lens))
            return true;
    return false;
}

static bool is_small(const sheaf_scene *scene, const sheaf_source *light) {
    if (sheaf_is_distant(light->event)) {
        sheaf_emission rays;
        sheaf_sample_light(&light->object, &rays);
        return ((const sheaf_distant *)sheaf_trait(&light->object, SHEAF_TRAIT_DISTANT))->disc &&
               SHEAF_PI_F * SMALL * SMALL * rays.direction_density[0] > 1;
    }
    const sheaf_shape *lamp = scene->shapes[light->shape];
    for (const sheaf_ball *ball = scene->balls; ball < scene->balls + scene->ball_count; ball++)
        if (sheaf_apparent_radius(lamp, ball->centre) > SMALL)
            return false;
    return true;
}

/* Then "A T T E" need not be into one ball and out of it again. */
static bool is_cut_off_by_two_balls(const sheaf_scene *scene, const sheaf_source *light) {
    const sheaf_shape *lamp = scene->shapes[light->shape];
    const sheaf_ball *end = scene->balls + scene->ball_count;
    for (const sheaf_ball *ball = scene->balls; ball < end; ball++) {
        if (!reaches(ball, vec3_max(lamp->low, vec3_min(ball->centre, lamp->high)), 0))
            continue;
        for (const sheaf_ball *other = scene->balls; other < end; other++)
            if (other != ball && reaches(other, ball->centre, 0))
                return true;
        if (camera_may_be_in_a_ball(scene))
            return true;
    }
    return false;
}

/* Camera rays find a large image well enough, and evenly in each pixel. */
uint32_t rate_lights(const sheaf_scene *scene, uint32_t event, uint32_t best) {
    bool small = true;
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->event == event && event == SHEAF_AREA_LIGHT && is_cut_off_by_two_balls(scene, light))
            return 0;
        small = small && (light->event != event || is_small(scene, light));
    }
    return small ? best : 20;
}
