/* Maps: a number, a colour, or an object that describes a texture. */
#include <float.h>

#include "scene/fields.h"
#include "scene/formula.h"

#define ANY_FLOAT BETWEEN(-FLT_MAX, FLT_MAX)
#define SHARED_KEYS "image", "checker", "scale", "repeat", "shift", "wrap", "filter", "encoding"

enum { MASK = SUMMARIES }; /* a channel: alpha where that says anything, else grey */

/* One number, or with three rows also a colour. */
static sheaf_vec3 read_value(Builder *builder, const cJSON *object, const char *key, Range range,
                             unsigned rows, const double *fallback) {
    if (rows == 1)
        return vec3_all((float)read_number(builder, object, key, range, fallback[0]));
    double values[3] = {fallback[0], fallback[1], fallback[2]};
    read_spread(builder, object, key, range, 3, values);
    return dvec3_narrow(dvec3_of(values[0], values[1], values[2]));
}

static sheaf_pair read_pair(Builder *builder, const cJSON *object, const char *key, double fallback) {
    double values[2] = {fallback, fallback};
    read_spread(builder, object, key, BETWEEN(-1e6, 1e6), 2, values);
    return (sheaf_pair){(float)values[0], (float)values[1]};
}

static const Texels *read_checker(Builder *builder, const cJSON *object, unsigned rows) {
    const cJSON *checker = read_object(builder, object, "checker");
    allow_keys(builder, checker, "checker", NAMES("even", "odd"));
    sheaf_vec3 even = read_value(builder, checker, "even", ANY_FLOAT, rows, (double[]){1, 1, 1});
    return checker_texels(builder, even,
                          read_value(builder, checker, "odd", ANY_FLOAT, rows, (double[3]){0}));
}

/* What all images and checkers have. It has no texels after a fault. */
static Texture read_texture(Builder *builder, const cJSON *object, unsigned rows, bool srgb) {
    bool checker = field(object, "checker");
    if (checker == !!field(object, "image"))
        fault(builder, object, "a map needs exactly one of \"image\", \"checker\", \"pattern\" and \"mix\"");
    Texture texture = {.rows = rows};
    texture.repeat = read_pair(builder, object, "repeat", 1);
    texture.shift = read_pair(builder, object, "shift", 0);
    size_t wrap =
        read_choice(builder, object, "wrap", "wrap", NAMES("repeat", "clamp", "mirror", "black"), 0);
    texture.wrap = wrap > WRAP_MIRROR ? WRAP_CLAMP : (Wrap)wrap;
    texture.nearest =
        read_choice(builder, object, "filter", "map filter", NAMES("bilinear", "nearest"), checker);
    srgb = read_choice(builder, object, "encoding", "encoding", NAMES("linear", "srgb"), srgb);
    texture.texels =
        checker ? read_checker(builder, object, rows) : read_texels(builder, object, "image", srgb);
    return texture;
}

static bool is_bordered(const cJSON *object) {
    return !g_strcmp0(cJSON_GetStringValue(field(object, "wrap")), "black");
}

static unsigned read_channel(Builder *builder, const cJSON *object, const Texels *texels, unsigned fallback) {
    size_t channel = read_choice(builder, object, "channel", "channel",
                                 NAMES("r", "g", "b", "a", "mean", "mask"), fallback);
    if (channel == ALPHA && texels->bitmap->channels % 2)
        fault(builder, field(object, "channel"), "the image has no alpha channel");
    if (channel == MASK)
        channel = texels->summary[ALPHA].least < 1 && texels->summary[ALPHA].most > 0 ? ALPHA : GREY;
    return channel == GREY && texels->bitmap->channels < 3 ? 0 : (unsigned)channel;
}

static sheaf_vec3 clip(sheaf_vec3 value, sheaf_pair range) {
    return vec3_of(sheaf_clamp(value.x, range.x, range.y), sheaf_clamp(value.y, range.x, range.y),
                   sheaf_clamp(value.z, range.x, range.y));
}

static void keep_in_range(Builder *builder, const cJSON *object, Range range, sheaf_texture *face) {
    double ends[2] = {range.low, range.high};
    const bool narrowed = cJSON_IsArray(field(object, "clip"));
    read_numbers(builder, narrowed ? object : NULL, "clip", range, 2, ends);
    if (ends[0] > ends[1])
        fault(builder, field(object, "clip"), "\"clip\" is [least, most], in that order");
    sheaf_pair allowed = {(float)fmax(ends[0], -FLT_MAX), (float)fmin(ends[1], FLT_MAX)};
    sheaf_pair found = {-vec3_largest(vec3_neg(face->least)), vec3_largest(face->most)};
    if (!narrowed && !read_bool(builder, object, "clip", false) &&
        !(found.x >= allowed.x && found.y <= allowed.y))
        fault(builder, object,
              "\"%s\" must be from %g to %g, but its map runs from %.7g to %.7g; give it a \"scale\", an "
              "\"offset\", or \"clip\": true",
              object->string, range.low, range.high, found.x, found.y);
    face->mean = clip(face->mean, allowed);
    face->least = clip(face->least, allowed);
    face->most = clip(face->most, allowed);
}

static sheaf_map read_any_map(Builder *builder, const cJSON *parent, const sheaf_param *param,
                              unsigned channel);

/* Within a formula, which places and scales it, it is `bare`. */
static sheaf_texture *read_picture(Builder *builder, const cJSON *object, unsigned rows, unsigned channel,
                                   bool bare) {
    allow_keys(
        builder, object, rows == 1 ? "map" : "colour map",
        NAMES(SHARED_KEYS, "offset", "power", "clip", "mapping", "transform", rows == 1 ? "channel" : NULL));
    Texture texture = read_texture(builder, object, rows, rows == 3);
    if (!texture.texels)
        return NULL;
    const cJSON *own = bare ? NULL : object;
    texture.channel = read_channel(builder, object, texture.texels, channel);
    texture.repeat = read_pair(builder, own, "repeat", 1);
    texture.shift = read_pair(builder, own, "shift", 0);
    texture.scale = read_value(builder, own, "scale", ANY_FLOAT, rows, (double[]){1, 1, 1});
    texture.offset = read_value(builder, own, "offset", ANY_FLOAT, rows, (double[3]){0});
    texture_complete(&texture);
    return keep(builder, g_memdup2(&texture, sizeof texture));
}

static void read_mixture(Builder *builder, const cJSON *object, Formula *formula) {
    const uint32_t type = formula->rows == 1 ? SHEAF_PARAM_FLOAT_MAP : SHEAF_PARAM_COLOR_MAP;
    const sheaf_param parts[] = {{"first", type, 0, -FLT_MAX, FLT_MAX},
                                 {"second", type, 0, -FLT_MAX, FLT_MAX, .fallback = {1, 1, 1}},
                                 {"amount", SHEAF_PARAM_FLOAT_MAP, 0, -FLT_MAX, FLT_MAX, .fallback = {0.5}}};
    const cJSON *mix = read_object(builder, object, "mix");
    allow_keys(builder, object, "mixed map", NAMES("mix", "scale", "offset", "power", "clip"));
    allow_keys(builder, mix, "mix", NAMES("first", "second", "amount"));
    formula->parts[0] = read_any_map(builder, mix, &parts[0], GREY);
    formula->parts[1] = read_any_map(builder, mix, &parts[1], GREY);
    formula->amount = read_any_map(builder, mix, &parts[2], GREY);
}

static void read_pattern(Builder *builder, const cJSON *object, Formula *formula) {
    allow_keys(builder, object, "pattern",
               NAMES("pattern", "octaves", "roughness", "variation", "direction", "scale", "repeat", "shift",
                     "offset", "power", "clip", "mapping", "transform"));
    formula->pattern = &patterns[read_choice(builder, object, "pattern", "pattern", pattern_names, 0)];
    formula->octaves = (int32_t)read_number(builder, object, "octaves", WHOLE(0, 32), 8);
    formula->roughness = (float)read_number(builder, object, "roughness", BETWEEN(0, 4), 0.5);
    formula->variation = (float)read_number(builder, object, "variation", BETWEEN(-1e6, 1e6), 0.2);
    formula->direction =
        dvec3_narrow(dvec3_unit(read_vector(builder, object, "direction", dvec3_of(0, 1, 0))));
    if (!vec3_is_finite(formula->direction))
        fault(builder, field(object, "direction"), "\"direction\" cannot be zero");
}

static sheaf_texture *read_formula(Builder *builder, const cJSON *object, unsigned rows, unsigned channel) {
    const Affine to_render = to_render_space(builder, read_transform(builder, object));
    Formula formula = {.rows = rows,
                       .to_own = affine_narrow(affine_inverse(to_render)),
                       .origin = dvec3_narrow(to_render.shift),
                       .bordered = is_bordered(object),
                       .amount.constant = vec3_all(1)};
    formula.mapping = (Mapping)read_choice(builder, object, "mapping", "mapping",
                                           NAMES("uv", "planar", "spherical", "cylindrical"), 0);
    formula.repeat = read_pair(builder, object, "repeat", 1);
    formula.shift = read_pair(builder, object, "shift", 0);
    formula.scale = read_value(builder, object, "scale", ANY_FLOAT, rows, (double[]){1, 1, 1});
    formula.offset = read_value(builder, object, "offset", ANY_FLOAT, rows, (double[3]){0});
    formula.power = (float)read_number(builder, object, "power", BETWEEN(1e-3, 1e3), 1);
    if (field(object, "mix"))
        read_mixture(builder, object, &formula);
    else if (field(object, "pattern"))
        read_pattern(builder, object, &formula);
    else
        formula.parts[1] = (sheaf_map){vec3_all(1), read_picture(builder, object, rows, channel, true)};
    const bool solid = field(object, "mix") || (formula.pattern && formula.pattern->solid);
    builder->textured |= solid || formula.mapping != MAPPING_UV ? BY_POSITION : BY_COORDINATES;
    formula_complete(&formula);
    return keep(builder, g_memdup2(&formula, sizeof formula));
}

static sheaf_map read_any_map(Builder *builder, const cJSON *parent, const sheaf_param *param,
                              unsigned channel) {
    const Range range = BETWEEN(param->minimum, param->maximum);
    const unsigned rows = (unsigned)sheaf_param_numbers(param);
    const cJSON *object = field(parent, param->name);
    if (!cJSON_IsObject(object))
        return (sheaf_map){read_value(builder, parent, param->name, range, rows, param->fallback)};
    bool computed = is_bordered(object);
    for (const char *const *key = NAMES("mix", "pattern", "mapping", "power"); *key; key++)
        computed |= field(object, *key) != NULL;
    sheaf_texture *texture = computed ? read_formula(builder, object, rows, channel)
                                      : read_picture(builder, object, rows, channel, false);
    builder->textured |= computed ? 0 : BY_COORDINATES;
    if (builder->error)
        return (sheaf_map){0};
    keep_in_range(builder, object, range, texture);
    return (sheaf_map){vec3_all(1), texture};
}

sheaf_map read_map(Builder *builder, const cJSON *object, const sheaf_param *param) {
    return read_any_map(builder, object, param, GREY);
}

const sheaf_coverage *read_coverage(Builder *builder, const cJSON *object) {
    static const sheaf_param opacity = {"opacity", SHEAF_PARAM_FLOAT_MAP, .maximum = 1, .fallback = {1}};
    sheaf_coverage coverage = {read_any_map(builder, object, &opacity, MASK),
                               (float)read_number(builder, object, "cutoff", BETWEEN(0, 1), 0)};
    if (field(object, "cutoff") && !field(object, "opacity"))
        fault(builder, field(object, "cutoff"), "\"cutoff\" needs an \"opacity\" beside it");
    bool whole = sheaf_map_least(&coverage.opacity).x >= (field(object, "cutoff") ? coverage.cutoff : 1);
    return whole ? NULL : keep(builder, g_memdup2(&coverage, sizeof coverage));
}

/* NULL if it is level. */
static const sheaf_texture *read_bump_map(Builder *builder, const cJSON *object) {
    static const sheaf_param height = {"height", SHEAF_PARAM_FLOAT_MAP, .minimum = -FARTHEST,
                                       .maximum = FARTHEST};
    allow_keys(builder, object, "bump map", NAMES("height"));
    sheaf_texture *texture = (sheaf_texture *)read_map(builder, object, &height).texture;
    if (texture)
        texture->heights = true;
    return texture;
}

static const sheaf_texture *read_leans(Builder *builder, const cJSON *object);

static const sheaf_texture *mix_leans(Builder *builder, const cJSON *mix) {
    static const sheaf_param amount = {"amount", SHEAF_PARAM_FLOAT_MAP, .maximum = 1, .fallback = {0.5}};
    allow_keys(builder, mix, "mix", NAMES("first", "second", "amount"));
    Formula formula = {.rows = 3,
                       .repeat = {1, 1},
                       .amount = read_map(builder, mix, &amount),
                       .scale = vec3_all(1),
                       .power = 1};
    for (size_t k = 0; k < 2; k++) {
        const sheaf_texture *part = read_leans(builder, read_object(builder, mix, k ? "second" : "first"));
        formula.parts[k] = (sheaf_map){part ? vec3_all(1) : vec3_of(0, 0, 1), part};
    }
    builder->textured |= BY_COORDINATES;
    formula_complete(&formula);
    return keep(builder, g_memdup2(&formula, sizeof formula));
}

static const sheaf_texture *read_leans(Builder *builder, const cJSON *object) {
    if (!object)
        return NULL;
    if (field(object, "mix")) {
        allow_keys(builder, object, "mixed normal map", NAMES("mix"));
        return mix_leans(builder, read_object(builder, object, "mix"));
    }
    allow_keys(builder, object, "normal map", NAMES(SHARED_KEYS, "mix"));
    builder->textured |= BY_COORDINATES;
    Texture texture = read_texture(builder, object, 3, false);
    if (!texture.texels)
        return NULL;
    if (texture.texels->bitmap->channels < 3)
        fault(builder, object,
              "the image is grey, so it is no normal map; for a bump map, put it under \"height\"");
    sheaf_pair strength = read_pair(builder, object, "scale", 1);
    texture.offset = vec3_of(-strength.x, -strength.y, -1);
    texture.scale = vec3_scale(texture.offset, -2);
    texture_complete(&texture);
    return keep(builder, g_memdup2(&texture, sizeof texture));
}

const sheaf_texture *read_normal_map(Builder *builder, const cJSON *material) {
    const cJSON *object = read_object(builder, material, "normal");
    return field(object, "height") ? read_bump_map(builder, object) : read_leans(builder, object);
}
