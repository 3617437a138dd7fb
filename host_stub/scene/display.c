/* The keys of the film that say how its light is shown. */
#include "scene/fields.h"

/* "#rrggbb", in sRGB. */
static void read_hex(Builder *builder, const cJSON *node, double *rgba) {
    const char *text = node->valuestring;
    if (!g_regex_match_simple("^#[[:xdigit:]]{6}\\z", text, G_REGEX_RAW, 0)) {
        mismatch(builder, node, "background", "a colour such as \"#3366cc\", or a list of 4 numbers");
        return;
    }
    for (size_t k = 0; k < 3; k++) {
        int level = 16 * g_ascii_xdigit_value(text[1 + 2 * k]) + g_ascii_xdigit_value(text[2 + 2 * k]);
        rgba[k] = srgb_decode((float)level / 255);
    }
    rgba[3] = 1;
}

static void read_background(Builder *builder, const cJSON *film) {
    Settings *settings = &builder->scene->settings;
    const cJSON *node = field(film, "background");
    double rgba[4] = {0};
    if (cJSON_IsString(node))
        read_hex(builder, node, rgba);
    else
        read_numbers(builder, film, "background", BETWEEN(0, 1e20), 4, rgba);
    if (rgba[3] > 1)
        fault(builder, node, "the alpha of \"background\" is %g, above 1", rgba[3]);
    settings->background = dvec3_narrow(dvec3_of(rgba[0], rgba[1], rgba[2]));
    settings->background_alpha = (float)rgba[3];
}

void read_display(Builder *builder, const cJSON *film) {
    Settings *settings = &builder->scene->settings;
    settings->exposure = (float)read_number(builder, film, "exposure", BETWEEN(1e-20, 1e20), 1);
    settings->tone = (Tone)read_choice(builder, film, "tone", "tone curve", TONE_NAMES, TONE_CLIP);
    settings->transparent = read_bool(builder, film, "transparent", false);
    settings->shown = true;
    read_background(builder, film);
}
