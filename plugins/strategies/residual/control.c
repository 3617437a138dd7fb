/* Freezes a patch's control and proposal.
 *
 * The control is each emitter's light as if from a point, times its remembered visibility. The proposal
 * follows the error to be expected of that, so rays go to penumbrae and to what is not trusted. */
#include "residual.h"

/* Expected squared errors, relative to an emitter's unshadowed light: */
static const float LEAST_DOUBT = 0.001F; /* of any memory */
static const float UNTRUSTED = 0.25F;    /* of one that stands for no ray */
static const float UNEXPLAINED = 0.4F;   /* of a penumbra, at least, by its slopes */
static const float PARALLAX = 2;         /* times (size / distance)^2, for taking both ends to be points */

static const float LEAST_COSINE = 0.01F, LEAST_LOBE = 0.002F, LEAST_GLOSS = 0.03F; /* of the proposal */
static const float SURE = 0.04F; /* a control that is so near to 0 is 0, which keeps deep shadows clean */
static const float NEAR_LAMP = 0.05F; /* its spread over its squared distance: about 0.3 steradians */

typedef float Floats __attribute__((vector_size(4 * SHEAF_WIDTH), may_alias));

/* Lane by lane, since the compiler may not reorder a sum. */
typedef struct {
    Floats flow[3][3], weight;
} Sums;

static void guess(uint32_t count, Terms *terms) {
    SHEAF_LANES(i, count) {
        terms->visible[i] = 0.5F;
        terms->slope[0][i] = terms->slope[1][i] = 0;
        terms->doubt[i] = 0.25F + UNTRUSTED;
    }
}

static void remember(Rows rows, size_t first, uint32_t count, Terms *terms) {
    SHEAF_LANES(i, count) {
        const float visible = (float)rows.visibility[first + i] * (1.0F / FULLY_VISIBLE);
        const float x = (float)rows.slope[0][first + i] * (1.0F / SLOPE_UNIT);
        const float y = (float)rows.slope[1][first + i] * (1.0F / SLOPE_UNIT);
        const float rays = 1 + (float)rows.trust[first + i], variance = visible * (1 - visible);
        terms->visible[i] = visible > SURE ? visible : 0;
        terms->slope[0][i] = visible > SURE ? x : 0;
        terms->slope[1][i] = visible > SURE ? y : 0;
        terms->doubt[i] = sheaf_max(variance - (x * x + y * y) / 12, UNEXPLAINED * variance) +
                          UNTRUSTED / (rays * rays) + LEAST_DOUBT;
    }
}

/* Returns whether a lamp is near. */
static bool predict(const Bank *bank, uint32_t count, Patch patch, Terms *terms, float *weight) {
    const float spread = patch.size * patch.size / 6;
    const float wobble = sheaf_root(1 - vec3_dot(patch.normal, patch.normal));
    const float matte = patch.matte * patch.matte, gloss = 1 - patch.matte;
    int32_t near = 0;
    SHEAF_LANES(i, count) {
        const sheaf_vec3 span = vec3_sub(vec3_at(&bank->centre, i), patch.position);
        const float square = vec3_dot(span, span), extent = bank->spread[i] + spread;
        const float falloff = 1 / (square + extent);
        const sheaf_vec3 toward = vec3_scale(span, sqrtf(falloff));
        const float cosine = vec3_dot(toward, patch.normal);
        const float lobe = lobe_at(bank, i, -vec3_dot(toward, vec3_at(&bank->axis, i)));
        const float owned = bank->event[i] & patch.lights ? falloff : 0;
        vec3_put(&terms->flow, i, vec3_scale(toward, cosine > 0 ? lobe * owned : 0));

        const float parallax = PARALLAX * extent * falloff;
        const float visible = terms->visible[i], doubt = terms->doubt[i];
        const float width = 1 + patch.sharpness * (1 - vec3_dot(toward, patch.mirrored));
        const float shine = gloss * (1 / (width * width) + LEAST_GLOSS);
        const float error = matte * doubt + (visible + doubt) * (matte * (parallax + bank->misfit[i]) +
                                                                 shine * shine + patch.translucent);
        const float facing =
            sheaf_max(cosine + wobble + parallax, sheaf_max(patch.translucent, LEAST_COSINE));
        weight[i] = vec3_sum(vec3_at(&bank->colour, i)) * owned *
                    (lobe + parallax / SHEAF_PI_F + LEAST_LOBE) * facing * sqrtf(error);
        near |= bank->spread[i] > NEAR_LAMP * (square - 2 * spread) && bank->spread[i] * owned > 0;
    }
    return near;
}

static void add_up(const Bank *bank, uint32_t count, const Terms *terms, const float *weight, Sums *sums) {
    const float *colours[] = {bank->colour.x, bank->colour.y, bank->colour.z};
    const float *flows[] = {terms->flow.x, terms->flow.y, terms->flow.z};
    Sums local = *sums;
    for (size_t i = 0; i < count; i += SHEAF_WIDTH) {
        for (size_t k = 0; k < 9; k++)
            local.flow[k / 3][k % 3] += *(const Floats *)&colours[k / 3][i] *
                                        *(const Floats *)&terms->visible[i] *
                                        *(const Floats *)&flows[k % 3][i];
        local.weight += *(const Floats *)&weight[i];
    }
    *sums = local;
}

static float total(const Floats *lanes) {
    float sum = 0;
    for (size_t i = 0; i < SHEAF_WIDTH; i++)
        sum += (*lanes)[i];
    return sum;
}

void freeze(const Residual *residual, const Patch *patch, const Receiver *receiver, Control *control) {
    const uint32_t emitters = residual->scene->light_ids;
    Sums sums = {0};
    control->near_lamp = false;
    for (uint32_t first = 0; first < emitters; first += SHEAF_BATCH) {
        const uint32_t count = emitters - first < SHEAF_BATCH ? emitters - first : SHEAF_BATCH;
        const Bank *bank = &residual->banks[first / SHEAF_BATCH];
        Terms *terms = &control->terms[first / SHEAF_BATCH];
        if (receiver)
            remember(rows_of(receiver, emitters), first, count, terms);
        else
            guess(count, terms);
        control->near_lamp |= predict(bank, count, *patch, terms, &control->weight[first]);
        add_up(bank, count, terms, &control->weight[first], &sums);
    }
    for (size_t k = 0; k < 3; k++)
        control->sum.row[k] =
            vec3_of(total(&sums.flow[k][0]), total(&sums.flow[k][1]), total(&sums.flow[k][2]));
    control->proposal = sheaf_propose(emitters, control->weight, total(&sums.weight), control->dealt);
}
