// Which files and URLs are taken, which are refused, and what damage does.
#include <dirent.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/allocator.h"
#include "server/store/open.h"
#include "tests/server/store/fixture.h"
#include "tests/support/suite.h"

enum { PAGE_BYTES = 4096, A_VERSION = 40 };

static Store *open_filled(void) {
    Store *store = store_open(scratch_data_path());
    ck_assert_ptr_nonnull(store);
    ck_assert_int_eq(stored_create(store, "a", 1), STORE_OK);
    ck_assert_int_eq(stored_create(store, "b", 2), STORE_OK);
    ck_assert_int_eq(stored_append_rows(store, (Revision){"a", 1, 0}, A_VERSION, 30), STORE_OK);
    ck_assert_int_eq(stored_append(store, (Revision){"b", 2, 0}), STORE_OK);
    return store;
}

static void make_file(void) {
    Store *store = open_filled();
    store->close(store);
}

// Every name in the scratch folder, and every byte.
static FileBytes folder_contents(void) {
    FileBytes all;
    FILE *out = open_memstream(&all.bytes, &all.size);
    struct dirent **entries;
    int count = scandir(scratch_folder(), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", scratch_folder(), entries[i]->d_name);
        FileBytes file = entries[i]->d_name[0] == '.' ? (FileBytes){0} : file_bytes_read(path);
        fputs(path, out);
        fwrite(file.bytes ? file.bytes : "", 1, file.size, out);
        file_bytes_free(&file);
        free(entries[i]);
    }
    free(entries);
    fclose(out);
    return all;
}

static void assert_refused(const char *location, const char *reason) {
    FileBytes before = folder_contents();
    int lines = scratch_log_count(""), mentions = scratch_log_count(reason);
    ck_assert_ptr_null(store_open(location));
    ck_assert_int_eq(scratch_log_count(""), lines + 1);
    ck_assert_int_eq(scratch_log_count(reason), mentions + 1);
    FileBytes after = folder_contents();
    ck_assert(after.size == before.size && memcmp(after.bytes, before.bytes, after.size) == 0);
    file_bytes_free(&before);
    file_bytes_free(&after);
}

static void assert_opens_whole(const char *path) {
    Store *store = store_open(path);
    ck_assert_ptr_nonnull(store);
    ck_assert_int_eq(stored_version(store, "a"), A_VERSION);
    ck_assert_int_eq(stored_append(store, (Revision){"b", 2, 1}), STORE_OK);
    store->close(store);
}

START_TEST(an_empty_file_is_set_up_and_a_clean_stop_leaves_one_file) {
    file_bytes_write(scratch_data_path(), (FileBytes){0});
    make_file();
    assert_opens_whole(scratch_data_path());
    ck_assert_int_eq(scratch_log_count(""), 2);
    ck_assert_int_eq(unlink(scratch_data_path()), 0);
    ck_assert_int_eq(rmdir(scratch_folder()), 0);
}

START_TEST(any_name_is_a_plain_file) {
    const char *const names[] = {"./:memory:", "file:x?mode=memory", "100% é #1.db"};
    ck_assert_int_eq(chdir(scratch_folder()), 0);
    for (int round = 0; round < 2; round++) {
        Store *store = store_open(names[_i]);
        ck_assert_int_eq(stored_create(store, "a", 1), round == 0 ? STORE_OK : STORE_CONFLICT);
        store->close(store);
    }
    ck_assert_int_eq(access(names[_i], F_OK), 0);
}

START_TEST(what_is_no_database_is_refused) {
    file_bytes_write(scratch_data_path(), (FileBytes){"\n", 1});
    assert_refused(scratch_data_path(), "not a steppool data file");
    file_bytes_write(scratch_data_path(), (FileBytes){"id,durationMillis\n1,20\n", 23});
    assert_refused(scratch_data_path(), "not a steppool data file");
    assert_refused(scratch_folder(), "Is a directory");
    assert_refused(":memory:", "leave --data out");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/missing/pools.db", scratch_folder());
    assert_refused(path, "No such file or directory");
}

START_TEST(another_programs_database_is_refused) {
    scratch_run_sql(_i == 0 ? "CREATE TABLE notes (text)"
                            : "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)",
                    _i == 2);
    assert_refused(scratch_data_path(), "not a steppool data file");
}

START_TEST(a_newer_format_is_refused) {
    make_file();
    scratch_run_sql("PRAGMA user_version = 3", _i);
    assert_refused(scratch_data_path(), "a newer release");
}

START_TEST(a_file_in_use_is_refused_under_any_name) {
    Store *store = open_filled();
    char alias[PATH_MAX];
    snprintf(alias, sizeof alias, "%s/alias.db", scratch_folder());
    ck_assert_int_eq(symlink(scratch_data_path(), alias), 0);
    assert_refused(scratch_data_path(), "in use by another server");
    assert_refused(alias, "in use by another server");
    store->close(store);
    assert_opens_whole(alias);
}

START_TEST(a_damaged_file_is_refused) {
    make_file();
    FileBytes whole = file_bytes_read(scratch_data_path());
    const size_t sizes[] = {20, PAGE_BYTES, whole.size - PAGE_BYTES, whole.size - 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        file_bytes_write(scratch_data_path(), (FileBytes){whole.bytes, sizes[i]});
        assert_refused(scratch_data_path(), "damaged");
    }
    for (size_t page = PAGE_BYTES; page < whole.size; page += PAGE_BYTES) {
        whole.bytes[page] ^= 0x40;
        file_bytes_write(scratch_data_path(), whole);
        whole.bytes[page] ^= 0x40;
        assert_refused(scratch_data_path(), "damaged");
    }
    file_bytes_write(scratch_data_path(), whole);
    scratch_run_sql("DROP TABLE chunks", false);
    assert_refused(scratch_data_path(), "damaged");
    file_bytes_free(&whole);
}

static const char *const DAMAGE[] = {
    "DELETE FROM chunks WHERE after_version = 0",
    "DELETE FROM chunks WHERE position = (SELECT max(position) FROM chunks)",
    "DELETE FROM chunks WHERE position = (SELECT position FROM chunks LIMIT 1 OFFSET 1)",
    "UPDATE chunks SET rows = replace(rows, '[2]', '[3]')",
    "UPDATE executors SET tail = replace(tail, '[40]', '[41]')",
    "UPDATE executors SET tail = '' WHERE id = 'a'",
    "UPDATE executors SET version = 39 WHERE id = 'a'",
    "UPDATE executors SET incarnation = 9 WHERE id = 'a'",
    "UPDATE executors SET config = '{confih}' WHERE id = 'a'",
    "UPDATE executors SET summary = '{41}' WHERE id = 'a'",
    "UPDATE executors SET id = 'A' WHERE id = 'a'",
    "UPDATE executors SET id = 'aa' WHERE id = 'a'",
};

START_TEST(damaged_contents_are_an_error_for_that_executor_alone) {
    make_file();
    scratch_run_sql(DAMAGE[_i], false);
    Store *store = store_open(scratch_data_path());
    int64_t version;
    ck_assert_int_eq(stored_check(store, "a", &version), STORE_FAILED);
    ck_assert_int_eq(stored_check(store, "a", &version), STORE_FAILED);
    ck_assert_int_eq(scratch_log_count("malformed"), 1);
    ck_assert_int_eq(stored_version(store, "b"), 1);
    ck_assert(store->is_healthy(store));
    StoredIds ids = stored_ids();
    if (store->list(store, (IdRange){"", "", 9}, &ids.visitor) == STORE_OK) {
        ck_assert_str_eq(ids.text, "a={40} b={1} ");
    }
    ck_assert_int_eq(store->remove_prefix(store, "", &ids.visitor), STORE_OK);
    ck_assert_int_eq(stored_version(store, "a"), -1);
    store->close(store);
}

START_TEST(a_backup_taken_while_it_runs_opens_whole) {
    Store *store = open_filled();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/backup.db", scratch_folder());
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", path);
    scratch_run_sql(sql, false);
    sqlite3_free(sql);
    ck_assert_int_eq(stored_append(store, (Revision){"a", 1, A_VERSION}), STORE_OK);
    assert_opens_whole(path);
    store->close(store);
}

// Each is refused before any connection is tried. If one were not, its host is a missing folder.
static const char *const BAD_URLS[] = {
    "postgresql://me:hush%zz@%2Fmissing/db",
    "postgresql://me:hush@%2Fmissing/db?colour=red",
    "postgresql://me:hush@[%2Fmissing/db",
    "postgresql://me:x@hush@%2Fmissing/db?host=/missing",
    "postgresql://me:12/hush@%2Fmissing/db?host=/missing",
    "postgres://me:hush/db?host=/missing",
    "postgres://%2Fmissing?password=hush@%2Fmissing",
    "postgres://%2Fmissing?password=x&hush",
    "postgress://me:hush@%2Fmissing/db",
    "postgresql:/me:hush@%2Fmissing/db",
    "host=/missing password=hush",
};

START_TEST(a_bad_url_is_refused_without_its_password) {
    assert_refused(BAD_URLS[_i], "URL");
    ck_assert_int_eq(scratch_log_count("hush"), 0);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("opening a store", &tests);
    tcase_add_checked_fixture(tests, scratch_set_up, scratch_tear_down);
    tcase_add_test(tests, an_empty_file_is_set_up_and_a_clean_stop_leaves_one_file);
    tcase_add_loop_test(tests, any_name_is_a_plain_file, 0, 3);
    tcase_add_test(tests, what_is_no_database_is_refused);
    tcase_add_loop_test(tests, another_programs_database_is_refused, 0, 3);
    tcase_add_loop_test(tests, a_newer_format_is_refused, 0, 2);
    tcase_add_test(tests, a_file_in_use_is_refused_under_any_name);
    tcase_add_test(tests, a_damaged_file_is_refused);
    tcase_add_loop_test(tests, damaged_contents_are_an_error_for_that_executor_alone, 0,
                        COUNT_OF(DAMAGE));
    tcase_add_test(tests, a_backup_taken_while_it_runs_opens_whole);
    tcase_add_loop_test(tests, a_bad_url_is_refused_without_its_password, 0, COUNT_OF(BAD_URLS));
    return suite;
}
