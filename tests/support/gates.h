/* The shipped gates, on parameters of a test's choosing. */
#ifndef TESTS_GATES_H
#define TESTS_GATES_H

/* `keys` are those of the plugin's object in a scene, with ' for ". `gates` has a space between names. */
void assert_passes_gates(const char *keys, const char *gates);

#endif
