/* The files that something was read from, and whether they are still the same. */
#ifndef FORMATS_MANIFEST_H
#define FORMATS_MANIFEST_H

#include "base/message.h"

/* Of Listed, by path. */
typedef GTree Manifest;

typedef struct {
    char *path;   /* absolute */
    char *sha256; /* NULL until manifest_seal */
    char *stamp;  /* changes when the file does; NULL if the file was too new for its times to show that */
} Listed;

Manifest *manifest_new(void);

/* From now on, the files that this thread reads go into the manifest (may be NULL). Returns the one before.
 */
Manifest *manifest_follow(Manifest *manifest);

/* Whoever reads a file for a scene, other than through contents_read, calls this first. */
void manifest_note(const char *file);
void manifest_note_all(Manifest *other);

/* Whether the file exists and is among them, under whatever name. */
bool manifest_lists(Manifest *manifest, const char *file);

/* Whether each file is still what was read. */
bool manifest_holds(Manifest *manifest);

/* Gives each file its SHA-256. Fails if one is no longer what was read. */
bool manifest_seal(Manifest *manifest, GError **error);

/* In hexadecimal. The caller frees it. */
char *file_sha256(const char *file, GError **error);

#endif
