#include "api/study/scenario/output/cause.h"

#include "api/study/scenario/output/summary.h"

// Shares from which something is worth telling.
static const double NOTABLE_WASTE = 0.2;
static const double NOTABLE_QUEUEING = 0.1;
static const double NOTABLE_LOAD = 0.5;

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

// Whether less queueing could not mend the run. A limit holds for the worst replication, whose
// slowest requests are fewer than 1% of all, so the waits are taken at their 99.9th percentile.
static bool is_own_work(const ScenarioRun *run) {
    int source = summary_main_source(run);
    double p99_micros = (double)run->sources[source].response.p99_micros;
    double excess_micros =
        p99_micros - 1000 * run->scenario->sources[source].objective.limits[LIMIT_P99_RESPONSE];
    double waits_micros = 0;
    for (int i = 0; i < run->scenario->station_count; i++) {
        waits_micros +=
            queueing_share(run, source, i) > 0 ? (double)run->stations[i].wait.p999_micros : 0;
    }
    return waits_micros <= fmax(NOTABLE_QUEUEING * p99_micros, excess_micros) &&
           most_turned_away(run) == NO_STATION &&
           scenario_run_unstable_station(run) == NO_STATION && !has_callers_that_ran(run);
}

// Users who are turned away at once can ask for more than all of them could ever hold.
static bool is_inflated_by_users(const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    double load = run->stations[run->bottleneck].load;
    for (int i = 0; i < scenario->source_count && load > 1; i++) {
        const SourceCounts *counts = &run->totals.sources[i];
        if (scenario->sources[i].kind == SOURCE_USERS &&
            2 * counts->outcomes[FAILURE_NONE] < counts->requests &&
            load * scenario->stations[run->bottleneck].capacity >
                (double)scenario_users(scenario, &scenario->sources[i])) {
            return true;
        }
    }
    return false;
}

static void add_bottleneck(Buffer *text, const ScenarioRun *run) {
    const Station *station = &run->scenario->stations[run->bottleneck];
    const StationResult *result = &run->stations[run->bottleneck];
    bool is_idle = result->peak_load < NOTABLE_LOAD && is_own_work(run);
    buffer_printf(text, "%s is %s, where the traffic needs %s of %s",
                  is_idle ? "Nothing is full: the busiest part" : "The bottleneck",
                  text_station(run->scenario, run->bottleneck).text,
                  text_percent(result->load).text, text_units(station, station->capacity).text);
    if (is_inflated_by_users(run)) {
        buffer_add(text, " (inflated by users who fail and soon ask again)");
    }
    if (result->peak_load > 1.1 * result->load) {
        buffer_printf(text, ", and %s %s", text_percent(result->peak_load).text,
                      run->peak_rate == 0                  ? "in the incident"
                      : run->scenario->incident_count == 0 ? "at the peak"
                                                           : "at the worst time");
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
    int source = summary_main_source(run);
    int longest = longest_queue(run, source);
    int refusing = most_turned_away(run);
    if (scenario_run_wasted_fraction(run) > NOTABLE_WASTE) {
        add_waste(text, run);
    } else if (refusing != NO_STATION && scenario_run_failed_fraction(run) > 0) {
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
        summary_add_source_name(text, run, source);
        buffer_printf(text, " spend %s of their time queueing for %s",
                      text_percent(queueing_share(run, source, longest)).text,
                      longest == run->bottleneck ? "it"
                                                 : text_station(run->scenario, longest).text);
    }
}

void cause_add(Buffer *text, const ScenarioRun *run) {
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

static bool blocks_itself(const ScenarioRun *run) {
    return run->deadlocked_replications > 0 || run->self_blocking != NO_STATION ||
           (run->bottleneck != NO_STATION && run->bottleneck == run->deadlock_risk.station &&
            run->stations[run->bottleneck].peak_load < 1);
}

// The resource whose incident fills a pool that is large enough otherwise, or NO_STATION.
static int resource_that_fills_pool(const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    const StationResult *pool = &run->stations[run->bottleneck];
    if (scenario->stations[run->bottleneck].kind != STATION_POOL ||
        pool->peak_load < 2 * pool->load || pool->load >= 1) {
        return NO_STATION;
    }
    int resource = NO_STATION;
    for (int i = 0; i < scenario->incident_count; i++) {
        if (i > 0 && scenario->incidents[i].resource != resource) {
            return NO_STATION;
        }
        resource = scenario->incidents[i].resource;
    }
    return resource;
}

static bool stays_below_maximum(const ScenarioRun *run) {
    const Config *config = &run->scenario->stations[run->bottleneck].config;
    const StationCounts *counts = &run->totals.stations[run->bottleneck];
    return config->model == MODEL_JDK && counts->largest_queue > 0 &&
           counts->largest_size < config->max_size && config->queue_capacity != QUEUE_UNBOUNDED;
}

static void add_enlargement(Buffer *text, const ScenarioRun *run) {
    StationPath path = text_station(run->scenario, run->bottleneck);
    StationKind kind = run->scenario->stations[run->bottleneck].kind;
    int slow = resource_that_fills_pool(run);
    if (slow != NO_STATION) {
        buffer_printf(text,
                      "Let only a part of %s wait for %s, and fail the other calls at once; or add "
                      "threads.",
                      path.text, text_station(run->scenario, slow).text);
    } else if (kind == STATION_POOL && stays_below_maximum(run)) {
        buffer_printf(text,
                      "Only a full queue adds threads to %s, so raise its corePoolSize, or shorten "
                      "its queue.",
                      path.text);
    } else if (kind == STATION_POOL) {
        buffer_printf(text, "Give %s more threads, or shorten its tasks.", path.text);
    } else if (kind == STATION_RESOURCE) {
        buffer_printf(
            text, "More threads will not help: give %s more permits, or hold each for less time.",
            path.text);
    } else {
        buffer_printf(text, "More threads will not help: give %s more cores, or compute less.",
                      path.text);
    }
}

void cause_add_limit(Buffer *text, const ScenarioRun *run) {
    if (blocks_itself(run)) {
        buffer_printf(text,
                      "Let no task wait for %s while it holds some, or let fewer such tasks run at "
                      "once than can take it all.",
                      text_station(run->scenario, run->bottleneck).text);
    } else if (run->hidden_overload != NO_STATION && run->hiding == HIDDEN_STUCK_CALLERS) {
        buffer_printf(text, "Give the callers of %s a timeoutMillis, or let it reject with ABORT.",
                      text_station(run->scenario, run->hidden_overload).text);
    } else if (run->bottleneck == NO_STATION || is_own_work(run)) {
        buffer_printf(
            text,
            "The steps themselves take too long%s, so more threads will not help: shorten "
            "them, or allow more time.",
            run->scenario->incident_count > 0 ? ", at least in the incident" : "");
    } else {
        add_enlargement(text, run);
    }
}

static bool has_retries(const ScenarioRun *run) {
    SourceCounts counts = scenario_run_counts(run);
    return counts.attempts > counts.requests;
}

void cause_add_change(Buffer *text, const ScenarioRun *run) {
    if (blocks_itself(run) || run->bottleneck == NO_STATION || is_own_work(run) ||
        scenario_run_wasted_fraction(run) <= NOTABLE_WASTE ||
        run->stations[run->bottleneck].load >= 1) {
        cause_add_limit(text, run);
        return;
    }
    bool is_pool = run->scenario->stations[run->bottleneck].kind == STATION_POOL;
    buffer_printf(text, "%s fast, with short queues and short waits%s.",
                  is_pool ? "Fail" : "More threads will not help: fail",
                  has_retries(run) ? ", and limit the retries" : "");
}

void cause_add_deadlock_risk(Buffer *text, const ScenarioRun *run) {
    const DeadlockRisk *risk = &run->deadlock_risk;
    if (risk->station != NO_STATION) {
        buffer_printf(text,
                      " It can still deadlock in a busy moment, because tasks.%s holds %s while it "
                      "waits for %s.",
                      run->scenario->tasks[risk->task].name,
                      text_station(run->scenario, risk->station).text,
                      station_set_next(&risk->among, risk->station + 1) == NO_STATION
                          ? "more of it"
                          : text_stations(run->scenario, &risk->among).text);
    }
}
