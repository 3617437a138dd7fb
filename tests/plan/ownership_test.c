/* Every short path, stepped through the shares' automata as a walk would, against the claims themselves. */
#include <string.h>

#include "plan/layers.h"
#include "transport/scenes.h"

enum { DEEPEST = 5 };

/* Every event can happen here. */
#define EVERYTHING                                                                                         \
    BALL_ROOM "shapes.2=" PANEL "; shapes.3=" SPHERE(                                                      \
        "3, 0, 0", 1, "{'type': 'conductor', 'alpha': 0}") ";"                                             \
                                                           "lights.1={'type': 'spot', 'position': [1, 4, " \
                                                           "0], 'direction': [0, -1, 0], 'angle': 10};"

static bool share_owns(const Share *share, const char *path) {
    static const char letters[] = EVENT_LETTERS;
    size_t length = strlen(path);
    uint32_t state = SHEAF_START;
    uint32_t wanted = ~0U; /* what the states so far have said may follow */
    for (size_t k = !share->from_light; k < length; k++) {
        uint32_t event = (uint32_t)(strchr(letters, path[share->from_light ? k : length - 1 - k]) - letters);
        wanted &= share->own.later[state];
        if (!sheaf_owns(&share->own, state, event) || !(wanted & SHEAF_BIT(event)))
            return false;
        state = sheaf_after(&share->own, state, event);
    }
    return true;
}

static unsigned claimants(const Layer *layer, const char *path) {
    unsigned count = 0;
    for (unsigned k = 0; k < layer->parts->len; k++)
        count += claim_for(layer_part(layer, k)->plugin, path) != NULL;
    return count;
}

/* A path has one share, or in a mixture of walkers one for each that can find it. */
static void check_path(const Setup *setup, const char *path, bool wanted) {
    const Plan *plan = setup->plan;
    const Layer *first = NULL;
    for (unsigned k = plan->layers->len; wanted && k--;)
        first = claimants(plan->layers->pdata[k], path) ? plan->layers->pdata[k] : first;
    const Share *owner = NULL;
    unsigned owners = 0;
    for (unsigned k = 0; k < plan->shares->len; k++) {
        const Share *share = &g_array_index(plan->shares, Share, k);
        if (!share_owns(share, path))
            continue;
        assert_true(!owner || owner->layer == share->layer);
        assert_true(share->walker ? claim_for(share->walker->plugin, path) != NULL
                                  : claimants(share->layer, path));
        owner = share;
        owners++;
    }
    unsigned expected = owner && !owner->claim ? claimants(owner->layer, path) : first != NULL;
    bool in_order = !owner || owner->layer == first || strstr(setup->scene->settings.strategies, "auto");
    if (owners != expected || !in_order || (owner && !wanted))
        fail_msg("%s has %u owners in \"%s\"", path, owners, plan->summary);
}

/* Near fog comes only just before the eye. */
static unsigned check_paths_from(const Setup *setup, const GRegex *filter, char *path, size_t length) {
    unsigned count = 0;
    for (const char *next = length ? "ERTIMDNO" : "PFA"; *next; next++) {
        if (length && *next != 'E' && (path[length - 1] == 'N' || length > DEEPEST))
            continue;
        path[length] = *next;
        path[length + 1] = 0;
        if (*next != 'E') {
            count += check_paths_from(setup, filter, path, length + 1);
        } else if (sheaf_counts_depth(&setup->scene->view, (uint32_t)length - 1)) {
            check_path(setup, path, g_regex_match(filter, path, 0, NULL));
            count++;
        }
    }
    return count;
}

/* `filter` is what render.paths should mean. */
static void check_plan(const char *changes, const char *filter) {
    g_autoptr(Setup) setup = setup_new(EVERYTHING "%s", changes);
    g_autoptr(GRegex) regex = g_regex_new(filter, 0, 0, NULL);
    char path[DEEPEST + 3] = "";
    assert_non_null(setup->plan);
    assert_true(check_paths_from(setup, regex, path, 0) > 100);
}

static void nothing_twice_and_nothing_dropped(G_GNUC_UNUSED void **state) {
    check_plan("strategies=auto", "");
    check_plan("strategies=path+splat", "");
    check_plan("strategies=splat,path", "");
    check_plan("strategies=ball-caustic,splat+path,naive", "");
    check_plan("strategies=hourglass,auto", "");
}

static void filters_and_depths(G_GNUC_UNUSED void **state) {
    check_plan("render.paths=L S+ V S* E", "^.[RTIWM]+[NO][RTIWM]*E$");
    check_plan("render.paths=P (D | B)* E; strategies=path+splat", "^P(D|R|TI*T)*E$");
    check_plan("render.min_depth=3", "");
    check_plan("render.min_depth=2; render.max_depth=3", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_twice_and_nothing_dropped),
        cmocka_unit_test(filters_and_depths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
