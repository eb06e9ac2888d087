// Sets of stations, and graphs in which an edge says: a holder of this one waits for that one.
#ifndef STEPPOOL_CORE_SCENARIO_STATION_GRAPH_H
#define STEPPOOL_CORE_SCENARIO_STATION_GRAPH_H

#include "core/scenario/scenario.h"

// Empty when zeroed.
typedef struct {
    uint64_t words[(MAX_STATIONS + 63) / 64];
} StationSet;

static inline bool station_set_has(const StationSet *set, int station) {
    return set->words[station / 64] >> station % 64 & 1U;
}

static inline void station_set_add(StationSet *set, int station) {
    set->words[station / 64] |= UINT64_C(1) << station % 64;
}

void station_set_add_all(StationSet *set, const StationSet *other);

// Whether they have a member in common.
bool station_sets_meet(const StationSet *a, const StationSet *b);

// The lowest member that is `from` or more, or NO_STATION.
int station_set_next(const StationSet *set, int from);

// Has no edges when zeroed.
typedef struct {
    StationSet edges[MAX_STATIONS];
} StationGraph;

// Adds an edge wherever there is a path.
void station_graph_close(StationGraph *graph, int station_count);

// For a closed graph: the stations that share a cycle with this one, itself included.
StationSet station_graph_cycle(const StationGraph *graph, int station);

#endif
