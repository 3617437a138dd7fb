#include "calls.h"

static float pick(Dice *dice, const float *values, size_t count) {
    return values[(size_t)(roll(dice) * (float)count)];
}

static void fill_uniform(Dice *dice, float *row, size_t count, bool edge) {
    static const float ends[] = {0, 0x1p-24F, 0.25F, 0.5F, SHEAF_BELOW_ONE};
    for (size_t i = 0; i < count; i++)
        row[i] = edge ? pick(dice, ends, COUNT(ends)) : roll(dice);
}

static sheaf_vec3 direction_about(Dice *dice, sheaf_vec3 normal, bool edge) {
    static const float cosines[] = {1, 0.99999F, 0.5F,   1e-4F,      1e-8F, 1e-30F,
                                    0, -1e-30F,  -1e-4F, -0.745356F, -1};
    if (!edge || vec3_is_zero(normal))
        return roll_direction(dice);
    float cosine = pick(dice, cosines, COUNT(cosines));
    return sheaf_around(normal, cosine, sqrtf(1 - cosine * cosine), floorf(4 * roll(dice)) / 4);
}

static void prepare_scatter(Instance *instance, Batch *any, bool edge) {
    Dice *dice = &instance->dice;
    sheaf_scatter *batch = &any->scatter;
    *batch = (sheaf_scatter){SHEAF_BATCH, roll(dice) < 0.5F};
    for (size_t k = 0; k < 3; k++)
        fill_uniform(dice, batch->u[k], SHEAF_BATCH, edge);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_vec3 normal =
            edge && i % 2 ? vec3_of(0, 0, 1) : roll_direction(dice); /* along an axis, zeros are exact */
        sheaf_vec3 back = direction_about(dice, normal, edge);
        vec3_put(&batch->normal, i, normal);
        vec3_put(&batch->tangent, i, sheaf_frame_about(normal).u);
        vec3_put(&batch->plane, i, normal);
        vec3_put(&batch->back, i, back);
        vec3_put(&batch->onward, i,
                 edge && i % 16 < 2 ? vec3_neg(back) : direction_about(dice, normal, edge));
    }
}

static void prepare_place(Instance *instance, Batch *any, bool edge) {
    any->emission = (sheaf_emission){.count = SHEAF_BATCH};
    for (size_t k = 0; k < 2; k++)
        fill_uniform(&instance->dice, any->emission.u[k], SHEAF_BATCH, edge);
}

static void prepare_approach(Instance *instance, Batch *any, bool edge) {
    static const float distances[] = {0, 1e-6F, 1, 1e4F};
    prepare_place(instance, any, edge);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        float distance =
            edge ? pick(&instance->dice, distances, COUNT(distances)) : 8 * roll(&instance->dice);
        vec3_put(&any->emission.target, i, vec3_scale(roll_direction(&instance->dice), distance));
    }
}

static void prepare_emission(Instance *instance, Batch *any, bool edge) {
    sheaf_emission *batch = &any->emission;
    prepare_place(instance, any, edge);
    ((const sheaf_light *)instance->plugin->table)->place(instance->self, batch);
    for (size_t k = 0; k < 2; k++)
        fill_uniform(&instance->dice, batch->u[k], SHEAF_BATCH, edge);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        vec3_put(&batch->direction, i, direction_about(&instance->dice, vec3_at(&batch->normal, i), edge));
}

static void prepare_flight(Instance *instance, Batch *any, bool edge) {
    static const float lengths[] = {0, 1e-6F, 0.3F, 1e4F, SHEAF_FAR};
    Dice *dice = &instance->dice;
    sheaf_flight *batch = &any->flight;
    *batch = (sheaf_flight){.count = SHEAF_BATCH};
    fill_uniform(dice, batch->u, SHEAF_BATCH, edge);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&batch->origin, i, roll_direction(dice));
        vec3_put(&batch->direction, i, direction_about(dice, vec3_of(0, 1, 0), edge));
        vec3_put(&batch->carried, i, vec3_of(roll(dice), roll(dice), edge ? 0 : 1));
        batch->seed[i] = sheaf_branch(dice->stream, dice->drawn++);
        batch->length[i] = edge ? pick(dice, lengths, COUNT(lengths)) : 8 * roll(dice);
    }
}

static bool is_unit(sheaf_vec3 direction) {
    return fabsf(vec3_length(direction) - 1) < 0.01F;
}

static const char *sample_fault(const Instance *instance, const Batch *any, size_t i) {
    const sheaf_scatter *batch = &any->scatter;
    uint32_t lobe = batch->lobe[i];
    if (lobe & ~lobes_of(instance) || lobe & (lobe - 1))
        return "takes a lobe that is not one of those declared";
    if (!lobe)
        return vec3_is_zero(vec3_at(&batch->value, i)) ? NULL : "ends a path, but with a value";
    if ((lobe == SHEAF_LOBE_ROUGH) != (batch->density[i] > 0))
        return "must give a positive density for a rough lobe, and for no other";
    return is_unit(vec3_at(&batch->onward, i)) ? NULL : "gives a direction that is not a unit vector";
}

/* Examines all lanes at the first. */
static const char *diffuse_fault(const Instance *instance, const Batch *any, size_t i) {
    if (i)
        return NULL;
    sheaf_scatter whole = any->scatter;
    scatter(instance, &whole, false);
    for (; i < whole.count; i++)
        if (vec3_largest(vec3_step(vec3_at(&any->scatter.value, i), vec3_at(&whole.value, i), -1.0001F)) > 0)
            return "gives more than evaluate, of which it is a part";
    return NULL;
}

static const char *emit_fault(const Instance *instance, const Batch *any, size_t i) {
    (void)instance;
    const sheaf_emission *batch = &any->emission;
    if (vec3_is_zero(vec3_at(&batch->value, i)))
        return NULL;
    if (!(batch->direction_density[i] > 0 && batch->position_density[i] > 0))
        return "gives light where its density is zero";
    return is_unit(vec3_at(&batch->direction, i)) ? NULL : "gives a direction that is not a unit vector";
}

static const char *transmit_fault(const Instance *instance, const Batch *any, size_t i) {
    (void)instance;
    return vec3_largest(vec3_at(&any->flight.transmittance, i)) > 1.0001F ? "gives a transmittance above 1"
                                                                          : NULL;
}

/* An estimate may pass 1 in a colour that the walk has little of. */
static const char *collide_fault(const Instance *instance, const Batch *any, size_t i) {
    (void)instance;
    const sheaf_flight *batch = &any->flight;
    sheaf_vec3 carried = vec3_at(&batch->carried, i);
    if (vec3_dot(carried, vec3_at(&batch->transmittance, i)) > 1.0001F * vec3_sum(carried))
        return "gives a transmittance above 1";
    return batch->distance[i] > batch->length[i] ? "gives a distance beyond the stretch" : NULL;
}

/* clang-format off */
#define FIELD(type, name, ...) {#name, offsetof(type, name), sizeof((type *)0)->name / ROW_SIZE, __VA_ARGS__}
#define SCATTERED FIELD(sheaf_scatter, value), FIELD(sheaf_scatter, density), FIELD(sheaf_scatter, reverse)
#define SAMPLED FIELD(sheaf_scatter, onward, true), SCATTERED, FIELD(sheaf_scatter, lobe)
#define PLACED FIELD(sheaf_emission, position_density)
#define EMITTED FIELD(sheaf_emission, value), PLACED, FIELD(sheaf_emission, direction_density)
#define FLOWN FIELD(sheaf_flight, transmittance), FIELD(sheaf_flight, scattering), FIELD(sheaf_flight, extinction)
#define LIGHT(call) #call, SHEAF_LIGHT, offsetof(sheaf_light, call)
#define MATERIAL(call) #call, SHEAF_MATERIAL, offsetof(sheaf_material, call)
#define MEDIUM(call) #call, SHEAF_MEDIUM, offsetof(sheaf_medium, call)

static const Call calls[] = {
    {LIGHT(place), {FIELD(sheaf_emission, position, true), FIELD(sheaf_emission, normal, true), PLACED}, prepare_place},
    {LIGHT(place_for), {FIELD(sheaf_emission, position, true), FIELD(sheaf_emission, normal, true), PLACED}, prepare_approach},
    {LIGHT(emit), {FIELD(sheaf_emission, direction, true), EMITTED}, prepare_emission, emit_fault},
    {LIGHT(evaluate), {EMITTED}, prepare_emission},
    {MATERIAL(evaluate), {SCATTERED}, prepare_scatter},
    {MATERIAL(sample), {SAMPLED}, prepare_scatter, sample_fault},
    {MATERIAL(diffuse), {FIELD(sheaf_scatter, value)}, prepare_scatter, diffuse_fault},
    {MEDIUM(transmit), {FLOWN}, prepare_flight, transmit_fault},
    {MEDIUM(collide), {FLOWN, FIELD(sheaf_flight, distance)}, prepare_flight, collide_fault},
    {MEDIUM(evaluate), {SCATTERED}, prepare_scatter},
    {MEDIUM(sample), {SAMPLED}, prepare_scatter, sample_fault},
};
/* clang-format on */

static const void *slot_of(const Instance *instance, const Call *call) {
    return (const char *)instance->plugin->table + call->slot;
}

const Call *next_call(const Instance *instance, const Call *call) {
    for (call = call ? call + 1 : calls; call < calls + COUNT(calls); call++)
        if (call->kind == instance->plugin->kind && *(void (*const *)(void))slot_of(instance, call))
            return call;
    return NULL;
}

bool overflowed(const Call *call, const Batch *batch) {
    return call->prepare == prepare_flight && batch->flight.overflows;
}

void make_call(const Instance *instance, const Call *call, Batch *batch) {
    const void *slot = slot_of(instance, call);
    if (call->prepare == prepare_scatter)
        (*(sheaf_scatter_call *const *)slot)(instance->self, &batch->scatter);
    else if (call->prepare == prepare_flight)
        (*(sheaf_flight_call *const *)slot)(instance->self, &batch->flight);
    else
        (*(sheaf_emission_call *const *)slot)(instance->self, &batch->emission);
}
