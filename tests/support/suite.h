// What every Check program shares. Each test_*.c defines test_suite(), and runs from the project's
// root.
#ifndef STEPPOOL_TESTS_SUPPORT_SUITE_H
#define STEPPOOL_TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stdint.h>

Suite *test_suite(void);

// A suite with one case, whose time limit only guards against hangs.
Suite *suite_with_case(const char *name, TCase **tests);

// The seed for random tests: TEST_SEED from the environment, or a fixed one. It is printed.
uint64_t test_seed(void);

// The next number, from `low` to `high` inclusive, of the sequence that `state` stands in.
int64_t random_between(uint64_t *state, int64_t low, int64_t high);

#endif
