// The largest pools, and what executors weigh.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/base/budget.h"
#include "tests/core/support/invariants.h"
#include "tests/core/support/notation.h"
#include "tests/support/suite.h"

enum { EMPTY_LIMIT_BYTES = 4096, TASK_LIMIT_BYTES = 256, MILLION = 1000000 };

// Every executor pays for these, whichever features it uses.
_Static_assert(sizeof(Executor) <= 712 && sizeof(Worker) <= 224, "no larger than in release 1.0.0");

static Allocator source;
static Budget budget;
static Account account; // counts as the server does, with malloc's overhead
static Executor *executor;

static void create(const char *settings) {
    Config config = notation_config(settings);
    ck_assert_pstr_eq(config_check(&config).rule, NULL);
    source = allocator_system();
    budget.source = &source;
    account = account_open(&budget, SPEND_REGARDLESS, SIZE_MAX);
    executor = executor_new(&config, &account.allocator);
}

static void destroy(void) {
    check_invariants(executor);
    executor_free(executor);
    ck_assert_uint_eq(account.used, 0);
}

static void run(Command command) {
    CommandResult applied;
    REQUIRE(executor_apply(executor, &command, &applied).kind == COMMAND_OK);
    REQUIRE(applied.outcome.refusal == REFUSAL_NONE);
}

static void run_named(Op op, const char *prefix, int number) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%d", prefix, number);
    run((Command){.op = op, .name = name});
}

static void add_threads(int count) {
    for (int i = 0; i < count; i++) {
        run_named(OP_ADD_THREAD, "w", i);
    }
}

static void submit_tasks(int count, int64_t duration_steps) {
    for (int i = 0; i < count; i++) {
        run((Command){.op = OP_SUBMIT_TASK, .duration_steps = duration_steps});
    }
}

static void step(int64_t steps, Until until) {
    run((Command){.op = OP_STEP, .steps = steps, .until = until});
}

static int64_t count_of(EventType type) {
    return executor->pool.counters.events[type];
}

START_TEST(a_thousand_threads_run_a_full_queue_in_single_steps) {
    create("core=1000 queue=100000");
    add_threads(1000);
    submit_tasks(1000 + 100000 + 1, 1000);
    check_invariants(executor);
    ck_assert_uint_eq(executor->pool.queue.size, 100000);
    ck_assert_int_eq(count_of(EVENT_REJECTED), 1);
    run((Command){.op = OP_SHUTDOWN});
    while (executor->pool.run_state != RUN_TERMINATED) {
        step(1, UNTIL_NONE);
    }
    ck_assert_int_eq(executor->pool.now, 101 * 1000);
    ck_assert_int_eq(count_of(EVENT_COMPLETED), 101000);
    ck_assert_str_eq(history_task(&executor->history, 101000).thread.name, "w999");
}
END_TEST

START_TEST(a_full_queue_turns_over_and_is_cancelled_from_its_far_end) {
    create("core=1 queue=100000 policy=DISCARD_OLDEST");
    submit_tasks(200000, 1);
    ck_assert_int_eq(count_of(EVENT_DROPPED), 100000);
    for (int number = 200000; number > 100001; number--) {
        run_named(OP_CANCEL_TASK, "task-", number);
    }
    ck_assert_uint_eq(executor->pool.queue.size, 1);
    ck_assert_int_eq(queue_next(&executor->pool.queue, NULL)->key, 100001);
}
END_TEST

static const char *const GROWING_POOLS[] = {
    "model=JDK core=0 max=10000 queue=0 keep=20000",
    "model=JDK core=10000 timeout=1 keep=20000",
    "model=TOMCAT core=0 max=10000 keep=20000",
    "model=TOMCAT core=10000 timeout=1 keep=20000",
};

START_TEST(ten_thousand_threads_start_work_and_retire_one_by_one) {
    create(GROWING_POOLS[_i]);
    for (int duration = 10000; duration > 0; duration--) {
        submit_tasks(1, duration);
    }
    ck_assert_uint_eq(executor->pool.workers.busy.count, 10000);
    step(MAX_STEPS_AT_ONCE, UNTIL_IDLE);
    check_invariants(executor);
    for (int i = 0; i < 10000; i++) {
        submit_tasks(1, 1);
        step(1, UNTIL_NONE);
    }
    step(MAX_STEPS_AT_ONCE, UNTIL_TERMINATED);
    ck_assert_int_eq(executor->pool.now, 40000);
    ck_assert_int_eq(count_of(EVENT_COMPLETED), 20000);
    ck_assert_int_eq(count_of(EVENT_THREAD_ADDED), 10000);
    ck_assert_int_eq(count_of(EVENT_REMOVED), 10000);
}
END_TEST

static const char *const ROOMY_POOLS[] = {
    "core=1000 max=1000 queue=100000",
    "model=JDK core=10000 max=2147483647 queue=2147483647",
    "model=TOMCAT core=0 max=2147483647 queue=2147483647",
};

START_TEST(an_empty_executor_is_small_whatever_its_limits) {
    create(ROOMY_POOLS[_i]);
    printf("an empty executor: %zu bytes\n", account.used);
    ck_assert_uint_lt(account.used, EMPTY_LIMIT_BYTES);
}
END_TEST

static void expect_a_million_light_tasks(const char *pattern) {
    ck_assert_int_eq(count_of(EVENT_COMPLETED), MILLION);
    printf("a finished task, %s: %zu bytes\n", pattern, account.used / MILLION);
    ck_assert_uint_le(account.used, (size_t)TASK_LIMIT_BYTES * MILLION);
}

START_TEST(a_million_tasks_queued_and_then_drained_stay_light) {
    create("model=JDK core=8");
    submit_tasks(MILLION, 3);
    step(MAX_STEPS_AT_ONCE, UNTIL_IDLE);
    expect_a_million_light_tasks("all queued first");
}
END_TEST

START_TEST(a_million_tasks_with_the_longest_ids_stay_light) {
    create("model=JDK core=1");
    for (int i = 0; i < MILLION; i++) {
        char id[NAME_SIZE];
        snprintf(id, sizeof id, "%0*d", NAME_MAX_LENGTH, i);
        run((Command){.op = OP_SUBMIT_TASK, .name = id, .duration_steps = 1});
        if (i > 0) { // one task ahead, so that every other is queued as well
            step(1, UNTIL_NONE);
        }
    }
    step(1, UNTIL_NONE);
    expect_a_million_light_tasks("the longest ids");
}
END_TEST

START_TEST(a_million_tasks_each_followed_by_a_step_stay_light) {
    create("core=1");
    add_threads(1);
    submit_tasks(1, 1); // one task ahead, so that every other is queued as well
    for (int i = 1; i < MILLION; i++) {
        submit_tasks(1, 1);
        step(1, UNTIL_NONE);
    }
    step(1, UNTIL_NONE);
    expect_a_million_light_tasks("a step after each");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("scale", &tests);
    tcase_add_checked_fixture(tests, NULL, destroy);
    tcase_add_test(tests, a_thousand_threads_run_a_full_queue_in_single_steps);
    tcase_add_test(tests, a_full_queue_turns_over_and_is_cancelled_from_its_far_end);
    tcase_add_loop_test(tests, ten_thousand_threads_start_work_and_retire_one_by_one, 0,
                        COUNT_OF(GROWING_POOLS));
    tcase_add_loop_test(tests, an_empty_executor_is_small_whatever_its_limits, 0,
                        COUNT_OF(ROOMY_POOLS));
    // ThreadSanitizer makes these very slow, and has nothing to find in one thread.
    const char *sanitizer = getenv("SANITIZER");
    if (!sanitizer || strcmp(sanitizer, "tsan") != 0) {
        tcase_add_test(tests, a_million_tasks_queued_and_then_drained_stay_light);
        tcase_add_test(tests, a_million_tasks_with_the_longest_ids_stay_light);
        tcase_add_test(tests, a_million_tasks_each_followed_by_a_step_stay_light);
    }
    return suite;
}
