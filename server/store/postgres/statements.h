// Each call of the store is one statement, and so one round trip and one transaction.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_STATEMENTS_H
#define STEPPOOL_SERVER_STORE_POSTGRES_STATEMENTS_H

// These four begin with a revision: id, incarnation, version.

// Gives the head (incarnation, version, rules_version, config) and then a page of rows (hash,
// version, NULL, commands), or nothing.
extern const char SQL_READ[];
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
