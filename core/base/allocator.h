// The core takes all its memory from an allocator that the caller chooses, so a server can put it
// on a budget and a test can make any allocation fail.
#ifndef STEPPOOL_CORE_BASE_ALLOCATOR_H
#define STEPPOOL_CORE_BASE_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Allocator Allocator;
struct Allocator {
    // As realloc, but told the old size. A new size of 0 frees. Failure leaves the block alone.
    void *(*resize)(Allocator *self, void *block, size_t old_size, size_t new_size);
};

// Plain realloc and free, with no limit.
Allocator allocator_system(void);

// Zeroed memory, or NULL.
void *allocator_alloc(Allocator *allocator, size_t size);
void allocator_free(Allocator *allocator, void *block, size_t size);

// The same for `count` items at a pointer, which may be none. ITEMS_ALLOC tells whether it worked.
#define ITEMS_ALLOC(allocator, items, count)                                                       \
    ((count) == 0 || ((items) = allocator_alloc(allocator, (count) * sizeof *(items))) != NULL)
#define ITEMS_FREE(allocator, items, count)                                                        \
    allocator_free(allocator, items, (count) * sizeof *(items))

// A growable array, empty when zeroed. Reserve first; pushing then cannot fail.
#define ARRAY(Item)                                                                                \
    struct {                                                                                       \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define ARRAY_RESERVE(allocator, array, extra)                                                     \
    ((array).count + (extra) <= (array).capacity ||                                                \
     array_grow(allocator, &(array).items, &(array).capacity, (array).count + (extra),             \
                sizeof *(array).items))

#define ARRAY_PUSH(array, item) ((array).items[(array).count++] = (item))

// Shrinks a large array to hold `kept` items, if that frees more than half of it.
#define ARRAY_TRIM(allocator, array, kept)                                                         \
    array_trim(allocator, &(array).items, &(array).capacity, kept, sizeof *(array).items)

#define ARRAY_FREE(allocator, array)                                                               \
    allocator_free(allocator, (array).items, (array).capacity * sizeof *(array).items)

// For the macros above. `items` is the address of the array's pointer.
bool array_grow(Allocator *allocator, void *items, size_t *capacity, size_t needed,
                size_t item_size);
void array_trim(Allocator *allocator, void *items, size_t *capacity, size_t kept, size_t item_size);

#endif
