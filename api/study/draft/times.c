// A histogram that is even within each bucket is a polyline through the true quantiles. Its corners
// are chosen as Douglas and Peucker do: always add the point that the line misses by the most.
#include "api/study/draft/times.h"

#include <assert.h>
#include <string.h>

#include "core/base/allocator.h"
#include "core/scenario/search/capacity.h"
#include "core/sim/durations.h"
#include "core/sim/recording.h"

static const double GOOD_ERROR = 0.04;

// The times above this share are one bucket with their mean, so an outlier costs no more.
static const double BODY_SHARE = 0.998;

// The assumed lognormal: its p99 is five times its median.
static const double ASSUMED_TAIL = 5;
static const double ASSUMED_SIGMA = 0.6918;

typedef struct {
    double micros;
    double rank;
} Point;

typedef struct {
    Point points[2 * TIME_BIN_COUNT];
    bool is_corner[2 * TIME_BIN_COUNT];
    size_t count;
    double total_micros; // of the times that the points cover
} Curve;

static double clamp_micros(double micros) {
    return micros < 1 ? 1 : micros > MAX_TASK_MICROS ? MAX_TASK_MICROS : micros;
}

void time_bins_add(TimeBins *bins, double micros, double count) {
    enum { KEPT_BITS = 4, FRACTION_BITS = 52, EXPONENT_OF_ONE = 1023 };
    _Static_assert(1 << KEPT_BITS == TIME_BINS_A_DOUBLING, "a bin is a double's leading bits");
    micros = clamp_micros(micros);
    uint64_t bits;
    memcpy(&bits, &micros, sizeof bits);
    TimeBin *bin =
        &bins->bins[(bits >> (FRACTION_BITS - KEPT_BITS)) - (EXPONENT_OF_ONE << KEPT_BITS)];
    bin->least_micros = bin->count == 0 || micros < bin->least_micros ? micros : bin->least_micros;
    bin->most_micros = micros > bin->most_micros ? micros : bin->most_micros;
    bin->count += count;
    bin->total_micros += count * micros;
    bins->count += count;
    bins->total_micros += count * micros;
}

double time_bins_mean(const TimeBins *bins) {
    return bins->total_micros / bins->count;
}

double time_bins_quantile(const TimeBins *bins, double share) {
    double rank = share * bins->count;
    double micros = 0;
    for (const TimeBin *bin = bins->bins; bin < bins->bins + TIME_BIN_COUNT && rank > 0; bin++) {
        if (bin->count > 0) {
            double width = bin->most_micros - bin->least_micros;
            micros = bin->least_micros + width * fmin(rank / bin->count, 1);
            rank -= bin->count;
        }
    }
    return micros;
}

static void trace_body(const TimeBins *bins, Curve *curve) {
    double rank = 0;
    for (const TimeBin *bin = bins->bins; bin < bins->bins + TIME_BIN_COUNT; bin++) {
        if (bin->count > 0 && rank < BODY_SHARE * bins->count) {
            curve->points[curve->count++] = (Point){bin->least_micros, rank};
            rank += bin->count;
            curve->points[curve->count++] = (Point){bin->most_micros, rank};
            curve->total_micros += bin->total_micros;
        }
    }
    curve->is_corner[0] = true;
    curve->is_corner[curve->count - 1] = true;
}

// An error counts against the time itself, but in short times only against the mean.
static bool add_corner(Curve *curve) {
    const Point *points = curve->points;
    double mean_micros = curve->total_micros / points[curve->count - 1].rank;
    size_t worst = 0;
    double worst_error = GOOD_ERROR;
    for (size_t from = 0, to = 1; to < curve->count; to++) {
        for (size_t i = from + 1; curve->is_corner[to] && i < to; i++) {
            double along =
                (points[i].rank - points[from].rank) / (points[to].rank - points[from].rank);
            double line = points[from].micros + along * (points[to].micros - points[from].micros);
            double error = fabs(line - points[i].micros) / fmax(points[i].micros, mean_micros);
            worst = error > worst_error ? i : worst;
            worst_error = fmax(error, worst_error);
        }
        from = curve->is_corner[to] ? to : from;
    }
    curve->is_corner[worst] = true;
    return worst > 0;
}

static void add_bucket(Times *times, double up_to_micros, double count) {
    times->up_to_micros[times->bucket_count] = up_to_micros;
    times->counts[times->bucket_count++] = count;
}

static Durations as_histogram(const Times *times, double cumulative[MAX_TIME_BUCKETS]) {
    for (size_t i = 0; i < times->bucket_count; i++) {
        cumulative[i] = times->counts[i] + (i > 0 ? cumulative[i - 1] : 0);
    }
    return (Durations){DURATIONS_HISTOGRAM, .micros = times->up_to_micros, .cumulative = cumulative,
                       .count = times->bucket_count};
}

// Ends that rounding makes equal are moved apart, downwards so that none passes the longest task.
static void scale_to_mean(Times *times) {
    double cumulative[MAX_TIME_BUCKETS];
    Durations histogram = as_histogram(times, cumulative);
    double factor = times->mean_micros / durations_moments(&histogram).mean;
    double above = MAX_TASK_MICROS;
    for (size_t i = times->bucket_count; i-- > 0;) {
        double micros = times_round(times->up_to_micros[i] * factor);
        above = micros < above ? micros : times_round(above * 0.994);
        times->up_to_micros[i] = above;
    }
}

Times times_from_bins(const TimeBins *bins, double count, double mean_micros) {
    assert(bins->count > 0);
    Curve curve = {0};
    trace_body(bins, &curve);
    for (size_t corners = 2; corners < MAX_TIME_BUCKETS - 1 && add_corner(&curve);) {
        corners++;
    }
    Times times = {.mean_micros = clamp_micros(mean_micros)};
    Point last = {0};
    for (size_t i = 0; i < curve.count; i++) {
        if (curve.is_corner[i]) {
            add_bucket(&times, curve.points[i].micros, curve.points[i].rank - last.rank);
            last = curve.points[i];
        }
    }
    double tail_count = bins->count - last.rank;
    if (tail_count > bins->count * 1e-9) {
        double tail_mean = (bins->total_micros - curve.total_micros) / tail_count;
        add_bucket(&times, fmax(2 * tail_mean - last.micros, last.micros), tail_count);
    }
    for (size_t i = 0; i < times.bucket_count; i++) {
        double scaled = times.counts[i] * count / bins->count;
        times.counts[i] = scaled < 10 ? times_round(scaled) : round(scaled);
    }
    scale_to_mean(&times);
    return times;
}

Times times_from_mean(double mean_micros) {
    return (Times){.mean_micros = fmin(fmax(mean_micros, 2), MAX_TASK_MICROS / 100.0)};
}

static double quantile(const Times *times, double share) {
    double cumulative[MAX_TIME_BUCKETS];
    Durations histogram = as_histogram(times, cumulative);
    return durations_quantile(&histogram, share);
}

double times_p50_micros(const Times *times) {
    return times->bucket_count > 0 ? quantile(times, 0.5)
                                   : times->mean_micros / exp(ASSUMED_SIGMA * ASSUMED_SIGMA / 2);
}

double times_p99_micros(const Times *times) {
    return times->bucket_count > 0 ? quantile(times, 0.99) : ASSUMED_TAIL * times_p50_micros(times);
}

double times_p999_micros(const Times *times) {
    return times->bucket_count > 0 ? quantile(times, 0.999)
                                   : exp(3.09 * ASSUMED_SIGMA) * times_p50_micros(times);
}

double times_longest_micros(const Times *times) {
    return times->bucket_count > 0 ? times->up_to_micros[times->bucket_count - 1]
                                   : exp(4 * ASSUMED_SIGMA) * times_p50_micros(times);
}

double times_round(double value) {
    return capacity_round(value);
}

double times_round_up(double value) {
    static const double STEPS[] = {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double power = pow(10, floor(log10(value)));
    size_t step = 0;
    while (step + 1 < COUNT_OF(STEPS) && STEPS[step] * power < value) {
        step++;
    }
    return times_round(STEPS[step] * power);
}
