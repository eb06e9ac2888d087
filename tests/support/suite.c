#include "tests/support/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { HANG_SECONDS = 120, DEFAULT_SEED = 20261 };

Suite *suite_with_case(const char *name, TCase **tests) {
    Suite *suite = suite_create(name);
    *tests = tcase_create(name);
    tcase_set_timeout(*tests, HANG_SECONDS);
    suite_add_tcase(suite, *tests);
    return suite;
}

uint64_t test_seed(void) {
    const char *given = getenv("TEST_SEED");
    uint64_t seed = given ? strtoull(given, NULL, 10) : DEFAULT_SEED;
    printf("TEST_SEED=%" PRIu64 "\n", seed);
    fflush(stdout);
    return seed;
}

int64_t random_between(uint64_t *state, int64_t low, int64_t high) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    uint64_t bits = (*state ^ *state >> 29) * 0xBF58476D1CE4E5B9U;
    return low + (int64_t)((bits >> 11) % (uint64_t)(high - low + 1));
}
