#include "plan/pattern.h"

#include <string.h>

enum { DEEPEST_NESTING = 32 };

/* A part of a pattern: where its matches begin and end, and whether it may be empty. */
typedef struct {
    Positions first, last;
    bool optional;
} Piece;

typedef struct {
    const char *at;
    const char *fault;
    unsigned nesting;
    Pattern *pattern;
} Parser;

static Piece parse_choice(Parser *parser);

static char peek(Parser *parser) {
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool take(Parser *parser, char expected) {
    bool found = peek(parser) == expected;
    parser->at += found;
    return found;
}

static void blame(Parser *parser, const char *fault) {
    if (!parser->fault)
        parser->fault = fault;
}

static uint32_t parse_letter(Parser *parser) {
    static const char letters[] = EVENT_LETTERS "LSV.";
    static const uint32_t groups[] = {SHEAF_ANY_LIGHT, SHEAF_ANY_SPECULAR, SHEAF_ANY_FOG,
                                      SHEAF_ANY_SCATTERING};
    const char letter = peek(parser);
    const size_t k = (size_t)(strchrnul(letters, letter) - letters);
    if (!letters[k]) {
        blame(parser, letter ? "expected one of the letters L S V D E B " EVENT_LETTERS : "it ends too soon");
        return 0;
    }
    parser->at++;
    return k < SHEAF_EVENT_COUNT ? SHEAF_BIT(k) : groups[k - SHEAF_EVENT_COUNT];
}

static Piece parse_events(Parser *parser) {
    bool several = take(parser, '[');
    uint32_t events = parse_letter(parser);
    while (several && !parser->fault && !take(parser, ']'))
        events |= parse_letter(parser);
    Pattern *pattern = parser->pattern;
    if (pattern->count == PATTERN_POSITIONS) {
        blame(parser, "it has more than 63 events");
        return (Piece){0};
    }
    Positions position = (Positions)1 << pattern->count;
    pattern->events[pattern->count++] = events;
    return (Piece){position, position, false};
}

static Piece parse_atom(Parser *parser) {
    if (take(parser, 'B')) {
        const char *rest = parser->at;
        parser->at = "R | T I* T";
        Piece chain = parse_choice(parser);
        parser->at = rest;
        return chain;
    }
    if (!take(parser, '('))
        return parse_events(parser);
    if (++parser->nesting > DEEPEST_NESTING)
        blame(parser, "its brackets are nested too deeply");
    Piece inner = parser->fault ? (Piece){0} : parse_choice(parser);
    parser->nesting--;
    if (!take(parser, ')'))
        blame(parser, "a bracket is not closed");
    return inner;
}

static void join(Pattern *pattern, Positions from, Positions to) {
    for (; from; from &= from - 1)
        pattern->follow[__builtin_ctzll(from)] |= to;
}

static Piece parse_repeat(Parser *parser) {
    Piece piece = parse_atom(parser);
    for (char mark = peek(parser); mark && strchr("*+?", mark); mark = peek(parser)) {
        parser->at++;
        if (mark != '?')
            join(parser->pattern, piece.last, piece.first);
        piece.optional |= mark != '+';
    }
    return piece;
}

static Piece parse_sequence(Parser *parser) {
    Piece whole = {.optional = true};
    while (!parser->fault && !strchr("|)", peek(parser))) {
        Piece next = parse_repeat(parser);
        join(parser->pattern, whole.last, next.first);
        whole.first |= whole.optional ? next.first : 0;
        whole.last = next.last | (next.optional ? whole.last : 0);
        whole.optional &= next.optional;
    }
    return whole;
}

static Piece parse_choice(Parser *parser) {
    Piece whole = parse_sequence(parser);
    while (take(parser, '|')) {
        Piece other = parse_sequence(parser);
        whole = (Piece){whole.first | other.first, whole.last | other.last, whole.optional || other.optional};
    }
    return whole;
}

static uint32_t events_at(const Pattern *pattern, Positions positions) {
    uint32_t events = 0;
    for (; positions; positions &= positions - 1)
        events |= pattern->events[__builtin_ctzll(positions)];
    return events;
}

bool pattern_compile(const char *text, Pattern *pattern, GError **error) {
    *pattern = (Pattern){.count = 1};
    Parser parser = {.at = text, .pattern = pattern};
    Piece whole = parse_choice(&parser);
    if (peek(&parser))
        blame(&parser, "a bracket is not opened");
    if (whole.optional || events_at(pattern, whole.first) & ~SHEAF_ANY_LIGHT ||
        events_at(pattern, whole.last) != SHEAF_BIT(SHEAF_EYE))
        blame(&parser, "it must run from a light to the eye, as in \"L S+ V E\"");
    if (parser.fault)
        return refuse(error, "\"%s\" is not a class of paths: %s", text, parser.fault);
    pattern->follow[0] = whole.first;
    pattern->last = whole.last;
    return true;
}

Pattern pattern_reversed(const Pattern *pattern) {
    Pattern reversed = {.count = pattern->count, .follow = {pattern->last}, .last = pattern->follow[0]};
    for (unsigned k = 1; k < pattern->count; k++) {
        reversed.events[k] = pattern->events[k];
        join(&reversed, pattern->follow[k], (Positions)1 << k);
    }
    return reversed;
}

/* Copies of the positions, each with fewer events. Those that find no room are left out. */
static Positions copy_positions(Pattern *pattern, Positions positions, uint32_t events) {
    Positions copies = 0;
    for (unsigned k = 0; k < pattern->count && pattern->count < PATTERN_POSITIONS; k++) {
        if (!(positions >> k & 1U) || !(pattern->events[k] & events))
            continue;
        const unsigned copy = pattern->count++;
        pattern->events[copy] = pattern->events[k] & events;
        pattern->follow[copy] = pattern->follow[k];
        pattern->last |= (pattern->last >> k & 1U) << copy;
        copies |= (Positions)1 << copy;
    }
    return copies;
}

void pattern_narrow(Pattern *pattern, uint32_t first, uint32_t second) {
    const Positions narrowed = copy_positions(pattern, pattern->follow[0], first);
    pattern->follow[0] = narrowed | copy_positions(pattern, pattern->follow[0], ~first);
    for (unsigned k = 0; k < pattern->count; k++)
        if (narrowed >> k & 1U)
            pattern->follow[k] = copy_positions(pattern, pattern->follow[k], second);
}

Positions pattern_step(const Pattern *pattern, Positions from, unsigned event) {
    Positions reached = 0;
    for (; from; from &= from - 1)
        reached |= pattern->follow[__builtin_ctzll(from)];
    for (Positions rest = reached; rest; rest &= rest - 1)
        if (!(pattern->events[__builtin_ctzll(rest)] & SHEAF_BIT(event)))
            reached &= ~(rest & -rest);
    return reached;
}

bool pattern_matches(const Pattern *pattern, const char *path) {
    static const char letters[] = EVENT_LETTERS;
    Positions at = PATTERN_START;
    for (; *path; path++)
        at = pattern_step(pattern, at, (unsigned)(strchr(letters, *path) - letters));
    return at & pattern->last;
}
