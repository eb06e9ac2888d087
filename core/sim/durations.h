// How long something takes: a distribution of times, in microseconds.
#ifndef STEPPOOL_CORE_SIM_DURATIONS_H
#define STEPPOOL_CORE_SIM_DURATIONS_H

#include <math.h>
#include <stddef.h>

#include "core/base/rng.h"

typedef enum {
    DURATIONS_CONSTANT,
    DURATIONS_EXPONENTIAL,
    DURATIONS_UNIFORM,
    DURATIONS_LOGNORMAL,
    DURATIONS_HISTOGRAM,
    DURATIONS_SEQUENCE,
} DurationKind;

typedef struct {
    DurationKind kind;
    double low_micros;  // the mean; for UNIFORM the minimum, and for LOGNORMAL the median
    double high_micros; // for UNIFORM the maximum, and for LOGNORMAL the 99th percentile
    double log_sigma;   // for LOGNORMAL; set by durations_prepare

    // Borrowed. SEQUENCE has its values here, and HISTOGRAM the rising upper ends of its buckets.
    const double *micros;
    const double *cumulative; // for HISTOGRAM: the sum of the counts up to each bucket
    size_t count;
} Durations;

typedef struct {
    double mean;
    double variance;
} Moments;

// Call it once the other members are set, and before drawing.
void durations_prepare(Durations *durations);

Moments durations_moments(const Durations *durations);

// For durations_draw: the time that this share of a histogram lies below.
double durations_quantile(const Durations *histogram, double share);

// `number` says which value of a SEQUENCE to take.
static inline double durations_draw(const Durations *durations, Rng *rng, const Ziggurat *ziggurat,
                                    size_t number) {
    double low = durations->low_micros;
    switch (durations->kind) {
    case DURATIONS_EXPONENTIAL:
        return low * rng_exponential(rng, ziggurat);
    case DURATIONS_UNIFORM:
        return low + (durations->high_micros - low) * rng_uniform(rng);
    case DURATIONS_LOGNORMAL:
        return low * exp(durations->log_sigma * rng_normal(rng));
    case DURATIONS_HISTOGRAM:
        return durations_quantile(durations, rng_uniform(rng));
    case DURATIONS_SEQUENCE:
        return durations->micros[number % durations->count];
    default:
        return low;
    }
}

#endif
