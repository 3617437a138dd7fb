/* sheaf check: finds the subjects that the operand names. */
#include "cli/check.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "formats/read.h"
#include "registry/module.h"

/* Exactly one is set. */
typedef struct {
    bool all;
    const char *name, *file, *scene;
} Target;

static bool read_target(const Arguments *arguments, Target *target, GError **error) {
    const char *operand = arguments->operands->len ? arguments->operands->pdata[0] : NULL;
    target->all = argument(arguments, "--all") != NULL;
    if (target->all == (operand != NULL))
        return refuse(error, "check needs one of FILE.so, NAME, SCENE and --all; see \"sheaf check --help\"");
    if (operand && !strpbrk(operand, "./"))
        target->name = operand;
    else if (operand && g_file_test(operand, G_FILE_TEST_IS_DIR))
        return refuse(error, "%s is a folder; name the .so file in it", operand);
    else if (operand && has_extension(operand, ".so"))
        target->file = operand;
    else
        target->scene = operand;
    if (target->file && access(operand, R_OK) != 0)
        return refuse(error, "cannot read %s: %s", operand, g_strerror(errno));
    for (const Option *option = scene_options; !target->scene && option->name; option++)
        if (argument(arguments, option->name) &&
            !g_strv_contains((const char *[]){"--seed", "--set", NULL}, option->name))
            return refuse(error, "%s is for checking a scene; gates bring their own for a plugin",
                          option->name);
    return true;
}

/* The variant of the target's file that this machine loads. */
static char *variant_of(const char *file) {
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *name = g_path_get_basename(file);
    return module_path(folder, name);
}

static bool find_subjects(Suite *suite, const Target *target, const char *only, GPtrArray *loads,
                          GError **error) {
    const Registry *registry = suite->terms.registry;
    const Registered *named = target->name ? registry_find(registry, 0, target->name, error) : NULL;
    if ((target->name && !named) || (only && !registry_find(registry, 0, only, error)))
        return false;
    g_autofree char *file = target->file ? variant_of(target->file) : g_strdup(named ? named->file : NULL);
    for (guint i = 0; i < registry->plugins->len; i++) {
        const Registered *entry = registry->plugins->pdata[i];
        if ((named ? entry == named : !file || same_file(entry->file, file)) &&
            (!only || g_str_equal(only, entry->plugin->name)))
            g_ptr_array_add(suite->subjects, (void *)entry->plugin);
    }
    if (!suite_wants(suite, LOAD_TEST))
        g_ptr_array_set_size(loads, 0);
    while (loads->len) {
        Test *test = g_ptr_array_steal_index(loads, 0);
        g_ptr_array_add(suite->tests, test);
        if (file && !same_file(test->file, file))
            g_ptr_array_remove(suite->tests, test);
    }
    return true;
}

/* --set gives the subjects' parameters. */
static Tree *read_parameters(Suite *suite, const Arguments *arguments, GError **error) {
    g_autofree const char **changes = argument_list(arguments, "--set");
    g_autoptr(Tree) tree = tree_from_json("{}", 2, "--set", error);
    for (const char **change = changes; *change; change++)
        if (!tree_set(tree, *change, "--set", error))
            return NULL;
    for (guint i = 0; *changes && i < suite->subjects->len; i++)
        if (!scene_check_parameters(tree, suite->subjects->pdata[i], error))
            return NULL;
    suite->terms.parameters = tree->root;
    return g_steal_pointer(&tree);
}

static Status run(const Arguments *arguments, const Registry *unloaded, GError **error) {
    (void)unloaded;
    Target target = {0};
    g_autoptr(Suite) suite =
        read_target(arguments, &target, error) ? check_open(arguments, target.scene != NULL, error) : NULL;
    g_autoptr(GPtrArray) loads = tests_new();
    g_autoptr(Registry) registry = suite ? check_load(suite, arguments, target.file, loads, error) : NULL;
    if (!registry)
        return STATUS_REFUSED;
    if (target.scene) {
        g_autoptr(Input) input = input_load(arguments, registry, error);
        return input ? check_scene(suite, arguments, input, error) : STATUS_REFUSED;
    }
    suite->operand = target.file;
    if (!find_subjects(suite, &target, argument(arguments, "--only"), loads, error) ||
        !check_choose_gates(suite, NULL, error))
        return STATUS_REFUSED;
    g_autoptr(Tree) parameters = read_parameters(suite, arguments, error);
    return parameters ? check_conclude(suite, arguments, error) : STATUS_REFUSED;
}

const Command check_command = {"check",
                               "[SUBJECT]",
                               "Test a plugin, by its name or .so file, or a scene's plan",
                               {check_options, scene_options},
                               run,
                               .loads_plugins = true};
