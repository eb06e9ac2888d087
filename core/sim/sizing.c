#include "core/sim/sizing.h"

#include "core/base/minmax.h"

static bool is_unbounded(const Config *config) {
    return config->queue_capacity == QUEUE_UNBOUNDED;
}

bool objective_is_empty(const Objective *objective, const Config *config) {
    return isinf(objective->p99_wait_millis) && isinf(objective->p99_response_millis) &&
           isinf(objective->mean_wait_millis) &&
           (is_unbounded(config) || objective->lost_fraction >= 1);
}

double run_unserved_fraction(const RunResult *result) {
    int64_t unserved = run_lost(result) + result->counters.events[EVENT_CALLER_RAN];
    return (double)unserved / (double)result->counters.submitted;
}

Violation objective_judge(const Objective *objective, const RunResult *result) {
    if (is_unbounded(&result->setup.run_config.config) && run_is_overloaded(result)) {
        return VIOLATION_OVERLOADED;
    }
    return objective_judge_limits(objective, result);
}

Violation objective_judge_limits(const Objective *objective, const RunResult *result) {
    if (run_unserved_fraction(result) > objective->lost_fraction) {
        return VIOLATION_LOST_FRACTION;
    }
    if (result->wait.p99_micros > result->setup.wait_limit_micros) {
        return VIOLATION_P99_WAIT;
    }
    if (result->wait.mean_millis > objective->mean_wait_millis) {
        return VIOLATION_MEAN_WAIT;
    }
    return result->response.p99_micros > result->setup.response_limit_micros
               ? VIOLATION_P99_RESPONSE
               : VIOLATION_NONE;
}

void search_init(Search *search, const Objective *objective, const RunConfig *run_config,
                 const Demand *demand) {
    int64_t peak = demand->peak_concurrency;
    *search = (Search){
        .objective = *objective,
        .run_config = *run_config,
        .most_threads = min_of(peak, MAX_CORE_THREADS),
    };
    if (is_unbounded(&run_config->config) && demand->span_micros > 0) {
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

bool search_next(const Search *search, RunSetup *setup) {
    if (is_over(search)) {
        return false;
    }
    *setup = (RunSetup){
        .run_config = search->run_config,
        .wait_limit_micros = histogram_limit_micros(search->objective.p99_wait_millis),
        .response_limit_micros = histogram_limit_micros(search->objective.p99_response_millis),
    };
    Config *config = &setup->run_config.config;
    config->core_size = config->max_size = search->meeting_threads == 0
                                               ? search->most_threads
                                               : (lower_end(search) + search->meeting_threads) / 2;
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
