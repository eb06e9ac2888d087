#include "core/pool/command.h"

#include <stddef.h>

const char *const OP_NAMES[] = {
    "addThread",   "shutdownThread",      "submitTask", "cancelTask",   "step", "shutdown",
    "shutdownNow", "prestartCoreThreads", "configure",  "completeTask", NULL,
};

const char *const UNTIL_NAMES[] = {"EVENT", "IDLE", "TERMINATED", NULL};

const char *const REFUSAL_NAMES[] = {
    "NONE",
    "SHUTDOWN_STARTED",
    "NAME_IN_USE",
    "POOL_FULL",
    "NO_SUCH_THREAD",
    "ALREADY_STOPPING",
    "QUEUE_STRANDED",
    "NOT_QUEUED",
    "NOT_RUNNING",
    "ALREADY_ENDING",
    NULL,
};

const char *const STOP_REASON_NAMES[] = {"EVENT",   "IDLE",     "TERMINATED", "STEPS",
                                         "STALLED", "DEADLOCK", NULL};

bool model_has_op(Model model, Op op) {
    switch (op) {
    case OP_ADD_THREAD:
    case OP_SHUTDOWN_THREAD:
        return model == MODEL_MANUAL;
    case OP_PRESTART:
        return model != MODEL_MANUAL;
    default:
        return true;
    }
}
