/* One directive with its arguments. A statement keeps its first failure and ignores later ones, so
 * that code which converts it reads straight through and checks nothing in between. */
#ifndef FORMATS_PBRT_STATEMENT_H
#define FORMATS_PBRT_STATEMENT_H

#include "formats/pbrt/lexer.h"
#include "formats/tree.h"

typedef enum {
    VALUE_NUMBER = 1 << 0, /* also points, vectors and normals */
    VALUE_BOOL = 1 << 1,   /* held as the numbers 0 and 1 */
    VALUE_STRING = 1 << 2,
    VALUE_RGB = 1 << 3,
    VALUE_SPECTRUM = 1 << 4,
    VALUE_BLACKBODY = 1 << 5,
    VALUE_TEXTURE = 1 << 6,
    VALUE_COLOUR = VALUE_NUMBER | VALUE_RGB | VALUE_SPECTRUM | VALUE_BLACKBODY,
    VALUE_ANY = (1 << 7) - 1,
} ValueKind;

typedef struct {
    const char *name;
    GString *declaration; /* which holds that */
    const char *type;     /* as declared */
    ValueKind kind;
    unsigned line;
    GArray *numbers; /* of double */
    GPtrArray *strings;
    bool used;
} Parameter;

typedef struct Reader Reader;

typedef struct {
    Reader *reader;
    Tree *tree;
    cJSON *spare; /* the reader's */
    const char *file, *directive;
    unsigned line;
    double numbers[16];
    char *names[3];
    GPtrArray *parameters;
    GPtrArray *asked;    /* the names that were looked up, for suggestions */
    GPtrArray *pool;     /* owns the parameters, and keeps them for the next statement */
    const cJSON *placed; /* a node that has the statement's line, which its members inherit; or NULL */
    GError *error;
} Statement;

/* One serves for a whole file, and is reset before each directive. */
Statement statement_start(Reader *reader, Tree *tree, cJSON *spare, const char *file);
void statement_reset(Statement *statement, unsigned line);
void statement_clear(Statement *statement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Statement, statement_clear)

/* Reads `numbers` numbers, then an argument for each letter of `arguments`: s a string, ? a string if there
 * is one, w a bare word, p a list of parameters, o one parameter whose type may be left out. */
void statement_parse(Statement *statement, Lexer *lexer, int numbers, const char *arguments);

/* The same bytes for the same names and parameters. */
GByteArray *statement_bytes(const Statement *statement);

void statement_fail(Statement *statement, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails with "expected WHAT, found TOKEN". */
void statement_expected(Statement *statement, const Lexer *lexer, const char *what);

#endif
