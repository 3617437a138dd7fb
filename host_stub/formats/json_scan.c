#include "formats/json.h"

#include <string.h>

enum { LONGEST_NUMBER = 63, /* cJSON's limit */ LONGEST_SHOWN = 24 };

typedef struct {
    const char *at, *end, *file;
    unsigned line;
    GArray *lines;
    GError **error;
} Scan;

static char peek(const Scan *scan) {
    return *(scan->at < scan->end ? scan->at : "");
}

static bool one_of(char character, const char *set) {
    return character && strchr(set, character);
}

static bool take(Scan *scan, const char *set) {
    bool found = one_of(peek(scan), set);
    scan->at += found;
    return found;
}

static bool take_text(Scan *scan, const char *text) {
    size_t length = strlen(text);
    bool found = (size_t)(scan->end - scan->at) >= length && memcmp(scan->at, text, length) == 0;
    scan->at += found ? length : 0;
    return found;
}

static bool take_digits(Scan *scan) {
    const char *start = scan->at;
    while (g_ascii_isdigit(peek(scan)))
        scan->at++;
    return scan->at > start;
}

static void skip_space(Scan *scan) {
    while (take(scan, " \t\r\n"))
        scan->line += scan->at[-1] == '\n' || (scan->at[-1] == '\r' && peek(scan) != '\n');
}

static bool stop(const Scan *scan, const char *cause) {
    return refuse(scan->error, "%s:%u: %s", scan->file, scan->line, cause);
}

static bool in_word(char character) {
    return g_ascii_isalnum(character) || one_of(character, "+-._");
}

/* Names the usual slips, or else what stands in the place of `wanted`. */
static bool unexpected(Scan *scan, const char *wanted) {
    if (one_of(peek(scan), "/#"))
        return stop(scan, "JSON has no comments");
    if (peek(scan) == '\'' || take_text(scan, "\u201c") || take_text(scan, "\u201d"))
        return stop(scan, "JSON strings take straight double quotes (\")");
    const char *start = scan->at;
    while (in_word(peek(scan)) && scan->at - start < LONGEST_SHOWN)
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
    return stop(scan, cause);
}

/* The four digits after \u, or -1. */
static int take_code_unit(Scan *scan) {
    int unit = 0;
    for (int i = 0; i < 4; i++) {
        if (!g_ascii_isxdigit(peek(scan)))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(*scan->at++);
    }
    return unit;
}

static bool scan_escape(Scan *scan) {
    enum { HALF = 0xfc00, FIRST_HALF = 0xd800, SECOND_HALF = 0xdc00 };
    if (take(scan, "\"\\/bfnrt"))
        return true;
    int unit = take(scan, "u") ? take_code_unit(scan) : -1;
    if (unit < 0)
        return stop(scan, "unknown escape in a string; write a backslash as \\\\, or use / in a path");
    if (unit == 0)
        return stop(scan, "a string may not hold \\u0000");
    if ((unit & HALF) == FIRST_HALF && take_text(scan, "\\u") && (take_code_unit(scan) & HALF) == SECOND_HALF)
        return true;
    return g_unichar_validate(unit) || stop(scan, "a \\u escape holds half of a surrogate pair");
}

/* From after the opening quote. */
static bool scan_string(Scan *scan) {
    const char *start = scan->at;
    while (!take(scan, "\"")) {
        if (scan->at == scan->end || one_of(peek(scan), "\r\n"))
            return stop(scan, "a string is not closed on its line");
        if ((guchar)peek(scan) < ' ')
            return stop(scan, "a string holds a tab or another control character; escape it");
        if (*scan->at++ == '\\' && !scan_escape(scan))
            return false;
    }
    return g_utf8_validate_len(start, scan->at - start, NULL) ||
           stop(scan, "a string is not valid UTF-8; save the file as UTF-8");
}

static bool take_number(Scan *scan) {
    take(scan, "-");
    if (!take(scan, "0") && !take_digits(scan))
        return false;
    if (take(scan, ".") && !take_digits(scan))
        return false;
    if (!take(scan, "eE"))
        return true;
    take(scan, "+-");
    return take_digits(scan);
}

static bool scan_word(Scan *scan) {
    const char *start = scan->at;
    bool numeric = one_of(peek(scan), "0123456789+-.");
    bool taken = numeric ? take_number(scan)
                         : take_text(scan, "true") || take_text(scan, "false") || take_text(scan, "null");
    if (taken && !in_word(peek(scan)))
        return scan->at - start <= LONGEST_NUMBER || stop(scan, "a number is longer than 63 characters");
    scan->at = start;
    return unexpected(scan, numeric ? "a number written like 1, -0.5 or 2e-3"
                                    : "a value (a number, a \"string\", true, false, null, [...] or {...})");
}

static bool scan_key(Scan *scan) {
    if (!take(scan, "\""))
        return unexpected(scan, "a key in double quotes");
    if (!scan_string(scan))
        return false;
    skip_space(scan);
    return take(scan, ":") || unexpected(scan, "':' after the key");
}

static bool scan_value(Scan *scan, unsigned depth);

/* From after the opening bracket. */
static bool scan_members(Scan *scan, bool keyed, unsigned depth) {
    const char *closer = keyed ? "}" : "]";
    if (depth > JSON_DEEPEST)
        return stop(scan, "lists and objects are nested more than 64 deep");
    skip_space(scan);
    if (take(scan, closer))
        return true;
    while ((!keyed || scan_key(scan)) && scan_value(scan, depth)) {
        if (take(scan, closer))
            return true;
        if (!take(scan, ","))
            return unexpected(scan, keyed ? "',' or '}'" : "',' or ']'");
        const Scan comma = *scan;
        skip_space(scan);
        if (take(scan, closer))
            return stop(&comma, "trailing comma: JSON allows none before a closing bracket");
    }
    return false;
}

/* A value and the space around it. */
static bool scan_value(Scan *scan, unsigned depth) {
    skip_space(scan);
    g_array_append_val(scan->lines, scan->line);
    bool valid = false;
    if (take(scan, "{["))
        valid = scan_members(scan, scan->at[-1] == '{', depth + 1);
    else
        valid = take(scan, "\"") ? scan_string(scan) : scan_word(scan);
    skip_space(scan);
    return valid;
}

bool json_scan(const char *text, size_t size, const char *file, GArray *lines, GError **error) {
    Scan scan = {text, text + size, file, 1, lines, error};
    if (take_text(&scan, "\xff\xfe") || take_text(&scan, "\xfe\xff") || memchr(text, 0, MIN(size, 2)))
        return stop(&scan, "the file is UTF-16 or not text; save it as UTF-8");
    take_text(&scan, "\xef\xbb\xbf");
    skip_space(&scan);
    if (scan.at == scan.end)
        return stop(&scan, "the file is empty");
    return scan_value(&scan, 0) &&
           (scan.at == scan.end || unexpected(&scan, "nothing after the end of the JSON"));
}
