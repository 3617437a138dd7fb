/* dielectric: clear glass or water. `eta` is the index of its inside. For a true colour, put a medium inside.
 *     {"type": "dielectric", "eta": 1.33}
 *
 * `alpha` is the width of its GGX facets' slopes. Below 0.001, or with an eta too near 1 to bend light, the
 * surface is smooth and, without a `tint`, publishes SHEAF_TRAIT_SMOOTH_DIELECTRIC.
 *
 * With `flat_fresnel`, rough glass is that of Cycles 3, which loses more light and is not symmetric.
 *
 * Smooth glass disperses if `cauchy` is above 0: crown glass has about 0.004, dense flint 0.013. */
#include <sheaf/material.h>
#include <sheaf/maths/microfacet.h>
#include <sheaf/maths/optics.h>
#include <sheaf/maths/spectrum.h>

struct dielectric {
    sheaf_map alpha, tint;
    float eta, alpha_ratio, cauchy;
    bool flat_fresnel;
    sheaf_smooth_dielectric trait;
};

static bool is_smooth(const struct dielectric *glass) {
    return sheaf_map_most(&glass->alpha).x < SHEAF_SMOOTH_ALPHA || fabsf(glass->eta - 1) < 1e-4F;
}

static bool is_tinted(const struct dielectric *glass) {
    return vec3_sum(sheaf_map_least(&glass->tint)) < 3;
}

static bool init(void *self, const sheaf_setup *setup) {
    struct dielectric *glass = self;
    glass->trait = (sheaf_smooth_dielectric){glass->eta, glass->cauchy};
    if (glass->cauchy > 0 && !is_smooth(glass))
        return setup->refuse(setup, "only smooth glass disperses: set \"alpha\" or \"cauchy\" to 0");
    if (glass->cauchy > 0 && is_tinted(glass))
        return setup->refuse(setup, "glass with a \"tint\" does not disperse");
    if (sheaf_index_at(glass->trait, SHEAF_LONGEST) < glass->eta / 2)
        return setup->refuse(setup, "\"cauchy\" is too large for this \"eta\"; it is in square micrometres");
    glass->trait = sheaf_immersed(glass->trait, setup->outer_eta,
                                  is_smooth(glass) && !is_tinted(glass) ? setup->outer_cauchy : 0);
    glass->eta = glass->trait.eta;
    return true;
}

static const void *trait(const void *self, const char *id) {
    const struct dielectric *glass = self;
    if (!is_smooth(glass) && glass->alpha_ratio != 1 && !strcmp(id, SHEAF_TRAIT_TANGENT))
        return self;
    bool holds = !strcmp(id, SHEAF_TRAIT_REFRACTIVE) ||
                 (is_smooth(glass) && !is_tinted(glass) && !strcmp(id, SHEAF_TRAIT_SMOOTH_DIELECTRIC));
    return holds ? &glass->trait : NULL;
}

static uint32_t lobes(const void *self) {
    return is_smooth(self) ? SHEAF_LOBE_SPECULAR : SHEAF_LOBE_ROUGH;
}

/* The index beyond the surface, over that on the side where the walk is. */
SHEAF_INLINE float eta_ahead(const struct dielectric *glass, sheaf_vertex vertex) {
    float eta = sheaf_index_at(glass->trait, vertex.wavelength);
    return vec3_dot(vertex.normal, vertex.back) < 0 ? 1 / eta : eta;
}

/* Refraction keeps power, but squeezes radiance into a narrower cone. */
SHEAF_INLINE float refracted_value(sheaf_vertex vertex, float eta) {
    return vertex.from_light ? 1 : 1 / (eta * eta);
}

/* Reflects off a smooth plane or refracts through it, as the Fresnel term and u decide. A faint reflection
 * is taken more often, up to a chance of `least`, at a lower weight. */
SHEAF_INLINE sheaf_scattered split(sheaf_vertex vertex, sheaf_vec3 plane, float eta, float least, float u) {
    float fresnel = sheaf_fresnel(fabsf(vec3_dot(vertex.back, plane)), eta);
    float chance = sheaf_max(fresnel, sheaf_min(8 * fresnel, least));
    bool reflects = u < chance;
    sheaf_vec3 reflected = sheaf_reflect(vertex.back, plane);
    sheaf_vec3 refracted = sheaf_refract(vertex.back, plane, eta);
    float value = refracted_value(vertex, eta);
    return (sheaf_scattered){
        .onward = vec3_choose(reflects, reflected, refracted),
        .value = vec3_all(reflects ? fresnel / chance : value * (1 - fresnel) / (1 - chance)),
        .lobe = SHEAF_LOBE_SPECULAR,
    };
}

SHEAF_INLINE sheaf_scattered smooth_sample_one(const struct dielectric *glass, sheaf_vertex vertex,
                                               sheaf_vec3 u) {
    /* A rare reflection at full weight would be a streak in the fog, or a firefly if it shows a lamp. */
    float least = vertex.from_light ? 0.25F : 0.125F;
    return split(vertex, sheaf_facing(vertex), eta_ahead(glass, vertex), least, u.x);
}

/* With a flat Fresnel term, either lobe may carry most of the light, whatever the facet. */
SHEAF_INLINE float reflection_chance(float cosine, float eta, bool flat) {
    float fresnel = sheaf_fresnel(cosine, eta);
    return flat & (fresnel < 1) ? sheaf_min(sheaf_max(fresnel, 0.125F), 0.75F) : fresnel;
}

/* The lobe's share is that of smooth glass as the eye sees it, and the two directions are shadowed apart. */
SHEAF_INLINE float flat_share(sheaf_ggx_view from, sheaf_ggx_view to, float eta, bool reflects,
                              bool from_light) {
    float fresnel =
        sheaf_fresnel(from_light ? to.cosine : from.cosine, from_light & !reflects ? 1 / eta : eta);
    return (reflects ? fresnel : 1 - fresnel) * to.cosine * sheaf_ggx_exposure(to);
}

/* The reflection or refraction at one facet, with its value over its density. */
SHEAF_INLINE sheaf_scattered bounce(sheaf_ggx ggx, float eta, bool flat, sheaf_vertex vertex,
                                    sheaf_vec3 facet, sheaf_vec3 onward) {
    sheaf_ggx_view from = sheaf_ggx_from(ggx, vertex.back), to = sheaf_ggx_from(ggx, onward);
    float onward_cosine = vec3_dot(ggx.normal, onward);
    float arriving = vec3_dot(facet, vertex.back);
    float leaving = vec3_dot(facet, onward);
    bool reflects = leaving > 0;

    /* The chance of the lobe, times the change of measure from facets to directions. `focus` is
     * 1 / (arriving + eta leaving), rewritten by Snell's law so that nothing cancels. */
    float chance = reflection_chance(arriving, eta, flat);
    float focus = (arriving - eta * leaving) / ((1 - eta) * (1 + eta));
    float refracted = (chance - 1) * arriving * leaving * focus * focus;
    float facets = sheaf_ggx_facets(ggx, facet) * (reflects ? chance / 4 : refracted);

    float kept = flat ? sheaf_ratio(flat_share(from, to, eta, reflects, vertex.from_light),
                                    reflects ? chance : 1 - chance)
                      : sheaf_ggx_unshadowed(from, to);
    float value = refracted_value(vertex, eta);
    sheaf_scattered out = {
        .onward = onward,
        .value = vec3_all(kept * (reflects ? 1 : value)),
        .density = facets * sheaf_ggx_exposure(from) * (reflects ? 1 : eta * eta),
        .reverse = facets * sheaf_ggx_exposure(to),
        .lobe = SHEAF_LOBE_ROUGH,
    };
    /* Each direction must lie on the same side of the facet as of the surface. */
    return sheaf_scattered_if((arriving > 0) & (leaving * onward_cosine > 0) & (facets > 0), out);
}

SHEAF_INLINE sheaf_scattered rough_evaluate_one(sheaf_ggx ggx, float eta, bool flat, sheaf_vertex vertex,
                                                sheaf_vec3 onward) {
    sheaf_vec3 between = vec3_step(vertex.back, onward, vec3_dot(ggx.normal, onward) > 0 ? 1 : eta);
    sheaf_vec3 facet = vec3_scale(vec3_unit(between), copysignf(1, vec3_dot(between, ggx.normal)));
    sheaf_scattered out = bounce(ggx, eta, flat, vertex, facet, onward);
    out.value = vec3_scale(out.value, out.density);
    return out;
}

SHEAF_INLINE sheaf_scattered rough_sample_one(sheaf_ggx ggx, float eta, bool flat, sheaf_vertex vertex,
                                              sheaf_vec3 u) {
    sheaf_vec3 facet = sheaf_ggx_sample(ggx, vertex.back, u.x, u.y);
    bool reflects = u.z < reflection_chance(vec3_dot(vertex.back, facet), eta, flat);
    sheaf_vec3 onward =
        vec3_choose(reflects, sheaf_reflect(vertex.back, facet), sheaf_refract(vertex.back, facet, eta));
    return bounce(ggx, eta, flat, vertex, facet, onward);
}

SHEAF_INLINE void scatter_roughly(const struct dielectric *self, sheaf_scatter *batch, bool drawn,
                                  bool flat) {
    const struct dielectric glass = *self;
    const bool from_light = batch->from_light;
    SHEAF_ALIGNED float alpha[SHEAF_BATCH];
    sheaf_map_floats(&glass.alpha, batch->count, &batch->uv, alpha);
    SHEAF_LANES(i, batch->count) {
        const sheaf_vertex vertex = sheaf_vertex_at(batch, i, from_light);
        const sheaf_ggx ggx =
            sheaf_ggx_of(sheaf_facing(vertex), vec3_at(&batch->tangent, i), alpha[i], glass.alpha_ratio);
        const float eta = eta_ahead(&glass, vertex);
        const sheaf_scattered out =
            drawn ? rough_sample_one(ggx, eta, flat, vertex,
                                     vec3_of(batch->u[0][i], batch->u[1][i], batch->u[2][i]))
                  : rough_evaluate_one(ggx, eta, flat, vertex, vec3_at(&batch->onward, i));
        sheaf_scattered_put(batch, i, out);
        if (drawn) {
            vec3_put(&batch->onward, i, out.onward);
            batch->lobe[i] = out.lobe;
        }
    }
}

/* Constant arguments give each case a loop of its own. */
SHEAF_INLINE void scatter_by_model(const struct dielectric *glass, sheaf_scatter *batch, bool drawn) {
    if (glass->flat_fresnel)
        scatter_roughly(glass, batch, drawn, true);
    else
        scatter_roughly(glass, batch, drawn, false);
}

static void rough_evaluate(const void *self, sheaf_scatter *batch) {
    scatter_by_model(self, batch, false);
}

static void rough_sample(const void *self, sheaf_scatter *batch) {
    scatter_by_model(self, batch, true);
}

SHEAF_SAMPLE(smooth_sample, struct dielectric, smooth_sample_one)

static void apply_tint(const struct dielectric *glass, sheaf_scatter *batch) {
    if (!is_tinted(glass))
        return;
    sheaf_vec3s tint;
    sheaf_map_colors(&glass->tint, batch->count, &batch->uv, &tint);
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->value, i, vec3_mul(vec3_at(&batch->value, i), vec3_at(&tint, i)));
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    (is_smooth(self) ? sheaf_evaluate_nothing : rough_evaluate)(self, batch);
    apply_tint(self, batch);
}

static void sample(const void *self, sheaf_scatter *batch) {
    (is_smooth(self) ? smooth_sample : rough_sample)(self, batch);
    apply_tint(self, batch);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct dielectric, eta, FLOAT, 0.01, 100, "the index of its inside", 1.5),
    SHEAF_PARAM(struct dielectric, alpha, FLOAT_MAP, 0, 10, "GGX roughness; smooth below 0.001", 0),
    SHEAF_PARAM(struct dielectric, alpha_ratio, FLOAT, 1e-4, 1e4, "a factor on it across the tangent", 1),
    SHEAF_PARAM(struct dielectric, cauchy, FLOAT, 0, 0.5,
                "dispersion: the index's rise with 1 / micrometres^2", 0),
    SHEAF_PARAM(struct dielectric, tint, COLOR_MAP, 0, 1, "a factor on each reflection and refraction", 1, 1,
                1),
    SHEAF_PARAM(struct dielectric, flat_fresnel, BOOL, 0, 1,
                "rough glass reflects as much as smooth, as in Cycles 3", 0),
    {0},
};

static const sheaf_plugin dielectric = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "dielectric",
    .help = "smooth or frosted glass",
    .params = params,
    .instance_size = sizeof(struct dielectric),
    .init = init,
    .trait = trait,
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, evaluate, sample},
};

SHEAF_PLUGINS(&dielectric);
