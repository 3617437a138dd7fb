/* Compiles only if the headers keep every promise of the baseline. They may add to it. */
#ifndef TESTS_ABI_ASSERTIONS_H
#define TESTS_ABI_ASSERTIONS_H

#define KEPT(condition, what) _Static_assert(condition, "ABI break: " what)
#define SAME_TYPE(thing, ...) __builtin_types_compatible_p(__typeof__(thing), __VA_ARGS__)

/* A struct that begins with its size may grow at its end, and no other may. */
#define FROZEN(name, size, alignment) \
    KEPT(sizeof(struct name) == (size) && _Alignof(struct name) == (alignment), "the size of " #name)
#define SIZED(name, size, alignment) \
    KEPT(sizeof(struct name) >= (size) && _Alignof(struct name) == (alignment), "the size of " #name)

#define FIELD(name, member, offset, ...)                                                 \
    KEPT(offsetof(struct name, member) == (offset), "the offset of " #name "." #member); \
    KEPT(SAME_TYPE(((struct name *)0)->member, __VA_ARGS__), "the type of " #name "." #member)
#define TYPE(name, ...) KEPT(SAME_TYPE(name, __VA_ARGS__), "the type of " #name)
#define NUMBER(name, value) KEPT((name) == (value), "the value of " #name)
#define TEXT(name, value) KEPT(__builtin_strcmp(name, value) == 0, "the value of " #name)

#include "baseline.inc"

#endif
