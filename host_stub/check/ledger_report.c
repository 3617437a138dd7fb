/* The ledger, for people and for machines. */
#include <math.h>

#include "check/ledger.h"

static const char *const STANDINGS[] = {"agrees", "disagrees", "too noisy", "unmeasured", "shown"};

static const char *fault_of(const Row *row) {
    return row->sides[0]->fault ? row->sides[0]->fault : row->sides[1]->fault;
}

static void print_row(const Row *row) {
    const sheaf_row *about = &row->about;
    g_autofree char *form =
        about->radius > 0 ? g_strdup_printf("radius %g", about->radius) : g_strdup(about->form);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%-18s %-10s %-8s %-20s %-6s  %.4f ± %.4f", row->subject->name, about->scene,
                    about->setting, form, about->oracle, row->ratio, row->error);
    if (!isnan(row->z))
        g_string_append_printf(line, " %+5.1f", row->z);
    if (!isnan(row->order))
        g_string_append_printf(line, "  order %.2f ± %.2f", row->order, row->order_error);
    g_autofree char *standing = g_ascii_strup(STANDINGS[row->standing], -1);
    if (!row_holds(row))
        g_string_append_printf(line, "  %s%s%s", standing, fault_of(row) ? ": " : "",
                               fault_of(row) ? fault_of(row) : "");
    g_autofree char *shown = printable(line->str);
    puts(shown);
}

void ledger_print(const Ledger *ledger) {
    unsigned failed = 0;
    double widest = 0;
    printf("%-18s %-10s %-8s %-20s %-6s  %-15s %5s\n", "strategy", "scene", "setting", "form", "oracle",
           "ratio", "z");
    for (guint i = 0; i < ledger->rows->len; i++) {
        const Row *row = ledger_row(ledger, i);
        print_row(row);
        failed += !row_holds(row);
        widest = fmax(widest, row->error);
    }
    printf("\n%u rows, %u failed; the widest bar is %.2f %%, and the processor time %.0f s.\n"
           "By Šidák's rule, %u tests agree at the %g %% level while every |z| is under %.2f: p = %.2g.\n",
           ledger->rows->len, failed, 100 * widest, ledger->seconds, ledger->claims, 100 * LEDGER_LEVEL,
           ledger->z_limit, ledger->p);
}

/* NaN becomes null. */
static cJSON *json_of(const Row *row) {
    cJSON *object = cJSON_CreateObject();
    const char *const texts[][2] = {{"strategy", row->subject->name}, {"scene", row->about.scene},
                                    {"setting", row->about.setting},  {"form", row->about.form},
                                    {"oracle", row->about.oracle},    {"standing", STANDINGS[row->standing]},
                                    {"cause", fault_of(row)}};
    for (size_t k = 0; k < G_N_ELEMENTS(texts); k++) {
        g_autofree char *text = texts[k][1] ? printable(texts[k][1]) : NULL;
        cJSON_AddItemToObject(object, texts[k][0], text ? cJSON_CreateString(text) : cJSON_CreateNull());
    }
    cJSON_AddNumberToObject(object, "radius", row->about.radius > 0 ? row->about.radius : NAN);
    cJSON_AddNumberToObject(object, "ratio", row->ratio);
    cJSON_AddNumberToObject(object, "error", row->error);
    cJSON_AddNumberToObject(object, "z", row->z);
    cJSON_AddNumberToObject(object, "order", row->order);
    cJSON_AddNumberToObject(object, "order_error", row->order_error);
    cJSON_AddNumberToObject(object, "seconds", row->sides[0]->test.seconds);
    cJSON_AddNumberToObject(object, "oracle_seconds", row->sides[1]->test.seconds);
    return object;
}

void ledger_print_json(const Ledger *ledger) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "seed", ledger->terms.seed);
    cJSON_AddNumberToObject(root, "effort", ledger->terms.effort);
    cJSON_AddNumberToObject(root, "tests", ledger->claims);
    cJSON_AddNumberToObject(root, "z_limit", ledger->z_limit);
    cJSON_AddNumberToObject(root, "p", ledger->p);
    cJSON_AddNumberToObject(root, "seconds", ledger->seconds);
    cJSON *list = cJSON_AddArrayToObject(root, "rows");
    for (guint i = 0; i < ledger->rows->len; i++)
        cJSON_AddItemToArray(list, json_of(ledger_row(ledger, i)));
    char *text = cJSON_PrintUnformatted(root);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(root);
}
