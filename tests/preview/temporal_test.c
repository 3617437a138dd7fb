/* The temporal filter, on frames whose true pixels are known: a chequered wall, a pillar before it, a lamp on
 * it, and a thin shaft of light in the fog between. */
#include "preview/temporal.h"

#include <string.h>

#include "support/check.h"

enum { WIDTH = 64, HEIGHT = 32, PIXELS = WIDTH * HEIGHT, LONGEST = 32 };
#define FOCAL 64.0
#define PILLAR 2.0 /* depths */
#define SHAFT 4.0
#define WALL 8.0

typedef struct {
    double x;     /* of the eye, which looks along z */
    double noise; /* 1 makes a pixel's deviation as large as its mean */
    double scale; /* of every length, if not 0 */
    double dusk;  /* the share of the light that has gone */
    bool parallel, foggy;
} Shot;

typedef struct {
    float light[SIGNALS][3 * PIXELS], albedo[3 * PIXELS], normal[3 * PIXELS], depth[PIXELS], sum[3 * PIXELS];
    Frame frame;
} Picture;

/* Parallel rays lean by the eye's x, about the pillar. */
static double seen_at(Shot shot, int column, double depth) {
    double across = (column + 0.5 - WIDTH / 2.0) / FOCAL;
    return shot.parallel ? across * SHAFT + shot.x * (PILLAR - depth) / SHAFT : shot.x + across * depth;
}

static View view_of(Shot shot, double scale) {
    double zoom = FOCAL / SHAFT, lean = zoom * shot.x / SHAFT;
    Affine flat = {{{zoom / scale, 0, lean / scale}, {0, zoom / scale, 0}, {0, 0, 1}},
                   {WIDTH / 2.0 - lean * PILLAR, HEIGHT / 2.0, 0}};
    Affine pinhole = {{{FOCAL, 0, WIDTH / 2.0}, {0, FOCAL, HEIGHT / 2.0}, {0, 0, 1}},
                      {-FOCAL * shot.x * scale, 0, 0}};
    return (View){shot.parallel ? flat : pinhole, shot.parallel};
}

static Picture *shoot(Shot shot, GRand *random) {
    Picture *p = g_new0(Picture, 1);
    double scale = shot.scale ? shot.scale : 1;
    for (int i = 0; i < 3 * PIXELS; i++) {
        int column = i / 3 % WIDTH;
        bool pillar = fabs(seen_at(shot, column, PILLAR)) < 0.15;
        double wall = seen_at(shot, column, WALL), shaft = (seen_at(shot, column, SHAFT) - 0.6) / 0.1;
        p->depth[i / 3] = (float)(scale * (pillar ? PILLAR : WALL));
        p->normal[i] = i % 3 == 2 ? -1 : 0;
        p->albedo[i] = pillar || ((int)floor(3 * wall) + i / 3 / WIDTH / 2 + i % 3) % 2 ? 0.8F : 0.1F;
        const double means[SIGNALS] = {[SIGNAL_EMISSION] = !pillar && fabs(wall + 2) < 0.1 ? 5 : 0,
                                       [SIGNAL_DIFFUSE] = shot.foggy ? 0 : p->albedo[i] * (pillar ? 1.5 : 1),
                                       [SIGNAL_VOLUME] =
                                           shot.foggy && !pillar ? 0.2 + 4 * exp(-shaft * shaft) : 0};
        for (int s = 0; s < SIGNALS; s++) {
            double noise = s == SIGNAL_EMISSION ? 0 : shot.noise * (-log(1 - g_rand_double(random)) - 1);
            p->light[s][i] = (float)(means[s] * (1 - shot.dusk) * (1 + noise));
            p->sum[i] += p->light[s][i];
        }
    }
    p->frame = (Frame){view_of(shot, scale),
                       {p->light[0], p->light[1], p->light[2], p->light[3], p->light[4]},
                       p->albedo,
                       p->normal,
                       p->depth};
    return p;
}

typedef struct {
    float filtered[3 * PIXELS], raw[3 * PIXELS], truth[3 * PIXELS]; /* the last frame */
    double mean[3 * PIXELS];                                        /* of all the raw ones */
} Film;

/* The eye moves by `step` a frame, and the shot's dusk falls for the last two. */
static Film *film(Shot shot, double step, int frames, unsigned threads) {
    Film *film = g_new0(Film, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Pool *pool = pool_new(threads, NULL, NULL, NULL);
    Temporal *temporal = temporal_new(WIDTH, HEIGHT);
    for (int left = frames - 1; left >= 0; left--) {
        Shot now = shot;
        now.x -= step * left;
        now.dusk *= left < 2;
        g_autofree Picture *picture = shoot(now, random);
        g_autofree float *pixels = temporal_add(temporal, &picture->frame, LONGEST, pool);
        memcpy(film->filtered, pixels, sizeof film->filtered);
        memcpy(film->raw, picture->sum, sizeof film->raw);
        for (int i = 0; i < 3 * PIXELS; i++)
            film->mean[i] += (double)picture->sum[i] / frames;
    }
    shot.noise = 0;
    g_autofree Picture *truth = shoot(shot, random);
    memcpy(film->truth, truth->sum, sizeof film->truth);
    temporal_free(temporal);
    pool_free(pool);
    return film;
}

/* The share of the last frame's squared error that is left. */
static double error_left(const Film *film) {
    double before = 0, after = 0;
    for (int i = 0; i < 3 * PIXELS; i++) {
        before += pow(film->raw[i] - film->truth[i], 2);
        after += pow(film->filtered[i] - film->truth[i], 2);
    }
    return after / before;
}

/* The worst ratio of a column to its truth, less 1. Ghosts and smears here are upright. */
static double worst_column(const Film *film) {
    double worst = 0;
    for (int column = 0; column < WIDTH; column++) {
        double filtered = 0, truth = 0;
        for (int i = 0; i < 3 * HEIGHT; i++) {
            filtered += film->filtered[3 * (i / 3 * WIDTH + column) + i % 3];
            truth += film->truth[3 * (i / 3 * WIDTH + column) + i % 3];
        }
        worst = filtered == truth ? worst : fmax(worst, fabs(filtered / truth - 1));
    }
    return worst;
}

static void a_still_camera_gives_the_plain_mean_past_the_cap(void **state) {
    (void)state;
    for (int foggy = 0; foggy < 2; foggy++) {
        g_autofree Film *still = film((Shot){.noise = 1, .foggy = foggy}, 0, LONGEST + 8, 1);
        for (int i = 0; i < 3 * PIXELS; i++)
            assert_near(still->filtered[i], still->mean[i], 1e-5 * still->mean[i]);
    }
}

/* One frame alone, which gets only the spatial fill, keeps 0.07 to 0.09 of its error. */
static void surfaces_gather_light_and_leave_no_ghost(void **state) {
    (void)state;
    for (int parallel = 0; parallel < 2; parallel++) {
        g_autofree Film *pan = film((Shot){.noise = 0.2, .parallel = parallel}, 0.08, 16, 1);
        assert_true(error_left(pan) < 0.05);
        assert_true(worst_column(pan) < 0.03);
    }
}

/* No guide has its depth, and it is three pixels wide. */
static void a_shaft_in_fog_is_followed(void **state) {
    (void)state;
    g_autofree Film *one = film((Shot){.noise = 1, .foggy = true}, 0, 1, 1);
    g_autofree Film *pan = film((Shot){.noise = 1, .foggy = true}, 0.045, 16, 1);
    assert_true(error_left(pan) < error_left(one) / 2);
}

static void the_history_gives_way_when_it_is_wrong(void **state) {
    (void)state;
    g_autofree Film *pan = film((Shot){.noise = 0.2, .dusk = 0.7}, 0.08, 16, 1);
    assert_true(worst_column(pan) < 0.1); /* a plain mean would be off by 2 */
}

static void neither_threads_nor_scale_matter(void **state) {
    (void)state;
    g_autofree Film *one = film((Shot){.noise = 1}, 0.08, 4, 1);
    g_autofree Film *three = film((Shot){.noise = 1}, 0.08, 4, 3);
    g_autofree Film *large = film((Shot){.noise = 1, .scale = 1024}, 0.08, 4, 1);
    assert_memory_equal(one->filtered, three->filtered, sizeof one->filtered);
    for (int i = 0; i < 3 * PIXELS; i++)
        assert_near(large->filtered[i], one->filtered[i], 1e-3 * one->filtered[i]);
}

/* Without noise there is no variance to divide by. */
static void a_clean_image_stays_finite(void **state) {
    (void)state;
    for (int foggy = 0; foggy < 2; foggy++) {
        g_autofree Film *pan = film((Shot){.foggy = foggy, .dusk = 0.5}, 0.22, 4, 1);
        for (int i = 0; i < 3 * PIXELS; i++)
            assert_true(isfinite(pan->filtered[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_camera_gives_the_plain_mean_past_the_cap),
        cmocka_unit_test(surfaces_gather_light_and_leave_no_ghost),
        cmocka_unit_test(a_shaft_in_fog_is_followed),
        cmocka_unit_test(the_history_gives_way_when_it_is_wrong),
        cmocka_unit_test(neither_threads_nor_scale_matter),
        cmocka_unit_test(a_clean_image_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
