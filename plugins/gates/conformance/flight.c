/* flight: a medium's collisions, transmittance and trait tell one story. */
#include <sheaf/maths/box.h>
#include <sheaf/uneven.h>

#include "estimate.h"

/* A stretch of a ray, and the first part of it. */
typedef struct {
    sheaf_vec3 origin, direction;
    float length, part;
    float floor; /* added to what noisy media scatter, so that the tolerance covers collisions too rare to be
                    seen */
    float care;
} Stretch;

static const sheaf_uneven *smoke_of(const Instance *instance) {
    return sheaf_trait(&(sheaf_object){instance->plugin, instance->self}, SHEAF_TRAIT_UNEVEN);
}

static sheaf_flight flight_along(const Stretch *stretch, uint32_t stream, uint32_t first) {
    sheaf_flight batch = {.count = SHEAF_BATCH, .care = stretch->care};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&batch.origin, i, stretch->origin);
        vec3_put(&batch.direction, i, stretch->direction);
        batch.length[i] = stretch->length;
        batch.seed[i] = sheaf_branch(stream, first + i);
        batch.u[i] = sheaf_random(stream, first + i, 0).x;
        vec3_put(&batch.carried, i, vec3_of(0.6F, 1, 0.8F));
    }
    return batch;
}

static sheaf_vec3 draw_collisions(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    const Stretch *stretch = data;
    sheaf_flight batch = flight_along(stretch, stream, first);
    ((const sheaf_medium *)instance->plugin->table)->collide(instance->self, &batch);
    sheaf_vec3 sum = vec3_all(SHEAF_BATCH * stretch->floor);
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
    sheaf_vec3 sum = vec3_all(SHEAF_BATCH * stretch->floor);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum = vec3_step(sum, vec3_mul(vec3_at(&batch.transmittance, i), vec3_at(&batch.scattering, i)),
                        stretch->part);
    return sum;
}

/* These three give 1 plus the transmittance of the first part, so that their tolerance is absolute. */
static sheaf_vec3 draw_passed(const Instance *instance, sheaf_flight_call *call, const Stretch *stretch,
                              uint32_t stream, uint32_t first) {
    sheaf_flight batch = flight_along(stretch, stream, first);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        batch.length[i] = stretch->part;
    call(instance->self, &batch);
    sheaf_vec3 sum = vec3_all(SHEAF_BATCH);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum = vec3_add(sum, vec3_at(&batch.transmittance, i));
    return sum;
}

static sheaf_vec3 draw_transmitted(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    return draw_passed(instance, ((const sheaf_medium *)instance->plugin->table)->transmit, data, stream,
                       first);
}

static sheaf_vec3 draw_uncollided(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    return draw_passed(instance, ((const sheaf_medium *)instance->plugin->table)->collide, data, stream,
                       first);
}

/* From each of many points of the first part, to a place within the bounds that it is given. */
static const char *bounds_fault(const sheaf_uneven *smoke, const Stretch *stretch, Dice *dice) {
    sheaf_bounds bounds = {SHEAF_BATCH};
    sheaf_coefficients at = {SHEAF_BATCH};
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&bounds.origin, i, stretch->origin);
        vec3_put(&bounds.direction, i, roll_direction(dice));
        bounds.from[i] = 2 * stretch->part * roll(dice);
    }
    smoke->bound(smoke, &bounds);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        float span = fminf(bounds.until[i] - bounds.from[i], 2 * stretch->part);
        if (!(span > 0))
            return "its bounds end where they begin";
        vec3_put(&at.position, i,
                 vec3_step(stretch->origin, vec3_at(&bounds.direction, i),
                           bounds.from[i] + span * (0.05F + 0.9F * roll(dice))));
    }
    smoke->measure(smoke, &at);
    const float slack = (float)ROUNDING * vec3_largest(smoke->most);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_vec3 sigma_t = vec3_at(&at.sigma_t, i);
        if (!(vec3_smallest(sigma_t) >= bounds.low[i] - slack &&
              vec3_largest(sigma_t) <= bounds.high[i] + slack &&
              vec3_largest(vec3_sub(sigma_t, smoke->most)) <= slack))
            return "its sigma_t leaves its bounds";
    }
    return NULL;
}

static sheaf_vec3 passed_by_quadrature(const sheaf_uneven *smoke, const Stretch *stretch) {
    const float step = stretch->part / POINTS;
    sheaf_coefficients at = {SHEAF_BATCH};
    sheaf_dvec3 depth = {0};
    for (size_t first = 0; first < POINTS; first += SHEAF_BATCH) {
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            vec3_put(&at.position, i,
                     vec3_step(stretch->origin, stretch->direction, step * ((float)(first + i) + 0.5F)));
        smoke->measure(smoke, &at);
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            depth = dvec3_step(depth, vec3_widen(vec3_at(&at.sigma_t, i)), step);
    }
    return vec3_add(vec3_all(1), vec3_exp(vec3_neg(dvec3_narrow(depth))));
}

/* Its results may be estimates, so only their means must agree. */
static sheaf_verdict inspect_estimates(sheaf_trial *trial, Instance *instance, Stretch stretch) {
    const sheaf_uneven *smoke = smoke_of(instance);
    const char *fault = smoke ? bounds_fault(smoke, &stretch, &instance->dice) : NULL;
    if (fault)
        return FAILED("%s", fault);
    stretch.care = roll(&instance->dice) < 0.5F ? 1 : 3;
    Estimate transmitted = estimate(instance, draw_transmitted, &stretch);
    sheaf_verdict verdict = hold(trial, estimate(instance, draw_uncollided, &stretch), transmitted, true,
                                 "1 + the transmittance of collide is", "but that of transmit");
    if (verdict.outcome == SHEAF_FAIL || !smoke)
        return verdict;
    return hold(trial, transmitted, exactly(passed_by_quadrature(smoke, &stretch)), true,
                "1 + the transmittance is", "but its coefficients give");
}

/* Lane 0 is the whole stretch, 1 its first part, and 2 the rest. */
static sheaf_verdict inspect_exact(const Instance *instance, const Stretch *stretch) {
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
        return FAILED("the transmittance of a stretch is not the product of those of its parts");
    if (!(vec3_largest(vec3_abs(vec3_sub(part, vec3_at(&collided.transmittance, 1)))) < ROUNDING))
        return FAILED("transmit and collide give different transmittances");
    if (fog && !(vec3_largest(vec3_abs(vec3_sub(part, vec3_exp(vec3_scale(fog->sigma_t, -stretch->part))))) <
                     ROUNDING &&
                 colour_gap(fog->sigma_s, vec3_at(&batch.scattering, 1)) < ROUNDING))
        return FAILED("transmit does not follow the coefficients of its trait");
    return NO_OBJECTION;
}

/* Whether its transmittances depend on their seeds, on any of many stretches. */
static bool is_noisy(Instance *instance) {
    sheaf_flight batches[2];
    for (uint32_t k = 0; k < 2; k++) {
        batches[k] = flight_along(&(Stretch){.length = SHEAF_FAR}, k, 0);
        Dice dice = {0};
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            vec3_put(&batches[k].direction, i, roll_direction(&dice));
            batches[k].length[i] = expf(20 * roll(&dice) - 5);
        }
        ((const sheaf_medium *)instance->plugin->table)->transmit(instance->self, &batches[k]);
    }
    bool differ = smoke_of(instance);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        differ |= !vec3_is_zero(
            vec3_sub(vec3_at(&batches[0].transmittance, i), vec3_at(&batches[1].transmittance, i)));
    return differ;
}

/* It is so many free paths long, so that thick and thin media are tested alike. In a box it runs through the
 * middle. */
static Stretch roll_stretch(Instance *instance, const float *depths, sheaf_flight *batch) {
    const sheaf_uneven *smoke = smoke_of(instance);
    Stretch stretch = {roll_direction(&instance->dice), roll_direction(&instance->dice), 1};
    *batch = flight_along(&stretch, 0, 0);
    ((const sheaf_medium *)instance->plugin->table)->transmit(instance->self, batch);
    float free_path = batch->extinction[0] > 0 ? 1 / batch->extinction[0] : 1;
    free_path = fminf(free_path, fog_of(instance) ? 1e12F : 10);
    if (smoke && smoke->bounded) {
        sheaf_vec3 middle = sheaf_box_point(&smoke->box, vec3_all(0.5F));
        free_path = fminf(free_path, vec3_length(vec3_sub(middle, smoke->box.corner)));
        stretch.origin = vec3_step(middle, stretch.direction, -0.5F * depths[1] * free_path);
    }
    stretch.length = fminf(depths[0] * free_path, SHEAF_FAR);
    stretch.part = depths[1] * free_path;
    return stretch;
}

static sheaf_verdict inspect_flight(sheaf_trial *trial, Instance *instance) {
    static const float depths[][2] = {{3, 3}, {INFINITY, 1}, {1, 0.3F}, {0.01F, 0.01F}};
    const bool noisy = is_noisy(instance);
    float extinction = 0;
    for (size_t k = 0; k < (noisy ? 2 : COUNT(depths)); k++) {
        sheaf_flight batch;
        Stretch stretch = roll_stretch(instance, depths[k], &batch);
        if (k && batch.extinction[0] != extinction)
            return FAILED("its extinction is not the same on every stretch");
        extinction = batch.extinction[0];
        if (!((const sheaf_medium *)instance->plugin->table)->scatters(instance->self) &&
            !vec3_is_zero(vec3_at(&batch.scattering, 0)))
            return FAILED("it scatters, but says that it does not");
        sheaf_verdict verdict = noisy ? (k ? NO_OBJECTION : inspect_estimates(trial, instance, stretch))
                                      : inspect_exact(instance, &stretch);
        if (verdict.outcome == SHEAF_FAIL)
            return verdict;
        stretch.floor = noisy ? 0.05F : 0;
        Estimate collisions = estimate(instance, draw_collisions, &stretch);
        verdict = hold(trial, collisions, estimate(instance, draw_quadrature, &stretch), true,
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
