#include "formats/pbrt/statement.h"

#include <string.h>

enum { MOST_PARAMETERS = 256 };

static const struct {
    const char *name;
    ValueKind kind;
} value_types[] = {
    {"float", VALUE_NUMBER},    {"integer", VALUE_NUMBER},    {"point2", VALUE_NUMBER},
    {"point3", VALUE_NUMBER},   {"point", VALUE_NUMBER},      {"vector2", VALUE_NUMBER},
    {"vector3", VALUE_NUMBER},  {"vector", VALUE_NUMBER},     {"normal", VALUE_NUMBER},
    {"normal3", VALUE_NUMBER},  {"bool", VALUE_BOOL},         {"string", VALUE_STRING},
    {"rgb", VALUE_RGB},         {"color", VALUE_RGB},         {"blackbody", VALUE_BLACKBODY},
    {"texture", VALUE_TEXTURE}, {"spectrum", VALUE_SPECTRUM},
};

static void parameter_free(void *data) {
    Parameter *parameter = data;
    g_string_free(parameter->declaration, true);
    g_array_unref(parameter->numbers);
    g_ptr_array_unref(parameter->strings);
    g_free(parameter);
}

static Parameter *add_parameter(Statement *statement) {
    if (statement->parameters->len == statement->pool->len) {
        const Parameter fresh = {.declaration = g_string_new(NULL),
                                 .numbers = g_array_new(false, false, sizeof(double)),
                                 .strings = g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(statement->pool, g_memdup2(&fresh, sizeof fresh));
    }
    Parameter *parameter = statement->pool->pdata[statement->parameters->len];
    g_ptr_array_add(statement->parameters, parameter);
    g_array_set_size(parameter->numbers, 0);
    g_ptr_array_set_size(parameter->strings, 0);
    parameter->type = NULL;
    parameter->kind = VALUE_ANY & ~VALUE_TEXTURE;
    parameter->used = false;
    return parameter;
}

Statement statement_start(Reader *reader, Tree *tree, cJSON *spare, const char *file) {
    return (Statement){.reader = reader,
                       .tree = tree,
                       .spare = spare,
                       .file = file,
                       .parameters = g_ptr_array_new(),
                       .asked = g_ptr_array_new(),
                       .pool = g_ptr_array_new_with_free_func(parameter_free)};
}

void statement_reset(Statement *statement, unsigned line) {
    for (size_t i = 0; i < G_N_ELEMENTS(statement->names); i++)
        g_clear_pointer(&statement->names[i], g_free);
    g_ptr_array_set_size(statement->parameters, 0);
    g_ptr_array_set_size(statement->asked, 0);
    statement->placed = NULL;
    statement->line = line;
}

void statement_clear(Statement *statement) {
    statement_reset(statement, 0);
    g_ptr_array_unref(statement->parameters);
    g_ptr_array_unref(statement->asked);
    g_ptr_array_unref(statement->pool);
    g_clear_error(&statement->error);
}

static void add_word(GByteArray *bytes, const char *word) {
    g_byte_array_append(bytes, (const guint8 *)(word ? word : ""), word ? (guint)strlen(word) + 1 : 1);
}

GByteArray *statement_bytes(const Statement *statement) {
    GByteArray *bytes = g_byte_array_sized_new(64);
    for (size_t i = 0; i < G_N_ELEMENTS(statement->names); i++)
        add_word(bytes, statement->names[i]);
    for (guint i = 0; i < statement->parameters->len; i++) {
        const Parameter *parameter = statement->parameters->pdata[i];
        const guint sizes[] = {parameter->kind, parameter->numbers->len, parameter->strings->len};
        add_word(bytes, parameter->name);
        g_byte_array_append(bytes, (const guint8 *)sizes, sizeof sizes);
        g_byte_array_append(bytes, (const guint8 *)parameter->numbers->data, sizes[1] * sizeof(double));
        for (guint k = 0; k < parameter->strings->len; k++)
            add_word(bytes, parameter->strings->pdata[k]);
    }
    return bytes;
}

void statement_fail(Statement *statement, unsigned line, const char *format, ...) {
    if (statement->error)
        return;
    g_autofree char *cause = FORMATTED(format);
    refuse(&statement->error, "%s:%u: %s", statement->file, line, cause);
}

void statement_expected(Statement *statement, const Lexer *lexer, const char *what) {
    g_autofree char *found = lexer_describe(lexer);
    statement_fail(statement, lexer->kind == TOKEN_END ? statement->line : lexer->line,
                   "expected %s, found %s", what, found);
}

static void expected_for(Statement *statement, const Lexer *lexer, const char *what, const char *owner) {
    g_autofree char *both = g_strdup_printf("%s for \"%s\"", what, owner);
    statement_expected(statement, lexer, both);
}

static void set_type(Statement *statement, Parameter *parameter, const char *type) {
    const char *known[G_N_ELEMENTS(value_types) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(value_types); i++) {
        known[i] = value_types[i].name;
        if (same_name(type, known[i])) {
            parameter->type = known[i];
            parameter->kind = value_types[i].kind;
            return;
        }
    }
    known[G_N_ELEMENTS(value_types)] = NULL;
    g_autofree char *hint = suggestion(type, known);
    statement_fail(statement, parameter->line, "unknown parameter type \"%s\"%s", type, hint);
}

static char *past_blanks(char *text) {
    while (g_ascii_isspace(*text))
        text++;
    return text;
}

/* Reads "TYPE NAME". */
static Parameter *parse_declaration(Statement *statement, Lexer *lexer, bool needs_type) {
    Parameter *parameter = add_parameter(statement);
    char *first = past_blanks(g_strchomp(g_string_assign(parameter->declaration, lexer->text->str)->str));
    char *second = first + strcspn(first, " \t");
    parameter->name = *second ? past_blanks(second) : first;
    parameter->line = lexer->line;
    if (lexer->kind != TOKEN_STRING || (needs_type && !*second)) {
        statement_expected(statement, lexer, "a parameter's type and name, as in \"float radius\"");
    } else if (*second) {
        *second = '\0';
        set_type(statement, parameter, first);
    }
    lexer_advance(lexer);
    return parameter;
}

static void parse_value(Statement *statement, Lexer *lexer, Parameter *parameter) {
    const char *text = lexer->text->str;
    ValueKind kind = parameter->kind;
    double number = 0;
    if (kind & VALUE_BOOL && (g_str_equal(text, "true") || g_str_equal(text, "false"))) {
        number = text[0] == 't';
        g_array_append_val(parameter->numbers, number);
    } else if (kind & VALUE_COLOUR && lexer_number(lexer, &number)) {
        g_array_append_val(parameter->numbers, number);
    } else if (kind & (VALUE_STRING | VALUE_TEXTURE | VALUE_SPECTRUM) && lexer->kind == TOKEN_STRING) {
        g_ptr_array_add(parameter->strings, g_strdup(text));
    } else {
        const char *other = kind & VALUE_BOOL ? "true or false" : "a quoted string";
        expected_for(statement, lexer, kind & VALUE_COLOUR ? "a number" : other, parameter->name);
    }
    lexer_advance(lexer);
}

static void parse_parameter(Statement *statement, Lexer *lexer, bool needs_type) {
    Parameter *parameter = parse_declaration(statement, lexer, needs_type);
    if (statement->parameters->len > MOST_PARAMETERS)
        statement_fail(statement, parameter->line, "more than %d parameters in one directive",
                       MOST_PARAMETERS);
    if (!lexer_accept(lexer, TOKEN_OPEN)) {
        parse_value(statement, lexer, parameter);
        return;
    }
    if (parameter->kind & VALUE_COLOUR)
        lexer_take_numbers(lexer, parameter->numbers);
    while (!statement->error && !lexer_accept(lexer, TOKEN_CLOSE)) {
        if (lexer->kind == TOKEN_END)
            statement_fail(statement, parameter->line, "the [ after \"%s\" is never closed", parameter->name);
        parse_value(statement, lexer, parameter);
    }
}

static void parse_numbers(Statement *statement, Lexer *lexer, int count) {
    bool bracketed = lexer_accept(lexer, TOKEN_OPEN);
    for (int i = 0, taken = 0; i < count && !statement->error; i += taken) {
        taken = (int)lexer_take(lexer, &statement->numbers[i], (size_t)(count - i));
        if (!taken) {
            g_autofree char *what = g_strdup_printf("number %d of %d", i + 1, count);
            expected_for(statement, lexer, what, statement->directive);
        }
    }
    if (bracketed && !lexer_accept(lexer, TOKEN_CLOSE))
        expected_for(statement, lexer, "the closing ]", statement->directive);
}

void statement_parse(Statement *statement, Lexer *lexer, int numbers, const char *arguments) {
    if (numbers)
        parse_numbers(statement, lexer, numbers);
    for (size_t i = 0; arguments[i] && !statement->error; i++) {
        if (arguments[i] == 'p') {
            while (!statement->error && (lexer->kind == TOKEN_STRING || lexer->kind == TOKEN_UNCLOSED))
                parse_parameter(statement, lexer, true);
        } else if (arguments[i] == 'o') {
            parse_parameter(statement, lexer, false);
        } else if (lexer->kind == (arguments[i] == 'w' ? TOKEN_WORD : TOKEN_STRING)) {
            statement->names[i] = g_strdup(lexer->text->str);
            lexer_advance(lexer);
        } else if (arguments[i] != '?') {
            expected_for(statement, lexer,
                         arguments[i] == 'w' ? "a word" : "a name in straight double quotes",
                         statement->directive);
        }
    }
}
