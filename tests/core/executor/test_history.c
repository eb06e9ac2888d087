// An executor's past, on seeded scripts in every model: rebuilt, recalled and rewound.
#include <string.h>

#include "tests/core/support/invariants.h"
#include "tests/core/support/notation.h"
#include "tests/core/support/random_script.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/suite.h"

enum { SCRIPT_COUNT = 100, MARK_SPACING = 9 };

static void require_same_executor(const Executor *actual, const Executor *expected) {
    Words actual_words = describe_executor(actual);
    Words expected_words = describe_executor(expected);
    REQUIRE_SAME_TEXT(actual_words.text, expected_words.text);
}

static void check_rebuild(const RandomScript *script) {
    Executor *original = script_executor(script, SCRIPT_LENGTH);
    Executor *rebuilt = executor_new(&original->first_config, original->pool.allocator);
    for (int64_t version = 1; version <= history_version(&original->history); version++) {
        Command command = history_command(&original->history, version);
        REQUIRE(command.op != OP_SUBMIT_TASK || command.name);
        REQUIRE(command.op != OP_STEP || command.until == UNTIL_NONE);
        must_apply(rebuilt, &command);
        REQUIRE(history_version(&rebuilt->history) == version);
    }
    require_same_executor(rebuilt, original);
    executor_free(original);
    executor_free(rebuilt);
}

START_TEST(its_recorded_commands_rebuild_an_executor) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, 3 * SCRIPT_COUNT, check_rebuild);
}
END_TEST

static void require_recall(const Executor *executor, Moment moment, const Executor *witness) {
    Pool past;
    REQUIRE(executor_replay_to(executor, moment, executor->pool.allocator, NULL, &past));
    Words recalled = describe_pool(&past, &executor->history);
    Words witnessed = describe_pool(&witness->pool, &witness->history);
    REQUIRE_SAME_TEXT(recalled.text, witnessed.text);
    pool_destroy(&past);
}

static void check_past_versions(const RandomScript *script) {
    Executor *executor = script_executor(script, SCRIPT_LENGTH);
    Executor *witness = script_executor(script, 0);
    require_recall(executor, executor_moment_at_version(executor, 0), witness);
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        must_apply(witness, &script->commands[i]);
        int64_t version = history_version(&witness->history);
        Moment moment = executor_moment_at_version(executor, version);
        REQUIRE(moment.version == version && moment.step == witness->pool.now);
        require_recall(executor, moment, witness);
    }
    executor_free(executor);
    executor_free(witness);
}

START_TEST(every_past_version_is_recalled_as_it_was) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT, check_past_versions);
}
END_TEST

// The witness takes each jump in single steps, and is asked just before its clock moves.
static void check_past_steps(const RandomScript *script) {
    Executor *executor = script_executor(script, SCRIPT_LENGTH);
    Executor *witness = script_executor(script, 0);
    for (int64_t version = 1; version <= history_version(&executor->history); version++) {
        Command command = history_command(&executor->history, version);
        if (command.op != OP_STEP) {
            must_apply(witness, &command);
            continue;
        }
        for (int64_t done = 0; done < command.steps; done++) {
            Moment moment = executor_moment_at_step(executor, witness->pool.now);
            REQUIRE(moment.version == (done == 0 ? version - 1 : version));
            require_recall(executor, moment, witness);
            must_apply(witness, &(Command){.op = OP_STEP, .steps = 1, .until = UNTIL_NONE});
        }
    }
    require_recall(executor, executor_moment_at_step(executor, executor->pool.now), witness);
    executor_free(executor);
    executor_free(witness);
}

START_TEST(every_past_step_is_recalled_as_it_was_even_inside_a_jump) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT, check_past_steps);
}
END_TEST

static void run_from(Executor *executor, const RandomScript *script, int first) {
    for (int i = first; i < SCRIPT_LENGTH; i++) {
        must_apply(executor, &script->commands[i]);
    }
}

// From many points, runs to the end of the script and back.
static void check_rewinds(const RandomScript *script) {
    FailingAllocator memory;
    failing_allocator_init(&memory);
    Executor *executor = executor_new(&script->config, &memory.allocator);
    Executor *witness = script_executor(script, 0);
    Executor *finished = script_executor(script, SCRIPT_LENGTH);
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        if (i % MARK_SPACING == 0) {
            HistoryMark mark = history_mark(&executor->history);
            run_from(executor, script, i);
            require_same_executor(executor, finished);
            fail_allocation(&memory, 1, true);
            executor_rewind(executor, &mark);
            fail_allocation(&memory, 0, false);
            check_invariants(executor);
            require_same_executor(executor, witness);
        }
        must_apply(executor, &script->commands[i]);
        must_apply(witness, &script->commands[i]);
    }
    executor_free(executor);
    executor_free(witness);
    executor_free(finished);
    REQUIRE(memory.bytes == 0);
}

START_TEST(a_rewind_restores_everything_with_no_memory_to_be_had) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT, check_rewinds);
}
END_TEST

// What a task's events say of it.
static PastTask task_from_events(const History *history, const char *id) {
    PastTask task = {.submitted_at = NOT_YET, .started_at = NOT_YET, .ended_at = NOT_YET};
    for (int64_t seq = 1; seq <= history_last_seq(history); seq++) {
        PastEvent event = history_event(history, seq);
        if (!event.task_id || strcmp(event.task_id, id) != 0) {
            continue;
        }
        REQUIRE(task.ended_at == NOT_YET);
        task.status = event.type;
        task.submitted_at = task.submitted_at == NOT_YET ? event.step : task.submitted_at;
        if (event.type == EVENT_STARTED) {
            task.started_at = event.step;
            task.thread = event.thread;
        } else if (event.type != EVENT_QUEUED) {
            task.ended_at = event.step;
        }
    }
    return task;
}

static void check_task_records(const RandomScript *script) {
    Executor *executor = script_executor(script, SCRIPT_LENGTH);
    bool is_plain = !executor->history.waits;
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        is_plain &= script->commands[i].op != OP_COMPLETE_TASK;
    }
    for (uint32_t number = 1; number <= executor->history.tasks.count; number++) {
        PastTask task = history_task(&executor->history, number);
        PastTask told = task_from_events(&executor->history, task.id);
        REQUIRE(task.status == told.status && task.thread.number == told.thread.number);
        REQUIRE(task.submitted_at == told.submitted_at && task.started_at == told.started_at);
        REQUIRE(task.ended_at == told.ended_at);
        REQUIRE(task.status != EVENT_COMPLETED || !is_plain ||
                task.ended_at - task.started_at == task.duration_steps);
    }
    executor_free(executor);
}

START_TEST(task_records_agree_with_the_events) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT, check_task_records);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("history", &tests);
    tcase_add_loop_test(tests, its_recorded_commands_rebuild_an_executor, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, every_past_version_is_recalled_as_it_was, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, every_past_step_is_recalled_as_it_was_even_inside_a_jump,
                        MODEL_MANUAL, MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, a_rewind_restores_everything_with_no_memory_to_be_had, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, task_records_agree_with_the_events, MODEL_MANUAL, MODEL_TOMCAT + 1);
    return suite;
}
