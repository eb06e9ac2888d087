// Fills a draft from Spring Boot's metrics.
#ifndef STEPPOOL_API_STUDY_DRAFT_SCRAPE_FROM_SCRAPE_H
#define STEPPOOL_API_STUDY_DRAFT_SCRAPE_FROM_SCRAPE_H

#include "api/study/draft/draft.h"
#include "api/study/draft/scrape/reader.h"

// Finishes a reader that has been fed. Only scrape_free may follow.
bool draft_from_scrape(Draft *draft, ScrapeReader *reader, Problem *problem);

#endif
