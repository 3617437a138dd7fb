/* Instances of plugins, with their parameters bound from the declarations. */
#include <sheaf/medium.h>
#include <sheaf/traits.h>
#include <string.h>

#include "registry/descriptor.h"
#include "scene/fields.h"

enum { ALIGNMENT = 64 };

typedef struct {
    sheaf_setup setup; /* first, so that the plugin's pointer leads back here */
    char **cause;
} Setup;

G_GNUC_PRINTF(2, 3) static bool record_cause(const sheaf_setup *setup, const char *format, ...) {
    char **cause = ((const Setup *)setup)->cause;
    g_free(*cause);
    *cause = FORMATTED(format);
    return false;
}

const sheaf_plugin *find_plugin(Builder *builder, const cJSON *node, uint32_t kind, const char *name) {
    if (builder->error)
        return NULL;
    g_autoptr(GError) error = NULL;
    const Registered *found = registry_find(builder->registry, kind, name, &error);
    if (!found)
        fault(builder, node, "%s", error->message);
    return found ? found->plugin : NULL;
}

const sheaf_plugin *read_plugin(Builder *builder, const cJSON *object, uint32_t kind) {
    expect_object(builder, object, kind_name(kind));
    require_keys(builder, object, kind_name(kind), NAMES("type"));
    return find_plugin(builder, field(object, "type"), kind, read_string(builder, object, "type", NULL));
}

static void allow_parameters(Builder *builder, const sheaf_plugin *plugin, const cJSON *object) {
    g_autoptr(GPtrArray) keys = g_ptr_array_sized_new(64);
    if (plugin->kind != SHEAF_STRATEGY)
        g_ptr_array_add(keys, "type");
    for (const sheaf_param *param = plugin->params; param && param->name; param++)
        g_ptr_array_add(keys, (void *)param->name);
    if (plugin->kind == SHEAF_LIGHT)
        g_ptr_array_add(keys, "medium");
    if (plugin->kind == SHEAF_LIGHT || plugin->kind == SHEAF_MEDIUM)
        g_ptr_array_add(keys, "transform");
    for (const char *const *key = MATERIAL_KEYS; plugin->kind == SHEAF_MATERIAL && *key; key++)
        g_ptr_array_add(keys, (void *)*key);
    g_ptr_array_add(keys, NULL);
    g_autofree char *what = g_strconcat(plugin->name, " ", kind_name(plugin->kind), NULL);
    allow_keys(builder, object, what, (const char *const *)keys->pdata);
}

/* A colour, a point or a vector, as the plugin gets it. */
static sheaf_dvec3 read_triple(Builder *builder, const cJSON *object, const sheaf_param *param,
                               const Affine *to_render) {
    double values[3];
    memcpy(values, param->fallback, sizeof values);
    (param->type == SHEAF_PARAM_COLOR ? read_spread : read_numbers)(
        builder, object, param->name, BETWEEN(param->minimum, param->maximum), 3, values);
    sheaf_dvec3 triple = dvec3_of(values[0], values[1], values[2]);
    if (param->type != SHEAF_PARAM_POINT)
        return param->type == SHEAF_PARAM_VECTOR ? affine_vector(to_render, triple) : triple;
    triple = affine_point(to_render, triple);
    check_reach(builder, object, dvec3_length(triple));
    return triple;
}

static void bind_parameter(Builder *builder, const cJSON *object, const sheaf_param *param,
                           const Affine *to_render, void *slot) {
    const char *name = param->name;
    double fallback = param->fallback[0];
    bool finite = true;
    if (param->type == SHEAF_PARAM_BOOL) {
        *(bool *)slot = read_bool(builder, object, name, fallback != 0);
    } else if (param->type == SHEAF_PARAM_STRING) {
        *(const char **)slot = read_string(builder, object, name, NULL);
    } else if (param->type == SHEAF_PARAM_IMAGE) {
        *(sheaf_image *)slot = read_image(builder, object, name);
    } else if (param->type == SHEAF_PARAM_VOXELS) {
        *(sheaf_voxels *)slot = read_voxels(builder, object, name, to_render);
    } else if (param->type == SHEAF_PARAM_COLOR_MAP || param->type == SHEAF_PARAM_FLOAT_MAP) {
        *(sheaf_map *)slot = read_map(builder, object, param);
        finite = vec3_is_finite(((sheaf_map *)slot)->constant);
    } else if (param->type == SHEAF_PARAM_INT) {
        Range range = WHOLE(fmax(param->minimum, INT32_MIN), fmin(param->maximum, INT32_MAX));
        *(int32_t *)slot = (int32_t)read_number(builder, object, name, range, fallback);
    } else if (param->type == SHEAF_PARAM_FLOAT) {
        Range range = BETWEEN(param->minimum, param->maximum);
        *(float *)slot = (float)read_number(builder, object, name, range, fallback);
        finite = isfinite(*(float *)slot);
    } else {
        *(sheaf_vec3 *)slot = dvec3_narrow(read_triple(builder, object, param, to_render));
        finite = vec3_is_finite(*(sheaf_vec3 *)slot);
    }
    if (!finite && field(object, name))
        fault(builder, field(object, name), "\"%s\" is too large for single precision", name);
}

/* A new instance that `init` has not yet seen. */
static void *bind_parameters(Builder *builder, const sheaf_plugin *plugin, const cJSON *object,
                             Affine to_render) {
    char *self = g_aligned_alloc0(plugin->instance_size / ALIGNMENT + 1, ALIGNMENT, ALIGNMENT);
    allow_parameters(builder, plugin, object);
    builder->textured = 0;
    for (const sheaf_param *param = plugin->params; param && param->name; param++)
        bind_parameter(builder, object, param, &to_render, self + param->offset);
    if (builder->textured && plugin->kind != SHEAF_MATERIAL)
        fault(builder, object, "only a material can have a texture, and \"%s\" is a %s", plugin->name,
              kind_name(plugin->kind));
    return self;
}

void check_parameters(Builder *builder, const sheaf_plugin *plugin, const cJSON *object) {
    if (!builder->error)
        g_aligned_free(bind_parameters(builder, plugin, object, to_render_space(builder, AFFINE_IDENTITY)));
}

static void start(Builder *builder, const cJSON *object, const sheaf_object *instance,
                  bool (*call)(void *self, const sheaf_setup *setup), sheaf_setup terms) {
    g_autofree char *cause = NULL;
    Setup setup = {terms, &cause};
    if (call && !call((void *)instance->self, &setup.setup))
        fault(builder, object, "%s %s: %s", instance->plugin->name, kind_name(instance->plugin->kind),
              cause ? cause : "failed to start, and gave no reason");
}

void instance_destroy(const sheaf_object *instance) {
    if (instance->plugin->destroy)
        instance->plugin->destroy((void *)instance->self);
    g_aligned_free((void *)instance->self);
}

static void sky_free(void *instance) {
    instance_destroy(instance);
    g_free(instance);
}

/* A distant light has no place, so it depends only on its parameters and its axes. NULL if it need not be
 * kept. */
static char *sky_key(const Builder *builder, const sheaf_plugin *plugin, const void *self, Affine to_render) {
    if (!builder->scene->stock.lasting || plugin->kind != SHEAF_LIGHT)
        return NULL;
    g_autofree char *axes = stock_key(plugin->name, to_render.row, sizeof to_render.row);
    return stock_key(axes, self, plugin->instance_size);
}

static sheaf_object lend_sky(Builder *builder, const Ware *ware) {
    const sheaf_object *sky = ware->data;
    g_hash_table_add(builder->scene->stocked, (void *)sky->self);
    return *sky;
}

sheaf_object instantiate(Builder *builder, const sheaf_plugin *plugin, const cJSON *object, Affine to_world,
                         const sheaf_shape *shape) {
    if (builder->error)
        return (sheaf_object){0};
    Affine to_render = to_render_space(builder, to_world);
    void *self = bind_parameters(builder, plugin, object, to_render);
    if (builder->error) {
        g_aligned_free(self);
        return (sheaf_object){0};
    }
    g_autofree char *key = shape ? NULL : sky_key(builder, plugin, self, to_render);
    const Ware *kept = key ? stock_find(&builder->scene->stock, key) : NULL;
    sheaf_object instance = kept ? lend_sky(builder, kept) : (sheaf_object){plugin, self, plugin->name};
    g_array_append_val(builder->scene->objects, instance);
    if (kept) {
        g_aligned_free(self);
        return instance;
    }
    const sheaf_scene *view = plugin->kind == SHEAF_STRATEGY ? &builder->scene->view : NULL;
    start(builder, object, &instance, plugin->init,
          (sheaf_setup){sizeof(sheaf_setup), view, shape, record_cause, affine_box(to_render),
                        builder->outer.eta > 0 ? builder->outer.eta : 1, builder->outer.cauchy});
    if (key && !builder->error && sheaf_trait(&instance, SHEAF_TRAIT_DISTANT))
        lend_sky(builder, stock_add(&builder->scene->stock, WARE_SKY, key,
                                    (Ware){g_memdup2(&instance, sizeof instance), sky_free}));
    return instance;
}

void settle_medium(Builder *builder, const sheaf_object *medium) {
    const cJSON *object = field(builder->media.section, medium->name);
    start(builder, object ? object : builder->scene->tree->root, medium,
          ((const sheaf_medium *)medium->plugin->table)->settle,
          (sheaf_setup){sizeof(sheaf_setup), &builder->scene->view, NULL, record_cause});
}
