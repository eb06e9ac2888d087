// There are two tests. Arithmetic finds a slight overload, which chance can hide in a short run.
// The trend finds what arithmetic cannot: retries, and threads that wait for something else.
#include "core/scenario/stability.h"

#include "core/scenario/load.h"

// Steady growth from zero makes the last quarter's queue 2.3 times the second's.
static const double CLEAR_GROWTH = 1.25;

static const double ROUNDING = 1e-9;

static bool sheds_load(const Measurements *totals, const StationSet *stations) {
    for (int i = 0; i < totals->scenario->station_count; i++) {
        if (totals->stations[i].shed > 0 && station_set_has(stations, i)) {
            return true;
        }
    }
    return false;
}

// The rate that the source keeps up both on average and at its end. A list is a one-off.
static double lasting_rate(const Scenario *scenario, const Source *source) {
    if (source->kind != SOURCE_RATE) {
        return 0;
    }
    int64_t end = scenario->end_micros;
    int64_t last = end / 100 + 1;
    return SECOND_MICROS *
           fmin(scenario_expected_arrivals(scenario, source, 0, end) / (double)end,
                scenario_expected_arrivals(scenario, source, end - last, end) / (double)last);
}

static bool is_overloaded(const Measurements *totals, const Load *load, int station) {

    bool has_queue = totals->stations[station].last_queue > 0;
    return load->shares[station] > (has_queue ? 1 - ROUNDING : 1 + ROUNDING);
}

// Users who wait for all the work that they cause can only have so much of it under way.
static bool has_bounded_work(const Scenario *scenario) {
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        if (source->kind != SOURCE_USERS || source->caller.timeout_micros != NEVER) {
            return false;
        }
    }
    for (const Step *step = scenario->steps; step < scenario->steps + scenario->step_count;
         step++) {
        if (step->kind == STEP_SUBMIT ||
            (step->kind == STEP_CALL && step->caller.timeout_micros != NEVER)) {
            return false;
        }
    }
    return true;
}

// It got more work than it could do in the time, turned none away, and its queue is still rising.
static bool trends_up(const Measurements *totals, int index) {
    const Scenario *scenario = totals->scenario;
    const Station *station = &scenario->stations[index];
    const StationCounts *counts = &totals->stations[index];
    double units = station->kind == STATION_POOL ? (double)counts->largest_size : station->capacity;
    double micros = (double)scenario->end_micros;
    double last_quarter = (double)counts->queued_micros[QUARTERS - 1];
    return (double)counts->all_busy_micros > units * micros * scenario->replications &&
           counts->shed_lately == 0 &&
           last_quarter > CLEAR_GROWTH * (double)counts->queued_micros[1] &&
           last_quarter > (double)counts->queued_micros[2] &&
           (double)counts->last_queue * micros / QUARTERS > last_quarter;
}

StationSet stability_growing_queues(const Measurements *totals, const Structure *structure) {
    const Scenario *scenario = totals->scenario;
    StationSet growing = {0};
    if (has_bounded_work(scenario)) {
        return growing;
    }
    double rates[MAX_SOURCES];
    for (int i = 0; i < scenario->source_count; i++) {
        // Arithmetic cannot tell how much is left of traffic that is partly turned away.
        const Source *source = &scenario->sources[i];
        bool is_shed = sheds_load(totals, &structure->reached[source->caller.task]);
        rates[i] = is_shed ? 0 : lasting_rate(scenario, source);
    }
    Load load = load_estimate(scenario, rates, NO_INCIDENTS, true);
    for (int i = 0; i < scenario->station_count; i++) {
        if (is_overloaded(totals, &load, i) || trends_up(totals, i)) {
            station_set_add(&growing, i);
        }
    }
    return growing;
}

// The requests of the sources that use one station.
typedef struct {
    double count;
    double failed;
    double allowed; // the share that may fail, by the loosest objective
} Requests;

static Requests requests_at(const Measurements *totals, const Structure *structure, int station) {
    Requests requests = {0};
    for (int i = 0; i < totals->scenario->source_count; i++) {
        const Source *source = &totals->scenario->sources[i];
        const SourceCounts *counts = &totals->sources[i];
        if (station_set_has(&structure->reached[source->caller.task], station)) {
            requests.count += (double)counts->requests;
            requests.failed += (double)(counts->requests - counts->outcomes[FAILURE_NONE]);
            requests.allowed =
                fmax(requests.allowed, source->objective.limits[LIMIT_FAILED_FRACTION]);
        }
    }
    return requests;
}

// Both signs are needed. The lost share of the work is not that of the requests if the large ones
// fail, and a queue that filled in the warm-up hides nothing.
int stability_deferred_failures(const Measurements *totals, const Structure *structure) {
    const Scenario *scenario = totals->scenario;
    double rates[MAX_SOURCES];
    for (int i = 0; i < scenario->source_count; i++) {
        rates[i] = lasting_rate(scenario, &scenario->sources[i]);
    }
    Load load = load_estimate(scenario, rates, NO_INCIDENTS, true);
    int station = load_highest(&load, scenario);
    if (station == NO_STATION) {
        return NO_STATION;
    }
    double backlog = 0;
    for (int i = 0; i < scenario->station_count; i++) {
        backlog += (double)totals->stations[i].last_queue;
    }
    Requests requests = requests_at(totals, structure, station);
    bool loses_too_much_work = 1 - 1 / load.shares[station] > requests.allowed + ROUNDING;
    return loses_too_much_work && requests.failed + backlog > requests.allowed * requests.count
               ? station
               : NO_STATION;
}
