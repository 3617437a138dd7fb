#include "formats/packed.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/pages.h"
#include "formats/base64.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { LONGEST_PLAIN = 16 };

typedef enum { WHOLE, NARROW, WIDE, FORMS } Form;
static const char *const prefixes[FORMS] = {"uint32:", "float32:", "float64:"};

typedef union {
    guint32 whole;
    float narrow;
} Word;

static Form narrowest_form(const double *numbers, size_t count) {
    bool whole = true, narrow = true;
    for (size_t i = 0; i < count && (whole || narrow); i++) {
        const double x = numbers[i];
        whole &= !signbit(x) && x <= G_MAXUINT32 && x == (guint32)x;
        narrow &= fabs(x) <= FLT_MAX && x == (float)x;
    }
    if (whole)
        return WHOLE;
    return narrow ? NARROW : WIDE;
}

cJSON *packed_string(const double *numbers, size_t count) {
    const Form form = narrowest_form(numbers, count);
    g_autofree Word *words = form == WIDE ? NULL : large_new(Word, count);
    for (size_t i = 0; words && i < count; i++)
        words[i] = form == WHOLE ? (Word){.whole = (guint32)numbers[i]} : (Word){.narrow = (float)numbers[i]};
    const size_t size = count * (words ? sizeof *words : sizeof *numbers);
    const size_t room = strlen(prefixes[form]) + (size / 3 + 2) * 4 + 1;
    char *text = cJSON_malloc(room);
    if (!text)
        g_error("failed to allocate a list of %zu numbers", count);
    base64_write(words ? (const void *)words : numbers, size,
                 g_stpcpy(on_huge_pages(text, room), prefixes[form]));
    cJSON *node = cJSON_CreateStringReference(text);
    node->type &= ~cJSON_IsReference; /* it takes the text without a copy */
    return node;
}

cJSON *packed_json(const double *numbers, size_t count) {
    if (count > LONGEST_PLAIN)
        return packed_string(numbers, count);
    return count ? cJSON_CreateDoubleArray(numbers, (int)count) : cJSON_CreateArray();
}

double *packed_numbers(const char *text, size_t *count) {
    Form form = WHOLE;
    while (form < FORMS && !g_str_has_prefix(text, prefixes[form]))
        form++;
    if (form == FORMS)
        return NULL;
    const char *digits = text + strlen(prefixes[form]);
    const size_t length = strlen(digits), width = form == WIDE ? sizeof(double) : sizeof(Word);
    size_t size = 0;
    g_autofree void *bytes = large_new(char, length / 4 * 3 + 1);
    if (!base64_read(digits, length, bytes, &size) || size % width)
        return NULL;
    *count = size / width;
    if (form == WIDE)
        return g_steal_pointer(&bytes);
    const Word *words = bytes;
    double *numbers = large_new(double, *count + 1);
    for (size_t i = 0; i < *count; i++)
        numbers[i] = form == WHOLE ? (double)words[i].whole : words[i].narrow;
    return numbers;
}
