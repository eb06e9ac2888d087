// A Store in memory, for one thread, that fails on request. Several nodes may share it.
#ifndef STEPPOOL_TESTS_API_FAKE_STORE_H
#define STEPPOOL_TESTS_API_FAKE_STORE_H

#include "api/executors/store.h"

enum { FAKE_STORE_ROOM = 16 };

typedef struct {
    Revision revision;
    int rules_version;
    char *config;
    char *summary;
    StoredRow *rows;
    size_t row_count;
} FakeRecord;

// What befalls a write or a removal.
typedef enum {
    INJECT_NOTHING,
    INJECT_FAILURE,
    INJECT_UNKNOWN_AND_LOST,
    INJECT_UNKNOWN_AND_KEPT,
    INJECT_CONFLICT,
} Injection;

typedef struct FakeStore {
    Store store;
    FakeRecord records[FAKE_STORE_ROOM]; // by id
    size_t count;
    Injection injection; // for the next change only
    bool fails_reads;
    PendingWrite *pending; // begun, once fake_store_defer_writes has been called
    // Optional: called as each change begins. It may use the store.
    void (*before_change)(struct FakeStore *self);
} FakeStore;

void fake_store_init(FakeStore *fake, bool is_shared);
void fake_store_destroy(FakeStore *fake);

// From now on a write, of one executor at a time, waits until the test finishes it.
void fake_store_defer_writes(FakeStore *fake);
void fake_store_finish_write(FakeStore *fake);

// NULL when there is none.
FakeRecord *fake_store_find(FakeStore *fake, const char *id);

#endif
