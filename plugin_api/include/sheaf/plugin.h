/* What every plugin exports: one symbol, `sheaf_entry`, listing descriptors.
 *
 * Life cycle of an instance. The host allocates `instance_size` zeroed bytes, writes each parameter
 * at its offset, and calls `init`. From then on the instance is constant and its table is called
 * from many threads at once. `destroy` ends it, also after a failed `init`. Nothing may abort, throw
 * or jump across the border, and no plugin keeps mutable global state.
 *
 * Structs that begin with `size` only ever gain fields at the end, where zero means the old
 * behaviour. A plugin built for ABI 1.x loads in any host of ABI 1.y. */
#ifndef SHEAF_PLUGIN_H
#define SHEAF_PLUGIN_H

#include <sheaf/traits.h>

#define SHEAF_ABI_MAJOR 1
#define SHEAF_ABI_MINOR 0

#ifdef __cplusplus
#define SHEAF_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define SHEAF_EXPORT __attribute__((visibility("default")))
#endif

enum sheaf_kind {
    SHEAF_STRATEGY = 1, /* table: sheaf_strategy */
    SHEAF_LIGHT = 2,    /* table: sheaf_light */
    SHEAF_MATERIAL = 3, /* table: sheaf_material */
    SHEAF_MEDIUM = 4,   /* table: sheaf_medium */
    SHEAF_GATE = 5,     /* table: sheaf_gate */
};

enum sheaf_param_type {
    SHEAF_PARAM_BOOL = 1,      /* bool */
    SHEAF_PARAM_INT = 2,       /* int32_t */
    SHEAF_PARAM_FLOAT = 3,     /* float */
    SHEAF_PARAM_COLOR = 4,     /* sheaf_vec3; one number in a scene means grey */
    SHEAF_PARAM_POINT = 5,     /* sheaf_vec3, moved into render space by the host */
    SHEAF_PARAM_VECTOR = 6,    /* sheaf_vec3, turned into render space by the host */
    SHEAF_PARAM_STRING = 7,    /* const char *, NULL by default; lives as long as the instance */
    SHEAF_PARAM_COLOR_MAP = 8, /* sheaf_map (texture.h): a colour, or a texture on a material */
    SHEAF_PARAM_FLOAT_MAP = 9, /* sheaf_map: a number, or one channel of a texture on a material */
    SHEAF_PARAM_IMAGE = 10,    /* sheaf_image: in a scene, the name of a file */
    SHEAF_PARAM_VOXELS = 11,   /* sheaf_voxels (voxels.h): in a scene, a list of values or a NanoVDB file */
};

/* One parameter, named after the field of the instance that receives it. */
typedef struct sheaf_param {
    const char *name;
    uint32_t type;
    uint32_t offset;
    double minimum, maximum; /* inclusive, for each component */
    const char *help;
    double fallback[3]; /* the default */
} sheaf_param;

/* SHEAF_PARAM(struct lamp, intensity, COLOR, 0, INFINITY, "watts per steradian", 1, 1, 1) */
/* clang-format off */
#define SHEAF_PARAM(instance, field, type, minimum, maximum, help, ...) \
    {#field, SHEAF_PARAM_##type, offsetof(instance, field), minimum, maximum, help, {__VA_ARGS__}}
/* clang-format on */

/* How many numbers a parameter has, each with a default and within its range. */
SHEAF_INLINE size_t sheaf_param_numbers(const sheaf_param *param) {
    uint32_t type = param->type;
    if (type == SHEAF_PARAM_STRING || type == SHEAF_PARAM_IMAGE || type == SHEAF_PARAM_VOXELS)
        return 0;
    return type <= SHEAF_PARAM_FLOAT || type == SHEAF_PARAM_FLOAT_MAP ? 1 : 3;
}

typedef struct sheaf_scene sheaf_scene;
typedef struct sheaf_shape sheaf_shape;

/* What `init` is given. `scene` and `shape` outlive the instance; the rest expires on return. */
typedef struct sheaf_setup {
    uint32_t size;
    const sheaf_scene *scene; /* for a strategy, or a medium's `settle`; else NULL */
    const sheaf_shape *shape; /* for a light that is attached to a shape, else NULL */
    /* Says why init fails, in printf's format. The host adds the file, line and plugin. Returns false. */
    bool (*refuse)(const struct sheaf_setup *setup, const char *format, ...);
    sheaf_box frame; /* the unit cube of the definition's own space, in render space */
    /* For a material with SHEAF_TRAIT_REFRACTIVE: the index of what lies outside it; else 1 and 0. */
    float outer_eta, outer_cauchy;
} sheaf_setup;

typedef struct sheaf_plugin {
    uint32_t size;
    uint32_t kind;
    const char *name;          /* lower-case letters, digits and hyphens; unique among all kinds */
    const char *help;          /* one line */
    const sheaf_param *params; /* ends with a NULL name; may be NULL */
    size_t instance_size;
    bool (*init)(void *self, const sheaf_setup *setup); /* may be NULL */
    void (*destroy)(void *self);                        /* may be NULL */
    /* A trait or extension by id (traits.h), valid as long as the instance; NULL if unknown. May be NULL. */
    const void *(*trait)(const void *self, const char *id);
    const void *table; /* by kind */
} sheaf_plugin;

/* The host reads the version first, and calls nothing in a file of another major version. */
typedef struct sheaf_module {
    uint32_t abi_major, abi_minor;
    const sheaf_plugin *const *plugins; /* ends with NULL */
} sheaf_module;

/* Exports the given descriptors: SHEAF_PLUGINS(&first, &second); */
#define SHEAF_PLUGINS(...)                                                           \
    static const sheaf_plugin *const sheaf_exported_plugins[] = {__VA_ARGS__, NULL}; \
    SHEAF_EXPORT const sheaf_module sheaf_entry = {SHEAF_ABI_MAJOR, SHEAF_ABI_MINOR, sheaf_exported_plugins}

/* An instance, as other plugins see it. */
typedef struct sheaf_object {
    const sheaf_plugin *plugin;
    const void *self;
    const char *name; /* in the scene */
} sheaf_object;

SHEAF_INLINE const void *sheaf_trait(const sheaf_object *object, const char *id) {
    return object->plugin->trait ? object->plugin->trait(object->self, id) : NULL;
}

#endif
