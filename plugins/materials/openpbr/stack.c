/* The calls of the material, which run through the layers. A lobe is chosen by a guess at its albedo, and a
 * rough direction then gets the value and density of all rough lobes together. */
#include <sheaf/maths/sampling.h>

#include "layers.h"

#define GRAZING 1e-6F /* a smaller cosine is lost in the rounding of a unit vector */

typedef struct {
    sheaf_vec3s tangent, bitangent;
    sheaf_vec3s back, onward; /* in that frame */
    Spot spot;
    View from, to;
    Sum sum;
} Work;

static void to_frame(const Work *work, const sheaf_scatter *batch, const sheaf_vec3s *world,
                     sheaf_vec3s *local) {
    SHEAF_LANES(i, batch->count) {
        sheaf_vec3 direction = vec3_at(world, i);
        vec3_put(local, i,
                 vec3_of(vec3_dot(direction, vec3_at(&work->tangent, i)),
                         vec3_dot(direction, vec3_at(&work->bitangent, i)),
                         vec3_dot(direction, vec3_at(&batch->normal, i))));
    }
}

static void look(const Spot *spot, const sheaf_vec3s *direction, View *view) {
    const Surface *surface = spot->surface;
    view->base = direction;
    SHEAF_LANES(i, spot->count) {
        view->reach[i] = 1;
        view->total[i] = view->chance[HAZE][i] = view->chance[HAZE_ACROSS][i] = 0;
    }
    for (size_t k = 0; k < surface->layer_count; k++)
        if (surface->layers[k]->weigh)
            surface->layers[k]->weigh(spot, view);
    for (uint32_t lobe = 0; lobe < LOBES; lobe++) {
        SHEAF_LANES(i, surface->ways >> lobe & 1U ? spot->count : 0)
            view->total[i] += view->chance[lobe][i];
    }
}

static void begin(const Surface *surface, const sheaf_scatter *batch, Work *work) {
    if (surface->anisotropic) {
        work->tangent = batch->tangent;
    } else {
        SHEAF_LANES(i, batch->count)
            vec3_put(&work->tangent, i, sheaf_frame_about(vec3_at(&batch->normal, i)).u);
    }
    SHEAF_LANES(i, batch->count)
        vec3_put(&work->bitangent, i, vec3_cross(vec3_at(&batch->normal, i), vec3_at(&work->tangent, i)));
    to_frame(work, batch, &batch->back, &work->back);
    work->spot.surface = surface;
    work->spot.count = batch->count;
    spot_read(&work->spot, batch);
    for (size_t k = surface->layer_count; k--;)
        if (surface->layers[k]->prepare)
            surface->layers[k]->prepare(&work->spot, batch);
    look(&work->spot, &work->back, &work->from);
}

static void add_layers(Work *work, Draw *draw, bool diffuse) {
    const Surface *surface = work->spot.surface;
    Sum *sum = &work->sum;
    sum->draw = draw;
    sum->diffuse = diffuse;
    SHEAF_LANES(i, work->spot.count) {
        vec3_put(&sum->value, i, vec3_all(0));
        sum->forward[i] = sum->reverse[i] = 0;
    }
    look(&work->spot, &work->onward, &work->to);
    for (size_t k = surface->layer_count; k--;)
        if (surface->layers[k]->add && !(diffuse && surface->layers[k]->glossy))
            surface->layers[k]->add(&work->spot, &work->from, &work->to, sum);
}

/* Refraction keeps power, but squeezes radiance into a narrower cone. */
static void squeeze(const Work *work, sheaf_vec3s *values) {
    SHEAF_LANES(i, work->spot.count) {
        float index = work->spot.index[i], inside = index * index;
        float from = work->back.z[i] < 0 ? inside : 1, to = work->onward.z[i] < 0 ? inside : 1;
        vec3_put(values, i, vec3_scale(vec3_at(values, i), from / to));
    }
}

static void put_rough(const Work *work, sheaf_scatter *batch) {
    SHEAF_LANES(i, batch->count) {
        float arriving = fabsf(work->back.z[i]), leaving = fabsf(work->onward.z[i]);
        sheaf_scattered out = {
            .value = vec3_scale(vec3_at(&work->sum.value, i), leaving),
            .density = work->sum.forward[i] * leaving / work->from.total[i],
            .reverse = sheaf_max(work->sum.reverse[i] * arriving / work->to.total[i], 0),
        };
        bool seen = sheaf_min(sheaf_min(arriving, leaving) - GRAZING, out.density) > 0;
        sheaf_scattered_put(batch, i, sheaf_scattered_if(seen, out));
    }
}

static void evaluate_part(const Surface *surface, sheaf_scatter *batch, bool diffuse) {
    if (diffuse ? !surface->diffuse && !surface->fuzz : !(surface->lobes & SHEAF_LOBE_ROUGH)) {
        sheaf_evaluate_nothing(surface, batch);
        return;
    }

    Work work;
    begin(surface, batch, &work);
    to_frame(&work, batch, &batch->onward, &work.onward);
    add_layers(&work, NULL, diffuse);
    put_rough(&work, batch);
    if (surface->solid && !batch->from_light)
        squeeze(&work, &batch->value);
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    evaluate_part(self, batch, false);
}

static void diffuse(const void *self, sheaf_scatter *batch) {
    evaluate_part(self, batch, true);
}

/* Takes the last lobe with a chance whose span begins at or before u. */
static void choose_lobes(const Spot *spot, const View *view, const float *u, Draw *draw, float *chance) {
    Row rest;
    SHEAF_LANES(i, spot->count) {
        rest[i] = u[i] * view->total[i];
        draw->lobe[i] = LOBES;
        chance[i] = draw->w[i] = draw->sharp[i] = 0;
        vec3_put(&draw->onward, i, vec3_all(0));
        vec3_put(&draw->returned, i, vec3_all(0));
    }
    for (int32_t lobe = 0; lobe < LOBES; lobe++) {
        SHEAF_LANES(i, spot->surface->ways >> (uint32_t)lobe & 1U ? spot->count : 0) {
            float span = view->chance[lobe][i];
            bool taken = (span > 0) & (rest[i] >= 0);
            sheaf_vec3 choice = vec3_choose(taken, vec3_of((float)lobe, span, rest[i]),
                                            vec3_of((float)draw->lobe[i], chance[i], draw->w[i]));
            draw->lobe[i] = (int32_t)choice.x;
            chance[i] = choice.y;
            draw->w[i] = choice.z;
            rest[i] -= span;
        }
    }
    SHEAF_LANES(i, spot->count)
        draw->w[i] = sheaf_clamp(draw->w[i] / chance[i], 0, SHEAF_BELOW_ONE);
    draw->taken = 0;
    for (size_t i = 0; i < spot->count; i++)
        draw->taken |= 1U << (uint32_t)draw->lobe[i];
}

/* Divides by the chances, given what `put_rough` wrote. */
static void put_drawn(const Work *work, const Draw *draw, const float *chance, sheaf_scatter *batch) {
    SHEAF_LANES(i, batch->count) {
        float sharp = draw->sharp[i], density = batch->density[i], reverse = batch->reverse[i];
        sheaf_vec3 rough = vec3_scale(vec3_at(&batch->value, i), sheaf_ratio(1, density));
        sheaf_vec3 returned = vec3_scale(vec3_at(&draw->returned, i), work->from.total[i] / chance[i]);
        vec3_put(&batch->value, i, vec3_choose(sharp > 0, returned, rough));
        batch->density[i] = sharp > 0 ? 0 : density;
        batch->reverse[i] = sharp > 0 ? 0 : reverse;
        batch->lobe[i] = (uint32_t)(sharp > 0) * SHEAF_LOBE_SPECULAR;
    }
    SHEAF_LANES(i, batch->count) {
        sheaf_vec3 local = vec3_at(&work->onward, i), normal = vec3_at(&batch->normal, i);
        sheaf_vec3 onward =
            vec3_blend(vec3_at(&work->tangent, i), local.x, vec3_at(&work->bitangent, i), local.y);
        bool leaves = fabsf(local.z) > GRAZING;
        uint32_t lobe = batch->lobe[i] | (uint32_t)(batch->density[i] > 0) * SHEAF_LOBE_ROUGH;
        vec3_put(&batch->onward, i, vec3_choose(leaves, vec3_step(onward, normal, local.z), normal));
        vec3_put(&batch->value, i, vec3_if(leaves, vec3_at(&batch->value, i)));
        batch->lobe[i] = leaves ? lobe : 0;
    }
}

static void sample(const void *self, sheaf_scatter *batch) {
    const Surface *surface = self;

    Work work;
    Draw draw;
    Row chance;
    begin(surface, batch, &work);
    draw.u = batch->u[0];
    draw.v = batch->u[1];
    choose_lobes(&work.spot, &work.from, batch->u[2], &draw, chance);
    for (size_t k = surface->layer_count; k--;)
        if (surface->layers[k]->draw)
            surface->layers[k]->draw(&work.spot, &work.from, &draw);
    SHEAF_LANES(i, batch->count)
        vec3_put(&work.onward, i, vec3_at(&draw.onward, i));
    add_layers(&work, &draw, false);
    put_rough(&work, batch);
    put_drawn(&work, &draw, chance, batch);
    if (surface->solid && !batch->from_light)
        squeeze(&work, &batch->value);
}

static uint32_t lobes(const void *self) {
    return ((const Surface *)self)->lobes;
}

const sheaf_material surface_material = {sizeof(sheaf_material), lobes, evaluate, sample, diffuse};
