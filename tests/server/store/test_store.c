// What every store must do. It runs on SQLite, or on the database that TEST_POSTGRES_URL names,
// where it deletes every executor.
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/base/clock.h"
#include "core/allocator.h"
#include "server/store/open.h"
#include "tests/server/store/fixture.h"
#include "tests/support/suite.h"

enum { THREADS = 64, ID_SIZE = 16 };

static Store *store;

static void open_store(void) {
    const char *url = getenv("TEST_POSTGRES_URL");
    store = store_open(url ? url : scratch_data_path());
    ck_assert_ptr_nonnull(store);
}

static void set_up(void) {
    scratch_set_up();
    open_store();
    StoredIds ignored = stored_ids();
    ck_assert_int_eq(store->remove_prefix(store, "", &ignored.visitor), STORE_OK);
}

static void tear_down(void) {
    ck_assert(store->is_healthy(store));
    store->close(store);
    ck_assert_int_eq(scratch_log_count(" error "), 0);
    scratch_tear_down();
}

typedef struct {
    StoreReader reader;
    int callbacks_left;
    char text[STORED_TRACE_SIZE];
} Trace;

static bool trace_head(StoreReader *reader, const StoredHead *head) {
    Trace *trace = (Trace *)reader;
    snprintf(trace->text, sizeof trace->text,
             "%" PRId64 "@%" PRId64 " rules %d %s:", head->incarnation, head->version,
             head->rules_version, head->config);
    return --trace->callbacks_left > 0;
}

static bool trace_row(StoreReader *reader, const StoredRow *row) {
    Trace *trace = (Trace *)reader;
    size_t length = strlen(trace->text);
    snprintf(trace->text + length, sizeof trace->text - length, " %" PRId64 "#%" PRId64 "%s",
             row->version, row->hash, row->commands);
    return --trace->callbacks_left > 0;
}

static const char *read_some(Revision known, int callbacks) {
    static Trace trace;
    trace = (Trace){.reader = {trace_head, trace_row}, .callbacks_left = callbacks};
    ck_assert_int_eq(store->read(store, known, &trace.reader), STORE_OK);
    return trace.text;
}

static const char *read_all(Revision known) {
    return read_some(known, 1000);
}

static const char *listed(const char *prefix, const char *after, size_t limit) {
    static StoredIds ids;
    ids = stored_ids();
    ck_assert_int_eq(store->list(store, (IdRange){prefix, after, limit}, &ids.visitor), STORE_OK);
    return ids.text;
}

static void create_all(const char *const *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(stored_create(store, ids[i], 1), STORE_OK);
    }
}

START_TEST(text_and_numbers_come_back_exactly_after_reopening) {
    StoredRow rows[] = {{3, INT64_MIN, "[\"a\\\"'\",{},NULL]\n"}, {1003, INT64_MAX, "[\"é\"]"}};
    StoreWrite write = {{"a", INT64_MAX, 0}, rows, 2, "{'\\}", "{\"c\":$1}", 3, 1};
    ck_assert_int_eq(store->write(store, &write), STORE_OK);
    store->close(store);
    open_store();
    ck_assert_str_eq(read_all((Revision){.id = "a"}),
                     "9223372036854775807@1003 rules 3 {\"c\":$1}:"
                     " 3#-9223372036854775808[\"a\\\"'\",{},NULL]\n"
                     " 1003#9223372036854775807[\"é\"]");
    ck_assert_str_eq(listed("", "", 9), "a={'\\} ");
    ck_assert_int_eq(stored_count(store), 1);
}

START_TEST(a_read_gives_what_the_reader_lacks) {
    ck_assert_int_eq(stored_version(store, "a"), -1);
    ck_assert_int_eq(stored_create(store, "a", 5), STORE_OK);
    ck_assert_str_eq(read_all((Revision){.id = "a"}), "5@0 rules 7 {config}:");
    ck_assert_int_eq(stored_append_rows(store, (Revision){"a", 5, 0}, 2, 0), STORE_OK);
    ck_assert_str_eq(read_all((Revision){"a", 5, 1}), "5@2 rules 7 {config}: 2#-2[2]");
    ck_assert_str_eq(read_all((Revision){"a", 5, 2}), "5@2 rules 7 {config}:");
    ck_assert_str_eq(read_all((Revision){"a", 5, 9}), "5@2 rules 7 {config}:");
    ck_assert_str_eq(read_all((Revision){"a", 4, 2}), "5@2 rules 7 {config}: 1#-1[1] 2#-2[2]");
    ck_assert_str_eq(read_some((Revision){.id = "a"}, 1), "5@2 rules 7 {config}:");
    ck_assert_str_eq(read_some((Revision){.id = "a"}, 2), "5@2 rules 7 {config}: 1#-1[1]");
    ck_assert_int_eq(stored_version(store, "A"), -1);
}

START_TEST(a_change_needs_the_expected_revision) {
    ck_assert_int_eq(stored_create(store, "a", 5), STORE_OK);
    ck_assert_int_eq(stored_append(store, (Revision){"a", 5, 0}), STORE_OK);
    uint64_t commits = store->commits;
    const Revision stale[] = {{"a", 5, 0}, {"a", 5, 2}, {"a", 6, 1}, {"b", 5, 1}};
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        ck_assert_int_eq(stored_append(store, stale[i]), STORE_CONFLICT);
        ck_assert_int_eq(store->remove(store, stale[i]), STORE_CONFLICT);
    }
    ck_assert_int_eq(stored_create(store, "a", 6), STORE_CONFLICT);
    ck_assert_str_eq(listed("", "", 9), "a={1} ");
    ck_assert_uint_eq(store->commits, commits);

    ck_assert_int_eq(store->remove(store, (Revision){"a", 5, 1}), STORE_OK);
    ck_assert_uint_eq(store->commits, commits + 1);
    ck_assert_int_eq(stored_version(store, "a"), -1);
    ck_assert_int_eq(stored_create(store, "a", 6), STORE_OK);
    ck_assert_str_eq(read_all((Revision){"a", 5, 1}), "6@0 rules 7 {config}:");
}

START_TEST(a_removal_makes_room_for_another_executor) {
    ck_assert_int_eq(stored_create_within(store, (Revision){"a", 1, 0}, 1), STORE_OK);
    ck_assert_int_eq(stored_create_within(store, (Revision){"b", 1, 0}, 1), STORE_FULL);
    ck_assert_int_eq(stored_create_within(store, (Revision){"a", 2, 0}, 1), STORE_CONFLICT);
    ck_assert_int_eq(store->remove(store, (Revision){"a", 1, 0}), STORE_OK);
    ck_assert_int_eq(stored_create_within(store, (Revision){"b", 1, 0}, 1), STORE_OK);
}

static const char *const IDS[] = {"b", "a_b", "aZ", "a-b", "a", "axb", "B", "a0", "a_"};

START_TEST(lists_go_by_bytes) {
    create_all(IDS, COUNT_OF(IDS));
    ck_assert_str_eq(listed("", "", 99),
                     "B={0} a={0} a-b={0} a0={0} aZ={0} a_={0} a_b={0} axb={0} b={0} ");
    ck_assert_str_eq(listed("a_", "", 99), "a_={0} a_b={0} ");
    ck_assert_str_eq(listed("a", "a", 2), "a-b={0} a0={0} ");
    ck_assert_str_eq(listed("a", "A", 1), "a={0} ");
    ck_assert_str_eq(listed("a", "a_c", 99), "axb={0} ");
    ck_assert_str_eq(listed("a", "axb", 99), "");
    ck_assert_str_eq(listed("%", "", 99), "");
    ck_assert_str_eq(listed("", "", 0), "");
}

START_TEST(a_prefix_is_plain_bytes) {
    create_all(IDS, COUNT_OF(IDS));
    ck_assert_int_eq(stored_append(store, (Revision){"axb", 1, 0}), STORE_OK);
    StoredIds removed = stored_ids();
    ck_assert_int_eq(store->remove_prefix(store, "%", &removed.visitor), STORE_OK);
    ck_assert_int_eq(store->remove_prefix(store, "A", &removed.visitor), STORE_OK);
    ck_assert_int_eq(store->remove_prefix(store, "a_", &removed.visitor), STORE_OK);
    ck_assert_str_eq(removed.text, "a_ a_b ");
    store->probe(store);
    ck_assert_int_eq(stored_count(store), COUNT_OF(IDS) - 2);
    ck_assert_int_eq(stored_version(store, "axb"), 1);
}

// Tries until the machine is quick enough for the touches to be clearly the more recent.
START_TEST(only_untouched_executors_are_idle) {
    for (int64_t idle_millis = 50;; idle_millis *= 2) {
        create_all((const char *[]){"idle", "touched", "written"}, 3);
        usleep((useconds_t)((idle_millis + 5) * MICROS_PER_MILLI));
        int64_t start_micros = monotonic_micros();
        StoredIds removed = stored_ids();
        ck_assert_int_eq(store->touch(store, (const char *[]){"unknown", "touched"}, 2), STORE_OK);
        ck_assert_int_eq(stored_append(store, (Revision){"written", 1, 0}), STORE_OK);
        ck_assert_int_eq(store->remove_idle(store, idle_millis, &removed.visitor), STORE_OK);
        bool was_quick = monotonic_micros() - start_micros < (idle_millis - 2) * MICROS_PER_MILLI;
        if (was_quick) {
            ck_assert_str_eq(removed.text, "idle ");
        }
        ck_assert_int_eq(store->remove_idle(store, 0, &removed.visitor), STORE_OK);
        ck_assert_int_eq(stored_count(store), 0);
        if (was_quick) {
            break;
        }
    }
}

START_TEST(a_long_history_is_read_whole) {
    ck_assert_int_eq(stored_create(store, "a", 1), STORE_OK);
    ck_assert_int_eq(stored_append_rows(store, (Revision){"a", 1, 0}, 3000, 0), STORE_OK);
    ck_assert_int_eq(stored_append_rows(store, (Revision){"a", 1, 3000}, 20, 150000), STORE_OK);
    ck_assert_int_eq(stored_version(store, "a"), 3020);
}

typedef struct {
    StoreReader reader;
    sem_t *paused, *resume;
    int64_t last_version;
    StoreStatus status;
} SlowRead;

static bool accept_head(StoreReader *reader, const StoredHead *head) {
    (void)reader, (void)head;
    return true;
}

static bool pause_at_first_row(StoreReader *reader, const StoredRow *row) {
    SlowRead *slow = (SlowRead *)reader;
    if (row->version == 1) {
        sem_post(slow->paused);
        sem_wait(slow->resume);
    }
    slow->last_version = row->version;
    return true;
}

static void *read_slowly(void *argument) {
    SlowRead *slow = argument;
    slow->status = store->read(store, (Revision){.id = "a"}, &slow->reader);
    return NULL;
}

// In the second round the executor is replaced during the reads.
START_TEST(slow_reads_hold_up_nothing_and_never_mix_histories) {
    ck_assert_int_eq(stored_create(store, "a", 1), STORE_OK);
    ck_assert_int_eq(stored_append_rows(store, (Revision){"a", 1, 0}, 1000, 30), STORE_OK);
    sem_t paused, resume;
    sem_init(&paused, 0, 0);
    sem_init(&resume, 0, 0);
    SlowRead reads[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        reads[i] = (SlowRead){{accept_head, pause_at_first_row}, &paused, &resume, 0, STORE_FAILED};
        pthread_create(&threads[i], NULL, read_slowly, &reads[i]);
        sem_wait(&paused);
    }
    ck_assert_int_eq(stored_append(store, (Revision){"a", 1, 1000}), STORE_OK);
    ck_assert_int_eq(stored_version(store, "a"), 1001);
    if (_i == 1) {
        ck_assert_int_eq(store->remove(store, (Revision){"a", 1, 1001}), STORE_OK);
        ck_assert_int_eq(stored_create(store, "a", 2), STORE_OK);
        ck_assert_int_eq(stored_append_rows(store, (Revision){"a", 2, 0}, 1000, 0), STORE_OK);
    }
    for (int i = 0; i < THREADS; i++) {
        sem_post(&resume);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(reads[i].status, _i == 1 ? STORE_ABSENT : STORE_OK);
        ck_assert(_i == 1 || reads[i].last_version == 1000);
    }
}

static void run_threads(void *(*body)(void *id)) {
    pthread_t threads[THREADS];
    char ids[THREADS][ID_SIZE];
    for (int i = 0; i < THREADS; i++) {
        snprintf(ids[i], sizeof ids[i], "t%d-", i);
        pthread_create(&threads[i], NULL, body, ids[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static void *append_among_conflicts(void *id) {
    ck_assert_int_eq(stored_create(store, id, 1), STORE_OK);
    for (int64_t version = 0; version < 10; version++) {
        ck_assert_int_eq(stored_append(store, (Revision){id, 1, version}), STORE_OK);
        ck_assert_int_eq(stored_append(store, (Revision){id, 1, version}), STORE_CONFLICT);
        ck_assert_int_eq(stored_version(store, id), version + 1);
    }
    return NULL;
}

START_TEST(a_conflict_fails_only_its_own_write) {
    run_threads(append_among_conflicts);
    ck_assert_int_eq(stored_count(store), THREADS);
}

static atomic_int created;

static void *come_and_go(void *id) {
    for (int round = 0; round < 5; round++) {
        StoreStatus status = stored_create_within(store, (Revision){id, 1, 0}, 10);
        ck_assert(status == STORE_OK || status == STORE_FULL);
        ck_assert_int_le(stored_count(store), 10);
        ck_assert_int_eq(store->touch(store, (const char *[]){"t1-", id, "t0-"}, 3), STORE_OK);
        StoredIds removed = stored_ids();
        ck_assert_int_eq(store->remove_prefix(store, id, &removed.visitor), STORE_OK);
        ck_assert_int_eq(removed.text[0] != '\0', status == STORE_OK);
    }
    return NULL;
}

static void *create_within_ten(void *id) {
    created += stored_create_within(store, (Revision){id, 1, 0}, 10) == STORE_OK;
    return NULL;
}

START_TEST(the_limit_is_exact_in_a_race) {
    run_threads(come_and_go);
    run_threads(create_within_ten);
    ck_assert_int_eq(created, 10);
    ck_assert_int_eq(stored_count(store), 10);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("store", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, text_and_numbers_come_back_exactly_after_reopening);
    tcase_add_test(tests, a_read_gives_what_the_reader_lacks);
    tcase_add_test(tests, a_change_needs_the_expected_revision);
    tcase_add_test(tests, a_removal_makes_room_for_another_executor);
    tcase_add_test(tests, lists_go_by_bytes);
    tcase_add_test(tests, a_prefix_is_plain_bytes);
    tcase_add_test(tests, only_untouched_executors_are_idle);
    tcase_add_test(tests, a_long_history_is_read_whole);
    tcase_add_loop_test(tests, slow_reads_hold_up_nothing_and_never_mix_histories, 0, 2);
    tcase_add_test(tests, a_conflict_fails_only_its_own_write);
    tcase_add_test(tests, the_limit_is_exact_in_a_race);
    return suite;
}
