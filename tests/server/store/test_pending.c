// Appends that wait in the table `recent`, and the checkpoint that moves them into their records.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "server/store/open.h"
#include "server/store/sqlite/pending.h"
#include "tests/server/store/faulty_disk.h"
#include "tests/server/store/fixture.h"
#include "tests/support/suite.h"

enum { EXECUTORS = 300, ID_SIZE = 16 }; // more than two steps of a checkpoint

static Store *store;
static char path[PATH_MAX]; // not the one that the faulty disk watches, so it is never synced
static char ids[EXECUTORS][ID_SIZE];
static Revision model[EXECUTORS]; // incarnation 0 when absent

// Gives the first value, if there is one.
static int64_t query(const char *sql) {
    SqlConnection connection;
    ck_assert_int_eq(sql_open(&connection, path, SQLITE_OPEN_READWRITE), SQLITE_OK);
    int code = sql_run(&connection, sql, NULL, 0);
    ck_assert(!sql_failed(code));
    int64_t value = code == SQLITE_ROW ? sql_number(&connection, 0) : 0;
    sql_close(&connection);
    return value;
}

static int64_t pending_rows(void) {
    return query("SELECT count(*) FROM recent");
}

static void create(int i, int64_t incarnation) {
    model[i] = (Revision){ids[i], incarnation, 0};
    ck_assert_int_eq(stored_create(store, ids[i], incarnation), STORE_OK);
}

static void append(int i) {
    ck_assert_int_eq(stored_append(store, model[i]), STORE_OK);
    model[i].version++;
}

static void append_to_each(void) {
    for (int i = 0; i < EXECUTORS; i++) {
        append(i);
    }
}

static void set_up(void) {
    snprintf(path, sizeof path, "%s/first.db", scratch_folder());
    store = store_open(path);
    for (int i = 0; i < EXECUTORS; i++) {
        snprintf(ids[i], ID_SIZE, "e%03d", i);
        create(i, 1 + i % 7); // so that slots collide
    }
}

static void tear_down(void) {
    if (store) {
        store->close(store);
    }
}

static void check_summary(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)visitor;
    const Revision *expected = &model[strtol(id + 1, NULL, 10)];
    if (expected->incarnation == 0 || strtoll(summary + 1, NULL, 10) != expected->version) {
        ck_abort_msg("%s is listed as %.20s", id, summary);
    }
}

static void assert_holds_model(Store *subject) {
    for (int i = 0; i < EXECUTORS; i++) {
        int64_t version = stored_version(subject, ids[i]);
        ck_assert_int_eq(version, model[i].incarnation ? model[i].version : -1);
    }
    StoreVisitor checker = {check_summary};
    ck_assert_int_eq(subject->list(subject, (IdRange){"", "", EXECUTORS}, &checker), STORE_OK);
}

// The store goes on from a copy of its tables as they are, changed by this statement.
static void crash(const char *sql) {
    static int crashes;
    char *copy = sqlite3_mprintf("VACUUM INTO '%q/%d.db'", scratch_folder(), ++crashes);
    query(copy);
    sqlite3_free(copy);
    store->close(store);
    snprintf(path, sizeof path, "%s/%d.db", scratch_folder(), crashes);
    query(sql);
    store = store_open(path);
}

static void restart(void) {
    store->close(store);
    store = store_open(path);
}

static const char LEAVE_THEM[] = "SELECT 1";
static const char AGE_THEM[] = "UPDATE recent SET touched_at = touched_at - 60000";

START_TEST(a_full_table_is_checkpointed_between_commits) {
    append_to_each();
    ck_assert_int_eq(pending_rows(), EXECUTORS);
    ck_assert_int_eq(stored_append_long_summary(store, model[0], PENDING_MAX_BYTES), STORE_OK);
    model[0].version++;
    for (int i = 0; i < 4; i++) {
        append(i);
        assert_holds_model(store);
    }
    ck_assert_int_le(pending_rows(), 2);
}

// In the second round the clock has been set back.
START_TEST(old_appends_are_checkpointed_while_nothing_is_written) {
    append_to_each();
    store->probe(store);
    ck_assert_int_eq(pending_rows(), EXECUTORS);
    crash(_i == 0 ? AGE_THEM : "UPDATE recent SET touched_at = touched_at + 3600000");
    for (int second = 0; second < 3; second++) {
        store->probe(store);
    }
    ck_assert_int_eq(pending_rows(), 0);
    assert_holds_model(store);
}

START_TEST(a_clean_stop_leaves_no_pending_appends) {
    append_to_each();
    restart();
    ck_assert_int_eq(pending_rows(), 0);
    assert_holds_model(store);
}

// A stray chunk stands where the first executor's rows must go.
START_TEST(a_failed_checkpoint_blocks_no_write) {
    ck_assert_int_eq(stored_append_rows(store, model[0], 1, 505), STORE_OK);
    model[0].version++;
    append_to_each();
    crash("INSERT INTO chunks SELECT slot << 32 | 1, 0, 0, '' FROM executors WHERE id = 'e000'");
    crash(AGE_THEM);
    int failures = scratch_log_count("constraint failed");
    append(1), append(1), append(2);
    ck_assert_int_eq(scratch_log_count("constraint failed"), failures + 1);
    ck_assert(store->is_healthy(store));
    assert_holds_model(store);
    restart();
    assert_holds_model(store);
}

// In the middle of a checkpoint the rows become recent again, as after a restart with an earlier
// clock.
START_TEST(a_row_is_checkpointed_only_once) {
    append_to_each();
    crash(AGE_THEM);
    store->probe(store);
    crash("UPDATE recent SET touched_at = touched_at + 60000");
    append(0);
    crash(LEAVE_THEM);
    restart();
    ck_assert(query("SELECT tail = '1 -1 [1]\x1e' || '2 -2 [2]\x1e' FROM executors "
                    "WHERE id = 'e000'"));
}

START_TEST(a_row_that_is_out_of_date_lets_no_stale_write_in) {
    append(0), append(1);
    ck_assert_int_eq(store->remove(store, model[0]), STORE_OK);
    ck_assert_int_eq(stored_append_rows(store, model[1], 2, 0), STORE_OK);
    crash(LEAVE_THEM);
    ck_assert_int_eq(stored_append(store, model[0]), STORE_CONFLICT);
    ck_assert_int_eq(stored_append(store, model[1]), STORE_CONFLICT);
}

// In the second round a checkpoint has moved it.
START_TEST(a_pending_append_counts_as_a_touch) {
    append(5);
    crash("UPDATE executors SET touched_at = 0, swept_at = 0");
    if (_i == 1) {
        restart();
    }
    StoredIds removed = stored_ids();
    ck_assert_int_eq(store->remove_idle(store, 3600000, &removed.visitor), STORE_OK);
    ck_assert_int_eq(stored_count(store), 1);
    ck_assert_int_eq(stored_version(store, ids[5]), 1);
}

START_TEST(a_checkpoint_keeps_a_later_touch) {
    append(5);
    crash("UPDATE recent SET touched_at = 0");
    restart();
    ck_assert_int_gt(query("SELECT min(touched_at) FROM executors"), 0);
}

static _Atomic time_t wall_clock_error_seconds;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): it replaces libc's
int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? wall_clock_error_seconds : 0;
    return result;
}

START_TEST(setting_the_clock_forward_expires_nothing) {
    wall_clock_error_seconds = 7200;
    StoredIds removed = stored_ids();
    ck_assert_int_eq(store->remove_idle(store, 3600000, &removed.visitor), STORE_OK);
    wall_clock_error_seconds = 0;
    ck_assert_int_eq(stored_count(store), EXECUTORS);
}

static const char *const DAMAGE[] = {
    "DELETE FROM recent WHERE seq = 2",
    "UPDATE recent SET id = 'e001' WHERE seq = 3",
    "UPDATE recent SET incarnation = 9 WHERE seq = 3",
    "UPDATE recent SET after_version = 0 WHERE seq = 3",
    "UPDATE recent SET version = 4 WHERE seq = 3",
    "UPDATE recent SET summary = '{4}' WHERE seq = 3",
    "UPDATE recent SET rows = replace(rows, '-3', '-4')",
};

START_TEST(damaged_pending_appends_are_refused) {
    append(0), append(0), append(0);
    crash(DAMAGE[_i]);
    ck_assert_ptr_null(store);
    ck_assert_int_eq(scratch_log_count("damaged"), 1);
}

// No checksum tells of a missing first row.
START_TEST(a_gap_in_a_history_is_neither_read_nor_checkpointed) {
    append(0), append(0), append(1);
    crash("DELETE FROM recent WHERE seq = 1");
    restart();
    ck_assert_int_eq(stored_check(store, ids[0], &model[0].version), STORE_FAILED);
    ck_assert_int_eq(stored_version(store, ids[1]), 1);
    StoredIds removed = stored_ids();
    ck_assert_int_eq(store->remove_prefix(store, ids[0], &removed.visitor), STORE_OK);
    restart();
    ck_assert_int_eq(pending_rows(), 0);
}

START_TEST(damage_that_stops_every_write_shows_in_the_health) {
    append(0);
    crash(LEAVE_THEM);
    query("UPDATE recent SET version = version + 1");
    for (int second = 0; second < 2; second++) {
        store->probe(store);
        ck_assert(!store->is_healthy(store));
        ck_assert_int_eq(stored_append(store, model[1]), STORE_FAILED);
    }
    query("UPDATE recent SET version = version - 1");
    store->probe(store);
    ck_assert(store->is_healthy(store));
    assert_holds_model(store);
}

static void change_at_random(uint64_t *random) {
    int i = (int)random_between(random, 0, random_between(random, 0, 1) ? 9 : EXECUTORS - 1);
    Revision stale = {ids[i], model[i].incarnation, model[i].version - 1};
    int64_t choice = random_between(random, 0, 9);
    if (model[i].incarnation == 0) {
        create(i, random_between(random, 8, INT64_C(1) << 60));
    } else if (choice == 0) {
        ck_assert_int_eq(store->remove(store, stale), STORE_CONFLICT);
        ck_assert_int_eq(store->remove(store, model[i]), STORE_OK);
        ck_assert_int_eq(stored_append(store, model[i]), STORE_CONFLICT);
        model[i].incarnation = 0;
    } else if (choice == 1) {
        ck_assert_int_eq(stored_append_rows(store, model[i], 2, 200), STORE_OK);
        model[i].version += 2;
    } else {
        ck_assert_int_eq(stored_append(store, stale), STORE_CONFLICT);
        append(i);
    }
    ck_assert_int_eq(stored_version(store, ids[i]), model[i].incarnation ? model[i].version : -1);
}

// Crashes come before, during and after checkpoints.
START_TEST(any_mix_of_changes_and_crashes_keeps_everything) {
    uint64_t random = test_seed();
    for (int round = 0; round < 16; round++) {
        for (int64_t left = random_between(&random, 0, 1) ? 400 : 1; left > 0; left--) {
            change_at_random(&random);
        }
        assert_holds_model(store);
        crash(random_between(&random, 0, 1) ? AGE_THEM : LEAVE_THEM);
        assert_holds_model(store);
    }
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("pending", &tests);
    tcase_add_checked_fixture(tests, scratch_set_up, scratch_tear_down);
    tcase_add_checked_fixture(tests, faulty_disk_install, NULL);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_full_table_is_checkpointed_between_commits);
    tcase_add_loop_test(tests, old_appends_are_checkpointed_while_nothing_is_written, 0, 2);
    tcase_add_test(tests, a_clean_stop_leaves_no_pending_appends);
    tcase_add_test(tests, a_failed_checkpoint_blocks_no_write);
    tcase_add_test(tests, a_row_is_checkpointed_only_once);
    tcase_add_test(tests, a_row_that_is_out_of_date_lets_no_stale_write_in);
    tcase_add_loop_test(tests, a_pending_append_counts_as_a_touch, 0, 2);
    tcase_add_test(tests, a_checkpoint_keeps_a_later_touch);
    tcase_add_test(tests, setting_the_clock_forward_expires_nothing);
    tcase_add_loop_test(tests, damaged_pending_appends_are_refused, 0, COUNT_OF(DAMAGE));
    tcase_add_test(tests, a_gap_in_a_history_is_neither_read_nor_checkpointed);
    tcase_add_test(tests, damage_that_stops_every_write_shows_in_the_health);
    tcase_add_test(tests, any_mix_of_changes_and_crashes_keeps_everything);
    return suite;
}
