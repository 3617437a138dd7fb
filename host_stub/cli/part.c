#include "cli/part.h"

#include <math.h>

#include "capture/signature.h"

bool part_choose(const Arguments *arguments, Part *part, GError **error) {
    const char *text = argument(arguments, "--part");
    if (!text)
        return true;
    if (!part_parse(text, part))
        return refuse(error, "--part: \"%s\" is not I/N, with I from 1 to N, and N up to %d", text,
                      MOST_PARTS);
    return (!argument(arguments, "--denoise") && !argument(arguments, "--temporal")) ||
           refuse(error,
                  "--part: previews cannot be merged, so it goes with neither --denoise nor --temporal");
}

bool part_begin(Part part, Render *render, Settings *settings, GError **error) {
    const uint32_t passes = render_is_single(render) ? 1 : settings->passes;
    if (!part.count)
        return true;
    if (passes && passes < part.count)
        return refuse(error, "--part: the render has %u %s, and each of its %u parts needs one", passes,
                      passes == 1 ? "pass" : "passes", part.count);
    render_take_part(render, part);
    settings->passes = part_passes(part, passes);
    settings->noise *= sqrt(part.count);
    return true;
}

char *part_signature(const Scene *scene, GError **error) {
    const Settings *settings = &scene->settings;
    guint32 exposure = 0;
    memcpy(&exposure, &settings->exposure, sizeof exposure);
    g_autofree char *look =
        g_strdup_printf("%x %s %d", exposure, TONE_NAMES[settings->tone], settings->transparent);
    return signature_of_scene(scene, NULL, look, error);
}
