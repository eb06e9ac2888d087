// What every store must do. It runs on SQLite, or on the database that TEST_POSTGRES_URL names,
// where it deletes every executor.
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "api/base/clock.h"
#include "core/base/allocator.h"
#include "tests/server/store/concurrency.h"
#include "tests/server/store/fixture.h"
#include "tests/support/suite.h"

static void set_up(void) {
    scratch_set_up();
    open_tested_store();
    StoredIds ignored = stored_ids();
    ck_assert_int_eq(tested_store->remove_prefix(tested_store, "", &ignored.visitor), STORE_OK);
}

static void tear_down(void) {
    ck_assert(tested_store->is_healthy(tested_store));
    tested_store->close(tested_store);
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
    ck_assert_int_eq(tested_store->read(tested_store, known, &trace.reader), STORE_OK);
    return trace.text;
}

static const char *read_all(Revision known) {
    return read_some(known, 1000);
}

static const char *listed(const char *prefix, const char *after, size_t limit) {
    static StoredIds ids;
    ids = stored_ids();
    ck_assert_int_eq(
        tested_store->list(tested_store, (IdRange){prefix, after, limit}, &ids.visitor), STORE_OK);
    return ids.text;
}

static void create_all(const char *const *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(stored_create(tested_store, ids[i], 1), STORE_OK);
    }
}

START_TEST(text_and_numbers_come_back_exactly_after_reopening) {
    StoredRow rows[] = {{3, INT64_MIN, "[\"a\\\"'\",{},NULL]\n"}, {1003, INT64_MAX, "[\"é\"]"}};
    StoreWrite write = {{"a", INT64_MAX, 0}, rows, 2, "{'\\}", "{\"c\":$1}", 3, 1};
    ck_assert_int_eq(tested_store->write(tested_store, &write), STORE_OK);
    tested_store->close(tested_store);
    open_tested_store();
    ck_assert_str_eq(read_all((Revision){.id = "a"}),
                     "9223372036854775807@1003 rules 3 {\"c\":$1}:"
                     " 3#-9223372036854775808[\"a\\\"'\",{},NULL]\n"
                     " 1003#9223372036854775807[\"é\"]");
    ck_assert_str_eq(listed("", "", 9), "a={'\\} ");
    ck_assert_int_eq(stored_count(tested_store), 1);
}

START_TEST(a_read_gives_what_the_reader_lacks) {
    ck_assert_int_eq(stored_version(tested_store, "a"), -1);
    ck_assert_int_eq(stored_create(tested_store, "a", 5), STORE_OK);
    ck_assert_str_eq(read_all((Revision){.id = "a"}), "5@0 rules 7 {config}:");
    ck_assert_int_eq(stored_append_rows(tested_store, (Revision){"a", 5, 0}, 2, 0), STORE_OK);
    ck_assert_str_eq(read_all((Revision){"a", 5, 1}), "5@2 rules 7 {config}: 2#-2[2]");
    ck_assert_str_eq(read_all((Revision){"a", 5, 2}), "5@2 rules 7 {config}:");
    ck_assert_str_eq(read_all((Revision){"a", 5, 9}), "5@2 rules 7 {config}:");
    ck_assert_str_eq(read_all((Revision){"a", 4, 2}), "5@2 rules 7 {config}: 1#-1[1] 2#-2[2]");
    ck_assert_str_eq(read_some((Revision){.id = "a"}, 1), "5@2 rules 7 {config}:");
    ck_assert_str_eq(read_some((Revision){.id = "a"}, 2), "5@2 rules 7 {config}: 1#-1[1]");
    ck_assert_int_eq(stored_version(tested_store, "A"), -1);
}

START_TEST(a_change_needs_the_expected_revision) {
    ck_assert_int_eq(stored_create(tested_store, "a", 5), STORE_OK);
    ck_assert_int_eq(stored_append(tested_store, (Revision){"a", 5, 0}), STORE_OK);
    uint64_t commits = tested_store->commits;
    const Revision stale[] = {{"a", 5, 0}, {"a", 5, 2}, {"a", 6, 1}, {"b", 5, 1}};
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        ck_assert_int_eq(stored_append(tested_store, stale[i]), STORE_CONFLICT);
        ck_assert_int_eq(tested_store->remove(tested_store, stale[i]), STORE_CONFLICT);
    }
    ck_assert_int_eq(stored_create(tested_store, "a", 6), STORE_CONFLICT);
    ck_assert_str_eq(listed("", "", 9), "a={1} ");
    ck_assert_uint_eq(tested_store->commits, commits);

    ck_assert_int_eq(tested_store->remove(tested_store, (Revision){"a", 5, 1}), STORE_OK);
    ck_assert_uint_eq(tested_store->commits, commits + 1);
    ck_assert_int_eq(stored_version(tested_store, "a"), -1);
    ck_assert_int_eq(stored_create(tested_store, "a", 6), STORE_OK);
    ck_assert_str_eq(read_all((Revision){"a", 5, 1}), "6@0 rules 7 {config}:");
}

START_TEST(a_removal_makes_room_for_another_executor) {
    ck_assert_int_eq(stored_create_within(tested_store, (Revision){"a", 1, 0}, 1), STORE_OK);
    ck_assert_int_eq(stored_create_within(tested_store, (Revision){"b", 1, 0}, 1), STORE_FULL);
    ck_assert_int_eq(stored_create_within(tested_store, (Revision){"a", 2, 0}, 1), STORE_CONFLICT);
    ck_assert_int_eq(tested_store->remove(tested_store, (Revision){"a", 1, 0}), STORE_OK);
    ck_assert_int_eq(stored_create_within(tested_store, (Revision){"b", 1, 0}, 1), STORE_OK);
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
    ck_assert_int_eq(stored_append(tested_store, (Revision){"axb", 1, 0}), STORE_OK);
    StoredIds removed = stored_ids();
    ck_assert_int_eq(tested_store->remove_prefix(tested_store, "%", &removed.visitor), STORE_OK);
    ck_assert_int_eq(tested_store->remove_prefix(tested_store, "A", &removed.visitor), STORE_OK);
    ck_assert_int_eq(tested_store->remove_prefix(tested_store, "a_", &removed.visitor), STORE_OK);
    ck_assert_str_eq(removed.text, "a_ a_b ");
    tested_store->probe(tested_store);
    ck_assert_int_eq(stored_count(tested_store), COUNT_OF(IDS) - 2);
    ck_assert_int_eq(stored_version(tested_store, "axb"), 1);
}

// Tries until the machine is quick enough for the touches to be clearly the more recent.
START_TEST(only_untouched_executors_are_idle) {
    for (int64_t idle_millis = 50;; idle_millis *= 2) {
        create_all((const char *[]){"idle", "touched", "written"}, 3);
        usleep((useconds_t)((idle_millis + 5) * MICROS_PER_MILLI));
        int64_t start_micros = monotonic_micros();
        StoredIds removed = stored_ids();
        ck_assert_int_eq(
            tested_store->touch(tested_store, (const char *[]){"unknown", "touched"}, 2), STORE_OK);
        ck_assert_int_eq(stored_append(tested_store, (Revision){"written", 1, 0}), STORE_OK);
        ck_assert_int_eq(tested_store->remove_idle(tested_store, idle_millis, &removed.visitor),
                         STORE_OK);
        bool was_quick = monotonic_micros() - start_micros < (idle_millis - 2) * MICROS_PER_MILLI;
        if (was_quick) {
            ck_assert_str_eq(removed.text, "idle ");
        }
        ck_assert_int_eq(tested_store->remove_idle(tested_store, 0, &removed.visitor), STORE_OK);
        ck_assert_int_eq(stored_count(tested_store), 0);
        if (was_quick) {
            break;
        }
    }
}

START_TEST(a_long_history_is_read_whole) {
    ck_assert_int_eq(stored_create(tested_store, "a", 1), STORE_OK);
    ck_assert_int_eq(stored_append_rows(tested_store, (Revision){"a", 1, 0}, 3000, 0), STORE_OK);
    ck_assert_int_eq(stored_append_rows(tested_store, (Revision){"a", 1, 3000}, 20, 150000),
                     STORE_OK);
    ck_assert_int_eq(stored_version(tested_store, "a"), 3020);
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
    add_store_concurrency_tests(tests);
    return suite;
}
