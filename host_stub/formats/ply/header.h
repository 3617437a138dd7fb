/* What a PLY file's header declares. */
#ifndef FORMATS_PLY_HEADER_H
#define FORMATS_PLY_HEADER_H

#include "base/message.h"

typedef struct {
    const char *name, *alias;
    unsigned size;
    enum { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL } kind;
} PlyType;

typedef struct {
    char *name;
    const PlyType *type;
    const PlyType *length; /* of a list; NULL for one value */
} PlyProperty;

typedef struct {
    char *name;
    size_t count;
    GArray *properties; /* of PlyProperty */
} PlyElement;

typedef struct {
    const char *file;
    const char *at, *end; /* what is left to read; a NUL follows it */
    size_t line;          /* of `at`, from 1 */
    enum { PLY_UNDECLARED, PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } format;
    GArray *elements; /* of PlyElement */
} Ply;

/* Leaves `at` on the first byte of the data. */
bool ply_read_header(Ply *ply, GError **error);
void ply_clear(Ply *ply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ply, ply_clear)

/* Passes one LF, CRLF or CR, if there is one. */
bool ply_pass_line_end(Ply *ply);

#endif
