// What a live executor adds to a pool: versions, ids, records, faults and the result hash.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/core/support/driver.h"

enum { LONGEST_BATCH = 8 };

START_TEST(a_command_that_changes_nothing_is_not_recorded) {
    const History *history = &given("model=JDK core=1", "prestart; step 5")->history;
    ck_assert_int_eq(history_version(history), 2);
    driver_run("prestart; cancel t1; step IDLE; step EVENT; configure core=2");
    ck_assert_int_eq(history_version(history), 2);
    driver_run("shutdown; shutdown; shutdownNow; step");
    ck_assert_int_eq(history_version(history), 3);
}
END_TEST

START_TEST(a_refused_thread_leaves_no_name_behind) {
    const History *history = &given("core=1", "add a")->history;
    EXPECT("add b; remove c", "false:POOL_FULL false:NO_SUCH_THREAD");
    ck_assert_uint_eq(history->thread_names.by_number.count, 1);
}
END_TEST

START_TEST(an_illegal_change_applies_no_part_of_itself) {
    const Pool *pool = &given("core=1 max=2 keep=7", "")->pool;
    EXPECT("configure keep=1 core=3", "fault:ILLEGAL_CONFIG");
    ck_assert_int_eq(pool->config.keep_alive_steps, 7);
}
END_TEST

START_TEST(a_made_up_id_is_the_first_free_one_from_the_tasks_own_number) {
    given("core=1", "");
    EXPECT("submit * 1; submit x 1; submit * 1", "QUEUED:task-1 QUEUED:x QUEUED:task-3");
    driver_run("submit task-6 1; submit task-7 1");
    EXPECT("submit * 1; submit * 1", "QUEUED:task-8 QUEUED:task-9");
    EXPECT("submit task-9 1; submit task-2 1", "fault:DUPLICATE_TASK_ID QUEUED:task-2");
}
END_TEST

START_TEST(a_rewind_frees_the_ids_that_it_undoes) {
    Executor *executor = given("core=1", "submit a 1");
    HistoryMark mark = history_mark(&executor->history);
    driver_run("submit task-3 1; submit task-4 1; submit * 1; submit * 1");
    executor_rewind(executor, &mark);
    EXPECT("submit * 1; submit task-3 1", "QUEUED:task-2 QUEUED:task-3");
}
END_TEST

static void expect_record(const History *history, const char *id, const char *expected) {
    PastTask task = history_task(history, names_find(&history->task_ids, id));
    Words record = {0};
    words_add(&record, "%s %s for %" PRId64 ", at %" PRId64 " %" PRId64 " %" PRId64 ", on %s",
              task.id, EVENT_TYPE_NAMES[task.status], task.duration_steps, task.submitted_at,
              task.started_at, task.ended_at, task.thread.number ? task.thread.name : "none");
    ck_assert_str_eq(record.text, expected);
}

START_TEST(a_tasks_record_follows_it_from_the_queue_to_its_end) {
    const History *history = &given("core=1 queue=1", "add a; submit t1 3; step")->history;
    driver_run("submit t2 1000000 stubborn; submit t3 4");
    expect_record(history, "t2", "t2 QUEUED for 1000000, at 1 -1 -1, on none");
    expect_record(history, "t3", "t3 REJECTED for 4, at 1 -1 1, on none");
    driver_run("step 2; submit t4 1; step; shutdownNow");
    expect_record(history, "t2", "t2 STARTED for 1000000, at 1 3 -1, on a");
    expect_record(history, "t4", "t4 DRAINED for 1, at 3 -1 4, on none");
    driver_run("step TERMINATED");
    expect_record(history, "t2", "t2 COMPLETED for 1000000, at 1 3 1000003, on a");
}
END_TEST

static void advance_to(Executor *executor, int64_t step) {
    while (executor->pool.now < step) {
        int64_t left = step - executor->pool.now;
        int64_t steps = left < MAX_STEPS_AT_ONCE ? left : MAX_STEPS_AT_ONCE;
        must_apply(executor, &(Command){.op = OP_STEP, .steps = steps, .until = UNTIL_NONE});
    }
}

START_TEST(the_clock_reaches_its_limit_and_no_further) {
    advance_to(given("core=1", "add a"), MAX_CLOCK - 3);
    driver_run("submit t1 2; submit t2 2");
    EXPECT("step 4; step IDLE", "fault:CLOCK_OVERFLOW fault:CLOCK_OVERFLOW");
    EXPECT_STATE("@9007199254740988 RUNNING a:RUNNING:t1:2 QUEUED:t2");
    EXPECT("step EVENT", "@9007199254740990 COMPLETED:a:t1 STARTED:a:t2 stop:EVENT");
    EXPECT("step; step", "fault:CLOCK_OVERFLOW");
    EXPECT_STATE("@9007199254740991 RUNNING a:RUNNING:t2:1");
}
END_TEST

static const struct {
    const char *batch;
    CommandErrorKind error;
    size_t index;
} BATCHES[] = {
    {"submit t2 1; submit * 1; submit * 1; add a; step; shutdown", COMMAND_OK, 0},
    {"step; submit t1 1", COMMAND_DUPLICATE_TASK_ID, 1},
    {"submit t2 1; step; submit t2 1; prestart", COMMAND_DUPLICATE_TASK_ID, 2},
    {"prestart; submit t1 1", COMMAND_WRONG_MODEL, 0},
    {"configure max=5; configure core=5", COMMAND_OK, 0},
    {"configure core=2; step; configure max=1", COMMAND_ILLEGAL_CONFIG, 2},
};

START_TEST(a_batch_check_finds_the_first_fault_and_runs_nothing) {
    Executor *executor = given("core=1 max=2", "submit t1 1");
    Words batch = {0};
    words_add(&batch, "%s", BATCHES[_i].batch);
    Command commands[LONGEST_BATCH];
    size_t count = 0;
    for (char *rest = batch.text; rest;) {
        commands[count++] = notation_command(strsep(&rest, ";"));
    }
    size_t index = 0;
    CommandError error =
        executor_check(executor, commands, count, executor->pool.allocator, &index);
    ck_assert_int_eq(error.kind, BATCHES[_i].error);
    ck_assert(error.kind == COMMAND_OK || index == BATCHES[_i].index);
    ck_assert(error.kind != COMMAND_ILLEGAL_CONFIG || error.violation.setting == SETTING_MAX_SIZE);
    ck_assert_int_eq(history_version(&executor->history), 1);
}
END_TEST

START_TEST(a_commands_work_counts_its_events_and_wake_ups) {
    Executor *executor = given("model=TOMCAT core=3", "");
    Command lower_keep_alive = {.op = OP_CONFIGURE, .patch = notation_patch("keep=1")};
    ck_assert_int_eq(must_apply(executor, &lower_keep_alive).work, 1 + 3);
}
END_TEST

// Stored executors carry these hashes. If one must change, so must RULES_VERSION.
static const uint64_t PINNED_HASHES[] = {0x4b545d8d7ad047d6, 0xc6c8c91a8dba41fe,
                                         0xaa3761a782ae4a08};

START_TEST(the_result_hash_of_a_fixed_script_never_changes) {
    char settings[NAME_SIZE];
    snprintf(settings, sizeof settings, "model=%s core=1 max=3 keep=2 queue=2 hook=1",
             MODEL_NAMES[_i]);
    const History *history = &given(settings, _i == MODEL_MANUAL ? "add b; add a" : "")->history;
    driver_run("submit t1 2; submit t2 3; submit t3 1; submit t4 2; submit t5 4; submit t6 1;"
               "configure policy=DISCARD; submit t7 1; configure policy=CALLER_RUNS; submit t8 1;"
               "configure policy=DISCARD_OLDEST; submit t9 1; cancel t9; step 20;"
               "submit * 5 stubborn; submit * 5; submit * 5; submit * 5; remove a; step;"
               "add c; submit * 9; shutdown; step; shutdownNow; step TERMINATED");
    ck_assert_int_eq(RULES_VERSION, 1);
    ck_assert_msg(history->hash == PINNED_HASHES[_i], "the hash is now 0x%016" PRIx64,
                  history->hash);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("executor", &tests);
    tcase_add_test(tests, a_command_that_changes_nothing_is_not_recorded);
    tcase_add_test(tests, a_refused_thread_leaves_no_name_behind);
    tcase_add_test(tests, an_illegal_change_applies_no_part_of_itself);
    tcase_add_test(tests, a_made_up_id_is_the_first_free_one_from_the_tasks_own_number);
    tcase_add_test(tests, a_rewind_frees_the_ids_that_it_undoes);
    tcase_add_test(tests, a_tasks_record_follows_it_from_the_queue_to_its_end);
    tcase_add_test(tests, the_clock_reaches_its_limit_and_no_further);
    tcase_add_loop_test(tests, a_batch_check_finds_the_first_fault_and_runs_nothing, 0,
                        COUNT_OF(BATCHES));
    tcase_add_test(tests, a_commands_work_counts_its_events_and_wake_ups);
    tcase_add_loop_test(tests, the_result_hash_of_a_fixed_script_never_changes, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    return suite;
}
