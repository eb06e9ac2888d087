// Replays that nobody waits for: the client has left, or the server stops.
#include "api/base/clock.h"
#include "api/executors/pipeline/cache.h"
#include "api/executors/pipeline/pipeline.h"
#include "tests/api/node.h"
#include "tests/support/suite.h"

enum { BATCHES = 12, BATCH_COMMANDS = 1000 };

static FakeStore store;
static Node node;

static void set_up(void) {
    fake_store_init(&store, false);
    node_start(&node, &store);
    ck_assert_uint_eq(call_end(call_send(&node, "PUT /executors/a {\"corePoolSize\":1}")), 201);
    Allocator allocator = allocator_system();
    Buffer steps = {.allocator = &allocator};
    for (int i = 0; i < BATCH_COMMANDS; i++) {
        buffer_printf(&steps, "%s{\"op\":\"step\"}", i > 0 ? "," : "");
    }
    for (int i = 0; i < BATCHES; i++) {
        Call *call = call_send(&node, "POST /executors/a/commands {\"commands\":[%s]}",
                               buffer_string(&steps));
        ck_assert_uint_eq(call_end(call), 200);
    }
    buffer_free(&steps);
}

static void tear_down(void) {
    node_stop(&node);
    fake_store_destroy(&store);
}

static const struct {
    Interruption interruption;
    int age_seconds;
    unsigned status;
} READS[] = {
    {INTERRUPT_GONE, 2, 503},
    {INTERRUPT_GONE, -60, 200}, // it may only have closed its sending side
    {INTERRUPT_DRAINING, 2, 200},
    {INTERRUPT_NONE, 2, 200},
};

START_TEST(a_slow_read_of_the_past_ends_when_its_client_has_left) {
    node.is_paused = true;
    Call *read = call_send(&node, "GET /executors/a/state?atVersion=11000");
    Call *change = call_send(&node, "POST /executors/a/step");
    ck_assert(read->request.may_take_long && !call_poll(read));
    read->request.opened_at_micros -= READS[_i].age_seconds * MICROS_PER_SECOND;
    request_interrupt(&read->request, READS[_i].interruption);
    request_interrupt(&change->request, READS[_i].interruption);
    node_resume(&node);
    ck_assert_uint_eq(call_end(read), READS[_i].status);
    ck_assert_uint_eq(call_end(change), 200);
}
END_TEST

START_TEST(a_stop_fails_what_has_not_been_served) {
    node.is_paused = true;
    Call *read = call_send(&node, "GET /executors/a/state?atVersion=11000");
    Call *change = call_send(&node, "POST /executors/a/step");
    pipeline_stop(&node.service.registry);
    node_resume(&node);
    ck_assert_uint_eq(call_end(read), 503);
    ck_assert_uint_eq(call_end(change), 503);
    ck_assert_int_eq(fake_store_find(&store, "a")->revision.version,
                     (int64_t)BATCHES * BATCH_COMMANDS);
}
END_TEST

static StoreStatus (*real_read)(Store *self, Revision known, StoreReader *reader);

static StoreStatus stop_and_read(Store *self, Revision known, StoreReader *reader) {
    pipeline_stop(&node.service.registry);
    return real_read(self, known, reader);
}

START_TEST(a_stop_ends_a_load) {
    cache_evict_prefix(&node.service.registry, "a");
    real_read = store.store.read;
    store.store.read = stop_and_read;
    Call *read = call_now(&node, "GET /executors/a");
    ck_assert_ptr_nonnull(strstr(call_text(read), "shutting down"));
    ck_assert_uint_eq(call_end(read), 503);
    ck_assert_int_eq(node.service.registry.loaded_executors, 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("abandoning", &tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_slow_read_of_the_past_ends_when_its_client_has_left, 0,
                        COUNT_OF(READS));
    tcase_add_test(tests, a_stop_fails_what_has_not_been_served);
    tcase_add_test(tests, a_stop_ends_a_load);
    return suite;
}
