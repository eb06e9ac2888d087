// A run's shortcuts against the long way: the same pool, looked at in every unit of time, with a
// record for every task.
#include <stdlib.h>

#include "tests/core/sim/studies.h"
#include "tests/support/failing_allocator.h"
#include "tests/support/suite.h"

enum { ROOM = 2 * BATCH_TASKS + 50, UNIT = 5000001, BUCKETS = 7, LOST = -1, CALLER = -2 };

typedef struct {
    Recording recording;
    int64_t waits[ROOM]; // or LOST, or CALLER
    int64_t peak_concurrency;
    int64_t end;
    int64_t thread_time;
    int64_t busy_time;
    int64_t queue_time;
    Bucket buckets[BUCKETS];
} Ledger;

static void enter_fate(void *context, const Event *event) {
    Ledger *ledger = context;
    int64_t *wait = &ledger->waits[event->task.key];
    if (event->type == EVENT_STARTED) {
        *wait = event->step - ledger->recording.tasks[event->task.key].at_micros;
    } else if (event->type == EVENT_CALLER_RAN) {
        *wait = CALLER;
    } else if (event->type >= EVENT_REJECTED && event->type <= EVENT_DROPPED) {
        *wait = LOST;
    }
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void enter_levels(Ledger *ledger, const Pool *pool, int64_t bucket_micros) {
    int64_t busy = (int64_t)pool->workers.busy.count;
    ledger->end += UNIT;
    ledger->thread_time += pool->workers.size * UNIT;
    ledger->busy_time += busy * UNIT;
    ledger->queue_time += (int64_t)pool->queue.size * UNIT;
    for (int64_t i = pool->now / bucket_micros; i <= (ledger->end - 1) / bucket_micros; i++) {
        Bucket *bucket = &ledger->buckets[i];
        bucket->peak_threads = (int32_t)greater(bucket->peak_threads, pool->workers.size);
        bucket->peak_busy_threads = (int32_t)greater(bucket->peak_busy_threads, busy);
        bucket->peak_queue = (int32_t)greater(bucket->peak_queue, (int64_t)pool->queue.size);
    }
}

static void enter_tasks(Ledger *ledger, int64_t bucket_micros) {
    const TimedTask *tasks = ledger->recording.tasks;
    for (size_t i = 0; i < ledger->recording.count; i++) {
        Bucket *bucket = &ledger->buckets[tasks[i].at_micros / bucket_micros];
        bucket->arrivals++;
        bucket->losses += ledger->waits[i] == LOST;
        bucket->max_wait_micros = greater(bucket->max_wait_micros, ledger->waits[i]);
        int64_t running = 0;
        for (size_t j = 0; j <= i; j++) {
            running += tasks[j].at_micros + tasks[j].duration_micros > tasks[i].at_micros;
        }
        ledger->peak_concurrency = greater(ledger->peak_concurrency, running);
    }
}

static void keep_ledger(Ledger *ledger, const Config *config, int64_t bucket_micros) {
    Allocator allocator = allocator_system();
    const TimedTask *tasks = ledger->recording.tasks;
    Pool pool;
    ck_assert(pool_init(&pool, config, &allocator, (EventSink){enter_fate, .context = ledger}));
    for (size_t next = 0; next < ledger->recording.count || pool.workers.busy.count > 0;) {
        for (; next < ledger->recording.count && tasks[next].at_micros == pool.now; next++) {
            pool_submit(&pool, &(Task){.key = (int64_t)next,
                                       .duration_steps = tasks[next].duration_micros});
        }
        enter_levels(ledger, &pool, bucket_micros);
        pool_step(&pool, UNIT, UNTIL_NONE);
    }
    pool_destroy(&pool);
    enter_tasks(ledger, bucket_micros);
}

static int compare_times(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void check_spread(const Ledger *ledger, const Percentiles *spread, bool with_durations) {
    int64_t times[ROOM];
    size_t count = 0;
    int64_t total = 0;
    for (size_t i = 0; i < ledger->recording.count; i++) {
        if (ledger->waits[i] >= 0) {
            int64_t duration = ledger->recording.tasks[i].duration_micros;
            total += times[count++] = ledger->waits[i] + (with_durations ? duration : 0);
        }
    }
    qsort(times, count, sizeof *times, compare_times);
    const int64_t found[] = {spread->p50_micros, spread->p90_micros, spread->p99_micros,
                             spread->p999_micros};
    const size_t per_mille[] = {500, 900, 990, 999};
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        int64_t exact = times[(count * per_mille[i] + 999) / 1000 - 1];
        ck_assert(found[i] >= exact && found[i] <= exact + exact / 128);
    }
    ck_assert_int_eq(spread->max_micros, times[count - 1]);
    ck_assert_double_eq_tol(spread->mean_millis, (double)total / (double)count / 1000, 1e-6);
}

static Minute tally_minute(const Ledger *ledger, int64_t start) {
    Minute minute = {.start_micros = start};
    for (size_t i = 0; i < ledger->recording.count; i++) {
        if (ledger->recording.tasks[i].at_micros / MINUTE_MICROS == start / MINUTE_MICROS) {
            minute.arrivals++;
            minute.lost += ledger->waits[i] == LOST;
            minute.started += ledger->waits[i] >= 0;
            minute.wait_micros += greater(ledger->waits[i], 0);
            minute.max_wait_micros = greater(minute.max_wait_micros, ledger->waits[i]);
        }
    }
    return minute;
}

static void check_worst_minute(const Ledger *ledger, const Minute *found) {
    Minute worst = tally_minute(ledger, 0);
    for (int64_t start = MINUTE_MICROS; start < ledger->end; start += MINUTE_MICROS) {
        Minute minute = tally_minute(ledger, start);
        int64_t more_lost = minute.lost * worst.arrivals - worst.lost * minute.arrivals;
        bool waits_longer = histogram_mean_millis(minute.wait_micros, minute.started) >
                            histogram_mean_millis(worst.wait_micros, worst.started);
        worst = more_lost > 0 || (more_lost == 0 && waits_longer) ? minute : worst;
    }
    ck_assert_int_eq(found->start_micros, worst.start_micros);
    ck_assert_int_eq(found->max_wait_micros, worst.max_wait_micros);
    ck_assert(found->wait_micros == worst.wait_micros && found->started == worst.started);
    ck_assert(found->lost == worst.lost && found->arrivals == worst.arrivals);
}

static void check_timeline(const Ledger *ledger, const Timeline *timeline) {
    for (size_t i = 0; i < BUCKETS; i++) {
        const Bucket *found = &timeline->buckets[i];
        const Bucket *expected = &ledger->buckets[i];
        ck_assert(found->arrivals == expected->arrivals && found->losses == expected->losses);
        ck_assert_int_eq(found->max_wait_micros, expected->max_wait_micros);
        ck_assert_int_eq(found->peak_threads, expected->peak_threads);
        ck_assert_int_eq(found->peak_busy_threads, expected->peak_busy_threads);
        ck_assert_int_eq(found->peak_queue, expected->peak_queue);
    }
}

static RunConfig random_scenario(uint64_t *state) {
    Config config;
    do {
        config = (Config){.model = (Model)random_between(state, MODEL_JDK, MODEL_TOMCAT)};
        config.policy = (Policy)random_between(state, POLICY_ABORT, POLICY_DISCARD_OLDEST);
        config.core_size = random_between(state, 0, 5);
        config.max_size = random_between(state, 1, 10);
        config.keep_alive_steps = random_between(state, 0, 8) * UNIT;
        config.queue_capacity = random_between(state, -1, random_between(state, 0, 20));
        config.allow_core_timeout = random_between(state, 0, 3) == 0;
    } while (config_check(&config).rule);
    return (RunConfig){config, UNSCALED};
}

START_TEST(every_figure_matches_the_long_way) {
    Allocator allocator = allocator_system();
    uint64_t state = test_seed();
    for (int round = 0; round < 250; round++) {
        TimedTask tasks[ROOM];
        RunConfig run_config = random_scenario(&state);
        Study study = {.run_configs = &run_config, .run_count = 1, .bucket_count = BUCKETS};
        study.workload = random_listed_workload(&state, tasks, ROOM, UNIT);
        ck_assert_int_eq(work_through(&study, &allocator), SIM_FINISHED);
        const RunResult *result = study.runs;
        Ledger ledger = {.recording = study.workload.recording};
        keep_ledger(&ledger, &run_config.config, result->setup.timeline.bucket_micros);

        ck_assert_int_eq(study.demand.peak_concurrency, ledger.peak_concurrency);
        ck_assert_int_eq(result->end_micros, ledger.end);
        ck_assert(result->mean_pool_size == (double)ledger.thread_time / (double)ledger.end);
        ck_assert(result->mean_queue_size == (double)ledger.queue_time / (double)ledger.end);
        ck_assert(result->utilization == (double)ledger.busy_time / (double)ledger.thread_time);
        check_spread(&ledger, &result->wait, false);
        check_spread(&ledger, &result->response, true);
        check_worst_minute(&ledger, &result->worst_minute);
        check_timeline(&ledger, &result->setup.timeline);
        study_destroy(&study, &allocator);
    }
}

static Workload longest_tasks_at_once(int64_t count) {
    return poisson_workload(count, 1e15, DURATIONS_CONSTANT, (double)MAX_TASK_MICROS);
}

START_TEST(waits_that_add_up_past_64_bits_stay_exact) {
    Workload workload = longest_tasks_at_once(100001);
    RunResult result = simulate_once(&workload, fixed_pool_scenario(1, QUEUE_UNBOUNDED));
    ck_assert_int_eq(result.wait.max_micros, 100000 * MAX_TASK_MICROS);
    ck_assert_double_eq_tol(result.wait.mean_millis, 50 * (double)MAX_TASK_MICROS, 0.1);
    ck_assert_double_eq_tol(result.mean_queue_size, 50000, 1e-6);
}

// The two histograms cut the same tasks at different places, so their errors differ.
START_TEST(no_wait_percentile_is_above_the_response_percentile) {
    Workload workload = poisson_workload(20000, 200, DURATIONS_EXPONENTIAL, 50000);
    for (workload.seed = 1; workload.seed <= 10; workload.seed++) {
        RunResult result = simulate_once(&workload, fixed_pool_scenario(2, QUEUE_UNBOUNDED));
        ck_assert_int_le(result.wait.p50_micros, result.response.p50_micros);
        ck_assert_int_le(result.wait.p90_micros, result.response.p90_micros);
        ck_assert_int_le(result.wait.p99_micros, result.response.p99_micros);
        ck_assert_int_le(result.wait.p999_micros, result.response.p999_micros);
    }
}

START_TEST(a_backlog_past_the_clock_is_refused) {
    Allocator allocator = allocator_system();
    RunConfig run_config = fixed_pool_scenario(1, QUEUE_UNBOUNDED);
    Study study = {.run_configs = &run_config, .run_count = 1};
    study.workload = longest_tasks_at_once(MAX_CLOCK_MICROS / MAX_TASK_MICROS + 1);
    ck_assert_int_eq(work_through(&study, &allocator), SIM_BACKLOG_TOO_LARGE);
    study_destroy(&study, &allocator);
}

START_TEST(any_allocation_may_fail) {
    RunConfig run_config = fixed_pool_scenario(3, QUEUE_UNBOUNDED);
    run_config.config.model = MODEL_TOMCAT;
    SimStatus status = SIM_OUT_OF_MEMORY;
    for (long n = 1; status == SIM_OUT_OF_MEMORY; n++) {
        FailingAllocator failing;
        failing_allocator_init(&failing);
        fail_allocation(&failing, n, true);
        Study study = {
            .kind = _i ? STUDY_SIZING : STUDY_SWEEP,
            .workload = poisson_workload(40, 0.1, DURATIONS_EXPONENTIAL, 50e6),
            .run_configs = &run_config,
            .run_count = 1,
            .objective = {INFINITY, INFINITY, 1000, 0},
            .bucket_count = BUCKETS,
        };
        status = work_through(&study, &failing.allocator);
        study_destroy(&study, &failing.allocator);
        ck_assert_uint_eq(failing.bytes, 0);
        ck_assert(status == SIM_FINISHED ? n > 10 : failing.has_failed);
    }
    ck_assert_int_eq(status, SIM_FINISHED);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("sim/run", &tests);
    tcase_add_test(tests, every_figure_matches_the_long_way);
    tcase_add_test(tests, waits_that_add_up_past_64_bits_stay_exact);
    tcase_add_test(tests, no_wait_percentile_is_above_the_response_percentile);
    tcase_add_test(tests, a_backlog_past_the_clock_is_refused);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 2);
    return suite;
}
