// Whichever allocation fails, the executor stays whole, carries on, and leaks nothing.
#include "tests/core/support/invariants.h"
#include "tests/core/support/notation.h"
#include "tests/core/support/random_script.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/suite.h"

enum { SCRIPT_COUNT = 8 };

static FailingAllocator memory;

static void start_failing(long n) {
    failing_allocator_init(&memory);
    fail_allocation(&memory, n, true);
}

static void require_unchanged(const Executor *executor, const RandomScript *script, int length) {
    Executor *witness = script_executor(script, length);
    Words actual = describe_executor(executor);
    Words expected = describe_executor(witness);
    REQUIRE_SAME_TEXT(actual.text, expected.text);
    executor_free(witness);
}

// Memory runs out at the nth allocation, and is back once a command has faulted. Returns whether
// the script needs that many.
static bool run_short_of_memory(const RandomScript *script, long n) {
    start_failing(n);
    Executor *executor = executor_new(&script->config, &memory.allocator);
    bool faulted = !executor;
    for (int i = 0; executor && i < SCRIPT_LENGTH; i++) {
        CommandResult applied = {0};
        CommandError error = apply_and_check(executor, &script->commands[i], &applied);
        if (error.kind) {
            REQUIRE(error.kind == COMMAND_NO_MEMORY && memory.has_failed);
            require_unchanged(executor, script, i);
            faulted = true;
            fail_allocation(&memory, 0, false);
            must_apply(executor, &script->commands[i]);
        }
    }
    if (executor) {
        require_unchanged(executor, script, SCRIPT_LENGTH);
    }
    executor_free(executor);
    REQUIRE(memory.bytes == 0);
    return faulted || memory.has_failed;
}

static void fail_each_allocation_of_a_run(const RandomScript *script) {
    long n = 1;
    while (run_short_of_memory(script, n)) {
        n++;
    }
    REQUIRE(n > 10);
}

START_TEST(a_command_without_memory_changes_nothing_and_can_be_retried) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT,
                       fail_each_allocation_of_a_run);
}
END_TEST

static void fail_each_allocation_of_a_recall(const RandomScript *script) {
    Executor *executor = script_executor(script, SCRIPT_LENGTH);
    Moment now = executor_moment_at_step(executor, executor->pool.now);
    Pool past;
    long n = 1;
    for (start_failing(n); !executor_replay_to(executor, now, &memory.allocator, NULL, &past);) {
        REQUIRE(memory.has_failed && memory.bytes == 0);
        start_failing(++n);
    }
    Words recalled = describe_pool(&past, &executor->history);
    Words present = describe_pool(&executor->pool, &executor->history);
    REQUIRE_SAME_TEXT(recalled.text, present.text);
    pool_destroy(&past);
    REQUIRE(n > 1 && memory.bytes == 0);
    executor_free(executor);
}

START_TEST(a_recall_without_memory_leaves_nothing_behind) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT,
                       fail_each_allocation_of_a_recall);
}
END_TEST

static void fail_each_allocation_of_a_check(const RandomScript *script) {
    Executor *executor = script_executor(script, 0);
    long n = 0;
    do {
        size_t index;
        start_failing(++n);
        CommandError error =
            executor_check(executor, script->commands, SCRIPT_LENGTH, &memory.allocator, &index);
        REQUIRE(error.kind == (memory.has_failed ? COMMAND_NO_MEMORY : COMMAND_OK));
        REQUIRE(memory.bytes == 0);
    } while (memory.has_failed);
    REQUIRE(n > 1);
    executor_free(executor);
}

START_TEST(a_batch_check_without_memory_says_so) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT,
                       fail_each_allocation_of_a_check);
}
END_TEST

START_TEST(a_bare_pool_submits_all_or_nothing_and_steps_without_memory) {
    enum { TASKS = 40 };
    Config config = notation_config("model=JDK core=2 max=20 queue=20");
    Pool pool;
    start_failing(0);
    ck_assert(pool_init(&pool, &config, &memory.allocator, (EventSink){0}));
    for (int64_t key = 1; key <= TASKS; key++) {
        int64_t events_before = pool.counters.event_count;
        long n = 1;
        for (fail_allocation(&memory, n, true);
             !pool_submit(&pool, &(Task){key, 3, .interruptible = true});) {
            ck_assert(pool.counters.submitted == key - 1 &&
                      pool.counters.event_count == events_before);
            fail_allocation(&memory, ++n, true);
        }
    }
    fail_allocation(&memory, 1, true);
    ck_assert_int_eq(pool_step(&pool, MAX_STEPS_AT_ONCE, UNTIL_IDLE), STOP_IDLE);
    ck_assert_int_eq(pool.counters.events[EVENT_COMPLETED], TASKS);
    ck_assert(!memory.has_failed);
    pool_destroy(&pool);
    ck_assert_uint_eq(memory.bytes, 0);
}
END_TEST

// A rewind relies on this, when its replay meets the end of the slots at another moment.
START_TEST(a_queue_that_cannot_grow_reuses_even_a_single_free_slot) {
    TaskQueue queue = {0};
    start_failing(0);
    for (int64_t key = 1; key < 20 || queue.slots.count < queue.slots.capacity; key++) {
        ck_assert(queue_reserve(&queue, &memory.allocator));
        queue_push(&queue, &(Task){key, 1, .interruptible = true});
    }
    fail_allocation(&memory, 1, true);
    ck_assert(!queue_reserve(&queue, &memory.allocator));
    ck_assert_int_eq(queue_pop(&queue).key, 1);
    ck_assert(queue_reserve(&queue, &memory.allocator));
    ck_assert_int_eq(queue_pop(&queue).key, 2);
    ARRAY_FREE(&memory.allocator, queue.slots);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("out of memory", &tests);
    tcase_add_loop_test(tests, a_command_without_memory_changes_nothing_and_can_be_retried,
                        MODEL_MANUAL, MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, a_recall_without_memory_leaves_nothing_behind, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, a_batch_check_without_memory_says_so, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_test(tests, a_bare_pool_submits_all_or_nothing_and_steps_without_memory);
    tcase_add_test(tests, a_queue_that_cannot_grow_reuses_even_a_single_free_slot);
    return suite;
}
