#ifndef CLI_MAIN_H
#define CLI_MAIN_H

/* The whole command. libsheaf exports it for the executable alone: it handles signals and prints. */
int sheaf_main(int argc, char **argv);

#endif
