/* The shipped chain and beam, with wrong densities. */
#include "../../../plugins/strategies/roster/chain.c"   // NOLINT(bugprone-suspicious-include)
#include "../../../plugins/strategies/roster/tracers.c" // NOLINT(bugprone-suspicious-include)

#define bright_chain_cross collinear_chain_cross
static void bright_chain_density(const void *self, sheaf_job *job, const sheaf_records *records,
                                 double *result) {
    collinear_chain_density(self, job, records, result);
    for (size_t k = 0; k < records->crossing.count; k++)
        result[k] /= 1.1;
}

/* It forgets that a slanted beam lies longer within the radius. */
#define flat_beam_cross tracer_beam_cross
static void flat_beam_density(const void *self, sheaf_job *job, const sheaf_records *records,
                              double *result) {
    tracer_beam_density(self, job, records, result);
    for (size_t k = 0; k < records->crossing.count; k++)
        result[k] /= dvec3_length(
            dvec3_cross(dvec3_at(&records->arriving, k), sheaf_direction_at(&records->segment, k)));
}

SHEAF_MEMBER(bright_chain, "bright-chain", "for tests of the gates", SHEAF_BY_CHAIN | SHEAF_MIRRORED,
             HEAVY_TAILED(SHEAF_NEEDS_CHAIN), .claims = claims);
SHEAF_MEMBER(flat_beam, "flat-beam", "for tests of the gates", SHEAF_STRAIGHT, BLURRED(0),
             .claims = (const sheaf_claim[]){{"L V E", 20, "direct light in fog"}, {0}});

SHEAF_PLUGINS(&bright_chain, &flat_beam);
