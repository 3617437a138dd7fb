/* Two halves of a path that both disperse join only if they have one wavelength, so a pass has just a few. */
#ifndef SPLAT_HEROES_H
#define SPLAT_HEROES_H

#include <sheaf/maths/spectrum.h>

#include "aim.h"

enum { HEROES = 3, WHITE = HEROES };

static inline uint32_t hero_offered(const sheaf_walk *walk, size_t i) {
    return (walk->stream[i] % HEROES + walk->index[i] % HEROES) % HEROES;
}

/* WHITE unless the lane has dispersed. */
static inline uint32_t hero_taken(const sheaf_walk *walk, size_t i) {
    return walk->ray.moment.wavelength[i] > 0 ? hero_offered(walk, i) : WHITE;
}

/* One of each colour. */
static inline void offer_heroes(const sheaf_job *job, sheaf_walk *walk) {
    float u = sheaf_random(job->stream, job->pass, DRAW_HERO).x;
    float heroes[HEROES];
    for (size_t k = 0; k < HEROES; k++)
        heroes[k] = sheaf_draw_wavelength(((float)k + u) / HEROES);
    for (size_t i = 0; i < walk->ray.count; i++)
        walk->ray.moment.wavelength[i] = -heroes[hero_offered(walk, i)];
}

/* By the light's hero: its factor for lane i of a camera walk. If that has dispersed too, it meets one light
 * path in HEROES, and already has the tint. */
static inline void match_heroes(const sheaf_walk *walk, size_t i, sheaf_vec3 factor[HEROES + 1]) {
    uint32_t hero = hero_taken(walk, i);
    for (uint32_t k = 0; k <= HEROES; k++)
        factor[k] = vec3_all(hero == WHITE || k == WHITE ? 1 : 0);
    if (hero == WHITE)
        return;
    sheaf_vec3 tint = sheaf_tint(walk->ray.moment.wavelength[i]);
    factor[hero] =
        vec3_of(sheaf_ratio(HEROES, tint.x), sheaf_ratio(HEROES, tint.y), sheaf_ratio(HEROES, tint.z));
}

#endif
