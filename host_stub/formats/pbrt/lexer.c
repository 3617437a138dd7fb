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

static void skip_blanks_and_comments(Lexer *lexer) {
    for (bool comment = false; lexer->at < lexer->end; lexer->at++) {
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

/* A backslash escapes only a quote or itself, so that "meshes\teapot.ply" holds no tab. */
static TokenKind scan_string(Lexer *lexer) {
    for (lexer->at++; !at_line_end(lexer); lexer->at++) {
        if (*lexer->at == '"') {
            lexer->at++;
            return TOKEN_STRING;
        }
        if (*lexer->at == '\\' && lexer->at + 1 < lexer->end && strchr("\\\"'", lexer->at[1]))
            lexer->at++;
        g_string_append_c(lexer->text, *lexer->at);
    }
    return TOKEN_UNCLOSED;
}

static bool ends_word(char character) {
    return g_ascii_isspace(character) || character == '"' || character == '[' || character == ']' ||
           character == '#';
}

static TokenKind scan(Lexer *lexer) {
    if (lexer->at == lexer->end)
        return TOKEN_END;
    if (*lexer->at == '"')
        return scan_string(lexer);
    if (*lexer->at == '[' || *lexer->at == ']') {
        g_string_append_c(lexer->text, *lexer->at);
        return *lexer->at++ == '[' ? TOKEN_OPEN : TOKEN_CLOSE;
    }
    while (lexer->at < lexer->end && !ends_word(*lexer->at) && !at_no_break_space(lexer))
        g_string_append_c(lexer->text, *lexer->at++);
    return TOKEN_WORD;
}

void lexer_advance(Lexer *lexer) {
    skip_blanks_and_comments(lexer);
    g_string_truncate(lexer->text, 0);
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

void lexer_take_numbers(Lexer *lexer, GArray *numbers) {
    double held[256];
    guint count = 1;
    if (!lexer_number(lexer, held))
        return;
    for (;; count++) {
        if (count == G_N_ELEMENTS(held)) {
            g_array_append_vals(numbers, held, count);
            count = 0;
        }
        skip_blanks_and_comments(lexer);
        const char *stop = number_scan(lexer->at, lexer->end, &held[count]);
        if (stop == lexer->at || stop == lexer->end || !ends_word(*stop) || !isfinite(held[count]))
            break;
        lexer->at = stop;
    }
    g_array_append_vals(numbers, held, count);
    lexer_advance(lexer);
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
