/* Finds what has moved since the memory last saw the scene. Only the pairs of a receiver and an emitter that
 * it can have changed lose their trust, and their values stay as controls. */
#include <stdlib.h>

#include "residual.h"

enum { MOST_BOXES = 32 }; /* more are merged */

/* Of a coordinate. A lamp stands off its wall by a few roundings, which change with the eye's place. */
static const float SLACK = 16 * SHEAF_ROUNDING;
static const float LEAST_TURN = 0.01F;

typedef struct {
    sheaf_vec3 low, high;
} Box;

typedef struct SHEAF_ALIGNED {
    sheaf_vec3s low, high;
    int32_t moved[SHEAF_BATCH];
} Lamps;

typedef struct {
    const sheaf_scene *scene;
    uint32_t count;
    Box boxes[MOST_BOXES]; /* where bodies were, and where they are */
    bool *moved;           /* by body */
    Lamps *lamps;          /* by bank */
    bool any_lamp;
} Moves;

static Box box_of(const sheaf_scene *scene, const Pose *pose) {
    return (Box){dvec3_narrow(dvec3_sub(pose->low, scene->eye)),
                 dvec3_narrow(dvec3_sub(pose->high, scene->eye))};
}

/* Brings the pose up to date, and returns whether that changed it by more than rounding. */
static bool follow(const sheaf_scene *scene, Pose *pose, Box box, sheaf_vec3 facing) {
    const Box before = box_of(scene, pose);
    const float slack = SLACK * vec3_largest(vec3_max(vec3_abs(box.low), vec3_abs(box.high)));
    const float shift = vec3_largest(
        vec3_max(vec3_abs(vec3_sub(box.low, before.low)), vec3_abs(vec3_sub(box.high, before.high))));
    if (shift <= slack + pose->slack && vec3_length(vec3_sub(facing, pose->facing)) <= LEAST_TURN)
        return false;
    *pose = (Pose){dvec3_add(vec3_widen(box.low), scene->eye), dvec3_add(vec3_widen(box.high), scene->eye),
                   facing, slack};
    return true;
}

static Box join(Box a, Box b) {
    return (Box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static float growth(Box box, Box more) {
    Box both = join(box, more);
    return vec3_sum(vec3_sub(both.high, both.low)) - vec3_sum(vec3_sub(box.high, box.low));
}

static void add_box(Moves *moves, Box box) {
    if (moves->count < MOST_BOXES) {
        moves->boxes[moves->count++] = box;
        return;
    }
    Box *best = moves->boxes;
    for (Box *other = best + 1; other < moves->boxes + MOST_BOXES; other++)
        best = growth(*other, box) < growth(*best, box) ? other : best;
    *best = join(*best, box);
}

static void follow_bodies(const Residual *residual, Pose *poses, Moves *moves) {
    for (uint32_t k = 0; k < residual->body_count; k++) {
        const Body *body = &residual->bodies[k];
        const Box before = box_of(moves->scene, &poses[k]), now = {body->shape->low, body->shape->high};
        moves->moved[k] =
            follow(moves->scene, &poses[k], now, vec3_add(body->axes.row[0], body->axes.row[1]));
        if (moves->moved[k]) {
            add_box(moves, before);
            add_box(moves, now);
        }
    }
}

/* One that is dark now is taken to be where it last shone. */
static void follow_emitters(const Residual *residual, Pose *poses, Moves *moves) {
    for (size_t id = 0; id < moves->scene->light_ids; id++) {
        const Bank *bank = &residual->banks[id / SHEAF_BATCH];
        Lamps *lamps = &moves->lamps[id / SHEAF_BATCH];
        const size_t i = id % SHEAF_BATCH;
        const sheaf_source *source = bank->event[i] ? &moves->scene->lights[bank->light[i]] : NULL;
        lamps->moved[i] = source && follow(moves->scene, &poses[id], (Box){source->low, source->high},
                                           vec3_at(&bank->axis, i));
        moves->any_lamp |= lamps->moved[i];
        vec3_put(&lamps->low, i, box_of(moves->scene, &poses[id]).low);
        vec3_put(&lamps->high, i, box_of(moves->scene, &poses[id]).high);
    }
}

/* Narrows a span of t to where a quantity that runs from `start` at 0 to `end` at 1 is not positive. */
SHEAF_INLINE sheaf_pair narrow(sheaf_pair span, float start, float end) {
    const float root = end > 0 && start > 0 ? 2 : start / (start - end);
    return (sheaf_pair){sheaf_max(start > 0 ? root : 0, span.x), sheaf_min(end > 0 ? root : 1, span.y)};
}

SHEAF_INLINE sheaf_pair narrow3(sheaf_pair span, sheaf_vec3 start, sheaf_vec3 end) {
    return narrow(narrow(narrow(span, start.x, end.x), start.y, end.y), start.z, end.z);
}

/* Whether any line from one box to another meets a third. */
SHEAF_INLINE bool lies_between(Box from, Box to, Box box) {
    sheaf_pair span = narrow3((sheaf_pair){0, 1}, vec3_sub(from.low, box.high), vec3_sub(to.low, box.high));
    span = narrow3(span, vec3_sub(box.low, from.high), vec3_sub(box.low, to.high));
    return span.x <= span.y;
}

static uint32_t revoke(const Moves *moves, Box cube, bool moved, const Lamps *lamps, uint32_t count,
                       uint8_t *trust) {
    SHEAF_ALIGNED int32_t stale[SHEAF_BATCH];
    SHEAF_LANES(i, count)
        stale[i] = lamps->moved[i] | moved;
    for (size_t k = 0; !moved && k < moves->count; k++) {
        const Box box = moves->boxes[k];
        SHEAF_LANES(i, count)
            stale[i] |= lies_between(cube, (Box){vec3_at(&lamps->low, i), vec3_at(&lamps->high, i)}, box);
    }
    uint32_t revoked = 0;
    for (size_t i = 0; i < count; i++) {
        revoked += (uint32_t)(stale[i] & (trust[i] != 0));
        trust[i] &= (uint8_t)(stale[i] - 1);
    }
    return revoked;
}

static void revoke_all(const Residual *residual, const Moves *moves, Store *store) {
    for (size_t k = 0; k < store->count; k++) {
        const Receiver *receiver = receiver_in(store, k);
        const sheaf_vec3 centre = receiver_centre(residual, receiver->key);
        const sheaf_vec3 reach = vec3_all(ldexpf(0.87F, receiver->key.level)); /* half its diagonal */
        for (uint32_t first = 0, left = store->emitters; left; first += SHEAF_BATCH) {
            const uint32_t count = left < SHEAF_BATCH ? left : SHEAF_BATCH;
            store->revoked += revoke(moves, (Box){vec3_sub(centre, reach), vec3_add(centre, reach)},
                                     moves->moved[receiver->key.body], &moves->lamps[first / SHEAF_BATCH],
                                     count, rows_of(receiver, store->emitters).trust + first);
            left -= count;
        }
    }
}

bool follow_moves(const Residual *residual, Store *store) {
    Moves moves = {.scene = residual->scene,
                   .moved = calloc(store->bodies + 1, sizeof(bool)),
                   .lamps =
                       aligned_alloc(_Alignof(Lamps), (store->emitters / SHEAF_BATCH + 1) * sizeof(Lamps))};
    const bool fits = moves.moved && moves.lamps;
    store->revoked = 0;
    if (fits) {
        follow_bodies(residual, store->poses, &moves);
        follow_emitters(residual, store->poses + store->bodies, &moves);
    }
    if (moves.count || moves.any_lamp)
        revoke_all(residual, &moves, store);
    free(moves.moved);
    free(moves.lamps);
    return fits;
}
