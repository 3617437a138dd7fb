/* The gates of the corpora: they hold a scene against the table NAME.reference that lies beside it. */
#ifndef GATES_CORPUS_H
#define GATES_CORPUS_H

#include <cjson/cJSON.h>
#include <glib.h>

#include "../conformance/statistics.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum { SIDE = 8, REGIONS = SIDE * SIDE };

/* By region, from the top left, and by colour. The last row is the whole image. */
typedef double Means[REGIONS + 1][3];

typedef struct {
    Means mean, error;
    double altitude, elevation; /* of a sky's eye and sun; else NaN */
} Reference;

static inline const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* table.c */
/* The file's tree, or NULL. */
cJSON *json_read(const char *path);
/* Whether the file has this SHA-256, which is a string. */
bool has_checksum(const char *path, const cJSON *checksum);
/* The scene's file without its extension. The caller frees it. */
char *scene_stem(const sheaf_trial *trial);
/* Skips if the scene has no table, and fails if the table was made for other files. */
sheaf_verdict reference_read(const sheaf_trial *trial, const char *suffix, Reference *reference);
/* False if the regions would split pixels. */
bool means_of(const sheaf_picture *picture, Means means);
/* The absolute differences from the table, over its sum. */
double mean_error(const Reference *reference, Means means);
/* Fails at the first pixel that is negative. */
sheaf_verdict check_signs(const sheaf_picture *picture);
/* "the green of region (3, 5) is 0.512, for 0.497" */
Text describe(const Reference *reference, size_t region, size_t colour, double value);

/* reference.c */
/* Shares the passes among independent renders, with the changes, and tests their means. */
sheaf_verdict agrees(sheaf_trial *trial, const Reference *reference, double passes,
                     const char *const *changes);

#endif
