/* The preview's table of columns of air. */
#include "tables.h"

static const float SLACK = 1e-5F; /* of the air's height: a chord that ends so near its top or bottom */

void tabulate_columns(const Planet *planet, ColumnTable *table) {
    for (size_t row = 0; row < ALTITUDES; row++) {
        const float altitude = altitude_of_row(planet, row, ALTITUDES);
        const float horizon = horizon_at(planet, altitude);
        Chords chords = {2 * ZENITHS};
        sheaf_vec3s columns;
        for (size_t k = 0; k < chords.count; k++) {
            float place = (float)(k % ZENITHS) / (ZENITHS - 1);
            float pole = k < ZENITHS ? 1 : -1;
            chord_put(&chords, k,
                      chord_toward(planet, altitude, horizon + (pole - horizon) * place * place, pole < 0));
        }
        integrate_columns(planet, &chords, &columns);
        for (size_t k = 0; k < chords.count; k++)
            (k < ZENITHS ? table->up : table->down)[row][k % ZENITHS] = texel_of(vec3_at(&columns, k));
    }
}

void look_up_columns(const Planet *planet, const ColumnTable *table, const Chords *chords,
                     sheaf_vec3s *columns) {
    const Planet local = *planet;
    const float slack = excess_at(planet, SLACK * planet->height);
    const float lowest = altitude_of_row(planet, 4, ALTITUDES);
    Chords rest = *chords;
    Taps taps = {0};
    SHEAF_ALIGNED float altitude[SHEAF_BATCH];
    SHEAF_ALIGNED float poles[SHEAF_BATCH]; /* 1 for space, -1 for the ground, 0 for neither */
    SHEAF_LANES(i, chords->count) {
        Chord chord = chord_at(chords, i);
        altitude[i] = altitude_along(&local, chord, chord.before);
        bool leaves = (altitude_along(&local, chord, chord.after) > (1 - SLACK) * local.height) &
                      (chord.after > 0) & (chord.excess >= 0);
        bool lands = (fabsf(chord.excess) < slack) & (chord.after == 0) & (altitude[i] > lowest);
        poles[i] = (float)((int32_t)leaves - (int32_t)lands);
    }
    SHEAF_LANES(i, chords->count) {
        float cosine = (chords->climb[i] - chords->before[i]) / (local.radius + altitude[i]);
        float horizon = horizon_at(&local, altitude[i]);
        tap_put(&taps, i, sqrtf(fabsf(cosine - horizon) / (1 - poles[i] * horizon)),
                sqrtf(altitude[i] / local.height), ZENITHS, ALTITUDES);
        rest.before[i] *= 1 - fabsf(poles[i]);
        rest.after[i] *= 1 - fabsf(poles[i]);
    }
    integrate_columns(planet, &rest, columns);
    for (size_t i = 0; i < chords->count; i++)
        if (poles[i] != 0)
            vec3_put(columns, i,
                     texel_value(tap_read(&taps, i, (const Texel *)(poles[i] > 0 ? table->up : table->down),
                                          ZENITHS, 1)));
}
