#include "api/trace/checks/log_order.h"

#include "api/base/clock.h"

// What is added to a stamp to give its task's end, in thousandths of the duration.
enum { AS_END = 0, AS_START_IN_SHORTER_UNIT = 1, AS_START = 1000 };

static int64_t end_micros(TimedTask task, int64_t reading) {
    return task.at_micros + packed_duration_micros(task) * reading / AS_START;
}

// Threads race to write their lines, and a start may have lost its fraction.
static size_t count_early_ends(const TimedTask *tasks, size_t count, int64_t reading) {
    enum { RACE_MICROS = 50000 };
    size_t early = 0;
    for (size_t i = 1; i < count; i++) {
        bool is_coarse = reading != AS_END && tasks[i].at_micros % MICROS_PER_SECOND == 0;
        int64_t slack_micros = RACE_MICROS + (is_coarse ? MICROS_PER_SECOND : 0);
        early += end_micros(tasks[i], reading) + slack_micros < end_micros(tasks[i - 1], reading);
    }
    return early;
}

LogOrder log_order_check(const TimedTask *tasks, size_t count, bool stamps_are_ends) {
    enum { LEAST_LINES = 5, LEAST_SHARE = 100, CLEARLY_FEWER = 10 };
    size_t early = count_early_ends(tasks, count, stamps_are_ends ? AS_END : AS_START);
    if (early < LEAST_LINES || early * LEAST_SHARE < count) {
        return (LogOrder){0};
    }
    size_t most = early / CLEARLY_FEWER;
    return (LogOrder){
        .early_ends = early,
        .fits_other_stamp =
            count_early_ends(tasks, count, stamps_are_ends ? AS_START : AS_END) <= most,
        .fits_shorter_unit = count_early_ends(tasks, count, AS_START_IN_SHORTER_UNIT) <= most};
}
