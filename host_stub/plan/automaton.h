/* Follows many patterns at once, so that every path in one state matches the same ones. */
#ifndef PLAN_AUTOMATON_H
#define PLAN_AUTOMATON_H

#include "plan/pattern.h"

/* The paths under discussion. */
typedef struct {
    uint32_t events; /* that can happen in the scene */
    uint32_t min_depth, max_depth;
    bool
        fog_is_lit; /* all of it has SHEAF_TRAIT_LIT, so it is only ever the first event of a distant light */
    Pattern filter;
} Universe;

/* State 0 is dead, and walks begin in SHEAF_START. */
typedef struct {
    unsigned count;
    uint16_t (*next)[16];
    /* By state: the shortest whole path of the universe that ends there, from the light to the eye; or NULL.
     */
    char **example;
} Automaton;

/* `patterns` is an array of Pattern. */
Automaton *automaton_new(const Universe *universe, const GArray *patterns, bool from_light, GError **error);
void automaton_free(Automaton *automaton);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Automaton, automaton_free)

/* The tables that lead a walk to the states marked in `owned`. Free their `ahead` alone. */
sheaf_ownership automaton_ownership(const Automaton *automaton, const bool *owned);

#endif
