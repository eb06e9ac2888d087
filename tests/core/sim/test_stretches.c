// Cutting a recording into steady stretches, and growing it by them.
#include "tests/core/sim/studies.h"
#include "tests/support/suite.h"

enum { ROOM = 6000, FACTOR = 3 };

static TimedTask tasks[ROOM];

static Stretches stretches_of(Recording recording) {
    Allocator allocator = allocator_system();
    Stretches stretches = {0};
    ck_assert(stretches_find(&recording, &allocator, &stretches));
    return stretches;
}

static void free_stretches(Stretches stretches) {
    Allocator allocator = allocator_system();
    ARRAY_FREE(&allocator, stretches);
}

// In its middle third, the traffic is `rate` times as dense and its tasks `length` times as long.
static const struct {
    int64_t rate;
    int64_t length;
    size_t stretches;
} CHANGES[] = {{1, 1, 1}, {4, 1, 3}, {1, 3, 3}};

START_TEST(cuts_where_the_traffic_changes) {
    uint64_t state = test_seed();
    int64_t at = 0;
    for (size_t i = 0; i < ROOM; i++) {
        bool is_changed = 3 * i / ROOM == 1;
        tasks[i] = (TimedTask){at, random_between(&state, 900, 1100)};
        tasks[i].duration_micros *= is_changed ? CHANGES[_i].length : 1;
        at += random_between(&state, 6000, 14000) / (is_changed ? CHANGES[_i].rate : 1);
    }
    Stretches stretches = stretches_of((Recording){tasks, ROOM});
    ck_assert_uint_eq(stretches.count, CHANGES[_i].stretches);
    for (size_t i = 0; i < stretches.count; i++) {
        double expected = (double)ROOM * (double)(i + 1) / (double)stretches.count;
        ck_assert_double_eq_tol((double)stretches.items[i].end_task, expected, 30);
    }
    free_stretches(stretches);
}

START_TEST(chance_clusters_seldom_make_a_stretch) {
    static const RatePhase RUSH[] = {{.rate_per_second = 40, .seconds = 30},
                                     {.rate_per_second = 200, .seconds = 12},
                                     {.rate_per_second = 40, .seconds = 30}};
    Workload workload = poisson_workload(0, 0, DURATIONS_EXPONENTIAL, 50000);
    workload.arrivals = (Arrivals){ARRIVALS_POISSON, .phases = RUSH, .phase_count = COUNT_OF(RUSH)};
    int exact = 0;
    for (workload.seed = 1; workload.seed <= 20; workload.seed++) {
        TaskSource source;
        task_source_open(&source, &workload, UNSCALED);
        size_t count = 0;
        while (source.status == SIM_UNFINISHED && count + BATCH_TASKS <= ROOM) {
            count += task_source_read(&source, tasks + count);
        }
        Stretches stretches = stretches_of((Recording){tasks, count});
        exact += stretches.count == COUNT_OF(RUSH);
        free_stretches(stretches);
    }
    ck_assert_int_ge(exact, 17);
}

// Returns how many tasks it plays, having checked that they are in order and hold the recorded
// ones.
static size_t play_grown(const Workload *workload) {
    static TimedTask grown[FACTOR * ROOM + BATCH_TASKS];
    TaskSource source;
    task_source_open(&source, workload, (Scale){FACTOR, 1, false});
    size_t count = 0;
    while (source.status == SIM_UNFINISHED && count <= FACTOR * workload->recording.count) {
        count += task_source_read(&source, grown + count);
    }
    const Recording *recording = &workload->recording;
    size_t found = 0;
    bool in_order = true;
    for (size_t i = 0; i < count; i++) {
        in_order &= i == 0 || grown[i].at_micros >= grown[i - 1].at_micros;
        found += found < recording->count && !memcmp(&grown[i], &tasks[found], sizeof *tasks);
    }
    ck_assert(in_order);
    ck_assert_uint_eq(found, recording->count);
    ck_assert_int_eq(grown[count - 1].at_micros, tasks[found - 1].at_micros);
    return count;
}

START_TEST(growth_keeps_every_task_and_the_span) {
    uint64_t state = test_seed();
    for (int round = 0; round < 200; round++) {
        Workload workload = random_listed_workload(&state, tasks, round % 2 ? 5 : 600, 1000);
        Stretches stretches = stretches_of(workload.recording);
        workload.stretches = stretches.items;
        ck_assert_uint_eq(play_grown(&workload), FACTOR * workload.recording.count);
        free_stretches(stretches);
    }
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("sim/stretches", &tests);
    tcase_add_loop_test(tests, cuts_where_the_traffic_changes, 0, COUNT_OF(CHANGES));
    tcase_add_test(tests, chance_clusters_seldom_make_a_stretch);
    tcase_add_test(tests, growth_keeps_every_task_and_the_span);
    return suite;
}
