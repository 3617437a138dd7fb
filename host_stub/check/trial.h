/* Runs a gate in this process, and lends it the services of sheaf_trial. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "check/test.h"
#include "formats/tree.h"
#include "registry/registry.h"

/* What all the tests of a run have in common. */
typedef struct {
    const Registry *registry;
    uint32_t seed;
    double significance; /* of each test */
    double effort;
    const cJSON *parameters; /* the user's for the subject, or NULL */
    const Tree *scene;       /* the user's, if its plan is the subject */
    const char *folder;      /* for evidence and stored films */
    bool store;
    const char *signature; /* of that scene */
} Terms;

/* How many tests the gate has for the subject; 0 if it does not apply. */
uint32_t trial_cases(const Terms *terms, const sheaf_plugin *gate, const sheaf_plugin *subject);

/* Calls back with an instance of the test's gate, and a trial to lend it. Fails if the gate does not start.
 */
typedef void Hearing(const void *self, sheaf_trial *lent, void *data);
bool trial_hold(const Terms *terms, const Test *test, Hearing *hearing, void *data, GError **error);

/* Fills in the test's outcome, cause and p. */
void trial_run(const Terms *terms, Test *test);

#endif
