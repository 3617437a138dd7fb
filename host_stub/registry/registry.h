/* The loaded plugins, by name. */
#ifndef REGISTRY_REGISTRY_H
#define REGISTRY_REGISTRY_H

#include <sheaf/plugin.h>

#include "base/message.h"

#define ABI_VERSION G_STRINGIFY(SHEAF_ABI_MAJOR) "." G_STRINGIFY(SHEAF_ABI_MINOR)

typedef struct {
    const sheaf_plugin *plugin; /* checked, and with its tables widened to this host's sizes */
    char *file;
    bool installed; /* part of the installation, not dropped in */
} Registered;

typedef struct {
    GPtrArray *plugins; /* of Registered, sorted by kind and name */
    GPtrArray *folders; /* of strings: those searched, in order */
} Registry;

/* Loads the NULL-terminated `folders` (may be NULL), then SHEAF_PLUGIN_PATH, the user's folder and the
 * installation. A file that cannot be used costs one line on standard error, and the rest still loads. */
Registry *registry_load(const char *const *folders, GError **error);

/* The same, with more say in what is loaded. Any field may be NULL. */
typedef struct {
    const char *file; /* comes before all folders */
    const char *const *folders;
    bool (*admit)(const char *path, void *data); /* asked once before each file is loaded */
    void *data;
} Sources;
Registry *registry_open(const Sources *sources, GError **error);

/* Loads one file, and fails unless all of its plugins can be used. */
bool registry_try(const char *path, GError **error);

void registry_free(Registry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)

/* A plugin of the given kind, or of any if that is 0. The error suggests the nearest name. */
const Registered *registry_find(const Registry *registry, uint32_t kind, const char *name, GError **error);

/* Where the user drops plugins in. The caller frees it. */
char *registry_user_folder(void);

/* "strategy", "light", "material", "medium" or "gate". */
const char *kind_name(uint32_t kind);

#endif
