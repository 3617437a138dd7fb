/* Files of several meshes with their materials. */
#ifndef FORMATS_MODEL_H
#define FORMATS_MODEL_H

#include <cjson/cJSON.h>

#include "base/affine.h"
#include "formats/mesh.h"

typedef struct {
    const Mesh *mesh;
    cJSON *material; /* among the model's, or NULL */
    Affine transform;
} ModelPart;

typedef struct {
    GArray *parts;
    GPtrArray *meshes;
    cJSON *materials;   /* a list of native definitions, whose images have absolute names */
    GHashTable *images; /* of Bitmap, by such a name: those that have no file of their own */
} Model;

Model *model_new(void);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* The absolute name of a file that `beside` names, with \ read as /. The caller frees it. */
char *model_path(const char *beside, const char *name);

/* Unless they are `dressed`, no material or image is read. */
Model *model_read_obj(const char *file, bool dressed, GError **error);
Model *model_read_gltf(const char *file, bool dressed, GError **error);

#endif
