// A draft: the figures of a scenario, each with its origin. trace/ fills it from a recording, and
// scrape/ from metrics. It belongs to one thread at a time.
#ifndef STEPPOOL_API_STUDY_DRAFT_DRAFT_H
#define STEPPOOL_API_STUDY_DRAFT_DRAFT_H

#include "api/base/warnings.h"
#include "api/study/draft/options.h"
#include "api/study/draft/times.h"
#include "api/study/scenario/output/text.h"
#include "api/trace/endpoints.h"

enum {
    MAX_NAMED_TASKS = 6,
    MAX_DRAFT_TASKS = MAX_NAMED_TASKS + 1, // the last is for all other endpoints
    MAX_DRAFT_PHASES = 10,
    MAX_DRAFT_RESOURCES = 4,
    DRAFT_NAME_SIZE = 48,
    DEFAULT_THREADS = 200,    // Tomcat's
    DEFAULT_CONNECTIONS = 10, // HikariCP's
};

#define WHY_DEFAULT_CONNECTIONS                                                                    \
    "This is HikariCP's default. The real one is spring.datasource.hikari.maximum-pool-size."

typedef enum { ORIGIN_NONE, ORIGIN_MEASURED, ORIGIN_GIVEN, ORIGIN_GUESSED } Origin;

typedef struct {
    Origin origin;
    double value;
    const char *why; // static; for a guess, it also says how to find the real value
} Estimate;

// The cores, or a pool of connections. It is absent if its size has no origin.
typedef struct {
    char name[DRAFT_NAME_SIZE];
    char label[ENDPOINT_NAME_SIZE]; // users' text; may be empty
    Estimate size;
    Estimate share;           // of a request's own time, which has no queueing in it
    double background_micros; // further use for each request, that no caller waits for
} DraftStation;

// An endpoint, which becomes a task and a source.
typedef struct {
    char name[DRAFT_NAME_SIZE];
    char label[ENDPOINT_NAME_SIZE]; // users' text; may be empty
    Times times;                    // its own
    const char *times_guess;        // NULL if their spread was measured
    double rates[MAX_DRAFT_PHASES];
} DraftTask;

typedef struct {
    Allocator *allocator;
    DraftOptions options;
    Estimate threads;
    DraftStation cpu;
    DraftStation resources[MAX_DRAFT_RESOURCES];
    size_t resource_count;
    DraftTask tasks[MAX_DRAFT_TASKS];
    size_t task_count;
    double phase_seconds[MAX_DRAFT_PHASES];
    size_t phase_count;
    const char *arrivals_guess; // what is assumed of the traffic
    Buffer basis;               // a sentence on what the draft was made from
    Warnings warnings;
} Draft;

static inline Estimate estimate_measured(double value) {
    return (Estimate){ORIGIN_MEASURED, .value = value};
}

static inline Estimate estimate_guessed(double value, const char *why) {
    return (Estimate){ORIGIN_GUESSED, value, why};
}

// The option if it was given, which must be a FIELD_NUMBER, and else the estimate.
static inline Estimate estimate_unless_given(Value option, Estimate estimate) {
    return option.given ? (Estimate){ORIGIN_GIVEN, .value = option.number} : estimate;
}

// Gives each endpoint a task: one of its own if it is among the busiest, by requests or by time,
// and else a common one. An endpoint with no name or no requests gets none of its own.
void draft_add_tasks(Draft *draft, const TraceEndpoint *endpoints, size_t count, uint8_t *task_of);

// `label` may be NULL. The first resource is named db.
DraftStation *draft_add_resource(Draft *draft, const char *label);

// Sets the cores and the first resource from the options, over whatever was measured.
bool draft_apply_options(Draft *draft, Problem *problem);

// Tomcat's default, or more if that many requests were seen at once.
Estimate draft_guess_threads(double concurrency);

// The station that fills first when requests take this long; NULL for the threads.
const DraftStation *draft_bottleneck(const Draft *draft, double mean_micros);

// The requests a second that fill it.
double draft_highest_rate(const Draft *draft, double mean_micros);

// How much traffic a capacity search can simulate in a few seconds.
double draft_most_seconds(const Draft *draft, double mean_micros);

// Makes one phase at steady rates long enough for steady figures.
void draft_set_steady_length(Draft *draft);

double draft_seconds(const Draft *draft);
double draft_task_requests(const Draft *draft, const DraftTask *task);
double draft_requests(const Draft *draft);
double draft_mean_micros(const Draft *draft);

ShortText draft_text_seconds(double seconds); // 850 ms, 90 s, 5 minutes, 5.91 days

// Adds LIMITS_UNKNOWN if the draft lacks its connections or its cores.
void draft_warn_of_unknown_limits(Draft *draft);

#endif
