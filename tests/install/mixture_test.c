/* The member that `sheaf new` writes, mixed by name with shipped ones. */
#include "support/shell.h"
#include "transport/scenes.h"

#define GLASS_ROOM ROOM "materials.it=" GLASS "; render.paths=L V .* E | L B V E; render.max_depth=3;"

static int build_member(void **state) {
    if (scratch_enter(state) != 0)
        return -1;
    must("\"$SHEAF\" new member mine | grep ' cc ' | sh");
    return !g_setenv("SHEAF_PLUGIN_PATH", "mine/build/plugins", true);
}

static void mixtures_land_on_the_oracle(G_GNUC_UNUSED void **state) {
    Estimate oracle = estimate(64, GLASS_ROOM "strategies=naive");
    static const char *const plans[] = {"mine+hourglass+meridian", "mine+nee-equiangular+hourglass+meridian",
                                        "nee-equiangular,hourglass+meridian"};
    for (size_t i = 0; i < G_N_ELEMENTS(plans);
         i++) /* in the first, no member covers the fold of the sphere */
        expect_same(estimate(24, GLASS_ROOM "strategies=%s", plans[i]), oracle, i ? 0.01 : 0.03, "%s",
                    plans[i]);
}

/* Here `naive` has infinite variance, and light traced forward is the reference. */
static void they_light_the_fog_round_a_point(G_GNUC_UNUSED void **state) {
    const char *scene = BALL_ROOM "render.paths=L V E;";
    expect_same(estimate(40, "%s strategies=mine+nee-equiangular", scene),
                estimate(32, "%s strategies=splat", scene), 0.01, "mine+nee-equiangular");
}

int main(void) {
    const struct CMUnitTest tests[] = {statistical_test(mixtures_land_on_the_oracle),
                                       statistical_test(they_light_the_fog_round_a_point)};
    return cmocka_run_group_tests(tests, build_member, scratch_leave);
}
