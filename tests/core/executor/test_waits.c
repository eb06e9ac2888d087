// Open tasks, nested tasks and deadlocks.
#include <stdio.h>

#include "core/executor/deadlock.h"
#include "tests/core/support/driver.h"
#include "tests/core/support/random_script.h"

enum { SCRIPT_COUNT = 400 };

START_TEST(an_open_task_stalls_the_pool_until_it_is_completed) {
    given("model=JDK core=1", "submit a open; submit b 2");
    EXPECT("step IDLE", "stop:STALLED");
    EXPECT("complete b; complete c", "false:NOT_RUNNING false:NOT_RUNNING");
    EXPECT("complete a failed; complete a", "false:ALREADY_ENDING");
    EXPECT("step IDLE", "@1 FAILED:w1:a STARTED:w1:b @3 COMPLETED:w1:b stop:IDLE");
}
END_TEST

START_TEST(the_first_of_a_completion_and_an_interrupt_decides) {
    given("model=JDK core=2", "submit a open; submit b open; complete a; shutdownNow");
    EXPECT("complete b", "false:ALREADY_ENDING");
    EXPECT("step", "@1 COMPLETED:w1:a REMOVED:w1 INTERRUPTED:w2:b REMOVED:w2 "
                   "RUN_STATE:TIDYING RUN_STATE:TERMINATED");
}
END_TEST

START_TEST(a_task_runs_its_steps_after_the_last_of_its_waits) {
    given("model=JDK core=3", "submit parent 2 after a b; submit a 3");
    EXPECT("step IDLE", "@3 COMPLETED:w2:a stop:STALLED");
    EXPECT("submit b 1; step IDLE",
           "THREAD_ADDED:w3 STARTED:w3:b @4 COMPLETED:w3:b @6 COMPLETED:w1:parent stop:IDLE");
}
END_TEST

START_TEST(a_larger_core_ends_a_starvation_and_a_larger_maximum_does_not) {
    given("model=JDK core=1", "submit parent 1 after child; submit child 1");
    EXPECT("configure max=2; step IDLE", "CONFIGURED stop:DEADLOCK");
    EXPECT("configure core=2; step IDLE", "CONFIGURED THREAD_ADDED:w2 STARTED:w2:child "
                                          "@1 COMPLETED:w2:child @2 COMPLETED:w1:parent stop:IDLE");
}
END_TEST

START_TEST(a_thread_that_will_leave_cannot_reach_the_queue) {
    given("model=JDK core=2", "submit a open; submit parent 1 after child; submit child 1");
    EXPECT("step IDLE", "stop:STALLED");
    EXPECT("configure core=1 max=1; step IDLE", "CONFIGURED stop:DEADLOCK");
    given("core=2", "add a; add b; submit t open; submit parent 1 after child; submit child 1");
    EXPECT("step IDLE; remove a; step IDLE", "stop:STALLED STOPPING:a stop:DEADLOCK");
}
END_TEST

START_TEST(shutdown_now_leaves_a_stubborn_task_waiting_for_a_drained_one) {
    given("model=JDK core=2", "submit a 1 after c; submit b 1 stubborn after c; submit c 1");
    EXPECT("shutdownNow; step TERMINATED",
           "RUN_STATE:STOP DRAINED:c @1 INTERRUPTED:w1:a REMOVED:w1 stop:STALLED");
}
END_TEST

START_TEST(a_long_circle_is_found_in_one_pass_over_its_waits) {
    enum { TASKS = 100000 };
    Executor *executor = given("model=JDK core=0 max=1000000 queue=0", "");
    for (int i = 0; i < TASKS; i++) {
        char text[NAME_SIZE];
        snprintf(text, sizeof text, "submit t%d 1 after t%d", i, (i + 1) % TASKS);
        Command command = notation_command(text);
        CommandResult applied;
        REQUIRE(executor_apply(executor, &command, &applied).kind == COMMAND_OK);
    }
    LiveDeadlock deadlock;
    deadlock_search(&executor->pool, &executor->history, &deadlock);
    ck_assert(deadlock.kind == DEADLOCK_CIRCLE && deadlock.count == TASKS);
    ck_assert_int_le(deadlock.work, 4L * TASKS);
}
END_TEST

static int kinds_seen[DEADLOCK_LOST_TASK + 1];

// Ends every task that waits for nothing, as soon as it runs, until none is left.
static void finish_what_can_finish(Executor *executor) {
    const History *history = &executor->history;
    for (int64_t seq = -1; seq != history_last_seq(history);) {
        seq = history_last_seq(history);
        for (uint32_t task = 1; task <= history->tasks.count; task++) {
            const Waiter *waiter = waits_find_waiter(history->waits, task);
            PastTask record = history_task(history, task);
            if (record.status == EVENT_STARTED && (!waiter || waiter->pending == 0)) {
                must_apply(executor, &(Command){.op = OP_COMPLETE_TASK, .name = record.id});
            }
        }
        must_apply(executor, &(Command){.op = OP_STEP, .steps = 1, .until = UNTIL_NONE});
    }
}

static bool waits_for_unsubmitted(const History *history) {
    for (uint32_t id = 1; id <= history->waits->ids.by_number.count; id++) {
        if (names_find(&history->task_ids, names_text(&history->waits->ids, id)) == 0) {
            return true;
        }
    }
    return false;
}

// By experiment: what the search names never ends, and what never ends has an explanation.
static void check_prediction(const RandomScript *script, int length) {
    Executor *executor = script_executor(script, length);
    const History *history = &executor->history;
    LiveDeadlock found;
    deadlock_search(&executor->pool, history, &found);
    kinds_seen[found.kind]++;
    finish_what_can_finish(executor);
    for (size_t i = 0; i < found.count; i++) {
        REQUIRE(history_task(history, found.waits[i].task).status == EVENT_STARTED);
        REQUIRE(history_awaited_state(history, found.waits[i].awaited, INT64_MAX) != AWAITED_ENDED);
        REQUIRE(found.kind != DEADLOCK_CIRCLE ||
                found.waits[i].awaited == found.waits[(i + 1) % found.count].task);
    }
    if (workers_active_count(&executor->pool.workers) > 0 && !waits_for_unsubmitted(history)) {
        deadlock_search(&executor->pool, history, &found);
        REQUIRE(found.kind != DEADLOCK_NONE);
    }
    executor_free(executor);
}

static void check_predictions(const RandomScript *script) {
    for (int length = SCRIPT_LENGTH; length > 0; length -= SCRIPT_LENGTH / 4) {
        check_prediction(script, length);
    }
}

START_TEST(the_search_names_exactly_the_pools_that_hang) {
    for_random_scripts((Model)_i, SCRIPT_PLAIN, SCRIPT_COUNT, check_predictions);
    for (size_t kind = 0; kind < COUNT_OF(kinds_seen); kind++) {
        ck_assert_int_gt(kinds_seen[kind], 0);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("waits", &tests);
    tcase_add_test(tests, an_open_task_stalls_the_pool_until_it_is_completed);
    tcase_add_test(tests, the_first_of_a_completion_and_an_interrupt_decides);
    tcase_add_test(tests, a_task_runs_its_steps_after_the_last_of_its_waits);
    tcase_add_test(tests, a_larger_core_ends_a_starvation_and_a_larger_maximum_does_not);
    tcase_add_test(tests, a_thread_that_will_leave_cannot_reach_the_queue);
    tcase_add_test(tests, shutdown_now_leaves_a_stubborn_task_waiting_for_a_drained_one);
    tcase_add_test(tests, a_long_circle_is_found_in_one_pass_over_its_waits);
    tcase_add_loop_test(tests, the_search_names_exactly_the_pools_that_hang, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    return suite;
}
