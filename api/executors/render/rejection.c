// Why a task was turned away. The sentence holds only numbers and task ids, so it needs no
// escaping.
#include "core/executor/rejection.h"

#include "api/base/json_writer.h"
#include "api/executors/render/render.h"

static void add_share(Buffer *out, int64_t used, int64_t limit) {
    buffer_add_int(out, used);
    buffer_add(out, " of ");
    buffer_add_int(out, limit);
}

static void add_cause(Buffer *out, const Rejection *rejection) {
    if (rejection->reason == REJECTION_SHUT_DOWN) {
        buffer_add(out, "The executor had been shut down");
        return;
    }
    if (rejection->reason == REJECTION_QUEUE_FULL) {
        buffer_add(out, "The queue");
    } else {
        buffer_add(out, "Every thread was busy (");
        add_share(out, rejection->occupancy->active_count, rejection->config->max_size);
        buffer_add(out, ") and the queue");
    }
    if (rejection->config->queue_capacity == QUEUE_HAND_OFF) {
        buffer_add(out, " is a hand-off, with no room");
        return;
    }
    buffer_add(out, " was full (");
    add_share(out, rejection->occupancy->queue_size, rejection->config->queue_capacity);
    buffer_add(out, ")");
}

static void add_effect(Buffer *out, const Rejection *rejection) {
    buffer_add(out, ", so ");
    if (rejection->effect == EVENT_DROPPED) {
        buffer_add(out, rejection->dropped_id);
        buffer_add(out, " was dropped to make room for ");
        buffer_add(out, rejection->submitted_id);
    } else if (rejection->effect == EVENT_CALLER_RAN) {
        buffer_add(out, "the caller ran the task");
    } else {
        buffer_add(out, "the task was ");
        buffer_add(out, rejection->effect == EVENT_REJECTED ? "rejected" : "discarded");
    }
}

void render_rejection(Buffer *out, const Executor *executor, uint32_t task) {
    Rejection rejection;
    if (!rejection_find(executor, task, &rejection)) {
        return;
    }
    json_begin_object(out, "rejection");
    json_write_name(out, "reason", REJECTION_REASON_NAMES[rejection.reason]);
    json_begin_value(out, "detail");
    buffer_add(out, "\"");
    add_cause(out, &rejection);
    add_effect(out, &rejection);
    buffer_add(out, ".\"");
    json_write_int(out, "poolSize", rejection.occupancy->pool_size);
    json_write_int(out, "activeCount", rejection.occupancy->active_count);
    json_write_int(out, "queueSize", rejection.occupancy->queue_size);
    json_write_int(out, "corePoolSize", rejection.config->core_size);
    json_write_int(out, "maximumPoolSize", rejection.config->max_size);
    json_write_int(out, "queueCapacity", rejection.config->queue_capacity);
    json_write_name(out, "rejectionPolicy", POLICY_NAMES[rejection.config->policy]);
    json_end_object(out);
}
