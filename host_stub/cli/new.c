#include "cli/new.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/path.h"
#include "cli/command.h"
#include "registry/descriptor.h"
#include "registry/module.h"

const char *const template_kinds[] = {"member", "walker", "light", "material", "medium", "gate", NULL};

static bool check_kind(const char *kind, GError **error) {
    g_autofree char *hint = suggestion(kind, template_kinds);
    return g_strv_contains(template_kinds, kind) || refuse(error, "unknown kind \"%s\"%s", kind, hint);
}

/* What passes needs no quoting in C, JSON, CMake or a shell. */
static bool check_new_name(const char *name, const Registry *registry, GError **error) {
    const Registered *taken = registry_find(registry, 0, name, NULL);
    bool good = descriptor_check_name(name, error) &&
                (g_ascii_isalpha(*name) || refuse(error, "begin the name with a letter")) &&
                (!g_str_equal(name, "auto") || refuse(error, "it stands for the automatic plan")) &&
                (!taken || refuse(error, "the name is taken by %s", taken->file));
    if (!good)
        g_prefix_error(error, "cannot name a plugin \"%s\": ", name);
    return good;
}

/* For the inside of a quoted argument. */
static char *escaped_for_cmake(const char *text) {
    GString *escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "$", "\\$", 0);
    return g_string_free(escaped, false);
}

static bool write_template(const char *template, const char *name, const char *path, GError **error) {
    g_autofree char *source = g_build_filename(module_home(), "templates", template, NULL);
    g_autofree char *content = NULL;
    if (!g_file_get_contents(source, &content, NULL, error))
        return false;
    g_autofree char *home = escaped_for_cmake(module_home());
    GString *text = g_string_new(content);
    g_string_replace(text, "@NAME@", name, 0);
    g_string_replace(text, "@HOME@", home, 0);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    return output_write(path, bytes, error);
}

/* All of it or nothing. */
static bool write_folder(const char *kind, const char *name, GError **error) {
    if (mkdir(name, 0777) != 0)
        return refuse(error, "cannot make the folder %s: %s", name,
                      errno == EEXIST ? "the name exists here already" : g_strerror(errno));
    g_autofree char *code = g_strconcat(kind, ".c", NULL);
    g_autofree char *scene = g_strconcat(kind, ".json", NULL);
    g_autofree char *named_code = g_strconcat(name, ".c", NULL);
    const char *const files[][2] = {
        {code, named_code}, {scene, "scene.json"}, {"plugin.cmake", "CMakeLists.txt"}};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool written = true;
    for (size_t i = 0; written && i < G_N_ELEMENTS(files); i++) {
        g_ptr_array_add(paths, g_build_filename(name, files[i][1], NULL));
        written = write_template(files[i][0], name, paths->pdata[i], error);
    }
    if (written)
        return true;
    for (guint i = 0; i < paths->len; i++)
        unlink(paths->pdata[i]);
    rmdir(name);
    return false;
}

static char *shell_word(const char *path) {
    g_autofree char *shown = printable(path);
    return g_regex_match_simple("^[\\w./+-]+$", shown, 0, 0) ? g_steal_pointer(&shown) : g_shell_quote(shown);
}

/* How the user's shell reaches this very command. */
static char *command_word(void) {
    g_autofree char *self = g_build_filename(module_home(), "sheaf", NULL);
    g_autofree char *found = g_find_program_in_path("sheaf");
    return found && same_file(found, self) ? g_strdup("sheaf") : shell_word(self);
}

static void print_next_steps(const char *name) {
    g_autofree char *link = g_build_filename(module_home(), "include", NULL);
    g_autofree char *resolved = realpath(link, NULL);
    g_autofree char *headers = shell_word(resolved ? resolved : link);
    g_autofree char *command = command_word();
    g_autofree char *user = registry_user_folder();
    g_autofree char *folder = shell_word(user);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(
        text,
        "Wrote @NAME@/@NAME@.c, @NAME@/scene.json and @NAME@/CMakeLists.txt.\n\n"
        "Build it:\n"
        "  cmake -S @NAME@ -B @NAME@/build && cmake --build @NAME@/build\n"
        "or, without CMake:\n"
        "  mkdir -p @NAME@/build/plugins && cc -O3 -fno-math-errno -fno-trapping-math -shared -fPIC"
        " -I %s @NAME@/@NAME@.c -o @NAME@/build/plugins/@NAME@.so -lm\n"
        "Check it, and render its scene:\n"
        "  %s check @NAME@/build/plugins/@NAME@.so\n"
        "  %s render @NAME@/scene.json --plugins @NAME@/build/plugins -o @NAME@/scene.png\n"
        "Have it found with no option:\n"
        "  install -D -t %s @NAME@/build/plugins/@NAME@.so",
        headers, command, command, folder);
    g_string_replace(text, "@NAME@", name, 0);
    puts(text->str);
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    const char *kind = arguments->operands->pdata[0];
    const char *name = arguments->operands->pdata[1];
    if (!check_kind(kind, error) || !check_new_name(name, registry, error) ||
        !write_folder(kind, name, error))
        return STATUS_REFUSED;
    print_next_steps(name);
    return STATUS_DONE;
}

const Command new_command = {"new",
                             "KIND NAME",
                             "Start a member, walker, light, material, medium or gate in the folder NAME",
                             {NULL},
                             run};
