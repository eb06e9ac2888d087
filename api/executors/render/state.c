#include "api/base/json_writer.h"
#include "api/executors/render/render.h"

static const char *id_of(const Task *task, const Names *task_ids) {
    return names_text(task_ids, (uint32_t)task->key);
}

static bool is_waiting(const Worker *worker, const Pool *pool, const History *history) {
    const Waiter *waiter = waits_find_waiter(history->waits, (uint32_t)worker->task.key);
    return waiter && !waiter_is_released(waiter, pool->counters.event_count);
}

static void render_thread_line(Buffer *out, const Worker *worker, const Pool *pool,
                               const History *history) {
    json_begin_value(out, NULL);
    buffer_add(out, "\"THREAD:");
    render_bare_thread_name(out, worker->id);
    buffer_add(out, ":");
    buffer_add(out, WORKER_STATE_NAMES[worker->state]);
    buffer_add(out, ":");
    if (worker->state == WORKER_IDLE) {
        buffer_add_int(out, pool->now - worker->idle_since);
    } else {
        buffer_add(out, id_of(&worker->task, &history->task_ids));
        buffer_add(out, ":");
        if (worker->ends_at != NEVER) {
            buffer_add_int(out, worker->ends_at - pool->now);
        } else {
            buffer_add(out, is_waiting(worker, pool, history) ? "WAITING" : "OPEN");
        }
    }
    buffer_add(out, "\"");
}

static void render_no_set_end(Buffer *out, uint32_t task, const Pool *pool,
                              const History *history) {
    json_write_null(out, "remainingSteps");
    if (history_task(history, task).duration_steps == TASK_OPEN) {
        json_write_bool(out, "open", true);
    }
    render_waiting_for(out, history, task, pool->counters.event_count);
}

static void render_thread(Buffer *out, const Worker *worker, const Pool *pool,
                          const History *history) {
    json_begin_object(out, NULL);
    render_thread_name(out, "threadName", worker->id);
    json_write_name(out, "state", WORKER_STATE_NAMES[worker->state]);
    if (worker->state == WORKER_IDLE) {
        json_write_int(out, "idleSteps", pool->now - worker->idle_since);
    } else {
        json_write_name(out, "taskId", id_of(&worker->task, &history->task_ids));
        if (worker->ends_at != NEVER) {
            json_write_int(out, "remainingSteps", worker->ends_at - pool->now);
        } else {
            render_no_set_end(out, (uint32_t)worker->task.key, pool, history);
        }
    }
    json_end_object(out);
}

static void render_prefixed(Buffer *out, const char *prefix, const char *name) {
    json_begin_value(out, NULL);
    buffer_add(out, "\"");
    buffer_add(out, prefix);
    buffer_add(out, name);
    buffer_add(out, "\"");
}

static void render_queued(Buffer *out, const char *prefix, const TaskQueue *queue,
                          const Names *task_ids, int64_t limit) {
    for (const Task *task = NULL; limit > 0 && (task = queue_next(queue, task)); limit--) {
        render_prefixed(out, prefix, id_of(task, task_ids));
    }
}

void render_state_members(Buffer *out, const Pool *pool, const History *history,
                          int64_t queue_limit) {
    const Names *task_ids = &history->task_ids;
    const Worker *first = workers_first(&pool->workers, SET_ALL);
    json_begin_array(out, "result");
    render_prefixed(out, "EXECUTOR:", summary_state_name(pool->run_state));
    for (const Worker *worker = first; worker; worker = workers_next(worker)) {
        render_thread_line(out, worker, pool, history);
    }
    render_queued(out, "QUEUED:", &pool->queue, task_ids, queue_limit);
    json_end_array(out);

    json_begin_array(out, "threads");
    for (const Worker *worker = first; worker; worker = workers_next(worker)) {
        render_thread(out, worker, pool, history);
    }
    json_end_array(out);

    json_begin_array(out, "queue");
    render_queued(out, "", &pool->queue, task_ids, queue_limit);
    json_end_array(out);
}
