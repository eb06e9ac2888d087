#include "core/scenario/search/capacity.h"

#include <math.h>

static const double PRECISION = 1.02;

double capacity_round(double value) {
    if (!(value > 0) || isinf(value)) {
        return value;
    }
    double digits = 2 - floor(log10(value));
    double scale = pow(10, fabs(digits)); // a whole number, so the result is the nearest double
    return digits >= 0 ? round(value * scale) / scale : round(value / scale) * scale;
}

static double next_above(const CapacitySearch *search) {
    double past_saturation = 1.1 * search->saturation;
    double next = past_saturation > 1.1 * search->meeting ? past_saturation : 2 * search->meeting;
    return search->meeting < search->most ? fmin(capacity_round(next), search->most) : 0;
}

static double next_below(const CapacitySearch *search) {
    double next = fmin(search->missing / 2, 0.9 * search->saturation);
    return search->missing > search->least ? fmax(capacity_round(next), search->least) : 0;
}

double capacity_search_next(const CapacitySearch *search) {
    if (search->meeting == 0) {
        return search->missing == 0 ? search->first : next_below(search);
    }
    if (search->missing == 0) {
        return next_above(search);
    }
    bool is_precise = search->missing <= search->meeting * PRECISION;
    return is_precise ? 0 : capacity_round(sqrt(search->meeting * search->missing));
}

void capacity_search_record(CapacitySearch *search, double factor, bool meets) {
    *(meets ? &search->meeting : &search->missing) = factor;
}

double capacity_search_runs_left(const CapacitySearch *search) {
    bool has_bracket = search->meeting > 0 && search->missing > 0;
    double ratio = has_bracket ? search->missing / search->meeting : 16;
    return fmax(ceil(log2(log(ratio) / log(PRECISION))), 1);
}
