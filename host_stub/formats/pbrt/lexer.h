/* pbrt's text as tokens, with one token of look-ahead. */
#ifndef FORMATS_PBRT_LEXER_H
#define FORMATS_PBRT_LEXER_H

#include "base/message.h"

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_STRING, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_UNCLOSED } TokenKind;

typedef struct {
    const char *at, *end;
    TokenKind kind;
    GString *text; /* a string's without its quotes */
    unsigned line;
} Lexer;

/* Stands on the first token. */
Lexer lexer_start(const char *text, size_t size);
void lexer_advance(Lexer *lexer);
void lexer_clear(Lexer *lexer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lexer, lexer_clear)

/* Advances if the token is of that kind. */
bool lexer_accept(Lexer *lexer, TokenKind kind);

/* Whether the token is a finite number. */
bool lexer_number(const Lexer *lexer, double *number);

/* Passes up to `most` finite numbers from the token on, and returns how many. It may stop early, after one.
 */
size_t lexer_take(Lexer *lexer, double *numbers, size_t most);

/* Appends all of them to an array of double. */
void lexer_take_numbers(Lexer *lexer, GArray *numbers);

/* The token in words, for a message. The caller frees it. */
char *lexer_describe(const Lexer *lexer);

#endif
