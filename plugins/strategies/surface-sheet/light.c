/* The light of crossings: from the lamp, through the ball, to the surface, and from there to the eye. */
#include "sheet.h"

static const float PHOTON_DENSITY = 1 / (2 * SHEAF_PI_F); /* per radian of azimuth */
static const double CROSSING_WORK = 25;                   /* nanoseconds */

/* Rays of one hourglass, which differ only in their azimuth. */
typedef struct {
    sheaf_job *job;
    const Estimator *estimator;
    const Hourglass *hourglass;
    const Crossing *crossings; /* by lane */
    sheaf_vec3s side, target;
    sheaf_walk walk;
} Fan;

/* For each ray, the point `base` + `part`, where that is along the axis and across it. */
static void revolve_all(const Fan *fan, sheaf_vec3 base, sheaf_dpair part, double scale,
                        sheaf_vec3s *result) {
    const sheaf_vec3 on_axis =
        dvec3_narrow(dvec3_step(vec3_widen(base), fan->hourglass->leaving.axis, scale * part.x));
    const float aside = (float)(scale * part.y);
    SHEAF_LANES(i, fan->walk.ray.count)
        vec3_put(result, i, vec3_step(on_axis, vec3_at(&fan->side, i), aside));
}

static void aim_all(sheaf_rays *rays, const sheaf_vec3s *ends) {
    SHEAF_LANES(i, rays->count)
        sheaf_ray_aim(rays, i, vec3_at(ends, i));
}

static void leave_light(Fan *fan) {
    const Hourglass hourglass = *fan->hourglass;
    sheaf_walk *walk = &fan->walk;
    sheaf_emission lamp;
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    lamp.count = walk->ray.count;
    SHEAF_LANES(i, lamp.count) {
        light[i] = hourglass.light;
        lamp.moment.wavelength[i] = hourglass.wavelength;
        lamp.moment.time[i] = 0;
        sheaf_site_put(&lamp, i, hourglass.site);
        vec3_put(&walk->throughput, i, vec3_all(1)); /* so that `launch` keeps every lane in its place */
    }
    revolve_all(fan, vec3_all(0), hourglass.emitted, 1, &lamp.direction);
    fan->job->host->shine(fan->job, light, &lamp);
    walk->wanted = SHEAF_BIT(SHEAF_ROUGH);
    fan->job->host->launch(fan->job, walk, light, &lamp);
    SHEAF_LANES(i, lamp.count)
        vec3_put(&walk->throughput, i, vec3_mul(vec3_at(&lamp.value, i), hourglass.flux));
}

/* Follows the rays to a point of the ball, at a radius that is just clear of the glass. */
static void run_to(Fan *fan, sheaf_dpair point, float radius) {
    sheaf_vec3s ends;
    revolve_all(fan, fan->hourglass->ball->centre, point, radius, &ends);
    aim_all(&fan->walk.ray, &ends);
    fan->job->host->attenuate(fan->job, &fan->walk.ray, &fan->walk.throughput);
}

static void start_at(Fan *fan, sheaf_dpair point, float radius, int32_t medium) {
    const sheaf_shape *ball = fan->hourglass->ball;
    revolve_all(fan, ball->centre, point, radius, &fan->walk.ray.origin);
    SHEAF_LANES(i, ball->inside == ball->outside ? 0 : fan->walk.ray.count)
        fan->walk.ray.medium[i] = medium;
}

static void pass_ball(Fan *fan) {
    const Hourglass *hourglass = fan->hourglass;
    const sheaf_shape *ball = hourglass->ball;
    float outer = ball->radius + sheaf_clearance(ball);
    float inner = ball->radius - sheaf_clearance(ball);
    sheaf_dpair point = hourglass->entry;
    run_to(fan, point, outer);
    for (int32_t chord = 0; chord < hourglass->chords; chord++) {
        start_at(fan, point, inner, ball->inside);
        point = sheaf_dturn(point, hourglass->chord);
        run_to(fan, point, inner);
    }
    start_at(fan, point, outer, ball->outside);
}

static void leave_ball(Fan *fan, uint32_t stream) {
    sheaf_walk *walk = &fan->walk;
    const uint32_t state = fan->hourglass->state;
    const uint32_t depth = (uint32_t)fan->hourglass->chords + 1;
    aim_all(&walk->ray, &fan->target);
    SHEAF_LANES(i, walk->ray.count) {
        walk->ray.length[i] = vec3_is_zero(vec3_at(&walk->throughput, i)) ? 0 : SHEAF_FAR;
        walk->state[i] = state;
        walk->depth[i] = depth;
        walk->stream[i] = stream;
        walk->index[i] = (uint32_t)i;
    }
}

/* A crossing counts only if it is where its ray ends. A ray meets the crossing's tangent plane just once. */
static bool has_arrived(const Crossing *crossing, const sheaf_vertices *hits, size_t i) {
    float height = vec3_dot(vec3_sub(vec3_at(&hits->position, i), crossing->point), crossing->normal);
    return !!(hits->lobes[i] & SHEAF_LOBE_ROUGH) & (fabsf(height) <= 2 * hits->offset[i]) &
           ((crossing->shape == SHEAF_NONE) | (crossing->shape == hits->shape[i]));
}

/* As the azimuth turns, the lit point moves through the image. It crosses as many columns and rows in a
 * radian as it moves pixels, so those speeds are their densities. */
static void connect_to_eye(const Fan *fan, const float *arrived) {
    sheaf_job *job = fan->job;
    const sheaf_walk *walk = &fan->walk;
    const sheaf_camera camera = *job->scene->camera;
    const sheaf_window view = sheaf_view(job->scene);
    const sheaf_vec3 axis = dvec3_narrow(fan->hourglass->leaving.axis);
    const sheaf_vec3 centre = fan->hourglass->ball->centre;
    const sheaf_pair used = {fan->estimator->columns, fan->estimator->rows};
    sheaf_link link;
    sheaf_deposits deposits;
    deposits.count = walk->ray.count;
    SHEAF_LANES(i, deposits.count) {
        sheaf_vec3 point = vec3_at(&walk->vertex.position, i);
        sheaf_vec3 normal = vec3_at(&walk->vertex.normal, i);
        sheaf_vec3 arriving = vec3_at(&walk->ray.direction, i);
        sheaf_vec3 swing = vec3_cross(axis, vec3_sub(point, centre));
        sheaf_vec3 slide = vec3_step(swing, arriving, -vec3_dot(swing, normal) / vec3_dot(arriving, normal));
        sheaf_sight sight = sheaf_project(&camera, view, (sheaf_pair){0, 0}, point);
        float x = deposits.x[i] = sight.x;
        float y = deposits.y[i] = sight.y;
        sheaf_vec3 speed = vec3_scale(mat3_apply(&camera.to_image, slide), sight.nearness);
        float density =
            used.x * fabsf(speed.x - x * speed.z) + used.y * fabsf(speed.y - y * speed.z) + PHOTON_DENSITY;

        float distance = link.ray.length[i] = vec3_length(point);
        vec3_put(&link.ray.direction, i, vec3_scale(point, sheaf_ratio(-1, distance)));
        sheaf_vec3 flux = vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i));
        float weight = sheaf_ratio(sight.importance, density);
        vec3_put(&link.value, i, vec3_scale(flux, arrived[i] > 0 ? weight : 0));
    }
    job->host->bend(job, walk, &walk->vertex, &link);
    job->host->attenuate(job, &link.ray, &link.value);
    deposits.value = link.value;
    job->host->deposit(job, &deposits);
}

/* The job owns nothing else, so the walk goes on only through interfaces. */
static void arrive(Fan *fan) {
    sheaf_job *job = fan->job;
    sheaf_walk *walk = &fan->walk;
    while (walk->ray.count) {
        job->host->trace(job, walk);
        SHEAF_ALIGNED float arrived[SHEAF_BATCH];
        bool any = false;
        uint32_t lobes = 0;
        for (size_t i = 0; i < walk->ray.count; i++) {
            bool there = has_arrived(&fan->crossings[walk->lane[i]], &walk->vertex, i);
            arrived[i] = there;
            any |= there;
            lobes |= walk->vertex.lobes[i];
        }
        if (any)
            connect_to_eye(fan, arrived);
        if (!(lobes & SHEAF_LOBE_PASS))
            return;
        job->host->land(job, walk);
        job->host->turn(job, walk);
    }
}

void light_crossings(const Sweep *sweep, size_t first) {
    const Crossing *crossings = sweep->crossings + first;
    uint32_t count = sweep->count - first < SHEAF_BATCH ? (uint32_t)(sweep->count - first) : SHEAF_BATCH;
    Fan fan;
    fan.job = sweep->job;
    fan.estimator = sweep->estimator;
    fan.hourglass = &sweep->hourglass;
    fan.crossings = crossings;
    fan.walk.ray.count = count;
    for (size_t i = 0; i < count; i++) {
        vec3_put(&fan.side, i, crossings[i].side);
        vec3_put(&fan.target, i, crossings[i].point);
    }
    leave_light(&fan);
    pass_ball(&fan);
    leave_ball(&fan, sheaf_branch(sweep->hourglass.stream, (uint32_t)first));
    arrive(&fan);
    fan.job->work += CROSSING_WORK * count;
}
