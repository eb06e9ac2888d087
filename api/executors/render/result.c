// A command's result is a view of the events that it caused.
#include "api/base/json_writer.h"
#include "api/executors/render/render.h"

enum { MAX_REPLY_EVENTS = 250000 };

static bool is_truncated(const CommandResult *applied) {
    return applied->last_seq - applied->after_seq > MAX_REPLY_EVENTS;
}

static int64_t last_shown_seq(const CommandResult *applied) {
    return is_truncated(applied) ? applied->after_seq + MAX_REPLY_EVENTS : applied->last_seq;
}

// The last event tells the task's outcome; a thread's creation or a drop may come before it.
static void render_admission(Buffer *out, const Executor *executor, const CommandResult *applied) {
    const History *history = &executor->history;
    PastEvent last = history_event(history, applied->last_seq);
    json_begin_value(out, "result");
    buffer_add(out, "\"");
    buffer_add(out, EVENT_TYPE_NAMES[last.type]);
    if (last.type == EVENT_STARTED) {
        buffer_add(out, ":");
        render_bare_thread_name(out, last.thread);
    } else if (history_event_type(history, applied->after_seq + 1) == EVENT_DROPPED) {
        buffer_add(out, ":DROPPED:");
        buffer_add(out, history_event(history, applied->after_seq + 1).task_id);
    }
    buffer_add(out, "\"");
    json_write_name(out, "outcome", EVENT_TYPE_NAMES[last.type]);
    json_write_name(out, "taskId", last.task_id);
    render_rejection(out, executor, (uint32_t)history->tasks.count);
}

static void render_event_line(Buffer *out, const PastEvent *event) {
    json_begin_value(out, NULL);
    buffer_add(out, "\"");
    buffer_add(out, EVENT_TYPE_NAMES[event->type]);
    buffer_add(out, ":");
    render_bare_thread_name(out, event->thread);
    if (event->task_id) {
        buffer_add(out, ":");
        buffer_add(out, event->task_id);
    }
    buffer_add(out, "\"");
}

static void render_steps(Buffer *out, const History *history, const CommandResult *applied) {
    json_begin_array(out, "result");
    for (int64_t seq = applied->after_seq + 1; seq <= last_shown_seq(applied); seq++) {
        PastEvent event = history_event(history, seq);
        if (event.type != EVENT_RUN_STATE) {
            render_event_line(out, &event);
        }
    }
    json_end_array(out);
    json_write_name(out, "stopReason", STOP_REASON_NAMES[applied->outcome.stop_reason]);
}

static void render_drained(Buffer *out, const History *history, const CommandResult *applied) {
    json_begin_array(out, "result");
    for (int64_t seq = applied->after_seq + 1; seq <= applied->last_seq; seq++) {
        PastEvent event = history_event(history, seq);
        if (event.type == EVENT_DRAINED) {
            json_write_name(out, NULL, event.task_id);
        }
    }
    json_end_array(out);
}

static void render_threads_started(Buffer *out, const History *history,
                                   const CommandResult *applied) {
    int64_t count = 0;
    for (int64_t seq = applied->after_seq + 1; seq <= applied->last_seq; seq++) {
        count += history_event(history, seq).type == EVENT_THREAD_ADDED;
    }
    json_write_int(out, "result", count);
}

static void render_verdict(Buffer *out, Refusal refusal) {
    json_write_bool(out, "result", refusal == REFUSAL_NONE);
    if (refusal != REFUSAL_NONE) {
        json_write_name(out, "reason", REFUSAL_NAMES[refusal]);
    }
}

static void render_result_members(Buffer *out, const Executor *executor, Op op,
                                  const CommandResult *applied) {
    const History *history = &executor->history;
    switch (op) {
    case OP_SUBMIT_TASK:
        render_admission(out, executor, applied);
        break;
    case OP_STEP:
        render_steps(out, history, applied);
        break;
    case OP_SHUTDOWN_NOW:
        render_drained(out, history, applied);
        break;
    case OP_PRESTART:
        render_threads_started(out, history, applied);
        break;
    default:
        render_verdict(out, applied->outcome.refusal);
    }
}

static void render_warnings(Buffer *out, const Executor *executor, Op op, bool searches_waits) {
    bool may_warn = pool_is_stranded(&executor->pool) || executor->history.waits;
    if (may_warn && (op == OP_SUBMIT_TASK || op == OP_STEP)) {
        render_command_warnings(out, executor, searches_waits);
    }
}

void render_command_reply(Buffer *out, const Executor *executor, Op op,
                          const CommandResult *applied) {
    json_begin_object(out, NULL);
    render_result_members(out, executor, op, applied);
    render_warnings(out, executor, op, op == OP_STEP);
    if (is_truncated(applied)) {
        json_write_bool(out, "truncated", true);
    }
    json_write_int(out, "version", history_version(&executor->history));
    json_write_int(out, "step", executor->pool.now);
    render_events(out, executor, applied->after_seq, last_shown_seq(applied));
    json_end_object(out);
}

void render_batch_entry(Buffer *out, const Executor *executor, Op op,
                        const CommandResult *applied) {
    json_begin_object(out, NULL);
    json_write_name(out, "op", OP_NAMES[op]);
    render_result_members(out, executor, op, applied);
    // A search for every step would make a long batch slow.
    render_warnings(out, executor, op, applied->outcome.stop_reason >= STOP_STALLED);
    if (op == OP_STEP && is_truncated(applied)) {
        json_write_bool(out, "truncated", true);
    }
    json_end_object(out);
}

void render_batch_events(Buffer *out, const Executor *executor, int64_t after_seq) {
    CommandResult whole = {.after_seq = after_seq,
                           .last_seq = history_last_seq(&executor->history)};
    if (is_truncated(&whole)) {
        json_write_bool(out, "truncated", true);
    }
    render_events(out, executor, after_seq, last_shown_seq(&whole));
}
