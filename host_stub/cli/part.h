/* --part. A count of 0 stands for the whole render. */
#ifndef CLI_PART_H
#define CLI_PART_H

#include "cli/arguments.h"
#include "render/render.h"

bool part_choose(const Arguments *arguments, Part *part, GError **error);

/* Makes the render that part, and gives it its share of the scene's limits. */
bool part_begin(Part part, Render *render, Settings *settings, GError **error);

/* What all parts of one image have in common. The caller frees it. */
char *part_signature(const Scene *scene, GError **error);

#endif
