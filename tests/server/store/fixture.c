#include "tests/server/store/fixture.h"

#include <check.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/store/open.h"

static char root[] = "/tmp/steppool-store-XXXXXX";
static char folder[PATH_MAX], data_path[PATH_MAX], log_path[PATH_MAX];
static FILE *real_stderr;

void scratch_set_up(void) {
    memset(strrchr(root, '-') + 1, 'X', strlen("XXXXXX"));
    ck_assert_ptr_nonnull(mkdtemp(root));
    snprintf(folder, sizeof folder, "%s/data", root);
    snprintf(data_path, sizeof data_path, "%s/data/pools.db", root);
    snprintf(log_path, sizeof log_path, "%s/log", root);
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    // The stream changes and the descriptor stays, so that a sanitizer's report is still seen.
    real_stderr = stderr;
    stderr = fopen(log_path, "a");
    ck_assert_ptr_nonnull(stderr);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void scratch_tear_down(void) {
    fclose(stderr);
    stderr = real_stderr;
    ck_assert_int_eq(nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

const char *scratch_folder(void) {
    return folder;
}

const char *scratch_data_path(void) {
    return data_path;
}

void scratch_run_sql(const char *sql, bool as_if_killed) {
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(data_path, &db), SQLITE_OK);
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, as_if_killed, NULL);
    ck_assert_int_eq(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

int scratch_log_count(const char *text) {
    fflush(stderr);
    FILE *log = fopen(log_path, "r");
    ck_assert_ptr_nonnull(log);
    int count = 0;
    for (char line[STORED_TRACE_SIZE]; fgets(line, sizeof line, log);) {
        count += strstr(line, text) != NULL;
    }
    fclose(log);
    return count;
}

Store *tested_store;

void open_tested_store(void) {
    const char *url = getenv("TEST_POSTGRES_URL");
    tested_store = store_open(url ? url : scratch_data_path());
    ck_assert_ptr_nonnull(tested_store);
}

FileBytes file_bytes_read(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (FileBytes){0};
    }
    FileBytes contents = {malloc((size_t)status.st_size + 1), (size_t)status.st_size};
    int descriptor = open(path, O_RDONLY);
    ck_assert_int_eq(read(descriptor, contents.bytes, contents.size), status.st_size);
    close(descriptor);
    return contents;
}

// Rewriting a file in place would make some file systems flush it.
void file_bytes_write(const char *path, FileBytes contents) {
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
    ck_assert(contents.size == 0 ||
              write(descriptor, contents.bytes, contents.size) == (ssize_t)contents.size);
    close(descriptor);
}

void file_bytes_free(FileBytes *contents) {
    free(contents->bytes);
    *contents = (FileBytes){0};
}

StoreStatus stored_create_within(Store *store, Revision revision, int64_t max_executors) {
    return store->write(store, &(StoreWrite){.expected = revision,
                                             .summary = "{0}",
                                             .config = "{config}",
                                             .rules_version = 7,
                                             .max_executors = max_executors});
}

StoreStatus stored_create(Store *store, const char *id, int64_t incarnation) {
    return stored_create_within(store, (Revision){id, incarnation, 0}, INT64_MAX);
}

static StoreStatus append(Store *store, Revision expected, size_t row_count, int padding,
                          int summary_padding) {
    size_t row_size = (size_t)padding + 32;
    StoredRow *rows = calloc(row_count, sizeof *rows);
    char *texts = calloc(row_count, row_size);
    int64_t version = expected.version;
    for (size_t i = 0; i < row_count; i++) {
        version++;
        snprintf(texts + i * row_size, row_size, "[%" PRId64 "]%*s", version, padding, "");
        rows[i] = (StoredRow){version, -version, texts + i * row_size};
    }
    char *summary;
    ck_assert(asprintf(&summary, "{%" PRId64 "}%*s", version, summary_padding, "") > 0);
    StoreStatus status = store->write(
        store, &(StoreWrite){
                   .expected = expected, .rows = rows, .row_count = row_count, .summary = summary});
    free(summary);
    free(texts);
    free(rows);
    return status;
}

StoreStatus stored_append_rows(Store *store, Revision expected, size_t row_count, int padding) {
    return append(store, expected, row_count, padding, 0);
}

StoreStatus stored_append_long_summary(Store *store, Revision expected, int padding) {
    return append(store, expected, 1, 0, padding);
}

StoreStatus stored_append(Store *store, Revision expected) {
    return stored_append_rows(store, expected, 1, 0);
}

typedef struct {
    StoreReader reader;
    int64_t head_version;
    int64_t row_version;
} Checker;

static bool check_head(StoreReader *reader, const StoredHead *head) {
    ck_assert_str_eq(head->config, "{config}");
    ck_assert_int_eq(head->rules_version, 7);
    ((Checker *)reader)->head_version = head->version;
    return true;
}

static bool check_row(StoreReader *reader, const StoredRow *row) {
    int64_t version = ++((Checker *)reader)->row_version;
    char start[32];
    size_t length = (size_t)snprintf(start, sizeof start, "[%" PRId64 "]", version);
    // Each assertion that passes costs a write, and there are many rows.
    if (row->version != version || strncmp(row->commands, start, length) != 0 ||
        row->commands[length + strspn(row->commands + length, " ")] != '\0') {
        ck_abort_msg("row %" PRId64 " is wrong: %.40s", version, row->commands);
    }
    return true;
}

StoreStatus stored_check(Store *store, const char *id, int64_t *version) {
    Checker checker = {.reader = {check_head, check_row}};
    StoreStatus status = store->read(store, (Revision){.id = id}, &checker.reader);
    ck_assert(status != STORE_OK || checker.row_version == checker.head_version);
    *version = status == STORE_OK ? checker.head_version : -1;
    return status;
}

int64_t stored_version(Store *store, const char *id) {
    int64_t version;
    StoreStatus status = stored_check(store, id, &version);
    ck_assert_msg(status == STORE_OK || status == STORE_ABSENT, "reading %s gave %d", id, status);
    return version;
}

int64_t stored_count(Store *store) {
    int64_t count;
    ck_assert_int_eq(store->count(store, &count), STORE_OK);
    return count;
}

static void note_id(StoreVisitor *visitor, const char *id, const char *summary) {
    char *text = ((StoredIds *)visitor)->text;
    size_t length = strlen(text);
    snprintf(text + length, STORED_TRACE_SIZE - length, "%s%s%s ", id, summary ? "=" : "",
             summary ? summary : "");
}

StoredIds stored_ids(void) {
    return (StoredIds){.visitor = {note_id}};
}
