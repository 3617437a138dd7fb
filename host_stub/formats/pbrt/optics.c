/* What several materials share: roughness, and the indices of glass and metal. */
#include <sheaf/maths/microfacet.h>
#include <sheaf/maths/optics.h>
#include <sheaf/maths/spectrum.h>

#include "formats/json.h"
#include "formats/pbrt/materials.h"

static const char *given(Statement *statement, const char *name, const char *fallback) {
    return pbrt_has(statement, name) ? name : fallback;
}

static double alpha_of(double roughness, bool remapped) {
    return remapped ? sqrt(fmax(roughness, 0)) : roughness;
}

double pbrt_put_alpha(Statement *statement, cJSON *node, const RoughnessNames *names) {
    const bool remapped = pbrt_bool(statement, "remaproughness", true);
    const char *u_name = given(statement, names->u, names->both),
               *v_name = given(statement, names->v, names->both);
    pbrt_ignore(statement, names->both);
    cJSON *u = pbrt_map(statement, u_name, false, 0), *v = pbrt_map(statement, v_name, false, 0);
    double widest = INFINITY;
    if (cJSON_IsNumber(u) && cJSON_IsNumber(v)) {
        if (fmin(u->valuedouble, v->valuedouble) < 0)
            statement_fail(statement, pbrt_line(statement, u->valuedouble < 0 ? u_name : v_name),
                           "a roughness cannot be negative");
        const double along = alpha_of(u->valuedouble, remapped), across = alpha_of(v->valuedouble, remapped);
        const double alpha = fmax(along, SHEAF_SMOOTH_ALPHA);
        widest = fmax(along, across) < SHEAF_SMOOTH_ALPHA ? 0 : fmax(alpha, across);
        cJSON_SetNumberHelper(u, widest > 0 ? alpha : 0);
        if (widest > 0 && along != across)
            pbrt_put(statement, node, names->ratio_key,
                     cJSON_CreateNumber(fmax(across, SHEAF_SMOOTH_ALPHA) / alpha), v_name);
    } else {
        pbrt_lacks(statement, !json_equal(u, v), u_name, "a texture for one of two roughnesses");
        if (remapped && cJSON_IsObject(u))
            cJSON_AddNumberToObject(u, "power", 0.5);
    }
    cJSON_Delete(v);
    pbrt_put(statement, node, names->key, u, u_name);
    return widest;
}

Index pbrt_index(Statement *statement, const char *name, double fallback) {
    enum { LINE_F = 486, LINE_D = 588, LINE_C = 656 }; /* Fraunhofer's, in nanometres */
    double bands[BANDS];
    if (pbrt_spectrum(statement, name, bands)) {
        const double spread = bands[LINE_F - SHORTEST_WAVELENGTH] - bands[LINE_C - SHORTEST_WAVELENGTH];
        return (Index){bands[LINE_D - SHORTEST_WAVELENGTH],
                       spread / (1e6 / (LINE_F * LINE_F) - 1e6 / (LINE_C * LINE_C))};
    }
    const sheaf_dvec3 eta = pbrt_colour(statement, name, COLOUR_COEFFICIENT, dvec3_all(fallback));
    const sheaf_smooth_dielectric unit = {0, 1};
    const double red = sheaf_index_at(unit, SHEAF_GREEN + SHEAF_COLOUR_STEP);
    const double cauchy = (eta.z - eta.x) / (sheaf_index_at(unit, SHEAF_GREEN - SHEAF_COLOUR_STEP) - red);
    return (Index){eta.y - cauchy * sheaf_index_at(unit, SHEAF_GREEN), cauchy};
}

static double extinction(double eta, double reflectance) {
    return sheaf_extinction_for((float)eta, (float)reflectance);
}

/* The indices that reflect a colour head-on. */
static Metal metal_of(sheaf_dvec3 eta, sheaf_dvec3 colour) {
    return (Metal){eta,
                   {extinction(eta.x, colour.x), extinction(eta.y, colour.y), extinction(eta.z, colour.z)}};
}

/* Reflectance is far from linear in the indices, so it is found first and made a colour afterwards. */
static Metal metal_of_spectra(const double eta[BANDS], const double k[BANDS]) {
    double reflectance[BANDS];
    for (size_t band = 0; band < BANDS; band++)
        reflectance[band] = sheaf_fresnel_conductor(1, (float)eta[band], (float)k[band]);
    const double *green = eta + (size_t)SHEAF_GREEN - SHORTEST_WAVELENGTH;
    const sheaf_dvec3 own = {green[(int)SHEAF_COLOUR_STEP], *green, green[-(int)SHEAF_COLOUR_STEP]};
    return metal_of(own, rgb_from_bands(reflectance, COLOUR_REFLECTANCE));
}

Metal pbrt_metal(Statement *statement, const char *eta_name, const char *k_name) {
    static const Metal copper = {{0.2004, 0.9240, 1.1022}, {3.9129, 2.4528, 2.1421}};
    double eta[BANDS], k[BANDS];
    if (pbrt_has(statement, "reflectance")) {
        if (pbrt_has(statement, eta_name) || pbrt_has(statement, k_name))
            statement_fail(statement, statement->line,
                           "a conductor takes \"reflectance\" or \"%s\" and \"%s\", not both", eta_name,
                           k_name);
        return pbrt_find_texture(statement, "reflectance")
                   ? metal_of(dvec3_all(1), dvec3_all(1))
                   : metal_of(dvec3_all(1),
                              pbrt_colour(statement, "reflectance", COLOUR_REFLECTANCE, dvec3_all(0)));
    }
    if (pbrt_spectrum(statement, eta_name, eta) && pbrt_spectrum(statement, k_name, k))
        return metal_of_spectra(eta, k);
    return (Metal){pbrt_constant(statement, eta_name, true, copper.eta),
                   pbrt_constant(statement, k_name, true, copper.k)};
}
