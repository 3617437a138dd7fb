/* The command's fixture, with a scene that gives a render every kind of state. */
#ifndef TESTS_CLUSTER_FIXTURE_H
#define TESTS_CLUSTER_FIXTURE_H

#include "cli/fixture.h"
#include "formats/image/image.h"
#include "support/shell.h"

#define BALL "render " SOURCE_DIR "/scenes/ball.json -q --threads 1 --resolution 21x13 --max-depth 4 "
#define RELIGHT          \
    "render " SOURCE_DIR \
    "/scenes/relight.json -q --threads 1 --resolution 12x8 --strategy residual,path --max-depth 2 "

static inline guint64 passes_in(const char *file) {
    g_autoptr(Image) image = image_read_exr(file, NULL);
    assert_non_null(image);
    return g_ascii_strtoull(image_attribute(image, "sheaf:samples"), NULL, 10);
}

#endif
