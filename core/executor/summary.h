// A pool's metrics at one moment, as a plain value that can be kept or handed to another thread.
#ifndef STEPPOOL_CORE_EXECUTOR_SUMMARY_H
#define STEPPOOL_CORE_EXECUTOR_SUMMARY_H

#include "core/pool/pool.h"

// The event types from COMPLETED to DRAINED are the ways in which a task can end, but for FAILED.
enum { FIRST_END_EVENT = EVENT_COMPLETED, END_EVENT_COUNT = EVENT_DRAINED - EVENT_COMPLETED + 1 };

typedef struct {
    Config config;
    int64_t version;
    int64_t step;
    int64_t last_seq;
    RunState run_state;
    bool stranded;
    // A history has fewer than 2^32 events, which bounds all of these.
    uint32_t pool_size;
    uint32_t active_count;
    uint32_t queue_size;
    uint32_t largest_pool_size;
    uint32_t largest_queue_size;
    uint32_t submitted;
    uint32_t ends[END_EVENT_COUNT];
    uint32_t failed;
} Summary;

Summary summary_of(const Pool *pool, int64_t version);

// The JDK's control word: the run state in the top three bits, and the thread count below them.
int32_t summary_ctl(const Summary *summary);

// The three-valued view of the run state: RUNNING, SHUTTING_DOWN or TERMINATED.
const char *summary_state_name(RunState run_state);

#endif
