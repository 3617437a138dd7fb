/* A material under a shading normal, wrapped so that every strategy sees the same scattering function.
 *
 * Light counts only if both normals put it on the same side, so none leaks through the surface. Where the eye
 * looks so flatly that its mirror direction would dive into the surface, or nearly, the material is shown a
 * view that is lifted along the shading normal, so no patch is black. The lift is one to one, which lets a
 * walk from the light undo it, even at a specular lobe. */
#include <sheaf/material.h>
#include <sheaf/traits.h>

#include "scene/builder.h"

/* A view is lifted until its mirror direction rises this share of its own height. */
static const float LEAST_RISE = 0.25F;

typedef struct {
    sheaf_object inner; /* first, so that it is the wrapper's `self` */
    bool softened;
    sheaf_plugin plugin;
    sheaf_material table;
} Tilted;

typedef struct {
    sheaf_vec3 view, shown; /* toward the eye: truly, and as the material sees it */
    float crowding;         /* the solid angle of `shown` over that of `view` */
    bool possible;
} Lift;

/* Before it is made a unit vector again, the lift is linear, with the determinant LEAST_RISE. */
SHEAF_INLINE Lift lift_view(sheaf_vec3 view, sheaf_vec3 normal, sheaf_vec3 plane) {
    float cosine = vec3_dot(normal, plane);
    float height = vec3_dot(view, plane);
    float shortfall = (1 + LEAST_RISE) * height - 2 * vec3_dot(view, normal) * cosine;
    bool lifted = shortfall * height > 0;
    sheaf_vec3 shown = vec3_step(view, normal, lifted ? sheaf_ratio(shortfall, cosine) : 0);
    float shrink = 1 / vec3_length(shown);
    return (Lift){view, vec3_scale(shown, shrink), lifted ? LEAST_RISE * shrink * shrink * shrink : 1,
                  height != 0};
}

SHEAF_INLINE Lift lower_view(sheaf_vec3 shown, sheaf_vec3 normal, sheaf_vec3 plane) {
    float cosine = vec3_dot(normal, plane);
    float height = vec3_dot(shown, plane);
    float rise = 2 * vec3_dot(shown, normal) * cosine - height;
    float shortfall = height - rise / LEAST_RISE;
    bool lifted = shortfall * height > 0;
    sheaf_vec3 view = vec3_step(shown, normal, lifted ? -sheaf_ratio(shortfall, cosine) : 0);
    float length = vec3_length(view);
    return (Lift){vec3_scale(view, 1 / length), shown, lifted ? LEAST_RISE * length * length * length : 1,
                  rise * height > 0};
}

/* Turns what the material said of the lifted view into what holds for the true one. */
SHEAF_INLINE bool settle(sheaf_scatter *batch, size_t i, Lift lift, bool from_light, bool drawn) {
    sheaf_vec3 normal = vec3_at(&batch->normal, i);
    sheaf_vec3 light = vec3_at(from_light ? &batch->back : &batch->onward, i);
    bool kept = lift.possible & (vec3_dot(light, normal) * vec3_dot(light, vec3_at(&batch->plane, i)) > 0);
    float cosines = sheaf_ratio(fabsf(vec3_dot(lift.view, normal)), fabsf(vec3_dot(lift.shown, normal)));
    float factor = from_light ? cosines / (drawn ? lift.crowding : 1) : 1;
    vec3_put(&batch->value, i, vec3_if(kept, vec3_scale(vec3_at(&batch->value, i), factor)));
    float *of_view = from_light ? batch->density : batch->reverse;
    of_view[i] *= lift.crowding;
    return kept;
}

static void call_inner(sheaf_scatter_call *call, const Tilted *tilted, sheaf_scatter *batch) {
    call(tilted->inner.self, batch);
    if (tilted->softened)
        soften_terminator(&tilted->inner, call, batch);
}

SHEAF_INLINE void call_lifted(sheaf_scatter_call *call, const Tilted *tilted, sheaf_scatter *batch,
                              bool from_light, bool drawn) {
    sheaf_vec3s *row = from_light ? &batch->onward : &batch->back;
    const uint32_t count = batch->count;
    sheaf_vec3s view;
    SHEAF_ALIGNED float crowding[SHEAF_BATCH];
    SHEAF_LANES(i, count) {
        Lift lift = lift_view(vec3_at(row, i), vec3_at(&batch->normal, i), vec3_at(&batch->plane, i));
        vec3_put(&view, i, lift.view);
        vec3_put(row, i, lift.shown);
        crowding[i] = lift.crowding;
    }
    call_inner(call, tilted, batch);
    SHEAF_LANES(i, count) {
        Lift lift = {vec3_at(&view, i), vec3_at(row, i), crowding[i], true};
        bool kept = settle(batch, i, lift, from_light, drawn);
        vec3_put(row, i, lift.view);
        if (drawn)
            batch->lobe[i] &= -(uint32_t)kept;
    }
}

static const sheaf_material *table_of(const sheaf_object *inner) {
    return inner->plugin->table;
}

static void evaluate_by(sheaf_scatter_call *call, const Tilted *tilted, sheaf_scatter *batch) {
    if (batch->from_light)
        call_lifted(call, tilted, batch, true, false);
    else
        call_lifted(call, tilted, batch, false, false);
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    evaluate_by(table_of(self)->evaluate, self, batch);
}

static void diffuse(const void *self, sheaf_scatter *batch) {
    evaluate_by(table_of(self)->diffuse, self, batch);
}

static void sample(const void *self, sheaf_scatter *batch) {
    if (!batch->from_light) {
        call_lifted(table_of(self)->sample, self, batch, false, true);
        return;
    }
    call_inner(table_of(self)->sample, self, batch);
    SHEAF_LANES(i, batch->count) {
        Lift lift =
            lower_view(vec3_at(&batch->onward, i), vec3_at(&batch->normal, i), vec3_at(&batch->plane, i));
        batch->lobe[i] &= -(uint32_t)settle(batch, i, lift, true, true);
        vec3_put(&batch->onward, i, lift.view);
    }
}

static uint32_t lobes(const void *self) {
    const sheaf_object *inner = self;
    return table_of(inner)->lobes(inner->self);
}

static const void *trait(const void *self, const char *id) {
    return g_str_equal(id, SHEAF_TRAIT_LAMBERT) ? NULL : sheaf_trait(self, id);
}

/* A material that is all diffuse still says so, by having one call for both. */
static sheaf_scatter_call *diffuse_for(const sheaf_material *inner) {
    if (!inner->diffuse)
        return NULL;
    return inner->diffuse == inner->evaluate ? evaluate : diffuse;
}

sheaf_object tilt_material(Builder *builder, sheaf_object material) {
    Tilted *tilted = keep(builder, g_new(Tilted, 1));
    *tilted = (Tilted){material,
                       !builder->plain_normals && table_of(&material)->diffuse,
                       *material.plugin,
                       {sizeof(sheaf_material), lobes, evaluate, sample, diffuse_for(table_of(&material))}};
    tilted->plugin.trait = trait;
    tilted->plugin.table = &tilted->table;
    return (sheaf_object){&tilted->plugin, &tilted->inner, material.name};
}
