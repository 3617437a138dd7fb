#include "ledger.h"

#include "oracle.h"
#include "spy.h"
#include "world.h"

enum { RUNGS = 4, MOST_ROWS = 64 };
enum { LEAD = 4 }; /* draws of a member to one of its partner, which gives it more of the weight */

typedef enum { ALONE, TAPERED, MIXED, RUNG } Form;

typedef struct {
    World world;
    Form form;
    double radius;
} Entry;

typedef struct {
    Entry at[MOST_ROWS];
    size_t count;
} Entries;

static void add(Entries *entries, World world, Form form, double radius) {
    if (entries->count < MOST_ROWS)
        entries->at[entries->count++] = (Entry){world, form, radius};
}

static bool suits(sheaf_trial *trial, const sheaf_plugin *subject, World world) {
    return !(strategy_of(subject)->needs & ~world_meets(world)) &&
           claims_path(trial, subject, world_path(world).at);
}

static void add_rows(const sheaf_strategy *strategy, World world, Entries *entries) {
    if (strategy->kernel) {
        for (int rung = 0; rung < RUNGS; rung++)
            add(entries, world, RUNG, ldexp(world.set->widest, -rung));
    } else if (strategy->member && strategy->infinite_variance) {
        add(entries, world, TAPERED, 0);
        add(entries, world, MIXED, 0);
    } else {
        add(entries, world, ALONE, 0);
    }
}

/* A ladder takes the first setting that suits, and the fold is only for what no other serves. Returns whether
 * any does. */
static bool add_settings(sheaf_trial *trial, const sheaf_plugin *subject, const Set *set, Entries *entries) {
    const sheaf_strategy *strategy = strategy_of(subject);
    bool any = false;
    for (World world = {set}; world.setting <= FOLDED; world.setting++) {
        if (any && (strategy->kernel || world.setting == FOLDED))
            break;
        if (suits(trial, subject, world)) {
            add_rows(strategy, world, entries);
            any = true;
        }
    }
    return any;
}

/* A strategy is measured in the first set of each family that it claims. One set is enough for a walker,
 * which treats all light alike, and for a ladder. */
static bool find_entry(sheaf_trial *trial, const sheaf_plugin *subject, Entry *entry) {
    const sheaf_strategy *strategy = strategy_of(subject);
    if (!strategy || strategy->bias != (strategy->kernel ? SHEAF_CONSISTENT : SHEAF_UNBIASED))
        return false;
    Entries entries = {0};
    uint32_t done = 0;
    for (const Set *set = sets; set->name; set++) {
        if ((set->widest > 0) != strategy->kernel || done & 1U << set->family)
            continue;
        if (add_settings(trial, subject, set, &entries))
            done |= strategy->walker || strategy->kernel ? UINT32_MAX : 1U << set->family;
    }
    *entry = entries.at[trial->index % MOST_ROWS];
    return trial->index < entries.count;
}

bool ledger_row(const void *self, const sheaf_plugin *subject, sheaf_trial *trial, sheaf_row *row) {
    (void)self;
    static const char *const forms[] = {"alone", "tapered", "with ", "kernel"};
    static const char *const settings[] = {[OCCLUDED] = "occluder", [GLAZED] = "glass", [FOLDED] = "mirror"};
    Entry entry;
    if (!find_entry(trial, subject, &entry))
        return false;
    const Set *set = entry.world.set;
    const char *partner = set->partner ? set->partner : "the ruler";
    *row = (sheaf_row){.shared = entry.form != TAPERED, .radius = entry.radius};
    (void)snprintf(row->scene, sizeof row->scene, "%s", set->name);
    (void)snprintf(row->setting, sizeof row->setting, "%s", settings[entry.world.setting]);
    (void)snprintf(row->form, sizeof row->form, "%s%s", forms[entry.form],
                   entry.form == MIXED ? partner : "");
    (void)snprintf(row->oracle, sizeof row->oracle, "%s", row->shared ? "tracer" : "ruler");
    return true;
}

static double mean_of(const sheaf_picture *picture) {
    size_t count = (size_t)picture->width * picture->height;
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += vec3_mean(picture->pixels[k]);
    return sum / (double)count;
}

double ledger_measure(const void *self, const sheaf_plugin *subject, sheaf_trial *trial, bool oracle,
                      uint32_t passes) {
    (void)self;
    Entry entry;
    if (!find_entry(trial, subject, &entry))
        return NAN;
    if (oracle && entry.form != TAPERED)
        return world_trace(entry.world, trial->seed, passes);
    const char *partner = entry.form == MIXED ? entry.world.set->partner : NULL;
    const sheaf_plugin *spies[2] = {NULL};
    Text plan = {0};
    if (partner)
        append(&plan, "%s+%d*", partner, LEAD);
    else if (entry.form == MIXED)
        spies[0] = spy_on(subject, SPY_TAME);
    else if (entry.form == TAPERED)
        spies[0] = spy_on(subject, oracle ? SPY_MEASURED : SPY_TAPERED);
    append(&plan, "%s", subject->name);
    Text scene = world_scene(entry.world, entry.radius);
    Text paths = world_path(entry.world);
    const sheaf_picture *picture =
        trial->render(trial, &(sheaf_order){sizeof(sheaf_order), trial->seed, passes, .scene = scene.at,
                                            .plan = plan.at, .paths = paths.at, .plugins = spies});
    return picture ? mean_of(picture) : NAN;
}
