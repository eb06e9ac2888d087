#include "api/base/json_writer.h"
#include "api/executors/render/render.h"

static int64_t end_count(const Summary *summary, EventType end) {
    return summary->ends[(int)end - FIRST_END_EVENT];
}

static void render_stats(Buffer *out, const Summary *summary) {
    json_begin_object(out, "stats");
    json_write_int(out, "poolSize", summary->pool_size);
    json_write_int(out, "activeCount", summary->active_count);
    json_write_int(out, "queueSize", summary->queue_size);
    json_write_int(out, "largestPoolSize", summary->largest_pool_size);
    json_write_int(out, "largestQueueSize", summary->largest_queue_size);
    json_write_int(out, "submitted", summary->submitted);
    json_write_int(out, "completed", end_count(summary, EVENT_COMPLETED));
    if (summary->failed > 0) {
        json_write_int(out, "failed", summary->failed);
    }
    json_write_int(out, "interrupted", end_count(summary, EVENT_INTERRUPTED));
    json_write_int(out, "rejected", end_count(summary, EVENT_REJECTED));
    json_write_int(out, "discarded", end_count(summary, EVENT_DISCARDED));
    json_write_int(out, "dropped", end_count(summary, EVENT_DROPPED));
    json_write_int(out, "callerRan", end_count(summary, EVENT_CALLER_RAN));
    json_write_int(out, "cancelled", end_count(summary, EVENT_CANCELLED));
    json_write_int(out, "drained", end_count(summary, EVENT_DRAINED));
    json_end_object(out);
}

void render_summary_figures(Buffer *out, const char *id, const Summary *summary) {
    json_write_name(out, "id", id);
    json_write_int(out, "version", summary->version);
    json_write_int(out, "step", summary->step);
    json_write_int(out, "lastSeq", summary->last_seq);
    json_write_name(out, "state", summary_state_name(summary->run_state));
    json_write_name(out, "runState", RUN_STATE_NAMES[summary->run_state]);
    json_write_int(out, "ctl", summary_ctl(summary));
    json_begin_object(out, "config");
    render_config_members(out, &summary->config);
    json_end_object(out);
    render_stats(out, summary);
}

void render_summary_members(Buffer *out, const char *id, const Summary *summary) {
    render_summary_figures(out, id, summary);
    render_summary_warnings(out, summary);
}

void render_summary(Buffer *out, const char *id, const Summary *summary) {
    json_begin_object(out, NULL);
    render_summary_members(out, id, summary);
    json_end_object(out);
}
