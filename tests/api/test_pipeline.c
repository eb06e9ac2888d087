// Transactions that hold several requests, over a store that conflicts, fails or loses its answer.
#include <stdlib.h>

#include "api/executors/pipeline/cache.h"
#include "tests/api/node.h"
#include "tests/support/suite.h"

#define POOL "/executors/pool"
#define CREATE "PUT " POOL " {\"corePoolSize\":1}"
#define SUBMIT(id) "POST " POOL "/tasks {\"taskId\":\"" id "\",\"durationSteps\":1}"
#define POLL "GET " POOL "/events?waitMillis=1000"
#define STREAM "GET " POOL "/events Accept: text/event-stream\t"

static FakeStore store;
static Node node;
static Node other; // on the same store

static void set_up(void) {
    fake_store_init(&store, true);
    node_start(&node, &store);
    node_start(&other, &store);
    ck_assert_uint_eq(call_end(call_send(&node, CREATE)), 201);
}

static void tear_down(void) {
    store.before_change = NULL;
    char *cached = node_snapshot(&node);
    char *stored = stored_snapshot(&store);
    ck_assert_str_eq(cached, stored);
    free(cached);
    free(stored);
    node_stop(&node);
    node_stop(&other);
    fake_store_destroy(&store);
}

// Ends the call.
#define expect(sent, wanted_status, text)                                                          \
    do {                                                                                           \
        Call *call_ = call_await(sent);                                                            \
        ck_assert_msg(call_->status == (wanted_status) && strstr(call_text(call_), text), "%u %s", \
                      call_->status, call_text(call_));                                            \
        call_end(call_);                                                                           \
    } while (0)

static Call *grouped[4];

// The requests find the executor busy, and so share its next transaction.
static void gather_transaction(void) {
    node.is_paused = true;
    Handle *handle = registry_find(&node.service.registry, "pool");
    handle->owned = true;
    handle_schedule(handle, WORK_STORE); // which releases the handle
    grouped[0] = call_send(&node, SUBMIT("a"));
    grouped[1] = call_send(&node, "GET " POOL "/state");
    grouped[2] = call_send(&node, SUBMIT("a"));
    grouped[3] = call_send(&node, SUBMIT("b"));
}

START_TEST(a_transaction_commits_once_and_only_then_replies) {
    store.store.is_shared = _i;
    Call *poll = call_send(&node, POLL);
    gather_transaction();
    fake_store_defer_writes(&store);
    node_resume(&node);
    Call *late = call_send(&node, "GET " POOL);
    ck_assert(poll->is_held && late->is_held);
    for (size_t i = 0; i < COUNT_OF(grouped); i++) {
        ck_assert(grouped[i]->is_held);
    }
    expect(call_send(&node, "GET /executors"), 200, "\"version\":0,");
    fake_store_finish_write(&store);
    ck_assert_ptr_null(store.pending);
    expect(poll, 200, "\"next\":2");
    expect(late, 200, "\"version\":2,");
    expect(grouped[0], 200, "\"version\":1,");
    expect(grouped[1], 200, "\"queue\":[\"a\"]");
    expect(grouped[2], 409, "DUPLICATE_TASK_ID");
    expect(grouped[3], 200, "\"version\":2,");
}
END_TEST

START_TEST(a_quiet_stream_sends_heartbeats) {
    Call *stream = call_send(&node, STREAM);
    ck_assert_int_eq(stream->request.wait_millis, 15000);
    size_t backlog_length = stream->received.length;
    for (int beat = 0; beat < 2; beat++) {
        request_interrupt(&stream->request, INTERRUPT_TIME_UP);
        ck_assert(!call_poll(stream));
    }
    ck_assert_str_eq(call_text(stream) + backlog_length, ": heartbeat\n\n: heartbeat\n\n");
    call_end(stream);
}
END_TEST

START_TEST(a_change_that_wakes_many_watchers_leaves_most_to_another_thread) {
    Call *polls[300];
    store.store.is_shared = false;
    node.service.registry.limits.max_waiters = COUNT_OF(polls);
    fake_store_defer_writes(&store);
    for (size_t i = 0; i < COUNT_OF(polls); i++) {
        polls[i] = call_send(&node, POLL);
    }
    Call *submit = call_send(&node, SUBMIT("a"));
    node.is_paused = true;
    fake_store_finish_write(&store);
    ck_assert(!submit->is_held && !polls[0]->is_held && polls[COUNT_OF(polls) / 2]->is_held);
    node_resume(&node);
    for (size_t i = 0; i < COUNT_OF(polls); i++) {
        ck_assert(!polls[i]->is_held);
        expect(polls[i], 200, "\"next\":1");
    }
    call_end(submit);
}
END_TEST

START_TEST(after_a_failed_commit_nobody_has_seen_its_changes) {
    store.store.is_shared = _i;
    Call *poll = call_send(&node, POLL);
    store.injection = INJECT_FAILURE;
    gather_transaction();
    node_resume(&node);
    expect(grouped[0], 503, "STORAGE_FAILED");
    expect(grouped[1], 200, "\"queue\":[]");
    expect(grouped[2], 200, "\"version\":1,"); // a duplicate no longer
    expect(grouped[3], 503, "STORAGE_FAILED");
    expect(poll, 200, "\"taskId\":\"a\"}],\"next\":1");
}
END_TEST

START_TEST(an_unknown_outcome_is_settled_by_the_store) {
    bool is_kept = _i % 2;
    store.store.is_shared = _i / 2;
    store.injection = is_kept ? INJECT_UNKNOWN_AND_KEPT : INJECT_UNKNOWN_AND_LOST;
    gather_transaction();
    node_resume(&node);
    expect(grouped[0], 503, "OUTCOME_UNKNOWN");
    expect(grouped[1], 200, is_kept ? "\"queue\":[\"a\",\"b\"]" : "\"queue\":[]");
    expect(grouped[2], is_kept ? 409 : 200, "\"taskId\"");
    expect(grouped[3], 503, "OUTCOME_UNKNOWN");
}
END_TEST

START_TEST(after_an_unknown_outcome_reads_agree_with_the_store) {
    static const char *const REQUESTS[] = {"POST /executors/pool/step", "DELETE /executors/pool",
                                           "DELETE /executors?prefix=p"};
    store.store.is_shared = false;
    store.injection = INJECT_UNKNOWN_AND_KEPT;
    expect(call_send(&node, "%s", REQUESTS[_i]), 503, "OUTCOME_UNKNOWN");
    Call *stored = call_now(&other, "GET " POOL);
    expect(call_send(&node, "GET " POOL), stored->status, call_text(stored));
    call_end(stored);
}
END_TEST

START_TEST(a_retry_with_if_match_after_an_unknown_outcome_runs_once) {
    bool is_kept = _i;
    Call *read = call_now(&node, "GET " POOL);
    store.injection = is_kept ? INJECT_UNKNOWN_AND_KEPT : INJECT_UNKNOWN_AND_LOST;
    expect(call_send(&node, "POST " POOL "/step If-Match: %s\t", read->etag), 503, "UNKNOWN");
    expect(call_send(&node, "POST " POOL "/step If-Match: %s\t", read->etag), is_kept ? 412 : 200,
           "");
    expect(call_send(&node, "GET " POOL), 200, "\"step\":1,");
    call_end(read);
}
END_TEST

static void let_other_submit(FakeStore *self) {
    self->before_change = NULL;
    expect(call_send(&other, SUBMIT("b")), 200, "\"version\":1,");
}

START_TEST(a_conflict_serves_the_whole_transaction_again_in_order) {
    store.before_change = let_other_submit;
    gather_transaction();
    node_resume(&node);
    expect(grouped[0], 200, "\"version\":2,");
    expect(grouped[1], 200, "\"queue\":[\"b\",\"a\"]");
    expect(grouped[2], 409, "DUPLICATE_TASK_ID");
    expect(grouped[3], 409, "DUPLICATE_TASK_ID");
}
END_TEST

START_TEST(if_match_is_checked_again_after_a_conflict) {
    Call *read = call_now(&node, "GET " POOL);
    store.before_change = let_other_submit;
    const char *request = _i ? "DELETE " POOL : "POST " POOL "/step";
    expect(call_send(&node, "%s If-Match: %s\t", request, read->etag), 412, "at version 1");
    call_end(read);
}
END_TEST

static void let_other_recreate(FakeStore *self) {
    self->before_change = NULL;
    call_end(call_send(&other, "DELETE " POOL));
    expect(call_send(&other, "PUT " POOL " {\"corePoolSize\":7}"), 201, "");
}

START_TEST(an_id_that_is_recreated_in_mid_transaction_ends_the_old_watchers) {
    Call *poll = call_send(&node, POLL);
    Call *stream = call_send(&node, STREAM);
    store.before_change = let_other_recreate;
    expect(call_send(&node, SUBMIT("a")), 200, "\"version\":1,");
    ck_assert(call_poll(poll));
    ck_assert(call_poll(stream));
    ck_assert_ptr_null(strstr(call_text(stream), "QUEUED"));
    expect(poll, 404, "NOT_FOUND");
    expect(stream, 200, "event: deleted");
    expect(call_send(&node, "GET " POOL), 200, "\"corePoolSize\":7");
}
END_TEST

START_TEST(of_two_creations_that_race_one_wins) {
    expect(call_send(&node, "DELETE " POOL), 204, "");
    store.before_change = let_other_recreate;
    expect(call_send(&node, CREATE), 409, "EXECUTOR_EXISTS");
}
END_TEST

static void always_conflict(FakeStore *self) {
    self->injection = INJECT_CONFLICT;
}

START_TEST(endless_conflicts_end_in_busy) {
    store.before_change = always_conflict;
    gather_transaction();
    node_resume(&node);
    expect(grouped[0], 503, "BUSY");
    expect(grouped[1], 200, "\"queue\":[]");
    expect(grouped[2], 503, "BUSY");
    expect(grouped[3], 503, "BUSY");
}
END_TEST

START_TEST(a_failed_creation_or_deletion_changes_nothing) {
    static const char *const REQUESTS[] = {"PUT /executors/new {\"corePoolSize\":1}",
                                           "DELETE /executors/pool", "DELETE /executors?prefix=p"};
    store.store.is_shared = false;
    Call *stream = call_send(&node, STREAM);
    store.injection = INJECT_FAILURE;
    expect(call_send(&node, "%s", REQUESTS[_i]), 503, "STORAGE_FAILED");
    expect(call_send(&node, "GET /executors/new"), 404, "NOT_FOUND");
    expect(call_send(&node, SUBMIT("a")), 200, "");
    ck_assert(!call_poll(stream));
    expect(stream, 200, "QUEUED");
}
END_TEST

START_TEST(a_failed_read_fails_the_transaction_and_tells_no_watcher_of_a_deletion) {
    Call *stream = call_send(&node, STREAM);
    store.fails_reads = true;
    gather_transaction();
    for (size_t i = 0; i < COUNT_OF(grouped); i++) {
        expect(grouped[i], 503, "STORAGE_FAILED");
    }
    node_resume(&node);
    store.fails_reads = false;
    expect(call_send(&node, SUBMIT("a")), 200, "\"version\":1,");
    ck_assert_ptr_null(strstr(call_text(call_await(stream)), "deleted"));
    expect(stream, 200, "QUEUED");
}
END_TEST

START_TEST(an_eviction_leaves_the_watchers_to_a_worker) {
    Call *poll = call_send(&node, POLL);
    expect(call_send(&other, "DELETE " POOL), 204, "");
    node.is_paused = true;
    ck_assert_int_eq(cache_evict_prefix(&node.service.registry, "pool"), 1);
    ck_assert_int_eq(node.service.registry.loaded_executors, 0);
    ck_assert(poll->is_held);
    node_resume(&node);
    ck_assert(!poll->is_held);
    expect(poll, 404, "NOT_FOUND");
}
END_TEST

enum { ROUNDS = 60, CALLS_IN_A_ROUND = 8 };

static uint64_t random_state;

static void inject_at_random(FakeStore *self) {
    int64_t draw = random_between(&random_state, 0, 9);
    if (draw == 9) {
        self->before_change = NULL;
        expect(call_send(&other, "POST " POOL "/tasks {\"durationSteps\":1}"), 200, "");
        self->before_change = inject_at_random;
    }
    self->injection = draw <= INJECT_CONFLICT ? (Injection)draw : INJECT_NOTHING;
}

static void check_submit(Call *call, int number) {
    unsigned stored = call_end(call_send(&other, "GET " POOL "/tasks/t%d", number));
    if (!strstr(call_text(call), "OUTCOME_UNKNOWN")) {
        ck_assert_msg(stored == (call->status == 200 ? 200U : 404U), "%s", call_text(call));
    }
}

static void check_state(Call *call) {
    long version = strtol(strchr(call->etag, '-') + 1, NULL, 10);
    Call *stored = call_now(&other, "GET " POOL "/state?atVersion=%ld", version);
    ck_assert_str_eq(call_text(call), call_text(stored));
    call_end(stored);
}

static void run_round(int first_number, Call *stream) {
    Call *calls[CALLS_IN_A_ROUND];
    node.is_paused = true;
    for (int i = 0; i < CALLS_IN_A_ROUND; i++) {
        calls[i] = random_between(&random_state, 0, 1)
                       ? call_send(&node, SUBMIT("t%d"), first_number + i)
                       : call_send(&node, "GET " POOL "/state");
        if (random_between(&random_state, 0, 2) == 0) {
            node_run_job(&node);
            call_poll(stream);
        }
    }
    node_resume(&node);
    for (int i = 0; i < CALLS_IN_A_ROUND; i++) {
        if (strcmp(call_await(calls[i])->line, "GET") == 0) {
            check_state(calls[i]);
        } else {
            check_submit(calls[i], first_number + i);
        }
        call_end(calls[i]);
    }
}

// Ends the stream, and keeps only its events. The caller frees them.
static char *events_of(Call *stream) {
    Allocator system = allocator_system();
    Buffer events = {.allocator = &system};
    for (const char *at = call_text(call_await(stream)); (at = strstr(at, "{\"seq\":")); at++) {
        buffer_add_bytes(&events, at, strcspn(at, "\n"));
    }
    call_end(stream);
    buffer_string(&events);
    return events.bytes;
}

START_TEST(under_random_failures_every_reply_agrees_with_the_store) {
    random_state = test_seed();
    Call *stream = call_send(&node, STREAM);
    store.before_change = inject_at_random;
    for (int round = 0; round < ROUNDS; round++) {
        run_round(round * CALLS_IN_A_ROUND, stream);
    }
    char *streamed = events_of(stream);
    char *stored = events_of(call_send(&other, STREAM));
    ck_assert(*stored && strcmp(streamed, stored) == 0);
    free(streamed);
    free(stored);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("pipeline", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_transaction_commits_once_and_only_then_replies, 0, 2);
    tcase_add_test(tests, a_quiet_stream_sends_heartbeats);
    tcase_add_test(tests, a_change_that_wakes_many_watchers_leaves_most_to_another_thread);
    tcase_add_loop_test(tests, after_a_failed_commit_nobody_has_seen_its_changes, 0, 2);
    tcase_add_loop_test(tests, an_unknown_outcome_is_settled_by_the_store, 0, 4);
    tcase_add_loop_test(tests, after_an_unknown_outcome_reads_agree_with_the_store, 0, 3);
    tcase_add_loop_test(tests, a_retry_with_if_match_after_an_unknown_outcome_runs_once, 0, 2);
    tcase_add_test(tests, a_conflict_serves_the_whole_transaction_again_in_order);
    tcase_add_loop_test(tests, if_match_is_checked_again_after_a_conflict, 0, 2);
    tcase_add_test(tests, an_id_that_is_recreated_in_mid_transaction_ends_the_old_watchers);
    tcase_add_test(tests, of_two_creations_that_race_one_wins);
    tcase_add_test(tests, endless_conflicts_end_in_busy);
    tcase_add_loop_test(tests, a_failed_creation_or_deletion_changes_nothing, 0, 3);
    tcase_add_test(tests, a_failed_read_fails_the_transaction_and_tells_no_watcher_of_a_deletion);
    tcase_add_test(tests, an_eviction_leaves_the_watchers_to_a_worker);
    tcase_add_test(tests, under_random_failures_every_reply_agrees_with_the_store);
    return suite;
}
