// Where executors are kept. A store holds text that it does not interpret: for each executor a
// head, and rows of commands.
//
// Every function is thread-safe, and all but is_healthy and begin_write may block. Nothing that a
// function reports as done may be lost afterwards, and no read shows a change before that. Strings
// that a store passes to a callback last only for that call, and a callback does not call the
// store.
#ifndef STEPPOOL_API_EXECUTORS_STORE_H
#define STEPPOOL_API_EXECUTORS_STORE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    STORE_OK,
    STORE_ABSENT,   // read: there is no such executor
    STORE_CONFLICT, // write: the executor is not as expected, and nothing was changed
    STORE_FULL,     // create: there are too many executors
    STORE_FAILED,   // nothing was changed
    STORE_UNKNOWN,  // the commit may or may not have happened
} StoreStatus;

// One version of one executor. The incarnation is random, above 0, and tells apart executors that
// have had the same id.
typedef struct {
    const char *id;
    int64_t incarnation;
    int64_t version;
} Revision;

typedef struct {
    int64_t incarnation;
    int64_t version;
    int rules_version;
    const char *config; // a JSON object: the config at creation
    int64_t epoch;      // changes whenever a shared store may have gone back to an earlier state
} StoredHead;

// The commands after the row before, up to `version`.
typedef struct {
    int64_t version;
    int64_t hash;         // of the executor's events so far; 0 in all but a write's last row
    const char *commands; // a JSON array, of at most 1,000
} StoredRow;

typedef struct {
    Revision expected; // for a creation, the new incarnation at version 0
    const StoredRow *rows;
    size_t row_count;    // 0 only in a creation
    const char *summary; // a JSON object, for lists; it replaces the one before

    // For a creation only; `config` is NULL otherwise.
    const char *config;
    int rules_version;
    int64_t max_executors;
} StoreWrite;

// A write that nobody waits for. It, and all that it points to, must last until `done` is called.
typedef struct PendingWrite {
    StoreWrite write;
    // Runs on the store's thread and holds up the next commit, so it must not block. It may begin
    // another write.
    void (*done)(struct PendingWrite *self, StoreStatus status);
} PendingWrite;

// A callback returns false to end the read early, which still counts as STORE_OK.
typedef struct StoreReader {
    bool (*head)(struct StoreReader *self, const StoredHead *head);
    bool (*row)(struct StoreReader *self, const StoredRow *row);
} StoreReader;

typedef struct {
    const char *prefix; // "" for all; plain bytes, with no wildcards
    const char *after;  // "" to begin at the first
    size_t limit;
} IdRange;

// `summary` is NULL except in a list.
typedef struct StoreVisitor {
    void (*visit)(struct StoreVisitor *self, const char *id, const char *summary);
} StoreVisitor;

typedef struct Store Store;
struct Store {
    // Whether other processes write to it too, so that each transaction must catch up first.
    bool is_shared;
    atomic_uint_fast64_t commits;

    // Gives the head and then, in order and up to the head's version, the rows that `known` lacks:
    // those above its version, or all of them if the incarnation differs.
    StoreStatus (*read)(Store *self, Revision known, StoreReader *reader);

    // Creates or appends, all or nothing, and counts as a touch.
    StoreStatus (*write)(Store *self, const StoreWrite *write);
    // As write, but it never blocks, which spares each executor in a group commit a sleeping
    // thread. False means no memory, and that nothing was begun. NULL if the store cannot do this.
    bool (*begin_write)(Store *self, PendingWrite *pending);

    // For a shared store; NULL otherwise. Makes other processes' changes to this executor wait
    // until the calling thread writes or unlocks, or for a second or two. Meanwhile the thread may
    // only read and append. It is only a help against losing races: writes still name their
    // version, and a lock that cannot be had is no error.
    void (*lock)(Store *self, const char *id);
    void (*unlock)(Store *self);

    StoreStatus (*remove)(Store *self, Revision expected);
    // All or nothing. Visits each id that went, once that is durable.
    StoreStatus (*remove_prefix)(Store *self, const char *prefix, StoreVisitor *removed);

    // Visits executors in the byte order of their ids.
    StoreStatus (*list)(Store *self, IdRange range, StoreVisitor *visitor);
    StoreStatus (*count)(Store *self, int64_t *count);

    // Marks executors as used now, by the store's own wall clock. Unknown ids are ignored.
    StoreStatus (*touch)(Store *self, const char *const *ids, size_t count);
    // As remove_prefix, for executors that nothing has touched for that long.
    StoreStatus (*remove_idle)(Store *self, int64_t idle_millis, StoreVisitor *removed);

    // For a shared store; NULL otherwise. From now until close, the store's own thread visits each
    // id that another process has written or removed, and NULL whenever it may have missed some.
    void (*subscribe)(Store *self, StoreVisitor *changed);

    // Called about once a second: for upkeep, and for a failed store to find that it works again.
    void (*probe)(Store *self);
    bool (*is_healthy)(Store *self);

    // No other call may be under way. Writes that have begun are finished first.
    void (*close)(Store *self);
};

#endif
