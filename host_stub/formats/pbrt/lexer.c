#include "formats/pbrt/lexer.h"

#include <math.h>
#include <string.h>

#include "formats/number.h"

static bool at_line_end(const Lexer *lexer) {
    return lexer->at == lexer->end || *lexer->at == '\n' || *lexer->at == '\r';
}

/* As in text that was copied from a web page. */
static bool at_no_break_space(const Lexer *lexer) {
    return lexer->end - lexer->at >= 2 && memcmp(lexer->at, "\xc2\xa0", 2) == 0;
}

static inline void skip_blanks_and_comments(Lexer *lexer) {
    for (bool comment = false; lexer->at < lexer->end; lexer->at++) {
        if (!comment && *lexer->at > '#' && *lexer->at <= '~')
            return;
        if (*lexer->at == ' ')
            continue;
        if (at_line_end(lexer)) {
            comment = false;
            lexer->line += !(lexer->at[0] == '\r' && lexer->at + 1 < lexer->end && lexer->at[1] == '\n');
        } else if (*lexer->at == '#') {
            comment = true;
        } else if (at_no_break_space(lexer)) {
            lexer->at++;
        } else if (!comment && !g_ascii_isspace(*lexer->at)) {
            return;
        }
    }
}

/* Makes what lies between `start` and the lexer the token's text. */
static void take_text(Lexer *lexer, const char *start) {
    GString *text = lexer->text;
    const size_t length = (size_t)(lexer->at - start);
    if (length >= text->allocated_len)
        g_string_set_size(text, length);
    memcpy(text->str, start, length);
    text->str[text->len = length] = '\0';
}

/* A backslash escapes only a quote or itself, so that "meshes\teapot.ply" holds no tab. */
static bool is_escape(const char *at, const char *end) {
    return *at == '\\' && at + 1 < end && strchr("\\\"'", at[1]);
}

static void drop_escapes(GString *text) {
    char *out = text->str;
    for (const char *at = text->str, *end = at + text->len; at < end; *out++ = *at++)
        at += is_escape(at, end);
    g_string_truncate(text, (size_t)(out - text->str));
}

static TokenKind scan_string(Lexer *lexer) {
    const char *start = lexer->at + 1, *at = start;
    bool escapes = false;
    for (; at < lexer->end && *at != '"' && *at != '\n' && *at != '\r'; at++) {
        if (is_escape(at, lexer->end)) {
            escapes = true;
            at++;
        }
    }
    lexer->at = at;
    take_text(lexer, start);
    if (escapes)
        drop_escapes(lexer->text);
    if (at_line_end(lexer))
        return TOKEN_UNCLOSED;
    lexer->at++;
    return TOKEN_STRING;
}

static inline bool ends_word(char character) {
    return g_ascii_isspace(character) || character == '"' || character == '[' || character == ']' ||
           character == '#';
}

static void scan_word(Lexer *lexer) {
    const char *at = lexer->at;
    while (at < lexer->end && g_ascii_isalnum(*at)) /* most of them, without a store for each */
        at++;
    lexer->at = at;
    while (lexer->at < lexer->end && !ends_word(*lexer->at) && !at_no_break_space(lexer))
        lexer->at++;
}

static TokenKind scan(Lexer *lexer) {
    const char *start = lexer->at;
    TokenKind kind = TOKEN_WORD;
    if (start == lexer->end)
        kind = TOKEN_END;
    else if (*start == '"')
        return scan_string(lexer);
    else if (*start == '[' || *start == ']')
        kind = *lexer->at++ == '[' ? TOKEN_OPEN : TOKEN_CLOSE;
    else
        scan_word(lexer);
    take_text(lexer, start);
    return kind;
}

void lexer_advance(Lexer *lexer) {
    skip_blanks_and_comments(lexer);
    lexer->kind = scan(lexer);
}

Lexer lexer_start(const char *text, size_t size) {
    Lexer lexer = {.at = text, .end = text + size, .text = g_string_new(NULL), .line = 1};
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        lexer.at += 3;
    lexer_advance(&lexer);
    return lexer;
}

void lexer_clear(Lexer *lexer) {
    g_string_free(lexer->text, true);
}

bool lexer_accept(Lexer *lexer, TokenKind kind) {
    if (lexer->kind != kind)
        return false;
    lexer_advance(lexer);
    return true;
}

bool lexer_number(const Lexer *lexer, double *number) {
    const char *end = lexer->text->str + lexer->text->len;
    return lexer->kind == TOKEN_WORD && number_scan(lexer->text->str, end, number) == end &&
           isfinite(*number);
}

size_t lexer_take(Lexer *lexer, double *numbers, size_t most) {
    size_t count = 1;
    if (!lexer_number(lexer, numbers))
        return 0;
    for (; count < most; count++) {
        skip_blanks_and_comments(lexer);
        if (lexer->at == lexer->end || *lexer->at == ']')
            break;
        const char *stop = number_scan(lexer->at, lexer->end, &numbers[count]);
        if (stop == lexer->at || stop == lexer->end || !ends_word(*stop) || !isfinite(numbers[count]))
            break;
        lexer->at = stop;
    }
    lexer_advance(lexer);
    return count;
}

void lexer_take_numbers(Lexer *lexer, GArray *numbers) {
    double held[256];
    for (size_t count = 0; (count = lexer_take(lexer, held, G_N_ELEMENTS(held))) > 0;)
        g_array_append_vals(numbers, held, (guint)count);
}

char *lexer_describe(const Lexer *lexer) {
    switch (lexer->kind) {
    case TOKEN_END:
        return g_strdup("the end of the file");
    case TOKEN_UNCLOSED:
        return g_strdup("a string without its closing quote");
    case TOKEN_STRING:
        return g_strdup_printf("the string \"%.60s\"", lexer->text->str);
    default:
        return g_strdup_printf("%.60s", lexer->text->str);
    }
}
