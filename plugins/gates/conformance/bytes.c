/* repeat and regression: a render's bytes depend on nothing but the scene, the seed and the passes. */
#include <stdlib.h>

#include "probes.h"

enum { PASSES = 6, HEADER = 32 };

/* Wider than one tile, with odd batches, and with work that is shared by variance. */
static void widen(sheaf_trial *trial, sheaf_order *order, const char **changes) {
    order->passes = PASSES;
    if (trial->on_scene)
        return;
    changes[0] = "film={\"width\": 139, \"height\": 11}";
    changes[1] = "render.adaptive=true";
    changes[2] = order->changes ? order->changes[0] : NULL;
    changes[3] = NULL;
    order->changes = changes;
}

/* The bytes of a PFM file, which the caller frees; NULL if the render is refused. */
static char *film_of(sheaf_trial *trial, const sheaf_order *order, size_t *size) {
    const sheaf_picture *picture = trial->render(trial, order);
    size_t row = picture ? picture->width * sizeof(sheaf_vec3) : 0;
    char *film = picture ? malloc(HEADER + row * picture->height) : NULL;
    if (!film)
        return NULL;
    *size = (size_t)snprintf(film, HEADER, "PF\n%u %u\n-1\n", picture->width, picture->height);
    for (size_t y = picture->height; y-- > 0; *size += row)
        memcpy(film + *size, &picture->pixels[y * picture->width], row);
    return film;
}

static bool renders_as(sheaf_trial *trial, const sheaf_order *order, const void *expected,
                       size_t expected_size) {
    size_t size = 0;
    char *film = film_of(trial, order, &size);
    bool same = film && size == expected_size && !memcmp(film, expected, size);
    free(film);
    return same;
}

static sheaf_verdict repeat_on(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                               Probe probe) {
    (void)subject, (void)probe;
    const char *changes[4];
    widen(trial, order, changes);
    size_t size = 0;
    char *first = film_of(trial, order, &size);
    if (!first)
        return SKIPPED("%s", trial->error);
    sheaf_verdict verdict = PASSED("the same bytes");
    order->threads = 3;
    if (!renders_as(trial, order, first, size)) {
        order->threads = 1;
        verdict = renders_as(trial, order, first, size)
                      ? FAILED("three threads give other bytes than one: do calls share state?")
                      : FAILED("the same render gives other bytes the second time: is there global state?");
    }
    free(first);
    return verdict;
}

static sheaf_verdict run_repeat(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_probes(trial, subject, repeat_on);
}

GATE(repeat, "a render gives the same bytes again, and on more threads", is_no_gate, run_repeat, NULL, true);

static sheaf_verdict regress_on(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                                Probe probe) {
    (void)subject;
    const char *changes[4];
    widen(trial, order, changes);
    order->seed = 0;
    Text name = {0};
    append(&name, "%s.pfm", trial->on_scene ? "film" : probe_name(probe));
    size_t stored_size = 0;
    const void *stored = trial->load(trial, name.at, &stored_size);
    if (!stored && !trial->store)
        return SKIPPED("no film is stored; --store makes one");
    size_t size = 0;
    char *film = film_of(trial, order, &size);
    if (!film)
        return sheaf_verdict_of(trial->store ? SHEAF_SKIP : SHEAF_FAIL, "%s", trial->error);
    sheaf_verdict verdict = PASSED("the stored bytes");
    if (trial->store) {
        verdict = trial->save(trial, name.at, film, size) ? PASSED("stored") : FAILED("%s", trial->error);
    } else if (!stored || size != stored_size || memcmp(film, stored, size) != 0) {
        const char *path = trial->save(trial, "changed.pfm", film, size);
        verdict = FAILED("the film differs from the stored one; %s%s", path ? "see " : "",
                         path ? path : trial->error);
    }
    free(film);
    return verdict;
}

static sheaf_verdict run_regression(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_probes(trial, subject, regress_on);
}

GATE(regression, "a render gives the bytes of a stored film", is_no_gate, run_regression, NULL, true);
