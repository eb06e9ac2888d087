#include "core/base/histogram.h"

#include <assert.h>
#include <math.h>

#include "core/base/minmax.h"

void histogram_merge(Histogram *total, const Histogram *part) {
    assert(total->limit_micros == part->limit_micros);
    total->over_limit += part->over_limit;
    total->total_micros += part->total_micros;
    for (int i = 0; i < BIN_COUNT; i++) {
        total->bins[i].count += part->bins[i].count;
        total->bins[i].largest_micros =
            max_of(total->bins[i].largest_micros, part->bins[i].largest_micros);
    }
}

// Multiplying alone would make 1.001 ms into 1,000.
int64_t histogram_limit_micros(double millis) {
    if (isinf(millis)) {
        return INT64_MAX;
    }
    int64_t micros = llround(millis * 1000);
    return micros - ((double)micros / 1000 > millis);
}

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
