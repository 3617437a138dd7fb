#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* Asks for huge pages under untouched memory. On small ones a film or a tree misses the TLB, and faults so
 * often that threads wait for each other. */
static inline void *on_huge_pages(void *memory, size_t bytes) {
    const size_t before = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= before + HUGE_PAGE)
        (void)madvise((char *)memory + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

/* As g_new and g_new0. */
#define large_new(type, count) ((type *)on_huge_pages(g_new(type, count), sizeof(type) * (count)))
#define large_new0(type, count) ((type *)on_huge_pages(g_new0(type, count), sizeof(type) * (count)))

#endif
