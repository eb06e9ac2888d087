#include "api/study/scenario/output/summary.h"

#include <ctype.h>

// Shares from which something is worth telling.
static const double NOTABLE_FAILURES = 0.01;
static const double NOTABLE_WASTE = 0.2;
static const double NOTABLE_QUEUEING = 0.1;

int summary_slowest_source(const ScenarioRun *run) {
    int slowest = 0;
    for (int i = 1; i < run->scenario->source_count; i++) {
        if (run->sources[i].response.p99_micros > run->sources[slowest].response.p99_micros) {
            slowest = i;
        }
    }
    return slowest;
}

static double failed_fraction(const ScenarioRun *run) {
    SourceCounts counts = scenario_run_counts(run);
    return source_counts_failed_fraction(&counts);
}

// With one source, its name says nothing.
static void add_source_name(Buffer *text, const ScenarioRun *run, int source) {
    if (run->scenario->source_count > 1) {
        buffer_printf(text, " of %s", run->scenario->sources[source].name);
    }
}

void summary_add_figures(Buffer *text, const ScenarioRun *run) {
    SourceCounts counts = scenario_run_counts(run);
    double failed = source_counts_failed_fraction(&counts);
    buffer_printf(text, "%s of %s requests a second %s",
                  failed > 0 && failed < 1 ? text_percent(failed).text : "all",
                  text_number(scenario_run_per_second(run, counts.requests)).text,
                  failed > 0 ? "fail" : "succeed");
    if (failed < 1) {
        int slowest = summary_slowest_source(run);
        buffer_add(text, ", with a p99 response");
        buffer_printf(text, " of %s",
                      text_micros((double)run->sources[slowest].response.p99_micros).text);
        if (run->scenario->source_count > 1) {
            buffer_printf(text, " for %s", run->scenario->sources[slowest].name);
        }
    }
}

static void add_replications(Buffer *text, const ScenarioRun *run, int count) {
    if (count < run->scenario->replications) {
        buffer_printf(text, " in %d of %d replications", count, run->scenario->replications);
    }
}

static void add_lasting_failure(Buffer *text, const ScenarioRun *run) {
    int64_t over_micros = scenario_disturbance_end(run->scenario);
    int64_t end_micros = run->scenario->end_micros;
    buffer_add(text, over_micros >= end_micros ? "the service is still failing at the end"
                                               : "the service never recovers");
    add_replications(text, run, run->unrecovered_replications);
    if (over_micros >= 0 && over_micros < end_micros) {
        buffer_printf(text, ": the %s ends at %s, but",
                      run->scenario->incident_count > 0 ? "incident" : "spike",
                      text_micros((double)over_micros).text);
    } else {
        buffer_add(text, ":");
    }
    buffer_printf(text, " most requests still fail at %s, and %s fail in all",
                  text_micros((double)end_micros).text, text_percent(failed_fraction(run)).text);
}

// Returns false, and adds nothing, if the service keeps going.
static bool add_breakdown(Buffer *text, const ScenarioRun *run) {
    int unstable = scenario_run_unstable_station(run);
    if (run->deadlocked_replications > 0) {
        buffer_printf(text, "the service deadlocks after %s",
                      text_micros((double)run->deadlock.at_micros).text);
        add_replications(text, run, run->deadlocked_replications);
        buffer_printf(text, ", and %s of requests fail", text_percent(failed_fraction(run)).text);
    } else if (run->unrecovered_replications > 0) {
        add_lasting_failure(text, run);
    } else if (unstable != NO_STATION) {
        buffer_printf(text, "the service cannot keep up: the queue for %s only grows, and so far ",
                      text_station(run->scenario, unstable).text);
        summary_add_figures(text, run);
    } else {
        return false;
    }
    return true;
}

// Both get enough digits to differ.
static void add_comparison(Buffer *text, double got, double allowed, const char *unit) {
    int digits = got < allowed * 1.02 ? 6 : 3;
    double scale = pow(10, fmax(digits - 1 - floor(log10(got)), 0));
    buffer_printf(text, "%.15g%s, where %.15g%s is allowed", ceil(got * scale - 1e-6) / scale, unit,
                  allowed, unit);
}

static void add_missed_limit(Buffer *text, const ScenarioRun *run, int source, Limit limit) {
    static const char *const SUBJECTS[] = {"the share of failed requests", "the p99 response",
                                           "the mean response", "the time to recover"};
    static const char *const UNITS[] = {"%", " ms", " ms", " s"};
    double got = run->sources[source].worst.values[limit];
    double scale = limit == LIMIT_FAILED_FRACTION ? 100 : 1;
    if (isinf(got)) {
        buffer_add(text, "the requests");
        add_source_name(text, run, source);
        buffer_add(text, limit == LIMIT_RECOVERY ? " are still failing at the end" : " all fail");
        return;
    }
    buffer_add(text, SUBJECTS[limit]);
    add_source_name(text, run, source);
    buffer_add(text, run->scenario->replications > 1 ? " reaches " : " is ");
    add_comparison(text, got * scale,
                   run->scenario->sources[source].objective.limits[limit] * scale, UNITS[limit]);
}

// The first limit that is missed; false if there is none.
static bool find_miss(const ScenarioRun *run, int *source, Limit *limit) {
    for (*limit = 0; *limit < LIMIT_COUNT; ++*limit) {
        for (*source = 0; *source < run->scenario->source_count; ++*source) {
            if (scenario_run_misses(run, *source, *limit)) {
                return true;
            }
        }
    }
    return false;
}

void summary_add_miss(Buffer *text, const ScenarioRun *run) {
    int source;
    Limit limit;
    if (!add_breakdown(text, run) && find_miss(run, &source, &limit)) {
        add_missed_limit(text, run, source, limit);
    }
}

void summary_add_state(Buffer *text, const ScenarioRun *run) {
    if (add_breakdown(text, run)) {
        return;
    }
    if (scenario_run_misses_any(run)) {
        buffer_add(text, "the service misses its objective: ");
        summary_add_miss(text, run);
        return;
    }
    bool has_objective = scenario_has_objective(run->scenario);
    buffer_add(text, has_objective                             ? "the service meets its objective: "
                     : failed_fraction(run) < NOTABLE_FAILURES ? "the service keeps up: "
                                                               : "the service loses requests: ");
    summary_add_figures(text, run);
    if (run->recovery_seconds > 0) {
        buffer_printf(text, ", and it recovers within %s",
                      text_micros(run->recovery_seconds * SECOND_MICROS).text);
    }
}

// The source that the verdict is about.
static int main_source(const ScenarioRun *run) {
    int source;
    Limit limit;
    return find_miss(run, &source, &limit) ? source : summary_slowest_source(run);
}

// The share of the source's mean response that is spent queueing at the station.
static double queueing_share(const ScenarioRun *run, int source, int station) {
    double micros = run->sources[source].response.mean_millis * 1000 *
                    (double)run->totals.sources[source].outcomes[FAILURE_NONE];
    return micros > 0 ? (double)*measurements_delay(&run->totals, source, station) / micros : 0;
}

static int longest_queue(const ScenarioRun *run, int source) {
    int longest = NO_STATION;
    double most = 0;
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (queueing_share(run, source, i) > most) {
            most = queueing_share(run, source, i);
            longest = i;
        }
    }
    return longest;
}

static int64_t turned_away(const StationCounts *station) {
    const int64_t *counts = station->counts;
    return counts[COUNT_REJECTED] + counts[COUNT_DISCARDED] + counts[COUNT_DROPPED] +
           counts[COUNT_EXPIRED];
}

static int most_turned_away(const ScenarioRun *run) {
    int station = NO_STATION;
    int64_t most = 0;
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (turned_away(&run->totals.stations[i]) > most) {
            most = turned_away(&run->totals.stations[i]);
            station = i;
        }
    }
    return station;
}

static bool has_callers_that_ran(const ScenarioRun *run) {
    return run->bottleneck != NO_STATION &&
           run->totals.stations[run->bottleneck].counts[COUNT_CALLER_RAN] > 0;
}

// Whether no station adds enough to matter: even the longest waits are short beside the responses.
static bool is_own_work(const ScenarioRun *run) {
    double p99_micros = (double)run->sources[main_source(run)].response.p99_micros;
    double waits_micros = 0;
    for (int i = 0; i < run->scenario->station_count; i++) {
        waits_micros += (double)run->stations[i].wait.p99_micros;
    }
    return waits_micros <= NOTABLE_QUEUEING * p99_micros && most_turned_away(run) == NO_STATION &&
           scenario_run_unstable_station(run) == NO_STATION && !has_callers_that_ran(run);
}

static void add_bottleneck(Buffer *text, const ScenarioRun *run) {
    const Station *station = &run->scenario->stations[run->bottleneck];
    const StationResult *result = &run->stations[run->bottleneck];
    buffer_printf(text, "The bottleneck is %s, where the traffic needs %s of %s",
                  text_station(run->scenario, run->bottleneck).text,
                  text_percent(result->load).text, text_units(station, station->capacity).text);
    if (result->peak_load > 1.1 * result->load) {
        buffer_printf(text, ", and %s in the incident", text_percent(result->peak_load).text);
    }
}

static void add_waste(Buffer *text, const ScenarioRun *run) {
    SourceCounts counts = scenario_run_counts(run);
    double attempts = (double)counts.attempts / (double)counts.requests;
    buffer_add(text, "; callers time out");
    if (attempts > 1.05) {
        buffer_printf(text, " and retry, %s attempts a request",
                      text_number(round(attempts * 10) / 10).text);
    }
    buffer_printf(text, ", and %s of the work is done for callers that have left",
                  text_percent(scenario_run_wasted_fraction(run)).text);
}

static void add_effect(Buffer *text, const ScenarioRun *run) {
    int source = main_source(run);
    int longest = longest_queue(run, source);
    int refusing = most_turned_away(run);
    if (scenario_run_wasted_fraction(run) > NOTABLE_WASTE) {
        add_waste(text, run);
    } else if (refusing != NO_STATION && failed_fraction(run) > 0) {
        const StationCounts *counts = &run->totals.stations[refusing];
        buffer_printf(
            text, "; %s turns away %s of its tasks",
            refusing == run->bottleneck ? "it" : text_station(run->scenario, refusing).text,
            text_percent((double)turned_away(counts) / (double)counts->counts[COUNT_SUBMITTED])
                .text);
    } else if (has_callers_that_ran(run)) {
        const int64_t *counts = run->totals.stations[run->bottleneck].counts;
        buffer_printf(
            text, "; %s of its tasks run on their callers, which stall meanwhile",
            text_percent((double)counts[COUNT_CALLER_RAN] / (double)counts[COUNT_SUBMITTED]).text);
    } else if (longest != NO_STATION && queueing_share(run, source, longest) > NOTABLE_QUEUEING) {
        buffer_add(text, "; requests");
        add_source_name(text, run, source);
        buffer_printf(text, " spend %s of their time queueing for %s",
                      text_percent(queueing_share(run, source, longest)).text,
                      longest == run->bottleneck ? "it"
                                                 : text_station(run->scenario, longest).text);
    }
}

void summary_add_cause(Buffer *text, const ScenarioRun *run) {
    if (run->deadlocked_replications > 0) {
        buffer_printf(text, "All of %s is held by tasks that wait for more of it.",
                      text_stations(run->scenario, &run->deadlock.among).text);
    } else if (run->self_blocking != NO_STATION) {
        buffer_printf(
            text,
            "Tasks hold all of %s while they wait for more of it, and only time-outs free them.",
            text_station(run->scenario, run->self_blocking).text);
    } else if (run->bottleneck == NO_STATION) {
        buffer_add(
            text,
            "No pool, resource or CPU limits the tasks, so their own steps decide the times.");
    } else {
        add_bottleneck(text, run);
        add_effect(text, run);
        buffer_add(text, ".");
    }
}

static void add_enlargement(Buffer *text, const ScenarioRun *run) {
    static const char *const ADVICE[] = {
        [STATION_POOL] = "give it more threads, or shorten its tasks",
        [STATION_RESOURCE] =
            "more threads will not help: give it more permits, or hold each for less time",
        [STATION_CPU] = "more threads will not help: add cores, or compute less",
    };
    buffer_add(text, ADVICE[run->scenario->stations[run->bottleneck].kind]);
}

void summary_add_limit(Buffer *text, const ScenarioRun *run) {
    if (run->deadlocked_replications > 0 || run->self_blocking != NO_STATION ||
        run->bottleneck == NO_STATION || is_own_work(run)) {
        summary_add_change(text, run);
        return;
    }
    buffer_printf(text, "The limit is %s, so ", text_station(run->scenario, run->bottleneck).text);
    add_enlargement(text, run);
    buffer_add(text, ".");
}

void summary_add_change(Buffer *text, const ScenarioRun *run) {
    if (run->deadlocked_replications > 0 || run->self_blocking != NO_STATION) {
        buffer_printf(text,
                      "Let no task wait for %s while it holds some, or let fewer such tasks run at "
                      "once than can take it all.",
                      text_station(run->scenario, run->bottleneck).text);
    } else if (run->bottleneck == NO_STATION || is_own_work(run)) {
        buffer_add(text, "Tasks hardly queue, so more threads will not help: shorten the steps, or "
                         "allow more time.");
    } else if (scenario_run_wasted_fraction(run) > NOTABLE_WASTE &&
               run->stations[run->bottleneck].load < 1) {
        buffer_printf(text, "%s fast, with short queues and short waits, and limit the retries.",
                      run->scenario->stations[run->bottleneck].kind == STATION_POOL
                          ? "Fail"
                          : "More threads will not help: fail");
    } else {
        summary_add_limit(text, run);
    }
}

void summary_add_run(Buffer *text, const ScenarioRun *run) {
    size_t start = text->length;
    summary_add_state(text, run);
    if (!text->failed) {
        text->bytes[start] = (char)toupper((unsigned char)text->bytes[start]);
    }
    buffer_add(text, ". ");
    summary_add_cause(text, run);
    bool is_well =
        scenario_run_meets_objective(run) && run->unrecovered_replications == 0 &&
        (scenario_has_objective(run->scenario) || failed_fraction(run) < NOTABLE_FAILURES);
    if (!is_well) {
        buffer_add(text, " ");
        summary_add_change(text, run);
    }
}
