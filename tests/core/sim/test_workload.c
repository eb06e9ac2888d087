#include "tests/core/sim/studies.h"
#include "tests/support/suite.h"

enum { ROOM = 50000, SECOND = 1000000 };

static TimedTask tasks[ROOM + BATCH_TASKS];
static SimStatus status;

// Fills `tasks` and `status`, and checks what holds for every workload.
static size_t play(const Workload *workload, double load_factor, double duration_factor) {
    TaskSource source;
    task_source_open(&source, workload, (Scale){load_factor, duration_factor, false});
    size_t count = 0;
    while (source.status == SIM_UNFINISHED && count <= ROOM) {
        count += task_source_read(&source, tasks + count);
    }
    status = source.status;
    for (size_t i = 0; i < count; i++) {
        bool in_order =
            i == 0 ? tasks[i].at_micros == 0 : tasks[i].at_micros >= tasks[i - 1].at_micros;
        if (!in_order || tasks[i].duration_micros < 1) {
            ck_abort_msg("task %zu is out of order, or takes no time", i);
        }
    }
    return count;
}

static double share_within(size_t count, int64_t micros) {
    size_t within = 0;
    for (size_t i = 0; i < count; i++) {
        within += tasks[i].duration_micros <= micros;
    }
    return (double)within / (double)count;
}

static Workload phased(ArrivalKind kind, const RatePhase *phases, size_t count) {
    return (Workload){
        .arrivals = {.kind = kind, .phases = phases, .phase_count = count},
        .durations = {DURATIONS_CONSTANT, .low_micros = 5},
    };
}

START_TEST(even_arrivals_round_without_drifting) {
    Workload workload = poisson_workload(30001, 3, DURATIONS_CONSTANT, 0.2);
    workload.arrivals.kind = ARRIVALS_EVEN;
    ck_assert_uint_eq(play(&workload, 1, 1), 30001);
    ck_assert_int_eq(tasks[1].at_micros, 333333);
    ck_assert_int_eq(tasks[2].at_micros, 666667);
    ck_assert_int_eq(tasks[30000].at_micros, INT64_C(10000) * SECOND);
    ck_assert_int_eq(tasks[0].duration_micros, 1);
}

START_TEST(scaling_keeps_the_draws) {
    Workload workload = poisson_workload(1000, 10, DURATIONS_EXPONENTIAL, 50000);
    ck_assert_uint_eq(play(&workload, 1, 1), 1000);
    TimedTask last = tasks[999];
    ck_assert_uint_eq(play(&workload, 2, 3), 2000);
    ck_assert_double_eq_tol((double)tasks[999].at_micros, (double)last.at_micros / 2, 1);
    ck_assert_double_eq_tol((double)tasks[999].duration_micros, (double)last.duration_micros * 3,
                            2);
}

START_TEST(even_phases_bring_exact_counts) {
    const RatePhase phases[] = {{0, 5}, {0.1, 30}, {0, 10}, {4, 1}};
    Workload workload = phased(ARRIVALS_EVEN, phases, COUNT_OF(phases));
    const int64_t expected_millis[] = {0, 10000, 20000, 40000, 40250, 40500, 40750};
    ck_assert_uint_eq(play(&workload, 1, 1), COUNT_OF(expected_millis));
    for (size_t i = 0; i < COUNT_OF(expected_millis); i++) {
        ck_assert_int_eq(tasks[i].at_micros, expected_millis[i] * 1000);
    }
    ck_assert_uint_eq(play(&workload, 3, 1), 21);
}

START_TEST(short_phases_add_up_their_fractions) {
    RatePhase phases[30];
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        phases[i] = (RatePhase){0.1, 1};
    }
    Workload workload = phased(ARRIVALS_EVEN, phases, COUNT_OF(phases));
    ck_assert_uint_eq(play(&workload, 1, 1), 3);
    ck_assert_int_eq(tasks[2].at_micros, 20 * SECOND);
}

START_TEST(poisson_phases_follow_their_rates) {
    const RatePhase phases[] = {{100, 100}, {3000, 10}};
    Workload workload = phased(ARRIVALS_POISSON, phases, COUNT_OF(phases));
    size_t count = play(&workload, 1, 1);
    size_t calm = 0;
    while (tasks[calm].at_micros < 99 * SECOND) {
        calm++;
    }
    ck_assert_double_eq_tol((double)calm, 9900, 400);
    ck_assert_double_eq_tol((double)count, 40000, 800);
    ck_assert_int_le(tasks[count - 1].at_micros, 110 * SECOND);
}

START_TEST(durations_have_the_quantiles_asked_for) {
    Workload workload = poisson_workload(ROOM, 10, DURATIONS_LOGNORMAL, 20000);
    workload.durations.high_micros = 400000;
    play(&workload, 1, 1);
    ck_assert_double_eq_tol(share_within(ROOM, 20000), 0.5, 0.01);
    ck_assert_double_eq_tol(share_within(ROOM, 400000), 0.99, 0.002);
    workload.durations.kind = DURATIONS_UNIFORM;
    play(&workload, 1, 1);
    ck_assert(share_within(ROOM, 19999) == 0 && share_within(ROOM, 400000) == 1);
    ck_assert_double_eq_tol(share_within(ROOM, 115000), 0.25, 0.01);
}

// Each doubling of x is a different part of the ziggurat, from its top layer to its tail.
START_TEST(exponential_draws_fit_their_curve) {
    enum { DRAWS = 10000000, EDGES = 12 };
    Ziggurat ziggurat;
    ziggurat_init(&ziggurat);
    Rng draws = {test_seed()};
    int64_t beyond[EDGES] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double scaled = rng_exponential(&draws, &ziggurat) * 200;
        for (int edge = 0; edge < EDGES; edge++) {
            beyond[edge] += scaled > 1 << edge;
        }
    }
    for (int edge = 0; edge < EDGES; edge++) {
        double share = exp(-(1 << edge) / 200.0);
        double deviation = sqrt(DRAWS * share * (1 - share));
        ck_assert_double_eq_tol((double)beyond[edge], DRAWS * share, 5 * deviation);
    }
}

START_TEST(copies_fall_before_the_next_arrival_and_within_a_second) {
    const TimedTask recorded[] = {{0, 1}, {0, 2}, {100, 3}, {60 * SECOND, 4}};
    const int64_t latest[] = {0, 99, 100 + SECOND - 1, 60 * SECOND};
    Workload workload = {.recording = {recorded, COUNT_OF(recorded)}};
    ck_assert_uint_eq(play(&workload, 1000, 1), 4000);
    for (size_t i = 0; i < COUNT_OF(recorded); i++) {
        ck_assert_int_eq(tasks[i * 1000].at_micros, recorded[i].at_micros);
        ck_assert_int_le(tasks[i * 1000 + 999].at_micros, latest[i]);
        ck_assert_int_eq(tasks[i * 1000 + 999].duration_micros, recorded[i].duration_micros);
    }
    ck_assert_double_eq_tol((double)tasks[2250].at_micros, 0.25 * SECOND, 0.06 * SECOND);
}

START_TEST(a_fraction_picks_tasks_at_random) {
    static TimedTask recorded[20000];
    for (size_t i = 0; i < COUNT_OF(recorded); i++) {
        recorded[i] = (TimedTask){(int64_t)i * 10, 1};
    }
    Workload workload = {.recording = {recorded, COUNT_OF(recorded)}};
    ck_assert_double_eq_tol((double)play(&workload, 0.25, 1), 5000, 250);
    ck_assert_double_eq_tol((double)play(&workload, 1.5, 1), 30000, 300);
}

START_TEST(what_cannot_be_played_is_refused) {
    Workload workload = poisson_workload(1000, 1, DURATIONS_CONSTANT, (double)MAX_TASK_MICROS);
    play(&workload, 1, 1);
    ck_assert_int_eq(status, SIM_FINISHED);
    play(&workload, 1, 1.001);
    ck_assert_int_eq(status, SIM_TASK_TOO_LONG);
    play(&workload, 0.0001, 1);
    ck_assert_int_eq(status, SIM_NO_TASKS);
    workload.arrivals.rate_per_second = 1e-9;
    play(&workload, 1, 1);
    ck_assert_int_eq(status, SIM_ARRIVAL_TOO_LATE);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("sim/workload", &tests);
    tcase_add_test(tests, even_arrivals_round_without_drifting);
    tcase_add_test(tests, scaling_keeps_the_draws);
    tcase_add_test(tests, even_phases_bring_exact_counts);
    tcase_add_test(tests, short_phases_add_up_their_fractions);
    tcase_add_test(tests, poisson_phases_follow_their_rates);
    tcase_add_test(tests, durations_have_the_quantiles_asked_for);
    tcase_add_test(tests, exponential_draws_fit_their_curve);
    tcase_add_test(tests, copies_fall_before_the_next_arrival_and_within_a_second);
    tcase_add_test(tests, a_fraction_picks_tasks_at_random);
    tcase_add_test(tests, what_cannot_be_played_is_refused);
    return suite;
}
