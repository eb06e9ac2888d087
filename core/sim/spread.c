#include "core/sim/spread.h"

double mean_millis(Total total_micros, int64_t count) {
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

Spread histogram_spread(const Histogram *histogram, int64_t count) {
    Ranking ranking = {.histogram = histogram, .count = count};
    Spread spread = {.mean_millis = mean_millis(histogram->total_micros, count)};
    spread.p50_micros = percentile(&ranking, 500);
    spread.p90_micros = percentile(&ranking, 900);
    spread.p99_micros = percentile(&ranking, 990);
    spread.p999_micros = percentile(&ranking, 999);
    spread.max_micros = percentile(&ranking, 1000);
    return spread;
}
