#include "api/base/scheduler.h"

#include <sched.h>

#include "api/base/clock.h"

enum { LONG_ABSENCE_MICROS = 1000, KEPT_MICROS = 200 };

// If another busy thread shares the core, each yield loses a whole kernel tick, and long work would
// get almost no time. So after a slow yield, the next calls do not yield for a short while.
void scheduler_yield(void) {
    static _Thread_local int64_t kept_until_micros;
    int64_t before = monotonic_micros();
    if (before >= kept_until_micros) {
        sched_yield();
        int64_t after = monotonic_micros();
        kept_until_micros = after + (after - before >= LONG_ABSENCE_MICROS ? KEPT_MICROS : 0);
    }
}
