/* The parts of space that shapes fill with a medium or an index of refraction. Where they overlap, the one of
 * highest rank counts. */
#ifndef SCENE_SOLIDS_H
#define SCENE_SOLIDS_H

#include "scene/builder.h"
#include "scene/hull.h"

typedef struct {
    Hull hull;
    GPtrArray *skins; /* of Skin, one for each of the hull's shapes */
    Definition *medium;
    const sheaf_smooth_dielectric *glass; /* NULL if it does not refract */
    bool fixed;                           /* its shapes keep the sides that they were given */
    int priority;
    unsigned depth; /* the solids whose boxes hold its own */
    size_t rank;
} Solid;

struct Solids {
    GArray *all;  /* of Solid, by rising rank */
    Boxes *index; /* of their reach */
};

/* The solids that decide a point's medium and its index; each may be NULL. */
typedef struct {
    const Solid *filling, *refracting;
} Occupants;

Solids *solids_new(const GArray *skins);
GPtrArray *solids_near(const Solids *solids, Box box);
void occupy(Occupants *occupants, const Solid *solid);
/* Thread-safe where the hulls are prepared. `ignored` may be NULL. */
Occupants occupants_at(const Solids *solids, sheaf_vec3 point, const Solid *ignored);

#endif
