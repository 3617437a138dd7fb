/* surface-sheet: a glass ball's caustic on rough surfaces, with no kernel.
 *
 * A ray through a ball, swept round the ball's axis, lights a curve on the surfaces that it meets. Each row
 * and column of the image is a sheet through the eye, and the samples are where those cross the curve. Rows
 * miss the curve where it runs level, columns where it runs upright, and both where it shrinks to a point. So
 * one plain photon joins them, and the three are weighed by the balance heuristic. */
#include <sheaf/maths/ball.h>
#include <sheaf/maths/optics.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/maths/spectrum.h>

#include "sheet.h"

enum { DRAW_RAY, DRAW_PLACE, DRAW_LIGHT, DRAW_AZIMUTH };
enum { SHEETS_A_PATH = 64 };

static const double PATH_WORK = 1500; /* nanoseconds an hourglass, mostly for batches that are not full */

static unsigned balls_around(const sheaf_scene *scene, sheaf_vec3 point) {
    unsigned count = 0;
    for (uint32_t k = 0; k < scene->ball_count; k++)
        count += vec3_length(vec3_sub(point, scene->balls[k].centre)) < scene->balls[k].radius;
    return count;
}

static bool init(void *self, const sheaf_setup *setup) {
    const sheaf_scene *scene = setup->scene;
    /* Two transmissions need then not be into one ball and out of it again. */
    if (balls_around(scene, vec3_all(0)))
        return setup->refuse(setup, "the camera is inside a ball");
    for (uint32_t k = 0; k < scene->light_count; k++)
        if (balls_around(scene, sheaf_light_centre(scene, &scene->lights[k])) > 1)
            return setup->refuse(setup, "a light is inside two balls");
    return plant_tree(self, scene) || setup->refuse(setup, "out of memory");
}

static void destroy(void *self) {
    free(((Estimator *)self)->nodes);
}

/* The second try's chords, for u below a half. Leaves u uniform again. */
static int32_t other_chords(double *u) {
    int32_t chords = sheaf_second_chords(*u);
    *u = (*u - (chords ? 0.25 / chords / chords : 0.25)) / sheaf_chords_density(chords);
    return chords;
}

/* Returns whether the job owns the hourglass's paths. */
static bool follow_events(const sheaf_job *job, Hourglass *hourglass) {
    uint32_t state = sheaf_after(job->own, SHEAF_START, job->scene->lights[hourglass->light].event);
    for (int32_t vertex = 0; vertex <= hourglass->chords; vertex++) {
        bool reflected = !hourglass->chords || vertex % hourglass->chords;
        state = sheaf_after(job->own, state, sheaf_specular_event(hourglass->ball, !vertex, reflected));
    }
    hourglass->state = state;
    return sheaf_owns_via(job->own, state, SHEAF_ROUGH, SHEAF_EYE) &&
           sheaf_counts_depth(job->scene, (uint32_t)hourglass->chords + 2);
}

/* Draws the ray evenly among those that meet the ball. Returns false if the light is inside it. */
static bool refract(Hourglass *hourglass, double eta, double u) {
    sheaf_dvec3 axis = dvec3_sub(vec3_widen(hourglass->ball->centre), vec3_widen(hourglass->site.position));
    double separation = dvec3_length(axis);
    double radius = hourglass->ball->radius;
    if (separation <= radius)
        return false;
    sheaf_dpair emitted = hourglass->emitted = sheaf_draw_at_ball(radius, separation, u);
    double sine = separation * emitted.y / radius;
    double cosine = sheaf_droot(1 - sine * sine);
    double refracted = sine / eta;
    hourglass->entry = sheaf_dturn(emitted, (sheaf_dpair){-cosine, sine});
    hourglass->chord =
        (sheaf_dpair){2 * refracted * refracted - 1, -2 * refracted * sheaf_droot(1 - refracted * refracted)};
    hourglass->leaving =
        (sheaf_revolution){dvec3_scale(axis, 1 / separation),
                           sheaf_dturn(emitted, sheaf_ball_deviation(sine, cosine, eta, hourglass->chords)),
                           separation * emitted.y};
    hourglass->beyond = radius * cosine;

    float passed = sheaf_ball_share((float)cosine, (float)eta, hourglass->chords);
    double density = sheaf_chords_density(hourglass->chords) / sheaf_ball_opening(radius, separation);
    hourglass->flux = vec3_scale(hourglass->flux, (float)(passed / density));
    return true;
}

/* A crossing far along its ray, which only gives that its direction. */
static Crossing photon_of(const Hourglass *hourglass, float turns) {
    const sheaf_revolution *line = &hourglass->leaving;
    sheaf_vec3 axis = dvec3_narrow(line->axis);
    sheaf_vec3 side = sheaf_around(axis, 0, 1, turns);
    sheaf_vec3 heading = vec3_blend(axis, (float)line->heading.x, side, (float)line->heading.y);
    return (Crossing){side, vec3_scale(heading, SHEAF_FAR), .shape = SHEAF_NONE};
}

static void sweep_hourglass(Sweep *sweep, float turns) {
    sweep->first += sweep->count;
    sweep->count = 0;
    Crossing photon = photon_of(&sweep->hourglass, turns);
    append_crossing(sweep, &photon);
    find_crossings(sweep);
    for (size_t done = 0; !sweep->failed && done < sweep->count; done += SHEAF_BATCH)
        light_crossings(sweep, done);
    sweep->job->work += PATH_WORK;
}

/* The light paths of a batch that draw hourglasses. */
typedef struct {
    float weight; /* of each, for the paths that it stands for and for the other balls */
    const sheaf_ball *ball[SHEAF_BATCH];
    uint32_t stream[SHEAF_BATCH], index[SHEAF_BATCH];
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    sheaf_emission lamp;
} Volley;

/* An hourglass's work grows with the image's side, so it stands for that many more light paths. They go to
 * the balls in turn, so that each ball has a stratified sequence of its own. */
static void choose_paths(const sheaf_job *job, uint32_t first, uint32_t count, Volley *volley) {
    const sheaf_scene *scene = job->scene;
    uint32_t stride = 1 + (scene->camera->width + scene->camera->height) / SHEETS_A_PATH;
    uint32_t balls = scene->ball_count;
    volley->weight = (float)stride * (float)balls;
    for (uint32_t number = first; number - first < count; number++) {
        if (number % stride != job->stream % stride)
            continue;
        uint32_t turn = number / stride % balls;
        size_t i = volley->lamp.count++;
        volley->ball[i] = &scene->balls[(turn + sheaf_hash(job->stream) % balls) % balls];
        volley->stream[i] = sheaf_branch(job->stream, turn);
        volley->index[i] = number / stride / balls;
    }
}

static void place_lights(sheaf_job *job, Volley *volley) {
    SHEAF_ALIGNED float choice[SHEAF_BATCH];
    SHEAF_LANES(i, volley->lamp.count) {
        sheaf_pair u = sheaf_random(volley->stream[i], volley->index[i], DRAW_PLACE);
        volley->lamp.u[0][i] = u.x;
        volley->lamp.u[1][i] = u.y;
        choice[i] = sheaf_random(volley->stream[i], volley->index[i], DRAW_LIGHT).x;
    }
    job->host->pick(job, volley->lamp.count, choice, volley->light);
    job->host->place(job, volley->light, &volley->lamp);
}

/* Most light goes straight through, so each path tries that. Half of them try another way as well. */
static void try_ball(Sweep *sweep, const Volley *volley, size_t i, bool straight) {
    sheaf_pair ray = sheaf_random(volley->stream[i], volley->index[i], DRAW_RAY);
    float density = volley->lamp.position_density[i];
    if (sweep->failed || density <= 0 || (!straight && ray.x >= 0.5F))
        return;
    double u = ray.x;
    Hourglass *hourglass = &sweep->hourglass;
    *hourglass = (Hourglass){.light = volley->light[i],
                             .chords = straight ? 1 : other_chords(&u),
                             .site = sheaf_site_at(&volley->lamp, i),
                             .flux = vec3_all(volley->weight / density),
                             .ball = sweep->job->scene->shapes[volley->ball[i]->shape],
                             .stream = sheaf_branch(volley->stream[i], ~volley->index[i]),
                             .shift = ray.y};
    sheaf_pair other = sheaf_random(volley->stream[i], volley->index[i], DRAW_AZIMUTH);
    if (hourglass->ball->disperses) {
        hourglass->wavelength = sheaf_draw_wavelength(other.y);
        hourglass->flux = vec3_mul(hourglass->flux, sheaf_tint(hourglass->wavelength));
    }
    if (follow_events(sweep->job, hourglass) &&
        refract(hourglass, sheaf_index_at(volley->ball[i]->glass, hourglass->wavelength), u))
        sweep_hourglass(sweep, other.x);
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    Volley volley = {0};
    choose_paths(job, first, count, &volley);
    place_lights(job, &volley);
    Sweep sweep = {job, self, .first = 1, .ledgers = calloc(sheet_count(job->scene->camera), sizeof(Ledger))};
    sweep.failed = !sweep.ledgers;
    for (size_t i = 0; i < volley.lamp.count; i++) {
        try_ball(&sweep, &volley, i, true);
        try_ball(&sweep, &volley, i, false);
    }
    if (sweep.failed) /* the host reports this as a lost result */
        job->host->deposit(job, &(sheaf_deposits){1, .value.x = {NAN}});
    free(sweep.ledgers);
    free(sweep.crossings);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(Estimator, columns, BOOL, 0, 1, "take samples on the image's columns", 1),
    SHEAF_PARAM(Estimator, rows, BOOL, 0, 1, "take samples on the image's rows", 1),
    {0},
};

static const sheaf_plugin surface_sheet = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "surface-sheet",
    .help = "a ball's caustic on surfaces, where hourglasses cross the image's rows and columns",
    .params = params,
    .instance_size = sizeof(Estimator),
    .init = init,
    .destroy = destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_BALL | SHEAF_NEEDS_PINHOLE,
            .claims = (const sheaf_claim[]){{"L B D E", 50, "a ball's caustic on surfaces"}, {0}},
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .shoot = shoot},
            .sweeps = "draws a ray through a ball, and sweeps it round the axis against each row and column",
            .singular = "rows where the lit curve runs level, columns where it runs upright; not the mixture",
            .use = "the caustic of a ball under a small light, on surfaces in plain view",
        },
};

SHEAF_PLUGINS(&surface_sheet);
