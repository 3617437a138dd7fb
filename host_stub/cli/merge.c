#include "cli/command.h"
#include "cli/outputs.h"
#include "cluster/parts.h"

static const Option options[] = {
    {"--output", "FILE", "write an .exr, .png or .pfm image; may be repeated", "-o"},
    {"--quiet", NULL, "print only warnings and errors", "-q"},
    {NULL},
};

static bool check_outputs(const char *const *outputs, const char *const *parts, GError **error) {
    if (!*outputs)
        return refuse(error, "merge needs -o FILE, for the image");
    for (; *outputs; outputs++)
        for (const char *const *part = parts; *part; part++)
            if (!image_knows_format(*outputs, error) ||
                !outputs_check(*outputs, true, *part, "one of the parts", error))
                return false;
    return true;
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    (void)registry;
    g_ptr_array_add(arguments->operands, NULL);
    const char *const *parts = (const char *const *)arguments->operands->pdata;
    g_autofree const char **outputs = argument_list(arguments, "--output");
    g_autofree char *missing = NULL;
    g_autoptr(Image) image =
        check_outputs(outputs, parts, error) ? parts_merge(parts, &missing, error) : NULL;
    if (!image)
        return STATUS_REFUSED;
    if (missing)
        say("missing parts: %s. The image is right but noisier, and as an .exr file it can be merged with "
            "them",
            missing);
    return outputs_write_image(outputs, true, image, argument(arguments, "--quiet")) ? STATUS_DONE
                                                                                     : STATUS_REFUSED;
}

const Command merge_command = {"merge",   "PART...", "Make one image of those that render --part wrote",
                               {options}, run,       .loads_plugins = true};
