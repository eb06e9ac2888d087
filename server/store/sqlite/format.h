// The layout of a data file: its tables, the text of a row, and the checksums. docs/storage.md
// describes it for users. Any change here needs a new format version, and a way to open the old
// one.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_FORMAT_H
#define STEPPOOL_SERVER_STORE_SQLITE_FORMAT_H

#include "api/base/buffer.h"
#include "api/executors/store.h"

enum {
    FORMAT_APPLICATION_ID = 0x53747050, // "StpP"
    FORMAT_VERSION = 2,
    FORMAT_PENDING_VERSION = 2, // the first with the table `recent`
    FORMAT_PAGE_BYTES = 4096,
};

#define FORMAT_MAX_SLOT INT64_C(0x7fffffff)
#define FORMAT_MAX_VERSION INT64_C(0xffffffff)

// The statements that lead from one version to a later one, where 0 is a blank file. From 0, they
// are also what `sqlite_schema` lists by name. Free them with sqlite3_free; NULL means no memory.
char *format_statements(int from_version, int to_version);

// Rows are kept in chunks: text in which each is "VERSION HASH COMMANDS" and then a character that
// JSON cannot contain. An executor's last chunk, its tail, is a column of its own record, so that
// adding a few rows dirties one page. It moves to the `chunks` table when it grows past this size.
enum { FORMAT_TAIL_BYTES = 512 };

void format_add_row(Buffer *chunk, const StoredRow *row);
// Cuts the first row off the text, which it changes. Returns false if there is none.
bool format_take_row(char **text, StoredRow *row);

// A slot is the numeric key of a record. A counter could run out of slots, so an executor takes the
// first free slot, starting from this one.
static inline int64_t format_first_slot(int64_t incarnation) {
    return incarnation & FORMAT_MAX_SLOT;
}

// A chunk's key, by its last version. It keeps each executor's chunks together and in order.
static inline int64_t format_position(int64_t slot, int64_t version) {
    return (int64_t)((uint64_t)slot << 32 | (uint64_t)version);
}

// SQLite checks its structure but not its contents, so records carry checksums.
int64_t format_creation_checksum(int64_t slot, int64_t rules_version, const char *config);
int64_t format_state_checksum(Revision revision, const char *summary);
// A chunk's checksum begins as the position of the version before it, and grows by whole rows.
// Their hashes are left out, because replay checks those.
int64_t format_chunk_checksum(int64_t checksum, const char *rows);
int64_t format_append_checksum(int64_t seq, int64_t after_version, Revision reached,
                               const char *summary, const char *rows);

#endif
