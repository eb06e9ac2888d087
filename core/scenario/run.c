#include "core/scenario/run.h"

#include "core/base/minmax.h"
#include "core/scenario/load.h"
#include "core/scenario/stability.h"

static size_t metrics_count(const Scenario *scenario) {
    return (size_t)scenario->replications * (size_t)scenario->source_count;
}

void scenario_run_destroy(ScenarioRun *run, Allocator *allocator) {
    const Scenario *scenario = run->scenario;
    measurements_destroy(&run->totals, allocator);
    ITEMS_FREE(allocator, run->metrics, metrics_count(scenario));
    ITEMS_FREE(allocator, run->sources, (size_t)scenario->source_count);
    ITEMS_FREE(allocator, run->stations, (size_t)scenario->station_count);
    *run = (ScenarioRun){.scenario = scenario, .bucket_count = run->bucket_count};
}

static bool prepare(ScenarioRun *run, Allocator *allocator) {
    const Scenario *scenario = run->scenario;
    if (!measurements_init(&run->totals, scenario, run->bucket_count, allocator) ||
        !ITEMS_ALLOC(allocator, run->metrics, metrics_count(scenario)) ||
        !ITEMS_ALLOC(allocator, run->sources, (size_t)scenario->source_count) ||
        !ITEMS_ALLOC(allocator, run->stations, (size_t)scenario->station_count)) {
        scenario_run_destroy(run, allocator);
        return false;
    }
    run->deadlock.at_micros = NEVER;
    return true;
}

double source_counts_failed_fraction(const SourceCounts *counts) {
    int64_t failed = counts->requests - counts->outcomes[FAILURE_NONE];
    return counts->requests > 0 ? (double)failed / (double)counts->requests : 0;
}

static SourceMetrics source_metrics(const SourceCounts *counts, const Percentiles *response) {
    bool has_success = counts->outcomes[FAILURE_NONE] > 0;
    return (SourceMetrics){{
        [LIMIT_FAILED_FRACTION] =
            counts->requests > 0 ? source_counts_failed_fraction(counts) : NAN,
        [LIMIT_P99_RESPONSE] = has_success ? (double)response->p99_micros / 1000 : NAN,
        [LIMIT_MEAN_RESPONSE] = has_success ? response->mean_millis : NAN,
    }};
}

static Percentiles responses_of(const Measurements *measurements, int source) {
    return histogram_percentiles(&measurements->histograms[source],
                                 measurements->sources[source].outcomes[FAILURE_NONE]);
}

static void add_source(ScenarioRun *run, const Engine *engine, int source) {
    const SourceCounts *counts = &engine->measurements.sources[source];
    Percentiles response = responses_of(&engine->measurements, source);
    SourceMetrics metrics = source_metrics(counts, &response);
    metrics.values[LIMIT_RECOVERY] = engine_source_recovery_seconds(engine, source);
    run->metrics[engine->setup.replication * run->scenario->source_count + source] = metrics;
    SourceResult *result = &run->sources[source];
    result->failing_seconds =
        max_of(result->failing_seconds, engine_source_failing_seconds(engine, source));
    double *worst = result->worst.values;
    for (int limit = 0; limit < LIMIT_COUNT && counts->requests > 0; limit++) {
        worst[limit] =
            isnan(metrics.values[limit]) ? INFINITY : fmax(worst[limit], metrics.values[limit]);
    }
}

static void add_periods(ScenarioRun *run, const Engine *engine) {
    double recovery_seconds = engine_recovery_seconds(engine);
    run->recovery_seconds = fmax(run->recovery_seconds, recovery_seconds);
    run->unrecovered_replications += isinf(recovery_seconds) != 0;
    const WorstPeriod *minute = &engine->minutes.worst;
    WorstPeriod *worst = &run->worst_minute;
    worst->failed_fraction = fmax(worst->failed_fraction, minute->failed_fraction);
    worst->mean_response_micros = fmax(worst->mean_response_micros, minute->mean_response_micros);
}

static void add_deadlock(ScenarioRun *run, const Engine *engine) {
    int64_t at_micros = engine->deadlock.at_micros;
    int replication = engine->setup.replication;
    if (at_micros == NEVER) {
        return;
    }
    run->deadlocked_replications++;
    if (at_micros < run->deadlock.at_micros ||
        (at_micros == run->deadlock.at_micros && replication < run->deadlock_replication)) {
        run->deadlock = engine->deadlock;
        run->deadlock_replication = replication;
    }
}

// By sectioning: the interval and the deviations are around the figure over all requests. One
// replication's p99 is low on average, so an interval around the mean of those would often miss.
static Interval interval_of(const ScenarioRun *run, int source, Limit limit, double overall) {
    Statistics statistics = {0};
    for (int i = 0; i < run->scenario->replications; i++) {
        double value = run->metrics[i * run->scenario->source_count + source].values[limit];
        if (isfinite(value)) {
            statistics_add(&statistics, value);
        }
    }
    double bias = statistics.mean - overall;
    statistics.squared_deviations += (double)statistics.count * bias * bias;
    statistics.mean = overall;
    Interval interval = statistics_interval(&statistics);
    if (isnan(interval.low)) {
        return interval;
    }
    double most = limit == LIMIT_FAILED_FRACTION ? 1 : INFINITY;
    return (Interval){fmax(interval.low, 0), fmin(interval.high, most)};
}

static void conclude_source(ScenarioRun *run, int source) {
    SourceResult *result = &run->sources[source];
    result->response = responses_of(&run->totals, source);
    result->response_micros = run->totals.histograms[source].total_micros;
    SourceMetrics overall = source_metrics(&run->totals.sources[source], &result->response);
    for (Limit limit = 0; limit < LIMIT_RECOVERY; limit++) {
        result->intervals[limit] = interval_of(run, source, limit, overall.values[limit]);
    }
    // The rule of three: no failure in n requests only shows that the share is under 3 / n.
    Interval *failed = &result->intervals[LIMIT_FAILED_FRACTION];
    if (failed->high == 0) {
        failed->high = fmin(3 / (double)run->totals.sources[source].requests, 1);
    }
}

static double measured_micros(const Scenario *scenario) {
    return (double)(scenario->end_micros - scenario->warmup_micros) * scenario->replications;
}

static void conclude_station(ScenarioRun *run, int station) {
    const StationCounts *counts = &run->totals.stations[station];
    StationResult *result = &run->stations[station];
    result->wait = histogram_percentiles(measurements_waits(&run->totals, station),
                                         counts->counts[COUNT_STARTED]);
    result->utilization = fmin((double)counts->busy_micros / measured_micros(run->scenario) /
                                   run->scenario->stations[station].capacity,
                               1);
}

static bool source_misses(const ScenarioRun *run, int source) {
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (scenario_run_misses(run, source, limit)) {
            return true;
        }
    }
    return false;
}

// One that is nearly full counts even with no queue, which a pool in front may be keeping from it.
static bool holds_tasks_up(const ScenarioRun *run, int station) {
    const double nearly_full = 0.9;
    const StationResult *result = &run->stations[station];
    return result->wait.p999_micros > 0 || run->totals.stations[station].shed > 0 ||
           result->peak_load > nearly_full;
}

// The fullest station that can be to blame for a miss, or NO_STATION. A fuller one may serve only
// other sources, or be so large that nothing ever waits for it.
static int fullest_behind_misses(const ScenarioRun *run, const Structure *structure, Load peak) {
    const Scenario *scenario = run->scenario;
    StationSet used = {0};
    for (int i = 0; i < scenario->source_count; i++) {
        if (source_misses(run, i)) {
            station_set_add_all(&used, &structure->reached[scenario->sources[i].caller.task]);
        }
    }
    StationSet limits = structure_limits(structure, &used);
    Load felt = {0};
    for (int i = 0; i < scenario->station_count; i++) {
        peak.shares[i] = station_set_has(&limits, i) ? peak.shares[i] : 0;
        felt.shares[i] = holds_tasks_up(run, i) ? peak.shares[i] : 0;
    }
    int fullest = load_highest(&felt, scenario);
    return fullest != NO_STATION ? fullest : load_highest(&peak, scenario);
}

static void find_loads(ScenarioRun *run, Load *peak) {
    const Scenario *scenario = run->scenario;
    double rates[MAX_SOURCES];
    for (int i = 0; i < scenario->source_count; i++) {
        rates[i] = scenario_run_per_second(run, run->totals.sources[i].requests);
    }
    Load usual = load_estimate(scenario, rates, NO_INCIDENTS, false);
    *peak = load_at_peak(scenario, rates);
    run->peak_rate = load_peak_rate(scenario, rates);
    for (int i = 0; i < scenario->station_count; i++) {
        run->stations[i].load = usual.shares[i];
        run->stations[i].peak_load = peak->shares[i];
    }
}

static int find_bottleneck(const ScenarioRun *run, const Structure *structure, const Load *peak) {
    if (run->deadlocked_replications > 0) {
        return station_set_next(&run->deadlock.among, 0);
    }
    return scenario_run_misses_any(run) ? fullest_behind_misses(run, structure, *peak)
                                        : load_highest(peak, run->scenario);
}

static bool serves_background(const Structure *structure, int station) {
    const Scenario *scenario = structure->scenario;
    for (int i = 0; i < scenario->step_count; i++) {
        const Step *step = &scenario->steps[i];
        if (step->kind == STEP_SUBMIT &&
            station_set_has(&structure->reached[step->caller.task], station)) {
            return true;
        }
    }
    return false;
}

static bool hides_overload(const ScenarioRun *run, const Structure *structure, int station,
                           Hiding *hiding) {
    const StationCounts *counts = &run->totals.stations[station];
    if (config_loses_silently(&run->scenario->stations[station].config) &&
        counts->shed > counts->counts[COUNT_EXPIRED] &&
        scenario_pool_has_patient_callers(run->scenario, station)) {
        *hiding = HIDDEN_STUCK_CALLERS;
        return !scenario_run_misses_any(run);
    }
    if (run->stations[station].load <= 1) {
        return false;
    }
    if (counts->counts[COUNT_CALLER_RAN] > 0) {
        *hiding = HIDDEN_BY_CALLERS;
        return scenario_pool_serves_arrivals(run->scenario, station);
    }
    if (counts->shed > 0) {
        *hiding = HIDDEN_IN_BACKGROUND;
        return scenario_run_lost_background_fraction(run) > 0;
    }
    *hiding = HIDDEN_BACKLOG;
    return counts->last_queue > 0 && serves_background(structure, station) &&
           scenario_run_meets_objective(run);
}

static void find_hidden_overload(ScenarioRun *run, const Structure *structure) {
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (hides_overload(run, structure, i, &run->hiding)) {
            run->hidden_overload = i;
            return;
        }
    }
    run->hiding = HIDDEN_BY_QUEUE;
    run->hidden_overload = scenario_run_meets_objective(run)
                               ? stability_deferred_failures(&run->totals, structure)
                               : NO_STATION;
}

// The sign is a station that is far busier than its work explains, while requests fail.
static void find_self_blocking(ScenarioRun *run, const Structure *structure) {
    const double clear_excess = 0.1;
    run->deadlock_risk = structure_deadlock_risk(structure);
    run->self_blocking = NO_STATION;
    int station = run->deadlock_risk.station;
    SourceCounts counts = scenario_run_counts(run);
    if (station != NO_STATION && run->deadlocked_replications == 0 &&
        counts.outcomes[FAILURE_NONE] < counts.requests &&
        run->stations[station].utilization > run->stations[station].load + clear_excess) {
        run->bottleneck = run->self_blocking = station;
    }
}

static void conclude(ScenarioRun *run, Allocator *allocator) {
    Structure structure;
    structure_init(&structure, run->scenario);
    StationSet growing = stability_growing_queues(&run->totals, &structure);
    for (int i = 0; i < run->scenario->source_count; i++) {
        conclude_source(run, i);
    }
    for (int i = 0; i < run->scenario->station_count; i++) {
        conclude_station(run, i);
        run->stations[i].only_grows = station_set_has(&growing, i);
    }
    Load peak;
    find_loads(run, &peak);
    run->bottleneck = find_bottleneck(run, &structure, &peak);
    find_hidden_overload(run, &structure);
    find_self_blocking(run, &structure);
    measurements_free_histograms(&run->totals, allocator);
}

bool scenario_run_add(ScenarioRun *run, const Engine *engine, Allocator *allocator) {
    assert(engine->status == SIM_FINISHED && !scenario_run_is_complete(run));
    if (run->replications_done == 0 && !prepare(run, allocator)) {
        return false;
    }
    measurements_add(&run->totals, &engine->measurements);
    for (int i = 0; i < run->scenario->source_count; i++) {
        add_source(run, engine, i);
    }
    add_deadlock(run, engine);
    add_periods(run, engine);
    run->replications_done++;
    if (scenario_run_is_complete(run)) {
        conclude(run, allocator);
    }
    return true;
}

bool scenario_run_misses(const ScenarioRun *run, int source, Limit limit) {
    return run->sources[source].worst.values[limit] >
           run->scenario->sources[source].objective.limits[limit];
}

bool scenario_run_misses_any(const ScenarioRun *run) {
    for (int source = 0; source < run->scenario->source_count; source++) {
        if (source_misses(run, source)) {
            return true;
        }
    }
    return false;
}

int scenario_run_unstable_station(const ScenarioRun *run) {
    if (run->deadlocked_replications > 0 ||
        (run->bottleneck != NO_STATION && run->stations[run->bottleneck].only_grows)) {
        return run->bottleneck;
    }
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (run->stations[i].only_grows) {
            return i;
        }
    }
    return NO_STATION;
}

bool scenario_run_meets_objective(const ScenarioRun *run) {
    return !scenario_run_misses_any(run) && scenario_run_unstable_station(run) == NO_STATION;
}

SourceCounts scenario_run_counts(const ScenarioRun *run) {
    SourceCounts sum = {0};
    for (int i = 0; i < run->scenario->source_count; i++) {
        source_counts_add(&sum, &run->totals.sources[i]);
    }
    return sum;
}

double scenario_run_per_second(const ScenarioRun *run, int64_t count) {
    return (double)count * SECOND_MICROS / measured_micros(run->scenario);
}

double scenario_run_failed_fraction(const ScenarioRun *run) {
    SourceCounts counts = scenario_run_counts(run);
    return source_counts_failed_fraction(&counts);
}

double scenario_run_wasted_fraction(const ScenarioRun *run) {
    const Measurements *totals = &run->totals;
    return totals->work_micros > 0 ? (double)totals->wasted_micros / (double)totals->work_micros
                                   : 0;
}

double scenario_run_lost_background_fraction(const ScenarioRun *run) {
    int64_t tasks = run->totals.background_tasks;
    return tasks > 0 ? (double)(tasks - run->totals.background_successes) / (double)tasks : 0;
}
