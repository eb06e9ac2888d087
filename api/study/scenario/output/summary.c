#include "api/study/scenario/output/summary.h"

#include <ctype.h>

#include "api/study/scenario/output/cause.h"
#include "api/study/scenario/output/recovery.h"

// The share from which failures are worth telling.
static const double NOTABLE_FAILURES = 0.01;

int summary_slowest_source(const ScenarioRun *run) {
    int slowest = 0;
    for (int i = 1; i < run->scenario->source_count; i++) {
        if (run->sources[i].response.p99_micros > run->sources[slowest].response.p99_micros) {
            slowest = i;
        }
    }
    return slowest;
}

static double failed_fraction_of(const ScenarioRun *run, int source) {
    return source_counts_failed_fraction(&run->totals.sources[source]);
}

static int most_failing_source(const ScenarioRun *run) {
    int worst = 0;
    for (int i = 1; i < run->scenario->source_count; i++) {
        worst = failed_fraction_of(run, i) > failed_fraction_of(run, worst) ? i : worst;
    }
    return worst;
}

void summary_add_source_name(Buffer *text, const ScenarioRun *run, int source) {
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
    int worst = most_failing_source(run);
    if (failed_fraction_of(run, worst) >= fmax(2 * failed, NOTABLE_FAILURES)) {
        buffer_printf(text, " (%s for %s)", text_percent(failed_fraction_of(run, worst)).text,
                      run->scenario->sources[worst].name);
    }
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

void summary_add_unjudged_failures(Buffer *text, const ScenarioRun *run) {
    for (int i = 0; i < run->scenario->source_count; i++) {
        const Source *source = &run->scenario->sources[i];
        if (!source->objective.is_given && failed_fraction_of(run, i) >= NOTABLE_FAILURES) {
            buffer_printf(text, " Then %s of the requests of %s fail, but it has no objective.",
                          text_percent(failed_fraction_of(run, i)).text, source->name);
            return;
        }
    }
}

static void add_replications(Buffer *text, const ScenarioRun *run, int count) {
    if (count < run->scenario->replications) {
        buffer_printf(text, " in %d of %d replications", count, run->scenario->replications);
    }
}

// Returns false, and adds nothing, if the service keeps going.
static bool add_breakdown(Buffer *text, const ScenarioRun *run) {
    int unstable = scenario_run_unstable_station(run);
    if (run->deadlocked_replications > 0) {
        buffer_printf(text, "the service deadlocks after %s",
                      text_micros((double)run->deadlock.at_micros).text);
        add_replications(text, run, run->deadlocked_replications);
        if (scenario_run_failed_fraction(run) >= NOTABLE_FAILURES) { // stuck users send no more
            buffer_printf(text, ", and %s of requests fail",
                          text_percent(scenario_run_failed_fraction(run)).text);
        }
    } else if (recovery_is_missing(run)) {
        recovery_add_failure(text, run);
    } else if (unstable != NO_STATION) {
        buffer_printf(text, "the service cannot keep up: the queue for %s only grows, and so far ",
                      text_station(run->scenario, unstable).text);
        summary_add_figures(text, run);
    } else {
        return false;
    }
    return true;
}

// To three digits or a whole number, but so that it stays above the limit that it misses.
static double round_above(double value, double limit) {
    double scale = pow(10, fmax(2 - floor(log10(value)), 0));
    double rounded = round(value * scale) / scale;
    return rounded > limit ? rounded : ceil(value * scale) / scale;
}

static void add_missed_limit(Buffer *text, const ScenarioRun *run, int source, Limit limit) {
    static const char *const SUBJECTS[] = {"the share of failed requests", "the p99 response",
                                           "the mean response", "the time to recover"};
    static const char *const UNITS[] = {"%", " ms", " ms", " s"};
    double got = run->sources[source].worst.values[limit];
    double scale = limit == LIMIT_FAILED_FRACTION ? 100 : 1;
    double allowed = run->scenario->sources[source].objective.limits[limit] * scale;
    if (isinf(got)) {
        buffer_add(text, "the requests");
        summary_add_source_name(text, run, source);
        buffer_add(text, limit == LIMIT_RECOVERY ? " mostly fail in the last second" : " all fail");
        return;
    }
    buffer_add(text, SUBJECTS[limit]);
    summary_add_source_name(text, run, source);
    buffer_printf(text, " is %s%s%s, where %s%s is allowed",
                  text_exact(round_above(got * scale, allowed)).text, UNITS[limit],
                  run->scenario->replications > 1 ? " in the worst replication" : "",
                  text_exact(allowed).text, UNITS[limit]);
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

static void add_hidden_overload(Buffer *text, const ScenarioRun *run) {
    static const char *const EFFECTS[] = {
        [HIDDEN_BY_CALLERS] = "callers run its tasks on their own threads",
        [HIDDEN_IN_BACKGROUND] = "tasks that no caller waits for are lost",
        [HIDDEN_BACKLOG] = "tasks that no caller waits for pile up",
        [HIDDEN_BY_QUEUE] = "more requests would fail in a longer run",
        [HIDDEN_STUCK_CALLERS] = "each task that it throws away leaves a caller waiting for ever",
    };
    buffer_printf(text, "the traffic is %stoo much for %s, and %s",
                  run->stations[run->hidden_overload].load > 1 ? "" : "at times ",
                  text_station(run->scenario, run->hidden_overload).text, EFFECTS[run->hiding]);
}

void summary_add_miss(Buffer *text, const ScenarioRun *run) {
    int source;
    Limit limit;
    if (add_breakdown(text, run)) {
        return;
    }
    if (find_miss(run, &source, &limit)) {
        add_missed_limit(text, run, source, limit);
    } else if (run->hidden_overload != NO_STATION) {
        add_hidden_overload(text, run);
    }
}

// With no objective: whether it keeps up only because the callers run tasks themselves.
static bool stalls_callers(const ScenarioRun *run) {
    return !scenario_has_objective(run->scenario) && run->bottleneck != NO_STATION &&
           run->stations[run->bottleneck].load > 1 &&
           run->totals.stations[run->bottleneck].counts[COUNT_CALLER_RAN] > 0;
}

static bool loses_requests(const ScenarioRun *run) {
    return !scenario_has_objective(run->scenario) &&
           failed_fraction_of(run, most_failing_source(run)) >= NOTABLE_FAILURES;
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
    if (run->hidden_overload != NO_STATION) {
        add_hidden_overload(text, run);
        buffer_add(text, scenario_has_objective(run->scenario)
                             ? ", which the objective does not see: "
                             : ": ");
        summary_add_figures(text, run);
        return;
    }
    buffer_add(text, scenario_has_objective(run->scenario) ? "the service meets its objective: "
                     : loses_requests(run)                 ? "the service loses requests: "
                     : stalls_callers(run) ? "the service keeps up only by stalling its callers: "
                                           : "the service keeps up: ");
    summary_add_figures(text, run);
    if (run->recovery_seconds > 0 && recovery_of(run) == RECOVERY_CLEAR &&
        !recovery_hides_outage(run)) {
        buffer_printf(text, ", and it recovers within %s",
                      text_micros(run->recovery_seconds * SECOND_MICROS).text);
    }
}

int summary_main_source(const ScenarioRun *run) {
    int source;
    Limit limit;
    if (find_miss(run, &source, &limit)) {
        return source;
    }
    return loses_requests(run) ? most_failing_source(run) : summary_slowest_source(run);
}

void summary_add_run(Buffer *text, const ScenarioRun *run) {
    size_t start = text->length;
    summary_add_state(text, run);
    if (!text->failed) {
        text->bytes[start] = (char)toupper((unsigned char)text->bytes[start]);
    }
    buffer_add(text, ". ");
    cause_add(text, run);
    if (scenario_run_meets_objective(run) && !recovery_is_missing(run) && !loses_requests(run) &&
        !stalls_callers(run) && run->hidden_overload == NO_STATION) {
        cause_add_deadlock_risk(text, run);
    } else {
        buffer_add(text, " ");
        cause_add_change(text, run);
    }
}
