#include "core/executor/summary.h"

enum { CTL_COUNT_BITS = 29 };

Summary summary_of(const Pool *pool, int64_t version) {
    Summary summary = {
        .config = pool->config,
        .version = version,
        .step = pool->now,
        .last_seq = pool->counters.event_count,
        .run_state = pool->run_state,
        .stranded = pool_is_stranded(pool),
        .pool_size = (uint32_t)pool->workers.size,
        .active_count = (uint32_t)workers_active_count(&pool->workers),
        .queue_size = (uint32_t)pool->queue.size,
        .largest_pool_size = (uint32_t)pool->counters.largest_pool_size,
        .largest_queue_size = (uint32_t)pool->counters.largest_queue_size,
        .submitted = (uint32_t)pool->counters.submitted,
        .failed = pool->counters.events[EVENT_FAILED],
    };
    for (int fate = 0; fate < END_EVENT_COUNT; fate++) {
        summary.ends[fate] = pool->counters.events[FIRST_END_EVENT + fate];
    }
    return summary;
}

int32_t summary_ctl(const Summary *summary) {
    int32_t state_bits = (int32_t)summary->run_state - RUN_SHUTDOWN; // RUNNING is -1
    return state_bits * (1 << CTL_COUNT_BITS) + (int32_t)summary->pool_size;
}

const char *summary_state_name(RunState run_state) {
    bool in_between = run_state != RUN_RUNNING && run_state != RUN_TERMINATED;
    return in_between ? "SHUTTING_DOWN" : RUN_STATE_NAMES[run_state];
}
