/* What holds for any scene. SHEAF_TEST_SEEDS=FIRST-LAST tries others, and prints each before it runs. */
#include <math.h>
#include <stdio.h>

#include "property/random_scene.h"

enum { WILD_SCENES = 96 / THRIFT + 8, MILD_SCENES = 4 / THRIFT + 2, MOST_PASSES = 2048, TRIES = 64 };

static const double BAR = 0.05;

/* Whatever some unbiased strategy finds well: all but the caustics that are seen through glass or in a
 * mirror. */
#define FOUND "render.paths=L S* E | L [DV] .* E | L S+ .* [DV] E;"

static Registry *registry;

typedef bool Property(Dice *dice, const char *label); /* false if the scene was refused */

static void try_seeds(Property *property, bool wild, unsigned count) {
    const char *range = g_getenv("SHEAF_TEST_SEEDS");
    char *rest = NULL;
    const unsigned first = range ? (unsigned)g_ascii_strtoull(range, &rest, 10) : 0;
    const unsigned end = range ? 1 + MAX(first, (unsigned)g_ascii_strtoull(rest + !!*rest, NULL, 10)) : count;
    for (unsigned seed = first; seed < end; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree char *label = g_strdup_printf("seed %u", seed);
        Dice dice = {random, registry, wild, text};
        unsigned tries = 0;
        do {
            assert_true(tries++ < TRIES);
            g_string_truncate(text, 0);
            say_scene(&dice);
        } while (!property(&dice, label));
    }
}

static void announce(const char *label, const char *scene) {
    if (g_getenv("SHEAF_TEST_SEEDS"))
        (void)fprintf(stderr, "%s: %s\n", label, scene);
}

static bool is_finite(Dice *dice, const char *label) {
    SAY(" strategies=%s,auto;", roll(dice, 2) ? "auto" : any_plugin(dice, SHEAF_STRATEGY)->name);
    announce(label, dice->text->str);
    g_autoptr(Setup) setup = setup_try(dice->text->str);
    if (setup->refusal)
        return false;
    g_autoptr(GBytes) picture =
        setup_picture(setup, 0, 1, setup->plan->grid ? 1 : 3); /* none may be dropped */
    const float *values = g_bytes_get_data(picture, NULL);
    for (size_t k = 0; k < g_bytes_get_size(picture) / sizeof *values; k++)
        if (!isfinite(values[k]))
            fail_msg("%s: a pixel is %g", label, values[k]);
    return true;
}

static void random_scenes_give_finite_pixels(G_GNUC_UNUSED void **state) {
    try_seeds(is_finite, true, WILD_SCENES);
}

/* One that begins with a strategy of finite variance which has a part in it, and misses nothing; or NULL. */
static char *any_unbiased_plan(Dice *dice, const char *rest) {
    for (unsigned tries = 0; tries < TRIES / 4; tries++) {
        const sheaf_plugin *first = any_plugin(dice, SHEAF_STRATEGY);
        if (strategy_of(first)->bias != SHEAF_UNBIASED || strategy_of(first)->infinite_variance)
            continue;
        g_autofree char *plan = g_strconcat(first->name, ",", rest, NULL);
        g_autoptr(Setup) setup = setup_new("%s " FOUND " strategies=%s", dice->text->str, plan);
        if (!setup->refusal && !setup->plan->gaps->len && setup->plan->shares->len &&
            g_array_index(setup->plan->shares, Share, 0).layer == setup->plan->layers->pdata[0])
            return g_steal_pointer(&plan);
    }
    return NULL;
}

/* With as many passes as its noise asks for. */
static Estimate measure(const char *scene, const char *plan, const char *adaptive) {
    for (unsigned passes = 8;; passes *= 4) {
        const Estimate found =
            estimate(passes, "%s " FOUND " strategies=%s; render.adaptive=%s", scene, plan, adaptive);
        const double mean = estimate_mean(found);
        double squares = 0;
        for (unsigned seed = 0; seed < SEEDS; seed++)
            squares += pow(found.mean[0][seed] - mean, 2);
        if (passes == MOST_PASSES || sqrt(squares / SEEDS / (SEEDS - 1)) <= BAR / 2 * THRIFT * mean)
            return found;
    }
}

static bool plans_agree(Dice *dice, const char *label) {
    g_autofree char *first = any_unbiased_plan(dice, "splat,path");
    g_autofree char *second = first ? any_unbiased_plan(dice, "path,splat") : NULL;
    if (!second)
        return false;
    const char *scene = dice->text->str;
    announce(label, scene);
    expect_same_energy(measure(scene, first, "true"), measure(scene, second, "false"), BAR, "%s: %s over %s",
                       label, first, second);
    return true;
}

static void unbiased_plans_agree(G_GNUC_UNUSED void **state) {
    try_seeds(plans_agree, false, MILD_SCENES);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_scenes_give_finite_pixels),
                                       statistical_test(unbiased_plans_agree)};
    registry = registry_load(NULL, NULL);
    cmocka_set_test_filter(count > 1 ? words[1] : "*");
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    registry_free(registry);
    return failures;
}
