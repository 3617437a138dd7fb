#include "registry/descriptor.h"

#include <sheaf/gate.h>
#include <sheaf/member.h>
#include <sheaf/voxels.h>
#include <sheaf/walker.h>
#include <string.h>

enum {
    LARGEST_STRUCT = 4096,
    LARGEST_INSTANCE = 1 << 30,
    LONGEST_NAME = 64,
    BEST_QUALITY = 100,
};

typedef struct {
    sheaf_plugin plugin;
    sheaf_strategy strategy;
    sheaf_member member;
    sheaf_walker walker;
    sheaf_keeper keeper;
    sheaf_light light;
    sheaf_material material;
    sheaf_medium medium;
    sheaf_gate gate;
} Adopted;

static const struct {
    const char *name;
    size_t size, alignment;
} param_types[] = {
    [SHEAF_PARAM_BOOL] = {"bool", sizeof(bool), _Alignof(bool)},
    [SHEAF_PARAM_INT] = {"int", sizeof(int32_t), _Alignof(int32_t)},
    [SHEAF_PARAM_FLOAT] = {"float", sizeof(float), _Alignof(float)},
    [SHEAF_PARAM_COLOR] = {"color", sizeof(sheaf_vec3), _Alignof(sheaf_vec3)},
    [SHEAF_PARAM_POINT] = {"point", sizeof(sheaf_vec3), _Alignof(sheaf_vec3)},
    [SHEAF_PARAM_VECTOR] = {"vector", sizeof(sheaf_vec3), _Alignof(sheaf_vec3)},
    [SHEAF_PARAM_STRING] = {"string", sizeof(char *), _Alignof(char *)},
    [SHEAF_PARAM_COLOR_MAP] = {"color map", sizeof(sheaf_map), _Alignof(sheaf_map)},
    [SHEAF_PARAM_FLOAT_MAP] = {"float map", sizeof(sheaf_map), _Alignof(sheaf_map)},
    [SHEAF_PARAM_IMAGE] = {"image", sizeof(sheaf_image), _Alignof(sheaf_image)},
    [SHEAF_PARAM_VOXELS] = {"voxels", sizeof(sheaf_voxels), _Alignof(sheaf_voxels)},
};

const char *const MATERIAL_KEYS[] = {"normal", "opacity", "cutoff", NULL};

const char *param_type_name(uint32_t type) {
    return type < G_N_ELEMENTS(param_types) ? param_types[type].name : NULL;
}

/* Copies a struct that begins with its size into a zeroed one of ours. */
static bool widen(void *copy, uint32_t ours, const void *exported, const char *type, GError **error) {
    if (!exported)
        return refuse(error, "its table, a %s, is missing", type);
    uint32_t theirs = *(const uint32_t *)exported;
    if (theirs == 0 || theirs > LARGEST_STRUCT || theirs % sizeof(void *) != 0)
        return refuse(error, "its %s has the size %u; set it to sizeof(%s)", type, theirs, type);
    memcpy(copy, exported, MIN(ours, theirs));
    memcpy(copy, &ours, sizeof ours);
    return true;
}

/* Both fail through the caller's `error`. WIDEN points `pointer` at the copy. */
#define WIDEN(type, pointer) \
    (widen(&copy->type, sizeof copy->type, pointer, "sheaf_" #type, error) && ((pointer) = &copy->type))
#define HAS(type, slot) (copy->type.slot || refuse(error, "its sheaf_" #type " lacks \"" #slot "\""))

bool descriptor_check_name(const char *name, GError **error) {
    if (!name)
        return refuse(error, "its sheaf_plugin lacks \"name\"");
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (length == 0 || length > LONGEST_NAME || name[length])
        return refuse(error, "a name takes 1 to %d lower-case letters, digits and hyphens", LONGEST_NAME);
    return true;
}

static bool check_param(const sheaf_plugin *plugin, const sheaf_param *param, GError **error) {
    if (!param_type_name(param->type))
        return refuse(error, "parameter \"%s\" has the unknown type %u", param->name, param->type);
    if (param->offset + param_types[param->type].size > plugin->instance_size)
        return refuse(error, "parameter \"%s\" lies outside the instance of %zu bytes", param->name,
                      plugin->instance_size);
    if (param->offset % param_types[param->type].alignment != 0)
        return refuse(error, "parameter \"%s\" is not aligned for its type", param->name);
    if (!(param->minimum <= param->maximum))
        return refuse(error, "parameter \"%s\" has an empty range", param->name);
    if (plugin->kind == SHEAF_MATERIAL && g_strv_contains(MATERIAL_KEYS, param->name))
        return refuse(error, "parameter \"%s\" has the name of a key that every material takes", param->name);
    for (const sheaf_param *earlier = plugin->params; earlier < param; earlier++)
        if (g_str_equal(earlier->name, param->name))
            return refuse(error, "parameter \"%s\" is declared twice", param->name);
    return param->help || refuse(error, "parameter \"%s\" lacks \"help\"", param->name);
}

static bool check_instance(const sheaf_plugin *plugin, GError **error) {
    if (plugin->instance_size > LARGEST_INSTANCE)
        return refuse(error, "its instance takes %zu bytes; the limit is 1 GiB", plugin->instance_size);
    for (const sheaf_param *param = plugin->params; param && param->name; param++)
        if (!check_param(plugin, param, error))
            return false;
    return true;
}

static bool check_declaration(const sheaf_strategy *strategy, GError **error) {
    if (!!strategy->member + !!strategy->walker + !!strategy->preset != 1)
        return refuse(error, "a strategy has exactly one of \"member\", \"walker\" and \"preset\"");
    if (strategy->bias < SHEAF_UNBIASED || strategy->bias > SHEAF_BIASED)
        return refuse(error, "its bias is %u, which is no sheaf_bias", strategy->bias);
    if (strategy->kernel && strategy->bias == SHEAF_UNBIASED)
        return refuse(error, "it has a kernel, so it is not unbiased");
    if (!strategy->preset && !(strategy->claims && strategy->claims->pattern))
        return refuse(error, "it claims no paths");
    for (const sheaf_claim *claim = strategy->claims; claim && claim->pattern; claim++)
        if (claim->quality < 1 || claim->quality > BEST_QUALITY || !claim->help)
            return refuse(error, "its claim \"%s\" needs help and a quality from 1 to %d", claim->pattern,
                          BEST_QUALITY);
    return true;
}

static bool adopt_keeper(Adopted *copy, GError **error) {
    if (!WIDEN(keeper, copy->walker.keeper))
        return false;
    if (copy->keeper.format && strlen(copy->keeper.format) > SHEAF_LONGEST_FORMAT)
        return refuse(error, "its keeper's format is longer than %d bytes", SHEAF_LONGEST_FORMAT);
    return HAS(walker, gather) && HAS(keeper, format) && HAS(keeper, name_space) && HAS(keeper, open) &&
           HAS(keeper, learn);
}

static bool adopt_shape(Adopted *copy, GError **error) {
    if (copy->strategy.member)
        return WIDEN(member, copy->strategy.member) && HAS(member, measure) && HAS(member, cross) &&
               HAS(member, density) && HAS(member, ways);
    if (copy->strategy.walker)
        return WIDEN(walker, copy->strategy.walker) && (!copy->walker.keeper || adopt_keeper(copy, error)) &&
               (!copy->walker.gather != !copy->walker.shoot ||
                refuse(error, "a walker has exactly one of \"gather\" and \"shoot\"")) &&
               (!copy->walker.grid || (copy->walker.gather && !copy->walker.density) ||
                refuse(error, "a walker with a \"grid\" needs \"gather\", and does not mix")) &&
               (!copy->walker.survey || HAS(walker, note_planes)) &&
               (!copy->walker.prepare || copy->walker.gather ||
                refuse(error, "a walker with \"prepare\" needs \"gather\", which reads its map"));
    return true;
}

static bool adopt_table(Adopted *copy, GError **error) {
    switch (copy->plugin.kind) {
    case SHEAF_STRATEGY:
        return WIDEN(strategy, copy->plugin.table) && check_declaration(&copy->strategy, error) &&
               adopt_shape(copy, error);
    case SHEAF_LIGHT:
        return WIDEN(light, copy->plugin.table) && HAS(light, power) && HAS(light, place) &&
               HAS(light, emit) && HAS(light, evaluate);
    case SHEAF_MATERIAL:
        return WIDEN(material, copy->plugin.table) && HAS(material, lobes) && HAS(material, evaluate) &&
               HAS(material, sample);
    case SHEAF_MEDIUM:
        return WIDEN(medium, copy->plugin.table) && HAS(medium, scatters) && HAS(medium, transmit) &&
               HAS(medium, collide) && HAS(medium, evaluate) && HAS(medium, sample);
    case SHEAF_GATE:
        return WIDEN(gate, copy->plugin.table) && HAS(gate, applies) && HAS(gate, run) &&
               (!copy->gate.row || HAS(gate, measure));
    default:
        return refuse(error, "its kind is %u, which this host does not know", copy->plugin.kind);
    }
}

sheaf_plugin *descriptor_adopt(const sheaf_plugin *exported, GError **error) {
    Adopted *copy = g_new0(Adopted, 1);
    if (WIDEN(plugin, exported) && descriptor_check_name(exported->name, error) && HAS(plugin, help) &&
        check_instance(exported, error) && adopt_table(copy, error))
        return &copy->plugin;
    if (copy->plugin.name)
        g_prefix_error(error, "plugin \"%s\": ", copy->plugin.name);
    else
        g_prefix_error(error, "a plugin: ");
    g_free(copy);
    return NULL;
}
