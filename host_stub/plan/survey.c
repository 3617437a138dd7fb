#include "plan/survey.h"

#include <sheaf/rays.h>

#include "plan/plan.h"

static const float NEAR_FRACTION = 0.15F, RADIUS_FRACTION = 0.01F, RADIUS_PIXELS = 2.5F;

static bool scatters(const sheaf_object *medium) {
    return ((const sheaf_medium *)medium->plugin->table)->scatters(medium->self);
}

static bool has_fog(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->medium_count; k++)
        if (scatters(&scene->media[k]))
            return true;
    return false;
}

bool survey_fog_is_lit(const sheaf_scene *scene) {
    for (const sheaf_object *medium = scene->media; medium < scene->media + scene->medium_count; medium++)
        if (scatters(medium) && !sheaf_trait(medium, SHEAF_TRAIT_LIT))
            return false;
    return has_fog(scene);
}

static bool is_homogeneous(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->medium_count; k++)
        if (!sheaf_trait(&scene->media[k], SHEAF_TRAIT_HOMOGENEOUS))
            return false;
    return true;
}

static bool has_ball(const sheaf_scene *scene) {
    return scene->ball_count > 0;
}

static bool has_quads(const sheaf_scene *scene) {
    bool any = false;
    for (uint32_t k = 0; k < scene->light_count; k++) {
        if (scene->lights[k].shape == SHEAF_NONE)
            continue;
        if (!sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_PARALLELOGRAM))
            return false;
        any = true;
    }
    return any;
}

static bool has_lamp(const sheaf_scene *scene) {
    return survey_events(scene) & SHEAF_BIT(SHEAF_AREA_LIGHT);
}

static bool has_box(const sheaf_scene *scene) {
    return survey_events(scene) & SHEAF_BIT(SHEAF_VOLUME_LIGHT);
}

static bool has_mirror(const sheaf_scene *scene) {
    return scene->mirror_count > 0;
}

static bool has_pinhole(const sheaf_scene *scene) {
    return !sheaf_has_lens(scene->camera) && !scene->camera->orthographic;
}

/* The first ball that lies off the line from some light to the first ball, by more than rounding. */
static const sheaf_ball *stray_ball(const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->light_count; k++) {
        const sheaf_point *point = sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_POINT);
        for (uint32_t index = 1; point && index < scene->ball_count; index++) {
            const sheaf_ball *ball = &scene->balls[index];
            sheaf_vec3 axis = vec3_unit(vec3_sub(scene->balls[0].centre, point->position));
            if (!(vec3_length(vec3_across(vec3_sub(ball->centre, point->position), axis)) <
                  1e-4F * ball->radius))
                return ball;
        }
    }
    return NULL;
}

static bool has_chain(const sheaf_scene *scene) {
    bool points = true;
    for (uint32_t k = 0; k < scene->light_count; k++)
        points &= sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_POINT) != NULL;
    return points && scene->ball_count > 1 && !stray_ball(scene);
}

static const struct {
    uint32_t need;
    bool (*met)(const sheaf_scene *scene);
    const char *name, *remedy;
} NEEDS[] = {
    {SHEAF_NEEDS_FOG, has_fog, "fog",
     "fog, and the scene has no medium that scatters: put the camera or a shape in one with sigma_s above 0"},
    {SHEAF_NEEDS_HOMOGENEOUS, is_homogeneous, "homogeneous",
     "every medium to be homogeneous, and one of the scene's is not: replace it, or use another strategy"},
    {SHEAF_NEEDS_BALL, has_ball, "ball",
     "a glass ball, and the scene has none: that is a round sphere of smooth dielectric, with an index above "
     "1 and no "
     "fog in it, which crosses no other solid"},
    {SHEAF_NEEDS_QUADS, has_quads, "quads",
     "flat lamps, and the scene has none, or one of another form: make every shape with a light a "
     "parallelogram"},
    {SHEAF_NEEDS_BOX, has_box, "box",
     "a light that fills a box, and the scene has none: add a light of type \"volume\""},
    {SHEAF_NEEDS_MIRROR, has_mirror, "mirror",
     "a flat mirror, and the scene has none: that is a quad or a plane mesh of smooth conductor"},
    {SHEAF_NEEDS_CHAIN, has_chain, "chain",
     "two or more glass balls on one line with every light, and only point or spot lights"},
    {SHEAF_NEEDS_LAMP, has_lamp, "lamp",
     "a lamp that a ray can hit, and the scene has none: give a shape a light"},
    {SHEAF_NEEDS_PINHOLE, has_pinhole, "pinhole",
     "a pinhole camera, and the scene's has a lens or is orthographic: change it, or use another strategy"},
};

const char *need_name(uint32_t need) {
    for (size_t k = 0; k < G_N_ELEMENTS(NEEDS); k++)
        if (NEEDS[k].need == need)
            return NEEDS[k].name;
    return NULL;
}

bool survey_suits(const sheaf_scene *scene, const sheaf_plugin *strategy, GError **error) {
    uint32_t needs = strategy_of(strategy)->needs;
    for (size_t k = 0; k < G_N_ELEMENTS(NEEDS); k++) {
        if (needs & NEEDS[k].need && !NEEDS[k].met(scene)) {
            const sheaf_ball *stray = NEEDS[k].need == SHEAF_NEEDS_CHAIN ? stray_ball(scene) : NULL;
            g_autofree char *culprit =
                stray ? g_strdup_printf(": the ball shapes.%d is off the axis through shapes.%d",
                                        stray->shape, scene->balls[0].shape)
                      : g_strdup("");
            return refuse(error, "strategy \"%s\" needs %s%s", strategy->name, NEEDS[k].remedy, culprit);
        }
        needs &= ~NEEDS[k].need;
    }
    return !needs ||
           refuse(error, "strategy \"%s\" has a need that only a newer sheaf knows", strategy->name);
}

uint32_t survey_events(const sheaf_scene *scene) {
    uint32_t events = SHEAF_BIT(SHEAF_EYE) | (has_fog(scene) ? SHEAF_ANY_FOG : 0);
    events &= scene->camera->orthographic ? ~SHEAF_BIT(SHEAF_NEAR_FOG) : ~0U;
    events |= scene->backdrop_count ? SHEAF_BIT(SHEAF_BACKDROP) : 0;
    for (uint32_t k = 0; k < scene->light_count; k++)
        events |= SHEAF_BIT(scene->lights[k].event);
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        const sheaf_shape *shape = scene->shapes[k];
        uint32_t lobes = sheaf_shape_lobes(scene, shape);
        if (lobes & SHEAF_LOBE_ROUGH)
            events |= SHEAF_BIT(SHEAF_ROUGH);
        if (lobes & SHEAF_LOBE_SPECULAR)
            events |= shape->ball == SHEAF_NONE ? SHEAF_BIT(sheaf_specular_event(shape, true, true))
                                                : SHEAF_ANY_BALL;
    }
    return events;
}

const char *survey_usual_paths(const sheaf_scene *scene) {
    for (uint32_t light = 0; light < scene->light_count; light++) {
        sheaf_vec3 centre = sheaf_light_centre(scene, &scene->lights[light]);
        for (uint32_t k = 0; k < scene->ball_count; k++)
            if (vec3_length(vec3_sub(centre, scene->balls[k].centre)) < scene->balls[k].radius)
                return "L (I* T)? (B | [WMDO])* N? E";
    }
    return scene->ball_count > 1 ? "L (B | [WMDO])* N? E" : "L B? ([WMDO] B?)* N? E";
}

/* The distance to the nearest light or glass, or 0. Under a distant light any shape counts. One that
 * surrounds the eye, as a sea does, is no further than what is in view. */
static float scale_of(const sheaf_scene *scene, float view_distance) {
    float nearest = SHEAF_FAR;
    bool open = survey_events(scene) & SHEAF_ANY_DISTANT & ~SHEAF_BIT(SHEAF_BACKDROP);
    for (uint32_t k = 0; k < scene->light_count; k++) {
        const sheaf_point *point = sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_POINT);
        const sheaf_box *box = sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_BOX);
        if (point)
            nearest = sheaf_min(nearest, vec3_length(point->position));
        if (box)
            nearest = sheaf_min(nearest, sheaf_max(vec3_length(sheaf_box_point(box, vec3_all(0.5F))),
                                                   (float)cbrt(fabs(sheaf_box_volume(box)))));
    }
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        const sheaf_shape *shape = scene->shapes[k];
        const float distance = vec3_length(shape->centre);
        if (open || shape->light != SHEAF_NONE || sheaf_shape_lobes(scene, shape) & SHEAF_LOBE_SPECULAR)
            nearest = sheaf_min(nearest, distance > shape->radius ? distance
                                                                  : sheaf_min(shape->radius, view_distance));
    }
    return nearest < SHEAF_FAR ? nearest : 0;
}

/* Parallel rays meet nowhere, so no fog is near to them all. */
float survey_near_distance(const sheaf_scene *scene, float view_distance) {
    return scene->camera->orthographic ? 0 : NEAR_FRACTION * scale_of(scene, view_distance);
}

/* A light at the very eye gives no scale, so the farthest shape does. */
float survey_radius(const sheaf_scene *scene, float view_distance) {
    float scale = scale_of(scene, view_distance);
    float farthest = scene->shape_count ? 0 : 1;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        farthest = sheaf_max(farthest, vec3_length(scene->shapes[k]->centre) + scene->shapes[k]->radius);
    scale = scale > 0 ? scale : farthest;
    const float pixel =
        (scene->camera->orthographic ? 1 : scale) / sqrtf(scene->camera->pixels_per_steradian);
    return sheaf_min(RADIUS_FRACTION * scale, RADIUS_PIXELS * pixel);
}
