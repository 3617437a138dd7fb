/* The table of directives, and the loop that reads them. */
#include <string.h>

#include "formats/pbrt/reader.h"

enum { DEEPEST_BLOCK = 10000 };

static void attribute_begin(Reader *reader, Statement *statement) {
    if (reader->saved->len == DEEPEST_BLOCK)
        statement_fail(statement, statement->line, "blocks nest more than %d deep", DEEPEST_BLOCK);
    g_array_append_val(reader->saved, reader->now);
    reader->now.opened_file = statement->file;
    reader->now.opened_line = statement->line;
}

static void attribute_end(Reader *reader, Statement *statement) {
    if (reader->saved->len == reader->inherited) {
        pbrt_warn(reader, statement->file, statement->line, "%s closes no block", statement->directive);
        return;
    }
    reader->now = g_array_index(reader->saved, Attributes, reader->saved->len - 1);
    g_array_set_size(reader->saved, reader->saved->len - 1);
}

bool pbrt_check_closed(const Reader *reader, GError **error) {
    return reader->saved->len == reader->inherited ||
           refuse(error, "%s:%u: this block has no AttributeEnd", reader->now.opened_file,
                  reader->now.opened_line);
}

static void object_begin(Reader *reader, Statement *statement) {
    const char *name = statement->names[0];
    if (reader->in_object)
        statement_fail(statement, statement->line, "objects do not nest");
    if (!g_hash_table_add(reader->object_names, g_strdup(name)))
        statement_fail(statement, statement->line, "the object \"%s\" is already defined", name);
    if (!reader->objects)
        reader->objects = cJSON_AddObjectToObject(reader->tree->root, "objects");
    attribute_begin(reader, statement);
    reader->in_object = cJSON_AddArrayToObject(reader->objects, name);
}

static void object_end(Reader *reader, Statement *statement) {
    if (!reader->in_object)
        statement_fail(statement, statement->line, "ObjectEnd has no ObjectBegin");
    reader->in_object = NULL;
    attribute_end(reader, statement);
}

static void world_begin(Reader *reader, Statement *statement) {
    reader->in_world = true;
    pbrt_reset(reader, statement);
    pbrt_name_system(reader, "world", reader->now.transform);
}

static void reverse_orientation(Reader *reader, Statement *statement G_GNUC_UNUSED) {
    reader->now.reversed = !reader->now.reversed;
}

static void active_transform(Reader *reader G_GNUC_UNUSED, Statement *statement) {
    if (!g_str_equal(statement->names[0], "All"))
        statement_fail(statement, statement->line, "ActiveTransform %s: motion blur is not supported",
                       statement->names[0]);
}

/* For what has no effect until it is used, which is refused. */
static void skip(Reader *reader G_GNUC_UNUSED, Statement *statement) {
    g_ptr_array_set_size(statement->parameters, 0);
}

static void unsupported(Reader *reader G_GNUC_UNUSED, Statement *statement) {
    statement_fail(statement, statement->line, "the directive %s is not supported", statement->directive);
}

void pbrt_version_3(Reader *reader G_GNUC_UNUSED, Statement *statement) {
    g_autofree char *name = statement->names[0] ? g_strdup_printf(" \"%s\"", statement->names[0]) : NULL;
    statement_fail(statement, statement->line,
                   "%s%s marks a pbrt-v3 file, which is not supported; convert it with pbrt --upgrade",
                   statement->directive, name ? name : "");
}

typedef struct {
    const char *name;
    Directive *act;
    enum { ANYWHERE, BEFORE_WORLD, IN_WORLD } where;
    int numbers;
    const char *arguments; /* as statement_parse takes them */
} Syntax;

static const Syntax directives[] = {
    {"AttributeBegin", attribute_begin, ANYWHERE, 0, ""},
    {"AttributeEnd", attribute_end, ANYWHERE, 0, ""},
    {"TransformBegin", attribute_begin, ANYWHERE, 0, ""},
    {"TransformEnd", attribute_end, ANYWHERE, 0, ""},
    {"Shape", pbrt_shape, IN_WORLD, 0, "sp"},
    {"ReverseOrientation", reverse_orientation, IN_WORLD, 0, ""},
    {"Material", pbrt_material, IN_WORLD, 0, "sp"},
    {"MakeNamedMaterial", pbrt_make_named_material, ANYWHERE, 0, "sp"},
    {"NamedMaterial", pbrt_named_material, IN_WORLD, 0, "s"},
    {"MakeNamedMedium", pbrt_make_named_medium, ANYWHERE, 0, "sp"},
    {"MediumInterface", pbrt_medium_interface, ANYWHERE, 0, "s?"},
    {"LightSource", pbrt_light_source, IN_WORLD, 0, "sp"},
    {"AreaLightSource", pbrt_area_light_source, IN_WORLD, 0, "sp"},
    {"Identity", pbrt_reset, ANYWHERE, 0, ""},
    {"Translate", pbrt_translate, ANYWHERE, 3, ""},
    {"Scale", pbrt_scale, ANYWHERE, 3, ""},
    {"Rotate", pbrt_rotate, ANYWHERE, 4, ""},
    {"LookAt", pbrt_look_at, ANYWHERE, 9, ""},
    {"Transform", pbrt_transform, ANYWHERE, 16, ""},
    {"ConcatTransform", pbrt_concat_transform, ANYWHERE, 16, ""},
    {"CoordinateSystem", pbrt_coordinate_system, ANYWHERE, 0, "s"},
    {"CoordSysTransform", pbrt_coord_sys_transform, ANYWHERE, 0, "s"},
    {"Camera", pbrt_camera, BEFORE_WORLD, 0, "sp"},
    {"Film", pbrt_film, BEFORE_WORLD, 0, "sp"},
    {"PixelFilter", pbrt_pixel_filter, BEFORE_WORLD, 0, "sp"},
    {"Sampler", pbrt_sampler, BEFORE_WORLD, 0, "sp"},
    {"Integrator", pbrt_integrator, BEFORE_WORLD, 0, "sp"},
    {"Accelerator", pbrt_accelerator, BEFORE_WORLD, 0, "sp"},
    {"Option", pbrt_option, ANYWHERE, 0, "o"},
    {"WorldBegin", world_begin, BEFORE_WORLD, 0, ""},
    {"WorldEnd", pbrt_version_3, ANYWHERE, 0, ""},
    {"Include", pbrt_include, ANYWHERE, 0, "s"},
    {"Import", pbrt_import, IN_WORLD, 0, "s"},
    {"ColorSpace", pbrt_colour_space, ANYWHERE, 0, "s"},
    {"ActiveTransform", active_transform, ANYWHERE, 0, "w"},
    {"TransformTimes", skip, ANYWHERE, 2, ""},
    {"Texture", pbrt_texture, ANYWHERE, 0, "sssp"},
    {"Attribute", unsupported, ANYWHERE, 0, ""},
    {"ObjectBegin", object_begin, IN_WORLD, 0, "s"},
    {"ObjectEnd", object_end, IN_WORLD, 0, ""},
    {"ObjectInstance", pbrt_object_instance, IN_WORLD, 0, "s"},
};

static const Syntax *find_directive(Statement *statement, const Lexer *lexer) {
    for (size_t i = 0; lexer->kind == TOKEN_WORD && i < G_N_ELEMENTS(directives); i++)
        if (same_name(lexer->text->str, directives[i].name))
            return &directives[i];
    const char *known[G_N_ELEMENTS(directives) + 1] = {0};
    double number = 0;
    if (lexer->kind != TOKEN_WORD || lexer_number(lexer, &number))
        statement_expected(statement, lexer, "a directive");
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        known[i] = directives[i].name;
    g_autofree char *hint = suggestion(lexer->text->str, known);
    statement_fail(statement, lexer->line, "unknown directive \"%.60s\"%s", lexer->text->str, hint);
    return NULL;
}

void pbrt_warn(Reader *reader, const char *file, unsigned line, const char *format, ...) {
    char *warning = FORMATTED(format);
    if (g_hash_table_add(reader->warnings, warning))
        say("%s:%u: warning: %s", file, line, warning);
}

static void warn_of_unused(Reader *reader, const Statement *statement, const Parameter *parameter) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < statement->asked->len; i++)
        if (!g_ptr_array_find_with_equal_func(names, statement->asked->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(names, statement->asked->pdata[i]);
    g_ptr_array_add(names, NULL);
    const char *const *known = (const char *const *)names->pdata;
    if (g_strv_contains(known, parameter->name)) {
        pbrt_warn(reader, statement->file, parameter->line, "\"%s\" is given again, and the last counts",
                  parameter->name);
        return;
    }
    g_autofree char *hint = suggestion(parameter->name, known);
    pbrt_warn(reader, statement->file, parameter->line, "%s ignores the unknown parameter \"%s\"%s",
              statement->directive, parameter->name, hint);
}

static void read_statement(Reader *reader, Lexer *lexer, Statement *statement) {
    const Syntax *syntax = find_directive(statement, lexer);
    if (!syntax)
        return;
    statement->directive = syntax->name;
    if (syntax->where == (reader->in_world ? BEFORE_WORLD : IN_WORLD))
        statement_fail(statement, statement->line, "%s cannot come %s WorldBegin", syntax->name,
                       reader->in_world ? "after" : "before");
    lexer_advance(lexer);
    statement_parse(statement, lexer, syntax->numbers, syntax->arguments);
    if (syntax->act != pbrt_shape)
        pbrt_end_curves(reader);
    if (!statement->error)
        syntax->act(reader, statement);
    for (guint i = 0; i < statement->parameters->len && !statement->error; i++)
        if (!((const Parameter *)statement->parameters->pdata[i])->used)
            warn_of_unused(reader, statement, statement->parameters->pdata[i]);
}

bool pbrt_read_text(Reader *reader, const char *text, size_t size, const char *file, GError **error) {
    if (memchr(text, '\0', size))
        return refuse(error, "%s: holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8", file);
    g_ptr_array_add(reader->open_files, (char *)file);
    g_auto(Lexer) lexer = lexer_start(text, size);
    g_auto(Statement) statement = statement_start(reader, reader->tree, reader->spare, file);
    while (lexer.kind != TOKEN_END) {
        statement_reset(&statement, lexer.line);
        read_statement(reader, &lexer, &statement);
        if (statement.error)
            return refuse(error, "%s", statement.error->message);
    }
    g_ptr_array_remove_index(reader->open_files, reader->open_files->len - 1);
    return true;
}
