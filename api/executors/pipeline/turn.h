// The one way in which requests reach an executor, whatever the store. The thread that owns a
// handle takes all the requests that wait for it, and in one turn:
//
//   1. catches up with the store;
//   2. serves each request: checks its conditions, applies its commands, renders its reply;
//   3. appends the new commands to the store, naming the version that it expects;
//   4. on success releases the replies and wakes watchers; otherwise rewinds, and tries again or
//      reports the failure.
//
// So no reply shows a change before it is durable. A turn starts on the thread that finds the
// handle free, and moves to another lane only for work that must not run where it is.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_TURN_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_TURN_H

#include "api/executors/pipeline/handle.h"

// For a thread on `lane` that has just become the owner. Runs turns here while it may, then gives
// up ownership or passes it on.
void take_turns(Handle *handle, WorkQueue lane);

// For the thread on which the store has finished a turn. It is spared like an HTTP thread.
void resume_turns(Handle *handle);

// For a new owner that must not run turns itself.
void schedule_turns(Handle *handle, WorkQueue lane);

#endif
