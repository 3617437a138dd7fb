/* homogeneous: fog that is the same everywhere. Per unit length it scatters `sigma_s` and absorbs `sigma_a`
 * of each colour. Its phase function is Henyey and Greenstein's, with the mean cosine `g`.
 *     {"type": "homogeneous", "sigma_s": 0.1, "sigma_a": [0.01, 0.02, 0.04], "g": 0.3}
 *
 * It publishes SHEAF_TRAIT_HOMOGENEOUS. */
#include <sheaf/medium.h>
#include <sheaf/phase.h>
#include <sheaf/traits.h>

struct fog {
    sheaf_vec3 sigma_s, sigma_a;
    float g;

    sheaf_homogeneous trait;
    bool grey;                    /* all colours die out at one rate, so one exponential serves */
    sheaf_vec3 albedo, free_path; /* zero for a colour that passes untouched */
};

static bool init(void *self, const sheaf_setup *setup) {
    (void)setup;
    struct fog *fog = self;
    sheaf_vec3 sigma_t = vec3_add(fog->sigma_s, fog->sigma_a);
    fog->trait = (sheaf_homogeneous){fog->sigma_s, sigma_t, fog->g};
    fog->grey = sigma_t.x == sigma_t.y && sigma_t.y == sigma_t.z;
    fog->albedo = vec3_ratio(fog->sigma_s, sigma_t);
    fog->free_path = vec3_ratio(vec3_all(1), sigma_t);
    return true;
}

static const void *trait(const void *self, const char *id) {
    const struct fog *fog = self;
    return strcmp(id, SHEAF_TRAIT_HOMOGENEOUS) == 0 ? &fog->trait : NULL;
}

static bool scatters(const void *self) {
    const struct fog *fog = self;
    return !vec3_is_zero(fog->sigma_s);
}

SHEAF_INLINE sheaf_vec3 transmittance(sheaf_vec3 sigma_t, float length) {
    return vec3_exp(vec3_scale(sigma_t, -length));
}

SHEAF_INLINE void put(sheaf_flight *batch, size_t i, sheaf_vec3 sigma_t, sheaf_vec3 scattering) {
    vec3_put(&batch->transmittance, i, transmittance(sigma_t, batch->length[i]));
    vec3_put(&batch->scattering, i, scattering);
    batch->extinction[i] = vec3_mean(sigma_t);
}

/* Where the share `opacity` of one colour has collided. */
SHEAF_INLINE float distance_at(float opacity, float free_path, float length) {
    return sheaf_min(sheaf_optical_depth(sheaf_min(opacity, SHEAF_BELOW_ONE)) * free_path, length);
}

static void transmit(const void *self, sheaf_flight *batch) {
    const struct fog fog = *(const struct fog *)self;
    if (fog.grey) {
        SHEAF_LANES(i, batch->count) {
            put(batch, i, vec3_all(fog.trait.sigma_t.x), fog.sigma_s);
        }
    } else {
        SHEAF_LANES(i, batch->count) {
            put(batch, i, fog.trait.sigma_t, fog.sigma_s);
        }
    }
}

SHEAF_INLINE void collide_grey(const struct fog *fog, sheaf_flight *batch, size_t i) {
    float sigma_t = fog->trait.sigma_t.x;
    float length = batch->length[i];
    float opacity = sheaf_opacity(sigma_t * length);
    put(batch, i, vec3_all(sigma_t), vec3_scale(fog->albedo, opacity));
    batch->distance[i] = distance_at(batch->u[i] * opacity, fog->free_path.x, length);
}

/* u picks a colour by how much of it the walk would scatter on the stretch, and what is left of u picks the
 * distance. The density is then in proportion to the scattered light of all colours together, so their sum
 * never grows, however long the walk. */
SHEAF_INLINE void collide_coloured(const struct fog *fog, sheaf_flight *batch, size_t i) {
    float length = batch->length[i];
    sheaf_vec3 depth = vec3_scale(fog->trait.sigma_t, length);
    sheaf_vec3 opacity = vec3_of(sheaf_opacity(depth.x), sheaf_opacity(depth.y), sheaf_opacity(depth.z));
    sheaf_vec3 carried = vec3_at(&batch->carried, i), kept = vec3_mul(carried, fog->albedo);
    sheaf_vec3 chance = vec3_mul(kept, opacity);
    float total = vec3_sum(chance);
    float share = batch->u[i] * total;

    /* (The chance of the colours before it, what a collision keeps of it, its free path.) */
    sheaf_vec3 red = vec3_of(0, kept.x, fog->free_path.x);
    sheaf_vec3 green = vec3_of(chance.x, kept.y, fog->free_path.y);
    sheaf_vec3 blue = vec3_of(chance.x + chance.y, kept.z, fog->free_path.z);
    sheaf_vec3 picked = vec3_choose(share < green.x, red, vec3_choose(share < blue.x, green, blue));
    float distance = distance_at(sheaf_ratio(share - picked.x, picked.y), picked.z, length);

    sheaf_vec3 scattered = vec3_mul(fog->sigma_s, transmittance(fog->trait.sigma_t, distance));
    put(batch, i, fog->trait.sigma_t,
        vec3_scale(scattered, sheaf_ratio(total, vec3_dot(carried, scattered))));
    batch->distance[i] = distance;
}

static void collide(const void *self, sheaf_flight *batch) {
    const struct fog fog = *(const struct fog *)self;
    if (fog.grey) {
        SHEAF_LANES(i, batch->count) {
            collide_grey(&fog, batch, i);
        }
    } else {
        SHEAF_LANES(i, batch->count) {
            collide_coloured(&fog, batch, i);
        }
    }
}

SHEAF_INLINE sheaf_scattered evaluate_one(const struct fog *fog, sheaf_vertex vertex, sheaf_vec3 onward) {
    return sheaf_phase_evaluate(fog->g, vertex, onward);
}

SHEAF_INLINE sheaf_scattered sample_one(const struct fog *fog, sheaf_vertex vertex, sheaf_vec3 u) {
    return sheaf_phase_sample(fog->g, vertex, u);
}

SHEAF_EVALUATE(evaluate, struct fog, evaluate_one)
SHEAF_SAMPLE(sample, struct fog, sample_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct fog, sigma_s, COLOR, 0, 1e12, "scattering per unit length", 0.1, 0.1, 0.1),
    SHEAF_PARAM(struct fog, sigma_a, COLOR, 0, 1e12, "absorption per unit length", 0, 0, 0),
    SHEAF_PARAM_G(struct fog),
    {0},
};

static const sheaf_plugin homogeneous = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MEDIUM,
    .name = "homogeneous",
    .help = "even fog, with a Henyey-Greenstein phase function",
    .params = params,
    .instance_size = sizeof(struct fog),
    .init = init,
    .trait = trait,
    .table = &(const sheaf_medium){sizeof(sheaf_medium), scatters, transmit, collide, evaluate, sample},
};

SHEAF_PLUGINS(&homogeneous);
