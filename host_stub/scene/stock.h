/* The costly parts of a scene, by what they were made from. The scene of the next frame takes over those that
 * it needs again. */
#ifndef SCENE_STOCK_H
#define SCENE_STOCK_H

#include "formats/manifest.h"

typedef enum {
    WARE_IMAGE,
    WARE_MESH,    /* as its file or the tree has it */
    WARE_PLACING, /* a mesh in render space */
    WARE_SKY,     /* an instance of a distant light, with its tables */
    WARE_VOXELS,
    WARE_OTHER,
    WARE_KINDS
} WareKind;

typedef struct {
    void *data;
    GDestroyNotify free;
    size_t bytes;
    Manifest *files; /* that making it read; NULL for none */
} Ware;

typedef struct Stock Stock;
struct Stock {
    GHashTable *wares;   /* by key */
    const Stock *before; /* while the scene is being built; or NULL */
    bool lasting;        /* another scene may follow, so it is worth keeping what only that would need */
    unsigned made[WARE_KINDS];
};

Stock stock_new(void);
void stock_clear(Stock *stock);
size_t stock_bytes(const Stock *stock);

/* From this stock, or else from the one before if its files are unchanged; or NULL. A key may hold the
 * address of another ware's data, since no two in the two stocks have the same. */
Ware *stock_find(Stock *stock, const char *key);
Ware *stock_add(Stock *stock, WareKind kind, const char *key, Ware ware);

/* Finds it, or else adds what `make` gives. NULL if that has no data. */
typedef Ware WareMaker(void *context);
Ware *stock_obtain(Stock *stock, WareKind kind, const char *key, WareMaker *make, void *context);

/* A key of a word and some bytes. The caller frees it. */
char *stock_key(const char *word, const void *bytes, size_t size);

#endif
