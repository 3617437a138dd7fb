#ifndef SUPPORT_WAVES_H
#define SUPPORT_WAVES_H

/* A mesh of waves in the floor, with shading normals that do not match them, and turn so many `times` as
 * often. The caller frees it. */
char *waves(int cells, double times);

#endif
