#include "formats/number.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_DIGITS = 19, LONGEST_NUMBER = 400 };

/* All are exact, as are 19 digits, so a product or quotient rounds once. */
static const long double tens[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
                                   1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
                                   1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

typedef struct {
    const char *at, *end;
} Text;

static bool take(Text *text, char one, char other) {
    bool found = text->at < text->end && (*text->at == one || *text->at == other);
    text->at += found;
    return found;
}

static bool take_minus(Text *text) {
    return take(text, '+', '-') && text->at[-1] == '-';
}

/* Appends them to `digits`, which may wrap round, and returns how many there were. */
static ptrdiff_t take_digits(Text *text, guint64 *digits) {
    const char *start = text->at;
    for (; text->at < text->end && (unsigned)(*text->at - '0') < 10; text->at++)
        *digits = *digits * 10 + (unsigned)(*text->at - '0');
    return text->at - start;
}

static const char *scan_slowly(const char *text, const char *end, double *value) {
    char copy[LONGEST_NUMBER + 1] = {0}, *stop = NULL;
    memcpy(copy, text, MIN(end - text, LONGEST_NUMBER));
    *value = g_ascii_isspace(*copy) ? 0 : g_ascii_strtod(copy, &stop);
    return stop ? text + (stop - copy) : text;
}

const char *number_scan(const char *text, const char *end, double *value) {
    Text rest = {text, end};
    guint64 digits = 0, exponent = 0;
    const bool negative = take_minus(&rest);
    const ptrdiff_t whole = take_digits(&rest, &digits);
    const ptrdiff_t decimals = take(&rest, '.', '.') ? take_digits(&rest, &digits) : 0;
    ptrdiff_t power = -decimals;
    if (take(&rest, 'e', 'E')) {
        const bool small = take_minus(&rest);
        const ptrdiff_t length = take_digits(&rest, &exponent);
        if (length < 1 || length > 4)
            return scan_slowly(text, end, value);
        power += small ? -(ptrdiff_t)exponent : (ptrdiff_t)exponent;
    }
    if (!(whole + decimals) || whole + decimals > MOST_DIGITS || (size_t)ABS(power) >= G_N_ELEMENTS(tens))
        return scan_slowly(text, end, value);
    const bool narrow = digits < 1ULL << 53 && power <= 0 && power >= -22; /* both are exact as doubles */
    const double size = narrow ? (double)(gint64)digits / (double)tens[-power]
                               : (double)(power < 0 ? digits / tens[-power] : digits * tens[power]);
    *value = negative ? -size : size;
    return rest.at;
}

const char *number_scan_exported(const char *text, const char *end, double *value) {
    const char *stop = number_scan(text, end, value);
    if (end - stop < 2 || *stop != ',' || !g_ascii_isdigit(stop[1]) || stop == text ||
        stop - text >= LONGEST_NUMBER)
        return stop;
    char copy[LONGEST_NUMBER];
    const size_t length = (size_t)MIN(end - text, LONGEST_NUMBER);
    memcpy(copy, text, length);
    copy[stop - text] = '.';
    return text + (number_scan(copy, copy + length, value) - copy);
}
