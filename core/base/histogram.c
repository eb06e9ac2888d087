#include "core/base/histogram.h"

#include <assert.h>

double histogram_mean_millis(MicrosSum total_micros, int64_t count) {
    return count > 0 ? (double)total_micros / (1000 * (double)count) : 0;
}

// Walks the bins once, for rising ranks.
typedef struct {
    const Histogram *histogram;
    int64_t count;
    int bin;
    int64_t before_bin;
} Ranking;

static int64_t percentile(Ranking *ranking, int64_t per_mille) {
    const Histogram *histogram = ranking->histogram;
    int64_t rank = (ranking->count * per_mille + 999) / 1000;
    while (ranking->before_bin + histogram->bins[ranking->bin].count < rank) {
        ranking->before_bin += histogram->bins[ranking->bin++].count;
    }
    int64_t at_most = histogram->bins[ranking->bin].largest_micros;
    int64_t limit = histogram->limit_micros;
    return rank <= ranking->count - histogram->over_limit && at_most > limit ? limit : at_most;
}

Percentiles histogram_percentiles(const Histogram *histogram, int64_t count) {
    assert(count >= 0);
    Ranking ranking = {.histogram = histogram, .count = count};
    Percentiles percentiles = {.mean_millis =
                                   histogram_mean_millis(histogram->total_micros, count)};
    percentiles.p50_micros = percentile(&ranking, 500);
    percentiles.p90_micros = percentile(&ranking, 900);
    percentiles.p99_micros = percentile(&ranking, 990);
    percentiles.p999_micros = percentile(&ranking, 999);
    percentiles.max_micros = percentile(&ranking, 1000);
    return percentiles;
}
