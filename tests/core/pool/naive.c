#include "tests/core/pool/naive.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/core/support/invariants.h"

// What happened to one thread during one step.
typedef struct {
    bool was_idle;
    bool ended;
    bool started;
    bool removed;
    NaiveTask ended_task;
} Turn;

static int find_thread(const NaivePool *pool, const char *name) {
    for (int i = 0; i < pool->thread_count; i++) {
        if (strcmp(pool->threads[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static void remove_thread(NaivePool *pool, int index) {
    pool->thread_count--;
    for (int i = index; i < pool->thread_count; i++) {
        pool->threads[i] = pool->threads[i + 1];
    }
}

static NaiveTask take_queued(NaivePool *pool, int index) {
    NaiveTask task = pool->queue[index];
    pool->queue_size--;
    for (int i = index; i < pool->queue_size; i++) {
        pool->queue[i] = pool->queue[i + 1];
    }
    return task;
}

static void enqueue(NaivePool *pool, const NaiveTask *task, Words *out) {
    REQUIRE(pool->queue_size < NAIVE_LIMIT);
    pool->queue[pool->queue_size++] = *task;
    words_add(out, "QUEUED:%s", task->id);
}

static void note_done(NaivePool *pool, const char *id) {
    REQUIRE(pool->done_count < NAIVE_MAX_TASKS);
    memcpy(pool->done[pool->done_count++], id, strlen(id) + 1);
}

static bool is_done(const NaivePool *pool, const char *id) {
    for (int i = 0; i < pool->done_count; i++) {
        if (strcmp(pool->done[i], id) == 0) {
            return true;
        }
    }
    return false;
}

static bool counts_down(const NaivePool *pool, const NaiveTask *task) {
    bool is_free = task->remaining_steps != TASK_OPEN;
    for (size_t i = 0; i < task->waits_for.count; i++) {
        is_free &= is_done(pool, id_list_at(&task->waits_for, i));
    }
    return is_free || task->early_end;
}

static void give(NaiveThread *thread, NaiveTask task) {
    thread->busy = true;
    thread->idle_steps = 0;
    thread->task = task;
}

static void add_thread(NaivePool *pool, const char *name, Words *out) {
    if (pool->run_state != RUN_RUNNING) {
        words_add(out, "false:SHUTDOWN_STARTED");
    } else if (find_thread(pool, name) >= 0) {
        words_add(out, "false:NAME_IN_USE");
    } else if (pool->thread_count >= pool->config.max_size) {
        words_add(out, "false:POOL_FULL");
    } else {
        REQUIRE(pool->thread_count < NAIVE_LIMIT);
        int at = pool->thread_count++;
        for (; at > 0 && strcmp(pool->threads[at - 1].name, name) > 0; at--) {
            pool->threads[at] = pool->threads[at - 1];
        }
        pool->threads[at] = (NaiveThread){0};
        snprintf(pool->threads[at].name, NAIVE_NAME_SIZE, "%s", name);
        words_add(out, "THREAD_ADDED:%s", name);
    }
}

static void shutdown_thread(NaivePool *pool, const char *name, Words *out) {
    int index = find_thread(pool, name);
    if (pool->run_state != RUN_RUNNING) {
        words_add(out, "false:SHUTDOWN_STARTED");
    } else if (index < 0) {
        words_add(out, "false:NO_SUCH_THREAD");
    } else if (pool->threads[index].stopping) {
        words_add(out, "false:ALREADY_STOPPING");
    } else if (pool->threads[index].busy) {
        pool->threads[index].stopping = true;
        words_add(out, "STOPPING:%s", name);
    } else {
        remove_thread(pool, index);
        words_add(out, "REMOVED:%s", name);
    }
}

static void submit(NaivePool *pool, const Command *command, Words *out) {
    NaiveTask task = {.remaining_steps = command->duration_steps,
                      .waits_for = command->waits_for,
                      .interruptible = command->interruptible};
    snprintf(task.id, sizeof task.id, "%s", command->name);
    if (pool->run_state != RUN_RUNNING) {
        words_add(out, "REJECTED:%s", task.id);
        note_done(pool, task.id);
        return;
    }
    for (int i = 0; pool->queue_size == 0 && i < pool->thread_count; i++) {
        if (!pool->threads[i].busy) {
            give(&pool->threads[i], task);
            words_add(out, "STARTED:%s:%s", pool->threads[i].name, task.id);
            return;
        }
    }
    if (pool->queue_size < pool->config.queue_capacity) {
        enqueue(pool, &task, out);
    } else if (pool->config.policy == POLICY_ABORT) {
        words_add(out, "REJECTED:%s", task.id);
        note_done(pool, task.id);
    } else if (pool->config.policy == POLICY_DISCARD) {
        words_add(out, "DISCARDED:%s", task.id);
    } else if (pool->config.policy == POLICY_CALLER_RUNS) {
        words_add(out, "CALLER_RAN:%s", task.id);
        note_done(pool, task.id);
    } else {
        NaiveTask oldest = take_queued(pool, 0);
        words_add(out, "DROPPED:%s", oldest.id);
        enqueue(pool, &task, out);
    }
}

static void cancel(NaivePool *pool, const char *id, Words *out) {
    for (int i = 0; i < pool->queue_size; i++) {
        if (strcmp(pool->queue[i].id, id) == 0) {
            take_queued(pool, i);
            words_add(out, "CANCELLED:%s", id);
            note_done(pool, id);
            return;
        }
    }
    words_add(out, "false:NOT_QUEUED");
}

static void complete(NaivePool *pool, const Command *command, Words *out) {
    for (int i = 0; i < pool->thread_count; i++) {
        NaiveTask *task = &pool->threads[i].task;
        if (!pool->threads[i].busy || strcmp(task->id, command->name) != 0) {
            continue;
        }
        if (task->early_end) {
            words_add(out, "false:ALREADY_ENDING");
        } else {
            task->remaining_steps = 1;
            task->early_end = command->failed ? "FAILED" : "COMPLETED";
        }
        return;
    }
    words_add(out, "false:NOT_RUNNING");
}

static void shut_down(NaivePool *pool, Words *out) {
    bool capable = false;
    for (int i = 0; i < pool->thread_count; i++) {
        capable |= !pool->threads[i].stopping;
    }
    if (pool->run_state != RUN_RUNNING) {
        words_add(out, "false:SHUTDOWN_STARTED");
    } else if (pool->queue_size > 0 && !capable) {
        words_add(out, "false:QUEUE_STRANDED");
    } else {
        pool->run_state = RUN_SHUTDOWN;
        words_add(out, "RUN_STATE:SHUTDOWN");
    }
}

static void shut_down_now(NaivePool *pool, Words *out) {
    if (pool->run_state >= RUN_STOP) {
        return;
    }
    pool->run_state = RUN_STOP;
    words_add(out, "RUN_STATE:STOP");
    while (pool->queue_size > 0) {
        NaiveTask task = take_queued(pool, 0);
        words_add(out, "DRAINED:%s", task.id);
    }
    for (int i = 0; i < pool->thread_count; i++) {
        NaiveTask *task = &pool->threads[i].task;
        if (pool->threads[i].busy && task->interruptible && !task->early_end) {
            task->remaining_steps = 1;
            task->early_end = "INTERRUPTED";
        }
    }
}

// Phases 1 to 6.
static void work(NaivePool *pool, Turn *turns) {
    for (int i = 0; i < pool->thread_count; i++) {
        NaiveThread *thread = &pool->threads[i];
        turns[i].was_idle = !thread->busy;
        if (thread->busy && counts_down(pool, &thread->task) &&
            --thread->task.remaining_steps == 0) {
            turns[i].ended = true;
            turns[i].ended_task = thread->task;
            turns[i].removed = thread->stopping;
            thread->busy = false;
            thread->idle_steps = 0;
        }
    }
    for (int i = 0; i < pool->thread_count; i++) {
        if (turns[i].ended) {
            note_done(pool, turns[i].ended_task.id);
        }
        if (!pool->threads[i].busy && !turns[i].removed && pool->queue_size > 0) {
            give(&pool->threads[i], take_queued(pool, 0));
            turns[i].started = true;
        }
    }
    for (int i = 0; i < pool->thread_count; i++) {
        pool->threads[i].idle_steps += turns[i].was_idle && !pool->threads[i].busy;
    }
}

// Phases 7 and 8.
static void retire(const NaivePool *pool, Turn *turns) {
    int active = 0;
    for (int i = 0; i < pool->thread_count; i++) {
        active += !turns[i].removed;
    }
    for (int i = pool->thread_count - 1; i >= 0; i--) {
        const NaiveThread *thread = &pool->threads[i];
        if (!turns[i].removed && !thread->busy && active > pool->config.core_size &&
            thread->idle_steps >= pool->config.keep_alive_steps) {
            turns[i].removed = true;
            active--;
        }
    }
    for (int i = 0; i < pool->thread_count; i++) {
        turns[i].removed |=
            pool->run_state != RUN_RUNNING && pool->queue_size == 0 && !pool->threads[i].busy;
    }
}

// A step's first event comes after the time.
static Words *stamped(const NaivePool *pool, bool *has_time, Words *out) {
    if (!*has_time) {
        words_add(out, "@%" PRId64, pool->now);
        *has_time = true;
    }
    return out;
}

// Phase 9.
static void report(const NaivePool *pool, const Turn *turns, bool *has_time, Words *out) {
    for (int i = 0; i < pool->thread_count; i++) {
        const NaiveThread *thread = &pool->threads[i];
        const NaiveTask *ended = &turns[i].ended_task;
        if (turns[i].ended) {
            words_add(stamped(pool, has_time, out), "%s:%s:%s",
                      ended->early_end ? ended->early_end : "COMPLETED", thread->name, ended->id);
        }
        if (turns[i].started) {
            words_add(stamped(pool, has_time, out), "STARTED:%s:%s", thread->name, thread->task.id);
        }
        if (turns[i].removed) {
            words_add(stamped(pool, has_time, out), "REMOVED:%s", thread->name);
        }
    }
}

static void run_one_step(NaivePool *pool, Words *out) {
    if (pool->run_state == RUN_TERMINATED) {
        return;
    }
    Turn turns[NAIVE_LIMIT] = {0};
    bool has_time = false;
    pool->now++;
    work(pool, turns);
    retire(pool, turns);
    report(pool, turns, &has_time, out);
    for (int i = pool->thread_count - 1; i >= 0; i--) {
        if (turns[i].removed) {
            remove_thread(pool, i);
        }
    }
    if (pool->run_state == RUN_TIDYING) {
        pool->hook_steps_left--;
    } else if (pool->run_state != RUN_RUNNING && pool->thread_count + pool->queue_size == 0) {
        pool->run_state = RUN_TIDYING;
        pool->hook_steps_left = pool->config.terminated_hook_steps;
        words_add(stamped(pool, &has_time, out), "RUN_STATE:TIDYING");
    }
    if (pool->run_state == RUN_TIDYING && pool->hook_steps_left == 0) {
        pool->run_state = RUN_TERMINATED;
        words_add(stamped(pool, &has_time, out), "RUN_STATE:TERMINATED");
    }
}

void naive_apply(NaivePool *pool, const Command *command, Words *out) {
    switch (command->op) {
    case OP_ADD_THREAD:
        add_thread(pool, command->name, out);
        break;
    case OP_SHUTDOWN_THREAD:
        shutdown_thread(pool, command->name, out);
        break;
    case OP_SUBMIT_TASK:
        submit(pool, command, out);
        break;
    case OP_CANCEL_TASK:
        cancel(pool, command->name, out);
        break;
    case OP_STEP:
        for (int64_t i = 0; i < command->steps; i++) {
            run_one_step(pool, out);
        }
        break;
    case OP_SHUTDOWN:
        shut_down(pool, out);
        break;
    case OP_SHUTDOWN_NOW:
        shut_down_now(pool, out);
        break;
    case OP_CONFIGURE:
        pool->config = config_patched(&pool->config, &command->patch);
        words_add(out, "CONFIGURED");
        break;
    case OP_COMPLETE_TASK:
        complete(pool, command, out);
        break;
    case OP_PRESTART:
        ck_abort_msg("MANUAL has no prestart");
    }
}

void naive_describe_state(const NaivePool *pool, Words *out) {
    words_add(out, "@%" PRId64 " %s", pool->now, RUN_STATE_NAMES[pool->run_state]);
    for (int i = 0; i < pool->thread_count; i++) {
        const NaiveThread *thread = &pool->threads[i];
        const char *state = thread->stopping ? "STOPPING" : "RUNNING";
        if (thread->busy && !counts_down(pool, &thread->task)) {
            words_add(out, "%s:%s:%s:-", thread->name, state, thread->task.id);
        } else if (thread->busy) {
            words_add(out, "%s:%s:%s:%" PRId64, thread->name, state, thread->task.id,
                      thread->task.remaining_steps);
        } else {
            words_add(out, "%s:IDLE:%" PRId64, thread->name, thread->idle_steps);
        }
    }
    for (int i = 0; i < pool->queue_size; i++) {
        words_add(out, "QUEUED:%s", pool->queue[i].id);
    }
}
