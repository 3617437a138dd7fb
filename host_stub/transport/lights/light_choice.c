/* The way down the tree of lights. All lanes take each level together, so that their long chains of roots and
 * divisions overlap. */
#include "transport/lights/light_tree.h"
#include "transport/rows.h"

static const float LEAST_FACING =
    1.0F / 64; /* of both cosines: the cones are estimates, and surfaces transmit */

typedef struct {
    Lanes going;
    int32_t link[SHEAF_BATCH];
    bool told[SHEAF_BATCH]; /* it follows its trail, and has no number to choose by */
    uint64_t trail[SHEAF_BATCH];
    double u[SHEAF_BATCH];
    float chance[SHEAF_BATCH];
} Descent;

/* A child's size widens both cones. */
SHEAF_INLINE void weigh_children(const Node *node, sheaf_vec3 point, sheaf_vec3 normal, float *weights) {
    const float sided = vec3_is_zero(normal) ? 1 : 0;
    SHEAF_INDEPENDENT for (size_t k = 0; k < WAYS; k++) {
        sheaf_vec3 span = vec3_sub(point, vec3_of(node->x[k], node->y[k], node->z[k]));
        float nearness2 = 1 / (vec3_dot(span, span) + 0.25F * node->radius[k] * node->radius[k] + 1e-24F);
        float nearness = sqrtf(nearness2);
        float size = node->radius[k] * nearness;
        float off_axis = sheaf_root(
            2 - 2 * nearness * vec3_dot(span, vec3_of(node->axis_x[k], node->axis_y[k], node->axis_z[k])));
        float chord = sheaf_max(off_axis - size, 0);
        float facing = sheaf_max(1 - 0.5F * chord * chord * node->sharpness[k], LEAST_FACING);
        float faced = sheaf_clamp(size + sided - nearness * vec3_dot(span, normal), LEAST_FACING, 1);
        weights[k] = node->intensity[k] * facing * faced * nearness2;
    }
}

SHEAF_INLINE size_t take_way(Descent *descent, size_t i, const float *weights) {
    float before[WAYS], total = 0;
    for (size_t k = 0; k < WAYS; k++) {
        before[k] = total;
        total += weights[k];
    }
    const float mark = sheaf_min((float)descent->u[i], SHEAF_BELOW_ONE) * total;
    size_t way = 0;
    for (size_t k = 1; k < WAYS; k++)
        way += before[k] <= mark;
    way = descent->told[i] ? descent->trail[i] % WAYS : way;
    descent->trail[i] /= WAYS;
    descent->u[i] = sheaf_dmax(descent->u[i] * total - before[way], 0) / weights[way];
    descent->chance[i] *= weights[way] / total;
    return way;
}

/* Completes the chance of each lane that is going, and the light of those that were not told. */
static void descend(sheaf_job *job, const sheaf_receivers *receivers, Descent *descent, int32_t *light,
                    float *chance) {
    const LightTree *tree = worker_of(job)->stage->light_tree;
    const Lanes all = descent->going;
    SHEAF_ALIGNED float weights[SHEAF_BATCH][WAYS];
    for (Lanes going = all, deeper = 0; going; going = deeper, deeper = 0) {
        EACH_LANE(i, going)
            weigh_children(&tree->nodes[descent->link[i]], vec3_at(&receivers->position, i),
                           vec3_at(&receivers->normal, i), weights[i]);
        EACH_LANE(i, going) {
            descent->link[i] = tree->nodes[descent->link[i]].link[take_way(descent, i, weights[i])];
            lanes_add_if(&deeper, i, descent->link[i] > 0);
        }
    }
    EACH_LANE(i, all) {
        const int32_t found = ~descent->link[i];
        if (light)
            light[i] = found;
        chance[i] = receivers->global_share * job->scene->lights[found].probability +
                    (1 - receivers->global_share) * descent->chance[i];
    }
    job->work += tree->work * lanes_count(all);
}

static bool ignores_place(const LightTree *tree, const sheaf_receivers *receivers) {
    return tree->near < 2 || receivers->global_share == 1;
}

static void join(const LightTree *tree, Descent *descent, size_t i, int32_t light, double u) {
    lanes_add_if(&descent->going, i, true);
    descent->link[i] = 0;
    descent->told[i] = light != SHEAF_NONE;
    descent->trail[i] = light == SHEAF_NONE ? 0 : tree->trails[light];
    descent->u[i] = u;
    descent->chance[i] = tree->kinds.chance[tree->kinds.count - 1];
}

/* Returns the light's usual chance, and sends the lane down the tree if its place matters. */
static float follow(sheaf_job *job, const sheaf_receivers *receivers, Descent *descent, size_t i,
                    int32_t light) {
    const LightTree *tree = worker_of(job)->stage->light_tree;
    if (light == SHEAF_NONE)
        return 0;
    if (!ignores_place(tree, receivers) && !sheaf_is_distant(job->scene->lights[light].event))
        join(tree, descent, i, light, 0);
    return job->scene->lights[light].probability;
}

void chance_for(sheaf_job *job, const sheaf_receivers *receivers, const int32_t *light, float *chance) {
    Descent descent;
    descent.going = 0;
    for (size_t i = 0; i < receivers->count; i++)
        chance[i] = follow(job, receivers, &descent, i, light[i]);
    descend(job, receivers, &descent, NULL, chance);
}

void pick_for(sheaf_job *job, const sheaf_receivers *receivers, const float *u, const float *v,
              int32_t *light, float *chance) {
    const Stage *stage = worker_of(job)->stage;
    const LightTree *tree = stage->light_tree;
    const float share = ignores_place(tree, receivers) ? 1 : receivers->global_share;
    Descent descent;
    descent.going = 0;
    for (size_t i = 0; i < receivers->count; i++) {
        /* One float has too few digits for a long descent. */
        const double fine = u[i] + (v[i] - 0.5) * 0x1p-23;
        if (light[i] != SHEAF_NONE && fine < share) {
            light[i] = choose(&stage->lights, sheaf_min((float)(fine / share), SHEAF_BELOW_ONE));
        } else if (light[i] != SHEAF_NONE) {
            const double local = (fine - share) / (1 - share),
                         near = tree->kinds.chance[tree->kinds.count - 1];
            light[i] = tree->distant[choose(&tree->kinds, sheaf_min((float)local, SHEAF_BELOW_ONE))];
            if (light[i] == SHEAF_NONE)
                join(tree, &descent, i, SHEAF_NONE, sheaf_dmax(local - 1 + near, 0) / near);
        }
        chance[i] = follow(job, receivers, &descent, i, light[i]);
    }
    descend(job, receivers, &descent, light, chance);
}
