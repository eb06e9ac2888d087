// A circle of waits may still open: a time-out may end it, a sibling may fail, or new arrivals may
// make a pool grow. So only the waits that remain when nothing more can happen are examined. Each
// knows when it began, and a circle closed when the last of its waits began.
#include "core/scenario/engine/internal.h"

typedef struct {
    StationGraph graph;
    int64_t last_wait_at[MAX_STATIONS]; // among the station's holders, and what they call
} Waits;

static int awaited_station(const Scenario *scenario, const Invocation *invocation) {
    if (invocation->state == STATE_QUEUED) {
        return scenario->tasks[invocation->task].pool;
    }
    return invocation->state == STATE_ACQUIRING ? invocation->step->station : NO_STATION;
}

static void note_held(Waits *waits, int held, int awaited, int64_t since) {
    waits->last_wait_at[held] = max_of(waits->last_wait_at[held], since);
    if (awaited != NO_STATION) {
        station_set_add(&waits->graph.edges[held], awaited);
    }
}

// All that the waiter and its callers hold stays held for as long as it waits.
static void note_wait(Waits *waits, const Scenario *scenario, const Invocation *waiter) {
    int awaited = awaited_station(scenario, waiter);
    for (const Invocation *holder = waiter; holder; holder = invocation_parent(holder)) {
        if (holder->worker) {
            note_held(waits, scenario->tasks[holder->task].pool, awaited, waiter->blocked_at);
        }
        for (const Hold *hold = holder->hold; hold; hold = hold->outer) {
            note_held(waits, hold->step->station, awaited, waiter->blocked_at);
        }
    }
}

static Deadlock circle_through(const Waits *waits, int station) {
    Deadlock circle = {.among = station_graph_cycle(&waits->graph, station)};
    for (int member = station_set_next(&circle.among, 0); member != NO_STATION;
         member = station_set_next(&circle.among, member + 1)) {
        circle.at_micros = max_of(circle.at_micros, waits->last_wait_at[member]);
    }
    return circle;
}

Deadlock deadlock_find(const Engine *engine) {
    const Scenario *scenario = engine->scenario;
    Deadlock first = {.at_micros = NEVER};
    if (engine->invocations.free_count == slab_capacity(&engine->invocations)) {
        return first;
    }
    Waits waits = {0};
    for (size_t i = 0; i < slab_capacity(&engine->invocations); i++) {
        const Invocation *invocation = slab_item(&engine->invocations, i);
        if (invocation->state != STATE_FREE) {
            note_wait(&waits, scenario, invocation);
        }
    }
    station_graph_close(&waits.graph, scenario->station_count);
    for (int station = 0; station < scenario->station_count; station++) {
        if (station_set_has(&waits.graph.edges[station], station)) {
            Deadlock circle = circle_through(&waits, station);
            first = circle.at_micros < first.at_micros ? circle : first;
        }
    }
    return first;
}
