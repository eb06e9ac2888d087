#include "api/base/scheduler.h"

#include <sched.h>

#include "api/base/clock.h"

enum { LONG_ABSENCE_MICROS = 1000, KEPT_MICROS = 200 };

// A busy neighbour takes a whole tick each time, and would leave long work next to nothing. So
// after that, the core is kept a little longer.
void scheduler_yield(void) {
    static _Thread_local int64_t kept_until_micros;
    int64_t before = monotonic_micros();
    if (before >= kept_until_micros) {
        sched_yield();
        int64_t after = monotonic_micros();
        kept_until_micros = after + (after - before >= LONG_ABSENCE_MICROS ? KEPT_MICROS : 0);
    }
}
