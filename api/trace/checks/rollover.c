#include "api/trace/checks/rollover.h"

#include <assert.h>
#include <inttypes.h>

#include "api/trace/values/number.h"

// Shares of a cycle: of a day, an hour and six hours.
enum { DISORDER_SHARE = 24, GAP_SHARE = 4 };

static int64_t shorter_way(int64_t step, int64_t cycle_micros) {
    return step > cycle_micros / 2    ? step - cycle_micros
           : step < -cycle_micros / 2 ? step + cycle_micros
                                      : step;
}

// Rows that follow each other closely show where a cycle ends, whichever way they run. Rows that
// only go far back may be shuffled, or from another day.
static Rollover detect(const TimedTask *tasks, size_t count, int64_t cycle_micros) {
    bool crosses = false;
    bool goes_back = false;
    bool is_close = true;
    int64_t at_micros = 0;
    for (size_t i = 1; i < count; i++) {
        int64_t written = tasks[i].at_micros - tasks[i - 1].at_micros;
        int64_t step = shorter_way(written, cycle_micros);
        at_micros += is_close ? step : 0;
        crosses |= step != written;
        goes_back |= written < -cycle_micros / DISORDER_SHARE;
        is_close &=
            imaxabs(step) <= cycle_micros / GAP_SHARE && imaxabs(at_micros) <= MAX_STRAY_MICROS;
    }
    return crosses && is_close    ? ROLLOVER_FOLLOWED
           : crosses || goes_back ? ROLLOVER_UNCLEAR
                                  : ROLLOVER_NONE;
}

Rollover rollover_unwrap(TimedTask *tasks, size_t count, int64_t cycle_micros) {
    assert(count > 0 && cycle_micros >= 0);
    Rollover rollover = cycle_micros > 0 ? detect(tasks, count, cycle_micros) : ROLLOVER_NONE;
    int64_t written_micros = tasks[0].at_micros;
    for (size_t i = 1; rollover == ROLLOVER_FOLLOWED && i < count; i++) {
        int64_t step = shorter_way(tasks[i].at_micros - written_micros, cycle_micros);
        written_micros = tasks[i].at_micros;
        tasks[i].at_micros = tasks[i - 1].at_micros + step;
    }
    return rollover;
}
