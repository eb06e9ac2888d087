#include "core/scenario/engine/timer_heap.h"

#include <assert.h>
#include <string.h>

// Doubles that are not negative sort as their bits do. One wide comparison needs no branch.
static inline unsigned __int128 key_of(const TimerEntry *entry) {
    uint64_t due_bits;
    memcpy(&due_bits, &entry->due, sizeof due_bits);
    return (unsigned __int128)due_bits << 64 | entry->order;
}

static inline void put(TimerEntry *entries, size_t index, TimerEntry entry) {
    entries[index] = entry;
    entry.timer->place = (uint32_t)index + 1;
}

static inline void sift_up(TimerEntry *entries, size_t gap, TimerEntry entry) {
    for (; gap > 0 && key_of(&entry) < key_of(&entries[(gap - 1) / 2]); gap = (gap - 1) / 2) {
        put(entries, gap, entries[(gap - 1) / 2]);
    }
    put(entries, gap, entry);
}

// Most entries belong near the bottom, so the gap sinks to a leaf and the entry rises from there.
static inline void fill_gap(TimerHeap *heap, size_t gap, TimerEntry entry) {
    TimerEntry *entries = heap->items;
    for (size_t child; (child = 2 * gap + 1) < heap->count; gap = child) {
        size_t sibling = child + (child + 1 < heap->count);
        child += key_of(&entries[sibling]) < key_of(&entries[child]);
        put(entries, gap, entries[child]);
    }
    sift_up(entries, gap, entry);
}

void timer_heap_set(TimerHeap *heap, Timer *timer, double due, uint64_t order) {
    TimerEntry entry = {due, order, timer};
    if (timer->place > 0) {
        fill_gap(heap, timer->place - 1, entry);
        return;
    }
    assert(heap->count < heap->capacity);
    sift_up(heap->items, heap->count++, entry);
}

void timer_heap_cancel(TimerHeap *heap, Timer *timer) {
    if (timer->place == 0) {
        return;
    }
    size_t gap = timer->place - 1;
    timer->place = 0;
    if (gap < --heap->count) {
        fill_gap(heap, gap, heap->items[heap->count]);
    }
}
