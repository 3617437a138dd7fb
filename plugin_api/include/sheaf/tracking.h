/* Unbiased flights through uneven fog, by residual ratio tracking.
 *
 * Between two bounds, a grey and even part of sigma_t, the control, dims the light in closed form. The rest
 * is measured at random points, and each takes its share of what is left. So fog that is nearly even costs
 * nearly nothing, and bounds that are loose cost time but not truth. */
#ifndef SHEAF_TRACKING_H
#define SHEAF_TRACKING_H

#include <sheaf/maths/random.h>
#include <sheaf/medium.h>
#include <sheaf/uneven.h>

#define SHEAF_MOST_STEPS                                                              \
    16384U /* of a flight. Then it overflows: the rest of its stretch counts as clear \
            */

/* The flights of a batch that have not ended, in any order:
 *
 *     for (sheaf_track_begin(&track, fog, flight); track.ray.count; sheaf_track_on(&track)) {
 *         sheaf_track_step(&track);   from ray.from to `to`
 *         sheaf_track_pass(&track);
 *     }
 */
typedef struct SHEAF_ALIGNED sheaf_track {
    const sheaf_uneven *fog;
    sheaf_flight *flight; /* each lane's transmittance goes here when it ends */
    uint32_t steps;
    sheaf_bounds ray;
    float length[SHEAF_BATCH];
    uint32_t lane[SHEAF_BATCH], seed[SHEAF_BATCH];
    sheaf_vec3s passed;        /* the transmittance up to ray.from */
    float latest[SHEAF_BATCH]; /* sigma_t at the last random point; negative before the first */
    float to[SHEAF_BATCH], control[SHEAF_BATCH];
    sheaf_vec3s
        taken; /* the share of the light that is lost at `to`; it may be negative if care is above 1 */
} sheaf_track;

/* The next of a seed's endless uniform numbers. */
SHEAF_INLINE float sheaf_draw(uint32_t *seed) {
    *seed += 0x9e3779b9U;
    return sheaf_uniform(sheaf_hash(*seed));
}

/* 1 for each colour that the fog dims, else 0. */
SHEAF_INLINE sheaf_vec3 sheaf_dimmed(const sheaf_uneven *fog) {
    return vec3_of(fog->most.x > 0 ? 1.0F : 0.0F, fog->most.y > 0 ? 1.0F : 0.0F,
                   fog->most.z > 0 ? 1.0F : 0.0F);
}

SHEAF_INLINE void sheaf_track_begin(sheaf_track *track, const sheaf_uneven *fog, sheaf_flight *flight) {
    const sheaf_vec3 dimmed = sheaf_dimmed(fog);
    const float extinction = fog->extinction;
    track->fog = fog;
    track->flight = flight;
    track->steps = 0;
    track->ray.count = flight->count;
    SHEAF_LANES(i, flight->count) {
        vec3_put(&track->ray.origin, i, vec3_at(&flight->origin, i));
        vec3_put(&track->ray.direction, i, vec3_at(&flight->direction, i));
        track->ray.from[i] = 0;
        track->length[i] = sheaf_min(flight->length[i], SHEAF_FAR); /* rounding may have passed it */
        track->lane[i] = (uint32_t)i;
        track->latest[i] = -1;
        track->seed[i] = flight->seed[i];
        vec3_put(&track->passed, i, dimmed);
        flight->extinction[i] = extinction;
    }
}

/* Goes to the next random point, or else to where the bounds or the stretch end. Thin fog is measured more
 * often than its bounds demand, since a point that took all the light would be most of the noise. With care,
 * the control rises from the lower bound, and with much it follows the fog. */
SHEAF_INLINE void sheaf_track_step(sheaf_track *track) {
    const sheaf_uneven *fog = track->fog;
    const float care = sheaf_max(track->flight->care, 1);
    const float lift = 0.4F * (1 - 1 / care);
    const float follow = sheaf_max(1 - 4 / care, 0);
    const uint32_t count = track->ray.count;
    sheaf_coefficients at;
    SHEAF_ALIGNED float spacing[SHEAF_BATCH]; /* mean; 0 where the step ends at no random point */
    fog->bound(fog, &track->ray);
    SHEAF_LANES(i, count) {
        float from = track->ray.from[i];
        float end = sheaf_min(track->ray.until[i], track->length[i]);
        float range = sheaf_max(track->ray.high[i] - track->ray.low[i], 0);
        float mean = 1 / (range * sheaf_max(care, sheaf_min(0.5F / (range * (end - from)), 8)));
        float next = from - sheaf_log(sheaf_draw(&track->seed[i])) * mean;
        spacing[i] = next < end ? mean : 0;
        track->to[i] = sheaf_min(next, end);
        float control = track->ray.low[i] + lift * range;
        float latest = sheaf_clamp(track->latest[i], track->ray.low[i], track->ray.high[i]);
        track->control[i] = control + (track->latest[i] < 0 ? 0 : follow) * (latest - control);
        vec3_put(&at.position, i,
                 vec3_step(vec3_at(&track->ray.origin, i), vec3_at(&track->ray.direction, i), track->to[i]));
    }
    uint32_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= sheaf_bits_of(spacing[i]);
    at.count = count;
    if (any)
        fog->measure(fog, &at);
    else
        memset(&at.sigma_t, 0, sizeof at.sigma_t);
    const float least = care > 1 ? -1 : 0; /* these two limits only take out rounding */
    SHEAF_LANES(i, count) {
        float sigma_t = vec3_mean(vec3_at(&at.sigma_t, i));
        track->latest[i] = spacing[i] > 0 ? sigma_t : track->latest[i];
        sheaf_vec3 share =
            vec3_scale(vec3_sub(vec3_at(&at.sigma_t, i), vec3_all(track->control[i])), spacing[i]);
        vec3_put(&track->taken, i,
                 vec3_of(sheaf_clamp(share.x, least, 1), sheaf_clamp(share.y, least, 1),
                         sheaf_clamp(share.z, least, 1)));
    }
    track->flight->work += (float)count * (6 + (any ? fog->work : 0));
}

/* What is left of lane i's light after the step. */
SHEAF_INLINE sheaf_vec3 sheaf_track_left(const sheaf_track *track, size_t i) {
    float through = sheaf_exp(-track->control[i] * (track->to[i] - track->ray.from[i]));
    return vec3_mul(vec3_scale(vec3_at(&track->passed, i), through),
                    vec3_sub(vec3_all(1), vec3_at(&track->taken, i)));
}

/* Dims the light by the step. Light that has become faint, and has further to go, plays roulette. */
SHEAF_INLINE void sheaf_track_pass(sheaf_track *track) {
    const float care = sheaf_max(track->flight->care, 1);
    const float faint = 0.1F / (care * care);
    SHEAF_LANES(i, track->ray.count) {
        sheaf_vec3 left = sheaf_track_left(track, i);
        float chance = track->to[i] < track->length[i] ? sheaf_min(vec3_largest(left) / faint, 1) : 1;
        vec3_put(&track->passed, i,
                 vec3_if(sheaf_draw(&track->seed[i]) < chance, vec3_scale(left, 1 / chance)));
    }
}

/* Ends the flights that are done. The last one takes the place of each. */
SHEAF_INLINE void sheaf_track_on(sheaf_track *track) {
    const sheaf_vec3 untouched = vec3_sub(vec3_all(1), sheaf_dimmed(track->fog));
    SHEAF_ALIGNED uint32_t going[SHEAF_BATCH];
    uint32_t ended[SHEAF_BATCH];
    uint32_t count = track->ray.count;
    uint32_t ends = 0;
    SHEAF_LANES(i, count) {
        going[i] = (uint32_t)(track->to[i] < track->length[i]) &
                   (uint32_t)(vec3_sum(vec3_at(&track->passed, i)) > 0);
        track->ray.from[i] = track->to[i];
    }
    if (++track->steps == SHEAF_MOST_STEPS) {
        for (size_t i = 0; i < count; i++)
            track->flight->overflows += going[i];
        memset(going, 0, sizeof going);
    }
    for (uint32_t i = 0; i < count; i++) {
        ended[ends] = i;
        ends += 1 - going[i];
    }
    while (ends--) {
        size_t i = ended[ends];
        vec3_put(&track->flight->transmittance, track->lane[i],
                 vec3_add(vec3_at(&track->passed, i), untouched));
        if (i == --count)
            continue;
        vec3_put(&track->ray.origin, i, vec3_at(&track->ray.origin, count));
        vec3_put(&track->ray.direction, i, vec3_at(&track->ray.direction, count));
        vec3_put(&track->passed, i, vec3_at(&track->passed, count));
        track->ray.from[i] = track->ray.from[count];
        track->length[i] = track->length[count];
        track->lane[i] = track->lane[count];
        track->seed[i] = track->seed[count];
        track->latest[i] = track->latest[count];
    }
    track->ray.count = count;
}

SHEAF_INLINE void sheaf_measure_along(const sheaf_uneven *fog, sheaf_flight *flight, const float *distance,
                                      sheaf_coefficients *at) {
    at->count = flight->count;
    SHEAF_LANES(i, flight->count)
        vec3_put(&at->position, i,
                 vec3_step(vec3_at(&flight->origin, i), vec3_at(&flight->direction, i), distance[i]));
    fog->measure(fog, at);
    flight->work += (float)flight->count * fog->work;
}

/* A medium's `transmit`, for an instance that begins with its sheaf_uneven. */
__attribute__((unused)) static inline void sheaf_track_transmit(const void *self, sheaf_flight *flight) {
    const sheaf_uneven *fog = (const sheaf_uneven *)self;
    sheaf_track track;
    sheaf_coefficients at;
    for (sheaf_track_begin(&track, fog, flight); track.ray.count; sheaf_track_on(&track)) {
        sheaf_track_step(&track);
        sheaf_track_pass(&track);
    }
    sheaf_measure_along(fog, flight, flight->length, &at);
    SHEAF_LANES(i, flight->count)
        vec3_put(&flight->scattering, i, vec3_at(&at.sigma_s, i));
}

/* Of the places where a flight has lost light so far, one is held, in proportion to its loss. By `lane`. */
typedef struct SHEAF_ALIGNED sheaf_losses {
    sheaf_vec3s worth; /* of each colour; they sum to 1 */
    float total[SHEAF_BATCH];
    sheaf_vec3s hue; /* the loss at that place, over its worth */
    float from[SHEAF_BATCH], span[SHEAF_BATCH], control[SHEAF_BATCH]; /* a step, or without a span a point */
} sheaf_losses;

/* Books a step's two losses, and dims the light. Below a quarter the rest plays roulette against the losses,
 * which keeps their sum: this is delta tracking, and white fog keeps a walk's weight at exactly 1. */
SHEAF_INLINE void sheaf_track_lose(sheaf_track *track, sheaf_losses *losses) {
    const float faint = 0.25F;
    const uint32_t count = track->ray.count;
    sheaf_vec3s worth;
    sheaf_vec3s hue;
    SHEAF_ALIGNED float total[SHEAF_BATCH];
    SHEAF_ALIGNED int32_t place[SHEAF_BATCH]; /* 0 for the one held, 1 for the point, 2 for the step */
    for (size_t i = 0; i < count; i++) {
        vec3_put(&worth, i, vec3_at(&losses->worth, track->lane[i]));
        total[i] = losses->total[track->lane[i]];
    }
    SHEAF_LANES(i, count) {
        sheaf_vec3 passed = vec3_at(&track->passed, i);
        sheaf_vec3 evenly =
            vec3_scale(passed, sheaf_opacity(track->control[i] * (track->to[i] - track->ray.from[i])));
        sheaf_vec3 at_point = vec3_mul(vec3_sub(passed, evenly), vec3_at(&track->taken, i));
        float first = vec3_dot(vec3_at(&worth, i), evenly);
        float second = vec3_dot(vec3_at(&worth, i), at_point);
        float lost = total[i] + first + second;
        float pick = sheaf_draw(&track->seed[i]) * lost;
        place[i] = (int32_t)(pick < first) + (int32_t)(pick < first + second);
        vec3_put(&hue, i,
                 vec3_scale(vec3_choose(pick < first, evenly, at_point),
                            1 / sheaf_max(pick < first ? first : second, 1e-37F)));
        sheaf_vec3 left = sheaf_track_left(track, i);
        float rest = vec3_dot(vec3_at(&worth, i), left);
        float stake = sheaf_max(rest, sheaf_min(faint, 0.5F * lost));
        float chance = track->to[i] < track->length[i] ? sheaf_ratio(rest, stake) : 1;
        float boost = sheaf_draw(&track->seed[i]) < chance ? 1 / chance : 0;
        total[i] = lost + rest * (1 - boost);
        vec3_put(&track->passed, i, vec3_scale(left, boost));
    }
    for (size_t i = 0; i < count; i++) {
        size_t lane = track->lane[i];
        losses->total[lane] = total[i];
        if (!place[i])
            continue;
        vec3_put(&losses->hue, lane, vec3_at(&hue, i));
        losses->from[lane] = place[i] == 2 ? track->ray.from[i] : track->to[i];
        losses->span[lane] = track->to[i] - losses->from[lane];
        losses->control[lane] = track->control[i];
    }
}

/* Likewise its `collide`. It takes no extra care. */
__attribute__((unused)) static inline void sheaf_track_collide(const void *self, sheaf_flight *flight) {
    const sheaf_uneven *fog = (const sheaf_uneven *)self;
    const sheaf_vec3 dimmed = sheaf_dimmed(fog);
    const float care = flight->care;
    sheaf_track track;
    sheaf_losses losses;
    sheaf_coefficients at;
    SHEAF_LANES(i, flight->count) {
        sheaf_vec3 carried = vec3_mul(vec3_at(&flight->carried, i), dimmed);
        vec3_put(&losses.worth, i, vec3_scale(carried, 1 / sheaf_max(vec3_sum(carried), 1e-37F)));
        vec3_put(&losses.hue, i, vec3_all(0));
        losses.total[i] = losses.from[i] = losses.span[i] = losses.control[i] = 0;
    }
    flight->care = 1;
    for (sheaf_track_begin(&track, fog, flight); track.ray.count; sheaf_track_on(&track)) {
        sheaf_track_step(&track);
        sheaf_track_lose(&track, &losses);
    }
    flight->care = care;
    SHEAF_LANES(i, flight->count) {
        float opacity =
            sheaf_min(flight->u[i] * sheaf_opacity(losses.control[i] * losses.span[i]), SHEAF_BELOW_ONE);
        float within =
            sheaf_min(sheaf_ratio(sheaf_optical_depth(opacity), losses.control[i]), losses.span[i]);
        flight->distance[i] = sheaf_min(losses.from[i] + within, flight->length[i]);
    }
    sheaf_measure_along(fog, flight, flight->distance, &at);
    SHEAF_LANES(i, flight->count) {
        sheaf_vec3 albedo = vec3_ratio(vec3_at(&at.sigma_s, i), vec3_at(&at.sigma_t, i));
        vec3_put(&flight->scattering, i,
                 vec3_scale(vec3_mul(vec3_at(&losses.hue, i), albedo), losses.total[i]));
    }
}

#endif
