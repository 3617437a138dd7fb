#include "compare/comparison.h"
#include "base/cores.h"

/* Standard errors that a squared bias must exceed. Below that it is mostly the noise of the reference. */
static const double CLEAR_BIAS = 4;

static Entry *entry_new(const char *name) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){
        .name = printable(name),
        .gaps = g_ptr_array_new_with_free_func(g_free),
        .faults = g_ptr_array_new_with_free_func(g_free),
        .checkpoints = g_array_new(false, false, sizeof(Checkpoint)),
    };
    return entry;
}

static void entry_free(void *data) {
    Entry *entry = data;
    g_free(entry->name);
    g_free(entry->summary);
    g_ptr_array_unref(entry->gaps);
    g_ptr_array_unref(entry->faults);
    g_clear_pointer(&entry->image, image_free);
    g_array_unref(entry->checkpoints);
    g_free(entry);
}

Comparison *comparison_new(const Bench *bench, const Scene *scene) {
    g_autofree char *scene_file = g_path_get_basename(bench->tree->file);
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .scene_file = printable(scene_file),
        .settings = scene->settings,
        .min_depth = scene->view.min_depth,
        .max_depth = scene->view.max_depth,
        .runs = bench->runs,
        .threads = bench->threads ? bench->threads : usable_cores(),
        .reference_noise = NAN,
        .plans = g_ptr_array_new_with_free_func(entry_free),
    };
    return comparison;
}

void comparison_free(Comparison *comparison) {
    g_free(comparison->scene_file);
    g_clear_pointer(&comparison->reference, entry_free);
    g_clear_pointer(&comparison->reference_runs, g_ptr_array_unref);
    g_free(comparison->weights);
    g_free(comparison->reference_variances);
    g_ptr_array_unref(comparison->plans);
    g_free(comparison);
}

static void record_trial(Entry *entry, const Trial *trial) {
    const Plan *plan = trial->runs[0].plan;
    entry->summary = printable(plan->summary);
    entry->bias = plan->bias;
    for (guint k = 0; k < plan->layers->len; k++) {
        const GArray *parts = ((const Layer *)plan->layers->pdata[k])->parts;
        const sheaf_strategy *first = g_array_index(parts, sheaf_object, 0).plugin->table;
        entry->infinite_variance |= parts->len == 1 && first->infinite_variance;
    }
    for (guint k = 0; k < plan->gaps->len; k++)
        g_ptr_array_add(entry->gaps, g_strdup(plan->gaps->pdata[k]));
    for (unsigned k = 0; k < trial->count; k++) {
        g_autoptr(GPtrArray) faults = render_faults(trial->runs[k].render);
        for (guint i = 0; i < faults->len; i++)
            g_ptr_array_add(entry->faults,
                            g_strdup_printf("run %u %s", k + 1, (const char *)faults->pdata[i]));
    }
    entry->passes = trial->passes * trial->count;
    entry->seconds = trial->seconds;
    entry->cpu_seconds = trial->cpu_seconds;
}

static bool refer_to(Comparison *comparison, const char *name, GPtrArray *runs, GError **error) {
    Entry *reference = comparison->reference = entry_new(name);
    comparison->reference_runs = runs;
    reference->image = runs_mean(runs);
    reference->energy = runs_energy(runs);
    comparison->weights = relative_weights(reference->image);
    comparison->reference_variances = runs_pixel_variances(runs, reference->image, comparison->weights);
    return reference->energy.value > 0 ||
           refuse(error, "the reference, %s, is black, so no error can be relative to it", name);
}

bool comparison_refer_to_image(Comparison *comparison, const char *name, Image *image, GError **error) {
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    g_ptr_array_add(runs, image);
    return refer_to(comparison, name, runs, error);
}

bool comparison_refer_to_trial(Comparison *comparison, const char *name, const Trial *trial, GError **error) {
    if (!refer_to(comparison, name, trial_images(trial), error))
        return false;
    record_trial(comparison->reference, trial);
    comparison->reference_noise = runs_variance(comparison->reference_runs, comparison->weights).value;
    return true;
}

void comparison_begin_plan(Comparison *comparison, const char *name) {
    g_ptr_array_add(comparison->plans, entry_new(name));
}

/* Else one bright speck in the reference would be the worst pixel of every plan. */
static WorstPixel worst_beyond_noise(const Comparison *comparison, const Image *image) {
    g_autofree double *errors = relative_errors(image, comparison->reference->image, comparison->weights);
    for (size_t i = 0; i < pixels_in(image); i++)
        errors[i] =
            copysign(sqrt(fmax(square(errors[i]) - comparison->reference_variances[i], 0)), errors[i]);
    return worst_pixel(errors, image);
}

void comparison_checkpoint(Comparison *comparison, const Trial *trial, bool last) {
    Entry *entry = comparison->plans->pdata[comparison->plans->len - 1];
    g_autoptr(GPtrArray) runs = trial_images(trial);
    Checkpoint checkpoint = {trial->cpu_seconds, runs_variance(runs, comparison->weights),
                             runs_offset(runs, comparison->reference_runs, comparison->weights)};
    g_array_append_val(entry->checkpoints, checkpoint);
    if (!last)
        return;
    record_trial(entry, trial);
    entry->image = runs_mean(runs);
    entry->energy = runs_energy(runs);
    entry->agreement = agreement_of(entry->image, comparison->reference->image);
    entry->worst = worst_beyond_noise(comparison, entry->image);
}

static const Checkpoint *result_of(const Entry *entry) {
    return &g_array_index(entry->checkpoints, Checkpoint, entry->checkpoints->len - 1);
}

/* A file does not tell its noise. But that is all that lies between it and an unbiased plan that agrees with
 * it. */
static Estimate gauge_reference(Comparison *comparison) {
    const Entry *best = NULL;
    for (guint k = 0; k < comparison->plans->len; k++) {
        const Entry *entry = comparison->plans->pdata[k];
        if (entry->bias == SHEAF_UNBIASED && entry->agreement.agree &&
            (!best || result_of(entry)->variance.value < result_of(best)->variance.value))
            best = entry;
    }
    if (!best)
        return (Estimate){0};
    const Checkpoint *result = result_of(best);
    double noise = fmax(result->offset.value, 0);
    double share = noise > 0 ? noise / (noise + result->variance.value) : 0;
    comparison->witness = best;
    comparison->reference_noise = noise;
    comparison->reference->energy.error =
        comparison->reference->energy.value * best->agreement.ratio_error * sqrt(share);
    return (Estimate){noise, result->offset.error};
}

static Estimate squared_bias(const Checkpoint *checkpoint, Estimate floor) {
    return (Estimate){fmax(checkpoint->offset.value - floor.value, 0),
                      hypot(checkpoint->offset.error, floor.error)};
}

static void conclude_plan(Entry *entry, Estimate energy, Estimate floor) {
    Estimate last = squared_bias(result_of(entry), floor);
    entry->counts_bias = last.value > (entry->agreement.agree ? CLEAR_BIAS * last.error : 0);
    for (guint k = 0; k < entry->checkpoints->len; k++) {
        Checkpoint *checkpoint = &g_array_index(entry->checkpoints, Checkpoint, k);
        Estimate bias = entry->counts_bias ? squared_bias(checkpoint, floor) : (Estimate){0};
        checkpoint->mse = (Estimate){checkpoint->variance.value + bias.value,
                                     hypot(checkpoint->variance.error, bias.error)};
    }
    entry->mse = result_of(entry)->mse;
    double ratio = entry->energy.value / energy.value;
    entry->ratio = (Estimate){ratio, hypot(entry->energy.error, ratio * energy.error) / energy.value};
}

void comparison_conclude(Comparison *comparison) {
    Estimate floor = comparison->reference->summary ? (Estimate){0} : gauge_reference(comparison);
    for (guint k = 0; k < comparison->plans->len; k++)
        conclude_plan(comparison->plans->pdata[k], comparison->reference->energy, floor);
}
