/* Where a pixel's light was in the last frame. */
#include "preview/history.h"

#define ON_SURFACE NAN
#define CLEAR_GAIN (1 - 4.0F / (TILE * TILE)) /* a lesser one is what fitting to noise gives */

typedef struct {
    int x, y, right, bottom;
} Tile;

Motion motion_between(Affine from_image, const View *before) {
    Affine map = affine_then(from_image, before->to_image);
    if (!before->parallel)
        return (Motion){affine_narrow(map), dvec3_narrow(map.shift)};
    Affine flat = {
        {{map.row[0].x, map.row[0].y, map.shift.x}, {map.row[1].x, map.row[1].y, map.shift.y}, {0, 0, 1}}};
    return (Motion){affine_narrow(flat), {(float)map.row[0].z, (float)map.row[1].z, 0}};
}

/* A point of the last frame, between the centre of pixel (x, y) and that of (x + 1, y + 1). */
typedef struct {
    int x, y;
    float across, down;
    bool seen; /* else it is the nearest that was */
} Spot;

SHEAF_INLINE Spot spot_for(const Temporal *t, int x, int y, float s) {
    if (isnan(s)) {
        float depth = t->surfaces[pixel_at(t, x, y)].depth;
        s = t->view.parallel || depth == 0 ? depth : 1 / depth;
    }
    sheaf_vec3 was = vec3_step(mat3_apply(&t->motion.turn, vec3_of((float)x + 0.5F, (float)y + 0.5F, 1)),
                               t->motion.parallax, s);
    float u = was.z > 0 ? was.x / was.z : -1, v = was.z > 0 ? was.y / was.z : -1;
    float inner_u = u > 0 ? sheaf_min(u, (float)t->width) : 0,
          inner_v = v > 0 ? sheaf_min(v, (float)t->height) : 0;
    int right = (int)(inner_u + 0.5F), below = (int)(inner_v + 0.5F);
    return (Spot){right - 1, below - 1, inner_u + 0.5F - (float)right, inner_v + 0.5F - (float)below,
                  u == inner_u && v == inner_v};
}

static float old_level(const Temporal *t, int x, int y, float across) {
    return (1 - across) * t->old_levels[pixel_at(t, x, y)] + across * t->old_levels[pixel_at(t, x + 1, y)];
}

static float mismatch(const Temporal *t, Tile tile, float s) {
    float sum = 0;
    for (int y = tile.y; y < tile.bottom; y++) {
        for (int x = tile.x; x < tile.right; x++) {
            Spot was = spot_for(t, x, y, s);
            float difference = t->levels[pixel_at(t, x, y)] -
                               (1 - was.down) * old_level(t, was.x, was.y, was.across) -
                               was.down * old_level(t, was.x, was.y + 1, was.across);
            sum += difference * difference;
        }
    }
    return sum;
}

typedef struct {
    float s, mismatch;
} Match;

static Match better(const Temporal *t, Tile tile, Match best, float s, float gain) {
    Match other = {s, best.mismatch > 0 && s != best.s && !(s < 0) ? mismatch(t, tile, s) : INFINITY};
    return other.mismatch < gain * best.mismatch ? other : best;
}

/* The s at which the history looks most like the frame, by ever smaller steps from the best of three guesses.
 */
static float search(const Temporal *t, Tile tile, float last, float beside) {
    sheaf_vec3 parallax = t->motion.parallax;
    float pixels_per_s = hypotf(parallax.x - (float)(tile.x + tile.right) / 2 * parallax.z,
                                parallax.y - (float)(tile.y + tile.bottom) / 2 * parallax.z);
    if (!isnormal(pixels_per_s))
        return last;
    Match best = better(t, tile, (Match){last, mismatch(t, tile, last)}, beside, 1);
    best = better(t, tile, best, 0, CLEAR_GAIN);
    for (int quarters = 64; quarters; quarters /= 2) {
        float step = (float)quarters / 4 / pixels_per_s, centre = best.s;
        best = better(t, tile, best, centre + step, CLEAR_GAIN);
        best = better(t, tile, best, fmaxf(centre - step, 0), CLEAR_GAIN);
    }
    return best.s;
}

/* Fog before a near surface is not the fog before a far one. */
static bool similar_depth(const Surface *a, const Surface *b) {
    return fabsf(a->depth - b->depth) <= 0.2F * a->depth;
}

static float catmull_rom(float offset) {
    float d = fabsf(offset);
    return d < 1 ? (1.5F * d - 2.5F) * d * d + 1 : ((2.5F - 0.5F * d) * d - 4) * d + 2;
}

/* Linear weights would blur the history a little more with each frame, so they serve only where cubic ones
 * reach another surface or ring too much in the albedo. */
static Mean fetch(const Temporal *t, int x, int y, float s) {
    const Surface *surface = &t->surfaces[pixel_at(t, x, y)];
    Spot was = spot_for(t, x, y, s);
    Mean linear = {0}, cubic = {0};
    float total = 0;
    int taps = 0;
    for (int i = 0; was.seen && i < 16; i++) {
        int column = i % 4 - 1, row = i / 4 - 1;
        size_t pixel = pixel_at(t, was.x + column, was.y + row);
        if (!(isnan(s) ? same_surface : similar_depth)(surface, &t->old_surfaces[pixel]))
            continue;
        float across = was.across - (float)column, down = was.down - (float)row;
        float weight = sheaf_max(1 - fabsf(across), 0) * sheaf_max(1 - fabsf(down), 0);
        linear = mean_add(linear, &t->history[t->signal][pixel], weight);
        cubic = mean_add(cubic, &t->history[t->signal][pixel], catmull_rom(across) * catmull_rom(down));
        total += weight;
        taps++;
    }
    if (taps == 16 && vec3_largest(vec3_step(linear.albedo, cubic.albedo, -2)) < 0)
        return (Mean){cubic.light, cubic.albedo, linear.variance, linear.frames};
    Mean mean = mean_add((Mean){0}, &linear, total > 0.01F ? 1 / total : 0);
    mean.frames *= total;
    return mean;
}

bool reproject(void *temporal, size_t job, unsigned thread) {
    (void)thread;
    Temporal *t = temporal;
    float *guess = t->guesses[t->signal] + job * tiles_along(t->width);
    for (Tile tile = {0, (int)job * TILE}; tile.x < t->width; tile.x += TILE, guess++) {
        tile.right = MIN(tile.x + TILE, t->width);
        tile.bottom = MIN(tile.y + TILE, t->height);
        float s = ON_SURFACE;
        if (t->signal != SIGNAL_DIFFUSE) {
            *guess = search(t, tile, *guess, guess[tile.x ? -1 : 0]);
            s = mismatch(t, tile, *guess) < mismatch(t, tile, ON_SURFACE) ? *guess : ON_SURFACE;
        }
        for (int y = tile.y; y < tile.bottom; y++)
            for (int x = tile.x; x < tile.right; x++)
                t->scratch[0][pixel_at(t, x, y)] = fetch(t, x, y, s);
    }
    return true;
}
