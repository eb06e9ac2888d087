// Confidence intervals from independent samples.
#ifndef STEPPOOL_CORE_BASE_STATISTICS_H
#define STEPPOOL_CORE_BASE_STATISTICS_H

#include <stdint.h>

// A running mean and variance, by Welford's method. Empty when zeroed.
typedef struct {
    int64_t count;
    double mean;
    double squared_deviations;
} Statistics;

typedef struct {
    double low;
    double high;
} Interval;

void statistics_add(Statistics *statistics, double sample);

// The 95% interval for the true mean, by Student's t. Both ends are NAN with under two samples.
Interval statistics_interval(const Statistics *statistics);

#endif
