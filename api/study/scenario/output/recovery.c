#include "api/study/scenario/output/recovery.h"

#include "api/study/scenario/output/text.h"

enum { FEW_A_SECOND = 10, LEAST_WATCHED_MICROS = 10 * SECOND_MICROS };

static bool has_stray_failures(const ScenarioRun *run, const SourceCounts *counts) {
    const double minority = 0.25;
    double failed = source_counts_failed_fraction(counts);
    return scenario_run_per_second(run, counts->requests) < FEW_A_SECOND && failed < minority &&
           scenario_run_unstable_station(run) == NO_STATION;
}

// With no retries, and room for the usual traffic, a backlog only takes time to clear.
static bool clears_backlog(const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    for (int i = 0; i < scenario->source_count; i++) {
        if (scenario->sources[i].caller.retries > 0 || scenario->sources[i].kind == SOURCE_USERS) {
            return false;
        }
    }
    for (int i = 0; i < scenario->step_count; i++) {
        if (scenario->steps[i].caller.retries > 0) {
            return false;
        }
    }
    for (int i = 0; i < scenario->station_count; i++) {
        if (run->stations[i].load >= 1) {
            return false;
        }
    }
    return run->deadlock_risk.station == NO_STATION;
}

static double failing_end_micros(const ScenarioRun *run) {
    return fmin((double)scenario_disturbance_end(run->scenario) +
                    run->recovery_seconds * SECOND_MICROS,
                (double)run->scenario->end_micros);
}

// The last requests make their last attempts when no new ones come, so they succeed in any case.
static bool recovers_at_end(const ScenarioRun *run) {
    for (int i = 0; i < run->scenario->source_count; i++) {
        const SourceCounts *counts = &run->totals.sources[i];
        if (counts->attempts > counts->requests &&
            failing_end_micros(run) + (double)run->sources[i].response.p99_micros >=
                (double)run->scenario->end_micros) {
            return true;
        }
    }
    return false;
}

Recovery recovery_of(const ScenarioRun *run) {
    SourceCounts counts = scenario_run_counts(run);
    if (run->recovery_seconds == 0) {
        return RECOVERY_CLEAR;
    }
    if (has_stray_failures(run, &counts)) {
        return RECOVERY_BY_CHANCE;
    }
    if (run->unrecovered_replications == 0) {
        return recovers_at_end(run) ? RECOVERY_AT_END : RECOVERY_CLEAR;
    }
    int64_t over_micros = scenario_disturbance_end(run->scenario);
    bool is_early = run->scenario->end_micros - over_micros < LEAST_WATCHED_MICROS;
    return over_micros >= 0 && (is_early || clears_backlog(run)) ? RECOVERY_NOT_YET
                                                                 : RECOVERY_NEVER;
}

bool recovery_is_missing(const ScenarioRun *run) {
    return recovery_of(run) >= RECOVERY_AT_END;
}

static bool ends_an_incident(const Scenario *scenario, int64_t micros) {
    for (int i = 0; i < scenario->incident_count; i++) {
        if (scenario->incidents[i].end_micros == micros) {
            return true;
        }
    }
    return false;
}

void recovery_add_failure(Buffer *text, const ScenarioRun *run) {
    static const char *const VERDICTS[] = {[RECOVERY_AT_END] = "may never recover",
                                           [RECOVERY_NOT_YET] = "is still failing at the end",
                                           [RECOVERY_NEVER] = "never recovers"};
    const Scenario *scenario = run->scenario;
    int64_t over_micros = scenario_disturbance_end(scenario);
    buffer_printf(text, "the service %s", VERDICTS[recovery_of(run)]);
    if (run->unrecovered_replications > 0 &&
        run->unrecovered_replications < scenario->replications) {
        buffer_printf(text, " in %d of %d replications", run->unrecovered_replications,
                      scenario->replications);
    }
    buffer_add(text, ":");
    if (over_micros >= 0 && over_micros < scenario->end_micros) {
        buffer_printf(text, " the %s ends at %s, but",
                      ends_an_incident(scenario, over_micros) ? "incident" : "spike",
                      text_micros((double)over_micros).text);
    }
    buffer_printf(text, " most requests still fail at %s, and %s fail in all",
                  text_micros(failing_end_micros(run)).text,
                  text_percent(scenario_run_failed_fraction(run)).text);
}

static void warn_of_lasting_failure(Warnings *warnings, const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    int64_t over_micros = scenario_disturbance_end(scenario);
    warnings_add(
        warnings, "NEVER_RECOVERS",
        "Most requests still fail in the last second of the traffic, in %d of %d replications.",
        run->unrecovered_replications, scenario->replications);
    if (over_micros >= scenario->end_micros) {
        warnings_append(warnings, " An incident lasts that long.");
    } else if (over_micros >= 0) {
        warnings_append(warnings, " That is %s after the last incident or spike has ended.",
                        text_micros((double)(scenario->end_micros - over_micros)).text);
    }
    if (recovery_of(run) == RECOVERY_NOT_YET) {
        warnings_append(warnings, " It may recover later, so raise seconds.");
    }
}

static void warn_of_chance(Warnings *warnings, const char *section, const char *name) {
    warnings_add(warnings, "RECOVERY_UNCLEAR",
                 "%s%s has under %d requests a second, so one or two stray failures make a second "
                 "count as failing, and recoverySeconds may be far too high. Go by failedFraction.",
                 section, name, FEW_A_SECOND);
}

// Incidents, and phases that are clearly faster than their source's average.
typedef struct {
    int count;
    double seconds;
} Disturbances;

static void add_spikes(Disturbances *found, const Scenario *scenario, const Source *source) {
    const double clearly = 1.25;
    double end_seconds = (double)scenario->end_micros / SECOND_MICROS;
    double average = scenario_expected_arrivals(scenario, source, 0, scenario->end_micros) /
                     scenario->load_factor / end_seconds;
    double start = 0;
    bool was_fast = false;
    for (size_t i = 0; i < source->arrivals.phase_count && start < end_seconds; i++) {
        const RatePhase *phase = &source->arrivals.phases[i];
        bool is_fast = phase->rate_per_second > clearly * average;
        found->count += is_fast && !was_fast;
        found->seconds += is_fast ? phase->seconds : 0;
        was_fast = is_fast;
        start += phase->seconds;
    }
}

static Disturbances disturbances_of(const Scenario *scenario) {
    Disturbances found = {0};
    for (int i = 0; i < scenario->incident_count; i++) {
        const Incident *incident = &scenario->incidents[i];
        if (incident->start_micros < scenario->end_micros) {
            found.count++;
            found.seconds +=
                (double)(incident->end_micros - incident->start_micros) / SECOND_MICROS;
        }
    }
    for (int i = 0; i < scenario->source_count; i++) {
        if (scenario->sources[i].arrivals.phase_count > 0) {
            add_spikes(&found, scenario, &scenario->sources[i]);
        }
    }
    return found;
}

// recoverySeconds counts from the last disturbance, however slight, so it misses an earlier outage.
static bool has_earlier_outage(const ScenarioRun *run, int index) {
    const double partial_seconds = 2; // one at each end of a disturbance
    const Source *source = &run->scenario->sources[index];
    double failing = (double)run->sources[index].failing_seconds;
    double allowed = source->objective.limits[LIMIT_RECOVERY];
    if (failing <= allowed || !scenario_run_meets_objective(run) ||
        has_stray_failures(run, &run->totals.sources[index])) {
        return false;
    }
    Disturbances all = disturbances_of(run->scenario);
    return all.count > 0 && failing > all.seconds + all.count * (allowed + partial_seconds);
}

// -1 if there is none.
static int source_with_earlier_outage(const ScenarioRun *run) {
    for (int i = 0; i < run->scenario->source_count; i++) {
        if (has_earlier_outage(run, i)) {
            return i;
        }
    }
    return -1;
}

bool recovery_hides_outage(const ScenarioRun *run) {
    return source_with_earlier_outage(run) >= 0;
}

static void warn_of_earlier_outage(Warnings *warnings, const ScenarioRun *run) {
    int index = source_with_earlier_outage(run);
    if (index < 0) {
        return;
    }
    warnings_add(
        warnings, "FAILURE_HIDDEN",
        "Most requests of sources.%s fail for %s in all, though incidents and spikes last "
        "%s. recoverySeconds leaves that out, as it counts from %s, where the last "
        "incident ends or the rate last falls. Try one incident at a time, at a steady rate.",
        run->scenario->sources[index].name,
        text_micros((double)run->sources[index].failing_seconds * SECOND_MICROS).text,
        text_micros(disturbances_of(run->scenario).seconds * SECOND_MICROS).text,
        text_micros((double)scenario_disturbance_end(run->scenario)).text);
}

// Returns whether it warned.
static bool warn_of_limit(Warnings *warnings, const ScenarioRun *run, int index) {
    const Scenario *scenario = run->scenario;
    const Source *source = &scenario->sources[index];
    const SourceCounts *counts = &run->totals.sources[index];
    const double *limits = source->objective.limits;
    double slowest_micros = (double)run->sources[index].response.max_micros;
    int64_t over_micros = scenario_disturbance_end(scenario);
    if (isinf(limits[LIMIT_RECOVERY]) || over_micros < 0) {
        return false;
    }
    if (scenario_run_misses(run, index, LIMIT_RECOVERY)) {
        if (!has_stray_failures(run, counts)) {
            return false;
        }
        warn_of_chance(warnings, "sources.", source->name);
    } else if (over_micros >= scenario->end_micros) {
        warnings_add(warnings, "RECOVERY_UNCLEAR",
                     "An incident lasts until %s, so the run shows no recovery. Raise seconds.",
                     text_micros((double)over_micros).text);
    } else if (source->caller.timeout_micros == NEVER && isinf(limits[LIMIT_P99_RESPONSE]) &&
               isinf(limits[LIMIT_MEAN_RESPONSE]) && slowest_micros > SECOND_MICROS) {
        warnings_add(warnings, "RECOVERY_UNCLEAR",
                     "recoverySeconds counts only failures, and sources.%s waits as long as %s "
                     "without failing. Give it a timeoutMillis.",
                     source->name, text_micros(slowest_micros).text);
    } else {
        return false;
    }
    return true;
}

void recovery_warn(Warnings *warnings, const ScenarioRun *run) {
    warn_of_earlier_outage(warnings, run);
    switch (recovery_of(run)) {
    case RECOVERY_CLEAR:
        for (int i = 0; i < run->scenario->source_count; i++) {
            if (warn_of_limit(warnings, run, i)) {
                break;
            }
        }
        break;
    case RECOVERY_BY_CHANCE:
        warn_of_chance(warnings, "The traffic", "");
        break;
    case RECOVERY_AT_END:
        warnings_add(warnings, "RECOVERY_UNCLEAR",
                     "The last requests may succeed only because their retries come after the "
                     "traffic has ended. Raise seconds, and see whether recoverySeconds grows.");
        break;
    default:
        warn_of_lasting_failure(warnings, run);
        break;
    }
}
