/* MakeNamedMedium and MediumInterface. */
#include "formats/pbrt/measurements.h"
#include "formats/pbrt/reader.h"

static const char *const COEFFICIENTS[] = {"sigma_a", "sigma_s"};

/* The integral of the CIE's y over nanometres. pbrt divides its lights by it, but not these kinds of glow. */
static const double RAW_GLOW = 106.856895;

static void put_coefficients(Statement *statement, cJSON *node, double scale) {
    for (size_t i = 0; i < G_N_ELEMENTS(COEFFICIENTS); i++) {
        sheaf_dvec3 sigma = pbrt_colour(statement, COEFFICIENTS[i], COLOUR_COEFFICIENT, dvec3_all(1));
        pbrt_put(statement, node, COEFFICIENTS[i], triple_json(sigma, scale), COEFFICIENTS[i]);
    }
    pbrt_copy(statement, node, "g", "g", 0);
}

static void homogeneous(Reader *reader G_GNUC_UNUSED, Statement *statement, cJSON *node) {
    put_coefficients(statement, node, pbrt_nonnegative(statement, "scale", 1));
    const Preset *preset = pbrt_preset(statement, "preset");
    if (preset) {
        pbrt_put(statement, node, "sigma_a", triple_json(preset->sigma_a, pbrt_number(statement, "scale", 1)),
                 "preset");
        pbrt_put(statement, node, "sigma_s", triple_json(preset->sigma_s, pbrt_number(statement, "scale", 1)),
                 "preset");
    }
    double emission = dvec3_length(pbrt_colour(statement, "Le", COLOUR_LIGHT, dvec3_all(0)));
    pbrt_lacks(statement, emission * pbrt_number(statement, "Lescale", 1) != 0, "Le",
               "a homogeneous medium that glows");
}

static void place(Reader *reader, Statement *statement, cJSON *node) {
    if (!reader->in_world && !g_hash_table_contains(reader->coordinate_systems, "camera"))
        pbrt_warn(reader, statement->file, statement->line,
                  "this medium comes before the Camera, so pbrt would move it by the eye's position; sheaf "
                  "leaves it where it says");
    pbrt_put_transform(statement, node, reader->now.transform);
}

/* pbrt takes any two opposite corners. */
static void put_box(Statement *statement, cJSON *node) {
    sheaf_dvec3 a = pbrt_point(statement, "p0", dvec3_all(0));
    sheaf_dvec3 b = pbrt_point(statement, "p1", dvec3_all(1));
    pbrt_put(statement, node, "low", triple_json(dvec3_of(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)), 1),
             "p0");
    pbrt_put(statement, node, "high",
             triple_json(dvec3_of(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)), 1), "p1");
}

/* Takes `values`, which came from the parameter `source`. */
static void put_lattice(Statement *statement, cJSON *node, const char *key, sheaf_dvec3 size, cJSON *values,
                        const char *source) {
    cJSON *voxels = cJSON_CreateObject();
    pbrt_put(statement, voxels, "size", triple_json(size, 1), "nx");
    pbrt_put(statement, voxels, "values", values, source);
    pbrt_put(statement, voxels, "fade", cJSON_CreateTrue(), NULL);
    put_box(statement, voxels);
    pbrt_put(statement, node, key, voxels, source);
}

/* Returns whether there is such a parameter. */
static bool put_voxels(Statement *statement, cJSON *node, const char *key, const char *name, ValueKind kind) {
    sheaf_dvec3 size = {pbrt_number(statement, "nx", 1), pbrt_number(statement, "ny", 1),
                        pbrt_number(statement, "nz", 1)};
    const Parameter *values = pbrt_find(statement, name, kind, 0);
    double count = size.x * size.y * size.z * (kind == VALUE_RGB ? 3 : 1);
    if (values && values->numbers->len != count)
        statement_fail(statement, values->line, "\"%s\" needs %.0f values for %g x %g x %g voxels, not %u",
                       name, count, size.x, size.y, size.z, values->numbers->len);
    else if (values)
        put_lattice(statement, node, key, size, parameter_json(values), name);
    return values;
}

static void put_kelvins(Statement *statement, cJSON *node) {
    pbrt_copy(statement, node, "temperature_offset", "temperatureoffset",
              pbrt_number(statement, "temperaturecutoff", 0));
    pbrt_copy(statement, node, "temperature_scale", "temperaturescale", 1);
}

static void put_raw_glow(Statement *statement, cJSON *node) {
    pbrt_put(statement, node, "radiance",
             cJSON_CreateNumber(RAW_GLOW * pbrt_nonnegative(statement, "Lescale", 1)), "Lescale");
}

static void uniformgrid(Reader *reader, Statement *statement, cJSON *node) {
    put_coefficients(statement, node, pbrt_nonnegative(statement, "scale", 1));
    place(reader, statement, node);
    if (!put_voxels(statement, node, "density", "density", VALUE_NUMBER))
        statement_fail(statement, statement->line, "a uniformgrid needs a \"float density\"");
    bool hot = put_voxels(statement, node, "temperature", "temperature", VALUE_NUMBER);
    if (hot)
        pbrt_forbid(statement, "Le", "a colour together with a temperature");
    put_kelvins(statement, node);
    sheaf_dvec3 radiance = pbrt_colour(statement, "Le", COLOUR_LIGHT, dvec3_all(hot ? RAW_GLOW : 0));
    pbrt_put(statement, node, "radiance", triple_json(radiance, 1), "Le");
    /* pbrt's default is a grid too, of one voxel, and so it fades toward the walls. */
    if (!put_voxels(statement, node, "glow", "Lescale", VALUE_NUMBER) && dvec3_length(radiance) > 0)
        put_lattice(statement, node, "glow", dvec3_all(1), cJSON_CreateDoubleArray(&(double){1}, 1), NULL);
}

static void rgbgrid(Reader *reader, Statement *statement, cJSON *node) {
    for (size_t i = 0; i < G_N_ELEMENTS(COEFFICIENTS); i++)
        pbrt_copy(statement, node, COEFFICIENTS[i], "scale", 1);
    pbrt_copy(statement, node, "g", "g", 0);
    place(reader, statement, node);
    bool absorbs = put_voxels(statement, node, "absorption", "sigma_a", VALUE_RGB);
    if (!put_voxels(statement, node, "scattering", "sigma_s", VALUE_RGB) && !absorbs)
        statement_fail(statement, statement->line,
                       "an rgbgrid needs an \"rgb sigma_a\" or an \"rgb sigma_s\"");
    pbrt_ignore(statement, "Lescale");
    if (put_voxels(statement, node, "glow", "Le", VALUE_RGB))
        put_raw_glow(statement, node);
}

static void cloud(Reader *reader, Statement *statement, cJSON *node) {
    put_coefficients(statement, node, 1);
    place(reader, statement, node);
    put_box(statement, node);
    pbrt_copy(statement, node, "density", "density", 1);
    pbrt_copy(statement, node, "wispiness", "wispiness", 1);
    pbrt_copy(statement, node, "frequency", "frequency", 5);
}

static cJSON *put_grid(Statement *statement, cJSON *node, const char *key, const char *file,
                       const char *name) {
    cJSON *grid = cJSON_CreateObject();
    pbrt_put(statement, grid, "file", cJSON_CreateString(file), "filename");
    pbrt_put(statement, grid, "grid", cJSON_CreateString(pbrt_string(statement, name, key)), name);
    pbrt_put(statement, node, key, grid, "filename");
    return grid;
}

static void nanovdb(Reader *reader, Statement *statement, cJSON *node) {
    put_coefficients(statement, node, pbrt_nonnegative(statement, "scale", 1));
    place(reader, statement, node);
    const char *name = pbrt_string(statement, "filename", "");
    if (!*name)
        statement_fail(statement, statement->line, "a nanovdb medium needs a \"string filename\"");
    g_autofree char *file = pbrt_locate(reader, statement, name, pbrt_line(statement, "filename"));
    put_grid(statement, node, "density", file, "gridname");
    cJSON_AddTrueToObject(put_grid(statement, node, "temperature", file, "temperaturename"), "optional");
    put_kelvins(statement, node);
    put_raw_glow(statement, node);
}

void pbrt_make_named_medium(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"homogeneous", homogeneous, "homogeneous"},
                                     {"uniformgrid", uniformgrid, "voxels"},
                                     {"rgbgrid", rgbgrid, "voxels"},
                                     {"cloud", cloud, "cloud"},
                                     {"nanovdb", nanovdb, "voxels"},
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
