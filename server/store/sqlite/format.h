// The layout of a data file. Whatever changes here needs a new version, and a way to open the old.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_FORMAT_H
#define STEPPOOL_SERVER_STORE_SQLITE_FORMAT_H

#include "api/store.h"

enum {
    FORMAT_APPLICATION_ID = 0x53747050, // "StpP"
    FORMAT_VERSION = 1,
    FORMAT_PAGE_BYTES = 4096,
};

#define FORMAT_MAX_SLOT INT64_C(0x7fffffff)
#define FORMAT_MAX_VERSION INT64_C(0xffffffff)

// As `sqlite_schema` lists them by name, each with a semicolon.
extern const char FORMAT_TABLES[];

// A row's key. It keeps each executor's rows together and in order with no index, so an append
// dirties two pages: the executor's, and the last of its commands.
static inline int64_t format_position(int64_t slot, int64_t version) {
    return (int64_t)((uint64_t)slot << 32 | (uint64_t)version);
}

// SQLite checks its structure but not its contents, so rows carry checksums. A row's `hash` is left
// out, because replay checks it.
int64_t format_creation_checksum(int64_t slot, int64_t rules_version, const char *config);
int64_t format_state_checksum(Revision revision, const char *summary);
int64_t format_row_checksum(int64_t position, int64_t after_version, const char *commands);

#endif
