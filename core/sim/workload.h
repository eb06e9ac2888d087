// The tasks that a simulation feeds to a pool. They are generated from a seed or read from a
// recording. A task source scales them and returns them in batches. One step is a microsecond.
#ifndef STEPPOOL_CORE_SIM_WORKLOAD_H
#define STEPPOOL_CORE_SIM_WORKLOAD_H

#include <math.h>
#include <stdbool.h>

#include "core/sim/durations.h"
#include "core/sim/stretches.h"

// Up to here a double tells microseconds apart: 285 years.
#define MAX_ARRIVAL_MICROS 0x1p53

// Simulations work in slices, so that whoever drives them can share a thread, or give up.
typedef enum {
    SIM_UNFINISHED,
    SIM_FINISHED,
    SIM_OUT_OF_MEMORY,
    SIM_NO_TASKS,
    SIM_TASK_TOO_LONG,     // past MAX_TASK_MICROS
    SIM_ARRIVAL_TOO_LATE,  // past MAX_ARRIVAL_MICROS
    SIM_BACKLOG_TOO_LARGE, // running all queued tasks would overflow the clock
    SIM_TOO_MANY_EVENTS,   // in a scenario
    SIM_OBJECTIVE_MISSED,  // in a scenario that was to stop once that was certain
} SimStatus;

typedef enum { ARRIVALS_POISSON, ARRIVALS_EVEN } ArrivalKind;

typedef struct {
    double rate_per_second;
    double seconds;
} RatePhase;

// Either `count` tasks at one rate, or as many as the phases bring. The phases are borrowed.
typedef struct {
    ArrivalKind kind;
    double rate_per_second;
    int64_t count;
    const RatePhase *phases;
    size_t phase_count;
} Arrivals;

// Generated, unless the recording has tasks.
typedef struct {
    uint64_t seed;
    Recording recording;
    // The recording's, borrowed. With them, a load factor above 1 adds independent tasks to each
    // stretch. With none, it repeats each task.
    const Stretch *stretches;
    Arrivals arrivals;
    Durations durations;
} Workload;

typedef struct {
    double load_factor;
    double duration_factor;
    bool slower; // durations grow by SLOWDOWN as well, and may then pass MAX_TASK_MICROS
} Scale;

#define SLOWDOWN 1.25
#define UNSCALED ((Scale){.load_factor = 1, .duration_factor = 1})

// How many tasks to expect. Poisson phases and fractions of a recording vary around it.
double workload_expected_tasks(const Workload *workload, double load_factor);

// Whether another seed gives other tasks.
bool workload_is_random(const Workload *workload, double load_factor);

// The threads that endless traffic of this kind would keep busy on average, which one sample of
// random durations may fall far short of. 0 unless the durations are drawn at random.
double workload_expected_load(const Workload *workload, Scale scale);

enum { BATCH_TASKS = 256, SLICE_BATCHES = 2 };

// Plays a workload in order of arrival, from time 0, in constant memory.
typedef struct {
    const Workload *workload;
    double load_factor;
    double duration_factor;
    double longest_micros;
    double expected_tasks;
    SimStatus status; // SIM_UNFINISHED while there may be more
    int64_t produced;
    int64_t origin_micros; // when the first task came
    Rng timing;
    Rng sizes;

    // Generated. Arrivals come at a rate of one on a scale of their own, which each phase
    // stretches.
    size_t next_phase;
    double position;
    double phase_tasks; // where the phase ends on that scale
    double phase_start_micros;
    double phase_end_micros;
    double micros_per_task;
    Durations durations; // prepared
    Ziggurat ziggurat;

    // Recorded.
    size_t next_task;
    int64_t copies_left;  // to add after the task before that one, or within the stretch
    double copy_position; // of the latest one, as a share of the room that they have
    size_t next_stretch;
    Stretch stretch_begin; // the end of the stretch before
    Stretch stretch;
} TaskSource;

// The workload must outlive the source.
void task_source_open(TaskSource *source, const Workload *workload, Scale scale);

// Returns how many tasks it wrote, perhaps none. Call it only while the status is SIM_UNFINISHED.
size_t task_source_read(TaskSource *source, TimedTask batch[BATCH_TASKS]);

// Roughly how much has been read, from 0 to 1.
double task_source_progress(const TaskSource *source);

#endif
