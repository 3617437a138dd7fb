#include <cjson/cJSON.h>
#include <stdio.h>

#include "base/path.h"
#include "cli/command.h"
#include "cli/outputs.h"
#include "compare/agreement.h"
#include "compare/error.h"

static const Option options[] = {
    {"--output", "FILE", "write the errors: in colours to a .png, as A - B to an .exr or .pfm", "-o"},
    {"--json", NULL, "print the figures as an object"},
    {NULL},
};

typedef struct {
    bool identical, clipped;
    Agreement agreement;
    double mse;
    WorstPixel worst;
} Findings;

static bool check_output(const char *output, const char *const *inputs, GError **error) {
    return image_knows_format(output, error) && outputs_check(output, true, inputs[0], "an input", error) &&
           outputs_check(output, true, inputs[1], "an input", error);
}

static void clip(Image *image) {
    for (size_t i = 0; i < 3 * pixels_in(image); i++)
        image->pixels[i] = CLAMP(image->pixels[i], 0, 1);
}

static bool same_pixels(const Image *first, const Image *second) {
    for (size_t i = 0; i < 3 * pixels_in(first); i++)
        if (first->pixels[i] != second->pixels[i])
            return false;
    return true;
}

static bool check_sizes(const Image *first, const Image *second, const char *const *names, GError **error) {
    if (first->width != second->width || first->height != second->height)
        return refuse(error, "the sizes differ: %s is %ux%u, and %s is %ux%u", names[0], first->width,
                      first->height, names[1], second->width, second->height);
    return MIN(first->width, first->height) >= LEAST_SIDE || same_pixels(first, second) ||
           refuse(error,
                  "the images are not identical, and %ux%u is too small to tell noise from a change; "
                  "the least is %dx%d",
                  first->width, first->height, LEAST_SIDE, LEAST_SIDE);
}

static Findings examine(const Image *first, const Image *second, const double *errors) {
    Findings findings = {same_pixels(first, second), first->clipped || second->clipped};
    findings.agreement =
        findings.identical
            ? (Agreement){.ratio = 1, .region = {0, 0, first->width, first->height}, "luminance", true}
            : agreement_of(first, second);
    for (size_t i = 0; i < pixels_in(first); i++)
        findings.mse += square(errors[i]) / (double)pixels_in(first);
    findings.worst = worst_pixel(errors, first);
    return findings;
}

static const char *verdict_of(const Findings *findings) {
    if (findings->identical)
        return "identical";
    return findings->agreement.agree ? "agree" : "differ";
}

static void print_text(const Findings *findings) {
    const Agreement *test = &findings->agreement;
    if (isfinite(test->ratio))
        printf("energy ratio  %.5f +- %.5f (z = %+.2f)\n", test->ratio, test->ratio_error, test->energy_z);
    else
        puts("energy ratio  none: the second image is black");
    printf("relative MSE  %.4g\n", findings->mse);
    if (findings->identical) {
        puts("The images are identical.");
        return;
    }
    printf("worst pixel   %+.3g at (%u, %u)\n", findings->worst.error, findings->worst.x, findings->worst.y);
    printf("z-test        z = %+.2f at worst, in the %s of %ux%u pixels at (%u, %u); the limit is %g\n",
           test->z, test->channel, test->region.width, test->region.height, test->region.x, test->region.y,
           Z_LIMIT);
    puts(test->agree ? "The images agree within their noise." : "The images differ.");
}

static void print_json(const Findings *findings) {
    const Agreement *test = &findings->agreement;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "verdict", verdict_of(findings));
    cJSON_AddBoolToObject(root, "clipped", findings->clipped);
    cJSON_AddNumberToObject(root, "ratio", test->ratio);
    cJSON_AddNumberToObject(root, "ratio_error", test->ratio_error);
    cJSON_AddNumberToObject(root, "ratio_z", test->energy_z);
    cJSON_AddNumberToObject(root, "relative_mse", findings->mse);
    cJSON *pixel = cJSON_AddObjectToObject(root, "worst_pixel");
    cJSON_AddNumberToObject(pixel, "x", findings->worst.x);
    cJSON_AddNumberToObject(pixel, "y", findings->worst.y);
    cJSON_AddNumberToObject(pixel, "error", findings->worst.error);
    cJSON_AddNumberToObject(root, "z", test->z);
    cJSON_AddNumberToObject(root, "z_limit", Z_LIMIT);
    cJSON *region = cJSON_AddObjectToObject(root, "worst_region");
    cJSON_AddNumberToObject(region, "x", test->region.x);
    cJSON_AddNumberToObject(region, "y", test->region.y);
    cJSON_AddNumberToObject(region, "width", test->region.width);
    cJSON_AddNumberToObject(region, "height", test->region.height);
    cJSON_AddStringToObject(region, "channel", test->channel);
    char *text = cJSON_Print(root);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(root);
}

static Image *difference_of(const Image *first, const Image *second) {
    float *pixels = g_new(float, 3 * pixels_in(first));
    for (size_t i = 0; i < 3 * pixels_in(first); i++)
        pixels[i] = first->pixels[i] - second->pixels[i];
    return image_new(first->width, first->height, pixels);
}

static bool write_errors(const char *output, const Image *first, const Image *second, const double *errors,
                         GError **error) {
    bool coloured = has_extension(output, ".png");
    double range = coloured ? error_range(errors, pixels_in(first)) : 0;
    g_autoptr(Image) image = coloured ? error_map(errors, first, range) : difference_of(first, second);
    g_autoptr(GBytes) content = image_encode(image, output, error);
    if (!content || !outputs_write(output, true, content, error))
        return false;
    if (coloured)
        say("wrote %s: from blue at -%g %% to red at +%g %%", output, 100 * range, 100 * range);
    else
        say("wrote %s", output);
    return true;
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    (void)registry;
    const char *const *names = (const char *const *)arguments->operands->pdata;
    const char *output = argument(arguments, "--output");
    if (output && !check_output(output, names, error))
        return STATUS_REFUSED;
    g_autoptr(Image) first = image_read(names[0], error);
    g_autoptr(Image) second = first ? image_read(names[1], error) : NULL;
    if (!second || !check_sizes(first, second, names, error))
        return STATUS_REFUSED;
    if (image_is_preview(second)) {
        refuse(error, "%s: a preview cannot be the reference, B; use the raw image", names[1]);
        return STATUS_REFUSED;
    }
    if (image_is_preview(first))
        say("%s is a preview: its error can be measured, but the test of agreement assumes raw noise",
            names[0]);
    if (first->clipped != second->clipped) {
        say("clipping %s to 0..1, as the PNG is", names[first->clipped]);
        clip(first->clipped ? second : first);
    }
    g_autofree double *weights = relative_weights(second);
    g_autofree double *errors = relative_errors(first, second, weights);
    Findings findings = examine(first, second, errors);
    (argument(arguments, "--json") ? print_json : print_text)(&findings);
    if (output && !write_errors(output, first, second, errors, error))
        return STATUS_REFUSED;
    return findings.agreement.agree ? STATUS_DONE : STATUS_CHECK_FAILED;
}

const Command diff_command = {
    "diff", "A B", "Test whether two images differ by more than their noise", {options}, run};
