/* MakeNamedMedium and MediumInterface. */
#include "formats/pbrt/reader.h"

static void homogeneous(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    static const char *const coefficients[] = {"sigma_a", "sigma_s"};
    double scale = pbrt_nonnegative(statement, "scale", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(coefficients); i++) {
        sheaf_dvec3 sigma = pbrt_colour(statement, coefficients[i], COLOUR_COEFFICIENT, dvec3_all(1));
        pbrt_put(statement, node, coefficients[i], triple_json(sigma, scale), coefficients[i]);
    }
    pbrt_copy(statement, node, "g", "g", 0);
    pbrt_lacks(statement, *pbrt_string(statement, "preset", ""), "preset", "a preset medium");
    double emission = dvec3_length(pbrt_colour(statement, "Le", COLOUR_LIGHT, dvec3_all(0)));
    pbrt_lacks(statement, emission * pbrt_number(statement, "Lescale", 1) != 0, "Le", "an emissive medium");
}

void pbrt_make_named_medium(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"homogeneous", homogeneous, "homogeneous"},
                                     {"uniformgrid"},
                                     {"rgbgrid"},
                                     {"cloud"},
                                     {"nanovdb"},
                                     {0}};
    cJSON *node = cJSON_CreateObject();
    pbrt_convert_plugin(reader, statement, "medium", pbrt_named_type(statement), types, COLOUR_COEFFICIENT,
                        node);
    pbrt_define(&reader->media, statement, statement->names[0], node);
}

static Definition *medium_or_vacuum(Reader *reader, const Statement *statement, const char *name) {
    return *name ? pbrt_mention(&reader->media, statement, name) : NULL;
}

void pbrt_medium_interface(Reader *reader, Statement *statement) {
    const char *outside = statement->names[1] ? statement->names[1] : statement->names[0];
    reader->now.inside = medium_or_vacuum(reader, statement, statement->names[0]);
    reader->now.outside = medium_or_vacuum(reader, statement, outside);
}
