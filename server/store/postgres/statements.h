// Each statement is one round trip and one transaction, and each change is one statement.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_STATEMENTS_H
#define STEPPOOL_SERVER_STORE_POSTGRES_STATEMENTS_H

// For an id, gives incarnation, version, rules_version, config and epoch, or nothing.
extern const char SQL_HEAD[];

// The next four begin with a revision: id, incarnation, version.

// Gives some of the rows after it: version, hash, commands. With no such rows it gives one of
// NULLs, and with no such executor, nothing.
extern const char SQL_PAGE[];
// Then: the new version, summary, and arrays of versions, hashes and commands. Gives "ok" or
// "conflict".
extern const char SQL_APPEND[];
// As SQL_APPEND, and then: config, rules_version, max_executors. Can also give "full".
extern const char SQL_CREATE[];

// These three give the ids that went.
extern const char SQL_REMOVE[];
extern const char SQL_REMOVE_PREFIX[]; // prefix
extern const char SQL_REMOVE_IDLE[];   // idle_millis

extern const char SQL_LIST[]; // prefix, after, limit; gives id and summary
extern const char SQL_COUNT[];
extern const char SQL_TOUCH[]; // an array of ids

// Deletes some of what removed executors have left, and gives how much that was.
extern const char SQL_SWEEP[];
// A write that changes nothing.
extern const char SQL_TRY_WRITE[];

#endif
