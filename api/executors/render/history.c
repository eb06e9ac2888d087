#include "api/base/json_writer.h"
#include "api/executors/render/render.h"

void render_bare_thread_name(Buffer *out, ThreadId thread) {
    if (thread.name) {
        buffer_add(out, thread.name);
    } else {
        buffer_add(out, "worker-");
        buffer_add_int(out, thread.number);
    }
}

void render_thread_name(Buffer *out, const char *key, ThreadId thread) {
    if (thread.number == 0) {
        json_write_null(out, key);
        return;
    }
    json_begin_value(out, key);
    buffer_add(out, "\"");
    render_bare_thread_name(out, thread);
    buffer_add(out, "\"");
}

void render_event(Buffer *out, const Executor *executor, int64_t seq) {
    PastEvent event = history_event(&executor->history, seq);
    json_begin_object(out, NULL);
    json_write_int(out, "seq", seq);
    json_write_int(out, "step", event.step);
    json_write_name(out, "type", EVENT_TYPE_NAMES[event.type]);
    if (event.thread.number != 0) {
        render_thread_name(out, "threadName", event.thread);
    }
    if (event.task_id) {
        json_write_name(out, "taskId", event.task_id);
    }
    if (event.type == EVENT_RUN_STATE) {
        json_write_name(out, "runState", RUN_STATE_NAMES[event.run_state]);
    } else if (event.type == EVENT_CONFIGURED) {
        render_config_changes(out, executor_config_at(executor, seq - 1),
                              executor_config_at(executor, seq));
    }
    json_end_object(out);
}

void render_events(Buffer *out, const Executor *executor, int64_t after_seq, int64_t last_seq) {
    json_begin_array(out, "events");
    for (int64_t seq = after_seq + 1; seq <= last_seq; seq++) {
        render_event(out, executor, seq);
    }
    json_end_array(out);
}

// In the order of EventType, which has other types before FAILED.
const char *const TASK_STATUS_NAMES[] = {
    "QUEUED",  "RUNNING",    "COMPLETED", "INTERRUPTED", "REJECTED", "DISCARDED",
    "DROPPED", "CALLER_RAN", "CANCELLED", "DRAINED",     "FAILED",   NULL,
};

int render_status_index(const PastTask *task) {
    return (task->status == EVENT_FAILED ? EVENT_DRAINED + 1 : (int)task->status) - EVENT_QUEUED;
}

void render_waiting_for(Buffer *out, const History *history, uint32_t task, int64_t seq) {
    const Waiter *waiter = waits_find_waiter(history->waits, task);
    if (!waiter || waiter_is_released(waiter, seq)) {
        return;
    }
    IdList ids = waits_ids(history->waits, waiter);
    json_begin_array(out, "waitingFor");
    for (size_t i = 0; i < ids.count; i++) {
        const char *id = id_list_at(&ids, i);
        if (history_awaited_state(history, names_find(&history->task_ids, id), seq) !=
            AWAITED_ENDED) {
            json_write_name(out, NULL, id);
        }
    }
    json_end_array(out);
}

static void render_task_waits(Buffer *out, const History *history, uint32_t number,
                              const PastTask *task) {
    IdList ids = history_task_waits(history, number);
    render_waits_for(out, &ids);
    if (task->ended_at == NOT_YET) {
        render_waiting_for(out, history, number, history_last_seq(history));
    }
}

static void render_step(Buffer *out, const char *key, int64_t step) {
    if (step == NOT_YET) {
        json_write_null(out, key);
    } else {
        json_write_int(out, key, step);
    }
}

void render_task(Buffer *out, const Executor *executor, uint32_t number, const PastTask *task) {
    json_begin_object(out, NULL);
    json_write_name(out, "taskId", task->id);
    json_write_name(out, "status", TASK_STATUS_NAMES[render_status_index(task)]);
    if (task->duration_steps == TASK_OPEN) {
        json_write_null(out, "durationSteps");
        json_write_bool(out, "open", true);
    } else {
        json_write_int(out, "durationSteps", task->duration_steps);
    }
    json_write_int(out, "submittedAt", task->submitted_at);
    render_step(out, "startedAt", task->started_at);
    render_step(out, "endedAt", task->ended_at);
    render_thread_name(out, "threadName", task->thread);
    if (executor->history.waits) {
        render_task_waits(out, &executor->history, number, task);
    }
    render_rejection(out, executor, number);
    json_end_object(out);
}
