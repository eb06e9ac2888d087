// Fails the Nth write or sync of a short script, for rising N. What was reported must then be what
// the store holds: at once, after a crash, after a power loss, and after the disk has recovered.
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/allocator.h"
#include "server/store/open.h"
#include "tests/server/store/faulty_disk.h"
#include "tests/server/store/fixture.h"
#include "tests/support/suite.h"

enum { ABSENT = -1, THREADS = 16 };

// The versions of executors "a" and "b".
typedef struct {
    int64_t a, b;
} State;

static Store *store;

// Each step changes `state` to what it would be after a success.

static StoreStatus append_small(State *state) {
    return stored_append(store, (Revision){"a", 1, state->a++});
}

static StoreStatus create_b(State *state) {
    state->b = 0;
    return stored_create(store, "b", 2);
}

static StoreStatus append_large(State *state) {
    state->a += 2;
    return stored_append_rows(store, (Revision){"a", 1, state->a - 2}, 2, 3000);
}

static StoreStatus remove_both(State *state) {
    *state = (State){ABSENT, ABSENT};
    StoredIds removed = stored_ids();
    StoreStatus status = store->remove_prefix(store, "", &removed.visitor);
    ck_assert_int_eq(removed.text[0] != '\0', status == STORE_OK);
    return status;
}

static StoreStatus (*const SCRIPT[])(State *) = {append_small, create_b, append_large, remove_both};

static bool holds(Store *subject, State state) {
    return stored_version(subject, "a") == state.a && stored_version(subject, "b") == state.b &&
           stored_count(subject) == (state.a != ABSENT) + (state.b != ABSENT);
}

static void check_crashes(State state, State alternative) {
    for (CrashKeeps keeps = CRASH_KEEPS_NOTHING; keeps <= CRASH_KEEPS_BOTH; keeps++) {
        Store *recovered = store_open(faulty_disk_crash_image(keeps));
        ck_assert_ptr_nonnull(recovered);
        ck_assert_msg(holds(recovered, state) || holds(recovered, alternative),
                      "a crash of kind %d changed the state", keeps);
        recovered->close(recovered);
    }
}

// Reopening empties the log, so that the script also covers the start of a new one.
static void start_afresh(void) {
    faulty_disk_plan(DISK_WORKS, 0);
    unlink(scratch_data_path());
    store = store_open(scratch_data_path());
    ck_assert_int_eq(stored_create(store, "a", 1), STORE_OK);
    store->close(store);
    store = store_open(scratch_data_path());
}

static void check_healing(DiskFault fault, State state) {
    int failures = scratch_log_count("storage has failed");
    ck_assert(!store->is_healthy(store));
    ck_assert_int_eq(scratch_log_count("storage works again"), failures - 1);
    if (fault != DISK_FAILS_ONCE) {
        ck_assert_int_eq(stored_create(store, "c", 3), STORE_FAILED);
        store->probe(store);
        ck_assert(!store->is_healthy(store));
    }
    faulty_disk_plan(DISK_WORKS, 0);
    store->probe(store);
    ck_assert(store->is_healthy(store));
    ck_assert_int_eq(scratch_log_count("storage has failed"), failures);
    ck_assert_int_eq(scratch_log_count("storage works again"), failures);
    ck_assert_int_eq(append_small(&state), STORE_OK);
    check_crashes(state, state);
}

// Returns false if the script ended before the fault began.
static bool run_script(DiskFault fault, int operations_before) {
    start_afresh();
    faulty_disk_plan(fault, operations_before);
    State state = {0, ABSENT}, next = state;
    StoreStatus status = STORE_OK;
    for (size_t i = 0; i < COUNT_OF(SCRIPT) && status == STORE_OK; i++) {
        status = SCRIPT[i](&next);
        state = status == STORE_OK ? next : state;
    }
    bool has_failed = faulty_disk_has_failed();
    ck_assert_int_eq(status != STORE_OK, has_failed);
    // Only a disk that takes a whole commit and then nothing more leaves a doubt.
    ck_assert(!has_failed || status == STORE_FAILED ||
              (status == STORE_UNKNOWN && fault == DISK_DIES));
    ck_assert(holds(store, state));
    check_crashes(state, status == STORE_UNKNOWN ? next : state);
    if (has_failed) {
        check_healing(fault, state);
    }
    store->close(store);
    return has_failed;
}

START_TEST(a_failed_commit_changes_nothing) {
    int operations = 0;
    while (run_script((DiskFault)_i, operations)) {
        operations++;
    }
    ck_assert_int_gt(operations, 20);
}

// Closing moves the pending appends into the records, and the log into the file.
START_TEST(a_failed_stop_loses_nothing) {
    bool has_failed = true;
    for (int operations = 0; has_failed; operations++) {
        start_afresh();
        State state = {0, ABSENT};
        ck_assert(create_b(&state) == STORE_OK && append_large(&state) == STORE_OK &&
                  append_small(&state) == STORE_OK);
        faulty_disk_plan((DiskFault)_i, operations);
        store->close(store);
        has_failed = faulty_disk_has_failed();
        ck_assert(has_failed || operations > 0);
        check_crashes(state, state);
    }
}

START_TEST(a_failed_first_start_can_be_repeated) {
    for (int operations = 0; !store; operations++) {
        unlink(scratch_data_path());
        faulty_disk_plan(DISK_DIES, operations);
        store = store_open(scratch_data_path());
        ck_assert(!store || operations > 0);
        check_crashes((State){ABSENT, ABSENT}, (State){ABSENT, ABSENT});
    }
    store->close(store);
}

START_TEST(a_failed_upgrade_loses_nothing) {
    bool has_failed = true;
    for (int operations = 0; has_failed; operations++) {
        start_afresh();
        State state = {0, ABSENT};
        ck_assert_int_eq(append_large(&state), STORE_OK);
        store->close(store);
        scratch_run_sql("DROP TABLE recent; PRAGMA user_version = 1", false);
        faulty_disk_plan((DiskFault)_i, operations);
        store = store_open(scratch_data_path());
        has_failed = faulty_disk_has_failed();
        ck_assert(has_failed || (store && operations > 0));
        check_crashes(state, state);
        faulty_disk_plan(DISK_WORKS, 0);
        store = store ? store : store_open(scratch_data_path());
        ck_assert_int_eq(append_small(&state), STORE_OK);
        check_crashes(state, state);
        store->close(store);
    }
}

// The process ends between a commit's last write and its sync, and the power fails later.
START_TEST(what_a_restart_shows_is_durable) {
    StoreStatus status = STORE_FAILED;
    for (int operations = 0; status == STORE_FAILED; operations++) {
        start_afresh();
        ck_assert_int_eq(stored_create(store, "b", 2), STORE_OK);
        faulty_disk_plan(DISK_DIES, operations);
        status = stored_append(store, (Revision){"a", 1, 0});
        store->close(store);
        faulty_disk_plan(DISK_WORKS, 0);
        store = store_open(scratch_data_path());
        State shown = {stored_version(store, "a"), 0};
        ck_assert_int_eq(shown.a, status == STORE_UNKNOWN);
        check_crashes(shown, shown);
        store->close(store);
    }
}

// A log that starts again is written over its old self, which here holds the missing half of the
// page that the disk had no room for.
START_TEST(an_old_log_does_not_complete_a_failed_commit) {
    StoreStatus status = STORE_FAILED;
    for (int operations = 0; status == STORE_FAILED; operations++) {
        start_afresh();
        ck_assert_int_eq(stored_append_long_summary(store, (Revision){"a", 1, 0}, 3000), STORE_OK);
        State state = {1, ABSENT};
        ck_assert_int_eq(append_small(&state), STORE_OK);
        scratch_run_sql("SELECT 1 FROM recent; PRAGMA wal_checkpoint", false);
        ck_assert_int_eq(append_small(&state), STORE_OK);
        faulty_disk_plan(DISK_FILLS_UP, operations);
        status = stored_append(store, (Revision){"a", 1, state.a});
        state.a += status == STORE_OK;
        check_crashes(state, state);
        faulty_disk_plan(DISK_WORKS, 0);
        store->close(store);
    }
}

typedef struct {
    char id[16];
    int64_t acknowledged;
} Writer;

static void *write_until_failure(void *argument) {
    Writer *writer = argument;
    while (stored_append(store, (Revision){writer->id, 1, writer->acknowledged}) == STORE_OK) {
        writer->acknowledged++;
    }
    return NULL;
}

START_TEST(a_group_commit_stands_or_falls_as_reported) {
    start_afresh();
    Writer writers[THREADS] = {0};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        snprintf(writers[i].id, sizeof writers[i].id, "w%d", i);
        ck_assert_int_eq(stored_create(store, writers[i].id, 1), STORE_OK);
    }
    faulty_disk_plan(DISK_CANNOT_SYNC, 300);
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, write_until_failure, &writers[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    Store *recovered = store_open(faulty_disk_crash_image((CrashKeeps)_i));
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(stored_version(recovered, writers[i].id), writers[i].acknowledged);
    }
    recovered->close(recovered);
    store->close(store);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("disk faults", &tests);
    tcase_add_checked_fixture(tests, scratch_set_up, scratch_tear_down);
    tcase_add_checked_fixture(tests, faulty_disk_install, NULL);
    tcase_add_loop_test(tests, a_failed_commit_changes_nothing, DISK_FAILS_ONCE, DISK_FAULT_COUNT);
    tcase_add_loop_test(tests, a_failed_stop_loses_nothing, DISK_FAILS_ONCE, DISK_FAULT_COUNT);
    tcase_add_test(tests, a_failed_first_start_can_be_repeated);
    tcase_add_loop_test(tests, a_failed_upgrade_loses_nothing, DISK_FAILS_ONCE, DISK_FAULT_COUNT);
    tcase_add_test(tests, what_a_restart_shows_is_durable);
    tcase_add_test(tests, an_old_log_does_not_complete_a_failed_commit);
    tcase_add_loop_test(tests, a_group_commit_stands_or_falls_as_reported, 0, CRASH_KEEPS_BOTH + 1);
    return suite;
}
