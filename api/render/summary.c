#include "api/json/writer.h"
#include "api/render/render.h"
#include "api/render/warnings.h"

static int64_t fate_count(const Summary *summary, EventType fate) {
    return summary->fates[(int)fate - FIRST_FATE];
}

static void put_stats(Text *out, const Summary *summary) {
    begin_object(out, "stats");
    put_int(out, "poolSize", summary->pool_size);
    put_int(out, "activeCount", summary->active_count);
    put_int(out, "queueSize", summary->queue_size);
    put_int(out, "largestPoolSize", summary->largest_pool_size);
    put_int(out, "largestQueueSize", summary->largest_queue_size);
    put_int(out, "submitted", summary->submitted);
    put_int(out, "completed", fate_count(summary, EVENT_COMPLETED));
    put_int(out, "interrupted", fate_count(summary, EVENT_INTERRUPTED));
    put_int(out, "rejected", fate_count(summary, EVENT_REJECTED));
    put_int(out, "discarded", fate_count(summary, EVENT_DISCARDED));
    put_int(out, "dropped", fate_count(summary, EVENT_DROPPED));
    put_int(out, "callerRan", fate_count(summary, EVENT_CALLER_RAN));
    put_int(out, "cancelled", fate_count(summary, EVENT_CANCELLED));
    put_int(out, "drained", fate_count(summary, EVENT_DRAINED));
    end_object(out);
}

void put_summary_members(Text *out, const char *id, const Summary *summary) {
    put_name(out, "id", id);
    put_int(out, "version", summary->version);
    put_int(out, "step", summary->step);
    put_int(out, "lastSeq", summary->last_seq);
    put_name(out, "state", coarse_state_name(summary->run_state));
    put_name(out, "runState", RUN_STATE_NAMES[summary->run_state]);
    put_int(out, "ctl", summary_ctl(summary));
    begin_object(out, "config");
    put_config_members(out, &summary->config);
    end_object(out);
    put_stats(out, summary);
    begin_array(out, "warnings");
    Warnings warnings = {.out = out};
    put_config_warnings(&warnings, &summary->config);
    if (summary->stranded) {
        put_no_threads_warning(&warnings);
    }
    end_array(out);
}

void put_summary(Text *out, const char *id, const Summary *summary) {
    begin_object(out, NULL);
    put_summary_members(out, id, summary);
    end_object(out);
}
