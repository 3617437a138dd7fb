/* Numbers in text, several times faster than strtod and in any locale. */
#ifndef FORMATS_NUMBER_H
#define FORMATS_NUMBER_H

/* Reads the number with which the text before `end` begins, and returns where it stops; that is `text` if
 * there is none. The value may be one unit in the last place from the nearest, and need not be finite. */
const char *number_scan(const char *text, const char *end, double *value);

/* The same, but also with the decimal comma of an exporter that followed its locale. */
const char *number_scan_exported(const char *text, const char *end, double *value);

#endif
