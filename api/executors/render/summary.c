#include "api/base/json_writer.h"
#include "api/executors/render/render.h"
#include "api/executors/render/warnings.h"

static int64_t fate_count(const Summary *summary, EventType fate) {
    return summary->ends[(int)fate - FIRST_END_EVENT];
}

static void put_stats(Buffer *out, const Summary *summary) {
    json_begin_object(out, "stats");
    json_write_int(out, "poolSize", summary->pool_size);
    json_write_int(out, "activeCount", summary->active_count);
    json_write_int(out, "queueSize", summary->queue_size);
    json_write_int(out, "largestPoolSize", summary->largest_pool_size);
    json_write_int(out, "largestQueueSize", summary->largest_queue_size);
    json_write_int(out, "submitted", summary->submitted);
    json_write_int(out, "completed", fate_count(summary, EVENT_COMPLETED));
    json_write_int(out, "interrupted", fate_count(summary, EVENT_INTERRUPTED));
    json_write_int(out, "rejected", fate_count(summary, EVENT_REJECTED));
    json_write_int(out, "discarded", fate_count(summary, EVENT_DISCARDED));
    json_write_int(out, "dropped", fate_count(summary, EVENT_DROPPED));
    json_write_int(out, "callerRan", fate_count(summary, EVENT_CALLER_RAN));
    json_write_int(out, "cancelled", fate_count(summary, EVENT_CANCELLED));
    json_write_int(out, "drained", fate_count(summary, EVENT_DRAINED));
    json_end_object(out);
}

void put_summary_members(Buffer *out, const char *id, const Summary *summary) {
    json_write_name(out, "id", id);
    json_write_int(out, "version", summary->version);
    json_write_int(out, "step", summary->step);
    json_write_int(out, "lastSeq", summary->last_seq);
    json_write_name(out, "state", summary_state_name(summary->run_state));
    json_write_name(out, "runState", RUN_STATE_NAMES[summary->run_state]);
    json_write_int(out, "ctl", summary_ctl(summary));
    json_begin_object(out, "config");
    put_config_members(out, &summary->config);
    json_end_object(out);
    put_stats(out, summary);
    render_summary_warnings(out, summary);
}

void put_summary(Buffer *out, const char *id, const Summary *summary) {
    json_begin_object(out, NULL);
    put_summary_members(out, id, summary);
    json_end_object(out);
}
