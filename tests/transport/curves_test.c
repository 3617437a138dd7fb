/* The kernel members of direct light against `path`, which has no kernel. */
#include <math.h>

#include "transport/scenes.h"

/* A black sphere shades the fog, and a glass ball shows fog behind it. */
#define SHADED                                                                \
    GREY_FOG VIEW "shapes=[" SPHERE("-0.8, -0.6, -2", 0.8, GLASS) "," SPHERE( \
        "0.6, 1, 0", 0.7, BLACK) "];"                                         \
                                 "render.paths=L V S* E; render.shrink=0;"
#define LAMP SHADED "shapes.2=" PANEL ";"
#define SPOT \
    SHADED "lights=[{'type': 'spot', 'position': [-0.4, 4, 0], 'direction': [1, -9, 0], 'angle': 30}];"
/* Alone, a member's weight has no bound on a ray that runs along its curve. These views have no such ray. */
#define FROM_ABOVE "render.paths=L V E; camera.from=[0.3, 2.5, -4];"
#define OFF_THE_AXIS \
    "render.paths=L V E; lights.0.position.0=-2; lights.0.direction=[0, -1, 0]; camera.to.0=2.5;"

static void compare(const char *name, const char *scene, const char *plan, unsigned passes) {
    expect_same(estimate(passes, "%s render.radius=0.05; strategies=%s", scene, plan),
                estimate(24, "%s strategies=path", scene), 0.01, "%s, %s", plan, name);
}

static void a_thin_kernel_agrees(G_GNUC_UNUSED void **state) {
    compare("lamp", LAMP FROM_ABOVE, "64*ring", 24);
    compare("spot", SPOT OFF_THE_AXIS "lights.0.angle=70;", "64*arc", 56);
    compare("spot", SPOT, "63*ring+nee-equiangular", 14);
    compare("lamp", LAMP, "63*arc+nee-equiangular", 8);
    compare("lamp", LAMP, "20*curve-trio", 12);
}

static void bias_falls_with_the_radius(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"16*ring", "16*arc", "8*curve-trio"};
    double walked = estimate_mean(estimate(16, LAMP "strategies=path"));
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++) {
        double wide =
            estimate_mean(estimate(2, LAMP "render.radius=2; strategies=%s", plans[k])) / walked - 1;
        double narrow =
            estimate_mean(estimate(8, LAMP "render.radius=0.5; strategies=%s", plans[k])) / walked - 1;
        print_message("%-14s bias %+.4f at a radius of 2, %+.4f at 0.5\n", plans[k], wide, narrow);
        assert_of_estimates(fabs(narrow) < fabs(wide) / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(a_thin_kernel_agrees),
        cmocka_unit_test(bias_falls_with_the_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
