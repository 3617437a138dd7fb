/* lamp-images: small lamps and suns as the eye sees them in a glass ball.
 *
 * It draws a point of a lamp, and solves for every route from the eye by the ball to that point. The change
 * of measure diverges on the fold, where two images meet, and on the axis, where an image is a ring. So one
 * camera ray that is aimed anywhere at the ball joins each point, and the balance heuristic bounds both. */
#include <sheaf/maths/sampling.h>
#include <sheaf/maths/spectrum.h>

#include "images.h"

enum { DRAW_PLACE, DRAW_DIRECTION, DRAW_CHOICES, DRAW_LENS, DRAW_RAY, DRAW_GLASS };
enum { SURE_CHORDS = 3, MOST_CROSSINGS = 1024 };

static const double PATH_WORK = 150, RAY_WORK = 40; /* nanoseconds */

typedef struct {
    sheaf_job *job;
    uint32_t first, count;
    View view[SHEAF_BATCH];
    Lamp lamp[SHEAF_BATCH];
    Route ray[SHEAF_BATCH];
    float roulette[SHEAF_BATCH]; /* 1 if the eye is inside the ball */
} Volley;

static sheaf_pair draw(const Volley *volley, size_t i, uint32_t dimension) {
    return sheaf_random(volley->job->stream, volley->first + (uint32_t)i, dimension);
}

static Lamp lamp_at(const View *view, int32_t light, sheaf_site site) {
    sheaf_dvec3 span = dvec3_sub(vec3_widen(site.position), vec3_widen(view->ball->centre));
    return (Lamp){light, site, dvec3_unit(span), view->ball->radius / dvec3_length(span)};
}

static Lamp lamp_afar(int32_t light, sheaf_vec3 toward) {
    return (Lamp){.light = light, .toward = vec3_widen_unit(toward)};
}

static View draw_view(const Volley *volley, size_t i) {
    const sheaf_scene *scene = volley->job->scene;
    const sheaf_camera *camera = scene->camera;
    const sheaf_ball *ball =
        &scene->balls[(size_t)((double)draw(volley, i, DRAW_CHOICES).y * scene->ball_count)];
    View view = {scene->shapes[ball->shape], sheaf_lens_point(camera, draw(volley, i, DRAW_LENS))};
    sheaf_dvec3 span = camera->orthographic
                           ? vec3_widen(mat3_apply(&camera->from_image, vec3_of(0, 0, -1)))
                           : dvec3_sub(vec3_widen(sheaf_eye_at(camera, view.lens)), vec3_widen(ball->centre));
    view.axis = dvec3_unit(span);
    view.nearness = camera->orthographic ? 0 : ball->radius / dvec3_length(span);
    view.wavelength = view.ball->disperses ? sheaf_draw_wavelength(draw(volley, i, DRAW_GLASS).x) : 0;
    view.eta = sheaf_index_at(ball->glass, view.wavelength);
    return view;
}

static void draw_views(Volley *volley) {
    for (size_t i = 0; i < volley->count; i++) {
        const View *view = &volley->view[i];
        volley->view[i] = draw_view(volley, i);
        volley->roulette[i] = view->nearness < 1 ? draw(volley, i, DRAW_GLASS).y : 1;
        sheaf_pair u = draw(volley, i, DRAW_RAY);
        sheaf_dvec3 side = vec3_widen(sheaf_around(dvec3_narrow(view->axis), 0, 1, u.y));
        volley->ray[i] =
            (Route){view, dvec3_unit(dvec3_across(side, view->axis)), {sqrt(1.0 - u.x), sqrt((double)u.x)}};
    }
}

static void draw_lamps(Volley *volley) {
    sheaf_job *job = volley->job;
    sheaf_emission lamp = {.count = volley->count};
    SHEAF_ALIGNED float choice[SHEAF_BATCH];
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_LANES(i, lamp.count)
        choice[i] = draw(volley, i, DRAW_CHOICES).x;
    job->host->pick(job, lamp.count, choice, light);
    for (uint32_t dimension = DRAW_PLACE; dimension <= DRAW_DIRECTION; dimension++) {
        SHEAF_LANES(i, lamp.count) {
            sheaf_pair u = draw(volley, i, dimension);
            lamp.u[0][i] = u.x;
            lamp.u[1][i] = u.y;
        }
        (dimension == DRAW_PLACE ? job->host->place : job->host->emit)(job, light, &lamp);
    }
    for (size_t i = 0; i < volley->count; i++)
        volley->lamp[i] = sheaf_is_distant(job->scene->lights[light[i]].event)
                              ? lamp_afar(light[i], vec3_neg(vec3_at(&lamp.direction, i)))
                              : lamp_at(&volley->view[i], light[i], sheaf_site_at(&lamp, i));
}

/* The kinds of light whose paths with so many chords are the job's. */
static uint32_t lights_owned(const sheaf_job *job, int32_t chords) {
    static const uint32_t kinds[] = {SHEAF_AREA_LIGHT, SHEAF_SKY_LIGHT};
    uint32_t owned = 0;
    for (size_t k = 0; k < 2 && sheaf_counts_depth(job->scene, (uint32_t)chords + 1); k++) {
        uint32_t state = sheaf_after(job->own, SHEAF_START, kinds[k]);
        state = sheaf_after(job->own, state, chords ? SHEAF_BALL_TRANSMIT : SHEAF_BALL_REFLECT);
        for (int32_t vertex = 1; vertex <= chords; vertex++)
            state = sheaf_after(job->own, state, vertex < chords ? SHEAF_BALL_INTERNAL : SHEAF_BALL_TRANSMIT);
        owned |= sheaf_owns(job->own, state, SHEAF_EYE) ? SHEAF_BIT(kinds[k]) : 0;
    }
    return owned;
}

static void meet_skies(Images *images, const Route *route, sheaf_vec3 toward) {
    const sheaf_scene *scene = images->job->scene;
    for (int32_t light = 0; light < (int32_t)scene->light_count; light++) {
        Lamp lamp = lamp_afar(light, toward);
        if (scene->lights[light].event == SHEAF_SKY_LIGHT)
            add_image(images, route, &lamp);
    }
}

/* Lists the lamps that may be in sight along each route. Whether they are is for light.c to find. */
static void follow_rays(Images *images, const Route *routes, uint32_t count, uint32_t owned) {
    sheaf_job *job = images->job;
    sheaf_rays rays = {.count = count};
    for (size_t i = 0; i < count; i++) {
        sheaf_dpair exit = exit_of(&routes[i]);
        vec3_put(&rays.origin, i, on_ball(&routes[i], exit, 1));
        vec3_put(&rays.direction, i, onward_from(&routes[i], exit));
        rays.length[i] = SHEAF_FAR;
        rays.medium[i] = SHEAF_NONE;
    }
    job->work += RAY_WORK * count;
    for (uint32_t crossed = 0, going = count; going && crossed < MOST_CROSSINGS; crossed++) {
        sheaf_vertices hits;
        job->host->intersect(job, &rays, &hits);
        for (size_t i = 0; i < count; i++) {
            if (rays.length[i] == 0)
                continue;
            const sheaf_vec3 direction = vec3_at(&rays.direction, i);
            const sheaf_shape *shape = hits.shape[i] == SHEAF_NONE ? NULL : job->scene->shapes[hits.shape[i]];
            if (!shape && owned & SHEAF_BIT(SHEAF_SKY_LIGHT))
                meet_skies(images, &routes[i], direction);
            if (shape && shape->light != SHEAF_NONE && owned & SHEAF_BIT(SHEAF_AREA_LIGHT)) {
                Lamp lamp = lamp_at(routes[i].view, shape->light,
                                    (sheaf_site){vec3_at(&hits.position, i), vec3_at(&hits.normal, i)});
                add_image(images, &routes[i], &lamp);
            }
            sheaf_ray_leave(&rays, i, &hits, direction);
            if (!shape || !(shape->coverage || hits.lobes[i] == SHEAF_LOBE_PASS)) {
                rays.length[i] = 0;
                going--;
            }
        }
    }
}

/* Returns whether any path's roulette lets it go on to more. Their light falls as the fourth power. */
static bool try_chords(const Volley *volley, int32_t chords, Equations *equations) {
    const sheaf_scene *scene = volley->job->scene;
    const float ratio = sheaf_min(SURE_CHORDS / (float)chords, 1);
    const float chance = ratio * ratio * ratio;
    const uint32_t owned = lights_owned(volley->job, chords);
    Route rays[SHEAF_BATCH];
    uint32_t count = 0;
    for (size_t i = 0; i < volley->count; i++) {
        if (volley->roulette[i] >= chance)
            continue;
        Route *route = &rays[count++];
        *route = volley->ray[i];
        route->chords = chords;
        route->weight = (float)scene->ball_count / chance;
        if (owned & SHEAF_BIT(scene->lights[volley->lamp[i].light].event))
            pose_equations(equations, *route, &volley->lamp[i]);
    }
    if (owned)
        follow_rays(equations->images, rays, count, owned);
    return count;
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    (void)self;
    Volley volley = {job, first, count};
    Images images = {job};
    Equations equations = {.images = &images};
    draw_views(&volley);
    draw_lamps(&volley);
    for (int32_t chords = 0; chords < (int32_t)job->scene->max_depth && !job->host->halted(job); chords++)
        if (!try_chords(&volley, chords, &equations))
            break;
    solve_equations(&equations);
    deposit_images(&images);
    job->work += PATH_WORK * count;
}

static const char LAMPS[] = "A B E", SUNS[] = "H B E";

static uint32_t rate(const sheaf_scene *scene, const sheaf_claim *claim) {
    return rate_lights(scene, claim->pattern == LAMPS ? SHEAF_AREA_LIGHT : SHEAF_SKY_LIGHT, claim->quality);
}

static const sheaf_plugin lamp_images = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "lamp-images",
    .help = "the images of small lamps and suns in a glass ball, each solved for",
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_BALL,
            .automatic = true,
            .distant = true,
            .claims = (const sheaf_claim[]){{LAMPS, 95, "lamps seen in a ball, best if small"},
                                            {SUNS, 95, "suns seen in a ball, best if small"},
                                            {0}},
            .rate = rate,
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .shoot = shoot},
        },
};

SHEAF_PLUGINS(&lamp_images);
