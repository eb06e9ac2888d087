#include "core/scenario/engine/timer_wheel.h"

#include <assert.h>

enum { SLOTS_PER_LEVEL = 1 << WHEEL_DIGIT_BITS, PREFETCHED_LEVEL = 2 };

static_assert(WHEEL_SLOTS <= 64 * 64, "used_words needs a bit for each word");

void timer_wheel_init(TimerWheel *wheel) {
    wheel->cursor = wheel->used_words = 0;
    wheel->prefetched = NULL;
    for (size_t slot = 0; slot < WHEEL_SLOTS; slot++) {
        wheel->used_slots[slot / 64] = 0;
        TAILQ_INIT(&wheel->slots[slot]);
    }
}

static inline size_t slot_of(const TimerWheel *wheel, uint64_t key) {
    unsigned highest_bit = 63 - (unsigned)__builtin_clzll((key ^ wheel->cursor) | 1);
    unsigned level = highest_bit / WHEEL_DIGIT_BITS;
    return level * SLOTS_PER_LEVEL + (unsigned)(key >> level * WHEEL_DIGIT_BITS) % SLOTS_PER_LEVEL;
}

static inline void add(TimerWheel *wheel, Timer *timer, uint64_t key) {
    size_t slot = slot_of(wheel, key);
    TAILQ_INSERT_TAIL(&wheel->slots[slot], timer, link);
    wheel->used_slots[slot / 64] |= UINT64_C(1) << slot % 64;
    wheel->used_words |= UINT64_C(1) << slot / 64;
}

static inline void mark_empty(TimerWheel *wheel, size_t slot) {
    uint64_t word = wheel->used_slots[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    wheel->used_words &= ~((uint64_t)(word == 0) << slot / 64);
}

static inline void remove_from(TimerWheel *wheel, size_t slot, Timer *timer) {
    if (timer == wheel->prefetched) {
        wheel->prefetched = TAILQ_NEXT(timer, link);
    }
    TAILQ_REMOVE(&wheel->slots[slot], timer, link);
    timer->link.tqe_prev = NULL;
    if (TAILQ_EMPTY(&wheel->slots[slot])) {
        mark_empty(wheel, slot);
    }
}

// The hints let the linker inline these into the engine.
inline void timer_wheel_cancel(TimerWheel *wheel, Timer *timer) {
    if (timer_is_pending(timer)) {
        remove_from(wheel, slot_of(wheel, timer_key(timer)), timer);
    }
}

inline void timer_wheel_set(TimerWheel *wheel, Timer *timer, uint64_t key, uint8_t kind) {
    assert(key >> TIMER_KEY_BITS == 0 && (key | (SLOTS_PER_LEVEL - 1)) >= wheel->cursor);
    assert(!timer_is_pending(timer));
    timer->key_and_kind = key << TIMER_KIND_BITS | kind;
    add(wheel, timer, key);
}

// The lowest key that a slot can hold. It must not be empty.
static uint64_t start_of(const TimerWheel *wheel, size_t slot) {
    size_t lower_bits = slot / SLOTS_PER_LEVEL * WHEEL_DIGIT_BITS;
    return timer_key(TAILQ_FIRST(&wheel->slots[slot])) >> lower_bits << lower_bits;
}

static void move_down(TimerWheel *wheel, size_t slot) {
    Timer *timer = TAILQ_FIRST(&wheel->slots[slot]);
    wheel->cursor = start_of(wheel, slot);
    TAILQ_INIT(&wheel->slots[slot]);
    mark_empty(wheel, slot);
    for (Timer *next; timer; timer = next) {
        next = TAILQ_NEXT(timer, link);
        add(wheel, timer, timer_key(timer));
    }
    if (slot / SLOTS_PER_LEVEL >= PREFETCHED_LEVEL && slot + 1 < WHEEL_SLOTS) {
        wheel->prefetched = TAILQ_FIRST(&wheel->slots[slot + 1]);
    }
}

// From PREFETCHED_LEVEL up, a slot may hold thousands of timers that have left the cache, and
// move_down would wait for each in turn. So each take loads one more of the slot that moves next.
static inline void prefetch_next(TimerWheel *wheel) {
    if (wheel->prefetched) {
        wheel->prefetched = TAILQ_NEXT(wheel->prefetched, link);
        __builtin_prefetch(wheel->prefetched);
    }
}

inline Timer *timer_wheel_take(TimerWheel *wheel, uint64_t last_key) {
    while (wheel->used_words != 0) {
        size_t word = (unsigned)__builtin_ctzll(wheel->used_words);
        size_t slot = word * 64 + (unsigned)__builtin_ctzll(wheel->used_slots[word]);
        Timer *first = TAILQ_FIRST(&wheel->slots[slot]);
        if (__builtin_expect(!TAILQ_NEXT(first, link) || slot < SLOTS_PER_LEVEL, 1)) {
            if (timer_key(first) > last_key) {
                break;
            }
            wheel->cursor = timer_key(first);
            remove_from(wheel, slot, first);
            prefetch_next(wheel);
            return first;
        }
        if (start_of(wheel, slot) > last_key) {
            break;
        }
        move_down(wheel, slot);
    }
    return NULL;
}
