// Turns many times into a distribution that is short enough to read, and keeps their mean and
// their percentiles.
#ifndef STEPPOOL_API_STUDY_DRAFT_TIMES_H
#define STEPPOOL_API_STUDY_DRAFT_TIMES_H

#include <stddef.h>

enum {
    TIME_BINS_A_DOUBLING = 16,
    TIME_BIN_COUNT = 42 * TIME_BINS_A_DOUBLING,
    MAX_TIME_BUCKETS = 15
};

typedef struct {
    double count;
    double total_micros;
    double least_micros;
    double most_micros;
} TimeBin;

// Empty when zeroed.
typedef struct {
    TimeBin bins[TIME_BIN_COUNT];
    double count;
    double total_micros;
} TimeBins;

// A HISTOGRAM of a scenario, or with no buckets a LOGNORMAL of an assumed spread.
typedef struct {
    double mean_micros;
    size_t bucket_count;
    double up_to_micros[MAX_TIME_BUCKETS]; // rising
    double counts[MAX_TIME_BUCKETS];
} Times;

// A time is taken to be from a microsecond to 30 days. `count` is above 0.
void time_bins_add(TimeBins *bins, double micros, double count);

// For these, the bins must not be empty.
double time_bins_mean(const TimeBins *bins);
double time_bins_quantile(const TimeBins *bins, double share);

// The shape of these times, which must not be empty, scaled to have this count and this mean.
Times times_from_bins(const TimeBins *bins, double count, double mean_micros);

// For when only the mean is known.
Times times_from_mean(double mean_micros);

double times_p50_micros(const Times *times);
double times_p99_micros(const Times *times);
double times_p999_micros(const Times *times);

// A time that next to no draw passes.
double times_longest_micros(const Times *times);

// To three significant digits.
double times_round(double value);

// Up to 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6 or 8 times a power of ten.
double times_round_up(double value);

#endif
