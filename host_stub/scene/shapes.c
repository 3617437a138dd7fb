/* What every shape has: a material, the media on its sides, and perhaps a light. */
#include <sheaf/material.h>
#include <sheaf/traits.h>

#include "scene/fields.h"

/* groups.c has taken those that are not in the table below. */
static const char *const type_names[] = {"sphere", "mesh", "quad", "ply", "obj", "gltf", "instance", NULL};

static const struct {
    bool (*read)(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape);
    const char *keys[7];
} types[] = {
    {read_sphere, {"center", "radius", "pole"}},
    {read_mesh, {"positions", "indices", "normals", "uvs", "displacement", "edge_length"}},
    {read_quad, {"corner", "u", "v"}},
    {read_ply, {"file", "displacement", "edge_length"}},
};

void allow_shape_keys(Builder *builder, const cJSON *object, const char *type, const char *const *own) {
    const char *keys[20] = {"type",     "material", "inside",    "outside", "light",
                            "priority", "flip",     "transform", "opacity", "cutoff"};
    for (size_t count = g_strv_length((char **)keys); *own; own++)
        keys[count++] = *own;
    allow_keys(builder, object, type, keys);
}

/* Originals stay clear of render space, so they outlast a move of the camera. */
static Affine to_own_space(const Builder *builder, Affine to_world) {
    return builder->anchor ? to_world : to_render_space(builder, to_world);
}

static bool read_geometry(Builder *builder, const cJSON *object, const Mesh *given, Affine *to_world,
                          sheaf_shape *shape) {
    bool flip = read_bool(builder, object, "flip", false);
    if (given)
        return place_mesh(builder, object, given, NULL, to_own_space(builder, *to_world), flip, shape);
    require_keys(builder, object, "shape", NAMES("type"));
    size_t type = read_type(builder, object, "shape type", type_names);
    allow_shape_keys(builder, object, type_names[type], types[type].keys);
    *to_world = affine_then(read_transform(builder, object), *to_world);
    return types[type].read(builder, object, to_own_space(builder, *to_world), flip, shape);
}

bool only_bounds_media(const sheaf_object *material) {
    const sheaf_material *table = material->plugin->table;
    return table->lobes(material->self) & SHEAF_LOBE_PASS;
}

/* A solid keeps the fog out unasked. Any other shape that names no side has the same medium on both. */
static Definition *default_inside(const Builder *builder, const Skin *skin) {
    const Definition *material = skin->material;
    bool hollow = skin->names_outside || sheaf_trait(&material->object, SHEAF_TRAIT_REFRACTIVE) ||
                  sheaf_trait(&material->object, SHEAF_TRAIT_INTERIOR);
    return hollow ? material->interior : builder->default_medium;
}

bool is_hidden(const sheaf_shape *shape) {
    return shape->coverage && sheaf_map_most(&shape->coverage->opacity).x == 0;
}

static void finish_shape(Builder *builder, const cJSON *object, const Definition *material,
                         sheaf_shape *shape) {
    builder->textured = material->textured;
    const sheaf_coverage *own = read_coverage(builder, object);
    shape->coverage = field(object, "opacity") ? own : material->coverage;
    shape->normal_map = material->normal_map;
    const unsigned textured = builder->textured;
    const float *reach = sheaf_trait(&material->object, SHEAF_TRAIT_THICKNESS);
    shape->reach = reach ? *reach : 0;
    shape->charted = textured || reach || shape->sways || sheaf_trait(&material->object, SHEAF_TRAIT_TANGENT);
    const bool bare = shape->kind == SHEAF_MESH && !shape->uvs;
    if (bare && textured & BY_COORDINATES && !builder->default_uvs)
        fault(builder, object, "this mesh has a texture but no texture coordinates");
    else if (bare && (textured & BY_COORDINATES || shape->normal_map))
        give_default_uvs(builder, shape);
    if (shape->coverage && field(object, "light") && !is_hidden(shape))
        fault(builder, field(object, "light"),
              "a light on a shape with an opacity between 0 and 1 is not supported");
}

static sheaf_shape *shape_new(Builder *builder) {
    sheaf_shape *shape = keep(builder, g_new0(sheaf_shape, 1));
    shape->size = sizeof *shape;
    shape->light = shape->inside = shape->outside = shape->ball = shape->mirror = SHEAF_NONE;
    return shape;
}

sheaf_shape *add_pane(Builder *builder, const cJSON *light, const sheaf_parallelogram *pane) {
    sheaf_shape *shape = shape_new(builder);
    const sheaf_dvec3 corner_u_v[] = {vec3_widen(pane->corner), vec3_widen(pane->edge_u),
                                      vec3_widen(pane->edge_v)};
    if (!place_quad(builder, light, corner_u_v, AFFINE_IDENTITY, false, shape))
        fault(builder, light, "the light is too small or too thin for its distance from the camera");
    shape->material = catalogue_use(&builder->materials, ghost_material(builder, light));
    shape->light = (int32_t)builder->lights->len;
    if (builder->error)
        return NULL;
    g_ptr_array_add(builder->shapes, shape);
    return shape;
}

void add_ground(Builder *builder) {
    sheaf_scene *view = &builder->scene->view;
    for (guint k = 0; k < builder->media.used->len && !builder->error; k++) {
        const sheaf_object *medium = &g_array_index(builder->media.used, sheaf_object, k);
        const sheaf_ground *ground = sheaf_trait(medium, SHEAF_TRAIT_GROUND);
        if (!ground)
            continue;
        if (view->ground)
            fault(builder, field(builder->media.section, medium->name),
                  "only one of a scene's media may have a ground");
        view->ground = ground;
        sheaf_shape *shape = shape_new(builder);
        Definition material = {{ground->material, medium->self, ground->material->name}, SHEAF_NONE};
        shape->kind = SHEAF_GROUND;
        shape->material = catalogue_use(&builder->materials, &material);
        shape->centre = dvec3_narrow(ground->centre);
        shape->radius = (float)ground->radius;
        g_ptr_array_add(builder->shapes, shape);
    }
}

/* Without a material after a fault. */
static Skin read_skin(Builder *builder, const cJSON *object, sheaf_shape *shape) {
    Skin skin = {shape, read_material(builder, object), .names_inside = field(object, "inside"),
                 .names_outside = field(object, "outside")};
    if (builder->error)
        return (Skin){0};
    skin.inside = read_medium(builder, object, "inside", default_inside(builder, &skin));
    skin.outside = read_medium(builder, object, "outside", builder->default_medium);
    skin.priority = (int)read_number(builder, object, "priority", WHOLE(-1e6, 1e6), 0);
    return skin;
}

static bool may_bound_solid(const Skin *skin) {
    return skin->inside != skin->outside || (skin->names_inside && !skin->names_outside) ||
           sheaf_trait(&skin->material->object, SHEAF_TRAIT_REFRACTIVE);
}

/* Returns the form of its material that the shape needs. */
static Definition *shade(Builder *builder, const cJSON *object, const Skin *skin) {
    Definition *material = skin->material;
    if (skin->shape->normals && !builder->plain_normals && !only_bounds_media(&material->object)) {
        skin->shape->sways = find_sways(builder, skin->shape);
        material = tilted_form(builder, material);
    }
    finish_shape(builder, object, material, skin->shape);
    return material;
}

void read_shape(Builder *builder, const cJSON *object, Affine outer, const Mesh *given) {
    if (!expect_object(builder, object, "shape"))
        return;
    sheaf_shape *shape = shape_new(builder);
    Affine to_world = outer;
    bool present = read_geometry(builder, object, given, &to_world, shape);
    const Skin skin = read_skin(builder, object, shape);
    if (!skin.material)
        return;
    const cJSON *light = read_object(builder, object, "light");
    light = light ? light : skin.material->glow;
    if (light && skin.inside != skin.outside && only_bounds_media(&skin.material->object))
        fault(builder, light, "a light cannot lie on an \"%s\" that bounds a medium; use another material",
              skin.material->object.name);
    if (!present) {
        if (light)
            check_light(builder, light);
        return;
    }
    count_unsupported(skin.material);
    Definition *material = shade(builder, object, &skin);
    if (light && is_hidden(shape)) { /* only its light joins the scene */
        read_light(builder, light, to_world, shape, skin.outside);
        return;
    }
    if (may_bound_solid(&skin))
        g_array_append_val(builder->scene->skins, skin);
    shape->material = catalogue_use(&builder->materials, material);
    if (skin.inside != skin.outside) {
        shape->inside = catalogue_use(&builder->media, skin.inside);
        shape->outside = catalogue_use(&builder->media, skin.outside);
    }
    g_ptr_array_add(builder->shapes, shape);
    if (light)
        shape->light = read_light(builder, light, to_world, shape, skin.outside);
}

sheaf_shape *read_original(Builder *builder, const cJSON *object, Affine outer, const Mesh *given) {
    if (!expect_object(builder, object, "shape") || field(object, "light") || field(object, "displacement") ||
        !g_strcmp0(cJSON_GetStringValue(field(object, "type")), "sphere"))
        return NULL;
    const Skin skin = read_skin(builder, object, shape_new(builder));
    if (!skin.material || skin.material->glow || may_bound_solid(&skin) ||
        !read_geometry(builder, object, given, &outer, skin.shape))
        return NULL;
    skin.shape->material = catalogue_use(&builder->materials, shade(builder, object, &skin));
    return skin.shape;
}
