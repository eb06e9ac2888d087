#include "core/allocator.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DOUBLING_LIMIT_BYTES = 1 << 20 };

static void *system_resize(Allocator *self, void *block, size_t old_size, size_t new_size) {
    (void)self;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

Allocator system_allocator(void) {
    return (Allocator){system_resize};
}

void *allocate(Allocator *allocator, size_t size) {
    void *block = allocator->resize(allocator, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void deallocate(Allocator *allocator, void *block, size_t size) {
    if (block) {
        allocator->resize(allocator, block, size, 0);
    }
}

bool array_grow(Allocator *allocator, void *items, size_t *capacity, size_t needed,
                size_t item_size) {
    // Large arrays grow gently: their slack counts against a budget, and realloc only remaps them.
    size_t old_size = *capacity * item_size;
    size_t roomy = *capacity + (old_size < DOUBLING_LIMIT_BYTES ? *capacity : *capacity / 8);
    size_t new_capacity = needed > roomy ? needed : roomy;
    if (new_capacity > SIZE_MAX / 2 / item_size) {
        return false;
    }
    void *block;
    memcpy(&block, items, sizeof block);
    block = allocator->resize(allocator, block, old_size, new_capacity * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = new_capacity;
    return true;
}
