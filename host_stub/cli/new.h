#ifndef CLI_NEW_H
#define CLI_NEW_H

/* What `sheaf new` can write, then NULL. Each has KIND.c and KIND.json among the templates. */
extern const char *const template_kinds[];

#endif
