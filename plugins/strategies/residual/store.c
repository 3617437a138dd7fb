/* Keeps the world memory: its table, its budget, and what it learns from rays. */
#include <stdio.h>

#include "residual.h"

enum {
    FIRST_CAPACITY = 256,
    SLOTS = 2, /* of the hash table, to a receiver */
    MOST_TRUST = 255,
    SETTLED = 8,    /* rays, after which a contrary one is a conflict, */
    DOUBTED = 4,    /* and leaves so much trust */
    CONFLICTS = 4,  /* in one sighting, at least, that revoke the whole receiver */
    CONFLICT_IN = 5 /* settled pairs, at least: by chance it is about one in a hundred */
};

static const float PRIOR = 0.3F; /* in rays: the weight of a value without trust */
static const float SLOPE_PRIOR = 8;
static const float STEEPEST = 1.5F * SLOPE_UNIT;
static const float CONTRARY = 0.97F;
static const double MEBIBYTE = 1 << 20;

uint32_t key_hash(const Key *key) {
    return sheaf_hash((uint32_t)key->x * 0x9e3779b1U + (uint32_t)key->y * 0x85ebca77U +
                      (uint32_t)key->z * 0xc2b2ae3dU + key->body * 0x27d4eb2fU +
                      ((uint32_t)key->level * 8 + key->facing) * 0x165667b1U);
}

static size_t bytes_before(const Store *store, size_t index) {
    return sizeof *store + ((size_t)store->bodies + store->emitters) * sizeof(Pose) +
           index * receiver_bytes(store->emitters);
}

/* It holds the receiver's index plus 1, or 0. The capacity must not be 0. */
static uint32_t *slot_for(const Store *store, const Key *key) {
    uint32_t *table = (uint32_t *)receiver_in(store, store->capacity);
    const size_t slots = (size_t)SLOTS * store->capacity;
    size_t k = (uint64_t)key_hash(key) * slots >> 32U;
    while (table[k] && !keys_equal(&receiver_in(store, table[k] - 1)->key, key))
        k = k + 1 < slots ? k + 1 : 0;
    return &table[k];
}

const Receiver *recall(const Store *store, const Key *key) {
    uint32_t found = store->capacity ? *slot_for(store, key) : 0;
    return found ? receiver_in(store, found - 1) : NULL;
}

static uint32_t most_receivers(const Residual *residual, const Store *store) {
    double room = residual->budget * MEBIBYTE - (double)bytes_before(store, 0);
    return (uint32_t)fmax(room / (double)(receiver_bytes(store->emitters) + SLOTS * sizeof(uint32_t)), 0);
}

static size_t table_bytes(uint32_t capacity) {
    return (size_t)SLOTS * capacity * sizeof(uint32_t);
}

static bool reserve(sheaf_memory *memory, uint32_t capacity) {
    const size_t table = table_bytes(capacity);
    if (!memory->resize(memory, bytes_before(memory->bytes, capacity) + table))
        return false;
    Store *store = memory->bytes;
    store->capacity = capacity;
    memset(receiver_in(store, capacity), 0, table);
    for (uint32_t k = 0; k < store->count; k++)
        *slot_for(store, &receiver_in(store, k)->key) = k + 1;
    memory->kept = bytes_before(store, store->count);
    return true;
}

/* NULL if it is new and the budget is spent. */
static Receiver *admit(const Residual *residual, sheaf_memory *memory, const Key *key) {
    Store *store = memory->bytes;
    Receiver *receiver = (Receiver *)recall(store, key);
    if (receiver)
        return receiver;
    if (store->count == store->capacity) {
        double capacity = fmin(fmax(2.0 * store->count, FIRST_CAPACITY), most_receivers(residual, store));
        if (capacity <= store->count || !reserve(memory, (uint32_t)capacity))
            return NULL;
        store = memory->bytes;
    }
    receiver = receiver_in(store, store->count);
    memset(receiver, 0, receiver_bytes(store->emitters));
    receiver->key = *key;
    for (size_t k = 0; k < row_width(store->emitters); k++)
        rows_of(receiver, store->emitters).visibility[k] = FULLY_VISIBLE / 2;
    *slot_for(store, key) = ++store->count;
    memory->kept = bytes_before(store, store->count);
    return receiver;
}

static bool is_sure(Rows rows, size_t emitter) {
    return (rows.trust[emitter] >= SETTLED) &
           (fabsf((float)rows.visibility[emitter] / FULLY_VISIBLE - 0.5F) > CONTRARY - 0.5F);
}

static float miss(Rows rows, Observation seen) {
    return (float)seen.visibility / UINT8_MAX - (float)rows.visibility[seen.emitter] / FULLY_VISIBLE;
}

/* A ray that slips past an edge contradicts a mean now and then. Many at once show that the world is another.
 */
static bool is_in_conflict(Rows rows, const Sighting *sighting) {
    uint32_t tests = 0, conflicts = 0;
    for (size_t k = 0; k < sighting->count; k++) {
        const bool sure = is_sure(rows, sighting->observations[k].emitter);
        tests += sure;
        conflicts += sure & (fabsf(miss(rows, sighting->observations[k])) > CONTRARY);
    }
    return conflicts >= CONFLICTS && conflicts * CONFLICT_IN >= tests;
}

/* A running mean, and a step of least squares for its slopes. */
static void observe(Rows rows, Observation seen) {
    const size_t k = seen.emitter;
    const float off = miss(rows, seen);
    const int32_t rays = (rows.trust[k] >= SETTLED) & (fabsf(off) > CONTRARY) ? DOUBTED : rows.trust[k];
    const float u[] = {((float)(seen.place >> 4U) - 7.5F) / 16, ((float)(seen.place & 15U) - 7.5F) / 16};
    const float left = SLOPE_UNIT * off - (float)rows.slope[0][k] * u[0] - (float)rows.slope[1][k] * u[1];
    const float step = rays ? 12 * left / ((float)rays + SLOPE_PRIOR) : 0;
    for (size_t axis = 0; axis < 2; axis++)
        rows.slope[axis][k] =
            (int16_t)sheaf_clamp((float)rows.slope[axis][k] + step * u[axis], -STEEPEST, STEEPEST);
    rows.visibility[k] = (uint16_t)(int32_t)((float)rows.visibility[k] +
                                             FULLY_VISIBLE * off / ((float)rays + 1 + PRIOR) + 0.49F);
    rows.trust[k] = (uint8_t)(rays + (rays < MOST_TRUST));
}

static void revise(Store *store, Receiver *receiver, const Sighting *sighting) {
    const Rows rows = rows_of(receiver, store->emitters);
    receiver->epoch = store->epoch;
    if (is_in_conflict(rows, sighting)) {
        memset(rows.trust, 0, store->emitters);
        store->conflicts++;
    }
    for (size_t k = 0; k < sighting->count; k++)
        observe(rows, sighting->observations[k]);
}

static void learn(const void *self, sheaf_memory *memory, const void *notes, size_t length) {
    for (size_t done = 0; done < length;) {
        const Sighting *sighting = (const Sighting *)((const char *)notes + done);
        Receiver *receiver = admit(self, memory, &sighting->key);
        if (receiver)
            revise(memory->bytes, receiver, sighting);
        done += sizeof *sighting + sighting->count * sizeof(Observation);
    }
}

static uint32_t count_younger(const Store *store, uint32_t age) {
    uint32_t count = 0;
    for (size_t k = 0; k < store->count; k++)
        count += store->epoch - receiver_in(store, k)->epoch <= age;
    return count;
}

/* Forgets what has long been out of sight, until a quarter of the budget is free or only the last render's
 * receivers are left. */
static void make_room(Store *store, uint32_t most) {
    const uint32_t goal = most - most / 4;
    if (store->count <= goal)
        return;
    uint32_t age = store->epoch, kept = 0;
    while (age && count_younger(store, age) > goal)
        age /= 2;
    int64_t spare = (int64_t)goal - count_younger(store, age);
    for (size_t k = 0; k < store->count && kept < most; k++)
        if (store->epoch - receiver_in(store, k)->epoch <= age || spare-- > 0)
            memmove(receiver_in(store, kept++), receiver_in(store, k), receiver_bytes(store->emitters));
    store->count = kept;
}

static bool is_sound(const Residual *residual, const sheaf_memory *memory) {
    const Store *store = memory->bytes;
    bool sound = memory->kept >= sizeof *store && store->bodies == residual->body_count &&
                 store->emitters == residual->scene->light_ids &&
                 memory->kept == bytes_before(store, store->count);
    for (size_t k = 0; sound && k < store->count; k++)
        sound = receiver_in(store, k)->key.body < store->bodies;
    return sound;
}

static bool is_whole(const void *self, const sheaf_memory *memory) {
    const Store *store = memory->bytes;
    if (!is_sound(self, memory) || store->count > store->capacity ||
        memory->length != bytes_before(store, store->capacity) + table_bytes(store->capacity))
        return false;
    const uint32_t *table = (const uint32_t *)receiver_in(store, store->capacity);
    size_t taken = 0;
    for (size_t k = 0; k < (size_t)SLOTS * store->capacity; k++) {
        if (table[k] > store->count)
            return false;
        taken += table[k] > 0;
    }
    return taken <= store->count;
}

static const char *open_store(const void *self, sheaf_memory *memory) {
    const Residual *residual = self;
    if (!memory->length) {
        const Store empty = {residual->body_count, residual->scene->light_ids};
        if (!memory->resize(memory, bytes_before(&empty, 0)))
            return "out of memory";
        memory->kept = memory->length;
        *(Store *)memset(memory->bytes, 0, memory->length) = empty;
    }
    if (!is_sound(residual, memory))
        return "its tables are damaged";
    Store *store = memory->bytes;
    make_room(store, most_receivers(residual, store));
    store->epoch++;
    store->conflicts = 0;
    return reserve(memory, store->count) && follow_moves(residual, memory->bytes) ? NULL : "out of memory";
}

static void describe(const sheaf_memory *memory, char *line, size_t room) {
    const Store *store = memory->bytes;
    (void)snprintf(
        line, room,
        "epoch %u, %u receivers of %u emitters in %.3g MiB; revoked %.0f pairs by moves, %u receivers "
        "by conflict",
        store->epoch, store->count, store->emitters, (double)memory->length / MEBIBYTE,
        (double)store->revoked, store->conflicts);
}

const sheaf_keeper keeper = {sizeof keeper, "sheaf.visibility/1", name_space, open_store, learn, describe,
                             is_whole};
