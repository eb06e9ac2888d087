#include "core/base/allocator.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_ARRAY_BYTES = 256 << 10 };

static void *system_resize(Allocator *self, void *block, size_t old_size, size_t new_size) {
    (void)self;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

Allocator allocator_system(void) {
    return (Allocator){system_resize};
}

void *allocator_alloc(Allocator *allocator, size_t size) {
    void *block = allocator->resize(allocator, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void allocator_free(Allocator *allocator, void *block, size_t size) {
    if (block) {
        allocator->resize(allocator, block, size, 0);
    }
}

static bool set_capacity(Allocator *allocator, void *items, size_t *capacity, size_t wanted,
                         size_t item_size) {
    void *block;
    memcpy(&block, items, sizeof block);
    block = allocator->resize(allocator, block, *capacity * item_size, wanted * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return true;
}

bool array_grow(Allocator *allocator, void *items, size_t *capacity, size_t needed,
                size_t item_size) {
    assert(item_size > 0);
    // Large arrays grow in small steps. Their unused capacity counts against a budget, and realloc
    // moves them without copying.
    bool is_large = *capacity * item_size >= LARGE_ARRAY_BYTES;
    size_t roomy = *capacity + (is_large ? *capacity / 8 : *capacity);
    size_t wanted = needed > roomy ? needed : roomy;
    if (wanted > SIZE_MAX / 2 / item_size) {
        return false;
    }
    return set_capacity(allocator, items, capacity, wanted, item_size);
}

void array_trim(Allocator *allocator, void *items, size_t *capacity, size_t kept,
                size_t item_size) {
    if (kept < *capacity / 2 && *capacity * item_size >= LARGE_ARRAY_BYTES) {
        set_capacity(allocator, items, capacity, kept + 1, item_size);
    }
}
