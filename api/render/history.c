#include "api/json/writer.h"
#include "api/render/render.h"

void add_thread_name(Text *out, ThreadId thread) {
    if (thread.name) {
        text_add(out, thread.name);
    } else {
        text_add(out, "worker-");
        text_add_int(out, thread.number);
    }
}

void put_thread_name(Text *out, const char *key, ThreadId thread) {
    if (thread.number == 0) {
        put_null(out, key);
        return;
    }
    begin_value(out, key);
    text_add(out, "\"");
    add_thread_name(out, thread);
    text_add(out, "\"");
}

void put_event(Text *out, const History *history, int64_t seq) {
    PastEvent event = history_event(history, seq);
    begin_object(out, NULL);
    put_int(out, "seq", seq);
    put_int(out, "step", event.step);
    put_name(out, "type", EVENT_TYPE_NAMES[event.type]);
    if (event.thread.number != 0) {
        put_thread_name(out, "threadName", event.thread);
    }
    if (event.task_id) {
        put_name(out, "taskId", event.task_id);
    }
    if (event.type == EVENT_RUN_STATE) {
        put_name(out, "runState", RUN_STATE_NAMES[event.run_state]);
    }
    end_object(out);
}

void put_events(Text *out, const History *history, int64_t after_seq, int64_t last_seq) {
    begin_array(out, "events");
    for (int64_t seq = after_seq + 1; seq <= last_seq; seq++) {
        put_event(out, history, seq);
    }
    end_array(out);
}

const char *const TASK_STATUS_NAMES[] = {
    "QUEUED",  "RUNNING",    "COMPLETED", "INTERRUPTED", "REJECTED", "DISCARDED",
    "DROPPED", "CALLER_RAN", "CANCELLED", "DRAINED",     NULL,
};

static void put_step(Text *out, const char *key, int64_t step) {
    if (step == NOT_YET) {
        put_null(out, key);
    } else {
        put_int(out, key, step);
    }
}

void put_task(Text *out, const PastTask *task) {
    begin_object(out, NULL);
    put_name(out, "taskId", task->id);
    put_name(out, "status", TASK_STATUS_NAMES[task->status - EVENT_QUEUED]);
    put_int(out, "durationSteps", task->duration_steps);
    put_int(out, "submittedAt", task->submitted_at);
    put_step(out, "startedAt", task->started_at);
    put_step(out, "endedAt", task->ended_at);
    put_thread_name(out, "threadName", task->thread);
    end_object(out);
}
