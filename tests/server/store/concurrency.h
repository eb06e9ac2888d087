// The part of the store suite in which several threads or nodes act at once.
#ifndef STEPPOOL_TESTS_SERVER_STORE_CONCURRENCY_H
#define STEPPOOL_TESTS_SERVER_STORE_CONCURRENCY_H

#include <check.h>

// The case's fixture must open `tested_store`, and empty it.
void add_store_concurrency_tests(TCase *tests);

#endif
