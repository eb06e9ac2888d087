#include "core/scenario/engine/timer_wheel.h"

#include <assert.h>

enum { SLOTS_PER_LEVEL = 1 << WHEEL_DIGIT_BITS };

static_assert(WHEEL_SLOTS <= 64 * 64, "used_words needs a bit for each word");

void timer_wheel_init(TimerWheel *wheel) {
    wheel->cursor = wheel->used_words = 0;
    for (unsigned slot = 0; slot < WHEEL_SLOTS; slot++) {
        wheel->used_slots[slot / 64] = 0;
        TAILQ_INIT(&wheel->slots[slot]);
    }
}

static inline unsigned slot_of(const TimerWheel *wheel, uint64_t key) {
    unsigned highest_bit = 63 - (unsigned)__builtin_clzll((key ^ wheel->cursor) | 1);
    unsigned level = highest_bit / WHEEL_DIGIT_BITS;
    return level * SLOTS_PER_LEVEL + (unsigned)(key >> level * WHEEL_DIGIT_BITS) % SLOTS_PER_LEVEL;
}

static inline void add(TimerWheel *wheel, Timer *timer, uint64_t key) {
    unsigned slot = slot_of(wheel, key);
    TAILQ_INSERT_TAIL(&wheel->slots[slot], timer, link);
    wheel->used_slots[slot / 64] |= UINT64_C(1) << slot % 64;
    wheel->used_words |= UINT64_C(1) << slot / 64;
}

static inline void mark_empty(TimerWheel *wheel, unsigned slot) {
    uint64_t word = wheel->used_slots[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    wheel->used_words &= ~((uint64_t)(word == 0) << slot / 64);
}

static inline void remove_from(TimerWheel *wheel, unsigned slot, Timer *timer) {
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
    timer_wheel_cancel(wheel, timer);
    timer->key_and_kind = key << TIMER_KIND_BITS | kind;
    add(wheel, timer, key);
}

// Moves the cursor to the slot's lowest possible key.
static void move_down(TimerWheel *wheel, unsigned slot) {
    Timer *timer = TAILQ_FIRST(&wheel->slots[slot]);
    unsigned lower_bits = slot / SLOTS_PER_LEVEL * WHEEL_DIGIT_BITS;
    wheel->cursor = timer_key(timer) >> lower_bits << lower_bits;
    TAILQ_INIT(&wheel->slots[slot]);
    mark_empty(wheel, slot);
    for (Timer *next; timer; timer = next) {
        next = TAILQ_NEXT(timer, link);
        add(wheel, timer, timer_key(timer));
    }
}

inline Timer *timer_wheel_take(TimerWheel *wheel) {
    while (wheel->used_words != 0) {
        unsigned word = (unsigned)__builtin_ctzll(wheel->used_words);
        unsigned slot = word * 64 + (unsigned)__builtin_ctzll(wheel->used_slots[word]);
        Timer *first = TAILQ_FIRST(&wheel->slots[slot]);
        if (!TAILQ_NEXT(first, link) || slot < SLOTS_PER_LEVEL) {
            wheel->cursor = timer_key(first);
            remove_from(wheel, slot, first);
            return first;
        }
        move_down(wheel, slot);
    }
    return NULL;
}
