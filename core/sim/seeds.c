#include "core/sim/seeds.h"

size_t seeds_worth_trying(const Workload *workload, Scale scale) {
    if (!workload_is_random(workload, scale.load_factor)) {
        return 0;
    }
    double tasks = workload_expected_tasks(workload, scale.load_factor);
    return tasks <= 20000 ? MAX_OTHER_SEEDS : tasks <= 200000 ? 4 : 2;
}

double seeds_size_of(const Search *search) {
    return search->meeting_threads > 0 ? (double)search->meeting_threads : INFINITY;
}

// Small pools differ by a thread or two for no deep reason.
static bool is_wide(Interval threads) {
    return threads.high > threads.low + fmax(2, 0.15 * threads.low);
}

SeedRange seeds_range(const OtherSeeds *others, const Search searches[SEARCH_COUNT]) {
    SeedRange range = {.seeds = 1};
    for (size_t search = 0; search < SEARCH_COUNT; search++) {
        double own = seeds_size_of(&searches[search]);
        range.threads[search] = (Interval){own, own};
    }
    for (size_t seed = 0; seed < others->count; seed++) {
        const double *threads = others->threads[seed];
        if (isnan(threads[SEARCH_AS_GIVEN]) || isnan(threads[SEARCH_IF_SLOWER])) {
            continue;
        }
        range.seeds++;
        for (size_t search = 0; search < SEARCH_COUNT; search++) {
            range.threads[search].low = fmin(range.threads[search].low, threads[search]);
            range.threads[search].high = fmax(range.threads[search].high, threads[search]);
        }
    }
    bool is_headroom_used_up = range.seeds > 1 && range.threads[SEARCH_AS_GIVEN].high >
                                                      seeds_size_of(&searches[SEARCH_IF_SLOWER]);
    range.is_wide = is_wide(range.threads[SEARCH_AS_GIVEN]) ||
                    is_wide(range.threads[SEARCH_IF_SLOWER]) || is_headroom_used_up;
    return range;
}
