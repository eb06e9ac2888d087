#include "server/heap.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOOKS_PER_LIMIT = 32, LEAST_SLACK_BYTES = 1 << 20, STATM_SIZE = 128 };

// How much may pass between two looks, and how much freed memory a look tolerates.
static size_t slack_bytes(const Heap *heap) {
    size_t share = heap->budget->limit / LOOKS_PER_LIMIT;
    return share > LEAST_SLACK_BYTES ? share : LEAST_SLACK_BYTES;
}

static int64_t resident_bytes(void) {
    char text[STATM_SIZE];
    FILE *file = fopen("/proc/self/statm", "re");
    const char *second_field = file && fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    if (file) {
        fclose(file);
    }
    return second_field ? strtoll(second_field, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static int64_t uncounted_bytes(const Heap *heap) {
    return resident_bytes() - (int64_t)heap->budget->used;
}

// Trimming walks the whole heap, so it waits until there is something to gain.
static void trim_if_slack(Heap *heap) {
    heap->traffic_bytes = 0;
    int64_t uncounted = uncounted_bytes(heap);
    if (uncounted > heap->overhead_bytes + (int64_t)slack_bytes(heap)) {
        malloc_trim(0);
        // What other threads did meanwhile may have left more to give back.
        heap->overhead_bytes = uncounted_bytes(heap) - (int64_t)heap->traffic_bytes;
    } else if (uncounted < heap->overhead_bytes) {
        heap->overhead_bytes = uncounted;
    }
}

static void *resize(Allocator *allocator, void *block, size_t old_size, size_t new_size) {
    Heap *heap = (Heap *)allocator;
    size_t change = new_size > old_size ? new_size - old_size : old_size - new_size;
    if (atomic_fetch_add(&heap->traffic_bytes, change) + change > slack_bytes(heap) &&
        !atomic_exchange(&heap->is_looking, true)) {
        trim_if_slack(heap);
        heap->is_looking = false;
    }
    Allocator system = allocator_system();
    return system.resize(&system, block, old_size, new_size);
}

void heap_init(Heap *heap, const Budget *budget) {
    mallopt(M_MMAP_THRESHOLD, 256 << 10);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
    mallopt(M_MXFAST, 0); // with fast bins, most requests would pay for merging them
    mallopt(M_ARENA_MAX, 2);
    *heap = (Heap){.allocator = {resize}, .budget = budget};
}
