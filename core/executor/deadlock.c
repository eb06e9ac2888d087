// A depth-first search through the waits of the blocked tasks. A task is stuck if any one of its
// waits is, so a dead end makes the whole path stuck. The path is kept in the waiters and not on
// the stack, since it can be as long as the pool is large.
#include "core/executor/deadlock.h"

// A waiter that is not blocked has MARK_FREE, and so has every waiter between searches.
enum { MARK_FREE, MARK_UNSEEN, MARK_ON_PATH, MARK_STUCK };

typedef struct {
    const Pool *pool;
    const History *history;
    LiveDeadlock *found;
} Search;

typedef struct {
    uint32_t task;
    AwaitedState state;
} Awaited;

static Waiter *waiter_of(const Search *search, int64_t task) {
    return waits_find_waiter(search->history->waits, (uint32_t)task);
}

// NULL unless the worker's task still waits.
static Waiter *blocked_waiter(const Search *search, const Worker *worker) {
    Waiter *waiter = waiter_of(search, worker->task.key);
    return waiter && !waiter_is_released(waiter, search->pool->counters.event_count) ? waiter
                                                                                     : NULL;
}

static Awaited awaited_by(const Search *search, const Waiter *waiter, uint32_t index) {
    const History *history = search->history;
    const char *id = history->waits->list.items[waiter->first_wait + index].id;
    uint32_t task = names_find(&history->task_ids, id);
    search->found->work++;
    return (Awaited){task,
                     history_awaited_state(history, task, search->pool->counters.event_count)};
}

static void mark_blocked(const Search *search, uint8_t mark) {
    const Worker *worker;
    TAILQ_FOREACH (worker, &search->pool->workers.open, parked_link) {
        Waiter *waiter = blocked_waiter(search, worker);
        search->found->work++;
        if (waiter) {
            waiter->search.mark = mark;
        }
    }
}

static void list_wait(LiveDeadlock *found, DeadlockKind kind, uint32_t task, uint32_t awaited) {
    found->kind = kind;
    if (found->count < DEADLOCK_MAX_LISTED) {
        found->waits[found->count] = (EndlessWait){task, awaited};
    }
    found->count++;
}

// Each waiter on the path has just followed the wait that leads to the next.
static void list_circle(const Search *search, const Waiter *first) {
    const Waiter *waiter = first;
    do {
        uint32_t next = awaited_by(search, waiter, waiter->search.next_wait - 1U).task;
        list_wait(search->found, DEADLOCK_CIRCLE, waiter->task, next);
        waiter = waiter_of(search, next);
    } while (waiter != first);
}

static Waiter *enter(Waiter *waiter, uint32_t parent) {
    waiter->search.mark = MARK_ON_PATH;
    waiter->search.parent = parent;
    waiter->search.next_wait = 0;
    return waiter;
}

// Marks `root`, and each task that it leads to, as free or stuck. `dead_ends` has a bit for each
// AwaitedState that counts as never ending. Lists the first circle that it meets.
static void explore(const Search *search, Waiter *root, unsigned dead_ends) {
    Waiter *waiter = enter(root, 0);
    while (waiter) {
        if (waiter->search.next_wait == waiter->wait_count) {
            waiter->search.mark = MARK_FREE;
            waiter = waiter_of(search, waiter->search.parent);
            continue;
        }
        Awaited awaited = awaited_by(search, waiter, waiter->search.next_wait++);
        Waiter *next = awaited.state == AWAITED_RUNNING ? waiter_of(search, awaited.task) : NULL;
        int mark = next ? next->search.mark : MARK_FREE;
        if (mark == MARK_UNSEEN) {
            waiter = enter(next, waiter->task);
        } else if (mark != MARK_FREE || (dead_ends >> awaited.state & 1U)) {
            if (mark == MARK_ON_PATH && search->found->kind == DEADLOCK_NONE) {
                list_circle(search, next);
            }
            break;
        }
    }
    for (; waiter; waiter = waiter_of(search, waiter->search.parent)) {
        waiter->search.mark = MARK_STUCK;
    }
}

// Returns how many threads are stuck, of those that would otherwise go on to the queue.
static int64_t explore_all(const Search *search, unsigned dead_ends) {
    int64_t stuck = 0;
    mark_blocked(search, MARK_UNSEEN);
    const Worker *worker;
    TAILQ_FOREACH (worker, &search->pool->workers.open, parked_link) {
        Waiter *waiter = blocked_waiter(search, worker);
        if (waiter && waiter->search.mark == MARK_UNSEEN) {
            explore(search, waiter, dead_ends);
        }
        stuck += waiter && waiter->search.mark == MARK_STUCK && worker->state != WORKER_STOPPING;
    }
    mark_blocked(search, MARK_FREE);
    return stuck;
}

// Lists, for each blocked task, its first wait for a task in that state.
static void list_waits_for(const Search *search, AwaitedState state, DeadlockKind kind) {
    const Worker *worker;
    TAILQ_FOREACH (worker, &search->pool->workers.open, parked_link) {
        const Waiter *waiter = blocked_waiter(search, worker);
        for (uint32_t i = 0; waiter && i < waiter->wait_count; i++) {
            Awaited awaited = awaited_by(search, waiter, i);
            if (awaited.state == state) {
                list_wait(search->found, kind, waiter->task, awaited.task);
                break;
            }
        }
    }
}

void deadlock_search(const Pool *pool, const History *history, LiveDeadlock *found) {
    found->kind = DEADLOCK_NONE;
    found->work = 0;
    found->count = 0;
    if (!history->waits) {
        return;
    }
    Search search = {pool, history, found};
    explore_all(&search, 0);
    if (found->kind != DEADLOCK_NONE) {
        return;
    }
    // The queue moves only if some thread can come free without its help.
    int64_t stuck = explore_all(&search, 1U << AWAITED_QUEUED | 1U << AWAITED_LOST);
    if (stuck >= pool_lasting_threads(pool)) {
        list_waits_for(&search, AWAITED_QUEUED, DEADLOCK_STARVATION);
    }
    if (found->kind == DEADLOCK_NONE) {
        list_waits_for(&search, AWAITED_LOST, DEADLOCK_LOST_TASK);
    }
}
