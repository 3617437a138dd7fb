/* The atmosphere's flights and phase function, against plain sums in double precision. */
#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/medium.h>

#include "support/check.h"
#include "support/subject.h"

#define AIR(altitude, keys) \
    SUBJECT_MEDIUM, "'type': 'atmosphere', 'space': 'camera', 'altitude': " #altitude keys
#define OVERCAST \
    ", 'clouds': true, 'cloud_extinction': 0.001, 'cloud_albedo': [0.9, 0.7, 0.5], 'cloud_size': 500"

enum { STEPS = 4096 };

static const double EARTH = 6360e3, HEIGHT = 100e3;

static const sheaf_medium *table_of(const Subject *subject) {
    return subject_object(subject)->plugin->table;
}

static sheaf_flight flight_toward(double cosine, double length) {
    sheaf_flight flight = {.count = SHEAF_BATCH};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&flight.direction, i, vec3_of((float)sqrt(1 - cosine * cosine), (float)cosine, 0));
        vec3_put(&flight.carried, i, vec3_of(1, 0.5F, 0.2F));
        flight.length[i] = (float)length;
    }
    return flight;
}

static sheaf_vec3 transmittance(const Subject *subject, double cosine, double length) {
    sheaf_flight flight = flight_toward(cosine, length);
    table_of(subject)->transmit(subject_object(subject)->self, &flight);
    return vec3_at(&flight.transmittance, 0);
}

/* To the ground if the ray meets it, else to the top of the air. */
static double way_out(double radius, double altitude, double cosine, bool *grounded) {
    double climb = (radius + altitude) * cosine;
    double room = climb * climb - altitude * (2 * radius + altitude);
    *grounded = cosine < 0 && room > 0;
    return *grounded ? -climb - sqrt(room) : sqrt(room + HEIGHT * (2 * radius + HEIGHT)) - climb;
}

static sheaf_dvec3 depth_by_steps(double radius, double altitude, double cosine, double length) {
    const sheaf_dvec3 rayleigh = {5.802e-6, 13.558e-6, 33.1e-6}, ozone = {0.65e-6, 1.881e-6, 0.085e-6};
    sheaf_dvec3 depth = {0};
    for (int k = 0; k < STEPS; k++) {
        double t = (k + 0.5) * length / STEPS;
        double h = hypot(radius + altitude + t * cosine, t * sqrt(1 - cosine * cosine)) - radius;
        sheaf_dvec3 sigma = dvec3_blend(rayleigh, exp(-h / 8000), ozone, fmax(1 - fabs(h - 25e3) / 15e3, 0));
        depth = dvec3_step(depth, dvec3_add(sigma, dvec3_all(4.44e-6 * exp(-h / 1200))), length / STEPS);
    }
    return depth;
}

static void assert_transmits(sheaf_vec3 found, sheaf_dvec3 depth, double tolerance) {
    assert_near(found.x, exp(-depth.x), tolerance);
    assert_near(found.y, exp(-depth.y), tolerance);
    assert_near(found.z, exp(-depth.z), tolerance);
}

static void both_modes_match_4096_steps(G_GNUC_UNUSED void **state) {
    static const double altitudes[] = {2, 100, 1000, 5000, 12e3, 25e3, 50e3, 99e3};
    static const double from_horizon[] = {-0.5, -0.05, -0.002, 0.0005, 0.02, 0.3, 1};
    for (size_t mode = 0; mode < 2; mode++)
        for (size_t row = 0; row < G_N_ELEMENTS(altitudes); row++) {
            const double altitude = altitudes[row];
            g_autofree char *keys =
                g_strdup_printf("'type': 'atmosphere', 'origin': [0, %g, 0], 'mode': '%s'", -altitude,
                                mode ? "preview" : "reference");
            g_autoptr(Subject) subject = subject_try(SUBJECT_MEDIUM, keys);
            const double horizon = -sqrt(1 - pow(EARTH / (EARTH + altitude), 2));
            for (size_t k = 0; k < G_N_ELEMENTS(from_horizon); k++) {
                const double cosine = (float)fmin(horizon + from_horizon[k], 1);
                bool grounded = false;
                const double length = way_out(EARTH, altitude, cosine, &grounded);
                assert_transmits(transmittance(subject, cosine, grounded ? length : SHEAF_FAR),
                                 depth_by_steps(EARTH, altitude, cosine, length), mode ? 0.02 : 2e-5);
            }
        }
}

/* The air is 1000 times denser, so that a float's transmittance tells the depth. */
#define DENSE                                                                                                \
    ", 'rayleigh_scattering': [5.802e-3, 13.558e-3, 33.1e-3], 'mie_scattering': 4.44e-3, 'mie_absorption': " \
    "0"

static void a_short_stretch_keeps_its_precision(G_GNUC_UNUSED void **state) {
    g_autoptr(Subject) reference = subject_try(AIR(2, DENSE));
    g_autoptr(Subject) preview = subject_try(AIR(2, DENSE ", 'mode': 'preview'"));
    for (int k = 0; k < 6; k++) {
        const double cosine = (const double[]){0, -0.05, 1}[k / 2];
        const double depth = 1000 * depth_by_steps(EARTH, 2, cosine, 20).z;
        assert_near(-logf(transmittance(k % 2 ? preview : reference, cosine, 20).z) / depth, 1, 1e-5);
    }
}

static void a_level_ray_leaves_planets_of_any_size(G_GNUC_UNUSED void **state) {
    static const double radii[] = {1e3, EARTH, 1e8};
    for (size_t k = 0; k < G_N_ELEMENTS(radii); k++) {
        g_autofree char *keys = g_strdup_printf(
            "'type': 'atmosphere', 'space': 'camera', 'radius': %g, 'rayleigh_scattering': 2e-7, "
            "'rayleigh_height': 1e7, 'mie_scattering': 0, 'mie_absorption': 0, 'ozone_absorption': 0",
            radii[k]);
        g_autoptr(Subject) subject = subject_try(SUBJECT_MEDIUM, keys);
        const double length = way_out(radii[k], 2, 0, &(bool){0});
        double depth = 0;
        for (int step = 0; step < STEPS; step++)
            depth += 2e-7 * length / STEPS *
                     exp((radii[k] - hypot(radii[k] + 2, (step + 0.5) * length / STEPS)) / 1e7);
        assert_near(-logf(transmittance(subject, 0, SHEAF_FAR).x) / depth, 1, 1e-4);
    }
}

/* What scatters within `part` of an endless ray: by collisions or, if not, by integrating `transmit`. */
static sheaf_vec3 scattered_within(const Subject *subject, double cosine, float part, bool collisions) {
    enum { BATCHES = 256 };
    sheaf_dvec3 sum = {0};
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        sheaf_flight flight = flight_toward(cosine, SHEAF_FAR);
        for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
            flight.u[i] = sheaf_random(1, batch * SHEAF_BATCH + i, 0).x;
            flight.seed[i] = sheaf_branch(batch, i);
            flight.length[i] = collisions ? SHEAF_FAR : part * flight.u[i];
        }
        (collisions ? table_of(subject)->collide : table_of(subject)->transmit)(subject_object(subject)->self,
                                                                                &flight);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            sheaf_vec3 weight = collisions ? vec3_if(flight.distance[i] <= part, vec3_all(1))
                                           : vec3_scale(vec3_at(&flight.transmittance, i), part);
            sum = dvec3_add(sum, vec3_widen(vec3_mul(vec3_at(&flight.scattering, i), weight)));
        }
    }
    return dvec3_narrow(dvec3_scale(sum, 1.0 / (BATCHES * SHEAF_BATCH)));
}

static void assert_collides_as_it_transmits(const Subject *subject, double cosine, float part,
                                            double tolerance) {
    sheaf_vec3 ratio = vec3_ratio(scattered_within(subject, cosine, part, true),
                                  scattered_within(subject, cosine, part, false));
    assert_near(ratio.x, 1, tolerance);
    assert_near(ratio.y, 1, tolerance);
    assert_near(ratio.z, 1, tolerance);
}

static void collisions_recover_every_colour(G_GNUC_UNUSED void **state) {
    g_autoptr(Subject) low = subject_try(AIR(2, ""));
    g_autoptr(Subject) orbit = subject_try(AIR(400e3, ""));
    g_autoptr(Subject) cloudy = subject_try(AIR(1000, OVERCAST ", 'cloud_coverage': 0.7"));
    assert_collides_as_it_transmits(low, 1, 5e3F, 0.002);
    assert_collides_as_it_transmits(low, 0, 200e3F, 0.002);
    assert_collides_as_it_transmits(orbit, -0.335, 2400e3F, 0.002);
    assert_collides_as_it_transmits(cloudy, 0.2, 6e3F, 0.03);
    assert_true(scattered_within(cloudy, 0.2, 6e3F, true).x > 5 * scattered_within(low, 0.2, 6e3F, true).x);
}

/* In each colour the function integrates to 1, and draws have its mean cosine. */
static void phase_functions_are_normalised(G_GNUC_UNUSED void **state) {
    g_autoptr(Subject) subject = subject_try(AIR(0, OVERCAST ", 'cloud_coverage': 1, 'cloud_g': 0.5"));
    static const float altitudes[] = {0, 1501, 2000, 30e3F};
    double cosines[G_N_ELEMENTS(altitudes)];
    for (size_t k = 0; k < G_N_ELEMENTS(altitudes); k++) {
        sheaf_dvec3 whole = {0}, forward = {0}, drawn = {0};
        for (uint32_t first = 0; first < STEPS; first += SHEAF_BATCH) {
            sheaf_scatter even = {.count = SHEAF_BATCH};
            for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
                sheaf_pair u = sheaf_random(2, first + i, 0);
                even.position.y[i] = altitudes[k];
                even.back.z[i] = -1;
                even.u[0][i] = u.x;
                even.u[2][i] = u.y;
                vec3_put(&even.onward, i,
                         sheaf_in_cone(vec3_of(0, 0, 1), 2, ((float)(first + i) + 0.5F) / STEPS, 0));
            }
            sheaf_scatter sampled = even;
            table_of(subject)->evaluate(subject_object(subject)->self, &even);
            table_of(subject)->sample(subject_object(subject)->self, &sampled);
            for (size_t i = 0; i < SHEAF_BATCH; i++) {
                whole = dvec3_step(whole, vec3_widen(vec3_at(&even.value, i)), 4 * G_PI / STEPS);
                forward = dvec3_step(forward, vec3_widen(vec3_at(&even.value, i)),
                                     even.onward.z[i] * 4 * G_PI / STEPS);
                drawn =
                    dvec3_step(drawn, vec3_widen(vec3_at(&sampled.value, i)), sampled.onward.z[i] / STEPS);
            }
        }
        assert_near(dvec3_length(dvec3_sub(whole, dvec3_all(1))), 0, 1e-3);
        assert_near(dvec3_length(dvec3_sub(drawn, forward)), 0, 5e-3);
        cosines[k] = forward.x;
    }
    assert_near(cosines[0], 0.8 * 3.996 / (3.996 + 5.802), 1e-3);
    assert_near(cosines[2], 0.5, 0.01);
    assert_near(cosines[3], 0, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_modes_match_4096_steps),
        cmocka_unit_test(a_short_stretch_keeps_its_precision),
        cmocka_unit_test(a_level_ray_leaves_planets_of_any_size),
        cmocka_unit_test(collisions_recover_every_colour),
        cmocka_unit_test(phase_functions_are_normalised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
