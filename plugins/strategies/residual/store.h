/* The world memory: how much of each emitter each receiver sees. Its bytes are a Store, the poses of bodies
 * and then of emitters, the receivers in the order in which they were met, and a hash table that no file
 * keeps. */
#ifndef RESIDUAL_STORE_H
#define RESIDUAL_STORE_H

#include <sheaf/maths/vec3.h>
#include <sheaf/memory.h>

#define FULLY_VISIBLE 65535
#define SLOPE_UNIT 8192

/* A receiver's id: the part of a body's surface that lies in one cube and faces one way. */
typedef struct {
    int32_t x, y, z;
    uint32_t body;
    int16_t level;   /* the cube's edge is 2^level */
    uint16_t facing; /* one of six */
} Key;

typedef struct {
    Key key;
    uint32_t epoch; /* in which it was last seen */
    uint16_t rows[];
} Receiver;

/* Its rows, by emitter. */
typedef struct {
    uint16_t *visibility;
    int16_t
        *slope[2];  /* of the visibility, along each of the uniform numbers that pick a point of the light */
    uint8_t *trust; /* the number of rays that those are trusted to stand for */
} Rows;

/* In the scene's world. */
typedef struct {
    sheaf_dvec3 low, high;
    sheaf_vec3 facing;
    float slack; /* rounding */
} Pose;

typedef struct {
    uint32_t bodies, emitters;
    uint32_t count, capacity; /* of receivers */
    uint32_t epoch;           /* counts renders */
    uint32_t conflicts;       /* receivers that lost all trust in this epoch, by what their rays found */
    uint64_t revoked;         /* pairs that lost it as the epoch began, by what had moved */
    Pose poses[];
} Store;

/* A job's notes are of these. */
typedef struct {
    uint16_t emitter;
    uint8_t visibility; /* up to 255 */
    uint8_t place;      /* those two numbers, in sixteenths */
} Observation;

typedef struct {
    Key key;
    uint32_t count;
    Observation observations[];
} Sighting;

/* Room for whole vectors. */
SHEAF_INLINE size_t row_width(uint32_t emitters) {
    return ((size_t)emitters + 15) / 16 * 16;
}

SHEAF_INLINE size_t receiver_bytes(uint32_t emitters) {
    return sizeof(Receiver) + 7 * row_width(emitters);
}

SHEAF_INLINE Receiver *receiver_in(const Store *store, size_t index) {
    return (Receiver *)((char *)&store->poses[(size_t)store->bodies + store->emitters] +
                        index * receiver_bytes(store->emitters));
}

SHEAF_INLINE Rows rows_of(const Receiver *receiver, uint32_t emitters) {
    uint16_t *first = (uint16_t *)receiver->rows;
    const size_t width = row_width(emitters);
    return (Rows){
        first, {(int16_t *)first + width, (int16_t *)first + 2 * width}, (uint8_t *)(first + 3 * width)};
}

SHEAF_INLINE bool keys_equal(const Key *a, const Key *b) {
    return !memcmp(a, b, sizeof *a);
}

uint32_t key_hash(const Key *key);
const Receiver *recall(const Store *store, const Key *key); /* or NULL */

extern const sheaf_keeper keeper;

#endif
