#include <stdio.h>

#include "cli/command.h"
#include "cli/input.h"

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    g_autoptr(Input) input = input_load(arguments, registry, error);
    if (!input)
        return STATUS_REFUSED;
    g_autofree char *table = printable_lines(input->plan->table);
    puts(g_strchomp(table));
    for (guint i = 0; i < input->plan->gaps->len; i++) {
        g_autofree char *gap = printable(input->plan->gaps->pdata[i]);
        printf("%s%s\n", i ? "" : "\n", gap);
    }
    return STATUS_DONE;
}

const Command plan_command = {
    "plan", "SCENE", "Show which strategy would own which light paths, and why", {scene_options}, run};
