// The handle table. Its one mutex guards look-up, insertion and removal only, and is taken before
// any handle's. Handles are counted, so deleting an executor during a request is safe.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_TABLE_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_TABLE_H

#include <bsd/sys/tree.h>
#include <pthread.h>

#include "api/executors/store.h"
#include "api/routes/request.h"

RB_HEAD(HandleTree, Handle);

typedef struct {
    pthread_mutex_t mutex;
    struct HandleTree by_id;
    Account memory; // for the handles themselves
} HandleTable;

void table_init(HandleTable *table, Budget *budget);
// No references may be left.
void table_destroy(HandleTable *table);

// Each of these two returns a new reference, or NULL.

// The handle for this id, which is made, empty, if there is none. NULL means no memory.
Handle *table_acquire(Service *service, const char *id);
Handle *table_find(HandleTable *table, const char *id);

// Adds to a reference that the caller holds.
void handle_retain(Handle *handle);
// A handle that holds nothing leaves the table with its last reference.
void handle_release(Handle *handle);

#define EVERY_ID ((IdRange){"", "", SIZE_MAX})

// Calls `visit` on each handle in the range, with a reference but no mutex held, until it has
// returned true `range.limit` times.
void table_walk(HandleTable *table, IdRange range, bool (*visit)(Handle *handle, void *context),
                void *context);

#endif
