// Many items of one size, which never move and are quick to take and give back.
//
// A free item's first pointer-sized bytes link it to the next. The rest keeps its last value, or
// zero if the item is new, so an owner can mark its items as free and find the others by a scan.
#ifndef STEPPOOL_CORE_BASE_SLAB_H
#define STEPPOOL_CORE_BASE_SLAB_H

#include <assert.h>
#include <string.h>

#include "core/base/allocator.h"

enum { SLAB_PAGE_ITEMS = 128 };

// Empty when zeroed but for the size of its items.
typedef struct {
    size_t item_size;
    void *first_free;
    size_t free_count;
    ARRAY(char *) pages;
} Slab;

// Makes room for `count` calls of slab_take. Returns false when memory runs out.
bool slab_reserve(Slab *slab, Allocator *allocator, size_t count);
void slab_destroy(Slab *slab, Allocator *allocator);

static inline void *slab_take(Slab *slab) {
    assert(slab->free_count > 0);
    void *item = slab->first_free;
    memcpy(&slab->first_free, item, sizeof slab->first_free);
    slab->free_count--;
    return item;
}

static inline void slab_give(Slab *slab, void *item) {
    memcpy(item, &slab->first_free, sizeof slab->first_free);
    slab->first_free = item;
    slab->free_count++;
}

// For a scan of all the items, whether taken or free.
static inline size_t slab_capacity(const Slab *slab) {
    return slab->pages.count * SLAB_PAGE_ITEMS;
}

static inline void *slab_item(const Slab *slab, size_t index) {
    return slab->pages.items[index / SLAB_PAGE_ITEMS] + index % SLAB_PAGE_ITEMS * slab->item_size;
}

#endif
