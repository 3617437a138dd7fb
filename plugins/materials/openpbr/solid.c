/* The clear base of a solid: facets that reflect and refract. What one bounce loses is spread over both
 * sides, as light that has forgotten where it came from. */
#include "facets.h"

/* The index beyond the surface, over that on the side of a direction. */
SHEAF_INLINE float index_ahead(const Spot *spot, size_t i, float height) {
    float index = spot->index[i];
    return height < 0 ? 1 / index : index;
}

/* From inside, a facet reflects what it would of the refracted direction. `side` has the sign of z. */
static void solid_fresnel(const Spot *spot, const float *side, const float *cosine,
                          sheaf_vec3s *reflectance) {
    Row outer, refracted;
    SHEAF_LANES(i, spot->count) {
        float own = cosine[i];
        refracted[i] = sheaf_refracted_cosine(own, index_ahead(spot, i, side[i]));
        outer[i] = side[i] < 0 ? sheaf_min(refracted[i], 1) : own;
    }
    dielectric_fresnel(spot, outer, reflectance);
    SHEAF_LANES(i, spot->count)
        vec3_put(reflectance, i, vec3_choose(refracted[i] > 0, vec3_at(reflectance, i), vec3_all(1)));
}

static Entry measure(const Spot *spot, sheaf_vec3 back, float side) {
    const float index = index_ahead(spot, 0, side);
    Entries sums = {0};
    Row sides, cosine;
    fill(SHEAF_BATCH, sides, side);
    for (int32_t round = 0; round < ROUNDS; round++) {
        Quadrature points;
        sheaf_vec3s reflectance;
        facets_in_view(&spot->base, back, round, &points);
        SHEAF_LANES(i, SHEAF_BATCH)
            cosine[i] = sheaf_clamp(vec3_dot(back, vec3_at(&points.facet, i)), 0, 1);
        solid_fresnel(spot, sides, cosine, &reflectance);
        SHEAF_LANES(i, SHEAF_BATCH) {
            sheaf_vec3 facet = vec3_at(&points.facet, i), share = vec3_at(&reflectance, i);
            sheaf_vec3 up = sheaf_reflect(back, facet), down = sheaf_refract(back, facet, index);
            float above = unshadowed(widths_at(&spot->base, i), back, up);
            float below = unshadowed(widths_at(&spot->base, i), back, down);
            sheaf_vec3 lost =
                vec3_blend(share, up.z > 0 ? 1 - above : 1, vec3_rest(share), down.z < 0 ? 1 - below : 1);
            vec3_gain(&sums.colour, i, vec3_scale(lost, points.weight[i]));
        }
    }
    return entries_sum(&sums);
}

static Entry measure_outside(const Spot *spot, sheaf_vec3 back) {
    return measure(spot, back, 1);
}

static Entry measure_inside(const Spot *spot, sheaf_vec3 back) {
    return measure(spot, back, -1);
}

static bool tabulate(Surface *surface) {
    const bool anisotropic = base_is_anisotropic(surface);
    return surface->smooth_solid || (table_build(&surface->solid_losses[0], surface, DIELECTRIC_KNOBS,
                                                 anisotropic, measure_outside, NULL) &&
                                     table_build(&surface->solid_losses[1], surface, DIELECTRIC_KNOBS,
                                                 anisotropic, measure_inside, NULL));
}

/* With a depth, the colour is the medium's. */
static void prepare(Spot *spot, const sheaf_scatter *batch) {
    const Surface *surface = spot->surface;
    const sheaf_map white = {vec3_all(1)};
    sheaf_map_colors(surface->transmission_depth > 0 ? &white : &surface->transmission_color, spot->count,
                     &batch->uv, &spot->clear_color);
    SHEAF_LANES(i, spot->count)
        vec3_put(&spot->clear_color, i,
                 vec3_mix(vec3_at(&spot->clear_color, i), vec3_all(1), spot->subsurface[i]));
    if (surface->smooth_solid)
        return;
    Entries outside, inside;
    table_means(&surface->solid_losses[0], spot, &outside);
    table_means(&surface->solid_losses[1], spot, &inside);
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 outer = vec3_at(&outside.colour, i);
        sheaf_vec3 both = vec3_step(outer, vec3_at(&inside.colour, i), spot->index[i] * spot->index[i]);
        vec3_put(&spot->solid_mean, i, both);
        spot->solid_outward[i] = sheaf_ratio(vec3_sum(outer), vec3_sum(both));
    }
}

static void weigh(const Spot *spot, View *view) {
    const Surface *surface = spot->surface;
    const sheaf_vec3s *direction = view->base;
    SHEAF_LANES(i, spot->count)
        view->chance[CLEAR][i] = view->reach[i] * spot->clear[i];
    if (surface->smooth_solid)
        return;
    Entries outside, inside;
    table_look_up(&surface->solid_losses[0], spot, direction, &outside);
    table_look_up(&surface->solid_losses[1], spot, direction, &inside);
    SHEAF_LANES(i, spot->count) {
        bool within = direction->z[i] < 0;
        sheaf_vec3 loss = vec3_choose(within, vec3_at(&inside.colour, i), vec3_at(&outside.colour, i));
        float lost = view->chance[CLEAR][i] * vec3_mean(loss), outward = spot->solid_outward[i];
        float stays = within ? 1 - outward : outward;
        vec3_put(&view->solid_loss, i, loss);
        view->chance[CLEAR][i] -= lost;
        view->chance[HAZE][i] += lost * stays;
        view->chance[HAZE_ACROSS][i] += lost * (1 - stays);
    }
}

/* specular_color tints only what is reflected outside. */
SHEAF_INLINE sheaf_vec3 colour_of(const Spot *spot, size_t i, bool reflects, float side) {
    sheaf_vec3 reflected = vec3_choose(side > 0, vec3_at(&spot->specular_color, i), vec3_all(1));
    return vec3_scale(vec3_choose(reflects, reflected, vec3_at(&spot->clear_color, i)), spot->clear[i]);
}

static void draw_solid(const Spot *spot, const View *back, Draw *draw) {
    const sheaf_vec3s *from = back->base;
    const bool smooth = spot->surface->smooth_solid;
    const float *u = smooth ? draw->u : draw->w;
    sheaf_vec3s facet, reflectance;
    Row cosine;
    facets_draw(spot, smooth, from, draw, &facet, cosine);
    solid_fresnel(spot, from->z, cosine, &reflectance);
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 share = vec3_at(&reflectance, i), above = upward(vec3_at(from, i)),
                   normal = vec3_at(&facet, i);
        float chance = favoured(vec3_sum(share) / 3), side = copysignf(1, from->z[i]);
        bool reflects = u[i] < chance;
        sheaf_vec3 onward = vec3_choose(reflects, sheaf_reflect(above, normal),
                                        sheaf_refract(above, normal, index_ahead(spot, i, side)));
        share =
            vec3_scale(vec3_choose(reflects, share, vec3_rest(share)), 1 / (reflects ? chance : 1 - chance));
        draw_put_facet(draw, i, (float)smooth,
                       vec3_if((reflects ? onward.z : -onward.z) > 0, times_z(onward, side)),
                       vec3_mul(share, colour_of(spot, i, reflects, side)));
    }
}

static void find_glints(const Spot *spot, const sheaf_vec3s *back, const sheaf_vec3s *onward,
                        Glints *glints) {
    SHEAF_LANES(i, spot->count) {
        float side = copysignf(1, back->z[i]), index = index_ahead(spot, i, side);
        sheaf_vec3 from = times_z(vec3_at(back, i), side), to = times_z(vec3_at(onward, i), side);
        sheaf_vec3 between = vec3_step(from, to, to.z > 0 ? 1 : index);
        float square = vec3_dot(between, between),
              scale = copysignf(sheaf_ratio(1, sqrtf(square)), between.z);
        float arriving = vec3_dot(from, between) * scale, leaving = vec3_dot(to, between) * scale;
        float refraction = sheaf_ratio(4 * sheaf_max(arriving, 0) * sheaf_max(-leaving, 0), square);
        glints->cosine[i] = sheaf_clamp(arriving, 0, 1);
        glints_put(glints, i, widths_at(&spot->base, i), from, to, between, to.z > 0 ? 1 : refraction);
        glints->value[i] *= to.z > 0 ? 1 : index * index;
        glints->forward[i] *= to.z > 0 ? 1 : index * index;
    }
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    if (spot->surface->smooth_solid)
        return;
    const sheaf_vec3s *from = back->base, *to = onward->base;
    Glints glints;
    sheaf_vec3s reflectance;
    find_glints(spot, from, to, &glints);
    solid_fresnel(spot, from->z, glints.cosine, &reflectance);
    SHEAF_LANES(i, spot->count) {
        bool same = same_side(from, to, i);
        sheaf_vec3 share = vec3_at(&reflectance, i), colour = colour_of(spot, i, same, from->z[i]);
        float chance = favoured(vec3_sum(share) / 3), index = spot->index[i];
        glints_add(sum, i, &glints, vec3_mul(colour, vec3_choose(same, share, vec3_rest(share))),
                   same ? chance : 1 - chance, back->chance[CLEAR][i], onward->chance[CLEAR][i]);
        sheaf_vec3 later =
            vec3_ratio(vec3_mul(vec3_at(&back->solid_loss, i), vec3_at(&onward->solid_loss, i)),
                       vec3_at(&spot->solid_mean, i));
        vec3_gain(&sum->value, i,
                  vec3_scale(vec3_mul(later, colour), (to->z[i] < 0 ? index * index : 1) / SHEAF_PI_F));
    }
}

const Layer solid_layer = {1U << CLEAR, tabulate, prepare, weigh, draw_solid, add, .glossy = true};
