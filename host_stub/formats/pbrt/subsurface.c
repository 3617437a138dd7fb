/* pbrt's subsurface material, as OpenPBR's ear. Like pbrt's diffusion it takes one step of a path and needs
 * no closed shape, which a walk through a medium would. */
#include "formats/pbrt/materials.h"
#include "formats/pbrt/measurements.h"

/* In one colour: what a deep slab returns, and the thickness over which transmission falls by e. */
static sheaf_dpair diffuse_slab(double scattering, double absorption, double eta) {
    const double extinction = scattering + absorption;
    if (!(extinction > 0))
        return (sheaf_dpair){0, 0};
    /* The dipole model of Jensen and others (2001). */
    const double turned = eta > 1 ? -1.44 / (eta * eta) + 0.71 / eta + 0.668 + 0.0636 * eta : 0;
    const double albedo = scattering / extinction, fall = sqrt(3 * (1 - albedo));
    const double colour = albedo / 2 * (1 + exp(-4 * fall * (1 + turned) / (3 * (1 - turned)))) * exp(-fall);
    return (sheaf_dpair){fmin(colour, 1), 1 / (fmax(fall, 1 / 3.0) * extinction)};
}

static Preset read_coefficients(Statement *statement) {
    const Preset *named = pbrt_preset(statement, "name"), *preset = named_preset("Wholemilk");
    const double kept = 1 - CLAMP(pbrt_number(statement, "g", 0), -1, 1);
    if (named)
        return *named;
    return (Preset){NULL, dvec3_scale(pbrt_constant(statement, "sigma_s", true, preset->sigma_s), kept),
                    pbrt_constant(statement, "sigma_a", true, preset->sigma_a)};
}

void pbrt_subsurface(Reader *reader, Statement *statement, cJSON *node) {
    const double eta = pbrt_copy(statement, node, "specular_ior", "eta", 1.33);
    const double scale = pbrt_nonnegative(statement, "scale", 1);
    sheaf_dvec3 reach;
    if (pbrt_has(statement, "reflectance") && !pbrt_has(statement, "name") &&
        !pbrt_has(statement, "sigma_a")) {
        pbrt_put_share(statement, node, "subsurface_color", "reflectance", 1, 1);
        reach = dvec3_scale(pbrt_constant(statement, "mfp", true, dvec3_all(1)), 2 * scale);
    } else {
        const Preset medium = read_coefficients(statement);
        const sheaf_dvec3 s = dvec3_scale(medium.sigma_s, scale), a = dvec3_scale(medium.sigma_a, scale);
        const sheaf_dpair slabs[] = {diffuse_slab(s.x, a.x, eta), diffuse_slab(s.y, a.y, eta),
                                     diffuse_slab(s.z, a.z, eta)};
        cJSON_AddItemToObject(node, "subsurface_color",
                              triple_json(dvec3_of(slabs[0].x, slabs[1].x, slabs[2].x), 1));
        reach = dvec3_of(slabs[0].y, slabs[1].y, slabs[2].y);
    }
    const double longest = fmax(fmax(reach.x, reach.y), fmax(reach.z, 1e-12));
    cJSON_AddNumberToObject(node, "subsurface_weight", 1);
    cJSON_AddNumberToObject(node, "subsurface_ear_weight", 0.5);
    cJSON_AddNumberToObject(node, "subsurface_radius", fmin(longest, 1e12));
    cJSON_AddItemToObject(node, "subsurface_radius_scale",
                          triple_json(dvec3_of(reach.x / longest, reach.y / longest, reach.z / longest), 1));
    /* OpenPBR squares its roughness. */
    const double alpha = pbrt_put_alpha(statement, node, ROUGHNESS_NAMES("", "specular_roughness"));
    cJSON *roughness = cJSON_GetObjectItem(node, "specular_roughness");
    if (cJSON_IsObject(roughness))
        pbrt_put(statement, roughness, "power",
                 cJSON_CreateNumber(cJSON_HasObjectItem(roughness, "power") ? 0.25 : 0.5), NULL);
    else
        cJSON_SetNumberHelper(roughness, fmin(sqrt(alpha), 1));
    pbrt_remove(statement, node, "specular_roughness_ratio");
    pbrt_ignore(statement, "g");
    pbrt_warn(reader, statement->file, statement->line,
              "\"subsurface\" is approximated: it has pbrt's colour and thin parts glow, but light does not "
              "spread sideways");
}
