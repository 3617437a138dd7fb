/* flight: a medium's collisions, transmittance and trait tell one story. */
#include "estimate.h"

/* A stretch of a ray, and the first part of it. */
typedef struct {
    sheaf_vec3 origin, direction;
    float length, part;
} Stretch;

static sheaf_flight flight_along(const Stretch *stretch, uint32_t stream, uint32_t first) {
    sheaf_flight batch = {.count = SHEAF_BATCH};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&batch.origin, i, stretch->origin);
        vec3_put(&batch.direction, i, stretch->direction);
        batch.length[i] = stretch->length;
        batch.u[i] = sheaf_random(stream, first + i, 0).x;
        vec3_put(&batch.carried, i, vec3_of(0.6F, 1, 0.8F));
    }
    return batch;
}

static sheaf_vec3 draw_collisions(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    const Stretch *stretch = data;
    sheaf_flight batch = flight_along(stretch, stream, first);
    ((const sheaf_medium *)instance->plugin->table)->collide(instance->self, &batch);
    sheaf_vec3 sum = vec3_all(0);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum = vec3_step(sum, vec3_at(&batch.scattering, i), batch.distance[i] <= stretch->part ? 1.0F : 0);
    return sum;
}

static sheaf_vec3 draw_quadrature(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    const Stretch *stretch = data;
    sheaf_flight batch = flight_along(stretch, stream, first);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        batch.length[i] = batch.u[i] * stretch->part;
    ((const sheaf_medium *)instance->plugin->table)->transmit(instance->self, &batch);
    sheaf_vec3 sum = vec3_all(0);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum = vec3_step(sum, vec3_mul(vec3_at(&batch.transmittance, i), vec3_at(&batch.scattering, i)),
                        stretch->part);
    return sum;
}

/* Lane 0 is the whole stretch, 1 its first part, and 2 the rest. */
static const char *transmittance_fault(const Instance *instance, const Stretch *stretch) {
    const sheaf_medium *medium = instance->plugin->table;
    const sheaf_homogeneous *fog = fog_of(instance);
    sheaf_flight batch = flight_along(stretch, 0, 0);
    batch.length[1] = stretch->part;
    batch.length[2] = stretch->length - stretch->part;
    vec3_put(&batch.origin, 2, vec3_step(stretch->origin, stretch->direction, stretch->part));
    sheaf_flight collided = batch;
    medium->transmit(instance->self, &batch);
    medium->collide(instance->self, &collided);
    sheaf_vec3 whole = vec3_at(&batch.transmittance, 0);
    sheaf_vec3 part = vec3_at(&batch.transmittance, 1);
    if (!(vec3_largest(vec3_abs(vec3_sub(whole, vec3_mul(part, vec3_at(&batch.transmittance, 2))))) <
          ROUNDING))
        return "the transmittance of a stretch is not the product of those of its parts";
    if (!(vec3_largest(vec3_abs(vec3_sub(part, vec3_at(&collided.transmittance, 1)))) < ROUNDING))
        return "transmit and collide give different transmittances";
    if (!medium->scatters(instance->self) && !vec3_is_zero(vec3_at(&batch.scattering, 1)))
        return "it scatters, but says that it does not";
    if (fog && !(vec3_largest(vec3_abs(vec3_sub(part, vec3_exp(vec3_scale(fog->sigma_t, -stretch->part))))) <
                     ROUNDING &&
                 colour_gap(fog->sigma_s, vec3_at(&batch.scattering, 1)) < ROUNDING))
        return "transmit does not follow the coefficients of its trait";
    return NULL;
}

/* Stretches are measured in free paths, so that thick and thin media are tested alike. */
static sheaf_verdict inspect_flight(sheaf_trial *trial, Instance *instance) {
    static const float depths[][2] = {{0.01F, 0.01F}, {1, 0.3F}, {3, 3}, {INFINITY, 1}};
    for (size_t k = 0; k < COUNT(depths); k++) {
        Stretch stretch = {roll_direction(&instance->dice), roll_direction(&instance->dice), 1};
        sheaf_flight batch = flight_along(&stretch, 0, 0);
        ((const sheaf_medium *)instance->plugin->table)->transmit(instance->self, &batch);
        float free_path = batch.extinction[0] > 0 ? 1 / batch.extinction[0] : 1;
        free_path = fog_of(instance) ? fminf(free_path, 1e12F) : fminf(free_path, 10);
        stretch.length = fminf(depths[k][0] * free_path, SHEAF_FAR);
        stretch.part = depths[k][1] * free_path;
        const char *fault = transmittance_fault(instance, &stretch);
        if (fault)
            return FAILED("%s", fault);
        Estimate collisions = estimate(instance, draw_collisions, &stretch);
        sheaf_verdict verdict = hold(trial, collisions, estimate(instance, draw_quadrature, &stretch), true,
                                     "collisions scatter", "but transmit integrates to");
        if (verdict.outcome == SHEAF_FAIL)
            return verdict;
    }
    return PASSED("collisions find the light that transmit scatters");
}

static bool is_medium(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_MEDIUM;
}

static sheaf_verdict run_flight(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_variants(trial, subject, inspect_flight);
}

GATE(flight, "a medium's collisions and transmittance agree", is_medium, run_flight);
