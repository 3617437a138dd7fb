/* Parameters that are colours or spectra, and ColorSpace. */
#include "formats/contents.h"
#include "formats/pbrt/measurements.h"
#include "formats/pbrt/reader.h"

struct ColourSpace {
    const char *name;
    sheaf_dpair red, green, blue, white;
};

void pbrt_colour_space(Reader *reader, Statement *statement) {
    static const ColourSpace spaces[] = {
        {"srgb"},
        {"dci-p3", {0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}},
        {"rec2020", {0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}},
        {"aces2065-1", {0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, {0.32168, 0.33767}}};
    const char *known[G_N_ELEMENTS(spaces) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        known[i] = spaces[i].name;
        if (g_ascii_strcasecmp(statement->names[0], known[i]) == 0) {
            reader->now.space = i ? &spaces[i] : NULL;
            return;
        }
    }
    g_autofree char *hint = suggestion(statement->names[0], known);
    statement_fail(statement, statement->line, "unknown colour space \"%s\"%s", statement->names[0], hint);
}

/* A light keeps its chromaticity. Anything else is taken relative to the space's white. */
static sheaf_dvec3 from_space(const ColourSpace *space, sheaf_dvec3 rgb, ColourUse use) {
    if (!space || (use != COLOUR_LIGHT && rgb.x == rgb.y && rgb.y == rgb.z))
        return rgb;
    const Affine primaries = affine_transposed(
        (Affine){{rgb_from_xy(space->red), rgb_from_xy(space->green), rgb_from_xy(space->blue)}});
    const Affine inverse = affine_inverse(primaries);
    const sheaf_dvec3 white = rgb_from_xy(space->white);
    const sheaf_dvec3 own = affine_vector(&primaries, dvec3_mul(rgb, affine_vector(&inverse, white)));
    return rgb_in_gamut(
        use == COLOUR_LIGHT ? own : dvec3_of(own.x / white.x, own.y / white.y, own.z / white.z), use);
}

static GArray *read_pairs(Statement *statement, const Parameter *parameter) {
    const char *name = parameter->strings->pdata[0];
    GArray *pairs = named_spectrum(name);
    if (pairs)
        return pairs;
    pairs = g_array_new(false, false, sizeof(double));
    g_autofree char *found = pbrt_locate(statement->reader, statement, name, parameter->line);
    g_autofree char *file = tree_path(statement->tree, found);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = contents_read_text(file, &error);
    if (!text) {
        statement_fail(statement, parameter->line, "%s", error->message);
        return pairs;
    }
    g_auto(Lexer) lexer = lexer_start(text->str, text->len);
    lexer_take_numbers(&lexer, pairs);
    g_autofree char *token = lexer_describe(&lexer);
    if (lexer.kind != TOKEN_END)
        statement_fail(statement, parameter->line, "%s:%u: expected a number, found %s", file, lexer.line,
                       token);
    return pairs;
}

/* What is wrong with a colour of the right length, or NULL. */
static const char *colour_fault(ValueKind kind, const GArray *values, ColourUse use) {
    const double *numbers = (const double *)(const void *)values->data;
    const bool pairs = kind == VALUE_SPECTRUM;
    if (pairs && (values->len < 4 || values->len % 2))
        return "needs two or more pairs of a wavelength and a value";
    for (unsigned i = 0; i < values->len; i++) {
        bool wavelength = pairs && i % 2 == 0;
        if (numbers[i] < 0 && (wavelength || !pairs))
            return "cannot be negative";
        if (wavelength && i && numbers[i] <= numbers[i - 2])
            return "needs rising wavelengths";
        if (!pairs && use == COLOUR_REFLECTANCE && kind != VALUE_BLACKBODY && numbers[i] > 1)
            return "cannot be above 1";
    }
    if (pairs && (numbers[0] >= LONGEST_WAVELENGTH || numbers[values->len - 2] <= SHORTEST_WAVELENGTH))
        return "has no visible wavelength (the unit is the nanometre)";
    return NULL;
}

static bool check_colour(Statement *statement, const Parameter *parameter, const GArray *values,
                         ColourUse use) {
    const char *fault = colour_fault(parameter->kind, values, use);
    if (fault)
        statement_fail(statement, parameter->line, "\"%s\"%s%s %s", parameter->name,
                       parameter->strings->len ? " in " : "",
                       parameter->strings->len ? (const char *)parameter->strings->pdata[0] : "", fault);
    return !statement->error;
}

static bool find_bands(Statement *statement, const Parameter *parameter, ColourUse use, double bands[BANDS]) {
    g_autoptr(GArray) pairs =
        parameter->strings->len ? read_pairs(statement, parameter) : g_array_ref(parameter->numbers);
    if (!check_colour(statement, parameter, pairs, use))
        return false;
    bands_from_pairs((const double *)(const void *)pairs->data, pairs->len / 2, bands);
    for (size_t band = 0; band < BANDS; band++) /* measurements stray, and pbrt cuts them off too */
        bands[band] = CLAMP(bands[band], 0, use == COLOUR_REFLECTANCE ? 1 : INFINITY);
    return true;
}

bool pbrt_spectrum(Statement *statement, const char *name, double bands[BANDS]) {
    const Parameter *parameter = pbrt_find(statement, name, VALUE_COLOUR, 0);
    return parameter && parameter->kind == VALUE_SPECTRUM &&
           find_bands(statement, parameter, COLOUR_COEFFICIENT, bands);
}

static sheaf_dvec3 colour_of(Statement *statement, const Parameter *parameter, ColourUse use) {
    double bands[BANDS];
    sheaf_dpair xy;
    if (parameter->strings->len && named_illuminant(parameter->strings->pdata[0], &xy))
        return rgb_in_gamut(rgb_from_xy(xy), use);
    if (parameter->kind == VALUE_SPECTRUM)
        return find_bands(statement, parameter, use, bands) ? rgb_from_bands(bands, use) : dvec3_all(0);
    pbrt_find(statement, parameter->name, VALUE_COLOUR, parameter->kind == VALUE_RGB ? 3 : 1);
    if (!check_colour(statement, parameter, parameter->numbers, use))
        return dvec3_all(0);
    const double *numbers = parameter_numbers(parameter);
    if (parameter->kind == VALUE_BLACKBODY)
        return rgb_from_blackbody(numbers[0], use);
    return parameter->kind == VALUE_RGB ? from_space(statement->reader->now.space, triple_at(numbers), use)
                                        : dvec3_all(numbers[0]);
}

sheaf_dvec3 pbrt_colour(Statement *statement, const char *name, ColourUse use, sheaf_dvec3 fallback) {
    const Reader *reader = statement->reader;
    const Parameter *parameter = pbrt_find(statement, name, VALUE_COLOUR, 0);
    if (use != COLOUR_LIGHT)
        return parameter ? colour_of(statement, parameter, use) : fallback;
    const sheaf_dvec3 colour =
        parameter ? colour_of(statement, parameter, use) : from_space(reader->now.space, fallback, use);
    return rgb_in_gamut(affine_vector(&reader->balance, colour), use);
}
