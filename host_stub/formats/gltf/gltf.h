/* A glTF 2.0 file being read. The first failure is kept, and whatever fails gives its fallback or NULL. */
#ifndef FORMATS_GLTF_GLTF_H
#define FORMATS_GLTF_GLTF_H

#include "formats/model.h"
#include "formats/tree.h"

typedef struct {
    Tree *tree;
    Model *model;
    GBytes *chunk;        /* the binary part of a .glb file, or NULL */
    GHashTable *sections; /* a GPtrArray of nodes for each list at the top */
    GHashTable *buffers;  /* GBytes by node */
    GHashTable *made; /* by node: a material's definition, a primitive's Mesh, or a node that was visited */
    GHashTable *warned;
    double numbers; /* read from accessors so far */
    GError *error;
} Gltf;

void gltf_fail(Gltf *gltf, const cJSON *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
void gltf_warn(Gltf *gltf, const char *warning); /* once */

static inline const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline const cJSON *extension(const cJSON *object, const char *name) {
    return member(member(object, "extensions"), name);
}

/* The first item, or NULL. */
const cJSON *gltf_list(Gltf *gltf, const cJSON *object, const char *key);
const char *gltf_string(Gltf *gltf, const cJSON *object, const char *key);
double gltf_number(Gltf *gltf, const cJSON *object, const char *key, double fallback);
size_t gltf_count(Gltf *gltf, const cJSON *object, const char *key, size_t fallback); /* below 2^32 */
void gltf_numbers(Gltf *gltf, const cJSON *object, const char *key, int count, double *values);

/* The entry of a section that an index names. NULL if there is no index. */
const cJSON *gltf_entry(Gltf *gltf, const char *section, const cJSON *index);

/* data.c. The bytes of an object with a "uri" or a "bufferView", which the caller releases. */
GBytes *gltf_bytes(Gltf *gltf, const cJSON *object);
/* An accessor's values, `width` to an element, for g_free. */
double *gltf_values(Gltf *gltf, const cJSON *index, size_t width, size_t *count);

/* materials.c. A NULL material is the default one. */
cJSON *gltf_material(Gltf *gltf, const cJSON *material);
/* Which TEXCOORD_n its textures use, or -1 if it has none. */
int gltf_coordinate_set(Gltf *gltf, const cJSON *material);

#endif
