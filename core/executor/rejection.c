#include "core/executor/rejection.h"

const char *const REJECTION_REASON_NAMES[] = {"POOL_AND_QUEUE_FULL", "QUEUE_FULL", "SHUT_DOWN",
                                              NULL};

static bool is_effect(const History *history, uint32_t seq) {
    if (seq == 0) {
        return false;
    }
    EventType type = history_event_type(history, seq);
    return type == EVENT_REJECTED || type == EVENT_DISCARDED || type == EVENT_CALLER_RAN ||
           type == EVENT_DROPPED;
}

// The seq of the policy's event, or 0. A drop comes just before the event that queues the new task.
static uint32_t find_effect(const History *history, const StoredTask *task) {
    if (is_effect(history, task->ended_seq)) {
        return task->ended_seq;
    }
    uint32_t before = task->submitted_seq - 1;
    return before != 0 && history_event_type(history, before) == EVENT_DROPPED ? before : 0;
}

bool rejection_find(const Executor *executor, uint32_t task, Rejection *rejection) {
    const History *history = &executor->history;
    if (history->occupancies.count == 0) {
        return false;
    }
    uint32_t seq = find_effect(history, &history->tasks.items[task - 1]);
    if (seq == 0) {
        return false;
    }
    PastEvent event = history_event(history, seq);
    *rejection = (Rejection){
        .reason = REJECTION_POOL_AND_QUEUE_FULL,
        .effect = event.type,
        .config = executor_config_at(executor, seq),
        .occupancy = history_occupancy_at(history, seq),
        .submitted_id = event.task_id,
    };
    if (event.run_state != RUN_RUNNING) {
        rejection->reason = REJECTION_SHUT_DOWN;
    } else if (rejection->config->model == MODEL_MANUAL) {
        rejection->reason = REJECTION_QUEUE_FULL;
    }
    if (event.type == EVENT_DROPPED) {
        rejection->dropped_id = event.task_id;
        rejection->submitted_id = history_event(history, seq + 1).task_id;
    }
    return true;
}
