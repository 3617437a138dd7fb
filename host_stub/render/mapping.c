#include "render/mapping.h"

#include <string.h>

enum {
    CRATE_PATHS = 2 * SHEAF_BATCH,
    FIRST_CRATES = 16,
    ROUND_GROWTH = 16,
    MOST_CRATES = 16384,
    FULL_BYTES = 128 << 20,
};

typedef struct {
    const Pin *first, *end;
} Run;

static void crate_free(void *data) {
    Crate *crate = data;
    g_byte_array_unref(crate->bytes);
    g_array_unref(crate->pins);
    g_free(crate);
}

Map *map_new(void) {
    Map *map = g_new0(Map, 1);
    map->piled = g_byte_array_new();
    map->crates = g_ptr_array_new_with_free_func(crate_free);
    for (MapPart *part = map->parts; part < map->parts + MAP_PARTS; part++)
        *part =
            (MapPart){0, g_array_new(false, false, sizeof(uint32_t)), g_array_new(false, false, sizeof(Pin))};
    return map;
}

void map_free(Map *map) {
    for (MapPart *part = map->parts; part < map->parts + MAP_PARTS; part++) {
        g_array_unref(part->starts);
        g_array_unref(part->pins);
    }
    g_ptr_array_unref(map->crates);
    g_byte_array_unref(map->piled);
    g_aligned_free(map->pile.index);
    g_free(map);
}

void map_begin(Map *map, uint32_t first, uint32_t wanted) {
    map->first = first;
    map->wanted = MIN(wanted, (uint32_t)MOST_CRATES * CRATE_PATHS);
    map->paths = map->round = map->used = 0;
}

static void open_crate(Map *map) {
    if (map->used == map->crates->len) {
        Crate empty = {.bytes = g_byte_array_new(), .pins = g_array_new(false, false, sizeof(Pin))};
        g_ptr_array_add(map->crates, g_memdup2(&empty, sizeof empty));
    }
    Crate *crate = map->crates->pdata[map->used++];
    crate->first = map->first + map->paths;
    crate->count = MIN(CRATE_PATHS, map->wanted - map->paths);
    g_byte_array_set_size(crate->bytes, 0);
    g_array_set_size(crate->pins, 0);
    map->paths += crate->count;
}

size_t map_bytes(const Map *map) {
    size_t bytes = 0;
    for (unsigned k = 0; k < map->used; k++) {
        const Crate *crate = map->crates->pdata[k];
        bytes += crate->bytes->len + 2 * sizeof(Pin) * crate->pins->len;
    }
    return bytes;
}

/* Each round fills what room is left, at the rate of those before. */
unsigned map_next_round(Map *map) {
    size_t bytes = 1 + map_bytes(map);
    size_t used = map->used;
    size_t end = used ? MIN(used * FULL_BYTES / bytes, used * ROUND_GROWTH) : FIRST_CRATES;
    map->round = map->used;
    while (map->used < end && map->paths < map->wanted)
        open_crate(map);
    return map->used - map->round;
}

/* A stable counting sort by the bits of the key from `shift` on. `starts` has one more than `buckets`. */
static void sort_pins(const Run *runs, size_t count, unsigned shift, uint32_t buckets, uint32_t *starts,
                      Pin *sorted) {
    uint32_t *next = memset(starts, 0, (buckets + 1) * sizeof *starts);
    next++;
    for (const Run *run = runs; run < runs + count; run++)
        for (const Pin *pin = run->first; pin < run->end; pin++)
            next[(pin->key >> shift) & (buckets - 1)]++;
    for (uint32_t bucket = 0, before = 0; bucket < buckets; bucket++) {
        uint32_t size = next[bucket];
        next[bucket] = before;
        before += size;
    }
    for (const Run *run = runs; run < runs + count; run++)
        for (const Pin *pin = run->first; pin < run->end; pin++)
            sorted[next[(pin->key >> shift) & (buckets - 1)]++] = *pin;
}

void crate_seal(Crate *crate) {
    size_t count = crate->pins->len;
    g_autofree Pin *loose = g_new(Pin, count + 1);
    for (size_t k = 0; k < count; k++) {
        loose[k] = g_array_index(crate->pins, Pin, k);
        loose[k].record = crate->bytes->data + loose[k].offset;
    }
    sort_pins(&(Run){loose, loose + count}, 1, MAP_PART_SHIFT, MAP_PARTS, crate->starts,
              (Pin *)crate->pins->data);
}

void map_sort_part(Map *map, size_t part) {
    g_autofree Run *runs = g_new(Run, map->used);
    size_t count = 0;
    uint32_t pins = 0;
    for (unsigned k = 0; k < map->used; k++) {
        const Crate *crate = map->crates->pdata[k];
        uint32_t size = crate->starts[part + 1] - crate->starts[part];
        if (!size)
            continue;
        const Pin *first = &g_array_index(crate->pins, Pin, crate->starts[part]);
        runs[count++] = (Run){first, first + size};
        pins += size;
    }
    MapPart *sorted = &map->parts[part];
    sorted->buckets = MAX(1U << g_bit_storage(pins), CELLS_AROUND);
    g_array_set_size(sorted->starts, sorted->buckets + 1);
    g_array_set_size(sorted->pins, pins);
    sort_pins(runs, count, 0, sorted->buckets, (uint32_t *)sorted->starts->data, (Pin *)sorted->pins->data);
}

void map_begin_pile(Map *map, size_t index_size) {
    size_t size = 0;
    for (unsigned k = 0; k < map->used; k++) {
        Crate *crate = map->crates->pdata[k];
        crate->place = size;
        size += crate->bytes->len;
    }
    g_byte_array_set_size(map->piled, (guint)size);
    void *index = map->pile.index;
    if (index_size > map->index_size) {
        g_aligned_free(index);
        index = g_aligned_alloc0(index_size / 64 + 1, 64, 64);
        map->index_size = index_size;
    }
    map->pile = (sheaf_pile){map->piled->data, map->piled->len, map->paths, index};
}

void map_pile_crate(Map *map, size_t index) {
    const Crate *crate = map->crates->pdata[index];
    if (crate->bytes->len)
        memcpy(map->piled->data + crate->place, crate->bytes->data, crate->bytes->len);
}

double map_work(const Map *map) {
    double work = 0;
    for (unsigned k = 0; k < map->used; k++)
        work += ((const Crate *)map->crates->pdata[k])->work;
    return work;
}
