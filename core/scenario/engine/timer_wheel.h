// Timers that can be cancelled, lowest key first, and in the order of setting among equal keys.
// Each operation takes constant time, and allocates nothing.
//
// It is a hierarchical timing wheel. A key is a number of several digits, and each digit has a
// level of slots. A timer lies at the level of the highest digit in which its key differs from the
// cursor, in that digit's slot. So the slots are in the order of their keys, and one at the lowest
// level has only equal keys. When the cursor reaches a higher slot, its timers move down.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_TIMER_WHEEL_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_TIMER_WHEEL_H

#include <bsd/sys/queue.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TIMER_KIND_BITS = 4,
    TIMER_KEY_BITS = 64 - TIMER_KIND_BITS,
    WHEEL_DIGIT_BITS = 8,
    WHEEL_LEVELS = (TIMER_KEY_BITS + WHEEL_DIGIT_BITS - 1) / WHEEL_DIGIT_BITS,
    WHEEL_SLOTS = WHEEL_LEVELS << WHEEL_DIGIT_BITS,
};

// Embedded in its owner, which must not move while the timer is pending. Not pending when zeroed.
typedef struct Timer {
    TAILQ_ENTRY(Timer) link;
    uint64_t key_and_kind; // bit-fields would be written in parts, which stalls the next read
} Timer;

// Must not move once initialised.
typedef struct {
    uint64_t cursor;
    Timer *prefetched;                     // pending, or NULL; see prefetch_next
    uint64_t used_words;                   // a bit for each word below that is not 0
    uint64_t used_slots[WHEEL_SLOTS / 64]; // a bit for each slot that is not empty
    TAILQ_HEAD(TimerList, Timer) slots[WHEEL_SLOTS];
} TimerWheel;

void timer_wheel_init(TimerWheel *wheel);

static inline uint64_t timer_key(const Timer *timer) {
    return timer->key_and_kind >> TIMER_KIND_BITS;
}

// The owner's to use.
static inline unsigned timer_kind(const Timer *timer) {
    return timer->key_and_kind % (1U << TIMER_KIND_BITS);
}

static inline bool timer_is_pending(const Timer *timer) {
    return timer->link.tqe_prev != NULL;
}

// The timer must not be pending. Only its key's lowest digit may be lower than where the last
// timer_wheel_take stopped: at its timer, or else at its `last_key`.
void timer_wheel_set(TimerWheel *wheel, Timer *timer, uint64_t key, uint8_t kind);

// Does nothing if the timer is not pending.
void timer_wheel_cancel(TimerWheel *wheel, Timer *timer);

// Removes the first timer, and returns it. NULL if there is none up to `last_key`.
Timer *timer_wheel_take(TimerWheel *wheel, uint64_t last_key);

#endif
