/* openpbr: OpenPBR Surface 1.1, with the specification's names and defaults. See docs/materials.md.
 *     {"type": "openpbr", "base_color": [0.8, 0.1, 0.1], "coat_weight": 1} */
#include "surface.h"

#define PARAM(...) SHEAF_PARAM(Surface, __VA_ARGS__)

static const sheaf_param params[] = {
    PARAM(base_weight, FLOAT_MAP, 0, 1, "a factor on the diffuse and the metal's colour", 1),
    PARAM(base_color, COLOR_MAP, 0, 1, "the diffuse colour, and the metal's when seen head-on", 0.8, 0.8,
          0.8),
    PARAM(base_metalness, FLOAT_MAP, 0, 1, "the share of the base that is metal", 0),
    PARAM(base_diffuse_roughness, FLOAT_MAP, 0, 1, "from Lambertian to flat and dusty", 0),
    PARAM(specular_weight, FLOAT_MAP, 0, 1e6, "a factor on the reflectance when seen head-on", 1),
    PARAM(specular_color, COLOR_MAP, 0, 1, "tints the dielectric's reflection, and the metal's edge", 1, 1,
          1),
    PARAM(specular_roughness, FLOAT_MAP, 0, 1, "the root of GGX's alpha", 0.3),
    PARAM(specular_roughness_anisotropy, FLOAT, 0, 1, "draws the highlight out along the tangent", 0),
    PARAM(specular_ior, FLOAT, 0.1, 10, "the dielectric's index over that of the outside", 1.5),
    PARAM(transmission_weight, FLOAT_MAP, 0, 1, "the share of the dielectric that is clear", 0),
    PARAM(transmission_color, COLOR_MAP, 0, 1, "what is left of white light at transmission_depth", 1, 1, 1),
    PARAM(transmission_depth, FLOAT, 0, 1e12, "a length; with 0, the colour tints the surface", 0),
    PARAM(transmission_scatter, COLOR, 0, 1, "scattering inside, per transmission_depth", 0, 0, 0),
    PARAM(transmission_scatter_anisotropy, FLOAT, -1, 1, "the mean cosine of that scattering", 0),
    PARAM(transmission_dispersion_scale, FLOAT, 0, 1, "a factor on the dispersion", 0),
    PARAM(transmission_dispersion_abbe_number, FLOAT, 1, 1e6, "the Abbe number at a scale of 1", 20),
    PARAM(subsurface_weight, FLOAT_MAP, 0, 1, "the share of the opaque base that scatters inside", 0),
    PARAM(subsurface_color, COLOR_MAP, 0, 1, "the colour after all that scattering", 0.8, 0.8, 0.8),
    PARAM(subsurface_radius, FLOAT, 0, 1e12, "the mean free path", 1),
    PARAM(subsurface_radius_scale, COLOR, 0, 1, "a factor on it for each colour", 1, 0.5, 0.25),
    PARAM(subsurface_scatter_anisotropy, FLOAT, -1, 1, "the mean cosine of that scattering", 0),
    PARAM(subsurface_ear_weight, FLOAT, 0, 1,
          "above 0, no walk: a diffuse lobe, and so much light through thin parts", 0),
    PARAM(coat_weight, FLOAT_MAP, 0, 1, "the share of the surface that is coated", 0),
    PARAM(coat_color, COLOR_MAP, 0, 1, "the tint of the way down through the coat and back", 1, 1, 1),
    PARAM(coat_roughness, FLOAT_MAP, 0, 1, "the root of the coat's alpha; it roughens the base too", 0),
    PARAM(coat_roughness_anisotropy, FLOAT, 0, 1, "draws the coat's highlight out along the tangent", 0),
    PARAM(coat_ior, FLOAT, 1, 10, "the coat's index over that of the outside", 1.6),
    PARAM(coat_darkening, FLOAT_MAP, 0, 1, "how much of the darkening by bounces in the coat to keep", 1),
    PARAM(fuzz_weight, FLOAT_MAP, 0, 1, "the share of the surface that has fuzz", 0),
    PARAM(fuzz_color, COLOR_MAP, 0, 1, "the colour of the fuzz", 1, 1, 1),
    PARAM(fuzz_roughness, FLOAT_MAP, 0, 1, "from upright fibres to dust", 0.5),
    PARAM(emission_luminance, FLOAT, 0, 1e12, "nits, of which one is a pixel value of 1", 0),
    PARAM(emission_color, COLOR, 0, 1e12, "a factor on the emission", 1, 1, 1),
    PARAM(thin_film_weight, FLOAT_MAP, 0, 1, "the share of the base that has a thin film", 0),
    PARAM(thin_film_thickness, FLOAT, 0, 1000, "micrometres", 0.5),
    PARAM(thin_film_ior, FLOAT, 1, 10, "the film's index over that of the outside", 1.4),
    PARAM(geometry_thin_walled, BOOL, 0, 1, "whether it is a sheet without an inside", 0),
    {0},
};

Surface *surface_defaults(Surface *surface) {
    for (const sheaf_param *param = params; param->name; param++) {
        const double *usual = param->fallback;
        const bool grey = sheaf_param_numbers(param) == 1;
        const float numbers[] = {(float)usual[0], (float)usual[grey ? 0 : 1], (float)usual[grey ? 0 : 2]};
        if (param->type != SHEAF_PARAM_BOOL) /* a map begins with its constant */
            memcpy((char *)surface + param->offset, numbers,
                   param->type == SHEAF_PARAM_FLOAT ? sizeof *numbers : sizeof numbers);
    }
    return surface;
}

static const sheaf_plugin openpbr =
    SURFACE_PLUGIN("openpbr", "OpenPBR Surface 1.1: paint, metal, glass, skin and cloth in one", params,
                   Surface, surface_init);

SHEAF_PLUGINS(&openpbr, &standard_plugin, &gltf_plugin, &unlit_plugin);
