// One run, as JSON.
#include "api/study/scenario/output/report.h"

#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "api/base/tree/output.h"
#include "api/study/scenario/output/text.h"
#include "api/study/scenario/output/warnings.h"
#include "core/scenario/structure.h"

void report_write_text(Buffer *out, const char *key, Buffer *text) {
    const char *string = buffer_string(text);
    json_write_string(out, key, string ? string : "");
    out->failed |= text->failed;
    buffer_free(text);
}

static void write_percentiles(Buffer *out, const char *key, const Percentiles *percentiles,
                              int64_t count) {
    if (count == 0) {
        json_write_null(out, key);
        return;
    }
    json_begin_object(out, key);
    json_write_real(out, "mean", percentiles->mean_millis);
    json_write_real(out, "p50", to_millis(percentiles->p50_micros));
    json_write_real(out, "p90", to_millis(percentiles->p90_micros));
    json_write_real(out, "p99", to_millis(percentiles->p99_micros));
    json_write_real(out, "p999", to_millis(percentiles->p999_micros));
    json_write_real(out, "max", to_millis(percentiles->max_micros));
    json_end_object(out);
}

// Own work is the rest: with several copies of a call, it is that of the one that ended last.
static void write_breakdown(Buffer *out, const ScenarioRun *run, const Structure *structure,
                            int source) {
    const Scenario *scenario = run->scenario;
    int64_t succeeded = run->totals.sources[source].outcomes[FAILURE_NONE];
    if (succeeded == 0) {
        json_write_null(out, "breakdown");
        return;
    }
    const StationSet *reached = &structure->reached[scenario->sources[source].caller.task];
    MicrosSum earlier =
        *measurements_delay(&run->totals, source, cause_of_earlier_attempts(scenario));
    MicrosSum rest = run->sources[source].response_micros - earlier;
    json_begin_object(out, "breakdown");
    for (int i = station_set_next(reached, 0); i != NO_STATION;
         i = station_set_next(reached, i + 1)) {
        MicrosSum delay = *measurements_delay(&run->totals, source, i);
        json_write_real(out, text_station(scenario, i).text,
                        histogram_mean_millis(delay, succeeded));
        rest -= delay;
    }
    json_write_real(out, "work", histogram_mean_millis(rest, succeeded));
    json_write_real(out, "earlierAttempts", histogram_mean_millis(earlier, succeeded));
    json_end_object(out);
}

static void write_intervals(Buffer *out, const ScenarioRun *run, int source) {
    static const Limit ORDER[] = {LIMIT_MEAN_RESPONSE, LIMIT_P99_RESPONSE, LIMIT_FAILED_FRACTION};
    if (run->scenario->replications == 1) {
        json_write_null(out, "intervals");
        return;
    }
    json_begin_object(out, "intervals");
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        Interval interval = run->sources[source].intervals[ORDER[i]];
        if (isnan(interval.low)) {
            json_write_null(out, LIMIT_NAMES[ORDER[i]]);
            continue;
        }
        json_begin_array(out, LIMIT_NAMES[ORDER[i]]);
        json_write_real(out, NULL, interval.low);
        json_write_real(out, NULL, interval.high);
        json_end_array(out);
    }
    json_end_object(out);
}

static void write_source(Buffer *out, const ScenarioRun *run, const Structure *structure,
                         int source) {
    static const char *const FAILURE_NAMES[FAILURE_COUNT] = {
        NULL, "timedOut", "rejected", "expired", "resourceTimedOut", "stuck"};
    const SourceCounts *counts = &run->totals.sources[source];
    int64_t succeeded = counts->outcomes[FAILURE_NONE];
    json_begin_object(out, run->scenario->sources[source].name);
    json_write_int(out, "requests", counts->requests);
    json_write_int(out, "attempts", counts->attempts);
    json_write_int(out, "succeeded", succeeded);
    json_write_real(out, "failedFraction", source_counts_failed_fraction(counts));
    json_write_real(out, "requestsPerSecond", scenario_run_per_second(run, counts->requests));
    json_write_real(out, "goodputPerSecond", scenario_run_per_second(run, succeeded));
    json_begin_object(out, "failures");
    for (int failure = FAILURE_NONE + 1; failure < FAILURE_COUNT; failure++) {
        json_write_int(out, FAILURE_NAMES[failure], counts->outcomes[failure]);
    }
    json_end_object(out);
    write_percentiles(out, "responseMillis", &run->sources[source].response, succeeded);
    write_breakdown(out, run, structure, source);
    write_intervals(out, run, source);
    json_write_real(out, "recoverySeconds", run->sources[source].worst.values[LIMIT_RECOVERY]);
    json_end_object(out);
}

static void write_station(Buffer *out, const ScenarioRun *run, int index) {
    static const char *const COUNT_NAMES[STATION_KIND_COUNT][STATION_COUNT_KINDS] = {
        [STATION_POOL] = {"submitted", NULL, "completed", "rejected", "discarded", "dropped",
                          "callerRan", "expired"},
        [STATION_RESOURCE] = {[COUNT_STARTED] = "acquired", [COUNT_EXPIRED] = "timedOut"},
    };
    const Station *station = &run->scenario->stations[index];
    const StationCounts *counts = &run->totals.stations[index];
    json_begin_object(out, station->name);
    for (size_t i = 0; i < STATION_COUNT_KINDS; i++) {
        if (COUNT_NAMES[station->kind][i]) {
            json_write_int(out, COUNT_NAMES[station->kind][i], counts->counts[i]);
        }
    }
    write_percentiles(out, "waitMillis", &run->stations[index].wait, counts->counts[COUNT_STARTED]);
    if (station->kind == STATION_POOL) {
        json_write_int(out, "largestPoolSize", counts->largest_size);
    }
    if (station->kind != STATION_CPU) {
        json_write_int(out, "largestQueueSize", counts->largest_queue);
    }
    json_write_real(out, "utilization", run->stations[index].utilization);
    json_write_real(out, "capacity", station->capacity);
    json_write_real(out, "demand", round(run->stations[index].load * 1e6) / 1e6);
    json_end_object(out);
}

static void write_parts(Buffer *out, const ScenarioRun *run, const Structure *structure) {
    const Scenario *scenario = run->scenario;
    json_begin_object(out, "sources");
    for (int i = 0; i < scenario->source_count; i++) {
        write_source(out, run, structure, i);
    }
    json_end_object(out);
    for (StationKind kind = 0; kind < STATION_KIND_COUNT; kind++) {
        json_begin_object(out, STATION_SECTIONS[kind]);
        for (int i = 0; i < scenario->station_count; i++) {
            if (scenario->stations[i].kind == kind) {
                write_station(out, run, i);
            }
        }
        json_end_object(out);
    }
}

static void write_miss(Buffer *out, const char *source, const char *limit, double allowed,
                       double got) {
    json_begin_object(out, NULL);
    json_write_name(out, "source", source);
    json_write_name(out, "limit", limit);
    json_write_real(out, "allowed", allowed);
    json_write_real(out, "got", got);
    json_end_object(out);
}

// It is put down to the first source whose work can reach the station.
static void write_instability(Buffer *out, const ScenarioRun *run, const Structure *structure,
                              int station) {
    const Scenario *scenario = run->scenario;
    const Source *source = scenario->sources;
    while (source + 1 < scenario->sources + scenario->source_count &&
           !station_set_has(&structure->reached[source->caller.task], station)) {
        source++;
    }
    if (run->deadlocked_replications > 0) {
        write_miss(out, source->name, "deadlocks", 0, run->deadlocked_replications);
    } else {
        write_miss(out, source->name, "growingQueues", 0, 1);
    }
}

static void write_verdict(Buffer *out, const ScenarioRun *run, const Structure *structure) {
    const Scenario *scenario = run->scenario;
    json_write_bool(out, "meetsObjective", scenario_run_meets_objective(run));
    json_begin_array(out, "misses");
    for (int i = 0; i < scenario->source_count; i++) {
        for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
            if (scenario_run_misses(run, i, limit)) {
                write_miss(out, scenario->sources[i].name, LIMIT_NAMES[limit],
                           scenario->sources[i].objective.limits[limit],
                           run->sources[i].worst.values[limit]);
            }
        }
    }
    int unstable = scenario_run_unstable_station(run);
    if (unstable != NO_STATION && !scenario_run_misses_any(run)) {
        write_instability(out, run, structure, unstable);
    }
    json_end_array(out);
}

static void write_deadlock(Buffer *out, const ScenarioRun *run) {
    if (run->deadlocked_replications == 0) {
        json_write_null(out, "deadlock");
        return;
    }
    const StationSet *among = &run->deadlock.among;
    json_begin_object(out, "deadlock");
    json_write_real(out, "atMillis", to_millis(run->deadlock.at_micros));
    json_begin_array(out, "among");
    for (int i = station_set_next(among, 0); i != NO_STATION; i = station_set_next(among, i + 1)) {
        json_write_name(out, NULL, text_station(run->scenario, i).text);
    }
    json_end_array(out);
    json_end_object(out);
}

void report_write_bottleneck(Buffer *out, const Variant *variant) {
    if (!variant_has_result(variant) || variant->run.bottleneck == NO_STATION) {
        json_write_null(out, "bottleneck");
        return;
    }
    json_write_name(out, "bottleneck",
                    text_station(&variant->scenario, variant->run.bottleneck).text);
}

// `more` may be NULL.
static void write_run(Buffer *out, const char *key, const Variant *variant, const Warnings *more) {
    const ScenarioRun *run = &variant->run;
    Structure structure;
    structure_init(&structure, &variant->scenario);
    json_begin_object(out, key);
    tree_write_json(out, "settings", variant->settings);
    if (scenario_has_objective(&variant->scenario)) {
        write_verdict(out, run, &structure);
    }
    report_write_bottleneck(out, variant);
    json_write_real(out, "recoverySeconds", run->recovery_seconds);
    json_write_real(out, "wastedFraction", scenario_run_wasted_fraction(run));
    write_deadlock(out, run);
    write_parts(out, run, &structure);
    if (run->bucket_count > 0) {
        report_write_series(out, run);
    }
    Warnings warnings = warnings_empty(out->allocator);
    scenario_warn_of_run(&warnings, run);
    if (more) {
        warnings_add_all(&warnings, more);
    }
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
    json_end_object(out);
}

void report_write_run(Buffer *out, const char *key, const Variant *variant) {
    if (variant_has_result(variant)) {
        write_run(out, key, variant, NULL);
    } else {
        json_write_null(out, key);
    }
}

void report_write_row(Buffer *out, const Variant *variant, const Warnings *more) {
    write_run(out, NULL, variant, more);
}
