#include "facets.h"

void glints_between(uint32_t count, const Widths *widths, const sheaf_vec3s *back, const sheaf_vec3s *onward,
                    Glints *glints) {
    SHEAF_LANES(i, count) {
        sheaf_vec3 from = upward(vec3_at(back, i)), to = upward(vec3_at(onward, i));
        sheaf_vec3 between = vec3_add(from, to);
        glints->cosine[i] = sheaf_min(vec3_length(between) / 2, 1);
        glints_put(glints, i, widths_at(widths, i), from, to, between, 1);
    }
}

void facets_reflect(const Spot *spot, const Widths *widths, int32_t lobe, const sheaf_vec3s *back,
                    Draw *draw) {
    const float *u = draw->u, *v = draw->v;
    SHEAF_LANES(i, is_taken(draw, lobe) ? spot->count : 0) {
        sheaf_vec3 from = upward(vec3_at(back, i));
        sheaf_vec3 to = sheaf_reflect(from, facet_seen(widths_at(widths, i), from, u[i], v[i]));
        draw_put(draw, i, lobe, vec3_if(to.z > 0, times_z(to, copysignf(1, back->z[i]))));
    }
}

void mirror_reflect(const Spot *spot, int32_t lobe, const sheaf_vec3s *back, const sheaf_vec3s *returned,
                    Draw *draw) {
    SHEAF_LANES(i, spot->count)
        draw_put_sharp(draw, i, lobe, mirrored(vec3_at(back, i)), vec3_at(returned, i));
}

void facets_draw(const Spot *spot, bool smooth, const sheaf_vec3s *back, const Draw *draw, sheaf_vec3s *facet,
                 float *cosine) {
    const float *u = draw->u, *v = draw->v;
    SHEAF_LANES(i, smooth ? spot->count : 0)
        vec3_put(facet, i, vec3_of(0, 0, 1));
    SHEAF_LANES(i, smooth ? 0 : spot->count)
        vec3_put(facet, i, facet_seen(widths_at(&spot->base, i), upward(vec3_at(back, i)), u[i], v[i]));
    SHEAF_LANES(i, spot->count)
        cosine[i] = sheaf_clamp(vec3_dot(upward(vec3_at(back, i)), vec3_at(facet, i)), 0, 1);
}

void facets_in_view(const Widths *widths, sheaf_vec3 back, int32_t round, Quadrature *points) {
    SHEAF_LANES(i, SHEAF_BATCH) {
        sheaf_vec3 point = lattice_point(round * SHEAF_BATCH + (int32_t)i);
        vec3_put(&points->facet, i, facet_seen(widths_at(widths, i), back, point.x, point.y));
        points->weight[i] = point.z;
    }
}

Entry entries_sum(const Entries *entries) {
    Entry sum = {0};
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum += (Entry){entries->colour.x[i], entries->colour.y[i], entries->colour.z[i], entries->extra[i]};
    return sum;
}

Entry measure_reflection(const Spot *spot, const Widths *widths, bool smooth, Fresnel *fresnel,
                         sheaf_vec3 back) {
    Row cosine, kept;
    sheaf_vec3s reflectance;
    if (smooth) {
        fill(SHEAF_BATCH, cosine, back.z);
        fresnel(spot, cosine, &reflectance);
        return (Entry){reflectance.x[0], reflectance.y[0], reflectance.z[0], 0};
    }
    Entries sums = {0};
    for (int32_t round = 0; round < ROUNDS; round++) {
        Quadrature points;
        facets_in_view(widths, back, round, &points);
        SHEAF_LANES(i, SHEAF_BATCH) {
            sheaf_vec3 facet = vec3_at(&points.facet, i), onward = sheaf_reflect(back, facet);
            float escapes = unshadowed(widths_at(widths, i), back, onward);
            cosine[i] = sheaf_clamp(vec3_dot(back, facet), 0, 1);
            kept[i] = points.weight[i] * (onward.z > 0 ? escapes : 0);
            sums.extra[i] += sheaf_max(points.weight[i] - kept[i], 0);
        }
        fresnel(spot, cosine, &reflectance);
        SHEAF_LANES(i, SHEAF_BATCH)
            vec3_gain(&sums.colour, i, vec3_scale(vec3_at(&reflectance, i), kept[i]));
    }
    return entries_sum(&sums);
}
