/* Plain matte surfaces differ only in their colour, so the lanes of all of them are shaded at once and in
 * place. Among walls of many colours, sorting the lanes by material would cost more than the shading. */
#include <sheaf/maths/lambert.h>
#include <sheaf/traits.h>

#include "transport/worker.h"

typedef uint32_t __attribute__((may_alias)) Word;

static const double LAMBERT_WORK = 3; /* nanoseconds a lane */

Paint *find_paints(const sheaf_scene *scene) {
    const uint32_t count = scene->material_count + scene->medium_count;
    g_autofree Paint *paints = g_new0(Paint, count + 1);
    bool any = false;
    paints[0].other = SHEAF_NONE;
    for (uint32_t k = 0; k < count; k++) {
        const sheaf_vec3 *colour =
            k < scene->material_count ? sheaf_trait(&scene->materials[k], SHEAF_TRAIT_LAMBERT) : NULL;
        paints[k + 1] = colour ? (Paint){*colour, SHEAF_NONE} : (Paint){.other = (int32_t)k};
        any |= colour != NULL;
    }
    return any ? g_steal_pointer(&paints) : NULL;
}

void sort_paints(sheaf_job *job, const int32_t *scatterer, uint32_t count, Paints *paints) {
    const Paint *known = worker_of(job)->stage->paints + 1;
    SHEAF_ALIGNED Paint lanes[SHEAF_BATCH];
    for (size_t i = 0; i < SHEAF_PADDED(count); i++)
        lanes[i] = known[i < count ? scatterer[i] : SHEAF_NONE];
    const Word *words = (const Word *)lanes;
    int32_t others = SHEAF_NONE;
    SHEAF_LANES(i, count) {
        vec3_put(&paints->colour, i,
                 vec3_of(sheaf_from_bits(words[4 * i]), sheaf_from_bits(words[4 * i + 1]),
                         sheaf_from_bits(words[4 * i + 2])));
        others &= paints->other[i] = (int32_t)words[4 * i + 3];
    }
    paints->any_other = others != SHEAF_NONE;
    job->work += LAMBERT_WORK * count;
}

SHEAF_INLINE void put_unless(bool other, sheaf_scatter *batch, size_t i, sheaf_scattered out) {
    sheaf_vec3 densities = vec3_choose(other, vec3_of(batch->density[i], batch->reverse[i], 0),
                                       vec3_of(out.density, out.reverse, 0));
    vec3_put(&batch->value, i, vec3_choose(other, vec3_at(&batch->value, i), out.value));
    batch->density[i] = densities.x;
    batch->reverse[i] = densities.y;
}

void evaluate_paints(const Paints *paints, sheaf_scatter *batch) {
    SHEAF_LANES(i, batch->count) {
        const sheaf_vec3 colour = vec3_at(&paints->colour, i);
        put_unless(
            paints->other[i] != SHEAF_NONE, batch, i,
            sheaf_lambert_evaluate(&colour, sheaf_vertex_at(batch, i, false), vec3_at(&batch->onward, i)));
    }
}

void sample_paints(const Paints *paints, sheaf_scatter *batch) {
    SHEAF_LANES(i, batch->count) {
        const sheaf_vec3 colour = vec3_at(&paints->colour, i), u = {batch->u[0][i], batch->u[1][i], 0};
        const sheaf_scattered out = sheaf_lambert_sample(&colour, sheaf_vertex_at(batch, i, false), u);
        const bool other = paints->other[i] != SHEAF_NONE;
        put_unless(other, batch, i, out);
        vec3_put(&batch->onward, i,
                 vec3_choose(other, vec3_at(&batch->onward, i), vec3_if(out.density > 0, out.onward)));
        batch->lobe[i] = (batch->lobe[i] & -(uint32_t)other) | out.lobe;
    }
}
