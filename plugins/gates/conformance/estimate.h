/* Stratified estimates of integrals over a light, a material or a medium. */
#ifndef GATES_ESTIMATE_H
#define GATES_ESTIMATE_H

#include <sheaf/traits.h>

#include "statistics.h"
#include "variants.h"

enum { POINTS = 16 * SHEAF_BATCH }; /* stratified, in each of the BATCHES */

#define ROUNDING 0.002 /* relative */

/* The mean of a colour, with an error bar. */
typedef struct {
    Tally channel[3];
} Estimate;

/* The sum of SHEAF_BATCH samples, from number `first` on. */
typedef sheaf_vec3 Draw(Instance *instance, void *data, uint32_t stream, uint32_t first);

Estimate estimate(Instance *instance, Draw *draw, void *data);
Estimate exactly(sheaf_vec3 colour);

/* Fails if a colour of `found` is above that of `wanted` or, if `equal`, below it. */
sheaf_verdict hold(sheaf_trial *trial, Estimate found, Estimate wanted, bool equal, const char *what,
                   const char *against);

/* Fills two rows with the pairs from number `first` on. */
void stratify(float *u, float *v, uint32_t stream, uint32_t first, uint32_t dimension);

static inline const sheaf_homogeneous *fog_of(const Instance *instance) {
    return sheaf_trait(&(sheaf_object){instance->plugin, instance->self}, SHEAF_TRAIT_HOMOGENEOUS);
}

#endif
