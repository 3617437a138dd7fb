#include "cli/delivery.h"

#include <string.h>

#include "base/path.h"
#include "cli/outputs.h"

static const char *scene_file(const Delivery *delivery) {
    return delivery->arguments->operands->pdata[0];
}

static GStrv names_for(const Delivery *delivery, const char *option, unsigned frame) {
    const char **names = argument_list(delivery->arguments, option);
    if (delivery->unnamed && g_str_equal(option, "--output")) {
        names = g_renew(const char *, names, 2);
        names[0] = delivery->unnamed;
        names[1] = NULL;
    }
    for (const char **name = names; *name; name++)
        *name = frames_name(&delivery->range, *name, frame);
    return (GStrv)names;
}

/* Only those that the user named. */
static bool follows_links(const Delivery *delivery, const char *option) {
    return argument(delivery->arguments, option) != NULL;
}

static bool check_names(const Delivery *delivery, const char *option, GStrv names, bool previews,
                        GError **error) {
    for (; *names; names++)
        if (!outputs_check(*names, follows_links(delivery, option), scene_file(delivery), "the scene itself",
                           error) ||
            !(previews ? image_can_label : image_knows_format)(*names, error))
            return false;
    return true;
}

static bool any_is(const Delivery *delivery, const char *option, const char *extension) {
    g_auto(GStrv) names = names_for(delivery, option, 1);
    bool found = false;
    for (GStrv name = names; *name; name++)
        found |= has_extension(*name, extension);
    return found;
}

static bool has_format(const Delivery *delivery, const char *extension) {
    return any_is(delivery, "--output", extension) || any_is(delivery, "--raw", extension);
}

bool delivery_has_png(const Delivery *delivery) {
    return has_format(delivery, ".png");
}

static bool check_frame(const Delivery *delivery, unsigned frame, GError **error) {
    g_auto(GStrv) outputs = names_for(delivery, "--output", frame);
    g_auto(GStrv) raws = names_for(delivery, "--raw", frame);
    if (!check_names(delivery, "--output", outputs, delivery->previews, error) ||
        !check_names(delivery, "--raw", raws, false, error))
        return false;
    for (GStrv raw = raws; *raw; raw++)
        for (GStrv output = outputs; *output; output++)
            if (same_destination(*raw, *output))
                return refuse(error, "cannot write %s: it is named for both the raw image and the preview",
                              *raw);
    if (!*outputs || has_format(delivery, ".exr"))
        return true;
    if (delivery->part.count)
        return refuse(error, "--part: only an .exr file can be merged, and no output is one");
    return !argument(delivery->arguments, "--aov") ||
           refuse(error, "--aov: only an .exr file holds layers, and no output is one");
}

bool delivery_check(const Delivery *delivery, GError **error) {
    for (unsigned frame = delivery->range.first; frame <= delivery->range.last; frame++)
        if (!check_frame(delivery, frame, error))
            return false;
    return true;
}

/* A name without a folder: a scene does not choose where files go. */
static char *default_output(const Delivery *delivery, const char *wish) {
    const bool layered = delivery->layered;
    if (wish && (layered ? has_extension(wish, ".exr")
                         : (delivery->previews ? image_can_label : image_knows_format)(wish, NULL))) {
        g_autofree char *slashed = g_strdelimit(g_strdup(wish), "\\", '/');
        return g_path_get_basename(slashed);
    }
    g_autofree char *name = g_path_get_basename(scene_file(delivery));
    return g_strdup_printf("%.*s.%s", (int)(strrchr(name, '.') - name), name, layered ? "exr" : "png");
}

/* A scene may name its image after one of its own textures. */
static bool spares_inputs(const Delivery *delivery, Manifest *inputs, GError **error) {
    for (unsigned frame = delivery->range.first; frame <= delivery->range.last; frame++) {
        g_autofree char *name = frames_name(&delivery->range, delivery->unnamed, frame);
        if (manifest_lists(inputs, name))
            return refuse(error, "cannot write %s: the scene reads it; name the image with -o", name);
    }
    return true;
}

bool delivery_choose_name(Delivery *delivery, const Scene *scene, GError **error) {
    if (argument(delivery->arguments, "--output"))
        return true;
    g_autofree char *name = default_output(delivery, scene->settings.output);
    const Part part = delivery->part;
    delivery->unnamed = part.count
                            ? g_strdup_printf("%.*s.part-%u-of-%u.exr", (int)(strrchr(name, '.') - name),
                                              name, part.index + 1, part.count)
                            : g_steal_pointer(&name);
    delivery->range.single = false; /* or each frame would replace the last */
    return delivery_check(delivery, error) && spares_inputs(delivery, scene->files, error);
}

bool delivery_write(const Delivery *delivery, const char *option, unsigned frame, const Image *image) {
    g_auto(GStrv) names = names_for(delivery, option, frame);
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(Channel));
    Image shown = *image;
    shown.channels = delivery->layered ? image->channels : none;
    shown.uncompressed = argument(delivery->arguments, "--uncompressed") != NULL;
    return outputs_write_image((const char *const *)names, follows_links(delivery, option), &shown,
                               argument(delivery->arguments, "--quiet"));
}
