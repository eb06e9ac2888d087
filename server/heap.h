// The C library's heap, kept close to what the budget counts. Left alone, glibc holds on to freed
// memory wherever a live block lies above it, and the process would outgrow --max-memory.
#ifndef STEPPOOL_SERVER_HEAP_H
#define STEPPOOL_SERVER_HEAP_H

#include <stdint.h>

#include "api/base/budget.h"

// Thread-safe, and must not move.
typedef struct {
    Allocator allocator;
    const Budget *budget;
    atomic_size_t traffic_bytes; // allocated or freed since the last look
    atomic_bool is_looking;      // guards `overhead_bytes`
    int64_t overhead_bytes;      // resident beyond the budget's count, with nothing to give back
} Heap;

// Call before any thread starts. The budget must be ready by the first allocation.
void heap_init(Heap *heap, const Budget *budget);

#endif
