/* Descriptors as plugins export them, checked and copied. */
#ifndef REGISTRY_DESCRIPTOR_H
#define REGISTRY_DESCRIPTOR_H

#include <sheaf/plugin.h>

#include "base/message.h"

/* A copy of the descriptor and its tables in this host's sizes: what an older plugin lacks is zero, and
 * what a newer one adds is left out. It is one block, for g_free. */
sheaf_plugin *descriptor_adopt(const sheaf_plugin *exported, GError **error);

/* Such as "bool" or "color map"; NULL if there is no such type. */
const char *param_type_name(uint32_t type);

/* The keys that the host reads from any material's definition, then NULL. */
extern const char *const MATERIAL_KEYS[];

/* Whether a plugin may be called this. */
bool descriptor_check_name(const char *name, GError **error);

#endif
