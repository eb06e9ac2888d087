#include "core/pool/event.h"

#include <string.h>

const char *const RUN_STATE_NAMES[] = {"RUNNING", "SHUTDOWN",   "STOP",
                                       "TIDYING", "TERMINATED", NULL};

const char *const EVENT_TYPE_NAMES[] = {
    "THREAD_ADDED", "STOPPING",   "REMOVED",   "QUEUED",  "STARTED",    "COMPLETED",
    "INTERRUPTED",  "REJECTED",   "DISCARDED", "DROPPED", "CALLER_RAN", "CANCELLED",
    "DRAINED",      "CONFIGURED", "RUN_STATE", "FAILED",  NULL,
};

int thread_compare(const ThreadId *a, const ThreadId *b) {
    if (a->name && b->name) {
        return strcmp(a->name, b->name);
    }
    return (a->number > b->number) - (a->number < b->number);
}
