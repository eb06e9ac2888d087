// A scenario: thread pools, what their tasks wait for, and who calls them. It is plain data that
// has been checked, and any number of threads may read it. Times are in microseconds.
//
// Pools, resources and CPUs are all *stations*, as in a queueing network: places where a task may
// have to wait. They share one array, so that an index names any of them.
#ifndef STEPPOOL_CORE_SCENARIO_SCENARIO_H
#define STEPPOOL_CORE_SCENARIO_SCENARIO_H

#include "core/pool/config.h"
#include "core/pool/queue.h"
#include "core/pool/timers.h"
#include "core/sim/workload.h"

enum {
    MAX_STATIONS_OF_A_KIND = 100,
    MAX_STATIONS = 3 * MAX_STATIONS_OF_A_KIND,
    MAX_TASK_TYPES = 1000,
    MAX_SOURCES = 200,
    MAX_INCIDENTS = 64, // each is a bit in a step
    MAX_STEPS = 10000,
    MAX_HOLD_DEPTH = 16,
    MAX_CALL_DEPTH = 100,
};

enum { NO_STATION = -1 };

typedef enum { STATION_POOL, STATION_RESOURCE, STATION_CPU, STATION_KIND_COUNT } StationKind;

typedef struct {
    StationKind kind;
    const char *name;
    double capacity; // the threads that a pool can reach, a resource's permits, or a CPU's cores
    // The longest wait, or NEVER. A resource fails its waiter at that time, and a pool when a
    // thread takes the task.
    int64_t max_wait_micros;
    Config config;          // of a pool
    QueueOrder queue_order; // of a pool
} Station;

// How a source or a call step waits for a task, and tries again.
typedef struct {
    int task;
    int copies;
    int64_t timeout_micros; // or NEVER
    int retries;
    double backoff_micros;
    double backoff_factor;
    double jitter;
    double retry_budget; // INFINITY for none
} Caller;

typedef enum { STEP_WAIT, STEP_COMPUTE, STEP_HOLD, STEP_CALL, STEP_SUBMIT, STEP_END } StepKind;

// The steps of all tasks lie in one array. A hold is followed by its own steps. Those of a hold,
// and those of a task, close with a STEP_END.
typedef struct {
    StepKind kind;
    int times;
    int span;    // how far away the next step is: 1, but for a hold
    int station; // a compute step's CPU, or a hold's resource
    double chance;
    uint64_t position;  // within its task
    uint64_t incidents; // a bit for each one that slows this step
    Durations length;   // of a wait or a compute step
    Moments moments;    // of that length, after its share
    bool has_share;     // all such steps of a task use the same random draw
    double share;       // of the length
    Caller caller;      // of a call or a submit
} Step;

typedef struct {
    const char *name;
    int pool; // or NO_STATION
    int16_t priority;
    int first_step;
} TaskType;

typedef enum {
    LIMIT_FAILED_FRACTION,
    LIMIT_P99_RESPONSE,  // in milliseconds
    LIMIT_MEAN_RESPONSE, // in milliseconds
    LIMIT_RECOVERY,      // in seconds
    LIMIT_COUNT,
} Limit;

typedef struct {
    bool is_given;
    double limits[LIMIT_COUNT]; // inclusive; INFINITY where there is none
} SourceObjective;

typedef enum { SOURCE_RATE, SOURCE_LISTED, SOURCE_USERS } SourceKind;

typedef struct {
    const char *name;
    SourceKind kind;
    Caller caller;
    SourceObjective objective;
    Arrivals arrivals;           // SOURCE_RATE
    const double *listed_micros; // SOURCE_LISTED: whole numbers, in rising order
    size_t listed_count;
    int64_t users; // SOURCE_USERS
    Durations think;
} Source;

typedef struct {
    int64_t start_micros;
    int64_t end_micros;
    double factor;
    int task;     // the one that it slows, or -1
    int resource; // or NO_STATION
} Incident;

// Everything that it points to is borrowed.
typedef struct {
    int64_t end_micros; // of the traffic
    int64_t warmup_micros;
    uint64_t seed;
    int replications;
    double load_factor;
    double duration_factor;

    Station *stations;
    TaskType *tasks;
    Step *steps;
    Source *sources;
    Incident *incidents;
    int *task_order; // each task comes after those that it calls or submits
    int station_count;
    int task_count;
    int step_count;
    int source_count;
    int incident_count;
} Scenario;

bool scenario_has_objective(const Scenario *scenario);

// NO_STATION if there is none.
int scenario_find_station(const Scenario *scenario, StationKind kind, const char *name);

// Whether a source with no users sends its requests straight to the pool.
bool scenario_pool_serves_arrivals(const Scenario *scenario, int pool);

// Whether a user or a call step waits for the pool's tasks with no time-out.
bool scenario_pool_has_patient_callers(const Scenario *scenario, int pool);

// The source's users under the load factor; at least 1.
int64_t scenario_users(const Scenario *scenario, const Source *source);

// How many requests a source with no users sends between two times, on average.
double scenario_expected_arrivals(const Scenario *scenario, const Source *source,
                                  int64_t from_micros, int64_t to_micros);

// When the last incident or spike ends, or -1 if the traffic meets none. It may be after the end.
int64_t scenario_disturbance_end(const Scenario *scenario);

// How many times longer the incidents make a step that begins at this time.
double scenario_slowdown(const Scenario *scenario, const Step *step, int64_t at_micros);

static inline const Step *scenario_first_step(const Scenario *scenario, int task) {
    return &scenario->steps[scenario->tasks[task].first_step];
}

// The task's closing STEP_END.
const Step *scenario_last_step(const Scenario *scenario, int task);

static inline bool step_starts_task(const Step *step) {
    return step->kind == STEP_CALL || step->kind == STEP_SUBMIT;
}

#endif
