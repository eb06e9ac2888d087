#include "core/sim/sizing.h"

#include "core/extremes.h"

static bool is_unbounded(const Config *config) {
    return config->queue_capacity == QUEUE_UNBOUNDED;
}

bool objective_is_empty(const Objective *objective, const Config *config) {
    return isinf(objective->p99_wait_millis) && isinf(objective->p99_response_millis) &&
           isinf(objective->mean_wait_millis) &&
           (is_unbounded(config) || objective->lost_fraction >= 1);
}

double result_unserved_fraction(const RunResult *result) {
    int64_t unserved = result_lost(result) + result->tally.events[EVENT_CALLER_RAN];
    return (double)unserved / (double)result->tally.submitted;
}

// The most microseconds within the limit. Multiplying alone would make 1.001 ms into 1,000.
static int64_t limit_micros(double millis) {
    if (isinf(millis)) {
        return INT64_MAX;
    }
    int64_t micros = llround(millis * 1000);
    return micros - ((double)micros / 1000 > millis);
}

Miss objective_judge(const Objective *objective, const RunResult *result) {
    if (is_unbounded(&result->setup.scenario.config) && result_is_overloaded(result)) {
        return MISS_OVERLOADED;
    }
    return objective_judge_limits(objective, result);
}

Miss objective_judge_limits(const Objective *objective, const RunResult *result) {
    if (result_unserved_fraction(result) > objective->lost_fraction) {
        return MISS_LOST_FRACTION;
    }
    if (result->wait.p99_micros > result->setup.wait_limit_micros) {
        return MISS_P99_WAIT;
    }
    if (result->wait.mean_millis > objective->mean_wait_millis) {
        return MISS_MEAN_WAIT;
    }
    return result->response.p99_micros > result->setup.response_limit_micros ? MISS_P99_RESPONSE
                                                                             : MISS_NONE;
}

void search_init(Search *search, const Objective *objective, const Scenario *scenario,
                 const Demand *demand) {
    int64_t peak = demand->peak_concurrency;
    *search = (Search){
        .objective = *objective,
        .scenario = *scenario,
        .most_threads = min_of(peak, MAX_CORE_THREADS),
    };
    if (is_unbounded(&scenario->config) && demand->span_micros > 0) {
        Total below_load = (demand->duration_micros - 1) / demand->span_micros;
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

bool search_next(const Search *search, RunSetup *setup) {
    if (is_over(search)) {
        return false;
    }
    *setup = (RunSetup){
        .scenario = search->scenario,
        .wait_limit_micros = limit_micros(search->objective.p99_wait_millis),
        .response_limit_micros = limit_micros(search->objective.p99_response_millis),
    };
    Config *config = &setup->scenario.config;
    config->core_size = config->max_size = search->meeting_threads == 0
                                               ? search->most_threads
                                               : (lower_end(search) + search->meeting_threads) / 2;
    return true;
}

void search_record(Search *search, const RunResult *result) {
    int64_t threads = result->setup.scenario.config.core_size;
    if (objective_judge(&search->objective, result) == MISS_NONE) {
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
