#include "statistics.h"

void tally_add(Tally *tally, double value) {
    double step = value - tally->mean;
    tally->mean += step / ++tally->count;
    tally->scatter += step * (value - tally->mean);
}

double tally_error(const Tally *tally) {
    return sqrt(tally->scatter / (tally->count - 1) / tally->count);
}

double normal_tail(double z) {
    return erfc(z / sqrt(2)) / 2;
}

/* The cube root is nearly normal (Wilson and Hilferty). */
double chi_square_score(double sum, double freedom) {
    double variance = 2 / (9 * freedom);
    return (cbrt(sum / freedom) - 1 + variance) / sqrt(variance);
}

double chi_square_tail(double sum, double freedom) {
    return normal_tail(chi_square_score(sum, freedom));
}

double student_p(double mean, double error, double batches, double allowance) {
    int freedom = (int)batches - 1;
    double excess = fabs(mean) - allowance;
    if (!(excess > 0))
        return excess <= 0 ? 1 : 0;
    double angle = atan2(excess, error * sqrt(freedom));
    double sum = 0;
    double term = cos(angle);
    for (int k = 1; k < freedom; k += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (k + 1) / (k + 2);
    }
    return fmax(1 - (angle + sin(angle) * sum) * 2 / SHEAF_PI, 0);
}

double least_of(double p, double count) {
    return fmin(p * count, 1);
}

bool rejects(sheaf_trial *trial, double p, double parts) {
    trial->p = fmin(trial->p, least_of(p, parts));
    return !(least_of(p, parts) >= trial->significance);
}
