/* A white matte material, a grey fog and a point light. */
#include <sheaf/light.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/medium.h>

#include "faults.h"

enum {
    SOUND_MATTE,
    GAIN,
    SKEWED,
    ONE_WAY,
    UNWRITTEN,
    MEDDLING,
    TOO_DIFFUSE,
    NAN_MATTE,
    NAN_AT_ZERO,
    BAD_DEFAULT,
    SOUND_FOG,
    SHORT_FLIGHT,
    LOSSY_PHASE,
    NAN_FOG,
    NAN_PHASE,
    SOUND_LAMP,
    WRONG_POWER,
    POLAR,
    NAN_LAMP,
    NAN_POSITION,
};

static float spoilt_if(bool spoilt, float value) {
    return spoilt ? NAN : value;
}

SHEAF_INLINE sheaf_scattered matte_evaluate_one(const Faulty *self, sheaf_vertex vertex, sheaf_vec3 onward) {
    sheaf_vec3 normal = sheaf_facing(vertex);
    float density = vec3_dot(normal, onward) / SHEAF_PI_F;
    float reverse = vec3_dot(normal, vertex.back) / SHEAF_PI_F;
    float albedo = has(self, GAIN) ? 1.02F : (has(self, ONE_WAY) && vertex.from_light ? 0.9F : 1);
    albedo = spoilt_if(
        (has(self, NAN_MATTE) && onward.x > 0.9F) || (has(self, NAN_AT_ZERO) && self->radius == 0), albedo);
    return sheaf_scattered_if(density > 0, (sheaf_scattered){onward, vec3_all(albedo * density), density,
                                                             sheaf_max(reverse, 0), SHEAF_LOBE_ROUGH});
}

SHEAF_INLINE sheaf_scattered matte_sample_one(const Faulty *self, sheaf_vertex vertex, sheaf_vec3 u) {
    float height = has(self, SKEWED) ? powf(u.x, 1.15F) : u.x;
    sheaf_scattered out =
        matte_evaluate_one(self, vertex, sheaf_cosine_weighted(sheaf_facing(vertex), height, u.y));
    out.value = vec3_scale(out.value, sheaf_ratio(1, out.density));
    return out;
}

SHEAF_EVALUATE(matte_evaluate_all, Faulty, matte_evaluate_one)
SHEAF_SAMPLE(matte_sample, Faulty, matte_sample_one)

static void matte_evaluate(const void *self, sheaf_scatter *batch) {
    float last = batch->reverse[batch->count - 1];
    matte_evaluate_all(self, batch);
    if (has(self, UNWRITTEN) && batch->count % 2)
        batch->reverse[batch->count - 1] = last;
    if (has(self, MEDDLING))
        batch->back.x[0] = 0;
}

static void matte_diffuse(const void *self, sheaf_scatter *batch) {
    matte_evaluate_all(self, batch);
    batch->value.y[batch->count - 1] *= has(self, TOO_DIFFUSE) ? 1.01F : 1;
}

static uint32_t lobes(const void *self) {
    (void)self;
    return SHEAF_LOBE_ROUGH;
}

static const float SIGMA = 0.25F, SPHERE = 4 * SHEAF_PI_F;

static bool scatters(const void *self) {
    (void)self;
    return true;
}

static void transmit(const void *self, sheaf_flight *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        vec3_put(&batch->transmittance, i,
                 vec3_all(spoilt_if(has(self, NAN_FOG) && i == 1, expf(-2 * SIGMA * batch->length[i]))));
        vec3_put(&batch->scattering, i, vec3_all(SIGMA));
        batch->extinction[i] = 2 * SIGMA;
    }
}

static void collide(const void *self, sheaf_flight *batch) {
    transmit(self, batch);
    for (size_t i = 0; i < batch->count; i++) {
        float opacity = -expm1f(-2 * SIGMA * batch->length[i]);
        float distance =
            -log1pf(-batch->u[i] * opacity) / (2 * SIGMA) * (has(self, SHORT_FLIGHT) ? 0.95F : 1);
        batch->distance[i] = fminf(distance, batch->length[i]);
        vec3_put(&batch->scattering, i, vec3_all(opacity / 2));
    }
}

SHEAF_INLINE sheaf_scattered phase_evaluate_one(const Faulty *self, sheaf_vertex vertex, sheaf_vec3 onward) {
    (void)vertex;
    float share = spoilt_if(has(self, NAN_PHASE) && onward.x > 0.5F, has(self, LOSSY_PHASE) ? 0.98F : 1);
    return (sheaf_scattered){onward, vec3_all(share / SPHERE), 1 / SPHERE, 1 / SPHERE, SHEAF_LOBE_ROUGH};
}

SHEAF_INLINE sheaf_scattered phase_sample_one(const Faulty *self, sheaf_vertex vertex, sheaf_vec3 u) {
    sheaf_scattered out = phase_evaluate_one(self, vertex, sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
    out.value = vec3_scale(out.value, SPHERE);
    return out;
}

SHEAF_EVALUATE(phase_evaluate, Faulty, phase_evaluate_one)
SHEAF_SAMPLE(phase_sample, Faulty, phase_sample_one)

static sheaf_vec3 power(const void *self) {
    return vec3_all(SPHERE * (has(self, WRONG_POWER) ? 1.02F : 1));
}

SHEAF_INLINE sheaf_site place_one(const Faulty *self, sheaf_pair u) {
    return (sheaf_site){{spoilt_if(has(self, NAN_POSITION) && u.x < 0.1F, 0), 0.2F, -2}, .density = 1};
}

SHEAF_INLINE sheaf_emitted shine_one(const Faulty *self, sheaf_site site, sheaf_vec3 direction) {
    (void)site;
    return (sheaf_emitted){direction, vec3_all(spoilt_if(has(self, NAN_LAMP) && direction.x > 0.5F, 1)), 1,
                           1 / SPHERE};
}

/* POLAR forgets that rings near the poles are short. */
SHEAF_INLINE sheaf_emitted emit_one(const Faulty *self, sheaf_site site, sheaf_pair u) {
    float drop = has(self, POLAR) ? (1 - cosf(SHEAF_PI_F * u.x)) / 2 : u.x;
    return shine_one(self, site, sheaf_in_cone(vec3_of(0, 0, 1), 2, drop, u.y));
}

SHEAF_PLACE(place, Faulty, place_one)
SHEAF_EMIT(emit, Faulty, emit_one)
SHEAF_SHINE(shine, Faulty, shine_one)

static const sheaf_material matte = {sizeof matte, lobes, matte_evaluate, matte_sample, matte_diffuse};
static const sheaf_medium fog = {sizeof fog, scatters, transmit, collide, phase_evaluate, phase_sample};
static const sheaf_light lamp = {sizeof lamp, power, place, emit, shine};
static const sheaf_param from_zero[] = {SHEAF_PARAM(Faulty, radius, FLOAT, 0, 1, "of a grain", 0.5), {0}};
static const sheaf_param out_of_range[] = {SHEAF_PARAM(Faulty, radius, FLOAT, 0, 1, "of a grain", 2), {0}};

#define MATTE(id, name, ...) FAULTY(id, SHEAF_MATERIAL, name, .table = &matte, __VA_ARGS__)
#define FOG(id, name) FAULTY(id, SHEAF_MEDIUM, name, .table = &fog)
#define LAMP(id, name) FAULTY(id, SHEAF_LIGHT, name, .table = &lamp)

MATTE(SOUND_MATTE, "sound-matte");
MATTE(GAIN, "gains-energy");
MATTE(SKEWED, "skewed-matte");
MATTE(ONE_WAY, "one-way");
MATTE(UNWRITTEN, "unwritten-lane");
MATTE(MEDDLING, "meddling");
MATTE(TOO_DIFFUSE, "too-diffuse");
MATTE(NAN_MATTE, "nan-matte");
MATTE(NAN_AT_ZERO, "nan-at-zero", .params = from_zero);
MATTE(BAD_DEFAULT, "bad-default", .params = out_of_range);
FOG(SOUND_FOG, "sound-fog");
FOG(SHORT_FLIGHT, "short-flight");
FOG(LOSSY_PHASE, "lossy-phase");
FOG(NAN_FOG, "nan-fog");
FOG(NAN_PHASE, "nan-phase");
LAMP(SOUND_LAMP, "sound-lamp");
LAMP(WRONG_POWER, "wrong-power");
LAMP(POLAR, "polar-lamp");
LAMP(NAN_LAMP, "nan-lamp");
LAMP(NAN_POSITION, "nan-position");

SHEAF_PLUGINS(&SOUND_MATTE_plugin, &GAIN_plugin, &SKEWED_plugin, &ONE_WAY_plugin, &UNWRITTEN_plugin,
              &MEDDLING_plugin, &TOO_DIFFUSE_plugin, &NAN_MATTE_plugin, &NAN_AT_ZERO_plugin,
              &BAD_DEFAULT_plugin, &SOUND_FOG_plugin, &SHORT_FLIGHT_plugin, &LOSSY_PHASE_plugin,
              &NAN_FOG_plugin, &NAN_PHASE_plugin, &SOUND_LAMP_plugin, &WRONG_POWER_plugin, &POLAR_plugin,
              &NAN_LAMP_plugin, &NAN_POSITION_plugin);
