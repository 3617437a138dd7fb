/* The slices that a material needs. */
#include <sheaf/maths/random.h>
#include <stdlib.h>

#include "coated.h"

enum { REMEMBERED = 128 };

/* Many materials differ only in their colour, which no table depends on. So each thread remembers some. */
static void fill_or_recall(const Stack *stack, Slice *slice) {
    const Coated *c = stack->coated;
    const float key[] = {c->eta,
                         c->alpha_ratio,
                         c->metal_alpha_ratio,
                         c->g,
                         (float)c->bounces,
                         c->metal,
                         c->smooth_top,
                         c->smooth_gloss,
                         c->albedo.x,
                         c->albedo.y,
                         c->albedo.z,
                         c->metal_eta.x,
                         c->metal_eta.y,
                         c->metal_eta.z,
                         c->metal_k.x,
                         c->metal_k.y,
                         c->metal_k.z,
                         stack->top_alpha,
                         stack->metal_alpha,
                         stack->thickness};
    static _Thread_local struct {
        uint32_t key[sizeof key / sizeof *key];
        Slice slice;
    } known[REMEMBERED];
    uint32_t bits[sizeof key / sizeof *key], hash = 0;
    for (size_t k = 0; k < sizeof key / sizeof *key; k++)
        hash = sheaf_branch(hash, bits[k] = sheaf_bits_of(key[k]));
    hash %= REMEMBERED;
    if (memcmp(known[hash].key, bits, sizeof bits) != 0) {
        memcpy(known[hash].key, bits, sizeof bits);
        fill_slice(stack, &known[hash].slice);
    }
    *slice = known[hash].slice;
}

bool tabulate(Coated *coated) {
    const sheaf_map *roughness = coated->alpha.texture ? &coated->alpha : &coated->metal_alpha;
    const sheaf_map *knob = coated->knob = coated->thickness.texture ? &coated->thickness : roughness;
    coated->knob_least = sqrtf(sheaf_map_least(knob).x);
    coated->knob_step = (sqrtf(sheaf_map_most(knob).x) - coated->knob_least) / (MOST_SLICES - 1);
    coated->slice_count = coated->knob_step > 0 ? MOST_SLICES : 1;
    coated->slices = calloc(coated->slice_count, sizeof(Slice));
    for (uint32_t k = 0; coated->slices && k < coated->slice_count; k++) {
        const float root = coated->knob_least + (float)k * coated->knob_step;
        Stack stack = {coated, sheaf_map_mean(&coated->alpha).x, sheaf_map_mean(&coated->metal_alpha).x,
                       coated->thickness.constant.x};
        float *rough = knob == &coated->alpha ? &stack.top_alpha : &stack.metal_alpha;
        *(knob == roughness ? rough : &stack.thickness) = root * root;
        stack.gloss = gloss_widths(coated, stack.top_alpha, stack.metal_alpha);
        fill_or_recall(&stack, &coated->slices[k]);
    }
    return coated->slices;
}
