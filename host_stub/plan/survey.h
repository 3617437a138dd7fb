/* What the planner needs to know about a scene. */
#ifndef PLAN_SURVEY_H
#define PLAN_SURVEY_H

#include <sheaf/strategy.h>

#include "base/message.h"

/* The set of events that can happen. */
uint32_t survey_events(const sheaf_scene *scene);
bool survey_fog_is_lit(const sheaf_scene *scene); /* as in Universe */

/* Whether the scene meets the strategy's needs. The error says what it lacks, and what would fix that. */
bool survey_suits(const sheaf_scene *scene, const sheaf_plugin *strategy, GError **error);

/* A pattern for the paths worth naming: with all lights outside all balls, light that enters one leaves it.
 */
const char *survey_usual_paths(const sheaf_scene *scene);

/* Where near fog ends: a fraction of the way to the nearest light or glass. */
float survey_near_distance(const sheaf_scene *scene, float view_distance);

/* The default radius of kernels: a smaller fraction of it. */
float survey_radius(const sheaf_scene *scene, float view_distance);

#endif
