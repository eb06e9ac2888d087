#include "core/scenario/station_graph.h"

void station_set_add_all(StationSet *set, const StationSet *other) {
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        set->words[i] |= other->words[i];
    }
}

bool station_sets_meet(const StationSet *a, const StationSet *b) {
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(a->words); i++) {
        common |= a->words[i] & b->words[i];
    }
    return common != 0;
}

int station_set_next(const StationSet *set, int from) {
    for (int word = from / 64; word < (int)COUNT_OF(set->words); word++) {
        uint64_t bits = set->words[word] & UINT64_MAX << (word == from / 64 ? from % 64 : 0);
        if (bits != 0) {
            return word * 64 + __builtin_ctzll(bits);
        }
    }
    return NO_STATION;
}

// Warshall's algorithm.
void station_graph_close(StationGraph *graph, int station_count) {
    for (int via = 0; via < station_count; via++) {
        for (int from = 0; from < station_count; from++) {
            if (station_set_has(&graph->edges[from], via)) {
                station_set_add_all(&graph->edges[from], &graph->edges[via]);
            }
        }
    }
}

StationSet station_graph_cycle(const StationGraph *graph, int station) {
    StationSet cycle = {0};
    const StationSet *reached = &graph->edges[station];
    for (int other = station_set_next(reached, 0); other != NO_STATION;
         other = station_set_next(reached, other + 1)) {
        if (station_set_has(&graph->edges[other], station)) {
            station_set_add(&cycle, other);
        }
    }
    return cycle;
}
