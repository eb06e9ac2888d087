#include "core/sim/durations.h"

#include <stdbool.h>

// The standard normal's 99th percentile.
static const double NORMAL_P99 = 2.3263478740408408;

void durations_prepare(Durations *durations) {
    if (durations->kind == DURATIONS_LOGNORMAL) {
        durations->log_sigma = log(durations->high_micros / durations->low_micros) / NORMAL_P99;
    }
}

static double before(const double *values, size_t index) {
    return index > 0 ? values[index - 1] : 0;
}

double durations_quantile(const Durations *histogram, double share) {
    const double *cumulative = histogram->cumulative;
    double rank = share * cumulative[histogram->count - 1];
    size_t bucket = 0;
    for (size_t end = histogram->count - 1; bucket < end;) {
        size_t middle = (bucket + end) / 2;
        if (cumulative[middle] < rank) {
            bucket = middle + 1;
        } else {
            end = middle;
        }
    }
    double low = before(histogram->micros, bucket);
    double below = before(cumulative, bucket);
    return low + (histogram->micros[bucket] - low) * (rank - below) / (cumulative[bucket] - below);
}

// Both tables are mixtures of even distributions. A value of a sequence is one with no width.
static Moments table_moments(const Durations *table) {
    bool is_histogram = table->kind == DURATIONS_HISTOGRAM;
    double total = is_histogram ? table->cumulative[table->count - 1] : (double)table->count;
    double mean = 0;
    double mean_square = 0;
    for (size_t i = 0; i < table->count; i++) {
        double weight = is_histogram ? table->cumulative[i] - before(table->cumulative, i) : 1;
        double high = table->micros[i];
        double low = is_histogram ? before(table->micros, i) : high;
        mean += weight / total * (low + high) / 2;
        mean_square += weight / total * (low * low + low * high + high * high) / 3;
    }
    return (Moments){mean, fmax(mean_square - mean * mean, 0)};
}

Moments durations_moments(const Durations *durations) {
    double low = durations->low_micros;
    double width = durations->high_micros - low;
    double log_variance = durations->log_sigma * durations->log_sigma;
    switch (durations->kind) {
    case DURATIONS_CONSTANT:
        return (Moments){low, 0};
    case DURATIONS_EXPONENTIAL:
        return (Moments){low, low * low};
    case DURATIONS_UNIFORM:
        return (Moments){low + width / 2, width * width / 12};
    case DURATIONS_LOGNORMAL:
        return (Moments){low * exp(log_variance / 2),
                         low * low * exp(log_variance) * expm1(log_variance)};
    default:
        return table_moments(durations);
    }
}
