#include "tests/core/support/driver.h"

#include <stdlib.h>
#include <string.h>

static const char *const FAULT_WORDS[] = {"NONE",           "WRONG_MODEL",    "DUPLICATE_TASK_ID",
                                          "ILLEGAL_CONFIG", "CLOCK_OVERFLOW", "NO_MEMORY"};

static Allocator allocator;
static Executor *executor;
static Words told;

static void end_story(void) {
    executor_free(executor);
    executor = NULL;
}

Suite *driver_suite(const char *name, TCase **tests) {
    Suite *suite = suite_with_case(name, tests);
    tcase_add_checked_fixture(*tests, NULL, end_story);
    return suite;
}

Executor *given(const char *settings, const char *commands) {
    end_story();
    Config config = notation_config(settings);
    ck_assert_pstr_eq(config_check(&config).rule, NULL);
    allocator = allocator_system();
    executor = executor_new(&config, &allocator);
    const char *events = driver_run(commands);
    ck_assert_msg(!strstr(events, "false:") && !strstr(events, "fault:"), "given: %s", events);
    return executor;
}

static void tell(const Command *command) {
    int64_t clock = executor->pool.now;
    CommandResult applied = {0};
    CommandError error = apply_and_check(executor, command, &applied);
    if (error.kind) {
        words_add(&told, "fault:%s", FAULT_WORDS[error.kind]);
        return;
    }
    describe_events(&executor->history, applied.after_seq, clock, &told);
    if (applied.outcome.refusal) {
        words_add(&told, "false:%s", REFUSAL_NAMES[applied.outcome.refusal]);
    } else if (command->op == OP_STEP && command->until != UNTIL_NONE) {
        words_add(&told, "stop:%s", STOP_REASON_NAMES[applied.outcome.stop_reason]);
    }
}

const char *driver_run(const char *commands) {
    told = (Words){0};
    char *copy = strdup(commands);
    char *rest = copy;
    for (char *text; (text = strsep(&rest, ";")) && *text;) {
        Command command = notation_command(text);
        tell(&command);
    }
    free(copy);
    return told.text;
}

const char *driver_state(void) {
    told = (Words){0};
    describe_state(&executor->pool, &executor->history, &told);
    return told.text;
}
