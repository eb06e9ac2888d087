// The spread of requests' times, from Prometheus's cumulative buckets.
#ifndef STEPPOOL_API_STUDY_DRAFT_SCRAPE_BUCKETS_H
#define STEPPOOL_API_STUDY_DRAFT_SCRAPE_BUCKETS_H

#include "api/study/draft/scrape/reader.h"
#include "api/study/draft/times.h"
#include "api/trace/endpoints.h"

// Adds an endpoint's times to the bins. `series` are its buckets after period_measure, in rising
// order. It adds nothing if they do not fit the endpoint's totals. Returns how many of the requests
// are in buckets so wide that they say little.
double buckets_add(const Series *series, size_t count, const TraceEndpoint *endpoint,
                   TimeBins *bins);

// Takes a wait in line out of the times: one that a request meets by this chance, and whose mean
// over all requests is `mean_micros`.
void buckets_remove_wait(TimeBins *bins, double chance, double mean_micros);

#endif
