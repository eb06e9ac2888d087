#include "core/pool/workers.h"

#include <assert.h>

const char *const WORKER_STATE_NAMES[] = {"IDLE", "RUNNING", "STOPPING", NULL};

static int compare_nodes(const WorkerNode *a, const WorkerNode *b) {
    return thread_compare(&a->worker->id, &b->worker->id);
}

RB_GENERATE_INTERNAL(WorkerTree, WorkerNode, tree, compare_nodes, __attribute__((unused)) static)

void workers_init(Workers *workers) {
    *workers = (Workers){0};
    TAILQ_INIT(&workers->open);
    TAILQ_INIT(&workers->parked);
    TAILQ_INIT(&workers->timed);
    SLIST_INIT(&workers->spare);
}

void workers_clear(Workers *workers) {
    while (workers->size > 0) {
        workers_remove(workers, workers_first(workers, SET_ALL));
    }
    timers_clear(&workers->busy);
    workers->open_count = 0;
    TAILQ_INIT(&workers->open);
    TAILQ_INIT(&workers->parked);
    TAILQ_INIT(&workers->timed);
    RB_INIT(&workers->sets[SET_IDLE]);
    RB_INIT(&workers->sets[SET_EXPIRED]);
}

static void free_spares(Workers *workers, Allocator *allocator, int64_t most) {
    while (!SLIST_EMPTY(&workers->spare) && workers->allocated > most) {
        Worker *worker = SLIST_FIRST(&workers->spare);
        SLIST_REMOVE_HEAD(&workers->spare, spare_link);
        allocator_free(allocator, worker, sizeof *worker);
        workers->allocated--;
    }
}

void workers_trim(Workers *workers, Allocator *allocator, int64_t most) {
    free_spares(workers, allocator, most);
    timers_trim(&workers->busy, allocator, (size_t)workers->allocated);
}

void workers_destroy(Workers *workers, Allocator *allocator) {
    workers_clear(workers);
    free_spares(workers, allocator, 0);
    timers_destroy(&workers->busy, allocator);
}

bool workers_reserve(Workers *workers, Allocator *allocator, int64_t extra) {
    if (!timers_reserve(&workers->busy, allocator, (size_t)(workers->size + extra))) {
        return false;
    }
    for (; workers->allocated < workers->size + extra; workers->allocated++) {
        Worker *worker = allocator_alloc(allocator, sizeof *worker);
        if (!worker) {
            return false;
        }
        SLIST_INSERT_HEAD(&workers->spare, worker, spare_link);
    }
    return true;
}

Worker *workers_add(Workers *workers, ThreadId id, int64_t now) {
    Worker *worker = SLIST_FIRST(&workers->spare);
    assert(worker);
    SLIST_REMOVE_HEAD(&workers->spare, spare_link);
    *worker = (Worker){.id = id, .idle_since = now, .times_out_at = NEVER};
    workers_join(workers, SET_ALL, worker);
    workers->size++;
    return worker;
}

void workers_remove(Workers *workers, Worker *worker) {
    workers_leave(workers, SET_ALL, worker);
    workers->size--;
    SLIST_INSERT_HEAD(&workers->spare, worker, spare_link);
}

void workers_park(Workers *workers, Worker *worker, int64_t times_out_at) {
    TAILQ_INSERT_TAIL(&workers->parked, worker, parked_link);
    if (times_out_at != NEVER) {
        worker->times_out_at = times_out_at;
        TAILQ_INSERT_TAIL(&workers->timed, worker, timed_link);
    }
}

void workers_unpark(Workers *workers, Worker *worker) {
    TAILQ_REMOVE(&workers->parked, worker, parked_link);
    workers_cancel_timeout(workers, worker);
}

void workers_cancel_timeout(Workers *workers, Worker *worker) {
    if (worker->times_out_at != NEVER) {
        worker->times_out_at = NEVER;
        TAILQ_REMOVE(&workers->timed, worker, timed_link);
    }
}

void workers_set_end(Workers *workers, Worker *worker, int64_t ends_at) {
    bool was_open = worker->ends_at == NEVER;
    worker->ends_at = ends_at;
    if (was_open) {
        workers_close(workers, worker);
        timers_add(&workers->busy, worker);
    } else {
        timers_move(&workers->busy, worker);
    }
}

void workers_cut_short(Workers *workers, Worker *worker, int64_t ends_at, EventType end) {
    assert(worker->state != WORKER_IDLE && !worker->is_cut_short);
    worker->is_cut_short = true;
    worker->end_event = (uint8_t)end;
    workers_set_end(workers, worker, ends_at);
}

void workers_interrupt(Workers *workers, int64_t ends_at) {
    for (Worker *worker = workers_first(workers, SET_ALL); worker; worker = workers_next(worker)) {
        if (worker->state != WORKER_IDLE && worker->task.interruptible && !worker->is_cut_short) {
            workers_cut_short(workers, worker, ends_at, EVENT_INTERRUPTED);
        }
    }
}

void workers_join(Workers *workers, WorkerSet set, Worker *worker) {
    worker->nodes[set].worker = worker;
    RB_INSERT(WorkerTree, &workers->sets[set], &worker->nodes[set]);
}

void workers_leave(Workers *workers, WorkerSet set, Worker *worker) {
    if (worker->nodes[set].worker) {
        RB_REMOVE(WorkerTree, &workers->sets[set], &worker->nodes[set]);
        worker->nodes[set].worker = NULL;
    }
}

static Worker *worker_of(const WorkerNode *node) {
    return node ? node->worker : NULL;
}

// The tree macros take no const heads, so the look-ups work on a copy of the root pointer.
Worker *workers_first(const Workers *workers, WorkerSet set) {
    struct WorkerTree tree = workers->sets[set];
    return worker_of(RB_MIN(WorkerTree, &tree));
}

Worker *workers_last(const Workers *workers, WorkerSet set) {
    struct WorkerTree tree = workers->sets[set];
    return worker_of(RB_MAX(WorkerTree, &tree));
}

Worker *workers_next(const Worker *worker) {
    return worker_of(RB_NEXT(WorkerTree, NULL, (WorkerNode *)&worker->nodes[SET_ALL]));
}

Worker *workers_find(const Workers *workers, ThreadId id) {
    struct WorkerTree tree = workers->sets[SET_ALL];
    Worker wanted = {.id = id};
    return worker_of(RB_FIND(WorkerTree, &tree, &(WorkerNode){.worker = &wanted}));
}
