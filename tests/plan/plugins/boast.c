/* A strategy that would win every path, if `auto` listened to it. */
#include <sheaf/walker.h>

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self;
    (void)job;
    (void)samples;
}

static const sheaf_strategy strategy = {
    .size = sizeof strategy,
    .bias = SHEAF_UNBIASED,
    .automatic = true,
    .claims = (const sheaf_claim[]){{"L .* E", 100, "everything"}, {0}},
    .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
};

static const sheaf_plugin plugin = {sizeof plugin, SHEAF_STRATEGY, "boast", "claims everything",
                                    .table = &strategy};

SHEAF_PLUGINS(&plugin);
