/* The light's leg in uneven fog: one estimate serves every pixel that the beam crosses. */
#include <sheaf/tracking.h>

#include "smoke.h"

static const float BEAM_CARE = 2; /* more makes more pieces */

void cut_beams(const Splat *splat, sheaf_job *job, const sheaf_walk *walk, const float *reach, int32_t medium,
               void (*keep)(void *data, Piece piece), void *data) {
    const sheaf_uneven *smoke = splat->smokes[medium];
    size_t lanes[SHEAF_BATCH];
    sheaf_flight flight;
    sheaf_track track;
    flight.count = flight.overflows = 0;
    flight.work = 0;
    flight.care = BEAM_CARE;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (walk->ray.medium[i] != medium || !(reach[i] > 0))
            continue;
        size_t k = flight.count++;
        lanes[k] = i;
        vec3_put(&flight.origin, k, vec3_at(&walk->ray.origin, i));
        vec3_put(&flight.direction, k, vec3_at(&walk->ray.direction, i));
        flight.length[k] = reach[i];
        flight.seed[k] = sheaf_hash(walk->flight.seed[i]);
    }
    for (sheaf_track_begin(&track, smoke, &flight); track.ray.count; sheaf_track_on(&track)) {
        sheaf_track_step(&track);
        for (size_t k = 0; k < track.ray.count; k++)
            if (track.ray.high[k] > 0)
                keep(data, (Piece){lanes[track.lane[k]], track.ray.from[k], track.to[k], track.control[k],
                                   vec3_at(&track.passed, k)});
        sheaf_track_pass(&track);
    }
    job->host->book_flight(job, medium, &flight);
}
