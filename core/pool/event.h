// The output of a pool. Each change of a thread, a task or the run state is an event, which the
// pool passes to its sink. The pool does not keep events.
#ifndef STEPPOOL_CORE_POOL_EVENT_H
#define STEPPOOL_CORE_POOL_EVENT_H

#include <stdbool.h>
#include <stdint.h>

// The run state only moves forward:
//
//   RUNNING           -> SHUTDOWN     by shutdown: no new tasks, but the queue still runs
//   RUNNING, SHUTDOWN -> STOP         by shutdownNow: the queue is drained, tasks are interrupted
//   SHUTDOWN, STOP    -> TIDYING      when no thread and no queued task is left
//   TIDYING           -> TERMINATED   when the terminated() hook has had its time
typedef enum { RUN_RUNNING, RUN_SHUTDOWN, RUN_STOP, RUN_TIDYING, RUN_TERMINATED } RunState;

// Stored result hashes depend on these values: add new ones at the end.
typedef enum {
    EVENT_THREAD_ADDED,
    EVENT_STOPPING,
    EVENT_REMOVED,
    EVENT_QUEUED,
    EVENT_STARTED,
    EVENT_COMPLETED,
    EVENT_INTERRUPTED,
    EVENT_REJECTED,
    EVENT_DISCARDED,
    EVENT_DROPPED,
    EVENT_CALLER_RAN,
    EVENT_CANCELLED,
    EVENT_DRAINED,
    EVENT_CONFIGURED,
    EVENT_RUN_STATE,
    EVENT_FAILED,
    EVENT_TYPE_COUNT,
} EventType;

extern const char *const RUN_STATE_NAMES[];
extern const char *const EVENT_TYPE_NAMES[];

// The duration of a task that has no set end: it keeps its thread until its owner finishes it.
enum { TASK_OPEN = -1 };

typedef struct {
    // The caller's, and handed back in events: a live executor's task number, or a simulation's
    // arrival time. Cancelling needs keys that rise with each submit.
    int64_t key;
    int64_t duration_steps; // 0 only for "no task"
    bool interruptible;
    int16_t priority;  // for QUEUE_PRIORITY
    uint32_t sequence; // set by such a queue
} Task;

typedef struct {
    uint32_t number;  // 0 for "no thread"
    const char *name; // borrowed from whoever added the thread; NULL for worker-<number>
} ThreadId;

typedef struct {
    EventType type;
    RunState run_state;
    int64_t step;
    ThreadId thread;
    Task task;
} Event;

// `receive` may be NULL, and must not call back into the pool.
typedef struct {
    void (*receive)(void *context, const Event *event);
    void *context;
    unsigned unwanted; // bits, 1 << EventType, of events to leave out
} EventSink;

// Thread order, as strcmp reports it: by the bytes of the names, or else by number.
int thread_compare(const ThreadId *a, const ThreadId *b);

#endif
