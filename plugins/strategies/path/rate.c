/* How well camera walks find the lights, for `auto` to know. */
#include "path.h"

enum { MOST_GLASS = 64 }; /* shapes to judge by */

static const float LEAST_SOLID_ANGLE = 0.05F, EVEN_SOLID_ANGLE = 2;
static const float WIDE = 0.05F; /* a radius over its distance from the eye */
static const float TINY =
    2e-3F; /* a radius over its distance from the eye: a fifth of the sun's disc in area */

static float solid_angle_of_sky(const sheaf_source *sky) {
    sheaf_emission lamp;
    sheaf_sample_light(&sky->object, &lamp);
    float density = 0;
    for (size_t i = 0; i < lamp.count; i++)
        density += lamp.direction_density[i];
    return (float)lamp.count / density;
}

/* From the nearest glass or mirror. */
static float solid_angle_of_lamp(const sheaf_source *lamp, const sheaf_shape *const *glass, size_t count) {
    const sheaf_vec3 size = vec3_sub(lamp->high, lamp->low), centre = vec3_step(lamp->low, size, 0.5F);
    const float area = vec3_largest(vec3_of(size.x * size.y, size.y * size.z, size.z * size.x));
    float widest = 0;
    for (size_t k = 0; k < count; k++) {
        const sheaf_vec3 span = vec3_sub(glass[k]->centre, centre);
        widest = sheaf_max(widest, area / (vec3_dot(span, span) + glass[k]->radius * glass[k]->radius / 4));
    }
    return count ? widest : INFINITY;
}

Breadth breadth_of_lights(const sheaf_scene *scene) {
    const sheaf_shape *glass[MOST_GLASS];
    size_t count = 0;
    for (uint32_t k = 0; k < scene->shape_count && count < MOST_GLASS; k++)
        if (sheaf_shape_lobes(scene, scene->shapes[k]) & SHEAF_LOBE_SPECULAR)
            glass[count++] = scene->shapes[k];
    /* The mean square of what a ray finds, over its squared mean: many small lamps count as one large. */
    float small[2] = {0}, all[2] = {0};
    uint32_t even_skies = 0;
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        const bool sky = light->event == SHEAF_SKY_LIGHT;
        if (!sky && light->event != SHEAF_AREA_LIGHT && light->event != SHEAF_VOLUME_LIGHT)
            continue;
        const float solid_angle = sky ? solid_angle_of_sky(light) : solid_angle_of_lamp(light, glass, count);
        small[sky] += light->probability * light->probability / solid_angle;
        all[sky] += light->probability;
        even_skies += sky && solid_angle >= EVEN_SOLID_ANGLE;
    }
    if (even_skies == scene->light_count)
        return EVEN_SKIES;
    return small[0] * LEAST_SOLID_ANGLE <= all[0] * all[0] && small[1] * LEAST_SOLID_ANGLE <= all[1] * all[1]
               ? BROAD_LIGHTS
               : SMALL_LIGHTS;
}

bool has_only_tiny_lamps(const sheaf_scene *scene) {
    bool any = false;
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->event != SHEAF_AREA_LIGHT)
            continue;
        if (sheaf_apparent_radius(scene->shapes[light->shape], vec3_all(0)) > TINY)
            return false;
        any = true;
    }
    return any;
}

/* Such lamps are much like a sky. But what a glossy surface makes of one is found better from the light. */
bool is_studio(const sheaf_scene *scene) {
    bool like_daylight = scene->outdoors && !scene->medium_count;
    for (const sheaf_source *light = scene->lights;
         like_daylight && light < scene->lights + scene->light_count; light++)
        like_daylight = light->event == SHEAF_SKY_LIGHT ||
                        (light->event == SHEAF_AREA_LIGHT && !sheaf_trait(&light->object, SHEAF_TRAIT_BEAM) &&
                         sheaf_apparent_radius(scene->shapes[light->shape], vec3_all(0)) > WIDE);
    for (const sheaf_object *material = scene->materials;
         like_daylight && material < scene->materials + scene->material_count; material++)
        like_daylight = !sheaf_is_peaked(material, ((const sheaf_material *)material->plugin->table)->sample);
    return like_daylight;
}

bool has_lights(const sheaf_scene *scene, uint32_t events) {
    for (uint32_t k = 0; k < scene->light_count; k++)
        if (events & SHEAF_BIT(scene->lights[k].event))
            return true;
    return false;
}
