/* @NAME@: an even haze of particles so small that they scatter by Rayleigh's phase function.
 *     {"type": "@NAME@", "extinction": 0.1, "albedo": [0.2, 0.45, 0.9]}
 *
 * A medium says how much light gets along a stretch, draws where light scatters on it, and has a phase
 * function: see sheaf/medium.h. Directions are drawn uniformly, and weighted by the phase function. */
#include <sheaf/maths/sampling.h>
#include <sheaf/medium.h>

struct haze {
    float extinction;
    sheaf_vec3 albedo;
};

static bool scatters(const void *self) {
    return !vec3_is_zero(((const struct haze *)self)->albedo);
}

static void transmit(const void *self, sheaf_flight *batch) {
    const struct haze haze = *(const struct haze *)self;
    SHEAF_LANES(i, batch->count) {
        vec3_put(&batch->transmittance, i, vec3_all(sheaf_exp(-haze.extinction * batch->length[i])));
        vec3_put(&batch->scattering, i, vec3_scale(haze.albedo, haze.extinction));
        batch->extinction[i] = haze.extinction;
    }
}

/* Draws the distance in proportion to the transmittance, so the weight is all that scatters on the stretch.
 */
static void collide(const void *self, sheaf_flight *batch) {
    const struct haze haze = *(const struct haze *)self;
    transmit(self, batch);
    SHEAF_LANES(i, batch->count) {
        float opacity = sheaf_opacity(haze.extinction * batch->length[i]);
        float distance = sheaf_optical_depth(batch->u[i] * opacity) / haze.extinction;
        batch->distance[i] = sheaf_min(distance, batch->length[i]);
        vec3_put(&batch->scattering, i, vec3_scale(haze.albedo, opacity));
    }
}

SHEAF_INLINE sheaf_scattered evaluate_one(const struct haze *haze, sheaf_vertex vertex, sheaf_vec3 onward) {
    (void)haze;
    const float uniform = 1 / (4 * SHEAF_PI_F);
    float cosine = vec3_dot(vertex.back, onward);
    float phase = 0.75F * (1 + cosine * cosine) * uniform;
    return (sheaf_scattered){onward, vec3_all(phase), .density = uniform, .reverse = uniform,
                             .lobe = SHEAF_LOBE_ROUGH};
}

SHEAF_INLINE sheaf_scattered sample_one(const struct haze *haze, sheaf_vertex vertex, sheaf_vec3 u) {
    sheaf_scattered out = evaluate_one(haze, vertex, sheaf_in_cone(vertex.back, 2, u.x, u.y));
    out.value = vec3_scale(out.value, 1 / out.density);
    return out;
}

SHEAF_EVALUATE(evaluate, struct haze, evaluate_one)
SHEAF_SAMPLE(sample, struct haze, sample_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct haze, extinction, FLOAT, 1e-12, 1e12, "collisions per unit length", 0.1),
    SHEAF_PARAM(struct haze, albedo, COLOR, 0, 1, "the share of them that scatter", 0.2, 0.45, 0.9),
    {0},
};

static const sheaf_plugin plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MEDIUM,
    .name = "@NAME@",
    .help = "an even haze, with Rayleigh's phase function",
    .params = params,
    .instance_size = sizeof(struct haze),
    .table = &(const sheaf_medium){sizeof(sheaf_medium), scatters, transmit, collide, evaluate, sample},
};

SHEAF_PLUGINS(&plugin);
