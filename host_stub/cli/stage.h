/* A scene file with the command line's changes, built and planned. */
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "cli/arguments.h"
#include "plan/plan.h"

typedef struct {
    Tree *tree;
    Scene *scene;
    Plan *plan;
} Stage;

extern const Option scene_options[];

/* The first operand names the file. */
Stage *stage_load(const Arguments *arguments, const Registry *registry, GError **error);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

#endif
