#include "plan/pattern.h"

#include "support/check.h"

/* Both lists hold paths with spaces between them. */
static void check_class(const char *text, const char *members, const char *strangers) {
    Pattern pattern;
    assert_true(pattern_compile(text, &pattern, NULL));
    Pattern reversed = pattern_reversed(&pattern);
    for (int belongs = 0; belongs < 2; belongs++) {
        g_auto(GStrv) paths = g_strsplit(belongs ? members : strangers, " ", -1);
        for (char **path = paths; *path; path++)
            if (pattern_matches(&pattern, *path) != belongs ||
                pattern_matches(&reversed, g_strreverse(*path)) != belongs)
                fail_msg("\"%s\" is wrong about %s, in one direction", text, *path);
    }
}

static void letters_and_groups(G_GNUC_UNUSED void **state) {
    check_class("L E", "PE FE AE", "E P PDE PEE");
    check_class("L S E", "PRE PTE PIE PME", "PDE POE PNE PE");
    check_class("P V E", "PNE POE", "AOE FOE PDE");
    check_class("L . E", "PRE PTE PIE PME PDE PNE POE", "PE PPE PEE PDDE");
    check_class("[PA] [DV] E", "PDE AOE ANE", "FDE PME");
    check_class("L B E", "PRE PTTE PTITE PTIIITE", "PTE PIE PRRE PTRTE PTTTE PME");
}

static void repeats_and_choices(G_GNUC_UNUSED void **state) {
    check_class("L S* D E", "PDE PMDE PTITMDE", "PE PDDE");
    check_class("L S+ D E", "PMDE PMMDE", "PDE");
    check_class("L S? D E", "PDE PMDE", "PMMDE");
    check_class("L (D O)+ E", "PDOE PDODOE", "PE PDE PODE PDODE");
    check_class("L (D? O?)* E", "PE PDDE POODE", "PME");
    check_class("L B+ E", "PRRE PTTRTITE", "PE PTRE");
    check_class("A E | L (M | D D) E", "AE PME ADDE", "PE PDE PMDE");
    check_class("\tL S+V\r\nE ", "PMOE", "POE");
}

static void check_refusal(const char *text, const char *cause) {
    Pattern pattern;
    g_autoptr(GError) error = NULL;
    assert_false(pattern_compile(text, &pattern, &error));
    assert_contains(error->message, "is not a class of paths");
    assert_contains(error->message, cause);
}

static void mistakes_are_named(G_GNUC_UNUSED void **state) {
    check_refusal("L X E", "expected one of the letters");
    check_refusal("l v e", "expected one of the letters");
    check_refusal("* L E", "expected one of the letters");
    check_refusal("L [] E", "expected one of the letters");
    check_refusal("L [DV", "ends too soon");
    check_refusal("L (D E", "not closed");
    check_refusal("L D) E", "not opened");
    static const char *const not_paths[] = {"", "E V L", "L V", "V E", "L? V E", "L V E?", "L E |"};
    for (size_t k = 0; k < G_N_ELEMENTS(not_paths); k++)
        check_refusal(not_paths[k], "from a light to the eye");
}

static void limits_are_stated(G_GNUC_UNUSED void **state) {
    g_autofree char *bounces = g_strnfill(61, 'D');
    g_autofree char *longest = g_strconcat("P", bounces, "E", NULL);
    g_autofree char *too_long = g_strconcat("PD", bounces, "E", NULL);
    g_autofree char *brackets = g_strnfill(100000, '(');
    check_class(longest, longest, too_long);
    check_refusal(too_long, "more than 63 events");
    check_refusal(brackets, "nested too deeply");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(letters_and_groups),
        cmocka_unit_test(repeats_and_choices),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(limits_are_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
