/* The state of a pbrt file being read, and the directives that act on it. */
#ifndef FORMATS_PBRT_READER_H
#define FORMATS_PBRT_READER_H

#include "base/affine.h"
#include "formats/draft.h"
#include "formats/pbrt/parameters.h"

/* A material or medium. It enters the tree, or its refusal is raised, only if something uses it. */
typedef struct {
    char *name;       /* in the tree's text */
    cJSON *node;      /* NULL until it is defined */
    GError *refusal;  /* why it cannot be used */
    const char *file; /* of its definition, or else of its first mention */
    unsigned line;
    bool in_tree;
} Definition;

typedef struct {
    const char *noun, *key; /* in messages, and in the tree */
    GHashTable *named;
    GPtrArray *blocks;
    unsigned count;
    unsigned inlined; /* how many have been given a name */
} Definitions;

typedef struct {
    const cJSON *node; /* NULL for none */
    bool per_area;     /* the radiance is still to be divided by a primitive's area */
    const char *file;
    unsigned line;
} AreaLight;

/* A shape with a light, whose material may not be defined yet. */
typedef struct {
    cJSON *shape;
    const Definition *material;
    const char *file;
    unsigned line;
} Emitter;

typedef struct ColourSpace ColourSpace;

/* What AttributeEnd restores. NULL is the default material, vacuum or sRGB. */
typedef struct {
    Affine transform;
    bool projective; /* the true matrix is, and only its effect on directions is known */
    bool reversed;
    Definition *material, *inside, *outside;
    AreaLight light;
    const ColourSpace *space;
    const char *opened_file; /* by the innermost AttributeBegin */
    unsigned opened_line;
} Attributes;

/* The mesh of the latest curves, while more may join it. */
typedef struct {
    cJSON *node; /* NULL for none */
    Draft draft;
} Curves;

struct Reader {
    Tree *tree;
    cJSON *camera, *film, *render, *lights, *shapes; /* in the tree */
    cJSON *objects, *in_object;                      /* likewise, or NULL */
    GHashTable *object_names;
    Curves curves;
    Attributes now;
    GArray *saved;      /* of Attributes */
    unsigned inherited; /* how many of those belong to a file that imports this one */
    bool in_world;
    Definitions materials, media;
    Definitions textures[2]; /* of floats, and of colours */
    GArray *references;
    GArray *emitters;
    /* Keeps the nodes that are not in the tree, since places go by address and must not pass to new nodes. */
    cJSON *spare;
    Definition *camera_medium;
    GHashTable *coordinate_systems; /* of Affine */
    GHashTable *warnings;           /* already given */
    GPtrArray *open_files;          /* names, outermost first */
    unsigned includes, entries;     /* so far; the second are shapes and instances */
    GHashTable *inlined_materials;  /* of Definition, by what the directive says */
    double shutter, iso;
    Affine balance;      /* acts on the colour of all light, for the film's white balance */
    double crop[4];      /* in pixels: the left, right, top and bottom of what is rendered */
    char *ignores_media; /* the warning to give if the scene has any */
};

/* From here on even short lists are packed, which takes a fraction of the time and memory. */
static inline bool pbrt_is_crowded(const Reader *reader) {
    return reader->entries > 1000;
}

/* Says "file:line: warning: ...", unless the same has been said about another line. */
void pbrt_warn(Reader *reader, const char *file, unsigned line, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Finds a file beside the scene, or else in the working directory. Returns a path that is absolute or starts
 * from the scene's folder, which the caller frees. */
char *pbrt_locate(const Reader *reader, Statement *statement, const char *name, unsigned line);

/* One of pbrt's types of shape, material and so on. A table of them ends with a NULL name. */
typedef struct {
    const char *name;
    void (*convert)(Reader *reader, Statement *statement, cJSON *node); /* NULL: not supported */
    const char *native; /* its "type" in the tree, if it has one */
} PbrtType;

/* Converts the statement into `node` by the table. */
void pbrt_convert(Reader *reader, Statement *statement, const char *noun, const char *name,
                  const PbrtType *types, cJSON *node);

/* The same, but a name that is not in the table is taken for a plugin's. */
void pbrt_convert_plugin(Reader *reader, Statement *statement, const char *noun, const char *name,
                         const PbrtType *types, ColourUse use, cJSON *node);

/* The "string type" that a named material or medium must have. */
const char *pbrt_named_type(Statement *statement);

void pbrt_definitions_start(Reader *reader);
void pbrt_definitions_clear(Reader *reader);

/* The definition of that name, which may come later. */
Definition *pbrt_mention(Definitions *definitions, const Statement *statement, const char *name);

/* Takes the node, and the statement's failure if it has one. A NULL name makes an inline definition. */
Definition *pbrt_define(Definitions *definitions, Statement *statement, const char *name, cJSON *node);

/* Makes `key` of a node in the tree name the definition, or be null, once pbrt_resolve has run. */
void pbrt_refer(Reader *reader, cJSON *node, const char *key, Definitions *among, Definition *definition);
/* The same for a shape's material and the media on its sides, as they are now. */
void pbrt_refer_shape(Reader *reader, cJSON *shape);
bool pbrt_resolve(Reader *reader, GError **error);

/* textures.c. A parameter as a new node: a number, a colour, or for a texture that varies a map. */
cJSON *pbrt_map(Statement *statement, const char *name, bool colour, double fallback);
/* The same for one that may name only a constant texture. */
sheaf_dvec3 pbrt_constant(Statement *statement, const char *name, bool colour, sheaf_dvec3 fallback);
sheaf_dvec3 pbrt_value_of(const cJSON *node); /* of one that is constant */
/* Both take such nodes, and give one. */
cJSON *pbrt_scaled(cJSON *map, double factor);
cJSON *pbrt_mixed(cJSON *first, cJSON *second, cJSON *amount);
/* Copies every texture not yet looked up, under its own name. */
void pbrt_put_textures(Reader *reader, Statement *statement, cJSON *node);

/* images.c. Sets `key` to the file that the parameter must name, and returns that. */
const char *pbrt_put_file(Statement *statement, cJSON *node, const char *key, const char *name);
/* Both complete a map. `tiles` is how much of it one of pbrt's units holds. */
cJSON *pbrt_mapped(const Reader *reader, Statement *statement, cJSON *map, double tiles);
cJSON *pbrt_image_map(const Reader *reader, Statement *statement, cJSON *map, bool colour);
/* The integral of a weight over an image whose shorter side runs from -1 to 1. */
typedef double Weight(sheaf_vec3 colour, double x, double y, double parameter);
double pbrt_weigh_image(Statement *statement, const char *name, Weight *weight, double parameter);

void pbrt_end_curves(Reader *reader);
void pbrt_crop(Reader *reader); /* once both the camera and the film are known */

Affine pbrt_inverse(Statement *statement, Affine map);
bool pbrt_keeps_angles(Affine map);
void pbrt_need_affine(Statement *statement);
void pbrt_put_transform(Statement *statement, cJSON *node, Affine map);
void pbrt_name_system(Reader *reader, const char *name, Affine map);

/* Gives a shape the current area light. `area` is that of each of its primitives, or NAN if not known. */
void pbrt_attach_light(Reader *reader, Statement *statement, cJSON *shape, double area);
void pbrt_drop_interface_lights(Reader *reader);

/* Reads the directives of one file, whose name must outlive the reader. */
bool pbrt_read_text(Reader *reader, const char *text, size_t size, const char *file, GError **error);

/* Fails if a block that the current file opened is still open. */
bool pbrt_check_closed(const Reader *reader, GError **error);

typedef void Directive(Reader *reader, Statement *statement);
Directive pbrt_include, pbrt_import, pbrt_version_3;
Directive pbrt_reset, pbrt_translate, pbrt_scale, pbrt_rotate, pbrt_look_at, pbrt_transform,
    pbrt_concat_transform, pbrt_coordinate_system, pbrt_coord_sys_transform;
Directive pbrt_camera, pbrt_film, pbrt_pixel_filter;
Directive pbrt_sampler, pbrt_integrator, pbrt_accelerator, pbrt_option;
Directive pbrt_texture, pbrt_material, pbrt_make_named_material, pbrt_named_material;
Directive pbrt_make_named_medium, pbrt_medium_interface;
Directive pbrt_light_source, pbrt_area_light_source, pbrt_shape, pbrt_object_instance, pbrt_colour_space;

#endif
