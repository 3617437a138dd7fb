#include "transport/rows.h"

void rows_pack(void *to, const void *from, Rows rows, const Lanes *lanes) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    for (size_t k = 0, count = lanes->count; k < count; k++) {
        size_t lane = lanes->lane[k];
        for (size_t row = 0; row < rows.count; row++)
            target[row][k] = source[row][lane];
    }
}

void rows_unpack(void *to, const void *from, Rows rows, const Lanes *lanes) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    for (size_t k = 0, count = lanes->count; k < count; k++) {
        size_t lane = lanes->lane[k];
        for (size_t row = 0; row < rows.count; row++)
            target[row][lane] = source[row][k];
    }
}
