#include "formats/json_tokens.h"

#include <math.h>
#include <string.h>

#include "formats/number.h"

enum { LONGEST_SHOWN = 24, EXACT_DIGITS = 15 /* as number_scan reads them */ };

static bool one_of(char character, const char *set) {
    return character && strchr(set, character);
}

bool scan_take_text(Scan *scan, const char *text) {
    size_t length = strlen(text);
    bool found = (size_t)(scan->end - scan->at) >= length && memcmp(scan->at, text, length) == 0;
    scan->at += found ? length : 0;
    return found;
}

void scan_space(Scan *scan) {
    for (char next = scan_peek(scan); next == ' ' || next == '\t' || next == '\r' || next == '\n';) {
        const char blank = *scan->at++;
        next = scan_peek(scan);
        scan->line += blank == '\n' || (blank == '\r' && next != '\n');
    }
}

bool scan_stop(const Scan *scan, const char *cause) {
    return refuse(scan->error, "%s:%u: %s", scan->file, scan->line, cause);
}

static bool in_word(char character) {
    return g_ascii_isalnum(character) || character == '+' || character == '-' || character == '.' ||
           character == '_';
}

bool scan_unexpected(Scan *scan, const char *wanted) {
    if (one_of(scan_peek(scan), "/#"))
        return scan_stop(scan, "JSON has no comments");
    if (scan_peek(scan) == '\'' || scan_take_text(scan, "\u201c") || scan_take_text(scan, "\u201d"))
        return scan_stop(scan, "JSON strings take straight double quotes (\")");
    const char *start = scan->at;
    while (in_word(scan_peek(scan)) && scan->at - start < LONGEST_SHOWN)
        scan->at++;
    gunichar character = g_utf8_get_char_validated(start, scan->end - start);
    g_autofree char *found = NULL;
    if (start == scan->end)
        found = g_strdup("the end of the file");
    else if (g_ascii_isgraph(*start))
        found = g_strdup_printf("'%.*s'", (int)MAX(scan->at - start, 1), start);
    else if (g_unichar_validate(character))
        found = g_strdup_printf("the character U+%04X", character);
    else
        found = g_strdup_printf("the byte 0x%02x; save the file as UTF-8", (guchar)*start);
    g_autofree char *cause = g_strdup_printf("expected %s, found %s", wanted, found);
    return scan_stop(scan, cause);
}

/* A u and four digits, or -1. */
static int take_code_unit(Scan *scan) {
    enum { LENGTH = 5 };
    int unit = scan_peek(scan) == 'u' && scan->end - scan->at >= LENGTH ? 0 : -1;
    for (int i = 1; i < LENGTH && unit >= 0; i++)
        unit = g_ascii_isxdigit(scan->at[i]) ? unit * 16 + g_ascii_xdigit_value(scan->at[i]) : -1;
    scan->at += unit < 0 ? 0 : LENGTH;
    return unit;
}

static bool scan_escape(Scan *scan, bool path, GString *string) {
    enum { HALF = 0xfc00, FIRST_HALF = 0xd800, SECOND_HALF = 0xdc00 };
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    if (one_of(scan_peek(scan), path ? "\"\\/" : LETTERS))
        return g_string_append_c(string, MEANINGS[strchr(LETTERS, *scan->at++) - LETTERS]);
    int unit = take_code_unit(scan);
    if (unit < 0)
        return path ? g_string_append_c(string, '\\') != NULL
                    : scan_stop(scan, "unknown escape in a string; write a backslash as \\\\");
    if (unit == 0)
        return scan_stop(scan, "a string may not hold \\u0000");
    const int second = (unit & HALF) == FIRST_HALF && scan_take(scan, '\\') ? take_code_unit(scan) : 0;
    if ((second & HALF) == SECOND_HALF)
        unit = 0x10000 + (unit - FIRST_HALF) * 0x400 + second - SECOND_HALF;
    if (!g_unichar_validate((gunichar)unit))
        return scan_stop(scan, "a \\u escape holds half of a surrogate pair");
    return g_string_append_unichar(string, (gunichar)unit);
}

bool scan_string(Scan *scan, bool path, GString *string) {
    g_string_truncate(string, 0);
    for (;;) {
        const char *start = scan->at;
        while ((guchar)scan_peek(scan) >= ' ' && *scan->at != '"' && *scan->at != '\\')
            scan->at++;
        g_string_append_len(string, start, scan->at - start);
        if (scan_take(scan, '"'))
            return g_utf8_validate_len(string->str, string->len, NULL) ||
                   scan_stop(scan, "a string is not valid UTF-8; save the file as UTF-8");
        if (scan->at == scan->end || one_of(*scan->at, "\r\n"))
            return scan_stop(scan, "a string is not closed on its line");
        if (!scan_take(scan, '\\'))
            return scan_stop(scan, "a string holds a tab or another control character; escape it");
        if (!scan_escape(scan, path, string))
            return false;
    }
}

/* It is the nearest double, so that what json_print wrote comes back. */
static bool read_number(const char *word, size_t length, double *number) {
    bool plain = length <= EXACT_DIGITS;
    for (size_t i = 0; i < length; i++) {
        if (g_ascii_isalpha(word[i]) && g_ascii_tolower(word[i]) != 'e')
            return false;
        plain &= !g_ascii_isalpha(word[i]);
    }
    if (plain)
        return length && number_scan(word, word + length, number) == word + length;
    g_autofree char *copy = g_strndup(word, length);
    char *end = NULL;
    *number = g_ascii_strtod(copy, &end);
    return !*end;
}

static bool is_word(const char *word, size_t length, const char *text) {
    return length == strlen(text) && memcmp(word, text, length) == 0;
}

cJSON *scan_word(Scan *scan) {
    const char *word = scan->at;
    while (in_word(scan_peek(scan)))
        scan->at++;
    const size_t length = (size_t)(scan->at - word);
    double number = 0;
    if (is_word(word, length, "true") || is_word(word, length, "false"))
        return cJSON_CreateBool(*word == 't');
    if (is_word(word, length, "null"))
        return cJSON_CreateNull();
    if (read_number(word, length, &number))
        return isfinite(number) || scan_stop(scan, "a number is too large") ? cJSON_CreateNumber(number)
                                                                            : NULL;
    scan->at = word;
    scan_unexpected(scan, one_of(scan_peek(scan), "0123456789+-.")
                              ? "a number written like 1, -0.5 or 2e-3"
                              : "a value (a number, a \"string\", true, false, null, [...] or {...})");
    return NULL;
}
