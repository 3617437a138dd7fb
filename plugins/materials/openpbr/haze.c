/* Draws by the cosine, on either side, for all the broad lobes of the layers above. It has no value itself.
 */
#include "facets.h"

static void draw_haze(const Spot *spot, const View *back, Draw *draw) {
    const sheaf_vec3s *from = back->base;
    const float *u = draw->u, *v = draw->v;
    SHEAF_LANES(i, draw->taken >> HAZE ? spot->count : 0) {
        sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * v[i]);
        float sine = sqrtf(u[i]), height = copysignf(sheaf_root(1 - u[i]), from->z[i]);
        sheaf_vec3 onward = {sine * turn.x, sine * turn.y, draw->lobe[i] == HAZE ? height : -height};
        vec3_put(&draw->onward, i, vec3_if((draw->lobe[i] == HAZE) | (draw->lobe[i] == HAZE_ACROSS), onward));
    }
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    const sheaf_vec3s *from = back->base, *to = onward->base;
    SHEAF_LANES(i, spot->count) {
        float same = same_side(from, to, i) ? 1 / SHEAF_PI_F : 0, across = 1 / SHEAF_PI_F - same;
        sum->forward[i] += same * back->chance[HAZE][i] + across * back->chance[HAZE_ACROSS][i];
        sum->reverse[i] += same * onward->chance[HAZE][i] + across * onward->chance[HAZE_ACROSS][i];
    }
}

const Layer haze_layer = {1U << HAZE | 1U << HAZE_ACROSS, .draw = draw_haze, .add = add};
