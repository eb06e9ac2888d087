// What follows from a scenario's steps alone, whatever their times.
#ifndef STEPPOOL_CORE_SCENARIO_STRUCTURE_H
#define STEPPOOL_CORE_SCENARIO_STRUCTURE_H

#include "core/scenario/station_graph.h"

typedef struct {
    const Scenario *scenario;
    StationSet inner_waits[MAX_TASK_TYPES]; // where each task may wait once it has started
    StationSet reached[MAX_TASK_TYPES];     // every station that it or the tasks it starts may use
    // The most invocations of each task that can have started and not ended: 0 if nothing starts
    // it, and INFINITY if nothing limits it.
    double most_running[MAX_TASK_TYPES];
} Structure;

void structure_init(Structure *structure, const Scenario *scenario);

// Where a caller of this task may lose time.
StationSet structure_waits(const Structure *structure, int task);

// These stations, and those that any holder of one of them may wait for.
StationSet structure_limits(const Structure *structure, const StationSet *used);

// Stations whose holders ask for each other, with enough tasks in flight to take them all.
typedef struct {
    StationSet among;
    int station;      // the first of them, or NO_STATION if there is no such risk
    int task;         // one that holds it while it asks for more
    double most_held; // how much of it such tasks can hold together; may be INFINITY
} DeadlockRisk;

DeadlockRisk structure_deadlock_risk(const Structure *structure);

#endif
