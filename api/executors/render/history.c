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

void render_event(Buffer *out, const History *history, int64_t seq) {
    PastEvent event = history_event(history, seq);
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
    }
    json_end_object(out);
}

void render_events(Buffer *out, const History *history, int64_t after_seq, int64_t last_seq) {
    json_begin_array(out, "events");
    for (int64_t seq = after_seq + 1; seq <= last_seq; seq++) {
        render_event(out, history, seq);
    }
    json_end_array(out);
}

const char *const TASK_STATUS_NAMES[] = {
    "QUEUED",  "RUNNING",    "COMPLETED", "INTERRUPTED", "REJECTED", "DISCARDED",
    "DROPPED", "CALLER_RAN", "CANCELLED", "DRAINED",     NULL,
};

static void render_step(Buffer *out, const char *key, int64_t step) {
    if (step == NOT_YET) {
        json_write_null(out, key);
    } else {
        json_write_int(out, key, step);
    }
}

void render_task(Buffer *out, const PastTask *task) {
    json_begin_object(out, NULL);
    json_write_name(out, "taskId", task->id);
    json_write_name(out, "status", TASK_STATUS_NAMES[task->status - EVENT_QUEUED]);
    json_write_int(out, "durationSteps", task->duration_steps);
    json_write_int(out, "submittedAt", task->submitted_at);
    render_step(out, "startedAt", task->started_at);
    render_step(out, "endedAt", task->ended_at);
    render_thread_name(out, "threadName", task->thread);
    json_end_object(out);
}
