/* Which routes, and which crossings, belong to the job. Its automaton reads paths from the eye, so the
 * light's side of each is read backward. */
#include <sheaf/maths/chain.h>

#include "transport/members/queue.h"

enum { LONGEST_PATTERN = 64 };

static const uint32_t MIRROR = SHEAF_BIT(SHEAF_FLAT_MIRROR);

/* The events that may come before any one meeting with a ball. */
static uint32_t before_ball(const sheaf_ownership *own, uint32_t state) {
    uint32_t events = own->ahead[sheaf_after(own, state, SHEAF_BALL_REFLECT)];
    state = sheaf_after(own, state, SHEAF_BALL_TRANSMIT);
    for (int chords = 1; chords < LONGEST_PATTERN; chords++) {
        events |= own->ahead[sheaf_after(own, state, SHEAF_BALL_TRANSMIT)];
        if (sheaf_after(own, state, SHEAF_BALL_INTERNAL) == state)
            return events;
        state = sheaf_after(own, state, SHEAF_BALL_INTERNAL);
    }
    return events | own->later[state];
}

size_t find_routes(sheaf_job *job, const sheaf_walk *walk, Route *routes) {
    const sheaf_ownership *own = job->own;
    uint32_t last = 0;
    uint32_t earlier[2] = {0}; /* than a ball, without and with a mirror after it */
    size_t count = row_is_alike(walk->state, walk->ray.count) ? 1 : walk->ray.count;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t fog = SHEAF_NEAR_FOG; fog <= SHEAF_FOG && (!i || walk->state[i] != walk->state[i - 1]);
             fog++) {
            uint32_t state = sheaf_after(own, walk->state[i], fog);
            last |= own->ahead[state];
            earlier[0] |= own->ahead[state] & SHEAF_ANY_BALL ? before_ball(own, state) : 0;
            earlier[1] |=
                own->ahead[state] & MIRROR ? before_ball(own, sheaf_after(own, state, SHEAF_FLAT_MIRROR)) : 0;
        }
    }
    const struct {
        Route route;
        bool possible; /* by the events before its ball */
    } all[MOST_ROUTES] = {
        {{SHEAF_STRAIGHT, .last = SHEAF_ANY_LIGHT}, true},
        {{SHEAF_BY_BALL, false, false, SHEAF_ANY_BALL}, earlier[0] & SHEAF_ANY_LIGHT},
        {{SHEAF_BY_BALL, true, false, SHEAF_ANY_BALL}, earlier[0] & MIRROR},
        {{SHEAF_BY_BALL, false, true, MIRROR}, earlier[1] & SHEAF_ANY_LIGHT},
        {{SHEAF_BY_BALL, true, true, MIRROR}, earlier[1] & MIRROR},
        {{SHEAF_BY_CHAIN, false, false, SHEAF_ANY_BALL}, earlier[0] & SHEAF_ANY_BALL},
        {{SHEAF_BY_CHAIN, false, true, MIRROR}, earlier[1] & SHEAF_ANY_BALL},
        {{SHEAF_BY_SURFACE, .last = SHEAF_BIT(SHEAF_ROUGH)}, true},
        {{SHEAF_BY_PHOTON, .last = SHEAF_ANY_SPECULAR | SHEAF_BIT(SHEAF_ROUGH)}, true},
    };
    size_t found = 0;
    for (size_t k = 0; k < MOST_ROUTES; k++)
        if (last & all[k].route.last && all[k].possible && is_served(job, all[k].route))
            routes[found++] = all[k].route;
    return found;
}

/* The length of the meeting with a ball that the events begin with, or 0. */
static size_t ball_events(const uint8_t *events, size_t count) {
    if (events[0] != SHEAF_BALL_TRANSMIT)
        return events[0] == SHEAF_BALL_REFLECT;
    size_t inner = 1;
    while (inner < count && events[inner] == SHEAF_BALL_INTERNAL)
        inner++;
    return inner < count && events[inner] == SHEAF_BALL_TRANSMIT ? inner + 1 : 0;
}

Route route_of(const uint8_t *events, size_t count) {
    if (!count)
        return (Route){SHEAF_STRAIGHT};
    bool before = events[0] == SHEAF_FLAT_MIRROR;
    bool after = events[count - 1] == SHEAF_FLAT_MIRROR;
    size_t balls = 0;
    for (size_t at = before, length = 0; at + after < count; at += length, balls++)
        if (!(length = ball_events(events + at, count - after - at)))
            return (Route){SHEAF_BY_PHOTON};
    if (balls == 1 || (balls > 1 && !before))
        return (Route){balls == 1 ? SHEAF_BY_BALL : SHEAF_BY_CHAIN, before, after};
    return (Route){SHEAF_BY_PHOTON};
}

/* A path so far. */
typedef struct {
    uint32_t state, depth;
} Reading;

static Reading read_event(const sheaf_job *job, Reading reading, uint32_t event) {
    return (Reading){sheaf_after(job->own, reading.state, event), reading.depth + 1};
}

static Reading read_ball(const sheaf_job *job, Reading reading, uint32_t chords) {
    if (chords > DEEPEST_PATH)
        return (Reading){0};
    reading = read_event(job, reading, chords ? SHEAF_BALL_TRANSMIT : SHEAF_BALL_REFLECT);
    for (; chords; chords--)
        reading = read_event(job, reading, chords > 1 ? SHEAF_BALL_INTERNAL : SHEAF_BALL_TRANSMIT);
    return reading;
}

static Reading read_fog(const sheaf_job *job, const Sights *sights, size_t segment, bool near) {
    return read_event(job, (Reading){sights->state[segment], sights->depth[segment]},
                      near ? SHEAF_NEAR_FOG : SHEAF_FOG);
}

static bool ends_at(const sheaf_job *job, Reading reading, int32_t light) {
    return sheaf_counts_depth(job->scene, reading.depth) && (uint32_t)light < job->scene->light_count &&
           sheaf_owns(job->own, reading.state, job->scene->lights[light].event);
}

void bound_crossings(const sheaf_job *job, Queue *queue) {
    const sheaf_segments *segments = &queue->segments;
    Sights *sights = &queue->sights;
    const uint32_t count = segments->count;
    const bool any = queue->route.way != SHEAF_STRAIGHT;
    const bool alike = any || (row_is_alike(sights->state, count) && row_is_alike(sights->depth, count) &&
                               row_is_alike(segments->light, count));
    const bool near = any || ends_at(job, read_fog(job, sights, 0, true), segments->light[0]);
    const bool other = any || ends_at(job, read_fog(job, sights, 0, false), segments->light[0]);
    memcpy(sights->to, other ? segments->length : sights->border, sizeof sights->to);
    SHEAF_LANES(i, count)
        sights->from[i] = sights->border[i] * (near ? 0.0F : 1.0F);
    for (size_t i = 0; i < (alike ? 0 : count); i++) {
        sights->from[i] =
            ends_at(job, read_fog(job, sights, i, true), segments->light[i]) ? 0 : sights->border[i];
        sights->to[i] = ends_at(job, read_fog(job, sights, i, false), segments->light[i])
                            ? segments->length[i]
                            : sights->border[i];
    }
}

bool owns_crossing(const sheaf_job *job, const Queue *queue, const sheaf_crossings *crossings, size_t i) {
    const Route route = queue->route;
    size_t segment = (size_t)crossings->segment[i];
    Reading reading =
        read_fog(job, &queue->sights, segment, crossings->distance[i] < queue->sights.border[segment]);
    if (route.after)
        reading = read_event(job, reading, SHEAF_FLAT_MIRROR);
    if (route.way == SHEAF_BY_BALL) {
        reading = read_ball(job, reading, (uint32_t)crossings->chords[i]);
    } else if (route.way == SHEAF_BY_CHAIN) {
        for (uint32_t link = MIN((uint32_t)crossings->chords[i], DEEPEST_PATH); link--;)
            reading =
                read_ball(job, reading, (uint32_t)sheaf_chain_chords(queue->segments.shared[segment], link));
    } else if (route.way != SHEAF_STRAIGHT) {
        const Photons *photons = queue->photons;
        size_t lane = (size_t)photons->lane[segment];
        if (route.way == SHEAF_BY_SURFACE)
            reading = read_event(job, reading, SHEAF_ROUGH);
        for (uint32_t depth = photons->walk.depth[lane]; depth; depth--)
            reading = read_event(job, reading, photons->trail[photons->walk.lane[lane]][depth]);
    }
    if (route.before)
        reading = read_event(job, reading, SHEAF_FLAT_MIRROR);
    return ends_at(job, reading,
                   crossings->gives & SHEAF_GIVES_LIGHT ? crossings->light[i]
                                                        : queue->segments.light[segment]);
}
