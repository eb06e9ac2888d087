#include "api/executors/pipeline/turn.h"

#include "api/executors/pipeline/cache.h"
#include "api/executors/pipeline/commit.h"
#include "api/executors/pipeline/journal.h"
#include "api/executors/pipeline/visit.h"

enum {
    TURNS_IN_A_ROW = 8, // then other executors get the thread
    // One change can wake thousands of watchers, which are then bulk work, done in slices.
    SMALL_TURN_REQUESTS = 128,
    SMALL_TURN_BYTES = 256 << 10,
    BULK_TURN_BYTES = 4 << 20,
};

// In place of a lane: this thread no longer owns the handle.
#define HANDED_TO_STORE WORK_QUEUE_COUNT

static void answer_all(struct RequestList *requests, const Problem *problem) {
    for (Request *request; (request = take_first(requests));) {
        request->problem = *problem;
        request_answer(request);
    }
}

static bool needs_catching_up(const Handle *handle, Chore chore) {
    const Store *store = handle->service->store;
    return store && (store->is_shared || chore >= CHORE_CATCH_UP || handle->incarnation == 0);
}

// A creation or deletion has its turn to itself, so that a turn concerns one incarnation.
static bool goes_alone(const Request *request) {
    return visit_effect(request) == EFFECT_CREATE || visit_effect(request) == EFFECT_DELETE;
}

static bool is_full(WorkQueue lane, size_t requests, size_t reply_bytes) {
    return lane == WORK_BULK ? reply_bytes > BULK_TURN_BYTES
                             : requests >= SMALL_TURN_REQUESTS || reply_bytes > SMALL_TURN_BYTES;
}

// Serves as many as it may. Returns the lane that the first request left over needs.
static WorkQueue serve_waiting(Turn *turn, struct RequestList *waiting, WorkQueue lane) {
    size_t count = 0;
    size_t reply_bytes = 0;
    for (Request *request; (request = TAILQ_FIRST(waiting)); count++) {
        if (is_full(lane, count, reply_bytes)) {
            return WORK_BULK;
        }
        WorkQueue needed = visit_lane(request);
        if (needed > lane || (goes_alone(request) && !TAILQ_EMPTY(&turn->served))) {
            return needed;
        }
        take_first(waiting);
        TAILQ_INSERT_TAIL(&turn->served, request, visit.link);
        visit_serve(request);
        reply_bytes += request->reply.body.length;
        if (goes_alone(request)) {
            turn->deletes = visit_effect(request) == EFFECT_DELETE && !request->problem.code;
            break;
        }
    }
    return WORK_HTTP;
}

static WorkQueue serve_and_commit(Handle *handle, struct RequestList *waiting, WorkQueue lane) {
    Turn turn = {handle, TAILQ_HEAD_INITIALIZER(turn.served), .durable = handle_revision(handle)};
    if (handle->executor) {
        turn.durable_mark = history_mark(&handle->executor->history);
    }
    WorkQueue needed = serve_waiting(&turn, waiting, lane);
    handle_return_work(handle, waiting, CHORE_NONE);
    return commit_turn(&turn) ? needed : HANDED_TO_STORE;
}

// Deleting what is not in memory needs no replay, and so no memory.
static WorkQueue catch_up_and_serve(Handle *handle, struct RequestList *waiting, WorkQueue lane) {
    const Request *first = TAILQ_FIRST(waiting);
    bool only_deletes = handle->incarnation == 0 && first && visit_effect(first) == EFFECT_DELETE;
    Problem problem;
    bool is_current =
        only_deletes ? journal_read_head(handle, &problem) : journal_catch_up(handle, &problem);
    handle_publish(handle);
    if (!is_current) {
        answer_all(waiting, &problem);
        return WORK_HTTP;
    }
    WorkQueue needed = serve_and_commit(handle, waiting, lane);
    if (only_deletes) {
        handle_drop(handle);
    }
    return needed;
}

// Returns the least lane on which work can go on.
static WorkQueue take_turn(Handle *handle, WorkQueue lane) {
    struct RequestList waiting = TAILQ_HEAD_INITIALIZER(waiting);
    bool is_wanted;
    Chore chore = handle_take_work(handle, &waiting, &is_wanted);
    bool catches_up = is_wanted && needs_catching_up(handle, chore);
    if (lane == WORK_HTTP && (catches_up || chore != CHORE_NONE)) {
        handle_return_work(handle, &waiting, chore);
        return WORK_STORE;
    }
    if (chore == CHORE_SHED && TAILQ_EMPTY(&waiting)) {
        handle_drop(handle); // unpublished, so that watchers sleep on
        return WORK_HTTP;
    }
    if (chore == CHORE_DROP) {
        handle_drop(handle);
    }
    if (lane != WORK_HTTP && is_wanted) {
        cache_make_room(handle->service);
    }
    if (catches_up) {
        return catch_up_and_serve(handle, &waiting, lane);
    }
    handle_publish(handle);
    return serve_and_commit(handle, &waiting, lane);
}

static bool let_go(Handle *handle) {
    bool is_done = handle_disown(handle);
    if (is_done) {
        handle_release(handle);
    }
    return is_done;
}

void take_turns(Handle *handle, WorkQueue lane) {
    // Small requests should not stay on a thread of low priority.
    for (int left = lane == WORK_BULK ? 1 : TURNS_IN_A_ROW; left > 0; left--) {
        WorkQueue needed = take_turn(handle, lane);
        if (needed == HANDED_TO_STORE) {
            return;
        }
        if (needed > lane) {
            schedule_turns(handle, needed);
            return;
        }
        if (let_go(handle)) {
            return;
        }
    }
    schedule_turns(handle, WORK_STORE);
}

void resume_turns(Handle *handle) {
    if (!let_go(handle)) {
        take_turns(handle, WORK_HTTP);
    }
}

static void run_job(Job *job) {
    Handle *handle = CONTAINER_OF(job, Handle, job);
    take_turns(handle, handle->lane);
}

void schedule_turns(Handle *handle, WorkQueue lane) {
    Scheduler *scheduler = handle->service->scheduler;
    handle->lane = lane;
    handle->job.run = run_job;
    scheduler->schedule(scheduler, lane, &handle->job);
}
