/* Strategies whose errors are known: every sample is independent, and uniform around a mean. */
#include <sheaf/maths/random.h>
#include <sheaf/walker.h>

typedef struct {
    float mean, spread;
} Speckle;

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    const Speckle *speckle = self;
    (void)job;
    for (uint32_t i = 0; i < samples->rays.count; i++) {
        float uniform = sheaf_uniform(sheaf_branch(samples->stream[i], samples->index[i]));
        float radiance = speckle->mean + speckle->spread * (2 * uniform - 1);
        samples->radiance.x[i] = samples->radiance.y[i] = samples->radiance.z[i] = radiance;
    }
}

static const sheaf_param params[] = {
    SHEAF_PARAM(Speckle, mean, FLOAT, 0, 100, "of the radiance", 1),
    SHEAF_PARAM(Speckle, spread, FLOAT, 0, 100, "to either side", 0.5),
    {0},
};

static const sheaf_strategy strategy = {
    .size = sizeof strategy,
    .bias = SHEAF_UNBIASED,
    .claims = (const sheaf_claim[]){{"L .* E", 100, "everything"}, {0}},
    .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
};

#define SPECKLE(name) \
    { sizeof(sheaf_plugin), SHEAF_STRATEGY, name, "noise", params, sizeof(Speckle), .table = &strategy }

static const sheaf_plugin speckle = SPECKLE("speckle"), freckle = SPECKLE("freckle");

SHEAF_PLUGINS(&speckle, &freckle);
