/* Memory: what a camera walker learns, and the host keeps from pass to pass, from frame to frame and in
 * files.
 *
 * It is one block of bytes without pointers, and constant while any job runs. A job reads job->memory and
 * writes down what it saw through the host's `note`. Between jobs, one thread hands those notes to `learn`,
 * in the same order for any number of threads. */
#ifndef SHEAF_MEMORY_H
#define SHEAF_MEMORY_H

#include <sheaf/batch.h>

#define SHEAF_LONGEST_FORMAT 63

typedef struct sheaf_memory {
    uint32_t size;
    /* Changes with all that is learnt, and is saved. Numbers that must be independent of the memory's
     * contents come from sheaf_branch(stream, generation). */
    uint32_t generation;
    void *bytes; /* aligned as by malloc */
    size_t length;
    size_t kept; /* set by the walker: a file holds only so many of the first bytes */
    /* Moves the bytes, and leaves new ones undefined. If it returns false, nothing has changed. */
    bool (*resize)(struct sheaf_memory *memory, size_t length);
} sheaf_memory;

/* All but `describe` and `is_whole` are required. `self` is the walker's instance. */
typedef struct sheaf_keeper {
    uint32_t size;
    /* The layout and its revision, as in "sheaf.visibility/1". Walkers that name the same
     * share one memory. */
    const char *format;
    /* A hash of all in the scene that gives the memory's ids their meaning. If it changes, the host empties
     * the memory or, if that came from a file, refuses the file. */
    uint64_t (*name_space)(const void *self);
    /* Before each render: fits the memory to the scene. It is empty, or as the last render left it, or the
     * kept bytes from a file, which may hold anything. Returns NULL, or why it cannot be used. */
    const char *(*open)(const void *self, sheaf_memory *memory);
    /* The notes of one job, end to end. */
    void (*learn)(const void *self, sheaf_memory *memory, const void *notes, size_t length);
    /* One line for people, as snprintf writes it. */
    void (*describe)(const sheaf_memory *memory, char *line, size_t room);
    /* A checkpoint holds all of the bytes, and they come back without `open`. Whether they are safe to use.
     */
    bool (*is_whole)(const void *self, const sheaf_memory *memory);
} sheaf_keeper;

#endif
