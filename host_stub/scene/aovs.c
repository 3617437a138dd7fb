/* The film's "aovs": names, or NAME=PATTERN, in a list or with commas between them. */
#include "scene/fields.h"

#define RGB \
    { ".R", ".G", ".B" }
#define XYZ \
    { ".X", ".Y", ".Z" }

#define INDIRECT "L .* [DV] .* [DS] E | L S+ S E"

enum { LONGEST_NAME = 64 };

static const Aov KNOWN[] = {
    {"A", GUIDE_CLEAR, {"A"}},
    {"Z", GUIDE_DEPTH, {"Z"}},
    {"albedo", GUIDE_ALBEDO, RGB},
    {"diffuse_albedo", GUIDE_DIFFUSE_ALBEDO, RGB},
    {"normal", GUIDE_NORMAL, XYZ},
    {"sample_count", AOV_SAMPLE_COUNT, {".Y"}},
    {"variance", AOV_VARIANCE, RGB},
    /* Every path is in exactly one of these classes. */
    {"emission", AOV_LIGHT, RGB, "[PFAG] E"},
    {"background", AOV_LIGHT, RGB, "[UHK] E"},
    {"diffuse_direct", AOV_LIGHT, RGB, "L [DS] E", LIGHT_DIFFUSE},
    {"specular_direct", AOV_LIGHT, RGB, "L [DS] E", LIGHT_SPECULAR},
    {"diffuse_indirect", AOV_LIGHT, RGB, INDIRECT, LIGHT_DIFFUSE},
    {"specular_indirect", AOV_LIGHT, RGB, INDIRECT, LIGHT_SPECULAR},
    {"volume", AOV_LIGHT, RGB, "L (.* [DV] .*)? V E"},
    {"caustics", AOV_LIGHT, RGB, "L S+ [DV] E"},
    {"environment", AOV_LIGHT, RGB, "[HK] .* E", .debugging = true},
    {"environment_diffuse_direct", AOV_LIGHT, RGB, "H [DS] E", LIGHT_DIFFUSE, .debugging = true},
    {"environment_specular_direct", AOV_LIGHT, RGB, "H [DS] E", LIGHT_SPECULAR, .debugging = true},
    {"environment_indirect", AOV_LIGHT, RGB, "[HK] . .+ E", .debugging = true},
    {"invalid", AOV_INVALID, {".Y"}, .debugging = true},
    {"geometric_normal", GUIDE_GEOMETRIC_NORMAL, XYZ, .debugging = true},
    {"facing", GUIDE_FACING, RGB, .debugging = true},
    {"uv", GUIDE_UV, {".U", ".V"}, .debugging = true},
    {"id", GUIDE_ID, {".shape", ".material"}, .debugging = true},
};

static bool is_among(const char *name, const Aov *aovs, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (g_str_equal(aovs[k].name, name))
            return true;
    return false;
}

static bool is_listed(const char *name, const GArray *aovs) {
    return is_among(name, (const Aov *)aovs->data, aovs->len);
}

static void add_known(Builder *builder, const cJSON *node, const char *name, GArray *aovs) {
    const char *names[G_N_ELEMENTS(KNOWN) + 3] = {"all", "debug"};
    for (size_t k = 0; k < G_N_ELEMENTS(KNOWN); k++) {
        names[k + 2] = KNOWN[k].name;
        bool named = g_str_equal(name, KNOWN[k].name) || g_str_equal(name, names[KNOWN[k].debugging]);
        if (named && !is_listed(KNOWN[k].name, aovs))
            g_array_append_val(aovs, KNOWN[k]);
    }
    if (!g_strv_contains(names, name))
        unknown(builder, node, "AOV", name, names);
}

/* NAME=PATTERN, where "diffuse:" or "specular:" may come before the pattern. */
static void add_class(Builder *builder, const cJSON *node, const char *definition, GArray *aovs) {
    char *name = keep(builder, g_strdup(definition));
    char *pattern = name + strcspn(name, "=");
    *pattern++ = 0;
    Aov aov = {g_strchomp(name), AOV_LIGHT, RGB, g_strchug(pattern), LIGHT_WHOLE, node};
    static const char *const PREFIXES[LIGHT_PARTS] = {"", "diffuse:", "specular:"};
    for (LightPart part = LIGHT_DIFFUSE; part < LIGHT_PARTS; part++)
        aov.part = g_str_has_prefix(pattern, PREFIXES[part]) ? part : aov.part;
    aov.pattern += strlen(PREFIXES[aov.part]);
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (!g_ascii_isalpha(*name) || name[length] || length > LONGEST_NAME)
        fault(builder, node,
              "an AOV's name is a letter and up to %d more letters, digits or _, not \"%.80s\"",
              LONGEST_NAME - 1, name);
    if (is_listed(name, aovs) || is_among(name, KNOWN, G_N_ELEMENTS(KNOWN)))
        fault(builder, node, "there is already an AOV named \"%s\"", name);
    g_array_append_val(aovs, aov);
}

static void add_listed(Builder *builder, const cJSON *node, GArray *aovs) {
    if (!cJSON_IsString(node)) {
        mismatch(builder, node, "aovs", "a name or a list of names");
        return;
    }
    g_auto(GStrv) names = g_strsplit(node->valuestring, ",", -1);
    for (char **name = names; *name && !builder->error; name++) {
        (strchr(*name, '=') ? add_class : add_known)(builder, node, g_strstrip(*name), aovs);
        if (aovs->len > MOST_AOVS)
            fault(builder, node, "an image may have at most %d AOVs", MOST_AOVS);
    }
}

void read_aovs(Builder *builder, const cJSON *film) {
    Settings *settings = &builder->scene->settings;
    GArray *aovs = g_array_new(false, false, sizeof(Aov));
    const cJSON *node = field(film, "aovs");
    const bool listed = node && cJSON_IsArray(node);
    for (const cJSON *item = listed ? node->child : node; item; item = listed ? item->next : NULL)
        add_listed(builder, item, aovs);
    for (guint k = 0; k < aovs->len; k++)
        settings->aov_kinds |= AOV_BIT(g_array_index(aovs, Aov, k).kind);
    settings->aov_count = aovs->len;
    settings->aovs = keep(builder, g_array_free(aovs, false));
}
