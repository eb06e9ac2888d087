// A command's result is a view of the events that it caused.
#include "api/json/writer.h"
#include "api/render/render.h"
#include "api/render/warnings.h"

enum { MAX_REPLY_EVENTS = 250000 };

static bool is_truncated(const Receipt *receipt) {
    return receipt->last_seq - receipt->after_seq > MAX_REPLY_EVENTS;
}

static int64_t last_shown_seq(const Receipt *receipt) {
    return is_truncated(receipt) ? receipt->after_seq + MAX_REPLY_EVENTS : receipt->last_seq;
}

// The last event tells the task's fate; a thread's creation or a drop may come before it.
static void put_admission(Text *out, const History *history, const Receipt *receipt) {
    PastEvent first = history_event(history, receipt->after_seq + 1);
    PastEvent last = history_event(history, receipt->last_seq);
    begin_value(out, "result");
    text_add(out, "\"");
    text_add(out, EVENT_TYPE_NAMES[last.type]);
    if (last.type == EVENT_STARTED) {
        text_add(out, ":");
        add_thread_name(out, last.thread);
    } else if (first.type == EVENT_DROPPED) {
        text_add(out, ":DROPPED:");
        text_add(out, first.task_id);
    }
    text_add(out, "\"");
    put_name(out, "taskId", last.task_id);
}

static void put_event_line(Text *out, const PastEvent *event) {
    begin_value(out, NULL);
    text_add(out, "\"");
    text_add(out, EVENT_TYPE_NAMES[event->type]);
    text_add(out, ":");
    add_thread_name(out, event->thread);
    if (event->task_id) {
        text_add(out, ":");
        text_add(out, event->task_id);
    }
    text_add(out, "\"");
}

static void put_steps(Text *out, const History *history, const Receipt *receipt) {
    begin_array(out, "result");
    for (int64_t seq = receipt->after_seq + 1; seq <= last_shown_seq(receipt); seq++) {
        PastEvent event = history_event(history, seq);
        if (event.type != EVENT_RUN_STATE) {
            put_event_line(out, &event);
        }
    }
    end_array(out);
    put_name(out, "stopReason", STOP_REASON_NAMES[receipt->outcome.stop_reason]);
}

static void put_drained(Text *out, const History *history, const Receipt *receipt) {
    begin_array(out, "result");
    for (int64_t seq = receipt->after_seq + 1; seq <= receipt->last_seq; seq++) {
        PastEvent event = history_event(history, seq);
        if (event.type == EVENT_DRAINED) {
            put_name(out, NULL, event.task_id);
        }
    }
    end_array(out);
}

static void put_threads_started(Text *out, const History *history, const Receipt *receipt) {
    int64_t count = 0;
    for (int64_t seq = receipt->after_seq + 1; seq <= receipt->last_seq; seq++) {
        count += history_event(history, seq).type == EVENT_THREAD_ADDED;
    }
    put_int(out, "result", count);
}

static void put_verdict(Text *out, Refusal refusal) {
    put_bool(out, "result", refusal == REFUSAL_NONE);
    if (refusal != REFUSAL_NONE) {
        put_name(out, "reason", REFUSAL_NAMES[refusal]);
    }
}

static void put_result_members(Text *out, const Executor *executor, Op op, const Receipt *receipt) {
    const History *history = &executor->history;
    switch (op) {
    case OP_SUBMIT_TASK:
        put_admission(out, history, receipt);
        break;
    case OP_STEP:
        put_steps(out, history, receipt);
        break;
    case OP_SHUTDOWN_NOW:
        put_drained(out, history, receipt);
        break;
    case OP_PRESTART:
        put_threads_started(out, history, receipt);
        break;
    default:
        put_verdict(out, receipt->outcome.refusal);
    }
    if ((op == OP_SUBMIT_TASK || op == OP_STEP) && pool_is_stranded(&executor->pool)) {
        begin_array(out, "warnings");
        put_no_threads_warning(&(Warnings){.out = out});
        end_array(out);
    }
}

void put_command_reply(Text *out, const Executor *executor, Op op, const Receipt *receipt) {
    begin_object(out, NULL);
    put_result_members(out, executor, op, receipt);
    if (is_truncated(receipt)) {
        put_bool(out, "truncated", true);
    }
    put_int(out, "version", history_version(&executor->history));
    put_int(out, "step", executor->pool.now);
    put_events(out, &executor->history, receipt->after_seq, last_shown_seq(receipt));
    end_object(out);
}

void put_batch_entry(Text *out, const Executor *executor, Op op, const Receipt *receipt) {
    begin_object(out, NULL);
    put_name(out, "op", OP_NAMES[op]);
    put_result_members(out, executor, op, receipt);
    if (op == OP_STEP && is_truncated(receipt)) {
        put_bool(out, "truncated", true);
    }
    end_object(out);
}
