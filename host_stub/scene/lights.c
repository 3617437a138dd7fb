#include <sheaf/light.h>
#include <sheaf/paths.h>
#include <sheaf/traits.h>

#include "scene/fields.h"

/* The part of the choice of a light that ignores power, since a dim light may be the one in view. */
#define EVEN_SHARE 0.25

#define FOCUSED_COSINE 0.5F

static float power_of(const sheaf_object *light) {
    return vec3_mean(((const sheaf_light *)light->plugin->table)->power(light->self));
}

static uint32_t event_of(const sheaf_object *light, const sheaf_shape *shape) {
    if (shape)
        return SHEAF_AREA_LIGHT;
    if (sheaf_trait(light, SHEAF_TRAIT_BOX))
        return SHEAF_VOLUME_LIGHT;
    const sheaf_distant *distant = sheaf_trait(light, SHEAF_TRAIT_DISTANT);
    if (distant)
        return distant->parallel ? SHEAF_PARALLEL_LIGHT : SHEAF_SKY_LIGHT;
    const sheaf_point *point = sheaf_trait(light, SHEAF_TRAIT_POINT);
    return point && point->cone_cosine > FOCUSED_COSINE ? SHEAF_FOCUSED_LIGHT : SHEAF_POINT_LIGHT;
}

static unsigned count_boxes(const GArray *lights) {
    unsigned count = 0;
    for (guint i = 0; i < lights->len; i++)
        count += g_array_index(lights, sheaf_source, i).event == SHEAF_VOLUME_LIGHT;
    return count;
}

static void find_bounds(sheaf_source *source, const sheaf_shape *shape) {
    source->straddles = source->event == SHEAF_VOLUME_LIGHT;
    if (shape) {
        source->low = shape->low;
        source->high = shape->high;
        return;
    }
    sheaf_emission lamp;
    sheaf_sample_light(&source->object, &lamp);
    source->low = source->high = vec3_at(&lamp.position, 0);
    for (size_t i = 0; i < lamp.count; i++) {
        source->low = vec3_min(source->low, vec3_at(&lamp.position, i));
        source->high = vec3_max(source->high, vec3_at(&lamp.position, i));
    }
}

/* Whether a light shines, and is within the limits. */
static bool admit(Builder *builder, const cJSON *object, const sheaf_object *light,
                  const sheaf_shape *shape) {
    float power = builder->error ? 0 : power_of(light);
    if (!isfinite(power) || power < 0)
        fault(builder, object, "the light's power is %g; it must be finite and not negative", power);
    if (power > 0 && event_of(light, shape) == SHEAF_VOLUME_LIGHT &&
        count_boxes(builder->lights) == SHEAF_MOST_BOXES)
        fault(builder, object, "a scene may have at most %d glowing volumes", SHEAF_MOST_BOXES);
    return !builder->error && power > 0;
}

int32_t read_light(Builder *builder, const cJSON *object, Affine to_world, const sheaf_shape *shape,
                   Definition *medium) {
    const sheaf_plugin *plugin = read_plugin(builder, object, SHEAF_LIGHT);
    const uint32_t id = builder->scene->view.light_ids++;
    to_world = affine_then(read_transform(builder, object), to_world);
    medium = read_medium(builder, object, "medium", medium);
    sheaf_object light = instantiate(builder, plugin, object, to_world, shape);
    shape = shape && is_hidden(shape) ? NULL : shape;
    if (!admit(builder, object, &light, shape))
        return SHEAF_NONE;
    const sheaf_distant *distant = sheaf_trait(&light, SHEAF_TRAIT_DISTANT);
    if (distant && distant->visible && !distant->parallel)
        g_array_append_val(builder->backdrops, light);
    if (distant && !distant->lighting)
        return SHEAF_NONE;
    const sheaf_parallelogram *pane = shape ? NULL : sheaf_trait(&light, SHEAF_TRAIT_PANE);
    if (pane && !(shape = add_pane(builder, object, pane)))
        return SHEAF_NONE;
    bool transition = shape && shape->inside != shape->outside;
    sheaf_source source = {light,
                           shape ? (int32_t)builder->shapes->len - 1 : SHEAF_NONE,
                           transition ? shape->outside : catalogue_use(&builder->media, medium),
                           event_of(&light, shape),
                           .unseen = sheaf_trait(&light, SHEAF_TRAIT_UNSEEN),
                           .id = id};
    find_bounds(&source, shape);
    g_array_append_val(builder->lights, source);
    return (int32_t)builder->lights->len - 1;
}

void add_flames(Builder *builder) {
    for (guint k = 0; k < builder->media.used->len; k++) {
        const sheaf_object *medium = &g_array_index(builder->media.used, sheaf_object, k);
        const sheaf_object *light = sheaf_trait(medium, SHEAF_TRAIT_FLAME);
        if (!light || !admit(builder, field(builder->media.section, medium->name), light, NULL))
            continue;
        sheaf_source source = {*light, SHEAF_NONE, (int32_t)k, SHEAF_VOLUME_LIGHT, .flame = true};
        find_bounds(&source, NULL);
        g_array_append_val(builder->lights, source);
    }
}

void check_light(Builder *builder, const cJSON *object) {
    check_parameters(builder, read_plugin(builder, object, SHEAF_LIGHT), object);
    read_transform(builder, object);
    read_medium(builder, object, "medium", NULL);
}

/* The power of a distant light is per unit area, and compares only with its like. So each kind gets half. */
void weigh_lights(Builder *builder) {
    GArray *lights = builder->lights;
    double totals[2] = {0};
    for (guint i = 0; i < lights->len; i++) {
        const sheaf_source *source = &g_array_index(lights, sheaf_source, i);
        totals[sheaf_is_distant(source->event)] += power_of(&source->object);
    }
    double kinds = (totals[0] > 0) + (totals[1] > 0);
    for (guint i = 0; i < lights->len; i++) {
        sheaf_source *source = &g_array_index(lights, sheaf_source, i);
        double total = kinds * totals[sheaf_is_distant(source->event)];
        source->probability =
            (float)((1 - EVEN_SHARE) * power_of(&source->object) / total + EVEN_SHARE / lights->len);
    }
}
