/* Each file here has one sound plugin, and copies of it with one fault switched on. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <sheaf/maths/vec3.h>
#include <sheaf/plugin.h>

typedef struct {
    int fault;
    float radius;
} Faulty;

/* Defines the descriptor ID_plugin. The rest gives its table, and perhaps more. */
#define FAULTY(id, kind, name, ...)                                                                        \
    static bool id##_init(void *self, const sheaf_setup *setup) {                                          \
        (void)setup;                                                                                       \
        ((Faulty *)self)->fault = id;                                                                      \
        return true;                                                                                       \
    }                                                                                                      \
    static const sheaf_plugin id##_plugin = {                                                              \
        sizeof(sheaf_plugin), kind,       name, "for tests of the gates", .instance_size = sizeof(Faulty), \
        .init = id##_init,    __VA_ARGS__}

static inline bool has(const void *self, int fault) {
    return ((const Faulty *)self)->fault == fault;
}

#endif
