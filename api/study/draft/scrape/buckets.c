// A bucket does not say where its times lie within it, but the endpoint's total time does, for all
// buckets together. So the times lean towards one end of each bucket, as far as that total asks.
#include "api/study/draft/scrape/buckets.h"

#include <math.h>

#include "api/base/clock.h"

enum { POINTS_A_BUCKET = 16, MAX_ENDPOINT_BUCKETS = 512 };

// A scrape reads its series one by one, while requests go on ending.
static const double COUNT_TOLERANCE = 0.02;

// Past this, removing a wait would mostly enlarge the noise.
static const double HIGHEST_CHANCE = 0.7;

typedef struct {
    double low_micros;
    double high_micros;
    double count;
} Bucket;

// Sums the series of each bound, which differ in status and the like. Returns 0 if counts fall.
static size_t collect(const Series *series, size_t count, double requests, Bucket *buckets) {
    size_t found = 0;
    double below = 0;
    double low_micros = 0;
    for (size_t i = 0; i < count;) {
        double up_to = series[i].up_to;
        double cumulative = 0;
        for (; i < count && series[i].up_to == up_to; i++) {
            cumulative += series[i].values[0];
        }
        if (cumulative < below - COUNT_TOLERANCE * requests || found == MAX_ENDPOINT_BUCKETS) {
            return 0;
        }
        if (cumulative > below) {
            buckets[found++] = (Bucket){low_micros, up_to * MICROS_PER_SECOND, cumulative - below};
            below = cumulative;
        }
        low_micros = up_to * MICROS_PER_SECOND;
    }
    return fabs(below - requests) <= COUNT_TOLERANCE * requests ? found : 0;
}

// The last bucket may have no end. It gets the time that the middles of the others leave over.
static void close_last(Bucket *buckets, size_t count, double total_micros) {
    Bucket *last = &buckets[count - 1];
    for (const Bucket *bucket = buckets; bucket < last; bucket++) {
        total_micros -= bucket->count * (bucket->low_micros + bucket->high_micros) / 2;
    }
    if (isinf(last->high_micros)) {
        last->high_micros =
            fmax(2 * total_micros / last->count - last->low_micros, 1.5 * last->low_micros);
    }
}

// Where the mean lies within each bucket, from 0 to 1 if the total is possible.
static double find_lean(const Bucket *buckets, size_t count, double total_micros) {
    double least = 0;
    double room = 0;
    for (const Bucket *bucket = buckets; bucket < buckets + count; bucket++) {
        least += bucket->count * bucket->low_micros;
        room += bucket->count * (bucket->high_micros - bucket->low_micros);
    }
    return (total_micros - least) / room;
}

double buckets_add(const Series *series, size_t count, const TraceEndpoint *endpoint,
                   TimeBins *bins) {
    Bucket buckets[MAX_ENDPOINT_BUCKETS];
    size_t found = collect(series, count, (double)endpoint->tasks, buckets);
    if (found == 0 || (found == 1 && buckets[0].low_micros == 0)) {
        return 0;
    }
    close_last(buckets, found, endpoint->total_micros);
    double lean = find_lean(buckets, found, endpoint->total_micros);
    if (!(lean > -0.1 && lean < 1.1)) {
        return 0;
    }
    lean = fmin(fmax(lean, 0.02), 0.98);
    double vague = 0;
    for (const Bucket *bucket = buckets; bucket < buckets + found; bucket++) {
        double width = bucket->high_micros - bucket->low_micros;
        for (int i = 0; i < POINTS_A_BUCKET; i++) {
            double along = pow((i + 0.5) / POINTS_A_BUCKET, 1 / lean - 1);
            time_bins_add(bins, bucket->low_micros + along * width,
                          bucket->count / POINTS_A_BUCKET);
        }
        vague += width > bucket->low_micros ? bucket->count : 0;
    }
    return vague;
}

// Such a wait is exponential, and the sum of a time and that can be undone exactly. The times
// without it that are up to t are those that were recorded so, and a share of the same ones again,
// which fades with their distance from t.
void buckets_remove_wait(TimeBins *bins, double chance, double mean_micros) {
    chance = fmin(chance, HIGHEST_CHANCE);
    if (chance * bins->count < 1 || mean_micros <= 0) {
        return;
    }
    double fading = chance / (1 - chance) / mean_micros;
    double recorded = 0;
    double faded = 0;
    double kept = 0;
    double last_micros = 0;
    bins->total_micros = 0;
    for (TimeBin *bin = bins->bins; bin < bins->bins + TIME_BIN_COUNT; bin++) {
        if (bin->count == 0) {
            continue;
        }
        double micros = bin->total_micros / bin->count;
        recorded += bin->count;
        faded = faded * exp(fading * (last_micros - bin->most_micros)) +
                bin->count * exp(fading * fmin(micros - bin->most_micros, 0));
        last_micros = bin->most_micros;
        double below = fmin(recorded + chance / (1 - chance) * faded, bins->count);
        bin->count = fmax(below - kept, 0);
        bin->total_micros = bin->count * micros;
        kept += bin->count;
        bins->total_micros += bin->total_micros;
    }
}
