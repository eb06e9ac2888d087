// Replays runs that were recorded from real executors; ../cases/README.md describes them.
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/core/support/invariants.h"
#include "tests/core/support/notation.h"
#include "tests/support/suite.h"

enum { MOST_IDS = 128 };

static const struct {
    const char *path;
    int runs;
} RECORDINGS[] = {
    {"tests/core/cases/surprises.jsonl", 6},
    {"tests/core/cases/jdk.jsonl", 7},
    {"tests/core/cases/tomcat.jsonl", 6},
};

static const char *const FIELD_WORDS[][2] = {
    {"model", "model"},
    {"corePoolSize", "core"},
    {"maximumPoolSize", "max"},
    {"keepAliveSteps", "keep"},
    {"queueCapacity", "queue"},
    {"rejectionPolicy", "policy"},
    {"allowCoreThreadTimeOut", "timeout"},
};

static ConfigPatch read_patch(const json_t *object) {
    Words settings = {0};
    for (size_t i = 0; i < COUNT_OF(FIELD_WORDS); i++) {
        const json_t *value = json_object_get(object, FIELD_WORDS[i][0]);
        const char *word = FIELD_WORDS[i][1];
        if (json_is_string(value)) {
            words_add(&settings, "%s=%s", word, json_string_value(value));
        } else if (json_is_integer(value)) {
            words_add(&settings, "%s=%lld", word, json_integer_value(value));
        } else if (value) {
            words_add(&settings, "%s=%d", word,
                      json_is_null(value) ? QUEUE_UNBOUNDED : json_is_true(value));
        }
    }
    return notation_patch(settings.text);
}

static Command read_command(const json_t *object) {
    Command command = {.name = json_string_value(json_object_get(object, "taskId"))};
    while (strcmp(OP_NAMES[command.op], json_string_value(json_object_get(object, "op"))) != 0) {
        command.op++;
    }
    if (command.op == OP_SUBMIT_TASK) {
        command.duration_steps = json_integer_value(json_object_get(object, "durationSteps"));
        command.interruptible = json_is_true(json_object_get(object, "interruptible"));
    } else if (command.op == OP_STEP) {
        command.steps = 1;
        command.until = UNTIL_NONE;
    } else if (command.op == OP_CONFIGURE) {
        command.patch = read_patch(object);
    }
    return command;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The ids of the tasks that a step ended, sorted, or that a shutdownNow drained.
static json_t *list_tasks(const History *history, const CommandResult *applied, Op op) {
    const char *ids[MOST_IDS];
    size_t count = 0;
    for (int64_t seq = applied->after_seq + 1; seq <= applied->last_seq; seq++) {
        PastEvent event = history_event(history, seq);
        if (event.task_id && event.type != EVENT_STARTED) {
            REQUIRE(count < MOST_IDS);
            ids[count++] = event.task_id;
        }
    }
    if (op == OP_STEP) {
        qsort(ids, count, sizeof *ids, compare_ids);
    }
    Words list = {0};
    for (size_t i = 0; i < count; i++) {
        words_add(&list, "%s", ids[i]);
    }
    for (char *space = list.text; (space = strchr(space, ' '));) {
        *space = ',';
    }
    return json_sprintf("%s:%s", op == OP_STEP ? "ENDED" : "DRAINED", list.text);
}

static json_t *outcome_of(const History *history, const CommandResult *applied, Op op) {
    switch (op) {
    case OP_SUBMIT_TASK: {
        PastEvent first = history_event(history, applied->after_seq + 1);
        return first.type == EVENT_DROPPED
                   ? json_sprintf("QUEUED:DROPPED:%s", first.task_id)
                   : json_string(EVENT_TYPE_NAMES[history_event(history, applied->last_seq).type]);
    }
    case OP_STEP:
    case OP_SHUTDOWN_NOW:
        return list_tasks(history, applied, op);
    case OP_CANCEL_TASK:
        return json_string(applied->outcome.refusal ? "NOT_QUEUED" : "CANCELLED");
    case OP_PRESTART: {
        int started = 0;
        for (int64_t seq = applied->after_seq + 1; seq <= applied->last_seq; seq++) {
            started += history_event(history, seq).type == EVENT_THREAD_ADDED;
        }
        return json_sprintf("PRESTARTED:%d", started);
    }
    default:
        return json_string("OK");
    }
}

static json_t *task_id(const Executor *executor, const Task *task) {
    return json_string(names_text(&executor->history.task_ids, (uint32_t)task->key));
}

static json_t *observe_queue(const Executor *executor) {
    json_t *queue = json_array();
    for (const Task *task = NULL; (task = queue_next(&executor->pool.queue, task));) {
        json_array_append_new(queue, task_id(executor, task));
    }
    return queue;
}

static json_t *observe_running(const Executor *executor) {
    json_t *running = json_object();
    for (Worker *it = workers_first(&executor->pool.workers, SET_ALL); it; it = workers_next(it)) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "worker-%" PRIu32, it->id.number);
        if (it->state != WORKER_IDLE) {
            json_object_set_new(running, name, task_id(executor, &it->task));
        }
    }
    return running;
}

static json_t *observe_idle(const Pool *pool) {
    json_t *idle = json_array();
    const Worker *worker;
    TAILQ_FOREACH (worker, &pool->workers.parked, parked_link) {
        int64_t deadline = worker->times_out_at;
        json_t *name = json_sprintf("worker-%" PRIu32, worker->id.number);
        json_t *left = deadline == NEVER ? json_null() : json_integer(deadline - pool->now);
        json_array_append_new(idle, json_pack("[oo]", name, left));
    }
    return idle;
}

// Takes over `outcome`.
static void compare(const Executor *executor, json_t *outcome, const json_t *recorded) {
    const Pool *pool = &executor->pool;
    const uint32_t *events = pool->counters.events;
    json_t *seen = json_pack(
        "{so ss sI sI sI so so so so*}", "outcome", outcome, "state",
        RUN_STATE_NAMES[pool->run_state], "poolSize", (json_int_t)pool->workers.size,
        "largestPoolSize", (json_int_t)pool->counters.largest_pool_size, "completedTaskCount",
        (json_int_t)events[EVENT_COMPLETED] + events[EVENT_INTERRUPTED], "queue",
        observe_queue(executor), "running", observe_running(executor), "idle", observe_idle(pool),
        "submittedCount",
        pool->config.model == MODEL_TOMCAT ? json_integer(pool->in_flight) : NULL);
    char *actual = json_dumps(seen, JSON_SORT_KEYS);
    char *expected = json_dumps(recorded, JSON_SORT_KEYS);
    REQUIRE_SAME_TEXT(actual, expected);
    free(actual);
    free(expected);
    json_decref(seen);
}

static void replay(const json_t *run, int line) {
    Allocator allocator = allocator_system();
    ConfigPatch patch = read_patch(json_object_get(run, "config"));
    Executor *executor = executor_new(&patch.values, &allocator);
    const json_t *commands = json_object_get(run, "commands");
    const json_t *observed = json_object_get(run, "observed");
    ck_assert_uint_eq(json_array_size(commands), json_array_size(observed));
    snprintf(failure_context, FAILURE_CONTEXT_SIZE, "line %d, initial", line);
    compare(executor, json_string("OK"), json_object_get(run, "initial"));
    for (size_t i = 0; i < json_array_size(commands); i++) {
        snprintf(failure_context, FAILURE_CONTEXT_SIZE, "line %d, commands[%zu]", line, i);
        Command command = read_command(json_array_get(commands, i));
        CommandResult applied = must_apply(executor, &command);
        json_t *outcome = outcome_of(&executor->history, &applied, command.op);
        compare(executor, outcome, json_array_get(observed, i));
    }
    executor_free(executor);
}

START_TEST(every_recorded_observation_matches) {
    FILE *file = fopen(RECORDINGS[_i].path, "r");
    ck_assert_ptr_nonnull(file);
    int runs = 0;
    for (json_t *run; (run = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(run)) {
        replay(run, ++runs);
    }
    fclose(file);
    ck_assert_int_eq(runs, RECORDINGS[_i].runs);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("recorded", &tests);
    tcase_add_loop_test(tests, every_recorded_observation_matches, 0, COUNT_OF(RECORDINGS));
    return suite;
}
