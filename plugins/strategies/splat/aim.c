/* Emission, aimed at whatever can focus light. Directions come from a mixture of the light's own lobe, a
 * cone to each target, and the fan that passes the eye. */
#include "aim.h"

#include <sheaf/maths/sampling.h>
#include <stdlib.h>

static const float LEAST_OWN = 0.03F; /* so that a narrow beam is found within a wide cone */
static const float PAST_EYE = 0.3F;
static const double AIM_WORK = 20; /* nanoseconds a path */

static Target merged(Target a, Target b) {
    sheaf_vec3 span = vec3_sub(b.centre, a.centre);
    float distance = vec3_length(span);
    float radius = (distance + a.radius + b.radius) / 2;
    if (radius <= sheaf_max(a.radius, b.radius))
        return a.radius > b.radius ? a : b;
    return (Target){vec3_step(a.centre, span, (radius - a.radius) / distance), radius};
}

/* When there are too many, the newcomer joins the target that it enlarges least. */
static void add_target(Targets *targets, Target target) {
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t k = 0; k < targets->count; k++) {
        float radius = merged(targets->at[k], target).radius;
        float growth = radius * radius - targets->at[k].radius * targets->at[k].radius;
        if (growth < least) {
            least = growth;
            best = k;
        }
    }
    if (targets->count == MOST_TARGETS)
        targets->at[best] = merged(targets->at[best], target);
    else
        targets->at[targets->count++] = target;
}

typedef struct {
    sheaf_vec3 axis;
    float opening; /* 1 - cos of the half angle */
    float appeal;  /* its share of the aimed paths, before normalising */
} Cone;

SHEAF_INLINE Cone cone_to(Target target, sheaf_vec3 from) {
    sheaf_cone cone = sheaf_cone_to(target.centre, target.radius, from);
    return (Cone){cone.axis, cone.opening, sqrtf(cone.opening)};
}

SHEAF_INLINE bool holds(Cone cone, sheaf_vec3 direction) {
    return sheaf_min(sheaf_opening(direction, cone.axis), 2) <= cone.opening;
}

static float share_on_target(const Targets *targets, const sheaf_object *object) {
    sheaf_emission lamp;
    sheaf_sample_light(object, &lamp);
    unsigned on_target = 0;
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        bool held = false;
        for (uint32_t k = 0; k < targets->count; k++)
            held |= holds(cone_to(targets->at[k], vec3_at(&lamp.position, i)), vec3_at(&lamp.direction, i));
        on_target += held;
    }
    return (float)on_target / SHEAF_BATCH;
}

bool targets_init(void *self, const sheaf_setup *setup) {
    Targets *targets = self;
    const sheaf_scene *scene = setup->scene;
    for (uint32_t k = 0; k < scene->shape_count; k++) {
        const sheaf_shape *shape = scene->shapes[k];
        if (sheaf_shape_lobes(scene, shape) & SHEAF_LOBE_SPECULAR)
            add_target(targets, (Target){shape->centre, shape->radius + 2 * sheaf_clearance(shape)});
    }
    targets->on_target = calloc(scene->light_count + 1, sizeof *targets->on_target);
    for (uint32_t k = 0; targets->on_target && targets->count && k < scene->light_count; k++)
        targets->on_target[k] =
            sheaf_is_distant(scene->lights[k].event) ? 1 : share_on_target(targets, &scene->lights[k].object);
    targets->windows = find_windows(targets, scene);
    targets->borders = find_borders(scene);
    return (targets->on_target && targets->borders) || setup->refuse(setup, "out of memory");
}

void targets_destroy(void *self) {
    free(((Targets *)self)->on_target);
    free(((Targets *)self)->borders);
}

/* The mixture's probabilities, by lane. The rest goes to the light's own lobe. */
typedef struct SHEAF_ALIGNED {
    float at_targets[SHEAF_BATCH], past_eye[SHEAF_BATCH];
    sheaf_vec3s to_eye;           /* needed only with `past_eye` */
    float appeal[SHEAF_BATCH];    /* of all targets */
    float eagerness[SHEAF_BATCH]; /* for the targets. A distant light keeps its lobe, and aims its lines by
                                     this. */
    /* The target that the direction was drawn for, whose rim rounding must not put it outside of. */
    int32_t drawn[SHEAF_BATCH];
} Aim;

static void choose_aim(const Targets *targets, const sheaf_job *job, const int32_t *light,
                       const sheaf_emission *lamp, Aim *aim) {
    for (size_t i = 0; i < lamp->count; i++) {
        float eagerness = 0.5F;
        aim->past_eye[i] = 0;
        if (!job->mixed) {
            uint32_t event = job->scene->lights[light[i]].event;
            uint32_t state = sheaf_after(job->own, SHEAF_START, event);
            uint32_t ahead = job->own->ahead[state];
            eagerness = ahead & ~SHEAF_ANY_SPECULAR ? 0.5F : 1 - LEAST_OWN;
            eagerness = ahead & SHEAF_ANY_SPECULAR ? eagerness : 0;
            bool near = sheaf_owns_via(job->own, state, SHEAF_NEAR_FOG, SHEAF_EYE);
            aim->past_eye[i] = near && !sheaf_is_distant(event) ? PAST_EYE : 0;
        }
        bool aimed = targets->count && light[i] != SHEAF_NONE;
        aim->at_targets[i] = aimed ? eagerness * (1 - targets->on_target[light[i]]) : 0;
        aim->eagerness[i] = eagerness;
        aim->appeal[i] = 0;
        aim->drawn[i] = SHEAF_NONE;
    }
    for (uint32_t k = 0; k < targets->count; k++) {
        Target target = targets->at[k];
        SHEAF_LANES(i, lamp->count)
            aim->appeal[i] += cone_to(target, vec3_at(&lamp->position, i)).appeal;
    }
}

static void mixture_density(const Targets *targets, const sheaf_scene *scene, const int32_t *light,
                            const Aim *aim, const sheaf_emission *lamp, float *density) {
    SHEAF_LANES(i, lamp->count) {
        float past_eye = sheaf_fan_density(vec3_at(&aim->to_eye, i), vec3_at(&lamp->direction, i));
        density[i] = (1 - aim->at_targets[i] - aim->past_eye[i]) * lamp->direction_density[i] +
                     aim->past_eye[i] * past_eye;
    }
    for (int32_t k = 0; k < (int32_t)targets->count; k++) {
        Target target = targets->at[k];
        SHEAF_LANES(i, lamp->count) {
            Cone cone = cone_to(target, vec3_at(&lamp->position, i));
            float inside =
                aim->at_targets[i] * cone.appeal / (aim->appeal[i] * 2 * SHEAF_PI_F * cone.opening);
            sheaf_vec3 direction = vec3_choose(aim->drawn[i] == k, cone.axis, vec3_at(&lamp->direction, i));
            density[i] += holds(cone, direction) ? inside : 0;
        }
    }
    if (targets->windows.count)
        weigh_lines(&targets->windows, scene, light, lamp, aim->eagerness, aim->drawn, density);
}

void ray_density(const Targets *targets, sheaf_job *job, const sheaf_ends *ends, float *density) {
    Aim aim = {0};
    sheaf_emission lamp;
    sheaf_shine_at_ends(job, ends, &lamp);
    choose_aim(targets, job, ends->light, &lamp, &aim);
    mixture_density(targets, job->scene, ends->light, &aim, &lamp, density);
    SHEAF_LANES(i, ends->count)
        density[i] = lamp.position_density[i] / sheaf_light_cosine(&lamp, i) *
                     (ends->at_eye.event[i] == SHEAF_AREA_LIGHT ? 1 : density[i]);
}

/* One pair picks the part of the mixture and the direction in it, so that each part stays stratified. */
static void draw_directions(Volley *volley, Aim *aim, const sheaf_walk *walk) {
    const uint32_t count = volley->lamp.count;
    const Targets *targets = volley->targets;
    sheaf_emission *lamp = &volley->lamp;
    SHEAF_ALIGNED float rest[SHEAF_BATCH]; /* of the first number, less the parts passed so far */
    SHEAF_ALIGNED float first[2][SHEAF_BATCH];
    memcpy(first, volley->steered, sizeof first);
    for (size_t i = 0; targets->windows.count && i < count; i++) {
        if (!sheaf_is_distant(volley->job->scene->lights[volley->light[i]].event))
            continue;
        sheaf_pair u = sheaf_random(walk->stream[i], walk->index[i], DRAW_DIRECTION);
        first[0][i] = u.x;
        first[1][i] = u.y;
    }
    SHEAF_LANES(i, count) {
        sheaf_pair u = {first[0][i], first[1][i]};
        float own = 1 - aim->at_targets[i] - aim->past_eye[i];
        lamp->u[0][i] = sheaf_min(u.x / own, SHEAF_BELOW_ONE);
        lamp->u[1][i] = u.y;
        rest[i] = u.x - own;
    }
    volley->job->host->emit(volley->job, volley->light, lamp);
    SHEAF_LANES(i, count) {
        sheaf_vec3 aimed = sheaf_in_fan(vec3_at(&aim->to_eye, i), rest[i] / aim->past_eye[i], lamp->u[1][i]);
        bool chosen = (rest[i] >= 0) & (rest[i] < aim->past_eye[i]);
        vec3_put(&lamp->direction, i, vec3_choose(chosen, aimed, vec3_at(&lamp->direction, i)));
        rest[i] -= aim->past_eye[i];
    }
    for (int32_t k = 0; k < (int32_t)targets->count; k++) {
        Target target = targets->at[k];
        SHEAF_LANES(i, count) {
            Cone cone = cone_to(target, vec3_at(&lamp->position, i));
            float chance = aim->at_targets[i] * cone.appeal / aim->appeal[i];
            sheaf_vec3 aimed =
                sheaf_in_cone(cone.axis, cone.opening, sheaf_min(rest[i] / chance, 1), lamp->u[1][i]);
            bool chosen = (rest[i] >= 0) & (chance > 0); /* unless a later one is */
            vec3_put(&lamp->direction, i, vec3_choose(chosen, aimed, vec3_at(&lamp->direction, i)));
            aim->drawn[i] = chosen ? k : aim->drawn[i];
            rest[i] -= chance;
        }
    }
}

static void draw_eyes(Volley *volley, uint32_t first, Aim *aim) {
    const sheaf_camera camera = *volley->job->scene->camera;
    const uint32_t stream = volley->job->stream;
    memset(volley->lens, 0, sizeof volley->lens);
    SHEAF_LANES(i, sheaf_has_lens(&camera) ? volley->lamp.count : 0)
        volley->lens[i] = sheaf_lens_point(&camera, sheaf_random(stream, first + (uint32_t)i, DRAW_LENS));
    SHEAF_LANES(i, volley->lamp.count) {
        sheaf_vec3 span =
            vec3_sub(sheaf_eye_at(&camera, volley->lens[i]), vec3_at(&volley->lamp.position, i));
        vec3_put(&aim->to_eye, i, vec3_choose(vec3_dot(span, span) > 0, vec3_unit(span), vec3_of(0, 0, 1)));
    }
}

void start_volley(Volley *volley, const Targets *targets, sheaf_job *job, sheaf_walk *walk, uint32_t first,
                  uint32_t count) {
    volley->targets = targets;
    volley->job = job;
    sheaf_emission *lamp = &volley->lamp;

    uint32_t stream = job->stream;
    lamp->count = count;
    SHEAF_LANES(i, count) {
        walk->stream[i] = stream;
        walk->index[i] = first + (uint32_t)i;
        sheaf_pair u = sheaf_random(stream, walk->index[i], DRAW_PLACE);
        lamp->u[0][i] = u.x;
        lamp->u[1][i] = u.y;
        lamp->moment.wavelength[i] = lamp->moment.time[i] = 0;
    }
    take_places(volley, first, count);
    job->host->place(job, volley->light, lamp);

    Aim aim = {0};
    SHEAF_ALIGNED float density[SHEAF_BATCH];
    choose_aim(volley->targets, job, volley->light, lamp, &aim);
    draw_eyes(volley, first, &aim);
    draw_directions(volley, &aim, walk);
    if (volley->targets->windows.count)
        draw_lines(volley, aim.eagerness, aim.drawn);
    job->host->shine(job, volley->light, lamp);
    mixture_density(volley->targets, job->scene, volley->light, &aim, lamp, density);
    SHEAF_LANES(i, count) {
        float brightest = vec3_largest(vec3_at(&lamp->value, i));
        volley->flux[i] =
            sheaf_ratio(brightest * volley->lots.weight[i], lamp->position_density[i] * density[i]);
        vec3_put(&walk->throughput, i, vec3_scale(vec3_at(&lamp->value, i), sheaf_ratio(1, brightest)));
    }
    walk->wanted = SHEAF_BIT(SHEAF_ROUGH) | SHEAF_ANY_FOG;
    job->host->launch(job, walk, volley->light, lamp);
    walk->lots = &volley->lots;
    job->work += AIM_WORK * count * (1 + 0.3 * volley->targets->count);
}
