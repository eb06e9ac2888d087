// The SQL statements of the store, and functions that write their parameters as text. Each change
// is one statement, and each statement is one round trip and, unless it follows STATEMENT_LOCK, one
// transaction.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_STATEMENT_H
#define STEPPOOL_SERVER_STORE_POSTGRES_STATEMENT_H

#include "api/base/buffer.h"

// For an id, gives incarnation, version, rules_version, config and epoch, or nothing.
extern const char STATEMENT_HEAD[];

// Locks the row of an id, if it has one, until the transaction ends.
extern const char STATEMENT_LOCK[];

// The next four begin with a revision: id, incarnation, version.

// Gives some of the rows after it: version, hash, commands. With no such rows it gives one of
// NULLs, and with no such executor, nothing.
extern const char STATEMENT_PAGE[];
// Then: the new version, summary, and arrays of versions, hashes and commands. Gives "ok" or
// "conflict".
extern const char STATEMENT_APPEND[];
// As STATEMENT_APPEND, and then: config, rules_version, max_executors. Can also give "full".
extern const char STATEMENT_CREATE[];

// These three give the ids that they removed.
extern const char STATEMENT_REMOVE[];
extern const char STATEMENT_REMOVE_PREFIX[]; // prefix
extern const char STATEMENT_REMOVE_IDLE[];   // idle_millis

extern const char STATEMENT_LIST[]; // prefix, after, limit; gives id and summary
extern const char STATEMENT_COUNT[];
extern const char STATEMENT_TOUCH[]; // an array of ids

// Deletes some of what removed executors have left, and gives how much that was.
extern const char STATEMENT_SWEEP[];
// A write that changes nothing.
extern const char STATEMENT_TRY_WRITE[];

enum { DECIMAL_SIZE = 24 };

const char *statement_decimal(char buffer[DECIMAL_SIZE], int64_t number);

// The text lasts until the end of the enclosing block.
#define DECIMAL(number) statement_decimal((char[DECIMAL_SIZE]){0}, number)

// An array begins as an empty text.
void statement_array_add(Buffer *array, const char *element);
// Ends the array. NULL means no memory.
const char *statement_array_end(Buffer *array);

#endif
