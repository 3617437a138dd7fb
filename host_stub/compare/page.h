/* A concluded comparison as one HTML file that needs no other. */
#ifndef COMPARE_PAGE_H
#define COMPARE_PAGE_H

#include "compare/comparison.h"

/* `command` is the line that would repeat the comparison. */
GBytes *page_make(const Comparison *comparison, const char *command, GError **error);

#endif
