// Between an executor and its store: commands go out as rows of JSON, and come back by replay.
// Everything here is for the handle's owner, and may block when there is a store.
#ifndef STEPPOOL_API_PIPELINE_JOURNAL_H
#define STEPPOOL_API_PIPELINE_JOURNAL_H

#include "api/pipeline/handle.h"

typedef enum { SAVED, SAVE_CONFLICT, SAVE_FAILED } SaveResult;

// Brings the handle in line with the store: it may gain commands, a new executor, or none.
bool journal_catch_up(Handle *handle, Problem *problem);

// These two set the problem unless they return SAVED. Without a store there is nothing to write.

// Stores what the executor has gained since `durable`; all of it, if that was a free id.
SaveResult journal_save(Handle *handle, Revision durable, Problem *problem);
SaveResult journal_remove(Handle *handle, Problem *problem);

// Returns true for STORE_OK, and otherwise sets the problem that the status means.
bool check_store(const Service *service, StoreStatus status, Problem *problem);

#endif
