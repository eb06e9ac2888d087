#include "core/sim/objective.h"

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

RunSetup objective_run_setup(const Objective *objective, const RunConfig *run_config) {
    return (RunSetup){
        .run_config = *run_config,
        .wait_limit_micros = histogram_limit_micros(objective->p99_wait_millis),
        .response_limit_micros = histogram_limit_micros(objective->p99_response_millis),
    };
}

// In the long run, an overloaded pool turns away the share of the load that it has no threads for.
bool objective_is_outgrown(const Objective *objective, const RunResult *result) {
    if (!run_is_overloaded(result)) {
        return false;
    }
    double served = (double)run_reachable_size(result) / demand_offered_load(&result->demand);
    return is_unbounded(&result->setup.run_config.config) || 1 - served > objective->lost_fraction;
}

static RunMisses find_misses(const Objective *objective, const RunResult *result,
                             bool is_overloaded) {
    double unserved = run_unserved_fraction(result);
    const struct {
        bool is_missed;
        RunMiss miss;
    } checks[] = {
        {is_overloaded,
         {VIOLATION_OVERLOADED, (double)run_reachable_size(result),
          demand_offered_load(&result->demand)}},
        {unserved > objective->lost_fraction,
         {VIOLATION_LOST_FRACTION, objective->lost_fraction, unserved}},
        {result->wait.p99_micros > result->setup.wait_limit_micros,
         {VIOLATION_P99_WAIT, objective->p99_wait_millis, (double)result->wait.p99_micros / 1000}},
        {result->wait.mean_millis > objective->mean_wait_millis,
         {VIOLATION_MEAN_WAIT, objective->mean_wait_millis, result->wait.mean_millis}},
        {result->response.p99_micros > result->setup.response_limit_micros,
         {VIOLATION_P99_RESPONSE, objective->p99_response_millis,
          (double)result->response.p99_micros / 1000}},
    };
    RunMisses misses = {0};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (checks[i].is_missed) {
            misses.items[misses.count++] = checks[i].miss;
        }
    }
    return misses;
}

RunMisses objective_misses(const Objective *objective, const RunResult *result) {
    return find_misses(objective, result, objective_is_outgrown(objective, result));
}

RunMiss objective_first_miss(const Objective *objective, const RunResult *result) {
    bool only_grows = is_unbounded(&result->setup.run_config.config) && run_is_overloaded(result);
    return find_misses(objective, result, only_grows).items[0];
}

Violation objective_judge(const Objective *objective, const RunResult *result) {
    return objective_first_miss(objective, result).violation;
}

Violation objective_judge_limits(const Objective *objective, const RunResult *result) {
    return find_misses(objective, result, false).items[0].violation;
}
