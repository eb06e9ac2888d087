#include "server/store/health.h"

#include "api/base/clock.h"
#include "server/log.h"

static const int64_t QUIET_MICROS = 5 * MICROS_PER_SECOND;

void health_fail(Health *health, const char *reason) {
    if (!atomic_exchange(&health->has_failed, true)) {
        log_error("storage has failed: %s", reason);
    }
}

void health_recover(Health *health) {
    if (atomic_exchange(&health->has_failed, false)) {
        log_info("storage works again");
    }
}

void health_log_error(Health *health, const char *reason) {
    int64_t now = monotonic_micros();
    int64_t quiet_until = health->quiet_until_micros;
    if (now >= quiet_until && atomic_compare_exchange_strong(&health->quiet_until_micros,
                                                             &quiet_until, now + QUIET_MICROS)) {
        log_error("a storage call failed: %s", reason);
    }
}
