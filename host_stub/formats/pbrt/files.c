/* Include and Import, and where the files that a scene names are found. */
#include "base/path.h"
#include "formats/contents.h"
#include "formats/pbrt/reader.h"

enum { DEEPEST_INCLUDE = 32, MOST_INCLUDES = 100000 };

char *pbrt_locate(const Reader *reader, Statement *statement, const char *name, unsigned line) {
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *path = tree_path(reader->tree, slashed);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&slashed);
    if (!g_file_test(slashed, G_FILE_TEST_EXISTS))
        statement_fail(statement, line, "cannot find the file \"%s\"", path);
    return g_canonicalize_filename(slashed, NULL);
}

static void check_nesting(const Reader *reader, Statement *statement, const char *file) {

    g_autoptr(GString) cycle = g_string_new(NULL);
    for (unsigned i = 0; i < reader->open_files->len; i++)
        if (cycle->len || same_file(reader->open_files->pdata[i], file))
            g_string_append_printf(cycle, "%s -> ", (char *)reader->open_files->pdata[i]);
    if (cycle->len)
        statement_fail(statement, statement->line, "a file includes itself: %s%s", cycle->str, file);
    if (reader->open_files->len > DEEPEST_INCLUDE)
        statement_fail(statement, statement->line, "includes nest more than %d deep", DEEPEST_INCLUDE);
    if (reader->includes > MOST_INCLUDES)
        statement_fail(statement, statement->line, "more than %d includes", MOST_INCLUDES);
}

void pbrt_include(Reader *reader, Statement *statement) {
    g_autofree char *name = pbrt_locate(reader, statement, statement->names[0], statement->line);
    g_autofree char *file = tree_path(reader->tree, name);
    reader->includes++;
    check_nesting(reader, statement, file);
    if (statement->error)
        return;
    g_autoptr(GError) unread = NULL;
    g_autoptr(GString) text = contents_read_text(file, &unread);
    if (text)
        pbrt_read_text(reader, text->str, text->len, g_string_chunk_insert_const(reader->tree->text, file),
                       &statement->error);
    else
        statement_fail(statement, statement->line, "%s", unread->message);
}

void pbrt_import(Reader *reader, Statement *statement) {
    Attributes before = reader->now;
    unsigned inherited = reader->inherited;
    reader->inherited = reader->saved->len;
    pbrt_include(reader, statement);
    if (!statement->error)
        pbrt_check_closed(reader, &statement->error);
    pbrt_end_curves(reader);
    reader->inherited = inherited;
    reader->now = before;
}
