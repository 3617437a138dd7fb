/* What `sheaf check` shares with the gates that a scene lists. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "check/suite.h"
#include "cli/command.h"
#include "cli/input.h"

extern const Option check_options[];

/* A suite without subjects, as the options of `sheaf check` among the arguments describe it. */
Suite *check_open(const Arguments *arguments, bool on_scene, GError **error);
void check_close(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, check_close)

/* Loads the plugins, `file` (may be NULL) first. Those that crash are left out, of the tests too. Adds the
 * load test of each file to `loads`. */
Registry *check_load(Suite *suite, const Arguments *arguments, const char *file, GPtrArray *loads,
                     GError **error);

/* Takes the gates that the options name, else `usual`, else all. */
bool check_choose_gates(Suite *suite, const char *const *usual, GError **error);

/* Runs or lists the suite's tests, and reports them. */
Status check_conclude(Suite *suite, const Arguments *arguments, GError **error);

/* Runs the scene's gates, or those that the options name, on its plan. */
Status check_scene(Suite *suite, const Arguments *arguments, const Input *input, GError **error);

/* The same after a render, with the results on standard error. */
Status check_rendered(const Arguments *arguments, const Registry *registry, const Input *input,
                      GError **error);

#endif
