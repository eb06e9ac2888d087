#include "core/scenario/search/score.h"

// A difference this small hardly matters. It also gives a limit of 0 a scale.
static const double SLIGHT[LIMIT_COUNT] = {
    [LIMIT_FAILED_FRACTION] = 0.001,
    [LIMIT_P99_RESPONSE] = 0.001,
    [LIMIT_MEAN_RESPONSE] = 0.001,
    [LIMIT_RECOVERY] = 1,
};

// Each factor of e by which a limit is missed counts as 1, up to this.
static const double WORST_MISS = 7;

double score_shortfall(const ScenarioRun *run) {
    double shortfall = scenario_run_unstable_station(run) != NO_STATION;
    for (int source = 0; source < run->scenario->source_count; source++) {
        for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
            double got = run->sources[source].worst.values[limit] + SLIGHT[limit];
            double allowed = run->scenario->sources[source].objective.limits[limit] + SLIGHT[limit];
            shortfall += got > allowed ? fmin(log(got / allowed), WORST_MISS) : 0;
        }
    }
    return shortfall;
}

// What doubling each kind of station costs, beside using all of a limit. Threads are cheap.
static const double DOUBLING_COSTS[STATION_KIND_COUNT] = {0.1, 0.3, 0.3};

double score_cost(const ScenarioRun *run, const Scenario *before) {
    const Scenario *scenario = run->scenario;
    double cost = 0;
    for (int source = 0; source < scenario->source_count; source++) {
        for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
            double allowed = scenario->sources[source].objective.limits[limit] + SLIGHT[limit];
            cost = fmax(cost, run->sources[source].worst.values[limit] / allowed);
        }
    }
    for (int i = 0; i < scenario->station_count; i++) {
        const Station *station = &scenario->stations[i];
        int old = scenario_find_station(before, station->kind, station->name);
        double growth = old == NO_STATION ? 2 : station->capacity / before->stations[old].capacity;
        cost += DOUBLING_COSTS[station->kind] * log2(fmax(growth, 1));
    }
    return cost;
}
