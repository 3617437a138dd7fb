/* A scene file with the command line's changes, built and planned. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/arguments.h"
#include "render/take.h"

typedef Take Input;

extern const Option scene_options[];

/* The first operand names the file. Of its frames, it takes the first or the one that --frames names. */
Input *input_load(const Arguments *arguments, const Registry *registry, GError **error);

/* The same in two steps, between which the tree may be changed. */
Input *input_read(const Arguments *arguments, GError **error);
bool input_build(Input *input, const Arguments *arguments, const Registry *registry, GError **error);

/* Between those, for a command that must know how long it renders. */
bool input_ignore_noise(Input *input, const Arguments *arguments, GError **error);

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

#endif
