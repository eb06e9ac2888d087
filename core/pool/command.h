// What goes into a pool. A route, a batch entry, an exported script and a stored row all hold this
// one kind of command.
#ifndef STEPPOOL_CORE_POOL_COMMAND_H
#define STEPPOOL_CORE_POOL_COMMAND_H

#include <stddef.h>

#include "core/pool/config.h"

typedef enum {
    OP_ADD_THREAD,
    OP_SHUTDOWN_THREAD,
    OP_SUBMIT_TASK,
    OP_CANCEL_TASK,
    OP_STEP,
    OP_SHUTDOWN,
    OP_SHUTDOWN_NOW,
    OP_PRESTART,
    OP_CONFIGURE,
    OP_COMPLETE_TASK,
} Op;

typedef enum { UNTIL_EVENT, UNTIL_IDLE, UNTIL_TERMINATED, UNTIL_NONE } Until;

// Task ids, borrowed in whatever form their owner has them.
typedef struct {
    size_t count;
    const void *source;
    const char *(*id_at)(const void *source, size_t index);
} IdList;

static inline const char *id_list_at(const IdList *list, size_t index) {
    return list->id_at(list->source, index);
}

typedef struct {
    Op op;
    const char *name; // a thread name or a task id, borrowed; if NULL, a submit generates an id
    union {
        struct {                    // OP_SUBMIT_TASK
            int64_t duration_steps; // or TASK_OPEN
            bool interruptible;
            IdList waits_for; // for an executor; a pool knows nothing of waits
        };
        struct { // OP_STEP; with `until`, `steps` is a cap
            int64_t steps;
            Until until;
        };
        ConfigPatch patch; // OP_CONFIGURE
        bool failed;       // OP_COMPLETE_TASK
    };
} Command;

// Why a command's result is false.
typedef enum {
    REFUSAL_NONE,
    REFUSAL_SHUTDOWN_STARTED,
    REFUSAL_NAME_IN_USE,
    REFUSAL_POOL_FULL,
    REFUSAL_NO_SUCH_THREAD,
    REFUSAL_ALREADY_STOPPING,
    REFUSAL_QUEUE_STRANDED,
    REFUSAL_NOT_QUEUED,
    REFUSAL_NOT_RUNNING,
    REFUSAL_ALREADY_ENDING,
} Refusal;

// Why stepping stopped. The first three say that the Until of the same value holds. Only an
// executor can tell that a stall is a deadlock.
typedef enum {
    STOP_EVENT,
    STOP_IDLE,
    STOP_TERMINATED,
    STOP_STEPS,
    STOP_STALLED,
    STOP_DEADLOCK
} StopReason;

// The part of a command's result that its events do not tell.
typedef struct {
    Refusal refusal;
    StopReason stop_reason;
} Outcome;

extern const char *const OP_NAMES[];
extern const char *const UNTIL_NAMES[];
extern const char *const REFUSAL_NAMES[];
extern const char *const STOP_REASON_NAMES[];

bool model_has_op(Model model, Op op);

#endif
