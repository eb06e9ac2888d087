// The threads, connections and cores of a service, from its metrics.
#ifndef STEPPOOL_API_STUDY_DRAFT_SCRAPE_STATIONS_H
#define STEPPOOL_API_STUDY_DRAFT_SCRAPE_STATIONS_H

#include "api/study/draft/draft.h"
#include "api/study/draft/scrape/period.h"

// The requests that the draft stands for.
typedef struct {
    Period period;
    double requests;
    double seconds; // that they took in all, queueing included
} Traffic;

// How the requests' time divides.
typedef struct {
    double own_seconds;  // what is left after all queueing
    double wait_seconds; // for connections
    double wait_chance;  // that a request finds none free, if arrivals are random
} Division;

// Sets the draft's threads and stations.
bool stations_from_scrape(Draft *draft, const ScrapeReader *reader, Traffic traffic,
                          Division *division, Problem *problem);

#endif
