// Housekeeping keeps its pace when its runs start after uneven delays, as on a busy machine.
#include "api/base/clock.h"
#include "api/executors/pipeline/housekeeping.h"
#include "tests/support/suite.h"

enum { SECONDS = 60, LONGEST_DELAY_MICROS = 100000 };

static int probes, sweeps;

static void count_probe(Store *self) {
    (void)self;
    probes++;
}

static StoreStatus remove_nothing(Store *self, int64_t idle_millis, StoreVisitor *removed) {
    (void)self, (void)idle_millis, (void)removed;
    return STORE_OK;
}

static void run_housekeeping(int64_t idle_ttl_seconds) {
    Store store = {.probe = count_probe, .remove_idle = remove_nothing};
    Budget budget = {.limit = 1 << 20};
    Registry registry;
    registry_init(&registry, (RegistryLimits){.idle_ttl_seconds = idle_ttl_seconds}, &budget,
                  &(Scheduler){0}, &store);
    registry.probed_at_micros = 0;
    registry.swept_at_micros = 0;
    probes = sweeps = 0;
    uint64_t random = test_seed();
    int64_t period = housekeeping_period_micros(&registry);
    for (int64_t timer = period; timer <= SECONDS * MICROS_PER_SECOND; timer += period) {
        int64_t now = timer + random_between(&random, 0, LONGEST_DELAY_MICROS);
        housekeeping_run(&registry, now);
        sweeps += registry.swept_at_micros == now;
    }
    registry_destroy(&registry);
}

static const struct {
    int64_t idle_ttl_seconds;
    int sweeps;
} CASES[] = {{0, 0}, {1, 4 * SECONDS}, {10, SECONDS}, {100, SECONDS / 10}};

START_TEST(no_probe_or_sweep_is_skipped) {
    run_housekeeping(CASES[_i].idle_ttl_seconds);
    ck_assert_int_eq(probes, SECONDS);
    ck_assert_int_eq(sweeps, CASES[_i].sweeps);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("housekeeping", &tests);
    tcase_add_loop_test(tests, no_probe_or_sweep_is_skipped, 0, COUNT_OF(CASES));
    return suite;
}
