/* Pixel filters, as step functions. */
#include <sheaf/maths/sampling.h>

#include "scene/fields.h"

enum { SAMPLES_PER_STEP = 32 };

typedef struct {
    double radius, sigma, b, c, tau;
} Profile;

/* Each is asked only for 0 < x < radius. */
typedef double Curve(const Profile *profile, double x);

static double box(G_GNUC_UNUSED const Profile *profile, G_GNUC_UNUSED double x) {
    return 1;
}

static double triangle(const Profile *profile, double x) {
    return profile->radius - x;
}

static double gaussian(const Profile *profile, double x) {
    double rate = -0.5 / (profile->sigma * profile->sigma);
    return exp(rate * x * x) - exp(rate * profile->radius * profile->radius);
}

static double mitchell(const Profile *profile, double x) {
    double b = profile->b;
    double c = profile->c;
    double t = 2 * x / profile->radius;
    if (t < 1)
        return ((12 - 9 * b - 6 * c) * t + 12 * b + 6 * c - 18) * t * t + 6 - 2 * b;
    return (2 - t) * (2 - t) * (b * (2 - t) + 6 * c * (1 - t));
}

static double windowed_sinc(const Profile *profile, double x) {
    return sin(SHEAF_PI * x) * sin(SHEAF_PI * x / profile->tau) / (x * x);
}

static const char *const type_names[] = {"gaussian", "box", "triangle", "mitchell", "sinc", NULL};

static const struct {
    Curve *curve;
    double radius;
    const char *keys[5];
} types[] = {
    {gaussian, 1.5, {"type", "radius", "sigma"}},
    {box, 0.5, {"type", "radius"}},
    {triangle, 2, {"type", "radius"}},
    {mitchell, 2, {"type", "radius", "b", "c"}},
    {windowed_sinc, 4, {"type", "radius", "tau"}},
};

/* Over the step that lies `index` steps from the centre. */
static double step_integral(Curve *curve, const Profile *profile, uint32_t index) {
    double start = (double)index / SHEAF_FILTER_STEPS;
    double width = fmin(1.0 / SHEAF_FILTER_STEPS, profile->radius - start) / SAMPLES_PER_STEP;
    double sum = 0;
    for (int i = 0; width > 0 && i < SAMPLES_PER_STEP; i++)
        sum += curve(profile, start + (i + 0.5) * width) * width;
    return sum;
}

static void accumulate(sheaf_filter *filter) {
    uint32_t steps = filter->span * SHEAF_FILTER_STEPS;
    double total = 0;
    double signed_total = 0;
    for (uint32_t k = 0; k < steps; k++) {
        total += fabsf(filter->weight[k]);
        signed_total += filter->weight[k];
    }
    double sum = 0;
    for (uint32_t k = 0; k < steps; k++) {
        sum += fabsf(filter->weight[k]);
        filter->cumulative[k + 1] = (float)(sum / total);
    }
    filter->size = (float)(total / signed_total);
    for (uint32_t k = 0; k < SHEAF_FILTER_GUIDES; k++)
        filter->guide[k] =
            (uint16_t)sheaf_search(filter->cumulative + 1, steps, (float)k / SHEAF_FILTER_GUIDES);
}

static sheaf_filter *tabulate(Curve *curve, const Profile *profile) {
    sheaf_filter *filter = g_new0(sheaf_filter, 1);
    filter->span = (uint32_t)ceil(2 * profile->radius);
    uint32_t half = filter->span * SHEAF_FILTER_STEPS / 2;
    double total = 0;
    for (uint32_t k = 0; k < half; k++)
        total += 2 * step_integral(curve, profile, k);
    for (uint32_t k = 0; k < half; k++)
        filter->weight[half + k] = filter->weight[half - 1 - k] =
            (float)(step_integral(curve, profile, k) * SHEAF_FILTER_STEPS / total);
    accumulate(filter);
    return filter;
}

void read_filter(Builder *builder, const cJSON *object) {
    size_t type = read_type(builder, object, "filter type", type_names);
    g_autofree char *what = g_strconcat(type_names[type], " filter", NULL);
    allow_keys(builder, object, what, types[type].keys);
    double radius[2] = {types[type].radius, types[type].radius};
    read_spread(builder, object, "radius", BETWEEN(0.01, SHEAF_FILTER_SPAN / 2.0), 2, radius);
    Profile profile = {0};
    profile.sigma = read_number(builder, object, "sigma", BETWEEN(0.01, 100), 0.5);
    profile.b = read_number(builder, object, "b", BETWEEN(-4, 4), 1 / 3.0);
    profile.c = read_number(builder, object, "c", BETWEEN(-4, 4), 1 / 3.0);
    profile.tau = read_number(builder, object, "tau", BETWEEN(0.1, 100), 3);
    for (int axis = 0; axis < 2; axis++) {
        profile.radius = radius[axis];
        builder->scene->view.filter[axis] = keep(builder, tabulate(types[type].curve, &profile));
    }
}
