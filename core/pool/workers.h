// A pool's threads, indexed in each way that a model looks for one, so that nothing scans them.
// This is bookkeeping only: the models decide, and they report the events.
#ifndef STEPPOOL_CORE_POOL_WORKERS_H
#define STEPPOOL_CORE_POOL_WORKERS_H

#include <bsd/sys/queue.h>
#include <bsd/sys/tree.h>

#include "core/pool/event.h"
#include "core/pool/timers.h"

typedef enum __attribute__((packed)) { WORKER_IDLE, WORKER_RUNNING, WORKER_STOPPING } WorkerState;

extern const char *const WORKER_STATE_NAMES[];

// Each set is a tree in thread order.
typedef enum {
    SET_ALL,
    SET_IDLE,    // MANUAL: parked
    SET_EXPIRED, // MANUAL: parked for longer than the keep-alive
    WORKER_SET_COUNT,
} WorkerSet;

typedef struct WorkerNode {
    RB_ENTRY(WorkerNode) tree;
    Worker *worker; // NULL while it is not in the set
} WorkerNode;

struct Worker {
    ThreadId id;
    WorkerState state;
    bool is_cut_short;   // its task was interrupted or told to end, and ends in the next step
    uint8_t end_event;   // the EventType with which its task will end
    uint32_t timer_slot; // while it is in `busy`
    Task task;
    int64_t ends_at; // NEVER while its task is open
    int64_t idle_since;
    int64_t times_out_at; // NEVER unless it is in the `timed` list
    union {
        TAILQ_ENTRY(Worker) parked_link; // in `parked` or `open`
        SLIST_ENTRY(Worker) spare_link;
    };
    TAILQ_ENTRY(Worker) timed_link;
    WorkerNode nodes[WORKER_SET_COUNT];
};

TAILQ_HEAD(WorkerList, Worker);
RB_HEAD(WorkerTree, WorkerNode);

// Must not move once initialised.
typedef struct {
    int64_t size;
    int64_t allocated;      // the size plus the spares
    TaskTimers busy;        // those whose task has a set end
    struct WorkerList open; // those whose task has none, in the order of their starts
    int64_t open_count;
    struct WorkerList parked;   // those that wait for a task, longest waiting first
    struct WorkerList timed;    // the parked ones that have a deadline, soonest first
    SLIST_HEAD(, Worker) spare; // kept for reuse, so that a replay needs no memory
    struct WorkerTree sets[WORKER_SET_COUNT];
} Workers;

void workers_init(Workers *workers);
void workers_destroy(Workers *workers, Allocator *allocator);
void workers_clear(Workers *workers);

// Makes room for `extra` calls of workers_add.
bool workers_reserve(Workers *workers, Allocator *allocator, int64_t extra);

// Frees spares until no more than `most` workers are allocated.
void workers_trim(Workers *workers, Allocator *allocator, int64_t most);

// A worker is free (neither busy nor parked) when it is added, and must be when it is removed.
Worker *workers_add(Workers *workers, ThreadId id, int64_t now);
void workers_remove(Workers *workers, Worker *worker);

// `times_out_at` is NEVER, or no sooner than any deadline that is pending.
void workers_park(Workers *workers, Worker *worker, int64_t times_out_at);
void workers_unpark(Workers *workers, Worker *worker);
void workers_cancel_timeout(Workers *workers, Worker *worker);

static inline int64_t workers_next_timeout(const Workers *workers) {
    return TAILQ_EMPTY(&workers->timed) ? NEVER : TAILQ_FIRST(&workers->timed)->times_out_at;
}

static inline void workers_open(Workers *workers, Worker *worker) {
    worker->ends_at = NEVER;
    TAILQ_INSERT_TAIL(&workers->open, worker, parked_link);
    workers->open_count++;
}

static inline void workers_close(Workers *workers, Worker *worker) {
    TAILQ_REMOVE(&workers->open, worker, parked_link);
    workers->open_count--;
}

static inline Worker *workers_newest_open(const Workers *workers) {
    return TAILQ_LAST(&workers->open, WorkerList);
}

// Those that hold a task.
static inline int64_t workers_active_count(const Workers *workers) {
    return (int64_t)workers->busy.count + workers->open_count;
}

static inline int64_t workers_idle_count(const Workers *workers) {
    return workers->size - workers_active_count(workers);
}

// Sets or moves the end of the worker's task.
void workers_set_end(Workers *workers, Worker *worker, int64_t ends_at);

// The same for a task that is not yet cut short, and decides how it ends.
void workers_cut_short(Workers *workers, Worker *worker, int64_t ends_at, EventType end);

// Cuts short each interruptible task.
void workers_interrupt(Workers *workers, int64_t ends_at);

void workers_join(Workers *workers, WorkerSet set, Worker *worker);
// Does nothing if the worker is not in the set.
void workers_leave(Workers *workers, WorkerSet set, Worker *worker);

// These return NULL when there is no such worker.
Worker *workers_first(const Workers *workers, WorkerSet set);
Worker *workers_last(const Workers *workers, WorkerSet set);
Worker *workers_next(const Worker *worker);
Worker *workers_find(const Workers *workers, ThreadId id);

#endif
