#include "core/scenario/structure.h"

static const Station *pool_of(const Scenario *scenario, int task) {
    int pool = scenario->tasks[task].pool;
    return pool == NO_STATION ? NULL : &scenario->stations[pool];
}

static bool may_run_on_caller(const Station *pool) {
    return pool && pool->config.policy == POLICY_CALLER_RUNS &&
           pool->config.queue_capacity != QUEUE_UNBOUNDED;
}

// The most tasks of this pool that run at once. It may be NULL.
static double most_threads(const Station *pool) {
    return !pool || may_run_on_caller(pool) ? INFINITY : pool->capacity;
}

StationSet structure_waits(const Structure *structure, int task) {
    StationSet waits = structure->inner_waits[task];
    const Station *pool = pool_of(structure->scenario, task);
    if (pool && pool->config.queue_capacity != QUEUE_HAND_OFF) {
        station_set_add(&waits, structure->scenario->tasks[task].pool);
    }
    return waits;
}

// Where the step itself may wait, leaving out the steps inside a hold.
static StationSet waits_of_step(const Structure *structure, const Step *step) {
    StationSet waits = {0};
    if (step->kind == STEP_CALL) {
        waits = structure_waits(structure, step->caller.task);
    } else if (step->kind == STEP_SUBMIT &&
               may_run_on_caller(pool_of(structure->scenario, step->caller.task))) {
        waits = structure->inner_waits[step->caller.task];
    } else if (step->kind == STEP_HOLD || step->kind == STEP_COMPUTE) {
        station_set_add(&waits, step->station);
    }
    return waits;
}

static StationSet waits_between(const Structure *structure, const Step *step, const Step *end) {
    StationSet waits = {0};
    for (; step < end; step++) {
        StationSet of_step = waits_of_step(structure, step);
        station_set_add_all(&waits, &of_step);
    }
    return waits;
}

static void find_stations(Structure *structure, int task) {
    const Scenario *scenario = structure->scenario;
    const Step *first = scenario_first_step(scenario, task);
    const Step *end = scenario_last_step(scenario, task);
    StationSet *reached = &structure->reached[task];
    *reached = structure->inner_waits[task] = waits_between(structure, first, end);
    if (scenario->tasks[task].pool != NO_STATION) {
        station_set_add(reached, scenario->tasks[task].pool);
    }
    for (const Step *step = first; step < end; step++) {
        if (step_starts_task(step)) {
            station_set_add_all(reached, &structure->reached[step->caller.task]);
        }
    }
}

// A caller that may leave while its tasks go on can have any number of them under way.
static double most_called(const Caller *caller, double callers) {
    bool may_leave = caller->timeout_micros != NEVER || (caller->copies > 1 && caller->retries > 0);
    return may_leave ? INFINITY : callers * caller->copies;
}

static double most_sent(const Scenario *scenario, const Source *source) {
    if (source->kind == SOURCE_LISTED) {
        double requests = ceil((double)source->listed_count * scenario->load_factor);
        return fmin(most_called(&source->caller, requests),
                    requests * (source->caller.retries + 1));
    }
    return source->kind == SOURCE_USERS
               ? most_called(&source->caller, (double)scenario_users(scenario, source))
               : INFINITY;
}

static void count_started(Structure *structure, const Step *step, double running) {
    for (; step->kind != STEP_END; step += step->span) {
        if (step->kind == STEP_HOLD) {
            double permits = structure->scenario->stations[step->station].capacity;
            count_started(structure, step + 1, fmin(running, permits));
        } else if (step_starts_task(step)) {
            structure->most_running[step->caller.task] +=
                step->kind == STEP_CALL ? most_called(&step->caller, running) : INFINITY;
        }
    }
}

void structure_init(Structure *structure, const Scenario *scenario) {
    structure->scenario = scenario;
    for (int i = 0; i < scenario->task_count; i++) {
        structure->most_running[i] = 0;
        find_stations(structure, scenario->task_order[i]);
    }
    for (const Source *source = scenario->sources;
         source < scenario->sources + scenario->source_count; source++) {
        structure->most_running[source->caller.task] += most_sent(scenario, source);
    }
    for (int i = scenario->task_count; i-- > 0;) {
        int task = scenario->task_order[i];
        double *running = &structure->most_running[task];
        *running = fmin(*running, most_threads(pool_of(scenario, task)));
        if (*running > 0) {
            count_started(structure, scenario_first_step(scenario, task), *running);
        }
    }
}

static void add_edges(StationGraph *graph, const Structure *structure, int task) {
    const Scenario *scenario = structure->scenario;
    if (scenario->tasks[task].pool != NO_STATION) {
        station_set_add_all(&graph->edges[scenario->tasks[task].pool],
                            &structure->inner_waits[task]);
    }
    const Step *end = scenario_last_step(scenario, task);
    for (const Step *step = scenario_first_step(scenario, task); step < end; step++) {
        if (step->kind == STEP_HOLD) {
            StationSet inside = waits_between(structure, step + 1, step + step->span);
            station_set_add_all(&graph->edges[step->station], &inside);
        }
    }
}

StationSet structure_limits(const Structure *structure, const StationSet *used) {
    StationGraph graph = {0};
    for (int task = 0; task < structure->scenario->task_count; task++) {
        if (structure->most_running[task] > 0) {
            add_edges(&graph, structure, task);
        }
    }
    station_graph_close(&graph, structure->scenario->station_count);
    StationSet limits = *used;
    for (int i = station_set_next(used, 0); i != NO_STATION; i = station_set_next(used, i + 1)) {
        station_set_add_all(&limits, &graph.edges[i]);
    }
    return limits;
}

// Invocations of one task, at one of its steps.
typedef struct {
    double running;
    int units; // of the station in question, that each one holds
} Holders;

// The most of the risk's station that these steps can hold while they wait within its cycle.
static double most_held_in(const Structure *structure, const DeadlockRisk *risk, const Step *step,
                           Holders holders) {
    double most = 0;
    for (; step->kind != STEP_END; step += step->span) {
        StationSet waits = waits_of_step(structure, step);
        if (holders.units > 0 && station_sets_meet(&waits, &risk->among)) {
            most = fmax(most, holders.running * holders.units);
        }
        if (step->kind == STEP_HOLD) {
            double permits = structure->scenario->stations[step->station].capacity;
            Holders inside = step->station == risk->station
                                 ? (Holders){holders.running, holders.units + 1}
                                 : (Holders){fmin(holders.running, permits), holders.units};
            most = fmax(most, most_held_in(structure, risk, step + 1, inside));
        }
    }
    return most;
}

// Tasks that share a pool share its threads, so only the one that holds most counts for each
// thread.
static void find_most_held(const Structure *structure, DeadlockRisk *risk) {
    const Scenario *scenario = structure->scenario;
    double sums[MAX_STATIONS] = {0};
    double caps[MAX_STATIONS] = {0};
    for (int task = 0; task < scenario->task_count; task++) {
        int pool = scenario->tasks[task].pool;
        Holders holders = {structure->most_running[task], pool == risk->station};
        double held = most_held_in(structure, risk, scenario_first_step(scenario, task), holders);
        if (held == 0) {
            continue;
        }
        risk->task = task;
        double threads = most_threads(pool_of(scenario, task));
        if (isinf(threads)) {
            risk->most_held += held;
        } else {
            sums[pool] += held;
            caps[pool] = fmax(caps[pool], threads * ceil(held / holders.running));
        }
    }
    for (int pool = 0; pool < scenario->station_count; pool++) {
        risk->most_held += fmin(sums[pool], caps[pool]);
    }
}

// A JDK pool stays at its core size until its queue is full, which the waiting tasks may not do.
static double units_to_take(const Station *station) {
    bool stays_small = station->kind == STATION_POOL && station->config.model == MODEL_JDK &&
                       station->config.queue_capacity != QUEUE_HAND_OFF;
    return stays_small ? fmax((double)station->config.core_size, 1) : station->capacity;
}

static DeadlockRisk risk_at(const Structure *structure, const StationGraph *closed, int station) {
    DeadlockRisk risk = {station_graph_cycle(closed, station), .station = station};
    if (station_set_has(&risk.among, station)) {
        find_most_held(structure, &risk);
    }
    return risk;
}

DeadlockRisk structure_deadlock_risk(const Structure *structure) {
    const Scenario *scenario = structure->scenario;
    StationGraph graph = {0};
    for (int task = 0; task < scenario->task_count; task++) {
        if (structure->most_running[task] > 0) {
            add_edges(&graph, structure, task);
        }
    }
    StationGraph closed = graph;
    station_graph_close(&closed, scenario->station_count);
    for (int i = 0; i < scenario->station_count; i++) {
        if (risk_at(structure, &closed, i).most_held < units_to_take(&scenario->stations[i])) {
            graph.edges[i] = (StationSet){0};
        }
    }
    station_graph_close(&graph, scenario->station_count);
    for (int i = 0; i < scenario->station_count; i++) {
        if (station_set_has(&graph.edges[i], i)) {
            return risk_at(structure, &graph, i);
        }
    }
    return (DeadlockRisk){.station = NO_STATION};
}
