/* The histograms of lights, materials and phase functions. */
#include <sheaf/maths/box.h>

#include "histogram.h"
#include "variants.h"

enum { CENTRES = 4, PARTS = VARIANTS * INCIDENCES };

static const float NARROWEST = 1e-7F; /* 1 - cos of the least angle that the guide favours */

typedef struct {
    sheaf_vec3s direction;
    sheaf_vec3s value; /* not divided by the density */
    float density[SHEAF_BATCH];
} Directions;

typedef struct {
    Instance *instance;
    sheaf_scatter scatter;
    sheaf_emission emission;
} Sampler;

static void call_light(Sampler *sampler, Directions *directions, bool draw) {
    const sheaf_light *light = sampler->instance->plugin->table;
    sheaf_emission *batch = &sampler->emission;
    for (size_t i = 0; draw && i < (size_t)2 * SHEAF_BATCH; i++)
        batch->u[i % 2][i / 2] = roll(&sampler->instance->dice);
    batch->direction = directions->direction;
    (draw ? light->emit : light->evaluate)(sampler->instance->self, batch);
    directions->direction = batch->direction;
    directions->value = batch->value;
    memcpy(directions->density, batch->direction_density, sizeof directions->density);
}

/* Draws directions, or evaluates those given. */
static void call(Sampler *sampler, Directions *directions, bool draw) {
    sheaf_scatter *batch = &sampler->scatter;
    if (sampler->instance->plugin->kind == SHEAF_LIGHT) {
        call_light(sampler, directions, draw);
        return;
    }
    for (size_t i = 0; draw && i < (size_t)3 * SHEAF_BATCH; i++)
        batch->u[i % 3][i / 3] = roll(&sampler->instance->dice);
    batch->onward = directions->direction;
    scatter(sampler->instance, batch, draw);
    directions->direction = batch->onward;
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        directions->density[i] = batch->density[i];
        vec3_put(&directions->value, i, vec3_scale(vec3_at(&batch->value, i), draw ? batch->density[i] : 1));
    }
}

/* About each of a few of the sampler's own draws, a lobe as wide as the density there suggests, with a long
 * tail that covers the whole sphere. */
typedef struct {
    sheaf_vec3 centre[CENTRES];
    float width[CENTRES];
    float rim[RINGS]; /* of each ring of bins about the first centre */
} Guide;

static sheaf_vec3 guide_draw(const Guide *guide, size_t lobe, Dice *dice) {
    float u = roll(dice) * 2 / (2 + guide->width[lobe]);
    return sheaf_in_cone(guide->centre[lobe], fminf(guide->width[lobe] * u / (1 - u), 2), 1, roll(dice));
}

static double guide_density(const Guide *guide, sheaf_vec3 direction) {
    double sum = 0;
    for (size_t lobe = 0; lobe < CENTRES; lobe++) {
        double width = guide->width[lobe];
        double far = width + sheaf_opening(direction, guide->centre[lobe]);
        sum += width * (2 + width) / (far * far);
    }
    return sum / (4 * SHEAF_PI * CENTRES);
}

static size_t bin_of(const Guide *guide, sheaf_vec3 direction) {
    sheaf_frame frame = sheaf_frame_about(guide->centre[0]);
    float x = vec3_dot(direction, frame.u);
    float y = vec3_dot(direction, frame.v);
    float opening = sheaf_opening(direction, guide->centre[0]);
    size_t ring = 0;
    for (size_t k = 0; k + 1 < RINGS; k++)
        ring += opening > guide->rim[k];
    return ring * SECTORS + (size_t)(4 * (x < 0) + 2 * (y < 0) + (fabsf(x) < fabsf(y)));
}

static void guide_fit(Sampler *sampler, Guide *guide) {
    Directions pilot = {0};
    call(sampler, &pilot, true);
    size_t found = 0;
    for (size_t i = 0; i < SHEAF_BATCH && found < CENTRES; i++) {
        if (pilot.density[i] > 0) {
            guide->centre[found] = vec3_unit(vec3_at(&pilot.direction, i));
            guide->width[found++] = fmaxf(0.25F / pilot.density[i], NARROWEST);
        }
    }
    for (size_t lobe = found; lobe < CENTRES; lobe++) {
        guide->centre[lobe] = vec3_of(0, 0, 1);
        guide->width[lobe] = 100;
    }
    for (size_t k = 0; k < RINGS; k++) {
        float u = (float)(k + 1) / RINGS * 2 / (2 + guide->width[0]);
        guide->rim[k] = guide->width[0] * u / (1 - u);
    }
}

static bool disagrees(const Directions *drawn, const Directions *evaluated, size_t i) {
    return !(colour_gap(vec3_at(&drawn->value, i), vec3_at(&evaluated->value, i)) < 0.01 &&
             fabsf(evaluated->density[i] / drawn->density[i] - 1) < 0.01F &&
             fabsf(vec3_length(vec3_at(&drawn->direction, i)) - 1) < 1e-4F);
}

static sheaf_verdict check_directions(sheaf_trial *trial, Sampler *sampler) {
    Guide guide;
    Histogram histogram = {0};
    size_t disagreements = 0, holes = 0;
    guide_fit(sampler, &guide);
    for (size_t done = 0; done < DRAWS; done += SHEAF_BATCH) {
        Directions drawn = {0};
        Directions guided = {0};
        call(sampler, &drawn, true);
        Directions evaluated = {drawn.direction};
        call(sampler, &evaluated, false);
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            vec3_put(&guided.direction, i, guide_draw(&guide, i % CENTRES, &sampler->instance->dice));
        call(sampler, &guided, false);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            sheaf_vec3 own = vec3_at(&drawn.direction, i);
            sheaf_vec3 other = vec3_at(&guided.direction, i);
            bool rough = drawn.density[i] > 0;
            histogram_add(&histogram, true, rough ? bin_of(&guide, own) : BINS, drawn.density[i],
                          guide_density(&guide, own));
            histogram_add(&histogram, false, bin_of(&guide, other), guided.density[i],
                          guide_density(&guide, other));
            disagreements += rough && disagrees(&drawn, &evaluated, i);
            holes += !(guided.density[i] > 0) && !vec3_is_zero(vec3_at(&guided.value, i));
        }
    }
    /* Rounding a direction changes its value where that falls steeply to zero, so a few may disagree. */
    if (disagreements > DRAWS / 500)
        return FAILED("%.1f %% of draws have another value or density than evaluate gives them",
                      100.0 * (double)disagreements / DRAWS);
    if (holes > DRAWS / 10000)
        return FAILED("evaluate gives light in directions that are never drawn");
    return histogram_judge(trial, &histogram, "directions", PARTS);
}

/* The carrier's surface as a unit square, with the same measure. */
static void put_on_carrier(Carrier carrier, sheaf_emission *batch, size_t i, float u, float v) {
    sheaf_vec3 normal = carrier == ON_QUAD ? vec3_of(0, 0, 1) : sheaf_in_cone(vec3_of(0, 0, 1), 2, u, v);
    vec3_put(&batch->normal, i, normal);
    vec3_put(&batch->direction, i, normal);
    vec3_put(&batch->position, i,
             vec3_add(CARRIER_ORIGIN, carrier == ON_QUAD ? vec3_of(2 * u, 3 * v, 0) : vec3_scale(normal, 2)));
}

/* BINS if the point is off the carrier. */
static size_t bin_on_carrier(Carrier carrier, const sheaf_emission *batch, size_t i) {
    sheaf_vec3 at = vec3_sub(vec3_at(&batch->position, i), CARRIER_ORIGIN);
    bool flat = carrier == ON_QUAD;
    float u = flat ? at.x / 2 : (2 - at.z) / 4;
    float v = flat ? at.y / 3 : atan2f(at.y, at.x) / (2 * SHEAF_PI_F) + 0.5F;
    float off = flat ? fabsf(at.z) : fabsf(vec3_length(at) - 2);
    if (!(off < 1e-3F && fabsf(u - 0.5F) < 0.501F && fabsf(v - 0.5F) < 0.501F))
        return BINS;
    return (size_t)sheaf_clamp(u * RINGS, 0, RINGS - 1) * SECTORS +
           (size_t)sheaf_clamp(v * SECTORS, 0, SECTORS - 1);
}

static sheaf_verdict check_positions(sheaf_trial *trial, Instance *instance) {
    const sheaf_light *light = instance->plugin->table;
    double uniform = instance->carrier == ON_QUAD ? 1 / 6.0 : 1 / (16 * SHEAF_PI);
    Histogram histogram = {0};
    for (size_t done = 0; done < DRAWS; done += SHEAF_BATCH) {
        sheaf_emission batches[2] = {{.count = SHEAF_BATCH}, {.count = SHEAF_BATCH}};
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            float u = roll(&instance->dice);
            put_on_carrier(instance->carrier, &batches[0], i, u, roll(&instance->dice));
            batches[1].u[0][i] = roll(&instance->dice);
            batches[1].u[1][i] = roll(&instance->dice);
        }
        light->evaluate(instance->self, &batches[0]);
        light->place(instance->self, &batches[1]);
        for (size_t k = 0; k < (size_t)2 * SHEAF_BATCH; k++) {
            const sheaf_emission *batch = &batches[k % 2];
            size_t bin = bin_on_carrier(instance->carrier, batch, k / 2);
            if (bin == BINS)
                return FAILED("place gives a point that is not on the light's shape");
            histogram_add(&histogram, k % 2, bin, batch->position_density[k / 2], uniform);
        }
    }
    return histogram_judge(trial, &histogram, "positions", PARTS);
}

/* Of a grid of 4 x 4 x 6 cells; BINS if the point is outside the box by more than rounding. */
static size_t bin_in_box(const sheaf_slabs *box, sheaf_vec3 point) {
    static const float cells[] = {4, 4, BINS / 16.0F};
    size_t bin = 0;
    for (size_t k = 0; k < 3; k++) {
        float share = (float)dvec3_dot(dvec3_sub(vec3_widen(point), box->corner), box->across[k]);
        if (!(fabsf(share - 0.5F) < 0.501F))
            return BINS;
        bin = bin * (size_t)cells[k] + (size_t)sheaf_clamp(share * cells[k], 0, cells[k] - 1);
    }
    return bin;
}

static sheaf_verdict check_box(sheaf_trial *trial, Instance *instance, const sheaf_box *box) {
    const sheaf_light *light = instance->plugin->table;
    const sheaf_slabs slabs = sheaf_box_slabs(box);
    double uniform = 1 / fabs(sheaf_box_volume(box));
    Histogram histogram = {0};
    for (size_t done = 0; done < DRAWS; done += SHEAF_BATCH) {
        sheaf_emission batch = {.count = SHEAF_BATCH};
        for (size_t i = 0; i < (size_t)2 * SHEAF_BATCH; i++)
            batch.u[i % 2][i / 2] = roll(&instance->dice);
        light->place(instance->self, &batch);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            size_t bin = bin_in_box(&slabs, vec3_at(&batch.position, i));
            if (bin == BINS || !(fabs(batch.position_density[i] / uniform - 1) < 1e-4))
                return FAILED("place gives a point outside its box, or a density other than 1 / volume");
            histogram_add(&histogram, true, bin, uniform, uniform);
            histogram_add(&histogram, false, (size_t)(roll(&instance->dice) * BINS), uniform, uniform);
        }
    }
    return histogram_judge(trial, &histogram, "positions", PARTS);
}

static sheaf_verdict inspect_light(sheaf_trial *trial, Instance *instance) {
    Sampler sampler = {instance, .emission = {.count = SHEAF_BATCH}};
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        sampler.emission.u[0][i] = 0.3F;
        sampler.emission.u[1][i] = 0.6F;
    }
    ((const sheaf_light *)instance->plugin->table)->place(instance->self, &sampler.emission);
    sheaf_verdict verdict = check_directions(trial, &sampler);
    const sheaf_box *box = sheaf_trait(&(sheaf_object){instance->plugin, instance->self}, SHEAF_TRAIT_BOX);
    if (verdict.outcome != SHEAF_PASS || !(box || instance->carrier))
        return verdict;
    return box ? check_box(trial, instance, box) : check_positions(trial, instance);
}

static sheaf_verdict inspect_scatterer(sheaf_trial *trial, Instance *instance) {
    if (!(lobes_of(instance) & SHEAF_LOBE_ROUGH))
        return SKIPPED("it has no rough lobe");
    sheaf_verdict verdict = NO_OBJECTION;
    size_t incidences = instance->plugin->kind == SHEAF_MEDIUM ? 1 : INCIDENCES;
    for (size_t incidence = 0; incidence < incidences && verdict.outcome == SHEAF_PASS; incidence++) {
        Sampler sampler = {instance};
        arrive(&sampler.scatter, incidence, incidence % 2);
        verdict = check_directions(trial, &sampler);
    }
    return verdict;
}

sheaf_verdict check_samplers(sheaf_trial *trial, const sheaf_plugin *subject) {
    return on_variants(trial, subject, subject->kind == SHEAF_LIGHT ? inspect_light : inspect_scatterer);
}
