/* How far the film's image probably is from its limit: the error that the budget minimises, as an RMS. */
#ifndef RENDER_NOISE_H
#define RENDER_NOISE_H

#include "render/film.h"

/* From the spread of the film's replicas, whose random numbers are independent. Negative until each has a
 * pass, and always if there is only one. */
double film_noise(const Film *film);

/* The number of passes at which the noise is next worth a look. Each replica then has as many as the others.
 */
uint32_t noise_next_look(uint32_t passes);

#endif
