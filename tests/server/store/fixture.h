// What the store tests share: a scratch folder, and short ways to write and read.
#ifndef STEPPOOL_TESTS_SERVER_STORE_FIXTURE_H
#define STEPPOOL_TESTS_SERVER_STORE_FIXTURE_H

#include "api/executors/store.h"

// A checked fixture: an empty folder, in which a file of its own takes standard error.
void scratch_set_up(void);
void scratch_tear_down(void);

const char *scratch_folder(void);
// The path of a data file in that folder.
const char *scratch_data_path(void);
// Runs SQL on that file, as another program. With `as_if_killed`, the log stays beside the file.
void scratch_run_sql(const char *sql, bool as_if_killed);
// How often the text has been logged since the test began.
int scratch_log_count(const char *text);

// Opens the database that TEST_POSTGRES_URL names, or else the scratch data file.
extern Store *tested_store;
void open_tested_store(void);

typedef struct {
    char *bytes;
    size_t size;
} FileBytes;

// A missing file reads as an empty one.
FileBytes file_bytes_read(const char *path);
void file_bytes_write(const char *path, FileBytes contents);
void file_bytes_free(FileBytes *contents);

// In these, the row for version V has hash -V and commands "[V]", and the summary is "{V}".
StoreStatus stored_create(Store *store, const char *id, int64_t incarnation);
StoreStatus stored_create_within(Store *store, Revision revision, int64_t max_executors);
// Appends rows of one version each, with `padding` spaces after the commands.
StoreStatus stored_append_rows(Store *store, Revision expected, size_t row_count, int padding);
StoreStatus stored_append_long_summary(Store *store, Revision expected, int padding);
StoreStatus stored_append(Store *store, Revision expected);

// Reads everything, and checks each row that it is given.
StoreStatus stored_check(Store *store, const char *id, int64_t *version);
// As stored_check, which must succeed; -1 for an absent executor.
int64_t stored_version(Store *store, const char *id);
int64_t stored_count(Store *store);

enum { STORED_TRACE_SIZE = 4096 };

// Notes each visit as "id " or "id=summary ".
typedef struct {
    StoreVisitor visitor;
    char text[STORED_TRACE_SIZE];
} StoredIds;

StoredIds stored_ids(void);

#endif
