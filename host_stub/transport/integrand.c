/* The light's side of a crossing: straight from the light, or along a chain of chords in a ball.
 *
 * A ray that meets a ball of radius R at the distance B = R b from its centre stays in one plane with
 * the centre, and leaves at that same distance, turned by an angle that depends on b alone. */
#include <sheaf/maths/ball.h>
#include <sheaf/maths/optics.h>

#include "transport/worker.h"

/* The light's meeting with its ball. */
typedef struct {
    sheaf_dvec3 aside;   /* unit, from the centre to the ray's closest approach */
    double approach;     /* from the light to there */
    double sine, cosine; /* of incidence */
} Incidence;

SHEAF_INLINE Incidence incidence_of(const sheaf_records *records, size_t k) {
    sheaf_dvec3 emitted = dvec3_at(&records->crossing.emitted, k);
    sheaf_dvec3 light =
        dvec3_sub(dvec3_at(&records->crossing.light_position, k), dvec3_at(&records->centre, k));
    sheaf_dvec3 closest = dvec3_across(light, emitted);
    double miss = dvec3_length(closest);
    double sine = miss / records->radius[k];
    return (Incidence){dvec3_scale(closest, 1 / miss), -dvec3_dot(light, emitted), sine,
                       sheaf_droot(1 - sine * sine)};
}

static bool look_up_balls(const sheaf_scene *scene, sheaf_records *records) {
    bool any = false;
    for (size_t k = 0; k < records->crossing.count; k++) {
        int32_t index = records->crossing.ball[k];
        sheaf_ball ball = index == SHEAF_NONE ? (sheaf_ball){0} : scene->balls[index];
        dvec3_put(&records->centre, k, vec3_widen(ball.centre));
        records->radius[k] = ball.radius;
        records->eta[k] = ball.glass.eta;
        any |= index != SHEAF_NONE;
    }
    return any;
}

static void bend_in_balls(sheaf_records *records) {
    SHEAF_LANES(k, records->crossing.count) {
        Incidence in = incidence_of(records, k);
        double radius = records->radius[k];
        double eta = records->eta[k];
        double chords = records->crossing.chords[k];
        sheaf_dvec3 emitted = dvec3_at(&records->crossing.emitted, k);
        sheaf_dpair turn = sheaf_ball_deviation(in.sine, in.cosine, eta, chords);
        sheaf_dvec3 arriving = dvec3_blend(emitted, turn.x, in.aside, turn.y);

        sheaf_dvec3 point = dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&records->centre, k));
        sheaf_dvec3 light =
            dvec3_sub(dvec3_at(&records->crossing.light_position, k), dvec3_at(&records->centre, k));
        double departure = dvec3_dot(point, arriving);
        /* How fast the point swings about the centre as b grows: 0 on the caustic's envelope. */
        double swing = radius / in.approach + radius / departure +
                       2 * chords / sqrt(eta * eta - in.sine * in.sine) - 2 / in.cosine;
        double spread = radius * radius * in.sine /
                        (dvec3_length(dvec3_cross(point, light)) * in.approach * departure * fabs(swing));
        double half_chord = radius * in.cosine;
        bool real =
            (in.sine < 1) & (in.approach > half_chord) & (departure > half_chord) & (spread < INFINITY);

        bool bent = radius > 0;
        double straight_spread = records->spread[k];
        records->spread[k] = bent ? (real ? spread : 0) : straight_spread;
        dvec3_put(&records->arriving, k, dvec3_choose(bent, arriving, dvec3_at(&records->arriving, k)));
        dvec3_put(&records->sheet_normal, k, dvec3_blend(in.aside, turn.x, emitted, -turn.y));
    }
}

void complete_records(sheaf_job *job, sheaf_records *records) {
    bool any_ball = look_up_balls(job->scene, records);
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 light = dvec3_at(&records->crossing.light_position, k);
        sheaf_dvec3 point =
            dvec3_step(dvec3_at(&records->segment.origin, k), dvec3_at(&records->segment.direction, k),
                       records->crossing.distance[k]);
        sheaf_dvec3 straight = dvec3_sub(point, light);
        double spread = 1 / dvec3_dot(straight, straight);
        straight = dvec3_scale(straight, sqrt(spread));
        dvec3_put(&records->segment.light_position, k, light);
        dvec3_put(&records->point, k, point);
        dvec3_put(&records->arriving, k, straight);
        records->spread[k] = spread < INFINITY ? spread : 0;
        sheaf_dvec3 emitted = dvec3_at(&records->crossing.emitted, k);
        dvec3_put(&records->crossing.emitted, k, dvec3_choose(records->radius[k] > 0, emitted, straight));
    }
    if (any_ball)
        bend_in_balls(records);
}

/* The chords of each lane, one after another. Points are unit vectors from the ball's centre. */
typedef struct {
    sheaf_dvec3s entry, exit, direction;
    double length[SHEAF_BATCH];
    float outer[SHEAF_BATCH], inner[SHEAF_BATCH]; /* radii that are just clear of the glass */
    int32_t outside[SHEAF_BATCH], inside[SHEAF_BATCH];
    int32_t most; /* chords in any lane that still carries light */
} Chain;

static void enter_balls(const sheaf_scene *scene, const sheaf_records *records, const int32_t *medium,
                        Chain *chain, sheaf_vec3s *value) {
    chain->most = -1;
    for (size_t k = 0; k < records->crossing.count; k++) {
        chain->outside[k] = chain->inside[k] = medium[k];
        chain->outer[k] = chain->inner[k] = 0;
        if (records->crossing.ball[k] == SHEAF_NONE)
            continue;
        const sheaf_shape *shape = scene->shapes[scene->balls[records->crossing.ball[k]].shape];
        chain->outer[k] = shape->radius + sheaf_clearance(shape);
        chain->inner[k] = shape->radius - sheaf_clearance(shape);
        chain->outside[k] = shape->outside;
        chain->inside[k] = shape->inside;
        chain->most = MAX(chain->most, records->spread[k] > 0 ? records->crossing.chords[k] : 0);
    }
    SHEAF_LANES(k, chain->most < 0 ? 0 : records->crossing.count) {
        Incidence in = incidence_of(records, k);
        sheaf_dvec3 emitted = dvec3_at(&records->crossing.emitted, k);
        sheaf_dvec3 entry = dvec3_blend(in.aside, in.sine, emitted, -in.cosine);
        double eta = records->eta[k];
        double refracted = sheaf_droot(1 - in.sine * in.sine / (eta * eta));
        dvec3_put(&chain->entry, k, entry);
        dvec3_put(&chain->exit, k,
                  dvec3_blend(dvec3_at(&records->sheet_normal, k), in.sine, dvec3_at(&records->arriving, k),
                              in.cosine));
        dvec3_put(&chain->direction, k, dvec3_blend(emitted, 1 / eta, entry, in.cosine / eta - refracted));
        chain->length[k] = 2 * refracted;

        float reflected = sheaf_fresnel((float)in.cosine, (float)eta);
        float inner = ((float)records->crossing.chords[k] - 1) * sheaf_log(sheaf_max(reflected, 1e-30F));
        float passed =
            records->crossing.chords[k] ? (1 - reflected) * (1 - reflected) * sheaf_exp(inner) : reflected;
        vec3_put(value, k, vec3_scale(vec3_at(value, k), chain->outer[k] > 0 ? passed : 1));
    }
}

SHEAF_INLINE sheaf_vec3 on_ball(const sheaf_records *records, size_t k, sheaf_dvec3 unit, float radius) {
    return dvec3_narrow(dvec3_step(dvec3_at(&records->centre, k), unit, radius));
}

/* Something may be inside a ball, if only the floor that it has sunk into. */
static void follow_chords(sheaf_job *job, const sheaf_records *records, Chain *chain, sheaf_rays *rays,
                          sheaf_vec3s *value) {
    for (int32_t chord = 0; chord < chain->most; chord++) {
        SHEAF_LANES(k, rays->count) {
            sheaf_dvec3 from = dvec3_at(&chain->entry, k);
            sheaf_dvec3 direction = dvec3_at(&chain->direction, k);
            sheaf_dvec3 to = dvec3_step(from, direction, chain->length[k]);
            dvec3_put(&chain->entry, k, to);
            dvec3_put(&chain->direction, k, dvec3_step(direction, to, -chain->length[k]));
            vec3_put(&rays->origin, k, on_ball(records, k, from, chain->inner[k]));
            vec3_put(&rays->direction, k, dvec3_narrow(direction));
            bool has_chord = (chain->outer[k] > 0) & (chord < records->crossing.chords[k]);
            rays->length[k] = has_chord ? (float)chain->length[k] * chain->inner[k] : 0;
            rays->medium[k] = chain->inside[k];
        }
        attenuate(job, rays, value);
    }
}

void carry_light(sheaf_job *job, const sheaf_records *records, const int32_t *medium, sheaf_vec3s *value) {
    sheaf_emission emission;
    sheaf_rays rays;
    Chain chain = {0};
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    uint32_t count = emission.count = rays.count = records->crossing.count;
    emission.moment = rays.moment = records->segment.moment;
    emission.normal = records->segment.light_normal;
    SHEAF_LANES(k, count) {
        vec3_put(&emission.position, k, dvec3_narrow(dvec3_at(&records->crossing.light_position, k)));
        vec3_put(&emission.direction, k, dvec3_narrow(dvec3_at(&records->crossing.emitted, k)));
        light[k] = records->segment.light[k] | -(int32_t)vec3_is_zero(vec3_at(value, k));
    }
    shine(job, light, &emission);
    enter_balls(job->scene, records, medium, &chain, value);

    for (size_t k = 0; k < count; k++) {
        sheaf_vec3 point = dvec3_narrow(dvec3_at(&records->point, k));
        vec3_put(value, k,
                 vec3_if(light[k] != SHEAF_NONE, vec3_mul(vec3_at(value, k), vec3_at(&emission.value, k))));
        vec3_put(&rays.origin, k,
                 chain.outer[k] > 0 ? on_ball(records, k, dvec3_at(&chain.entry, k), chain.outer[k]) : point);
        sheaf_ray_aim(&rays, k,
                      sheaf_off_light(job->scene, &job->scene->lights[records->segment.light[k]],
                                      vec3_at(&emission.position, k), vec3_at(&emission.normal, k),
                                      vec3_at(&emission.direction, k)));
        rays.medium[k] = chain.outside[k];
    }
    attenuate(job, &rays, value);
    if (chain.most < 0)
        return;

    SHEAF_LANES(k, count) {
        vec3_put(&rays.origin, k, dvec3_narrow(dvec3_at(&records->point, k)));
        sheaf_ray_aim(&rays, k, on_ball(records, k, dvec3_at(&chain.exit, k), chain.outer[k]));
        rays.length[k] = chain.outer[k] > 0 ? rays.length[k] : 0;
        rays.medium[k] = medium[k];
    }
    attenuate(job, &rays, value);
    follow_chords(job, records, &chain, &rays, value);
}
