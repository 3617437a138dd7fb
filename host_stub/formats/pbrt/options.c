/* Sampler, Integrator, Accelerator and Option. They say how pbrt works, so little of them carries over. */
#include "formats/pbrt/reader.h"

static void put_seed(Reader *reader, Statement *statement) {
    if (pbrt_find(statement, "seed", VALUE_NUMBER, 1))
        pbrt_copy(statement, reader->render, "seed", "seed", 0);
}

static void low_discrepancy(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    pbrt_copy(statement, node, "spp", "pixelsamples", 16);
    pbrt_ignore(statement, "randomization");
}

static void independent(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    pbrt_copy(statement, node, "spp", "pixelsamples", 4);
}

static void stratified(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    double count = pbrt_nonnegative(statement, "xsamples", 4) * pbrt_nonnegative(statement, "ysamples", 4);
    pbrt_put(statement, node, "spp", cJSON_CreateNumber(count), "xsamples");
    pbrt_ignore(statement, "jitter");
}

void pbrt_sampler(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"zsobol", low_discrepancy},  {"halton", low_discrepancy},
                                     {"sobol", low_discrepancy},   {"paddedsobol", low_discrepancy},
                                     {"pmj02bn", low_discrepancy}, {"independent", independent},
                                     {"stratified", stratified},   {0}};
    static const char *const old[] = {"random", "lowdiscrepancy", "02sequence", "maxmindist", NULL};
    if (g_strv_contains(old, statement->names[0]))
        pbrt_version_3(reader, statement);
    pbrt_convert(reader, statement, "sampler", statement->names[0], types, reader->render);
    put_seed(reader, statement);
}

static void own_integrator(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    pbrt_put(statement, node, "strategies", cJSON_CreateString(pbrt_string(statement, "strategies", "auto")),
             "strategies");
    g_auto(GStrv) names = g_strsplit_set(pbrt_string(statement, "gates", ""), ", \t", -1);
    if (!*names)
        return;
    cJSON *gates = cJSON_CreateArray();
    pbrt_put(statement, node, "gates", gates, "gates");
    for (char **name = names; *name; name++)
        if (**name)
            cJSON_AddItemToArray(gates, cJSON_CreateString(*name));
}

static void with_media(Reader *reader, Statement *statement, cJSON *node) {
    pbrt_put(statement, node, "strategies", cJSON_CreateString("auto"), NULL);
    if (pbrt_bool(statement, "regularize", false))
        pbrt_warn(reader, statement->file, pbrt_line(statement, "regularize"),
                  "sheaf keeps sharp the caustics that \"regularize\" would blur");
    pbrt_ignore(statement, "lightsampler", "samplelights", "samplebsdf", "visualizestrategies",
                "visualizeweights", "bootstrapsamples", "chains", "mutationsperpixel", "largestepprobability",
                "sigma", "photonsperiteration", "radius");
    put_seed(reader, statement);
}

static void without_media(Reader *reader, Statement *statement, cJSON *node) {
    with_media(reader, statement, node);
    reader->ignores_media =
        g_strdup_printf("%s:%u: warning: the integrator \"%s\" ignores media in pbrt, but sheaf renders them",
                        statement->file, statement->line, statement->names[0]);
}

void pbrt_integrator(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"sheaf", own_integrator},
                                     {"volpath", with_media},
                                     {"bdpt", with_media},
                                     {"mlt", with_media},
                                     {"simplevolpath", with_media},
                                     {"path", without_media},
                                     {"sppm", without_media},
                                     {"simplepath", without_media},
                                     {"lightpath", without_media},
                                     {"randomwalk", without_media},
                                     {"ambientocclusion"},
                                     {"function"},
                                     {0}};
    static const char *const old[] = {"whitted", "directlighting", NULL};
    if (g_strv_contains(old, statement->names[0]))
        pbrt_version_3(reader, statement);
    g_clear_pointer(&reader->ignores_media, g_free);
    pbrt_convert(reader, statement, "integrator", statement->names[0], types, reader->tree->root);
    pbrt_copy(statement, reader->render, "max_depth", "maxdepth", 5);
}

void pbrt_accelerator(Reader *reader G_GNUC_UNUSED, Statement *statement) {
    pbrt_ignore(statement, "splitmethod", "maxnodeprims", "intersectcost", "traversalcost", "emptybonus",
                "maxprims", "maxdepth");
}

void pbrt_option(Reader *reader, Statement *statement) {
    put_seed(reader, statement);
    pbrt_lacks(statement, pbrt_bool(statement, "disablepixeljitter", false), "disablepixeljitter",
               "sampling only the centres of pixels");
    pbrt_lacks(statement, pbrt_bool(statement, "forcediffuse", false), "forcediffuse",
               "making all materials diffuse");
    pbrt_ignore(statement, "disabletexturefiltering", "disablewavelengthjitter", "displacementedgescale",
                "msereferenceimage", "msereferenceout", "rendercoordsys", "pixelstats", "wavefront");
}
