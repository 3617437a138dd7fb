#include <string.h>

#include "capture/sidecar.h"
#include "registry/module.h"
#include "render/session.h"

static char *processor_name(void) {
    g_autofree char *text = NULL;
    const char *line =
        g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) ? strstr(text, "model name") : NULL;
    const char *name = line ? strchr(line, ':') : NULL;
    return name ? g_strstrip(g_strndup(name + 1, strcspn(name + 1, "\n"))) : NULL;
}

static bool add_hash(cJSON *object, const char *key, const char *file, GError **error) {
    g_autofree char *sha256 = file_sha256(file, error);
    return sha256 && cJSON_AddStringToObject(object, key, sha256);
}

static bool is_used(const Scene *scene, const sheaf_plugin *plugin) {
    for (guint i = 0; i < scene->objects->len; i++)
        if (g_array_index(scene->objects, sheaf_object, i).plugin == plugin)
            return true;
    return false;
}

static bool add_plugins(cJSON *plugins, const Scene *scene, const Registry *registry, GError **error) {
    for (guint i = 0; i < registry->plugins->len; i++) {
        const Registered *entry = registry->plugins->pdata[i];
        if (!is_used(scene, entry->plugin))
            continue;
        cJSON *plugin = cJSON_AddObjectToObject(plugins, entry->plugin->name);
        cJSON_AddStringToObject(plugin, "kind", kind_name(entry->plugin->kind));
        cJSON_AddBoolToObject(plugin, "installed", entry->installed);
        if (!add_hash(plugin, "sha256", entry->file, error))
            return false;
    }
    return true;
}

bool describe_build(cJSON *build, const Scene *scene, const Registry *registry, GError **error) {
    g_autofree char *libraries = session_libraries();
    g_autofree char *processor = processor_name();
    g_autofree char *folder = g_build_filename(module_home(), "host", NULL);
    g_autofree char *transport = module_path(folder, "transport.so");
    cJSON_AddStringToObject(build, "version", SHEAF_VERSION);
    cJSON_AddStringToObject(build, "abi", ABI_VERSION);
    cJSON_AddStringToObject(build, "libraries", libraries);
    cJSON_AddStringToObject(build, "isa", module_isa(NULL));
    cJSON_AddItemToObject(build, "cpu", json_text(processor));
    return add_hash(build, "host", module_self(), error) && add_hash(build, "transport", transport, error) &&
           add_plugins(cJSON_AddObjectToObject(build, "plugins"), scene, registry, error);
}
