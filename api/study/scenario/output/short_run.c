// The ways in which a run can be too short for its figures. Only the first one found is told.
#include <inttypes.h>

#include "api/study/scenario/output/summary.h"
#include "api/study/scenario/output/warnings.h"
#include "core/scenario/structure.h"

// A share that rests on fewer than ten requests is mostly chance.
enum { ENOUGH_FOR_P99 = 1000, RESPONSES_TO_SETTLE = 10 };

// The ratio of an interval's ends, where it reaches a quarter of its figure to each side.
static const double WIDE_INTERVAL = 1.25 / 0.75;

// A wide interval does no harm if all of it is on one side of the limit.
static bool is_uncertain(const ScenarioRun *run, int source, Limit limit) {
    const SourceObjective *objective = &run->scenario->sources[source].objective;
    Interval interval = run->sources[source].intervals[limit];
    double allowed = objective->limits[limit];
    bool matters = objective->is_given ? interval.low <= allowed && allowed <= interval.high
                                       : limit == LIMIT_P99_RESPONSE;
    return matters && interval.high > WIDE_INTERVAL * interval.low;
}

static bool warn_of_wide_interval(Warnings *warnings, const ScenarioRun *run, int source) {
    for (Limit limit = LIMIT_P99_RESPONSE; limit <= LIMIT_MEAN_RESPONSE; limit++) {
        Interval interval = run->sources[source].intervals[limit];
        if (is_uncertain(run, source, limit)) {
            warnings_add(warnings, "SHORT_TRACE",
                         "The %s response of sources.%s could be anywhere from %s to %s, or more: "
                         "the replications differ that much. Raise seconds.",
                         limit == LIMIT_P99_RESPONSE ? "p99" : "mean",
                         run->scenario->sources[source].name, text_micros(interval.low * 1000).text,
                         text_micros(interval.high * 1000).text);
            return true;
        }
    }
    return false;
}

static bool has_rate_source(const Scenario *scenario, int station) {
    Structure structure;
    structure_init(&structure, scenario);
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        if (source->kind == SOURCE_RATE &&
            station_set_has(&structure.reached[source->caller.task], station)) {
            return true;
        }
    }
    return false;
}

// At a load of r, a queue forgets its empty start after about 1 / (1 - r)^2 tasks. A run that is
// not much longer shows waits that are too short, and intervals that are too narrow.
static bool warn_of_unsettled_queue(Warnings *warnings, const ScenarioRun *run) {
    const double spans_to_settle = 50;
    if (run->bottleneck == NO_STATION || !scenario_run_meets_objective(run)) {
        return false;
    }
    const StationResult *result = &run->stations[run->bottleneck];
    const StationCounts *counts = &run->totals.stations[run->bottleneck];
    double tasks = (double)counts->counts[COUNT_STARTED] / run->scenario->replications;
    double p99_micros = (double)run->sources[summary_slowest_source(run)].response.p99_micros;
    if (result->load >= 1 || tasks * pow(1 - result->load, 2) >= spans_to_settle ||
        (double)result->wait.p99_micros < 0.25 * p99_micros || counts->shed > 0 ||
        !has_rate_source(run->scenario, run->bottleneck)) {
        return false;
    }
    warnings_add(warnings, "SHORT_TRACE",
                 "%s is %s full, and then its queue takes long to settle. A longer run would "
                 "probably show longer waits, so raise seconds.",
                 text_station(run->scenario, run->bottleneck).text,
                 text_percent(result->load).text);
    return true;
}

// By the rule of three, n requests with no failure only show that the share is under 3 / n.
static bool warn_of_rare_failures(Warnings *warnings, const ScenarioRun *run, int index) {
    const Source *source = &run->scenario->sources[index];
    double allowed = source->objective.limits[LIMIT_FAILED_FRACTION];
    double requests = (double)run->totals.sources[index].requests;
    if (allowed == 0 || requests * allowed >= 3 || !scenario_run_meets_objective(run)) {
        return false;
    }
    warnings_add(
        warnings, "SHORT_TRACE",
        "sources.%s has %s requests in all, and it takes %s to show that failedFraction is "
        "under %.15g. Raise seconds.",
        source->name, text_number(requests).text, text_number(3 / allowed).text, allowed);
    return true;
}

static double longest_mean_step_micros(const Scenario *scenario) {
    double longest = 0;
    for (const Step *step = scenario->steps; step < scenario->steps + scenario->step_count;
         step++) {
        longest = fmax(longest, step->chance > 0 ? step->moments.mean * step->times : 0);
    }
    return longest * scenario->duration_factor;
}

// Long tasks that are rare, or that no caller waits for, hardly show in the mean response. Yet they
// take as long as they last to fill a station.
static bool warn_of_long_steps(Warnings *warnings, const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    double step_micros = longest_mean_step_micros(scenario);
    if (step_micros * RESPONSES_TO_SETTLE <= (double)scenario->end_micros ||
        !scenario_run_meets_objective(run)) {
        return false;
    }
    for (int i = 0; i < scenario->station_count; i++) {
        const StationResult *result = &run->stations[i];
        if (result->load > 0.5 && result->utilization < 0.9 * fmin(result->load, 1) &&
            run->totals.stations[i].shed == 0 && has_rate_source(scenario, i)) {
            warnings_add(warnings, "SHORT_TRACE",
                         "%s is %s full in this run, and would settle at %s, because a step takes "
                         "%s. So the figures are too good: raise seconds and warmupSeconds.",
                         text_station(scenario, i).text, text_percent(result->utilization).text,
                         text_percent(result->load).text, text_micros(step_micros).text);
            return true;
        }
    }
    return false;
}

// Every user begins with a whole think time. By renewal theory, that costs each of them
// (1 - variance / mean^2) / 2 requests, which is none only for exponential times.
static bool warn_of_late_users(Warnings *warnings, const Scenario *scenario, const Source *source) {
    const double noticeable = 0.05;
    Moments think = source->kind == SOURCE_USERS ? durations_moments(&source->think) : (Moments){0};
    if (think.mean <= (double)scenario->warmup_micros ||
        (think.mean - think.variance / think.mean) / 2 <=
            noticeable * (double)scenario->end_micros) {
        return false;
    }
    warnings_add(
        warnings, "SHORT_TRACE",
        "The users of sources.%s think for %s before their first request, so %s of traffic "
        "has too few requests. Raise seconds and warmupSeconds.",
        source->name, text_micros(think.mean).text, text_micros((double)scenario->end_micros).text);
    return true;
}

void scenario_warn_of_short_run(Warnings *warnings, const ScenarioRun *run) {
    if (run->deadlocked_replications > 0 || warn_of_long_steps(warnings, run) ||
        warn_of_unsettled_queue(warnings, run)) {
        return;
    }
    const Scenario *scenario = run->scenario;
    for (int i = 0; i < scenario->source_count; i++) {
        const Source *source = &scenario->sources[i];
        int64_t requests = run->totals.sources[i].requests;
        double mean_micros = run->sources[i].response.mean_millis * 1000;
        if (requests < ENOUGH_FOR_P99) {
            warnings_add(warnings, "SHORT_TRACE",
                         "sources.%s has %" PRId64
                         " requests in all, and a p99 needs %d or more. Other traffic of the same "
                         "kind could give quite different figures, so raise seconds.",
                         source->name, requests, ENOUGH_FOR_P99);
            return;
        }
        if (warn_of_late_users(warnings, scenario, source) ||
            warn_of_rare_failures(warnings, run, i)) {
            return;
        }
        if (source->kind != SOURCE_LISTED &&
            mean_micros * RESPONSES_TO_SETTLE > (double)scenario->end_micros &&
            scenario_run_unstable_station(run) == NO_STATION) {
            warnings_add(warnings, "SHORT_TRACE",
                         "A request of sources.%s takes %s on average, so %s of traffic is too "
                         "short for the queues to settle. Raise seconds.",
                         source->name, text_micros(mean_micros).text,
                         text_micros((double)scenario->end_micros).text);
            return;
        }
        if (scenario_run_unstable_station(run) == NO_STATION &&
            run->unrecovered_replications == 0 && warn_of_wide_interval(warnings, run, i)) {
            return;
        }
    }
}
