/* Builds a map: begin, then fill and seal the crates of each round, then sort every part. */
#ifndef RENDER_MAPPING_H
#define RENDER_MAPPING_H

#include "transport/map.h"

Map *map_new(void);
void map_free(Map *map);

/* Forgets all that it held. */
void map_begin(Map *map, uint32_t first, uint32_t wanted);

/* Once it is sorted. */
size_t map_bytes(const Map *map);

/* Returns the number of the round's crates, or 0 if the map has all its paths or is full. */
unsigned map_next_round(Map *map);

static inline Crate *map_crate(const Map *map, size_t in_round) {
    return map->crates->pdata[map->round + in_round];
}

void crate_seal(Crate *crate);

/* For each of the MAP_PARTS. */
void map_sort_part(Map *map, size_t part);

/* Instead of sorting: begin a pile, and then pile each of the used crates. */
void map_begin_pile(Map *map, size_t index_size);
void map_pile_crate(Map *map, size_t index);

/* Of all its light paths. */
double map_work(const Map *map);

#endif
