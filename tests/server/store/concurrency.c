#include "tests/server/store/concurrency.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/store/open.h"
#include "tests/server/store/fixture.h"

enum { THREADS = 64, ID_SIZE = 16 };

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
    slow->status = tested_store->read(tested_store, (Revision){.id = "a"}, &slow->reader);
    return NULL;
}

// In the second round the executor is replaced during the reads.
START_TEST(slow_reads_hold_up_nothing_and_never_mix_histories) {
    ck_assert_int_eq(stored_create(tested_store, "a", 1), STORE_OK);
    ck_assert_int_eq(stored_append_rows(tested_store, (Revision){"a", 1, 0}, 1000, 30), STORE_OK);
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
    ck_assert_int_eq(stored_append(tested_store, (Revision){"a", 1, 1000}), STORE_OK);
    ck_assert_int_eq(stored_version(tested_store, "a"), 1001);
    if (_i == 1) {
        ck_assert_int_eq(tested_store->remove(tested_store, (Revision){"a", 1, 1001}), STORE_OK);
        ck_assert_int_eq(stored_create(tested_store, "a", 2), STORE_OK);
        ck_assert_int_eq(stored_append_rows(tested_store, (Revision){"a", 2, 0}, 1000, 0),
                         STORE_OK);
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
    ck_assert_int_eq(stored_create(tested_store, id, 1), STORE_OK);
    for (int64_t version = 0; version < 10; version++) {
        ck_assert_int_eq(stored_append(tested_store, (Revision){id, 1, version}), STORE_OK);
        ck_assert_int_eq(stored_append(tested_store, (Revision){id, 1, version}), STORE_CONFLICT);
        ck_assert_int_eq(stored_version(tested_store, id), version + 1);
    }
    return NULL;
}

START_TEST(a_conflict_fails_only_its_own_write) {
    run_threads(append_among_conflicts);
    ck_assert_int_eq(stored_count(tested_store), THREADS);
}

static atomic_int created;

static void *come_and_go(void *id) {
    for (int round = 0; round < 5; round++) {
        StoreStatus status = stored_create_within(tested_store, (Revision){id, 1, 0}, 10);
        ck_assert(status == STORE_OK || status == STORE_FULL);
        ck_assert_int_le(stored_count(tested_store), 10);
        ck_assert_int_eq(tested_store->touch(tested_store, (const char *[]){"t1-", id, "t0-"}, 3),
                         STORE_OK);
        StoredIds removed = stored_ids();
        ck_assert_int_eq(tested_store->remove_prefix(tested_store, id, &removed.visitor), STORE_OK);
        ck_assert_int_eq(removed.text[0] != '\0', status == STORE_OK);
    }
    return NULL;
}

static void *create_within_ten(void *id) {
    created += stored_create_within(tested_store, (Revision){id, 1, 0}, 10) == STORE_OK;
    return NULL;
}

START_TEST(the_limit_is_exact_in_a_race) {
    run_threads(come_and_go);
    run_threads(create_within_ten);
    ck_assert_int_eq(created, 10);
    ck_assert_int_eq(stored_count(tested_store), 10);
}

typedef struct {
    PendingWrite pending;
    StoredRow row;
    StoreStatus statuses[2];
    int finished;
} RepeatedWrite;

static void write_again(PendingWrite *pending, StoreStatus status) {
    RepeatedWrite *repeated = (RepeatedWrite *)pending;
    repeated->statuses[repeated->finished++] = status;
    if (repeated->finished == 1) {
        ck_assert(tested_store->begin_write(tested_store, pending));
    }
}

START_TEST(writes_that_nobody_waits_for_finish_before_closing) {
    ck_assert_int_eq(stored_create(tested_store, "a", 1), STORE_OK);
    RepeatedWrite repeated = {
        .pending =
            {{.expected = {"a", 1, 0}, .rows = &repeated.row, .row_count = 1, .summary = "{1}"},
             write_again},
        .row = {1, -1, "[1]"},
    };
    ck_assert(tested_store->begin_write(tested_store, &repeated.pending));
    tested_store->close(tested_store);
    ck_assert_int_eq(repeated.finished, 2);
    ck_assert_int_eq(repeated.statuses[0], STORE_OK);
    ck_assert_int_eq(repeated.statuses[1], STORE_CONFLICT);
    open_tested_store();
    ck_assert_int_eq(stored_version(tested_store, "a"), 1);
}

static sem_t heard_something, heard_a;

static void hear(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)visitor, (void)summary;
    sem_post(id && strcmp(id, "a") == 0 ? &heard_a : &heard_something);
}

START_TEST(another_nodes_changes_are_announced_by_id) {
    sem_init(&heard_something, 0, 0);
    sem_init(&heard_a, 0, 0);
    static StoreVisitor listener = {hear};
    tested_store->subscribe(tested_store, &listener);
    Store *other = store_open(getenv("TEST_POSTGRES_URL"));
    ck_assert_int_eq(stored_create(other, "greeting", 1), STORE_OK);
    sem_wait(&heard_something);
    ck_assert_int_eq(stored_create(other, "a", 1), STORE_OK);
    sem_wait(&heard_a);
    ck_assert_int_eq(stored_append(other, (Revision){"a", 1, 0}), STORE_OK);
    sem_wait(&heard_a);
    ck_assert_int_eq(other->remove(other, (Revision){"a", 1, 1}), STORE_OK);
    other->close(other);
    sem_wait(&heard_a);
}

// Left to the periodic recheck, these rounds would take longer than a test may.
START_TEST(a_failed_read_brings_the_recheck_forward) {
    sem_init(&heard_something, 0, 0);
    static StoreVisitor listener = {hear};
    tested_store->subscribe(tested_store, &listener);
    for (int round = 0; round < 30; round++) {
        int64_t version;
        ck_assert_int_eq(stored_check(tested_store, "not UTF-8: \xff", &version), STORE_FAILED);
        tested_store->probe(tested_store);
        sem_wait(&heard_something);
    }
    ck_assert_int_gt(scratch_log_count("invalid byte sequence"), 0);
    ck_assert_int_eq(ftruncate(fileno(stderr), 0), 0);
}

void add_store_concurrency_tests(TCase *tests) {
    tcase_add_loop_test(tests, slow_reads_hold_up_nothing_and_never_mix_histories, 0, 2);
    tcase_add_test(tests, a_conflict_fails_only_its_own_write);
    tcase_add_test(tests, the_limit_is_exact_in_a_race);
    if (getenv("TEST_POSTGRES_URL")) {
        tcase_add_test(tests, another_nodes_changes_are_announced_by_id);
        tcase_add_test(tests, a_failed_read_brings_the_recheck_forward);
    } else {
        tcase_add_test(tests, writes_that_nobody_waits_for_finish_before_closing);
    }
}
