#include "support/check.h"

#include <math.h>
#include <string.h>

void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line) {
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not %.9g within %.3g\n", what, value, expected, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}
