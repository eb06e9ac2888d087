#include "api/study/draft/scrape/from_scrape.h"

#include <stdlib.h>

#include "api/base/clock.h"
#include "api/study/draft/scrape/buckets.h"
#include "api/study/draft/scrape/stations.h"

enum { ENOUGH_REQUESTS = 1000 };

static const double NOTABLE_FAILURES = 0.01;
static const double HIGHEST_RATE = 1e7;
static const double LEAST_OWN = 0.05; // of an endpoint's recorded time

#define TURN_ON_BUCKETS                                                                            \
    "Set management.metrics.distribution.percentiles-histogram.http.server.requests=true, or "     \
    "draft from the access log."

// What is summed over the endpoints of one DraftTask.
typedef struct {
    double requests;
    double micros;
    double vague_requests;
    TimeBins bins;
} TaskTotals;

typedef struct {
    Draft *draft;
    ScrapeReader *reader;
    Traffic traffic;
    double failures;
    double monitoring_requests;
    size_t endpoint_count;    // with an unused first, so that a series' group is the index
    TraceEndpoint *endpoints; // those for monitoring stay empty
    uint8_t *task_of;
    TaskTotals totals[MAX_DRAFT_TASKS + 1]; // the last is for endpoints with no requests
} Drafter;

// Scrapes and health checks do not grow with the traffic.
static bool is_monitoring(const char *endpoint) {
    const char *path = strchr(endpoint, '/');
    const char *last = strrchr(endpoint, '/');
    const char *actuator = strstr(endpoint, "/actuator");
    const char *after = actuator ? actuator + strlen("/actuator") : "x";
    return path && (strcmp(path, "/metrics") == 0 || strcmp(last, "/prometheus") == 0 ||
                    *after == '/' || *after == '\0');
}

static void sum_endpoints(Drafter *self) {
    const ScrapeReader *reader = self->reader;
    for (size_t i = 0; i < reader->series.count; i++) {
        const Series *series = &reader->series.items[i];
        if (series->metric > METRIC_REQUEST_SECONDS) {
            continue;
        }
        TraceEndpoint *endpoint = &self->endpoints[series->group];
        endpoint->name = names_text(&reader->endpoints, series->group);
        double requests = series->metric == METRIC_REQUESTS ? round(series->values[0]) : 0;
        if (is_monitoring(endpoint->name)) {
            self->monitoring_requests += requests;
        } else if (series->metric == METRIC_REQUESTS) {
            endpoint->tasks += (size_t)requests;
            self->failures += series->is_failure ? requests : 0;
        } else {
            endpoint->total_micros += series->values[0] * MICROS_PER_SECOND;
        }
    }
}

static bool measure_traffic(Drafter *self, Problem *problem) {
    Traffic *traffic = &self->traffic;
    for (size_t i = 0; i < self->endpoint_count; i++) {
        TraceEndpoint *endpoint = &self->endpoints[i];
        double mean_micros = endpoint->total_micros / fmax((double)endpoint->tasks, 1);
        // A scrape can see a request's count before its time, or the reverse.
        bool is_lacking = endpoint->tasks > 1 && mean_micros < 1;
        if (is_lacking || mean_micros > MAX_TASK_MICROS) {
            return problem_set(problem, PROBLEM_INVALID, NULL,
                               "The totals are impossible: %zu requests for %s took %g s in all, "
                               "by %s. Keep each scrape whole.",
                               endpoint->tasks, endpoint->name,
                               endpoint->total_micros / MICROS_PER_SECOND,
                               METRIC_NAMES[METRIC_REQUEST_SECONDS]);
        }
        endpoint->total_micros = fmax(mean_micros, 1) * (double)endpoint->tasks;
        traffic->requests += (double)endpoint->tasks;
        traffic->seconds += endpoint->total_micros / MICROS_PER_SECOND;
    }
    if (traffic->requests == 0) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The service had no traffic in the %s that the metrics cover%s. Scrape "
                           "it before and after a busy period.",
                           draft_text_seconds(traffic->period.seconds).text,
                           self->monitoring_requests > 0 ? ", except for monitoring" : "");
    }
    if (traffic->requests / traffic->period.seconds > HIGHEST_RATE) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The totals are impossible: one process served %g requests in %g s.",
                           traffic->requests, traffic->period.seconds);
    }
    return true;
}

static int compare_series(const void *left, const void *right) {
    const Series *a = left;
    const Series *b = right;
    if (a->metric != b->metric || a->group != b->group) {
        return (a->metric != b->metric ? a->metric > b->metric : a->group > b->group) ? 1 : -1;
    }
    return (a->up_to > b->up_to) - (a->up_to < b->up_to);
}

static void add_up_tasks(Drafter *self) {
    for (size_t i = 0; i < self->endpoint_count; i++) {
        self->totals[self->task_of[i]].requests += (double)self->endpoints[i].tasks;
        self->totals[self->task_of[i]].micros += self->endpoints[i].total_micros;
    }
    Series *series = self->reader->series.items;
    size_t count = self->reader->series.count;
    qsort(series, count, sizeof *series, compare_series);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t group = series[first].group;
        while (end < count && series[end].metric == series[first].metric &&
               series[end].group == group) {
            end++;
        }
        if (series[first].metric == METRIC_REQUEST_BUCKET && self->endpoints[group].tasks > 0) {
            TaskTotals *total = &self->totals[self->task_of[group]];
            total->vague_requests +=
                buckets_add(series + first, end - first, &self->endpoints[group], &total->bins);
        }
    }
}

static void set_times(DraftTask *task, const TaskTotals *total, double mean_micros) {
    if (total->bins.count < 0.9 * total->requests) {
        task->times = times_from_mean(mean_micros);
        task->times_guess = "The mean is measured, but the metrics show no spread, so the p99 is "
                            "taken as five times the median. " TURN_ON_BUCKETS;
        return;
    }
    task->times = times_from_bins(&total->bins, total->requests, mean_micros);
    if (total->vague_requests > total->requests / 2) {
        task->times_guess = "The mean is measured, but the buckets are too wide to show the "
                            "spread well. " TURN_ON_BUCKETS;
    }
}

// A line is as long for a quick endpoint as for a slow one, so each request loses the same wait.
static void set_tasks(Drafter *self, Division division) {
    Draft *draft = self->draft;
    double wait_micros = division.wait_seconds * MICROS_PER_SECOND / self->traffic.requests;
    double all_micros = 0;
    for (TaskTotals *total = self->totals; total < self->totals + draft->task_count; total++) {
        total->micros =
            fmax(total->micros - total->requests * wait_micros, LEAST_OWN * total->micros);
        all_micros += total->micros;
        buckets_remove_wait(&total->bins, division.wait_chance, wait_micros);
    }
    double factor = division.own_seconds * MICROS_PER_SECOND / all_micros;
    for (size_t i = 0; i < draft->task_count; i++) {
        const TaskTotals *total = &self->totals[i];
        draft->tasks[i].rates[0] = total->requests / self->traffic.period.seconds;
        set_times(&draft->tasks[i], total, factor * total->micros / total->requests);
    }
    draft_set_steady_length(draft);
}

static void describe_basis(const Drafter *self) {
    Draft *draft = self->draft;
    const Traffic *traffic = &self->traffic;
    bool is_pair = traffic->period.kind == PERIOD_BETWEEN_SCRAPES;
    buffer_printf(&draft->basis, "Drafted from %s %s%s: %s requests a second, with a mean of %s%s.",
                  is_pair ? "two scrapes" : "one scrape, after an uptime of",
                  draft_text_seconds(traffic->period.seconds).text, is_pair ? " apart" : "",
                  text_number(traffic->requests / traffic->period.seconds).text,
                  text_micros(traffic->seconds * MICROS_PER_SECOND / traffic->requests).text,
                  self->monitoring_requests > 0 ? ", not counting those for monitoring" : "");
    draft->arrivals_guess =
        is_pair ? "Requests are taken to come at random, at the mean rate between the scrapes. An "
                  "access log shows the real peaks."
                : "The rates are means over all the uptime, idle hours included. Two scrapes "
                  "around a busy period give the real ones.";
}

static void warn_of_period(Warnings *warnings, Period period) {
    if (period.kind == PERIOD_SINCE_RESTART) {
        warnings_add(warnings, "RESTARTED",
                     "The process restarted between the scrapes, or they are of two instances. "
                     "Their difference would mean nothing, so only the later one was used.");
    }
    if (period.kind != PERIOD_BETWEEN_SCRAPES) {
        warnings_add(warnings, "ONE_SCRAPE",
                     "One scrape gives only means over all the uptime, with its start and its idle "
                     "hours. The peak rate may be many times the draft's, so do not trust a "
                     "loadFactor or a tuned size. Take two scrapes of one process, around a busy "
                     "period.");
    }
}

static void warn_of_requests(const Drafter *self) {
    Warnings *warnings = &self->draft->warnings;
    double requests = self->traffic.requests;
    if (self->failures > NOTABLE_FAILURES * requests) {
        warnings_add(warnings, "FAILED_ROWS",
                     "%s of the requests failed with a 5xx status. They are included, though a "
                     "quick error or a time-out may take a very different time from real work.",
                     text_percent(self->failures / requests).text);
    }
    if (requests < ENOUGH_REQUESTS) {
        warnings_add(warnings, "SHORT_TRACE",
                     "The draft rests on only %.0f requests, so its figures may be far off. Scrape "
                     "further apart, or under more load.",
                     requests);
    }
}

static bool fill_draft(Drafter *self, Problem *problem) {
    Division division;
    warn_of_period(&self->draft->warnings, self->traffic.period);
    sum_endpoints(self);
    if (!measure_traffic(self, problem) ||
        !stations_from_scrape(self->draft, self->reader, self->traffic, &division, problem)) {
        return false;
    }
    draft_add_tasks(self->draft, self->endpoints, self->endpoint_count, self->task_of);
    add_up_tasks(self);
    set_tasks(self, division);
    describe_basis(self);
    warn_of_requests(self);
    return true;
}

bool draft_from_scrape(Draft *draft, ScrapeReader *reader, Problem *problem) {
    Period period;
    if (!scrape_finish(reader, problem) || !period_measure(reader, &period, problem)) {
        return false;
    }
    Allocator *allocator = draft->allocator;
    size_t count = reader->endpoints.by_number.count + 1;
    size_t bytes = sizeof(Drafter) + count * (sizeof(TraceEndpoint) + sizeof(uint8_t));
    Drafter *self = allocator_alloc(allocator, bytes);
    if (!self) {
        return problem_out_of_memory(problem);
    }
    self->draft = draft;
    self->reader = reader;
    self->traffic.period = period;
    self->endpoint_count = count;
    self->endpoints = (TraceEndpoint *)(self + 1);
    self->task_of = (uint8_t *)(self->endpoints + count);
    bool is_filled = fill_draft(self, problem);
    allocator_free(allocator, self, bytes);
    return is_filled;
}
