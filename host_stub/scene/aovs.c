/* The film's "aovs": names, in a list or with commas between them. */
#include "scene/fields.h"

#define RGB \
    { ".R", ".G", ".B" }
#define XYZ \
    { ".X", ".Y", ".Z" }

static const Aov KNOWN[] = {
    {"A", GUIDE_CLEAR, {"A"}},
    {"Z", GUIDE_DEPTH, {"Z"}},
    {"albedo", GUIDE_ALBEDO, RGB},
    {"normal", GUIDE_NORMAL, XYZ},
    {"sample_count", AOV_SAMPLE_COUNT, {".Y"}},
    {"variance", AOV_VARIANCE, RGB},
    {"geometric_normal", GUIDE_GEOMETRIC_NORMAL, XYZ, .debugging = true},
    {"facing", GUIDE_FACING, RGB, .debugging = true},
    {"uv", GUIDE_UV, {".U", ".V"}, .debugging = true},
    {"id", GUIDE_ID, {".shape", ".material"}, .debugging = true},
};

static void add_once(GArray *aovs, const Aov *aov) {
    for (guint k = 0; k < aovs->len; k++)
        if (g_str_equal(g_array_index(aovs, Aov, k).name, aov->name))
            return;
    g_array_append_val(aovs, *aov);
}

static void add_known(Builder *builder, const cJSON *node, const char *name, GArray *aovs) {
    const char *names[G_N_ELEMENTS(KNOWN) + 3] = {"all", "debug"};
    for (size_t k = 0; k < G_N_ELEMENTS(KNOWN); k++) {
        names[k + 2] = KNOWN[k].name;
        if (g_str_equal(name, KNOWN[k].name) || g_str_equal(name, names[KNOWN[k].debugging]))
            add_once(aovs, &KNOWN[k]);
    }
    if (!g_strv_contains(names, name))
        unknown(builder, node, "AOV", name, names);
}

static void add_listed(Builder *builder, const cJSON *node, GArray *aovs) {
    if (!cJSON_IsString(node)) {
        mismatch(builder, node, "aovs", "a name or a list of names");
        return;
    }
    g_auto(GStrv) names = g_strsplit(node->valuestring, ",", -1);
    for (char **name = names; *name && !builder->error; name++)
        add_known(builder, node, g_strstrip(*name), aovs);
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
