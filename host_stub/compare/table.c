#include "compare/table.h"

#include <stdio.h>

const char *const table_headings[COLUMNS] = {"plan",     "energy ratio", "relative MSE", "worst pixel",
                                             "passes",   "ms a pass",    "CPU s",        "cost",
                                             "speed-up", "notes"};

static const double ROUGH = 1.0 / 3; /* relative error of an MSE */

/* Three digits, and no exponent for thousands. */
static char *figure(double value, const char *unit) {
    return fabs(value) >= 100 && fabs(value) < 1e7 ? g_strdup_printf("%.0f%s", value, unit)
                                                   : g_strdup_printf("%#.3g%s", value, unit);
}

static char *with_error(Estimate estimate) {
    double unit = fmax(estimate.error, 1e-4 * fabs(estimate.value));
    int decimals = unit > 0 ? (int)fmax(1 - floor(log10(unit)), 0) : 0;
    return decimals > 7 || unit > 1e5
               ? g_strdup_printf("%.2e ± %.1e", estimate.value, estimate.error)
               : g_strdup_printf("%.*f ± %.*f", decimals, estimate.value, decimals, estimate.error);
}

static double cost_of(const Entry *plan) {
    return plan->mse.value * plan->cpu_seconds;
}

/* The plan's gaps that it never finds, or else those that it finds by chance. */
static char *gaps_of(const Entry *plan, bool missing) {
    GString *lines = g_string_new(NULL);
    for (guint k = 0; k < plan->gaps->len; k++)
        if ((bool)g_str_has_prefix(plan->gaps->pdata[k], "missing light") == missing)
            g_string_append(lines, plan->gaps->pdata[k]);
    return g_string_free(lines, false);
}

static bool is_rough(const Entry *plan) {
    return plan->mse.error > ROUGH * plan->mse.value;
}

static void add_label(GString *labels, bool applies, const char *label) {
    if (applies)
        g_string_append_printf(labels, "%s%s", labels->len ? ", " : "", label);
}

static char *labels_of(const Comparison *comparison, const Entry *plan) {
    const Entry *standard =
        comparison->reference->summary ? comparison->reference : comparison->plans->pdata[0];
    g_autofree char *missing = gaps_of(plan, true), *rare = gaps_of(plan, false);
    g_autofree char *missing_there = gaps_of(standard, true);
    GString *labels = g_string_new(NULL);
    add_label(labels, plan->bias != SHEAF_UNBIASED, bias_name(plan->bias));
    add_label(labels, *missing || *missing_there,
              g_str_equal(missing, missing_there) ? "misses light" : "covers different light");
    add_label(labels, *rare, "finds light by chance");
    add_label(labels, plan->infinite_variance, "infinite variance");
    add_label(labels, plan->faults->len, "dropped samples");
    add_label(labels, !plan->agreement.agree || plan->counts_bias, "differs from the reference");
    add_label(labels, is_rough(plan), "rough MSE");
    return g_string_free(labels, false);
}

GStrv table_row(const Comparison *comparison, const Entry *plan) {
    double speed_up = cost_of(comparison->plans->pdata[0]) / cost_of(plan);
    GStrv cells = g_new0(char *, COLUMNS + 1);
    cells[COLUMN_PLAN] = g_strdup(plan->name);
    cells[COLUMN_RATIO] = with_error(plan->ratio);
    cells[COLUMN_MSE] = with_error(plan->mse);
    cells[COLUMN_WORST] = figure(plan->worst.error, "");
    cells[COLUMN_PASSES] = g_strdup_printf("%u", plan->passes);
    cells[COLUMN_PASS_TIME] = figure(1000 * plan->seconds / plan->passes, "");
    cells[COLUMN_CPU_TIME] = figure(plan->cpu_seconds, "");
    cells[COLUMN_COST] = figure(cost_of(plan), "");
    cells[COLUMN_SPEED_UP] = isfinite(speed_up) ? figure(speed_up, "×") : g_strdup("-");
    cells[COLUMN_LABELS] = labels_of(comparison, plan);
    return cells;
}

char *table_reference(const Comparison *comparison) {
    const Entry *reference = comparison->reference;
    if (reference->summary)
        return g_strdup_printf(
            "The reference is a separate render of \"%s\" (%s), %u passes in %.3g s, with seeds of its own. "
            "Its noise, a relative MSE of %.2g, is not charged to the plans.",
            reference->name, bias_name(reference->bias), reference->passes, reference->seconds,
            comparison->reference_noise);
    if (comparison->witness)
        return g_strdup_printf(
            "The reference is %s. What lies between it and \"%s\", which agrees with it, is taken for "
            "its noise: a relative MSE of %.2g, which is not charged to the plans.",
            reference->name, comparison->witness->name, comparison->reference_noise);
    return g_strdup_printf(
        "The reference is %s. No unbiased plan agrees with it, so its noise is unknown and "
        "counts as the plans' error.",
        reference->name);
}

static void *copy_text(const void *text, void *data) {
    (void)data;
    return g_strdup(text);
}

GPtrArray *table_notes(const Entry *entry) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    const Agreement *test = &entry->agreement;
    if (entry->summary && !g_str_equal(entry->summary, entry->name))
        g_ptr_array_add(notes, g_strdup_printf("stands for %s", entry->summary));
    if (entry->checkpoints->len && !test->agree)
        g_ptr_array_add(
            notes,
            g_strdup_printf("differs from the reference: z = %+.1f in the %s of %ux%u pixels at (%u, %u)",
                            test->z, test->channel, test->region.width, test->region.height, test->region.x,
                            test->region.y));
    if (entry->counts_bias)
        g_ptr_array_add(notes, g_strdup("its MSE includes a squared bias, so its cost depends on the time"));
    if (is_rough(entry))
        g_ptr_array_add(notes, g_strdup("its runs disagree on the MSE, so its cost and speed-up are rough"));
    if (entry->infinite_variance)
        g_ptr_array_add(notes, g_strdup("a layer has infinite variance, so its errors are likely too low"));
    g_ptr_array_extend(notes, entry->gaps, copy_text, NULL);
    g_ptr_array_extend(notes, entry->faults, copy_text, NULL);
    return notes;
}

static void print_row(const char *const *cells, const int *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (Column column = 0; column < COLUMNS; column++) {
        int padding = widths[column] - (int)g_utf8_strlen(cells[column], -1);
        bool words = column == COLUMN_PLAN || column == COLUMN_LABELS;
        g_string_append_printf(line, "%*s%s%*s  ", words ? 0 : padding, "", cells[column],
                               words ? padding : 0, "");
    }
    puts(g_strchomp(line->str));
}

static void print_notes(const char *title, const Entry *entry) {
    g_autoptr(GPtrArray) notes = table_notes(entry);
    if (notes->len)
        printf("%s:\n", title);
    for (guint k = 0; k < notes->len; k++) {
        g_autofree char *note = printable(notes->pdata[k]);
        printf("  %s\n", note);
    }
}

void table_print(const Comparison *comparison) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    int widths[COLUMNS];
    for (guint k = 0; k < comparison->plans->len; k++)
        g_ptr_array_add(rows, table_row(comparison, comparison->plans->pdata[k]));
    for (Column column = 0; column < COLUMNS; column++) {
        widths[column] = (int)g_utf8_strlen(table_headings[column], -1);
        for (guint k = 0; k < rows->len; k++)
            widths[column] = MAX(widths[column], (int)g_utf8_strlen(((GStrv)rows->pdata[k])[column], -1));
    }
    print_row(table_headings, widths);
    for (guint k = 0; k < rows->len; k++)
        print_row(rows->pdata[k], widths);
    g_autofree char *reference = table_reference(comparison);
    printf("\n%s\n", reference);
    print_notes("reference", comparison->reference);
    for (guint k = 0; k < comparison->plans->len; k++)
        print_notes(((const Entry *)comparison->plans->pdata[k])->name, comparison->plans->pdata[k]);
}
