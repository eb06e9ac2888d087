#include "core/sim/run.h"

#include <string.h>

#include "core/base/minmax.h"

int64_t run_lost(const RunResult *result) {
    const uint32_t *events = result->counters.events;
    return events[EVENT_REJECTED] + events[EVENT_DISCARDED] + events[EVENT_DROPPED];
}

double run_lost_fraction(const RunResult *result) {
    return (double)run_lost(result) / (double)result->counters.submitted;
}

int64_t run_reachable_size(const RunResult *result) {
    Config config = result->setup.run_config.config;
    if (config.queue_capacity >= result->demand.tasks) {
        config.queue_capacity = QUEUE_UNBOUNDED;
    }
    return config_reachable_size(&config);
}

bool run_is_overloaded(const RunResult *result) {
    return demand_overloads(&result->demand, run_reachable_size(result));
}

bool run_ends_early(const RunResult *result) {
    enum { DURATIONS_TO_SETTLE = 10 };
    const Demand *demand = &result->demand;
    int64_t threads = run_reachable_size(result);
    bool is_brief = demand->span_micros > 0 && (MicrosSum)demand->span_micros * demand->tasks <
                                                   DURATIONS_TO_SETTLE * demand->duration_micros;
    return is_brief || (demand->peak_concurrency <= threads &&
                        demand_lasting_threads(demand) > (double)threads);
}

// The minimum values stop a very small wait or loss from counting as a spike.
bool run_hides_spike(const RunResult *result) {
    const Minute *worst = &result->worst_minute;
    double p99_millis = (double)result->wait.p99_micros / 1000;
    return histogram_mean_millis(worst->wait_micros, worst->started) > fmax(2 * p99_millis, 1) ||
           minute_lost_fraction(worst) > fmax(10 * run_lost_fraction(result), 0.01);
}

// A wait counts as long from a millisecond and a tenth of a mean task. If the pool did reach its
// maximum, the wait must also be far more than its longest queue would cost at that size.
bool run_queues_before_growing(const RunResult *result) {
    const Config *config = &result->setup.run_config.config;
    if (config->model != MODEL_JDK || run_reachable_size(result) <= max_of(config->core_size, 1)) {
        return false;
    }
    double tasks = 0.1;
    if (result->counters.largest_pool_size == config->max_size) {
        tasks = 2 * (1 + (double)result->counters.largest_queue_size / (double)config->max_size);
    }
    double task_millis =
        histogram_mean_millis(result->demand.duration_micros, result->demand.tasks);
    const Minute *worst = &result->worst_minute;
    double wait_millis = fmax((double)result->wait.p99_micros / 1000,
                              histogram_mean_millis(worst->wait_micros, worst->started));
    return wait_millis > fmax(tasks * task_millis, 1);
}

static Bucket *bucket_at(const Run *run, int64_t micros) {
    return &run->setup.timeline.buckets[micros / run->setup.timeline.bucket_micros];
}

static void count_starts(Run *run) {
    for (const Start *start = run->starts; start < run->starts + run->start_count; start++) {
        int64_t wait = start->start_micros - start->arrival_micros;
        histogram_add(&run->waits, wait);
        histogram_add(&run->responses, wait + start->duration_micros);
        Minute *minute = worst_minute_find(&run->minutes, start->arrival_micros);
        minute->started++;
        minute->wait_micros += wait;
        minute->max_wait_micros = max_of(minute->max_wait_micros, wait);
        if (run->setup.timeline.count > 0) {
            Bucket *bucket = bucket_at(run, start->arrival_micros);
            bucket->max_wait_micros = max_of(bucket->max_wait_micros, wait);
        }
    }
    run->start_count = 0;
}

static void count_loss(Run *run, const Event *event) {
    run->dropped_wait_micros += event->step - event->task.key;
    worst_minute_find(&run->minutes, event->task.key)->lost++;
    if (run->setup.timeline.count > 0) {
        bucket_at(run, event->task.key)->losses++;
    }
}

// The starts before it come first, because WorstMinute relies on the order.
__attribute__((noinline)) static void count_event(Run *run, const Event *event) {
    count_starts(run);
    switch (event->type) {
    case EVENT_REJECTED:
    case EVENT_DISCARDED:
    case EVENT_DROPPED:
        count_loss(run, event);
        break;
    case EVENT_CALLER_RAN:
        run->minutes.current.caller_ran++;
        break;
    case EVENT_THREAD_ADDED:
        run->thread_micros -= event->step;
        break;
    case EVENT_REMOVED:
        run->thread_micros += event->step;
        break;
    default:
        break;
    }
}

// A task's key is its arrival time. Every task that starts also ends, so only starts are recorded.
static void note_event(void *context, const Event *event) {
    Run *run = context;
    if (event->type == EVENT_STARTED) {
        run->starts[run->start_count++] =
            (Start){event->task.key, event->task.duration_steps, event->step};
    }
    if (event->type != EVENT_STARTED || run->start_count == COUNT_OF(run->starts)) {
        count_event(run, event);
    }
}

bool run_init(Run *run, const Workload *workload, const RunSetup *setup, Allocator *allocator) {
    const Config *config = &setup->run_config.config;
    memset(run, 0, sizeof *run);
    run->setup = *setup;
    run->meter.allocator = run->minutes.allocator = allocator;
    run->meter.concurrency_cap = config_reachable_size(config);
    run->waits.limit_micros = setup->wait_limit_micros;
    run->responses.limit_micros = setup->response_limit_micros;
    task_source_open(&run->source, workload, setup->run_config.scale);
    EventSink sink = {note_event, run, .unwanted = 1U << EVENT_QUEUED | 1U << EVENT_COMPLETED};
    return pool_init(&run->pool, config, allocator, sink);
}

void run_destroy(Run *run) {
    pool_destroy(&run->pool);
    demand_meter_destroy(&run->meter);
    worst_minute_destroy(&run->minutes);
}

// Only a submit raises these, so looking after each one and at each bucket's start misses no peak.
static void note_levels(const Pool *pool, Bucket *bucket) {
    bucket->peak_threads = (int32_t)max_of(bucket->peak_threads, pool->workers.size);
    bucket->peak_busy_threads =
        (int32_t)max_of(bucket->peak_busy_threads, (int64_t)pool->workers.busy.count);
    bucket->peak_queue = (int32_t)max_of(bucket->peak_queue, (int64_t)pool->queue.size);
}

static inline void step_to(Run *run, int64_t micros) {
    const Timeline *timeline = &run->setup.timeline;
    Pool *pool = &run->pool;
    while (run->buckets_begun < timeline->count &&
           run->buckets_begun * timeline->bucket_micros <= micros) {
        pool_step(pool, run->buckets_begun * timeline->bucket_micros - pool->now, UNTIL_NONE);
        note_levels(pool, &timeline->buckets[run->buckets_begun++]);
    }
    pool_step(pool, micros - pool->now, UNTIL_NONE);
}

static bool arrive(Run *run, const TimedTask *task) {
    step_to(run, task->at_micros);
    if (worst_minute_is_over(&run->minutes, task->at_micros)) {
        count_starts(run);
        if (!worst_minute_advance(&run->minutes, task->at_micros)) {
            return false;
        }
    }
    run->minutes.current.arrivals++;
    if (!pool_submit(&run->pool,
                     &(Task){.key = task->at_micros, .duration_steps = task->duration_micros})) {
        return false;
    }
    if (run->setup.timeline.count > 0) {
        Bucket *bucket = &run->setup.timeline.buckets[run->buckets_begun - 1];
        bucket->arrivals++;
        note_levels(&run->pool, bucket);
    }
    return true;
}

static bool submit_batch(Run *run) {
    TimedTask batch[BATCH_TASKS];
    size_t count = task_source_read(&run->source, batch);
    for (size_t i = 0; i < count; i++) {
        if (!arrive(run, &batch[i])) {
            return false;
        }
    }
    if (count == 0) {
        return true;
    }
    return demand_meter_add(&run->meter, batch, count);
}

static SimStatus drain_slice(Run *run) {
    const Pool *pool = &run->pool;
    int64_t pause_at = pool->counters.events[EVENT_COMPLETED] + SLICE_BATCHES * BATCH_TASKS;
    while (pool->workers.busy.count > 0) {
        int64_t due = timers_next_due(&pool->workers.busy);
        if (due > MAX_CLOCK_MICROS) {
            return SIM_BACKLOG_TOO_LARGE;
        }
        if (pool->counters.events[EVENT_COMPLETED] >= pause_at) {
            return SIM_UNFINISHED;
        }
        step_to(run, due);
    }
    return SIM_FINISHED;
}

// Both are upper bounds, and no wait is longer than its response, so this only gets closer.
static Percentiles at_most(Percentiles wait, const Percentiles *response) {
    wait.p50_micros = min_of(wait.p50_micros, response->p50_micros);
    wait.p90_micros = min_of(wait.p90_micros, response->p90_micros);
    wait.p99_micros = min_of(wait.p99_micros, response->p99_micros);
    wait.p999_micros = min_of(wait.p999_micros, response->p999_micros);
    return wait;
}

// The time that the queue and the threads were occupied is the sum of what each task spent there.
static RunResult conclude(Run *run) {
    count_starts(run);
    const Pool *pool = &run->pool;
    int64_t completed = pool->counters.events[EVENT_COMPLETED];
    double live_micros = (double)(run->thread_micros + (MicrosSum)pool->workers.size * pool->now);
    double busy_micros = (double)(run->responses.total_micros - run->waits.total_micros);
    double queued_micros = (double)(run->waits.total_micros + run->dropped_wait_micros);
    Percentiles response = histogram_percentiles(&run->responses, completed);
    return (RunResult){
        .setup = run->setup,
        .demand = run->meter.demand,
        .counters = pool->counters,
        .wait = at_most(histogram_percentiles(&run->waits, completed), &response),
        .response = response,
        .worst_minute = worst_minute_result(&run->minutes),
        .end_micros = pool->now,
        .mean_pool_size = live_micros / (double)pool->now,
        .mean_queue_size = queued_micros / (double)pool->now,
        .utilization = busy_micros / live_micros,
    };
}

SimStatus run_advance(Run *run, RunResult *result) {
    for (int i = 0; i < SLICE_BATCHES && run->source.status == SIM_UNFINISHED; i++) {
        if (!submit_batch(run)) {
            return SIM_OUT_OF_MEMORY;
        }
    }
    SimStatus status = run->source.status == SIM_FINISHED ? drain_slice(run) : run->source.status;
    if (status == SIM_FINISHED) {
        *result = conclude(run);
    }
    return status;
}

double run_progress(const Run *run) {
    double queued = (double)run->pool.queue.size / fmax((double)run->source.produced, 1);
    return task_source_progress(&run->source) * (1 - queued / 2);
}
