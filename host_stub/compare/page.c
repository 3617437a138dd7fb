/* Fills the slots of assets/page.html, each a name in double braces. */
#include "compare/page.h"

#include <string.h>

#include "compare/gallery.h"
#include "compare/markup.h"
#include "compare/plot.h"
#include "compare/table.h"
#include "registry/module.h"

typedef GHashTable Slots;

static void free_text(void *text) {
    g_string_free(text, true);
}

static GString *slot(Slots *slots, const char *name) {
    GString *html = g_string_new(NULL);
    g_hash_table_insert(slots, (char *)name, html);
    return html;
}

static void write_table(GString *html, const Comparison *comparison) {
    markup(html, "<thead><tr>");
    for (Column column = 0; column < COLUMNS; column++)
        markup(html, "<th scope='col'>%s</th>", table_headings[column]);
    markup(html, "</tr></thead>\n");
    for (guint k = 0; k < comparison->plans->len; k++) {
        g_auto(GStrv) cells = table_row(comparison, comparison->plans->pdata[k]);
        markup(html, "<tr><th scope='row'>");
        plot_key(html, k);
        markup(html, "%s</th>", cells[COLUMN_PLAN]);
        for (Column column = COLUMN_PLAN + 1; column < COLUMNS; column++)
            markup(html, "<td>%s</td>", cells[column]);
        markup(html, "</tr>\n");
    }
}

static void write_notes(GString *html, const char *title, const Entry *entry) {
    g_autoptr(GPtrArray) notes = table_notes(entry);
    if (entry->summary)
        markup(html, "<dt>%s</dt><dd>declared %s</dd>", title, bias_name(entry->bias));
    for (guint k = 0; k < notes->len; k++)
        markup(html, "<dd>%s</dd>\n", (const char *)notes->pdata[k]);
}

static void write_limits(GString *html, const Settings *settings) {
    if (settings->seconds > 0)
        markup(html, "%g s for each plan%s", settings->seconds, settings->passes ? ", or at most " : "");
    if (settings->passes)
        markup(html, "%u passes a run", settings->passes);
}

static void write_setup(GString *html, const Comparison *comparison, const char *command) {
    const Settings *settings = &comparison->settings;
    g_autofree char *libraries = session_libraries();
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, settings->seed);
    markup(html, "<dt>command</dt><dd><code>%s</code></dd>\n", command);
    markup(html, "<dt>paths</dt><dd>%s, of depth %u to %u</dd>\n", settings->paths ? settings->paths : "all",
           comparison->min_depth, comparison->max_depth);
    markup(html, "<dt>sampling</dt><dd>%s; seeds derived from %s</dd>\n",
           settings->adaptive ? "adaptive" : "uniform", seed);
    markup(html, "<dt>machine</dt><dd>threads: %u; instruction set: %s</dd>\n", comparison->threads,
           module_isa(NULL));
    markup(html, "<dt>versions</dt><dd>sheaf %s, plugin ABI %s, %s</dd>", SHEAF_VERSION, ABI_VERSION,
           libraries);
}

static void write_plans(Slots *slots, const Comparison *comparison) {
    GString *notes = slot(slots, "notes"), *legend = slot(slots, "legend");
    for (guint k = 0; k < comparison->plans->len; k++) {
        const Entry *plan = comparison->plans->pdata[k];
        write_notes(notes, plan->name, plan);
        markup(legend, "<span>");
        plot_key(legend, k);
        markup(legend, "%s</span> ", plan->name);
    }
    write_notes(notes, "reference", comparison->reference);
}

static gboolean fill(const GMatchInfo *match, GString *page, void *slots) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    const GString *html = g_hash_table_lookup(slots, name);
    g_string_append_len(page, html->str, (gssize)html->len);
    return false;
}

GBytes *page_make(const Comparison *comparison, const char *command, GError **error) {
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_text);
    g_autofree char *reference = table_reference(comparison);
    const Image *image = comparison->reference->image;
    g_string_append(slot(slots, "style"), asset_css);
    g_string_append(slot(slots, "script"), asset_js);
    markup(slot(slots, "scene"), "%s", comparison->scene_file);
    markup(slot(slots, "equal"), "%s", comparison->settings.passes ? "passes" : "time");
    markup(slot(slots, "size"), "%u × %u", image->width, image->height);
    markup(slot(slots, "runs"), "%u", comparison->runs);
    markup(slot(slots, "stops"), "%d", gallery_stops(comparison));
    markup(slot(slots, "reference"), "%s", reference);
    write_limits(slot(slots, "limits"), &comparison->settings);
    write_table(slot(slots, "table"), comparison);
    write_setup(slot(slots, "setup"), comparison, command);
    write_plans(slots, comparison);
    plot_convergence(slot(slots, "errors"), comparison, PLOT_MSE);
    plot_convergence(slot(slots, "costs"), comparison, PLOT_COST);
    if (!gallery_write(slot(slots, "gallery"), comparison, error))
        return NULL;
    g_autoptr(GRegex) pattern = g_regex_new("\\{\\{(\\w+)\\}\\}", 0, 0, NULL);
    char *page = g_regex_replace_eval(pattern, asset_html, -1, 0, 0, fill, slots, error);
    return page ? g_bytes_new_take(page, strlen(page)) : NULL;
}
