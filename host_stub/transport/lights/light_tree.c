#include "transport/lights/light_tree.h"

static const float ALL_ROUND = 100;  /* an opening over which `facing` hardly falls */
static const double LEVEL_WORK = 10; /* nanoseconds */

typedef struct {
    sheaf_vec3 low, high;
    sheaf_cone cone; /* of its emission */
    float power;
    int32_t link; /* a node, or ~light */
} Cluster;

static sheaf_cone cone_around(sheaf_vec3 sum, const Cluster *parts, size_t count) {
    sheaf_cone cone = {vec3_choose(vec3_length(sum) > 0, vec3_unit(sum), vec3_of(0, 0, 1)), 0};
    float widest = 0;
    for (size_t k = 0; k < count; k++) {
        float apart = 2 * asinf(sqrtf(sheaf_min(sheaf_opening(parts[k].cone.axis, cone.axis) / 2, 1)));
        widest = sheaf_max(widest, apart + 2 * asinf(sqrtf(sheaf_min(parts[k].cone.opening / 2, 1))));
    }
    cone.opening = widest < 0.75F * SHEAF_PI_F ? 2 * sinf(widest / 2) * sinf(widest / 2) : ALL_ROUND;
    return cone;
}

/* Its cone comes from what it emits, so that any plugin has one. */
static Cluster cluster_of(const sheaf_source *source, int32_t index) {
    const sheaf_light *light = source->object.plugin->table;
    sheaf_emission lamp;
    sheaf_sample_light(&source->object, &lamp);
    sheaf_vec3 sum = {0};
    for (size_t i = 0; i < lamp.count; i++)
        sum = vec3_add(sum, vec3_if(!vec3_is_zero(vec3_at(&lamp.value, i)), vec3_at(&lamp.direction, i)));
    sheaf_cone cone = {vec3_choose(vec3_length(sum) > 0, vec3_unit(sum), vec3_of(0, 0, 1)), SHEAF_ROUNDING};
    for (size_t i = 0; i < lamp.count; i++)
        if (!vec3_is_zero(vec3_at(&lamp.value, i)))
            cone.opening = sheaf_max(cone.opening, sheaf_opening(vec3_at(&lamp.direction, i), cone.axis));
    /* A spot may be bright up to its rim, and a flat lamp is up to the horizon. */
    cone.opening = cone.opening > 1.25F ? ALL_ROUND : sheaf_min(2 * cone.opening, sheaf_max(cone.opening, 1));
    return (Cluster){source->low, source->high, cone, vec3_mean(light->power(source->object.self)), ~index};
}

static Cluster merged(const Cluster *parts, size_t count) {
    Cluster whole = {parts[0].low, parts[0].high};
    for (size_t k = 0; k < count; k++) {
        whole.low = vec3_min(whole.low, parts[k].low);
        whole.high = vec3_max(whole.high, parts[k].high);
        whole.power += parts[k].power;
    }
    sheaf_vec3 sum = {0};
    for (size_t k = 0; k < count; k++)
        sum = vec3_step(sum, parts[k].cone.axis, parts[k].power / whole.power);
    whole.cone = cone_around(sum, parts, count);
    return whole;
}

static int along(const void *a, const void *b, void *axis) {
    const Cluster *first = a, *second = b;
    float gap = vec3_dot(*(sheaf_vec3 *)axis,
                         vec3_add(vec3_sub(first->low, second->low), vec3_sub(first->high, second->high)));
    return (gap > 0) - (gap < 0);
}

/* Orders `total` clusters so that each of the WAYS equal runs from `from` up to `to` is compact. */
static void split(Cluster *all, size_t total, size_t from, size_t to) {
    Cluster *clusters = all + total * from / WAYS;
    const size_t count = total * to / WAYS - total * from / WAYS;
    if (to - from == 1 || count < 2)
        return;
    sheaf_vec3 low = vec3_all(INFINITY), high = vec3_all(-INFINITY);
    for (size_t k = 0; k < count; k++) {
        low = vec3_min(low, vec3_add(clusters[k].low, clusters[k].high));
        high = vec3_max(high, vec3_add(clusters[k].low, clusters[k].high));
    }
    sheaf_vec3 size = vec3_sub(high, low);
    sheaf_vec3 axis = size.x == vec3_largest(size)
                          ? vec3_of(1, 0, 0)
                          : vec3_choose(size.y >= size.z, vec3_of(0, 1, 0), vec3_of(0, 0, 1));
    g_qsort_with_data(clusters, (int)count, sizeof *clusters, along, &axis);
    split(all, total, from, (from + to) / 2);
    split(all, total, (from + to) / 2, to);
}

static void set_child(Node *node, size_t way, Cluster child, float total_power) {
    sheaf_vec3 centre = vec3_blend(child.low, 0.5F, child.high, 0.5F);
    sheaf_vec3 spoke = vec3_sub(child.high, centre);
    node->x[way] = centre.x;
    node->y[way] = centre.y;
    node->z[way] = centre.z;
    node->radius[way] = vec3_length(spoke);
    node->axis_x[way] = child.cone.axis.x;
    node->axis_y[way] = child.cone.axis.y;
    node->axis_z[way] = child.cone.axis.z;
    node->sharpness[way] = 1 / child.cone.opening;
    node->intensity[way] = sheaf_max(child.power / total_power, 1e-12F) / sheaf_min(child.cone.opening, 4);
    node->link[way] = child.link;
}

static Cluster grow(LightTree *tree, Cluster *clusters, size_t count, uint64_t trail, uint64_t digit) {
    if (count == 1 && digit > 1) {
        tree->trails[~clusters->link] = trail;
        return *clusters;
    }
    const int32_t number = (int32_t)tree->node_count++;
    Cluster children[WAYS];
    size_t ways = 0;
    split(clusters, count, 0, WAYS);
    for (size_t part = 0, first = 0; part < WAYS; part++) {
        size_t end = count * (part + 1) / WAYS;
        if (end > first) {
            children[ways] = grow(tree, clusters + first, end - first, trail + ways * digit, digit * WAYS);
            ways++;
        }
        first = end;
    }
    Cluster whole = merged(children, ways);
    for (size_t way = 0; way < ways; way++)
        set_child(&tree->nodes[number], way, children[way], whole.power);
    whole.link = number;
    return whole;
}

LightTree *light_tree_new(const sheaf_scene *scene) {
    const uint32_t lights = scene->light_count;
    LightTree *tree = g_new(LightTree, 1);
    *tree = (LightTree){g_aligned_alloc0(lights + 1, sizeof(Node), _Alignof(Node)), 0,
                        g_new(uint64_t, lights), .distant = g_new(int32_t, lights + 1)};
    g_autofree Cluster *clusters = g_new(Cluster, lights);
    g_autofree double *chances = g_new(double, lights + 1);
    uint32_t distant = 0, near = 0;
    double near_chance = 0;
    for (int32_t k = 0; k < (int32_t)lights; k++) {
        const sheaf_source *source = &scene->lights[k];
        if (sheaf_is_distant(source->event)) {
            chances[distant] = source->probability;
            tree->distant[distant++] = k;
        } else {
            near_chance += source->probability;
            clusters[near++] = cluster_of(source, k);
        }
    }
    chances[distant] = near_chance;
    tree->near = near;
    tree->work = LEVEL_WORK * ceil(log(near + 1) / log(WAYS));
    tree->distant[distant] = SHEAF_NONE;
    tree->kinds = choice_of(chances, distant + (near > 0), 0);
    if (near)
        grow(tree, clusters, near, 0, 1);
    return tree;
}

void light_tree_free(LightTree *tree) {
    g_aligned_free(tree->nodes);
    g_free(tree->trails);
    g_free(tree->distant);
    choice_free(&tree->kinds);
    g_free(tree);
}
