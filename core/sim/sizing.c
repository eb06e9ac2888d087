#include "core/sim/sizing.h"

#include "core/base/minmax.h"

void search_init(Search *search, const Objective *objective, const RunConfig *run_config,
                 const Demand *demand) {
    int64_t peak = demand->peak_concurrency;
    *search = (Search){
        .objective = *objective,
        .run_config = *run_config,
        .most_threads = min_of(peak, MAX_CORE_THREADS),
    };
    if (run_config->config.queue_capacity == QUEUE_UNBOUNDED && demand->span_micros > 0) {
        MicrosSum below_load = (demand->duration_micros - 1) / demand->span_micros;
        search->overloaded_threads = below_load < peak ? (int64_t)below_load : peak - 1;
    }
}

static int64_t lower_end(const Search *search) {
    return max_of(search->missing_threads, search->overloaded_threads);
}

static bool is_over(const Search *search) {
    return search->missing_threads == search->most_threads ||
           search->missing_threads + 1 == search->meeting_threads;
}

static int64_t next_size(const Search *search) {
    int64_t likely = search->likely_threads;
    int64_t lower = lower_end(search);
    int64_t upper = search->meeting_threads;
    if (upper == 0 && likely == 0) {
        return search->most_threads;
    }
    if (upper == 0) {
        int64_t step = search->missing_threads == 0 ? 1 : max_of(lower - likely, 0) + 1;
        return min_of(max_of(likely, lower + step), search->most_threads);
    }
    int64_t middle = (lower + upper) / 2;
    if (likely > 0 && search->missing_threads == 0) {
        return max_of(upper - max_of(likely - upper, 0) - 1, middle);
    }
    return middle;
}

bool search_next(const Search *search, RunSetup *setup) {
    if (is_over(search)) {
        return false;
    }
    *setup = objective_run_setup(&search->objective, &search->run_config);
    Config *config = &setup->run_config.config;
    config->core_size = config->max_size = next_size(search);
    return true;
}

void search_record(Search *search, const RunResult *result) {
    int64_t threads = result->setup.run_config.config.core_size;
    if (objective_judge(&search->objective, result) == VIOLATION_NONE) {
        search->meeting_threads = threads;
        search->meeting = *result;
    } else {
        search->missing_threads = threads;
        search->missing = *result;
    }
}

double search_runs_left(const Search *search) {
    if (is_over(search)) {
        return 0;
    }
    int64_t upper_end =
        search->meeting_threads > 0 ? search->meeting_threads : search->most_threads;
    return 1 + log2(fmax((double)(upper_end - lower_end(search)), 1));
}

double search_lasting_threads(const Search *search) {
    double least = run_is_overloaded(&search->meeting) ? (double)search->meeting_threads + 1 : 1;
    return fmax(demand_lasting_threads(&search->meeting.demand), least);
}
