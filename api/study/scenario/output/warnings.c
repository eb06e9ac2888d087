#include "api/study/scenario/output/warnings.h"

#include <inttypes.h>

#include "api/study/scenario/output/recovery.h"
#include "api/study/scenario/output/summary.h"
#include "core/scenario/structure.h"

static void warn_of_deadlock(Warnings *warnings, const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    if (run->deadlocked_replications > 0) {
        warnings_add(warnings, "DEADLOCK",
                     "After %s, all of %s is held by tasks that wait for more of it, and no "
                     "time-out ends their waits. This happened in %d of %d replications.",
                     text_micros((double)run->deadlock.at_micros).text,
                     text_stations(scenario, &run->deadlock.among).text,
                     run->deadlocked_replications, scenario->replications);
    }
    const DeadlockRisk *risk = &run->deadlock_risk;
    if (risk->station == NO_STATION) {
        return;
    }
    warnings_add(warnings, "CAN_DEADLOCK",
                 "tasks.%s holds %s while it waits for %s, and enough such tasks can be in flight "
                 "to take it all. Give the inner work a pool or resource of its own",
                 scenario->tasks[risk->task].name, text_station(scenario, risk->station).text,
                 text_stations(scenario, &risk->among).text);
    if (isfinite(risk->most_held) && scenario->stations[risk->station].kind == STATION_RESOURCE) {
        warnings_append(warnings, ", or raise the size to %.15g", risk->most_held + 1);
    }
    warnings_append(warnings, ".");
}

static void warn_of_overload(Warnings *warnings, const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    int growing =
        run->deadlocked_replications > 0 ? NO_STATION : scenario_run_unstable_station(run);
    int station = run->bottleneck;
    bool is_overloaded = station != NO_STATION && run->stations[station].load > 1 &&
                         run->totals.stations[station].shed > 0;
    if (growing != NO_STATION) {
        warnings_add(warnings, "OVERLOADED",
                     "The queue for %s only grows, so a longer run would show longer waits or more "
                     "failures.",
                     text_station(scenario, growing).text);
    } else if (is_overloaded) {
        warnings_add(
            warnings, "OVERLOADED", "The traffic needs %s of %s, which cannot serve it all.",
            text_percent(run->stations[station].load).text, text_station(scenario, station).text);
    }
}

static void warn_of_later_failure(Warnings *warnings, const ScenarioRun *run) {
    int station = run->hidden_overload;
    if (station == NO_STATION || !scenario_has_objective(run->scenario)) {
        return;
    }
    StationPath path = text_station(run->scenario, station);
    if (run->hiding == HIDDEN_BY_QUEUE) {
        warnings_add(warnings, "FAILURE_HIDDEN",
                     "The objective is met only because the queues start empty. Once they are "
                     "full, %s loses more than it allows. Raise seconds to see that.",
                     path.text);
    } else if (run->hiding == HIDDEN_BACKLOG) {
        warnings_add(warnings, "FAILURE_HIDDEN",
                     "The objective is met, but about %s tasks still wait for %s when the traffic "
                     "ends. The objective does not see how late the submitted ones run.",
                     text_number(ceil((double)run->totals.stations[station].last_queue /
                                      run->scenario->replications))
                         .text,
                     path.text);
    } else if (run->hiding == HIDDEN_STUCK_CALLERS) {
        warnings_add(warnings, "FAILURE_HIDDEN",
                     "The objective is met, but ever more callers wait for ever for %s, and keep "
                     "their threads and permits. Raise seconds to see what that does.",
                     path.text);
    }
}

// Whether tasks queue or fail there, although it has room for the average traffic.
static bool suffers_bursts(const ScenarioRun *run, int source, int station) {
    const StationResult *result = &run->stations[station];
    return result->peak_load < 0.9 &&
           (run->totals.stations[station].shed > 0 ||
            4 * result->wait.p99_micros > run->sources[source].response.p99_micros);
}

static bool start_together(const ScenarioRun *run, const Structure *structure, int index) {
    const Source *source = &run->scenario->sources[index];
    if (source->kind != SOURCE_USERS) {
        return false;
    }
    Moments think = durations_moments(&source->think);
    if (sqrt(think.variance) >= think.mean / 2) {
        return false;
    }
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (station_set_has(&structure->reached[source->caller.task], i) &&
            (double)scenario_users(run->scenario, source) > run->scenario->stations[i].capacity &&
            think.mean > run->sources[index].response.mean_millis * 1000 &&
            suffers_bursts(run, index, i)) {
            return true;
        }
    }
    return false;
}

static void warn_of_users_in_step(Warnings *warnings, const ScenarioRun *run,
                                  const Structure *structure) {
    for (int i = 0; i < run->scenario->source_count; i++) {
        if (start_together(run, structure, i)) {
            warnings_add(warnings, "USERS_IN_STEP",
                         "The users of sources.%s all start at 0 and think about equally long, so "
                         "they come in waves, which may cause the waits. For independent users, "
                         "give thinkMillis the distribution EXPONENTIAL.",
                         run->scenario->sources[i].name);
            return;
        }
    }
}

// Whether even sources, which all begin at 0, are enough to crowd the station when they coincide.
static bool coincide_at(const ScenarioRun *run, const Structure *structure, int station) {
    int count = 0;
    bool suffers = false;
    for (int i = 0; i < run->scenario->source_count; i++) {
        const Source *source = &run->scenario->sources[i];
        if (source->kind == SOURCE_RATE && source->arrivals.kind == ARRIVALS_EVEN &&
            station_set_has(&structure->reached[source->caller.task], station)) {
            count++;
            suffers |= suffers_bursts(run, i, station);
        }
    }
    return suffers && count > 1 && 2 * count > run->scenario->stations[station].capacity;
}

static void warn_of_sources_in_step(Warnings *warnings, const ScenarioRun *run,
                                    const Structure *structure) {
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (coincide_at(run, structure, i)) {
            warnings_add(warnings, "SOURCES_IN_STEP",
                         "Several EVEN sources use %s. They all start at 0, so their requests come "
                         "together, which may cause the waits. For independent sources, use the "
                         "distribution POISSON.",
                         text_station(run->scenario, i).text);
            return;
        }
    }
}

// The pool stayed at its core size although tasks waited longer than a run's noise.
static bool queues_before_growing(const ScenarioRun *run, int pool) {
    const Config *config = &run->scenario->stations[pool].config;
    double p99_micros = (double)run->sources[summary_slowest_source(run)].response.p99_micros;
    return config->model == MODEL_JDK && config->queue_capacity > 0 &&
           config->max_size > config->core_size &&
           ((double)run->stations[pool].wait.p99_micros > 0.25 * p99_micros ||
            run->stations[pool].only_grows) &&
           run->totals.stations[pool].largest_size < config->max_size;
}

static void warn_of_pool(Warnings *warnings, const ScenarioRun *run, int pool) {
    const Config *config = &run->scenario->stations[pool].config;
    const StationCounts *counts = &run->totals.stations[pool];
    StationPath path = text_station(run->scenario, pool);
    Warnings of_config = warnings_empty(warnings->details.allocator);
    warnings_add_for_config(&of_config, config);
    for (size_t i = 0; i < of_config.list.count; i++) {
        warnings_add(warnings, of_config.list.items[i].code, "%s: %s", path.text,
                     warnings_detail(&of_config, i));
    }
    warnings->details.failed |= of_config.details.failed;
    warnings_free(&of_config);
    if (config_loses_silently(config) && counts->shed > 0 &&
        scenario_pool_has_patient_callers(run->scenario, pool)) {
        warnings_add(warnings, "SILENT_LOSS",
                     "Each task that %s throws away stops a user or a calling task for good. "
                     "They add up, so the figures look too good. Give them a timeoutMillis.",
                     path.text);
    }
    if (queues_before_growing(run, pool)) {
        warnings_add(warnings, "QUEUES_BEFORE_GROWING",
                     "%s reached %" PRId64 " of its %" PRId64
                     " threads while the p99 wait was %s, because only a full queue adds threads. "
                     "Shorten the queue, or raise corePoolSize.",
                     path.text, counts->largest_size, config->max_size,
                     text_micros((double)run->stations[pool].wait.p99_micros).text);
    }
    if (counts->counts[COUNT_CALLER_RAN] > 0 &&
        scenario_pool_serves_arrivals(run->scenario, pool)) {
        warnings_add(warnings, "CALLER_RAN",
                     "%s ran %" PRId64 " of %" PRId64
                     " tasks on their callers. Each arrival is a caller of its own, so this slows "
                     "no other arrival. To see a producer stall, give the source users.",
                     path.text, counts->counts[COUNT_CALLER_RAN], counts->counts[COUNT_SUBMITTED]);
    }
}

// The floors keep a figure that nobody would notice from counting as a spike.
static void warn_of_hidden_spike(Warnings *warnings, const ScenarioRun *run) {
    double failed = scenario_run_failed_fraction(run);
    double p99_micros = (double)run->sources[summary_slowest_source(run)].response.p99_micros;
    const WorstPeriod *worst = &run->worst_minute;
    if (worst->mean_response_micros > 2 * p99_micros ||
        worst->failed_fraction > fmax(10 * failed, 0.05)) {
        warnings_add(warnings, "SPIKE_HIDDEN",
                     "The overall figures hide a spike. The worst minute has a mean response of %s "
                     "or %s failures; over the whole run, the p99 is %s and %s fail.",
                     text_micros(worst->mean_response_micros).text,
                     text_percent(worst->failed_fraction).text, text_micros(p99_micros).text,
                     text_percent(failed).text);
    }
}

void scenario_warn_of_run(Warnings *warnings, const ScenarioRun *run) {
    warn_of_deadlock(warnings, run);
    recovery_warn(warnings, run);
    warn_of_overload(warnings, run);
    warn_of_later_failure(warnings, run);
    Structure structure;
    structure_init(&structure, run->scenario);
    warn_of_users_in_step(warnings, run, &structure);
    warn_of_sources_in_step(warnings, run, &structure);
    for (int i = 0; i < run->scenario->station_count; i++) {
        if (run->scenario->stations[i].kind == STATION_POOL) {
            warn_of_pool(warnings, run, i);
        }
    }
    if (scenario_run_lost_background_fraction(run) > 0) {
        warnings_add(warnings, "BACKGROUND_LOSS",
                     "%s of the tasks that submit steps hand over fail or never run. No caller "
                     "waits for them, so failedFraction and the objective leave them out.",
                     text_percent(scenario_run_lost_background_fraction(run)).text);
    }
    warn_of_hidden_spike(warnings, run);
    scenario_warn_of_short_run(warnings, run);
}

void scenario_warn_of_widened_lock(Warnings *warnings, const Scenario *given,
                                   const Scenario *answer) {
    for (int i = 0; i < given->station_count; i++) {
        const Station *station = &given->stations[i];
        int changed = scenario_find_station(answer, STATION_RESOURCE, station->name);
        if (station->kind == STATION_RESOURCE && station->capacity == 1 && changed != NO_STATION &&
            answer->stations[changed].capacity > 1) {
            warnings_add(warnings, "LOCK_WIDENED",
                         "This answer lets several tasks hold %s at once. If it is a lock, no "
                         "setting can do that: split what it guards, or hold it for less time.",
                         text_station(given, i).text);
            return;
        }
    }
}
