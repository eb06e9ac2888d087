// What happened between two scrapes, or before a single one.
#ifndef STEPPOOL_API_STUDY_DRAFT_SCRAPE_PERIOD_H
#define STEPPOOL_API_STUDY_DRAFT_SCRAPE_PERIOD_H

#include "api/study/draft/scrape/reader.h"

typedef enum {
    PERIOD_BETWEEN_SCRAPES,
    PERIOD_OF_UPTIME,
    PERIOD_SINCE_RESTART, // there are two scrapes, but only the later one can be used
} PeriodKind;

typedef struct {
    PeriodKind kind;
    double seconds;
} Period;

// Leaves in each series' first value a counter's growth in the period, or a gauge's value at its
// end. Series that the later scrape lacks are dropped.
bool period_measure(ScrapeReader *reader, Period *period, Problem *problem);

#endif
