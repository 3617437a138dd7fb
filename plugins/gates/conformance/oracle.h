/* What strategies are held against. */
#ifndef GATES_ORACLE_H
#define GATES_ORACLE_H

#include "compare.h"

#define ALL_PHOTONS "all-photons" /* after face_oracle, a plan of the photon count alone */

/* A plain light tracer: the oracle for what no walk from the eye finds. */
extern const sheaf_walker photon_count;

/* Makes the reference the oracle's render of the subject's order, and takes from both sides the paths that
 * no oracle finds. Allows for the subject's declared bias, and tames its declared tail. */
void face_oracle(sheaf_trial *trial, const sheaf_plugin *subject, Comparison *comparison);

/* The claims of a strategy: for a preset without any, those of its first part. Ends with a NULL pattern. */
const sheaf_claim *claims_of(sheaf_trial *trial, const sheaf_plugin *subject);

/* Whether a path such as "PTTOE" is in one of them. */
bool claims_path(sheaf_trial *trial, const sheaf_plugin *subject, const char *path);

#endif
