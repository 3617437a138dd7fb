/* A strategy that takes its time, so that tests can interrupt it, and then sees one radiance everywhere. */
#include <math.h>
#include <sheaf/walker.h>
#include <time.h>

typedef struct {
    float seconds, radiance;
    int32_t from_pass;
} Dawdle;

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    const Dawdle *dawdle = self;
    struct timespec left = {(time_t)dawdle->seconds, (long)(1e9 * fmodf(dawdle->seconds, 1))};
    while (job->pass >= (uint32_t)dawdle->from_pass && nanosleep(&left, &left) != 0)
        continue;
    float radiance = dawdle->radiance < 0 ? NAN : dawdle->radiance;
    for (uint32_t i = 0; i < samples->rays.count; i++)
        samples->radiance.x[i] = samples->radiance.y[i] = samples->radiance.z[i] = radiance;
}

static const sheaf_param params[] = {
    SHEAF_PARAM(Dawdle, seconds, FLOAT, 0, 100, "to wait in each batch", 0.01),
    SHEAF_PARAM(Dawdle, from_pass, INT, 0, INFINITY, "the first pass that waits", 0),
    SHEAF_PARAM(Dawdle, radiance, FLOAT, -1, INFINITY, "of every ray; negative for NaN", 0.5),
    {0},
};

static const sheaf_strategy strategy = {
    .size = sizeof strategy,
    .bias = SHEAF_BIASED,
    .needs = SHEAF_NEEDS_FOG,
    .infinite_variance = true,
    .automatic = true,
    .claims = (const sheaf_claim[]){{"L .* E", 100, "everything"}, {0}},
    .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
};

static const sheaf_plugin plugin = {sizeof plugin, SHEAF_STRATEGY, "dawdle",          "waits \x1b[2J\xff",
                                    params,        sizeof(Dawdle), .table = &strategy};

SHEAF_PLUGINS(&plugin);
