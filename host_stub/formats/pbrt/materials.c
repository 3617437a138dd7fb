/* Material, MakeNamedMaterial and NamedMaterial. */
#include "formats/pbrt/materials.h"

#include "formats/json.h"

void pbrt_put_share(Statement *statement, cJSON *node, const char *key, const char *name, double fallback,
                    double factor) {
    cJSON *map = pbrt_find_texture(statement, name)
                     ? pbrt_map(statement, name, true, fallback)
                     : triple_json(pbrt_colour(statement, name, COLOUR_REFLECTANCE, dvec3_all(fallback)), 1);
    pbrt_put(statement, node, key, pbrt_scaled(map, factor), name);
    if (!cJSON_IsObject(map))
        pbrt_put(statement, node, key, triple_json(rgb_in_gamut(pbrt_value_of(map), COLOUR_REFLECTANCE), 1),
                 name);
}

static void diffuse(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    pbrt_put_share(statement, node, "reflectance", "reflectance", 0.5, 1);
}

static void put_metal(Statement *statement, cJSON *node, Metal metal, const char *eta_key,
                      const char *k_key) {
    pbrt_put(statement, node, eta_key, triple_json(metal.eta, 1), NULL);
    pbrt_put(statement, node, k_key, triple_json(metal.k, 1), NULL);
    if (pbrt_find_texture(statement, "reflectance"))
        pbrt_put_share(statement, node, "reflectance", "reflectance", 1, 1);
}

static void conductor(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_metal(statement, node, pbrt_metal(statement, "eta", "k"), "eta", "k");
    pbrt_put_alpha(statement, node, ROUGHNESS_NAMES("", "alpha"));
}

static void dielectric(Reader *reader, Statement *statement, cJSON *node) {
    const Index index = pbrt_index(statement, "eta", 1.5);
    const bool smooth = pbrt_put_alpha(statement, node, ROUGHNESS_NAMES("", "alpha")) == 0;
    pbrt_put(statement, node, "eta", cJSON_CreateNumber(index.eta), "eta");
    pbrt_lacks(statement, index.cauchy < 0, "eta", "an index that rises with the wavelength");
    if (index.cauchy > 0 && smooth)
        pbrt_put(statement, node, "cauchy", cJSON_CreateNumber(index.cauchy), "eta");
    else if (index.cauchy > 0)
        pbrt_warn(reader, statement->file, statement->line,
                  "rough glass does not disperse, and has its index at 588 nm");
}

static void put_coat(Statement *statement, cJSON *node, const char *eta_name,
                     const RoughnessNames *roughness) {
    const double eta = pbrt_index(statement, eta_name, 1.5).eta;
    const sheaf_dvec3 albedo = pbrt_constant(statement, "albedo", true, dvec3_all(0));
    const double g = pbrt_constant(statement, "g", false, dvec3_all(0)).x;
    const double legs = pbrt_nonnegative(statement, "maxdepth", 10);
    pbrt_put(statement, node, "eta", cJSON_CreateNumber(eta == 0 ? 1 : eta), eta_name);
    pbrt_put_alpha(statement, node, roughness);
    pbrt_put(statement, node, "thickness", pbrt_map(statement, "thickness", false, 0.01), "thickness");
    pbrt_put(statement, node, "albedo", triple_json(rgb_in_gamut(albedo, COLOUR_REFLECTANCE), 1), "albedo");
    pbrt_put(statement, node, "g", cJSON_CreateNumber(CLAMP(g, -0.999, 0.999)), "g");
    pbrt_put(statement, node, "bounces", cJSON_CreateNumber(CLAMP(ceil(legs / 2), 1, 64)), "maxdepth");
    pbrt_ignore(statement, "nsamples");
}

static void coated_diffuse(Reader *reader, Statement *statement, cJSON *node) {
    diffuse(reader, statement, node);
    put_coat(statement, node, "eta", ROUGHNESS_NAMES("", "alpha"));
}

static void coated_conductor(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_metal(statement, node, pbrt_metal(statement, "conductor.eta", "conductor.k"), "metal_eta", "metal_k");
    pbrt_put_alpha(statement, node, ROUGHNESS_NAMES("conductor.", "metal_alpha"));
    put_coat(statement, node, "interface.eta", ROUGHNESS_NAMES("interface.", "alpha"));
}

static void thin_dielectric(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    pbrt_put(statement, node, "specular_ior", cJSON_CreateNumber(pbrt_index(statement, "eta", 1.5).eta),
             "eta");
    cJSON_AddTrueToObject(node, "geometry_thin_walled");
    cJSON_AddNumberToObject(node, "transmission_weight", 1);
    cJSON_AddNumberToObject(node, "specular_roughness", 0);
}

static void diffuse_transmission(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    const double scale = pbrt_nonnegative(statement, "scale", 1);
    pbrt_put_share(statement, node, "reflectance", "reflectance", 0.25, scale);
    pbrt_put_share(statement, node, "transmittance", "transmittance", 0.25, scale);
}

static cJSON *copy_named(Reader *reader, Statement *statement, const char *name) {
    const Definition *part = pbrt_mention(&reader->materials, statement, name);
    if (!part->node)
        statement_fail(statement, pbrt_line(statement, "materials"),
                       "no material is named \"%s\" before this line", name);
    else if (part->refusal && !statement->error)
        statement->error = g_error_copy(part->refusal);
    return statement->error ? cJSON_CreateObject() : cJSON_Duplicate(part->node, true);
}

static cJSON *height_in(const cJSON *normal) {
    return tree_member(normal, "height") ? cJSON_Duplicate(tree_member(normal, "height"), true)
                                         : cJSON_CreateNumber(0);
}

static bool is_bump(const cJSON *normal) {
    return tree_member(normal, "height");
}

/* A surface has one normal, so the parts' normal maps or bumps are mixed as they are. */
static void mix_normals(Statement *statement, cJSON *node, const cJSON *first, const cJSON *second) {
    if (!first && !second)
        return;
    if (json_equal(first, second)) {
        pbrt_put(statement, node, "normal", cJSON_Duplicate(first, true), NULL);
        return;
    }
    pbrt_lacks(statement, first && second && is_bump(first) != is_bump(second), "materials",
               "a mix of a normal map and a bump map");
    cJSON *normal = cJSON_CreateObject(), *amount = cJSON_Duplicate(tree_member(node, "amount"), true);
    pbrt_put(statement, node, "normal", normal, NULL);
    if (is_bump(first) || is_bump(second)) {
        cJSON_AddItemToObject(normal, "height", pbrt_mixed(height_in(first), height_in(second), amount));
        return;
    }
    cJSON *parts = cJSON_AddObjectToObject(normal, "mix");
    cJSON_AddItemToObject(parts, "first", cJSON_Duplicate(first, true));
    cJSON_AddItemToObject(parts, "second", cJSON_Duplicate(second, true));
    cJSON_AddItemToObject(parts, "amount", amount);
}

static void mix(Reader *reader, Statement *statement, cJSON *node) {
    const Parameter *names = pbrt_find(statement, "materials", VALUE_STRING, 2);
    cJSON *amount = pbrt_map(statement, "amount", false, 0.5);
    if (cJSON_IsNumber(amount))
        cJSON_SetNumberHelper(amount, CLAMP(amount->valuedouble, 0, 1));
    pbrt_put(statement, node, "amount", amount, "amount");
    if (!names) {
        statement_fail(statement, statement->line, "a mix needs two names in \"string materials\"");
        return;
    }
    cJSON *parts = cJSON_AddArrayToObject(node, "materials"), *normals[2];
    for (size_t k = 0; k < 2; k++) {
        cJSON *part = copy_named(reader, statement, names->strings->pdata[k]);
        normals[k] = cJSON_DetachItemFromObject(part, "normal");
        cJSON_AddItemToArray(parts, part);
    }
    mix_normals(statement, node, normals[0], normals[1]);
    cJSON_Delete(normals[0]);
    cJSON_Delete(normals[1]);
}

/* A normal map comes before a bump map. */
static void put_normal(Statement *statement, cJSON *node) {
    pbrt_ignore(statement, "displacement", "normalmap");
    if (!pbrt_has(statement, "displacement") && !pbrt_has(statement, "normalmap"))
        return;
    cJSON *normal = cJSON_CreateObject(), *height = pbrt_map(statement, "displacement", false, 0);
    if (*pbrt_string(statement, "normalmap", ""))
        pbrt_put_file(statement, normal, "image", "normalmap");
    else if (cJSON_IsObject(height))
        cJSON_AddItemToObject(normal, "height", g_steal_pointer(&height));
    cJSON_Delete(height);
    if (normal->child)
        pbrt_put(statement, node, "normal", normal, "normalmap");
    else
        cJSON_Delete(normal);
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
                                     {"coateddiffuse", coated_diffuse, "coated-diffuse"},
                                     {"coatedconductor", coated_conductor, "coated-conductor"},
                                     {"diffusetransmission", diffuse_transmission, "translucent"},
                                     {"thindielectric", thin_dielectric, "openpbr"},
                                     {"hair", lacking, "pbrt:hair"},
                                     {"measured", lacking, "pbrt:measured"},
                                     {"subsurface", pbrt_subsurface, "openpbr"},
                                     {"mix", mix, "mix"},
                                     {0}};
    bool old_interface = !*type || g_str_equal(type, "none");
    cJSON *node = cJSON_CreateObject();
    statement->placed = node; /* by pbrt_define */
    put_normal(statement, node);
    pbrt_convert_plugin(reader, statement, "material", old_interface ? "interface" : type, types,
                        COLOUR_COEFFICIENT, node);
    return node;
}

/* Exporters repeat a material for each of its shapes. As one, they load and shade sooner. */
void pbrt_material(Reader *reader, Statement *statement) {
    const uintptr_t space = (uintptr_t)reader->now.space;
    g_autoptr(GBytes) key = g_byte_array_free_to_bytes(
        g_byte_array_append(statement_bytes(statement), (const guint8 *)&space, sizeof space));
    reader->now.material = g_hash_table_lookup(reader->inlined_materials, key);
    if (reader->now.material) {
        g_ptr_array_set_size(statement->parameters, 0);
        return;
    }
    cJSON *node = convert(reader, statement, statement->names[0]);
    reader->now.material = pbrt_define(&reader->materials, statement, NULL, node);
    if (!reader->now.material->refusal)
        g_hash_table_insert(reader->inlined_materials, g_steal_pointer(&key), reader->now.material);
}

void pbrt_make_named_material(Reader *reader, Statement *statement) {
    cJSON *node = convert(reader, statement, pbrt_named_type(statement));
    pbrt_define(&reader->materials, statement, statement->names[0], node);
}

void pbrt_named_material(Reader *reader, Statement *statement) {
    reader->now.material = pbrt_mention(&reader->materials, statement, statement->names[0]);
}
