#include "core/base/slab.h"

bool slab_reserve(Slab *slab, Allocator *allocator, size_t count) {
    assert(slab->item_size >= sizeof(void *));
    while (slab->free_count < count) {
        if (!ARRAY_RESERVE(allocator, slab->pages, 1)) {
            return false;
        }
        char *page = allocator_alloc(allocator, SLAB_PAGE_ITEMS * slab->item_size);
        if (!page) {
            return false;
        }
        ARRAY_PUSH(slab->pages, page);
        for (size_t i = SLAB_PAGE_ITEMS; i-- > 0;) {
            slab_give(slab, page + i * slab->item_size);
        }
    }
    return true;
}

void slab_destroy(Slab *slab, Allocator *allocator) {
    for (size_t i = 0; i < slab->pages.count; i++) {
        allocator_free(allocator, slab->pages.items[i], SLAB_PAGE_ITEMS * slab->item_size);
    }
    ARRAY_FREE(allocator, slab->pages);
    *slab = (Slab){.item_size = slab->item_size};
}
