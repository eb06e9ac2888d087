#include "api/json/writer.h"
#include "api/render/render.h"

static const char *id_of(const Task *task, const Names *task_ids) {
    return names_text(task_ids, (uint32_t)task->key);
}

static void put_thread_line(Text *out, const Worker *worker, int64_t now, const Names *task_ids) {
    begin_value(out, NULL);
    text_add(out, "\"THREAD:");
    add_thread_name(out, worker->id);
    text_add(out, ":");
    text_add(out, WORKER_STATE_NAMES[worker->state]);
    text_add(out, ":");
    if (worker->state == WORKER_IDLE) {
        text_add_int(out, now - worker->idle_since);
    } else {
        text_add(out, id_of(&worker->task, task_ids));
        text_add(out, ":");
        text_add_int(out, worker->ends_at - now);
    }
    text_add(out, "\"");
}

static void put_thread(Text *out, const Worker *worker, int64_t now, const Names *task_ids) {
    begin_object(out, NULL);
    put_thread_name(out, "threadName", worker->id);
    put_name(out, "state", WORKER_STATE_NAMES[worker->state]);
    if (worker->state == WORKER_IDLE) {
        put_int(out, "idleSteps", now - worker->idle_since);
    } else {
        put_name(out, "taskId", id_of(&worker->task, task_ids));
        put_int(out, "remainingSteps", worker->ends_at - now);
    }
    end_object(out);
}

static void put_prefixed(Text *out, const char *prefix, const char *name) {
    begin_value(out, NULL);
    text_add(out, "\"");
    text_add(out, prefix);
    text_add(out, name);
    text_add(out, "\"");
}

static void put_queued(Text *out, const char *prefix, const TaskQueue *queue, const Names *task_ids,
                       int64_t limit) {
    for (const Task *task = NULL; limit > 0 && (task = queue_next(queue, task)); limit--) {
        put_prefixed(out, prefix, id_of(task, task_ids));
    }
}

void put_state_members(Text *out, const Pool *pool, const Names *task_ids, int64_t queue_limit) {
    const Worker *first = workers_first(&pool->workers, SET_ALL);
    begin_array(out, "result");
    put_prefixed(out, "EXECUTOR:", coarse_state_name(pool->run_state));
    for (const Worker *worker = first; worker; worker = workers_next(worker)) {
        put_thread_line(out, worker, pool->now, task_ids);
    }
    put_queued(out, "QUEUED:", &pool->queue, task_ids, queue_limit);
    end_array(out);

    begin_array(out, "threads");
    for (const Worker *worker = first; worker; worker = workers_next(worker)) {
        put_thread(out, worker, pool->now, task_ids);
    }
    end_array(out);

    begin_array(out, "queue");
    put_queued(out, "", &pool->queue, task_ids, queue_limit);
    end_array(out);
}
