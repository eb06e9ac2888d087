#include "api/trace/checks/log_order.h"

#include "api/base/clock.h"

// What is added to a stamp to give its task's end, in thousandths of the duration.
enum { AS_END = 0, AS_START_IN_SHORTER_UNIT = 1, AS_START = 1000 };

enum { LEAST_SHARE = 100 }; // one line in so many

static int64_t end_micros(TimedTask task, int64_t reading) {
    return task.at_micros + packed_duration_micros(task) * reading / AS_START;
}

// Threads race to write their lines, and a start may have lost its fraction.
static size_t count_early_ends(const TimedTask *tasks, size_t count, int64_t reading,
                               int64_t race_micros) {
    size_t early = 0;
    for (size_t i = 1; i < count; i++) {
        bool is_coarse = reading != AS_END && tasks[i].at_micros % MICROS_PER_SECOND == 0;
        int64_t slack_micros = race_micros + (is_coarse ? MICROS_PER_SECOND : 0);
        early += end_micros(tasks[i], reading) + slack_micros < end_micros(tasks[i - 1], reading);
    }
    return early;
}

static bool is_in_whole_seconds(const TimedTask *tasks, size_t count) {
    size_t whole = 0;
    for (size_t i = 0; i < count; i++) {
        whole += tasks[i].at_micros % MICROS_PER_SECOND == 0;
    }
    return whole > count / 2;
}

// Requests of nearly equal length end in nearly the order of their starts, so only a close look
// shows starts that were taken for ends.
static LogOrder check_ends_closely(const TimedTask *tasks, size_t count) {
    enum { ROUNDING_MICROS = 2000, LEAST_LINES = 20, CLEARLY_FEWER = 4 };
    size_t early = count_early_ends(tasks, count, AS_END, ROUNDING_MICROS);
    if (early < LEAST_LINES || early * LEAST_SHARE < count || is_in_whole_seconds(tasks, count) ||
        count_early_ends(tasks, count, AS_START, ROUNDING_MICROS) > early / CLEARLY_FEWER) {
        return (LogOrder){0};
    }
    return (LogOrder){.early_ends = early, .fits_other_stamp = true};
}

LogOrder log_order_check(const TimedTask *tasks, size_t count, bool stamps_are_ends) {
    enum { RACE_MICROS = 50000, LEAST_LINES = 5, CLEARLY_FEWER = 10 };
    size_t early = count_early_ends(tasks, count, stamps_are_ends ? AS_END : AS_START, RACE_MICROS);
    if (early < LEAST_LINES || early * LEAST_SHARE < count) {
        return stamps_are_ends ? check_ends_closely(tasks, count) : (LogOrder){0};
    }
    size_t most = early / CLEARLY_FEWER;
    return (LogOrder){
        .early_ends = early,
        .fits_other_stamp = count_early_ends(tasks, count, stamps_are_ends ? AS_START : AS_END,
                                             RACE_MICROS) <= most,
        .fits_shorter_unit =
            count_early_ends(tasks, count, AS_START_IN_SHORTER_UNIT, RACE_MICROS) <= most};
}
