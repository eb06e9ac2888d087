// Looks for damage in the write-ahead log that a crash has left. SQLite takes the first frame with
// a wrong checksum for the log's end, and drops what follows without a word.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_LOG_CHECK_H
#define STEPPOOL_SERVER_STORE_SQLITE_LOG_CHECK_H

#include <stdbool.h>
#include <stdint.h>

// Whether a commit that was certainly synced lies at or after a damaged frame; `intact_bytes` is
// then where the damage begins. Damage in the last commit looks the same as a write that the crash
// cut short, and is not reported. Nor is a log that cannot be read.
bool log_check_hides_commits(const char *log_path, int64_t *intact_bytes);

#endif
