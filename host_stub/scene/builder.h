/* What the parts of scene_build share.
 *
 * The first fault is kept and later ones are ignored. A reader that meets a fault returns its default,
 * so code runs straight on, and asks `error` only before it uses a result that may be missing. */
#ifndef SCENE_BUILDER_H
#define SCENE_BUILDER_H

#include <sheaf/material.h>
#include <sheaf/voxels.h>

#include "base/affine.h"
#include "formats/mesh.h"
#include "scene/scene.h"
#include "scene/texture.h"

#define FARTHEST 1e12 /* from the eye */

#define BLEND_TYPE "mix"

typedef struct Unsupported Unsupported;

/* What textures need to know of a hit. */
enum { BY_COORDINATES = 1, BY_POSITION = 2 };

/* A material or a medium. It joins the view when something first uses it. */
typedef struct Definition {
    sheaf_object object;
    int32_t index;     /* in the view, or SHEAF_NONE */
    unsigned textured; /* by parameters and maps */
    const sheaf_texture *normal_map;
    const sheaf_coverage *coverage;
    struct Definition *interior; /* what a material's traits imply, or NULL */
    const cJSON *glow;
    struct Definition *tilted;  /* the same for meshes with normals; NULL until one needs it */
    Unsupported *unsupported;   /* the type that it stands in for, or NULL */
    const sheaf_plugin *plugin; /* as registered, where `object` has a wrapper */
    const cJSON *node;
    sheaf_smooth_dielectric outer; /* the index around it */
    struct Definition *immersed;   /* the same within another index: a list */
} Definition;

/* A shape that may bound a solid, as the scene gives it. */
typedef struct {
    sheaf_shape *shape;
    Definition *material, *inside, *outside;
    bool names_inside, names_outside;
    int priority;
} Skin;

typedef struct {
    uint32_t kind;
    const cJSON *section;
    GHashTable *by_name; /* of Definition */
    GArray *used;        /* of sheaf_object */
    GHashTable *by_text; /* of Definition: those that are written in place */
} Catalogue;

typedef struct {
    Scene *scene;
    const Registry *registry;
    GError *error;
    Catalogue materials, media;
    Definition *default_material, *ghost_material; /* NULL until a shape needs them */
    Definition *default_medium;                    /* NULL is vacuum, here and below */
    GPtrArray *shapes;                             /* of sheaf_shape */
    GArray *lights;                                /* of sheaf_source */
    unsigned textured;                             /* set by each parameter that has a texture */
    bool plain_normals, default_uvs;               /* as in pbrt */
    bool keeps_meshes;                             /* since more instances will need them */
    sheaf_dvec3
        *anchor; /* while originals are read: the origin of their space; NAN until the first sets it */
    sheaf_smooth_dielectric outer; /* around the material being made; zero in air */
    GArray *backdrops;             /* of sheaf_object */
    GTree *unsupported;            /* by type */
} Builder;

/* scene.c: hands a block from g_malloc to the scene, and returns it. */
void *keep(Builder *builder, void *block);

/* transform.c */
Affine read_transform(Builder *builder, const cJSON *object); /* the identity if it has none */
Affine to_render_space(const Builder *builder, Affine to_world);
void check_reach(Builder *builder, const cJSON *node, double distance_from_eye);

/* instance.c. Points and vectors among the parameters go through `to_world`. */
const sheaf_plugin *find_plugin(Builder *builder, const cJSON *node, uint32_t kind, const char *name);
const sheaf_plugin *read_plugin(Builder *builder, const cJSON *object, uint32_t kind);
void check_parameters(Builder *builder, const sheaf_plugin *plugin, const cJSON *object);
sheaf_object instantiate(Builder *builder, const sheaf_plugin *plugin, const cJSON *object, Affine to_world,
                         const sheaf_shape *shape);
void settle_medium(Builder *builder, const sheaf_object *medium);
void instance_destroy(const sheaf_object *instance);

/* maps.c */
sheaf_map read_map(Builder *builder, const cJSON *object, const sheaf_param *param);
const sheaf_coverage *read_coverage(Builder *builder, const cJSON *object); /* NULL if it has no holes */
const sheaf_texture *read_normal_map(Builder *builder, const cJSON *material);

/* album.c. Those that read give nothing after a fault. */
void album_take(Builder *builder, GHashTable *bitmaps); /* by absolute names that no file has */
const Texels *read_texels(Builder *builder, const cJSON *object, const char *key, bool srgb);
const Texels *checker_texels(Builder *builder, sheaf_vec3 even, sheaf_vec3 odd);
sheaf_image read_image(Builder *builder, const cJSON *object, const char *key);

/* voxels.c: no channels if there is no such key, or after a fault. */
sheaf_voxels read_voxels(Builder *builder, const cJSON *owner, const char *key, const Affine *to_render);

/* tilt.c and terminator.c */
const float *find_sways(Builder *builder, const sheaf_shape *mesh);
sheaf_object tilt_material(Builder *builder, sheaf_object material);
/* Mends the batch's values after `call`, which is one of the material's. */
void soften_terminator(const sheaf_object *material, sheaf_scatter_call *call, sheaf_scatter *batch);

/* unsupported.c. The first gives the material itself or, if its type is unknown, one to stand in. */
const cJSON *mark_unsupported(Builder *builder, const cJSON *material, Unsupported **entry);
void count_unsupported(const Definition *material); /* once for each of its shapes */
void report_unsupported(Builder *builder, bool marked);

/* blend.c: a material of BLEND_TYPE. */
sheaf_object read_blend(Builder *builder, const cJSON *object);

/* catalogue.c */
Definition *read_definition(Builder *builder, const cJSON *object, uint32_t kind); /* NULL after a fault */
void catalogue_open(Builder *builder, Catalogue *catalogue, uint32_t kind, const char *key);
const sheaf_object *catalogue_close(Builder *builder, Catalogue *catalogue, uint32_t *count);
int32_t catalogue_use(Catalogue *catalogue, Definition *definition);
Definition *read_material(Builder *builder, const cJSON *shape); /* NULL after a fault */
Definition *tilted_form(Builder *builder, Definition *material);
/* The material within glass, which may be NULL for air. The second must have been made by the first. */
Definition *immersed_form(Builder *builder, Definition *material, const sheaf_smooth_dielectric *glass);
Definition *known_immersion(Definition *material, const sheaf_smooth_dielectric *glass);
Definition *ghost_material(Builder *builder, const cJSON *node); /* stops no ray */
Definition *read_medium(Builder *builder, const cJSON *object, const char *key, Definition *fallback);

/* settings.c, display.c, aovs.c, camera.c and filter.c */
void read_settings(Builder *builder, const cJSON *render, const cJSON *film);
void read_display(Builder *builder, const cJSON *film);
void read_aovs(Builder *builder, const cJSON *film);
sheaf_camera *read_camera(Builder *builder, const cJSON *object, const cJSON *film); /* all but its medium */
void read_filter(Builder *builder, const cJSON *object);

/* shapes.c, sphere.c and triangles.c. The last two return false if nothing is left of the shape. */
void read_shape(Builder *builder, const cJSON *object, Affine outer,
                const Mesh *given); /* NULL, or its geometry */
/* The same for a mesh that instances will share. It joins no scene, and is NULL if each needs its own. */
sheaf_shape *read_original(Builder *builder, const cJSON *object, Affine outer, const Mesh *given);
void allow_shape_keys(Builder *builder, const cJSON *object, const char *type, const char *const *own);
void add_ground(Builder *builder); /* after all other shapes */
sheaf_shape *add_pane(Builder *builder, const cJSON *light,
                      const sheaf_parallelogram *pane); /* NULL after a fault */
bool is_hidden(const sheaf_shape *shape);               /* its opacity is 0 everywhere */
bool only_bounds_media(const sheaf_object *material);
sheaf_dvec3 area_of(const sheaf_shape *mesh, size_t triangle); /* along its normal, and twice its area */
void find_optics(Builder *builder);
bool read_sphere(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape);
bool read_mesh(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape);
bool read_quad(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape);
bool place_quad(Builder *builder, const cJSON *object, const sheaf_dvec3 corner_u_v[3], Affine to_render,
                bool flip, sheaf_shape *shape);
bool read_ply(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape);

/* solids.c and nesting.c */
void solids_free(Solids *solids);
void nest(Builder *builder);
Definition *medium_at(const Builder *builder, sheaf_vec3 point); /* after that */

/* placing.c. `name` stands for the mesh's content, and is NULL unless the stock is lasting. */
bool place_mesh(Builder *builder, const cJSON *object, const Mesh *mesh, const char *name, Affine to_render,
                bool flip, sheaf_shape *shape);
void give_default_uvs(Builder *builder, sheaf_shape *mesh);

/* groups.c and displace.c */
void read_shapes(Builder *builder, const cJSON *root);
Mesh *read_displaced(Builder *builder, const cJSON *object, const Mesh *mesh, Affine to_render);

/* lights.c. `shape` is NULL or the latest shape. Returns the light's index, or SHEAF_NONE if it is dark. */
int32_t read_light(Builder *builder, const cJSON *object, Affine to_world, const sheaf_shape *shape,
                   Definition *medium);
void check_light(Builder *builder, const cJSON *object); /* one whose shape was dropped */
void add_flames(Builder *builder);                       /* of the media in use */
void weigh_lights(Builder *builder);

#endif
