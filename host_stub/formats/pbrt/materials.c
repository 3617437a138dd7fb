/* Material, MakeNamedMaterial and NamedMaterial. */
#include "formats/pbrt/reader.h"

static void forbid_bumps(Statement *statement) {
    const Parameter *displacement = pbrt_find(statement, "displacement", VALUE_NUMBER, 1);
    pbrt_lacks(statement, displacement && parameter_numbers(displacement)[0] != 0, "displacement",
               "bump mapping");
}

static void put_alpha(Statement *statement, cJSON *node) {
    const double smoothest = 1e-3;
    double roughness = pbrt_nonnegative(statement, "roughness", 0);
    double u = pbrt_nonnegative(statement, "uroughness", roughness);
    double v = pbrt_nonnegative(statement, "vroughness", roughness);
    pbrt_lacks(statement, u != v, u != roughness ? "uroughness" : "vroughness", "anisotropic roughness");
    double alpha = pbrt_bool(statement, "remaproughness", true) ? sqrt(u) : u;
    pbrt_put(statement, node, "alpha", cJSON_CreateNumber(alpha < smoothest ? 0 : alpha), "roughness");
}

static void diffuse(Reader *reader, Statement *statement, cJSON *node) {
    if (!pbrt_put_texture(reader, statement, node, "reflectance", "reflectance", true)) {
        sheaf_dvec3 reflectance = pbrt_colour(statement, "reflectance", COLOUR_REFLECTANCE, dvec3_all(0.5));
        pbrt_put(statement, node, "reflectance", triple_json(reflectance, 1), "reflectance");
    }
    forbid_bumps(statement);
}

/* The extinction that, with an index of 1, reflects so much at normal incidence. */
static double extinction(double reflectance) {
    double r = fmin(reflectance, 0.9999);
    return 2 * sqrt(r / (1 - r));
}

static void conductor(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    const sheaf_dvec3 copper_eta = {0.2004, 0.9240, 1.1022};
    const sheaf_dvec3 copper_k = {3.9129, 2.4528, 2.1421};
    sheaf_dvec3 eta = pbrt_colour(statement, "eta", COLOUR_COEFFICIENT, copper_eta);
    sheaf_dvec3 k = pbrt_colour(statement, "k", COLOUR_COEFFICIENT, copper_k);
    if (pbrt_find(statement, "reflectance", VALUE_COLOUR, 0)) {
        if (pbrt_find(statement, "eta", VALUE_COLOUR, 0) || pbrt_find(statement, "k", VALUE_COLOUR, 0))
            statement_fail(statement, statement->line,
                           "a conductor takes \"reflectance\" or \"eta\" and \"k\", not both");
        eta = dvec3_all(1);
        sheaf_dvec3 r = pbrt_colour(statement, "reflectance", COLOUR_REFLECTANCE, dvec3_all(0));
        k = dvec3_of(extinction(r.x), extinction(r.y), extinction(r.z));
    }
    pbrt_put(statement, node, "eta", triple_json(eta, 1), "eta");
    pbrt_put(statement, node, "k", triple_json(k, 1), "k");
    put_alpha(statement, node);
    forbid_bumps(statement);
}

static void put_index(Statement *statement, cJSON *node, const char *key) {
    sheaf_dvec3 eta = pbrt_colour(statement, "eta", COLOUR_COEFFICIENT, dvec3_all(1.5));
    pbrt_lacks(statement, eta.x != eta.y || eta.y != eta.z, "eta",
               "dispersion (an index that varies with wavelength)");
    pbrt_put(statement, node, key, cJSON_CreateNumber(eta.x), "eta");
}

static void dielectric(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_index(statement, node, "eta");
    put_alpha(statement, node);
    forbid_bumps(statement);
}

static void thin_dielectric(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_index(statement, node, "specular_ior");
    cJSON_AddTrueToObject(node, "geometry_thin_walled");
    cJSON_AddNumberToObject(node, "transmission_weight", 1);
    cJSON_AddNumberToObject(node, "specular_roughness", 0);
    forbid_bumps(statement);
}

static double largest(sheaf_dvec3 colour) {
    return fmax(colour.x, fmax(colour.y, colour.z));
}

/* A thin wall whose base only reflects, and whose subsurface only transmits. */
static void diffuse_transmission(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    const double scale = pbrt_nonnegative(statement, "scale", 1);
    const sheaf_dvec3 reflected = pbrt_colour(statement, "reflectance", COLOUR_REFLECTANCE, dvec3_all(0.25));
    const sheaf_dvec3 passed = pbrt_colour(statement, "transmittance", COLOUR_REFLECTANCE, dvec3_all(0.25));
    const double share = scale * largest(passed), rest = fmax(1 - share, scale * largest(reflected));
    pbrt_lacks(statement, (float)(share + rest) > 1, "transmittance", "a sum with the reflectance above 1");
    cJSON_AddTrueToObject(node, "geometry_thin_walled");
    cJSON_AddNumberToObject(node, "specular_weight", 0);
    cJSON_AddNumberToObject(node, "subsurface_scatter_anisotropy", 1);
    cJSON_AddNumberToObject(node, "subsurface_weight", share);
    cJSON_AddItemToObject(node, "subsurface_color", triple_json(passed, share > 0 ? 1 / largest(passed) : 0));
    cJSON_AddItemToObject(node, "base_color",
                          triple_json(reflected, rest > 0 ? 1 / fmax(rest / scale, largest(reflected)) : 0));
    forbid_bumps(statement);
}

/* No plugin can have its type, so the scene counts it among those that are unsupported. */
static void lacking(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node G_GNUC_UNUSED) {
    g_ptr_array_set_size(statement->parameters, 0);
}

static void interface(Reader *reader G_GNUC_UNUSED, Statement *statement G_GNUC_UNUSED,
                      cJSON *node G_GNUC_UNUSED) {}

static cJSON *convert(Reader *reader, Statement *statement, const char *type) {
    static const PbrtType types[] = {{"diffuse", diffuse, "diffuse"},
                                     {"conductor", conductor, "conductor"},
                                     {"dielectric", dielectric, "dielectric"},
                                     {"interface", interface, "interface"},
                                     {"coateddiffuse", lacking, "pbrt:coateddiffuse"},
                                     {"coatedconductor", lacking, "pbrt:coatedconductor"},
                                     {"diffusetransmission", diffuse_transmission, "openpbr"},
                                     {"thindielectric", thin_dielectric, "openpbr"},
                                     {"hair", lacking, "pbrt:hair"},
                                     {"measured", lacking, "pbrt:measured"},
                                     {"subsurface", lacking, "pbrt:subsurface"},
                                     {"mix", lacking, "pbrt:mix"},
                                     {0}};
    bool old_interface = !*type || g_str_equal(type, "none");
    cJSON *node = cJSON_CreateObject();
    pbrt_put_normal_map(reader, statement, node);
    pbrt_convert_plugin(reader, statement, "material", old_interface ? "interface" : type, types,
                        COLOUR_COEFFICIENT, node);
    return node;
}

void pbrt_material(Reader *reader, Statement *statement) {
    cJSON *node = convert(reader, statement, statement->names[0]);
    reader->now.material = pbrt_define(&reader->materials, statement, NULL, node);
}

void pbrt_make_named_material(Reader *reader, Statement *statement) {
    cJSON *node = convert(reader, statement, pbrt_named_type(statement));
    pbrt_define(&reader->materials, statement, statement->names[0], node);
}

void pbrt_named_material(Reader *reader, Statement *statement) {
    reader->now.material = pbrt_mention(&reader->materials, statement, statement->names[0]);
}
