#include "registry/registry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "registry/descriptor.h"
#include "registry/module.h"

const char *kind_name(uint32_t kind) {
    static const char *const names[] = {"plugin", "strategy", "light", "material", "medium", "gate"};
    return names[kind < G_N_ELEMENTS(names) ? kind : 0];
}

static void registered_free(void *data) {
    Registered *entry = data;
    g_free((void *)entry->plugin);
    g_free(entry->file);
    g_free(entry);
}

void registry_free(Registry *registry) {
    g_ptr_array_unref(registry->plugins);
    g_ptr_array_unref(registry->folders);
    g_free(registry);
}

static const Registered *named(const Registry *registry, const char *name) {
    for (guint i = 0; i < registry->plugins->len; i++) {
        const Registered *entry = registry->plugins->pdata[i];
        if (*entry->plugin->name == *name && g_str_equal(entry->plugin->name, name))
            return entry;
    }
    return NULL;
}

static bool add_plugin(Registry *registry, const sheaf_plugin *exported, const char *path, bool installed,
                       GError **error) {
    g_autofree sheaf_plugin *plugin = descriptor_adopt(exported, error);
    if (!plugin)
        return false;
    const Registered *earlier = named(registry, plugin->name);
    if (earlier)
        return refuse(error, "plugin \"%s\": the name is taken by %s", plugin->name, earlier->file);
    Registered entry = {g_steal_pointer(&plugin), g_strdup(path), installed};
    g_ptr_array_add(registry->plugins, g_memdup2(&entry, sizeof entry));
    return true;
}

/* Adds the plugins of the file that can be used, and fails with one line about all the others. */
static bool add_file(Registry *registry, const char *folder, const char *file, bool installed,
                     GError **error) {
    g_autofree char *path = module_path(folder, file);
    if (!has_extension(file, ".so"))
        return refuse(error, "%s: not a plugin, whose name would end in .so", path);
    const sheaf_module *module = module_load(folder, file, "sheaf_entry", error);
    if (!module)
        return false;
    if (module->abi_major != SHEAF_ABI_MAJOR)
        return refuse(error, "%s: built for ABI %u.%u, but this host has ABI %s", path, module->abi_major,
                      module->abi_minor, ABI_VERSION);
    if (!module->plugins || !*module->plugins)
        return refuse(error, "%s: its sheaf_entry lists no plugins", path);
    g_autoptr(GString) causes = g_string_new(NULL);
    for (const sheaf_plugin *const *exported = module->plugins; *exported; exported++) {
        g_autoptr(GError) cause = NULL;
        if (!add_plugin(registry, *exported, path, installed, &cause))
            g_string_append_printf(causes, "%s%s", causes->len ? "; " : "", cause->message);
    }
    return causes->len == 0 || refuse(error, "%s: %s", path, causes->str);
}

char *registry_user_folder(void) {
    return g_build_filename(g_get_user_data_dir(), "sheaf", "plugins", NULL);
}

static char *installation(void) {
    return g_build_filename(module_home(), "plugins", NULL);
}

static void add_file_or_warn(Registry *registry, const Sources *sources, const char *folder,
                             const char *file) {
    g_autofree char *path = module_path(folder, file);
    g_autofree char *own = installation();
    g_autoptr(GError) cause = NULL;
    if ((!sources->admit || sources->admit(path, sources->data)) &&
        !add_file(registry, folder, file, same_file(folder, own), &cause))
        say("skipped %s", cause->message);
}

static bool add_folder(Registry *registry, const Sources *sources, const char *given, GError **error) {
    g_autofree char *folder = realpath(given, NULL);
    int failure = errno;
    const char *shown = folder ? folder : given;
    if (g_ptr_array_find_with_equal_func(registry->folders, shown, g_str_equal, NULL))
        return true;
    g_ptr_array_add(registry->folders, g_strdup(shown));
    if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return refuse(error, "plugin folder %s: %s", given, g_strerror(folder ? ENOTDIR : failure));
    g_autoptr(GPtrArray) files = module_files(folder, error);
    for (guint i = 0; files && i < files->len; i++) {
        g_autofree char *plain = g_build_filename(folder, files->pdata[i], NULL);
        if (!sources->file || !same_file(plain, sources->file))
            add_file_or_warn(registry, sources, folder, files->pdata[i]);
    }
    return files != NULL;
}

static void add_folder_or_warn(Registry *registry, const Sources *sources, const char *folder) {
    g_autoptr(GError) cause = NULL;
    if (!add_folder(registry, sources, folder, &cause))
        say("skipped %s", cause->message);
}

static void add_standard_folders(Registry *registry, const Sources *sources) {
    const char *variable = g_getenv("SHEAF_PLUGIN_PATH");
    g_auto(GStrv) listed = g_strsplit(variable ? variable : "", G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **folder = listed; *folder; folder++)
        if (**folder) /* an empty entry must not mean the working folder: that would load a download */
            add_folder_or_warn(registry, sources, *folder);

    g_autofree char *user = registry_user_folder();
    if (g_file_test(user, G_FILE_TEST_EXISTS))
        add_folder_or_warn(registry, sources, user);
    else
        g_ptr_array_add(registry->folders, g_steal_pointer(&user));

    g_autofree char *own = installation();
    add_folder_or_warn(registry, sources, own);
}

static int compare_entries(const void *a, const void *b) {
    const sheaf_plugin *first = (*(Registered *const *)a)->plugin;
    const sheaf_plugin *second = (*(Registered *const *)b)->plugin;
    return first->kind == second->kind ? strcmp(first->name, second->name)
                                       : (int)first->kind - (int)second->kind;
}

static Registry *registry_new(void) {
    Registry *registry = g_new0(Registry, 1);
    registry->plugins = g_ptr_array_new_with_free_func(registered_free);
    registry->folders = g_ptr_array_new_with_free_func(g_free);
    return registry;
}

bool registry_try(const char *path, GError **error) {
    g_autoptr(Registry) registry = registry_new();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *file = g_path_get_basename(path);
    return add_file(registry, folder, file, false, error);
}

Registry *registry_load(const char *const *folders, GError **error) {
    return registry_open(&(Sources){.folders = folders}, error);
}

Registry *registry_open(const Sources *sources, GError **error) {
    if (!module_isa(error))
        return NULL;
    g_autoptr(Registry) registry = registry_new();
    if (sources->file) {
        g_autofree char *folder = g_path_get_dirname(sources->file);
        g_autofree char *file = g_path_get_basename(sources->file);
        add_file_or_warn(registry, sources, folder, file);
    }
    for (const char *const *folders = sources->folders; folders && *folders; folders++)
        if (!add_folder(registry, sources, *folders, error))
            return NULL;
    add_standard_folders(registry, sources);
    g_ptr_array_sort(registry->plugins, compare_entries);
    return g_steal_pointer(&registry);
}

const Registered *registry_find(const Registry *registry, uint32_t kind, const char *name, GError **error) {
    const Registered *found = named(registry, name);
    if (found && (kind == 0 || found->plugin->kind == kind))
        return found;
    g_autofree const char **known = g_new0(const char *, registry->plugins->len + 2);
    guint count = 0;
    if (kind == SHEAF_STRATEGY)
        known[count++] = "auto"; /* no plugin, but it stands where they do */
    for (guint i = 0; i < registry->plugins->len; i++) {
        const Registered *entry = registry->plugins->pdata[i];
        if (kind == 0 || entry->plugin->kind == kind)
            known[count++] = entry->plugin->name;
    }
    g_autofree char *hint = suggestion(name, known);
    if (found)
        refuse(error, "\"%s\" is a %s, not a %s%s", name, kind_name(found->plugin->kind), kind_name(kind),
               hint);
    else
        refuse(error, "unknown %s \"%s\"%s", kind_name(kind), name, hint);
    return NULL;
}
