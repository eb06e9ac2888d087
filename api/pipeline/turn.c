#include "api/pipeline/turn.h"

#include "api/pipeline/journal.h"
#include "api/pipeline/visit.h"

enum {
    TURNS_IN_A_ROW = 8,  // then other executors get the thread
    MAX_CONFLICTS = 200, // each one means that another node got its change in
};

typedef struct {
    Handle *handle;
    Lane lane;
    struct RequestList waiting;
    struct RequestList served;
    Revision durable; // what the store holds
    HistoryMark durable_mark;
    bool deletes;
} Turn;

static Request *take_first(struct RequestList *list) {
    Request *request = TAILQ_FIRST(list);
    if (request) {
        TAILQ_REMOVE(list, request, visit.link);
    }
    return request;
}

static void answer_all(struct RequestList *requests, const Problem *problem) {
    for (Request *request; (request = take_first(requests));) {
        request->problem = *problem;
        request_answer(request);
    }
}

static bool needs_catching_up(const Handle *handle, Chore chore) {
    const Store *store = handle->service->store;
    return store && (store->is_shared || chore != CHORE_NONE || handle->incarnation == 0);
}

// A creation or deletion has its turn to itself, so that a turn concerns one incarnation.
static bool goes_alone(const Request *request) {
    return visit_effect(request) == EFFECT_CREATE || visit_effect(request) == EFFECT_DELETE;
}

// Returns the lane that the first request left over needs.
static Lane serve_waiting(Turn *turn) {
    for (Request *request; (request = TAILQ_FIRST(&turn->waiting));) {
        Lane needed = visit_lane(request);
        if (needed > turn->lane || (goes_alone(request) && !TAILQ_EMPTY(&turn->served))) {
            return needed;
        }
        take_first(&turn->waiting);
        TAILQ_INSERT_TAIL(&turn->served, request, visit.link);
        visit_serve(request);
        if (goes_alone(request)) {
            turn->deletes = visit_effect(request) == EFFECT_DELETE && !request->problem.code;
            break;
        }
    }
    return LANE_HTTP;
}

static bool is_creation(const Turn *turn) {
    return turn->durable.incarnation != turn->handle->incarnation;
}

static SaveResult commit(Turn *turn, Problem *problem) {
    Handle *handle = turn->handle;
    if (turn->deletes) {
        return journal_remove(handle, problem);
    }
    bool changed = is_creation(turn) || handle_revision(handle).version != turn->durable.version;
    return changed ? journal_save(handle, turn->durable, problem) : SAVED;
}

static void release_served(Turn *turn) {
    Handle *handle = turn->handle;
    if (turn->deletes) {
        handle_drop(handle);
    }
    // Parking comes before publishing, so a change later in this same turn wakes the request.
    Request *request;
    Request *next;
    TAILQ_FOREACH_SAFE (request, &turn->served, visit.link, next) {
        request->visit.cursor = request->visit.next_cursor;
        if (request->visit.awaits != AWAIT_NOTHING) {
            TAILQ_REMOVE(&turn->served, request, visit.link);
            handle_park(handle, request);
        }
    }
    handle_publish(handle);
    while ((request = take_first(&turn->served))) {
        request_release(request);
    }
}

static void undo(Turn *turn) {
    if (is_creation(turn)) {
        handle_drop(turn->handle);
    } else if (turn->handle->executor) {
        executor_rewind(turn->handle->executor, &turn->durable_mark);
    }
}

// Requests that changed nothing may have seen what is now undone, so they are always served again.
static void retry_or_fail(Turn *turn, SaveResult result, const Problem *problem) {
    struct RequestList again = TAILQ_HEAD_INITIALIZER(again);
    for (Request *request; (request = take_first(&turn->served));) {
        bool may_retry = result == SAVE_CONFLICT && ++request->visit.conflicts < MAX_CONFLICTS;
        request_reset_reply(request);
        if (may_retry || !request->visit.changed_executor) {
            TAILQ_INSERT_TAIL(&again, request, visit.link);
        } else {
            request->problem = *problem;
            request_answer(request);
        }
    }
    handle_return_work(turn->handle, &again, result == SAVE_CONFLICT ? CHORE_CATCH_UP : CHORE_NONE);
}

static Lane serve_and_commit(Turn *turn) {
    Handle *handle = turn->handle;
    turn->durable = handle_revision(handle);
    if (handle->executor) {
        turn->durable_mark = history_mark(&handle->executor->history);
    }
    Lane needed = serve_waiting(turn);
    handle_return_work(handle, &turn->waiting, CHORE_NONE);
    Problem problem;
    SaveResult result = commit(turn, &problem);
    if (result == SAVED) {
        release_served(turn);
    } else {
        undo(turn);
        retry_or_fail(turn, result, &problem);
    }
    return needed;
}

// Returns the least lane on which work can go on.
static Lane take_turn(Handle *handle, Lane lane) {
    Turn turn = {.handle = handle, .lane = lane};
    TAILQ_INIT(&turn.waiting);
    TAILQ_INIT(&turn.served);
    bool is_wanted;
    Chore chore = handle_take_work(handle, &turn.waiting, &is_wanted);
    bool catches_up = is_wanted && needs_catching_up(handle, chore);
    if (lane == LANE_HTTP && (catches_up || chore != CHORE_NONE)) {
        handle_return_work(handle, &turn.waiting, chore);
        return LANE_STORE;
    }
    if (chore == CHORE_DROP) {
        handle_drop(handle);
    }
    Problem problem;
    bool is_current = !catches_up || journal_catch_up(handle, &problem);
    handle_publish(handle);
    if (!is_current) {
        answer_all(&turn.waiting, &problem);
        return LANE_HTTP;
    }
    return serve_and_commit(&turn);
}

void take_turns(Handle *handle, Lane lane) {
    // Small requests should not stay on a thread of low priority.
    for (int left = lane == LANE_BULK ? 1 : TURNS_IN_A_ROW; left > 0; left--) {
        Lane needed = take_turn(handle, lane);
        if (needed > lane) {
            schedule_turns(handle, needed);
            return;
        }
        if (handle_disown(handle)) {
            handle_release(handle);
            return;
        }
    }
    schedule_turns(handle, LANE_STORE);
}

static void run_job(Job *job) {
    Handle *handle = CONTAINER_OF(job, Handle, job);
    take_turns(handle, handle->lane);
}

void schedule_turns(Handle *handle, Lane lane) {
    Scheduler *scheduler = handle->service->scheduler;
    handle->lane = lane;
    handle->job.run = run_job;
    scheduler->schedule(scheduler, lane, &handle->job);
}
