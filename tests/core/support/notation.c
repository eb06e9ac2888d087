#include "tests/core/support/notation.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/executor/rejection.h"
#include "tests/core/support/invariants.h"

// Indexed by Setting and by Op.
static const char *const SETTING_WORDS[] = {"model",  "core",    "max",  "keep", "queue",
                                            "policy", "timeout", "hook", NULL};
static const char *const OP_WORDS[] = {"add",       "remove",   "submit",      "cancel",
                                       "step",      "shutdown", "shutdownNow", "prestart",
                                       "configure", "complete", NULL};

void words_add(Words *words, const char *format, ...) {
    if (words->length > 0) {
        words->text[words->length++] = ' ';
    }
    va_list arguments;
    va_start(arguments, format);
    char *end = words->text + words->length;
    words->length += (size_t)vsnprintf(end, WORDS_SIZE - words->length, format, arguments);
    va_end(arguments);
    REQUIRE(words->length + 1 < WORDS_SIZE);
}

static unsigned index_in(const char *const *names, const char *word) {
    for (unsigned i = 0; names[i]; i++) {
        if (strcmp(names[i], word) == 0) {
            return i;
        }
    }
    ck_abort_msg("unknown word: %s", word);
    return 0;
}

ConfigPatch notation_patch(const char *settings) {
    ConfigPatch patch = {0};
    char key[NAME_SIZE];
    char value[NAME_SIZE];
    for (int used; sscanf(settings, " %100[a-z]=%100s%n", key, value, &used) == 2;) {
        Setting setting = index_in(SETTING_WORDS, key);
        int64_t number = strtoll(value, NULL, 10);
        ConfigPatch one = {
            .given = 1U << setting,
            .values = {(Model)(setting == SETTING_MODEL ? index_in(MODEL_NAMES, value)
                                                        : MODEL_MANUAL),
                       (Policy)(setting == SETTING_POLICY ? index_in(POLICY_NAMES, value)
                                                          : POLICY_ABORT),
                       number != 0, (int32_t)number, number, number, number, number},
        };
        patch = (ConfigPatch){config_patched(&patch.values, &one), patch.given | one.given};
        settings += used;
    }
    REQUIRE(*settings == '\0');
    return patch;
}

Config notation_config(const char *settings) {
    ConfigPatch patch = notation_patch(settings);
    return config_with_defaults(&patch);
}

static const char *take_word(char **rest) {
    const char *word = strtok_r(NULL, " ", rest);
    return word ? word : "";
}

// The ids lie end to end.
static const char *id_in_text(const void *text, size_t index) {
    const char *id = text;
    while (index-- > 0) {
        id += strlen(id) + 1;
    }
    return id;
}

static void read_task_options(char *rest, Command *command) {
    const char *duration = take_word(&rest);
    command->duration_steps =
        strcmp(duration, "open") == 0 ? TASK_OPEN : strtoll(duration, NULL, 10);
    const char *word = take_word(&rest);
    command->interruptible = strcmp(word, "stubborn") != 0;
    if (strcmp(command->interruptible ? word : take_word(&rest), "after") == 0) {
        command->waits_for = (IdList){0, rest, id_in_text};
        while (*take_word(&rest)) {
            command->waits_for.count++;
        }
    }
}

Command notation_command(char *text) {
    char *rest = text;
    Command command = {.op = index_in(OP_WORDS, take_word(&rest))};
    if (command.op == OP_CONFIGURE) {
        command.patch = notation_patch(rest);
    } else if (command.op == OP_STEP) {
        char *number = rest;
        int64_t steps = strtoll(number, &rest, 10);
        bool has_steps = rest != number;
        const char *until = take_word(&rest);
        command.until = *until ? index_in(UNTIL_NAMES, until) : UNTIL_NONE;
        command.steps = has_steps ? steps : *until ? MAX_STEPS_AT_ONCE : 1;
    } else if (command.op <= OP_CANCEL_TASK) {
        const char *name = take_word(&rest);
        command.name = strcmp(name, "*") == 0 ? NULL : name;
        read_task_options(rest, &command);
    } else if (command.op == OP_COMPLETE_TASK) {
        command.name = take_word(&rest);
        command.failed = strcmp(take_word(&rest), "failed") == 0;
    }
    return command;
}

static const char *label_of(const ThreadId *thread, char buffer[NAME_SIZE]) {
    if (thread->name || thread->number == 0) {
        return thread->name ? thread->name : "";
    }
    snprintf(buffer, NAME_SIZE, "w%" PRIu32, thread->number);
    return buffer;
}

void describe_events(const History *history, int64_t after_seq, int64_t clock, Words *out) {
    for (int64_t seq = after_seq + 1; seq <= history_last_seq(history); seq++) {
        PastEvent event = history_event(history, seq);
        char buffer[NAME_SIZE];
        const char *thread = label_of(&event.thread, buffer);
        const char *last =
            event.type == EVENT_RUN_STATE ? RUN_STATE_NAMES[event.run_state] : event.task_id;
        if (event.step != clock) {
            clock = event.step;
            words_add(out, "@%" PRId64, clock);
        }
        words_add(out, "%s%s%s%s%s", EVENT_TYPE_NAMES[event.type], *thread ? ":" : "", thread,
                  last ? ":" : "", last ? last : "");
    }
}

static const char *id_of(const History *history, const Task *task) {
    return names_text(&history->task_ids, (uint32_t)task->key);
}

void describe_state(const Pool *pool, const History *history, Words *out) {
    words_add(out, "@%" PRId64 " %s", pool->now, RUN_STATE_NAMES[pool->run_state]);
    for (Worker *it = workers_first(&pool->workers, SET_ALL); it; it = workers_next(it)) {
        char buffer[NAME_SIZE];
        const char *thread = label_of(&it->id, buffer);
        if (it->state == WORKER_IDLE) {
            words_add(out, "%s:IDLE:%" PRId64, thread, pool->now - it->idle_since);
        } else if (it->ends_at == NEVER) {
            words_add(out, "%s:%s:%s:-", thread, WORKER_STATE_NAMES[it->state],
                      id_of(history, &it->task));
        } else {
            words_add(out, "%s:%s:%s:%" PRId64, thread, WORKER_STATE_NAMES[it->state],
                      id_of(history, &it->task), it->ends_at - pool->now);
        }
    }
    for (const Task *task = NULL; (task = queue_next(&pool->queue, task));) {
        words_add(out, "QUEUED:%s", id_of(history, task));
    }
}

static void describe_numbers(const char *label, const int64_t *numbers, size_t count, Words *out) {
    words_add(out, "%s:", label);
    for (size_t i = 0; i < count; i++) {
        words_add(out, "%" PRId64, numbers[i]);
    }
}

#define DESCRIBE_NUMBERS(out, label, ...)                                                          \
    describe_numbers(label, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})), out)

Words describe_pool(const Pool *pool, const History *history) {
    Words out = {0};
    const Config *config = &pool->config;
    const Counters *counters = &pool->counters;
    describe_state(pool, history, &out);
    DESCRIBE_NUMBERS(&out, "config", config->policy, config->core_size, config->max_size,
                     config->keep_alive_steps, config->queue_capacity, config->allow_core_timeout);
    words_add(&out, "events:");
    for (int type = 0; type < EVENT_TYPE_COUNT; type++) {
        words_add(&out, "%" PRIu32, counters->events[type]);
    }
    DESCRIBE_NUMBERS(&out, "counts", counters->submitted, counters->wake_ups,
                     counters->largest_pool_size, counters->largest_queue_size, pool->in_flight,
                     pool->terminates_at);
    const Worker *worker;
    TAILQ_FOREACH (worker, &pool->workers.parked, parked_link) {
        DESCRIBE_NUMBERS(&out, "parked", worker->id.number, worker->times_out_at);
    }
    return out;
}

Words describe_executor(const Executor *executor) {
    const History *history = &executor->history;
    Words out = describe_pool(&executor->pool, history);
    words_add(&out, "hash:%016" PRIx64, history->hash);
    DESCRIBE_NUMBERS(&out, "history", history_version(history), history_last_seq(history),
                     (int64_t)history->thread_names.by_number.count,
                     (int64_t)history->patches.count, (int64_t)history->occupancies.count,
                     history_wait_count(history));
    for (uint32_t number = 1; number <= history->tasks.count; number++) {
        PastTask task = history_task(history, number);
        DESCRIBE_NUMBERS(&out, task.id, task.status, task.duration_steps, task.submitted_at,
                         task.started_at, task.ended_at, task.thread.number);
        Rejection why;
        if (rejection_find(executor, number, &why)) {
            words_add(&out, "full:%" PRIu32 "/%" PRIu32, why.occupancy->pool_size,
                      why.occupancy->queue_size);
        }
    }
    return out;
}
