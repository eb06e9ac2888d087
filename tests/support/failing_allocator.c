#include "tests/support/failing_allocator.h"

static bool should_fail(FailingAllocator *self) {
    bool due = self->countdown > 0 && --self->countdown == 0;
    if (due || (self->has_failed && self->keeps_failing)) {
        self->has_failed = true;
        return true;
    }
    return false;
}

static void *resize(Allocator *allocator, void *block, size_t old_size, size_t new_size) {
    FailingAllocator *self = (FailingAllocator *)allocator;
    if (new_size > old_size && should_fail(self)) {
        return NULL;
    }
    self->bytes += new_size - old_size;
    Allocator system = allocator_system();
    return system.resize(&system, block, old_size, new_size);
}

void failing_allocator_init(FailingAllocator *allocator) {
    *allocator = (FailingAllocator){.allocator = {resize}};
}

void fail_allocation(FailingAllocator *allocator, long n, bool and_later) {
    allocator->countdown = n;
    allocator->keeps_failing = and_later;
    allocator->has_failed = false;
}
