// A histogram of times, for percentiles in constant memory. The bins get wider as the values grow,
// so the relative error is the same at every size.
#ifndef STEPPOOL_CORE_BASE_HISTOGRAM_H
#define STEPPOOL_CORE_BASE_HISTOGRAM_H

#include <stdint.h>

// A sum of times. Ten million waits can pass 64 bits.
typedef __int128 MicrosSum;

// Each doubling is cut into 128 bins, so the values in one differ by less than 0.8%.
enum { BIN_BITS = 7, BIN_COUNT = (64 - BIN_BITS) << BIN_BITS };

// Empty when zeroed. `limit_micros` is an objective's limit. A percentile is reported above it only
// if the exact percentile is above it.
typedef struct {
    int64_t limit_micros;
    int64_t over_limit;
    MicrosSum total_micros;
    struct {
        int64_t count;
        int64_t largest_micros;
    } bins[BIN_COUNT];
} Histogram;

// Percentiles are nearest-rank. They may be up to 0.8% too high, and are never too low.
typedef struct {
    double mean_millis;
    int64_t p50_micros;
    int64_t p90_micros;
    int64_t p99_micros;
    int64_t p999_micros;
    int64_t max_micros;
} Percentiles;

static inline void histogram_add(Histogram *histogram, int64_t micros) {
    int shift = 63 - BIN_BITS - __builtin_clzll((uint64_t)micros | 1U << BIN_BITS);
    int64_t bin = (shift << BIN_BITS) + (micros >> shift);
    int64_t largest = histogram->bins[bin].largest_micros;
    histogram->bins[bin].largest_micros = micros > largest ? micros : largest;
    histogram->bins[bin].count++;
    histogram->over_limit += micros > histogram->limit_micros;
    histogram->total_micros += micros;
}

// Both must have the same limit.
void histogram_merge(Histogram *total, const Histogram *part);

// The most microseconds within a limit, which may be INFINITY.
int64_t histogram_limit_micros(double millis);

// `count` is how many times were added.
Percentiles histogram_percentiles(const Histogram *histogram, int64_t count);

// One division, so a mean that equals a decimal limit compares equal to it. 0 for no times.
double histogram_mean_millis(MicrosSum total_micros, int64_t count);

#endif
