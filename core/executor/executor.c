#include "core/executor/executor.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/executor/deadlock.h"
#include "core/executor/dispatch.h"

enum { COMMANDS_BETWEEN_PAUSES = 512 };

static EventSink sink_into(History *history) {
    return (EventSink){history_add_event, .context = history};
}

Executor *executor_new(const Config *config, Allocator *allocator) {
    Executor *executor = allocator_alloc(allocator, sizeof *executor);
    if (!executor) {
        return NULL;
    }
    History *history = &executor->history;
    size_t first_events = config->model == MODEL_TOMCAT ? (size_t)config->core_size : 0;
    executor->first_config = *config;
    if (!ARRAY_RESERVE(allocator, history->events, first_events) ||
        !pool_init(&executor->pool, config, allocator, sink_into(history))) {
        history_destroy(history, allocator);
        allocator_free(allocator, executor, sizeof *executor);
        return NULL;
    }
    return executor;
}

void executor_free(Executor *executor) {
    if (executor) {
        Allocator *allocator = executor->pool.allocator;
        pool_destroy(&executor->pool);
        history_destroy(&executor->history, allocator);
        allocator_free(allocator, executor, sizeof *executor);
    }
}

static CommandError check_against_config(const Config *config, const Command *command) {
    if (!model_has_op(config->model, command->op)) {
        return (CommandError){.kind = COMMAND_WRONG_MODEL};
    }
    if (command->op == OP_CONFIGURE) {
        ConfigViolation violation = config_check_change(config, &command->patch);
        return (CommandError){violation.rule ? COMMAND_ILLEGAL_CONFIG : COMMAND_OK, violation};
    }
    return (CommandError){0};
}

static CommandErrorKind add_new_name(Names *names, Allocator *allocator, const char *text) {
    size_t known = names->by_number.count;
    uint32_t number = names_intern(names, allocator, text);
    if (number == 0) {
        return COMMAND_NO_MEMORY;
    }
    return number <= known ? COMMAND_DUPLICATE_TASK_ID : COMMAND_OK;
}

CommandError executor_check(const Executor *executor, const Command *commands, size_t count,
                            Allocator *scratch, size_t *error_index) {
    Config config = executor->pool.config;
    Names ids = {0};
    CommandError error = {0};
    for (size_t i = 0; i < count && !error.kind; i++) {
        const Command *command = &commands[i];
        *error_index = i;
        error = check_against_config(&config, command);
        if (command->op == OP_CONFIGURE) {
            config = config_patched(&config, &command->patch);
        } else if (command->op == OP_SUBMIT_TASK && command->name) {
            error.kind = names_find(&executor->history.task_ids, command->name)
                             ? COMMAND_DUPLICATE_TASK_ID
                             : add_new_name(&ids, scratch, command->name);
        }
    }
    names_destroy(&ids, scratch);
    return error;
}

// The first free task-N from the task's own number on, so the id depends on the history alone.
static CommandErrorKind add_made_up_id(Executor *executor) {
    History *history = &executor->history;
    uint32_t submitted = (uint32_t)history->tasks.count;
    uint32_t n = executor->taken_ids > submitted ? executor->taken_ids : submitted;
    CommandErrorKind error;
    do {
        char id[NAME_SIZE];
        executor->taken_ids = n++;
        snprintf(id, sizeof id, "task-%" PRIu32, n);
        error = add_new_name(&history->task_ids, executor->pool.allocator, id);
    } while (error == COMMAND_DUPLICATE_TASK_ID);
    return error;
}

// Gives the command's name a number. A thread's name is copied, so that it outlives the command.
static CommandErrorKind resolve_name(Executor *executor, Command *command, uint32_t *number) {
    History *history = &executor->history;
    Allocator *allocator = executor->pool.allocator;
    switch (command->op) {
    case OP_ADD_THREAD:
        *number = names_intern(&history->thread_names, allocator, command->name);
        if (*number == 0) {
            return COMMAND_NO_MEMORY;
        }
        command->name = names_text(&history->thread_names, *number);
        return COMMAND_OK;
    case OP_SHUTDOWN_THREAD:
        *number = names_find(&history->thread_names, command->name);
        return COMMAND_OK;
    case OP_SUBMIT_TASK:
        *number = (uint32_t)history->tasks.count + 1;
        return command->name ? add_new_name(&history->task_ids, allocator, command->name)
                             : add_made_up_id(executor);
    case OP_CANCEL_TASK:
    case OP_COMPLETE_TASK:
        *number = names_find(&history->task_ids, command->name);
        return COMMAND_OK;
    default:
        return COMMAND_OK;
    }
}

// Keeps what a submit's events will not tell: its waits, and how full a pool is that turns it away.
static bool note_submit(Executor *executor, const Command *submit) {
    const Pool *pool = &executor->pool;
    History *history = &executor->history;
    if (submit->waits_for.count > 0 &&
        !history_add_waits(history, pool->allocator, &submit->waits_for)) {
        return false;
    }
    if (!pool_would_reject(pool)) {
        return true;
    }
    Occupancy occupancy = {(uint32_t)history_last_seq(history) + 1, (uint32_t)pool->workers.size,
                           (uint32_t)workers_active_count(&pool->workers),
                           (uint32_t)pool->queue.size};
    return history_add_occupancy(history, pool->allocator, occupancy);
}

static void diagnose_stall(const Executor *executor, CommandResult *applied) {
    LiveDeadlock deadlock;
    deadlock_search(&executor->pool, &executor->history, &deadlock);
    applied->work += deadlock.work;
    if (deadlock_is_real(&deadlock)) {
        applied->outcome.stop_reason = STOP_DEADLOCK;
    }
}

// A command that caused no event, woke no thread and moved no clock is not recorded.
static CommandResult run_and_record(Executor *executor, const Command *command, uint32_t number) {
    Pool *pool = &executor->pool;
    History *history = &executor->history;
    int64_t clock_before = pool->now;
    int64_t wake_ups_before = pool->counters.wake_ups;
    CommandResult applied = {.after_seq = history_last_seq(history)};
    if (command->op == OP_SUBMIT_TASK) {
        history_add_task(history, command);
    }
    applied.outcome = dispatch_command(pool, history, command, number);
    applied.last_seq = history_last_seq(history);
    applied.work = applied.last_seq - applied.after_seq + pool->counters.wake_ups - wake_ups_before;
    int64_t steps = pool->now - clock_before;
    if (applied.work > 0 || steps > 0) {
        int64_t argument = command->op == OP_CONFIGURE ? applied.after_seq + 1 : number;
        history_add_command(history, command, steps > 0 ? steps : argument, applied.work,
                            &pool->config);
    }
    return applied;
}

CommandError executor_apply(Executor *executor, const Command *command, CommandResult *applied) {
    Pool *pool = &executor->pool;
    History *history = &executor->history;
    CommandError error = check_against_config(&pool->config, command);
    if (error.kind) {
        return error;
    }
    if (!pool_reserve(pool, command) ||
        !history_reserve(history, pool->allocator, command, pool_event_bound(pool, command))) {
        pool_trim(pool);
        return (CommandError){.kind = COMMAND_NO_MEMORY};
    }
    HistoryMark mark = history_mark(history);
    Command resolved = *command;
    uint32_t number = 0;
    error.kind = resolve_name(executor, &resolved, &number);
    if (error.kind) {
        return error;
    }
    if (command->op == OP_SUBMIT_TASK && !note_submit(executor, command)) {
        history_truncate(history, pool->allocator, &mark);
        executor->taken_ids = 0;
        return (CommandError){.kind = COMMAND_NO_MEMORY};
    }
    *applied = run_and_record(executor, &resolved, number);
    if (applied->outcome.refusal) {
        history_truncate(history, pool->allocator, &mark); // forgets a refused thread's name
    } else if (pool->now > MAX_CLOCK) {
        executor_rewind(executor, &mark); // only running it tells where an `until` ends
        error.kind = COMMAND_CLOCK_OVERFLOW;
    } else if (applied->outcome.stop_reason == STOP_STALLED) {
        diagnose_stall(executor, applied);
    }
    return error;
}

static bool replay(const History *history, Moment moment, ReplayMonitor *monitor, Pool *pool) {
    for (int64_t version = 1; version <= moment.version; version++) {
        if (monitor && version % COMMANDS_BETWEEN_PAUSES == 0 && !monitor->may_go_on(monitor)) {
            return false;
        }
        Command command = history_command(history, version);
        if (command.op == OP_STEP && command.steps > moment.step - pool->now) {
            command.steps = moment.step - pool->now;
        }
        if (!pool_reserve(pool, &command)) {
            return false;
        }
        dispatch_command(pool, history, &command,
                         (uint32_t)history->commands.items[version - 1].argument);
    }
    return true;
}

void executor_rewind(Executor *executor, const HistoryMark *mark) {
    Pool *pool = &executor->pool;
    History *history = &executor->history;
    if (mark->commands == history->commands.count) {
        return;
    }
    pool->sink = (EventSink){0};
    pool_reset(pool, &executor->first_config); // first, because its threads borrow their names
    history_truncate(history, pool->allocator, mark);
    bool replayed = replay(history, (Moment){history_version(history), MAX_CLOCK}, NULL, pool);
    assert(replayed);
    (void)replayed;
    pool_trim(pool);
    pool->sink = sink_into(history);
    executor->taken_ids = 0;
}

int64_t executor_replay_cost(const Executor *executor) {
    const Counters *counters = &executor->pool.counters;
    return history_version(&executor->history) + counters->event_count + counters->wake_ups +
           history_wait_count(&executor->history);
}

const Config *executor_config_at(const Executor *executor, int64_t seq) {
    const StoredPatch *patch = history_patch_at(&executor->history, seq);
    return patch ? &patch->values : &executor->first_config;
}

static int64_t steps_of(const History *history, int64_t version) {
    const StoredCommand *command = &history->commands.items[version - 1];
    return command->op == OP_STEP ? command->argument : 0;
}

Moment executor_moment_at_version(const Executor *executor, int64_t version) {
    Moment moment = {history_version(&executor->history), executor->pool.now};
    while (moment.version > version) {
        moment.step -= steps_of(&executor->history, moment.version--);
    }
    return moment;
}

Moment executor_moment_at_step(const Executor *executor, int64_t step) {
    Moment moment = {history_version(&executor->history), executor->pool.now};
    while (moment.step > step) {
        moment.step -= steps_of(&executor->history, moment.version--);
    }
    return (Moment){moment.version + (moment.step < step), step};
}

bool executor_replay_to(const Executor *executor, Moment moment, Allocator *allocator,
                        ReplayMonitor *monitor, Pool *past) {
    if (!pool_init(past, &executor->first_config, allocator, (EventSink){0})) {
        return false;
    }
    if (!replay(&executor->history, moment, monitor, past)) {
        pool_destroy(past);
        return false;
    }
    return true;
}
