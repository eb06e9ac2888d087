#include "core/sim/worst_minute.h"

#include <assert.h>
#include <string.h>

double minute_lost_fraction(const Minute *minute) {
    return minute->arrivals > 0 ? (double)minute->lost / minute->arrivals : 0;
}

static bool is_settled(const Minute *minute) {
    return minute->started + minute->lost + minute->caller_ran == minute->arrivals;
}

static bool is_worse(const Minute *a, const Minute *b) {
    if (minute_lost_fraction(a) != minute_lost_fraction(b)) {
        return minute_lost_fraction(a) > minute_lost_fraction(b);
    }
    double a_wait = histogram_mean_millis(a->wait_micros, a->started);
    double b_wait = histogram_mean_millis(b->wait_micros, b->started);
    return a_wait != b_wait ? a_wait > b_wait : a->start_micros < b->start_micros;
}

static void rank(WorstMinute *minutes, const Minute *minute) {
    if (minutes->worst.arrivals == 0 || is_worse(minute, &minutes->worst)) {
        minutes->worst = *minute;
    }
}

static void rank_settled(WorstMinute *minutes) {
    while (minutes->oldest < minutes->waiting.count &&
           is_settled(&minutes->waiting.items[minutes->oldest])) {
        rank(minutes, &minutes->waiting.items[minutes->oldest++]);
    }
}

static bool keep_waiting(WorstMinute *minutes, const Minute *minute) {
    if (minutes->oldest > minutes->waiting.count / 2) {
        minutes->waiting.count -= minutes->oldest;
        memmove(minutes->waiting.items, minutes->waiting.items + minutes->oldest,
                minutes->waiting.count * sizeof *minute);
        minutes->oldest = 0;
    }
    if (!ARRAY_RESERVE(minutes->allocator, minutes->waiting, 1)) {
        return false;
    }
    ARRAY_PUSH(minutes->waiting, *minute);
    return true;
}

bool worst_minute_advance(WorstMinute *minutes, int64_t at_micros) {
    if (is_settled(&minutes->current)) {
        rank(minutes, &minutes->current);
    } else if (!keep_waiting(minutes, &minutes->current)) {
        return false;
    }
    minutes->current = (Minute){.start_micros = at_micros - at_micros % MINUTE_MICROS};
    return true;
}

Minute *worst_minute_oldest_open(WorstMinute *minutes) {
    rank_settled(minutes);
    assert(minutes->oldest < minutes->waiting.count);
    return &minutes->waiting.items[minutes->oldest];
}

Minute worst_minute_result(WorstMinute *minutes) {
    rank_settled(minutes);
    rank(minutes, &minutes->current);
    return minutes->worst;
}

void worst_minute_destroy(WorstMinute *minutes) {
    ARRAY_FREE(minutes->allocator, minutes->waiting);
}
