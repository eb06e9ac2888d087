// What is wrong with a live pool, in words, and a deadlock as data too.
#include <inttypes.h>

#include "api/base/json_writer.h"
#include "api/executors/render/render.h"

enum { MAX_NAMED_WAITS = 4 };

static void add_no_threads(Warnings *warnings) {
    warnings_add(warnings, "NO_THREADS",
                 "Tasks are queued, but no thread can take them. Add one with POST "
                 "/executors/{id}/threads, or create the executor with \"model\":\"JDK\" to have "
                 "threads made on demand.");
}

static void append_waits(Warnings *warnings, const LiveDeadlock *deadlock, const Names *ids) {
    for (size_t i = 0; i < deadlock->count && i < MAX_NAMED_WAITS; i++) {
        EndlessWait wait = deadlock->waits[i];
        warnings_append(warnings, "%s%s waits for %s", i > 0 ? ", " : "",
                        names_text(ids, wait.task), names_text(ids, wait.awaited));
    }
    if (deadlock->count > MAX_NAMED_WAITS) {
        warnings_append(warnings, ", and %zu more likewise", deadlock->count - MAX_NAMED_WAITS);
    }
    warnings_append(warnings, ". ");
}

static void append_starvation_cure(Warnings *warnings, const Pool *pool) {
    warnings_append(warnings, "Give the awaited tasks a pool of their own. To get out now, ");
    int64_t needed = pool->workers.size + 1;
    bool is_manual = pool->config.model == MODEL_MANUAL;
    bool is_full = needed > pool->config.max_size;
    if (is_manual && pool->run_state == RUN_RUNNING && needed <= MANUAL_MAX_THREADS) {
        warnings_append(warnings, "%sadd a thread, or ",
                        is_full ? "raise maximumPoolSize and " : "");
    } else if (!is_manual && needed <= MAX_CORE_THREADS) {
        warnings_append(warnings, "raise corePoolSize%s to %" PRId64 " or more, or ",
                        is_full ? " and maximumPoolSize" : "", needed);
    }
}

static void add_deadlock(Warnings *warnings, const LiveDeadlock *deadlock, const Pool *pool,
                         const Names *ids) {
    switch (deadlock->kind) {
    case DEADLOCK_NONE:
        return;
    case DEADLOCK_CIRCLE:
        warnings_add(warnings, "DEADLOCK", "Running tasks wait in a circle: ");
        append_waits(warnings, deadlock, ids);
        warnings_append(warnings,
                        "More threads do not help; remove one of these waits. To get out now, ");
        break;
    case DEADLOCK_STARVATION:
        warnings_add(warnings, "DEADLOCK",
                     "Running tasks wait for queued ones, and no thread is left to take those: ");
        append_waits(warnings, deadlock, ids);
        append_starvation_cure(warnings, pool);
        break;
    case DEADLOCK_LOST_TASK:
        warnings_add(
            warnings, "WAITS_FOR_LOST_TASK",
            "Running tasks wait for ever, for tasks that were discarded, dropped or drained: ");
        append_waits(warnings, deadlock, ids);
        warnings_append(warnings,
                        "The Future of such a task never completes, so use ABORT or "
                        "CALLER_RUNS, and cancel what shutdownNow returns. To get out now, ");
        break;
    }
    warnings_append(warnings, "complete a waiting task.%s",
                    pool->run_state < RUN_STOP ? " shutdownNow ends those that are interruptible."
                                               : "");
}

static void render_deadlock(Buffer *out, const LiveDeadlock *deadlock, const History *history) {
    json_begin_object(out, "deadlock");
    json_write_name(out, "kind", deadlock->kind == DEADLOCK_CIRCLE ? "CIRCLE" : "STARVATION");
    json_write_int(out, "taskCount", (int64_t)deadlock->count);
    json_begin_array(out, "waits");
    for (size_t i = 0; i < deadlock->count && i < DEADLOCK_MAX_LISTED; i++) {
        PastTask task = history_task(history, deadlock->waits[i].task);
        json_begin_object(out, NULL);
        json_write_name(out, "taskId", task.id);
        render_thread_name(out, "threadName", task.thread);
        json_write_name(out, "awaitedTaskId",
                        names_text(&history->task_ids, deadlock->waits[i].awaited));
        json_end_object(out);
    }
    json_end_array(out);
    json_end_object(out);
}

static void search_waits(Buffer *out, Warnings *warnings, const Pool *pool,
                         const History *history) {
    LiveDeadlock deadlock;
    deadlock_search(pool, history, &deadlock);
    add_deadlock(warnings, &deadlock, pool, &history->task_ids);
    if (deadlock_is_real(&deadlock)) {
        render_deadlock(out, &deadlock, history);
    }
}

static Warnings standing_warnings(const Buffer *out, const Config *config, bool is_stranded) {
    Warnings warnings = warnings_empty(out->allocator);
    warnings_add_for_config(&warnings, config);
    if (is_stranded) {
        add_no_threads(&warnings);
    }
    return warnings;
}

void render_summary_warnings(Buffer *out, const Summary *summary) {
    Warnings warnings = standing_warnings(out, &summary->config, summary->stranded);
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
}

void render_state_warnings(Buffer *out, const Pool *pool, const History *history) {
    Warnings warnings = standing_warnings(out, &pool->config, pool_is_stranded(pool));
    search_waits(out, &warnings, pool, history);
    warnings_write_json(&warnings, out);
    warnings_free(&warnings);
}

void render_command_warnings(Buffer *out, const Executor *executor, bool searches_waits) {
    Warnings warnings = warnings_empty(out->allocator);
    if (pool_is_stranded(&executor->pool)) {
        add_no_threads(&warnings);
    }
    if (searches_waits) {
        search_waits(out, &warnings, &executor->pool, &executor->history);
    }
    if (warnings.list.count > 0 || warnings.details.failed) {
        warnings_write_json(&warnings, out);
    }
    warnings_free(&warnings);
}
