// The second half of a turn: making its changes durable, and then letting its replies go.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_COMMIT_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_COMMIT_H

#include "api/executors/pipeline/handle.h"

// What a turn has done so far, and how to undo it.
typedef struct {
    Handle *handle;
    struct RequestList served;
    Revision durable; // what the store holds
    HistoryMark durable_mark;
    bool deletes;
} Turn;

// Returns true if the turn is over and the caller still owns the handle. Otherwise the store has
// taken the turn along, ownership and all, and calls resume_turns when it has ended.
bool commit_turn(Turn *turn);

#endif
