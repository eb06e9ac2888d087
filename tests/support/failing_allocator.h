// A thread-safe allocator that fails on request, and counts what it has lent.
#ifndef STEPPOOL_TESTS_SUPPORT_FAILING_ALLOCATOR_H
#define STEPPOOL_TESTS_SUPPORT_FAILING_ALLOCATOR_H

#include <stdatomic.h>

#include "core/base/allocator.h"

typedef struct {
    Allocator allocator;
    atomic_long countdown; // set to N to fail the Nth allocation from now; 0 fails none
    atomic_bool keeps_failing;
    atomic_bool has_failed;
    atomic_size_t bytes;
} FailingAllocator;

void failing_allocator_init(FailingAllocator *allocator);

// Fails the Nth allocation from now and, with `and_later`, every one after it. 0 stops failing.
void fail_allocation(FailingAllocator *allocator, long n, bool and_later);

#endif
