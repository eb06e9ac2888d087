// The journal is an executor's commands as the store keeps them: rows of JSON. Writing renders the
// new commands. Reading replays the rows, and checks by a hash that they give the same events as
// before; if they do not, the handle is marked as broken.
//
// Everything here is for the handle's owner, and needs a store.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_JOURNAL_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_JOURNAL_H

#include "api/executors/pipeline/handle.h"

// What an executor has gained, ready for the store. Must not move.
typedef struct {
    PendingWrite pending;
    Account memory;
    Buffer strings;
    ARRAY(StoredRow) rows;
} JournalEntry;

// Takes what has come since `durable`; the whole executor, if that was a free id. Returns false
// when memory runs out. Free the entry either way.
bool journal_entry_init(JournalEntry *entry, const Handle *handle, Revision durable);
void journal_entry_free(JournalEntry *entry);

// Brings the handle in line with the store: it may gain commands, a new executor, or none. Blocks.
bool journal_catch_up(Handle *handle, Problem *problem);

// For an empty handle: learns the stored revision but replays nothing, which is enough to delete
// it. The handle then looks broken, until it is dropped. Blocks.
bool journal_read_head(Handle *handle, Problem *problem);

#endif
