#include "tests/core/support/random_script.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/minmax.h"
#include "tests/core/support/invariants.h"
#include "tests/support/suite.h"

// Their byte order is neither their order by number nor by letter.
static const char *const THREAD_NAMES[] = {"a", "b", "B", "_", "-", "w2", "w10", "aa"};

typedef struct {
    uint64_t random;
    ScriptStyle style;
    Config config;
    int submitted;
    int submit_percent;
    int nested_percent;
    int64_t longest_task;
    RandomScript *script;
} Author;

static int64_t between(Author *author, int64_t low, int64_t high) {
    return random_between(&author->random, low, high);
}

static bool chance(Author *author, int percent) {
    return between(author, 1, 100) <= percent;
}

static Config any_config(Author *author, Model model) {
    Config config = {.model = model};
    config.policy = (Policy)between(author, POLICY_ABORT, POLICY_DISCARD_OLDEST);
    config.core_size = between(author, 0, 4);
    config.max_size = between(author, 1, 7);
    config.keep_alive_steps = between(author, 0, chance(author, 50) ? 2 : SCRIPT_LONGEST_WAIT);
    config.queue_capacity = between(author, QUEUE_UNBOUNDED, 5);
    config.terminated_hook_steps = chance(author, 50) ? 0 : (int32_t)between(author, 1, 4);
    config.allow_core_timeout = chance(author, 25);
    return config;
}

static Command any_configure(Author *author) {
    Command command = {.op = OP_CONFIGURE};
    do {
        command.patch.values = any_config(author, author->config.model);
        command.patch.given = (unsigned)between(author, 0, (1 << SETTING_TERMINATED_HOOK) - 1);
    } while (config_check_change(&author->config, &command.patch).rule);
    author->config = config_patched(&author->config, &command.patch);
    return command;
}

// One of the tasks around the last one submitted.
static const char *any_task_id(Author *author, int most_before, int most_after) {
    int64_t index = author->submitted - 1 + between(author, -most_before, most_after);
    return author->script->task_ids[min_of(max_of(index, 0), SCRIPT_LENGTH - 1)];
}

static const char *id_in_array(const void *ids, size_t index) {
    return ((const char *const *)ids)[index];
}

static IdList any_waits(Author *author) {
    const char **ids = author->script->waits[author->submitted - 1];
    int64_t count = chance(author, 60) ? 1 : between(author, 2, SCRIPT_MAX_WAITS);
    for (int i = 0; i < count; i++) {
        ids[i] = any_task_id(author, 4, 3);
    }
    return (IdList){(size_t)count, ids, id_in_array};
}

static Command any_submit(Author *author) {
    Command command = {.op = OP_SUBMIT_TASK};
    const char *id = author->script->task_ids[author->submitted++];
    command.name = author->style == SCRIPT_WITH_SHORTHAND && chance(author, 20) ? NULL : id;
    command.duration_steps = between(author, 1, author->longest_task);
    command.interruptible = chance(author, 60);
    if (chance(author, author->nested_percent / 2)) {
        command.duration_steps = TASK_OPEN;
    }
    if (chance(author, author->nested_percent)) {
        command.waits_for = any_waits(author);
    }
    return command;
}

static Command any_completion(Author *author) {
    Command command = {.op = OP_COMPLETE_TASK, .name = any_task_id(author, 9, 1)};
    command.failed = chance(author, 40);
    return command;
}

// A recent task, or the one that is still to come.
static Command any_cancel(Author *author) {
    int64_t index = author->submitted - between(author, 0, 4);
    return (Command){.op = OP_CANCEL_TASK, .name = author->script->task_ids[index > 0 ? index : 0]};
}

static Command any_step(Author *author) {
    Command command = {.op = OP_STEP, .until = UNTIL_NONE};
    command.steps = chance(author, 70) ? 1 : between(author, 2, 2 * SCRIPT_LONGEST_WAIT);
    if (author->style == SCRIPT_WITH_SHORTHAND && chance(author, 35)) {
        command.until = (Until)between(author, UNTIL_EVENT, UNTIL_TERMINATED);
        command.steps = chance(author, 40) ? MAX_STEPS_AT_ONCE : command.steps;
    }
    return command;
}

static Command any_thread_change(Author *author) {
    Command command = {.op = chance(author, 75) ? OP_ADD_THREAD : OP_SHUTDOWN_THREAD};
    command.name = THREAD_NAMES[between(author, 0, COUNT_OF(THREAD_NAMES) - 1)];
    return command;
}

static Command any_command(Author *author, int position) {
    bool manual = author->config.model == MODEL_MANUAL;
    if (chance(author, position > SCRIPT_LENGTH * 2 / 3 ? 10 : 0)) {
        return (Command){.op = chance(author, 60) ? OP_SHUTDOWN : OP_SHUTDOWN_NOW};
    }
    if (chance(author, manual ? 25 : 3)) {
        return manual ? any_thread_change(author) : (Command){.op = OP_PRESTART};
    }
    if (chance(author, author->nested_percent / 2)) {
        return any_completion(author);
    }
    if (chance(author, 14)) {
        return chance(author, 50) ? any_configure(author) : any_cancel(author);
    }
    return chance(author, author->submit_percent) ? any_submit(author) : any_step(author);
}

static void write_script(RandomScript *script, Model model, ScriptStyle style, uint64_t seed) {
    Author author = {.random = seed, .style = style, .script = script};
    author.submit_percent = (int)between(&author, 30, 85);
    author.longest_task = between(&author, 1, SCRIPT_LONGEST_WAIT);
    author.nested_percent = chance(&author, 50) ? 0 : (int)between(&author, 10, 50);
    do {
        author.config = script->config = any_config(&author, model);
    } while (config_check(&script->config).rule);
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        snprintf(script->task_ids[i], SCRIPT_ID_SIZE, "t%d", i + 1);
    }
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        script->commands[i] = any_command(&author, i);
    }
}

void for_random_scripts(Model model, ScriptStyle style, int count,
                        void (*check)(const RandomScript *script)) {
    uint64_t seed = test_seed();
    for (int i = 0; i < count; i++, seed++) {
        RandomScript script;
        snprintf(failure_context, FAILURE_CONTEXT_SIZE, "the first %s script of TEST_SEED=%" PRIu64,
                 MODEL_NAMES[model], seed);
        write_script(&script, model, style, seed);
        check(&script);
    }
}

Executor *script_executor(const RandomScript *script, int length) {
    static Allocator allocator;
    allocator = allocator_system();
    Executor *executor = executor_new(&script->config, &allocator);
    for (int i = 0; i < length; i++) {
        must_apply(executor, &script->commands[i]);
    }
    return executor;
}
