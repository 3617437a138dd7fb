#include "scene/fields.h"

enum { FORMAT_VERSION = 1 };

void *keep(Builder *builder, void *block) {
    g_ptr_array_add(builder->scene->owned, block);
    return block;
}

/* The version comes first, since it explains any key that is unknown here. */
static void check_root(Builder *builder, const cJSON *root) {
    if (!expect_object(builder, root, "scene"))
        return;
    if (!field(root, "version"))
        fault(builder, root, "a scene needs \"version\": %d", FORMAT_VERSION);
    double version = read_number(builder, root, "version", WHOLE(1, INFINITY), FORMAT_VERSION);
    if (version > FORMAT_VERSION)
        fault(builder, field(root, "version"), "the scene has \"version\" %g, and this sheaf reads only %d",
              version, FORMAT_VERSION);
    allow_keys(builder, root, "scene",
               NAMES("$schema", "version", "strategies", "gates", "parameters", "render", "film", "camera",
                     "medium", "media", "materials", "lights", "objects", "shapes", "frames"));
    read_string(builder, root, "$schema", NULL);
}

static void check_strategies(Builder *builder, const cJSON *parameters) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, parameters) {
        const sheaf_plugin *strategy = find_plugin(builder, entry, SHEAF_STRATEGY, entry->string);
        if (!cJSON_IsObject(entry))
            mismatch(builder, entry, entry->string, "an object");
        check_parameters(builder, strategy, entry);
    }
}

static void read_lights_and_shapes(Builder *builder, const cJSON *root, sheaf_camera *camera) {
    sheaf_scene *view = &builder->scene->view;
    builder->lights = g_array_new(false, false, sizeof(sheaf_source));
    builder->backdrops = g_array_new(false, false, sizeof(sheaf_object));
    builder->shapes = g_ptr_array_new();
    for (const cJSON *item = read_items(builder, root, "lights"); item && !builder->error; item = item->next)
        read_light(builder, item, AFFINE_IDENTITY, NULL, builder->default_medium);
    read_shapes(builder, root);
    nest(builder);
    camera->medium = catalogue_use(&builder->media, read_medium(builder, field(root, "camera"), "medium",
                                                                medium_at(builder, vec3_all(0))));
    add_flames(builder);
    weigh_lights(builder);
    add_ground(builder);
    find_optics(builder);
    view->light_count = builder->lights->len;
    view->lights = keep(builder, g_array_free(builder->lights, false));
    view->backdrop_count = builder->backdrops->len;
    view->backdrops = keep(builder, g_array_free(builder->backdrops, false));
    view->shape_count = builder->shapes->len;
    view->shapes = keep(builder, g_ptr_array_free(builder->shapes, false));
}

static void read_scene(Builder *builder, const cJSON *root) {
    sheaf_scene *view = &builder->scene->view;
    check_root(builder, root);
    const cJSON *film = read_object(builder, root, "film");
    allow_keys(
        builder, film, "film",
        NAMES("width", "height", "exposure", "filter", "file", "background", "tone", "transparent", "aovs"));
    read_filter(builder, read_object(builder, film, "filter"));
    read_settings(builder, read_object(builder, root, "render"), film);
    /* The camera fixes render space, which every plugin's parameters need. */
    sheaf_camera *camera = read_camera(builder, read_object(builder, root, "camera"), film);
    view->camera = camera;
    view->eye = builder->scene->eye;
    check_strategies(builder, read_object(builder, root, "parameters"));
    catalogue_open(builder, &builder->media, SHEAF_MEDIUM, "media");
    catalogue_open(builder, &builder->materials, SHEAF_MATERIAL, "materials");
    builder->default_medium = read_medium(builder, root, "medium", NULL);
    read_lights_and_shapes(builder, root, camera);
    report_unsupported(builder, read_bool(builder, field(root, "render"), "mark_unsupported", false));
    view->materials = catalogue_close(builder, &builder->materials, &view->material_count);
    view->media = catalogue_close(builder, &builder->media, &view->medium_count);
    for (uint32_t k = 0; k < view->medium_count && !builder->error; k++)
        settle_medium(builder, &view->media[k]);
}

static bool succeeded(Builder *builder, GError **error) {
    if (builder->error)
        g_propagate_error(error, builder->error);
    return !builder->error;
}

static Scene *scene_new(const Tree *tree) {
    Scene *scene = g_new0(Scene, 1);
    scene->view.size = sizeof scene->view;
    scene->tree = tree;
    scene->owned = g_ptr_array_new_with_free_func(g_free);
    scene->objects = g_array_new(false, false, sizeof(sheaf_object));
    scene->implied = cJSON_CreateArray();
    scene->skins = g_array_new(false, false, sizeof(Skin));
    scene->stock = stock_new();
    scene->stocked = g_hash_table_new(NULL, NULL);
    scene->files = manifest_new();
    return scene;
}

static Scene *build(const Tree *tree, const Registry *registry, const Scene *before, bool lasting,
                    GError **error) {
    g_autoptr(Scene) scene = scene_new(tree);
    scene->stock.before = before ? &before->stock : NULL;
    scene->stock.lasting = lasting;
    g_autoptr(GTree) unsupported = g_tree_new((GCompareFunc)g_strcmp0);
    Builder builder = {scene, registry, .unsupported = unsupported};
    Manifest *outer = manifest_follow(scene->files);
    read_scene(&builder, tree->root);
    manifest_follow(outer);
    scene->stock.before = NULL;
    return succeeded(&builder, error) ? g_steal_pointer(&scene) : NULL;
}

Scene *scene_build(const Tree *tree, const Registry *registry, GError **error) {
    return build(tree, registry, NULL, false, error);
}

Scene *scene_rebuild(const Tree *tree, const Registry *registry, const Scene *before, GError **error) {
    return build(tree, registry, before, true, error);
}

bool scene_restate(Scene *scene, const Tree *tree, const Registry *registry) {
    g_autoptr(Scene) trial = scene_new(tree);
    Builder builder = {trial, registry};
    check_root(&builder, tree->root);
    read_settings(&builder, read_object(&builder, tree->root, "render"),
                  read_object(&builder, tree->root, "film"));
    if (!succeeded(&builder, NULL))
        return false;
    scene->tree = tree;
    scene->settings.passes = trial->settings.passes;
    scene->settings.seconds = trial->settings.seconds;
    scene->settings.noise = trial->settings.noise;
    scene->settings.max_work = trial->settings.max_work;
    scene->settings.max_memory = trial->settings.max_memory;
    scene->settings.tone = trial->settings.tone;
    scene->settings.transparent = trial->settings.transparent;
    scene->settings.exposure = trial->settings.exposure;
    return true;
}

bool scene_instantiate(Scene *scene, const sheaf_plugin *strategy, sheaf_object *object, GError **error) {
    Builder builder = {scene};
    const cJSON *parameters = field(field(scene->tree->root, "parameters"), strategy->name);
    *object = instantiate(&builder, strategy, parameters, AFFINE_IDENTITY, NULL);
    return succeeded(&builder, error);
}

bool scene_check_parameters(const Tree *tree, const sheaf_plugin *plugin, GError **error) {
    g_autoptr(Scene) scene = scene_new(tree);
    Builder builder = {scene};
    check_parameters(&builder, plugin, tree->root);
    return succeeded(&builder, error);
}

void scene_free(Scene *scene) {
    /* Last first, since a strategy may hold on to the scene's other instances. */
    for (guint i = scene->objects->len; i-- > 0;) {
        const sheaf_object *object = &g_array_index(scene->objects, sheaf_object, i);
        if (!g_hash_table_contains(scene->stocked, object->self))
            instance_destroy(object);
    }
    g_array_unref(scene->objects);
    g_clear_pointer(&scene->solids, solids_free);
    g_array_unref(scene->skins);
    cJSON_Delete(scene->implied);
    g_ptr_array_unref(scene->owned);
    stock_clear(&scene->stock);
    g_hash_table_unref(scene->stocked);
    g_tree_unref(scene->files);
    g_free(scene);
}
