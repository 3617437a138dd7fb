/* The shapes that become meshes. Each function converts a statement as a PbrtType does. */
#ifndef FORMATS_PBRT_SHAPES_H
#define FORMATS_PBRT_SHAPES_H

#include "formats/pbrt/reader.h"

/* Takes the mesh. */
void pbrt_put_mesh(cJSON *node, Mesh *mesh);

/* quadrics.c */
void pbrt_sphere(Reader *reader, Statement *statement, cJSON *node);
void pbrt_disk(Reader *reader, Statement *statement, cJSON *node);
void pbrt_cylinder(Reader *reader, Statement *statement, cJSON *node);

/* patches.c */
void pbrt_bilinear_mesh(Reader *reader, Statement *statement, cJSON *node);
void pbrt_loop_subdivision(Reader *reader, Statement *statement, cJSON *node);

/* curves.c. A curve joins the mesh of the one before it if nothing else has changed, and then this is true.
 */
void pbrt_curve(Reader *reader, Statement *statement, cJSON *node);
bool pbrt_join_curve(Reader *reader, Statement *statement);

#endif
