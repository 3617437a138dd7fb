/* Nearly any change of bytes breaks a scene's syntax. So half of the changes put an awkward number for
 * another. */
#include <glib.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const char *const NUMBERS[] = {"0",     "1",        "-1",    "2",          "3",         "0.5",  "-0.5",
                                      "1e-6",  "0.999999", "7",     "90",         "180",       "255",  "1000",
                                      "65536", "1e6",      "1e11",  "1e-20",      "1e-44",     "1e19", "3e38",
                                      "-3e38", "1e-310",   "1e308", "2147483647", "4294967295"};

static gboolean is_numeric(uint8_t byte) {
    return g_ascii_isdigit(byte) || byte == '.' || byte == '-';
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    const char *number = NUMBERS[seed / 2 % G_N_ELEMENTS(NUMBERS)];
    const size_t length = strlen(number);
    size_t first = size ? seed / 2 / G_N_ELEMENTS(NUMBERS) % size : 0;
    while (first < size && !g_ascii_isdigit(bytes[first]))
        first++;
    if (seed % 2 || first == size || size + length > room)
        return LLVMFuzzerMutate(bytes, size, room);
    size_t end = first;
    while (first && is_numeric(bytes[first - 1]))
        first--;
    while (end < size && (is_numeric(bytes[end]) || bytes[end] == 'e'))
        end++;
    memmove(bytes + first + length, bytes + end, size - end);
    for (size_t k = 0; k < length; k++)
        bytes[first + k] = (uint8_t)number[k];
    return size - (end - first) + length;
}
